"""Which one point of the body to measure in the segments of a label."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import geometric_mean
from typing import Final

from movelab.core import Ints, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.point_names import SIDES
from movelab.kinematics.body.roles import ROLES, Points, Roles, first_points, other_side_of
from movelab.kinematics.body.sampling import Sample
from movelab.kinematics.body.vocabulary import SIDE_OF, words_of
from movelab.kinematics.signals.drivers import DRIVERS, POINT, driving_points

WORKING: Final = ("hand", "wrist")
"""These stand for that part on the side of each recording's working hand."""

# The parts that can be proposed, each with the roles that can stand for it, best first.
_PARTS: Final = {
    "right_hand": ("right_hand", "right_wrist", "right_elbow"),
    "left_hand": ("left_hand", "left_wrist", "left_elbow"),
    "right_foot": ("right_foot", "right_heel", "right_toe", "right_knee"),
    "left_foot": ("left_foot", "left_heel", "left_toe", "left_knee"),
    "hand": WORKING,
    "trunk": ("pelvis", "back", "head"),
}
# How much a part is preferred if the track follows it, does so by default, or names its side.
_FOLLOWED, _BY_DEFAULT, _NAMED = 1.5, 1.2, 1.2
# The trunk moves with the limbs, and the working hand mixes sides. So both count for less.
_HANDICAP = {"trunk": 0.4, "hand": 0.87}
# Metres a step that even a resting part is taken to move.
_SWAY = 0.001


def points_of(recording: Recording, body: Body, name: str) -> Points:
    """Return the points of a role or of a point's name, or none. Nothing stands in for them."""
    role = f"{body.side}_{name}" if name in WORKING else name
    if role in ROLES:
        return body.roles_in(recording).get(role, ())
    return body.point_in(recording, name)


def point_title(name: str) -> str:
    """Return a measured point's name as people read it, such as "left foot"."""
    if name in WORKING:
        return f"working {name}"
    return name.replace("_", " ") if name in ROLES else name


def side_of_point(name: str) -> str:
    """Return "left" or "right" for a role on a limb, and else ""."""
    return name.rpartition("_")[0] if name in ROLES else ""


def propose_point(
    examples: Sequence[tuple[Recording, Body, Ints]], driver: str, label: str, side: str
) -> str:
    """Return the role to measure: that of the part which moves most in some rows of recordings.

    `side` is the one that the label or its track is named for, or "". A track that follows one
    point has that measured. Where the body has no roles, the result is a point's name.
    """
    if driver.startswith(POINT):
        return driver.removeprefix(POINT)
    sides = {side, *map(SIDE_OF.get, words_of(label))} - {""}
    followed = {role for part in DRIVERS[driver].parts for role in part}
    followed = {role.format(side=one) for role in followed for one in SIDES}
    steps: dict[str, list[float]] = defaultdict(list)
    found: Counter[str] = Counter()
    for recording, body, rows in examples:
        roles = dict(body.roles_in(recording))
        roles |= {role: roles.get(f"{body.side}_{role}", ()) for role in WORKING}
        found.update(role for role in roles if roles[role])
        for part, step in _steps(recording, roles, rows, side).items():
            steps[part].append(step)

    def weighted(part: str) -> float:
        is_followed = not followed.isdisjoint(_PARTS["right_hand" if part == "hand" else part])
        preference = (_BY_DEFAULT if driver == "hand" else _FOLLOWED) if is_followed else 1
        preference *= _NAMED if side_of_point(part) in sides else 1
        # The geometric mean is low if a part rests in some recordings, as a left-hander's right.
        return geometric_mean(steps[part]) * _HANDICAP.get(part, 1.0) * preference

    if steps:
        return max(_PARTS[max(steps, key=weighted)], key=found.__getitem__)
    if found:
        return found.most_common(1)[0][0]
    return driving_points(*examples[0][:2])[0][0] if examples else WORKING[0]


def _steps(recording: Recording, roles: Roles, rows: Ints, side: str) -> dict[str, float]:
    """Return how far each part that was recorded moves in some rows, in metres a step."""
    during, whole = Sample(recording, rows), Sample(recording)
    groups = {part: first_points(roles, *its) for part, its in _PARTS.items()}
    steps, usual = {}, {}
    for part, points in groups.items():
        if points:
            # A limb that is only carried along, or that stays while the trunk moves, is at rest.
            trunk = () if part == "trunk" else groups["trunk"]
            step, usual[part] = (
                min(sample.mean_step(points), sample.mean_step(points, trunk)) + _SWAY
                for sample in (during, whole)
            )
            # What a part does at other times counts a little, and in full if it is hidden now.
            is_hidden = during.seen[during.index(points)].max() < 0.5
            steps[part] = step + usual[part] * (1 if is_hidden else 0.1)
    for part in list(steps):
        # Where both sides take turns, a name such as "left support" can mean the resting one.
        if side and side_of_point(part) == side and (other := other_side_of(part)) in steps:
            steps[part] = max(steps[part], steps[other] * min(usual[part] / usual[other], 1))
    return steps
