"""A speed curve divided at its minima into humps, which can be joined again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from movelab.core import Floats, Ints

# Metres per row. Keeps ratios finite where nothing moves at all.
TINY = 1e-12


@dataclass(frozen=True)
class Humps:
    """Hump i lies between rows `edges[i]` and `edges[i + 1]`, and is fastest at row `tops[i]`."""

    speed: Floats
    edges: Ints
    tops: Ints

    @classmethod
    def of(cls, speed: Floats) -> "Humps":
        """Return one hump for each local maximum."""
        rising = np.diff(speed, prepend=-1.0, append=-1.0) > 0
        turns = np.flatnonzero(np.diff(rising))
        return cls(speed, np.concatenate([[0], turns[1::2], [len(speed)]]), turns[::2])

    @property
    def peaks(self) -> Floats:
        """The (humps,) top speeds."""
        return self.speed[self.tops]

    @property
    def valleys(self) -> Ints:
        """The (humps - 1,) rows between the humps."""
        return self.edges[1:-1]

    def depths(self) -> Floats:
        """Return for each valley log(the lower peak beside it / the valley's own speed)."""
        peaks = self.peaks
        lower = np.minimum(peaks[:-1], peaks[1:])
        depths: Floats = np.log((lower + TINY) / (self.speed[self.valleys] + TINY))
        return depths

    def widths(self) -> Ints:
        """Return for each hump the number of rows above half its peak."""
        upper = self.speed >= self.per_row(self.peaks / 2)
        return np.add.reduceat(upper, self.edges[:-1], dtype=np.int32)

    def per_row(self, values: Floats) -> Floats:
        """Return (frames,) values: each of (humps,) values, repeated over its hump."""
        return np.repeat(values, np.diff(self.edges))

    def joined(self, strengths: Callable[["Humps"], Floats], least: float) -> "Humps":
        """Return the humps after removing the weakest valleys, until all have `least` strength.

        `strengths` returns one value for each valley.
        """
        humps = self
        while len(humps.tops) > 1 and (strength := strengths(humps)).min() < least:
            # A hump takes part in one join per round. Ties alternate, or a steady tremor would
            # take a round for each of its valleys.
            beside = np.concatenate([[np.inf], strength, [np.inf]])
            beside[::2] = np.nextafter(beside[::2], np.inf)
            weakest = (beside[1:-1] < beside[:-2]) & (beside[1:-1] <= beside[2:])
            weak = np.flatnonzero(weakest & (strength < least))
            peaks = humps.peaks
            lower = weak + (peaks[weak] >= peaks[weak + 1])
            edges, tops = np.delete(humps.edges, weak + 1), np.delete(humps.tops, lower)
            humps = Humps(self.speed, edges, tops)
        return humps
