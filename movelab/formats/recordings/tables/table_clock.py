"""From a table's times, which may be uneven and in any unit, to rows at an even rate."""

import math
from pathlib import Path

import numpy as np

from movelab.core import Floats, Ints, ReadError
from movelab.core.problems import Problem
from movelab.formats.recordings.clock import Clock, find_clock, is_rate
from movelab.formats.recordings.points import check_size

_SECONDS = {"ms": 1e-3, "milli": 1e-3, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "micro": 1e-6}
_SECONDS |= {"ns": 1e-9, "nano": 1e-9, "min": 60, "s": 1}
_UNSTATED = {1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}
# A step of 1 is more likely a count than a millisecond.
_LIKELY_RATES = (5, 900)
# In frames. Times that are only rounded lie this near to an even clock.
_EVEN = 0.35
_LONGEST_BRIDGE_ROWS = 2.5


def in_seconds(times: Floats, unit: str, may_guess: bool, warnings: list[str]) -> Floats | None:
    """Return a time column in seconds, or None if it does not settle the rate."""
    steps = np.diff(times)
    if not len(steps) or not (step := float(np.median(steps))) > 0:
        return None
    sizes = (size for name, size in _SECONDS.items() if unit.lower().startswith(name))
    if size := next(sizes, 1 if step < 1 else 0):
        return times * size
    for size, name in _UNSTATED.items():
        if may_guess and _LIKELY_RATES[0] < 1 / (step * size) < _LIKELY_RATES[1]:
            warnings.append(f"The time column states no unit. Its steps fit {name}.")
            return times * size
    return None


def even_rows(
    path: Path, times: Floats, frames: Floats, rate: float, values: Floats
) -> tuple[Clock, Floats]:
    """Return the clock and the table's (rows, ...) `values`, resampled if the times are uneven.

    `times` are in seconds. `frames` and `rate` are the stated ones, or NaN.
    """
    rising = np.append(True, times[1:] > np.maximum.accumulate(times)[:-1])
    times, frames, values = times[rising], frames[rising], values[rising]
    seconds, steps = times - times[0], np.diff(times)
    if not (np.diff(frames) > 0).all():
        counts = np.maximum(np.rint(steps / np.median(steps)), 1)
        frames = np.append(0, np.cumsum(counts))
    frames_a_second, first_frame = np.polyfit(seconds, frames, 1)
    # The stated rate or a whole number is taken if the times cannot tell it from their own.
    likely = (rate, round(frames_a_second))
    near = (one for one in likely if abs(one - frames_a_second) * seconds[-1] < _EVEN)
    source_rate = next(filter(is_rate, near), float(f"{frames_a_second:.6g}"))
    if np.abs(first_frame + seconds * frames_a_second - frames).max() < _EVEN:
        return find_clock(path, frames, times, source_rate), values

    usual = steps[steps <= _LONGEST_BRIDGE_ROWS * np.median(steps)].mean()
    rate = float(f"{1 / usual:.3g}")
    check_size(path, seconds[-1] * rate, values.shape[1])
    wanted = np.arange(math.floor(seconds[-1] * rate + _EVEN) + 1) / rate
    before = (np.searchsorted(seconds, wanted, "right") - 1).clip(max=len(steps) - 1)
    shares = ((wanted - seconds[before]) / steps[before]).astype(np.float32)[:, None, None]
    placed = values[before] + shares * (values[before + 1] - values[before])
    # Orientations come after x, y and z. Their sign can flip, so the nearer one is taken.
    placed[..., 3:] = values[before + (shares[:, 0, 0] > 0.5), :, 3:]
    placed[(steps[before] * rate > _LONGEST_BRIDGE_ROWS) & (shares[:, 0, 0] > 0)] = np.nan
    clock = find_clock(path, np.arange(2.0), times[0] + np.arange(2) / rate, rate)
    warning = f"The rows are unevenly spaced in time, and are resampled at {rate:g} Hz."
    clock.warnings.append(Problem(warning, "uneven times"))
    return clock, placed


def first_of_each_moment(path: Path, moments: Floats, positions: Floats) -> Ints | None:
    """Return the rows in order, without those that repeat a time or a frame.

    The result is None if the clock is too coarse to tell the rows apart.
    """
    _, rows = np.unique(moments, return_index=True)
    if len(rows) > len(moments) / 2:
        return rows
    # In one movement, the next row is nearer than the same row of the next moment.
    later = round(len(moments) / len(rows))
    steps = [np.nansum(np.abs(positions[n:] - positions[:-n])) for n in (1, later)]
    if steps[0] < steps[1]:
        return None
    cause = "The table has several rows for the same time or frame."
    remedy = "Save one trial a file, with one row a frame and three columns a point."
    raise ReadError(path, cause, remedy)
