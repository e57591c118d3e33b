"""The commands that move labels in and out: `import` and `export`."""

from argparse import ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import Any

from movelab.cli.command import (
    OVERWRITE,
    PROJECT,
    command,
    flag,
    option,
    path,
    repeated,
    section,
)
from movelab.cli.terminal import complain, say, show_progress
from movelab.core import counted
from movelab.formats.labels.import_options import COUNTS, MEANINGS, SHAPES, UNITS
from movelab.project import Project
from movelab.project.front_end import EXPORT_FORMATS, summed_up_sentences

_OTHER_WORDS = {"end": "stop", "person": "subject", "time": "start", "comment": "note"}


def _column(text: str) -> tuple[str, str]:
    meaning, equals, title = text.partition("=")
    meaning = _OTHER_WORDS.get(meaning := meaning.strip().lower(), meaning)
    if not equals or meaning not in MEANINGS:
        raise ArgumentTypeError(f"write MEANING=TITLE, with one of {', '.join(MEANINGS)}")
    return meaning, title


def by_meaning(columns: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the titles that `--column` gave for each meaning."""
    return {key: [title for meaning, title in columns if meaning == key] for key, _ in columns}


# But for --column, their names are the fields of `ImportOptions`.
READING_OPTIONS = section(
    "where movelab cannot tell, or guesses wrong",
    option(
        "--shape",
        "; ".join(f"{key}: {text.lower()}" for key, text in SHAPES.items()),
        choices=list(map(str, SHAPES)),
        metavar="SHAPE",
    ),
    repeated(
        "--column",
        f"what a column means: {', '.join(MEANINGS)}; by title, or by number from 1",
        type=_column,
        metavar="MEANING=TITLE",
    ),
    option("--unit", "the unit of the times", choices=UNITS),
    option("--fps", "frames a second, of timecode or of a video's frames", type=float),
    option("--count-from", "the first row, or the start of the uncropped capture", choices=COUNTS),
    option("--offset", "the files' time at the first row", type=float, metavar="SECONDS"),
    option("--end-included", "an end frame is part of its segment", action=BooleanOptionalAction),
    option("--recording", "the recording that all segments belong to", metavar="NAME"),
    option("--label", "the label of all segments, for a table that has none", metavar="NAME"),
)


@command(
    PROJECT,
    path("files", "label files, or a colleague's project", nargs="+", metavar="LABELS"),
    option("--track", "put all on this track (default: those that the files name, or the first)"),
    flag("--overwrite", "let the files win over your own labels"),
    READING_OPTIONS,
)
def run_import(
    project: Project,
    files: list[Path],
    overwrite: bool,
    column: list[tuple[str, str]],
    **reading: Any,
) -> int:
    """Import label files, and print what was assumed."""
    plan = project.import_labels(*files, overwrite=overwrite, columns=by_meaning(column), **reading)
    say(*summed_up_sentences(plan.guesses), plan.summary(overwrite))
    conflicts, problems = summed_up_sentences(plan.conflicts), summed_up_sentences(plan.problems)
    if overwrite:
        say(*(f"Overwritten: {conflict}" for conflict in conflicts))
        return complain(problems)
    hint = ["Your own labels were kept. --overwrite lets the file win."] * bool(conflicts)
    return complain([*problems, *conflicts, *hint])


def _for_formats(name: str) -> str:
    formats = ", ".join(key for key, one in EXPORT_FORMATS.items() if name in one.options)
    return f"to include in {formats}; can be repeated"


@command(
    PROJECT,
    path("out", metavar="OUT"),
    option("--format", f"{', '.join(EXPORT_FORMATS)} (default: by OUT's ending)"),
    flag("--include-suggested", "also write suggestions"),
    OVERWRITE,
    option("--track", "only this track (default: all)"),
    repeated("--curve", _for_formats("curves"), dest="curves", metavar="NAME"),
    repeated("--point", _for_formats("points"), dest="points", metavar="NAME"),
)
def run_export(project: Project, out: Path, **options: Any) -> int:
    """Export the project in one format."""
    files = project.export(out, **options, progress=show_progress)
    return say(f"Wrote {counted(len(files), 'file')}: {out}", *files.notes)
