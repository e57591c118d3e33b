"""BVH skeletons. The joints' positions come from forward kinematics."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from movelab.core import Floats, Progress, ReadError, Recording, part_of
from movelab.formats.recordings.clock import Clock
from movelab.formats.recordings.points import assemble, check_size, distinct
from movelab.formats.recordings.rotations import about_axis, multiply, rotate
from movelab.formats.recordings.text_rows import Lines
from movelab.formats.recordings.units import CENTIMETRE, nearest_unit
from movelab.formats.recordings.xsens.xsens_skeleton import mark_unmeasured
from movelab.formats.text_files import open_text, to_number

_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?P<brace>[{}])|\b(?P<key>ROOT|JOINT|End\s+Site|OFFSET|CHANNELS|Frames|Frame\s+Time)\b"
    r"(?P<rest>[^{}]*?)(?=[{}]|\b(?:CHANNELS|JOINT|End\s+Site)\s|$)",
    re.IGNORECASE,
)
_ELBOW = re.compile(r"elbow|fore_?arm|low(er)?_?arm|radius", re.IGNORECASE)
_UPPER_ARM, _THIGH = 0.3, 0.42
# A child's limbs are within this factor of an adult's.
_BODY_SIZES = 1.7
_LEAST_JUMP = 0.1
_ROWS_AT_ONCE = 4096
_EXPORT_AGAIN = "Export the recording as BVH again."


@dataclass
class _Joint:
    name: str
    parent: int | None
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    # Each is (column, axis, kind).
    channels: list[tuple[int, int, str]] = field(default_factory=list)


def read_bvh(path: Path, progress: Progress) -> Recording:
    """Return the joints of a BVH skeleton, with their orientations and links. Raises ReadError."""
    with open_text(path, keep_returns=True) as stream:
        lines = Lines(path, stream, part_of(progress, 0, 0.6))
        joints, declared, rate = _read_heading(lines)
        width = sum(len(joint.channels) for joint in joints)
        motion = lines.numbers(" ", list(range(width + 1)), declared=declared).values
    motion = motion.reshape(-1, width + 1)
    complete = ~np.isnan(motion[:, -2]) & np.isnan(motion[:, -1])
    if not complete.any():
        cause = f"No row has the {width} numbers that the skeleton's channels need."
        raise ReadError(path, cause, _EXPORT_AGAIN)
    # A row of another length is a gap within the motion, and no frame after it.
    motion[~complete] = np.nan
    motion = motion[: np.flatnonzero(complete)[-1] + 1]
    check_size(path, len(motion), len(joints))

    positions = np.empty((len(motion), len(joints), 3), np.float32)
    quaternions = np.empty((len(motion), len(joints), 4), np.float32)
    for start in range(0, len(motion), _ROWS_AT_ONCE):
        progress(0.6 + 0.4 * start / len(motion), "Posing the skeleton")
        rows = slice(start, start + _ROWS_AT_ONCE)
        _pose(joints, motion[rows], positions[rows], quaternions[rows])
    warnings: list[str] = []
    positions *= np.float32(_unit(joints, warnings))
    if _starts_with_a_pose(positions):
        positions[0] = np.nan
        warnings.append("The first row is a calibration pose, not movement, and is left as a gap.")

    names = distinct([joint.name for joint in joints])
    recording = assemble(path, names, positions, quaternions, Clock(rate, 0, declared), warnings)
    recording.links = [
        (names[j.parent], names[i]) for i, j in enumerate(joints) if j.parent is not None
    ]
    # Y is up by convention, but some programs build the skeleton along Z.
    reach = np.abs([joint.offset for joint in joints]).sum(axis=0)
    recording.vertical_axis = 1 if reach[1] > reach[2] else None
    mark_unmeasured(recording)
    return recording


def _read_heading(lines: Lines) -> tuple[list[_Joint], float, float]:
    """Return the joints with parents first, the declared number of frames, and the rate in Hz."""
    joints: list[_Joint] = []
    # The joints whose braces are open. An end site, which has no name, is None.
    opened: list[int | None] = []
    latest: int | None = None
    declared, columns = math.nan, 0
    damaged = ReadError(lines.path, "This is not BVH, or its skeleton is damaged.", _EXPORT_AGAIN)
    for statement in (found for line in lines.heading() for found in _statements(line)):
        key, rest = statement
        joint = joints[opened[-1]] if opened and opened[-1] is not None else None
        if key == "{":
            opened.append(latest)
        elif key == "}" and opened:
            opened.pop()
        elif key in ("root", "joint"):
            latest = len(joints)
            joints.append(_Joint(rest, opened[-1] if opened else None))
            check_size(lines.path, 1, len(joints))
        elif key == "end site":
            latest = None
        elif key == "offset" and joint:
            joint.offset = np.array([to_number(value) for value in rest.split()])
            if len(joint.offset) != 3 or np.isnan(joint.offset).any():
                raise damaged
        elif key == "channels" and joint and not joint.channels:
            found = _CHANNEL.findall(rest.lower())
            if len(found) != to_number(rest.partition(" ")[0]):
                raise damaged
            joint.channels = [(columns + i, "xyz".index(a), k) for i, (a, k) in enumerate(found)]
            columns += len(found)
        elif key == "frames":
            declared = to_number(rest.lstrip(": "))
        elif key == "frame time" and columns and not opened:
            return joints, declared, _rate(rest.lstrip(": "))
    raise damaged


def _statements(line: str) -> list[tuple[str, str]]:
    """Return a line's keywords and braces in lower case, each with what follows it."""
    line = " ".join(line.split())
    return [
        (found["brace"] or found["key"].lower(), (found["rest"] or "").strip())
        for found in _STATEMENT.finditer(line)
    ]


def _rate(frame_time: str) -> float:
    """Return the rate in Hz. The frame time is printed with few digits: 0.004167 means 240 Hz."""
    seconds = to_number(frame_time)
    if not 1e-9 < seconds < 1e9:
        return math.nan
    whole = max(round(1 / seconds), 1)
    last_digit = 10.0 ** -len(re.split("[.,]", frame_time)[-1])
    return whole if abs(1 / whole - seconds) < min(last_digit, seconds / 100) else 1 / seconds


def _pose(joints: list[_Joint], motion: Floats, positions: Floats, quaternions: Floats) -> None:
    """Fill in where each joint is in the room, and how it is turned."""
    for index, joint in enumerate(joints):
        place = np.tile(joint.offset, (len(motion), 1))
        turn: Floats = np.tile([1.0, 0, 0, 0], (len(motion), 1))
        for column, axis, kind in joint.channels:
            if kind == "position":
                place[:, axis] = motion[:, column]
            elif kind == "rotation":
                turn = multiply(turn, about_axis(axis, motion[:, column]))
        if joint.parent is not None:
            place = positions[:, joint.parent] + rotate(quaternions[:, joint.parent], place)
            turn = multiply(quaternions[:, joint.parent], turn)
        positions[:, index], quaternions[:, index] = place, turn


def _unit(joints: list[_Joint], warnings: list[str]) -> float:
    """Return the metres per unit, from the upper arm or the longest bone. BVH states no unit."""
    bones = [(j.name, float(np.linalg.norm(j.offset))) for j in joints if j.parent is not None]
    arm = next((length for name, length in bones if length and _ELBOW.search(name)), 0)
    longest = max((length for _, length in bones), default=0)
    if not 1e-9 < (arm or longest) < 1e9:
        warnings.append("The skeleton does not show its unit, and is read as centimetres.")
        return CENTIMETRE
    adult = _UPPER_ARM / arm if arm else _THIGH / longest
    unit = nearest_unit(adult)
    if 1 / _BODY_SIZES < unit / adult < _BODY_SIZES:
        return unit
    warnings.append("The skeleton is in no known unit, and is scaled to an adult's size.")
    return adult


def _starts_with_a_pose(positions: Floats) -> bool:
    """Return whether the step from row 0 is far larger than the steps that follow it."""
    steps = np.linalg.norm(np.diff(positions[:6], axis=0), axis=2).max(axis=1)
    return len(steps) > 1 and bool(steps[0] > max(_LEAST_JUMP, 4 * steps[1:].max()))
