"""A colleague's project as a source of labels. Its recordings are matched by their content."""

from movelab.core.problems import Problem
from movelab.formats.labels.entries import BadSegment, RecordingHint
from movelab.formats.labels.row_checks import HASH_LETTERS, Fingerprint
from movelab.project.editing.study import Study
from movelab.project.imports.collecting import Collector
from movelab.project.imports.exported_rows import whole_rows
from movelab.project.imports.incoming import FileTrack, Incoming
from movelab.project.imports.locating import Target
from movelab.project.storage.records import EVENTS


def collect_project(collector: Collector, other: Study) -> None:
    """Add all that a person did in another project, also notes, rejections and "fully marked"."""
    ours = {one.content_hash: Target(one) for one in collector.study.recordings.values()}
    for key, stored in other.recordings.items():
        worked_on = [
            track
            for track in other.result_tracks
            if other.is_fully_marked(key, track)
            or other.rejected(key, track)
            or not all(one.is_automatic for one in other.lane(key, track))
        ]
        if not (worked_on or stored.note):
            continue
        place = f"{other.path}, recording “{other.names[key]}”"
        try:
            target = ours.get(stored.content_hash) or _new_export(collector, other, key)
        except BadSegment as error:
            collector.read.problems.append(Problem(str(error), place=place))
            continue
        collector.tell_of_shift(other.path, target)
        collector.add_recording_note(target.stored.id, stored.note)
        for track in worked_on:
            _collect_lane(collector, other, (key, track), target, place)


def _collect_lane(
    collector: Collector, other: Study, lane: tuple[int, int], target: Target, place: str
) -> None:
    track, read = other.tracks[lane[1]], collector.read
    key = target.stored.id, FileTrack(track.name, events=track.kind == EVENTS)
    read.kinds[key[1]] = track.kind

    def name_of(label: int | None) -> str:
        return collector.label_name(one.name) if (one := other.labels.get(label or 0)) else ""

    def rows_of(start: int, stop: int) -> tuple[int, int] | None:
        try:
            return whole_rows(target.moved((start, stop)), target.stored, exact=False)
        except BadSegment as error:
            read.problems.append(Problem(str(error), place=place))
            return None

    # Another crop may show actions that the colleague has never seen.
    if other.is_fully_marked(*lane) and not target.earlier:
        read.fully_marked.add(key)
    for one in other.lane(*lane):
        if not one.is_automatic and (rows := rows_of(one.start, one.stop)):
            label = name_of(one.label)
            borders = bool(one.start_set), bool(one.stop_set)
            row = Incoming(*rows, label, one.origin or "", label, place, *borders, note=one.note)
            row = row._replace(
                label_by=one.label_by, borders_by=one.borders_by, rest=bool(one.rest)
            )
            read.lanes[key].append(row)
    for rejection in other.rejected(*lane):
        if rows := rows_of(rejection.start, rejection.stop):
            read.rejections.setdefault(key, []).append((*rows, name_of(rejection.label)))


def _new_export(collector: Collector, other: Study, key: int) -> Target:
    """Return our recording that is another export of theirs. Raises BadSegment."""
    stored = other.recordings[key]
    hint = RecordingHint((other.names[key], other.file(key).stem), stored.subject or "")
    timing = stored.frames, stored.rate, stored.first_frame, stored.frame_step
    content, earlier = stored.content_hash[:HASH_LETTERS], Fingerprint(*timing, stored.anchors)
    return collector.locator.target(other.path, hint, content, earlier, free=False)
