"""The table of the kinds of curve, and the functions that look a key up in it."""

import re
from contextlib import suppress
from typing import Final

from movelab.core import ReadError, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.curves import angle_curves, file_curves, point_curves
from movelab.kinematics.curves.curve import Curve, CurveError, CurveKind, CurveName, Recipe

CURVE_KINDS: Final[dict[str, CurveKind]] = {
    "angle": angle_curves.ANGLE,
    "speed": point_curves.SPEED,
    "height": point_curves.HEIGHT,
    "distance": point_curves.DISTANCE,
    "model": file_curves.MODEL,
    "analog": file_curves.ANALOG,
    "envelope": file_curves.ENVELOPE,
    "acceleration": point_curves.ACCELERATION,
    "position": point_curves.POSITION,
}

_SIDE_WORDS = re.compile(r"left|right|Left|Right|LEFT|RIGHT|(?<![A-Za-z])[LRlr]|[LR](?![A-Za-z])")
_OPPOSITE = {"left": "right", "right": "left", "l": "r", "r": "l"}


def offered_curves(recording: Recording, body: Body) -> list[CurveName]:
    """Return the names of a recording's curves. Of the distances, only the usual are listed."""
    names: list[CurveName] = []
    for kind in CURVE_KINDS.values():
        # The cache keeps the points while the file is away, but not the file's other signals.
        with suppress(ReadError):
            names += [kind.find(recording, body, what)[0] for what in kind.offer(recording, body)]
    return names


def find_curve(recording: Recording, body: Body, key: str) -> CurveName:
    """Return the name of the curve that a typed key means, with the key in its standard spelling.

    Raises `CurveError` if the key is malformed, or the recording lacks what the curve needs.
    """
    return _recipe(recording, body, key)[0]


def compute_curve(recording: Recording, body: Body, key: str) -> Curve:
    """Return the curve that a typed key means. Raises `CurveError` as `find_curve` does."""
    name, compute = _recipe(recording, body, key)
    values = compute()
    # Every curve lasts as long as its recording, so its length gives its rate.
    rate = recording.rate * len(values) / recording.frames
    return Curve(name.key, name.title, name.unit, rate, values)


def _recipe(recording: Recording, body: Body, key: str) -> Recipe:
    kind, _, what = key.partition(":")
    if kind.strip().lower() not in CURVE_KINDS or not what.strip():
        examples = ", ".join(known.example for known in CURVE_KINDS.values())
        raise CurveError(f"“{key}” is not a curve. Write it like one of these: {examples}.")
    return CURVE_KINDS[kind.strip().lower()].find(recording, body, what)


def other_side(recording: Recording, body: Body, key: str) -> CurveName | None:
    """Return the same curve for the other side of the body, or None if there is none."""
    if key.startswith("distance:"):
        return None
    for found in _SIDE_WORDS.finditer(key, key.find(":") + 1):
        swapped = key[: found.start()] + _OPPOSITE[found[0].lower()] + key[found.end() :]
        with suppress(CurveError, ReadError):
            return find_curve(recording, body, swapped)
    return None


def side_of(key: str, other_key: str) -> str:
    """Return "left" or "right" for a key, given the key of the same curve on the other side."""
    # They first differ where one says "left" or "L", and that comes before "right" or "R".
    return "left" if key.lower() < other_key.lower() else "right"
