"""The path of a group of points, and its speed."""

from collections.abc import Sequence

import numpy as np

from movelab.core import Floats, Recording, runs
from movelab.kinematics.signals.gaps import fill_gaps
from movelab.kinematics.signals.missing import bridged
from movelab.kinematics.signals.smoothing import derivative, smoothed
from movelab.kinematics.vectors import mean_of_known


def trajectory(recording: Recording, points: Sequence[str]) -> Floats:
    """Return the (frames, 3) centre of some points in metres, with gaps filled and not smoothed.

    It is NaN where all of them are in a long gap.
    """
    return centre_of(fill_gaps(recording, points))


def velocity(recording: Recording, points: Sequence[str]) -> Floats:
    """Return the (frames, 3) velocity in m/s of the smoothed `trajectory` of some points."""
    return derivative(smoothed(trajectory(recording, points), recording.rate), recording.rate)


def centre_of(positions: Floats) -> Floats:
    """Return the (frames, 3) mean of (frames, points, 3), with no jump when a point is lost.

    While some are missing, it follows the steps of the others. The error that has built up when
    they are back is spread over the time between.
    """
    centre: Floats = np.einsum("fpi->fi", positions, dtype=float) / positions.shape[1]
    if positions.shape[1] == 1 or not np.isnan(centre[:, 0]).any():
        return centre
    seen = ~np.isnan(positions[:, :, 0])
    count = seen.sum(axis=1)
    partial = (count > 0) & (count < positions.shape[1])
    nearby = np.convolve(partial, [True] * 3)[1:-1]
    for start, stop in runs(count > 0).tolist():
        if len(rows := start + np.flatnonzero(nearby[start:stop])):
            places = positions[rows].astype(float)
            steps = mean_of_known(np.diff(places, axis=0, prepend=places[:1]), axis=1)
            path = np.cumsum(np.nan_to_num(steps), axis=0)
            # The path is tied to the rows that see the most points.
            fullest = rows[count[rows] == count[rows].max()][-1]
            tied = (seen[rows] == seen[fullest]).all(axis=1, keepdims=True)
            centre[rows] = path + bridged(np.where(tied, mean_of_known(places, 1) - path, np.nan))
    return centre
