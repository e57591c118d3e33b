"""The commands about recordings: `info`, `add`, `people`, `person`, `relink`, `clear-cache`."""

from pathlib import Path
from typing import Any

from movelab.cli.command import (
    PROJECT,
    RECORDINGS,
    TABLE_OPTIONS,
    command,
    flag,
    one_of,
    option,
    path,
)
from movelab.cli.info import describe, track_size
from movelab.cli.terminal import complain, say, show_progress
from movelab.core import MovelabError, counted
from movelab.formats import Answers
from movelab.project import Project, summed_up_errors
from movelab.project.front_end import (
    GUESS,
    NOBODY,
    NOTHING_FOUND,
    cache_clearing,
    listed,
    offered_patterns,
)
from movelab.segmentation import UNITS


@command(path("files", nargs="+", metavar="FILE"), TABLE_OPTIONS)
def run_info(files: list[Path], **answers: Any) -> int:
    """Describe each file. A bad file stops no other."""
    status = 0
    for index, file in enumerate(files):
        try:
            say("\n" * bool(index) + describe(file, Answers(**answers)))
        except MovelabError as error:
            status = complain([error])
    return status


@command(
    PROJECT,
    path("files", nargs="+", metavar="FILE_OR_FOLDER"),
    option("--unit", f"{', '.join(UNITS)} (default: as in the project, or block)"),
    TABLE_OPTIONS,
)
def run_add(project: Project, files: list[Path], **options: Any) -> int:
    """Add and segment recordings."""
    added = project.add(*files, **options, progress=show_progress)
    say(f"{added.summary} The project has {track_size(project.study, None)}.")
    if added.people:
        say(f"{added.people} To correct that, see “movelab people”.")
    say(*added.duplicate_lines, *added.warnings, *added.video_problems)
    if added.label_files:
        first, *others = added.label_files
        more = f" and {counted(len(others), 'other file')}" * bool(others)
        say(f"There may be labels in {first}{more}. See “movelab import”.")
    return complain([NOTHING_FOUND] if added.found_nothing else summed_up_errors(added.failed))


@command(
    PROJECT,
    one_of(
        option("--pattern", 'where paths name the person, as in "{person}/*" or "{person}_*"'),
        option("--guess", "guess them again", dest="pattern", action="store_const", const=GUESS),
        option("--none", "remove all people", dest="pattern", action="store_const", const=NOBODY),
    ),
)
def run_people(project: Project, pattern: str | None) -> int:
    """Show the people with patterns that fit the paths, or set them all by a rule."""
    if pattern is not None:
        project.set_people(pattern)
    study = project.study
    people = {key: row.subject for key, row in study.recordings.items()}
    say(f"People: {listed(people, most=None) or 'none'}.")
    if pattern is None and people:
        say("To set them all in one step, add one of these:")
        patterns = offered_patterns([study.file(key) for key in people])
        choices = {f'--pattern "{text}"': title for title, text in patterns.items()}
        choices |= {"--guess": "As movelab guesses them", "--none": "No people"}
        for choice, title in choices.items():
            say(f"  {choice:{max(map(len, choices))}}  {title}")
    return 0


@command(PROJECT, option("name", metavar="NAME"), RECORDINGS)
def run_person(project: Project, name: str, recordings: list[str]) -> int:
    """Set the person of some recordings."""
    project.set_subject(recordings, name)
    return say(f"{name.strip() or 'No person'}: {counted(len(recordings), 'recording')}.")


@command(
    PROJECT,
    path("places", "where to look", nargs="*", metavar="FILE_OR_FOLDER"),
    flag("--reexported", "also move labels over to new exports"),
)
def run_relink(project: Project, places: list[Path], reexported: bool) -> int:
    """Find recordings that have moved or changed."""
    found = project.relink(*places, progress=show_progress)
    say(found.summary)
    summaries = found.reexport_lines
    if summaries and reexported:
        project.accept_reexports(found.reexports)
        say(*summaries)
    elif summaries:
        return complain([*found.unsolved, *summaries, "Add --reexported to switch to them."])
    return complain(found.unsolved)


@command(path("file", "only this study (default: all studies)", nargs="?", metavar="PROJECT"))
def run_clear_cache(file: Path | None) -> int:
    """Remove one study, or all, from the cache."""
    if file is None:
        return say(cache_clearing.cleared_sentence(cache_clearing.clear_all()))
    with Project(file, create=False) as project:
        return say(cache_clearing.cleared_sentence(project.clear_cache()))
