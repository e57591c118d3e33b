"""A track's suggestions: derived data, kept apart from labels and never trained on."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from movelab.core import Ints

# A find has a place of its own. In the suggestion for a block, the last three are 0.
ROW = np.dtype(
    [
        *(("segment", "<i8"), ("label", "<i8"), ("confidence", "<f4"), ("flags", "u1")),
        *(("recording", "<i8"), ("start", "<i8"), ("stop", "<i8")),
    ]
)
FINDER = "finder"  # Stands in the classifier's place where the suggestions are finds.
UNFAMILIAR = 1
REST = 2
WEAK = 4  # A find that is too unsure to suggest. It may overlap others.
# The window offers no suggestion at 0%, and none below 10% for a segment unlike all labels.
LEAST_SHOWN, LEAST_SHOWN_IF_UNFAMILIAR = 0.01, 0.1


class Suggestion(NamedTuple):
    """A label's id, its confidence from 0 to 1, and whether the segment is unlike all labelled."""

    label: int
    confidence: float
    unfamiliar: bool


class SuggestionRow(NamedTuple):
    """One `ROW`. A find keeps the id `segment` when a person makes it a segment."""

    segment: int
    label: int
    confidence: float
    flags: int = 0
    recording: int = 0
    start: int = 0
    stop: int = 0


@dataclass(frozen=True, eq=False)
class StoredSuggestions:
    """The result of one training, as `ROW`s.

    Attributes:
        basis: The `Study.label_fingerprint` of what it learned from. It is empty where that is
            not known, as in an older project.
        sentence: What the training has to tell the user.
        searched: By id, the content hash of each recording that the finder has searched.
    """

    classifier: str
    rows: NDArray[Any]
    parameters: Mapping[str, int] = field(default_factory=dict)
    basis: str = ""
    sentence: str = ""
    searched: Mapping[int, str] = field(default_factory=dict)

    def row(self, segment: int) -> SuggestionRow | None:
        """Return the row for the segment of that id, or None."""
        ids, order = self._index
        at = bisect_left(ids, segment)
        if at == len(ids) or ids[at] != segment:
            return None
        return SuggestionRow._make(self.rows.item(order[at]))

    def rows_of(self, segments: Ints) -> NDArray[Any]:
        """Return the `ROW`s for the segments of these ids. Where there is none, all is 0."""
        ids, order = map(np.asarray, self._index)
        if not len(ids):
            return np.zeros(len(segments), ROW)
        rows = self.rows.take(order.take(ids.searchsorted(segments), mode="clip"))
        rows[rows["segment"] != segments] = 0
        return rows

    @cached_property
    def _index(self) -> "tuple[array[int], array[int]]":
        """The sorted ids and their rows. A large study has no time for a dict after each label."""
        order = self.rows["segment"].argsort(kind="stable")
        return array("q", self.rows["segment"][order].tobytes()), array("q", order.tobytes())

    @cached_property
    def by_recording(self) -> dict[int, tuple[SuggestionRow, ...]]:
        """The rows by recording id."""
        grouped = defaultdict(list)
        for row in map(SuggestionRow._make, self.rows.tolist()):
            grouped[row.recording].append(row)
        return {key: tuple(rows) for key, rows in grouped.items()}


class StoredFinder(NamedTuple):
    """A track's trained finder: the id of each of its labels by name, and its `.npz` archive."""

    labels: Mapping[str, int]
    arrays: bytes
