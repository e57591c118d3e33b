"""Qualisys QTM's TSV export: 3D markers, 6D bodies and skeletons."""

import itertools
import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from movelab.core import Floats, ReadError, Recording
from movelab.core.problems import Problem
from movelab.formats.recordings.clock import events_from_row_zero, find_clock
from movelab.formats.recordings.other_tables import NotARecording, refuse_label_table
from movelab.formats.recordings.points import assemble, check_size, mark_gaps
from movelab.formats.recordings.qtm.qtm_columns import (
    BODY,
    MARKER,
    SEGMENT,
    TIMECODE,
    QtmColumns,
    find_columns,
    is_column_header,
)
from movelab.formats.recordings.rotations import from_column_major
from movelab.formats.recordings.text_rows import Lines, NumberRows
from movelab.formats.recordings.units import MILLIMETRE, to_metres
from movelab.formats.text_files import SEPARATORS, split_line, to_number

FIRST_KEY = re.compile(
    rf"(?:FILE_VERSION|NO_OF_[A-Z_]+|FREQUENCY|DATA_INCLUDED|MARKER_NAMES)[\" ]*([{SEPARATORS}])",
    re.IGNORECASE,
)
_KEY = re.compile(r"[A-Z]+(_[A-Z0-9]+)+|FREQUENCY|DESCRIPTION|EVENT|REFERENCE|SCALE|SOLVER")
_SEEN_POINT = re.compile(r"(?:\d[.,]0{0,9}[1-9]\d{0,20}[^\d.]{1,5}\d{0,9}){3}")
_TITLES = re.compile(rf"\W*(?!nan|null)[^\W\d][^{SEPARATORS}]*[{SEPARATORS}]", re.IGNORECASE)
_SAMPLE_ROWS = 50
# A ratio above this is a percentage.
_LARGEST_SCALE = 10
_RESIDUAL = 6
_EXPORT_3D = "In QTM, export it again as TSV with the data type 3D, 6D or Skeleton."


@dataclass
class _Heading:
    """The file's header. Its description and time stamp are never passed on."""

    separator: str
    keys: dict[str, list[str]] = field(default_factory=dict)
    events: list[list[str]] = field(default_factory=list)
    column_header: list[str] = field(default_factory=list)

    def text(self, key: str) -> str:
        return "".join(self.keys.get(key, [])[:1])

    def number(self, key: str) -> float:
        return to_number(self.text(key))


def read_qtm_lines(lines: Lines) -> Recording:
    """Return the recording in the lines of a QTM table. Raises ReadError."""
    path = lines.path
    heading = _read_heading(lines)
    size = _item_size(path, heading)
    columns = _columns(lines, heading, size)
    declared = heading.number("NO_OF_FRAMES")
    rows = _read_rows(lines, heading.separator, columns, declared)
    positions, turns = _poses(rows.values.reshape(len(rows.values), -1, size))
    warnings: list[str] = []
    unit = MILLIMETRE / skeleton_scale(heading.text("SCALE") * (size == SEGMENT), warnings)
    to_metres(positions, columns.names, [unit], warnings)
    if any("relative" in origin.lower() for origin in heading.keys.get("TRANSLATION_ORIGIN", [])):
        warnings.append("Some bodies' positions are relative to another body, not the room.")
    clock = find_clock(path, rows.frames, rows.times, heading.number("FREQUENCY"), declared)
    recording = assemble(path, columns.names, positions, turns, clock, warnings)
    source_rate = recording.rate * recording.frame_step
    timed = (_event(cells, source_rate) for cells in heading.events)
    recording.events = events_from_row_zero(timed, recording)
    return recording


def skeleton_scale(text: str, warnings: list[str]) -> float:
    """Return the factor by which QTM multiplied a skeleton's positions, to fit it to an avatar.

    QTM stores that factor, and shows its inverse as a percentage: 0.8 is shown as 125%.
    """
    stated = to_number(text.rstrip("% "))
    scale = 100 / stated if stated > _LARGEST_SCALE else stated
    if not 1 / _LARGEST_SCALE <= scale <= _LARGEST_SCALE or scale == 1:
        return 1.0
    warning = (
        f"The skeleton was exported with the scale {stated:g}. "
        f"Its positions are multiplied by {1 / scale:.3g} to give the person's own size."
    )
    warnings.append(Problem(warning, "scaled skeleton"))
    return scale


def _read_heading(lines: Lines) -> _Heading:
    first = lines.peek(_SAMPLE_ROWS)
    start = next(filter(None, map(FIRST_KEY.search, first)), None)
    if start is None:
        refuse_label_table(lines.path, first)
        top = next((line for line in first if line.strip()), "")
        if _TITLES.match(top) and not is_column_header(split_line(top, "\t")):
            cause = "This is a table of something else: no three columns are a point's x, y and z."
            raise NotARecording(lines.path, cause, 'Title them like "wrist_x", or export C3D.')
        cause = "The file has no header, so its points' names and its frame rate are unknown."
        remedy = 'In QTM, switch on "Include TSV header". Or add titles like "time" and "wrist_x".'
        raise ReadError(lines.path, cause, remedy)
    heading, blank = _Heading(separator=start[1]), []
    for line in lines.heading():
        cells = split_line(line, heading.separator)
        if not cells:
            # These can be frames in which nothing was seen.
            blank.append(line)
            continue
        key = cells[0].upper()
        if is_column_header(cells) and not key.endswith("_NAMES"):
            heading.column_header = cells
        elif key == "EVENT":
            heading.events.append(cells[1:])
        elif _KEY.fullmatch(key) and cells[:1] != cells[1:2]:
            heading.keys.setdefault(key, cells[1:])
        elif heading.keys and _is_frame(cells):
            lines.put_back([*blank, line])
            break
        blank = []
    return heading


def _is_frame(cells: list[str]) -> bool:
    """Return whether a line has a timecode, numbers, or only the text for a gap."""
    if TIMECODE.match(cells[0]):
        return True
    if any(math.isfinite(to_number(cell)) for cell in cells[:1] + cells[2:]):
        return len(cells) > 1
    return len(cells) >= MARKER and len(set(cells)) <= 2


def _item_size(path: Path, heading: _Heading) -> int:
    kind, keys = heading.text("DATA_INCLUDED").upper(), heading.keys
    if "SKELETON" in kind or (not kind and keys.keys() & {"REFERENCE", "SOLVER"}):
        if heading.text("REFERENCE").lower() == "local":
            cause = "The skeleton's positions are local, and the file does not name the parents."
            raise ReadError(path, cause, "In QTM, export it again with the reference Global.")
        return SEGMENT
    if kind == "3D" or (not kind and "MARKER_NAMES" in keys):
        return MARKER
    if kind in ("6D", "6DOF") or (not kind and "BODY_NAMES" in keys):
        return BODY
    if not kind and not any(re.search("FORCE|CHANNEL|GAZE|EYE|DATA_TYPES", key) for key in keys):
        raise ReadError(path, "The header is cut off, or does not say what follows.", _EXPORT_3D)
    what = kind[:40].lower().replace("_", " ").replace("3d", "3D") or "analog, force or gaze"
    raise NotARecording(path, f"The file holds {what} data, not positions.", _EXPORT_3D)


def _columns(lines: Lines, heading: _Heading, size: int) -> QtmColumns:
    item = {MARKER: "MARKER", BODY: "BODY", SEGMENT: "SEGMENT"}[size]
    stated = heading.number("NO_OF_BODIES" if size == BODY else f"NO_OF_{item}S")
    if stated == 0 and not heading.column_header:
        raise ReadError(lines.path, f"The file holds no {item.lower()} positions.", _EXPORT_3D)
    ahead = lines.peek(_SAMPLE_ROWS, until=_SEEN_POINT)
    rows = (split_line(line, heading.separator, padded=True) for line in ahead)
    filled = (row for row in rows if len(row) > 1 and any(row))
    sample = list(itertools.islice(filled, 1 if heading.column_header and size != BODY else None))
    if not sample:
        raise ReadError(lines.path, "The file ends before its first frame.", _EXPORT_3D)
    listed = heading.keys.get(f"{item}_NAMES", [])
    columns = find_columns(size, listed, int(stated > 0 and stated), heading.column_header, sample)
    if columns is None:
        cause = "The columns do not fit the header: each name needs one X, one Y and one Z column."
        raise ReadError(lines.path, cause, 'In QTM, export it again with "Write column header" on.')
    check_size(lines.path, 1, len(columns.names))
    return columns


def _read_rows(lines: Lines, separator: str, columns: QtmColumns, declared: float) -> NumberRows:
    rows = lines.numbers(separator, columns.numbers, columns.frame, columns.time, declared)
    if columns.frame is not None or columns.time is not None:
        keep = ~np.isnan(rows.times if columns.frame is None else rows.frames)
    else:
        # Blank rows are padding, unless the header counts them as frames.
        missing = declared - np.count_nonzero(~rows.blank) if len(rows.blank) >= declared else 0
        keep = ~rows.blank | (np.cumsum(rows.blank) <= missing)
    if not keep.any():
        raise ReadError(lines.path, "The file ends before its first frame.", _EXPORT_3D)
    return rows.only(keep)


def _poses(items: Floats) -> tuple[Floats, Floats | None]:
    """Return the positions and any quaternions in (rows, items, MARKER, BODY or SEGMENT)."""
    positions = np.ascontiguousarray(items[..., :3])
    if items.shape[2] == MARKER:
        mark_gaps(positions)
        return positions, None
    if items.shape[2] == SEGMENT:
        positions[~(items[..., 3:] != 0).any(axis=2)] = np.nan
        return positions, items[..., [6, 3, 4, 5]]
    turns = from_column_major(items[..., _RESIDUAL + 1 :])
    positions[(items[..., _RESIDUAL] < 0) | np.isnan(turns[..., 0])] = np.nan
    return positions, turns


def _event(cells: list[str], source_rate: float) -> tuple[str, float]:
    name, frame, seconds, *_ = (*cells, "", "", "")
    time = to_number(seconds)
    return name, time if math.isfinite(time) else (to_number(frame) - 1) / source_rate
