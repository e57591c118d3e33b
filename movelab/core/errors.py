"""Errors whose text is written for the user."""

from os import PathLike
from pathlib import Path


class MovelabError(Exception):
    """A problem that the user can act on. The front ends show its text without a traceback."""


class ReadError(MovelabError):
    """A file that cannot be read: which one, why, and what to do about it."""

    def __init__(self, path: str | PathLike[str], cause: str, remedy: str) -> None:
        super().__init__(path, cause, remedy)
        self.path = Path(path)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.path}: {self.cause} {self.remedy}"


class ProjectError(MovelabError):
    """A project that cannot be opened, or an edit that was refused and changed nothing."""


class ExportError(MovelabError):
    """An export that was refused or failed, and wrote nothing."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
