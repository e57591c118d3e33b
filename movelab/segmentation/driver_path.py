"""The smoothed path and speed that every method cuts, and the recording's own scales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from movelab.core import Floats, Ints, Mask, runs
from movelab.kinematics import derivative, smoothed
from movelab.kinematics.vectors import length
from movelab.segmentation.humps import TINY, Humps
from movelab.segmentation.noise import jitter, speed_per_jitter, without_jumps

LEAST_SMOOTHING, FIRST_SMOOTHING, MOST_SMOOTHING = 0.015, 0.04, 0.08  # seconds
SMOOTHING = 0.06  # of the width of a short bell
DRIFT = 0.012  # m/s that a hand reaches when it is held still
NOISE_DEVIATIONS = 3.0
LONGEST_REACH = 1.2  # metres; one walk across the room must not set the scale for the arm
END_GAP = 0.1  # seconds; a shorter gap at a recording's start or end gets no segment of its own


@dataclass(frozen=True)
class DriverPath:
    """The path that is cut. Several groups of points are one path with three axes per group.

    Attributes:
        path: (frames, 3 * groups) metres, smoothed; it stands still through a gap.
        speed: (frames,) metres per row, zero in a gap.
        seen: (n, 2) start and stop rows of the stretches between long gaps.
        rate: Rows per second.
        tempo: The width in rows, at half height, of a clean bell as sharp as the typical one.
        peak: A typical bell's top speed, in metres per row.
        reach: A typical bell's size in metres.
        jitter: The deviation of the noise in one coordinate, in metres.
        noise: The speed that the jitter alone seldom exceeds, in metres per row.
    """

    path: Floats
    speed: Floats
    seen: Ints
    rate: float
    tempo: float
    peak: float
    reach: float
    jitter: float
    noise: float

    @property
    def still(self) -> float:
        """The speed in metres per row that every movement must exceed."""
        return max(DRIFT / self.rate, 1.5 * self.noise)

    def speed_curve(self) -> Floats:
        """Return the (frames,) speed that is cut, in m/s. It is NaN in long gaps."""
        curve = np.full(len(self.speed), np.nan, np.float32)
        for start, stop in self.seen.tolist():
            curve[start:stop] = self.speed[start:stop] * self.rate
        return curve

    def stretches(self, intervals: Ints) -> Ints:
        """Return, for each of (n, 2) intervals, the start and stop of the `seen` part around it."""
        return self.seen[np.searchsorted(self.seen[:, 0], intervals[:, 0], side="right") - 1]


def measure(trajectories: Sequence[Floats], rate: float) -> DriverPath:
    """Return the `DriverPath` of some (frames, 3) paths in metres.

    It smooths twice: first to find the width of the bells, then in proportion to that width.
    """
    raw = np.hstack([without_jumps(path, rate) for path in trajectories])
    path, speed, _ = _smoothed_path(raw, rate, FIRST_SMOOTHING)
    seconds = SMOOTHING * _Typical(path, speed).width / rate
    seconds = min(max(seconds, LEAST_SMOOTHING, 1 / rate), MOST_SMOOTHING)
    path, speed, hidden = _smoothed_path(raw, rate, seconds)
    typical = _Typical(path, speed)
    seen = runs(~hidden)
    if len(seen) and seen[0, 0] < END_GAP * rate:
        seen[0, 0] = 0
    if len(seen) and len(raw) - seen[-1, 1] < END_GAP * rate:
        seen[-1, 1] = len(raw)
    deviation = jitter(raw)
    return DriverPath(
        path,
        speed,
        seen,
        rate,
        tempo=typical.tempo(hidden),
        peak=typical.peak,
        reach=typical.reach,
        jitter=deviation,
        noise=NOISE_DEVIATIONS * deviation * speed_per_jitter(rate, seconds),
    )


def reaches(path: Floats, humps: Humps) -> Floats:
    """Return the (humps,) metres in straight lines from each hump's start to its top and its end.

    Unlike the length of the path, this does not grow with noise.
    """
    ends, tops = path[np.minimum(humps.edges, len(path) - 1)], path[humps.tops]
    return length(tops - ends[:-1]) + length(ends[1:] - tops)


class _Typical:
    """The scales of the larger bells. They do not depend on how long the rests are."""

    def __init__(self, path: Floats, speed: Floats) -> None:
        self._humps = Humps.of(speed).joined(Humps.depths, math.log(2))
        sizes = np.minimum(reaches(path, self._humps), LONGEST_REACH)
        self.reach = float(np.quantile(sizes, 0.5, weights=sizes**2 + TINY, method="inverted_cdf"))
        self._large = sizes >= self.reach / 4
        self.peak = float(np.median(self._humps.peaks[self._large]))
        self.width = float(np.quantile(self._humps.widths()[self._large], 0.25))

    def tempo(self, hidden: Mask) -> float:
        """Return the tempo in rows, from how sharply the speed curve bends.

        A long or hesitant reach is wide, but bends as sharply as a short one. So the tempo depends
        more on how quickly a person moves than on what they do.
        """
        speed = np.where(hidden, np.nan, self._humps.speed)
        bend = np.diff(smoothed(speed, 1.0, 0.05 * self.width), 2, prepend=np.nan, append=np.nan)
        rows = np.repeat(self._large, np.diff(self._humps.edges)) & ~np.isnan(bend)
        energy, bending = (float(np.square(values[rows]).sum()) for values in (speed, bend))
        # 2.2 makes this the width at half height of a Gaussian.
        tempo = 2.2 * math.sqrt(math.sqrt(energy / (bending + TINY**2)))
        return min(max(tempo, self.width / 3), 1.5 * self.width)


def _smoothed_path(raw: Floats, rate: float, seconds: float) -> tuple[Floats, Floats, Mask]:
    """Return the smoothed path, its speed, and the rows in which no group is seen."""
    path = smoothed(raw, rate, seconds)
    velocity = derivative(path, 1.0)
    lost = np.isnan(velocity)
    if lost.any():
        velocity[lost] = 0
        path = np.cumsum(np.nan_to_num(np.diff(path, axis=0, prepend=path[:1])), axis=0)
    return path, length(velocity), np.asarray(lost.all(axis=1))
