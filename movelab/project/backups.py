"""Rotating copies of a project, in a folder beside it so that they move along with it."""

import sqlite3
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

from movelab.core import ProjectError
from movelab.project.database import connect, write_copy

KEPT = 10
INTERVAL_SECONDS = 300


def folder(project: Path) -> Path:
    return project.with_name(f"{project.name}-backups")


def newest_first(project: Path) -> list[Path]:
    return sorted(folder(project).glob("*.backup"), key=taken_at, reverse=True)


def taken_at(backup: Path) -> float:
    return backup.stat().st_mtime


def back_up(connection: sqlite3.Connection, project: Path, unless_within: float = 0) -> None:
    """Copy the project, unless the last copy is as new as it, or younger than so many seconds."""
    known = newest_first(project)
    if known and taken_at(known[0]) > min(project.stat().st_mtime, time.time() - unless_within):
        return
    folder(project).mkdir(exist_ok=True)
    write_copy(connection, folder(project) / f"{datetime.now():%Y-%m-%d_%H-%M-%S-%f}.backup")
    for old in known[KEPT - 1 :]:
        old.unlink(missing_ok=True)


def restore(project: Path, backup: Path | None = None) -> Path:
    """Put a backup (the newest whole one, by default) in the project's place, and return it.

    The file that it replaces is kept among the backups.
    """
    for candidate in [backup] if backup else newest_first(project):
        try:
            source = connect(candidate)
        except ProjectError:
            if backup:
                raise
            continue
        with closing(source):
            folder(project).mkdir(exist_ok=True)
            aside = f"{datetime.now():%Y-%m-%d_%H-%M-%S-%f}.replaced"
            # A journal left behind would be played into the restored file.
            for suffix in ("-journal", ""):
                if (file := project.with_name(project.name + suffix)).exists():
                    file.rename(folder(project) / (aside + suffix))
            write_copy(source, project)
        return candidate
    raise ProjectError(f"There is no whole backup in {folder(project)}.")
