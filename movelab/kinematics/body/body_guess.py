"""The body in a recording: which points take which role, the working hand, and which way is up."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from movelab.core import MovelabError, Recording, some_of
from movelab.kinematics.body.checking import checked_roles, with_sides_checked
from movelab.kinematics.body.geometry import guess_roles
from movelab.kinematics.body.links import find_links
from movelab.kinematics.body.membership import own_points, people_of, sides_of, virtual_points
from movelab.kinematics.body.name_prefixes import person_named, same_points
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import (
    ROLES,
    Points,
    Roles,
    hand_points,
    named_roles,
    other_side_of,
)
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.body.upright import Axis, axis_name, find_up
from movelab.kinematics.body.vocabulary import BYSTANDERS, TOP, words_of

# The left hand must clearly lead, so that two-handed movements all get the same side.
_LEFT_LEAD = 1.25
# Metres. The same joints of two people do not stay this near to each other.
_SAME_PLACE = 0.08
SIDES_DOUBT = "Left and right are a guess."


@dataclass(frozen=True)
class Body:
    """What the points of a recording are.

    Attributes:
        roles: The points of each of `ROLES` that was found.
        up: A unit vector on the recording's own axes.
        side: The working hand, "left" or "right".
        hand: A point of the working hand or its wrist; None if there is no hand.
        links: The pairs of points to join in a drawing.
        points: The person's measured points, without objects, other people, unlabelled
            trajectories or virtual points. If no person is found, all that are not virtual.
        sides: "left" or "right" for each of `points` that is on a limb.
        virtual: The points that a model computed and that are no place on the body, such as the
            axes of segments. A drawing leaves them out.
        person: The prefix of the person's points, such as "Anna". It is empty if they have none.
        doubt: What a user should check in this guess, as sentences. It is empty if all is clear.
    """

    roles: Mapping[str, tuple[str, ...]]
    up: Axis
    side: str
    hand: str | None
    links: tuple[tuple[str, str], ...]
    points: tuple[str, ...] = ()
    sides: Mapping[str, str] = field(default_factory=dict)
    virtual: frozenset[str] = frozenset()
    person: str = ""
    doubt: str = ""

    def to_dict(self) -> dict[str, Any]:
        """Return the body as plain data that can be stored as JSON."""
        return asdict(self) | {"virtual": sorted(self.virtual)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """Return the body that `to_dict` gave this data for."""
        restored: dict[str, Any] = {
            "roles": {role: tuple(points) for role, points in stored["roles"].items()},
            "up": tuple(stored["up"]),
            "links": tuple(map(tuple, stored["links"])),
            "points": tuple(stored["points"]),
            "virtual": frozenset(stored["virtual"]),
        }
        return cls(**{**stored, **restored})

    def point_in(self, recording: Recording, name: str) -> Points:
        """Return the point of that name, which may lack this person's prefix, or else nothing."""
        return spelled({name: (name,)}, recording, self.points[:1]).get(name, ())

    def roles_in(self, recording: Recording) -> Roles:
        """Return the roles with a recording's own names, without points that it did not measure."""
        return spelled(self.roles, recording)


def find_body(recording: Recording, person: str | None = None) -> Body:
    """Return the body, guessed from the points' names, and checked by shape and movement.

    Of several people it is `person`, as in `choose_person`, or else the one whose hands move most.
    """
    bodies = find_bodies(recording)
    if (body := choose_person(recording, bodies, person)) is None:
        known = ", ".join(one.person for one in bodies if one.person) or "one without a name"
        raise MovelabError(f"There is no person “{person}” in this recording. It has: {known}.")
    return body


def find_bodies(recording: Recording) -> list[Body]:
    """Return the body of each person, and at least one. The one whose hands move most is first."""
    sample = Sample(recording)
    people = people_of(sample)
    everyone = {name for points in people for name in points}
    bodies = [_guess(recording, sample, everyone.difference(points)) for points in people or [()]]
    # An object has a prefix too, and whatever moves most on it is taken for a hand.
    places = places_of(sample.names)
    likely = [b for b in bodies if len(b.roles) > 1 or any(places[n].part for n in b.points)]
    main = _busiest([body.roles for body in likely or bodies], sample)
    found = [next(body for body in bodies if body.roles is main)]
    for body in likely:
        if not any(body is other or _coincide(sample, body, other) for other in found):
            found.append(replace(body, up=found[0].up))
    return found


def choose_person(recording: Recording, bodies: Sequence[Body], person: str | None) -> Body | None:
    """Return the body that `person` means, or None if it is not there. No `person` is the first.

    `person` is a prefix in any letter case, or a number that counts people in the file's order
    from 1. Of several with commas between them, the first that the recording has is taken.
    """
    if not person:
        return bodies[0]
    known = {str(n): body for n, body in enumerate(in_file_order(recording, bodies), 1)}
    known |= {body.person.casefold(): body for body in bodies if body.person}
    wanted = (name.strip().casefold() for name in [person, *person.split(",")])
    return next(filter(None, map(known.get, wanted)), None)


def in_file_order(recording: Recording, bodies: Sequence[Body]) -> list[Body]:
    """Return the bodies in the order in which the file lists their points."""
    names = recording.point_names
    return sorted(bodies, key=lambda body: names.index(body.points[0]) if body.points else 0)


def _guess(recording: Recording, whole: Sample, others: set[str]) -> Body:
    """Return the body of the one person who is left without the points of the `others`."""
    sample = whole.without(others)
    named = _main_roles(sample)
    roles = checked_roles(sample, named)
    up, is_clear = find_up(recording, sample, roles)
    if guessed := guess_roles(sample, roles, np.array(up)):
        roles |= guessed
        better_up, is_clear = find_up(recording, sample, roles)
        up = better_up if {"head", "pelvis"} <= guessed.keys() else up
    sided, told = with_sides_checked(sample, roles)
    doubts = [] if told else [SIDES_DOUBT]
    if not is_clear:
        doubts.append(f"That {axis_name(up)} points up is a guess.")
    places = places_of(sample.names)
    if changed := [
        name
        for role, points in named.items()
        for name in points
        if name not in sided.get(role, ())
        and (places[name].named_side or name not in sided.get(other_side_of(role), ()))
    ]:
        names = some_of(changed, 4)
        doubts.append(f"The names do not fit the body's shape for {names}, so the shape decided.")
    return replace(_body(recording, whole, sided, up, None), doubt=" ".join(doubts))


def _coincide(sample: Sample, one: Body, other: Body) -> bool:
    """Return whether two bodies are one person, as when a model's points lack the prefix."""
    shared = one.roles.keys() & other.roles.keys()
    apart = [sample.distances(one.roles[role], other.roles[role])[0].min() for role in shared]
    return one.person == other.person or 2 * np.less(apart, _SAME_PLACE).sum() > len(apart)


def corrected_body(
    recording: Recording,
    roles: Mapping[str, Sequence[str]],
    up: Sequence[float],
    side: str | None,
) -> Body:
    """Return the body that a user chose, perhaps on another recording of the same marker set.

    With `side` None, the working hand is the one that moves more in this recording.
    """
    if unknown := sorted(set(roles) - set(ROLES)):
        raise MovelabError(f"{unknown[0]!r} is not a role. The roles are {', '.join(ROLES)}.")
    if side not in (*SIDES, None):
        raise MovelabError(f"Expected the working hand to be left or right, got {side!r}.")
    if len(up) != 3 or not 0 < (size := math.hypot(*up)) < math.inf:
        raise MovelabError(f"Expected three numbers, not all zero, for up, got {tuple(up)}.")
    direction = (up[0] / size, up[1] / size, up[2] / size)
    return _body(recording, Sample(recording), spelled(roles, recording), direction, side)


def _body(recording: Recording, sample: Sample, roles: Roles, up: Axis, side: str | None) -> Body:
    side = side or _working_side(sample, roles)
    places = places_of(sample.names)
    hand = max(hand_points(roles, side), key=lambda name: places[name].says(TOP), default=None)
    virtual = virtual_points(sample, roles)
    points = own_points(sample, roles, virtual)
    links = find_links(recording, sample, roles, points, virtual)
    sides, person = sides_of(sample, roles, points), person_named(sample.names, roles.values())
    return Body(roles, up, side, hand, links, points, sides, virtual, person)


def spelled(
    roles: Mapping[str, Sequence[str]], recording: Recording, own: Sequence[str] = ()
) -> Roles:
    """Return groups of points with a recording's own names, without its unmeasured points.

    A name that several people have means the one who has the points `own`, or who moves most.
    """
    names = tuple(recording.point_names)
    chosen = {name for points in roles.values() for name in points}
    spelling = {name: name for name in chosen.intersection(names)}
    if len(spelling) < len(chosen):
        places = places_of(names)
        known = sorted(spelling) or [name for name in own if name in places]
        known = known or [points[0] for points in _main_roles(Sample(recording)).values()]
        owner = places[known[0]].owner if known else ""
        spelling |= same_points(chosen - set(spelling), names, owner)
    spelling = {name: its for name, its in spelling.items() if its not in recording.unmeasured}
    found = {role: tuple(filter(None, map(spelling.get, some))) for role, some in roles.items()}
    return {role: points for role, points in found.items() if points}


def _main_roles(sample: Sample) -> Roles:
    """Return the roles that the names give, for the person whose hands move most."""
    people = named_roles(sample.names, sample.unusable)
    return _busiest(people, sample) if people else {}


def _busiest(people: Sequence[Roles], sample: Sample) -> Roles:
    """Return the person whose hands move most, of those with over half the most roles."""
    places = places_of(sample.names)

    def is_studied(roles: Roles) -> bool:
        owners = {places[points[0]].owner for points in roles.values()}
        return all(BYSTANDERS.isdisjoint(words_of(owner)) for owner in owners)

    people = list(filter(is_studied, people)) or people
    most = max(map(len, people))
    whole = [roles for roles in people if 2 * len(roles) > most] or people
    if len(whole) == 1:
        return whole[0]

    def activity(roles: Roles) -> tuple[float, float]:
        hands: list[Points] = [hand_points(roles, side) for side in SIDES]
        return (
            max(map(sample.mean_step, filter(None, hands)), default=0.0),
            max(map(sample.mean_step, roles.values()), default=0.0),
        )

    return max(whole, key=activity)


def _working_side(sample: Sample, roles: Roles) -> str:
    left, right = (hand_points(roles, side) for side in SIDES)
    if not (left and right):
        return "left" if left else "right"
    trunk = (roles.get("back") or roles.get("pelvis", ()))[:1]
    leads = sample.mean_step(left, trunk) > _LEFT_LEAD * sample.mean_step(right, trunk)
    return "left" if leads else "right"
