"""Rotating copies of a project, in a folder beside it so that they move along with it."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from movelab.core import ProjectError
from movelab.core.atomic import whole_file
from movelab.project.storage.damage import damaged_tables, emptied
from movelab.project.storage.database import (
    SUFFIX,
    backup_folder,
    checked_path,
    connect,
    is_damaged,
    readable_copy,
    write_copy,
)

KEPT = 10
DAYS_KEPT = 7
INTERVAL_SECONDS = 300
_REVISION = "SELECT revision, next_id FROM counters"
_STAMP = "%Y-%m-%d_%H-%M-%S-%f"  # In UTC. A file's own times do not survive copying.


def newest_first(project: Path) -> list[Path]:
    """Return the paths of a project's backups, also those from before it was converted."""
    converted = backup_folder(project).glob(f"format-?_????-??-??_??-??-??{SUFFIX}")
    return sorted([*_rotating(project), *converted], key=taken_at, reverse=True)


def taken_at(backup: Path) -> datetime:
    """Return when a backup was made, in local time."""
    stamp = backup.stem.partition("_")[2] + "-0" if backup.suffix == SUFFIX else backup.stem
    return datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC).astimezone()


def back_up_file(project: Path) -> None:
    """Call `back_up` without reading the study. If that fails, the project itself is unharmed."""
    with suppress(OSError, ProjectError), closing(connect(project, read_only=True)) as connection:
        back_up(connection, project)


def back_up(connection: sqlite3.Connection, project: Path) -> None:
    """Copy the project if it has changed. The newest copies stay, and the last of recent days."""
    known = _rotating(project)
    if known and _revision(known[0]) == connection.execute(_REVISION).fetchone():
        return
    write_copy(connection, _stamped(project, ".backup"))
    known = _rotating(project)
    last_of_day = {taken_at(backup).date(): backup for backup in reversed(known)}
    for old in set(known[KEPT:]).difference(list(last_of_day.values())[-DAYS_KEPT:]):
        old.unlink(missing_ok=True)


def restore(project: Path, backup: Path | None = None, force: bool = False) -> str:
    """Put a backup in the project's place, and return sentences on what was done.

    Without `backup`, it is the newest file whose labels are whole, which may be the damaged project
    itself. A project that is not damaged is replaced only with `force`. The file that is replaced
    is kept among the backups.
    """
    exists, candidates = checked_path(project).exists(), newest_first(project)
    if exists and not force and not is_damaged(project):
        raise ProjectError(
            f"{project.name} is not damaged, and a backup may lack your newest labels. To take "
            "back an edit, use undo. To restore the backup all the same, add --force."
        )
    if exists:
        # A backup of the same state comes first, because it may have its whole undo history.
        same = bool(candidates) and _revision(candidates[0]) == _revision(project)
        candidates.insert(same, project)
    for candidate in [backup] if backup else candidates:
        try:
            copy = readable_copy(candidate)
        except ProjectError:
            continue
        with closing(copy):
            lost = damaged_tables(copy)
            if (lost or candidate != project) and emptied(copy, lost):
                _replace(project, copy)
                return _outcome(None if candidate == project else candidate, lost)
    if backup:
        raise ProjectError("That backup is damaged too. Choose another one.")
    raise ProjectError(f"There is no whole backup in {backup_folder(project)}.")


def _replace(project: Path, source: sqlite3.Connection) -> None:
    with whole_file(project) as restored:
        write_copy(source, restored)
        aside = _stamped(project, ".replaced")
        if project.exists():
            shutil.copyfile(project, aside)
        # A journal that is left behind would be played into the restored file.
        if (journal := Path(f"{project}-journal")).exists():
            journal.rename(f"{aside}-journal")


def _outcome(backup: Path | None, lost: set[str]) -> str:
    done = (
        f"Restored the backup of {taken_at(backup):%Y-%m-%d %H:%M}."
        if backup
        else "Repaired the project."
    )
    dropped = " Its labels are whole. Damaged undo steps, suggestions or settings were dropped."
    return done + dropped * bool(lost)


def _rotating(project: Path) -> list[Path]:
    return sorted(backup_folder(project).glob("????-??-??_??-??-??-??????.backup"), reverse=True)


def _stamped(project: Path, suffix: str) -> Path:
    backup_folder(project).mkdir(exist_ok=True)
    return backup_folder(project) / (datetime.now(UTC).strftime(_STAMP) + suffix)


def _revision(backup: Path) -> object:
    try:
        with closing(sqlite3.connect(backup)) as connection:
            return connection.execute(_REVISION).fetchone()
    except (sqlite3.DatabaseError, UnicodeDecodeError):  # SQLite's message quotes damaged bytes.
        return None
