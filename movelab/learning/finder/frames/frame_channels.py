"""What the points do in each frame: their places, shape and speeds."""

from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Ints
from movelab.learning.finder.frames.point_set import PointSet, Seen, turned

_SMOOTHING_SECONDS = 0.025
# Speeds are raised to this power, so that small movements count beside large ones.
_SPEED_POWER = 0.6
# Distances are taken between at most this many points.
_MOST_PAIRED = 20


class Channels(NamedTuple):
    """Kinds of channels, each (channels, frames) float32. NaN where a thing is missing."""

    places: Floats
    directions: Floats
    distances: Floats
    nearness: Floats
    velocities: Floats
    turning: Floats
    stretching: Floats
    approaching: Floats
    speeds: Floats
    thing_velocities: Floats
    thing_speeds: Floats


def links_of(points: PointSet) -> Ints:
    """Return (links, 2): the shortest tree that joins the used points, which follows the bones."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    count, size = points.used, 3 * points.used
    moments = (points.covariance + np.outer(points.mean, points.mean))[:size, :size]
    products = np.einsum("iaja->ij", moments.reshape(count, 3, count, 3))
    squares = np.diag(products)[:, None] + np.diag(products) - 2 * products
    return np.column_stack(minimum_spanning_tree(np.triu(squares.clip(1e-6), 1)).nonzero())


def channels_of(seen: Seen, links: Ints, rate: float) -> Channels:
    """Return the channels of points that were followed at `rate` in Hz."""
    from scipy.ndimage import gaussian_filter1d

    def smoothed(values: Floats) -> Floats:
        result: Floats = gaussian_filter1d(values, _SMOOTHING_SECONDS * rate, mode="nearest")
        return result

    def change(values: Floats) -> Floats:
        per_second: Floats = np.gradient(values, np.float32(1 / rate), axis=-1)
        return per_second

    places, origin, to_lab = smoothed(seen.body), smoothed(seen.origin), seen.heading.swapaxes(0, 1)
    velocities, of_things = (
        turned(change(turned(local, to_lab) + origin), seen.heading)
        for local in (places, smoothed(seen.things))
    )
    directions = places[links[:, 1]] - places[links[:, 0]]
    directions /= _length(directions) + 0.002
    paired = np.linspace(0, len(places) - 1, min(len(places), _MOST_PAIRED)).astype(int)
    first, second = paired[np.array(np.triu_indices(len(paired), 1))]
    distances = np.log(_length(places[first] - places[second]) + 0.03)
    nearness = np.log(_length(smoothed(seen.things[:, None] - seen.hands)) + 0.03)
    kinds = (
        places,
        directions,
        distances,
        nearness,
        _compressed(velocities, 0.02),
        _compressed(change(directions), 0.2),
        _compressed(change(distances), 0.1),
        _compressed(change(nearness), 0.1),
        _power(_length(velocities) + 0.02, _SPEED_POWER),
        _compressed(of_things, 0.02),
        _power(_length(of_things) + 0.02, _SPEED_POWER),
    )
    return Channels(*(kind.reshape(-1, places.shape[-1]) for kind in kinds))


def _length(vectors: Floats) -> Floats:
    """Return the (..., 1, frames) lengths of (..., axes, frames) vectors."""
    lengths: Floats = np.sqrt(np.einsum("...af,...af->...f", vectors, vectors))[..., None, :]
    return lengths


def _compressed(rates: Floats, noise: float) -> Floats:
    """Return vectors whose length is raised to `_SPEED_POWER`. Below `noise`, it is kept linear."""
    return rates * _power(_length(rates) + noise, _SPEED_POWER - 1)


def _power(values: Floats, exponent: float) -> Floats:
    """Return `values ** exponent`. On most processors, that operator is far slower than this."""
    return np.exp(exponent * np.log(values))
