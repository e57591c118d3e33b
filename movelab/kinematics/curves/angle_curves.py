"""Angles of the elbow, shoulder, hip, knee and ankle in degrees, between the centres of joints."""

from dataclasses import replace

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.joint_centres import Joints, hip_centre, pelvis_axes
from movelab.kinematics.body.point_names import SIDES
from movelab.kinematics.body.roles import Points, first_points
from movelab.kinematics.curves.curve import CurveKind, CurveName, Recipe, match_name
from movelab.kinematics.features.posture import pose
from movelab.kinematics.signals.paths import trajectory
from movelab.kinematics.signals.smoothing import smoothed
from movelab.kinematics.vectors import across, angle, cross, dot, unit

# What each joint's angle is called, and the roles that it needs. Of "a|b" the first found is used.
_JOINTS = {
    "elbow": ("flexion", ("shoulder", "elbow", "wrist|hand")),
    "shoulder": ("elevation", ("shoulder", "elbow")),
    "hip": ("flexion", ("hip", "knee")),
    "knee": ("flexion", ("hip", "knee", "foot")),
    "ankle": ("dorsiflexion", ("knee", "foot", "heel|foot", "toe")),
}
# Less than for speed, since more would cut off the peaks of quick joints.
_SMOOTHING_SECONDS = 0.01
_TRUNK_ROLES = ("back", "pelvis", "shoulder", "hip")
# From about this bend on, thigh and shank show the knee's axis better than the pelvis does.
_BENT = np.radians(35)


def _needs(joints: Joints) -> dict[str, list[Points]]:
    """Return the points of each role that an angle needs, for the angles that have them all."""
    angles = {
        f"{side}_{joint}": [
            first_points(joints.groups, *(f"{side}_{role}" for role in need.split("|")))
            for need in needs
        ]
        for joint, (_, needs) in _JOINTS.items()
        for side in SIDES
    }
    return {joint: groups for joint, groups in angles.items() if all(groups)}


def _angle(recording: Recording, body: Body, typed: str) -> Recipe:
    joints = Joints(recording, body)
    needs = _needs(joints)
    joint = match_name(typed, needs, "points for the angle", recording)
    side, part = joint.split("_")
    groups = [*needs[joint], *(joints.pelvis if part in ("hip", "knee") else ())]
    points = tuple(dict.fromkeys(name for group in groups for name in group))
    curve = CurveName(f"angle:{joint}", f"{side.title()} {part} {_JOINTS[part][0]}", "°", points)
    return curve, lambda: np.degrees(_radians(recording, body, joints, joint))


def _radians(recording: Recording, body: Body, joints: Joints, joint: str) -> Floats:
    def path(points: Points) -> Floats:
        return smoothed(trajectory(recording, points), recording.rate, _SMOOTHING_SECONDS)

    side, part = joint.split("_")
    groups = _needs(joints)[joint]
    at = list(map(path, groups))
    pelvis = list(map(path, joints.pelvis)) if part in ("hip", "knee") else []
    if pelvis and f"{side}_hip" not in joints.modelled:
        at[0] = hip_centre(pelvis[0], pelvis[1], pelvis[2], side)
    if part == "ankle":
        radians = np.pi / 2 - angle(at[0] - at[1], at[3] - at[2])
        if groups[2] == groups[1]:
            radians += _standing_slope(at[1], at[3], np.array(body.up))
    elif part in ("hip", "shoulder"):
        axes = pelvis_axes(*pelvis) if pelvis else _trunk_axes(recording, body, joint)
        right, forward, up = np.einsum("fij,fi->jf", axes, at[1] - at[0])
        radians = np.arctan2(forward if part == "hip" else np.hypot(right, forward), -up)
    else:
        upper, lower = unit(at[1] - at[0]), unit(at[2] - at[1])
        radians = angle(upper, lower)
        hips = joints.pelvis[:2] or [joints.groups.get(f"{one}_hip", ()) for one in SIDES]
        if part == "knee" and all(hips):
            radians = _flexion(upper, lower, path(hips[1]) - path(hips[0]))
    return radians


def _trunk_axes(recording: Recording, body: Body, joint: str) -> Floats:
    # The other limbs do not change the trunk's axes, and would take most of the time.
    wanted = (*_TRUNK_ROLES, joint.replace("hip", "knee").replace("shoulder", "elbow"))
    roles = {role: points for role, points in body.roles.items() if role.endswith(wanted)}
    return pose(recording, replace(body, roles=roles)).axes


def _flexion(thigh: Floats, shank: Floats, rightward: Floats) -> Floats:
    """Return the (frames,) radians of bend about the knee's axis, from (frames, 3) directions.

    A straight leg has a sideways bend too, and markers on its outside add to that.
    """
    weight = (angle(thigh, shank)[:, None] / _BENT) ** 4
    normal = unit(cross(shank, thigh))
    rightward = unit(across(rightward, thigh))
    # In mirrored data, the knee bends the other way about the line between the hips.
    mirrored = np.nansum(dot(normal, rightward)[weight[:, 0] > 1]) < 0
    axis = unit(rightward * (-1 if mirrored else 1) + weight * normal)
    radians: Floats = np.arctan2(dot(cross(shank, thigh), axis), dot(thigh, shank))
    return radians


def _standing_slope(ankle: Floats, toe: Floats, up: Floats) -> float:
    """Return the radians by which the line from the ankle to the toe falls on a standing foot.

    Without a point on the heel that line stands in for the sole, which is level.
    """
    slopes = angle(toe - ankle, up) - np.pi / 2
    seen = np.flatnonzero(np.isfinite(slopes))
    lowest = seen[np.argsort(ankle[seen] @ up)[: len(seen) // 2 + 1]]
    return float(np.median(slopes[lowest])) if len(seen) else 0.0


ANGLE = CurveKind("angle:left_knee", lambda data, body: _needs(Joints(data, body)), _angle)
