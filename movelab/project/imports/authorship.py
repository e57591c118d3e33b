"""Which parts of a segment from movelab's own export are a person's work.

An export is edited in a spreadsheet or in ELAN. Whatever was changed there is a person's work,
even if the columns `origin` and `borders` still say that it is automatic.
"""

from movelab.formats.labels.entries import ORIGINS, BadSegment, FileSegment, Pair
from movelab.formats.labels.listing import BORDERS
from movelab.formats.labels.row_checks import RowCheck, label_sum
from movelab.project.editing.study import Study
from movelab.project.storage.records import MANUAL, SUGGESTED, StoredRecording

_SET_BY_TEXT = {text: pair for pair, text in BORDERS.items()}


def borders_of(
    segment: FileSegment, check: RowCheck | None, rows: Pair, stored: StoredRecording, origin: str
) -> tuple[bool | None, bool | None, str]:
    """Return whether a person set the start and the stop, and who. None is not known.

    `rows` are the segment's start and stop in the file that it was exported from.
    """
    if not (segment.borders or segment.source_frames or check or origin == SUGGESTED):
        return None, None, segment.borders_by or segment.annotator
    unknown = (False, False) if origin == SUGGESTED else (None, None)
    start_set, stop_set = _SET_BY_TEXT.get(segment.borders.lower(), unknown)
    if check:
        if rows[0] == check.start and rows[1] == check.stop:
            return start_set, stop_set, segment.borders_by
        # ELAN's milliseconds miss a row at rates above 1,000 Hz.
        slack = max(0.5, stored.rate / 1000)
        moved = abs(rows[0] - check.start) > slack, abs(rows[1] - check.stop) > slack
        return moved[0] or start_set, moved[1] or stop_set, "" if any(moved) else segment.borders_by
    if (
        not segment.borders
        and segment.rows
        and segment.source_frames
        and segment.origin.lower() != MANUAL
    ):
        # Version 0.1.0 did not say who set a border. An edited one differs from its source frame.
        start, stop = (
            (one - stored.first_frame) / stored.frame_step for one in segment.source_frames
        )
        return start != rows[0], stop != rows[1], ""
    return start_set, stop_set, segment.borders_by


def label_origin(
    study: Study, recording: int, start: int, segment: FileSegment, check: RowCheck | None
) -> tuple[str, str]:
    """Return the origin of a segment's label or "", and who gave it. Raises BadSegment."""
    if (origin := segment.origin.strip().lower()) and origin not in ORIGINS:
        raise BadSegment(f"The origin “{origin[:40]}” is none of {', '.join(ORIGINS)}.", "origin")
    if not segment.label:
        return origin, segment.annotator
    if check:  # It tells the origin too, if the file has lost that.
        origin, changed = origin or check.origin, label_sum(segment.label) != check.label_sum
    else:
        changed = origin == SUGGESTED and _replaces_suggestion(study, recording, start, segment)
    if changed:  # The annotator in an export is the one who gave the earlier label.
        return MANUAL, segment.annotator if origin in ("", SUGGESTED) else ""
    return origin, "" if origin == SUGGESTED else segment.annotator


def _replaces_suggestion(study: Study, recording: int, start: int, segment: FileSegment) -> bool:
    """Return whether the project has a suggestion there, and does not know the segment's label."""
    track = next((one.id for one in study.tracks.values() if segment.track in ("", one.name)), 0)
    stored = study.segment_at(recording, track, start) if track else None
    is_suggested = stored and study.suggestion(stored, any_confidence=True)
    return bool(is_suggested) and study.label_named(track, segment.label) is None
