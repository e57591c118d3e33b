"""Which segments of two annotators lie on the same frames."""

from typing import NamedTuple

import numpy as np

from movelab.core import Ints, Mask

UNLABELLED = 0
"""The class of a frame that lies in no segment. Labels are numbered from 1."""
FARTHEST_MATCH_MS = 250
"""Two annotators' events that are farther apart are not the same event."""


class Annotation(NamedTuple):
    """One annotator's labelled segments in one recording, in time order and without overlaps.

    Each array is (segments,). Stops are excluded, and an event's is its start. `accepted` marks
    accepted suggestions. `placed` is (segments, 2): whether a person placed the start and the stop.
    """

    starts: Ints
    stops: Ints
    labels: Ints
    accepted: Mask
    placed: Mask

    @property
    def lengths(self) -> Ints:
        """The number of frames in each segment."""
        return self.stops - self.starts

    def only(self, wanted: Mask) -> "Annotation":
        """Return the segments for which `wanted` is true."""
        return Annotation._make(np.asarray(part)[wanted] for part in self)

    def labels_at(self, rows: Ints) -> Ints:
        """Return the label at each of these rows, or UNLABELLED."""
        index = np.searchsorted(self.stops, rows, side="right")
        inside = rows >= np.append(self.starts, np.iinfo(int).max)[index]
        return np.where(inside, np.append(self.labels, UNLABELLED)[index], UNLABELLED)


class AnnotatedRecording(NamedTuple):
    """A recording of `frames` rows at `rate` Hz, as two annotators labelled it."""

    frames: int
    rate: float
    first: Annotation
    second: Annotation

    @property
    def has_events(self) -> bool:
        """Whether the segments are events."""
        return any((one.lengths == 0).any() for one in self.both)

    @property
    def both(self) -> tuple[Annotation, Annotation]:
        """The first and the second annotator's segments."""
        return self.first, self.second


def overlapping_pairs(first: Annotation, second: Annotation) -> tuple[Ints, Ints, Ints]:
    """Return the pairs of segments that share frames, in time order.

    The three (pairs,) arrays are the index in `first`, the index in `second`, and the number of
    shared frames.
    """
    begin = np.searchsorted(second.stops, first.starts, side="right")
    counts = np.searchsorted(second.starts, first.stops) - begin
    i = np.repeat(np.arange(len(counts)), counts)
    j = np.arange(len(i)) + np.repeat(begin - (np.cumsum(counts) - counts), counts)
    stops = np.minimum(first.stops[i], second.stops[j])
    return i, j, stops - np.maximum(first.starts[i], second.starts[j])


def matching(first: Annotation, second: Annotation, rate: float) -> tuple[Ints, Ints]:
    """Return the indices of the segments or events that match. Each is in at most one pair."""
    events = (first.lengths == 0).any()
    return _matching_events(first, second, rate) if events else _matching_segments(first, second)


def _matching_events(first: Annotation, second: Annotation, rate: float) -> tuple[Ints, Ints]:
    """Match the events of one label that are each other's nearest, and close."""
    pairs = [np.empty((2, 0), int)]
    for label in np.intersect1d(first.labels, second.labels):
        i, j = np.flatnonzero(first.labels == label), np.flatnonzero(second.labels == label)
        ones, others = first.starts[i], second.starts[j]
        there = np.searchsorted((others[:-1] + others[1:]) / 2, ones)
        back = np.searchsorted((ones[:-1] + ones[1:]) / 2, others)
        close = 1000 * np.abs(others[there] - ones) <= FARTHEST_MATCH_MS * rate
        match = close & (back[there] == np.arange(len(i)))
        pairs.append(np.array([i[match], j[there[match]]]))
    i, j = np.hstack(pairs)
    return np.sort(i), j[np.argsort(i)]


def _matching_segments(first: Annotation, second: Annotation) -> tuple[Ints, Ints]:
    """Match the segments of one label that share at least half of the frames that either covers."""
    i, j, shared = overlapping_pairs(first, second)
    union = first.lengths[i] + second.lengths[j] - shared
    match = (first.labels[i] == second.labels[j]) & (2 * shared >= union)
    i, j = i[match], j[match]
    # A segment that the other annotator cut exactly in two matches both halves. Keep the first.
    new = (np.diff(i, prepend=-1) > 0) & (np.diff(j, prepend=-1) > 0)
    return i[new], j[new]
