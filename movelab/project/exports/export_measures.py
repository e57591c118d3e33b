"""The measures of a project's segments, and the table of them for statistics programs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Progress, counted, part_of, silent
from movelab.formats.labels import write_csv
from movelab.formats.labels.listing import Item
from movelab.formats.labels.segment_table import HEADER, table_rows
from movelab.kinematics.curves import Curve, CurveError
from movelab.kinematics.measures.segment_measures import (
    CURVE_STATISTICS,
    MEASURES,
    Measure,
    measure_curve,
    measure_movement,
)
from movelab.project.editing.study import Study
from movelab.project.exports.measured_points import (
    MeasuredPoint,
    measured_points,
    point_for,
    points_in,
)
from movelab.project.exports.selection import Selection, has_label
from movelab.project.recordings.curve_access import load_comparable, load_curve, load_path
from movelab.project.storage.records import StoredSegment

MEASURED = "measured_person", "measured_role", "measured_points"
PEAK_SPEED = [measure.name for measure in MEASURES].index("peak_speed_m_s")
_UNITS_IN_NAMES = str.maketrans({"°": "deg", "²": "2", "µ": "u", "%": "percent"})


class Span(NamedTuple):
    """A segment to measure: its rows, its label or "", and the segment that it is a part of."""

    start: int
    stop: int
    label: str
    parent: StoredSegment | None


class LaneSpans(NamedTuple):
    """Segments of one recording and track in time order, and the track's measured points."""

    recording: int
    track: int
    spans: Sequence[Span]
    points: Mapping[str, MeasuredPoint]


@dataclass(frozen=True, eq=False)
class MeasureTable:
    """`values` is (segments, columns), and NaN where a measure is not defined.

    `measured` has the texts of `MEASURED` for each segment.
    """

    columns: list[Measure]
    values: Floats
    measured: list[tuple[str, str, str]]


def measure_lanes(
    study: Study,
    lanes: Sequence[LaneSpans],
    curves: Sequence[str] = (),
    progress: Progress = silent,
) -> MeasureTable:
    """Return the measures of the segments, in the given order, and the statistics of each curve.

    A curve that a recording lacks is NaN there. Where recordings have it in different units, it
    gets columns for each unit. Raises `ReadError` if a recording cannot be read.
    """
    count = sum(len(lane.spans) for lane in lanes)
    movement, measured = np.empty((count, len(MEASURES))), list[tuple[str, str, str]]()
    by_curve: dict[tuple[str, str], tuple[str, Floats]] = {}
    for done, lane in enumerate(lanes):
        progress(done / len(lanes), f"Measuring {study.names[lane.recording]}")
        here = slice(len(measured), len(measured) + len(lane.spans))
        movement[here], texts = _measure_lane(study, lane)
        measured += texts
        seconds = np.array([s[:2] for s in lane.spans]).T / study.recordings[lane.recording].rate
        for curve in _available(study, lane, curves):
            if (key := (curve.key, curve.unit)) not in by_curve:
                by_curve[key] = curve.title, np.full((count, len(CURVE_STATISTICS)), np.nan)
            by_curve[key][1][here] = measure_curve(curve, *seconds)
    columns = list(MEASURES)
    for (name, unit), (title, _) in by_curve.items():
        columns += _curve_columns(name, title, unit, {column.name for column in columns})
    values = np.hstack([movement, *(statistics for _, statistics in by_curve.values())])
    return MeasureTable(columns, values, measured)


def measure_selection(selection: Selection, progress: Progress = silent) -> MeasureTable:
    """Return the measures of an export's segments, in the order of the segment table.

    Raises `CurveError` for a chosen curve that none of the recordings has.
    """
    study, lanes, points = selection.study, [], lru_cache(partial(measured_points, selection.study))

    def span(recording: int, item: Item) -> Span:
        if item.parent_start is None:
            return Span(item.start, item.stop, item.label, None)
        parent = study.segment_at(
            recording, study.track_named(item.parent_track).id, item.parent_start
        )
        return Span(item.start, item.stop, item.label, parent)

    for key, listing in selection.listings.items():
        for name, items in groupby(listing.items, lambda item: item.track):
            track = study.track_named(name).id
            lanes.append(LaneSpans(key, track, [span(key, item) for item in items], points(track)))
    for curve in selection.curves:
        _check_curve(study, lanes, curve)
    selection.notes.extend(_proposals(lanes))
    table = measure_lanes(study, lanes, selection.curves, progress)
    if empty := int(np.isnan(table.values[:, PEAK_SPEED]).sum()):
        selection.notes.append(
            f"{counted(empty, 'segment')} of {len(table.values):,} got no speed: the measured "
            "point was missing, hidden for long, or tracked wrongly, as when it jumps."
        )
    return table


def _proposals(lanes: Sequence[LaneSpans]) -> Iterator[str]:
    """Yield a sentence on the points that were measured although nobody chose them."""
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    for lane in lanes:
        for span in lane.spans:
            if span.label in lane.points and not lane.points[span.label].chosen:
                labels[lane.points[span.label].name][f"“{span.label}”"] = None
    if labels:
        parts = (f"{point} for {', '.join(names)}" for point, names in labels.items())
        yield f"movelab proposed the measured points: {'; '.join(parts)}."


def _check_curve(study: Study, lanes: Sequence[LaneSpans], key: str) -> None:
    """Raise the first recording's `CurveError` if none of the recordings has this curve."""
    errors = []
    for lane in lanes:
        try:
            load_curve(study, lane.recording, key, lane.track)
        except CurveError as error:
            errors.append(error)
        else:
            return
    if errors:
        raise errors[0]


def write_measures(selection: Selection, path: Path, progress: Progress) -> None:
    """Write one row for each labelled segment: the segment table's columns, then its measures."""
    selection = selection.only(has_label)
    table = measure_selection(selection, part_of(progress, 0, 0.9))
    header = (*HEADER, *(column.name for column in table.columns), *MEASURED)
    segments = table_rows(selection.listings.values())
    rows = zip(segments, table.values.tolist(), table.measured, strict=True)
    write_csv(
        path, header, ((*cells, *map(number_cell, row), *texts) for cells, row, texts in rows)
    )


def number_cell(value: float) -> float | None:
    """Return a number for a table: seven significant digits, or None for NaN."""
    if value != value:
        return None
    return int(value) if float(value).is_integer() else float(f"{value:.7g}")


def _measure_lane(study: Study, lane: LaneSpans) -> tuple[Floats, list[tuple[str, str, str]]]:
    """Return (segments, len(MEASURES)) values, and each segment's texts of `MEASURED`."""
    rate, person = study.recordings[lane.recording].rate, study.person(lane.recording, lane.track)
    starts, stops = np.array([span[:2] for span in lane.spans]).T
    parents = [(s.parent.start, s.parent.stop) if s.parent else (np.nan,) * 2 for s in lane.spans]
    begins, ends = np.array(parents).T
    values = {measure.name: np.full(len(starts), np.nan) for measure in MEASURES}
    values["start_in_parent"] = (starts - begins) / (ends - begins)
    values["share_of_parent"] = np.where(stops > starts, (stops - starts) / (ends - begins), np.nan)
    by_label, texts = defaultdict(list), {}
    for index, span in enumerate(lane.spans):
        by_label[span.label].append(index)
    path_of = lru_cache(partial(load_path, study, lane.recording))
    for label, own in by_label.items():
        role = point_for(lane.points, label)
        points = points_in(study, lane.recording, lane.track, role)
        texts[label] = person, role, " + ".join(points)
        measures = measure_movement(*path_of(points), rate, starts[own], stops[own])
        for name, found in measures.items():
            # Segments without a class are no repetitions of each other.
            if (label and label in lane.points) or "since_last" not in name:
                values[name][own] = found
    return np.column_stack(list(values.values())), [texts[span.label] for span in lane.spans]


def _available(study: Study, lane: LaneSpans, keys: Sequence[str]) -> Iterator[Curve]:
    for key in keys:
        with suppress(CurveError):
            yield load_comparable(study, lane.recording, key, lane.track)


def _curve_columns(key: str, title: str, unit: str, taken: set[str]) -> list[Measure]:
    """Names such as angle_left_knee_max_deg, which R takes as they are."""

    def name(*parts: str) -> str:
        return "_".join(re.findall(r"[^\W_]+", " ".join(parts).translate(_UNITS_IN_NAMES)))

    stem, number = key, 1
    while name(stem, CURVE_STATISTICS[0], unit) in taken:
        number += 1
        stem = f"{key} {number}"
    return [
        Measure(name(stem, what, unit), f"{title}, {what}", unit, None) for what in CURVE_STATISTICS
    ]
