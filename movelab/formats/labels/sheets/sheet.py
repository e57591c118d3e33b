"""The cells of a table as texts and times, with a note on each row that cannot be used."""

import math
import re
from collections.abc import Container, Sequence
from itertools import chain, compress

from movelab.core import ReadError
from movelab.core.problems import Problem
from movelab.formats.labels.cells import plain_text
from movelab.formats.labels.entries import LabelSet, LabelSource, Pair, TimeFacts
from movelab.formats.labels.import_options import FRAMES, MILLISECONDS, SECONDS, Shape
from movelab.formats.labels.sheets import time_cells
from movelab.formats.labels.sheets.grid import DateCell, Grid, cell_at, filled_on
from movelab.formats.labels.sheets.layout import Layout
from movelab.formats.labels.sheets.titles import time_title, title_key
from movelab.formats.text_files import to_number

NO_VALUE = {"", "-", "–", "na", "n/a", "nan", "none", "null"}
_DITTO = {'"', "''", "〃", "„", "“", "”", '-"-', "ditto"}
_TOTALS = {"total", "totals", "sum", "mean", "average", "median", "sd", "summe", "gesamt"}
_COMMENTED_OUT = re.compile(r"#(?!\d)")
_FPS = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:fps|hz)", re.IGNORECASE)
_MINUTES = re.compile(r"(?<![^\W_])(min|mins|minutes?|minuten|mm)(?![^\W_])|%", re.IGNORECASE)
_HOURS = re.compile(r"\d:\d\d:00$|^0$")
_VIDEO_FILE = re.compile(r"\.(mp4|avi|mov|mpe?g|mkv|wmv|mts)$", re.IGNORECASE)
_MADE_A_DATE = "The spreadsheet made a date of its {}. Format that cell as text."
_SEVERAL_LINES = "Its {} runs over several lines. Look for a stray quotation mark."
_FROM_ZERO = {"starts", "startseconds", "startsec"}  # As in movelab's own table.


class Sheet:
    """A table whose layout is known. A row is an index into `grid.rows`.

    Attributes:
        found: What has been read so far.
        left_out: The rows that give no segment. All but headings have a fault.
        rates: Each row's frames a second, if the table or the user says that; or 0.
        series: For `shapes`, the rows in the order of the times in some columns.
    """

    def __init__(self, source: LabelSource, grid: Grid, layout: Layout) -> None:
        self.source, self.grid, self.layout = source, grid, layout
        self.found = LabelSet(source.path, preview=layout.preview(source, grid))
        self.left_out: set[int] = set()
        self.faults: set[tuple[int, str]] = set()
        self.series: dict[tuple[int, ...], list[dict[float, int]]] = {}
        self._timed: set[int] = set()
        title = grid.titles[layout["start"][0]] if layout["start"] else ""
        self.found.times = self._time_facts(title)
        cells, in_title = self.texts(layout["fps"]), _FPS.search(title)
        cells = filled_on(cells, in_title[1] if in_title else next(filter(None, cells), ""))
        rates = {cell: fps if (fps := to_number(cell)) > 0 else 0 for cell in set(cells)}
        self.rates = [source.options.fps or rates[cell] for cell in cells]
        self._leave_out_comments_and_totals()
        if grid.separator and any(grid.titles) and layout.shape != Shape.REPEATED:
            self._check_separators()

    def place(self, row: int) -> str:
        """Return a row as messages name it."""
        return f"{self.grid.row_word} {self.grid.rows[row][0]}"

    def leave_out(self, row: int, cause: str, kind: str = "") -> None:
        """Give a row a fault, unless it is left out already."""
        if row not in self.left_out:
            self.left_out.add(row)
            self.faults.add((row, Problem(cause, kind)))

    def result(self) -> LabelSet:
        """Return `found`, with the rows' faults and a sentence on the columns that are not used."""
        grid, used = self.grid, self.layout.meanings()
        width = len(grid.titles) if any(grid.titles) and grid.separator else grid.width
        others = [at for at in range(width) if at not in used and grid.is_filled(at)]
        self.found.not_used(list(map(grid.name, others)))
        for row in set(range(len(grid.rows))) - self._timed - {row for row, _ in self.faults}:
            self.leave_out(row, f"It has no {'start and stop' if self.layout.ends else 'time'}.")
        for row, cause in sorted(self.faults):
            self.found.leave_out(self.place(row), cause)
        return self.found

    def texts(self, columns: Sequence[int], free: bool = False) -> list[str]:
        """Return each row's text in these columns, joined with spaces. `free` text may be any."""
        parts = []
        for at in columns:
            cells = self.grid.column(at)
            plain = {cell: plain_text(cell.strip()) for cell in set(cells)}
            has_dates = not self.grid.separator and DateCell in set(map(type, cells))
            is_odd = has_dates or "\n" in "".join(plain.values())
            for row, cell in enumerate(cells if is_odd and not free else ()):
                if type(cell) is DateCell or ("\n" in plain[cell] and set(cell) & set(",;\t")):
                    cause = _MADE_A_DATE if type(cell) is DateCell else _SEVERAL_LINES
                    self.leave_out(row, cause.format(self.grid.name(at)))
            cells = list(map(plain.__getitem__, cells))
            if not (self.layout.is_export or _DITTO.isdisjoint(plain.values())):
                above = filled_on(["" if cell in _DITTO else cell for cell in cells])
                cells = [b or a if a in _DITTO else a for a, b in zip(cells, above, strict=True)]
            parts.append(cells)
        if len(parts) > 1:
            return [" ".join(filter(None, cells)) for cells in zip(*parts, strict=True)]
        return parts[0] if parts else [""] * len(self.grid.rows)

    def pairs(
        self, *columns: int, unit: str | None = None, excused: Container[int] = ()
    ) -> dict[int, Pair]:
        """Return the start and the stop of each row that has them in these two columns.

        Without columns, the lines count the frames. A cell that is no time gives a fault, unless
        its row is `excused`.
        """
        grid, count = self.grid, len(self.grid.rows)
        unit = unit or self.source.options.unit or self.found.times.unit
        lines = [] if columns else [str(number - grid.first_number) for number, _ in grid.rows]
        cells = lines * 2 or grid.column(columns[0]) + grid.column(columns[1])
        if self.layout["stop"][:1] == self.layout["start"][:1] != []:
            both = [time_cells.RANGE.fullmatch(cell) or (cell,) * 3 for cell in cells[:count]]
            cells = [one[side] for side in (1, 2) for one in both]
        values = self._numbers(cells, unit)
        if self.layout["duration"] and not self.layout["stop"]:
            lengths, units = values[count:], list(map(self._unit_in_title, columns))
            if set(units) == {SECONDS, MILLISECONDS}:
                scale = 1000 if units[1] == SECONDS else 0.001
                lengths = [scale * one for one in self._numbers(cells[count:], units[1])]
            values[count:] = [a + b for a, b in zip(values, lengths, strict=False)]
        pairs = dict(enumerate(zip(values[:count], values[count:], strict=True)))
        for index in compress(range(len(values)), map(math.isnan, values)):
            row, cell = index % count, cells[index].strip()[:40]
            is_blank = {cells[row].strip().lower(), cells[row + count].strip().lower()} <= NO_VALUE
            if pairs.pop(row, None) and not (is_blank or row in excused or row in self.left_out):
                what = "a whole number" if unit == FRAMES else "a time"
                what = f"“{cell}”, which is not {what}" if cell else "empty"
                column = grid.name(columns[index >= count])
                self.faults.add((row, Problem(f"Its {column} is {what}.", f"no time in {column}")))
        self._timed.update(pairs)
        return {row: pair for row, pair in pairs.items() if row not in self.left_out}

    def _numbers(self, cells: list[str], unit: str | None) -> list[float]:
        if not self.found.times.is_clock:
            return time_cells.numbers(cells, unit)
        # 00:01:10 has no frames in it, unless the user gives their rate.
        found = map(time_cells.TIMECODE.fullmatch, self.grid.first_cells(self.layout["start"][0]))
        if not any(one and (one[1] or self.source.options.fps) for one in found):
            return time_cells.numbers(cells)
        if not all(self.rates):
            raise self.found.unclear(
                "Its times are timecode, as in 00:01:05:12, whose rate it does not say.",
                "Give the video's frames a second with --fps.",
            )
        self.found.times.on_video = True
        return list(map(time_cells.timecode, cells, self.rates * 2))

    def _unit_in_title(self, column: int) -> str | None:
        return time.unit if (time := time_title(self.grid.titles[column])) else None

    def _time_facts(self, title: str) -> TimeFacts:
        """Return what the titles and the first cells say about the times. Raises UnclearTable."""
        grid, layout, options = self.grid, self.layout, self.source.options
        if not layout["start"]:
            count = grid.rows[-1][0] - grid.first_number + 1 if grid.rows else 0
            return TimeFacts(FRAMES, False, usually_from_zero=True, frame_count=count)
        cells, ends = grid.first_cells(layout["start"][0]), layout.ends[:1]
        units = [*dict.fromkeys(filter(None, map(self._unit_in_title, layout["start"][:1] + ends)))]
        facts = TimeFacts(next(iter(units), None), usually_from_zero=title_key(title) in _FROM_ZERO)
        facts.is_clock = not layout.own_pairs and any(":" in one or ";" in one for one in cells)
        if not units and any(cell.endswith("s") for cell in cells):
            facts.unit = MILLISECONDS if cells[0].endswith("ms") else SECONDS
        elif not (title or ends) and cells[1:3] in (["1", "2"], ["2", "3"]):  # It counts the rows.
            facts.unit = FRAMES
        if layout["stop"] and (end := time_title(grid.title(ends[0]))) and end.word == "last":
            facts.end_included = True
        elif not (layout["stop"] or layout["status"]):
            facts.end_included = False
        names = chain(*map(grid.first_cells, layout["recording"] + layout["trial"]))
        facts.on_video = "video" in title_key(title) or any(map(_VIDEO_FILE.search, names))
        clocks = cells + [cell for at in ends for cell in grid.first_cells(at)]
        if grid.sheet and facts.is_clock and not options.unit and all(map(_HOURS.search, clocks)):
            cause = "Its times are whole minutes, since a spreadsheet takes 1:05 for 1:05:00."
            remedy = "Save it as CSV, which holds what is shown. If they are minutes, use --unit s."
            raise self.found.unclear(cause, remedy)
        if options.unit or facts.is_clock or layout.own_pairs:
            return facts
        if units[1:] and (FRAMES in units or layout["stop"]):
            remedy = "Name two columns of one unit with --column start=TITLE --column stop=TITLE."
            raise self.found.unclear("The start and the end have different units.", remedy)
        # Minutes and percent would pass for seconds. Whole minutes may have their own column.
        starts = [one for one in grid.titles if (time := time_title(one)) and time.edge == "start"]
        for other in filter(
            _MINUTES.search, [title] if "start" in options.columns else [title, *starts]
        ):
            cause = f"The unit of “{other[:40]}” is not seconds, milliseconds or frames."
            raise self.found.unclear(
                cause, "Write each time in one cell, as seconds or as in 1:05.5."
            )
        return facts

    def _leave_out_comments_and_totals(self) -> None:
        grid = self.grid
        firsts = grid.column(0) if grid.separator and not self.layout.is_export else []
        comments = [row for row, cell in enumerate(firsts) if _COMMENTED_OUT.match(cell)]
        for row in comments if len(comments) < sum(map(bool, firsts)) else ():
            self.leave_out(row, "It starts with #, which makes it a comment.")
        for row in reversed(range(len(grid.rows))):
            words = {title_key(cell) for cell in grid.rows[row][1] if cell[:1].isalpha()}
            if not words or not words <= _TOTALS:
                break
            self.leave_out(row, "It sums up the rows above.")

    def _check_separators(self) -> None:
        """Find the rows in which a separator inside a cell has moved the later cells."""
        grid, layout, width = self.grid, self.layout, len(self.grid.titles)
        times = layout["start"] + layout.ends
        first, after = min(times, default=0), max(times, default=0) + 1
        may_split = grid.separator == "," and times and self.found.times.unit != FRAMES
        meaning, words = layout.meanings().get(after), set(filter(str.isalpha, grid.column(after)))
        for row, (number, cells) in enumerate(grid.rows if may_split or grid.width > width else ()):
            # A time such as 1,5 becomes two cells, so one whole number too many follows the times.
            if may_split and cells[after:] and all(map(str.isdecimal, cells[first : after + 1])):
                behind = cell_at(cells, after + 1)
                in_note = after + 1 in layout["note"] and behind.isdecimal() and cells[after + 2 :]
                label_moved = meaning == "label" and (behind in words or in_note)
                if len(cells) > width or meaning in ("note", "origin") or label_moved:
                    cause = f"The numbers in {grid.row_word} {number} seem to have a decimal comma."
                    remedy = "Use decimal points, or semicolons between the cells."
                    raise ReadError(self.source.path, cause, remedy)
            if "".join(cells[width:]).strip() and width - 1 not in layout["note"]:
                cause = f"It has {len(cells)} cells, but the header has {width}. Put quotation "
                self.leave_out(row, f"{cause}marks round a cell that holds the separator.", "cells")
