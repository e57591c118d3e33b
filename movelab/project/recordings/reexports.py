"""Moving a recording's labels over to a new export of it, which may have another crop or rate."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from movelab.core import ProjectError, ReadError, Segment
from movelab.project.editing import lanes
from movelab.project.editing.cuts import automatic_segments
from movelab.project.editing.draft import Draft
from movelab.project.editing.study import Study
from movelab.project.recordings.alignment import time_shift
from movelab.project.recordings.describing import describe, is_same_file, switch_file
from movelab.project.recordings.twins import shift_twin
from movelab.project.recordings.videos import shift_videos
from movelab.project.storage import cache, cache_clearing
from movelab.project.storage.records import StoredRecording, StoredSegment

# A movement that the new crop cuts through stays if this share of it is left, or so many seconds.
# Less would be a misleading example of its label.
_LEAST_SHARE, _LONG_SECONDS = 0.75, 3.0
_LEAST_REST_SECONDS = 0.25
# Nobody has marked what the new export adds. From so many seconds on, that could hide an action.
_UNMARKED_SECONDS = 0.25


@dataclass(frozen=True)
class Reexport:
    """A new export of a recording.

    Attributes:
        name: The recording's name.
        shift: Seconds to add to a time in the old file to get that moment in the new one.
        cuts: The automatic segments of the new file, by track id.
        kept, shortened, dropped: How many labelled segments stay, how many of those lose an end,
            and how many do not stay.
    """

    name: str
    old: StoredRecording
    new: StoredRecording
    shift: float
    cuts: Mapping[int, Sequence[Segment]]
    kept: int = 0
    shortened: int = 0
    dropped: int = 0

    @property
    def summary(self) -> str:
        """The recording's name and its `change`."""
        return f"{self.name}: {self.change}"

    @property
    def change(self) -> str:
        """Sentences on how the new export differs, and on what happens to the labels."""
        old, new, shift = self.old, self.new, self.shift
        facts = [f"starts {abs(shift):.2f} s {'earlier' if shift > 0 else 'later'}"] * bool(shift)
        facts += [f"has {new.rate:g} Hz, not {old.rate:g}"] * (new.rate != old.rate)
        return (
            f"the new export {' and '.join(facts) or 'has the same start and rate'}."
            f" Labelled segments that stay on their movement: {self.kept}."
            + f" Shortened by the new crop: {self.shortened}." * bool(self.shortened)
            + f" Wholly or largely outside it, and dropped: {self.dropped}." * bool(self.dropped)
        )

    def new_row(self, old_row: int) -> int:
        """Return the new file's row for a row of the old one. It may lie outside the new file."""
        return round((old_row / self.old.rate + self.shift) * self.new.rate)

    def moved(self, segment: StoredSegment) -> StoredSegment | None:
        """Return a segment on the same moments of the new file, or None if too little is left."""
        first, last = self.new_row(segment.start), self.new_row(segment.stop)
        if segment.is_event:
            return (
                segment._replace(start=first, stop=first) if 0 <= first < self.new.frames else None
            )
        start, stop = max(first, 0), min(last, self.new.frames)
        seconds = _LEAST_REST_SECONDS if segment.rest else _LONG_SECONDS
        if stop - start < max(min(_LEAST_SHARE * (last - first), seconds * self.new.rate), 1):
            return None
        return segment._replace(start=start, stop=stop)

    def is_cut(self, segment: StoredSegment) -> bool:
        """Return whether a part of the segment lies outside the new file."""
        return self.new_row(segment.start) < 0 or self.new_row(segment.stop) > self.new.frames


def match_reexport(study: Study, key: int, file: Path) -> Reexport | None:
    """Return the file as a new export of the recording of that id, or None if it is not one."""
    old = study.recordings[key]
    try:
        new, prepared = describe(study, key, file, cache.answers_in(old.content_hash))
    except ReadError:
        return None
    cache_clearing.note_use(study.path, [old.content_hash, new.content_hash])
    if (shift := time_shift(json.loads(old.anchors), old.rate, prepared.recording)) is None:
        return None
    after, data = replace(study, recordings={key: new}), (prepared.recording, new.content_hash)
    cuts = {
        track.id: automatic_segments(
            *data, after.body(key, track.id), track.driver, study.cutting(key, track.id)
        )
        for track in study.tracks.values()
    }
    found = Reexport(study.names[key], old, new, shift, cuts)
    labelled = [one for track in cuts for one in study.lane(key, track) if one.label is not None]
    kept = [one for one in labelled if found.moved(one)]
    shortened = sum(map(found.is_cut, kept))
    return replace(found, kept=len(kept), shortened=shortened, dropped=len(labelled) - len(kept))


def apply_reexport(draft: Draft, reexport: Reexport) -> None:
    """Switch to a new export. Segments, rejected finds and videos stay on their moments."""
    old, new = reexport.old, reexport.new
    if not is_same_file(draft, old):
        raise ProjectError("That recording has been changed meanwhile. Relink it again.")
    switch_file(draft, new)
    longer = max(reexport.new_row(0), new.frames - reexport.new_row(old.frames))
    for track in draft.tracks:
        lane = draft.lanes.get((old.id, track), ())  # Without the finds, which are searched again.
        draft.set_lane(old.id, track, _moved_lane(reexport, lane, track))
        if longer > _UNMARKED_SECONDS * new.rate:
            draft.set_fully_marked([old.id], track, False)
    for rejection in [one for one in draft.rejections.values() if one.recording == old.id]:
        start = max(reexport.new_row(rejection.start), 0)
        stop = min(reexport.new_row(rejection.stop), new.frames)
        if start < stop or (start == stop and rejection.start == rejection.stop):
            draft.rejections[rejection.id] = rejection._replace(start=start, stop=stop)
        else:
            del draft.rejections[rejection.id]
    shift_videos(draft, old.id, reexport.shift)
    shift_twin(draft, old.id, reexport.shift)


def _moved_lane(
    reexport: Reexport, lane: Sequence[StoredSegment], track: int
) -> list[StoredSegment]:
    """Return the moved segments, with new automatic ones in the time before and after them."""
    moved = list(filter(None, map(reexport.moved, lane)))
    # A track that holds only drawn or imported segments gets no blocks.
    if not any(one.is_automatic for one in lane):
        return moved
    new, cuts = reexport.new, reexport.cuts.get(track, ())

    def cuts_in(start: int, stop: int) -> list[StoredSegment]:
        blank = StoredSegment(lanes.NEW, new.id, track, start, stop)
        return lanes.recut((), cuts, blank, new.rate) if start < stop else []

    if not moved:
        return cuts_in(0, new.frames)
    return [*cuts_in(0, moved[0].start), *moved, *cuts_in(moved[-1].stop, new.frames)]
