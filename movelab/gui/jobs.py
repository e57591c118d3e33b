"""What workers do beyond calling one method of `Project`. Nothing here touches Qt."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from movelab.core import Floats, Progress, ReadError, part_of
from movelab.project import Project, relinking
from movelab.project.learner import Lesson

if TYPE_CHECKING:
    from movelab.learning.evaluation import Evaluation
    from movelab.project.importing import ImportPlan

NEAREST_SHOWN = 3


class Advice(NamedTuple):
    """The span most worth labelling, as of one revision of the project."""

    revision: int
    track: int
    next_span: int | None


class Evaluated(NamedTuple):
    """An evaluation, its figures as PNG, and the span id of each index of its corpus."""

    evaluation: "Evaluation"
    figures: dict[str, bytes]
    spans: list[int]


def advise(
    project: Project,
    track: int,
    classifier: str | None,
    parameters: Mapping[str, int],
    progress: Progress,
) -> Advice:
    """Find what to label next, after suggesting anew with `classifier` if one is given."""
    study, learner = project.study, project.learner(track)
    if classifier is not None:
        made = learner.suggest(study, classifier, parameters, progress)
        project.store.save_suggestions(track, made)
    span = learner.next_to_label(study, progress)
    return Advice(study.revision, track, span and span.id)


def nearest(project: Project, track: int, span: int, progress: Progress) -> list[int]:
    found = project.learner(track).nearest_labelled(project.study, span, NEAREST_SHOWN, progress)
    return [one.id for one in found]


def contradictions(project: Project, track: int, progress: Progress) -> list[tuple[int, str]]:
    found = project.learner(track).contradictions(project.study, progress)
    return [(span.id, name) for span, name in found]


def embedding(
    project: Project, track: int, known: int, progress: Progress
) -> tuple[list[tuple[int, int, int]], Floats] | None:
    """Each span's id, start and stop, and its embedding. None if those hash to `known`."""
    lesson = _lesson(project, track, progress)
    keys = [(span.id, span.start, span.stop) for span in lesson.spans]
    return None if hash(tuple(keys)) == known else (keys, lesson.corpus.embedding[: len(keys)])


def lay_out(points: Floats, known: Floats, progress: Progress) -> Floats:
    from movelab.learning.map import layout

    return layout(points, progress=progress, known=known)


def evaluate(
    project: Project, track: int, preset: str, dark: bool, progress: Progress
) -> Evaluated:
    from movelab.learning.evaluation import render_figures

    lesson = _lesson(project, track, part_of(progress, 0, 0.05))
    result = lesson.evaluate(preset=preset, progress=part_of(progress, 0.05, 0.95))
    spans = [span.id for span in lesson.spans]
    progress(0.95, "Drawing the figures")
    return Evaluated(result, render_figures(result, dark=dark), spans)


def save_report(evaluation: "Evaluation", folder: Path, progress: Progress) -> None:
    from movelab.learning.evaluation import write_report

    write_report(evaluation, folder, progress)


def apply_import(project: Project, plan: "ImportPlan", overwrite: bool, progress: Progress) -> None:
    project.apply_import(plan, overwrite)


def cache_recording(project: Project, recording: int, progress: Progress) -> None:
    """Parse a file again. If that fails, the view that wants it says why."""
    with suppress(ReadError):
        project.study.recording(recording)


def troubles(project: Project, progress: Progress) -> dict[int, relinking.Trouble]:
    return relinking.troubles(project.study, progress)


def demo(progress: Progress) -> Path:
    from movelab.demo.opening import demo_project

    return demo_project(progress)


def _lesson(project: Project, track: int, progress: Progress) -> Lesson:
    study = project.study
    return project.learner(track).lesson(study, progress)
