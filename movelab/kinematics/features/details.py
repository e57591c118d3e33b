"""The shape of each hand and foot, and how the hands relate to objects."""

import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Final, NamedTuple

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.point_names import SIDES, Place, digits_of, places_of
from movelab.kinematics.body.roles import Points, Roles, hand_points
from movelab.kinematics.vectors import length, mean_of_known

FINGERS: Final = "fingers"
OBJECTS: Final = "objects"
STAGES: Final = 3
"""Details are given for the beginning, the middle and the end of a segment."""

_SAMPLES_PER_STAGE = 3
_MOST_OBJECT_POINTS = 12
# A name of such words and numbers stands for another marker in each recording.
_UNNAMED = {"unlabeled", "unlabelled", "unidentified", "unnamed", "marker", "point", "new", "m"}


class _Distance(NamedTuple):
    """A channel: the distance between two groups of points, or how far one has moved."""

    name: str
    points: Points
    other_points: Points | None


def segment_details(recording: Recording, body: Body, ends: Floats) -> tuple[list[str], Floats]:
    """Return the channels' names, and their values as (segments, STAGES, channels).

    `ends` is (segments, 2): each one's first and last row.

    The channels are each finger point's distance from the wrist, the thumb's from the fingers,
    each toe's from the knee, each object point's from each hand, and how far that point has moved.
    Values are square roots of metres, so that small distances count; NaN for an unseen point.

    A name begins with `FINGERS` or `OBJECTS`. It is the same in every recording that has the
    point, and does not reveal what the point is called.
    """
    roles = tuple(body.roles_in(recording).items())
    channels = _channels(tuple(recording.point_names), roles, recording.unmeasured | body.virtual)
    values = np.empty((len(ends), STAGES, len(channels)), np.float32)
    if not channels:
        return [], values
    rows = np.linspace(ends[:, 0], ends[:, 1], STAGES * _SAMPLES_PER_STAGE, axis=1)
    positions = recording.positions.take(rows.round().astype(int), axis=0, mode="clip")
    columns = {name: column for column, name in enumerate(recording.point_names)}

    @cache
    def centre(points: Points) -> Floats:
        return mean_of_known(positions[:, :, [columns[name] for name in points]], axis=2)

    for index, (_, points, others) in enumerate(channels):
        origin = centre(points)[:, :1] if others is None else centre(others)
        distances = length(centre(points) - origin).reshape(len(ends), STAGES, -1)
        values[:, :, index] = np.sqrt(mean_of_known(distances, axis=2))
    return [channel.name for channel in channels], values


@lru_cache(maxsize=256)
def _channels(
    names: Points, chosen: tuple[tuple[str, Points], ...], unmeasured: frozenset[str]
) -> list[_Distance]:
    roles = dict(chosen)
    places = {name: place for name, place in places_of(names).items() if name not in unmeasured}
    objects = object_points(places, roles)
    channels = [_Distance(_name(OBJECTS, "moved", places[n]), (n,), None) for n in objects]
    for side in SIDES:
        if (toe := roles.get(f"{side}_toe")) and (knee := roles.get(f"{side}_knee")):
            channels.append(_Distance(f"{FINGERS} {side} toe", toe, knee))
        if hand := hand_points(roles, side):
            channels += [_Distance(_name(OBJECTS, side, places[n]), (n,), hand) for n in objects]
            channels += _fingers(places, side, roles.get(f"{side}_wrist") or hand)
    return list({channel.name: channel for channel in channels}.values())


def object_points(places: Mapping[str, Place], roles: Roles) -> list[str]:
    """Return the named points that are on no part of a body."""
    on_body = {name for points in roles.values() for name in points}
    found = (name for name, place in places.items() if name not in on_body and _is_object(place))
    return sorted(found, key=lambda name: places[name].words)[:_MOST_OBJECT_POINTS]


def _fingers(places: Mapping[str, Place], side: str, wrist: Points) -> list[_Distance]:
    digits = digits_of(places, places[wrist[0]].owner, side)
    thumb, fingers = (tuple(name for name in points if name not in wrist) for points in digits)
    channels = [_Distance(_name(FINGERS, side, places[n]), (n,), wrist) for n in thumb + fingers]
    if thumb and fingers:
        channels.append(_Distance(f"{FINGERS} {side} pinch", thumb, fingers))
    return channels


def _is_object(place: Place) -> bool:
    return not place.part and any(word.isalpha() and word not in _UNNAMED for word in place.words)


def _name(kind: str, what: str, place: Place) -> str:
    # A point may be named after a person, and these names are saved in models that are passed on.
    code = hashlib.sha256(" ".join(place.words).encode(errors="replace")).hexdigest()[:8]
    return f"{kind} {what} {code}"
