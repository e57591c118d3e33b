"""The mean and standard deviation of each measure, by label and person."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from movelab.core import Floats, Mask, Progress
from movelab.formats.labels import write_csv
from movelab.project.exports.export_measures import PEAK_SPEED, measure_selection, number_cell
from movelab.project.exports.selection import Selection, has_label
from movelab.project.storage.records import SUGGESTED

EVERYONE = "(all)"
_FIRST_COLUMNS = (
    *("track", "label", "subject", "count", "suggested", "with_gaps", "total_duration_s"),
    "measured_role",
)


def write_summary(selection: Selection, path: Path, progress: Progress) -> None:
    """Write a row for each label and person, then one for the label over all people.

    Each mean is over the segments for which that measure is defined.
    """
    selection = selection.only(has_label)
    table = measure_selection(selection, progress)
    items = [item for listing in selection.listings.values() for item in listing.items]
    suggested = np.array([item.origin == SUGGESTED for item in items])
    groups: dict[tuple[str, str, str], dict[str, list[int]]] = {}
    for index, (item, (person, role, _)) in enumerate(zip(items, table.measured, strict=True)):
        groups.setdefault((item.track, item.label, role), {}).setdefault(person, []).append(index)
    titles = (f"{column.name}_{what}" for column in table.columns for what in ("mean", "sd"))
    rows = (
        (track, label, person, *_statistics(table.values[indices], suggested[indices], role))
        for (track, label, role), people in sorted(groups.items())
        for person, indices in (
            *sorted(people.items()),
            (EVERYONE, [index for theirs in people.values() for index in theirs]),
        )
    )
    write_csv(path, (*_FIRST_COLUMNS, *titles), rows)


def _statistics(values: Floats, suggested: Mask, role: str) -> Iterator[object]:
    yield from (len(values), int(suggested.sum()), int(np.isnan(values[:, PEAK_SPEED]).sum()))
    yield from (round(math.fsum(values[:, 0]), 6), role)
    for column in values.T:
        known = column[~np.isnan(column)]
        yield number_cell(known.mean()) if len(known) else None
        yield number_cell(known.std(ddof=1)) if len(known) > 1 else None
