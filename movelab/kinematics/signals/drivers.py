"""Drivers: the parts of the body whose movement is cut into segments."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

import numpy as np

from movelab.core import Floats, MovelabError, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.point_names import SIDES
from movelab.kinematics.body.roles import Points, Roles, first_points, named_roles
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.signals.paths import trajectory
from movelab.kinematics.vectors import dot, frame_from, mean_of_known, seen_from

POINT: Final = "point:"


@dataclass(frozen=True)
class Driver:
    """One line of `DRIVERS`.

    Attributes:
        title: Its name in the window.
        parts: What it follows. Each part lists roles, and the first that the body has is used.
            "{side}" stands for the side of the working hand.
        instead: The driver for a body that has none of the parts. None is what moves most.
        on_trunk: Whether the path is seen from the trunk, and not from the laboratory.
        averaged: Whether its speed is the parts' root mean square, and not their root sum.
    """

    title: str
    parts: tuple[tuple[str, ...], ...]
    instead: str | None = "hand"
    on_trunk: bool = False
    averaged: bool = False


_HAND = ("{side}_hand", "{side}_wrist")
_LEFT_HAND, _RIGHT_HAND = ((f"{side}_hand", f"{side}_wrist") for side in SIDES)
# The toe comes first, since the ankle starts to move well before the foot leaves the floor.
_LEFT_FOOT, _RIGHT_FOOT = (
    tuple(f"{side}_{role}" for role in ("toe", "foot", "heel", "knee")) for side in SIDES
)
_WHOLE_BODY = (
    ("head",),
    ("back", "{side}_shoulder"),
    ("pelvis", "{side}_hip"),
    *((f"{side}_hand", f"{side}_wrist", f"{side}_elbow") for side in SIDES),
    _LEFT_FOOT,
    _RIGHT_FOOT,
)

DRIVERS: Final[Mapping[str, Driver]] = {
    "hand": Driver("Working hand", (_HAND,), "both"),
    "left": Driver("Left hand", (_LEFT_HAND,), "both"),
    "right": Driver("Right hand", (_RIGHT_HAND,), "both"),
    "both": Driver("Both hands", (_LEFT_HAND, _RIGHT_HAND), None),
    "hand-on-trunk": Driver("Hand relative to the trunk", (_HAND,), on_trunk=True),
    "left-foot": Driver("Left foot", (_LEFT_FOOT,), "feet"),
    "right-foot": Driver("Right foot", (_RIGHT_FOOT,), "feet"),
    "feet": Driver("Both feet", (_LEFT_FOOT, _RIGHT_FOOT)),
    "body": Driver("Whole body", _WHOLE_BODY, averaged=True),
}


@dataclass(frozen=True)
class Followed:
    """What a driver follows in one recording.

    Attributes:
        groups: Groups of points, at least one. Each group's centre is followed.
        is_substitute: Whether the recording lacks what was asked for, so something else is used.
    """

    groups: tuple[Points, ...]
    is_substitute: bool = False


def driver_title(driver: str) -> str:
    """Return a driver's name for the window, such as "Left foot" or the name of its point."""
    return DRIVERS[driver].title if driver in DRIVERS else driver.removeprefix(POINT)


def driving_points(recording: Recording, body: Body, driver: str = "hand") -> tuple[Points, ...]:
    """Return the groups of points that a driver follows. See `followed`."""
    return followed(recording, body, driver).groups


def followed(recording: Recording, body: Body, driver: str = "hand") -> Followed:
    """Return what a driver follows. `driver` is a key of `DRIVERS`, or "point:<name>".

    A recording that lacks a point gets the same part of the body. One that lacks a hand or a foot
    gets the other one. If that is missing too, it gets the working hand, or else what moves most.
    """
    roles = body.roles_in(recording)
    if driver.startswith(POINT):
        name = driver.removeprefix(POINT)
        if point := body.point_in(recording, name):
            return Followed((point,))
        its_roles = tuple(role for found in named_roles((name,), frozenset()) for role in found)
        chosen = Driver(name, (its_roles,))
    elif driver in DRIVERS:
        chosen = DRIVERS[driver]
    else:
        raise MovelabError(f"Expected {', '.join(DRIVERS)} or point:NAME, got {driver!r}.")
    asked = DRIVERS.get(driver)
    while not (groups := _groups(chosen, roles, body.side)):
        if chosen.instead is None:
            return Followed(_moving_most(recording, body), is_substitute=True)
        chosen = DRIVERS[chosen.instead]
    return Followed(groups, is_substitute=chosen is not asked)


def driver_paths(recording: Recording, body: Body, driver: str = "hand") -> list[Floats]:
    """Return a (frames, 3) path in metres for each group of a driver, NaN in long gaps.

    Side by side they are one path, whose speed is the driver's.
    """
    found = followed(recording, body, driver)
    paths = [trajectory(recording, points) for points in found.groups]
    if found.is_substitute or driver not in DRIVERS:
        return paths
    if DRIVERS[driver].on_trunk:
        paths = [_seen_from_trunk(path, recording, body) for path in paths]
    return [path / math.sqrt(len(paths)) for path in paths] if DRIVERS[driver].averaged else paths


def _groups(driver: Driver, roles: Roles, side: str) -> tuple[Points, ...]:
    parts = ([role.format(side=side) for role in part] for part in driver.parts)
    return tuple(filter(None, (first_points(roles, *part) for part in parts)))


def _moving_most(recording: Recording, body: Body) -> tuple[Points, ...]:
    """Return the part or point that moves most. If it is a foot, both, so that each step counts."""
    sample, roles = Sample(recording), body.roles_in(recording)
    points = [(name,) for name in body.points or sample.names if name not in sample.unusable]

    def mean_square(group: Points) -> float:
        # Squared, because in walking all parts cover the same distance, but the feet in bursts.
        steps = mean_of_known(sample.steps[:, sample.index(group)], axis=1)
        return float(np.nan_to_num(mean_of_known(dot(steps, steps))))

    most = max(list(roles.values()) or points or [sample.names[:1]], key=mean_square)
    on_feet = (roles.get(f"{side}_{part}") for side in SIDES for part in ("foot", "heel", "toe"))
    return _groups(DRIVERS["feet"], roles, "") if most in on_feet else (most,)


def _seen_from_trunk(path: Floats, recording: Recording, body: Body) -> Floats:
    """Return a path on axes that move and turn with the trunk, as far as its points show that."""
    roles = body.roles_in(recording)
    chest = first_points(roles, "back", f"{body.side}_shoulder", "pelvis", "head")
    if not chest:
        return path
    origin = trajectory(recording, chest)
    for kind in ("shoulder", "hip"):
        left, right = (roles.get(f"{side}_{kind}") for side in SIDES)
        if left and right:
            sideways = trajectory(recording, left) - trajectory(recording, right)
            pelvis = roles.get("pelvis", chest)
            up = np.array(body.up) if pelvis == chest else origin - trajectory(recording, pelvis)
            return seen_from(frame_from(sideways, up), path - origin)
    return path - origin
