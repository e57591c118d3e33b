"""What the finder needs from a project: its recordings, and what people have marked."""

from collections.abc import Iterable

from movelab.core import ReadError
from movelab.learning.finder.finder_types import Marks, Source, Stretch
from movelab.project.editing.finds import SAME_EVENT_SECONDS, at_same_place
from movelab.project.editing.study import Study
from movelab.project.storage.records import NONE_OF_THESE


def source_of(study: Study, recording: int, track: int) -> Source:
    """Return a recording as the finder of a track sees it. Raises `ReadError`."""
    person, others = study.person(recording, track) or None, study.others(recording, track)
    return Source(study.load(recording), study.body(recording, track), person, others)


def sources_of(
    study: Study, track: int, recordings: Iterable[int] | None = None
) -> tuple[dict[int, Source], list[ReadError]]:
    """Return the recordings that can be read, by id, and the errors of the others."""
    sources, unread = {}, []
    for key in study.recordings if recordings is None else recordings:
        try:
            sources[key] = source_of(study, key, track)
        except ReadError as error:
            unread.append(error)
    return sources, unread


def marks_of(study: Study, recording: int, track: int) -> Marks:
    """Return all that people have said about one recording on a track."""
    stored, lane = study.recordings[recording], study.lane(recording, track)
    finished = study.is_fully_marked(recording, track)
    examples, background, reserved = [], [], []
    for one in lane:
        label = None if one.label is None else study.labels[one.label]
        margin = round(SAME_EVENT_SECONDS * stored.rate) * one.is_event
        rows = Stretch(max(one.start - margin, 0), min(one.stop + margin, stored.frames))
        if label and not label.is_mark:
            examples.append(Stretch(one.start, one.stop, label.name))
        elif one.is_automatic:
            continue
        elif label.name == NONE_OF_THESE if label else one.rest:
            background.append(rows)
        elif label or finished:  # Elsewhere the finder may suggest a name for it.
            reserved.append(rows)
    rejected = [
        Stretch(one.start, one.stop, study.labels[one.label].name)
        for one in study.rejected(recording, track)
        # A label that was given there later counts for more.
        if one.label is not None
        and one.label in study.labels
        and all(other.label != one.label for other in at_same_place(lane, one, stored.rate))
    ]
    return Marks(examples, background, rejected, reserved, finished)
