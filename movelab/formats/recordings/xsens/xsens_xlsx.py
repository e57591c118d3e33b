"""Xsens MVN's Excel export."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from movelab.core import Event, Floats, Progress, ReadError, Recording, part_of
from movelab.formats.recordings.clock import find_clock
from movelab.formats.recordings.points import assemble, check_size
from movelab.formats.recordings.xsens.xsens_skeleton import mark_unmeasured, skeleton_links
from movelab.formats.text_files import Workbook, to_number

_POSITIONS, _QUATERNIONS = "Segment Position", "Segment Orientation - Quat"
_INFORMATION, _MARKERS = "General Information", "Markers"
_ROWS_AT_ONCE = 1024
_EXPORT_AGAIN = f'In MVN, export it again with "{_POSITIONS}" selected, or as MVNX.'


def is_xsens_workbook(book: Workbook) -> bool:
    """Return whether a workbook has the sheets of MVN's export."""
    return bool({_key(_POSITIONS), _key(_INFORMATION)} & set(map(_key, book.sheet_names)))


def read_xsens_workbook(path: Path, book: Workbook, progress: Progress) -> Recording:
    """Return the segments in MVN's Excel export. Raises ReadError."""
    frames, names, positions = _read_sheet(book, _POSITIONS, "xyz", part_of(progress, 0, 0.5))
    if not np.nan_to_num(positions).any():
        cause = f'The workbook has no "{_POSITIONS}" sheet, or no positions in it.'
        raise ReadError(path, cause, _EXPORT_AGAIN)
    check_size(path, *positions.shape[:2])
    # Props that were not tracked, and frames that were not solved, are written as zeros.
    positions[:, ~positions.any(axis=(0, 2))] = np.nan
    positions[~np.nan_to_num(positions).any(axis=(1, 2))] = np.nan

    parts = ("q0", "q1", "q2", "q3")
    its_frames, its_names, turns = _read_sheet(book, _QUATERNIONS, parts, part_of(progress, 0.5, 1))
    quaternions = np.full((*positions.shape[:2], 4), np.nan, np.float32)
    _, rows, its_rows = np.intersect1d(frames, its_frames, return_indices=True)
    for column, name in enumerate(names):
        if name in its_names:
            quaternions[rows, column] = turns[its_rows, its_names.index(name)]

    # The stated rate is that of the suit, before the export skipped frames.
    rate = _frame_rate(book)
    clock = find_clock(path, frames, None, rate)
    clock.counted_from = 0
    recording = assemble(path, names, positions, quaternions, clock)
    recording.events = [
        Event(name, (frame - recording.first_frame) / rate) for frame, name in _events(book)
    ]
    recording.vertical_axis = 2
    recording.links = skeleton_links(recording.point_names)
    mark_unmeasured(recording)
    return recording


def _key(cell: object) -> str:
    return re.sub("[^a-z]", "", str(cell).lower())


def _rows(book: Workbook, title: str) -> Iterator[list[Any]]:
    """Return a sheet's rows, or none if it is absent."""
    name = next((name for name in book.sheet_names if _key(name) == _key(title)), None)
    return iter(()) if name is None else book.rows(name)


def _read_sheet(
    book: Workbook, title: str, parts: str | tuple[str, ...], progress: Progress
) -> tuple[Floats, list[str], Floats]:
    """Return a sheet's frame numbers, its segments, and their values as (rows, segments, parts)."""
    progress(0, f"Reading {title}")
    rows = _rows(book, title)
    header = next((row for row in rows if "frame" in map(_key, row)), ["Frame"])
    columns: dict[str, dict[str, int]] = {}
    for column, cell in enumerate(header):
        name, _, part = " ".join(str(cell).split()).rpartition(" ")
        columns.setdefault(name, {})[part.lower()] = column
    names = [name for name, found in columns.items() if found.keys() >= set(parts)]
    wanted = [columns[name][part] for name in names for part in parts]
    frame_column = [_key(cell) for cell in header].index("frame")

    frames, blocks = [np.empty(0)], [np.empty((0, len(wanted)), np.float32)]
    while block := list(itertools.islice(rows, _ROWS_AT_ONCE)):
        progress(0.8, f"Reading {title}")
        try:
            table = np.array(block, float)
        except (ValueError, TypeError):
            table = np.array([[to_number(cell) for cell in row] for row in block])
        table = table[np.isfinite(table[:, frame_column])]
        frames.append(table[:, frame_column].copy())
        blocks.append(table[:, wanted].astype(np.float32))
    values = np.concatenate(blocks)
    return np.concatenate(frames), names, values.reshape(len(values), len(names), len(parts))


def _frame_rate(book: Workbook) -> float:
    """Return the rate in Hz. The rest of its sheet holds personal data, and is not kept."""
    pairs = (pair for row in _rows(book, _INFORMATION) for pair in itertools.pairwise(row))
    return next((to_number(value) for key, value in pairs if _key(key) == "framerate"), np.nan)


def _events(book: Workbook) -> list[tuple[float, str]]:
    events = []
    for row in _rows(book, _MARKERS):
        frame, name, *_ = (*(cell for cell in row if cell != ""), "", "")
        if np.isfinite(number := to_number(frame)):
            events.append(
                (number, f"{name:g}" if isinstance(name, float) else str(name) or "Marker")
            )
    return sorted(events)
