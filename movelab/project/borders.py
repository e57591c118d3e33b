"""A person's edits to segments. Every border that they touch counts as set by them."""

from typing import Literal, TypeAlias

from movelab.core import ProjectError
from movelab.project.draft import Draft
from movelab.project.lanes import NEW, overlapping
from movelab.project.records import Span
from movelab.project.study import Lane

Side: TypeAlias = Literal["start", "stop"]


def reach(lane: Lane, span: Span, side: Side, frames: int) -> tuple[int, int]:
    """The first and last row that a border can move to.

    It may swallow automatic neighbours, but leaves a row of one that is a person's work.
    """
    index = lane.index(span)
    if side == "start":
        wall = next((one for one in reversed(lane[:index]) if not one.is_automatic), None)
        return (wall.start + 1 if wall else 0), span.stop - 1
    wall = next((one for one in lane[index + 1 :] if not one.is_automatic), None)
    return span.start + 1, (wall.stop - 1 if wall else frames)


def move_border(draft: Draft, span: Span, side: Side, row: int) -> None:
    """Move one border as near to `row` as it can go. A neighbour that shares it follows."""
    lane, span = _current(draft, span)
    first, last = reach(lane, span, side, draft.sources[span.recording].frames)
    row = min(max(row, first), last)
    index = lane.index(span)
    before, after = list(lane[:index]), list(lane[index + 1 :])
    if side == "start":
        before = [one for one in before if one.start < row]
        if before and (before[-1].stop >= row or before[-1].stop == span.start):
            before[-1] = before[-1]._replace(stop=row, stop_set=True)
        span = _starting(span, row)
    else:
        after = [one for one in after if one.stop > row]
        if after and (after[0].start <= row or after[0].start == span.stop):
            after[0] = _starting(after[0], row)
        span = span._replace(stop=row, stop_set=True)
    draft.set_lane(span.recording, span.track, [*before, span, *after])


def split(draft: Draft, span: Span, row: int) -> None:
    """Cut a span in two before `row`. Both halves keep its label."""
    lane, span = _current(draft, span)
    if not span.start < row < span.stop:
        raise ProjectError("Put the cursor inside the segment to split it.")
    index = lane.index(span)
    halves = span._replace(stop=row, stop_set=True), _starting(span._replace(id=NEW), row)
    draft.set_lane(span.recording, span.track, [*lane[:index], *halves, *lane[index + 1 :]])


def merge_with_next(draft: Draft, span: Span) -> None:
    """Join a span and the one after it. Two different labels are refused, not lost."""
    lane, span = _current(draft, span)
    index = lane.index(span)
    if index + 1 == len(lane):
        raise ProjectError("There is no segment after this one to merge with.")
    other = lane[index + 1]
    if None not in (span.label, other.label) and span.label != other.label:
        raise ProjectError("These two segments have different labels. Clear one, then merge.")
    labelled = other if span.label is None else span
    joined = _starting(span, span.start)._replace(
        stop=other.stop,
        stop_set=True,
        rest=span.rest and other.rest,
        label=labelled.label,
        origin=labelled.origin,
    )
    draft.set_lane(span.recording, span.track, [*lane[:index], joined, *lane[index + 2 :]])


def draw(draft: Draft, recording: int, track: int, start: int, stop: int) -> None:
    """Make a movement of these rows. It may trim labelled segments, but not cover one."""
    lane = draft.lane(recording, track)
    for span in lane[overlapping(lane, start, stop)]:
        if span.label is not None and start <= span.start and span.stop <= stop:
            raise ProjectError("That would cover a labelled segment. Delete it or its label first.")
    drawn = Span(NEW, recording, track, start, stop, start_set=True, stop_set=True)
    draft.place(recording, track, [drawn])


def delete(draft: Draft, span: Span) -> None:
    lane, span = _current(draft, span)
    draft.set_lane(span.recording, span.track, [one for one in lane if one.id != span.id])


def toggle_rest(draft: Draft, span: Span) -> None:
    """Turn a movement into a rest, or back. That also confirms it, so that it stays so."""
    _, span = _current(draft, span)
    draft.update([span], rest=not span.rest)
    confirm(draft, span)


def confirm(draft: Draft, span: Span) -> None:
    """Say that both borders are right where they are."""
    _, span = _current(draft, span)
    move_border(draft, span, "start", span.start)
    move_border(draft, span, "stop", span.stop)


def _starting(span: Span, row: int) -> Span:
    return span._replace(start=row, start_set=True, doubt=0.0)


def _current(draft: Draft, span: Span) -> tuple[Lane, Span]:
    lane = draft.lane(span.recording, span.track)
    for one in lane:
        if one.id == span.id:
            return lane, one
    raise ProjectError("That segment has been replaced meanwhile. Select it again.")
