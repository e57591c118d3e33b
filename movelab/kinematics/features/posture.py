"""The body's points and hands in the frame of its trunk."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.landmarks import landmarks_of
from movelab.kinematics.body.sampling import columns_of
from movelab.kinematics.features.hands import hand_axes
from movelab.kinematics.features.trunk import trunk_frame
from movelab.kinematics.signals.gaps import fill_gaps
from movelab.kinematics.signals.paths import centre_of
from movelab.kinematics.signals.smoothing import smoothed
from movelab.kinematics.vectors import seen_from


@dataclass(frozen=True)
class Pose:
    """A body over time, smoothed and with gaps filled. NaN where a point was lost for long.

    Attributes:
        origin: (frames, 3) place of the trunk's frame in the lab, between the shoulders.
        axes: (frames, 3, 3) whose columns are the frame's x (right), y (forward) and z (up) in
            the lab, so that `lab = origin + axes @ position`.
        positions: By role, (frames, 3) in that frame. A missing hand is replaced by its wrist.
        hand_axes: By side, (frames, k, 3) unit directions in that frame: towards the fingers
            and, where the points tell (k = 2), towards the thumb.
        rate: Rows per second.
    """

    origin: Floats
    axes: Floats
    positions: Mapping[str, Floats]
    hand_axes: Mapping[str, Floats]
    rate: float


def pose(recording: Recording, body: Body) -> Pose:
    """Return a body's roles in the frame of its trunk. See `trunk_frame` if it has none."""
    names, roles = tuple(recording.point_names), tuple(body.roles_in(recording).items())
    marks = landmarks_of(names, roles, recording.unmeasured)
    filled = fill_gaps(recording, marks.points)
    columns = columns_of(marks.points)
    if unseen := {name for name in columns if np.isnan(filled[:, columns[name], 0]).all()}:
        marks = landmarks_of(names, roles, recording.unmeasured | unseen)
    centres = np.empty((recording.frames, len(marks.groups), 3), filled.dtype, order="F")
    for index, group in enumerate(marks.groups):
        centres[:, index] = centre_of(filled[:, [columns[name] for name in group]])
    centres = smoothed(centres, recording.rate)
    at = dict(zip(marks.groups, centres.swapaxes(0, 1), strict=True))
    origin, axes = trunk_frame(recording, marks, at, np.array(body.up, centres.dtype))
    positions = {role: seen_from(axes, at[group] - origin) for role, group in marks.roles.items()}
    in_lab = {side: hand_axes(recording, marks, at, side) for side in marks.hands}
    hands = {side: seen_from(axes[:, None], one) for side, one in in_lab.items() if one is not None}
    return Pose(origin, axes, positions, hands, recording.rate)
