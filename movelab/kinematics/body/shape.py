"""How far apart the points of a recording stay, which tells what is joined to what."""

from collections.abc import Sequence

import numpy as np

from movelab.core import Floats, Mask
from movelab.kinematics.body.sampling import ROWS_FOR_DISTANCES, Sample, spread
from movelab.kinematics.vectors import length, mean_of_known

_MOST_POINTS = 160
# The distance in metres given to points that are never seen together. It is too long for a bone.
_APART = 10.0


class BodyShape:
    """Some points of a sample, sorted by name. Nothing here depends on the lab's frame.

    Attributes:
        positions: (rows, points, 3).
        distance, slack: (points, points) mean and standard deviation of each distance, in metres.
        together: (points, points) whether the two were ever seen at the same time.
        jitter: The slack of a typical rigid pair, which is large for markerless systems.
        step: (points,) mean step in metres.
    """

    def __init__(self, sample: Sample, names: Sequence[str]) -> None:
        best_seen = sorted(names, key=lambda name: -sample.seen[sample.columns[name]])
        self.names = tuple(sorted(best_seen[:_MOST_POINTS]))
        columns = sample.index(self.names)
        rows = spread(len(sample.positions), ROWS_FOR_DISTANCES)
        self.positions = sample.positions[rows][:, columns]
        distance, slack = sample.distances(self.names, self.names)
        self.together: Mask = np.isfinite(distance)
        self.distance: Floats = np.nan_to_num(distance, nan=_APART)
        self.slack: Floats = np.nan_to_num(slack, nan=_APART)
        nearest = np.sort(self.slack, axis=1)[:, min(1, len(columns) - 1)]
        self.jitter = min(float(np.median(nearest)), 0.02)
        self.step: Floats = np.nan_to_num(mean_of_known(length(sample.steps[:, columns])))
