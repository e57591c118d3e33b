"""Which points belong to the person, and on which side of the body each is."""

from collections import Counter, defaultdict

import numpy as np

from movelab.kinematics.body.point_names import LEG, SIDES, places_of
from movelab.kinematics.body.roles import Points, Roles, points_with
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.vectors import dot, mean_of_known, unit

_MOST_POINTS, _MOST_PEOPLE = 160, 32
# With fewer points, a prefix is more likely a rigid body on the person than a whole person.
_FEWEST_OF_A_PERSON = 7
# Metres: the distance to a neighbour on the same body, and its standard deviation.
_NEIGHBOUR, _NEIGHBOUR_SLACK = 0.5, 0.05
_SAME_SEGMENT, _SEGMENT_SLACK = 0.2, 0.015
_OFF_CENTRE = 0.06


def people_of(sample: Sample) -> list[Points]:
    """Return the points of each prefix that can be a person: it names a limb, or has many."""
    places = places_of(sample.names)
    owners: dict[str, list[str]] = defaultdict(list)
    for name, place in places.items():
        if not place.kind and name not in sample.unusable:
            owners[place.owner].append(name)
    return [
        tuple(points)
        for owner, points in owners.items()
        if any(places[name].side for name in points)
        or (owner and len(points) >= _FEWEST_OF_A_PERSON)
    ][:_MOST_PEOPLE]


def virtual_points(sample: Sample, roles: Roles) -> frozenset[str]:
    """Return the points that a model computed, unless they have a role or are all that there is."""
    places = places_of(sample.names)
    virtual = frozenset(name for name in sample.names if places[name].kind == "model")
    if virtual.union(sample.unusable).issuperset(sample.names):
        return frozenset()
    return virtual.difference(points_with(roles, *roles))


def free_points(sample: Sample, named: Roles) -> list[str]:
    """Return the points that may take a role although their names give none.

    They belong to the person of the `named` roles, and are seen most of the time. Unlabelled
    trajectories are mostly reflections, so they count only in a file with no labelled marker.
    """
    places = places_of(sample.names)
    usable = [name for name in sample.names if name not in sample.unusable]
    markers = [name for name in usable if not places[name].kind]
    markers = markers or [name for name in usable if places[name].kind == "unlabelled"]
    owners = {places[name].owner for name in points_with(named, *named)}
    if not owners and markers:
        ((largest, count),) = Counter(places[name].owner for name in markers).most_common(1)
        owners = {largest} if count >= _FEWEST_OF_A_PERSON else set()
    best = sample.seen[sample.index(usable)].max(initial=0)
    return [
        name
        for name in markers
        if not places[name].part
        and (not owners or places[name].owner in owners)
        and sample.seen[sample.columns[name]] >= best / 2
    ]


def off_the_trunk_and_legs(sample: Sample, named: Roles, points: list[str]) -> list[str]:
    """Return those of the points that could be on an arm, since they move with no other part."""
    places, points = places_of(sample.names), points[:_MOST_POINTS]
    fixed = np.zeros(len(points), bool)
    trunk = points_with(named, "back", "left_shoulder", "right_shoulder")
    for part in (trunk, named.get("pelvis", ()), named.get("head", ())):
        # With fewer than three points, a turning limb can keep its distance to all of them.
        if len(part) >= 3:
            fixed |= np.fmax.reduce(sample.distances(points, part)[1], axis=1) < _SEGMENT_SLACK
    legs = [name for name in sample.names if places[name].part in LEG[1:]][:_MOST_POINTS]
    distance, slack = sample.distances(points, legs)
    fixed |= ((distance < _SAME_SEGMENT) & (slack < _SEGMENT_SLACK)).any(axis=1)
    return [name for name, is_fixed in zip(points, fixed, strict=True) if not is_fixed]


def own_points(sample: Sample, roles: Roles, virtual: frozenset[str]) -> Points:
    """Return the points of the person who has these roles, in the recording's order."""
    places = places_of(sample.names)
    usable = [name for name in sample.names if name not in sample.unusable | virtual]
    own = set(points_with(roles, *roles))
    free = free_points(sample, roles)
    if not own:
        return tuple(free or usable)
    owners = {places[name].owner for name in own}
    own.update(name for name in usable if places[name].part and places[name].owner in owners)
    free = [name for name in free if name not in own][:_MOST_POINTS]
    if free:
        known = sorted(own)[:_MOST_POINTS]
        distance, slack = sample.distances(free, free + known)
        near = (distance < _NEIGHBOUR) & (slack < _NEIGHBOUR_SLACK)
        # A point is on the person if a chain of neighbours leads from it to a known point.
        joined = np.arange(near.shape[1]) >= len(free)
        while (more := near[:, joined].any(axis=1) & ~joined[: len(free)]).any():
            joined[: len(free)] |= more
        own.update(name for name, is_joined in zip(free, joined, strict=False) if is_joined)
    return tuple(name for name in usable if name in own)


def sides_of(sample: Sample, roles: Roles, points: Points) -> dict[str, str]:
    """Return "left" or "right" for each of a person's points that is on a limb.

    A point's role decides, then its name, then where it is across the shoulders or hips.
    """
    places = places_of(sample.names)
    sides = {name: places[name].side if places[name].part else places[name].edge for name in points}
    unknown = [name for name in points if not places[name].part and not sides[name]]
    pairs = [
        (roles.get(f"left_{kind}"), roles.get(f"right_{kind}")) for kind in ("hip", "shoulder")
    ]
    left, right = next((pair for pair in pairs if all(pair)), (None, None))
    if unknown and left and right:
        start, stop = sample.centre(left)[:, None], sample.centre(right)[:, None]
        from_middle = sample.positions[:, sample.index(unknown)] - (start + stop) / 2
        offsets = mean_of_known(dot(from_middle, unit(stop - start))).tolist()
        for name, offset in zip(unknown, offsets, strict=True):
            sides[name] = SIDES[offset > 0] if abs(offset) > _OFF_CENTRE else ""
    for role, its_points in roles.items():
        sides |= dict.fromkeys(sides.keys() & set(its_points), role.rpartition("_")[0])
    return {name: side for name, side in sides.items() if side}
