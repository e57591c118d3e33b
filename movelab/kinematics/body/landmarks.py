"""Which groups of points fix the trunk's frame and the hands' axes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from movelab.kinematics.body.point_names import SIDES, Place, digits_of, places_of
from movelab.kinematics.body.roles import Points, Roles, hand_points
from movelab.kinematics.body.vocabulary import HELPER, LITTLE_SIDE, THUMB_SIDE, TOP

Arrow: TypeAlias = tuple[Points, Points]
"""From the centre of one group of points to the centre of another."""


@dataclass(frozen=True)
class Trunk:
    """What fixes the trunk's frame. Each tuple holds alternatives, best first.

    Attributes:
        origins: Groups at the top of the trunk, or else near it.
        rightward, upward: Arrows along the frame's x and z.
        plate: Three markers on the trunk whose names do not say how they lie.
        on_skin: The first origin is on the surface of the back, not between the shoulders.
    """

    origins: tuple[Points, ...]
    rightward: tuple[Arrow, ...]
    upward: tuple[Arrow, ...]
    plate: Points
    on_skin: bool


@dataclass(frozen=True)
class Hand:
    """Arrows towards the fingers and towards the thumb, where the points give them."""

    along: Arrow | None
    thumbward: Arrow | None


@dataclass(frozen=True)
class Landmarks:
    """The points that a pose is computed from.

    Attributes:
        roles: The usable points of each role. A wrist is used for a missing hand.
        hands: By side, the arrows that give the hand's axes.
        points: All points that any group has.
        groups: All groups of points.
    """

    roles: Roles
    trunk: Trunk
    hands: Mapping[str, Hand]
    points: Points
    groups: tuple[Points, ...]


@lru_cache(maxsize=256)
def landmarks_of(
    names: Points, chosen: tuple[tuple[str, Points], ...], unusable: frozenset[str]
) -> Landmarks:
    """Return the groups of points that fix the trunk's frame and the hands' axes.

    `chosen` holds (role, points) pairs, and `unusable` the points to leave out.
    """
    places = {name: place for name, place in places_of(names).items() if name not in unusable}
    roles = {role: kept for role, points in chosen if (kept := _those(points, places.__contains__))}
    trunk = _trunk(roles, places)
    hands = {side: _hand(roles, places, side) for side in SIDES if hand_points(roles, side)}
    roles |= {f"{side}_hand": hand_points(roles, side) for side in hands}
    arrows = [*trunk.rightward, *trunk.upward]
    arrows += [arrow for hand in hands.values() for arrow in (hand.along, hand.thumbward) if arrow]
    groups = [*roles.values(), *trunk.origins, *((name,) for name in trunk.plate)]
    groups += [end for arrow in arrows for end in arrow]
    points = tuple(dict.fromkeys(name for group in groups for name in group))
    return Landmarks(roles, trunk, hands, points, _those_found(*groups))


def _those(points: Iterable[str], test: Callable[[str], object]) -> Points:
    return tuple(filter(test, points))


def _arrows(*candidates: Arrow) -> tuple[Arrow, ...]:
    return tuple(dict.fromkeys(a for a in candidates if all(a) and set(a[0]) != set(a[1])))


def _edges(points: Points, places: Mapping[str, Place]) -> Arrow:
    """Return the arrow from a part's points that are named left to those named right."""
    left, right = (tuple(name for name in points if places[name].edge == side) for side in SIDES)
    return left, right


def _top(points: Points, places: Mapping[str, Place]) -> Points:
    return _those(points, lambda name: places[name].says(TOP))


def _pair(roles: Roles, kind: str) -> Arrow:
    return roles.get(f"left_{kind}", ()), roles.get(f"right_{kind}", ())


def _between(pair: Arrow) -> Points:
    """Return a group whose centre is midway between two groups of any size."""
    left, right = pair
    return left + right if len(left) == len(right) else left * len(right) + right * len(left)


def _trunk(roles: Roles, places: Mapping[str, Place]) -> Trunk:
    if all(role.endswith(("back", "pelvis", "head", "shoulder", "hip")) for role in roles):
        # With no limbs the trunk itself is what moves, and in its own frame it would not.
        return Trunk((), (), (), (), on_skin=False)
    back, pelvis, head = (roles.get(role, ()) for role in ("back", "pelvis", "head"))
    shoulders, hips = _pair(roles, "shoulder"), _pair(roles, "hip")
    chest, seat = _between(shoulders), _between(hips)
    back_edges = _edges(back, places)
    top = _top(back, places)
    lower = _those(back, lambda name: bool(top) and name not in top and not places[name].edge)
    rightward = _arrows(shoulders, back_edges, hips, _edges(pelvis, places))
    plate = back[:3] if len(back) >= 3 and not rightward else ()
    if not rightward:
        rightward = _arrows((back, shoulders[1]), (shoulders[0], back))
    upward = _arrows(
        (seat or pelvis, chest or back),
        (pelvis or seat, back or chest),
        (_between(back_edges), top),
        (lower, top if len(lower) > 1 else chest),
    )
    if not (upward or plate) and len(back) >= 3 and not chest:
        plate = back[:3]
    lone = (*shoulders, *hips)
    origins = _those_found(chest, back, seat, pelvis, *lone, head)
    on_skin = not chest and bool(plate or all(back_edges))
    return Trunk(origins, rightward, upward, plate, on_skin)


def _those_found(*groups: Points) -> tuple[Points, ...]:
    return tuple(dict.fromkeys(filter(None, groups)))


def _hand(roles: Roles, places: Mapping[str, Place], side: str) -> Hand:
    hand, wrist, elbow = (roles.get(f"{side}_{kind}", ()) for kind in ("hand", "wrist", "elbow"))
    own = places[(hand or wrist)[0]]
    thumb, fingers = (
        _those(sorted(points), lambda name: not places[name].says(HELPER))
        for points in digits_of(places, own.owner, own.side)
    )
    edges = _edges(hand, places)
    tip = _those(hand, lambda name: not places[name].edge)
    # Seen from its back, a right hand has the thumb on the left.
    cluster = edges[::-1] if side == "right" else edges
    along = _arrows((wrist, _top(hand, places) or hand), (_between(edges), tip))
    thumbward = _arrows(cluster, _across(hand, places), _across(wrist, places))
    if len(hand) >= 3 and not thumbward:
        along += _arrows((hand[1:3], hand[:1]))
        thumbward = _arrows((hand[1:2], hand[2:3]))
    along += _arrows((hand or wrist, fingers))
    thumbward += _arrows((hand or wrist, thumb), (wrist[:1], wrist[1:2]))
    if thumbward:
        along += _arrows((elbow, hand or wrist))
    return Hand(next(iter(along), None), next(iter(thumbward), None))


def _across(points: Points, places: Mapping[str, Place]) -> Arrow:
    """Return the arrow from the little finger's side of a hand or wrist to the thumb's side."""

    def marked(words: frozenset[str], metacarpal: str) -> Points:
        return _those(points, lambda name: places[name].says(words | {metacarpal}))

    little, thumb = marked(LITTLE_SIDE, "5"), marked(THUMB_SIDE, "2")
    if len(points) > 2:
        return little, thumb or _top(points, places)
    others = _those(points, lambda name: name not in little + thumb)
    return little or others, thumb or others
