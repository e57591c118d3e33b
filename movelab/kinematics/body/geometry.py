"""Finding arms and the trunk among points whose names do not say where they are.

An arm is a chain of three points that keep the distances of an upper arm and a forearm. Each
candidate has a cost: the sum of its squared differences from an adult's build, each divided by
its usual spread. The candidate with the lowest cost is taken, if that is below a limit.
"""

from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.kinematics.body.membership import free_points, off_the_trunk_and_legs
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import Points, Roles, hand_points, points_with
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.body.shape import BodyShape
from movelab.kinematics.vectors import across, cross, dot, length, mean_of_known, unit

# Metres between markers or joint centres: the usual value and its spread.
_UPPER_ARM, _FOREARM, _SHOULDERS = (0.27, 0.045), (0.24, 0.045), (0.35, 0.07)
_MOST_ARM_COST, _MOST_PAIR_COST = 8.0, 22.0
_PAIRS_TRIED = 16
_FEW_POINTS, _ARM_LENGTH = 3, 0.7
# A mean step below this is sway or noise.
_MOVING = 0.005
_LEAST_REACH_CHANGE = 0.003
# Metres: more than a hand covers from one place, and more than an upper body is tall.
_BEYOND_REACH, _WHOLE_BODY = 1.5, 1.1
# The standard deviation in metres of the distance between two points on the trunk.
_TRUNK_SLACK = 0.005


class Arm(NamedTuple):
    """A possible arm: its cost, and the index of each joint among a shape's points."""

    cost: float
    shoulder: int
    elbow: int
    wrist: int


def guess_roles(sample: Sample, named: Roles, up: Floats) -> dict[str, Points]:
    """Return roles for points whose names give none.

    If any limb or the pelvis is named, this only looks for arms.
    """
    free = free_points(sample, named)
    if not free:
        return {}
    if set(named) - {"head", "back"}:
        if any(role.endswith(("shoulder", "elbow", "wrist", "hand")) for role in named):
            return _completed_arms(sample, named, free)
        return _arms_above_a_pelvis(sample, named, free, up)
    shape = BodyShape(sample, free)
    if _only_legs(shape, up) or _only_feet(shape, up):
        return {"right_foot": _fastest_cluster(shape)}
    found = _two_arms(shape, up) or _one_arm(shape, up) or ({} if named else _bare_hands(shape))
    return {role: points for role, points in found.items() if points and role not in named}


def _arms_above_a_pelvis(
    sample: Sample, named: Roles, free: list[str], up: Floats
) -> dict[str, Points]:
    """Return two arms among the free points, for a person whose names cover only the rest."""
    pelvis = named.get("pelvis") or points_with(named, "left_hip", "right_hip")
    if not pelvis or len(off_the_trunk_and_legs(sample, named, free)) < 6:
        return {}
    shape = BodyShape(sample, list({*free, *points_with(named, *named)}))
    found = _two_arms(shape, up).items()
    arms = {role: points for role, points in found if role.startswith(SIDES) and points}
    if not arms or not all(set(points) <= set(free) for points in arms.values()):
        return {}
    distance, _ = sample.distances(arms["left_shoulder"] + arms["right_shoulder"], pelvis)
    return arms if 0.3 < distance.mean() < 0.7 else {}


def _only_legs(shape: BodyShape, up: Floats) -> bool:
    """Return whether many points reach from the floor to about a hip's height, and no higher."""
    heights = shape.positions @ up
    lowest = mean_of_known(np.fmin.reduce(heights, axis=1))
    highest = np.fmax.reduce(heights, axis=1)
    tall_enough = mean_of_known(highest) - lowest > 0.7
    return bool(
        len(shape.names) >= 6 and tall_enough and -0.1 < lowest < 0.15 and not (highest > 1.2).any()
    )


def _only_feet(shape: BodyShape, up: Floats) -> bool:
    """Return whether all points keep near the floor, and travel further than an arm reaches."""
    heights = mean_of_known(shape.positions @ up)
    extent = np.fmax.reduce(shape.positions) - np.fmin.reduce(shape.positions)
    return bool(
        ((heights > -0.05) & (heights < 0.3)).all() and length(extent).max() > _BEYOND_REACH
    )


def _bone(shape: BodyShape, usual: tuple[float, float]) -> Floats:
    """Return the (points, points) cost of taking each pair for the two ends of a bone."""
    cost: Floats = ((shape.distance - usual[0]) / usual[1]) ** 2
    return cost + 1.5 * np.log1p((shape.slack / (0.01 + 2 * shape.jitter)) ** 2)


def _best_arm(upper: Floats, fore: Floats, shape: BodyShape, shoulder: int) -> Arm:
    """Return the best arm that starts at a shoulder, given the costs of its two bones."""
    # However much the elbow bends, the wrist is seldom nearer to the shoulder for long.
    reach = shape.distance[shoulder]
    folded = (np.maximum(reach[:, None] + 0.04 - reach, 0) / 0.04) ** 2
    cost = upper[shoulder][:, None] + fore + folded
    elbow, wrist = divmod(int(cost.argmin()), len(cost))
    return Arm(float(cost[elbow, wrist]), shoulder, elbow, wrist)


def _chains(shape: BodyShape, shoulders: Floats, elbows: Floats, wrists: Floats) -> Arm:
    """Return the best moving arm, given the (points,) cost of each point as each joint."""
    share = shape.step / max(shape.step[np.isfinite(wrists)].max(), _MOVING)
    upper = _bone(shape, _UPPER_ARM) + elbows + (shoulders + 4 * share**2)[:, None]
    fore = _bone(shape, _FOREARM) + wrists + 12 * (1 - share) ** 2
    starts = np.flatnonzero(np.isfinite(shoulders)).tolist()
    return min(_best_arm(upper, fore, shape, start) for start in starts)


def _too_low(shape: BodyShape, up: Floats) -> Floats:
    """Return the (points,) cost of being a shoulder, which is high for points that stay low."""
    heights = shape.positions @ up
    heights = heights - np.fmin.reduce(heights, axis=1, keepdims=True)
    share = np.fmax.reduce(heights / (np.fmax.reduce(heights, axis=1, keepdims=True) + 1e-9))
    cost: Floats = np.minimum((np.maximum(0.68 - np.nan_to_num(share), 0) / 0.08) ** 2, 30)
    return cost


def _one_arm(shape: BodyShape, up: Floats) -> dict[str, Points]:
    # A whole body has two arms or none. One chain alone is as likely its spine or a leg.
    if np.ptp(mean_of_known(shape.positions @ up)) > _WHOLE_BODY:
        return {}
    # Plates of markers go on the hand and the back, seldom on a joint.
    on_plate = 3.0 * (((shape.distance < 0.07) & (shape.slack < 0.003)).sum(axis=1) >= 3)
    arm = _chains(shape, on_plate + _too_low(shape, up) / 4, on_plate, np.zeros_like(on_plate))
    # When the whole body travels, a chain from the pelvis to a thigh looks like an arm too.
    if arm.cost > _MOST_ARM_COST or shape.step[arm.shoulder] > 0.75 * shape.step[arm.wrist]:
        return {}
    distance, slack = shape.distance[arm.shoulder], shape.slack[arm.shoulder]
    back = (distance > 0.08) & (distance < 0.35) & (slack < 0.04)
    back &= shape.distance[arm.elbow] > shape.distance[arm.elbow, arm.shoulder]
    back &= shape.step < shape.step[arm.elbow]
    return _arm_roles(shape, arm, "right") | {"back": _named(shape, back)}


def _completed_arms(sample: Sample, named: Roles, unnamed: list[str]) -> dict[str, Points]:
    """Return the missing joints of each arm that has some named joints."""
    places = places_of(sample.names)
    found: dict[str, Points] = {}
    for side in SIDES:
        joints = [named.get(f"{side}_shoulder", ()), named.get(f"{side}_elbow", ())]
        joints.append(named.get(f"{side}_wrist") or hand_points(named, side))
        if all(joints) or not any(joints):
            continue
        taken = points_with(found, *found)
        free = [name for name in unnamed if name not in taken and places[name].edge in ("", side)]
        free = off_the_trunk_and_legs(sample, named, free)
        if not free:
            continue
        shape = BodyShape(sample, free + [name for points in joints for name in points])
        allowed = [np.isin(shape.names, points or free) for points in joints]
        if not all(map(np.any, allowed)):
            continue
        arm = _chains(shape, *(np.where(mask, 0, np.inf) for mask in allowed))
        if arm.cost < _MOST_ARM_COST and shape.step[arm.elbow] > _MOVING:
            for role, points in _arm_roles(shape, arm, side).items():
                known = joints[2] if role.endswith(("hand", "wrist")) else named.get(role)
                if points and not known:
                    found[role] = points
    return found


def _two_arms(shape: BodyShape, up: Floats) -> dict[str, Points]:
    count = len(shape.names)
    if count < 7:
        return {}
    upper, fore = _bone(shape, _UPPER_ARM), _bone(shape, _FOREARM)
    # What keeps no distance to anything near it is not on the body, and would shift its centre.
    joined = ((shape.distance < 0.6) & (shape.slack < 0.03)).sum(axis=1) > 2
    centre = mean_of_known(shape.positions[:, joined], axis=1)
    from_centre = np.nan_to_num(mean_of_known(length(shape.positions - centre[:, None])))
    reach = (upper + fore.min(axis=1)).min(axis=1)
    heights = shape.positions @ up
    tilt = np.nan_to_num(mean_of_known(heights[:, None] - heights[:, :, None]), nan=1.0)
    low = _too_low(shape, up)
    level = _bone(shape, _SHOULDERS) + np.minimum((tilt / 0.04) ** 2, 6) + low + low[:, None]
    promise = level + reach + reach[:, None] + ((from_centre - from_centre[:, None]) / 0.05) ** 2
    first, second = np.triu_indices(count, 1)
    hopeful = np.argsort(promise[first, second])[: 16 * _PAIRS_TRIED]
    first, second = first[hopeful], second[hopeful]
    height, outward = _about_pairs(shape, centre, first, second)
    cost = level[first, second] + _girdle(shape, first, second, height, outward)
    trials = []
    for pair in np.argsort(cost + reach[first] + reach[second])[:_PAIRS_TRIED]:
        arms = []
        for shoulder, away in ((first[pair], -outward[pair]), (second[pair], outward[pair])):
            trunk = _like_trunk(shape, first[pair], second[pair], away)
            arms.append(_best_arm(upper + trunk, fore + trunk, shape, int(shoulder)))
        one, other = arms
        if len({*one[1:], *other[1:]}) == 6:
            bones = [shape.distance[arm[1:3], arm[2:]] for arm in arms]
            unequal = (((bones[0] - bones[1]) / 0.03) ** 2).sum()
            trials.append((cost[pair] + one.cost + other.cost + unequal, one, other, pair))
    if not trials or min(trials)[0] > _MOST_PAIR_COST:
        return {}
    _, one, other, pair = min(trials)
    # In a body that hardly moves, all distances are steady and many chains look like arms.
    ends = np.ix_([one.wrist, other.wrist], [one.shoulder, other.shoulder])
    if shape.slack[ends].max() < _LEAST_REACH_CHANGE:
        return {}
    # Without markers on the arms, the two sides of the trunk and pelvis look like arms.
    if shape.slack[np.ix_(one[2:], other[2:])].min() < _TRUNK_SLACK:
        return {}
    return _whole_body(shape, centre, one, other, height[pair], outward[pair])


def _about_pairs(
    shape: BodyShape, centre: Floats, first: Ints, second: Ints
) -> tuple[Floats, Floats]:
    """Return the (pairs, points) height above each pair of shoulders, and offset along it.

    Up is away from the body's centre, so this holds for someone who bends or lies.
    """
    one, other = shape.positions[:, first], shape.positions[:, second]
    middle, line = (one + other) / 2, unit(other - one)
    up = unit(across(middle - centre[:, None], line))
    height, outward = (
        np.nan_to_num(
            mean_of_known(axis @ shape.positions.swapaxes(1, 2) - dot(axis, middle)[..., None])
        )
        for axis in (up, line)
    )
    return height, outward


def _girdle(shape: BodyShape, first: Ints, second: Ints, height: Floats, outward: Floats) -> Floats:
    """Return the (pairs,) cost as shoulders, which need a trunk below and at most a head above."""
    central = np.abs(outward) < 0.12
    central &= np.maximum(shape.slack[first], shape.slack[second]) < 0.06
    head = (central & (height > 0.08) & (height < 0.4)).any(axis=1)
    trunk = (central & (height < -0.1) & (height > -0.65)).any(axis=1)
    beyond = (central & (height > 0.42)).sum(axis=1)
    lopsided = (outward.mean(axis=1) / 0.05) ** 2
    # Whatever is on the body's midline is as far from one shoulder as from the other.
    nearest = np.where(central & (np.abs(height) < 0.65), np.abs(outward), 0.12).min(axis=1)
    cost: Floats = 2 * ~head + 6 * ~trunk + 3 * beyond + lopsided + (nearest / 0.05) ** 2
    return cost


def _like_trunk(shape: BodyShape, first: int, second: int, away: Floats) -> Floats:
    """Return the (points,) cost of being on an arm, high for points fixed between the shoulders."""
    inside = np.maximum(shape.distance[first, second] / 2 + 0.04 - away, 0)
    free = np.maximum(shape.slack[first], shape.slack[second])
    cost: Floats = (inside / (0.05 + 2 * free)) ** 2
    return cost


def _whole_body(
    shape: BodyShape, centre: Floats, one: Arm, other: Arm, height: Floats, outward: Floats
) -> dict[str, Points]:
    at = shape.positions
    middle = (at[:, one.shoulder] + at[:, other.shoulder]) / 2
    forward = unit(cross(middle - centre, at[:, other.shoulder] - at[:, one.shoulder]))
    # Elbows bend forwards, and hands work in front of the body.
    ahead = np.sum([2 * at[:, arm.wrist] - at[:, arm.elbow] - middle for arm in (one, other)], 0)
    left, right = (other, one) if mean_of_known(dot(forward, ahead)) < 0 else (one, other)
    roles = _arm_roles(shape, left, "left") | _arm_roles(shape, right, "right")
    rest = ~np.isin(shape.names, points_with(roles, *roles))
    rest &= np.maximum(shape.slack[one.shoulder], shape.slack[other.shoulder]) < 0.07
    rest &= np.abs(outward) < shape.distance[one.shoulder, other.shoulder] / 2
    distance = mean_of_known(length(at - middle[:, None]))
    roles["head"] = _named(shape, rest & (height > 0.13) & (distance < 0.4))
    roles["back"] = _named(shape, rest & (height <= 0.13) & (distance < 0.3))
    roles["pelvis"] = _named(shape, rest & (height < 0) & (distance >= 0.36) & (distance < 0.6))
    return roles


def _arm_roles(shape: BodyShape, arm: Arm, side: str) -> dict[str, Points]:
    """Return an arm's roles. The points near its end are split into wrist and hand."""
    from_elbow = shape.distance[arm.elbow] - shape.distance[arm.elbow, arm.wrist]
    distance, slack = shape.distance[arm.wrist], shape.slack[arm.wrist]
    plate = (distance < 0.06) & (slack < 0.003)
    near = (distance < 0.16) & (slack < 0.03) & (shape.slack[arm.elbow] < 0.05)
    hand = near & (from_elbow > 0.03) & (from_elbow > 0.4 * distance)
    wrist = near & (np.abs(from_elbow) <= 0.03) & (distance < 0.1) & (slack < 0.005)
    if plate.sum() >= 3 or not hand.any():
        hand, wrist = (plate if plate.sum() >= 3 else wrist), np.zeros_like(wrist)
    return {
        f"{side}_hand": _named(shape, hand),
        f"{side}_wrist": _named(shape, wrist),
        f"{side}_elbow": (shape.names[arm.elbow],),
        f"{side}_shoulder": (shape.names[arm.shoulder],),
    }


def _bare_hands(shape: BodyShape) -> dict[str, Points]:
    """Return the cluster that moves most as the hand. Two points that move apart are two hands."""
    steps = shape.step
    if len(steps) > _FEW_POINTS and np.quantile(shape.distance, 0.9) > _ARM_LENGTH:
        # On a larger body whose arms were not found, what moves most is as likely a foot.
        return {}
    if len(steps) == 2 and shape.slack[0, 1] > 0.02 and steps.min() > 0.05 * steps.max():
        return {"left_hand": shape.names[:1], "right_hand": shape.names[1:]}
    return {"right_hand": _fastest_cluster(shape)}


def _fastest_cluster(shape: BodyShape) -> Points:
    fastest = int(shape.step.argmax())
    cluster = (shape.distance[fastest] < 0.12) & (shape.slack[fastest] < 0.005)
    cluster[fastest] = True
    return _named(shape, cluster)


def _named(shape: BodyShape, chosen: Mask) -> Points:
    return tuple(shape.names[index] for index in np.flatnonzero(chosen))
