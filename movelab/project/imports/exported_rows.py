"""The rows of segments whose unit is known, and whether rows lie within their recording."""

import math

from movelab.formats.labels.entries import BadSegment, FileSegment, Pair
from movelab.formats.labels.listing import Timing
from movelab.project.imports.time_scales import END_SLACK_SECONDS

# A spreadsheet saves what it shows, which is often two decimals.
_ROUNDING_SECONDS = 0.0051


def stated_rows(segment: FileSegment, timing: Timing) -> Pair:
    """Return the start and stop row, not rounded, that a segment states. Raises BadSegment."""
    rows, source, timed = segment.rows, segment.source_frames, segment.seconds
    first, step, rate = timing.first_frame, timing.frame_step, timing.rate
    if segment.recording.first_frame not in (None, first):
        raise BadSegment(
            f"It was made for an export that starts at frame {segment.recording.first_frame:.0f}, "
            f"and this one starts at {first}. Import it into a project of that export.",
            "other export",
        )
    if rows and not (source or timed):
        return rows
    source = source and ((source[0] - first) / step, (source[1] - first) / step)
    timed = timed and (timed[0] * rate, timed[1] * rate)
    stated = rows or source or timed
    assert stated is not None
    slack = max(1, _ROUNDING_SECONDS * rate)
    # Where the other two agree, the rows differ because somebody corrected them.
    if source and timed and _near(source, timed, slack):
        return stated
    if source and not _near(stated, source, 0.5):
        raise BadSegment(_disagreement("source frames", f"starts at frame {first}"), "frames")
    if timed and not (_same(stated[0], timed[0], slack) and _same(stated[1], timed[1], slack)):
        raise BadSegment(_disagreement("seconds", f"has {rate:g} frames a second"), "seconds")
    return stated


def whole_rows(rows: Pair, timing: Timing, exact: bool) -> tuple[int, int]:
    """Return whole rows within the recording. Raises BadSegment.

    Rows that were computed from times are not `exact`, and may miss an end by a little.
    """
    start, stop = rows
    if not stop >= start:
        raise BadSegment("It ends before it starts.")
    frames, is_event = timing.frames, start == stop
    if start < 0 or stop > frames:
        slack = 0.49 if exact else max(1.5, END_SLACK_SECONDS * timing.rate)
        if start < -slack or stop > frames + slack:
            raise BadSegment(
                f"It lies at rows {start:.0f} to {stop:.0f}, "
                f"but the recording has rows 0 to {frames}. "
                "If the file counts in another way, say so with --unit, --fps or --offset.",
                "outside",
            )
        start, stop = max(start, 0), min(stop, frames)
    first, last = round(start), round(stop)
    if is_event:
        return (row := min(max(last, 0), frames - 1)), row
    if last <= first:
        raise BadSegment("It is shorter than one frame.")
    return first, last


def _near(one: Pair, other: Pair, slack: float) -> bool:
    return abs(one[0] - other[0]) <= slack and abs(one[1] - other[1]) <= slack


def _same(row: float, timed: float, slack: float) -> bool:
    """Also true where a spreadsheet took the seconds' decimal point for a thousands mark."""
    if abs(row - timed) <= slack:
        return True
    if not 0 < row < timed < math.inf:
        return False
    places = round(math.log10(timed / row))
    return places >= 3 and abs(timed / 10**places - row) <= slack


def _disagreement(what: str, fact: str) -> str:
    return (
        f"Its frames and its {what} disagree for a recording that {fact}. If that was exported "
        "again, or only one pair was edited, name the right pair with --column start=TITLE "
        "--column stop=TITLE, or remove the others."
    )
