"""Segments on their way in, as a file states them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from movelab.core import ReadError, some_of
from movelab.core.problems import Problem
from movelab.formats.labels.import_options import SECONDS, ImportOptions

MOST_SEGMENTS = 1_000_000
_MOST_NAMED = 30
ORIGINS = ("manual", "accepted", "suggested")

Pair: TypeAlias = tuple[float, float]
"""A start and a stop."""


class LabelSource(NamedTuple):
    """A file to read. `is_recording` tells whether a text is the name of a known recording."""

    path: Path
    options: ImportOptions = ImportOptions()
    is_recording: Callable[[str], bool] = lambda _: False


class BadSegment(ValueError):
    """Why one segment cannot be imported, as a sentence for the user. See `Problem` for `kind`."""

    def __init__(self, cause: str, kind: str = "", about: str = "") -> None:
        super().__init__(Problem(cause, kind, about=about))

    def __str__(self) -> str:
        return cast(Problem, self.args[0])  # The usual conversion would drop the kind.


class Medium(NamedTuple):
    """A video that segments were marked on. Their time plus `origin` is the time in it."""

    location: str
    origin: float = 0.0


class RecordingHint(NamedTuple):
    """What a file says about the recording that a segment belongs to.

    Attributes:
        names: What the recording may be called, the likeliest first.
        subject: The person, or "".
        media: The videos, the main one first.
        first_frame: That of the recording which the times were counted in, if the file says.
        places: Its session, group and so on, which may be the names of its folders.
        fps: Frames a second, if the file says that its frames are counted at that rate; or 0.
    """

    names: tuple[str, ...]
    subject: str = ""
    media: tuple[Medium, ...] = ()
    first_frame: float | None = None
    places: tuple[str, ...] = ()
    fps: float = 0


class FileSegment(NamedTuple):
    """One segment. It has `times`, or at least one of `rows`, `source_frames` and `seconds`.

    Attributes:
        place: Where in the file it stands, such as "line 7".
        times: In the unit of its set, which may have to be found out. An infinite stop is the
            recording's end. In all four pairs, an event stops where it starts.
        rows: Counted from 0, the stop excluded.
        source_frames: The same, as QTM or MVN numbers them.
        seconds: From row 0.
        track: "" if the file names none.
        group: Segments of different groups get tracks of their own if they overlap.
        layer: Sends it to a track beside its own, whose name ends with this text.
        origin, annotator, borders, borders_by, check, note, recording_note: As in the segment
            table, or "". They are checked later.
    """

    place: str
    recording: RecordingHint
    label: str
    times: Pair | None = None
    rows: Pair | None = None
    source_frames: Pair | None = None
    seconds: Pair | None = None
    track: str = ""
    group: str = ""
    layer: str = ""
    origin: str = ""
    annotator: str = ""
    borders: str = ""
    borders_by: str = ""
    check: str = ""
    note: str = ""
    recording_note: str = ""


@dataclass
class TimeFacts:
    """What a file tells about the `times` of its segments. None is not known.

    Attributes:
        unit: A key of `UNITS`.
        on_video: Whether they were read off a video.
        usually_from_zero: Whether such titles count from row 0, as movelab's own do.
        is_clock: Whether they were written as in 1:05.5, and so are seconds whatever is said.
        earliest: The time of the table's first row, which may have no label.
        frame_count: The number of lines, if they stand for frames and have no times.
    """

    unit: str | None = SECONDS
    end_included: bool | None = None
    on_video: bool = False
    usually_from_zero: bool = False
    is_clock: bool = False
    earliest: float | None = None
    frame_count: int | None = None


class TablePreview(NamedTuple):
    """A table's first rows, with each column's title and its key of `MEANINGS` or ""."""

    path: Path
    titles: list[str]
    meanings: list[str]
    rows: list[list[str]]
    shape: str | None


class UnclearTable(ReadError):
    """A table that can be read once the user says what its columns or numbers mean."""

    def __init__(self, path: Path, cause: str, remedy: str, preview: TablePreview | None = None):
        super().__init__(path, cause, remedy)
        self.preview = preview


@dataclass
class LabelSet:
    """The segments of one file, or of one sheet of a workbook.

    Attributes:
        problems: A sentence for each part of the file that should have been a segment.
        guesses: A sentence for each thing that the reader had to assume.
        free_subjects: Whether a subject may be any name, such as a role, and not a person's id.
        may_overlap: Whether the format lets different labels of one track run at the same time.
    """

    path: Path
    segments: list[FileSegment] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    times: TimeFacts = field(default_factory=TimeFacts)
    guesses: list[str] = field(default_factory=list)
    free_subjects: bool = False
    may_overlap: bool = False
    preview: TablePreview | None = None

    def leave_out(self, place: str, cause: str, kind: str = "", about: str = "") -> None:
        """Say why a place, such as "line 7", gives no segment. See `Problem` for the rest."""
        self.problems.append(Problem(cause, kind, f"{self.path}, {place}", about))

    def not_used(self, names: Sequence[str]) -> None:
        """Name the parts of the file that are not imported, if there are any."""
        if names:
            self.guesses.append(f"Not used: {some_of(names, _MOST_NAMED)}.")

    def unclear(self, cause: str, remedy: str) -> UnclearTable:
        """Return the error that asks the user about this table."""
        return UnclearTable(self.path, cause, remedy, self.preview)


def check_count(path: Path, count: int) -> None:
    """Raise ReadError if a file has more rows or segments than movelab reads."""
    if count > MOST_SEGMENTS:
        cause = f"The file holds more than {MOST_SEGMENTS:,} rows or segments."
        raise ReadError(path, cause, "Split it into smaller files.")
