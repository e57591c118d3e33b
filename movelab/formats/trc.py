"""TRC marker files, as Motion Analysis and OpenSim write them."""

import math
import re
from pathlib import Path

import numpy as np

from movelab.core import Floats, Progress, ReadError, Recording
from movelab.formats.points import check_size, guess_unit, mark_gaps, markers, metres_per
from movelab.formats.tables import SEPARATORS, open_text, split_line, to_number
from movelab.formats.text_rows import Lines
from movelab.formats.timeline import find_timeline

_KEYS = re.compile(rf"DataRate(?:[\" ]*([{SEPARATORS}])| )", re.IGNORECASE)
_AXIS_LABEL = re.compile(r"X\d*", re.IGNORECASE)
_HEADING_LINES = 50
_LEADING = 2
_EXPORT_AGAIN = "Export the recording as TRC again."


def read_trc(path: Path, progress: Progress) -> Recording:
    with open_text(path) as stream:
        lines = Lines(path, stream, progress)
        separator, keys, names = _read_heading(lines)
        declared = to_number(keys.get("numframes"))
        clocks, positions = _read_rows(lines, separator, len(names), declared)
    warnings: list[str] = []
    positions *= np.float32(metres_per(keys.get("units", "")) or guess_unit(positions, warnings))
    timeline = find_timeline(path, clocks[:, 0], clocks[:, 1], to_number(keys.get("datarate")))
    recording = markers(path, timeline.place(positions), names, timeline.rate)
    recording.warnings = warnings
    timeline.describe(recording, declared)
    return recording


def _read_heading(lines: Lines) -> tuple[str, dict[str, str], list[str]]:
    """The separator, the values by lower-case key, and one name a marker, blank for the unnamed.

    The first line holds the file's original path, and is passed over.
    """
    found = next(filter(None, map(_KEYS.search, lines.peek(_HEADING_LINES))), None)
    if found is None:
        raise ReadError(lines.path, "The file has no TRC header with a DataRate.", _EXPORT_AGAIN)
    separator = found[1] or " "
    rows: list[list[str]] = []
    for line in lines.heading():
        cells = line.split() if separator == " " else split_line(line, separator)
        if len(rows) >= 3 and cells and math.isfinite(to_number(cells[0])):
            lines.put_back([line])
            break
        if cells and (rows or line == found.string):
            rows.append(cells)
    else:
        raise ReadError(lines.path, "The file ends before its first frame.", _EXPORT_AGAIN)
    # Writers align these two lines with any mix of tabs and spaces.
    titles, values = (" ".join(row).split() for row in rows[:2])
    if len(titles) != len(values):
        titles, values = rows[:2]
    keys = {title.lower(): value for title, value in zip(titles, values, strict=False)}

    names = rows[2][_LEADING:]
    # Each name stands above its X column, or the names simply follow each other.
    spread = not any(names[1::3] + names[2::3])
    names = names[::3] if spread else [name for name in names if name]
    labelled = sum(bool(_AXIS_LABEL.fullmatch(cell)) for row in rows[3:4] for cell in row)
    stated = to_number(keys.get("nummarkers"))
    count = max(len(names), labelled, (len(cells) - _LEADING) // 3)
    check_size(lines.path, 1, count)
    if count == 0 or (stated == 0 and not names):
        raise ReadError(lines.path, "The file holds no markers.", _EXPORT_AGAIN)
    return separator, keys, names + [""] * (count - len(names))


def _read_rows(lines: Lines, separator: str, count: int, declared: float) -> tuple[Floats, Floats]:
    """(rows, 2) frame numbers and times, and (rows, count, 3) positions in the file's unit."""
    clocks, blocks = [], []
    for table, _ in lines.tables(separator, _LEADING + 3 * count, declared):
        table = table[~np.isnan(table[:, 0])]
        positions = table[:, _LEADING:].astype(np.float32).reshape(len(table), count, 3)
        mark_gaps(positions)
        clocks.append(table[:, :_LEADING].copy())
        blocks.append(positions)
    if not any(map(len, clocks)):
        raise ReadError(lines.path, "The file ends before its first frame.", _EXPORT_AGAIN)
    return np.concatenate(clocks), np.concatenate(blocks)
