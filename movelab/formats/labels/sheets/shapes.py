"""One small reader for each shape of table."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from movelab.formats.labels.entries import FileSegment, Pair
from movelab.formats.labels.import_options import FRAMES, SECONDS, Shape
from movelab.formats.labels.pairing import TOGGLE, paired, series_of
from movelab.formats.labels.sheets.column_kinds import is_steady
from movelab.formats.labels.sheets.sheet import NO_VALUE, Sheet
from movelab.formats.labels.sheets.titles import split_status, time_title

_NO_LABEL = NO_VALUE - {"none", "null"}  # Data sets use these two as names of classes.


class Part(NamedTuple):
    """One set of labels and times. A wide table has several.

    Attributes:
        cells: For each field of `FileSegment`, each row's value. The times are not read yet.
        columns: Those of the start and the end. Without any, the lines count the frames.
        is_sparse: Whether a row without a label is no segment, and not one of borders only.
    """

    cells: Mapping[str, Sequence[Any]]
    columns: tuple[int, ...]
    is_sparse: bool

    def segments(self, rows: Collection[int], /, **fields: Iterable[Any]) -> list[FileSegment]:
        """Return a segment for each of these rows. `fields` take the place of their cells."""
        values = {name: map(cells.__getitem__, rows) for name, cells in self.cells.items()} | fields
        return list(map(FileSegment, *(values[name] for name in FileSegment._fields)))


def read_segments(sheet: Sheet, part: Part) -> list[FileSegment]:
    """A row holds a start and an end. For an event, both are the same column."""
    pairs = sheet.pairs(*part.columns)
    return part.segments(pairs, times=pairs.values())


def read_own_table(sheet: Sheet, part: Part) -> list[FileSegment]:
    """A row has up to three pairs of times. The first counts, and the others check it."""
    found, timed = {}, set[int]()
    for name, columns in sheet.layout.own_pairs.items():
        unit = SECONDS if name == "seconds" else FRAMES
        found[name] = sheet.pairs(*columns, unit=unit, excused=timed)
        timed.update(found[name])
        sheet.left_out.update(row for row, _ in sheet.faults)
    rows = sorted(timed)
    return part.segments(rows, **{name: map(pairs.get, rows) for name, pairs in found.items()})


def read_starts_and_stops(sheet: Sheet, part: Part) -> list[FileSegment]:
    """One row starts a label, and a later one stops it. Without a status they take turns."""
    cells, pairs, edges = sheet.texts(sheet.layout["status"]), sheet.pairs(*part.columns), []
    for row, one in zip(pairs, part.segments(pairs, times=pairs.values()), strict=True):
        if status := split_status(cells[row])[0] if sheet.layout["status"] else TOGGLE:
            edges.append((status, one._replace(group=one.group or one.recording.subject)))
        else:
            sheet.leave_out(row, f"“{cells[row][:40]}” is neither a start nor a stop.", "edge")
    # The subjects of such files are often roles, such as mother and infant.
    subjects = "".join({hint.subject for hint in part.cells["recording"]})
    sheet.found.free_subjects = bool(subjects) and not any(map(str.isdigit, subjects))
    return list(paired(edges, sheet.found))


def read_changes(sheet: Sheet, part: Part) -> list[FileSegment]:
    """A label lasts until the next row, or the recording's end. Under "End", it ends in its row."""
    title, found = time_title(sheet.grid.titles[part.columns[0]]), list[FileSegment]()
    for series in _series(sheet, part):
        borders = [0, *series] if title and title.edge == "stop" else [*series, math.inf]
        found += part.segments(series.values(), times=pairwise(borders))
    return [one for one in found if one.label.lower() not in _NO_LABEL]


def read_frames(sheet: Sheet, part: Part) -> list[FileSegment]:
    """Neighbouring rows with one label make a segment. Ones that always stand alone are events."""
    runs: dict[Sequence[int], Pair] = {}
    for series in _series(sheet, part):
        rows, starts = tuple(series.values()), np.fromiter(series, float)
        steps, labels = np.diff(starts), np.array([part.cells["label"][at] for at in rows], object)
        step = float(np.median(steps)) if part.columns and steps.size else 1
        # Frames without a row have no label. Steps of less than 1 vary, since they are rounded.
        has_gaps = is_steady(starts) or not part.columns
        gaps = has_gaps & (steps > step * (1.5 if step >= 1 else 2.5))
        stops = np.where(np.append(gaps, True), starts + step, np.roll(starts, -1))
        changes = np.flatnonzero(gaps | (labels[1:] != labels[:-1])) + 1
        for first, after in pairwise([0, *changes.tolist(), len(rows)]):
            if labels[first].lower() not in _NO_LABEL:
                runs[rows[first:after]] = float(starts[first]), float(stops[after - 1])
    are_events = sheet.layout.shape == Shape.FLAGS and 1 < len(runs) == sum(map(len, runs))
    times = ((start, start if are_events else stop) for start, stop in runs.values())
    notes = (dict.fromkeys(filter(None, map(part.cells["note"].__getitem__, run))) for run in runs)
    return part.segments([run[0] for run in runs], times=times, note=map(" ".join, notes))


SHAPE_READERS: Mapping[Shape | None, Callable[[Sheet, Part], list[FileSegment]]] = {
    **dict.fromkeys((Shape.SEGMENTS, Shape.REPEATED, Shape.EVENTS), read_segments),
    **dict.fromkeys((Shape.FRAMES, Shape.FLAGS), read_frames),
    Shape.START_STOP: read_starts_and_stops,
    Shape.CHANGES: read_changes,
}


def _series(sheet: Sheet, part: Part) -> list[dict[float, int]]:
    """Return the rows by their time, in order, for each recording, track and group."""
    if part.columns in sheet.series:  # Many columns of labels may share one column of times.
        return sheet.series[part.columns]
    found: dict[object, dict[float, int]] = defaultdict(dict)
    keys = list(map(series_of, *(part.cells[name] for name in ("recording", "track", "group"))))
    for row, (time, _) in sheet.pairs(*part.columns).items():
        if (other := found[keys[row]].setdefault(time, row)) != row:
            sheet.leave_out(row, f"It has the same time as {sheet.place(other)}.", "same time")
    sheet.found.times.earliest = min(map(min, found.values()), default=0) if part.columns else 0
    series = sheet.series[part.columns] = []
    for one in found.values():
        zero = 0 if part.columns or len(found) == 1 else min(one)  # Lines count from its first.
        series.append({time - zero: one[time] for time in sorted(one)})
    return series
