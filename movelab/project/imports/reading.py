"""Label files and other projects, as segments of this project's recordings. Nothing is changed."""

from collections.abc import Container, Iterable
from contextlib import closing
from functools import cache
from os import PathLike
from pathlib import Path

from movelab.core import Progress, ProjectError, ReadError, counted, silent
from movelab.core.garbage import collection_paused
from movelab.core.problems import Problem
from movelab.formats.labels.entries import LabelSource, UnclearTable
from movelab.formats.labels.import_options import ImportOptions
from movelab.formats.labels.label_readers import LABEL_READERS, read_labels, reader_of
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.imports.collecting import Collector
from movelab.project.imports.incoming import FileTrack, ReadSegments
from movelab.project.imports.other_project import collect_project
from movelab.project.imports.track_choice import TrackChooser
from movelab.project.storage.database import SUFFIX

__all__ = ["ImportOptions", "read_segments"]

IMPORTED_SUFFIXES = (*LABEL_READERS, SUFFIX)
MOST_LABELS = 1000
MOST_TRACKS = 100


@collection_paused()
def read_segments(
    study: Study,
    paths: Iterable[str | PathLike[str]],
    options: ImportOptions | None = None,
    *,
    usual_track: str | None = None,
    suggested: Container[str] = (),
    progress: Progress = silent,
) -> ReadSegments[str]:
    """Return the segments of label files, folders of them, and `.movelab` projects.

    `usual_track` takes those whose file names no track, and None means the first. `suggested` has
    the checks of the suggestions that the project has exported. A file that cannot be read is one
    of the problems, or a ReadError if none can.
    """
    options, files = options or ImportOptions(), _label_files(study, map(Path, paths))
    collector, errors = Collector(study, options, suggested), list[ReadError]()
    is_recording = cache(collector.locator.finder.names.knows)
    for index, path in enumerate(files):
        progress(index / len(files), f"Reading {path.name}")
        try:
            if path.suffix.lower() == SUFFIX:
                collect_project(collector, _other_study(path))
            else:
                for found in read_labels(LabelSource(path, options, is_recording)):
                    progress((index + 0.5) / len(files), f"Checking {path.name}")
                    try:
                        collector.add(found)
                    except UnclearTable as error:  # A workbook's other sheets may be clear.
                        errors.append(error)
        except ReadError as error:
            errors.append(error)
    read = collector.read
    if errors and len(errors) >= len(files) and not read.lanes:
        raise errors[0]
    _check_limits(read)
    read.problems[:0] = map(Problem.of, errors)
    for sentence, (first, *others) in collector.guesses.items():
        more = f" and {counted(len(others), 'more file')}" if others else ""
        read.guesses.append(Problem(sentence, place=f"Assumed for {first.name}{more}"))
    unclear = (error.preview for error in errors if isinstance(error, UnclearTable))
    read.preview = next(filter(None, unclear), read.preview)
    return TrackChooser(study, study.track_named(usual_track).name, options.track).on_tracks(read)


def _label_files(study: Study, paths: Iterable[Path]) -> list[Path]:
    """Return the paths, with each folder replaced by the label files in it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        recordings = {study.file(key) for key in study.recordings}
        inside = [
            file
            for file in sorted(path.rglob("[!.~]*"))
            if reader_of(file) and file.resolve() not in recordings
        ]
        if not inside:
            raise ReadError(path, "The folder holds no label files.", "Choose another folder.")
        files += inside
    return list(dict.fromkeys(files))


def _other_study(path: Path) -> Study:
    try:
        with closing(Store(path.resolve(), read_only=True)) as store:
            return store.study
    except ProjectError as error:
        raise ReadError(path, "The project cannot be opened.", str(error)) from error


def _check_limits(read: ReadSegments[FileTrack]) -> None:
    labels = {(place.track, row.label) for (_, place), rows in read.lanes.items() for row in rows}
    for count, most, what in (
        (len({place[:3] for _, place in read.lanes}), MOST_TRACKS, "track"),
        (sum(bool(label) for _, label in labels), MOST_LABELS, "label"),
    ):
        if count > most:
            raise ProjectError(
                f"These files name {count:,} different {what}s, and {most:,} is the most. "
                f"Check that the {what} column holds what its name says."
            )
