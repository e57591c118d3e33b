"""The segment JSON of DFKI's tools, in its three dialects.

A bare list counts frames as the recording's Frame column does. An object with "segments" counts
rows, and gives each segment up to two labels. In both, a segment ends where its neighbour starts.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from movelab.core import ReadError
from movelab.formats.labels.entries import (
    BadSegment,
    FileSegment,
    LabelSet,
    LabelSource,
    RecordingHint,
    check_count,
)
from movelab.formats.labels.file_names import named_after
from movelab.formats.labels.listing import Listing
from movelab.formats.labels.row_checks import checks_of
from movelab.formats.labels.sheets.titles import title_key
from movelab.formats.text_files import read_json, to_number

PARTS, SECOND_LABEL = "parts", "label 2"
_READ = re.compile(
    r"(start|end)(index|frame)|label[12]?|l[12]|track|origin|subject|annotator|borders(by)?|check"
    r"|note|comment"
)
_EXPECTED = 'Expected a list of segments with "start index", "end index" and "label".'


def read_dfki(source: LabelSource) -> list[LabelSet]:
    """Return the segments. Parts of other segments, and second labels, get tracks of their own."""
    path = source.path
    content = read_json(path)
    about = _fields(content)
    segments = about.get("segments", content)
    if not isinstance(segments, list):
        raise ReadError(path, "The file holds no list of segments.", _EXPECTED)
    check_count(path, len(segments))
    names = named_after(path)
    if isinstance(stated := about.get("recordfilename"), str) and stated:
        names = (stated, *names)
    rate = to_number(about.get("frequency"))
    found = LabelSet(path)
    for number, segment in enumerate(segments, 1):
        place = f"segment {number}"
        try:
            found.segments += list(_segments(place, names, _fields(segment), bool(about), rate))
        except BadSegment as error:
            found.leave_out(place, str(error))
    if found.problems and not found.segments:
        raise ReadError(path, f"No segment can be read. {found.problems[0].cause}", _EXPECTED)
    keys = dict.fromkeys(key for one in segments if isinstance(one, dict) for key in one)
    found.not_used([f"“{key[:40]}”" for key in keys if not _READ.fullmatch(title_key(key))])
    _mark_nested(found.segments)
    return [found]


def write_dfki(path: Path, listing: Listing) -> None:
    """Write the bare list. DFKI's tools ignore the keys after "label"."""
    segments = (
        {
            "start index": listing.source_frame(item.start),
            "end index": listing.source_frame(item.stop),
            "label": item.label,
            "track": item.track,
            "origin": item.origin,
            "subject": listing.subject,
            "annotator": item.annotator,
            "borders": item.borders,
            "borders_by": item.borders_by,
            "check": check,
            "note": item.note,
        }
        for item, check in zip(listing.items, checks_of(listing), strict=True)
    )
    path.write_text("[\n" + ",\n".join(map(json.dumps, segments)) + "\n]\n", encoding="ascii")


def _fields(value: object) -> dict[str, Any]:
    return {title_key(key): one for key, one in value.items()} if isinstance(value, dict) else {}


def _segments(
    place: str, names: tuple[str, ...], fields: dict[str, Any], in_rows: bool, rate: float
) -> Iterator[FileSegment]:
    pair = _frame(fields, "start"), _frame(fields, "end")
    if fields.keys().isdisjoint(("label", "label1", "l1", "label2", "l2")):
        raise BadSegment('It has no "label".')
    label, track = _text(fields, "label", "label1", "l1"), _text(fields, "track")
    segment = FileSegment(
        place,
        RecordingHint(names, _text(fields, "subject")),
        label,
        rows=pair if in_rows else None,
        source_frames=None if in_rows else pair,
        seconds=(pair[0] / rate, pair[1] / rate) if in_rows and rate > 0 else None,
        track=track,
        layer=PARTS if label.endswith("_part") and not track else "",
        origin=_text(fields, "origin"),
        annotator=_text(fields, "annotator"),
        borders=_text(fields, "borders"),
        borders_by=_text(fields, "bordersby"),
        check=_text(fields, "check"),
        note=_text(fields, "note", "comment"),
    )
    yield segment
    if second := _text(fields, "label2", "l2"):
        yield segment._replace(label=second, layer=SECOND_LABEL)


def _frame(fields: dict[str, Any], side: str) -> float:
    value = to_number(fields.get(f"{side}index", fields.get(f"{side}frame")))
    if not value.is_integer():
        raise BadSegment(f'Its "{side} index" is missing or not a whole number.')
    return value


def _text(fields: dict[str, Any], *keys: str) -> str:
    """Return the value of the first of these keys that has one, or ""."""
    for key in keys:
        if isinstance(value := fields.get(key), list | dict):
            raise BadSegment(f'Its "{keys[0]}" is not a text.')
        if value is not None:
            return str(value).strip()
    return ""


def _mark_nested(segments: list[FileSegment]) -> None:
    """Make each segment that lies inside a longer one a part of it, whatever its label."""
    wholes = [
        (pair[0], -pair[1], index)
        for index, one in enumerate(segments)
        if not (one.layer or one.track) and (pair := one.rows or one.source_frames)
    ]
    outer = (-math.inf, -math.inf)
    for start, negative_stop, index in sorted(wholes):
        if -negative_stop > outer[1]:
            outer = (start, -negative_stop)
        elif (start, -negative_stop) != outer:
            segments[index] = segments[index]._replace(layer=PARTS)
