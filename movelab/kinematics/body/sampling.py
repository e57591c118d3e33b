"""A few rows of a recording, so that finding the body takes the same time at any length."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from typing import Self

import numpy as np

from movelab.core import Floats, Ints, Recording
from movelab.kinematics.vectors import length, mean_and_deviation, mean_of_known

_MOST_ROWS = 400
ROWS_FOR_DISTANCES = 48
_SECONDS_APART = 0.15
_GOLDEN = (5**0.5 - 1) / 2


@lru_cache(maxsize=256)
def columns_of(names: tuple[str, ...]) -> dict[str, int]:
    """Return the column of each name."""
    return {name: column for column, name in enumerate(names)}


@lru_cache(maxsize=1024)
def spread(total: int, count: int) -> Ints:
    """Return at most `count` sorted rows of `total`.

    They are unevenly spaced, so that they do not all hit one phase of a repeated movement.
    """
    if total <= count:
        return np.arange(total)
    slots = np.arange(count)
    return np.array((slots + slots * slots * _GOLDEN % 1) * (total / count), np.intp)


def positions_at(recording: Recording, rows: Ints) -> Floats:
    """Return (rows, points, 3) metres as doubles. A sample with a bad coordinate is all NaN."""
    positions = np.array(recording.positions[rows], dtype=float, order="F")
    known = np.isfinite(positions)
    if not known.all():
        positions[~known.all(axis=2)] = np.nan
    return positions


class Sample:
    """Some rows of a recording, and the step that each point takes just after them.

    Attributes:
        positions, steps: (rows, points, 3) in metres. A step lasts about 0.15 s.
        seen: (points,) share of the rows in which each point is seen.
        unusable: The points that were not measured, or never seen.
    """

    def __init__(self, recording: Recording, rows: Ints | None = None) -> None:
        """Take these `rows`, or else rows from all over the recording."""
        self.names = tuple(recording.point_names)
        self.columns = columns_of(self.names)
        frames = recording.frames
        lag = min(max(round(_SECONDS_APART * recording.rate), 1), frames // 2)
        if rows is None:
            rows = spread(frames - lag, min(max(frames // max(lag, 1), 12), _MOST_ROWS))
        else:
            rows = np.clip(rows - lag // 2, 0, frames - lag - 1)
        self.positions = positions_at(recording, rows)
        self.steps = positions_at(recording, rows + lag) - self.positions
        self.seen: Floats = np.isfinite(self.positions[:, :, 0]).mean(axis=0)
        unseen = np.flatnonzero(self.seen == 0)
        self.unusable = frozenset(recording.unmeasured).union(
            self.names[column]
            for column in unseen
            if not np.isfinite(recording.positions[:, column, 0]).any()
        )

    def without(self, points: Iterable[str]) -> Self:
        """Return the same sample, in which these points are unusable too."""
        other = copy(self)
        other.unusable = self.unusable.union(points)
        return other

    def index(self, points: Sequence[str]) -> list[int]:
        """Return the columns of some points."""
        return [self.columns[name] for name in points]

    def centre(self, points: Sequence[str]) -> Floats:
        """Return the (rows, 3) mean position of those of the points that are seen."""
        return self._mean(self.positions, points)

    def mean_step(self, points: Sequence[str], against: Sequence[str] = ()) -> float:
        """Return the mean step of some points in metres, relative to the points `against`."""
        steps = self._mean(self.steps, points)
        if against:
            base = self._mean(self.steps, against)
            steps = steps - np.where(np.isnan(base), 0, base)
        step = float(mean_of_known(length(steps)))
        return step if step > 0 else 0.0

    def distances(self, points: Sequence[str], others: Sequence[str]) -> tuple[Floats, Floats]:
        """Return the mean and the standard deviation of the distances between two sets of points.

        Both are (points, others) in metres, and NaN for a pair that is never seen together.
        """
        at = self.positions[spread(len(self.positions), ROWS_FOR_DISTANCES)]
        one, other = (np.asfortranarray(at[:, self.index(names)]) for names in (points, others))
        return mean_and_deviation(length(one[:, :, None] - other[:, None]))

    def _mean(self, values: Floats, points: Sequence[str]) -> Floats:
        if len(points) == 1:
            return values[:, self.columns[points[0]]]
        return mean_of_known(values[:, self.index(points)], axis=1)
