"""Correcting the rate or the unit that the user gave for tables that a project has already."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from movelab.core import ReadError, silent
from movelab.formats import NO_ANSWERS, Answers
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.recordings.describing import describe, hash_of, is_same_file, switch_file
from movelab.project.steps.cutting import CuttingChange, segment_again
from movelab.project.storage import cache_clearing
from movelab.project.storage.cache import answers_in, file_hash
from movelab.project.storage.records import BLOCKS, StoredRecording


def given_answers(study: Study, recordings: Iterable[int]) -> dict[Path, Answers]:
    """Return by file what the user said about those of these recordings that are tables."""
    given = {study.file(key): answers_in(study.recordings[key].content_hash) for key in recordings}
    return {file: answers for file, answers in given.items() if answers != NO_ANSWERS}


def correct_answers(
    store: Store, files: Iterable[Path], answers: Answers, failed: list[ReadError]
) -> list[Path]:
    """Read known tables with other answers, as one undo step. Return those that changed.

    Labels stay on their rows, and automatic segments are cut again. Errors go to `failed`.
    """
    study, changed = store.refresh(), dict[Path, tuple[StoredRecording, StoredRecording]]()
    by_hash = {file_hash(row.content_hash): row for row in study.recordings.values()}
    for file in files:
        try:
            if (old := by_hash.get(hash_of(file))) and (new := _read(study, old, file, answers)):
                changed[file] = old, new
        except ReadError as error:
            failed.append(error)
    with store.one_step():
        with store.edit("Correct the rate or unit") as draft:
            keys = [
                switch_file(draft, new) for old, new in changed.values() if is_same_file(draft, old)
            ]
        study = store.study
        for track in (one for one in study.tracks.values() if one.kind == BLOCKS):
            # A track that holds only drawn or imported segments gets no blocks.
            cut = [key for key in keys if any(s.is_automatic for s in study.lane(key, track.id))]
            if names := [study.names[key] for key in cut]:
                failed += segment_again(store, CuttingChange(), None, names, track.name, silent)
    return list(changed)


def _read(
    study: Study, old: StoredRecording, file: Path, answers: Answers
) -> StoredRecording | None:
    """Return the table's row with these answers, or None if they change nothing."""
    earlier = answers_in(old.content_hash)
    answers = Answers(answers.rate or earlier.rate, answers.length_unit or earlier.length_unit)
    new, (now, *_) = describe(study, old.id, file, answers)
    cache_clearing.note_use(study.path, [old.content_hash, new.content_hash])
    if new.frames != old.frames:
        cause = "At this rate the table has other rows than those that may carry labels."
        raise ReadError(file, cause, "Remove the recording, and add it again.")
    is_same = np.array_equal(now.positions, study.load(old.id).positions, equal_nan=True)
    return None if is_same and new.rate == old.rate else new._replace(path=old.path)
