"""The commands that label: `marked`, `suggest`, `accept` and `apply`."""

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from movelab.cli.command import (
    OVERWRITE,
    PROJECT,
    RECORDINGS,
    TABLE_OPTIONS,
    TRACK,
    command,
    flag,
    option,
    path,
    repeated,
)
from movelab.cli.commands.cutting_commands import has_examples
from movelab.cli.terminal import complain, say, show_progress
from movelab.core import ProjectError, counted
from movelab.learning import CLASSIFIERS
from movelab.project import Project, load_model, summed_up_errors


@command(PROJECT, TRACK, RECORDINGS, flag("--no", "they are not fully marked"))
def run_marked(project: Project, track: str | None, recordings: list[str], no: bool) -> int:
    """Say that recordings are fully marked, so that all else in them is background."""
    key = project.study.track_named(track).id
    before = len(project.study.suggested(key))
    project.mark_fully(recordings, not no, track)
    say(f"{'Not fully' if no else 'Fully'} marked: {counted(len(recordings), 'recording')}.")
    if (dropped := before - len(project.study.suggested(key))) > 0:
        say(
            f"That drops {counted(dropped, 'suggestion')}. To accept any, run “movelab undo” first."
        )
    return 0


def _setting(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    if not value.strip().isdecimal():
        raise ArgumentTypeError(f"expected NAME=N with a whole number, got {text}")
    return name.strip(), int(value)


@command(
    PROJECT,
    TRACK,
    option("--classifier", "for blocks (default: graph)", choices=CLASSIFIERS, default="graph"),
    repeated("--set", "a parameter, as k=3", dest="settings", type=_setting, metavar="NAME=N"),
    path("--learn-from", "also learn from this", metavar="PROJECT_OR_MODEL"),
)
def run_suggest(
    project: Project,
    track: str | None,
    classifier: str,
    settings: list[tuple[str, int]],
    learn_from: Path | None,
) -> int:
    """Suggest a label for every unlabelled movement."""
    if learn_from:
        project.learn_from(learn_from, track, show_progress)
    report = project.retrain(
        track,
        classifier=classifier,
        parameters=dict(settings),
        keep_kind=True,
        progress=show_progress,
    )
    study = project.study
    if not (report.suggested or has_examples(study, track)):
        raise ProjectError("There is no label to learn from yet. Label or import a few segments.")
    sure = sum(one.confidence >= 0.9 for _, one in study.suggested(study.track_named(track).id))
    say(f"{counted(report.suggested, 'suggestion')}, {sure:,} of them at 90% or more.")
    if report.sentence:
        say(report.sentence)
    if project.examples_disagree(track):
        say("Your examples are not blocks. “movelab segment --learn” finds whole actions.")
    return complain(summed_up_errors(report.unread))


@command(PROJECT, TRACK, option("--above", "confidence (default 0.9)", type=float, default=0.9))
def run_accept(project: Project, track: str | None, above: float) -> int:
    """Turn confident suggestions into labels."""
    return say(f"Accepted {counted(project.accept(above, track), 'suggestion')}.")


@command(
    path("model", "NAME.movelab-model", metavar="MODEL"),
    path("files", nargs="+", metavar="FILE_OR_FOLDER"),
    path("--out", "NAME.csv or NAME.xlsx", required=True, metavar="TABLE"),
    option("--person", "whom to follow in recordings of several people: a prefix, or 1 or 2"),
    OVERWRITE,
    TABLE_OPTIONS,
)
def run_apply(model: Path, files: list[Path], out: Path, **options: Any) -> int:
    """Write a model's suggestions for some recordings as a segment table."""
    done = load_model(model).apply(files, out, **options, progress=show_progress)
    found, recordings = counted(done.found, "suggestion"), counted(done.recordings, "recording")
    say(f"Wrote {found} for {recordings}: {out}")
    return complain(summed_up_errors(done.failed))
