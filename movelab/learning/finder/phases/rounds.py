"""The rounds of learning: train on what is marked and found so far, then look again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from movelab.core import Floats, Mask, Progress, silent
from movelab.learning.batches import in_threads
from movelab.learning.finder.phases import left_out, scoring
from movelab.learning.finder.phases.decoding import Durations, best_segments
from movelab.learning.finder.phases.detector import Detector, Judged, Scanner, Support
from movelab.learning.finder.phases.frame_line import FrameLine, overlaps
from movelab.learning.finder.phases.lessons import Knowledge, marked_share
from movelab.learning.finder.phases.likeness import OPEN, WRONG, LikenessGraph, Nodes, Summariser
from movelab.learning.finder.phases.network import Network
from movelab.learning.finder.phases.succession import succession_of

# Steps of training with three examples of eight classes: in a round, at the end, and when going on.
_STEPS, _LAST_STEPS, _FURTHER_STEPS = 70, 180, 35
_MOST_EFFORT = 4
# How strongly windows are disturbed, at first and at the end.
_FIRST_STRENGTH, _LAST_STRENGTH = 1.0, 0.65
# Rounds after the first: where actions are rare, and where nearly all movement is one.
_ROUNDS = (2, 4)
# Going on from an earlier detector, only about this many frames are searched before training.
_REVIEWED_FRAMES = 8000
_DOING = "Learning from the examples"

_Look = Enum("_Look", "FIRST FURTHER LAST")


class LineResult(NamedTuple):
    """A detector and its finds in the line, with the frames' chances.

    Attributes:
        tests: For each class, whether each example was found when it was left out. Empty without
            a test, and for a class with only one example.
    """

    detector: Detector
    finds: Judged
    chances: Floats
    tests: Sequence[Mask] = ()


class Rounds:
    """Learns the labels of one line. See `Describer` for `posture`, and `Scanner` for `edges`."""

    def __init__(self, line: FrameLine, posture: Mask, edges: Floats) -> None:
        self._line, self._posture, self._edges = line, posture, edges
        self._rng = np.random.default_rng(0)
        self._teacher: Detector | None = None
        counts = np.bincount(line.examples[:, 2].astype(int), minlength=len(line.labels))
        marked, nothing = marked_share(line), np.zeros(len(line.labels))
        support = Support(counts, marked, nothing, nothing, 0.0)
        self._known = Knowledge(line, support, Judged(line.examples[:0], nothing[:0]), line.unknown)
        # More examples, more classes and more marked time all hold more to learn.
        effort = np.clip(counts.mean() / 3, 1, 9) ** 0.4 * min(len(counts) / 8, 2) ** 0.3
        self._effort = min(effort * (1 + marked), _MOST_EFFORT)

    def from_nothing(self, progress: Progress) -> LineResult:
        """Return what is learned from the line's marks alone."""
        line, marked = self._line, self._known.support.marked
        progress(0, "Testing on examples that are left out")
        hidden = left_out.hidden_frames(line)
        networks = [self._new_network()] * len(hidden)
        scanner = Scanner(self._edges, networks, Durations.of(line.examples))
        scanner = self._trained(scanner, _STEPS, self._strength(0), hidden)
        found_again = left_out.found_again(line, scanner, hidden)
        self._note(tested=left_out.as_log_odds(line, found_again))
        scanner = replace(scanner, networks=[Network.mean(scanner.networks)])
        self._look(scanner, _Look.FIRST)
        # With all around the examples marked, there is less to learn from the unknown time.
        rounds = round(self._known.by_density(*_ROUNDS) - marked) if line.unknown.any() else 0
        for done in range(1, rounds + 1):
            progress((done + 1) / (rounds + 5), _DOING)
            scanner = self._trained(scanner, _STEPS, self._strength(done / (rounds + 1)))
            self._look(scanner, _Look.FURTHER)
        progress((rounds + 2) / (rounds + 5), _DOING)
        # New networks do not carry the mistakes of the early rounds.
        scanner = replace(scanner, networks=[self._new_network(), self._new_network()])
        scanner = self._trained(scanner, _LAST_STEPS, _LAST_STRENGTH)
        progress((rounds + 4) / (rounds + 5), "Searching")
        tests = [found_again[line.examples[:, 2] == n] >= 0.5 for n in range(len(line.labels))]
        tests = [own if len(own) > 1 else own[:0] for own in tests]
        return self._look(scanner, _Look.LAST)._replace(tests=tests)

    def from_earlier(self, earlier: Detector, is_teacher: bool, progress: Progress) -> LineResult:
        """Return what is learned from the line's marks on top of an earlier detector.

        Its labels come first in the line. A teacher's examples are in no recording here.
        """
        line, old, own = self._line, earlier.support, self._known.support
        new = len(line.labels) - len(earlier.labels)
        self._teacher = earlier if is_teacher else None
        progress(0, "Looking at the earlier finds")
        searched = line.unknown
        if not is_teacher:
            size = max(500, int(20 * np.exp(earlier.scanner.durations.means.max())))
            step = max(line.unknown.sum() // _REVIEWED_FRAMES, 1)
            searched = searched & (np.arange(len(line)) // size % step == 0)
        chances = earlier.scanner.chances(line, searched)
        candidates = earlier.scanner.candidates(line, chances, searched)
        tested, clarity = (np.pad(values, (0, new)) for values in (old.tested, old.clarity))
        counts = own.counts + np.pad(old.counts, (0, new)) * is_teacher
        marked = max(own.marked, old.marked * is_teacher)
        support = Support(counts, marked, tested, clarity, old.typical)
        finds = earlier.judge(line, chances, candidates, learning=True)
        self._known = Knowledge(line, support, finds, searched)

        durations = Durations.of(line.examples, earlier.scanner.durations if is_teacher else None)
        networks = [one.with_more_classes(new) for one in earlier.scanner.networks]
        scanner = Scanner(self._edges, networks, durations)
        rounds = _ROUNDS[0] if is_teacher and len(line.examples) else 0
        for done in range(rounds):
            progress((done + 0.5) / (rounds + 1.5), _DOING)
            scanner = self._trained(scanner, _STEPS, _FIRST_STRENGTH)
            self._look(scanner, _Look.FURTHER, earlier.summariser)
        progress((rounds + 0.5) / (rounds + 1.5), _DOING)
        # A teacher has seen none of the marks, and the study's own detector nearly all.
        steps, pace = (_STEPS, 1.0) if rounds else (_FURTHER_STEPS / self._effort, 0.3)
        scanner = self._trained(scanner, steps, _LAST_STRENGTH, pace=pace)
        return self._look(scanner, _Look.LAST, earlier.summariser)

    def _note(self, **facts: Any) -> None:
        self._known = replace(self._known, support=replace(self._known.support, **facts))

    def _new_network(self) -> Network:
        inputs = (len(self._edges) - 1) * len(self._posture)
        return Network.new(inputs, len(self._line.labels), self._rng)

    def _strength(self, done: float) -> float:
        share = min(done + 0.7 * self._known.support.marked, 1)
        return _FIRST_STRENGTH + share * (_LAST_STRENGTH - _FIRST_STRENGTH)

    def _trained(
        self,
        scanner: Scanner,
        steps: float,
        strength: float,
        hidden: Sequence[Mask] = (),
        pace: float = 1,
    ) -> Scanner:
        """Return the scanner with each network trained, on all but its `hidden` frames."""
        line, generators = self._line, self._rng.spawn(len(scanner.networks))

        def work(number: int) -> Network:
            network, rng = scanner.networks[number], generators[number]
            unseen = hidden[number] if hidden else None
            lesson = self._known.lesson(int(steps * self._effort), unseen, rng)
            return network.trained(line, self._edges, self._posture, lesson, strength, pace, rng)

        networks = in_threads(work, range(len(generators)), silent, _DOING)
        return replace(scanner, networks=list(networks))

    def _look(
        self, scanner: Scanner, look: _Look, summariser: Summariser | None = None
    ) -> LineResult:
        """Search the line, compare the candidates with the examples, and keep the finds."""
        line = self._line
        chances = scanner.chances(line, np.ones(len(line), bool))
        candidates = scanner.candidates(line, chances, line.unknown)
        summariser, graph = self._graph(scanner.durations, chances, candidates, summariser)
        succession = succession_of(line, *self._known.taken)
        detector = Detector(
            line.labels, scanner, summariser, graph, succession, self._known.support
        )
        if look is _Look.FIRST:
            # Once all actions are marked, the candidates alone would only be mistakes.
            clarity = _clarity(
                detector.signs(line, chances, np.vstack([line.examples, candidates]))
            )
            self._note(typical=graph.typical, clarity=clarity)
            detector = replace(detector, support=self._known.support)
        elif look is _Look.LAST:
            candidates = scanner.with_faint(line, chances, candidates)
        finds = detector.judge(line, chances, candidates, learning=look is not _Look.LAST)
        self._known = replace(self._known, finds=finds, searched=line.unknown)
        limit = scoring.best_limit(finds.confidence)
        return LineResult(replace(detector, limit=limit), finds, chances)

    def _graph(
        self,
        durations: Durations,
        chances: Floats,
        candidates: Floats,
        summariser: Summariser | None,
    ) -> tuple[Summariser, LikenessGraph]:
        """Return the graph of the examples, the candidates, and what is known to be no action."""
        line = self._line
        named = overlaps(line.rejected, line.examples).max(axis=1, initial=0) > 0
        rejected = line.rejected[~named & line.unknown[line.middles(line.rejected)]]
        # What the networks would find in marked background shows what their mistakes look like.
        wrong = np.vstack(
            [best_segments(chances, line.runs(line.background), durations, 2), rejected]
        )
        # Segments that a recording's end cuts off would form a group of their own.
        whole = candidates[~line.outside[candidates[:, :2].astype(int) - [0, 1]].any(axis=1)]
        segments = np.vstack([line.examples, wrong, whole])
        kinds = np.concatenate([line.examples[:, 2], [WRONG] * len(wrong), [OPEN] * len(whole)])
        signs = scoring.network_signs(chances, segments)
        liked = (signs["odds"] + signs["phases"])[np.arange(len(kinds)), segments[:, 2].astype(int)]
        groups = np.array([piece.group for piece in line.pieces])
        people = groups[line.owners[line.middles(segments)]]
        if self._known.support.marked > 0.7:
            # Unmarked recordings may all be one unnamed person's, and would only find each other.
            people[(kinds == OPEN) & (people < 0)] = groups.min() - 1
        summariser = summariser or Summariser.fit(line, segments, self._posture)
        nodes = Nodes(summariser.vectors(line, segments), kinds.astype(int), people, liked)
        if self._teacher:
            nodes = self._teacher.graph.seeds.joined(nodes)
        return summariser, LikenessGraph.of(nodes, len(line.labels))


def _clarity(signs: Mapping[str, Floats]) -> Floats:
    """Return (classes,) how well the phases fit in the segments that are like the examples."""
    weights = signs["share"] * np.exp(signs["near"])
    sums, totals = (signs["phases"] * weights).sum(axis=0), weights.sum(axis=0)
    clarity: Floats = (sums + 3 * sums.sum() / (totals.sum() + 1)) / (totals + 3)
    return clarity
