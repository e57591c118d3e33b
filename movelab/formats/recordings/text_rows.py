"""The lines of a text export, streamed: its heading one by one, then its numbers in blocks."""

import itertools
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from movelab.core import Floats, Ints, Mask, Progress, ReadError
from movelab.formats.recordings.points import check_size
from movelab.formats.recordings.text_numbers import parse_lines

_LONGEST_LINE = 2_000_000
_MOST_HEADING_LINES = 50_000
_BLOCK = 1 << 17
_MOST_CELLS_A_CHARACTER = 50
_LAST_THREE = re.compile(r"([.,])(\d+)\D-?\d+\1(\d+)(?!\1)\D(-?\d*(?:\1(\d*))?)$")


class NumberRows(NamedTuple):
    """The rows of a table, with NaN where a cell is missing or holds no number.

    Attributes:
        values: (rows, columns) as 32-bit floats.
        frames, times: (rows,) as 64-bit floats. All are NaN if the table has no such column.
        counts: (rows,) number of cells that each row has in the file.
        blank: (rows,) whether all of a row's cells are empty.
    """

    values: Floats
    frames: Floats
    times: Floats
    counts: Ints
    blank: Mask

    def only(self, wanted: Mask) -> "NumberRows":
        """Return the wanted rows."""
        return self if wanted.all() else NumberRows._make(part[wanted] for part in self)


class Lines:
    """A text file that is read once from top to bottom, with a look ahead."""

    def __init__(self, path: Path, stream: TextIO, progress: Progress) -> None:
        self.path, self.progress = path, progress
        self._stream = stream
        self._ahead: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while line := self._ahead.pop(0) if self._ahead else self._line():
            yield line

    def heading(self) -> Iterator[str]:
        """Yield the next lines, at most as many as a heading may have."""
        return itertools.islice(self, _MOST_HEADING_LINES)

    def put_back(self, lines: list[str]) -> None:
        """Make these the next lines to be read."""
        self._ahead = lines + self._ahead

    def peek(self, count: int, until: re.Pattern[str] | None = None) -> list[str]:
        """Return the next lines without using them up: `count`, or more until `until` matches."""
        ahead = self._ahead
        while len(ahead) < count and (line := self._line()):
            ahead.append(line)
        if until and not any(map(until.search, ahead)):
            size = 0
            while size < _LONGEST_LINE and (line := self._line()):
                ahead.append(line)
                size = _LONGEST_LINE if until.search(line) else size + len(line)
        return ahead.copy()

    def numbers(
        self,
        separator: str,
        columns: list[int] | slice,
        frame: int | None = None,
        time: int | None = None,
        declared: float = math.nan,
    ) -> NumberRows:
        """Return these columns of all remaining lines, and those of the frame and the time.

        `declared` is the number of rows that the header states. A last line that is cut off before
        this number is left out, and so are all lines of one cell.
        """
        width = max(frame or 0, time or 0, *(columns if isinstance(columns, list) else ())) + 1
        values, facts, rows, is_cut = list[Floats](), [np.empty((0, 4))], 0, False
        for lines, characters in self._blocks():
            numbers, counts, blank = parse_lines(lines, separator)
            rows, width = rows + len(lines), max(width, counts.max())
            check_size(self.path, rows, width // 4)
            if rows * width > _MOST_CELLS_A_CHARACTER * max(characters, _BLOCK):
                cause = "The rows are far shorter than the header or another row."
                raise ReadError(self.path, cause, "Export the recording again.")
            table = np.full((len(lines), width), np.nan)
            table[np.arange(width) < counts[:, None]] = numbers
            clocks = [counts * np.nan if at is None else table[:, at] for at in (frame, time)]
            values.append(table[:, columns].astype(np.float32)[counts > 1])
            facts.append(np.column_stack([*clocks, counts, blank])[counts > 1])
            is_cut = counts[-1] > 1 and not lines[-1].endswith("\n")
        frames, times, cells, empty = np.concatenate(facts).T
        found = NumberRows(_stacked(values), frames, times, cells.astype(int), empty > 0)
        if is_cut and len(cells) not in (1, declared) and cells[-1] < cells[-2]:
            return found.only(np.arange(len(cells)) < len(cells) - 1)
        return found

    def _blocks(self) -> Iterator[tuple[list[str], int]]:
        """Yield the remaining lines in blocks, each with the number of characters so far."""
        size, characters, before = self.path.stat().st_size, 0, list[str]()
        while lines := self._ahead + self._stream.readlines(_BLOCK):
            self.progress(min(characters / size, 1), "Reading frames")
            if not lines[-1].endswith("\n"):
                lines[-1] = _whole_cells(lines[-1], "".join(before + lines))
            characters, before, self._ahead = characters + sum(map(len, lines)), lines, []
            yield lines, characters

    def _line(self) -> str:
        line = self._stream.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            cause = f"A line is longer than {_LONGEST_LINE:,} characters."
            raise ReadError(self.path, cause, "Check that this is a text export of a recording.")
        return line


def _stacked(blocks: list[Floats]) -> Floats:
    """Return blocks that may grow wider as one array. Each is freed as soon as it is copied."""
    stop = sum(map(len, blocks))
    whole = np.empty((stop, blocks[-1].shape[1] if blocks else 0), np.float32)
    while blocks:
        rows, width = blocks[-1].shape
        whole[stop - rows : stop, :width], whole[stop - rows : stop, width:] = blocks.pop(), np.nan
        stop -= rows
    return whole


def _whole_cells(line: str, around: str) -> str:
    """Return a last line with its last cell emptied, if that was cut off.

    It was if it has too few decimals, in a file whose numbers keep the zeros at their ends.
    """
    end = _LAST_THREE.search(line, max(len(line) - 100, 0))
    if end and len(end[2]) == len(end[3]) > len(end[5] or ""):
        zeros_kept = re.search(rf"[{end[1]}]\d+0(?!\d)", around)
        return line[: end.start(4)] if zeros_kept else line
    return line
