"""Fitting the settings to the segments that a person corrected or confirmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from movelab.core import Ints, MovelabError, Progress, Segment, silent
from movelab.segmentation.cutter import UNITS, Cutter
from movelab.segmentation.intervals import borders, joined, shifted
from movelab.segmentation.settings import Settings

_SHIFTS = [
    sign * size for size in (0.02, 0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.4) for sign in (-1, 1)
]
CANDIDATES: dict[str, list[float]] = {
    "coarseness": [step / 10 for step in range(-10, 11)],
    "rest_speed": [-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5],
    "rest_length": [-2, -1.5, -1, -0.6, -0.3, 0, 0.3, 0.6, 1, 1.5, 2, 3, 4, 6],
    "join_place": [-1, -0.5, 0, 0.5, 1],
    **{name: [0, *_SHIFTS] for name in ("start_shift", "stop_shift", "join_shift")},
}
# The steps of the search. Two kinds change several settings at once: setting every border early or
# late, and leaving rests in the movement on one side.
STEPS: list[dict[str, float]] = [
    *({name: float(value)} for name, values in CANDIDATES.items() for value in values),
    *({"start_shift": shift, "stop_shift": shift, "join_shift": shift} for shift in _SHIFTS),
    *({"rest_length": length, "join_place": side} for length in (2.0, 6.0) for side in (-1.0, 1.0)),
]
MOST_STEPS = 6
# The overlap, counted in segments, that a setting must gain to change at all, and to change by its
# whole range. So a few corrections change only the settings that they clearly support.
PENALTY, RANGE_PENALTY = 0.15, 0.6
# The search uses the recordings with most confirmed segments: at most this many, and rows in all.
MOST_EXAMPLES, MOST_ROWS = 8, 300_000


@dataclass(frozen=True)
class Fit:
    """Fitted settings, and the agreement (0 to 1) with the person before and after.

    Agreement is the mean, over the confirmed segments, of the intersection over union with the
    automatic segment of the same kind that overlaps best. Very short ones count less.
    """

    settings: Settings
    before: float
    after: float


def fit_settings(
    examples: Sequence[tuple[Cutter, Sequence[Segment]]],
    unit: str,
    start: Settings,
    progress: Progress = silent,
) -> Fit:
    """Return the settings that cut most like the confirmed segments, and how well they agree.

    `examples` holds each recording's `Cutter` and its confirmed segments. The time outside them
    does not count. The search begins at `start`, which is returned if nothing is better.
    """
    confirmed = [_Example(cutter, segments, unit) for cutter, segments in examples if segments]
    if not confirmed:
        raise MovelabError("There is nothing to learn from yet. Correct or confirm some segments.")
    confirmed.sort(key=lambda example: -example.weight)
    rows = np.cumsum([example.cutter.frames for example in confirmed[:MOST_EXAMPLES]])
    used = max(int(np.count_nonzero(rows <= MOST_ROWS)), 1)
    fitted = _searched(confirmed[:used], start, progress)
    weight = sum(example.weight for example in confirmed)
    before, after = (_overlap(confirmed, settings) / weight for settings in (start, fitted))
    return Fit(fitted, before, after) if after > before else Fit(start, before, before)


class _Example:
    """One recording's confirmed segments."""

    def __init__(self, cutter: Cutter, segments: Sequence[Segment], unit: str) -> None:
        segments = sorted(segments, key=lambda segment: segment.start)
        intervals = np.array([(segment.start, segment.stop) for segment in segments])
        if intervals.max() > cutter.frames or (intervals[1:, 0] < intervals[:-1, 1]).any():
            raise ValueError(f"expected segments that lie apart within {cutter.frames} rows")
        rests = np.array([segment.rest for segment in segments])
        one_rest = rests[1:] & rests[:-1] & (intervals[1:, 0] == intervals[:-1, 1])
        self._intervals = joined(intervals, one_rest)
        self._rests = rests[np.append(True, ~one_rest)]
        self._unit = unit
        self._unshifted: dict[Settings, Ints] = {}
        self.cutter = cutter
        # The overlap of a very short segment depends on single rows, and says little.
        self._weights = np.minimum(np.diff(self._intervals)[:, 0] / (2 * cutter.driver.tempo), 1)
        self.weight = float(self._weights.sum())

    def overlap(self, settings: Settings) -> float:
        """Return the weighted sum of each confirmed segment's best intersection over union."""
        movements = self._movements(settings)
        rows = borders(movements, self.cutter.frames)
        rests = np.ones(len(rows), bool)
        rests[np.searchsorted(rows, movements[:, 0])] = False
        # Each piece between the borders of both cuts is what one pair of segments has in common.
        pieces = np.union1d(rows, self._intervals)
        starts, common = pieces[:-1], np.diff(pieces)
        automatic = np.searchsorted(rows, starts, side="right") - 1
        confirmed = np.searchsorted(self._intervals[:, 0], starts, side="right") - 1
        paired = (confirmed >= 0) & (starts < self._intervals[confirmed, 1])
        paired &= rests[automatic] == self._rests[confirmed]
        both = np.diff(rows)[automatic] + np.diff(self._intervals)[confirmed, 0]
        best = np.zeros(len(self._intervals))
        np.maximum.at(best, confirmed[paired], common[paired] / (both - common)[paired])
        return float(best @ self._weights)

    def _movements(self, settings: Settings) -> Ints:
        plain = replace(settings, start_shift=0.0, stop_shift=0.0, join_shift=0.0)
        if plain not in self._unshifted:
            self._unshifted[plain] = self.cutter.movements(self._unit, plain)
        if UNITS[self._unit].join is None:
            return self._unshifted[plain]
        return shifted(self._unshifted[plain], self.cutter.driver, settings)


def _overlap(examples: Sequence[_Example], settings: Settings) -> float:
    return sum(example.overlap(settings) for example in examples)


def _searched(examples: Sequence[_Example], start: Settings, progress: Progress) -> Settings:
    """Return the settings after taking the best step repeatedly, until no step gains anything."""

    @cache
    def score(settings: Settings) -> float:
        moved = [
            abs(getattr(settings, name) - getattr(start, name)) / (max(values) - min(values))
            for name, values in CANDIDATES.items()
        ]
        penalty = sum(PENALTY + RANGE_PENALTY * share for share in moved if share)
        return _overlap(examples, settings) - penalty

    best = start
    for done in range(MOST_STEPS):
        began = best
        for tried, step in enumerate(STEPS):
            progress((done + tried / len(STEPS)) / MOST_STEPS, "Learning from corrections")
            best = max(best, replace(began, **step), key=score)
        if best == began:
            break
    return best
