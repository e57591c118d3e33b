"""TRC marker files, as Motion Analysis and OpenSim write them."""

import itertools
import re
from pathlib import Path

import numpy as np

from movelab.core import Progress, ReadError, Recording, counted
from movelab.core.problems import Problem
from movelab.formats.recordings.clock import find_clock
from movelab.formats.recordings.points import assemble, check_size, mark_gaps
from movelab.formats.recordings.text_rows import Lines
from movelab.formats.recordings.units import metres_per, to_metres
from movelab.formats.text_files import SEPARATORS, open_text, split_line, to_number

_NAMES_LINE = re.compile(rf"Frame ?#?(?:[\" ]*([{SEPARATORS}])| )[\" ]*Time", re.IGNORECASE)
_FIRST_ROW = re.compile(rf"[\" ]*\d+(?:\.0*)?(?:[\" ]*([{SEPARATORS}])| )")
_REST_OF_TIME = re.compile(r'^\w*( ?[(\[]\w+[)\]])?"?')
_SPACED_NUMBERS = re.compile(r"\.\d+ +-?\d+\.")
_AXIS_OF_NAME = re.compile(r"(.+?)[ _.:]?[xX]")
_HEADING_LINES = 50
_EXPORT_AGAIN = "Export the recording as TRC again."


def read_trc(path: Path, progress: Progress) -> Recording:
    """Return the markers of a TRC file. Raises ReadError."""
    with open_text(path, keep_returns=True) as stream:
        lines = Lines(path, stream, progress)
        separator, keys, names = _read_heading(lines)
        declared = to_number(keys.get("numframes"))
        rows = lines.numbers(separator, slice(2, None), frame=0, time=1, declared=declared)
    rows = rows.only(~np.isnan(rows.frames))
    # Any row can have unnamed markers after the named ones.
    named, held = len(names), rows.values.shape[1] // 3
    names += [""] * (held - named)
    if not (len(rows.values) and names):
        raise ReadError(path, "The file ends before its first frame.", _EXPORT_AGAIN)
    check_size(path, len(rows.values), len(names))
    positions = np.full((len(rows.values), len(names), 3), np.nan, np.float32)
    positions[:, :held] = rows.values[:, : 3 * held].reshape(len(positions), held, 3)
    mark_gaps(positions)
    warnings: list[str] = []
    # Between spaces, an empty cell cannot be seen, and moves all later numbers to other markers.
    if separator == " " and (short := rows.counts < min(2 + 3 * named, rows.counts.max())).any():
        positions[short] = np.nan
        warning = (
            f"Numbers are missing in {counted(int(short.sum()), 'row')}, and spaces do not show "
            "which. These rows are left as gaps. Export the file with tabs to keep them."
        )
        warnings.append(Problem(warning, "short rows"))
    to_metres(positions, names, [metres_per(keys.get("units", ""))], warnings)
    clock = find_clock(path, rows.frames, rows.times, to_number(keys["datarate"]), declared)
    return assemble(path, names, positions, None, clock, warnings)


def _read_heading(lines: Lines) -> tuple[str, dict[str, str], list[str]]:
    """Return the rows' separator, the values by lower-case key, and the names, maybe blank.

    The file's original path, in its first line, is not kept.
    """
    found = next(filter(None, map(_NAMES_LINE.search, lines.peek(_HEADING_LINES))), None)
    if found is None:
        cause = 'The file has no TRC header: no line begins with "Frame#" and "Time".'
        raise ReadError(lines.path, cause, _EXPORT_AGAIN)
    separator = found[1] or " "

    def cells(line: str) -> list[str]:
        return line.split() if separator == " " else split_line(line, separator)

    above = itertools.takewhile(lambda line: line != found.string, lines.heading())
    # Writers align the keys and their values with any mix of separators and spaces.
    rows = [row for row in map(cells, above) if row][-2:]
    words = [" ".join(row).split() for row in rows]
    pairs = zip(*(words if len(set(map(len, words))) == 1 else rows), strict=False)
    keys = {pair[0].lower(): pair[-1] for pair in pairs}
    if "datarate" not in keys:
        raise ReadError(lines.path, "The file has no TRC header with a DataRate.", _EXPORT_AGAIN)

    ahead = lines.peek(_HEADING_LINES)
    axes = next((" ".join(row).split() for row in map(cells, ahead[:2]) if row), [])
    letters = "".join(cell[0] for cell in axes).upper()
    shuffled = "X" in letters and not re.fullmatch("(XYZ)+[^XYZ]*", letters)
    if shuffled or not _NAMES_LINE.match(found.string.lstrip('" ')):
        cause = "The columns are not Frame#, Time, and then X, Y and Z of each marker."
        raise ReadError(lines.path, cause, _EXPORT_AGAIN)

    # Scripts often separate the names in one way, and the numbers in another.
    after_time = _REST_OF_TIME.sub("", found.string[found.end() :])
    listed = split_line(after_time, separator)[1:] if found[1] else [after_time.strip()]
    if found[1] and (glued := after_time.partition(separator)[0].strip()):
        listed.insert(0, glued)
    counts = (to_number(keys.get("nummarkers")), letters.count("X"))
    names = _names(listed, counts, spaces_only=not found[1])
    check_size(lines.path, 1, len(names))
    row = next(filter(None, map(_FIRST_ROW.match, ahead)), None)
    if row:
        separator = " " if _SPACED_NUMBERS.search(row.string) else row[1] or " "
    return separator, keys, names


def _names(cells: list[str], counts: tuple[float, ...], spaces_only: bool) -> list[str]:
    """Return one name a marker, from the cells of the line of names.

    A space can be part of a name or stand between two. The stated `counts` of markers tell which.
    """
    readings = [
        _one_a_marker([name for cell in cells for name in re.split(gap, cell)])
        for gap in (r"\t+", r"\t+|\s{2,}", r"\s+")
    ]
    fitting = (names for count in counts for names in readings if len(names) == count)
    return next(fitting, readings[-1] if spaces_only else readings[0])


def _one_a_marker(cells: list[str]) -> list[str]:
    """Names stand above their X columns, or above all three, or simply follow each other."""
    first, second, third = cells[::3], cells[1::3], cells[2::3]
    if not any(second + third) or first == second == third:
        return first if any(first) else []
    found = [_AXIS_OF_NAME.fullmatch(cell) for cell in first]
    stems = [[cell[:-1] for cell in column] for column in (first, second, third)]
    if all(found) and stems[0] == stems[1] == stems[2]:
        return [match[1] for match in found if match]
    return [cell for cell in cells if cell]
