"""Segments as scripts see them, and labelling them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from movelab.core import ProjectError
from movelab.project.editing.draft import Draft
from movelab.project.editing.lanes import NEW
from movelab.project.editing.study import Study
from movelab.project.storage.records import SUGGESTED, StoredSegment


class SegmentInfo(NamedTuple):
    """A segment as scripts see it: rows `start` to `stop` (excluded) of a recording.

    `origin` is manual, accepted, suggested or None. `annotator` is who gave the label. An event
    has the same `start` and `stop`. A block of the guide has the `id` 0.
    """

    id: int
    recording: str
    subject: str | None
    start: int
    stop: int
    rest: bool
    label: str | None
    origin: str | None
    confidence: float | None
    annotator: str | None
    note: str
    track: str


def describe_segment(study: Study, segment: StoredSegment) -> SegmentInfo:
    """Return a stored segment with names in place of ids, and with its suggestion."""
    label, origin, confidence = segment.label, segment.origin, None
    if suggestion := study.suggestion(segment, any_confidence=True):
        label, origin, confidence = suggestion.label, SUGGESTED, suggestion.confidence
    return SegmentInfo(
        segment.id,
        study.names[segment.recording],
        study.recordings[segment.recording].subject,
        segment.start,
        segment.stop,
        bool(segment.rest),
        None if label is None else study.labels[label].name,
        origin,
        confidence,
        segment.label_by,
        segment.note,
        study.tracks[segment.track].name,
    )


def segments_of(study: Study, entries: Iterable[SegmentInfo]) -> list[StoredSegment]:
    """Return the segments that `describe_segment` made these entries from, or this one entry."""
    segments = []
    for entry in [entries] if isinstance(entries, SegmentInfo) else entries:
        found = study.segment_by_id.get(entry.id)
        if entry.id == NEW:
            key = study.recording_named(entry.recording).id, study.track_named(entry.track).id
            found = StoredSegment(NEW, *key, entry.start, entry.stop)
        # The id alone could be that of another project's segment.
        if found is None or study.names[found.recording] != entry.recording:
            raise ProjectError(
                f"The segment at rows {entry.start} to {entry.stop} of {entry.recording} is no "
                "longer in the project. Call segments() again."
            )
        segments.append(found)
    return segments


def label_segments(draft: Draft, entries: Iterable[SegmentInfo], name: str | None) -> None:
    """Give segments the label of that name, which is made if need be. None clears theirs."""
    by_track = defaultdict(list)
    for segment in segments_of(draft.base, entries):
        by_track[segment.track].append(segment)
    for track, segments in by_track.items():
        draft.set_label(segments, draft.label_named(track, name).id if name else None)
