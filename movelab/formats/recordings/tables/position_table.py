"""A table of positions, as Motive, Nexus, pose trackers and robots write it."""

import io
import itertools
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from movelab.core import Floats, ReadError, Recording
from movelab.formats.recordings.clock import events_from_row_zero, find_clock, is_rate
from movelab.formats.recordings.points import assemble, check_size, mark_gaps
from movelab.formats.recordings.tables.answers import Answers, OpenQuestion
from movelab.formats.recordings.tables.table_clock import (
    even_rows,
    first_of_each_moment,
    in_seconds,
)
from movelab.formats.recordings.tables.table_titles import (
    HEADING_LINES,
    NEXUS_SECTIONS,
    TableTitles,
    find_titles,
    is_filled,
)
from movelab.formats.recordings.text_rows import Lines
from movelab.formats.recordings.units import metres_per, to_metres, unit_by_size
from movelab.formats.text_files import split_line, to_number

_SECTION = re.compile(
    rf"\W*({'|'.join(NEXUS_SECTIONS)}|Devices|Events|Joints|Gait Cycle Parameters"
    r"|Analog|Force Plates)\W*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\W*[\d.]+\W*(Hz\W*)?")


def is_nexus_export(first_lines: Sequence[str]) -> bool:
    """Return whether a table starts as Vicon's do: with the name of a section, and a rate."""
    pairs = itertools.pairwise(filter(is_filled, first_lines[:HEADING_LINES]))
    return any(_SECTION.fullmatch(one) and _NUMBER.fullmatch(other) for one, other in pairs)


def read_nexus_export(lines: Lines, answers: Answers) -> Recording:
    """Return the best section of positions in a Vicon table, with its events. Raises ReadError."""
    sections, name = defaultdict[str, list[str]](list), ""
    for line in lines:
        name = found[1].title() if (found := _SECTION.fullmatch(line[:2000])) else name
        # Analog data can be most of the file.
        sections[name] += [line] * (name not in ("Devices", "Analog"))
    for name in NEXUS_SECTIONS:
        if titles := find_titles(sections.get(name, [])):
            break
    else:
        cause = "This export from Vicon Nexus holds no positions."
        raise ReadError(lines.path, cause, "Export it with Trajectories, or open the trial's C3D.")
    section = Lines(lines.path, io.StringIO("".join(sections.pop(name))), lines.progress)
    recording = read_table(section, titles, answers)
    # The columns are Subject, Context, Name and Time.
    events = (split_line(line, titles.separator) for line in sections.pop("Events", []))
    recording.events = events_from_row_zero(
        (
            (f"{row[1]} {row[2]}".removeprefix("General "), to_number(row[3]))
            for row in events
            if row[3:]
        ),
        recording,
    )
    if others := " and ".join(filter(None, sections)):
        warning = f"Its {others} are not read. The trial's C3D file gives them as curves."
        recording.warnings = [*recording.warnings, warning]
    return recording


def read_table(lines: Lines, titles: TableTitles, answers: Answers) -> Recording:
    """Return the recording in a table with these titles. Raises OpenQuestion, or ReadError."""
    path, names = lines.path, [point.name for point in titles.points]
    if titles.is_local:
        cause = "The positions are relative to other bones, not to the room."
        raise ReadError(path, cause, "In Motive, export it again with Use World Coordinates.")
    check_size(path, 1, len(names))
    frames, times, values = _read_rows(lines, titles)
    warnings: list[str] = []
    seconds = in_seconds(times, titles.time_unit, answers.rate is None, warnings)
    needs_rate = seconds is None and not is_rate(titles.rate)
    has_unit = _to_metres(titles, values[..., :3], answers, warnings)
    if not has_unit or (needs_rate and not answers.rate):
        raise OpenQuestion(path, needs_rate and not answers.rate, not has_unit)
    if seconds is None:
        clock = find_clock(path, frames, None, titles.rate)
    else:
        clock, values = even_rows(path, seconds, frames, titles.rate, values)
    if needs_rate and (rate := answers.rate):
        clock.rate = rate
        warnings.append(f"The table states no frame rate. It is read at {rate:g} Hz, as you said.")
    # Vicon counts frames from 1. Elsewhere the first number says nothing about a crop.
    clock.counted_from = 1 if is_rate(titles.rate) else clock.first_frame
    turns = values[..., 3:] if values.shape[2] > 3 else None
    return assemble(path, names, np.ascontiguousarray(values[..., :3]), turns, clock, warnings)


def _read_rows(lines: Lines, titles: TableTitles) -> tuple[Floats, Floats, Floats]:
    """Return frame numbers, times, and (rows, points, 3 or 7): x, y, z and any quaternion.

    The first two are NaN if the table has no such column that can be used.
    """
    for _ in itertools.islice(filter(is_filled, lines), titles.lines):
        pass
    unturned = [not point.turn for point in titles.points]
    size = 3 if all(unturned) else 7
    columns = [at for one in titles.points for at in [*one.columns, *one.turn, 0, 0, 0, 0][:size]]
    table = lines.numbers(titles.separator, columns, titles.frame, titles.time)
    values = table.values.reshape(-1, len(titles.points), size)
    values[:, unturned, 3:] = np.nan
    mark_gaps(values[..., :3])
    seen = np.isfinite(values[..., 0]).any(axis=1)
    if not seen.any():
        raise ReadError(lines.path, "The table has titles, but no positions.", "Export it again.")
    # A column counts as a clock if most rows with positions have a number in it.
    clocks = np.array([table.frames, table.times])
    known = np.isfinite(clocks[:, seen]).mean(axis=1) > 0.5
    rows = np.arange(np.flatnonzero(seen)[-1] + 1)
    if known.any():
        rows = np.flatnonzero(np.isfinite(clocks[known]).all(axis=0))
        # Of the two, the one that tells more rows apart gives their order.
        moments = max(clocks[known][:, rows], key=lambda column: len(np.unique(column)))
        order = first_of_each_moment(lines.path, moments, values[rows, :, :3])
        rows, known = (rows, known & False) if order is None else (rows[order], known)
    clocks[~known] = np.nan
    return clocks[0, rows], clocks[1, rows], values[rows]


def _to_metres(titles: TableTitles, positions: Floats, answers: Answers, said: list[str]) -> bool:
    """Convert the positions in place. Return False if their unit is open."""
    names, units = [point.name for point in titles.points], [point.unit for point in titles.points]
    if any(units):
        to_metres(positions, names, units, said)
        return True
    if given := answers.length_unit:
        said.append(f"The table states no unit of length. It is read in {given}, as you said.")
    unit = metres_per(given or "") or unit_by_size(positions, names, said)
    positions *= np.float32(unit)
    return bool(unit)
