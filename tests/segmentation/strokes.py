"""Recordings built from minimum-jerk strokes, whose true borders are known."""

import numpy as np

from movelab.core import Recording


def path(strokes, seconds, rate=100.0):
    """The sum of (start, duration, displacement) strokes."""
    time = np.arange(round(seconds * rate)) / rate
    total = np.zeros((len(time), 3))
    for start, duration, displacement in strokes:
        share = np.clip((time - start) / duration, 0, 1)[:, None]
        total += share**3 * (10 - 15 * share + 6 * share**2) * np.array(displacement)
    return total


def recording(strokes, seconds, rate=100.0, noise=0.0002, seed=0):
    """Of one marker with no telling name."""
    positions = path(strokes, seconds, rate)
    positions += np.random.default_rng(seed).normal(0, noise, positions.shape)
    return Recording(positions[:, None], ["M1"], rate)


def reaches(count, seed):
    """Strokes between random places, every other one followed by a rest, and their total time."""
    rng = np.random.default_rng(seed)
    strokes, clock = [], 1.0
    for index in range(count):
        direction = np.array([(-1) ** index, *rng.uniform(-0.5, 0.5, 2)])
        duration = rng.uniform(0.8, 1.3)
        strokes.append((clock, duration, direction * rng.uniform(0.3, 0.5)))
        clock += duration + (rng.uniform(0.8, 1.5) if index % 2 else -0.1)
    return strokes, clock


def movements(segments, rate=100.0):
    """(n, 2) start and stop times."""
    return np.array([(s.start, s.stop) for s in segments if not s.rest]).reshape(-1, 2) / rate


def holds(found, times):
    """Whether each movement holds one of these times, with none of either left over."""
    return len(found) == len(times) and all((found[:, 0] < times) & (times < found[:, 1]))


def true_times(strokes):
    return np.array([(start, start + duration) for start, duration, _ in strokes])
