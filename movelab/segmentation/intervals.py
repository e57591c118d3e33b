"""Intervals: movements as an (n, 2) array of start and stop rows, in order, with rests between."""

import numpy as np

from movelab.core import Floats, Ints, Mask, Segment
from movelab.segmentation.driver_path import DriverPath
from movelab.segmentation.settings import Settings


def joined(intervals: Ints, across: Mask) -> Ints:
    """Return the intervals, with i and i + 1 joined wherever `across[i]` is true."""
    keep = np.ones(intervals.shape, bool)
    keep[:-1, 1] = keep[1:, 0] = ~across
    return intervals[keep].reshape(-1, 2)


def shifted(intervals: Ints, driver: DriverPath, settings: Settings) -> Ints:
    """Return the intervals with the shifts of `settings`.

    No border passes the middle of a movement or enters a gap.
    """
    shifts = np.array([settings.start_shift, settings.stop_shift], float)
    if not len(intervals) or not (shifts.any() or settings.join_shift):
        return intervals
    seconds = np.tile(shifts, (len(intervals), 1))
    touching = intervals[1:, 0] == intervals[:-1, 1]
    seconds[1:, 0][touching] = seconds[:-1, 1][touching] = settings.join_shift
    stretches = driver.stretches(intervals)
    seconds[intervals == stretches] = 0
    moved: Ints = intervals + np.rint(seconds * driver.rate).astype(int)
    middles = np.concatenate([[-1], (intervals.sum(axis=1) - 1) // 2, [len(driver.speed)]])
    moved[:, 0] = moved[:, 0].clip(middles[:-2] + 1, middles[1:-1])
    moved[:, 1] = moved[:, 1].clip(middles[1:-1] + 1, middles[2:])
    moved = moved.clip(stretches[:, :1], stretches[:, 1:])
    starts, stops = moved[1:, 0], moved[:-1, 1]
    crossed = starts < stops
    starts[crossed] = stops[crossed] = (starts + stops)[crossed] // 2
    return moved


def borders(intervals: Ints, frames: int) -> Ints:
    """Return every row at which a segment starts or stops, 0 and `frames` among them."""
    return np.union1d(intervals, [0, frames])


def distances(rows: Ints, others: Ints) -> Ints:
    """Return the distance from each of `rows` to the nearest of `others` (sorted, two or more)."""
    after = np.searchsorted(others, rows).clip(1, len(others) - 1)
    nearest: Ints = np.minimum(np.abs(others[after] - rows), np.abs(rows - others[after - 1]))
    return nearest


def tiled(intervals: Ints, rows: Ints, doubts: Floats) -> list[Segment]:
    """Return the movements and the rests, given their `borders` and the doubt of each."""
    rests = ~np.isin(rows, intervals[:, 0])
    columns = (one.tolist() for one in (rows, rows[1:], rests, doubts))
    return [Segment(*fields) for fields in zip(*columns, strict=False)]
