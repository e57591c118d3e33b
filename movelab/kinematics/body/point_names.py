"""What the names of a marker set say: whose each point is, and where on the body it sits."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from movelab.kinematics.body import name_words, vocabulary
from movelab.kinematics.body.name_prefixes import split_owners
from movelab.kinematics.body.vocabulary import BYSTANDERS, HELPER, SIDE_OF, words_of

SIDES = ("left", "right")
ARM = ("girdle", "shoulder", "upper_arm", "elbow", "forearm", "wrist", "hand", "thumb", "finger")
LEG = ("hip", "thigh", "knee", "shank", "ankle", "foot")
_JOINTS = {"shoulder", "elbow", "wrist", "hip", "knee", "ankle"}
_FEWEST_PARTS_OF_A_PERSON = 3


@dataclass(frozen=True, slots=True)
class Place:
    """Where a name puts its point.

    Attributes:
        owner: The prefix of its person or object, in lower case.
        part: One of `ARM`, `LEG`, "head", "back", "lumbar" or "pelvis"; "" if the name gives none.
        side: The side of its limb; "" on the head and trunk.
        edge: "left" or "right" within its part, as in `Back left`; or the side of an unknown code.
        words: The words of the name without its prefix, in lower case.
        kind: What the name says that the point is, if it is no marker on a person.
        named_side: The side that the name itself gives. Without one, `side` is only assumed.
    """

    owner: str
    part: str
    side: str
    edge: str
    words: tuple[str, ...]
    kind: Literal["", "object", "model", "unlabelled"] = ""
    named_side: str = ""

    def says(self, words: Set[str]) -> bool:
        """Return whether the name has one of these words."""
        return not words.isdisjoint(self.words)

    def shares_part(self, other: "Place") -> bool:
        """Return whether both names put their points on one part of one person."""
        same = (self.owner, self.side, self.part) == (other.owner, other.side, other.part)
        return same and bool(self.part)

    def bends_from(self, other: "Place") -> bool | None:
        """Return whether a joint lies between two places on a limb; None if not on one limb."""
        for limb in (ARM[1:-2], LEG):
            if {self.part, other.part} <= {*limb} and self.side == other.side:
                # Joints and bones alternate, and a joint belongs to the bones on both its sides.
                first, second = limb.index(self.part), limb.index(other.part)
                return abs(first - second) > (1 if first % 2 else 2)
        return None


@lru_cache(maxsize=256)
def places_of(names: tuple[str, ...]) -> Mapping[str, Place]:
    """Return each name's place. A name is read together with the other names of its person."""
    rests: dict[str, dict[str, str]] = defaultdict(dict)
    for name, (owner, rest) in zip(names, split_owners(names), strict=True):
        rests[owner][name] = rest
    people = {owner: _read(owner, its_rests) for owner, its_rests in rests.items()}
    parts = {owner: {place.part for place in people[owner].values()} - {""} for owner in people}
    objects = {owner for owner in people if name_words.names_an_object(words_of(owner))}
    # `Walker:` can be a surname. It is an object if it has few parts, or if a person is there.
    has_person = any(parts[owner] for owner in people.keys() - objects)
    places: dict[str, Place] = {}
    for owner, person in people.items():
        if owner in objects and (has_person or len(parts[owner]) < _FEWEST_PARTS_OF_A_PERSON):
            places |= {n: Place(owner, "", "", "", p.words, "object") for n, p in person.items()}
        else:
            places |= _with_joints(_with_sides(person))
    return {name: places[name] for name in names}


def digits_of(places: Mapping[str, Place], owner: str, side: str) -> tuple[list[str], list[str]]:
    """Return the points on the thumb of one hand, and those on its fingers."""
    own = {name: p.part for name, p in places.items() if (p.owner, p.side) == (owner, side)}
    return [n for n in own if own[n] == "thumb"], [n for n in own if own[n] == "finger"]


def _read(owner: str, rests: Mapping[str, str]) -> dict[str, Place]:
    """Return the places of one owner's points. `rests` has each name without its prefix."""
    words = {name: words_of(rest) for name, rest in rests.items()}
    all_words, lower_case = set(words.values()), {rest.lower() for rest in rests.values()}
    modelled = name_words.model_points(list(rests.values()))
    places = {}
    for name, rest in rests.items():
        unplaced = Place(owner, "", "", "", words[name])
        side = name_words.mirrored_side(rest.lower(), lower_case)
        if rest in modelled:
            places[name] = replace(unplaced, kind="model")
        elif name_words.is_unlabelled(rest):
            places[name] = replace(unplaced, kind="unlabelled")
        elif name_words.names_an_object(words[name]) or not BYSTANDERS.isdisjoint(words[name]):
            places[name] = replace(unplaced, kind="object")
        # Beside `R1ST`, `L1ST` is on the left, and no lumbar vertebra.
        elif (part := name_words.part_named(words[name])) and not (
            side and vocabulary.is_vertebra(words[name][0]) and rest[0] in "Ll"
        ):
            places[name] = replace(unplaced, part=part)
        else:
            places[name] = replace(unplaced, edge=side, named_side=side)
    places = _without_stray_codes(places)
    epicondyle = _part_of_epicondyles({place.part for place in places.values()})
    for name, place in places.items():
        if not place.part:
            continue
        part = epicondyle if place.part == "epicondyle" else place.part
        # Theia's `l_larm` is the lower arm, beside `l_uarm`.
        upper_arm = place.words[0], "uarm"
        if place.words[1:3] == ("l", "arm") and any(w[:2] == upper_arm for w in all_words):
            part = "forearm"
        first, second = [*name_words.sides_named(place.words, all_words), "", ""][:2]
        if not (first and second):
            first = name_words.mirrored_side(rests[name].lower(), lower_case) or first
        side, edge = (first, second) if part in ARM + LEG else ("", first)
        places[name] = replace(place, part=part, side=side, edge=edge, named_side=side)
    return places


def _without_stray_codes(places: dict[str, Place]) -> dict[str, Place]:
    """Return the places without a limb that only one or two short codes speak for.

    Two letters mean different things in different labs. Among markers on legs, `RMC` is a medial
    condyle and not a metacarpal.
    """
    for limb, other in ((ARM, LEG), (LEG, ARM)):
        on_limb = {name: place for name, place in places.items() if place.part in limb}
        few = len({place.part for place in on_limb.values()}) < (3 if limb == ARM else 2)
        # Sets for gait often mark the shoulders, which says nothing about the arms.
        on_limb = {name: place for name, place in on_limb.items() if place.part not in ARM[:2]}
        words = {word for place in on_limb.values() for word in place.words}
        spelled_out = any(len(word) > 2 and word in vocabulary.PART_OF for word in words)
        if few and not spelled_out and any(place.part in other for place in places.values()):
            places = places | {name: replace(place, part="") for name, place in on_limb.items()}
    return places


def _part_of_epicondyles(parts: set[str]) -> str:
    """Return the joint that the other parts leave open: "elbow", "knee", or "" if unclear."""
    arm = not parts.isdisjoint(ARM[2:]) or parts.isdisjoint(LEG)
    leg = not parts.isdisjoint(LEG[1:])
    if arm and leg:
        arm, leg = "elbow" not in parts, "knee" not in parts
    return "" if arm == leg else "elbow" if arm else "knee"


def _with_sides(person: dict[str, Place]) -> dict[str, Place]:
    """Return the places with a side for every limb point.

    `Hand left` is the left hand in Kinect's names, but the left edge of a cluster beside `Elbow`.
    """
    person = dict(person)
    for limb in (ARM, LEG):
        on_limb = {name: place for name, place in person.items() if place.part in limb}
        sideless = {place.part for place in on_limb.values() if not place.side}
        sided = {place.part for place in on_limb.values() if place.side}
        for name, place in on_limb.items():
            cluster = place.part in sideless or (sided == {"hand"} and "elbow" in sideless)
            if cluster and place.words[-1] in SIDE_OF and not place.edge:
                on_limb[name] = replace(place, side="", edge=place.side, named_side="")
        sides = {place.side for place in on_limb.values()} - {""}
        # `Shoulder` and `Elbow` beside `Left shoulder` and `Left elbow` are the other arm.
        if len(sides) == 1 and len(sideless & sided & _JOINTS) > 1:
            sides = set(SIDES) - sides
        for name, place in on_limb.items():
            if place.side:
                person[name] = place
            elif len(sides) < 2:
                person[name] = replace(place, side=next(iter(sides), "right"))
            else:
                centre = {"hip": "pelvis", "shoulder": "back"}.get(place.part, "")
                person[name] = replace(place, part=centre)
    return person


def _with_joints(person: dict[str, Place]) -> dict[str, Place]:
    """Return the places with each segment of a skeleton at the joint where it begins."""
    person = dict(person)
    for side in SIDES:
        count = Counter(p.part for p in person.values() if p.side == side and not p.says(HELPER))
        moved = {}
        if count["forearm"] == 1 and not count["elbow"] and count["upper_arm"] + count["shoulder"]:
            moved["forearm"] = "elbow"
        if count["upper_arm"] == 1 and (moved or (count["elbow"] and not count["shoulder"])):
            moved |= {"upper_arm": "shoulder", "shoulder": "girdle"}
        if count["shank"] == count["thigh"] == 1 and not count["knee"]:
            moved |= {"thigh": "hip", "shank": "knee", "hip": "thigh"}
        for name, place in person.items():
            is_segment = set(place.words) - set(SIDE_OF) == {"hand"} and "forearm" in moved
            if place.side == side and is_segment and count["hand"] > 1 and not count["wrist"]:
                person[name] = replace(place, part="wrist")
            elif place.side == side and not place.says(HELPER):
                part = moved.get(place.part, place.part)
                if "knee" in moved.values() and not count["ankle"] and "foot" in place.words:
                    part = "ankle"
                bone = place.says(vocabulary.FOREARM_BONES)
                if part == "forearm" and bone and count["elbow"] and not count["wrist"]:
                    part = "wrist"
                person[name] = replace(place, part=part)
            elif place.edge == side and "clavicle" in place.words and "upper_arm" in moved:
                person[name] = replace(place, part="girdle", side=side, edge="")
    return person
