"""Bell-shaped blocks of speed, and the rests between them."""

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.segmentation.humps import TINY, Humps
from movelab.segmentation.motion import Motion, lengths, reaches
from movelab.segmentation.settings import Settings
from movelab.segmentation.spans import joined

# A valley parts two bells if the speed falls to 1/e of the lower peak; where the path doubles
# back, the fall counts 1 + TURN times.
SPLIT, TURN = 1.0, 3.0
# A bell is a movement from this share of the typical reach on, held within these metres.
SMALL, SMALL_METRES = 0.07, (0.015, 0.05)
# A third of that will do for one faster than this share of the typical peak, and these m/s.
BRISK, BRISK_SPEED = 0.25, 0.04
# A movement is under way above this share of the typical peak, or this share of its own.
ONSET, OWN_ONSET = 0.12, 0.15
# In tempos: how long a bell's foot runs on below that, and the shortest pause that is a rest.
FOOT, SHORTEST_REST = 0.11, 0.75
# A bell under this share of the one it touches is that one's wind-up or correction.
MINOR = 0.2


class Bells:
    """Finds the movements of one motion, quickly enough to follow a slider."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._finest = Humps.of(motion.speed).joined(self._strengths, SPLIT / 8)

    def movements(self, settings: Settings) -> Ints:
        """(n, 2) start and stop rows."""
        motion = self._motion
        humps = self._finest.joined(self._strengths, SPLIT * 4**settings.coarseness)
        sizes = reaches(motion.path, humps)
        moving = self._moving(humps, sizes, settings)
        if not moving.any():
            return np.zeros((0, 2), int)
        spans = self._under_way(humps, moving, settings)
        after, before = humps.edges[1:][moving][:-1], humps.edges[:-1][moving][1:]
        valleys = np.where(motion.speed[after] <= motion.speed[before], after, before)
        spans = self._with_feet(spans, valleys, settings)
        return self._without_minor(spans, sizes[moving], motion.speed[valleys], settings)

    def _strengths(self, humps: Humps) -> Floats:
        """How clearly each valley parts two movements. A hesitation keeps its direction."""
        tops, valleys = self._motion.path[humps.tops], self._motion.path[humps.valleys]
        into, out = valleys - tops[:-1], tops[1:] - valleys
        cosine = np.einsum("ij,ij->i", into, out) / (lengths(into) * lengths(out) + TINY**2)
        strengths: Floats = humps.depths() * (1 + TURN * ((1 - cosine) / 2) ** 2)
        return strengths

    def _moving(self, humps: Humps, sizes: Floats, settings: Settings) -> Mask:
        """The humps that are more than noise, sway or fidgeting."""
        motion = self._motion
        least = np.clip(SMALL * motion.reach, *SMALL_METRES) * 2**settings.coarseness
        brisk = humps.peaks > max(BRISK * motion.peak, BRISK_SPEED / motion.rate)
        large = sizes > np.maximum(np.where(brisk, least / 3, least), 5 * motion.jitter)
        moving: Mask = large & (humps.peaks > motion.still)
        return moving

    def _under_way(self, humps: Humps, moving: Mask, settings: Settings) -> Ints:
        """Each moving hump from its first to its last row above the onset speed."""
        motion, peaks = self._motion, humps.peaks
        onset = np.minimum(ONSET * motion.peak, OWN_ONSET * peaks) * 2**settings.rest_speed
        onset = np.minimum(np.hypot(onset, motion.noise), 0.7 * peaks)
        rows = np.flatnonzero(motion.speed > humps.per_row(np.where(moving, onset, np.inf)))
        places = np.searchsorted(rows, humps.edges)
        return np.column_stack([rows[places[:-1][moving]], rows[places[1:][moving] - 1] + 1])

    def _with_feet(self, spans: Ints, valleys: Ints, settings: Settings) -> Ints:
        """Extends the spans by their feet, and over every pause that is too short for a rest."""
        foot = round(FOOT * self._motion.tempo)
        shortest = max(SHORTEST_REST * 2**settings.rest_length * self._motion.tempo, 2 * foot + 2)
        stretches = self._motion.stretches(spans)
        starts, stops = spans[1:, 0], spans[:-1, 1]
        brief = (starts - stops < shortest) & (stretches[1:, 0] == stretches[:-1, 0])
        # The slowest row of a flat valley is a matter of noise; its middle steadies it.
        meeting = (2 * valleys + starts + stops + 1) // 4
        wide = np.where(
            np.abs(spans - stretches) < shortest, stretches, spans + np.array([-foot, foot])
        )
        wide[1:, 0][brief] = wide[:-1, 1][brief] = meeting[brief]
        return wide

    @staticmethod
    def _without_minor(spans: Ints, sizes: Floats, valleys: Floats, settings: Settings) -> Ints:
        """Joins each minor bell to one neighbour: the one it flows into or out of faster."""
        touching = spans[1:, 0] == spans[:-1, 1]
        minor = MINOR * 2**settings.coarseness
        onward = np.append(touching & (sizes[:-1] < minor * sizes[1:]), False)
        back = np.append(False, touching & (sizes[1:] < minor * sizes[:-1]))
        rather_onward = np.diff(valleys, prepend=0, append=0) > 0
        onward &= rather_onward | ~back
        return joined(spans, onward[:-1] | (back & ~onward)[1:])
