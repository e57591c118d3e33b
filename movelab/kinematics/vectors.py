"""Arithmetic on arrays of 3D vectors, which lie along the last axis. NaN passes through.

It is several times quicker on arrays in Fortran order, where time varies fastest, and keeps that.
"""

import numpy as np

from movelab.core import Floats

# Far below any marker's noise, and enough to keep a zero vector from becoming NaN.
_TINY = 1e-12


def dot(a: Floats, b: Floats) -> Floats:
    """Return the (...,) dot products of two (..., 3) arrays."""
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def length(vectors: Floats) -> Floats:
    """Return the (...,) lengths of (..., 3) vectors."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Floats) -> Floats:
    """Return (..., 3) vectors scaled to length 1. A zero vector stays zero."""
    return vectors / (length(vectors)[..., None] + _TINY)


def cross(a: Floats, b: Floats) -> Floats:
    """Return (..., 3) cross products. It is several times quicker than `np.cross`."""
    product = np.empty(np.broadcast_shapes(a.shape, b.shape), np.result_type(a, b), order="F")
    for x, y, z in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        product[..., x] = a[..., y] * b[..., z] - a[..., z] * b[..., y]
    return product


def across(vectors: Floats, direction: Floats) -> Floats:
    """Return the (..., 3) part of each vector at right angles to a unit direction."""
    return vectors - dot(vectors, direction)[..., None] * direction


def angle(a: Floats, b: Floats) -> Floats:
    """Return the (...,) angles between vectors in radians, from 0 to pi."""
    return np.arccos(np.clip(dot(a, b) / (np.sqrt(dot(a, a) * dot(b, b)) + _TINY), -1, 1))


def frame_from(x: Floats, z: Floats) -> Floats:
    """Return (..., 3, 3) right-handed axes as columns x, y, z. `z` keeps its direction."""
    z = unit(z)
    x = unit(across(x, z))
    axes = np.empty((*x.shape, 3), x.dtype, order="F")
    axes[..., 0], axes[..., 1], axes[..., 2] = x, cross(z, x), z
    return axes


def seen_from(axes: Floats, vectors: Floats) -> Floats:
    """Return the coordinates of (..., 3) vectors on the columns of (..., 3, 3) axes."""
    local: Floats = np.einsum("...ij,...i->...j", axes, vectors)
    return local


def rotation_matrices(quaternions: Floats) -> Floats:
    """Return (frames, 3, 3) rotation matrices for (frames, 4) quaternions as w, x, y, z."""
    w, x, y, z = unit(np.asarray(quaternions)).T
    rows = [
        [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
        [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
        [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
    ]
    matrices: Floats = 2 * np.array(rows).transpose(2, 0, 1)
    return matrices


def mean_of_known(values: Floats, axis: int = 0) -> Floats:
    """Return the mean without NaN. Unlike `np.nanmean`, it is quick and never warns."""
    known = np.isfinite(values)
    if known.all():
        total: Floats = values.sum(axis) / max(values.shape[axis], 1)
        return total
    count = known.sum(axis)
    mean: Floats = np.where(known, values, 0).sum(axis) / np.where(count, count, np.nan)
    return mean


def mean_and_deviation(values: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation along axis 0, without NaN."""
    mean = mean_of_known(values)
    return mean, np.sqrt(mean_of_known((values - mean) ** 2))
