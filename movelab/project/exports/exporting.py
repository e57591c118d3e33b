"""Running an export, so that it is written whole or not at all."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from movelab.core import ExportError, Progress, ProjectError, silent
from movelab.core.arguments import as_names
from movelab.formats.labels.row_checks import EXPORTED_SUGGESTIONS, check_text
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.exports.export_table import EXPORT_FORMATS, find_format
from movelab.project.exports.export_trajectories import check_leftovers
from movelab.project.exports.protection import protected_folder
from movelab.project.exports.selection import Selection
from movelab.project.storage.records import SUGGESTED

__all__ = ["EXPORT_FORMATS", "export"]

_MOST_REMEMBERED = 500_000


class WrittenFiles(list[Path]):
    """The files of an export. `notes` has sentences on what the format could not hold."""

    notes: Sequence[str] = ()


def export(
    study: Study,
    out: str | PathLike[str],
    format: str | None = None,
    *,
    include_suggested: bool = False,
    overwrite: bool = False,
    track: str | None = None,
    curves: Iterable[str] = (),
    points: Iterable[str] = (),
    preferences: Store | None = None,
    progress: Progress = silent,
) -> WrittenFiles:
    """Write a file, or files into a folder, and return their paths. Raises ExportError.

    Args:
        format: A key of `EXPORT_FORMATS`. Without it, the suffix of `out` chooses.
        overwrite: Also replace files that are not unchanged exports of this project.
        track: The one track to export. None means all.
        curves, points: Names for the formats that have these options.
        preferences: Where the project remembers what it has exported.
    """
    out = Path(out)
    chosen = find_format(out, format)
    folder = out.parent if chosen.suffix else out
    selection = replace(
        Selection.of(study, include_suggested, track),
        curves=tuple(as_names(curves)),
        points=tuple(as_names(points)),
        folder=folder,
    )
    for option in ("curves", "points"):
        if getattr(selection, option) and option not in chosen.options:
            takers = ", ".join(key for key, one in EXPORT_FORMATS.items() if option in one.options)
            raise ExportError(f"This format holds no chosen {option}. These do: {takers}.")
    named = out if chosen.suffix else None
    with protected_folder(study, folder, preferences, overwrite, named) as stage:
        chosen.write(selection, stage / out.name if named else stage, progress)
        written = WrittenFiles(sorted(folder / file.name for file in stage.iterdir()))
        check_leftovers(folder, written)
    if include_suggested and preferences:
        _remember_suggestions(selection, preferences)
    written.notes = selection.notes
    return written


def _remember_suggestions(selection: Selection, preferences: Store) -> None:
    """An import knows them by this, even if all but their times and labels has been deleted."""
    checks = [
        check_text(listing.content_hash, one.start, one.stop, one.label)
        for listing in selection.listings.values()
        for one in listing.items
        if one.origin == SUGGESTED
    ]
    newest_first = dict.fromkeys(checks + preferences.preference(EXPORTED_SUGGESTIONS, "").split())
    with suppress(ProjectError):  # A read-only project can export, but not remember.
        preferences.set_preference(
            EXPORTED_SUGGESTIONS, " ".join([*newest_first][:_MOST_REMEMBERED])
        )
