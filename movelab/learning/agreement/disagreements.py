"""The stretches of a recording where two annotators differ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from movelab.learning.agreement.agreement_scores import ROUNDING_MS
from movelab.learning.agreement.overlaps import AnnotatedRecording, matching, overlapping_pairs

ONLY_FIRST, ONLY_SECOND = "only first", "only second"
LABEL, BORDERS, SEGMENTS = "label", "borders", "segments"


class Disagreement(NamedTuple):
    """Rows `start` to `stop` (excluded), and the indices of each annotator's segments there.

    `kind` is ONLY_FIRST or ONLY_SECOND where one annotator has no segment. It is LABEL or BORDERS
    where each has one, and SEGMENTS where the two divide the stretch differently.
    """

    start: int
    stop: int
    kind: str
    first: range
    second: range


def find_disagreements(recording: AnnotatedRecording, tolerance_ms: float) -> list[Disagreement]:
    """Return the disagreements in time order. They never overlap each other.

    Two segments agree if they have the same label, share at least half of their frames, and both
    borders are within the tolerance. Every other segment is in exactly one disagreement.
    """
    _, rate, first, second = recording
    starts = first.starts.tolist(), second.starts.tolist()
    stops = first.stops.tolist(), second.stops.tolist()
    groups, allowed = [], (tolerance_ms + ROUNDING_MS) * rate / 1000
    if recording.has_events:
        return sorted(_of_events(recording, allowed), key=lambda one: one.start)
    for ones, others in _groups(recording, allowed):
        present = [(side, part) for side, part in enumerate((ones, others)) if part]
        start = min(starts[side][part[0]] for side, part in present)
        stop = max(stops[side][part[-1]] for side, part in present)
        kind = SEGMENTS if len(present) == 2 else ONLY_FIRST if ones else ONLY_SECOND
        if len(ones) == len(others) == 1:
            i, j = ones[0], others[0]
            apart = abs(starts[0][i] - starts[1][j]), abs(stops[0][i] - stops[1][j])
            kind = BORDERS if first.labels[i] == second.labels[j] else LABEL
            if kind == BORDERS and max(apart) <= allowed and 2 * sum(apart) <= stop - start:
                kind, start, stop = "", starts[0][i], stops[0][i]
        groups.append(Disagreement(start, stop, kind, ones, others))
    return list(_without_overlaps(sorted(groups, key=lambda group: group.start + group.stop)))


def _of_events(recording: AnnotatedRecording, allowed: float) -> Iterator[Disagreement]:
    """Yield a disagreement for each event that has no match, or one that is too far away."""
    _, rate, first, second = recording
    ones, others = first.starts.tolist(), second.starts.tolist()
    matched = dict(np.transpose(matching(first, second, rate)).tolist())
    for i, row in enumerate(ones):
        if (j := matched.get(i)) is None:
            yield Disagreement(row, row, ONLY_FIRST, range(i, i + 1), range(0))
        elif abs(others[j] - row) > allowed:
            yield Disagreement(row, row, BORDERS, range(i, i + 1), range(j, j + 1))
    for j in sorted(set(range(len(others))) - set(matched.values())):
        yield Disagreement(others[j], others[j], ONLY_SECOND, range(0), range(j, j + 1))


def _groups(recording: AnnotatedRecording, allowed: float) -> Iterator[tuple[range, range]]:
    """The segments that must be looked at together, since they lie on each other.

    An overlap of the `allowed` frames at a border does not join two segments. If it did, a
    recording with labels from end to end would be one long disagreement.
    """
    first, second = recording.both
    i, j, shared = overlapping_pairs(first, second)
    shorter = np.minimum(first.lengths[i], second.lengths[j])
    joins = (shared > allowed) | (2 * shared >= shorter)
    i, j = i[joins], j[joins]
    begins = np.flatnonzero((np.diff(i, prepend=-1) > 0) & (np.diff(j, prepend=-1) > 0))
    lasts = np.append(begins, len(i))[1:] - 1
    for a, b, c, d in np.column_stack([i[begins], i[lasts], j[begins], j[lasts]]).tolist():
        yield range(a, b + 1), range(c, d + 1)
    for alone in np.setdiff1d(np.arange(len(first.starts)), i):
        yield range(alone, alone + 1), range(0)
    for alone in np.setdiff1d(np.arange(len(second.starts)), j):
        yield range(0), range(alone, alone + 1)


def _without_overlaps(groups: list[Disagreement]) -> Iterator[Disagreement]:
    """Trim each disagreement where it reaches into a neighbour. A group without a kind agrees."""
    end = 0
    for index, group in enumerate(groups):
        stop = group.stop
        if group.kind:
            if index + 1 < len(groups) and not groups[index + 1].kind:
                stop = min(stop, groups[index + 1].start)
            yield group._replace(start=max(group.start, end), stop=stop)
        end = stop
