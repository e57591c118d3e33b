"""Adding recordings: each file is read, prepared and cut once, and all go in as one undo step."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from movelab.core import Progress, ReadError, Segment, counted, part_of
from movelab.core.problems import Problem
from movelab.formats import NO_ANSWERS, Answers, NotARecording
from movelab.project.editing.cuts import automatic_segments, track_note
from movelab.project.editing.draft import Draft
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.recordings import video_search
from movelab.project.recordings.bodies import body_notes
from movelab.project.recordings.common_up import settle_up
from movelab.project.recordings.describing import describe, hash_of
from movelab.project.recordings.duplicates import find_duplicates
from movelab.project.recordings.file_search import recording_files
from movelab.project.recordings.people.assigning import assign_on_adding
from movelab.project.recordings.recording_details import warnings_of
from movelab.project.recordings.summing_up import summed_up
from movelab.project.recordings.threads import for_each_recording
from movelab.project.recordings.twins import has_signals, lend_signals
from movelab.project.steps.cutting import CuttingChange
from movelab.project.steps.table_answers import correct_answers, given_answers
from movelab.project.storage import cache, cache_clearing
from movelab.project.storage.records import EVENTS, Cutting, StoredRecording

NOTHING_FOUND = "There are no recordings there (C3D, TSV, MVNX, XLSX, BVH, TRC, CSV or MAT)."


@dataclass
class Added:
    """What came of adding files.

    Attributes:
        recordings: The ids of the new recordings.
        failed: The errors of the files that could not be read.
        known: The files whose content the project had already.
        corrected: The tables that it had, and that now have another rate or unit.
        duplicates: The files that were left out because they repeat a recording in another format
            or as a copy, each with that recording's name.
        twins: Those of the duplicates whose forces and analog channels that recording now has.
        label_files: Label files that lie beside the new recordings.
        people: A sentence that shows the new recordings' people, and where they come from.
        warnings: Lines with the new recordings' warnings, summed up.
        videos: How many videos were attached.
        video_problems: Sentences on the videos that could not be.
    """

    recordings: list[int] = field(default_factory=list)
    failed: list[ReadError] = field(default_factory=list)
    known: list[Path] = field(default_factory=list)
    corrected: list[Path] = field(default_factory=list)
    duplicates: dict[Path, str] = field(default_factory=dict)
    twins: set[Path] = field(default_factory=set)
    label_files: list[Path] = field(default_factory=list)
    people: str = ""
    warnings: list[str] = field(default_factory=list)
    videos: int = 0
    video_problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """Sentences on how much was added, and how much was left out."""
        videos = f" and {counted(self.videos, 'video')}" * bool(self.videos)
        known = f" {len(self.known)} were there already." * bool(self.known)
        twice = f" Left out {counted(len(self.duplicates), 'duplicate')}." * bool(self.duplicates)
        added = f"Added {counted(len(self.recordings), 'recording')}{videos}.{known}{twice}"
        tables = f" Changed the rate or unit of {counted(len(self.corrected), 'table')}."
        return added + tables * bool(self.corrected)

    @property
    def duplicate_lines(self) -> list[str]:
        """Lines on the duplicates, summed up."""
        lines = []
        for file, name in self.duplicates.items():
            why = "Left out, because it is the same recording as “{}”."
            why += " That recording gets its forces and analog channels." * (file in self.twins)
            lines.append((file.name, Problem(why.format(name), why)))
        return summed_up(lines, "file")

    @property
    def found_nothing(self) -> bool:
        """Whether there was no recording and no video at all."""
        files = self.recordings, self.known, self.duplicates, self.failed, self.video_problems
        return not (any(files) or self.videos or self.corrected)


class _NewRecording(NamedTuple):
    """A file that was read: its row, its cuts by track id, and notes on what they follow."""

    row: StoredRecording
    cuts: dict[int, list[Segment]]
    notes: list[str]


def add(
    store: Store, paths: list[Path], unit: str | None, answers: Answers, progress: Progress
) -> Added:
    """Add the recordings in files and folders. The slow work is done outside any transaction."""
    from movelab.project.imports.importing import label_files_beside

    cache_clearing.prune()
    study, change = store.refresh(), CuttingChange(unit=unit)
    ways = {key: change.applied_to(Cutting.from_json(t.cutting)) for key, t in study.tracks.items()}
    added = Added()
    new = _read_new(study, paths, ways, answers.checked(), added, part_of(progress, 0, 0.95))
    progress(0.95, "Looking for duplicates")
    trial = replace(study, recordings={**study.recordings, **{k: n.row for k, n in new.items()}})
    originals = find_duplicates(trial, new)
    # An original without forces or analog channels gets those of its best duplicate.
    twins = {
        original.id: key
        for key, original in reversed(originals.items())
        if has_signals(trial, key) and not has_signals(trial, original.id)
    }
    new = {key: one for key, one in new.items() if key not in originals}
    with store.edit(f"Add {counted(len(new), 'recording')}") as draft:
        ids = _put_in(draft, new, ways)
        added.recordings = list(ids.values())
        for original, twin in twins.items():
            if (key := ids.get(original, original)) in draft.recordings:
                file, shift = trial.file(twin), originals[twin].shift
                lend_signals(draft, key, file, trial.recordings[twin], shift)
                added.twins.add(file)
        settle_up(draft, added.recordings)
        added.people = assign_on_adding(draft, set(ids.values())) if ids else ""
        videos = video_search.attach_by_name(draft, added.recordings, paths)
    added.videos, added.video_problems = len(videos.new), videos.unsolved
    names = store.study.names
    added.duplicates = {
        trial.file(key): names.get(ids.get(one.id, one.id), "") for key, one in originals.items()
    }
    added.label_files = label_files_beside([trial.file(key) for key in ids])
    added.warnings = summed_up(
        (names[ids[key]], line)
        for key in ids
        for line in (
            *warnings_of(draft.recordings[ids[key]]),
            *new[key].notes,
            *body_notes(store.study, ids[key]),
        )
    )
    if answers != NO_ANSWERS:
        _correct(store, paths, answers, added)
    return added


def _correct(store: Store, paths: list[Path], answers: Answers, added: Added) -> None:
    """Apply the answers to known tables that are named. A folder's may have needed others."""
    named = {path.resolve() for path in paths}
    added.corrected = correct_answers(store, named.intersection(added.known), answers, added.failed)
    added.known = [file for file in added.known if file not in added.corrected]
    if (set(added.known) - named) & given_answers(store.study, store.study.recordings).keys():
        kept = "Tables that were there keep their rate and unit. To change these, name the files."
        added.warnings.append(kept)


def _read_new(
    study: Study,
    paths: list[Path],
    ways: Mapping[int, Cutting],
    answers: Answers,
    added: Added,
    progress: Progress,
) -> dict[int, _NewRecording]:
    """Return the files that the project lacks, under provisional negative ids."""
    files, named = recording_files(paths), {path.resolve() for path in paths}
    hashes = {cache.file_hash(stored.content_hash) for stored in study.recordings.values()}
    by_path = {study.file(key): stored.content_hash for key, stored in study.recordings.items()}

    def read(file: Path, stage: Progress) -> _NewRecording | None:
        if hash_of(file) in hashes:
            return None
        if file in by_path:
            cache.check_file(file, by_path[file])
        return _read_one(study, ways, answers, file, stage)

    results = for_each_recording(read, files, progress, lambda f: f"Reading {f.name}", _bytes_in)
    new: dict[int, _NewRecording] = {}
    for result, file in zip(results, files, strict=True):
        if isinstance(result, ReadError):
            # Force exports and label tables in a folder are no failure; nobody asked for them.
            if file in named or not isinstance(result, NotARecording):
                added.failed.append(result)
        elif result is None or cache.file_hash(result.row.content_hash) in hashes:
            added.known.append(file)
        else:
            key = -1 - len(new)
            new[key] = result._replace(row=result.row._replace(id=key))
            hashes.add(cache.file_hash(result.row.content_hash))
    return new


def _read_one(
    study: Study, ways: Mapping[int, Cutting], answers: Answers, file: Path, progress: Progress
) -> _NewRecording:
    content_hash = hash_of(file)
    cache_clearing.note_use(study.path, {content_hash, cache.with_answers(content_hash, answers)})
    row, (recording, *_) = describe(study, 0, file, answers, part_of(progress, 0, 0.8))
    alone = replace(study, recordings={0: row})
    stage = part_of(progress, 0.8, 1)
    cuts = {
        key: automatic_segments(
            recording, row.content_hash, alone.body(0, key), study.tracks[key].driver, way, stage
        )
        for key, way in ways.items()
        if study.kind(key) != EVENTS  # For actions, this puts the guide in the cache.
    }
    notes = (track_note(alone, 0, key) for key in ways)
    return _NewRecording(row, cuts, list(dict.fromkeys(filter(None, notes))))


def _bytes_in(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0


def _put_in(
    draft: Draft, new: Mapping[int, _NewRecording], ways: Mapping[int, Cutting]
) -> dict[int, int]:
    """Add the rows and their segments. Return each one's lasting id by its provisional one."""
    # Another program may have added the same file meanwhile.
    taken = {stored.content_hash for stored in draft.recordings.values()}
    ids = {key: draft.new_id() for key, one in new.items() if one.row.content_hash not in taken}
    draft.recordings |= {ids[key]: new[key].row._replace(id=ids[key]) for key in ids}
    for track in ways.keys() & draft.tracks.keys():
        if ids and not draft.base.recordings:
            draft.tracks[track] = draft.tracks[track]._replace(cutting=ways[track].to_json())
        draft.set_cutting(track, dict.fromkeys(ids.values(), ways[track]))
        for key, recording in ids.items():
            draft.recut(recording, track, new[key].cuts.get(track, ()))
    return ids
