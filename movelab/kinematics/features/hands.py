"""How a hand is turned. Markers and orientation sensors give the same two directions."""

from collections.abc import Mapping

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.landmarks import Landmarks
from movelab.kinematics.body.roles import Points
from movelab.kinematics.signals.smoothing import smoothed
from movelab.kinematics.vectors import across, mean_of_known, rotation_matrices, seen_from, unit


def hand_axes(
    recording: Recording, marks: Landmarks, at: Mapping[Points, Floats], side: str
) -> Floats | None:
    """Return (frames, k, 3) unit vectors in the lab, or None if the points do not show them.

    The first points towards the fingers. The second, if it is known, points towards the thumb.
    """
    hand = marks.hands[side]
    points = marks.roles[f"{side}_hand"] + marks.roles.get(f"{side}_wrist", ())
    turned = next((name for name in points if name in recording.orientations), None)
    if turned is not None:
        along, thumbward = _from_orientation(recording, marks, at, side, turned)
    elif hand.along is None:
        return None
    else:
        along = at[hand.along[1]] - at[hand.along[0]]
        if hand.thumbward is None:
            return unit(along)[:, None]
        thumbward = at[hand.thumbward[1]] - at[hand.thumbward[0]]
    along = unit(along)
    return np.stack([along, unit(across(thumbward, along))], axis=1)


def _from_orientation(
    recording: Recording, marks: Landmarks, at: Mapping[Points, Floats], side: str, name: str
) -> tuple[Floats, Floats]:
    """Return the two of a segment's own axes that point towards the fingers and the thumb.

    Skeletons give a hand the axes of its forearm, so the forearm shows which one runs along it.
    A point on the thumb's side shows the other. Without one, the thumb is taken to point forward
    in the rest pose: Xsens' x, with the arms along y or z, and BVH's z, with the arms along x.
    """
    axes = rotation_matrices(recording.orientations[name])
    along = np.array([0, -1.0 if side == "right" else 1.0, 0])
    if elbow := marks.roles.get(f"{side}_elbow"):
        forearm = recording.orientations.get(elbow[0])
        end = marks.roles.get(f"{side}_wrist") or marks.roles[f"{side}_hand"]
        frame = axes if forearm is None else rotation_matrices(forearm)
        along = _nearest_axis(mean_of_known(seen_from(frame, at[end] - at[elbow])), along)
    thumbward = np.eye(3)[2 if along[0] else 0]
    if arrow := marks.hands[side].thumbward:
        local = across(mean_of_known(seen_from(axes, at[arrow[1]] - at[arrow[0]])), along)
        thumbward = _nearest_axis(local, thumbward)
    directions = smoothed(axes @ np.stack([along, thumbward], axis=1), recording.rate)
    return directions[:, :, 0], directions[:, :, 1]


def _nearest_axis(direction: Floats, otherwise: Floats) -> Floats:
    if not np.abs(direction).max() > 0:
        return otherwise
    axis: Floats = np.eye(3)[np.abs(direction).argmax()] * np.sign(direction)
    return axis
