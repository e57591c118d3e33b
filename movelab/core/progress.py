"""How long work reports, and how it is stopped."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float, str], None]
"""Takes the share done (0 to 1) and what is going on. May raise `Cancelled`."""


def silent(share: float, doing: str) -> None:
    """The progress callback that reports nowhere."""


def part_of(progress: Progress, begin: float, end: float) -> Progress:
    """A callback for one stage, whose 0 to 1 is `begin` to `end` of the whole."""
    return lambda share, doing: progress(begin + share * (end - begin), doing)
