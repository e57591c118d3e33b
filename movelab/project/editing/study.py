"""A project's content at one moment. It never changes, so a job can hold on to it."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from movelab.core import ProjectError
from movelab.project.editing.columns import LaneFacts, SegmentColumns
from movelab.project.editing.finds import (
    Rejections,
    as_segment,
    at_same_place,
    in_free_time,
    with_finds,
)
from movelab.project.editing.fingerprints import fingerprint
from movelab.project.editing.names import known_spelling
from movelab.project.editing.recording_set import RecordingSet
from movelab.project.storage.records import (
    BLOCKS,
    Audit,
    Cutting,
    FullyMarked,
    Label,
    Override,
    Rejection,
    StoredSegment,
    Track,
    Video,
)
from movelab.project.storage.stored_suggestions import (
    LEAST_SHOWN,
    LEAST_SHOWN_IF_UNFAMILIAR,
    REST,
    ROW,
    UNFAMILIAR,
    WEAK,
    StoredSuggestions,
    Suggestion,
    SuggestionRow,
)

Lane: TypeAlias = tuple[StoredSegment, ...]
"""The segments of one recording on one track, in time order. They never overlap.

On a track of actions or events, the automatic segments are the finder's suggestions.
"""
Suggested: TypeAlias = tuple[StoredSegment, Suggestion]


@dataclass(frozen=True, eq=False)
class Study(RecordingSet):
    """Rows by id.

    `lanes` holds the stored segments by (recording id, track id). `lane` adds the finds to them.
    """

    revision: int = -1
    overrides: Mapping[int, Override] = field(default_factory=dict)
    labels: Mapping[int, Label] = field(default_factory=dict)
    audits: Mapping[int, Audit] = field(default_factory=dict)
    fully_marked: Mapping[int, FullyMarked] = field(default_factory=dict)
    rejections: Mapping[int, Rejection] = field(default_factory=dict)
    videos: Mapping[int, Video] = field(default_factory=dict)
    lanes: Mapping[tuple[int, int], Lane] = field(default_factory=dict)
    suggestions: Mapping[int, StoredSuggestions] = field(default_factory=dict)
    # Handed on from one study to the next, so that only changed lanes are worked on again.
    _facts: dict[tuple[int, int], LaneFacts] = field(default_factory=dict)
    _joined: dict[tuple[int, int], tuple[object, Lane]] = field(default_factory=dict)
    _weak: dict[tuple[int, int], tuple[object, list[Suggested]]] = field(default_factory=dict)
    # Of this study alone, by track.
    _track_facts: dict[int, dict[int, LaneFacts]] = field(default_factory=dict, init=False)
    _columns: dict[int, SegmentColumns] = field(default_factory=dict, init=False)

    def kind(self, track: int) -> str:
        """Return `BLOCKS`, `ACTIONS` or `EVENTS`."""
        return self.tracks[track].kind

    def lane(self, recording: int, track: int) -> Lane:
        """Return the segments of one recording on one track, in time order."""
        return self.shown_lanes.get((recording, track), ())

    @cached_property
    def shown_lanes(self) -> Mapping[tuple[int, int], Lane]:
        """What `lane` returns, by (recording id, track id)."""
        tracks = [key for key, track in self.tracks.items() if track.kind != BLOCKS]
        joined = {(r, t): self._lane_with_finds(r, t) for t in tracks for r in self.recordings}
        return {**self.lanes, **joined} if joined else self.lanes

    def _lane_with_finds(self, recording: int, track: int) -> Lane:
        key = recording, track
        stored, rows = self.lanes.get(key, ()), self._found_rows(*key)
        inputs = stored, rows, self.rejected(*key), self._taught[track]
        if (known := self._joined.get(key)) is None or known[0] != inputs:
            lane = with_finds(stored, self.finds(*key), track, self.recordings[key[0]].rate)
            known = self._joined[key] = inputs, lane
        return known[1]

    def finds(self, recording: int, track: int, weak: bool = False) -> list[SuggestionRow]:
        """Return the finds, or the `weak` ones, that nobody has rejected. Some may be covered."""
        rejected = self._rejected.get((recording, track))
        return [
            row
            for row in self._found_rows(recording, track)
            if bool(row.flags & WEAK) == weak
            and row.label in self._taught[track]
            and not (rejected and rejected.cover(row, row.label))
        ]

    def weak_finds(self, recording: int, track: int) -> list[Suggested]:
        """Return the finds that are too unsure to suggest, where the lane has nothing."""
        key = recording, track
        lane, rate = self.lane(*key), self.recordings[recording].rate
        inputs = lane, self._found_rows(*key), self.rejected(*key), self._taught.get(track)
        if (known := self._weak.get(key)) is None or known[0] != inputs:
            rows = in_free_time(lane, self.finds(*key, weak=True), rate)
            found = [(as_segment(r, track), Suggestion(r.label, r.confidence, False)) for r in rows]
            known = self._weak[key] = inputs, found
        return known[1]

    def _found_rows(self, recording: int, track: int) -> tuple[SuggestionRow, ...]:
        made = self.suggestions.get(track)
        # A new export of a recording may have its rows elsewhere.
        if made is None or made.searched.get(recording) != self.recordings[recording].content_hash:
            return ()
        closed = self.kind(track) == BLOCKS or self.is_fully_marked(recording, track)
        return () if closed else made.by_recording.get(recording, ())

    @cached_property
    def _taught(self) -> dict[int, set[int]]:
        """For each track of actions or events, the labels that have an example or a teacher."""
        taught = {}
        for key, track in self.tracks.items():
            if track.kind != BLOCKS:
                used = {s.label for r in self.recordings for s in self.lanes.get((r, key), ())}
                taught[key] = {o.id for o in self.classes(key) if track.teacher or o.id in used}
        return taught

    @cached_property
    def _rejected(self) -> dict[tuple[int, int], Rejections]:
        grouped = defaultdict(list)
        for row in self.rejections.values():
            grouped[row.recording, row.track].append(row)
        rates = {key: stored.rate for key, stored in self.recordings.items()}
        return {k: Rejections(rows, rates[k[0]]) for k, rows in grouped.items() if k[0] in rates}

    def rejected(self, recording: int, track: int) -> list[Rejection]:
        """Return the rejections in one recording on one track."""
        return found.rows if (found := self._rejected.get((recording, track))) else []

    def segments(self, track: int) -> Iterator[StoredSegment]:
        """Yield all segments of a track, recording by recording."""
        return chain.from_iterable(self.lane(recording, track) for recording in self.recordings)

    def lane_facts(self, track: int) -> Mapping[int, LaneFacts]:
        """Return what is derived from each of a track's lanes, by recording id."""
        if (facts := self._track_facts.get(track)) is None:
            facts, blocks = {}, self.kind(track) == BLOCKS
            for key in self.recordings:
                lane, known = self.lane(key, track), self._facts.get((key, track))
                if known is None or known.lane is not lane:
                    known = self._facts[key, track] = LaneFacts(lane, blocks)
                facts[key] = known
            self._track_facts[track] = facts
        return facts

    def columns(self, track: int) -> SegmentColumns:
        """Return `segments` as arrays."""
        if track not in self._columns:
            self._columns[track] = SegmentColumns.joined(self.lane_facts(track).values())
        return self._columns[track]

    def segments_in(self, track: int, columns: SegmentColumns) -> list[StoredSegment]:
        """Return the segments that some of a track's `columns` stand for."""
        facts = self.lane_facts(track)
        places = zip(columns.recording.tolist(), columns.place.tolist(), strict=True)
        return [facts[recording].lane[place] for recording, place in places]

    @cached_property
    def segment_by_id(self) -> dict[int, StoredSegment]:
        """The segments of all tracks, by id."""
        return {segment.id: segment for lane in self.shown_lanes.values() for segment in lane}

    def segment_at(self, recording: int, track: int, row: int) -> StoredSegment | None:
        """Return the segment that contains a row, or the event on it, or None."""
        lane = self.lane(recording, track)
        index = bisect_right(lane, row, key=lambda segment: segment.start) - 1
        return lane[index] if index >= 0 and row < lane[index].plain.stop else None

    def classes(self, track: int) -> list[Label]:
        """Return a track's labels in the order they were made, without the two marks."""
        return [one for one in self.labels.values() if one.track == track and not one.is_mark]

    def examples(self, track: int) -> list[StoredSegment]:
        """Return the segments of a track that have the label of a class."""
        classes = {label.id for label in self.classes(track)}
        labelled = chain.from_iterable(facts.labelled for facts in self.lane_facts(track).values())
        return [one for one in labelled if one.label in classes]

    def label_named(self, track: int, name: str) -> Label | None:
        """Return the track's label of that name in any letter case, or None."""
        by_name = {one.name: one for one in self.labels.values() if one.track == track}
        return by_name.get(known_spelling(name, by_name) or name)

    def track_named(self, name: str | None) -> Track:
        """Return the track of that name, or the first track for None."""
        by_name = {track.name: track for track in self.tracks.values()}
        if (
            known := next(iter(by_name)) if name is None else known_spelling(name, by_name)
        ) is None:
            names = ", ".join(by_name)
            raise ProjectError(f"There is no track named “{name}”. The tracks are: {names}.")
        return by_name[known]

    def is_fully_marked(self, recording: int, track: int) -> bool:
        """Whether a person has said that every action of the recording is marked."""
        return (recording, track) in self._fully_marked

    @cached_property
    def _fully_marked(self) -> set[tuple[int, int]]:
        return {(row.recording, row.track) for row in self.fully_marked.values()}

    def suggestion(self, segment: StoredSegment, any_confidence: bool = False) -> Suggestion | None:
        """Return the latest suggestion for a segment that has no label, or None.

        One that is too unsure to show is returned only with `any_confidence`. It may be older than
        the labels, so ask `suggestions_are_current` before it is accepted or exported.
        """
        made = self.suggestions.get(segment.track)
        if segment.label is not None or made is None or not (row := made.row(segment.id)):
            return None
        key = segment.recording, segment.track
        if segment.id in self.under_audit or key in self._fully_marked:
            return None
        label, confidence, flags = row[1:4]
        if label not in self.labels or bool(flags & REST) != bool(segment.rest):
            return None
        if key in self._rejected and self._rejected[key].cover(segment, label):
            return None
        least = LEAST_SHOWN_IF_UNFAMILIAR if flags & UNFAMILIAR else LEAST_SHOWN
        if confidence < least and not any_confidence:
            return None
        return Suggestion(label, confidence, bool(flags & UNFAMILIAR))

    @cached_property
    def under_audit(self) -> set[int]:
        """The ids of the segments in unfinished audits. Their suggestions are kept secret."""
        # An audit of format 1 has no `attempt`, and showed its suggestions when it was paused.
        unfinished = (one for one in self.audits.values() if one.errors is None and one.attempt)
        return {key for audit in unfinished for key in json.loads(audit.sample)}

    @cached_property
    def audit_tracks(self) -> dict[int, int]:
        """The tracks that open audits are marked on, each with the track that is audited."""
        audits = (one for one in self.audits.values() if one.errors is None and one.of_time)
        return {one.plan["track"]: one.track for one in audits}

    @property
    def result_tracks(self) -> list[int]:
        """The ids of all tracks but the `audit_tracks`, which only repeat what another one has."""
        return [key for key in self.tracks if key not in self.audit_tracks]

    @property
    def labelled_tracks(self) -> list[Track]:
        """The `result_tracks` that have an example."""
        return [self.tracks[key] for key in self.result_tracks if self.examples(key)]

    def suggested(self, track: int, any_confidence: bool = False) -> list[Suggested]:
        """Return the track's segments that have a `suggestion`, each with it."""
        columns, rows = self.suggested_columns(track, any_confidence)
        values = rows["label"], rows["confidence"], rows["flags"] & UNFAMILIAR > 0
        found = zip(self.segments_in(track, columns), *(v.tolist() for v in values), strict=True)
        return [(segment, Suggestion(*suggestion)) for segment, *suggestion in found]

    def suggested_columns(
        self, track: int, any_confidence: bool = False
    ) -> tuple[SegmentColumns, NDArray[Any]]:
        """Return `suggested` as arrays: the segments, and their `ROW`s.

        This applies the rules of `suggestion` to a whole track at once.
        """
        columns = self.columns(track)
        made = self.suggestions.get(track) or StoredSuggestions("", np.empty(0, ROW))
        rows = made.rows_of(columns.id)
        rejected = [
            one.id
            for row in self.rejections.values()
            if row.track == track and (stored := self.recordings.get(row.recording))
            for one in at_same_place(self.lane(stored.id, track), row, stored.rate)
            if not self.suggestion(one, any_confidence=True)
        ]
        finished = [key for key, other in self._fully_marked if other == track]
        kept = (columns.label == 0) & np.isin(rows["label"], list(self.labels))
        kept &= (rows["flags"] & REST > 0) == columns.rest
        kept &= ~np.isin(columns.id, [*self.under_audit, *rejected])
        kept &= ~np.isin(columns.recording, finished)
        if not any_confidence:
            least = np.where(rows["flags"] & UNFAMILIAR, LEAST_SHOWN_IF_UNFAMILIAR, LEAST_SHOWN)
            kept &= rows["confidence"] >= least
        return columns.where(kept), rows.compress(kept)

    def suggestions_are_current(self, track: int) -> bool:
        """Whether nothing has changed that the track's suggestions came from. True if it has none.

        Accepting some of them does not make the others stale.
        """
        if (made := self.suggestions.get(track)) is None:
            return True
        return any(made.basis == self.label_fingerprint(track, one) for one in (made, None))

    def without_stale_suggestions(self) -> "Study":
        """Return the study without stale suggestions for blocks. Finds stay until a search."""
        kept = {
            key: self.suggestions[key]
            for key in self.suggestions.keys() & self.tracks.keys()
            if self.kind(key) != BLOCKS or self.suggestions_are_current(key)
        }
        return replace(self, suggestions=kept)

    def label_fingerprint(self, track: int, made: StoredSuggestions | None = None) -> str:
        """Return a text that changes with anything that this track's suggestions come from.

        Labels that were accepted from the suggestions `made` are left out.
        """
        columns = self.columns(track)
        accepted = columns.where(columns.accepted > 0)
        if made is not None:
            accepted = accepted.where(made.rows_of(accepted.id)["label"] != accepted.label)
        searched = self.recordings if self.kind(track) != BLOCKS else ()
        said = {k: (self.rejected(k, track), self.is_fully_marked(k, track)) for k in searched}
        taught = [one.name for one in self.classes(track) if one.id in self._taught.get(track, ())]
        return fingerprint(self, track, self.lane_facts(track), accepted, said, taught)

    def prepare_lookups(self) -> None:
        """Build now what takes long in a large study, so that the window's thread need not."""
        _ = self.names, self.segment_by_id
        for track in self.tracks:
            if track not in self._columns:
                for facts in self.lane_facts(track).values():
                    _ = facts.marks_hash, facts.label_counts
                self.columns(track)

    def cutting(self, recording: int, track: int) -> Cutting:
        """Return how a recording is cut on a track."""
        for override in self.overrides.values():
            if (override.recording, override.track) == (recording, track):
                return Cutting.from_json(override.cutting)
        return Cutting.from_json(self.tracks[track].cutting)
