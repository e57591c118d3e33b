"""Trained networks for some labels, and all else that is needed to find them in frames."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Mask, silent
from movelab.learning.batches import fill_in_threads
from movelab.learning.finder.phases import scoring
from movelab.learning.finder.phases.decoding import PHASES, Durations, best_segments
from movelab.learning.finder.phases.frame_line import FrameLine, overlaps
from movelab.learning.finder.phases.likeness import LikenessGraph, Summariser
from movelab.learning.finder.phases.network import Network, chances_of
from movelab.learning.finder.phases.succession import order_sign

_WEAK_BIAS, _FAINT_BIAS = 2.5, 7.0
_TWIN_SHARE = 0.7
# A segment's neighbours can speak for it with at most these log odds above its own.
_MOST_BORROWED = 3.0
# A candidate that overlaps a rejected one of its class by this much is the same one.
_SAME_PLACE = 0.3


class Judged(NamedTuple):
    """(n, 3) segments in time order, and (n,) the chance that each is right."""

    segments: Floats
    confidence: Floats


@dataclass(frozen=True)
class Scanner:
    """Gives each frame its chances, and decodes candidates from those.

    Attributes:
        edges: (spans + 1,) of the networks' window, in frames.
    """

    edges: Floats
    networks: list[Network]
    durations: Durations

    def chances(self, line: FrameLine, frames: Mask) -> Floats:
        """Return (classes * PHASES + 1, all frames). Those not asked for count as background."""
        wanted = np.flatnonzero(frames)
        chances = np.zeros((len(self.durations.means) * PHASES + 1, len(line)), np.float32)
        chances[-1] = 1

        def fill(batch: slice) -> None:
            chances[:, wanted[batch]] = chances_of(self.networks, line, self.edges, wanted[batch])

        fill_in_threads(fill, len(wanted), 1024, silent, "")
        chances[:, line.outside] = 1 / (len(chances) + 1)
        chances[-1, line.outside] *= 2
        return chances

    def candidates(self, line: FrameLine, chances: Floats, searched: Mask) -> Floats:
        """Return the best segments, with weaker ones in the time that those leave free."""
        strong = best_segments(chances, line.runs(searched), self.durations, 0)
        return self._with_more(line, chances, searched, strong, _WEAK_BIAS)

    def with_faint(self, line: FrameLine, chances: Floats, candidates: Floats) -> Floats:
        """Return the candidates, and whatever else is not plainly background. It may be a miss."""
        return self._with_more(line, chances, line.unknown, candidates, _FAINT_BIAS)

    def _with_more(
        self, line: FrameLine, chances: Floats, searched: Mask, found: Floats, bias: float
    ) -> Floats:
        free = line.runs(searched & ~line.covered(found))
        both = np.vstack([found, best_segments(chances, free, self.durations, bias)])
        return both[both[:, 0].argsort()]


@dataclass(frozen=True)
class Support:
    """How much a detector had to go on.

    Attributes:
        counts: (classes,) how many examples it has learned from.
        marked: From 0 to 1, how much of the time around the examples was marked too.
        tested: (classes,) how much better than usual the left-out examples were found, in log odds.
        clarity: (classes,) how well the phases fitted in its examples and first candidates.
        typical: From 0 to 1, the share of its first candidates that were like the examples. It is
            high where nearly all movement is an action.
    """

    counts: Ints
    marked: float
    tested: Floats
    clarity: Floats
    typical: float


@dataclass(frozen=True)
class Detector:
    """Finds segments that do not overlap, and rates them.

    Attributes:
        succession: See `succession_of`.
        limit: Finds with a lower confidence are weak.
    """

    labels: list[str]
    scanner: Scanner
    summariser: Summariser
    graph: LikenessGraph
    succession: Floats
    support: Support
    limit: float = 0.0

    def signs(self, line: FrameLine, chances: Floats, segments: Floats) -> dict[str, Floats]:
        """Return what speaks for each class in (n, 3) segments, as arrays that fit (n, classes)."""
        signs = scoring.network_signs(chances, segments)
        signs |= self.graph.signs(self.summariser.vectors(line, segments))
        return signs | {
            # A segment that is unlike all in the graph still has nearest ones there.
            "liked": np.minimum(signs["liked"], signs["odds"] + _MOST_BORROWED),
            "order": order_sign(line, segments, signs["share"], self.succession),
            "few": 1 / self.support.counts,
            "marked": np.array(self.support.marked),
            "tested": self.support.tested,
            "clarity": self.support.clarity,
            "typical": np.array(self.support.typical),
        }

    def judge(
        self,
        line: FrameLine,
        chances: Floats,
        segments: Floats,
        learning: bool = False,
    ) -> Judged:
        """Return the segments with their likeliest classes, without those that were rejected.

        With `learning`, the confidence is the one for choosing finds to learn from.
        """
        by_class = scoring.class_chances(self.signs(line, chances, segments), learning)
        # The networks learn to tell twins apart by chance, and must not be trusted there.
        by_class[:, np.unique(self.graph.twins)] *= _TWIN_SHARE
        rejected = line.rejected[line.rejected[:, 2] < len(self.labels)]
        rows, which = np.nonzero(overlaps(segments, rejected) > _SAME_PLACE)
        by_class[rows, rejected[which, 2].astype(int)] = 0
        named = np.column_stack([segments[:, :2], by_class.argmax(axis=1)])
        confidence = by_class.max(axis=1)
        return Judged(named[confidence > 0], confidence[confidence > 0])
