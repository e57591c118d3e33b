"""From a file's frame numbers, clock and events to rows at an even rate."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from movelab.core import Event, Floats, Ints, ReadError, Recording
from movelab.core.problems import Problem

RATES = (0.1, 100_000)
# Rows deleted in a spreadsheet become gaps, up to this many for each row that is left.
_MOST_HOLES_A_ROW = 10
_CLOCK_TOLERANCE = 0.02
# A time column that starts later holds the time of day, or the time since a computer was started.
_LATEST_START_SECONDS = 3600


@dataclass
class Clock:
    """Where the rows of a file belong in time.

    Attributes:
        declared: The number of frames that the file states.
        counted_from: The number of the first frame in an uncropped capture.
        rows: Each row's place in the recording. None if they are in order with none missing.
        start_time: The time of row 0 in the capture, if the time column tells it, or else 0.
    """

    rate: float
    first_frame: int = 1
    declared: float = math.nan
    counted_from: int = 1
    frame_step: int = 1
    rows: Ints | None = None
    start_time: float = 0.0
    warnings: list[str] = field(default_factory=list)

    def place(self, values: Floats) -> Floats:
        """Return the file's rows at their rows of the recording, with NaN for missing frames."""
        if self.rows is None:
            return values
        placed = np.full((self.rows.max() + 1, *values.shape[1:]), np.nan, values.dtype)
        placed[self.rows] = values
        return placed


def is_rate(rate: float) -> bool:
    """Return whether a number of frames a second is within `RATES`."""
    return RATES[0] <= rate <= RATES[1]


def find_clock(
    path: Path, frames: Floats, times: Floats | None, rate: float, declared: float = math.nan
) -> Clock:
    """Return the clock from a table's frame and time columns and its rate. Each may be NaN."""
    clock = Clock(rate, declared=declared)
    if not np.isnan(frames).any():
        _number_rows(path, clock, frames)
    clock.rate = rate / clock.frame_step
    if times is not None:
        _check_clock(clock, times, rate)
    return clock


def _number_rows(path: Path, clock: Clock, frames: Floats) -> None:
    numbers = np.clip(np.rint(frames), -(2**31), 2**31).astype(np.int64)
    clock.first_frame = int(numbers.min())
    steps = np.diff(np.sort(numbers))
    if not steps.all():
        clock.warnings.append("Frame numbers repeat, so the rows are read in the file's order.")
        return
    clock.frame_step = max(int(np.gcd.reduce(steps)), 1)
    rows = (numbers - clock.first_frame) // clock.frame_step
    holes = int(rows.max()) + 1 - len(rows)
    if holes > _MOST_HOLES_A_ROW * len(rows):
        before = clock.first_frame + steps[: steps.argmax()].sum()
        cause = f"The frame numbers jump from {before} to {before + steps.max()}."
        raise ReadError(path, cause, "Export each part as a recording of its own.")
    if holes:
        warning = f"Frames missing between the rows are left as gaps ({holes:,})."
        clock.warnings.append(Problem(warning, "missing frames"))
    if holes or (np.diff(rows) < 0).any():
        clock.rows = rows


def _check_clock(clock: Clock, times: Floats, stated: float) -> None:
    """Take a missing rate from the time column, or check the stated rate against it."""
    rows = np.arange(len(times)) if clock.rows is None else clock.rows
    first, last = rows.argmin(), rows.argmax()
    seconds = float(times[last] - times[first])
    if not seconds > 0:
        return
    measured = float(rows[last]) / seconds
    if is_rate(stated):
        clock.rate = min(clock.rate, stated, key=lambda rate: abs(rate - measured))
    else:
        clock.rate = float(f"{measured:.5g}")
    if seconds <= 1 or abs(measured / clock.rate - 1) <= _CLOCK_TOLERANCE:
        # Frames may count from 0 or 1, or anew after a crop. Times are rounded, often to 1 ms.
        start, source_rate = float(times[first]), clock.rate * clock.frame_step
        if 0 < start < _LATEST_START_SECONDS:
            clock.start_time = round(start * source_rate) / source_rate
    else:
        runs_at = f"The time column runs at {measured:.4g} Hz"
        warning = f"{runs_at}, but the header's {clock.rate:g} Hz is used."
        clock.warnings.append(Problem(warning, "two rates"))


def events_from_row_zero(timed: Iterable[tuple[str, float]], recording: Recording) -> list[Event]:
    """Return sorted events, from (name, seconds) on the capture's or the cropped part's clock.

    The capture's clock is assumed, unless the other puts more of the events inside the recording.
    """
    events = [(name or "Event", time) for name, time in timed if math.isfinite(time)]
    slack = 0.5 / recording.rate

    def inside(start: float) -> int:
        return sum(-slack <= time - start <= recording.duration + slack for _, time in events)

    start = max(recording.start_time, 0.0, key=inside)
    return sorted((Event(name, time - start) for name, time in events), key=lambda e: e.time)
