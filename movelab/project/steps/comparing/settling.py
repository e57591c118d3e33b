"""Settling the disagreements of two annotators, without changing the labels of either.

Two tracks are added. One holds the colleague's labels. The other holds the agreed result: at first
all that is not disputed, and one unlabelled segment for each disagreement. A disagreement is open
as long as such a segment lies there. So every ordinary edit and undo works while settling.
"""

from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

from movelab.core import ProjectError
from movelab.learning.agreement.disagreements import find_disagreements
from movelab.learning.agreement.overlaps import AnnotatedRecording
from movelab.project.editing.draft import Draft
from movelab.project.editing.lanes import NEW, overlapping
from movelab.project.editing.names import LONGEST_NAME, known_spelling
from movelab.project.editing.store import Store
from movelab.project.editing.study import Lane, Study
from movelab.project.steps.comparing.versions import Versions, annotation, placed_borders
from movelab.project.storage.records import ACTIONS, EVENTS, MANUAL, StoredSegment, Track

PREFERENCE = "settling"


class Settling(NamedTuple):
    """The ids of the three tracks, and the recordings that both annotators worked on."""

    first: int
    second: int
    agreed: int
    first_name: str
    second_name: str
    tolerance_ms: float
    recordings: list[int]


class Dispute(NamedTuple):
    """A disagreement over rows `start` to `stop`, with each annotator's segments there."""

    recording: int
    start: int
    stop: int
    first: Lane
    second: Lane


def saved_settling(saved: list[Any] | None) -> Settling | None:
    """Return the settling that `PREFERENCE` holds. Its tracks may have been deleted since."""
    return Settling(*saved) if saved else None


def begin_settling(store: Store, versions: Versions, tolerance_ms: float) -> Settling:
    """Add the colleague's track and the track for the result, as one undo step.

    The result also gets the labels of the recordings that only one of the two worked on.
    """
    with store.edit("Begin to settle disagreements") as draft:
        if draft.base.revision != versions.study.revision:
            raise ProjectError("The project has changed meanwhile. Compare again.")
        own = draft.tracks[versions.track]
        second = _new_track(draft, own, versions.names[1], versions.labels)
        agreed = _new_track(draft, own, "agreed", versions.labels)
        ids = [draft.label_named(second.id, name).id for name in versions.labels]
        for key, rows in versions.second.items():
            segments = (
                StoredSegment(
                    *(NEW, key, second.id, row.start, row.stop, bool(row.rest)),
                    *(ids[versions.numbers[row.label] - 1], row.origin or MANUAL),
                    *placed_borders(row),
                    label_by=row.label_by,
                    borders_by=row.borders_by,
                    note=row.note,
                )
                for row in rows
            )
            draft.set_lane(key, second.id, segments)
        ids_of_tracks = own.id, second.id, agreed.id
        settling = Settling(*ids_of_tracks, *versions.names, tolerance_ms, versions.shared)
        labels = _labels_on(draft, agreed.id)
        for key in versions.first.keys() | versions.second.keys():
            kept = versions.first.get(key, draft.lane(key, second.id))
            disputes = disputes_in(draft, settling, key) if key in settling.recordings else []
            disputed = {segment.id for dispute in disputes for segment in dispute.first}
            lane = [_copied(one, agreed.id, labels) for one in kept if one.id not in disputed]
            lane += [
                StoredSegment(NEW, key, agreed.id, *dispute[1:3], start_set=True, stop_set=True)
                for dispute in disputes
            ]
            draft.set_lane(key, agreed.id, sorted(lane, key=lambda segment: segment.start))
        draft.set_fully_marked(versions.second_marked, second.id, True)
        marked = {key for key in draft.recordings if draft.base.is_fully_marked(key, own.id)}
        draft.set_fully_marked(marked | versions.second_marked, agreed.id, True)
    store.set_preference(PREFERENCE, settling)
    return settling


def disputes_in(study: Study | Draft, settling: Settling, recording: int) -> list[Dispute]:
    """Return a recording's disagreements in time order, whether settled or not."""
    by_name: dict[str, int] = defaultdict(count(1).__next__)
    numbers: dict[int | str | None, int] = {
        key: by_name[label.name] for key, label in study.labels.items() if not label.is_mark
    }
    first, second = (
        tuple(segment for segment in study.lane(recording, track) if segment.label in numbers)
        for track in (settling.first, settling.second)
    )
    stored = study.recordings[recording]
    both = annotation(first, numbers), annotation(second, numbers)
    found = find_disagreements(
        AnnotatedRecording(stored.frames, stored.rate, *both), settling.tolerance_ms
    )
    return [
        Dispute(
            *(recording, one.start, one.stop),
            first[one.first.start : one.first.stop],
            second[one.second.start : one.second.stop],
        )
        for one in found
    ]


def open_segments(study: Study, settling: Settling, recording: int) -> list[StoredSegment]:
    """Return the unlabelled segments that stand for a recording's open disagreements."""
    lane = study.lane(recording, settling.agreed)
    return [one for one in lane if one.label is None and not (one.rest or one.is_automatic)]


def dispute_at(
    disputes: list[Dispute], still_open: list[StoredSegment], row: int
) -> Dispute | None:
    """Return the disagreement at a row. Those about events on one row are settled in order."""
    here = [one for one in disputes if one.start <= row < max(one.stop, one.start + 1)]
    here = here[-sum(one.start == row for one in still_open) :]
    moved = (one for one in disputes if any(s.is_event and s.start == row for s in one.second))
    return here[0] if here else next(moved, None)


def take_version(draft: Draft, settling: Settling, dispute: Dispute, second: bool) -> None:
    """Settle a disagreement with the first annotator's segments, or with the second's.

    They replace whatever was settled there before.
    """
    lane, labels = (
        draft.lane(dispute.recording, settling.agreed),
        _labels_on(draft, settling.agreed),
    )
    # A neighbour may reach in by a few frames. It stays, and is trimmed if need be.
    replaced = {
        one.id
        for one in lane[overlapping(lane, dispute.start, dispute.stop)]
        if 2 * (min(one.stop, dispute.stop) - max(one.start, dispute.start)) > one.stop - one.start
    }
    if dispute.start == dispute.stop:
        either = {(one.start, labels.get(one.label)) for one in (*dispute.first, *dispute.second)}
        settled = [one.id for one in lane if (one.start, one.label) in either and one.label]
        unnamed = [one.id for one in lane if one.start == dispute.start and one.label is None]
        replaced = set(settled or unnamed[:1])
    segments = dispute.second if second else dispute.first
    for segment in segments:
        if segment.label is not None and segment.label not in labels:
            name = draft.labels[segment.label].name
            labels[segment.label] = draft.label_named(settling.agreed, name).id
    draft.set_lane(dispute.recording, settling.agreed, (s for s in lane if s.id not in replaced))
    copies = [_copied(segment, settling.agreed, labels) for segment in segments]
    draft.place(dispute.recording, settling.agreed, copies)
    # An open neighbour that was trimmed on both sides would look like an automatic segment.
    still_open = {one.id for one in open_segments(draft.base, settling, dispute.recording)}
    neighbours = (s for s in draft.lane(dispute.recording, settling.agreed) if s.id in still_open)
    draft.update(neighbours, start_set=True, stop_set=True)


def _new_track(draft: Draft, own: Track, ending: str, labels: list[str]) -> Track:
    """A track like `own`, with its labels in the same order, so that the keys are the same."""
    taken, stem = [track.name for track in draft.tracks.values()], own.name[: LONGEST_NAME // 2]
    names = (f"{stem}: {ending[: LONGEST_NAME // 4]}" + f" {n}" * (n > 1) for n in count(1))
    track = draft.track_named(next(name for name in names if not known_spelling(name, taken)))
    kind = EVENTS if own.kind == EVENTS else ACTIONS  # It holds no blocks.
    draft.tracks[track.id] = own._replace(id=track.id, name=track.name, teacher=None, kind=kind)
    for label in draft.base.classes(own.id):
        key = draft.new_id()
        draft.labels[key] = label._replace(id=key, track=track.id)
    for name in labels:
        draft.label_named(track.id, name)
    return track


def _labels_on(draft: Draft, track: int) -> dict[int | None, int]:
    """For the id of any label, the id of the label of that name on this track."""
    own = {label.name: key for key, label in draft.labels.items() if label.track == track}
    return {key: own[label.name] for key, label in draft.labels.items() if label.name in own}


def _copied(segment: StoredSegment, track: int, labels: dict[int | None, int]) -> StoredSegment:
    label = labels[segment.label]
    return segment._replace(id=NEW, track=track, label=label)
