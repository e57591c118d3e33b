"""How imported segments meet those that a lane already holds."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from movelab.project.draft import Draft
from movelab.project.lanes import is_sliver, overlapping
from movelab.project.records import ACCEPTED, MANUAL, Label, Span
from movelab.project.study import Lane


class Incoming(NamedTuple):
    """An imported segment. `said` is the file's label, which `label` is not for a suggestion."""

    start: int
    stop: int
    label: str
    origin: str
    said: str
    place: str


Meeting: TypeAlias = tuple[Incoming, Lane]
"""A row, and the spans under it."""


def meet(lane: Lane, rows: Iterable[Incoming]) -> list[Meeting]:
    starts, stops = [span.start for span in lane], [span.stop for span in lane]
    return [
        (row, lane[bisect_right(stops, row.start) : bisect_left(starts, row.stop)]) for row in rows
    ]


def opposed(under: Lane, labels: Mapping[int, Label], row: Incoming) -> list[Span]:
    """The spans whose label, or border set by a person, the row would change."""
    if twin := _twin(under, row):
        differs = twin.label is not None and row.label not in ("", labels[twin.label].name)
        return [twin] if differs else []
    return [
        span
        for span in under
        if span.label is not None
        or (span.start_set and span.stop_set)
        or (span.start_set and span.start > row.start)
        or (span.stop_set and span.stop < row.stop)
    ]


def is_there(under: Lane, row: Incoming) -> bool:
    """Whether a row that nothing opposes would change nothing."""
    twin = _twin(under, row)
    if twin is None:
        return False
    if row.label:
        return twin.label is not None and (twin.origin, row.origin) != (ACCEPTED, MANUAL)
    # An export holds no unlabelled rests, so a row that says nothing at all is a movement.
    return twin.label is not None or bool(row.said) or not twin.rest


def resting_labels(meetings: Iterable[Meeting]) -> set[str]:
    """The labels whose segments lie mostly in rests, such as `idle`. No format says which are."""
    balance: Counter[str] = Counter()
    for row, under in meetings:
        if row.said:
            balance[row.said] += 1 if _mostly_rest(under, row) else -1
    return {label for label, lead in balance.items() if lead > 0}


def merge(
    draft: Draft, recording: int, track: int, rows: Sequence[Meeting], resting: Collection[str]
) -> None:
    """Lay sorted rows over a lane, whatever opposes them."""
    lane = draft.lane(recording, track)
    names = dict.fromkeys(row.label for row, _ in rows if row.label)
    ids = {name: draft.label_named(track, name).id for name in names}
    relabelled: dict[int, Span] = {}
    new = []
    for row, under in rows:
        twin, label = _twin(under, row), ids.get(row.label)
        if twin and label in (None, twin.label) and is_there(under, row):
            continue
        rest = bool(row.said and twin.rest) if twin else False
        if not twin and row.said in resting:
            rest = _mostly_rest(under, row)
        origin = (row.origin or MANUAL) if row.label else None
        key = twin.id if twin else draft.new_id()
        span = Span(key, recording, track, row.start, row.stop, rest, label, origin, True, True)
        if twin:
            relabelled[key] = span
        else:
            new.append(span)
    if relabelled:
        draft.set_lane(recording, track, [relabelled.get(span.id, span) for span in lane])
    if new:
        draft.place(recording, track, new)
        _drop_scraps(draft, recording, track, lane, {span.start for span in new})


def _drop_scraps(draft: Draft, recording: int, track: int, before: Lane, new: set[int]) -> None:
    """A few rows left of an overwritten segment must not go on as an example of its label."""

    def is_scrap(span: Span) -> bool:
        if span.label is None or span.start in new:
            return False
        (whole,) = before[overlapping(before, span.start, span.stop)]
        return is_sliver(span.stop - span.start, whole, draft.sources[recording].rate)

    after = draft.lane(recording, track)
    draft.set_lane(recording, track, [span for span in after if not is_scrap(span)])


def _twin(under: Lane, row: Incoming) -> Span | None:
    return under[0] if under and under[0].start == row.start and under[0].stop == row.stop else None


def _mostly_rest(under: Lane, row: Incoming) -> bool:
    rests = (min(span.stop, row.stop) - max(span.start, row.start) for span in under if span.rest)
    return 2 * sum(rests) > row.stop - row.start
