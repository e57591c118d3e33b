"""Bell-shaped blocks of speed, and the rests between them."""

import math

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.kinematics.vectors import length
from movelab.segmentation.driver_path import DriverPath, reaches
from movelab.segmentation.humps import TINY, Humps
from movelab.segmentation.intervals import joined
from movelab.segmentation.settings import Settings

# benchmarks/accuracy/bell_constants.py fits ONSET, OWN_ONSET, FOOT and SHORTEST_REST.

# A valley separates two bells if the speed falls to a quarter of the lower peak. Where the path
# turns back, the fall beyond RIPPLE counts TURN times more. Falls are logarithms.
SPLIT, TURN, RIPPLE = math.log(4), 8.0, 0.15
# A bell is a movement if it covers this share of the typical reach, clipped to these metres.
SMALL, SMALL_METRES = 0.07, (0.015, 0.05)
# A third of that is enough if its peak is above this share of the typical one, and above these m/s.
FAST, FAST_SPEED = 0.25, 0.04
# A movement has begun above this share of the typical peak speed, or this share of its own peak.
ONSET, OWN_ONSET = 0.12, 0.15
FASTEST_REST = 0.3  # m/s; beside throws, the shares alone would call a slow reach a rest
# In tempos: how long the slow end of a bell lasts, and the shortest pause that is a rest.
FOOT, SHORTEST_REST = 0.11, 0.75
SHORTEST_REST_SECONDS = 0.15
# A bell under this share of the size of one that it touches is a preparation or a correction.
MINOR = 0.2


class Bells:
    """Finds the movements on one driver's path, quickly enough to follow a slider."""

    def __init__(self, driver: DriverPath) -> None:
        self._driver = driver
        self._finest = Humps.of(driver.speed).joined(self._strengths, _split(-1.0))
        self._usual = self._finest.joined(self._strengths, SPLIT)

    def __call__(self, settings: Settings) -> Ints:
        """Return the (n, 2) start and stop rows of the movements, in order."""
        driver, split = self._driver, _split(settings.coarseness)
        humps = self._finest.joined(self._strengths, split) if split < SPLIT else self._usual
        sizes = reaches(driver.path, humps)
        moving = self._moving(humps, sizes, settings)
        if not moving.any():
            return np.zeros((0, 2), int)
        after, before = humps.edges[1:][moving][:-1], humps.edges[:-1][moving][1:]
        valleys = np.where(driver.speed[after] <= driver.speed[before], after, before)
        intervals = self._extended(self._above_onset(humps, moving, settings), valleys, settings)
        touching = intervals[1:, 0] == intervals[:-1, 1]
        join = _minor(touching, sizes[moving], driver.speed[valleys], settings)
        if split > SPLIT:
            # Coarser cuts are made only now, so that they never join bells across a rest.
            strengths = np.append(self._strengths(humps), 0)
            join |= touching & (np.maximum.reduceat(strengths, np.flatnonzero(moving))[:-1] < split)
        return joined(intervals, join)

    def _strengths(self, humps: Humps) -> Floats:
        """Return how clearly each valley separates two movements. A turn makes it clearer."""
        tops, valleys = self._driver.path[humps.tops], self._driver.path[humps.valleys]
        into, out = valleys - tops[:-1], tops[1:] - valleys
        cosine = np.einsum("ij,ij->i", into, out) / (length(into) * length(out) + TINY**2)
        depths = humps.depths()
        strengths: Floats = depths + TURN * ((1 - cosine) / 2) ** 2 * (depths - RIPPLE).clip(0)
        return strengths

    def _moving(self, humps: Humps, sizes: Floats, settings: Settings) -> Mask:
        """Return a (humps,) mask of the humps that are more than noise, sway or fidgeting."""
        driver = self._driver
        least = np.clip(SMALL * driver.reach, *SMALL_METRES) * 2**settings.coarseness
        fast = humps.peaks > max(FAST * driver.peak, FAST_SPEED / driver.rate)
        large = sizes > np.maximum(np.where(fast, least / 3, least), 6 * driver.jitter)
        moving: Mask = large & (humps.peaks > driver.still)
        return moving

    def _above_onset(self, humps: Humps, moving: Mask, settings: Settings) -> Ints:
        """Return (n, 2): the rows of each moving hump that are above the onset speed."""
        driver, peaks = self._driver, humps.peaks
        usual = min(ONSET * driver.peak, FASTEST_REST / driver.rate)
        onset = np.minimum(usual, OWN_ONSET * peaks) * 2**settings.rest_speed
        onset = np.minimum(np.hypot(onset, driver.noise), 0.7 * peaks)
        rows = np.flatnonzero(driver.speed > humps.per_row(np.where(moving, onset, np.inf)))
        places = np.searchsorted(rows, humps.edges)
        return np.column_stack([rows[places[:-1][moving]], rows[places[1:][moving] - 1] + 1])

    def _extended(self, intervals: Ints, valleys: Ints, settings: Settings) -> Ints:
        """Return the intervals, extended over slow ends and over pauses too short for a rest."""
        driver = self._driver
        foot = round(FOOT * driver.tempo)
        usual = max(SHORTEST_REST * driver.tempo, SHORTEST_REST_SECONDS * driver.rate)
        shortest = max(usual * 2 ** (settings.rest_length + settings.coarseness), 2 * foot + 2)
        near_gap = min(shortest, 2 * usual)
        stretches = driver.stretches(intervals)
        starts, stops = intervals[1:, 0], intervals[:-1, 1]
        brief = (starts - stops < shortest) & (stretches[1:, 0] == stretches[:-1, 0])
        # The slowest row of a flat valley depends on noise, so its middle counts too.
        middle = (2 * valleys + starts + stops) / 4
        side = starts - foot if settings.join_place > 0 else stops + foot
        side = np.where(starts - stops > 2 * foot, side, middle)
        meeting = np.rint(middle + abs(settings.join_place) * (side - middle))
        wide = np.where(
            np.abs(intervals - stretches) < near_gap, stretches, intervals + np.array([-foot, foot])
        )
        wide[1:, 0][brief] = wide[:-1, 1][brief] = meeting[brief]
        return wide


def _split(coarseness: float) -> float:
    """Return how strong a valley must be to separate two bells."""
    if coarseness >= 1:
        return math.inf
    return SPLIT * math.pow(4, coarseness) / (1 - max(coarseness, 0))


def _minor(touching: Mask, sizes: Floats, valley_speeds: Floats, settings: Settings) -> Mask:
    """Return the borders to remove: each small bell joins the neighbour with the faster valley."""
    share = MINOR * 2**settings.coarseness
    onward = np.append(touching & (sizes[:-1] < share * sizes[1:]), False)
    back = np.append(False, touching & (sizes[1:] < share * sizes[:-1]))
    onward &= (np.diff(valley_speeds, prepend=0, append=0) > 0) | ~back
    removed: Mask = onward[:-1] | (back & ~onward)[1:]
    return removed
