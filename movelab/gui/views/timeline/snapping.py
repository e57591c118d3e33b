"""Likely places for a border: an event, another border or an extreme of a curve."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from movelab.core import Floats
from movelab.gui.state.curve_lines import CurveLine
from movelab.gui.state.player import Player
from movelab.project import StoredSegment, borders

# An extreme must stand out from its surroundings by this share of the plot. Less is noise.
_SMALLEST_EXTREME = 0.001
# A step goes at most this far, to where a curve is highest or lowest within the shorter time.
_LONGEST_STEP_SECONDS, _TURN_SECONDS = 5, 0.1


def nearer_side(segment: StoredSegment, row: int) -> borders.Side:
    """Return which of a segment's borders is nearer to a row."""
    return "start" if 2 * row < segment.start + segment.stop else "stop"


def snapped(
    row: float, reach: float, marks: Sequence[Floats], lines: Sequence[CurveLine], rate: float
) -> int:
    """Return the row that a border near `row` snaps to, within `reach` rows.

    Each of `marks` is a sorted array of rows, such as those of the events. The first array with a
    row in reach wins. Then come the peaks and dips of `lines`. `rate` is the recording's, in Hz.
    """
    for rows in marks:
        first, last = np.searchsorted(rows, (row - reach, row + reach))
        if last > first:
            return _nearest(rows[first:last].tolist(), row)
    start, stop = (row - reach) / rate, (row + reach) / rate
    extremes = [time * rate for line in lines for time in _extremes(line, start, stop)]
    return _nearest(extremes or [row], row)


def next_likely_row(player: Player, row: int, by: int) -> int:
    """Return the next likely place for a border after `row` (1) or before it (-1), or else `row`.

    That is an event of the file, or the border of a block of the guide. Where there is no guide,
    it is a peak or a dip of the top plot instead.
    """
    if player.loaded is None:
        return row
    data, lines = player.loaded.recording, player.curves.plots[0] if player.curves.plots else ()
    rows = [end for block in player.guide for end in (block.start, block.stop)]
    times = [] if rows else [time for line in lines for time in _turns(line, row / data.rate)]
    rows += [round(time * data.rate) for time in (*times, *(e.time for e in data.events))]
    return min((one for one in rows if (one - row) * by > 0), key=lambda one: one * by, default=row)


def _turns(line: CurveLine, seconds: float) -> list[float]:
    """Return the times of a curve's peaks and dips near a time."""
    rate, reach = line.curve.rate, max(round(_TURN_SECONDS * line.curve.rate), 1)
    first = max(round((seconds - _LONGEST_STEP_SECONDS) * rate), 0)
    values = line.curve.values[first : round((seconds + _LONGEST_STEP_SECONDS) * rate)]
    if len(values) <= 2 * reach:
        return []
    windows = sliding_window_view(values, 2 * reach + 1)
    turning = (windows.argmax(axis=1) == reach) | (windows.argmin(axis=1) == reach)
    turning &= np.ptp(windows, axis=1) > _SMALLEST_EXTREME * (line.high - line.low)
    return [(first + reach + index) / rate for index in np.flatnonzero(turning).tolist()]


def _nearest(rows: list[float], row: float) -> int:
    return round(min(rows, key=lambda one: abs(one - row)))


def _extremes(line: CurveLine, start: float, stop: float) -> list[float]:
    """Return the times of the highest and lowest value between two times, if it turns there."""
    rate = line.curve.rate
    first = max(round(start * rate) - 1, 0)
    values = line.curve.values[first : round(stop * rate) + 2]
    if np.isnan(values).all():
        return []
    times = []
    for signed in (values, -values):
        peak = int(np.nanargmax(signed))
        # A peak rises above the lowest point on each side of it.
        sides = max(np.nanmin(signed[: peak + 1]), np.nanmin(signed[peak:]))
        if signed[peak] - sides > _SMALLEST_EXTREME * (line.high - line.low):
            times.append((first + peak) / rate)
    return times
