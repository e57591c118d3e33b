"""The trained finder, which searches any recording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Final

import numpy as np
from numpy.typing import NDArray

from movelab.core import Floats, silent
from movelab.learning import archive
from movelab.learning.batches import in_threads, one_blas_thread
from movelab.learning.finder.finder_types import NO_MARKS, Find, Marks, Quality, Source, Stretch
from movelab.learning.finder.frames.describer import Describer
from movelab.learning.finder.frames.point_set import frame_count
from movelab.learning.finder.phases.decoding import exact_borders, exact_middles
from movelab.learning.finder.phases.detector import Detector, Judged
from movelab.learning.finder.phases.frame_line import FrameLine, Piece
from movelab.learning.torch_steps import one_torch_thread

VERSION: Final = "1"
"""Saved models must open in every later version, so a change of any array needs a migration."""
EVENT_SECONDS: Final = 0.16
"""An event is learned as an action of this length, with the event in its middle."""

# A long recording is searched in parts of this many frames, so that memory does not grow with it.
_PART_FRAMES = 20_000
# Weak finds below this confidence are not worth a look.
_LEAST_KEPT = 1e-5
# No count of frames in a real model is larger.
_LARGEST_SIZE = 200_000


@dataclass(frozen=True)
class Framing:
    """How a study's recordings become the frames that its networks see.

    Attributes:
        pool: How many of the describer's frames are averaged into one.
        edges: (spans + 1,) of the networks' window, in those longer frames.
        instants: Whether the marks are events.
        movements: (labels, points) each point's share of the movement in a label's examples.
    """

    describer: Describer
    pool: int
    edges: Floats
    instants: bool
    movements: Floats

    @property
    def rate(self) -> float:
        """Frames a second."""
        return self.describer.rate / self.pool

    def check(self, source: Source) -> None:
        """Raise `MovelabError` if a recording lacks the points that an action needs."""
        self.describer.points.check(source, self.movements)

    def count(self, source: Source) -> int:
        """Return how many frames a recording has."""
        return -(-frame_count(source.recording, self.describer.rate) // self.pool)

    def piece(self, source: Source, frames: range, marks: Marks, group: int = 0) -> Piece:
        """Return some frames of a recording."""
        total = frame_count(source.recording, self.describer.rate)
        fine = range(frames.start * self.pool, min(frames.stop * self.pool, total))
        values = self.describer.describe(source, fine)
        values = np.pad(values, ((0, -len(values) % self.pool), (0, 0)), "edge")
        values = values.reshape(-1, self.pool, values.shape[1]).mean(axis=1)
        # An event may lie at the very start or end, so its action reaches beyond the recording.
        extra = int(EVENT_SECONDS * self.rate / 2) * self.instants
        before, after = extra * (frames.start == 0), extra * (fine.stop == total)
        values = np.pad(values, ((before, after), (0, 0)), "edge")
        rows = source.recording.rate / self.rate
        return Piece(values, frames.start - before, rows, marks, group, (before, after))

    def line(self, pieces: Sequence[Piece], labels: Sequence[str]) -> FrameLine:
        """Return the line in which to find these labels. For events there is one."""
        if self.instants:
            pieces = [one._replace(marks=self._as_actions(one, labels[0])) for one in pieces]
        return FrameLine(pieces, labels, self.edges[-1])

    def finds(
        self, line: FrameLine, detector: Detector, judged: Judged, chances: Floats
    ) -> list[list[Find]]:
        """Return the finds of each piece in rows of its recording. They may pass its ends."""
        segments, confidence = (one[judged.confidence > _LEAST_KEPT] for one in judged)
        if self.instants:
            ends = exact_middles(chances * ~line.outside, segments, EVENT_SECONDS * self.rate)
            ends = ends[:, None].repeat(2, axis=1)
        else:
            ends = exact_borders(chances, segments)[:, :2]
        finds: list[list[Find]] = [[] for _ in line.pieces]
        owners, classes = line.owners[line.middles(segments)], segments[:, 2].astype(int)
        for owner, own, label, chance in zip(
            owners, ends, classes, confidence.tolist(), strict=True
        ):
            piece = line.pieces[owner]
            start, stop = np.rint((own - line.offsets[owner] + piece.first) * piece.rows).tolist()
            name, weak = detector.labels[label], chance < detector.limit
            if self.instants or start < stop:
                finds[owner].append(Find(int(start), int(stop), name, chance, weak))
        return finds

    def _as_actions(self, piece: Piece, label: str) -> Marks:
        half = round(EVENT_SECONDS * self.rate * piece.rows / 2)
        examples, rejected = (
            [
                Stretch(one.start - half, one.start + half, label)
                for one in some
                if one.label == label
            ]
            for some in (piece.marks.examples, piece.marks.rejected)
        )
        return replace(piece.marks, examples=examples, rejected=rejected)


@dataclass(frozen=True)
class PhaseModel:
    """A `TrainedFinder`. Actions share a detector. Events may coincide, so each label has one.

    Attributes:
        marks: How many marks there were when it was last trained from nothing.
    """

    framing: Framing
    detectors: list[Detector]
    quality: Quality
    marks: int
    name: ClassVar[str] = "phases"

    @property
    def labels(self) -> list[str]:
        """The labels that it can find."""
        return [label for detector in self.detectors for label in detector.labels]

    @property
    def instants(self) -> bool:
        """Whether it finds events, and not actions."""
        return self.framing.instants

    def find(self, source: Source, marks: Marks = NO_MARKS) -> list[Find]:
        """Return the finds in the unknown time of a recording, in time order."""
        with one_blas_thread(), one_torch_thread():
            self.framing.check(source)
            return self.search(source, marks)

    def search(self, source: Source, marks: Marks) -> list[Find]:
        """Do `find` without a check of the recording's points."""
        count = 0 if marks.finished else self.framing.count(source)
        margin = max(int(one.scanner.durations.costs()[0][-1]) for one in self.detectors)
        size = max(_PART_FRAMES, 4 * margin)

        def part(start: int) -> list[Find]:
            frames = range(max(start - margin, 0), min(start + size + margin, count))
            piece = self.framing.piece(source, frames, marks)
            first = start * piece.rows if start else -np.inf
            last = (start + size) * piece.rows if start + size < count else np.inf
            return [s for s in self._in_piece(piece) if first <= (s.start + s.stop) / 2 < last]

        parts = in_threads(part, range(0, count, size), silent, "Searching", threads=2)
        return tidied([one for some in parts for one in some], source, marks)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Return all that was learned, as plain arrays."""
        return {"finder": np.array(self.name), **archive.to_arrays(self, VERSION)}

    def try_out(self) -> None:
        """Search a few empty frames, which fails if the parts of a loaded model do not fit."""
        framing = self.framing
        longest = max(np.exp(one.scanner.durations.means.max()) for one in self.detectors)
        sizes = [framing.describer.rate, framing.pool, framing.edges[-1], longest]
        if not all(0 < size < _LARGEST_SIZE for size in sizes):
            raise ValueError("its sizes are wrong")
        if {type(text) for text in (*self.labels, self.quality.sentence)} != {str}:
            raise ValueError("its names are not text")
        list(self._in_piece(Piece(framing.describer.of_nothing(), 0, 1, NO_MARKS)))

    def _in_piece(self, piece: Piece) -> Iterator[Find]:
        for detector in self.detectors:
            line = self.framing.line([piece], detector.labels)
            chances = detector.scanner.chances(line, np.ones(len(line), bool))
            candidates = detector.scanner.candidates(line, chances, line.unknown)
            candidates = detector.scanner.with_faint(line, chances, candidates)
            judged = detector.judge(line, chances, candidates)
            yield from self.framing.finds(line, detector, judged, chances)[0]


def tidied(finds: Sequence[Find], source: Source, marks: Marks) -> list[Find]:
    """Return the finds in time order, within the recording, and clear of marks and each other.

    Frames are coarser than rows, so an action may reach a few rows into its neighbour.
    """
    rows = source.recording.frames
    closed = np.zeros(rows, bool)
    for start, stop, _ in (*marks.examples, *marks.background, *marks.reserved):
        closed[start:stop] = True
    kept = []
    for one in sorted(finds, key=lambda one: -one.confidence):
        if one.start == one.stop:
            if -2 <= one.start < rows + 2 and not closed[row := min(max(one.start, 0), rows - 1)]:
                kept.append(one._replace(start=row, stop=row))
        elif len(free := np.flatnonzero(~closed[(first := max(one.start, 0)) : one.stop])):
            start, stop = first + int(free[0]), first + int(free[-1]) + 1
            if len(free) == stop - start > (one.stop - one.start) / 2:
                closed[start:stop] = True
                kept.append(one._replace(start=start, stop=stop))
    return sorted(kept)
