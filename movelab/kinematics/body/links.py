"""The lines that make points look like a body."""

from collections.abc import Iterator
from itertools import chain, combinations, product
from typing import TypeAlias

import numpy as np

from movelab.core import Recording
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import Parts, Points, Roles, people_in
from movelab.kinematics.body.sampling import Sample, spread
from movelab.kinematics.vectors import length, mean_and_deviation, mean_of_known

Link: TypeAlias = tuple[str, str]

# The part that each part is joined to: the first of these that the person has.
_TRUNK_PARENTS = {"head": ("back",), "back": ("lumbar", "pelvis"), "lumbar": ("pelvis",)}
_LIMB_PARENTS = {
    "thumb": ("hand", "wrist"),
    "finger": ("hand", "wrist"),
    "hand": ("wrist", "forearm", "elbow"),
    "wrist": ("elbow", "forearm"),
    "forearm": ("elbow", "upper_arm"),
    "elbow": ("shoulder", "upper_arm"),
    "upper_arm": ("shoulder", "girdle", "back"),
    "shoulder": ("girdle", "back", "head"),
    "girdle": ("back", "shoulder"),
    "foot": ("ankle", "shank", "knee"),
    "ankle": ("knee", "shank"),
    "shank": ("knee", "thigh"),
    "knee": ("hip", "thigh", "pelvis"),
    "thigh": ("hip", "pelvis"),
    "hip": ("pelvis", "lumbar", "back", "shoulder"),
}
# The other parts whose points can take a role without contradicting their names.
_ALSO = {"hand": ["finger", "thumb"], "wrist": ["forearm"], "foot": ["ankle"], "back": ["lumbar"]}
_LARGEST_PART = 24
_MOST_LOOSE = 160
_FEW_ROWS, _MANY_ROWS = 4, 32
# Metres: the longest bone, and how much the distance between its markers may vary.
_LONGEST_LINK, _MOST_SLACK = 0.55, 0.03


def find_links(
    recording: Recording, sample: Sample, roles: Roles, person: Points, virtual: frozenset[str]
) -> tuple[Link, ...]:
    """Return the pairs of points to join in a drawing.

    The file's own links come first. Named parts are joined as in a body, and the other points by
    steady distances. The points of `person` are never joined to others, and `virtual` ones to none.
    """
    places = places_of(sample.names)
    unlabelled = {name for name in sample.names if places[name].kind == "unlabelled"}
    unusable = sample.unusable | virtual | unlabelled.difference(person)
    own = [(a, b) for a, b in recording.links if a not in unusable and b not in unusable]
    linked = {name for link in own for name in link}
    people = _people(sample.names, unusable, roles)
    choices = [
        candidates
        for parts in people
        for candidates in _candidates(parts)
        if not linked.issuperset(chain(*candidates))
    ]
    links = own + _shortest(sample, choices)
    linked |= {name for parts in people for points in parts.values() for name in points}
    if loose := tuple(name for name in sample.names if name not in linked and name not in unusable):
        links += _stable(sample, loose, person, unusable)
    return tuple({frozenset(link): link for link in links}.values())


def _people(names: Points, unusable: frozenset[str], roles: Roles) -> list[Parts]:
    """Return each person's parts. Where a point's role and name disagree, the role decides."""
    places = places_of(names)
    moved: dict[tuple[str, str], Points] = {}
    for role, points in roles.items():
        side, _, part = role.rpartition("_")
        part = "foot" if part in ("heel", "toe") else part
        fitting = {(side, kind) for kind in (part, *_ALSO.get(part, ()))}
        if others := tuple(n for n in points if (places[n].side, places[n].part) not in fitting):
            moved[side, part] = tuple(dict.fromkeys(moved.get((side, part), ()) + others))
    taken = frozenset(name for points in moved.values() for name in points)
    people = [dict(parts) for parts in people_in(names, unusable | taken)] or [{}]
    playing = {name for points in roles.values() for name in points}
    person = max(people, key=lambda parts: sum(len(playing & set(p)) for p in parts.values()))
    for key, points in moved.items():
        person[key] = person.get(key, ()) + points
    return [*people]


def _candidates(parts: Parts) -> Iterator[list[Link]]:
    """Yield, for each link of a person, the pairs of points that it may join."""
    parts = {key: points[:_LARGEST_PART] for key, points in parts.items()}
    for (side, part), points in parts.items():
        parents = (_LIMB_PARENTS if side else _TRUNK_PARENTS).get(part, ())
        found = (parts.get((side, kind)) or parts.get(("", kind)) for kind in parents)
        parent = next(filter(None, found), ())
        if part in ("finger", "thumb"):
            yield from _digits(points, parent)
            continue
        if len(points) <= 2 or len(parent) == 1:
            ends = points if len(points) <= 2 and part not in ("head", "back") else ()
            yield from ([(end, other) for other in parent] for end in ends)
        yield list(product(points, parent))
        if len(points) <= 4:
            yield from ([pair] for pair in combinations(points, 2))
        else:
            # The nearest before it keeps the part in one piece; the nearest after closes loops.
            for index, name in enumerate(points):
                yield [(name, other) for other in points[:index]]
                yield [(name, other) for other in points[index + 1 :]]
    for kind, middle in (("shoulder", "back"), ("hip", "pelvis")):
        if ("", middle) not in parts:
            yield list(product(parts.get(("left", kind), ()), parts.get(("right", kind), ())))
    if ("", "back") not in parts and ("", "pelvis") in parts:
        yield from (
            list(product(parts.get((s, "shoulder"), ()), parts["", "pelvis"])) for s in SIDES
        )


def _digits(points: Points, hand: Points) -> Iterator[list[Link]]:
    """Yield the candidates that make each finger a chain which starts at the hand."""
    fingers: dict[str, list[str]] = {}
    ordinals = ("thumb", "index", "ring", "little", "pinky", "second", "third", "fourth", "fifth")
    for name in points:
        which = next((word for word in ordinals if word in name.casefold()), "")
        fingers.setdefault(which, []).append(name)
    for finger in fingers.values():
        yield list(product(finger, hand))
        for index, name in enumerate(finger):
            yield [(name, other) for other in finger[:index]]


def _shortest(sample: Sample, choices: list[list[Link]]) -> list[Link]:
    """Return the shortest link of each list."""
    links, at = list(chain(*choices)), sample.positions[spread(len(sample.positions), _FEW_ROWS)]
    first, second = (at[:, sample.index([link[end] for link in links])] for end in (0, 1))
    metres = dict(zip(links, np.fmin(mean_of_known(length(first - second)), np.inf), strict=True))
    return [min(candidates, key=metres.__getitem__) for candidates in choices]


def _stable(sample: Sample, loose: Points, person: Points, unusable: frozenset[str]) -> list[Link]:
    """Return links for the loose points, along the steadiest distances (Kruskal's algorithm)."""
    at = sample.positions[spread(len(sample.positions), _MANY_ROWS)]
    columns = sample.index(loose[:_MOST_LOOSE])
    distances = length(at.take(columns, axis=1)[:, :, None] - at[:, None])
    distance, slack = mean_and_deviation(distances)
    # All linked points count as one tree. A link to a named point must be short.
    tree = np.full(len(sample.names), -1)
    tree[columns] = columns
    named = np.array([bool(place.part) for place in places_of(sample.names).values()])
    reach = np.where(named, _LONGEST_LINK / 2, _LONGEST_LINK)
    reach[sample.index(sorted(unusable))] = 0
    # Unidentified trajectories come and go, and are a different marker each time.
    together = np.isfinite(distances).mean(axis=0) >= 0.5
    on_person = np.isin(sample.names, person)
    together &= on_person[columns, None] == on_person
    first, second = np.nonzero(together & (distance < reach) & (slack < _MOST_SLACK))
    links = []
    for pair in np.argsort((distance + 10 * slack)[first, second]):
        a, b = columns[first[pair]], second[pair]
        if tree[a] != tree[b]:
            tree[tree == max(tree[a], tree[b])] = min(tree[a], tree[b])
            links.append((sample.names[a], sample.names[b]))
    return links
