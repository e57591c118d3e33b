"""The unit of a file's positions: the stated one, unless it gives the person an absurd size."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from movelab.core import Floats
from movelab.core.problems import Problem

METRE, CENTIMETRE, MILLIMETRE, INCH = 1.0, 0.01, 0.001, 0.0254
_NAMES = {METRE: "metres", CENTIMETRE: "centimetres", MILLIMETRE: "millimetres", INCH: "inches"}
_SPELLINGS = {
    ("mm", "milli"): MILLIMETRE,
    ("cm", "centi"): CENTIMETRE,
    ("dm", "deci"): 0.1,
    ("in",): INCH,
    ("ft", "feet", "foot"): 0.3048,
    ("met",): METRE,
}
# Parts of the names of two joints, and the metres between them in an adult.
_BONES = (
    ("sho|acr|sae", "elb|hle", 0.3),
    ("elb|hle", "wri|wra|rsp", 0.26),
    ("kne|fle", "ank|mal|fal", 0.41),
    ("sho|acr|sae", "asi|ias|hip", 0.47),
)
_NOT_A_PLACE = re.compile("angle|force|moment|power|axis")
# A newborn's bones are a quarter of an adult's, and the nearest wrong unit is a factor of 10 off.
_MOST_BONE_RATIO = 5
# Metres from the points' centre. A whole adult has about 0.5.
_ABSURD_RADIUS, _LARGE_RADIUS, _SMALL_RADIUS, _TINY_RADIUS = 15, 2.5, 0.12, 0.003
# Metres from the origin.
_WIDEST_LAB, _USUAL_LAB, _TINY_LAB = 50, 6, 0.03
_LEAST_EXTENT, _CHILD_RATIO = 0.05, 2
_ROWS, _MANY_ROWS, _MOST_POINTS = 9, 200, 8


def metres_per(unit: str) -> float | None:
    """Return the size of a unit of length, however it is spelled. None for anything else."""
    unit = unit.strip(" []()").lower()
    sizes = (size for names, size in _SPELLINGS.items() if unit.startswith(names))
    return METRE if unit == "m" else next(sizes, None)


def nearest_unit(metres: float) -> float:
    """Return the size of the usual unit that is nearest to so many metres."""
    return min(_NAMES, key=lambda unit: abs(math.log(unit / metres)))


def to_metres(
    positions: Floats, names: Sequence[str], units: Sequence[float | None], warnings: list[str]
) -> None:
    """Convert (frames, points, 3) positions in place. A guess adds a warning.

    `units` are the stated metres a unit, for each point or once for all.
    """
    stated = next(filter(None, units), None)
    if stated and len(set(filter(None, units))) > 1:
        positions *= np.array([(unit or stated) / stated for unit in units], np.float32)[:, None]
    positions *= np.float32(_checked_unit(positions, names, stated, warnings))


def _checked_unit(
    positions: Floats, names: Sequence[str], stated: float | None, warnings: list[str]
) -> float:
    some = positions[:: max(len(positions) // _ROWS, 1)]
    if np.isnan(some).all():
        some = positions[np.isfinite(positions[..., 0]).any(axis=1)][:_ROWS]
    if not some.size:
        return stated or MILLIMETRE
    reach = _quantile(np.abs(some), 0.95)
    first_guess = stated or (METRE if reach < _WIDEST_LAB else MILLIMETRE)
    unit = _plausible_unit(some, tuple(names), first_guess, reach)
    if stated is None:
        warnings.append(_by_size(unit))
    elif unit != stated:
        warning = (
            f"In {_NAMES.get(stated, 'the stated unit')}, the recording would be "
            f"{_ratio(stated / unit)} for a person. It is read as {_NAMES[unit]}."
        )
        warnings.append(Problem(warning, f"read as {_NAMES[unit]}"))
    return unit


def unit_by_size(positions: Floats, names: Sequence[str], warnings: list[str]) -> float:
    """Return the metres per unit if only one of m, cm and mm can be meant, or else 0."""
    seen = positions[np.isfinite(positions[..., 0]).any(axis=1)]
    some = seen[:: max(len(seen) // _MANY_ROWS, 1)]
    extent = np.nanmax(np.diff(np.nanquantile(some, [0.01, 0.99], axis=(0, 1)), axis=0))
    across = np.median(np.max(np.nanmax(some, axis=1) - np.nanmin(some, axis=1), axis=1))
    adult = _unit_from_bones(some, tuple(names))
    fitting = [
        unit
        for unit in (METRE, CENTIMETRE, MILLIMETRE)
        if _LEAST_EXTENT < extent * unit < _WIDEST_LAB and across * unit < _USUAL_LAB
        if not adult or 1 / _CHILD_RATIO < unit / adult < _CHILD_RATIO
    ]
    if len(fitting) != 1:
        return 0
    warnings.append(_by_size(fitting[0]))
    return fitting[0]


def _by_size(unit: float) -> str:
    return f"The file states no unit of length. Going by its size, it is read as {_NAMES[unit]}."


def _ratio(factor: float) -> str:
    times, size = (factor, "large") if factor > 1 else (1 / factor, "small")
    return f"{times:,.0f} times too {size}"


def _plausible_unit(some: Floats, names: tuple[str, ...], unit: float, reach: float) -> float:
    """Return `unit`, or another if that one is absurd. `reach` is the size of the coordinates."""
    middle = (np.isfinite(some[..., 0]).sum(axis=1) - 1) // 2
    centres = np.sort(some, axis=1)[np.arange(len(some)), middle]
    distances = np.linalg.norm(some - centres[:, None], axis=2)
    radius = _quantile(distances[distances > 0], 0.5)
    # A lone marker has no size, and only its distance from the origin tells.
    size = unit * (radius or reach / _WIDEST_LAB)
    if _SMALL_RADIUS < size < _LARGE_RADIUS:
        return unit
    if adult := _unit_from_bones(some, names):
        if 1 / _MOST_BONE_RATIO < unit / adult < _MOST_BONE_RATIO:
            return unit
        return nearest_unit(adult)
    if size > _ABSURD_RADIUS:
        in_centimetres = _SMALL_RADIUS < radius * CENTIMETRE < 1 and reach * CENTIMETRE < _USUAL_LAB
        # A few points are more likely a hand in millimetres than a body in centimetres.
        return CENTIMETRE if in_centimetres and len(names) > _MOST_POINTS else MILLIMETRE
    return METRE if size < _TINY_RADIUS and reach * unit < _TINY_LAB else unit


def _unit_from_bones(some: Floats, names: tuple[str, ...]) -> float:
    """Return the metres per unit that would give the named bones an adult's length, or 0."""
    units = []
    for first, second, metres in _bone_columns(names):
        apart = np.linalg.norm(some[:, first, None] - some[:, None, second], axis=-1)
        # Of the left and the right joint, the nearer is on the same side.
        if length := _quantile(np.fmin.reduce(apart, axis=2), 0.5):
            units.append(metres / length)
    return _quantile(np.array(units), 0.5)


@lru_cache(maxsize=64)
def _bone_columns(names: tuple[str, ...]) -> list[tuple[list[int], list[int], float]]:
    """Return the columns at both ends of each bone that the names show, and its usual length."""
    places = {i: name.lower().rpartition(":")[2] for i, name in enumerate(names)}
    places = {i: name for i, name in places.items() if not _NOT_A_PLACE.search(name)}

    def columns(joint: str) -> list[int]:
        # The joint must start a word, or follow its side.
        start = re.compile(rf"(^|[^a-z])(left|right|[lr])?({joint})")
        return [i for i, name in places.items() if start.search(name)][:_MOST_POINTS]

    bones = [(columns(first), columns(second), metres) for first, second, metres in _BONES]
    return [bone for bone in bones if bone[0] and bone[1] and not set(bone[0]) & set(bone[1])]


def _quantile(values: Floats, share: float) -> float:
    """Return a quantile of the finite values, or 0. NumPy's own is slow for so few."""
    values = np.sort(values[np.isfinite(values)])
    return float(values[int(share * len(values))]) if len(values) else 0.0
