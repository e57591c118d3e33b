"""Arguments of which a script may give one or several."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TypeAlias

AnyPath: TypeAlias = str | PathLike[str]
Paths: TypeAlias = AnyPath | Iterable[AnyPath]


def as_names(given: Iterable[str]) -> list[str]:
    """Return the names as a list. A single text is one name, and not a list of letters."""
    return [given] if isinstance(given, str) else list(given)


def as_paths(*given: Paths) -> list[Path]:
    """Return one list of all the single paths and lists of paths."""
    groups = ([one] if isinstance(one, str | PathLike) else one for one in given)
    return [Path(path) for group in groups for path in group]
