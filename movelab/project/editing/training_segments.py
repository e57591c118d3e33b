"""The segments of a track that a classifier works on, and how well the cuts suit its labels."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from movelab.core import Floats, Progress, ReadError, Recording, Segment
from movelab.kinematics import Body
from movelab.learning.naming.border_confidence import best_overlaps
from movelab.project.editing.columns import SegmentColumns
from movelab.project.editing.cuts import guide_rows
from movelab.project.editing.study import Study
from movelab.project.storage import cache
from movelab.project.storage.records import MANUAL, UNSURE, StoredSegment

# The examples of this many recordings show well enough whether the cuts suit them.
_MOST_RECORDINGS_CUT = 20


def training_segments(
    study: Study, track: int, progress: Progress
) -> tuple[list[StoredSegment], list[ReadError]]:
    """Return `training_columns` as segments, and the errors of the `unreadable` recordings."""
    unread = unreadable(study, progress)
    return study.segments_in(track, training_columns(study, track, unread)), [*unread.values()]


def training_columns(study: Study, track: int, without: Collection[int] = ()) -> SegmentColumns:
    """Return a track's movements outside some recordings; with the rests once one has a label."""
    columns, unsure = study.columns(track), study.label_named(track, UNSURE)
    trained = (columns.label > 0) & (columns.label != (unsure.id if unsure else 0))
    wanted = (columns.rest == 0) | columns.rest[trained].any()
    return columns.where(wanted & ~np.isin(columns.recording, list(without)))


def unreadable(study: Study, progress: Progress) -> dict[int, ReadError]:
    """Read the recordings that the cache lacks. Return the errors by recording id."""
    errors = {}
    for key, stored in study.recordings.items():
        if not cache.holds(stored.content_hash):
            progress(0, f"Reading {study.names[key]}")
            try:
                study.load(key)
            except ReadError as error:
                errors[key] = error
    return errors


def segment_keys(study: Study, segments: Sequence[StoredSegment]) -> list[str]:
    """Return a text for each segment, which changes with its data, person, body or borders."""
    if not segments:
        return []
    track = segments[0].track
    prefixes = {
        key: cache.digest(stored.content_hash, stored.subject, study.body_basis(key, track))
        for key, stored in study.recordings.items()
    }
    return [f"{prefixes[one.recording]}:{one.start}:{one.stop}" for one in segments]


def with_recordings(
    study: Study, segments: Sequence[StoredSegment]
) -> tuple[list[tuple[Recording, Segment]], dict[Recording, Body]]:
    """Return each segment with its recording, and each recording's body, as `Corpus` takes them."""
    loaded = {key: study.load(key) for key in {one.recording for one in segments}}
    pairs = [(loaded[one.recording], one.plain) for one in segments]
    return pairs, {data: study.body(key, segments[0].track) for key, data in loaded.items()}


def overlaps_with_cuts(study: Study, examples: Sequence[StoredSegment]) -> Floats:
    """Return (examples,): how well the automatic cuts match each labelled segment, from 0 to 1.

    The examples are in the order of `Study.segments`. Those that say nothing about the cuts, such
    as accepted suggestions, get NaN.
    """
    chosen = [
        index
        for index, one in enumerate(examples)
        if one.origin == MANUAL and one.label is not None and not study.labels[one.label].is_mark
    ]
    groups = [list(rows) for _, rows in groupby(chosen, lambda index: examples[index].recording)]
    overlaps = np.full(len(examples), np.nan, np.float32)
    for rows in groups[:: len(groups) // (_MOST_RECORDINGS_CUT + 1) + 1]:
        first = examples[rows[0]]
        ends = np.array([(examples[index].start, examples[index].stop) for index in rows])
        with suppress(ReadError):
            cuts = guide_rows(study, first.recording, first.track)
            overlaps[rows] = best_overlaps(ends, cuts[:, :2].astype(int))
    return overlaps
