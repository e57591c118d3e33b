"""What workers do beyond calling one method of `Project`. Nothing here touches Qt."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from movelab.core import Progress, ReadError, part_of
from movelab.project import BLOCKS, Project, StoredSegment
from movelab.project.front_end import relinking

if TYPE_CHECKING:
    from movelab.learning.evaluation import Evaluation

NEAREST_SHOWN = 3


class NextToLabel(NamedTuple):
    """The segment most worth labelling, as of one revision of the project."""

    revision: int
    track: int
    next_segment: StoredSegment | None


class Evaluated(NamedTuple):
    """An evaluation, its figures as PNG, and the segment id of each index of its corpus.

    `current` is False if the labels have changed since.
    """

    evaluation: "Evaluation"
    figures: dict[str, bytes]
    segments: list[int]
    current: bool


def advise(
    project: Project,
    track: int,
    classifier: str | None,
    parameters: Mapping[str, int],
    progress: Progress,
) -> NextToLabel:
    """Find what to label next, after suggesting anew with `classifier` if one is given."""
    study = project.study
    if track not in study.tracks:
        return NextToLabel(study.revision, track, None)
    name = study.tracks[track].name
    if classifier is not None and study.kind(track) == BLOCKS:
        made = project.suggester(track).suggest(study, classifier, parameters, progress)
        progress(1, "Saving the suggestions")
        project.store.save_suggestions(track, made)
    return NextToLabel(study.revision, track, project.next_segment(name, progress))


def train(
    project: Project, track: int, classifier: str, parameters: Mapping[str, int], progress: Progress
) -> NextToLabel:
    """Like `advise`, but suggest only if the suggestions are stale by now."""
    current = project.study.suggestions_are_current(track)
    return advise(project, track, None if current else classifier, parameters, progress)


def nothing(project: Project) -> None:
    """Do nothing, as a job that only ends its worker's process."""


def nearest(project: Project, track: int, segment: int, progress: Progress) -> list[int]:
    """Return the ids of the labelled segments that are most like the one of this id."""
    found = project.suggester(track).nearest_labelled(
        project.study, segment, NEAREST_SHOWN, progress
    )
    return [one.id for one in found]


def contradictions(project: Project, track: int, progress: Progress) -> list[tuple[int, str]]:
    """Return (segment id, other label) for each label that its neighbours contradict."""
    found = project.suggester(track).contradictions(project.study, progress)
    return [(segment.id, name) for segment, name in found]


def evaluate(
    project: Project, track: int, preset: str | None, dark: bool, progress: Progress
) -> Evaluated | None:
    """Evaluate a track with a preset. Without one, return its last evaluation if it has one."""
    from movelab.learning.evaluation import render_figures
    from movelab.project.front_end import evaluate_track, last_evaluation

    found = last_evaluation(project.store, track) if preset is None else None
    if preset is not None:
        stage = part_of(progress, 0, 0.95)
        found = evaluate_track(project.store, project.suggester(track), preset, None, 0, stage)
    if found is None:
        return None
    progress(0.95, "Drawing the figures")
    figures = render_figures(found.evaluation, dark=dark)
    return Evaluated(found.evaluation, figures, found.segments, found.current)


def save_report(
    project: Project, evaluation: "Evaluation", folder: Path, progress: Progress
) -> None:
    """Write an evaluation's report into a folder."""
    from movelab.project.front_end import evaluating

    evaluating.save_report(project.store, evaluation, folder, False, progress)


def cache_recording(project: Project, recording: int) -> None:
    """Read a file again. If that fails, the view that needs the file shows the error."""
    with suppress(ReadError):
        project.study.load(recording)


def troubles(project: Project, progress: Progress) -> dict[int, relinking.Trouble]:
    """Return, by id, the recordings whose file is missing or has changed."""
    return relinking.troubles(project.study, progress)


def demo(whole_body: bool, progress: Progress) -> Path:
    """Make the simulated study if need be, and return the path of its project."""
    from movelab.demo.demo_project import demo_project

    return demo_project(progress, whole_body)
