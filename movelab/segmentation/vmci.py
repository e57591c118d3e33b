"""Velocity-based multiple change-point inference (Senger et al., 2014), solved exactly."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from movelab.core import Floats, Ints, Progress, part_of, silent
from movelab.kinematics.vectors import length
from movelab.segmentation.bell import Bells
from movelab.segmentation.driver_path import DriverPath
from movelab.segmentation.evidence import (
    LENGTHS,
    LONGEST,
    SHORTEST,
    position_evidence,
    speed_evidence,
)
from movelab.segmentation.settings import Settings

RATE = 20.0  # Hz
# The paper's chance of a border is one in the number of samples. This is its value for 12 s.
BORDER_CHANCE = 1 / 240
# The path is solved for all these at once, so that the slider has only to pick one.
COARSENESS = np.linspace(-1, 1, 17)
BORDER_COSTS = math.log((1 - BORDER_CHANCE) / BORDER_CHANCE) + 50 * (3**COARSENESS - 1)
# Samples whose tables are held at once: few enough to stay in the processor's cache.
CHUNK = 192


@dataclass(frozen=True)
class Samples:
    """Scaled (samples, 3 * groups) positions and (samples,) speeds, with the speed's priors."""

    position: Floats
    speed: Floats
    spread: float
    noise: float


class ChangePoints:
    """The most likely borders on a driver's path, at every coarseness."""

    def __init__(self, driver: DriverPath, progress: Progress = silent) -> None:
        self._bells = Bells(driver)
        times = np.arange(0, len(driver.speed), max(driver.rate / RATE, 1))
        rows, samples = times.astype(int), _scaled(driver, times)
        borders = [[driver.seen.ravel()] for _ in COARSENESS]
        for start, stop in np.searchsorted(rows, driver.seen).tolist():
            stage = part_of(progress, start / len(rows), stop / len(rows))
            for found, path in zip(borders, best_paths(samples, start, stop, stage), strict=True):
                found.append(rows[path])
        self._borders = [np.unique(np.concatenate(found)) for found in borders]

    def __call__(self, settings: Settings) -> Ints:
        """Return (n, 2) start and stop rows.

        The model has no rests. A segment counts as a rest if it lies mostly outside the bells,
        and holds the middle of none.
        """
        rows = self._borders[np.abs(COARSENESS - settings.coarseness).argmin()]
        bells = self._bells(Settings(rest_speed=settings.rest_speed))
        if not len(bells):
            return bells
        ends = np.cumsum(np.diff(bells))
        so_far = np.column_stack([ends - np.diff(bells)[:, 0], ends])
        mostly = np.diff(np.interp(rows, bells.ravel(), so_far.ravel())) >= np.diff(rows) / 2
        middles = np.diff(np.searchsorted(bells.sum(axis=1) // 2, rows))
        intervals: Ints = np.column_stack([rows[:-1], rows[1:]])[mostly | (middles > 0)]
        return intervals


def _scaled(driver: DriverPath, times: Floats) -> Samples:
    """Return samples scaled as in the paper, but independently of length, rests and spikes."""
    rows = np.arange(len(driver.speed))
    position = np.column_stack([np.interp(times, rows, axis) for axis in driver.path.T])
    steps = np.diff(position, axis=0, prepend=position[:1])
    speed = length(steps)
    moving = np.interp(times, rows, driver.speed) > max(driver.still, 0.02 * driver.peak)
    if np.count_nonzero(speed[moving]) < 2:
        return Samples(np.zeros_like(position), np.zeros_like(speed), 1.0, 1.0)
    deviations = np.sqrt(np.mean(steps[moving] ** 2, axis=0))
    # An axis that holds only noise, as across a table top, must not be scaled to full size.
    deviations = np.maximum(deviations, deviations.max() / 10)
    position = (position - position[moving].mean(axis=0)) / deviations
    top = max(float(np.quantile(np.abs(position[moving]).max(axis=1), 0.99)), 1.0)
    speed *= top / np.quantile(speed[moving & (speed > 0)], 0.99)
    noise = float(np.diff(speed, prepend=speed[0])[moving].var())
    return Samples(position, speed, top / 2, max(noise, 1e-6))


def best_paths(samples: Samples, start: int, stop: int, progress: Progress = silent) -> list[Ints]:
    """Return the inner borders of the most likely cut of the samples `start` to `stop`.

    There is one array of sample numbers for each of `BORDER_COSTS`.
    """
    count, costs = stop - start, BORDER_COSTS[:, None]
    if count < 2 * SHORTEST:
        return [np.zeros(0, int) for _ in costs]
    position = np.pad(samples.position[start:stop], ((LONGEST + 1, 0), (0, 0)), mode="edge")
    speed = np.pad(samples.speed[start:stop], (LONGEST, 0))
    # Column LONGEST + t is the best score of the first t samples.
    best = np.full((len(costs), LONGEST + count + 1), -np.inf)
    best[:, LONGEST] = 0
    before = np.lib.stride_tricks.sliding_window_view(best, len(LENGTHS), axis=1)
    last_length = np.zeros((len(costs), count + 1), np.uint8)
    for first, last in pairwise([*range(0, count, CHUNK), count]):
        progress(first / count, "Finding change points")
        table = speed_evidence(speed[first : last + LONGEST], samples.spread, samples.noise)
        for group in np.hsplit(position[first : last + LONGEST + 1], position.shape[1] // 3):
            table += position_evidence(group[:-1], group[1:])
        table = np.ascontiguousarray(table[:, ::-1])
        # No segment is under SHORTEST samples, so that many ends do not depend on each other.
        for t in range(first, last, SHORTEST):
            ends = table[t - first : t - first + SHORTEST]
            done = slice(t + 1, t + 1 + len(ends))
            scores = before[:, done] + ends
            last_length[:, done] = LONGEST - scores.argmax(axis=2)
            best[:, LONGEST:][:, done] = scores.max(axis=2) - costs
    return [start + _traced_back(lengths.tobytes()) for lengths in last_length]


def _traced_back(last_length: bytes) -> Ints:
    borders = [len(last_length) - 1]
    while borders[-1] > 0:
        borders.append(borders[-1] - last_length[borders[-1]])
    return np.array(borders[-2:0:-1], int)
