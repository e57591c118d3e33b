"""Which existing files an export may replace."""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from movelab.core import ExportError, ProjectError, ReadError
from movelab.core.atomic import whole_folder
from movelab.formats import CLOSED_SUFFIXES, RECORDING_SUFFIXES, may_be_recording, read
from movelab.formats.labels.file_names import is_forbidden_on_windows
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.storage.database import SUFFIX

_ALSO_FOR_TABLES = (".xlsx", ".tsv", ".csv", ".txt")
_PREFERENCE = "exported files"


class FilesInTheWay(ExportError):
    """An export would replace files that may hold somebody's work. `overwrite` allows it."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(paths)
        self.paths = list(paths)

    @property
    def cause(self) -> str:
        """Return the first sentence of the message, which names no option."""
        if len(self.paths) == 1:
            return f"{self.paths[0]} exists, and is not an unchanged export of this project."
        return (
            f"{self.paths[0]} and {len(self.paths) - 1:,} more files exist, and are not "
            "unchanged exports of this project."
        )

    def __str__(self) -> str:
        return (
            f"{self.cause} Nothing was written. Choose another name, or replace what is there "
            "with --overwrite (in Python, overwrite=True)."
        )


@contextmanager
def protected_folder(
    study: Study,
    folder: Path,
    preferences: Store | None,
    overwrite: bool,
    named: Path | None = None,
) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` if they replace nobody's work.

    A recording or a project is never replaced. Any other file is replaced only if it is still as
    this project exported it, or with `overwrite`. `named` is the file in `folder` that the user has
    named, if any. Raises ExportError.
    """
    name = (named or folder).name
    if sys.platform == "win32" and is_forbidden_on_windows(name):
        raise ExportError(f"Windows reserves or forbids the name “{name}”. Choose another.")
    earlier = preferences.preference(_PREFERENCE, {}) if preferences else {}
    written, in_the_way = {}, []
    try:
        files = [study.path, *map(study.file, study.recordings)]
        files += [Path(f"{study.path}-{ending}") for ending in ("wal", "shm", "journal")]
        ours = {mark for file in files for mark in _identities(file)}
        if named:
            is_our_table = (
                study.relative(named) in earlier and named.suffix.lower() in _ALSO_FOR_TABLES
            )
            _check_target(named, ours, is_foreign=not is_our_table)
        elif folder.exists() and not folder.is_dir():
            raise ExportError(f"{folder} is a file, and this format needs a folder to write into.")
        with whole_folder(folder) as stage:
            yield stage
            for file in sorted(stage.iterdir()):
                _check_target(target := folder / file.name, ours, is_foreign=False)
                written[key := study.relative(target)] = _hash(file)
                at_stake = not overwrite and target.exists() and target.stat().st_size
                if at_stake and _hash(target) not in (earlier.get(key), written[key]):
                    in_the_way.append(target)
            if in_the_way:
                raise FilesInTheWay(in_the_way)
    except ReadError as error:
        raise ExportError(f"This format needs the recordings. {error}") from error
    except OSError as error:
        raise ExportError(
            f"{error.filename2 or named or folder} cannot be written ({error.strerror or error}). "
            "If it is open in Excel or another program, close it there. Or choose another place."
        ) from error
    if preferences:
        with suppress(ProjectError):  # A read-only project can export, but not remember.
            preferences.set_preference(
                _PREFERENCE, preferences.preference(_PREFERENCE, {}) | written
            )


def _check_target(path: Path, ours: set[object], is_foreign: bool) -> None:
    """Raise ExportError for a folder, a file of the project, or a foreign recording or project."""
    if path.is_dir():
        raise ExportError(f"{path} is a folder. Give the name of a file to write.")
    if not ours.isdisjoint(_identities(path)) or (is_foreign and _is_recording_or_project(path)):
        raise ExportError(f"{path} is a recording or a project. Choose another name.")


def _is_recording_or_project(path: Path) -> bool:
    if not (path.exists() and path.stat().st_size):
        return False
    if path.suffix.lower() not in _ALSO_FOR_TABLES:
        return path.suffix.lower() in {SUFFIX, *RECORDING_SUFFIXES, *CLOSED_SUFFIXES}
    with suppress(ReadError):
        # Any answers will do to tell whether this is a table of positions.
        return may_be_recording(path) and read(path, rate=100, length_unit="m").frames > 0
    return False


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def _identities(path: Path) -> Iterator[object]:
    """Yield what is equal for all links to one file, and for all spellings of its path."""
    yield path.resolve()
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:
            yield status.st_dev, status.st_ino
