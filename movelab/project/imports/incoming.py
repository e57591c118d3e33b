"""Segments on their way into a project, once their recordings and their rows are known."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from movelab.formats.labels.entries import TablePreview

Track = TypeVar("Track")


class Incoming(NamedTuple):
    """Rows `start` to `stop` (excluded). In an event, the two are equal.

    Attributes:
        label: "" if it has none, or only a suggestion.
        origin: manual, accepted, suggested, or "" if the file does not say.
        file_label: The label or the suggestion, or "".
        place: The file, and where in it.
        start_set, stop_set: Whether a person set that border. None if the file does not say.
        label_by, borders_by: The annotators, if the file names them.
        rest: None if the file does not say.
        exported_start: Where it started when movelab exported it, or None.
    """

    start: int
    stop: int
    label: str
    origin: str
    file_label: str
    place: str
    start_set: bool | None = None
    stop_set: bool | None = None
    label_by: str | None = None
    borders_by: str | None = None
    rest: bool | None = None
    note: str = ""
    exported_start: int | None = None

    @property
    def is_automatic(self) -> bool:
        """Whether nothing of it is a person's work."""
        return not (self.label or self.note) and self.start_set is False and self.stop_set is False


Lanes: TypeAlias = dict[tuple[int, str], list[Incoming]]
"""Segments by recording id and track name."""


class FileTrack(NamedTuple):
    """Where a file puts a segment. See `FileSegment` and `LabelSet`."""

    track: str = ""
    group: str = ""
    layer: str = ""
    may_overlap: bool = False
    events: bool = False


@dataclass
class ReadSegments(Generic[Track]):
    """What label files hold for a project. A track is first a `FileTrack`, and then a name.

    Attributes:
        lanes: By recording id and track, the segments. Under a name, they are in time order and
            do not overlap.
        problems: A sentence for each row or file that is left out.
        guesses: A sentence for each thing that had to be assumed.
        fully_marked: The lanes that another project has marked fully.
        rejections: By lane, the start, stop and label of the suggestions that were rejected there.
        kinds: The kinds that another project's tracks have.
        recording_notes: By recording id.
        preview: The first rows of an unclear table, or else of the first table.
    """

    lanes: dict[tuple[int, Track], list[Incoming]] = field(
        default_factory=lambda: defaultdict(list)
    )
    problems: list[str] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)
    fully_marked: set[tuple[int, Track]] = field(default_factory=set)
    rejections: dict[tuple[int, Track], list[tuple[int, int, str]]] = field(default_factory=dict)
    kinds: dict[Track, str] = field(default_factory=dict)
    recording_notes: dict[int, str] = field(default_factory=dict)
    preview: TablePreview | None = None


def joined_notes(own: str, new: str) -> str:
    """Return a note that holds both texts, each only once."""
    return new if own in new else own if new in own else f"{own}\n{new}"
