"""Segments on their way out."""

from collections.abc import Sequence
from typing import NamedTuple

from movelab.formats.labels.entries import Timing


class Item(NamedTuple):
    """Rows `start` to `stop` (excluded). Label and origin are "" where there is no label."""

    track: str
    start: int
    stop: int
    label: str = ""
    origin: str = ""
    confidence: float | None = None


class Listing(NamedTuple):
    """One recording's segments, track by track and in time order."""

    name: str
    subject: str
    timing: Timing
    items: Sequence[Item]

    def source_frame(self, row: int) -> int:
        return self.timing.first_frame + row * self.timing.frame_step
