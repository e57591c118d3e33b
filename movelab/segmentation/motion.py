"""The smoothed path and speed that every method cuts, and the recording's own scales."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.kinematics import derivative, smoothed
from movelab.segmentation.humps import TINY, Humps

FIRST_SMOOTHING = 0.04  # seconds
SMOOTHING = 0.06  # of the tempo
MOST_SMOOTHING = 0.15  # seconds
SLOWEST = 0.012  # m/s; a hand that is held still drifts about this fast
NOISE_MARGIN = 3.0


@dataclass(frozen=True)
class Motion:
    """The driving points, taken as one point in a space of three axes a group.

    Attributes:
        path: (frames, 3 * groups) metres, smoothed; it stands still through a gap.
        speed: (frames,) metres a row, zero in a gap.
        hidden: (frames,) rows in which no group is seen.
        rate: Rows a second.
        tempo: Rows that a typical bell spends above half its peak.
        peak: A typical bell's top speed.
        reach: A typical bell's size in metres.
        jitter: The deviation of the noise in one coordinate, in metres.
        noise: The speed that the jitter alone seldom passes.
    """

    path: Floats
    speed: Floats
    hidden: Mask
    rate: float
    tempo: float
    peak: float
    reach: float
    jitter: float
    noise: float

    @property
    def still(self) -> float:
        """The speed that a movement must pass, even if nothing in the recording is faster."""
        return max(SLOWEST / self.rate, 1.5 * self.noise)


def measure(trajectories: Sequence[Floats], rate: float) -> Motion:
    """Smooths twice: once to find the tempo, and then in proportion to it."""
    raw = np.hstack(trajectories)
    jitter = _jitter(raw)
    first = _smoothed_motion(raw, rate, jitter, FIRST_SMOOTHING)
    return _smoothed_motion(raw, rate, jitter, min(SMOOTHING * first.tempo / rate, MOST_SMOOTHING))


def distances(path: Floats, rows: Ints, other_rows: Ints) -> Floats:
    return _lengths(path[rows] - path[other_rows])


def reaches(path: Floats, humps: Humps) -> Floats:
    """Metres from each hump's start to its top and on to its end; jitter does not add up in it."""
    return distances(path, humps.edges[:-1], humps.tops) + distances(
        path, humps.tops, np.minimum(humps.edges[1:], len(path) - 1)
    )


def _lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths


def _jitter(raw: Floats) -> float:
    """From fourth differences, in which smooth movement cancels and white noise grows by √70."""
    rows = np.arange(0, len(raw) - 4, 1 + len(raw) // 5000)
    rough = np.abs(np.diff(raw[rows[:, None] + np.arange(5)], 4, axis=1))
    rough = rough[np.isfinite(rough)]
    return float(np.median(rough)) / 0.6745 / math.sqrt(70) if rough.size else 0.0


def _smoothed_motion(raw: Floats, rate: float, jitter: float, seconds: float) -> Motion:
    path = smoothed(raw, rate, seconds)
    velocity = derivative(path, 1.0)
    hidden = np.zeros(len(raw), bool)
    if (lost := np.isnan(velocity)).any():
        hidden = lost.all(axis=1)
        velocity[lost] = 0
        path = np.cumsum(np.nan_to_num(np.diff(path, axis=0, prepend=path[:1])), axis=0)
    speed = _lengths(velocity)
    spike = np.zeros(2 * round(4 * seconds * rate) + 5)
    spike[len(spike) // 2] = jitter
    noise = NOISE_MARGIN * float(np.linalg.norm(derivative(smoothed(spike, rate, seconds), 1.0)))
    humps = Humps.of(speed).joined(Humps.depths, math.log(2))
    sizes = reaches(path, humps)
    # So weighted, no length of rest outvotes the movements, and a marker's jump has little say.
    weights = sizes**2 + TINY
    tempo, peak, reach = (
        float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
        for values in (humps.widths(), humps.peaks, sizes)
    )
    return Motion(path, speed, hidden, rate, tempo, peak, reach, jitter, noise)
