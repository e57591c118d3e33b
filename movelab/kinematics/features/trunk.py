"""The frame of the trunk. Where no trunk was recorded, the limbs' mean place is used instead."""

from collections.abc import Iterable, Mapping
from functools import reduce

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.landmarks import Arrow, Landmarks
from movelab.kinematics.body.roles import Points
from movelab.kinematics.signals.missing import bridged
from movelab.kinematics.signals.paths import centre_of
from movelab.kinematics.vectors import (
    across,
    cross,
    dot,
    frame_from,
    length,
    mean_of_known,
    seen_from,
    unit,
)

# Metres from the skin of the upper back to the line between the shoulders.
_BACK_DEPTH = 0.1
# Long enough to hold several movements, short enough to follow a person about the room.
_STANCE_SECONDS = 20.0


def trunk_frame(
    recording: Recording, marks: Landmarks, at: Mapping[Points, Floats], up: Floats
) -> tuple[Floats, Floats]:
    """Return the origin (frames, 3) and the axes (frames, 3, 3) in the lab.

    The columns of the axes are right, forward and up.
    `at` holds the (frames, 3) centre of each group of `marks`.
    """
    trunk, frames = marks.trunk, recording.frames
    window = _STANCE_SECONDS * recording.rate
    upward = _direction(trunk.upward, at)
    rightward = _direction(trunk.rightward, at)
    if upward is None and trunk.plate:
        upward, rightward = _from_plate(marks, at, up, rightward)
    if rightward is None:
        rightward = _stance(marks, at, up, window)
    axes = frame_from(np.broadcast_to(rightward, (frames, 3)), up if upward is None else upward)
    if trunk.origins:
        origin = reduce(_patched, (at[group] for group in trunk.origins))
    elif marks.roles:
        limbs = np.stack([at[group] for group in marks.roles.values()], axis=1)
        origin = _running_mean(centre_of(limbs), window)
    else:
        origin = np.zeros((frames, 3))
    if trunk.on_skin:
        origin = origin + _BACK_DEPTH * axes[:, :, 1]
    return origin, axes


def _direction(arrows: Iterable[Arrow], at: Mapping[Points, Floats]) -> Floats | None:
    """Return (frames, 3) along the best arrow that is seen."""
    directions = [unit(at[head] - at[tail]) for tail, head in arrows]
    return _interpolated(reduce(_patched, directions)) if directions else None


def _patched(values: Floats, substitute: Floats) -> Floats:
    """Return `values` with gaps filled from a substitute, which is shifted to meet them."""
    if not np.isnan(values).any():
        return values
    offset = np.nan_to_num(bridged(values - substitute))
    return np.where(np.isnan(values), substitute + offset, values)


def _interpolated(values: Floats) -> Floats | None:
    """Return (frames, 3) with gaps filled by straight lines, or None if all are NaN."""
    lost = np.isnan(values)
    return None if lost.all() else bridged(values) if lost.any() else values


def _from_plate(
    marks: Landmarks, at: Mapping[Points, Floats], up: Floats, rightward: Floats | None
) -> tuple[Floats | None, Floats | None]:
    """Return up and right, fixed to three markers on the back.

    Up is what points up on average. Forward is the side of their plane that the shoulder or,
    failing that, the hand suggests.
    """
    first, second, third = (at[name,] for name in marks.trunk.plate)
    plate = frame_from(third - first, second - first)

    def fixed(direction: Floats) -> Floats | None:
        return _interpolated(plate @ mean_of_known(seen_from(plate, direction)))

    upward = fixed(np.broadcast_to(up, first.shape))
    normal = plate[:, :, 1]
    if upward is None:
        return None, rightward
    if rightward is not None:
        facing = unit(cross(upward, rightward))
        # Markers on both chest and back do not lie in a plane that faces forward.
        if abs(mean_of_known(dot(facing, normal))) < 0.7:
            return upward, fixed(unit(rightward))
    elif marks.hands:
        facing = at[marks.roles[f"{next(iter(marks.hands))}_hand"]] - first
    else:
        return upward, None
    forward = normal * np.copysign(1, mean_of_known(dot(facing, normal)))
    return upward, _interpolated(cross(forward, upward))


def _stance(marks: Landmarks, at: Mapping[Points, Floats], up: Floats, window: float) -> Floats:
    """Return right for a body without a trunk: from its left limb to its right, or a lab axis."""
    for kind in ("elbow", "hand", "knee", "foot"):
        left, right = marks.roles.get(f"left_{kind}"), marks.roles.get(f"right_{kind}")
        if left and right:
            apart = _interpolated(_running_mean(across(at[right] - at[left], up), window))
            if apart is not None and length(apart).min() > 0:
                return apart
    return np.array([0, 1, 0] if abs(up[0]) > 0.9 else [1, 0, 0], up.dtype)


def _running_mean(values: Floats, window: float) -> Floats:
    """Return the mean of (frames, 3) over `window` rows around each row."""
    frames, size = len(values), int(window) + 1
    if frames <= size:
        return np.tile(mean_of_known(values), (frames, 1))
    known = ~np.isnan(values[:, :1])
    sums = np.cumsum(np.hstack([np.where(known, values, 0), known]), axis=0, dtype=float)
    sums = sums[size:] - sums[:-size]
    means = sums[:, :3] / np.where(sums[:, 3:] > 0.5, sums[:, 3:], np.nan)
    padded: Floats = np.pad(means, ((size // 2, size - size // 2), (0, 0)), mode="edge")
    return padded
