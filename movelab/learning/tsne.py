"""A t-SNE map of the segments (van der Maaten and Hinton, 2008).

The map of a large study must be final in 6 s. For 17,000 segments and as many steps, openTSNE 1.0
takes 14 s of CPU time and this takes 4 s; scikit-learn is slower still, and cannot be cancelled.

A sample of the segments is mapped first, which is quick and good enough to work with. Then all
segments are refined from there. The repulsion between all points is one convolution on a grid,
after Linderman et al. (2019), so the time of a step grows only linearly with their number.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Progress, part_of, silent
from movelab.learning.batches import batches, in_threads
from movelab.learning.graph.components import principal_axes
from movelab.learning.graph.distances import smallest, squared_distances


class _Stage(NamedTuple):
    """`attraction` multiplies the pull of neighbours. `cell` is the grid's spacing in map units."""

    steps: int
    attraction: float
    cell: float


# The sample's clusters form, and open out.
_FIRST_STAGES = _Stage(80, 12, 1), _Stage(100, 1, 1)
# All segments spread, and last a fine grid parts those that share a cell.
_FINAL_STAGES = _Stage(200, 1, 0.7), _Stage(40, 1, 0.25)
_PERPLEXITY = 15
_NEIGHBOURS = 20
# A wider map gets a coarser grid, which bounds the time of a step.
_WIDEST = 160
_SAMPLE = 1500
# Up to this share of new segments is fitted into a map that does not move.
_FEW_NEW = 0.2
# In a large study, neighbours are looked for among about this many segments nearby.
_CANDIDATES = 3000


def first_layout(embedding: Floats, seed: int = 0, progress: Progress = silent) -> Floats:
    """Return (segments, 2) places that show the main groups, in a fraction of `layout`'s time.

    `embedding` is (segments, d). `layout` starts from these places if it gets the same seed.
    """
    rng, count = np.random.default_rng(seed), len(embedding)
    if count < 3:
        return np.eye(count, 2, dtype=np.float32)
    sample = np.sort(rng.permutation(count)[:_SAMPLE])
    points, places = embedding[sample], np.full((count, 2), np.nan, np.float32)
    affinities = _affinities(points, part_of(progress, 0, 0.1))
    start = _principal_plane(points, rng)
    places[sample] = _descend(start, affinities, _FIRST_STAGES, part_of(progress, 0.1, 0.7))
    return _with_missing_placed(embedding, places, rng, part_of(progress, 0.7, 1))


def layout(
    embedding: Floats, seed: int = 0, progress: Progress = silent, known: Floats | None = None
) -> Floats:
    """Return (segments, 2) places on the map, for an embedding of shape (segments, d).

    `known` is an earlier map, (segments, 2), with NaN rows for new segments. If those are few,
    the known ones stay exactly where they are. If not, the map grows out of the known one, unless
    that is the smaller part.
    """
    rng, count = np.random.default_rng(seed), len(embedding)
    new = np.ones(count, bool) if known is None else np.isnan(known).any(axis=1)
    if known is not None and 0 < count >= 2 * new.sum():
        places = np.array(known, np.float32, order="C")
        places = _with_missing_placed(embedding, places, rng, part_of(progress, 0, 0.1))
        if new.mean() <= _FEW_NEW:
            return places
    elif count < 3:
        return first_layout(embedding)
    else:
        places = first_layout(embedding, seed, part_of(progress, 0, 0.1))
    affinities = _affinities(embedding, part_of(progress, 0.1, 0.3))
    return _descend(places, affinities, _FINAL_STAGES, part_of(progress, 0.3, 1))


def _with_missing_placed(
    embedding: Floats, places: Floats, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Fill the NaN rows of `places`, each among the placed segments that are most like it."""
    missing = np.isnan(places).any(axis=1)
    if missing.any():
        nearest, _ = _nearest(embedding[~missing], embedding[missing], 4, progress)
        near = places[~missing][nearest]
        # Neighbours far from the nearest one hardly count, so nothing lands between two clusters.
        weights = (1 + ((near - near[:, :1]) ** 2).sum(axis=2, keepdims=True) / 4) ** -2
        places[missing] = (weights * near).sum(axis=1) / weights.sum(axis=1)
        places[missing] += rng.normal(0, 0.1, (len(near), 2))
    return places


def _nearest(
    points: Floats, queries: Floats, count: int, progress: Progress
) -> tuple[Ints, Floats]:
    """Return the indices and squared distances, (queries, count), of each one's nearest points."""
    parts = in_threads(
        lambda rows: smallest(squared_distances(queries[rows], points), count),
        batches(max(len(queries), 1), max(2_000_000 // len(points), 1)),
        progress,
        "Finding similar segments",
    )
    indices, squares = zip(*parts, strict=True)
    return np.concatenate(indices), np.concatenate(squares)


def _neighbours(points: Floats, count: int, progress: Progress) -> tuple[Ints, Floats]:
    """Return `_nearest` of the points among themselves; in a large study, a close estimate.

    There the points are sorted into cells, and each cell is compared only with those around it.
    """
    if len(points) <= _CANDIDATES:
        return _nearest(points, points, count, progress)
    centres = points[np.random.default_rng(0).permutation(len(points))[: len(points) // 100]]
    cells = _nearest(centres, points, 1, part_of(progress, 0, 0.2))[0][:, 0]
    sizes = np.bincount(cells, minlength=len(centres))
    members = np.split(np.argsort(cells, kind="stable"), np.cumsum(sizes)[:-1])

    def search(cell: int) -> tuple[Ints, Floats]:
        order = squared_distances(centres[cell : cell + 1], centres)[0].argsort()
        around = order[: np.searchsorted(np.cumsum(sizes[order]), _CANDIDATES) + 1]
        candidates = np.concatenate([members[other] for other in around])[: 2 * _CANDIDATES]
        found, squares = _nearest(points[candidates], points[members[cell]], count, silent)
        return candidates[found], squares

    indices = np.empty((len(points), count), int)
    squares = np.empty((len(points), count), np.float32)
    doing = "Finding similar segments"
    results = in_threads(search, range(len(centres)), part_of(progress, 0.2, 1), doing)
    for result, rows in zip(results, members, strict=True):
        indices[rows], squares[rows] = result
    return indices, squares


def _principal_plane(embedding: Floats, rng: np.random.Generator) -> Floats:
    """Return a tiny start that keeps the overall arrangement. Noise separates equal ones."""
    centred = embedding - embedding.mean(axis=0, dtype=float)
    plane = centred @ principal_axes(centred, 2)[0]
    places = plane / (plane[:, 0].std() or 1) + rng.normal(0, 0.01, (len(plane), 2))
    return np.asarray(1e-2 * places, np.float32)


def _affinities(embedding: Floats, progress: Progress) -> Any:
    """Return the upper triangle, as a CSR array, of a symmetric matrix that adds up to 1."""
    from scipy import sparse

    count = len(embedding)
    indices, squares = (part[:, 1:] for part in _neighbours(embedding, _NEIGHBOURS + 1, progress))
    squares = np.asarray(squares - squares[:, :1], np.float32)
    squares /= np.maximum(squares[:, -1:], 1e-30)
    # Bisect for the log precision that gives each segment the same effective number of neighbours.
    wanted = np.log(min(_PERPLEXITY, max((count - 1) / 3, 1.5)))
    precision = np.zeros((count, 1), np.float32)
    for step in 8 * 0.5 ** np.arange(10, dtype=np.float32):
        progress(1, "Finding similar segments")
        energies = squares * np.exp(precision)
        weights = np.exp(-np.minimum(energies, 50))
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total
        precision += np.where(entropy > wanted, step, -step)
    rows = np.arange(count, dtype=np.int32).repeat(squares.shape[1])
    shares = (weights / total / (2 * count)).ravel()
    matrix = sparse.csr_array((shares, (rows, indices.astype(np.int32).ravel())), (count, count))
    return sparse.triu(matrix + matrix.T, k=1, format="csr")


def _descend(
    places: Floats, affinities: Any, stages: Sequence[_Stage], progress: Progress
) -> Floats:
    """Return the places after gradient descent, with momentum and a gain for each coordinate."""
    schedule = [stage for stage in stages for _ in range(stage.steps)]
    velocity, gains = np.zeros_like(places), np.ones_like(places)
    for done, (_, exaggeration, spacing) in enumerate(schedule):
        progress(done / len(schedule), "Laying out the map")
        push = _grid_repulsion(places, spacing)
        force = exaggeration * _attraction(places, affinities) + push
        gains = np.where(force * velocity > 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        velocity = 0.8 * velocity + len(places) / exaggeration * gains * force
        velocity = np.clip(velocity, -2, 2, dtype=np.float32)
        places = places + velocity
    return places


def _attraction(places: Floats, affinities: Any) -> Floats:
    # As complex numbers, both coordinates are gathered in one pass.
    points = places.view(np.complex64).ravel()
    apart = points.repeat(np.diff(affinities.indptr)) - points.take(affinities.indices)
    strengths = affinities.data / (1 + apart.real**2 + apart.imag**2)
    springs = type(affinities)((strengths, affinities.indices, affinities.indptr), affinities.shape)
    padded = np.column_stack([places, np.ones(len(places), np.float32)])
    pulls = springs @ padded + springs.T @ padded
    force: Floats = pulls[:, :2] - pulls[:, 2:] * places
    return force


def _grid_repulsion(places: Floats, spacing: float) -> Floats:
    """Return the (n, 2) push of all points, from a grid. Each point is shared among four nodes."""
    from scipy import fft

    offsets = places - places.min(axis=0)
    extent = max(float(offsets.max()), 1e-6)
    # The spacing changes by steps, so that the kernels can be reused.
    wanted = max(min(1, extent / spacing / 32), extent / _WIDEST)
    cell = float(spacing * 1.25 ** np.ceil(np.log(wanted) / np.log(1.25)))
    side = 32 * (int(extent / cell + 2) // 32 + 1)
    within, corner = np.modf(offsets / cell)
    nodes = corner.astype(int) @ [side, 1] + np.array([[0], [1], [side], [side + 1]])
    x, y = within.T
    weights = np.array([(1 - x) * (1 - y), (1 - x) * y, x * (1 - y), x * y])
    density = np.bincount(nodes.ravel(), weights.ravel(), side**2).astype(np.float32)

    spectrum = fft.rfft2(density.reshape(side, side), (2 * side, 2 * side))
    fields = fft.ifft(_kernels(side, cell) * spectrum, axis=1, overwrite_x=True)[:, :side]
    fields = fft.irfft(fields, axis=2)[..., :side].reshape(3, -1)
    at_points = (fields.take(nodes, axis=1) * weights).sum(axis=1)

    # The sum of similarities must leave out that of each point with itself, as the grid sees it.
    across, along = (2 * within * (1 - within)).T
    straight, diagonal = 1 - 1 / (1 + cell**2), 1 - 1 / (1 + 2 * cell**2)
    own = 1 - straight * (across + along) + (2 * straight - diagonal) * across * along
    force: Floats = at_points[1:].T / max(float((at_points[0] - own).sum()), 1e-3)
    return force


@lru_cache(maxsize=2)
def _kernels(side: int, cell: float) -> Any:
    """Return the spectra of the similarity, and of the push along x and y, on the grid."""
    from scipy import fft

    steps = (cell * fft.fftfreq(2 * side, 1 / (2 * side))).astype(np.float32)
    x, y = steps[:, None], steps[None, :]
    similarity = 1 / (1 + x**2 + y**2)
    return fft.rfft2(np.array([similarity, x * similarity**2, y * similarity**2]))
