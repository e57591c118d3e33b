"""A short text that changes with anything that a track's suggestions come from.

Projects store it beside the suggestions. If its recipe changes, all of those count as stale.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from movelab.project.storage import cache
from movelab.project.storage.records import BLOCKS
from movelab.project.storage.stored_suggestions import StoredSuggestions

if TYPE_CHECKING:
    from movelab.project.editing.study import Study


def fingerprint(study: "Study", track: int, made: StoredSuggestions | None) -> str:
    """Return a track's fingerprint, without the labels that were accepted from `made`."""
    row = study.tracks[track]
    hashes = {key: facts.marks_hash for key, facts in study.lane_facts(track).items()}
    further: list[object] = [row.person] if row.person else []
    if row.kind != BLOCKS:
        said = {k: (study.rejected(k, track), study.is_fully_marked(k, track)) for k in hashes}
        # A trained finder also serves the recordings that are added later, so only those count
        # in which a person has done more than to accept suggestions.
        hashes = {key: one for key, one in hashes.items() if one != hash(()) or any(said[key])}
        taught = [one.name for one in study.classes(track) if one.id in study.taught[track]]
        further += [[said[key] for key in hashes], taught]
    columns = study.columns(track)
    accepted = columns.where(columns.accepted > 0)
    if made is not None:
        accepted = accepted.where(made.rows_of(accepted.id)["label"] != accepted.label)
    pairs = tuple(zip(accepted.id.tolist(), accepted.label.tolist(), strict=True))
    return cache.digest(
        hash((*hashes.values(), pairs)),
        [(one.content_hash, one.subject) for one in map(study.recordings.__getitem__, hashes)],
        list(study.body_fixes.values()),
        teacher_basis(study, track),
        *further,
    )


def teacher_basis(study: "Study", track: int) -> object:
    """Return a value that changes when the track's teacher or that teacher's file does."""
    relative = study.tracks[track].teacher
    with suppress(OSError):
        return relative and (relative, study.resolve(relative).stat().st_mtime_ns)
    return relative
