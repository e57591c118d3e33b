"""From a recording's file to its row in a project."""

import hashlib
import json
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from movelab.core import Progress, ReadError, Recording, silent, some_of
from movelab.core.problems import Problem, kind_of
from movelab.formats import NO_ANSWERS, TABLE_SUFFIXES, Answers
from movelab.kinematics import marker_set
from movelab.kinematics.body.sampling import spread
from movelab.project.editing.draft import Draft
from movelab.project.editing.study import Study
from movelab.project.recordings.alignment import anchors
from movelab.project.recordings.recording_details import details_of, with_details
from movelab.project.storage import cache
from movelab.project.storage.cache import PreparedRecording
from movelab.project.storage.records import StoredRecording

# Shares of the samples from which the user is warned.
_MUCH_FILLED, _MUCH_MISSING = 0.02, 0.01
_DIGESTED_ROWS = 256


def hash_of(path: Path) -> str:
    """Return a file's SHA-256. Raises `ReadError` if it cannot be opened."""
    try:
        return cache.content_hash(path)
    except OSError as error:
        cause = f"The file cannot be opened ({error.strerror})."
        raise ReadError(path, cause, "Check its name, and that you may read it.") from error


def is_same_file(draft: Draft, earlier: StoredRecording) -> bool:
    """Return whether a recording is still there, and was not exported again since `earlier`."""
    now = draft.recordings.get(earlier.id)
    return now is not None and now.content_hash == earlier.content_hash


def switch_file(draft: Draft, new: StoredRecording) -> int:
    """Put a row from `describe` in its recording's place, keep what people set, return its id."""
    old = draft.recordings[new.id]
    draft.recordings[new.id] = with_details(new, **(details_of(old) | details_of(new)))._replace(
        subject=old.subject, subject_set=old.subject_set, note=old.note
    )
    return new.id


def describe(
    study: Study, key: int, path: Path, answers: Answers, progress: Progress = silent
) -> tuple[StoredRecording, PreparedRecording]:
    """Read and prepare a file. Return its row, with the id `key` and no person, and its data."""
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    content_hash = cache.with_answers(hash_of(path), answers if is_table else NO_ANSWERS)
    prepared = cache.prepare(path, content_hash, progress)
    recording = prepared.recording
    samples = recording.positions[spread(recording.frames, _DIGESTED_ROWS)]
    warnings = [*recording.warnings, *_gap_warnings(prepared)]
    details = {
        "warning_kinds": {warning: kind_of(warning) for warning in warnings},
        "samples": hashlib.sha256(samples.tobytes()).hexdigest()[:16],
    }
    row = StoredRecording(
        id=key,
        path=study.relative(path),
        content_hash=content_hash,
        subject=None,
        frames=recording.frames,
        rate=recording.rate,
        first_frame=recording.first_frame,
        frame_step=recording.frame_step,
        marker_set=_marker_set_in(study, recording),
        anchors=json.dumps(anchors(recording, prepared.body.hand, prepared.filled)),
        warnings="\n".join(warnings),
        details=json.dumps(details),
    )
    return row, prepared


def _marker_set_in(study: Study, recording: Recording) -> str:
    """Return the key under which a project knows these points, so that its corrections apply."""
    key = marker_set(recording)
    is_known = any(row.marker_set == key for row in study.recordings.values())
    return key if is_known else _stored_marker_sets(study).get(key, key)


@lru_cache(maxsize=1)
def _stored_marker_sets(study: Study) -> dict[str, str]:
    """Return each stored key by today's. They differ where an older version saw a prefix."""
    return {
        marker_set(study.load(key)): study.recordings[key].marker_set
        for key in study.one_of_each_marker_set()
    }


def _gap_warnings(prepared: PreparedRecording) -> Iterator[str]:
    shares, virtual = prepared.missing_shares, prepared.body.virtual
    missing = {name: share for name, share in shares.items() if name not in virtual}
    filled = prepared.filled.shape[1] / (prepared.recording.frames * len(shares))
    if filled > _MUCH_FILLED:
        yield Problem(f"{filled:.0%} of the samples were hidden, and have been filled in.", "gaps")
    names = sorted((n for n in missing if missing[n] > _MUCH_MISSING), key=lambda n: -missing[n])
    if names:
        worst = some_of((f"{name} ({missing[name]:.0%})" for name in names), 3)
        yield Problem(f"Missing for too long to fill in: {worst}.", "long gaps")
