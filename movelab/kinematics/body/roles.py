"""The roles of a body, such as the left elbow, and the named points that take each role."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from movelab.kinematics.body.point_names import SIDES, Place, places_of
from movelab.kinematics.body.vocabulary import HEEL_WORDS, HELPER, TOE_WORDS

Points: TypeAlias = tuple[str, ...]
Roles: TypeAlias = Mapping[str, Points]
Parts: TypeAlias = Mapping[tuple[str, str], Points]
"""One person's points by (side, part)."""

_TRUNK = ("back", "pelvis", "head")
_LIMBS = ("hand", "wrist", "elbow", "shoulder", "hip", "knee", "foot", "heel", "toe")
ROLES = (*_TRUNK, *(f"{side}_{role}" for side in SIDES for role in _LIMBS))
# The parts that can take a role, best first.
_PARTS = {"back": ("back", "lumbar"), "foot": ("ankle", "foot")}
_STAND_INS = (("finger", "hand"), ("thumb", "hand"), ("forearm", "wrist"))
_FOOT_ENDS = {"heel": HEEL_WORDS, "toe": TOE_WORDS}


@lru_cache(maxsize=256)
def people_in(names: Points, unusable: frozenset[str]) -> tuple[Parts, ...]:
    """Return the named parts of each person. The person with the most parts comes first."""
    owners: dict[str, dict[tuple[str, str], Points]] = defaultdict(dict)
    for name, place in sorted(places_of(names).items(), key=lambda item: item[0].casefold()):
        if place.part and name not in unusable:
            parts, key = owners[place.owner], (place.side, place.part)
            parts[key] = (*parts.get(key, ()), name)
    order = sorted(owners, key=lambda owner: (-len(owners[owner]), owner))
    return tuple(owners[owner] for owner in order)


@lru_cache(maxsize=256)
def named_roles(names: Points, unusable: frozenset[str]) -> tuple[Roles, ...]:
    """Return the roles of each person, in the order of `people_in`."""
    places = places_of(names)
    found = []
    for parts in people_in(names, unusable):
        roles = {}
        for role in ROLES:
            side, _, kind = role.rpartition("_")
            if kind in _FOOT_ENDS and (points := _foot_end(parts, places, side, kind)):
                roles[role] = points
            for part in _PARTS.get(kind, (kind,)):
                points = parts.get((side, part), ())
                proper = tuple(name for name in points if not places[name].says(HELPER))
                if points:
                    roles[role] = proper or points
                    break
        for side, (part, kind) in product(SIDES, _STAND_INS):
            if not hand_points(roles, side) and (side, part) in parts:
                roles[f"{side}_{kind}"] = parts[side, part]
        found.append(roles or _nearest_roles(parts))
    return tuple(found)


def _foot_end(parts: Parts, places: Mapping[str, Place], side: str, kind: str) -> Points:
    """Return the points of a heel or of the toes."""
    foot = [name for name in parts.get((side, "foot"), ()) if not places[name].says(HELPER)]
    for words in _FOOT_ENDS[kind]:
        if points := tuple(name for name in foot if places[name].says(words)):
            return points
    # In skeletons such as Kinect's, the one joint after the ankle is at the toes.
    lone = len(foot) == 1 and "foot" in places[foot[0]].words and (side, "ankle") in parts
    return tuple(foot) if lone and kind == "toe" else ()


def _nearest_roles(parts: Parts) -> Roles:
    """Return the joint below each segment, for a set that has markers on no joint."""
    below = {"girdle": "shoulder", "upper_arm": "elbow", "thigh": "knee", "shank": "foot"}
    return {f"{side}_{below[part]}": points for (side, part), points in parts.items()}


def other_side_of(role: str) -> str:
    """Return the same role on the other side. A role of the trunk stays as it is."""
    side, _, kind = role.rpartition("_")
    return f"{SIDES[side == 'left']}_{kind}" if side else role


def hand_points(roles: Roles, side: str) -> Points:
    """Return the points of a hand, or those of its wrist if the hand has none."""
    return first_points(roles, f"{side}_hand", f"{side}_wrist")


def points_with(roles: Roles, *wanted: str) -> Points:
    """Return the points of all these roles."""
    return tuple(name for role in wanted for name in roles.get(role, ()))


def first_points(roles: Roles, *wanted: str) -> Points:
    """Return the points of the first of these roles that has any."""
    return next(filter(None, map(roles.get, wanted)), ())
