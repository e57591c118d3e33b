"""A short text that changes with anything that a track's suggestions come from.

Projects store it beside the suggestions. If its recipe changes, all of those count as stale.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from movelab.project.editing.columns import LaneFacts, SegmentColumns
from movelab.project.editing.recording_set import RecordingSet
from movelab.project.storage import cache
from movelab.project.storage.records import BLOCKS, Rejection


def fingerprint(
    study: RecordingSet,
    track: int,
    lanes: Mapping[int, LaneFacts],
    accepted: SegmentColumns,
    said: Mapping[int, tuple[Sequence[Rejection], bool]],
    taught: Sequence[str],
) -> str:
    """Return a track's fingerprint. `lanes` are by recording id.

    Args:
        accepted: The accepted labels that count.
        said: For a finder, each recording's rejections, and whether it is finished.
        taught: For a finder, the names of the labels that it can learn.
    """
    row, hashes = study.tracks[track], {key: lane.marks_hash for key, lane in lanes.items()}
    further: list[object] = [row.person] if row.person else []
    if row.kind != BLOCKS:
        # A trained finder also serves the recordings that are added later, so only those count
        # in which a person has done more than to accept suggestions.
        hashes = {key: one for key, one in hashes.items() if one != hash(()) or any(said[key])}
        further += [[said[key] for key in hashes], taught]
    pairs = tuple(zip(accepted.id.tolist(), accepted.label.tolist(), strict=True))
    return cache.digest(
        hash((*hashes.values(), pairs)),
        [(one.content_hash, one.subject) for one in map(study.recordings.__getitem__, hashes)],
        list(study.body_fixes.values()),
        teacher_basis(study, track),
        *further,
    )


def teacher_basis(study: RecordingSet, track: int) -> object:
    """Return a value that changes when the track's teacher or that teacher's file does."""
    relative = study.tracks[track].teacher
    with suppress(OSError):
        return relative and (relative, study.resolve(relative).stat().st_mtime_ns)
    return relative
