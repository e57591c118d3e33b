"""Checking the roles that names gave against the geometry.

The points of a limb lie on one side, in order, at steady distances. Roles that fit this are left
alone. Otherwise they are changed step by step, as long as a step makes the fit clearly better.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from movelab.core import Ints
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import Points, Roles, other_side_of, points_with
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.body.shape import BodyShape
from movelab.kinematics.vectors import dot, mean_of_known, unit

# The roles of each limb from the trunk outwards, and the most metres from the one before.
_ARM = {"shoulder": 0.0, "elbow": 0.5, "wrist": 0.42, "hand": 0.25}
_LEG = {"hip": 0.0, "knee": 0.68, "foot": 0.62, "heel": 0.2, "toe": 0.35}
_WIDEST_ROLE = 0.25
# A misfit of 1 is this many metres too far apart, or a distance twice as unsteady as is allowed.
_TOO_FAR, _SKIN_SLACK = 0.05, 0.02
# The misfit that a change must remove. Taking a role away needs more than giving another.
_CHANGE, _REMOVAL = 2.0, 5.0
_FEWEST_ROWS, _MOST_POINTS = 12, 40
_OFF_CENTRE = 0.05
_NONE = -1


def checked_roles(sample: Sample, named: Roles) -> dict[str, Points]:
    """Return the roles, changed where the geometry clearly contradicts them."""
    roles = dict(named)
    for limb in (_ARM, _LEG):
        keys = [f"{side}_{kind}" for side in SIDES for kind in limb]
        given = {name: role for role in reversed(keys) for name in named.get(role, ())}
        if len(sample.positions) < _FEWEST_ROWS or not 1 < len(given) <= _MOST_POINTS:
            continue
        shape = BodyShape(sample, list(given))
        fitted = _best_fit(shape, limb, np.array([keys.index(given[n]) for n in shape.names]))
        best = {n: keys[role] for n, role in zip(shape.names, fitted, strict=True) if role != _NONE}
        moved = [name for name in shape.names if best.get(name) != given[name]]
        for role in keys:
            kept = [name for name in named.get(role, ()) if name not in moved]
            roles[role] = (*kept, *(name for name in moved if best.get(name) == role))
    return {role: points for role, points in roles.items() if points}


def with_sides_checked(sample: Sample, roles: Roles) -> tuple[Roles, bool]:
    """Return the roles with each limb on its side, and whether left and right could be told.

    A limb's own names decide. Without them, the markers on the left and right of the trunk do.
    """
    places, told = places_of(sample.names), True
    trunk = points_with(roles, "back", "pelvis")
    edges = [[name for name in trunk if places[name].edge == side] for side in SIDES]
    for kinds in (_ARM, _LEG):
        limbs = [f"{side}_{kind}" for kind in kinds for side in SIDES if f"{side}_{kind}" in roles]
        named = [(role, places[name].named_side) for role in limbs for name in roles[role]]
        votes = sum(1 if role.startswith(side) else -1 for role, side in named if side)
        seen = _on_its_side(sample, roles, limbs[0], edges) if limbs else 0
        # The side of a lone hand or foot changes no result.
        told &= len(limbs) < 2 or (bool(votes or seen) and votes * seen >= 0)
        if (votes or seen) < 0:
            roles = {other_side_of(role) if role in limbs else role: roles[role] for role in roles}
    return roles, told


def _on_its_side(sample: Sample, roles: Roles, role: str, edges: list[list[str]]) -> int:
    """Return 1 if a joint is on its side of the trunk, -1 if on the other, and 0 if not known."""
    if not all(edges) or not role.endswith(("shoulder", "elbow", "hip", "knee")):
        return 0
    left, right = map(sample.centre, edges)
    offset = mean_of_known(dot(sample.centre(roles[role]) - (left + right) / 2, unit(right - left)))
    if not abs(offset) > _OFF_CENTRE:
        return 0
    return 1 if role.startswith(SIDES[int(offset > 0)]) else -1


def _best_fit(shape: BodyShape, limb: dict[str, float], given: Ints) -> Ints:
    """Return the (points,) roles that fit best, or `_NONE` for a point that loses its role.

    Roles are numbered along the left limb, and then along the right one.
    """
    reach = np.cumsum(list(limb.values()))
    unsteady = np.maximum(shape.slack / (_SKIN_SLACK + 3 * shape.jitter) - 1, 0)

    def fittest(choices: Ints) -> tuple[float, float, Ints]:
        """Return the best of (choices, points): its misfit, its mean bone in metres, and itself."""
        side, level = np.divmod(choices[:, :, None], len(limb))
        joined = (side == side.swapaxes(1, 2)) & (side != _NONE) & shape.together
        steps, most = (np.abs(at - at.swapaxes(1, 2)) for at in (level, reach[level]))
        cost = np.maximum(shape.distance - np.where(steps, most, _WIDEST_ROLE), 0) / _TOO_FAR
        misfits = ((cost + (steps <= 1) * unsteady) * joined).sum(axis=(1, 2)) / 2
        bones = joined & (steps == 1)
        metres = (shape.distance * bones).sum(axis=(1, 2)) / bones.sum(axis=(1, 2)).clip(1)
        first = np.lexsort((metres, misfits))[0]
        return misfits[first], metres[first], choices[first]

    before, long_before, _ = now, long_now, best = fittest(given[None])
    while now > _CHANGE:
        step = fittest(np.array(list(_exchanges(best, len(limb)))))
        # Of two points that only contradict each other, the outer one loses its role.
        fewer = fittest(np.where(np.eye(len(best))[np.argsort(-given, kind="stable")], _NONE, best))
        if now - step[0] > max(_CHANGE, (now - fewer[0]) / 3):
            now, long_now, best = step
        elif now - fewer[0] > _REMOVAL:
            now, long_now, best = fewer
        else:
            break
    # A marker beside a joint is unsteady too, but the joint of the other side is further away.
    is_clear = now < before / 3 and long_now < long_before + _SKIN_SLACK / 4
    # If most points would lose their role, the body is not of human size. Then the names stay.
    return best if is_clear and (best != _NONE).mean() > 0.5 else given


def _exchanges(roles: Ints, kinds: int) -> Iterator[Ints]:
    """Yield the (points,) roles after each way of exchanging sides or joints."""
    (side, level), points = np.divmod(roles, kinds), np.arange(len(roles))
    mirrored = np.where(roles == _NONE, _NONE, (roles + kinds) % (2 * kinds))
    for first, last in combinations(range(kinds + 1), 2):
        yield np.where((first <= level) & (level < last), mirrored, roles)
    for one, other in combinations(sorted(set(roles.tolist()) - {_NONE}), 2):
        if one // kinds == other // kinds:
            yield np.where(roles == one, other, np.where(roles == other, one, roles))
    for point in points:
        if (roles == roles[point]).sum() > 1 or (side == 1 - side[point]).any():
            yield np.where(points == point, mirrored, roles)
    for one, other in np.argwhere((roles[:, None] == mirrored) & (side[:, None] == 0)):
        yield np.where((points == one) | (points == other), mirrored, roles)
