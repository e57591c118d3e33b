"""The measures of many segments of one recording at once."""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.kinematics.curves import Curve
from movelab.kinematics.measures.smoothness import (
    count_speed_peaks,
    log_dimensionless_jerk,
    spectral_arc_length,
)
from movelab.kinematics.signals.smoothing import derivative
from movelab.kinematics.vectors import length


class Measure(NamedTuple):
    """A column of numbers: its name in files, and its title, unit and decimals on screen.

    `decimals` is None where the size of the numbers is not known.
    """

    name: str
    title: str
    unit: str
    decimals: int | None = 2


MEASURES: Final = (
    Measure("duration_s", "Duration", "s"),
    Measure("path_m", "Path", "m"),
    Measure("peak_speed_m_s", "Peak speed", "m/s"),
    Measure("mean_speed_m_s", "Mean speed", "m/s"),
    Measure("time_to_peak_s", "Time to peak", "s"),
    Measure("straightness", "Straightness", ""),
    Measure("speed_peaks", "Speed peaks", "", 0),
    Measure("sparc", "SPARC", ""),
    Measure("log_dimensionless_jerk", "Log jerk", ""),
    Measure("gap_share", "Share of gaps", ""),
    Measure("displacement_m", "Displacement", "m"),
    Measure("time_since_last_s", "Time since last", "s"),
    Measure("distance_since_last_m", "Distance since last", "m"),
    Measure("start_in_parent", "Start in parent", ""),
    Measure("share_of_parent", "Share of parent", ""),
)
CURVE_STATISTICS: Final = ("min", "max", "mean", "range")

# The measures that need one segment's speed and the rate, and that a gap leaves undefined.
_FROM_SPEED: Final[dict[str, Callable[[Floats, float], float]]] = {
    "time_to_peak_s": lambda speed, rate: int(speed.argmax()) / rate,
    "speed_peaks": count_speed_peaks,
    "sparc": spectral_arc_length,
    "log_dimensionless_jerk": log_dimensionless_jerk,
}


def measure_movement(
    path: Floats, hidden: Mask, rate: float, starts: Ints, stops: Ints
) -> dict[str, Floats]:
    """Return (segments,) values by name, for one label's segments in one recording, in time order.

    `path` is (frames, 3) in metres, smoothed, and NaN in gaps that were not filled. `hidden` is
    (frames,), and true where the point was not seen. A measure that needs a NaN is NaN. An event
    has the speed of its row, and no path.
    """
    speed, is_event = length(derivative(path, rate)), starts == stops
    ends = stops + is_event
    mean_speed = _over(np.add, speed, starts, ends) / (ends - starts)
    # Both lengths go from the first frame to the last, so that a straight line gives exactly 1.
    along = _over(np.add, length(np.diff(path, axis=0)), starts, ends - 1)
    direct = length(path[ends - 1] - path[starts])
    # Up to the next segment's first row, so that the displacements of neighbours add up.
    displacement = length(path[np.minimum(stops, len(path) - 1)] - path[starts])
    values = {
        "duration_s": (stops - starts) / rate,
        "path_m": np.where(is_event, np.nan, mean_speed * (stops - starts) / rate),
        "displacement_m": np.where(is_event, np.nan, displacement),
        "peak_speed_m_s": _over(np.maximum, speed, starts, ends),
        "mean_speed_m_s": mean_speed,
        "straightness": direct / np.where(along > 0, along, np.nan),
        "gap_share": _over(np.add, hidden.astype(float), starts, ends) / (ends - starts),
        "time_since_last_s": np.r_[np.nan, np.diff(starts) / rate],
        "distance_since_last_m": np.r_[np.nan, length(np.diff(path[starts], axis=0))],
    }
    whole = np.flatnonzero(~np.isnan(values["path_m"]))
    for name, function in _FROM_SPEED.items():
        values[name] = np.full(len(starts), np.nan)
        values[name][whole] = [function(speed[starts[n] : stops[n]], rate) for n in whole]
    return values


def measure_curve(curve: Curve, starts: Floats, stops: Floats) -> Floats:
    """Return (segments, 4): the CURVE_STATISTICS between times in seconds, in the curve's unit.

    The curve is used at its own rate. A segment in which it has a gap gets NaN. An event gets
    the value at its instant.
    """
    first, last = (_samples(curve, times) for times in (starts, stops))
    last = np.minimum(np.maximum(last, first + 1), len(curve.values))
    values = curve.values.astype(float)
    low, high = (_over(extreme, values, first, last) for extreme in (np.minimum, np.maximum))
    mean = _over(np.add, values, first, last) / np.maximum(last - first, 1)
    return np.column_stack([low, high, mean, high - low])


def normalise_in_time(curve: Curve, starts: Floats, stops: Floats, steps: int) -> Floats:
    """Return (segments, steps): the curve at even steps from each first to each last sample.

    Times are in seconds. A stretch with a gap, or outside the recording, is NaN throughout.
    """
    first, last = (_samples(curve, times) for times in (starts, stops))
    places = np.linspace(first, last - 1, steps, axis=1)
    traces = np.interp(places, np.arange(len(curve.values)), curve.values)
    outside = (starts < 0) | (np.rint(stops * curve.rate) > len(curve.values) + 1)
    traces[outside | np.isnan(_over(np.add, curve.values, first, last))] = np.nan
    return traces


def _samples(curve: Curve, seconds: Floats) -> Ints:
    return np.asarray(np.rint(seconds * curve.rate).clip(0, len(curve.values)), int)


def _over(operation: np.ufunc, values: Floats, starts: Ints, stops: Ints) -> Floats:
    """Reduce (samples,) values from each start to its stop. An empty stretch gives NaN."""
    # reduceat cannot take the index after the last value, so one more value is added.
    reduced = operation.reduceat(np.append(values, 0.0), np.column_stack([starts, stops]).ravel())
    return np.where(stops > starts, reduced[::2], np.nan)
