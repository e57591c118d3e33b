"""Joint angles, and the features of Gutzeit (ICPRAM 2021)."""

import numpy as np

from movelab.core import Floats
from movelab.kinematics.body.point_names import SIDES
from movelab.kinematics.features.posture import Pose
from movelab.kinematics.signals.smoothing import derivative
from movelab.kinematics.vectors import angle, length

_ARM_ROLES = tuple(f"{side}_{kind}" for side in SIDES for kind in ("hand", "elbow", "shoulder"))


def joint_angles(pose: Pose) -> dict[str, Floats]:
    """Return (frames,) radians for each elbow, shoulder, knee and hip whose points are there.

    Each is the angle between the two lines that meet at the joint, so a straight elbow or knee
    is pi. The shoulder's and the hip's second line runs to the trunk's origin.
    """
    at, angles = dict(pose.positions), {}
    if "back" in at or ("left_shoulder" in at and "right_shoulder" in at):
        at["trunk"] = np.zeros_like(pose.origin)
    for side in SIDES:
        wrist = f"{side}_wrist" if f"{side}_wrist" in at else f"{side}_hand"
        for first, joint, last in (
            (f"{side}_shoulder", f"{side}_elbow", wrist),
            (f"{side}_hip", f"{side}_knee", f"{side}_foot"),
            ("trunk", f"{side}_shoulder", f"{side}_elbow"),
            ("trunk", f"{side}_hip", f"{side}_knee"),
        ):
            if {first, joint, last} <= at.keys():
                angles[joint] = angle(at[first] - at[joint], at[last] - at[joint])
    return angles


def paper_channels(pose: Pose) -> dict[str, Floats]:
    """Return the paper's features by name, each (frames,), for the arms that were recorded.

    With `right` for either side:
        right_hand_x, _y, _z, right_hand_speed: m and m/s; the same for elbow and shoulder.
        right_hand_along_x, _y, _z and right_hand_thumb_x, _y, _z: the hand's orientation.
        right_elbow_angle, right_elbow_angle_velocity: rad and rad/s; the same for shoulder.
    A body without a hand gives these channels for the roles and joints that it has.
    """
    handed = any(f"{side}_hand" in pose.positions for side in SIDES)
    roles = [role for role in pose.positions if role in _ARM_ROLES or not handed]
    channels: dict[str, Floats] = {}

    def add_vector(name: str, vector: Floats) -> None:
        channels[f"{name}_x"], channels[f"{name}_y"], channels[f"{name}_z"] = vector.T

    for role in roles:
        add_vector(role, pose.positions[role])
        channels[f"{role}_speed"] = length(derivative(pose.positions[role], pose.rate))
    for side, axes in pose.hand_axes.items():
        for name, direction in zip(("along", "thumb"), axes.swapaxes(0, 1), strict=False):
            add_vector(f"{side}_hand_{name}", direction)
    for joint, values in joint_angles(pose).items():
        if joint in roles:
            channels[f"{joint}_angle"] = values
            channels[f"{joint}_angle_velocity"] = derivative(values, pose.rate)
    return channels
