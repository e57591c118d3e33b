"""Segments from files that state a start and its stop separately."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias
from unicodedata import normalize

from movelab.formats.labels.entries import FileSegment, LabelSet, RecordingHint

START, STOP, POINT = "start", "stop", "point"
TOGGLE = "toggle"  # It stops its label if that is running, and otherwise starts it.

Edge: TypeAlias = tuple[str, FileSegment]
"""A start, a stop or a toggle at the start of a segment. A point is whole as it is."""


def paired(edges: Iterable[Edge], found: LabelSet) -> Iterator[FileSegment]:
    """Yield the segments, each start joined to its stop. What has no partner is left out."""
    running: dict[object, FileSegment] = {}
    lonely: list[FileSegment] = []
    # A stop comes before a start at the same time, however the rows were sorted.
    for status, one in sorted(edges, key=lambda edge: (edge[1].times, edge[0] != STOP)):
        if status == POINT:
            yield one
            continue
        key = series_of(one.recording, one.track, one.group, one.label)
        begun = running.pop(key, None)
        if begun and begun.times and one.times and status != START:
            note = " ".join(dict.fromkeys(filter(None, (begun.note, one.note))))
            yield begun._replace(times=(begun.times[0], one.times[0]), note=note)
        elif status == STOP:
            found.leave_out(
                one.place, f"“{one.label[:40]}” stops, but has not started.", "no start"
            )
        else:
            lonely += filter(None, [begun])
            running[key] = one
    for one in (*lonely, *running.values()):
        found.leave_out(one.place, f"“{one.label[:40]}” starts, but never stops.", "no stop")


@lru_cache(maxsize=4096)
def series_of(recording: RecordingHint, *texts: str) -> tuple[str, ...]:
    """Return what is equal for the rows of one recording with these texts, in any letter case."""
    parts = recording.names[0], recording.subject, *recording.places, *texts
    return tuple(normalize("NFKC", part).lower().rstrip(".") for part in parts)
