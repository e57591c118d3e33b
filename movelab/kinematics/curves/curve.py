"""A curve, its name, and what a kind of curve must provide."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple, TypeAlias

from movelab.core import Floats, MovelabError, Recording
from movelab.kinematics.body.body_guess import Body


class CurveError(MovelabError):
    """A key that names no curve, or a curve that a recording does not have."""


class CurveName(NamedTuple):
    """What is known of a curve before it is computed.

    Attributes:
        key: What people type and projects store, such as "angle:left_knee".
        title: Such as "Left knee flexion".
        unit: Such as "m/s" or "°". Empty if the file states none.
        points: The points that the curve is computed from.
    """

    key: str
    title: str
    unit: str
    points: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Curve:
    """One value over time. `values` is (samples,), NaN where missing, in `unit`.

    Sample `i` is at `i / rate` seconds from row 0 of the recording.
    """

    key: str
    title: str
    unit: str
    rate: float
    values: Floats

    def between(self, start: float, stop: float) -> Floats:
        """Return the values from `start` up to but without `stop`, both in seconds."""
        return self.values[max(round(start * self.rate), 0) : max(round(stop * self.rate), 0)]


Recipe: TypeAlias = tuple[CurveName, Callable[[], Floats]]
"""A curve's name, and the function that computes its values over the whole recording."""


class CurveKind(NamedTuple):
    """One kind of curve.

    Attributes:
        example: A key of this kind, for help texts.
        offer: Lists what may follow the colon for a recording and its body.
        find: Takes those two and what was typed after the colon. It may raise `CurveError`.
    """

    example: str
    offer: Callable[[Recording, Body], Iterable[str]]
    find: Callable[[Recording, Body, str], Recipe]


def match_name(typed: str, names: Iterable[str], what: str, recording: Recording) -> str:
    """Return the one of `names` that was typed. Letter case and spaces for `_` do not matter.

    Raises `CurveError` with the nearest names if there is none. `what` says what the names are.
    """
    known = list(names)
    if typed in known:
        return typed
    simple = {_simplified(name): name for name in reversed(known)}
    if (found := simple.get(_simplified(typed))) is not None:
        return found
    near = [simple[name] for name in get_close_matches(_simplified(typed), simple)] or known[:8]
    advice = f" It has, for example: {', '.join(near)}." if near else ""
    raise CurveError(f"{recording.name or 'The recording'} has no {what} “{typed}”.{advice}")


def _simplified(name: str) -> str:
    return "_".join(name.casefold().split())
