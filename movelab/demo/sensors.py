"""What cameras and an inertial suit would make of a moving skeleton."""

from collections.abc import Mapping

import numpy as np

from movelab.core import Recording
from movelab.demo.skeleton import LINKS, Bone, wander

# The bone that each marker is stuck to, and where, in metres. The first eight are the paper's.
_MARKERS = {
    "Shoulder": ("RightShoulder", (0, -0.16, 0.045)),
    "Elbow": ("RightForeArm", (-0.01, 0, 0.035)),
    "Hand top": ("RightHand", (0, -0.085, 0.025)),
    "Hand left": ("RightHand", (0.028, -0.03, 0.025)),
    "Hand right": ("RightHand", (-0.028, -0.03, 0.025)),
    "Back top": ("T8", (-0.09, 0, 0.11)),
    "Back left": ("T8", (-0.11, 0.045, 0.02)),
    "Back right": ("T8", (-0.11, -0.045, 0.02)),
    "Head": ("Head", (0.02, 0, 0.14)),
    "Left shoulder": ("LeftShoulder", (0, 0.16, 0.045)),
    "Left elbow": ("LeftForeArm", (-0.01, 0, 0.035)),
    "Left wrist": ("LeftHand", (0, 0, 0.025)),
    "Sacrum": ("Pelvis", (-0.09, 0, 0.08)),
    "Left hip": ("LeftUpperLeg", (0, 0.07, 0)),
    "Right hip": ("RightUpperLeg", (0, -0.07, 0)),
    "Left knee": ("LeftLowerLeg", (0, 0.05, 0)),
    "Right knee": ("RightLowerLeg", (0, -0.05, 0)),
    "Left ankle": ("LeftFoot", (0, 0.04, 0)),
    "Right ankle": ("RightFoot", (0, -0.04, 0)),
    "Left toe": ("LeftToe", (0.02, 0, 0.02)),
    "Right toe": ("RightToe", (0.02, 0, 0.02)),
}

HAND_LANDMARKS = {
    f"{side}Hand": {
        f"p{side}TopOfHand": (0.0, sign * 0.18, 0.0),
        f"p{side}Pinky": (-0.04, sign * 0.11, 0.0),
        f"p{side}BallHand": (0.035, sign * 0.11, 0.0),
    }
    for side, sign in (("Right", -1), ("Left", 1))
}


def filmed(bones: Mapping[str, Bone], rate: float, rng: np.random.Generator) -> Recording:
    """Markers, each stuck on a little off its place, with jitter and dropouts."""
    positions = np.stack(
        [bones[bone].point(rng.normal(offset, 0.003)) for bone, offset in _MARKERS.values()], 1
    )
    frames = len(positions)
    positions += rng.normal(0, 0.0003, positions.shape)
    for column, (bone, _) in enumerate(_MARKERS.values()):
        # The hand turns its markers away from the cameras most often.
        seconds_between = 15 if bone == "RightHand" else 60
        for start in rng.integers(frames, size=rng.poisson(frames / rate / seconds_between)):
            seconds = min(rng.lognormal(np.log(0.08), 0.6), 0.4)
            positions[start : start + round(seconds * rate), column] = np.nan
    return Recording(positions, list(_MARKERS), rate, first_frame=1, vertical_axis=2)


def suited(bones: Mapping[str, Bone], rate: float, rng: np.random.Generator) -> Recording:
    """Segments with orientations. A suit has no dropouts, but it drifts."""
    from scipy.spatial.transform import Rotation

    positions = np.stack([bone.origin for bone in bones.values()], 1)
    positions += 0.002 * wander(rng, len(positions), rate, 3)[:, None]
    positions += rng.normal(0, 0.0001, positions.shape)
    orientations = {}
    for name, bone in bones.items():
        quaternions = Rotation.from_matrix(bone.axes).as_quat(scalar_first=True)
        quaternions += rng.normal(0, 0.0003, quaternions.shape)
        orientations[name] = quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)
    return Recording(
        positions, list(bones), rate, orientations=orientations, vertical_axis=2, links=LINKS
    )
