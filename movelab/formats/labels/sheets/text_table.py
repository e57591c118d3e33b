"""Lines of text split into cells, so that a stray quotation mark swallows no row."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeAlias

from movelab.formats.labels.sheets.time_cells import has_times, looks_like_time
from movelab.formats.labels.sheets.titles import header_score

SPACES = " "  # The separator that stands for any run of spaces.
FIRST_LINES = 180  # These decide how a table is read.
_SPACED_CELL = re.compile(r'"[^"]*"(?!\S)|[\d.,:]+ [-–] [\d.,:]+s?(?!\S)|(?:^# +)?\S+')
_MOST_LINES_IN_A_CELL = 100

Rows: TypeAlias = list[tuple[int, list[str]]]
"""The number of each line or row, counted from 1, and its cells."""


def split_rows(text: str, separator: str) -> Rows:
    """Return the rows that are not blank."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\x1a", "").split("\n")
    if separator == SPACES:
        return _spaced_rows(lines)
    if '"' in text:
        rows = _quoted_rows(lines, separator)
    else:
        rows = enumerate([line.split(separator) for line in lines], 1)
    return [row for row in rows if row[1] and (row[1][0].strip() or "".join(row[1]).strip())]


def _spaced_rows(lines: list[str]) -> Rows:
    """Split at spaces. In a row that is longer than others, the last words are one cell."""
    split = ([one.strip('":') for one in _SPACED_CELL.findall(line)] for line in lines)
    rows = [(number, cells) for number, cells in enumerate(split, 1) if cells]
    timed = [cells for _, cells in rows[:FIRST_LINES] if any(map(looks_like_time, cells))]
    usual = sum(map(looks_like_time, timed[-1])) if timed else 0
    width = min((len(one) for one in timed if sum(map(looks_like_time, one)) == usual), default=0)
    width = min([width, *(len(cells) for _, cells in rows[:1] if header_score(cells) > 2)])
    for cells in (cells for _, cells in rows if cells[width:] and any(map(looks_like_time, cells))):
        for at in reversed(range(len(cells) - 1)):
            if cells[width:] and not any(map(looks_like_time, cells[at : at + 2])):
                cells[at : at + 2] = [" ".join(cells[at : at + 2])]
    return rows


def _quoted_rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    index = 0
    while index < len(lines):
        cells, count = _next_row(lines, index, separator)
        # A spreadsheet that expects another separator keeps each whole line in one cell.
        if count == 1 and cells and separator in cells[0] and not any(cells[1:]):
            cells = _next_row(cells[:1], 0, separator)[0]
        yield index + 1, cells
        index += count


def _next_row(lines: list[str], index: int, separator: str) -> tuple[list[str], int]:
    """Return the cells of the row that starts on a line, and how many lines it has."""
    plain = lines[index].split(separator)
    if '"' not in lines[index]:
        return plain, 1
    end = min(index + _MOST_LINES_IN_A_CELL, len(lines))
    # The reader takes the empty line at the end only if a quotation is still open there.
    following = (lines[at] + "\n" if at < end else "" for at in range(index, end + 1))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        cells = next(reader)
        count = reader.line_num
        spanning = (cell for cell in cells if count > 1 and "\n" in cell)
        holds_rows = any(
            has_times(one.replace("\n", separator).split(separator)) for one in spanning
        )
        if index + count <= end and not holds_rows:
            return cells, count
    return [cell.strip().strip('"') for cell in plain], 1
