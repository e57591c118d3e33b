"""Bell-shaped blocks of speed, and the rests between them."""

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.segmentation.humps import TINY, Humps
from movelab.segmentation.motion import Motion, distances, reaches
from movelab.segmentation.settings import Settings

SPLIT = 1.0
TURN = 3.0
TURNP = 2
ONSET = 0.08
SHORTEST_REST = 0.5
SMALL = 0.07
MIX = 0.0
LOCAL = 0.5
MINOR = 0.2
CENTRE=0.0
FLOOR=0.0


class Bells:
    """Finds the movements of one motion, quickly enough to follow a slider."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._gaps = np.cumsum(motion.hidden)
        self._finest = Humps.of(motion.speed).joined(self._strengths, SPLIT / 8)

    def _strengths(self, humps: Humps) -> Floats:
        path, tops = self._motion.path, humps.tops
        into = path[humps.valleys] - path[tops[:-1]]
        out = path[tops[1:]] - path[humps.valleys]
        lengths = np.linalg.norm(into, axis=1) * np.linalg.norm(out, axis=1)
        turn = (1 - (into * out).sum(axis=1) / (lengths + TINY**2)) / 2
        strengths: Floats = humps.depths() * (1 + TURN * turn**TURNP)
        return strengths

    def _moving(self, humps: Humps, sizes: Floats, coarseness: float) -> Mask:
        motion = self._motion
        least = np.clip(SMALL * motion.reach, 0.015, 0.05) * 2**coarseness
        fast = humps.peaks > max(0.25 * motion.peak, 0.04 / motion.rate)
        large = sizes > np.maximum(np.where(fast, least / 3, least), 5 * motion.jitter)
        moving: Mask = large & (humps.peaks > motion.still)
        return moving

    def movements(self, settings: Settings) -> Ints:
        motion, speed = self._motion, self._motion.speed
        humps = self._finest.joined(self._strengths, SPLIT * 4**settings.coarseness)
        sizes = reaches(motion.path, humps)
        moving = self._moving(humps, sizes, settings.coarseness)
        if not moving.any():
            return np.zeros((0, 2), int)
        peaks = humps.peaks
        level = ONSET * 2**settings.rest_speed * peaks ** (1 - MIX) * motion.peak**MIX
        level = np.minimum(np.hypot(level, motion.noise), peaks / 2)
        rows = np.flatnonzero(speed > humps.per_row(np.where(moving, level, np.inf)))
        starts = rows[np.searchsorted(rows, humps.edges[:-1][moving])]
        stops = rows[np.searchsorted(rows, humps.edges[1:][moving]) - 1] + 1
        widths = humps.widths()[moving]
        tempo = ((widths[1:] + widths[:-1]) / 2) ** LOCAL * motion.tempo ** (1 - LOCAL)
        shortest = SHORTEST_REST * 2**settings.rest_length * tempo
        touching = (starts[1:] - stops[:-1] < shortest) & (self._gaps[starts[1:]] == self._gaps[stops[:-1] - 1])
        low, high = humps.edges[1:][moving][:-1], humps.edges[:-1][moving][1:]
        valley = np.where(speed[low] <= speed[high], low, high)
        meet = np.rint(valley * (1 - CENTRE) + CENTRE * (starts[1:] + stops[:-1]) / 2).astype(int)
        starts[1:][touching] = stops[:-1][touching] = meet[touching]
        sizes = sizes[moving]
        minor = np.minimum(sizes[1:], sizes[:-1]) < MINOR * np.maximum(sizes[1:], sizes[:-1])
        keep = ~(touching & minor)
        return np.column_stack([starts[np.r_[True, keep]], stops[np.r_[keep, True]]])
