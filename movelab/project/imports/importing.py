"""Labels from files into a project: first a plan to look at, then one edit."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from os import PathLike
from pathlib import Path

from movelab.core import Progress, ProjectError, ReadError, counted, silent
from movelab.core.garbage import collection_paused
from movelab.core.problems import Problem
from movelab.formats.labels.entries import LabelSource
from movelab.formats.labels.label_readers import read_labels, reader_of
from movelab.formats.labels.row_checks import EXPORTED_SUGGESTIONS
from movelab.project.editing.draft import Draft
from movelab.project.editing.finds import Rejections
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.imports import merging
from movelab.project.imports.incoming import Incoming, ReadSegments, joined_notes
from movelab.project.imports.matching import RecordingNames
from movelab.project.imports.reading import ImportOptions, read_segments
from movelab.project.storage.records import BLOCKS, MARKS, SUGGESTED, Rejection, StoredSegment

# Bigger files beside the recordings are other data, and take seconds to open.
_LARGEST_WORKBOOK_BESIDE, _LARGEST_FILE_BESIDE = 2_000_000, 20_000_000


@dataclass
class ImportPlan(ReadSegments[str]):
    """What an import would do. `lanes` holds only the segments that can go in.

    Attributes:
        conflicts: A sentence for each segment that goes in only by overwriting the user's work.
        contested: The user's segments that those would change.
        unwanted: The rows that lie where the user has said that there is no such action.
        count: How many segments go in without a conflict.
        unchanged: Those of `count` that the project holds already.
        suggested: How many rows are suggestions, which bring at most their borders.
    """

    conflicts: list[str] = field(default_factory=list)
    contested: set[StoredSegment] = field(default_factory=set)
    unwanted: set[Incoming] = field(default_factory=set)
    count: int = 0
    unchanged: int = 0
    suggested: int = 0

    def summary(self, overwritten: bool) -> str:
        """Return what the import did, once it has been applied."""
        count = self.count - self.unchanged + overwritten * len(self.conflicts)
        text = f"Imported {counted(count, 'segment')}."
        if self.unchanged:
            text += f" The project has the other {self.unchanged:,} already."
        if self.suggested:
            text += f" Unchanged suggestions, which stay without a label: {self.suggested:,}."
            text += " To import them as labels, set their origin to manual."
        return text


def label_files_beside(recording_paths: Iterable[str | PathLike[str]]) -> list[Path]:
    """Return the files in these recordings' folders that hold labels for one of them."""
    files = dict(enumerate(Path(path).absolute() for path in recording_paths))
    folders = {file.parent for file in files.values()}
    others = sorted({path for folder in folders for path in _in(folder)} - set(files.values()))
    names = RecordingNames(files if others else {})
    is_recording, found = cache(names.knows), []
    for path in others:
        with suppress(ReadError, OSError):
            is_workbook = path.suffix.lower() == ".xlsx"
            if path.stat().st_size <= (
                _LARGEST_WORKBOOK_BESIDE if is_workbook else _LARGEST_FILE_BESIDE
            ):
                sets = read_labels(LabelSource(path, is_recording=is_recording))
                named = {one.recording.names for some in sets for one in some.segments if one.label}
                found += [path] * any(map(names.candidates, named))
    return found


@collection_paused()
def plan_import(
    study: Study,
    paths: Iterable[str | PathLike[str]],
    options: ImportOptions | None = None,
    usual_track: str | None = None,
    preferences: Store | None = None,
    progress: Progress = silent,
) -> ImportPlan:
    """Read label files or projects, and return what importing them would do.

    `preferences` is where the project remembers what it has exported. See also `read_segments`.
    """
    suggested = set(preferences.preference(EXPORTED_SUGGESTIONS, "").split() if preferences else ())
    read = read_segments(
        study, paths, options, usual_track=usual_track, suggested=suggested, progress=progress
    )
    plan = ImportPlan(**{**vars(read), "lanes": {}})
    ids = {one.name: one.id for one in study.tracks.values()}
    for key in dict.fromkeys((*read.lanes, *sorted(read.fully_marked))):
        _plan_lane(plan, study, key, ids.get(key[1]), read.lanes.get(key, []))
    return plan


def _plan_lane(
    plan: ImportPlan, study: Study, key: tuple[int, str], track: int | None, rows: list[Incoming]
) -> None:
    """Add to the plan the rows of one recording and track. `track` is None if that is new."""
    lane, rate = study.lane(key[0], track) if track else (), study.recordings[key[0]].rate
    rejected = study.rejected(key[0], track) if track else []
    rejections = Rejections(rejected, rate) if rejected else None
    labels = {one.name: one.id for one in study.labels.values() if one.track == track}
    has_blocks = track is None or study.kind(track) == BLOCKS
    is_finished = track is not None and study.is_fully_marked(key[0], track)
    meetings, name = merging.meet(lane, rows, study.labels, rate), study.names[key[0]]
    for row, under in meetings:
        segments = merging.opposed(under, study.labels, row)
        is_ruled_out = is_finished or (
            rejections and rejections.cover(row, labels.get(row.label, 0))
        )
        is_unwanted = is_ruled_out and row.label not in ("", *MARKS)
        if is_unwanted and not (segments or any(one.label for one in under)):
            why = "finished that recording" if is_finished else "rejected it"
            cause = f"“{row.label}” at row {row.start} of “{name}” is new, but you have {why}."
            plan.conflicts.append(Problem(cause, why, row.place))
            plan.unwanted.add(row)
        elif not segments:
            plan.suggested += row.origin == SUGGESTED
            if not (has_blocks and row.start < row.stop) and row.is_automatic:
                continue  # Only blocks are stored while they are automatic.
            plan.count += 1
            plan.unchanged += merging.is_there(under, row)
        elif row.is_automatic:
            continue
        elif row.label or all(segment.label is None for segment in segments):
            plan.conflicts.append(Problem(_clash(study, row, segments), "clash", row.place))
            plan.contested.update(segments)
        else:
            cause = f"{_clash(study, row, segments)} The label stays."
            plan.problems.append(Problem(cause, "no label", row.place))
            continue
        plan.lanes.setdefault(key, []).append(row)
    met = (one for row, under in meetings if row.label for one in under)
    if key in plan.fully_marked and (ours := {one for one in lane if one.label}.difference(met)):
        cause = f"The other project has it fully marked, but lacks {len(ours):,} of your labels."
        plan.guesses.append(Problem(cause, "fully marked", name))


def apply_import(draft: Draft, plan: ImportPlan, *, overwrite: bool) -> None:
    """Put the plan's segments in. Those in conflict are skipped, unless `overwrite`."""
    lanes = {*plan.lanes, *plan.fully_marked, *plan.rejections}
    if {*(key for key, _ in lanes), *plan.recording_notes} - draft.recordings.keys():
        raise ProjectError("A recording has been removed meanwhile. Import the labels again.")
    names = dict.fromkeys(name for _, name in (*plan.lanes, *sorted(lanes)))
    tracks = {name: draft.track_named(name, plan.kinds.get(name, BLOCKS)).id for name in names}
    taken: dict[tuple[int, int], list[merging.Meeting]] = {}
    marked = set(plan.fully_marked)
    for (recording, name), rows in plan.lanes.items():
        meetings = taken[recording, tracks[name]] = []
        lane, rate = draft.lane(recording, tracks[name]), draft.recordings[recording].rate
        for row, under in merging.meet(lane, rows, draft.labels, rate):
            segments = merging.opposed(under, draft.labels, row)
            if segments and not plan.contested.issuperset(segments):
                raise ProjectError("Labels or borders have changed meanwhile. Import again.")
            if overwrite or not (segments or row in plan.unwanted):
                meetings.append((row, under))
            else:
                marked.discard((recording, name))
    resting = merging.resting_labels(chain.from_iterable(taken.values()))
    label_id = cache(lambda track, name: draft.label_named(track, name).id)
    for (recording, track), meetings in taken.items():
        merging.merge(draft, recording, track, meetings, resting, label_id)
    for name, track in tracks.items():
        draft.set_fully_marked([key for key, other in marked if other == name], track, True)
    for recording, note in plan.recording_notes.items():
        draft.set_recording_note(recording, joined_notes(draft.recordings[recording].note, note))
    known = {row[1:] for row in draft.rejections.values()}
    for (recording, name), rejected in plan.rejections.items():
        track = tracks[name]
        for start, stop, label in rejected:
            values = recording, track, start, stop, label_id(track, label) if label else None
            if values not in known:
                rejection = Rejection(draft.new_id(), *values)
                draft.rejections[rejection.id] = rejection


def _in(folder: Path) -> Iterator[Path]:
    """Yield the files of a folder that could be label files."""
    with suppress(OSError):
        for path in folder.iterdir():
            hidden = path.name.startswith((".", "~$"))
            if reader_of(path) and not hidden and path.is_file():
                yield path


def _clash(study: Study, row: Incoming, segments: list[StoredSegment]) -> str:
    """Return a sentence on how an imported segment disagrees with the user's."""
    segment = next((segment for segment in segments if segment.label is not None), segments[0])
    unlabelled = "note" if segment.note else "borders"
    ours = unlabelled if segment.label is None else f"label “{study.labels[segment.label].name}”"
    theirs = f"“{row.label}”" if row.label else "An unlabelled segment"
    more = f", and {len(segments) - 1} more" if len(segments) > 1 else ""
    return (
        f"{theirs} at rows {row.start} to {row.stop} of "
        f"“{study.names[segment.recording]}” disagrees with your {ours} "
        f"at {segment.start} to {segment.stop}{more}."
    )
