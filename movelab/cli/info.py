"""The text of `movelab info`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from movelab.core import counted
from movelab.formats import Answers, read
from movelab.kinematics import find_bodies
from movelab.project import BLOCKS, SUFFIX, Project, Study
from movelab.project.front_end import body_lines


def describe(path: Path, answers: Answers) -> str:
    """Return lines that describe a recording's file or a project."""
    lines = _project(path) if path.suffix.lower() == SUFFIX else _recording(path, answers)
    return "\n  ".join([str(path), *lines])


def track_size(study: Study, name: str | None) -> str:
    """Return how many movements, actions or events a track has, in words."""
    track = study.track_named(name)
    noun = "movement" if track.kind == BLOCKS else track.kind.removesuffix("s")
    return counted(sum(not segment.rest for segment in study.segments(track.id)), noun)


def _recording(path: Path, answers: Answers) -> Iterator[str]:
    recording = read(path, rate=answers.rate, length_unit=answers.length_unit)
    yield f"{recording.frames:,} frames at {recording.rate:g} Hz, {recording.duration:.2f} s"
    yield f"{counted(len(recording.point_names), 'point')}: {', '.join(recording.point_names)}"
    yield f"missing: {np.isnan(recording.positions[:, :, 0]).mean():.1%} of the samples"
    yield from body_lines(find_bodies(recording))
    if recording.events:
        names = Counter(event.name for event in recording.events)
        yield "events: " + ", ".join(f"{name} ({count})" for name, count in names.items())
    for title, signals in (
        ("analog", recording.analog),
        ("model outputs", recording.model_outputs),
    ):
        if signals:
            yield f"{title}: {', '.join(signals)}"
    yield from (f"warning: {warning}" for warning in recording.warnings)


def _project(path: Path) -> Iterator[str]:
    with Project(path, create=False) as project:
        study = project.study
    for key, stored in study.recordings.items():
        state = "" if study.file(key).is_file() else ", file missing"
        person = stored.subject or "no person"
        yield f"{study.names[key]}: {person}, {stored.frames / stored.rate:.1f} s{state}"
    for key, track in study.tracks.items():
        labels = Counter(study.labels[one.label].name for one in study.segments(key) if one.label)
        yield (
            f"track {track.name}: {track_size(study, track.name)}, "
            f"{labels.total():,} labelled, {len(study.suggested(key)):,} suggested"
        )
        yield from (f"  {name}: {count}" for name, count in labels.most_common())
