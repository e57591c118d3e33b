"""A track's segments as arrays, for work that would take too long one segment at a time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from movelab.core import Ints, Mask
from movelab.project.storage.records import ACCEPTED, MANUAL, StoredSegment


class SegmentColumns(NamedTuple):
    """Some fields of `StoredSegment`, each (segments,). Those that are true or false are 1 or 0.

    Attributes:
        place: The segment's index in its lane.
        label: The label's id, or 0.
        accepted: Whether the label is an accepted suggestion.
        borders_set: How many of the two borders a person set.
    """

    id: Ints
    recording: Ints
    place: Ints
    start: Ints
    stop: Ints
    rest: Ints
    label: Ints
    accepted: Ints
    borders_set: Ints

    @classmethod
    def joined(cls, lanes: "Iterable[LaneFacts]") -> Self:
        """Return the columns of several lanes, one after the other."""
        empty = np.empty((len(cls._fields), 0), np.int32)
        return cls(*np.concatenate([empty, *(lane.numbers for lane in lanes)], axis=1))

    def where(self, chosen: Mask | Ints) -> Self:
        """Return the columns of some of the segments."""
        rows = np.arange(len(self.id))[chosen]
        return type(self)(*(column.take(rows) for column in self))


class LaneFacts:
    """What is derived from one lane. It is kept for as long as that lane stays as it is."""

    def __init__(self, lane: Sequence[StoredSegment], of_blocks: bool) -> None:
        self.lane, self._of_blocks = lane, of_blocks

    @cached_property
    def labelled(self) -> list[StoredSegment]:
        """The segments that have a label."""
        return [one for one in self.lane if one.label is not None]

    @cached_property
    def label_counts(self) -> tuple[Counter[int | None], Counter[int]]:
        """How often each label or None occurs among the movements, and each label in all."""
        movements = Counter([one.label for one in self.lane if not one.rest])
        return movements, Counter([one.label for one in self.lane if one.label is not None])

    @cached_property
    def numbers(self) -> Ints:
        """(columns, segments) in the order of `SegmentColumns`."""
        numbers = chain.from_iterable(
            (
                one.id,
                one.recording,
                place,
                one.start,
                one.stop,
                one.rest,
                one.label or 0,
                one.origin == ACCEPTED,
                one.start_set + one.stop_set,
            )
            for place, one in enumerate(self.lane)
        )
        return np.fromiter(numbers, np.int32).reshape(-1, len(SegmentColumns._fields)).T.copy()

    @cached_property
    def marks_hash(self) -> int:
        """The hash of all that suggestions come from, but for the labels that were accepted."""
        # The finder learns from labels and rests. The 0 keeps format 2's fingerprints valid.
        numbers = (
            (s.id, s.start, s.stop, s.rest, s.origin == MANUAL and s.label, 0)
            for s in self.lane
            if self._of_blocks
            or s.rest
            or s.origin == MANUAL
            or (s.label and (s.start_set or s.stop_set))
        )
        return hash(tuple(numbers))  # The hash of numbers is the same in every process.
