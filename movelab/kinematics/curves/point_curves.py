"""Position, height, speed and acceleration of a point, and the distance between two.

A point is named as in the file, by its role (`left_foot`), or as `hand` for the working hand. A
role with several points stands for their centre, and works across marker sets.
"""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from movelab.core import Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.point_names import SIDES
from movelab.kinematics.body.roles import Points, hand_points
from movelab.kinematics.curves.curve import CurveError, CurveKind, CurveName, Recipe, match_name
from movelab.kinematics.signals.paths import trajectory, velocity
from movelab.kinematics.signals.smoothing import derivative
from movelab.kinematics.vectors import length

AXES = ("x", "y", "z")
_WORKING_HAND = "hand"
_FAR_ENDS = ("head", "pelvis", "left_hand", "right_hand", "left_foot", "right_foot")


def named_points(recording: Recording, body: Body) -> dict[str, Points]:
    """Return the points that each name stands for: the roles first, then the file's own names."""
    roles = body.roles_in(recording)
    hands = {f"{side}_hand": hand_points(roles, side) for side in SIDES}
    groups = {_WORKING_HAND: hands[f"{body.side}_hand"], **roles, **hands}
    own = {name: (name,) for name in recording.point_names if name not in recording.unmeasured}
    return {name: points for name, points in groups.items() if points} | own


def split_axis(text: str) -> tuple[str, int]:
    """Return the name and the axis (0 to 2) in a text such as "RHEE:z"."""
    name, colon, axis = text.rpartition(":")
    if not colon or axis.strip().lower() not in AXES:
        raise CurveError(f"Say which axis of “{text}” is meant: add :x, :y or :z.")
    return name, AXES.index(axis.strip().lower())


def _find(recording: Recording, body: Body, typed: str) -> tuple[str, str, Points]:
    """Return a point's name in keys, its name in titles, and the points that it stands for."""
    if typed in recording.point_names and typed not in recording.unmeasured:
        return typed, typed, (typed,)
    known = named_points(recording, body)
    # Without a prefix, a name means this person's point in every recording.
    prefixed = body.point_in(recording, typed) if body.person and typed not in known else ()
    if prefixed and prefixed[0].endswith(typed):
        return typed, typed, prefixed
    name = match_name(typed, known, "point", recording)
    role = "working hand" if name == _WORKING_HAND else name.replace("_", " ")
    return name, name if name in recording.point_names else f"the {role}", known[name]


def _position(recording: Recording, body: Body, text: str) -> Recipe:
    typed, axis = split_axis(text)
    name, title, points = _find(recording, body, typed)
    letter = AXES[axis]
    curve = CurveName(f"position:{name}:{letter}", f"Position of {title}, {letter}", "m", points)
    return curve, lambda: trajectory(recording, points)[:, axis].copy()


def _height(recording: Recording, body: Body, typed: str) -> Recipe:
    name, title, points = _find(recording, body, typed)
    curve = CurveName(f"height:{name}", f"Height of {title}", "m", points)
    return curve, lambda: trajectory(recording, points) @ np.array(body.up)


def _speed(recording: Recording, body: Body, typed: str) -> Recipe:
    name, title, points = _find(recording, body, typed)
    curve = CurveName(f"speed:{name}", f"Speed of {title}", "m/s", points)
    return curve, lambda: length(velocity(recording, points))


def _acceleration(recording: Recording, body: Body, typed: str) -> Recipe:
    name, title, points = _find(recording, body, typed)
    curve = CurveName(f"acceleration:{name}", f"Acceleration of {title}", "m/s²", points)
    return curve, lambda: length(derivative(velocity(recording, points), recording.rate))


def _distance(recording: Recording, body: Body, text: str) -> Recipe:
    # A point's own name may hold a comma, so each comma is tried.
    pairs = [(text[:at], text[at + 1 :]) for at, letter in enumerate(text) if letter == ","]
    if not pairs:
        raise CurveError("A distance needs two points, as in distance:left_hand,right_hand.")
    known = named_points(recording, body)
    pair = max(pairs, key=lambda pair: (pair[0] in known) + (pair[1] in known))
    names, titles, (one, other) = zip(*(_find(recording, body, end) for end in pair), strict=True)
    title = f"Distance from {' to '.join(titles)}"
    curve = CurveName(f"distance:{','.join(names)}", title, "m", one + other)
    return curve, lambda: length(trajectory(recording, one) - trajectory(recording, other))


def _usual_pairs(recording: Recording, body: Body) -> Iterator[str]:
    """Any two points have a distance, but a list of all pairs would be too long to read."""
    known = named_points(recording, body)
    return map(",".join, combinations([role for role in _FAR_ENDS if role in known], 2))


def _points_and_axes(recording: Recording, body: Body) -> Iterator[str]:
    return map(":".join, product(named_points(recording, body), AXES))


SPEED = CurveKind("speed:right_hand", named_points, _speed)
ACCELERATION = CurveKind("acceleration:left_foot", named_points, _acceleration)
HEIGHT = CurveKind("height:pelvis", named_points, _height)
POSITION = CurveKind("position:RHEE:z", _points_and_axes, _position)
DISTANCE = CurveKind("distance:left_hand,right_hand", _usual_pairs, _distance)
