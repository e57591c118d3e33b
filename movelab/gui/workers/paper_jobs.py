"""What workers do for measures, figures and the second annotator. Nothing here touches Qt."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from movelab.core import Floats, Ints, MovelabError, Progress
from movelab.kinematics import ROLES
from movelab.kinematics.measures.measured_point import WORKING
from movelab.project import Project, parents
from movelab.project.front_end import (
    Comparison,
    FigureRequest,
    LaneSpans,
    MeasureTable,
    Span,
    Traces,
    collect_traces,
    comparison_report,
    measure_lanes,
    measured_points,
    point_for,
    read_versions,
    settling,
)


@dataclass(frozen=True, eq=False)
class MeasuredLane:
    """The measures of one recording. `basis` changes with anything that they depend on.

    `segments` is (segments, 3): id, start and stop. The lookups are made when they are needed,
    since unpacking those of a large study would stall the window.
    """

    basis: int
    table: MeasureTable
    segments: Ints

    @cached_property
    def rows(self) -> dict[tuple[int, ...], int]:
        """The row in the table, by id, start and stop."""
        return {tuple(key): row for row, key in enumerate(self.segments.tolist())}

    @cached_property
    def values(self) -> dict[str, Floats]:
        """The table's columns by name."""
        return {one.name: self.table.values[:, n] for n, one in enumerate(self.table.columns)}


def measure(
    project: Project,
    track: int,
    curves: Sequence[str],
    known: Mapping[int, int],
    progress: Progress,
) -> dict[int, MeasuredLane]:
    """Return the measures by recording id, but not of those whose basis is `known` already."""
    study, changed = project.study, dict[int, MeasuredLane]()
    if track not in study.tracks:
        return changed
    points, shown = measured_points(study, track), FigureRequest(include_suggested=True)
    for done, (key, stored) in enumerate(study.recordings.items()):
        progress(done / len(study.recordings), "Measuring segments")
        lane, holders = study.lane(key, track), parents(study, key, track, suggested=True)
        labels = (study.labels.get(shown.label_of(study, segment) or 0) for segment in lane)
        spans = [
            Span(s.start, s.stop, label.name if label else "", parent and parent.segment)
            for s, label, parent in zip(
                lane, labels, (holders.get(s.id) for s in lane), strict=True
            )
        ]
        places = [(s.id, s.start, s.stop) for s in lane]
        roles = {span.label: point_for(points, span.label) for span in spans}
        body = repr(study.body_basis(key, track))
        basis = hash((stored, body, *curves, *spans, *places, *roles.values()))
        if spans and basis != known.get(key):
            # The list of recordings already says what is wrong with one that cannot be read.
            with suppress(MovelabError):
                table = measure_lanes(study, [LaneSpans(key, track, spans, points)], curves)
                changed[key] = MeasuredLane(basis, table, np.array(places))
    return changed


def proposed_points(
    project: Project, track: int, progress: Progress
) -> tuple[dict[str, str], list[str]]:
    """Return the point that movelab would measure for each label, and the recordings' roles."""
    study, found = project.study, set(WORKING)
    for key in study.recordings:
        with suppress(MovelabError):
            found.update(study.body(key, track).roles)
    unchosen = {key: label._replace(point=None) for key, label in study.labels.items()}
    points = measured_points(replace(study, labels=unchosen), track)
    roles = [role for role in (WORKING[0], *ROLES) if role in found]
    return {label: point.name for label, point in points.items()}, roles


def traces(project: Project, request: FigureRequest, progress: Progress) -> Traces:
    """Return the traces of the request's first curve."""
    study = project.study.without_stale_suggestions()
    return collect_traces(study, request, request.curves[0], progress)


def compare(
    project: Project,
    others: list[Path],
    track: str,
    other_track: str | None,
    tolerance_ms: float,
    progress: Progress,
) -> Comparison:
    """Return the comparison, with its disagreements."""
    comparison = project.compare(
        others, track=track, other_track=other_track, tolerance_ms=tolerance_ms, progress=progress
    )
    progress(0.9, "Listing the disagreements")
    _ = comparison.disagreements  # Computed here, so that the window need not.
    return comparison


def save_comparison(
    project: Project, result: Comparison, folder: Path, progress: Progress, overwrite: bool = False
) -> None:
    """Write the report of a comparison into a folder."""
    comparison_report.save_comparison(project.store, result, folder, overwrite, progress)


def begin_settling(
    project: Project,
    others: list[Path],
    track: str,
    other_track: str | None,
    tolerance_ms: float,
    progress: Progress,
) -> None:
    """Add the two tracks on which disagreements are settled."""
    versions = read_versions(project.study, others, track, other_track, progress=progress)
    settling.begin_settling(project.store, versions, tolerance_ms)
