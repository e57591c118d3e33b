"""Rebuilding a hidden marker from its rigid neighbours, which are called its mates here."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Mask, Recording
from movelab.kinematics.body.point_names import places_of
from movelab.kinematics.body.sampling import positions_at, spread
from movelab.kinematics.signals.missing import Missing
from movelab.kinematics.vectors import (
    dot,
    frame_from,
    length,
    mean_and_deviation,
    mean_of_known,
    seen_from,
    unit,
)

_SAMPLE_ROWS = 96
_FEWEST_ROWS = 5
_SELDOM = 0.1
_SAMPLES_AT_ONCE = 20_000
_MOST_MATES = 6
_MOST_TRIADS = 6
# Metres. The longest body segment, and how far skin lets a marker slide on one.
_FARTHEST_MATE = 0.45
_TOLERANCE = 0.012
# Things at rest keep their distances too: a mate must have followed this many times as far.
_FOLLOWED = 8
# Two mates leave the turn about their line open, so they carry only a near marker, and not far.
_PAIR_REACH = 0.08
_PAIR_SECONDS = 1.0


class _Carriers(NamedTuple):
    """For each point, two or three mates that can carry it.

    Attributes:
        usable: (points,) whether the point has such mates.
        columns: (points, 1 + k) in the recording: the point's own, and then those of the mates.
        sides: (points, k) the usual distance from each mate to the one before it.
        place: (points, 3) the point's usual place in the frame of three mates; None for two.
    """

    usable: Mask
    columns: Ints
    sides: Floats
    place: Floats | None


def rebuilt(
    recording: Recording, columns: Ints, missing: Mask, gaps: Ints
) -> Iterator[tuple[Missing, Floats]]:
    """Yield samples of some gaps with their (n, 3) positions, which are NaN where mates are lost.

    `missing` is (points, frames) and `gaps` is as from `gaps_in`, both for these `columns`.
    """
    clusters = {}
    for point in np.unique(gaps[:, 0]).tolist():
        cluster, at = _cluster(recording, columns[point], missing[point])
        if len(cluster) > 2:
            clusters[point] = cluster, at
    if not clusters:
        return
    widest = max(len(cluster) for cluster, _ in clusters.values())
    members = np.zeros((len(clusters), max(widest, 4)), int)
    sample = np.full((_SAMPLE_ROWS, *members.shape, 3), np.nan, np.float32, order="F")
    for number, (cluster, at) in enumerate(clusters.values()):
        members[number, : len(cluster)], sample[: len(at), number, : len(cluster)] = cluster, at
    gaps = gaps[np.isin(gaps[:, 0], list(clusters))]
    choices = list(_carriers(members, sample))
    blocks = np.cumsum(gaps[:, 2] - gaps[:, 1]) // _SAMPLES_AT_ONCE
    for block in np.split(gaps, np.flatnonzero(np.diff(blocks)) + 1):
        hidden = Missing.of(block, recording.frames)
        numbered = hidden._replace(columns=np.searchsorted(list(clusters), hidden.columns))
        found = np.full((len(hidden.rows), 3), np.nan)
        for carriers in choices:
            waiting = np.flatnonzero(np.isnan(found[:, 0]) & carriers.usable[numbered.columns])
            if len(waiting):
                found[waiting] = _carried(recording, carriers, numbered.only(waiting))
        yield hidden, found


def _cluster(recording: Recording, column: int, hidden: Mask) -> tuple[list[int], Floats]:
    """Return the columns of a point and its mates, most rigid first, and (rows, those, 3) samples.

    `hidden` is (frames,), and true where the point is missing.
    """
    rows = spread(len(hidden), _SAMPLE_ROWS)
    if hidden[rows].mean() >= _SELDOM:
        seen = np.flatnonzero(~hidden)
        rows = seen[spread(len(seen), _SAMPLE_ROWS)]
    sample = positions_at(recording, rows)
    distances = length(sample - sample[:, [column]])
    distance, slack = mean_and_deviation(distances)
    close = (slack < _TOLERANCE) & (distance < _FARTHEST_MATE) & (distance > 1e-3)
    near = np.flatnonzero(close & (np.isfinite(distances).sum(axis=0) >= _FEWEST_ROWS))
    near = near[np.argsort((slack + 0.01 * distance)[near], kind="stable")]
    travel = length(mean_and_deviation(sample[:, near])[1])
    followed = travel > np.maximum(_FOLLOWED * slack[near], _TOLERANCE)
    names = tuple(recording.point_names)
    places, own = places_of(names), names[column]
    mates = [
        mate
        for mate, has_followed in zip(near.tolist(), followed, strict=True)
        if recording.unmeasured.isdisjoint((own, names[mate]))
        # A limb can move as one while the point is seen, and bend while it is hidden.
        and not places[own].bends_from(places[names[mate]])
        and (has_followed or places[own].shares_part(places[names[mate]]))
    ]
    cluster = [column, *mates[:_MOST_MATES]]
    return cluster, sample[:, cluster]


def _carriers(members: Ints, sample: Floats) -> Iterator[_Carriers]:
    """Yield the triples of mates that predict each point best, and then pairs of near mates.

    `members` is (points, 1 + mates) from `_cluster`, and `sample` is (rows, points, 1 + mates, 3).
    """
    points = np.arange(len(members))
    apart = mean_of_known(length(sample[:, :, :, None] - sample[:, :, None]))

    def of(usable: Mask, mates: Ints, place: Floats | None) -> _Carriers:
        sides = apart[points[:, None], mates, np.roll(mates, 1, axis=1)]
        columns = np.column_stack([members[:, 0], members[points[:, None], mates]])
        return _Carriers(usable, columns, sides, place)

    triads = np.array(list(combinations(range(1, members.shape[1]), 3)))
    first, second, third = (np.asfortranarray(sample[:, :, corner]) for corner in triads.T)
    origin, axes = _frame(first, second, third)
    local = seen_from(axes, sample[:, :, :1] - origin)
    usual, deviation = mean_and_deviation(local)
    height = mean_of_known(dot(third - first, axes[..., 0]))
    good = (length(deviation) < _TOLERANCE) & (height > _TOLERANCE / 2)
    good &= np.isfinite(local[..., 0]).sum(axis=0) >= _FEWEST_ROWS
    for best in np.argsort(np.where(good, length(deviation), np.inf)).T[:_MOST_TRIADS]:
        yield of(good[points, best], triads[best], usual[points, best])
    near = apart[:, 0, 1:] < _PAIR_REACH
    order = np.argsort(~near, kind="stable")
    for pair in combinations(range(3), 2):
        yield of(near.sum(axis=1) > pair[1], 1 + order[:, pair], None)


@np.errstate(invalid="ignore")
def _carried(recording: Recording, carriers: _Carriers, hidden: Missing) -> Floats:
    """Return the (n, 3) positions of samples; NaN where the mates are not as far apart as usual."""
    rows, columns = np.column_stack([hidden.rows, hidden.ends]), carriers.columns[hidden.columns]
    # (n, 3, 1 + k, 3): the point and its mates in the sample's row, and at the ends of its gap.
    at = np.asfortranarray(recording.positions[rows[..., None], columns[:, None]])
    own, *mates = np.moveaxis(at, 2, 0)
    sides = length(at[:, 0, 1:] - np.roll(at[:, 0, 1:], 1, axis=1))
    fits = np.abs(sides - carriers.sides[hidden.columns]).max(axis=1) < 2 * _TOLERANCE
    if carriers.place is None:
        middle, line = (mates[0] + mates[1]) / 2, unit(mates[1] - mates[0])
        offsets = (own - middle)[:, 1:]
        # Two reflections make the least turn from the line at an end to the present one.
        for normal in (unit(line[:, 1:] + line[:, :1]), line[:, :1]):
            offsets = offsets - 2 * dot(offsets, normal)[..., None] * normal
        found = middle[:, 0] + hidden.between(offsets)
        fits &= np.diff(hidden.ends)[:, 0] - 1 <= _PAIR_SECONDS * recording.rate
    else:
        (origin, axes), usual = _frame(*mates), carriers.place[hidden.columns]
        local = seen_from(axes, own - origin)[:, 1:]
        offset = np.where(np.isnan(between := hidden.between(local)), usual, between)
        found = origin[:, 0] + np.einsum("nij,nj->ni", axes[:, 0], offset)
        # If the marker comes back elsewhere on the cluster, it did not move with it.
        fits &= ~(length(local - usual[:, None]) > 4 * _TOLERANCE).any(axis=1)
    return np.where(fits[:, None], found, np.nan)


def _frame(first: Floats, second: Floats, third: Floats) -> tuple[Floats, Floats]:
    """Return the (..., 3) origin and the (..., 3, 3) axes that three points fix."""
    return (first + second + third) / 3, frame_from(third - first, second - first)
