"""The centres of joints: a model's, where the file has them, or else estimated from markers."""

import re
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from movelab.core import Floats, Recording
from movelab.kinematics.body.body_guess import Body
from movelab.kinematics.body.name_prefixes import split_owners
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import Points
from movelab.kinematics.body.vocabulary import FRONT_OF_PELVIS, OFF_THE_AXIS, REAR_OF_PELVIS
from movelab.kinematics.vectors import frame_from, length, mean_of_known

# After the side's letter: a joint centre's usual code, and Plug-in Gait's point of a bone there.
_MODELLED = {
    "shoulder": "sjc|ghjc|hup",
    "elbow": "ejc|huo",
    "wrist": "wjc|rao",
    "hip": "hjc|fep",
    "knee": "kjc|feo",
    "foot": "ajc|tio",
}


class Joints:
    """The points that give a body's joints.

    Attributes:
        groups: By role, the points whose centre is the joint, or is as near to it as any.
        pelvis: The left and the right front spine of the pelvis, and the points at its rear.
            It is empty unless all three are marked.
    """

    def __init__(self, recording: Recording, body: Body) -> None:
        self._names = tuple(recording.point_names)
        self._places = places_of(self._names)
        self._roles = body.roles_in(recording)
        self._unmeasured = recording.unmeasured
        on_pelvis = self._roles.get("pelvis", ())
        rear = tuple(n for n in on_pelvis if self._places[n].says(REAR_OF_PELVIS))
        front = [n for n in on_pelvis if self._places[n].says(FRONT_OF_PELVIS) and n not in rear]
        left, right = (tuple(n for n in front if self._places[n].edge == side) for side in SIDES)
        self.pelvis: tuple[Points, ...] = (left, right, rear) if left and right and rear else ()

    @cached_property
    def groups(self) -> Mapping[str, Points]:
        """See the class."""
        groups = {
            role: tuple(n for n in points if not self._places[n].says(OFF_THE_AXIS)) or points
            for role, points in self._roles.items()
        }
        for side in SIDES:
            # Without a point on the hip, that side of the pelvis is the nearest.
            on_side = (n for n in self._roles.get("pelvis", ()) if self._places[n].edge == side)
            groups.setdefault(f"{side}_hip", tuple(on_side))
        return {role: points for role, points in (groups | self.modelled).items() if points}

    @cached_property
    def modelled(self) -> dict[str, Points]:
        """By role, the joint centre that a model wrote into the file for this person."""
        owners = {self._places[points[0]].owner for points in self._roles.values()}
        rests = {
            name: rest.lower()
            for name, (owner, rest) in zip(self._names, split_owners(self._names), strict=True)
            if owner in owners and name not in self._unmeasured
        }
        found: dict[str, Points] = {}
        for side in SIDES:
            for kind, codes in _MODELLED.items():
                role, pattern = f"{side}_{kind}", re.compile(f"{side[0]}[_.]?({codes})([_ .].*)?")
                # A marker of the other side can be the user's correction, which must hold.
                sides = {self._places[name].side for name in self._roles.get(role, ())}
                matches = [name for name in rests if pattern.fullmatch(rests[name])]
                if matches and sides <= {side, ""}:
                    found[role] = (min(matches, key=lambda name: "jc" not in rests[name]),)
        return found


def pelvis_axes(left: Floats, right: Floats, rear: Floats) -> Floats:
    """Return (frames, 3, 3) whose columns are the pelvis's right, forward and up.

    The arguments are the (frames, 3) paths of the groups in `Joints.pelvis`.
    """
    axes = frame_from((left + right) / 2 - rear, right - left)
    return np.stack([axes[..., 2], axes[..., 0], axes[..., 1]], axis=-1)


def hip_centre(left: Floats, right: Floats, rear: Floats, side: str) -> Floats:
    """Return the (frames, 3) centre of a hip in metres, from the paths of `Joints.pelvis`.

    The regression is from Harrington et al., Journal of Biomechanics 40 (2007), 595-602.
    """
    middle = (left + right) / 2
    width, depth = (mean_of_known(length(line)) for line in (right - left, middle - rear))
    outward = (0.33 * width + 0.0073) * (1 if side == "right" else -1)
    offset = np.array([outward, -0.24 * depth - 0.0099, -0.30 * width - 0.0109])
    centre: Floats = middle + pelvis_axes(left, right, rear) @ offset
    return centre
