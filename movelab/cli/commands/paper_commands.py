"""The commands for a publication: `evaluate`, `blind-copy`, `compare` and `figure`."""

from pathlib import Path
from typing import Any

from movelab.cli.command import OVERWRITE, PROJECT, TRACK, command, flag, option, path, repeated
from movelab.cli.commands.exchange_commands import READING_OPTIONS, by_meaning
from movelab.cli.terminal import complain, say, show_progress
from movelab.core import counted, some_of
from movelab.formats.labels.import_options import ImportOptions
from movelab.project import Project
from movelab.project.front_end import FIGURES, TOLERANCE_MS

_KINDS = "; ".join(f"{name}: {kind.title}" for name, kind in FIGURES.items())


@command(
    PROJECT,
    TRACK,
    path("out", metavar="OUT_FOLDER"),
    option("--preset", default="quick", choices=("quick", "full")),
    option("--classifier", "only this one; can be repeated", dest="classifiers", action="append"),
    option("--seed", type=int, default=0),
    OVERWRITE,
)
def run_evaluate(project: Project, out: Path, **options: Any) -> int:
    """Score the classifiers and the finder, and write a report."""
    result = project.evaluate(out, **options, progress=show_progress)
    return say(result.verdict, *result.notes, f"See {out / 'report.html'}")


@command(
    PROJECT,
    path("out", "the new project, NAME.movelab", metavar="COPY"),
    option("--share", "of each person's recordings, such as 0.2", type=float, default=1),
    option("--seed", "draw the same recordings each time", type=int),
)
def run_blind_copy(project: Project, out: Path, **options: Any) -> int:
    """Write a project for a second annotator."""
    copy = project.blind_copy(out, **options, progress=show_progress)
    say(f"Wrote {out} with {counted(len(copy.recordings), 'recording')}:", *copy.recordings)
    return complain(copy.unread)


@command(
    PROJECT,
    TRACK,
    path("others", "a project, or label files", nargs="+", metavar="OTHER"),
    path("out", "for the report", metavar="OUT_FOLDER"),
    option("--other-track", "the colleague's track, if its name differs", metavar="TRACK"),
    option(
        "--tolerance",
        f"by how much two borders may differ (default: {TOLERANCE_MS:g} ms)",
        type=float,
        default=TOLERANCE_MS,
        metavar="MS",
    ),
    OVERWRITE,
    READING_OPTIONS,
)
def run_compare(
    project: Project,
    track: str | None,
    others: list[Path],
    out: Path,
    other_track: str | None,
    tolerance: float,
    overwrite: bool,
    column: list[tuple[str, str]],
    **reading: Any,
) -> int:
    """Compare with a second annotator, print the main figures and write the report."""
    result = project.compare(
        others,
        out,
        track=track,
        other_track=other_track,
        tolerance_ms=tolerance,
        options=ImportOptions(by_meaning(column), **reading),
        overwrite=overwrite,
        progress=show_progress,
    )
    say(result.summary(), f"Compared: {some_of(result.recordings)}.", *result.notes)
    # A colleague may well have labels for other recordings too, so these are no failure.
    complain(result.problems)
    return say(f"The report is {out / 'report.html'}")


@command(
    PROJECT,
    TRACK,
    path("out", "NAME.pdf, .svg or .png", metavar="OUT"),
    option("--kind", f"{_KINDS} (default: the first)", default=next(iter(FIGURES))),
    repeated("--curve", "such as angle:left_knee; can be repeated", dest="curves", metavar="KEY"),
    repeated("--label", "show only this; can be repeated", dest="labels", metavar="NAME"),
    flag("--by-person", "one mean for each person"),
    flag("--overlay", "the labels in one panel"),
    repeated("--with-track", "show its labels too", dest="with_tracks", metavar="TRACK"),
    flag("--own-side", "the curve of each label's own side"),
    option("--recording", metavar="NAME"),
    option("--start", dest="start_s", type=float, metavar="SECONDS"),
    option("--stop", dest="stop_s", type=float, metavar="SECONDS"),
    flag("--include-suggested", "take suggestions as labels"),
    OVERWRITE,
)
def run_figure(project: Project, **options: Any) -> int:
    """Write a figure and its numbers."""
    files = project.figure(**options, progress=show_progress)
    return say(f"Wrote {', '.join(map(str, files))}", *files.notes)
