"""Xsens MVNX, versions 3 and 4, read as a stream."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np

from movelab.core import Event, Floats, Progress, ReadError, Recording
from movelab.core.problems import Problem
from movelab.formats.recordings.clock import Clock
from movelab.formats.recordings.points import assemble, check_size
from movelab.formats.recordings.rotations import rotate
from movelab.formats.recordings.several_people import side_by_side
from movelab.formats.recordings.text_numbers import to_numbers
from movelab.formats.recordings.xsens.xsens_skeleton import (
    SIDES,
    finger_names,
    mark_unmeasured,
    skeleton_links,
)
from movelab.formats.text_files import open_text, to_number

if TYPE_CHECKING:
    from lxml import etree

_Element: TypeAlias = "etree._Element"
MAX_CHARACTERS_BETWEEN_FRAMES = 10_000_000
_BLOCK = 1 << 16
_LANDMARKS = ("TopOfHand", "Pinky", "BallHand")
_USUAL_CONTACTS = ["LeftFoot_Heel", "LeftFoot_Toe", "RightFoot_Heel", "RightFoot_Toe"]
_EXPORT_AGAIN = "In MVN, export it again as MVNX with position and orientation."


def read_mvnx(path: Path, progress: Progress) -> Recording:
    """Return the segments, fingers and hand landmarks of an MVNX file. Raises ReadError.

    The points of several subjects start with their labels, as in "Anna:Pelvis".
    """
    subjects: dict[object, _MvnxSubject] = {}
    npose, samples, warnings = None, 0, list[str]()
    for frame in _frames(path, warnings, progress):
        texts = {_tag(child): child.text or "" for child in frame}
        if frame.get("type") == "npose":
            npose = to_numbers(texts.get("orientation", "").split())
        if frame.get("type", "normal") != "normal":
            continue
        if (parent := frame.getparent()) not in subjects:
            subjects[parent] = _MvnxSubject(path, frame, texts, npose)
        subjects[parent].add(frame, texts)
        samples += len(subjects[parent].names)
        check_size(path, samples, 1)
    if not subjects:
        cause = " ".join([*warnings, "No MVNX frame of movement was found in it."])
        raise ReadError(path, cause, _EXPORT_AGAIN)
    recording = side_by_side(path, [(one.label, one.recording(path)) for one in subjects.values()])
    recording.warnings = [*warnings, *recording.warnings]
    return recording


class _MvnxSubject:
    """What has been read of one subject. Of its description only the skeleton is kept."""

    def __init__(
        self, path: Path, frame: _Element, texts: dict[str, str], npose: Floats | None
    ) -> None:
        """Read the skeleton from the first frame of movement and all that is before it."""
        tree = frame.getroottree()
        root = next(frame.iterancestors("{*}subject"), tree.getroot())

        def stated(key: str) -> str:
            anywhere = tree.iterfind(f".//*[@{key}]")
            return root.get(key) or next((element.get(key, "") for element in anywhere), "")

        parts = _segment_names(path, root, texts)
        self.label, self.names = root.get("label", ""), [n for some in parts.values() for n in some]
        check_size(path, 1, len(self.names))
        self._rate, self._configuration = to_number(stated("frameRate")), stated("configuration")
        self._sensors, self._landmarks = _labels(root, "sensors"), _hand_landmarks(root, npose)
        self._contacts = _labels(root, "footContactDefinition") or _USUAL_CONTACTS
        # The number of values in each element that is read: first all positions, then the turns.
        self._widths = {
            tag + suffix: size * len(names)
            for tag, size in (("position", 3), ("orientation", 4))
            for suffix, names in parts.items()
        }
        self._values, self._numbers = bytearray(), list[float]()
        self._events, self._on_floor = list[tuple[str, int]](), dict[str, bool]()

    def add(self, frame: _Element, texts: dict[str, str]) -> None:
        """Add one frame. An element with too few or too many values is a gap."""
        row, cells = len(self._numbers), []
        self._numbers.append(to_number(frame.get("index")))
        for tag, width in self._widths.items():
            own = texts.get(tag, "").split()
            cells += own if len(own) == width else ["nan"] * width
        self._values += to_numbers(cells).astype(np.float32).tobytes()
        if "marker" in texts:
            self._events += [(_marker_name(one), row) for one in frame.iterchildren("{*}marker")]
        flags = texts.get("footContacts", "").split()
        for side in SIDES if len(flags) >= len(self._contacts) else ():
            pairs = zip(self._contacts, flags, strict=False)
            on_floor = any(name.startswith(side) and flag != "0" for name, flag in pairs)
            if on_floor != self._on_floor.get(side, on_floor):
                self._events.append((f"{side} Foot {'Strike' if on_floor else 'Off'}", row))
            self._on_floor[side] = on_floor

    def recording(self, path: Path) -> Recording:
        """Return the frames that were added, with the landmarks after the segments."""
        rows, count, names = len(self._numbers), len(self.names), [*self.names, *self._landmarks]
        values = np.frombuffer(self._values, np.float32).reshape(rows, -1)
        positions = np.empty((rows, len(names), 3), np.float32)
        turns = np.full((rows, len(names), 4), np.nan, np.float32)
        positions[:, :count] = values[:, : 3 * count].reshape(rows, count, 3)
        turns[:, :count] = values[:, 3 * count :].reshape(rows, count, 4)
        for column, (segment, offset) in enumerate(self._landmarks.values(), count):
            positions[:, column] = positions[:, segment] + rotate(turns[:, segment], offset)
        clock, first, last = (
            Clock(self._rate, 0, counted_from=0),
            self._numbers[0],
            self._numbers[-1],
        )
        if math.isfinite(last - first):
            clock.first_frame = int(first)
            clock.frame_step = max(round((last - first) / max(rows - 1, 1)), 1)
        recording = assemble(path, names, positions, turns, clock)
        recording.events = [Event(name, row / recording.rate) for name, row in self._events]
        recording.vertical_axis = 2
        recording.links = skeleton_links(recording.point_names)
        mark_unmeasured(recording, self._configuration, self._sensors)
        return recording


def _frames(path: Path, warnings: list[str], progress: Progress) -> Iterator[_Element]:
    """Yield each whole <frame>, and then free it. Entities are never expanded or fetched."""
    from lxml import etree

    parser = etree.XMLPullParser(
        tag="{*}frame",
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )
    size, done, last_frame_at, finished = path.stat().st_size, 0, 0, False
    with open_text(path, keep_returns=True) as stream:
        while not finished:
            progress(min(done / size, 1), "Reading frames")
            text = stream.read(_BLOCK)
            finished = not text
            try:
                if finished:
                    parser.close()
                else:
                    parser.feed((text if done else text.lstrip()).encode(errors="replace"))
            except etree.XMLSyntaxError as error:
                # The parser's own message can quote the file, and so a person's name.
                fault = "cut short" if finished else f"unreadable from line {error.lineno} on"
                warnings.append(Problem(f"The file is {fault}.", "broken XML"))
                if finished:
                    # Closing also ends the frame that was cut.
                    return
                finished = True
            done += len(text)
            for _, frame in cast("Iterator[tuple[str, _Element]]", parser.read_events()):
                last_frame_at = done
                yield frame
                frame.clear()
                if (parent := frame.getparent()) is not None:
                    del parent[: parent.index(frame)]
            if done - last_frame_at > MAX_CHARACTERS_BETWEEN_FRAMES:
                raise ReadError(path, "This XML file is not a series of frames.", _EXPORT_AGAIN)


def _tag(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _labels(root: _Element, tag: str) -> list[str]:
    return [child.get("label", "") for child in root.iterfind(f".//{{*}}{tag}/*")]


def _marker_name(marker: _Element) -> str:
    texts = (" ".join(map(str, marker.itertext())), *map(marker.get, ("label", "name", "text")))
    return next((text.strip() for text in texts if text and text.strip()), "Marker")


def _segment_names(path: Path, root: _Element, texts: dict[str, str]) -> dict[str, list[str]]:
    """Return the names by the suffix of their elements: "", "FingersLeft" or "FingersRight"."""
    count, names = len(texts.get("position", "").split()) // 3, _labels(root, "segments")
    if not count:
        raise ReadError(path, "The frames hold no segment positions.", _EXPORT_AGAIN)
    if count < len(names):
        cause = f"The file names {len(names)} segments but has positions for {count}."
        raise ReadError(path, cause, _EXPORT_AGAIN)
    props = [f"Prop{number + 1}" if names else "" for number in range(count - len(names))]
    parts = {"": names + props}
    for side in SIDES:
        fingers = _labels(root, f"fingerTrackingSegments{side}")
        if fingers or texts.get(f"positionFingers{side}", "").strip():
            parts[f"Fingers{side}"] = fingers or finger_names(side)
    return parts


def _hand_landmarks(root: _Element, npose: Floats | None) -> dict[str, tuple[int, Floats]]:
    """Return points on the hands: their segment and offset. A hand's own position is the wrist."""
    wanted = {f"p{side}{landmark}" for side in SIDES for landmark in _LANDMARKS}
    landmarks = {}
    for index, segment in enumerate(root.iterfind(".//{*}segments/*")):
        for point in segment.iter("{*}point"):
            name, offset = point.get("label", ""), to_numbers(point.findtext("*", "").split())
            if name not in wanted or len(offset) != 3:
                continue
            if _tag(point[0]) == "pos_s":
                # Version 3 measures orientations from the N-pose, but offsets in the T-pose.
                if npose is None or len(npose) < 4 * index + 4:
                    continue
                offset = rotate(npose[4 * index : 4 * index + 4] * [1, -1, -1, -1], offset)
            landmarks[name] = (index, offset.astype(np.float32))
    return landmarks
