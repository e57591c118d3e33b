"""Turning suggestions into labels."""

from collections.abc import Iterable

import numpy as np

from movelab.core import ProjectError
from movelab.project.editing.draft import Draft
from movelab.project.editing.study import Study
from movelab.project.storage.records import BLOCKS


def accept(draft: Draft, track: int, seen: Iterable[tuple[int, int]]) -> int:
    """Accept the (segment id, label id) pairs that the user saw, and return how many went in.

    A pair is left out if it is no longer the segment's suggestion. If the labels of blocks have
    changed since the suggestions were made, nothing is accepted and `ProjectError` is raised.
    """
    study = draft.base
    if study.kind(track) == BLOCKS and not study.suggestions_are_current(track):
        raise ProjectError("The labels have just changed, so nothing was accepted. Try again.")
    columns, rows = study.suggested_columns(track, any_confidence=True)
    pairs = set(seen)
    standing = zip(rows["segment"].tolist(), rows["label"].tolist(), strict=True)
    chosen = columns.where(np.array([pair in pairs for pair in standing], bool))
    return draft.accept(study.segments_in(track, chosen))


def at_least(study: Study, track: int, confidence: float) -> list[tuple[int, int]]:
    """Return (segment id, label id) of the suggestions that have at least this confidence."""
    _, rows = study.suggested_columns(track, any_confidence=True)
    sure = rows["confidence"].astype(float) >= confidence
    return list(zip(rows["segment"][sure].tolist(), rows["label"][sure].tolist(), strict=True))
