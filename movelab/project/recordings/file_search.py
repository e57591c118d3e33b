"""Finding the recordings among the files and folders that the user named."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from movelab.core import natural_order
from movelab.formats import CLOSED_SUFFIXES, may_be_recording
from movelab.formats.recordings.other_tables import is_unread_export
from movelab.formats.video.video_names import is_video, plain_name

# Hidden files, lock files of spreadsheets and leftovers of macOS only look like recordings.
_SKIPPED = (".", "~$", "__MACOSX")


def recording_files(paths: Iterable[Path]) -> list[Path]:
    """Return the named files except videos, and the recordings anywhere in the named folders."""
    found = (file for path in paths for file in (_in_folder(path) if path.is_dir() else [path]))
    return list(dict.fromkeys(file.resolve() for file in found if not is_video(file)))


def likeness(path: Path, other: Path) -> tuple[bool, int, bool]:
    """Return a key that is higher the more names two paths have in common, such as P03."""
    return path == other, len(_names(path) & _names(other)), path.name == other.name


@lru_cache(maxsize=8192)
def _names(path: Path) -> frozenset[str]:
    return frozenset(map(plain_name, (*path.parts, path.stem)))


def _in_folder(folder: Path) -> Iterator[Path]:
    files = []
    for top, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_SKIPPED)]
        files += [Path(top, name) for name in names if not name.startswith(_SKIPPED)]
    readable = set(filter(may_be_recording, files))
    exported = {file.stem for file in readable}
    for file in sorted(files, key=lambda file: natural_order(file.as_posix())):
        # A closed format is listed if it has no export, so that the user is told to make one.
        closed = file.suffix.lower() in CLOSED_SUFFIXES and file.stem not in exported
        # Exports that are not read, such as QTM's JSON, are listed if there is no other.
        closed = closed or (not exported and is_unread_export(file))
        if file in readable or (closed and file.is_file()):
            yield file
