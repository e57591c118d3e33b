"""Cohen's kappa over frames, F1 over segments, and the differences of borders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.learning.agreement.overlaps import (
    AnnotatedRecording,
    Annotation,
    matching,
    overlapping_pairs,
)

RESAMPLES = 2000
FEWEST_FOR_INTERVAL = 3
"""Two recordings can be resampled in only three ways, which gives no useful interval."""

ROUNDING_MS = 1e-6
"""Added to a tolerance, so that a difference of exactly that size is within it."""

_LEFT_OUT = -1


class Estimate(NamedTuple):
    """A value with its 95% interval. Each is NaN where it is not defined."""

    value: float
    low: float
    high: float


class LabelAgreement(NamedTuple):
    """The agreement on one label. `kappa` is for this label against all other frames."""

    first_segments: int
    second_segments: int
    matched: int
    f1: Estimate
    kappa: Estimate


class BorderDifferences(NamedTuple):
    """The second annotator's border minus the first's, in ms, over the matched segments.

    `within` is the share that differ by at most the tolerance.
    """

    borders: int
    mean_ms: float
    sd_ms: float
    median_absolute_ms: float
    within: Estimate


class Matches(NamedTuple):
    """All matched segments. `recordings` holds indices, and `starts` the first annotator's rows.

    `differences_ms` is (matches, 2), for start and stop. It is NaN for a border that neither
    annotator placed: both then have it from the same automatic segmentation. An event has no
    stop.
    """

    recordings: Ints
    starts: Ints
    labels: Ints
    differences_ms: Floats


@dataclass(frozen=True, eq=False)
class Agreement:
    """How well two annotators agree over some recordings.

    Attributes:
        kappa: Cohen's kappa over frames, with unlabelled time as a class.
        f1: Twice the matched segments, divided by the segments of both annotators.
        confusion: (classes, classes) frames. Rows are the first annotator's class, and class 0
            is unlabelled time.
        by_label: One entry for each label, from label 1 on.
        by_recording: (recordings, 2), the kappa and the F1 of each.
        borders: The differences of "start", "stop" and "both".
    """

    kappa: Estimate
    f1: Estimate
    confusion: Ints
    by_label: Sequence[LabelAgreement]
    by_recording: Floats
    matches: Matches
    borders: dict[str, BorderDifferences]

    @property
    def same_frames(self) -> float:
        """The share of frames on which the two agree, not corrected for chance."""
        return float(_ratio(np.trace(self.confusion), self.confusion.sum()))

    @property
    def segments(self) -> tuple[int, int]:
        """The number of segments of the first and of the second annotator."""
        first = sum(label.first_segments for label in self.by_label)
        return first, sum(label.second_segments for label in self.by_label)


def without_accepted(recording: AnnotatedRecording) -> AnnotatedRecording:
    """Return the recording with accepted suggestions marked to be left out of all scores.

    The other annotator's segment at the same place is left out with them. It would otherwise
    count as a segment that only one of the two has.
    """
    first, second = recording.first, recording.second
    if recording.has_events:
        i, j = matching(first, second, recording.rate)
        shared = np.ones(len(i), int)
    else:
        i, j, shared = overlapping_pairs(first, second)

    def marked(own: Annotation, index: Ints, other_accepted: Mask) -> Annotation:
        covered = np.bincount(index, shared * other_accepted, len(own.starts))
        left_out = own.accepted | (2 * covered >= own.lengths.clip(1))
        return own._replace(labels=np.where(left_out, _LEFT_OUT, own.labels))

    return recording._replace(
        first=marked(first, i, second.accepted[j]), second=marked(second, j, first.accepted[i])
    )


def score_agreement(
    recordings: Sequence[AnnotatedRecording], labels: int, tolerance_ms: float
) -> Agreement:
    """Return the agreement over all frames and segments of the recordings.

    `labels` is the number of labels. Intervals come from draws of as many recordings, with
    replacement. Frames are not drawn, since neighbours are alike.
    """
    classes = labels + 1
    confusion = np.zeros((classes, classes), int)
    # For each recording and class: what both have, what the first has, what the second has.
    frames, segments = np.zeros((2, 3, len(recordings), classes))
    found = [Matches(*np.zeros((3, 0), int), np.zeros((0, 2)))]  # type: ignore[call-arg]
    for index, recording in enumerate(recordings):
        confusion += (own := _confusion(recording, classes))
        frames[:, index] = own.diagonal(), own.sum(axis=1), own.sum(axis=0)
        first, second = (a.only(a.labels > 0) for a in (recording.first, recording.second))
        found.append(_matches(index, recording._replace(first=first, second=second)))
        segments[:, index] = [
            np.bincount(part.labels, minlength=classes) for part in (found[-1], first, second)
        ]
    matches = Matches(*map(np.concatenate, zip(*found, strict=True)))
    weights = _weights(count := len(recordings))
    drawn_frames, drawn_segments = weights @ frames, weights @ segments
    sides = {"start": slice(0, 1), "stop": slice(1, 2), "both": slice(0, 2)}
    return Agreement(
        kappa=_estimate(_kappa(*drawn_frames), count, lowest=-1),
        f1=_estimate(_f1(*drawn_segments.sum(axis=2)), count),
        confusion=confusion,
        by_label=_by_label(drawn_frames, drawn_segments, count),
        by_recording=np.column_stack([_kappa(*frames), _f1(*segments.sum(axis=2))]),
        matches=matches,
        borders={name: _borders(matches, s, tolerance_ms, weights) for name, s in sides.items()},
    )


def _confusion(recording: AnnotatedRecording, classes: int) -> Ints:
    """Return (classes, classes) frames, counted over the stretches between any two borders.

    Events cover no frames, so their recordings add none.
    """
    frames, _, first, second = recording
    edges = np.unique(np.r_[0, frames, first.starts, first.stops, second.starts, second.stops])
    one, other = first.labels_at(edges[:-1]), second.labels_at(edges[:-1])
    counted = (one != _LEFT_OUT) & (other != _LEFT_OUT) & (not recording.has_events)
    cells = np.bincount((one * classes + other)[counted], np.diff(edges)[counted], classes**2)
    return cells.reshape(classes, classes).astype(int)


def _matches(index: int, recording: AnnotatedRecording) -> Matches:
    _, rate, first, second = recording
    i, j = matching(first, second, rate)
    rows = np.column_stack([second.starts[j] - first.starts[i], second.stops[j] - first.stops[i]])
    placed = (first.placed[i] | second.placed[j]) & [True, not recording.has_events]
    differences = np.where(placed, 1000 * rows / rate, np.nan)
    return Matches(np.full(len(i), index), first.starts[i], first.labels[i], differences)


def _weights(recordings: int) -> Floats:
    """(1 + draws, recordings): how often each recording counts. The first row is the data."""
    everything = np.ones((1, recordings))
    if recordings < FEWEST_FOR_INTERVAL:
        return everything
    chances = np.full(recordings, 1 / recordings)
    draws = np.random.default_rng(0).multinomial(recordings, chances, RESAMPLES)
    return np.vstack([everything, draws])


def _estimate(values: Floats, recordings: int, lowest: float = 0) -> Estimate:
    """The first value is the data's, and the others are the draws'. All are at most 1."""
    from scipy.special import ndtri, stdtrit

    value, draws = float(values[0]), values[1:][~np.isnan(values[1:])]
    if not len(draws):
        return Estimate(value, np.nan, np.nan)
    # Percentiles alone are too narrow for few recordings, as a z interval is beside a t interval.
    wider = stdtrit(recordings - 1, 0.975) / ndtri(0.975) * np.sqrt(recordings / (recordings - 1))
    low, high = (value + wider * (np.percentile(draws, [2.5, 97.5]) - value)).clip(lowest, 1)
    return Estimate(value, float(low), float(high))


def _kappa(same: Floats, first: Floats, second: Floats) -> Floats:
    """Return Cohen's kappa, or NaN where chance alone gives full agreement.

    Each argument is (..., classes): the frames that both put in a class, and those that the first
    and the second annotator put there. The result has the shape (...).
    """
    total, by_chance = first.sum(axis=-1), (first * second).sum(axis=-1)
    return _ratio(total * same.sum(axis=-1) - by_chance, total**2 - by_chance)


def _f1(matched: Floats, first: Floats, second: Floats) -> Floats:
    return _ratio(2 * matched, first + second)


def _by_label(frames: Floats, segments: Floats, recordings: int) -> list[LabelAgreement]:
    """Both arrays are (3, 1 + draws, classes)."""
    total, found = frames[1].sum(axis=1), []
    for label in range(1, frames.shape[2]):
        same, first, second = own = frames[:, :, label]
        others = total - first - second + same, total - first, total - second
        kappa = _estimate(_kappa(*np.stack([own, np.array(others)], 2)), recordings, lowest=-1)
        matched, ones, theirs = map(int, segments[:, 0, label])
        f1 = _estimate(_f1(*segments[:, :, label]), recordings)
        found.append(LabelAgreement(ones, theirs, matched, f1, kappa))
    return found


def _borders(
    matches: Matches, sides: slice, tolerance_ms: float, weights: Floats
) -> BorderDifferences:
    differences = matches.differences_ms[:, sides]
    known, near = ~np.isnan(differences), np.abs(differences) <= tolerance_ms + ROUNDING_MS
    close, every = (
        weights @ np.bincount(matches.recordings, mask.sum(axis=1), weights.shape[1])
        for mask in (near, known)
    )
    values = differences[known]
    return BorderDifferences(
        len(values),
        float(values.mean()) if len(values) else np.nan,
        float(values.std(ddof=1)) if len(values) > 1 else np.nan,
        float(np.median(np.abs(values))) if len(values) else np.nan,
        _estimate(_ratio(close, every), weights.shape[1]),
    )


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(above / np.where(below == 0, np.nan, below))
