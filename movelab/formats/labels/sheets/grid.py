"""Finding a table in a text file or workbook that people and spreadsheets have handled."""

import datetime
import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import chain, pairwise, zip_longest
from pathlib import Path

from movelab.formats.labels.entries import check_count
from movelab.formats.labels.sheets.text_table import FIRST_LINES, SPACES, Rows, split_rows
from movelab.formats.labels.sheets.time_cells import has_times, looks_like_time
from movelab.formats.labels.sheets.titles import header_score, time_title, title_key
from movelab.formats.text_files import SEPARATORS, Workbook, open_text, read_text, reading

_HEADER_WITHIN_ROWS = 60
_HEADER_WITHIN_LETTERS = 1 << 16
_USUAL_WIDTH = 50
_REMARK = re.compile(r"^#.*[:=] *(?=\w)")  # Before the first title, as in "# Columns: start".
_UNIT_KEYS = {"s", "sec", "seconds", "ms", "frame", "frames"}


class DateCell(str):
    """A cell that the workbook holds as a date."""


class Grid:
    """A table. Only its first rows, the `head`, are read until `rows` is asked for.

    Attributes:
        titles: One for each column. All are "" without a header. A file with no table has none.
        above: The rows before the table, such as a heading.
        first_rows: The cells of the first rows that have times.
        separator: "" in a workbook.
        sheet: The sheet's name in a workbook, or "".
        names: What its recording may be called, going by the sheet or the file.
        row_word: What comes before a row's number in messages.
        first_number: The number of the first line below the header, even if that is blank.
    """

    def __init__(
        self, head: Rows, read_rows: Callable[[], Rows], wanted: set[str], separator: str
    ) -> None:
        self.separator, self.sheet, self.row_word = separator, "", "line"
        self.names: tuple[str, ...] = ()
        cells = [row for _, row in head]
        score, index = _header(cells, wanted)
        index, first = (index, index + 1) if score else _start_without_known_titles(cells)
        titles, first = _titles(cells, index) if index >= 0 else ([], first)
        timed = [row for row in cells[first:] if any(map(looks_like_time, row))]
        self.first_rows = timed or cells[first:]
        counted = [row[0] for row in timed if len(row) == len(titles) + 1 and row[-1].strip()]
        if separator != "," and counted[1:] and counted == [str(n + 1) for n in range(len(timed))]:
            titles = titles and ["", *titles]  # R gives the column of row numbers no title.
        self.titles = titles or [""] * max(map(len, self.first_rows), default=0)
        self.above = cells[: index if titles else first]
        self.first_number = head[first - 1][0] + 1 if first else 1
        self._read_rows, self._first, self._header = read_rows, first, titles and cells[index]

    @cached_property
    def rows(self) -> Rows:
        """The rows below the header that are not blank. Pasted tables repeat their header."""
        return [row for row in self._read_rows()[self._first :] if row[1] != self._header]

    @cached_property
    def keys(self) -> list[str]:
        """The `title_key` of each title."""
        return list(map(title_key, self.titles))

    def column(self, index: int) -> list[str]:
        """Return one cell of each of `rows`, which is "" where the row is too short."""
        return list(self._columns[index]) if index < len(self._columns) else [""] * len(self.rows)

    @cached_property
    def _columns(self) -> list[tuple[str, ...]]:
        return list(zip_longest(*(cells for _, cells in self.rows), fillvalue=""))

    @property
    def width(self) -> int:
        """The number of cells in the longest row."""
        return len(self._columns)

    def is_filled(self, index: int) -> bool:
        """Return whether a column has text in any row."""
        return bool(self.first_cells(index)) or any(map(str.strip, self.column(index)))

    def first_cells(self, index: int) -> list[str]:
        """Return the cells of one column in `first_rows` that are not blank."""
        return list(filter(None, (cell_at(row, index) for row in self.first_rows)))

    def title(self, index: int) -> str:
        """Return a column's title, or "column 3" if it has none."""
        return cell_at(self.titles, index) or f"column {index + 1}"

    def name(self, index: int) -> str:
        """Return a column as messages name it."""
        title = self.title(index)
        return f"“{title[:40]}”" if title in self.titles else title


def cell_at(row: list[str], index: int) -> str:
    """Return a cell without spaces around it, or "" if the row is too short."""
    return row[index].strip() if index < len(row) else ""


def filled_on(cells: list[str], first: str = "") -> list[str]:
    """Return the cells, with each empty one replaced by the text before it."""
    return [first := cell or first for cell in cells]


def read_grids(path: Path, wanted_titles: Collection[str] = ()) -> list[Grid]:
    """Return the table of a text file, or of each sheet that has one. Raises ReadError.

    A row that has `wanted_titles` is the header, even if movelab does not know them.
    """
    wanted = {title_key(title) for title in wanted_titles if not title.isdecimal()}
    return list((_sheet_grids if path.suffix.lower() == ".xlsx" else _text_grids)(path, wanted))


def _text_grids(path: Path, wanted: set[str]) -> Iterator[Grid]:
    # A recording can have the same suffix, and is told apart without reading all of it.
    with reading(path), open_text(path) as file:
        start = file.read(_HEADER_WITHIN_LETTERS)
    start = "\n".join(start.split("\n")[:FIRST_LINES])
    heads = {mark: split_rows(start, mark) for mark in (*SEPARATORS, SPACES)}

    def fit(mark: str) -> tuple[int, ...]:
        rows = [cells for _, cells in heads[mark]]
        numbered = sum(len(cells) > 1 and any(map(looks_like_time, cells)) for cells in rows)
        score, timed = _header(rows, wanted)[0], sum(map(has_times, rows))
        mostly = 2 * numbered >= len(rows), 2 * timed >= len(rows)
        if mark == SPACES:  # They separate cells only if no other mark does as well.
            return False, *mostly, False
        return bool(score and numbered), *mostly, True, score, timed, numbered

    separator = max(heads, key=fit)

    def read_rows() -> Rows:
        text = read_text(path)
        check_count(path, max(text.count("\n"), text.count("\r")) - _HEADER_WITHIN_ROWS)
        rows = split_rows(text, separator)
        # One very long row makes all rows that long.
        check_count(path, len(rows) * max(len(cells) for _, cells in rows) // _USUAL_WIDTH)
        return rows

    if (grid := Grid(heads[separator], read_rows, wanted, separator)).titles:
        yield grid


def _sheet_grids(path: Path, wanted: set[str]) -> Iterator[Grid]:
    book = Workbook(path)
    for name in book.sheet_names:
        cells = (list(map(_text, row)) for row in book.rows(name, fill_merged=True))
        rows = [row for row in enumerate(cells, 1) if "".join(row[1]).strip()]
        check_count(path, len(rows) - _HEADER_WITHIN_ROWS)
        separator = ""
        # A spreadsheet that expected another separator has kept each line in one cell.
        if rows and all(len(cells) == 1 for _, cells in rows):
            text = "\n".join(cells[0] for _, cells in rows)
            separator = max(("", *SEPARATORS), key=lambda mark: text.count(mark or "\0"))
            rows = split_rows(text, separator) if separator else rows
        if (grid := Grid(rows[:FIRST_LINES], rows.copy, wanted, separator)).titles:
            grid.sheet, grid.names = name, (name,)
            grid.row_word = f"sheet “{name}”, row" if book.sheet_names[1:] else "row"
            yield grid


def _start_without_known_titles(rows: list[list[str]]) -> tuple[int, int]:
    """Return the index of the header, or -1, and of the first row of data."""
    with_one = [at for at, row in enumerate(rows) if row[1:] and any(map(looks_like_time, row))]
    first = next(chain((at for at in with_one if has_times(rows[at])), with_one), None)
    if first is None:  # It may still have a label on each line, or a time.
        if not any(a == b or looks_like_time(b[0]) for a, b in pairwise(rows)):
            return -1, len(rows)
        titled = rows[0] not in rows[1:] and not looks_like_time(rows[0][0])
        return (0, 1) if titled else (-1, 0)
    timed = [at for at, cell in enumerate(rows[first]) if looks_like_time(cell)]
    while first - 1 in with_one and len(rows[first - 1]) == len(rows[first]):
        first -= 1  # A row in which one time is missing or mistyped.
    # Titles stand over the times, where a heading has only a cell or two.
    first -= first > 1 and len(rows[first - 2]) > 1 and _holds_units(rows[first - 1])
    before = rows[first - 1] if first else []
    titled = len(before) > timed[-1] and all(before[at].strip() for at in timed[1:] or timed)
    return first - 1 if titled else -1, first


def _header(rows: list[list[str]], wanted: set[str]) -> tuple[int, int]:
    """Return the score and the index of the row that is most like a header, or (0, 0)."""
    best = 0, 0
    for index, cells in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        if not has_times(cells):
            score = header_score(cells) + 2 * len(wanted.intersection(map(title_key, cells)))
            score -= sum(map(looks_like_time, cells))
            if score > max(best[0], 1):
                best = score, index
    return best


def _titles(rows: list[list[str]], index: int) -> tuple[list[str], int]:
    """Return the titles of a header that may have a second row, and the index after it."""
    titles = [_REMARK.sub("", cell.strip()) for cell in rows[index]]
    starts = [one for one in titles if (time := time_title(one)) and time.edge == "start"]
    if index and len(set(starts)) < len(starts):
        # Repeated pairs of Start and End have their names above them, each name once.
        names = filled_on([cell_at(rows[index - 1], at) for at in range(len(titles))])
        titles = [b if a == b else f"{a} {b}".strip() for a, b in zip(names, titles, strict=True)]
    below = rows[index + 1] if index + 1 < len(rows) else []
    if not _holds_units(below):
        return titles, index + 1
    for at, unit in enumerate(below[: len(titles)]):
        if (time := time_title(titles[at])) and not time.unit and title_key(unit) in _UNIT_KEYS:
            titles[at] += f" ({unit.strip('()[] ')})"
    return titles, index + 2


def _holds_units(cells: list[str]) -> bool:
    keys = set(map(title_key, cells))
    return (keys == {""} or bool(keys & _UNIT_KEYS)) and not any(map(looks_like_time, cells))


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return DateCell(cell) if isinstance(cell, datetime.date) else str(cell)
