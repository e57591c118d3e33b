"""Where samples are missing, and straight lines across such gaps."""

from typing import NamedTuple, Self

import numpy as np

from movelab.core import Floats, Ints, Mask

BLOCK_ROWS = 2048
"""So many rows of a recording stay in the processor's cache."""


class Missing(NamedTuple):
    """Some missing samples of an array whose first axes are (frames, columns).

    Attributes:
        rows, columns: (n,) the place of each.
        ends: (n, 2) the rows on either side of its gap. Where the gap reaches the first or the
            last row, that is one of them.
    """

    rows: Ints
    columns: Ints
    ends: Ints

    @classmethod
    def of(cls, gaps: Ints, frames: int) -> Self:
        """Return all samples in some of the gaps that `gaps_in` gives."""
        sizes = gaps[:, 2] - gaps[:, 1]
        columns, starts, stops = np.repeat(gaps, sizes, axis=0).T
        rows = stops + np.arange(len(stops)) - np.repeat(np.cumsum(sizes), sizes)
        return cls(rows, columns, np.column_stack([starts - 1, stops]).clip(0, frames - 1))

    def only(self, chosen: Ints | Mask) -> "Missing":
        """Return some of the samples."""
        return Missing(self.rows[chosen], self.columns[chosen], self.ends[chosen])

    def shares(self) -> Floats:
        """Return (n, 1): how far through its gap each sample is, from 0 to 1."""
        return np.asarray((self.rows[:, None] - self.ends[:, :1]) / np.diff(self.ends))

    def between(self, at_ends: Floats) -> Floats:
        """Return (n, k) on the lines between (n, 2, k) values. Beside a NaN, the other is held."""
        first, last = np.where(np.isnan(at_ends), at_ends[:, ::-1], at_ends).swapaxes(0, 1)
        return np.asarray(first + self.shares() * (last - first))


def missing_in(values: Floats) -> Mask:
    """Return (columns, frames): where one of (frames, columns, k) values is not finite."""
    frames, count, size = values.shape
    missing = np.zeros((count, frames), bool)
    for start in range(0, frames, BLOCK_ROWS):
        bad = np.flatnonzero(~np.isfinite(values[start : start + BLOCK_ROWS]))
        rows, columns = np.divmod(bad // size, count)
        missing[columns, start + rows] = True
    return missing


def gaps_in(missing: Mask) -> Ints:
    """Return (n, 3): the column, start and stop row of each gap in (columns, frames)."""
    columns, rows = np.divmod(np.flatnonzero(missing), missing.shape[1])
    first = (np.diff(rows, prepend=-2) != 1) | (np.diff(columns, prepend=-1) != 0)
    return np.column_stack([columns[first], rows[first], rows[np.roll(first, -1)] + 1])


def bridged(values: Floats) -> Floats:
    """Return a copy of (frames, ...) values with straight lines across their gaps.

    Before the first and after the last known value, that is held. What is never known stays NaN.
    """
    columns = values.reshape(len(values), -1, 1).copy()
    missing = missing_in(columns)
    lost = Missing.of(gaps_in(missing & ~missing.all(axis=1, keepdims=True)), len(values))
    columns[lost.rows, lost.columns] = lost.between(columns[lost.ends, lost.columns[:, None]])
    return columns.reshape(values.shape)
