"""An edit that is not saved yet. All changes to one draft become one transaction and undo step."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from movelab.core import ProjectError, Segment
from movelab.project.editing import finds, lanes
from movelab.project.editing.colours import MARK_COLOURS, checked_colour, next_colour
from movelab.project.editing.names import checked_name, checked_note, known_spelling
from movelab.project.editing.recording_set import fix_key
from movelab.project.editing.study import Lane, Study
from movelab.project.storage.records import (
    ACCEPTED,
    BLOCKS,
    EVENTS,
    MANUAL,
    MARKS,
    TABLES,
    BodyFix,
    Change,
    Cutting,
    FullyMarked,
    Label,
    Override,
    Record,
    Rejection,
    StoredSegment,
    Track,
)


class Draft:
    """Working copies of a study's tables.

    `base` is the study before the edit. Labels and borders are saved under `annotator`'s name.
    """

    def __init__(self, base: Study, next_id: int, annotator: str | None = None) -> None:
        self.annotator = annotator
        self.base = base
        self.next_id = next_id
        self.recordings = dict(base.recordings)
        self.tracks = dict(base.tracks)
        self.overrides = dict(base.overrides)
        self.labels = dict(base.labels)
        self.body_fixes = dict(base.body_fixes)
        self.audits = dict(base.audits)
        self.fully_marked = dict(base.fully_marked)
        self.rejections = dict(base.rejections)
        self.videos = dict(base.videos)
        self.lanes = dict(base.lanes)

    def new_id(self) -> int:
        """Return an id that no row of the project has had."""
        self.next_id += 1
        return self.next_id - 1

    def changes(self) -> list[Change]:
        """Return each row that differs from `base`."""
        found: list[Change] = []
        for table in TABLES:
            if table != "segments":
                found += _differences(table, getattr(self.base, table), getattr(self, table))
        for key in sorted(self.base.lanes.keys() | self.lanes.keys()):
            before, after = self.base.lanes.get(key, ()), self.lanes.get(key, ())
            if before is not after:
                found += _differences("segments", _by_id(before), _by_id(after))
        return found

    def lane(self, recording: int, track: int) -> Lane:
        """Return the segments of one recording on one track, with the finds, in time order."""
        stored = self.lanes.get((recording, track), ())
        if self.tracks[track].kind == BLOCKS:
            return stored
        known = recording in self.base.recordings and track in self.base.tracks
        found = self.base.finds(recording, track) if known else ()
        return finds.with_finds(stored, found, track, self.recordings[recording].rate)

    def set_lane(self, recording: int, track: int, segments: Iterable[StoredSegment]) -> None:
        """Replace a lane. Segments whose id is `lanes.NEW` get one.

        Automatic segments are stored only on a track of blocks. So a find becomes a segment as
        soon as a person changes it.
        """
        kind = self.tracks[track].kind
        lane = [
            segment._replace(id=self.new_id()) if segment.id == lanes.NEW else segment
            for segment in segments
            if kind == BLOCKS or not segment.is_automatic
        ]
        if kind == EVENTS:
            lane.sort(key=lambda event: (event.start, event.id))
        self.lanes[recording, track] = tuple(lane)

    def update(self, segments: Iterable[StoredSegment], **values: Any) -> None:
        """Set fields of the stored segments that have these segments' ids.

        A segment whose id is `lanes.NEW`, such as a block of the guide, is placed first.
        """
        wanted = defaultdict(set)
        for segment in segments:
            if segment.id == lanes.NEW:
                new = segment._replace(id=self.new_id(), **values)
                self.place(new.recording, new.track, [new])
                continue
            wanted[segment.recording, segment.track].add(segment.id)
        for key, ids in wanted.items():
            lane = self.lane(*key)
            if not ids <= {segment.id for segment in lane}:
                raise ProjectError("That segment has been replaced meanwhile. Select it again.")
            self.set_lane(*key, (s._replace(**values) if s.id in ids else s for s in lane))

    def place(self, recording: int, track: int, segments: Iterable[StoredSegment]) -> None:
        """Lay segments (with the id `lanes.NEW`) over a lane, trimming whatever lies under them.

        Events make a track that nobody has worked on a track of events.
        """
        stored = self.recordings[recording]
        new = sorted(segments, key=lambda segment: segment.start)
        if any(segment.is_event for segment in new):
            self.set_kind(track, EVENTS)
        if self.tracks[track].kind == EVENTS:
            self._place_events(recording, track, new)
            return
        end = 0
        for segment in new:
            if not end <= segment.start < segment.stop <= stored.frames:
                raise ProjectError(
                    f"Rows {segment.start} to {segment.stop} overlap another new segment, "
                    f"or do not lie in the recording's {stored.frames} rows."
                )
            end = segment.stop
        self.set_lane(recording, track, lanes.carved(self.lane(recording, track), new, stored.rate))

    def _place_events(self, recording: int, track: int, events: Sequence[StoredSegment]) -> None:
        frames, name = self.recordings[recording].frames, self.tracks[track].name
        for event in events:
            if not event.is_event:
                raise ProjectError(f"The track “{name}” holds events. Put actions on another one.")
            if not 0 <= event.start < frames:
                raise ProjectError(
                    f"Row {event.start} is not one of the recording's {frames} rows."
                )
        self.set_lane(recording, track, lanes.with_events(self.lane(recording, track), events))

    def set_kind(self, track: int, kind: str) -> None:
        """Change a track's kind. People's work stays, and a track of blocks is not cut by this."""
        row = self.tracks[track]
        if row.kind == kind:
            return
        kept = {key: lanes.without_blocks(v) for key, v in self.lanes.items() if key[1] == track}
        if EVENTS in (kind, row.kind) and any(kept.values()):
            raise ProjectError(
                f"The track “{row.name}” holds {row.kind}. Put {kind} on another one."
            )
        self.tracks[track] = row._replace(kind=kind)
        self.lanes |= {key: tuple(lane) for key, lane in kept.items()} if kind != BLOCKS else {}

    def recut(self, recording: int, track: int, cuts: Sequence[Segment]) -> None:
        """Replace a lane's blocks, if its track has any. Nothing that a person did is touched."""
        if self.tracks[track].kind != BLOCKS:
            return
        stored = self.recordings[recording]
        blank = StoredSegment(lanes.NEW, recording, track, 0, stored.frames)
        segments = lanes.recut(self.lane(recording, track), cuts, blank, stored.rate)
        self.set_lane(recording, track, segments)

    def set_label(
        self, segments: Sequence[StoredSegment], label: int | None, origin: str = MANUAL
    ) -> None:
        """Give segments the label of that id. None clears their label."""
        if label is not None and any(
            segment.track != self._label(label).track for segment in segments
        ):
            raise ProjectError("That label belongs to another track.")
        if label is None:
            self.update(segments, label=None, origin=None, label_by=None)
        else:
            self.update(segments, label=label, origin=origin, label_by=self.annotator)

    def accept(self, segments: Iterable[StoredSegment]) -> int:
        """Give segments their suggested labels, and return how many had a suggestion."""
        by_label = defaultdict(list)
        for segment in segments:
            if suggestion := self.base.suggestion(segment, any_confidence=True):
                by_label[suggestion.label].append(segment)
        for label, some in by_label.items():
            self.set_label(some, label, ACCEPTED)
        return sum(map(len, by_label.values()))

    def reject(self, segments: Iterable[StoredSegment]) -> None:
        """Say "not this": what was suggested for these segments is not suggested there again."""
        for segment in segments:
            made = self.base.suggestions.get(segment.track)
            row = made.row(segment.id) if made else None
            place: lanes.HasRows = row if row and row.recording else segment
            label = row.label if row else segment.label if segment.origin == ACCEPTED else None
            values = segment.recording, segment.track, place.start, place.stop, label
            known = (one[1:] for one in self.base.rejected(segment.recording, segment.track))
            if label in self.labels and values not in known:
                rejection = Rejection(self.new_id(), *values)
                self.rejections[rejection.id] = rejection
            if row and row.recording and segment.label is None and not segment.is_automatic:
                lane = self.lane(segment.recording, segment.track)  # A find with a moved border.
                self.set_lane(*values[:2], (one for one in lane if one.id != segment.id))

    def set_note(self, segments: Iterable[StoredSegment], note: str) -> None:
        """Give segments a note. An empty one removes theirs."""
        self.update(segments, note=checked_note(note))

    def set_recording_note(self, recording: int, note: str) -> None:
        """Give the recording of that id a note. An empty one removes its note."""
        self.recordings[recording] = self.recordings[recording]._replace(note=checked_note(note))

    def label_named(self, track: int, name: str) -> Label:
        """Return the track's label of that name, in any letter case. It is made if need be."""
        name = checked_name(name, "label")
        labels = [label for label in self.labels.values() if label.track == track]
        by_name = {label.name: label for label in labels}
        if (known := known_spelling(name, by_name)) is not None:
            return by_name[known]
        colour = MARK_COLOURS.get(name) or next_colour([label.colour for label in labels])
        label = Label(self.new_id(), track, name, colour)
        self.labels[label.id] = label
        return label

    def rename_label(self, key: int, name: str) -> None:
        """Rename the label of that id. A name that another label has is refused."""
        label, name = self._class(key), checked_name(name, "label")
        others = [one for one in self.labels.values() if one.track == label.track and one != label]
        if name != label.name and (taken := known_spelling(name, (one.name for one in others))):
            raise ProjectError(f"There is a label “{taken}” already. Merge the two instead.")
        self.labels[key] = label._replace(name=name)

    def recolour_label(self, key: int, colour: str) -> None:
        """Set the colour of the label of that id, written as #rrggbb."""
        self.labels[key] = self._label(key)._replace(colour=checked_colour(colour))

    def delete_label(self, key: int, heir: int | None = None) -> None:
        """Remove a label. Its segments get the label `heir`, or none."""
        track = self._class(key).track
        if heir is not None and (heir == key or self._label(heir).track != track):
            raise ProjectError("A label can be merged only into another one of its track.")
        segments = [
            segment for lane in self.lanes.values() for segment in lane if segment.label == key
        ]
        if heir is None:
            self.set_label(segments, None)
        else:
            self.update(segments, label=heir)
        for rejection in list(self.rejections.values()):
            if rejection.label == key:
                self.rejections[rejection.id] = rejection._replace(label=heir)
        del self.labels[key]

    def track_named(self, name: str, kind: str = BLOCKS) -> Track:
        """Return the track of that name. If there is none, an empty one of this kind is made."""
        name = checked_name(name, "track")
        by_name = {track.name: track for track in self.tracks.values()}
        if (known := known_spelling(name, by_name)) is not None:
            return by_name[known]
        track = Track(self.new_id(), name, kind=kind)
        self.tracks[track.id] = track
        for mark in MARKS:
            self.label_named(track.id, mark)
        return track

    def rename_track(self, key: int, name: str) -> None:
        """Rename the track of that id. A name that another track has is refused."""
        name = checked_name(name, "track")
        if taken := known_spelling(name, (t.name for t in self.tracks.values() if t.id != key)):
            raise ProjectError(f"There is a track “{taken}” already.")
        self.tracks[key] = self.tracks[key]._replace(name=name)

    def delete_track(self, key: int) -> None:
        """Remove a track with its segments and labels. The last track cannot be removed."""
        if len(self.tracks) == 1:
            raise ProjectError("A project needs at least one track.")
        del self.tracks[key]
        self.lanes = {pair: lane for pair, lane in self.lanes.items() if pair[1] != key}
        self._drop_rows("track", {key})

    def set_fully_marked(self, recordings: Iterable[int], track: int, marked: bool) -> None:
        """Say whether every action of these recordings is marked, so the rest is background."""
        known = {row.recording: row for row in self.fully_marked.values() if row.track == track}
        for recording in set(recordings):
            if marked and recording not in known:
                row = FullyMarked(self.new_id(), recording, track)
                self.fully_marked[row.id] = row
            elif not marked and recording in known:
                del self.fully_marked[known[recording].id]

    def set_cutting(self, track: int, cuttings: Mapping[int, Cutting]) -> None:
        """Remember how these recordings were cut, where that differs from their track's way."""
        self.overrides = {
            key: row
            for key, row in self.overrides.items()
            if row.track != track or row.recording not in cuttings
        }
        usual = Cutting.from_json(self.tracks[track].cutting)
        for recording, cutting in cuttings.items():
            if cutting != usual:
                override = Override(self.new_id(), recording, track, cutting.to_json())
                self.overrides[override.id] = override

    def fix_body(
        self,
        recording: int,
        roles: Mapping[str, Sequence[str]],
        up: Sequence[float],
        side: str | None,
        person: str = "",
    ) -> None:
        """Store a corrected body for the recording's marker set, or for one of several people."""
        marker_set = fix_key(self.recordings[recording], person)
        known = [fix.id for fix in self.body_fixes.values() if fix.marker_set == marker_set]
        key = known[0] if known else self.new_id()
        texts = (
            json.dumps({role: list(roles[role]) for role in roles}),
            json.dumps([*map(float, up)]),
        )
        self.body_fixes[key] = BodyFix(key, marker_set, *texts, side)

    def set_subject(self, recordings: Iterable[int], subject: str | None) -> None:
        """Set the person of the recordings of these ids. None means that it is not known."""
        name = checked_name(subject, "person") if subject and subject.strip() else None
        chosen = set(recordings)
        others = (row.subject for key, row in self.recordings.items() if key not in chosen)
        name = name and (known_spelling(name, filter(None, others)) or name)
        for key in chosen:
            self.recordings[key] = self.recordings[key]._replace(subject=name, subject_set=True)

    def remove_recordings(self, recordings: Iterable[int]) -> None:
        """Remove the recordings of these ids, with their segments. Their files stay."""
        gone = set(recordings)
        self.recordings = {key: row for key, row in self.recordings.items() if key not in gone}
        self.lanes = {pair: lane for pair, lane in self.lanes.items() if pair[0] not in gone}
        self._drop_rows("recording", gone)

    def _drop_rows(self, column: str, ids: set[int]) -> None:
        """Remove from all small tables the rows that refer to these recordings or tracks."""
        for table, record in TABLES.items():
            if table != "segments" and column in record._fields:
                rows = getattr(self, table).items()
                setattr(self, table, {k: row for k, row in rows if getattr(row, column) not in ids})

    def _label(self, key: int) -> Label:
        if key not in self.labels:
            raise ProjectError("That label has been deleted meanwhile.")
        return self.labels[key]

    def _class(self, key: int) -> Label:
        label = self._label(key)
        if label.is_mark:
            raise ProjectError(f"“{label.name}” is built in, and cannot be renamed or removed.")
        return label


def _by_id(lane: Lane) -> dict[int, StoredSegment]:
    return {segment.id: segment for segment in lane}


def _differences(
    table: str, before: Mapping[int, Record], after: Mapping[int, Record]
) -> Iterator[Change]:
    for key, old in before.items():
        if (new := after.get(key)) is not old and new != old:
            yield Change(table, old, new)
    for key, new in after.items():
        if key not in before:
            yield Change(table, None, new)
