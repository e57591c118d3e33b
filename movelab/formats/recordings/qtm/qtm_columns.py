"""Which column of a QTM TSV is what. The column header is optional, and often incomplete."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from movelab.formats.text_files import to_number

# The numbers of one item: x, y, z; then angles, residual and matrix; or then a quaternion.
MARKER, BODY, SEGMENT = 3, 16, 7
_TYPES = {"measured", "mixed", "virtual", "gap-filled", "gap filled"}
TIMECODE = re.compile(r"\d+:\d\d:\d\d")
_TITLE = re.compile(r"(?:(.*)[ _])?([XYZ])(?: ?[(\[]mm[)\]])?", re.IGNORECASE)
_MOST_LEADING = 3


class QtmColumns(NamedTuple):
    """The items' names, their columns item by item, and the columns of the frame and the time."""

    names: list[str]
    numbers: list[int]
    frame: int | None
    time: int | None


def is_column_header(cells: Sequence[str]) -> bool:
    """Return whether a line's cells are titles of X, Y and Z columns."""
    return len({found[2].upper() for found in map(_TITLE.fullmatch, cells) if found}) == MARKER


def find_columns(
    size: int, listed: list[str], count: int, header: list[str], sample: Sequence[list[str]]
) -> QtmColumns | None:
    """Return what each column holds, or None if the rows do not fit the names.

    Args:
        size: MARKER, BODY or SEGMENT.
        listed: The names that the file's header lists.
        count: The number of items that it states.
        header: The column header, if there is one.
        sample: The first rows, with the empty cells at their ends.
    """
    titled = _titled(header)
    if size == MARKER and titled is None:
        return None
    titled = titled or []
    if len(titled) == len(listed) == len(set(listed) & {name for _, name in titled}):
        titled.sort(key=lambda item: listed.index(item[1]))  # As before any columns were moved.
    places, names = [at for at, _ in titled], [name for _, name in titled]
    starts = [at[0] for at in places]
    if not starts or size == BODY:
        starts = _count_columns(size, max(count, len(listed)), min(starts, default=None), sample)
        names = listed or names
    elif not any(names):
        names = [header[at - 1] for at in starts] if size == SEGMENT else listed
    if not starts or len(starts) < len(names):
        return None
    names = names + [""] * (len(starts) - len(names))
    numbers = [start + place for start in starts for place in range(size)]
    if places:
        titles = [re.sub(r"\(.*|\[.*|\W", "", title.lower()) for title in header]
        frame, time = (titles.index(t) if t in titles else None for t in ("frame", "time"))
        numbers = [column for at in places for column in at] if size == MARKER else numbers
        return QtmColumns(names, numbers, frame, time)
    leading = [column for column in range(starts[0]) if column != _timecode_column(sample)]
    if leading and any(to_number(row[leading[0]]) % 1 > 0 for row in sample):
        return QtmColumns(names, numbers, None, leading[0])
    frame, time, *_ = (*leading, None, None)
    return QtmColumns(names, numbers, frame, time)


def _titled(header: list[str]) -> list[tuple[tuple[int, ...], str]] | None:
    """Return the columns of X, Y and Z and the name of each item, or None if one is lacking.

    A spreadsheet may have moved the columns. A Y or Z without a name belongs to the X before it.
    """
    found, name = defaultdict[str, tuple[list[int], ...]](lambda: ([], [], [])), ""
    for column, title in enumerate(map(_TITLE.fullmatch, header)):
        if title:
            axis = "XYZ".index(title[2].upper())
            name = (title[1] or "").strip() or (name if axis else "")
            found[name][axis].append(column)
    if any(len(set(map(len, axes))) > 1 for axes in found.values()):
        return None
    return sorted((at, name) for name, axes in found.items() for at in zip(*axes, strict=True))


def _timecode_column(sample: Sequence[list[str]]) -> int | None:
    first = sample[0][:_MOST_LEADING]
    return next((column for column, cell in enumerate(first) if TIMECODE.match(cell)), None)


def _count_columns(
    size: int, count: int, leading: int | None, sample: Sequence[list[str]]
) -> list[int]:
    """Return each item's first column, from the width of the rows. Empty if nothing fits."""
    filled = [[column for column, cell in enumerate(row) if cell] for row in sample]
    fullest = max(filled, key=lambda columns: (columns[-1], len(columns)))
    width, stride = fullest[-1] + 1, size
    if size == MARKER:
        typed = any(cell.lower() in _TYPES for row in sample for cell in row)
        stride += typed or (count > _MOST_LEADING and 0 <= width - 4 * count <= _MOST_LEADING)
    elif size == BODY and not (count > 1 and len(fullest) == width >= size * count):
        # An empty column follows each body.
        width, stride = width + 1, size + 1
    if leading is None:
        timecode = _timecode_column(sample)
        leading = width % stride if timecode is None else timecode + 1
    if any(len(row) < leading for row in sample) or leading > _MOST_LEADING:
        return []
    # The last items can be empty cells in all of these rows.
    room = (max(map(len, sample)) - leading + stride - size) // stride
    items = max((width - leading + stride - size) // stride, min(count, room))
    return [leading + stride * item for item in range(items)]
