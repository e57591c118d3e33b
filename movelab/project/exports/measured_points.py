"""The one point that is measured for each label: the user's choice, or else a proposal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from movelab.core import Ints, ProjectError, ReadError, Recording
from movelab.kinematics import ROLES, Body
from movelab.kinematics.body.roles import Points
from movelab.kinematics.body.sampling import spread
from movelab.kinematics.measures.measured_point import WORKING, points_of, propose_point
from movelab.project.editing.draft import Draft
from movelab.project.editing.parents import side_of_label
from movelab.project.editing.study import Study
from movelab.project.storage.records import StoredSegment

_MOST_RECORDINGS, _MOST_SEGMENTS, _ROWS_A_SEGMENT = 24, 12, 8
_AROUND_EVENTS_SECONDS = 0.4


class MeasuredPoint(NamedTuple):
    """A role such as "left_foot", or a point's name. `chosen` is False for a proposal."""

    name: str
    chosen: bool


def measured_points(study: Study, track: int) -> dict[str, MeasuredPoint]:
    """Return the measured point of each label of a track. That for "" serves all other segments."""
    row, classes = study.tracks[track], study.classes(track)
    labelled, suggested = defaultdict(list), defaultdict(list)
    for segment in study.segments(track):
        labelled[segment.label].append(segment)
    for segment, suggestion in study.suggested(track):
        suggested[suggestion.label].append(segment)

    def proposal(segments: list[StoredSegment], label: str) -> MeasuredPoint:
        examples, side = list(_examples(study, track, segments)), side_of_label(study, track, label)
        return MeasuredPoint(propose_point(examples, row.driver, label, side), chosen=False)

    points = {
        label.name: MeasuredPoint(label.point, chosen=True)
        if label.point
        else proposal(labelled[label.id] or suggested[label.id], label.name)
        for label in classes
    }
    return points | {"": proposal([s for s in study.segments(track) if not s.rest], "")}


def point_for(points: Mapping[str, MeasuredPoint], label: str) -> str:
    """Return the name of the point that is measured in a segment with this label, or with none."""
    return points.get(label, points[""]).name


def points_in(study: Study, recording: int, track: int, name: str) -> Points:
    """Return a measured point's markers in a recording; none if it or its person is missing."""
    body = study.followed_body(recording, track)
    return points_of(study.load(recording), body, name) if body else ()


def set_measured_point(draft: Draft, track: int, label: str, point: str | None) -> None:
    """Choose a label's measured point. None goes back to the proposal."""
    study = draft.base
    if (row := study.label_named(track, label)) is None or row.is_mark:
        known = ", ".join(one.name for one in study.classes(track)) or "none yet"
        raise ProjectError(f"There is no label “{label}”. The labels are: {known}.")
    draft.labels[row.id] = row._replace(point=_checked(study, track, point) if point else None)


def _checked(study: Study, track: int, typed: str) -> str:
    role = "_".join(typed.lower().split())
    name = role if role in (*ROLES, *WORKING) else typed
    roles: dict[str, None] = {}
    for key in study.recordings:
        with suppress(ReadError):
            if points_in(study, key, track, name):
                return name
            roles |= dict.fromkeys(study.body(key, track).roles)
    raise ProjectError(
        f"No recording has “{typed}”. Give a point's name, or one of the roles: {', '.join(roles)}."
    )


def _examples(
    study: Study, track: int, segments: list[StoredSegment]
) -> Iterator[tuple[Recording, Body, Ints]]:
    """Yield some of the recordings, each with rows from some of these segments."""
    by_recording = defaultdict(list)
    for segment in segments:
        by_recording[segment.recording].append((segment.start, segment.stop))
    keys = list(by_recording)
    for key in (keys[index] for index in spread(len(keys), _MOST_RECORDINGS)):
        own = np.array(by_recording[key])
        starts, stops = own[spread(len(own), _MOST_SEGMENTS)].T
        reach = (starts == stops) * _AROUND_EVENTS_SECONDS * study.recordings[key].rate
        rows = np.linspace(starts - reach, stops + reach, _ROWS_A_SEGMENT + 2)[1:-1]
        with suppress(ReadError):
            if body := study.followed_body(key, track):
                yield study.load(key), body, rows.astype(int).ravel()
