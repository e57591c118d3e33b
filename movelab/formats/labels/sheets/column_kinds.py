"""What columns hold, going by their titles and their first cells.

`free` is always the list of columns to choose from. The results are lists of columns, which are
empty if there is no clear answer.
"""

import re
from collections.abc import Callable, Sequence
from itertools import chain, pairwise, permutations, product
from operator import gt
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from movelab.formats.labels.file_names import with_person
from movelab.formats.labels.import_options import FRAMES, MILLISECONDS, SECONDS
from movelab.formats.labels.pairing import START, STOP
from movelab.formats.labels.sheets.grid import Grid, cell_at
from movelab.formats.labels.sheets.time_cells import RANGE, looks_like_time, numbers
from movelab.formats.labels.sheets.titles import TimeTitle, split_status, text_meaning, time_title

ON, OFF = {"1", "1.0", "1,0", "true", "x"}, {"0", "0.0", "0,0", "false", "-1", "", "na", "nan"}
# The pairs of movelab's own table, by the field of `FileSegment` that each fills.
_OWN_PAIRS = {
    "rows": ("start_frame", "stop_frame"),
    "source_frames": ("source_start_frame", "source_stop_frame"),
    "seconds": ("start_s", "stop_s"),
}
_OBSERVER_TIMES = ("timerelativesf", "timerelativehmsf")  # Noldus writes eight columns of times.
_BEST_UNITS = (SECONDS, None, MILLISECONDS, FRAMES)
_MOST_NAME_PARTS = 6
_LONGEST_FRAME_SECONDS = 0.25

Edges: TypeAlias = dict[str, int]
"""The column of a "start", and that of a "stop" or a "duration"."""


def holds_times(grid: Grid, column: int) -> bool:
    """Return whether most of a column's first cells are numbers or clock times."""
    cells = grid.first_cells(column)
    return 2 * sum(map(looks_like_time, cells)) > len(cells)


def holds_words(grid: Grid, column: int) -> bool:
    """Return whether a column has text that is mostly no numbers, even if only far down."""
    cells = grid.first_cells(column) or list(filter(str.strip, set(grid.column(column))))
    return bool(cells) and 2 * sum(map(looks_like_time, cells)) <= len(cells)


def is_steady(times: ArrayLike) -> bool:
    """Return whether times follow each other as frames do, and not as strides or actions do."""
    steps = np.diff(times)
    if not steps.size or not (usual := np.median(np.nan_to_num(steps))) > 0:
        return False
    # Short steps vary more, because the times are rounded or come from a computer's clock.
    slack = usual * (1.01 if usual <= _LONGEST_FRAME_SECONDS else 0.04)
    return bool(np.mean(abs(steps - usual) <= slack) >= 0.9)


def holds_checks(grid: Grid, column: int) -> bool:
    """Return whether a column has the checks of movelab's own table."""
    return any(re.match(r"m\w*_\d+_\d+_", cell) for cell in grid.first_cells(column))


def rows_are_frames(grid: Grid, times: list[int]) -> bool:
    """Return whether the column of times is steady, or without one, whether most rows repeat."""
    if not times:
        return 2 * sum(a == b for a, b in pairwise(grid.first_rows)) > len(grid.first_rows)
    values, title = numbers(grid.first_cells(times[0])), time_title(grid.titles[times[0]])
    frame = 1 if title and title.unit == FRAMES else _LONGEST_FRAME_SECONDS
    # A few rows at long, equal steps may as well be changes or events.
    return is_steady(values) and len(values) >= (7 if values[1] - values[0] <= frame else 20)


def own_pairs(grid: Grid, free: Sequence[int]) -> dict[str, tuple[int, int]]:
    """Return the start and stop columns with movelab's own titles, by field of `FileSegment`."""
    titled = {re.sub(r"[ -]", "_", grid.titles[at]).casefold(): at for at in reversed(free)}
    found = {
        name: (titled[start], titled[stop])
        for name, (start, stop) in _OWN_PAIRS.items()
        if start in titled and stop in titled
    }
    # Other times beside the frames show whether those are the recording's, or a video's.
    others = [at for at in free if not any(at in pair for pair in found.values())]
    for pair in titled_pairs(grid, others)[:1] if found else ():
        time, cells = time_title(grid.titles[pair["start"]]), grid.first_cells(pair["start"])
        is_clock = any(cell.count(":") in (1, 2) for cell in cells)
        if time and not time.about and "stop" in pair and (time.unit == SECONDS or is_clock):
            found.setdefault("seconds", (pair["start"], pair["stop"]))
    return found


def titled_pairs(grid: Grid, free: Sequence[int], given: Sequence[int] = ()) -> list[Edges]:
    """Return the starts and ends, such as "From", "To" or "Reach start", "Reach end".

    A start that the user has `given` goes with a plain "End" or "Duration", whatever its title.
    """
    titled = [(at, time) for at in free if (time := time_title(grid.titles[at])) and time.edge]
    # Seconds come first, since frames may be a video's. "Offset" is an end only if no other is.
    titled.sort(key=lambda one: (one[1].word == "offset", _BEST_UNITS.index(one[1].unit)))
    starts = [(at, time) for at, time in titled if time.edge == "start"]
    plain = [(at, TimeTitle("start", None, "", "")) for at in given or time_column(grid, free)]
    starts = [one for one in starts if one[0] in given] if given else starts
    found: dict[str, Edges] = {}
    for start, time in starts or plain:  # "Time" and "Duration" are a pair too.
        about = time.about.lower()
        ends = [one for one in titled if one[1].about.lower() == about and one[0] != start]
        ends = [one for one in ends if one[1].edge != "start"]
        # Often only one of the two titles has the unit.
        ends.sort(key=lambda one: (one[1].unit != time.unit, one[1].edge == "duration"))
        for at, end in ends[:1]:
            found.setdefault(about, {"start": start, end.edge: at})
    if "" in found and "label" in map(text_meaning, grid.titles):
        # Beside "Start" and "End", only "Start 2" and "End 2" are more of the same.
        found = {about: pair for about, pair in found.items() if not about or about.isdecimal()}
    pairs = sorted(found.values(), key=lambda pair: pair["start"])
    return [pair for pair in pairs if pair.keys() == pairs[0].keys()]


def untitled_pair(grid: Grid, free: Sequence[int]) -> list[Edges]:
    """Return the only columns that can be starts and ends, going by their cells."""
    for at in free:  # One column may hold both, as in 0:01-0:03.
        if 2 * sum(map(bool, map(RANGE.fullmatch, cells := grid.first_cells(at)))) > len(cells):
            return [{"stop": at, "start": at}]
    timed = [at for at in free if holds_times(grid, at) and not any(grid.titles)]
    possible, in_turn = [], []
    for at in (at for at in timed if at + 1 in timed):
        rows = (row for row in grid.first_rows if len(row) > at + 1 and row[at] and row[at + 1])
        values = numbers([cell for row in rows for cell in row[at : at + 2]])
        starts, stops = values[::2], values[1::2]
        backwards = sum(map(gt, starts, stops))
        if backwards <= 0.1 * len(starts) < len(set(values)) - 1:
            possible.append(at)
            following = sum(a <= b + 1 for a, b in zip(stops, starts[1:], strict=False))
            in_turn += [at] * (2 * following >= len(starts) - 1)
    if len(possible) > 1 and all(later - at == 3 for at, later in pairwise(possible)):
        possible = possible[:1]  # A label, a start and an end are repeated.
    best = possible if len(possible) == 1 else in_turn
    return [{"start": at, "stop": at + 1} for at in best if len(best) == 1]


def time_column(grid: Grid, free: Sequence[int]) -> list[int]:
    """Return the column that gives each row its time, in a table that has no ends."""
    timed = [at for at in free if holds_times(grid, at)]
    titled = {at: time for at in timed if (time := time_title(grid.titles[at]))}
    titled = {at: time for at, time in titled.items() if time.edge in ("", "start")}
    observers = [at for key in _OBSERVER_TIMES for at in timed if grid.keys[at] == key]
    if best := observers or [at for at, time in titled.items() if not time.about]:
        # Frames may be a video's, so the times beside them are better.
        in_frames = not observers and titled[best[0]].unit == FRAMES
        return ([at for at in best[1:] if in_frames and _tells_time_of(grid, at, best[0])] or best)[
            :1
        ]
    if titled:
        return list(titled) if len(titled) == 1 else []
    # Without a title, it is the first column if that counts the rows, or else the only numbers.
    if timed[:1] == [0] and not grid.titles[0] and rows_are_frames(grid, [0]):
        return [0]
    cells = grid.first_cells(timed[0]) if len(timed) == 1 and not any(grid.titles) else []
    return timed if 2 * len(set(cells)) > len(cells) else []


def _tells_time_of(grid: Grid, column: int, frames: int) -> bool:
    """Return whether a column has a time for each frame, and not the time of day."""
    times, counts = (set(numbers(grid.first_cells(at))) for at in (column, frames))
    unit = time.unit if (time := time_title(grid.titles[column])) else None
    seconds = max(times) / (1000 if unit == MILLISECONDS else 1)
    return unit != FRAMES and len(times) == len(counts) and seconds < max(counts)


def status_column(grid: Grid, free: Sequence[int]) -> list[int]:
    """Return the column that says whether a row starts or stops, as in "State start"."""
    for at in free:
        said = [split_status(cell)[0] for cell in grid.first_cells(at)]
        # Columns of 0 and 1 mostly mean something else, so only the user can choose those.
        is_flag = (ON | OFF).issuperset(map(str.lower, grid.first_cells(at)))
        if {START, STOP} <= set(said) and not is_flag and said.count("") <= 0.2 * len(said):
            return [at]
    return []


def flag_columns(grid: Grid, free: Sequence[int]) -> list[int]:
    """Return the columns that hold only 0 and 1, and at least one 0 or empty cell."""
    flags = ON | OFF
    likely = [at for at in free if flags.issuperset(map(str.lower, grid.first_cells(at)))]
    cells = {at: {cell.strip().lower() for cell in set(grid.column(at))} for at in likely}
    return [at for at, used in cells.items() if used <= flags and used & OFF and used != {""}]


def recording_columns(
    grid: Grid, known: Callable[[str], bool], trial: list[int], person: list[int], free: list[int]
) -> dict[str, list[int]]:
    """Return by meaning the column that names recordings, or those that do so together."""
    for at in trial + free:
        # Any column of small numbers would match recordings that are called 1, 2 and 3.
        if any(known(cell) for cell in set(grid.first_cells(at)) if not cell.isdecimal()):
            return {"recording": [at], "trial": []}
    columns = (trial + free)[:_MOST_NAME_PARTS]
    words = [at for at in columns if at in trial or not holds_times(grid, at)]
    people = person or [at for at in words if grid.keys[at] == "id"]
    for who, parts in product(people[:1], [*permutations(columns, 2), *zip(words)]):
        rows = {tuple(cell_at(row, at) for at in (who, *parts)) for row in grid.first_rows}
        names = (with_person(row[0], " ".join(row[1:])) for row in rows if all(row))
        if who not in parts and any(map(known, chain(*names))):  # Such as P01, walk, 2.
            return {"subject": [who], "trial": list(parts)}
    return {}


def labels_of_pairs(grid: Grid, starts: list[int]) -> list[int]:
    """Return the columns "Label 1", "Label 2" for "Start 1", "Start 2", if each start has one."""
    found = []
    for about in (time.about for at in starts if (time := time_title(grid.titles[at]))):
        rests = ((at, one.replace(about, "", 1)) for at, one in enumerate(grid.titles))
        own = [
            at for at, rest in rests if rest != grid.titles[at] and text_meaning(rest) == "label"
        ]
        found += own[:1]
    return found if len(found) == len(starts) else []


def has_name(grid: Grid, starts: list[int], statuses: list[int]) -> bool:
    """Return whether a status, or else the start's title, holds a label: "Reach start"."""
    names = [split_status(cell)[1] for at in statuses for cell in grid.first_cells(at)]
    times = filter(None, (time_title(grid.titles[at]) for at in starts))
    names = names or [time.about for time in times if time.edge]
    return any(name and text_meaning(name) != "label" for name in names)


def is_repeated(grid: Grid, label: int, start: int, end: int) -> bool:
    """Return whether the three columns after these neighbours hold another segment."""
    columns = label, start, end
    titled = any(cell_at(grid.keys, at + 3) not in ("", grid.keys[at]) for at in columns)
    if max(columns) - min(columns) != 2 or titled:
        return False
    following = ([cell_at(row, at + 3) for at in columns] for row in grid.first_rows)
    return any(row[0] and all(map(looks_like_time, row[1:])) for row in following)
