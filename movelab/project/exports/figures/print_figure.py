"""What a user can ask of a figure, and what each kind of figure returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from movelab.core import ExportError, Floats
from movelab.core.arguments import as_names
from movelab.project.editing.study import Study
from movelab.project.storage.records import StoredRecording, StoredSegment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NO_LABEL_COLOUR = "#c9ced6"
SIDE_COLOURS = {"left": "#d9531e", "right": "#0b7fa8"}
TRACK_SPEED = "speed"
"""The key of the speed that a track follows. In a profile it is that of each measured point."""


@dataclass(frozen=True, eq=False)
class FigureRequest:
    """What to draw. Each kind of figure uses the fields that its row in the table lists.

    Attributes:
        track: The track's name. None means the first.
        with_tracks: The names of further tracks whose labels are shown too.
        curves: Keys such as "angle:left_knee". Without any, a speed.
        labels: The labels to show. Without any, all.
        by_person: Show each person's mean, and not the mean of all.
        overlay: Show the labels in one panel, or in one for each person.
        own_side: For a label that is measured on the other side, show that side's curve.
        recording: The recording's name. It is needed if the project has several.
        start_s, stop_s: The part of the recording. None means its beginning and its end.
        places: Segment ids, and their (segments, 2) places on the map.
    """

    track: str | None = None
    curves: Sequence[str] = ()
    labels: Sequence[str] = ()
    by_person: bool = False
    include_suggested: bool = False
    recording: str | None = None
    start_s: float | None = None
    stop_s: float | None = None
    places: tuple[Sequence[int], Floats] | None = None
    with_tracks: Sequence[str] = ()
    overlay: bool = False
    own_side: bool = False

    def __post_init__(self) -> None:
        for field in ("curves", "labels", "with_tracks"):
            object.__setattr__(self, field, as_names(getattr(self, field)))

    def chosen_part(self, study: Study) -> tuple[StoredRecording, int, int]:
        """Return the chosen recording, and the start and stop row of the chosen part."""
        if self.recording is None and len(study.recordings) != 1:
            raise ExportError("Say which recording to draw, with --recording or recording=.")
        stored = study.recording_named(self.recording or next(iter(study.names.values())))
        end = stored.frames / stored.rate
        start, stop = self.start_s or 0, end if self.stop_s is None else self.stop_s
        if not (0 <= start < end and start < stop):
            raise ExportError(
                f"Expected a start before the stop, within the recording's {end:g} s, "
                f"got {start:g} s and {stop:g} s."
            )
        first = min(round(start * stored.rate), stored.frames - 1)
        return stored, first, max(round(min(stop, end) * stored.rate), first + 1)

    def label_of(self, study: Study, segment: StoredSegment) -> int | None:
        """Return the id of a segment's label, or of its suggestion if those are included."""
        suggestion = study.suggestion(segment) if self.include_suggested else None
        return suggestion.label if suggestion else segment.label


class PrintFigure(NamedTuple):
    """A figure, its CSV files, and sentences on what it leaves out.

    `tables` has the header and the rows by what is added to the figure's file name.
    """

    figure: Figure
    tables: Mapping[str, tuple[Sequence[str], Iterable[Sequence[object]]]]
    notes: Sequence[str] = ()


def axis_title(title: str, unit: str) -> str:
    """Return an axis title such as “Left knee flexion (°)”."""
    return f"{title} ({unit})" if unit else title
