"""Finding where a point was tracked wrongly, as when it jumps or is swapped with another.

A point is wrong between a jump and the jump back, and while it is off its usual distance to its
neighbours on the body.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from movelab.core import Floats, Ints, Mask, Recording, runs
from movelab.kinematics.body.point_names import Place, places_of
from movelab.kinematics.body.sampling import columns_of, positions_at, spread
from movelab.kinematics.signals.gaps import LONGEST_BRIDGE_SECONDS
from movelab.kinematics.vectors import length

# A step is a jump if it differs from the steps around it by more than noise (m), by more than
# a hard stroke's acceleration (m/s²) explains, and by more than a repeated frame does.
_NOISE, _ACCELERATION, _STEPS = 0.015, 50.0, 1.5
# In noisy data, it must also be this many times what a tenth of all steps change by.
_RARE = 6
# Metres. A neighbour is this near, and usually keeps its distance to within the slack.
_NEIGHBOUR, _SLACK = 0.5, 0.015
# A distance is off by more than these metres, plus this many times its own slack.
_OFF, _SLACKS = 0.05, 10
_SAMPLE_ROWS, _MOST_NEIGHBOURS = 200, 3
_SLIDING_SECONDS = 0.03


def without_faults(recording: Recording, points: Sequence[str]) -> Recording:
    """Return the recording with a gap wherever one of these points was tracked wrongly.

    Its gaps must not have been filled yet. If there is no fault, the same object is returned.
    """
    names, positions = tuple(recording.point_names), recording.positions
    places = list(places_of(names).values())
    sample = positions_at(recording, spread(len(positions), _SAMPLE_ROWS))
    faults = {}
    for column in (columns_of(names)[name] for name in points):
        off = _misplaced(positions, sample, places, column)
        if (wrong := _faults(positions, recording.rate, column, off)).any():
            faults[column] = wrong
    if not faults:
        return recording
    positions = np.array(positions)
    for column, wrong in faults.items():
        positions[wrong, column] = np.nan
    return replace(recording, positions=positions, gaps_filled=False)


def _faults(positions: Floats, rate: float, column: int, off: Mask) -> Mask:
    """Return (frames,): the rows in which a point is seen wrongly. `off` is from `_misplaced`."""
    path = np.array(positions[:, column], float, order="F")
    seen, wrong = np.isfinite(path[:, 0]), np.zeros(len(path), bool)
    rows, jumps = _jumps(path, rate)
    apart = length(positions[rows - 1] - path[rows, None])
    is_swap = np.fmin.reduce(apart, axis=1) < length(jumps) / 3
    index = 0
    while index < len(rows) - 1:
        out, back = jumps[index : index + 2]
        returns = length(out + back) < length(out) / 2 or is_swap[index : index + 2].all()
        # A long stretch is more likely the good time between two faults, which looks the same.
        if returns and 2 * (rows[index + 1] - rows[index]) < len(path):
            wrong[rows[index] : rows[index + 1]] = True
            index += 1
        index += 1
    margin = round(_SLIDING_SECONDS * rate)
    for start, stop in pairwise(np.union1d(rows, runs(seen)).tolist()):
        # Most faults last from one jump or gap to the next. Others were smoothed by a program.
        if off[start:stop].mean() > 0.5:
            wrong[start:stop] = True
        elif off[start:stop].any():
            for first, last in runs(off[start:stop]).tolist():
                wrong[start:stop][max(first - margin, 0) : last + margin] = True
    # Where neither side of a jump is known to be wrong, the gap must be too long to be bridged.
    reach = int(LONGEST_BRIDGE_SECONDS * rate / 2) + 1
    for row in rows[~wrong[rows] & ~wrong[rows - 1]]:
        wrong[max(row - reach, 0) : row + reach] = True
    return np.asarray(wrong & seen)


def _jumps(path: Floats, rate: float) -> tuple[Ints, Floats]:
    """Return the (n,) rows at which a (frames, 3) path lands after a jump, and (n, 3) metres."""
    steps = np.diff(path, axis=0)
    if len(steps) < 5:
        return np.empty(0, int), np.empty((0, 3))
    changes = length(np.diff(steps, axis=0))
    usual_change = float(np.quantile(np.nan_to_num(changes), 0.9))
    least = max(_NOISE + _ACCELERATION / rate**2, _RARE * usual_change)
    rows = np.flatnonzero(length(steps) > least)
    padded = np.pad(steps, ((2, 2), (0, 0)), constant_values=np.nan)
    usual = _median(padded[rows + np.arange(5)[:, None]])
    jumps = steps[rows] - usual
    large = length(jumps) > np.maximum(least, _STEPS * length(usual))
    return rows[large] + 1, jumps[large]


def _misplaced(positions: Floats, sample: Floats, places: list[Place], column: int) -> Mask:
    """Return (frames,): whether a point is off its usual distance to most of its neighbours."""
    distances = length(sample - sample[:, [column]])
    usual = _median(distances)
    slack = _median(np.abs(distances - usual))
    steady = np.flatnonzero((usual > 0) & (usual < _NEIGHBOUR) & (slack < _SLACK))
    # A resting hand keeps its distance to the thigh too, until it reaches.
    near = [n for n in steady[np.argsort(slack[steady])] if _are_joined(places[column], places[n])]
    near = near[:_MOST_NEIGHBOURS]
    at = np.asfortranarray(positions.take([column, *near], axis=1))
    errors = np.abs(length(at[:, 1:] - at[:, :1]) - usual[near])
    off = errors > _OFF + _SLACKS * slack[near]
    return np.asarray(2 * off.sum(axis=1) > np.isfinite(errors).sum(axis=1))


def _are_joined(one: Place, other: Place) -> bool:
    """Return whether two names put their points on one part, or at the ends of one bone."""
    if one.owner != other.owner or one.part in ("finger", "thumb"):
        return False
    return one.shares_part(other) or one.bends_from(other) is False


def _median(values: Floats) -> Floats:
    """Return the median along axis 0 without NaN. Unlike `np.nanmedian`, it never warns."""
    middle = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0) // 2
    return np.asarray(np.take_along_axis(np.sort(values, axis=0), middle[None], axis=0)[0])
