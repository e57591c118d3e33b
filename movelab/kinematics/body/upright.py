"""Which of the lab's axes points up.

Each of the six directions gets a score from several clues, and the highest score wins. A clue
gives a (6,) array in the order of `_AXES`, with values from about -1 to 1.
"""

from typing import TypeAlias

import numpy as np

from movelab.core import Floats, Mask, Recording
from movelab.kinematics.body.landmarks import landmarks_of
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import Roles, hand_points, points_with
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.vectors import mean_of_known, unit

Axis: TypeAlias = tuple[float, float, float]

_AXES = np.vstack([np.eye(3), -np.eye(3)]) + 0.0
AXES_BY_NAME: dict[str, list[float]] = dict(
    zip(("+X", "+Y", "+Z", "-X", "-Y", "-Z"), _AXES.tolist(), strict=True)
)
# Nearly every lab has +Z up, and most of the others +Y.
_PRIOR = np.array([0, 0.2, 0.4, 0, 0, 0])
_IS_USUAL = _PRIOR > 0
_LEVELS = (
    ("left_shoulder", "right_shoulder", "back", "head"),
    ("pelvis", "left_hip", "right_hip"),
    ("left_knee", "right_knee"),
    ("left_foot", "right_foot"),
)
# An arm can point anywhere for a moment, so its direction counts in full only after this long.
_ARM_SECONDS = 15.0
# The cosine to the vertical from which an upper arm begins to hang, and from which it fully does.
_HANGING = 0.87, 0.96
_CLEARLY_STANDING = 0.85
# Scores that differ by less than this rest on one weak clue.
_CLOSE_SCORES = 0.4
# Metres: the heights of a marker on a foot that stands, and the top of someone lying on a bed.
_FLOOR, _LYING = (-0.05, 0.2), 1.2
# No part of someone who lies is this far below their own pelvis, which can be the origin.
_BELOW = -0.3


def find_up(recording: Recording, sample: Sample, roles: Roles) -> tuple[Axis, bool]:
    """Return the signed axis along which the body stands, and whether that is clear.

    An axis that the file states is kept, unless the body clearly stands along another. It is
    clear if it is the usual one, or much better than the next.
    """
    scores = _scores(recording, sample, roles)
    second, best = np.sort(scores)[-2:]
    x, y, z = _AXES[scores.argmax()].tolist()
    return (x, y, z), bool(scores.argmax() == _PRIOR.argmax() or best - second > _CLOSE_SCORES)


def axis_name(up: Axis) -> str:
    """Return the name of a signed axis, such as "+Z"."""
    return list(AXES_BY_NAME)[int((_AXES @ up).argmax())]


def may_be_up(recording: Recording, roles: Roles, up: Axis) -> bool:
    """Return whether a signed axis fits a recording nearly as well as the best one does."""
    scores = _scores(recording, Sample(recording), roles)
    return bool(scores[(_AXES @ up).argmax()] > scores.max() - _CLOSE_SCORES)


def _scores(recording: Recording, sample: Sample, roles: Roles) -> Floats:
    heights, standing = _Heights(sample), _trunk_and_legs(sample, roles)
    if standing is None:
        score: Floats = _PRIOR + _without_a_trunk(recording, sample, roles, heights)
    else:
        # Only a body with legs or a pelvis shows that it is lying.
        lower_body = any(points_with(roles, *level) for level in _LEVELS[1:])
        score = _PRIOR + standing + lower_body * (standing[2] < 0.7) * _lying(heights, standing)
    stated = recording.vertical_axis
    if stated is not None and not _contradicts(standing, heights, stated):
        # The sign that a file states is unreliable. Down needs clear evidence from the body.
        score[stated] += 0.5
        score[stated::3] += 4
    return score


class _Heights:
    """How high the markers are along each of `_AXES`, in metres.

    Attributes:
        usual: (points, 6) mean height of each point, sorted from the lowest.
        on_floor: (6,) whether the lowest points are, at their lowest, on the floor.
        travelled: (6,) the range of the points' centre.
    """

    def __init__(self, sample: Sample) -> None:
        places = places_of(sample.names)
        usable = [name for name in sample.names if name not in sample.unusable]
        points = [name for name in usable if not places[name].kind] or usable
        at = sample.positions[:, sample.index(points)]
        seen = np.isfinite(at[..., 0])
        at = at[seen.any(axis=1)][:, seen.any(axis=0)] if seen.any() else np.zeros((1, 1, 3))
        heights = np.asfortranarray(np.concatenate([at, -at], axis=2))
        self.usual: Floats = np.sort(mean_of_known(heights), axis=0)
        lowest = np.sort(np.fmin.reduce(heights, axis=1), axis=0)[len(heights) // 10]
        self.on_floor: Mask = (lowest > _FLOOR[0]) & (lowest < _FLOOR[1])
        self.travelled: Floats = np.ptp(mean_of_known(heights, axis=1), axis=0)


def _contradicts(standing: Floats | None, heights: _Heights, stated: int) -> bool:
    """Return whether the body stands along +Y or +Z, and cannot be lying on the stated floor.

    Some programs write the same axis into every file, whatever the lab's frame.
    """
    if standing is None:
        return False
    best = int(standing.argmax())
    if best == stated or not _IS_USUAL[best] or standing[best] < _CLEARLY_STANDING:
        return False
    if not _IS_USUAL[stated] and not heights.on_floor[stated]:
        return True
    lowest, highest = heights.usual[0], heights.usual[-1]
    may_lie = lowest[stated] > _FLOOR[0] and highest[stated] < _LYING
    if heights.on_floor[best]:
        return not may_lie or _PRIOR[best] > _PRIOR[stated]
    if _PRIOR[best] > _PRIOR[stated] and (lowest[stated] < _BELOW or highest[stated] > _LYING):
        # The origin is on neither floor, as when it is at a camera.
        return True
    return bool(lowest[stated] < _FLOOR[0] < lowest[best])


def _trunk_and_legs(sample: Sample, roles: Roles) -> Floats | None:
    """Return how well the body stands along each axis. None if the roles cannot show that."""
    levels = [points for level in _LEVELS if (points := points_with(roles, *level))]
    if len(levels) > 1:
        return _above(sample.centre(levels[0]), sample.centre(levels[-1]))
    trunk = landmarks_of(sample.names, tuple(roles.items()), sample.unusable).trunk
    if trunk.upward:
        lower, upper = trunk.upward[0]
        return _above(sample.centre(upper), sample.centre(lower))
    return None


def _without_a_trunk(
    recording: Recording, sample: Sample, roles: Roles, heights: _Heights
) -> Floats:
    """Return the clues from the points' size, their place in the room, and the arms."""
    usual = heights.usual
    size = usual[-1] - usual[0]
    # Points fill a person's height without large holes, and may start at the floor.
    filled = (size < 2.3) & (np.diff(usual, axis=0).max(axis=0, initial=0) < 0.55)
    from_floor = heights.on_floor & (size > np.where(_IS_USUAL, 0.7, 1.3))
    tall = filled * (np.clip(size - 1.1, 0, 0.35) + 0.3 * from_floor)
    at_hand_height = (usual[0] > 0.5) & (usual[-1] < 2.4)
    walked_along = heights.travelled > 2.2
    trust = min(recording.duration / _ARM_SECONDS, 1)
    lower, hanging = _upper_arms(sample, roles)
    arm = trust * np.where(_IS_USUAL, 1, 0.5) * lower
    height = (0.15 + 0.45 * trust) * at_hand_height * _IS_USUAL
    if hanging is not None:
        # An arm that hangs counts in full, however short the recording and unusual the axis.
        arm = np.where(hanging > 0, np.maximum(arm, hanging), arm)
        height = 0.6 * at_hand_height
    clues: Floats = tall + arm + height - 0.6 * walked_along
    if "head" in roles and (chest := points_with(roles, *_LEVELS[0][:3])):
        # Someone who leans has the head in front of the chest, so this is one clue among others.
        clues += 0.5 * _above(sample.centre(roles["head"]), sample.centre(chest))
    return clues


def _upper_arms(sample: Sample, roles: Roles) -> tuple[Floats, Floats | None]:
    """Return how well the elbows are below shoulders and hands, and the share of time they hang."""
    lower, hanging = [], []
    for side in SIDES:
        shoulder, elbow = roles.get(f"{side}_shoulder"), roles.get(f"{side}_elbow")
        if shoulder and elbow:
            top, bottom = sample.centre(shoulder), sample.centre(elbow)
            hand = sample.centre(hand_points(roles, side) or shoulder)
            lower.append(_above((2 * top + hand) / 3, bottom))
            cosines = unit(top - bottom) @ _AXES.T
            hanging.append(np.nan_to_num(mean_of_known(np.interp(cosines, _HANGING, (0, 1)))))
    if not lower:
        return np.zeros(len(_AXES)), None
    return np.mean(lower, axis=0), np.mean(hanging, axis=0)


def _above(upper: Floats, lower: Floats) -> Floats:
    """Return how well one (rows, 3) path is above another: on average, and at its best moment."""
    cosines = unit(upper - lower) @ _AXES.T
    cosines = cosines[~np.isnan(cosines[:, 0])]
    if not len(cosines):
        return np.zeros(len(_AXES))
    clue: Floats = (mean_of_known(cosines) + cosines.max(axis=0)) / 2
    return clue


def _lying(heights: _Heights, standing: Floats) -> Floats:
    """Return the clue for +Z or +Y from a body that lies on their floor, and stands on no other."""
    if heights.on_floor[standing.argmax()]:
        return heights.on_floor * 0.2
    lowest, highest = heights.usual[0], heights.usual[-1]
    flat = (lowest > _FLOOR[0]) & (lowest < _FLOOR[1]) & (highest < 1)
    return np.where(_IS_USUAL & flat, 1.0, 0.0)
