"""The graph of similar segments. Its nodes are called anchors.

In a small study every segment is an anchor. In a large one a sample is, which bounds the work.
After Zelnik-Manor and Perona (local scaling), Zhou et al. (spreading) and Liu et al. (anchors).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from movelab.core import Floats, Ints, Mask, Progress, part_of
from movelab.learning.batches import batches, in_threads
from movelab.learning.graph.distances import smallest, squared_distances, warped_distances
from movelab.learning.graph.encoder import Encoded

MOST_ANCHORS = 1500
TIES = 4
"""A segment that is no anchor is tied to this many anchors."""

_SHORTLIST = 40
_TIE_SHORTLIST = 10
_NEIGHBOURS = 7
_SHARPNESS = 4
# The share of a label that goes on at each step through the graph.
_PASSED_ON = 0.9
# Local scaling alone would link two movements just because nothing else is near them.
_ABSOLUTE_SHARPNESS = 3
# Each anchor has a link to itself, so that one unlike all others keeps its own label.
_SELF_LINK = 0.02
# Squared distances below this are rounding and sensor noise.
_TINY = 1e-4


@dataclass(frozen=True)
class AnchorGraph:
    """The anchors, and how a label on one spreads to the others.

    Attributes:
        sequences, embedding, mirrored: Of the anchors, as in `Encoded`.
        scales: (anchors,) the squared distance at which each one's neighbourhood ends.
        masses: (anchors,) the square root of the sum of each one's links.
        spread: (anchors, anchors) how much of a label reaches each; symmetric and positive.
        overlap: (anchors, anchors) how far random walks from two anchors visit the same places.
            It is near 1 within a kind of movement, however common, and near 0 between kinds.
    """

    sequences: Floats
    embedding: Floats
    mirrored: Mask
    scales: Floats
    masses: Floats
    spread: Floats
    overlap: Floats

    @classmethod
    def link(cls, anchors: Encoded, same_person: Mask, progress: Progress) -> Self:
        """Return the graph that links each anchor to its nearest, and to other people's nearest.

        `same_person` is (anchors, anchors).
        """
        sequences, embedding = anchors.sequences.astype(np.float32), anchors.embedding
        warped = _near_distances(sequences, embedding, same_person, part_of(progress, 0, 0.7))
        progress(0.7, "Linking the movements")
        weights, scales = _links(warped)
        weights += _links(np.where(same_person, np.inf, warped))[0]
        np.fill_diagonal(weights, _SELF_LINK)
        masses = np.sqrt(weights.sum(axis=1, dtype=float))
        progress(0.8, "Linking the movements")
        system = weights * (-_PASSED_ON / masses)
        system /= masses[:, None]
        np.fill_diagonal(system, system.diagonal() + 1)
        del warped, weights  # The inverse needs several matrices of this size.
        spread = np.linalg.inv(system).astype(np.float32)
        masses = masses.astype(np.float32)
        progress(0.95, "Linking the movements")
        overlap = _overlap(spread, masses)
        return cls(sequences, embedding, anchors.mirrored, scales, masses, spread, overlap)

    def likeness(self, rows: Ints | slice = slice(None)) -> Floats:
        """Return rows of `overlap`, sharpened so that other kinds of movement hardly count."""
        return np.square(np.square(np.maximum(self.overlap[rows], 1e-6)))

    def local_mean(self, values: Floats) -> Floats:
        """Return each anchor's mean of `values` over its neighbourhood, in the same shape.

        `values` is (anchors,) or (anchors, k).
        """
        sums = (values.T * self.masses).astype(np.float32) @ self.spread
        means: Floats = (sums / (self.masses @ self.spread)).T
        return means

    def attach(self, segments: Encoded) -> tuple[Ints, Floats, Floats]:
        """Return the nearest anchors of some segments, their shares, and the remoteness.

        The first two are (segments, TIES). Remoteness is (segments,): the squared distance to the
        nearest anchor, in units of that anchor's scale.
        """
        # A mirrored segment stays with mirrored anchors, if there are any.
        penalty = np.float32(100) * (segments.mirrored[:, None] != self.mirrored)
        rough = squared_distances(segments.embedding, self.embedding) + penalty
        shortlist, _ = smallest(rough, _TIE_SHORTLIST)
        warped = warped_distances(segments.sequences, self.sequences, shortlist)
        warped += np.take_along_axis(penalty, shortlist, axis=1)
        lacking = ((0, 0), (0, max(TIES - shortlist.shape[1], 0)))
        columns, distances = smallest(np.pad(warped, lacking, constant_values=np.inf), TIES)
        anchors = np.take_along_axis(np.pad(shortlist, lacking), columns, axis=1)
        shares = np.exp(_SHARPNESS * (1 - (distances + _TINY) / (distances[:, :1] + _TINY)))
        shares /= shares.sum(axis=1, keepdims=True)
        return anchors, shares, distances[:, 0] / self.scales[anchors[:, 0]]


def choose_anchors(embedding: Floats, progress: Progress) -> Ints:
    """Return the rows of the anchors: all distinct segments, if there are few enough.

    Otherwise they are a sample that favours segments unlike the ones drawn so far.
    """
    rng = np.random.default_rng(0)
    # Equal rows give equal sums, which are much quicker to sort than the rows.
    sums = np.einsum("nd,d->n", embedding.round(4), rng.normal(size=embedding.shape[1]))
    distinct = np.sort(np.unique(sums, return_index=True)[1])
    if len(distinct) <= MOST_ANCHORS:
        return distinct
    points = embedding[distinct]
    squares = np.einsum("nd,nd->n", points, points)
    gaps, free = np.ones(len(points)), np.ones(len(points), bool)
    rounds = 30
    for done in range(rounds):
        progress(done / rounds, "Choosing typical movements")
        odds = (gaps + _TINY) * free
        drawn = rng.choice(len(points), MOST_ANCHORS // rounds, replace=False, p=odds / odds.sum())
        free[drawn] = False
        nearest = (squares[drawn, None] - 2 * points[drawn] @ points.T).min(axis=0) + squares
        gaps = np.minimum(gaps, nearest.clip(0))
    return distinct[~free]


def _near_distances(
    sequences: Floats, embedding: Floats, same_person: Mask, progress: Progress
) -> Floats:
    """Return (anchors, anchors) warped distances. Pairs that are clearly far apart get infinity."""

    def distances(rows: slice) -> Floats:
        rough = squared_distances(embedding[rows], embedding)
        np.fill_diagonal(rough[:, rows], np.inf)
        nearest, _ = smallest(rough, _SHORTLIST)
        # The second list leaves out the first, so that no pair is warped twice.
        np.put_along_axis(rough, nearest, np.inf, axis=1)
        if not one_person:
            rough[same_person[rows]] = np.inf
        shortlist = np.hstack([nearest, smallest(rough, _SHORTLIST)[0]])
        warped = np.full_like(rough, np.inf)
        found = warped_distances(sequences[rows], sequences, shortlist)
        np.put_along_axis(warped, shortlist, found, axis=1)
        return warped

    one_person = same_person.all()
    parts = in_threads(distances, batches(len(sequences), 128), progress, "Comparing the movements")
    warped = np.vstack(list(parts))
    np.fill_diagonal(warped, np.inf)
    symmetric: Floats = np.minimum(warped, warped.T)
    return symmetric


def _overlap(spread: Floats, masses: Floats) -> Floats:
    """Return the Bhattacharyya coefficient of where two walks go after leaving their anchors."""
    visits = (spread - np.eye(len(spread), dtype=np.float32)).clip(0) * masses + 1e-20
    roots = np.sqrt(visits / visits.sum(axis=1, keepdims=True))
    overlap: Floats = np.minimum(roots @ roots.T, 1)
    return overlap


def _links(distances: Floats) -> tuple[Floats, Floats]:
    """Return symmetric weights of links to each row's nearest, and each row's scale."""
    neighbours, nearest = smallest(distances, _NEIGHBOURS)
    scales = np.where(np.isfinite(nearest), nearest, 0).max(axis=1) + _TINY
    relative = nearest / np.sqrt(scales[:, None] * scales[neighbours])
    weights = np.zeros_like(distances)
    strengths = np.exp(-_SHARPNESS * relative - _ABSOLUTE_SHARPNESS * nearest)
    np.put_along_axis(weights, neighbours, strengths, axis=1)
    return np.maximum(weights, weights.T), scales
