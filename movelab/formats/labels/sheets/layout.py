"""The shape of a table and the meaning of its columns.

What the user says comes first, then the titles, then the cells. What stays unclear is asked.
"""

from dataclasses import dataclass, field

from movelab.formats.labels.entries import LabelSource, TablePreview, UnclearTable
from movelab.formats.labels.import_options import MEANINGS, SHAPES, Shape
from movelab.formats.labels.sheets import column_kinds as kinds
from movelab.formats.labels.sheets.grid import Grid
from movelab.formats.labels.sheets.titles import TEXT_KEYS, text_meaning, time_title, title_key

_ENDS = ("stop", "duration")
_PREVIEW_ROWS = 8
_NAME_TIMES = (
    "If each row is a segment, use --column start=TITLE --column stop=TITLE. A number from 1 can "
    "stand for a title. Otherwise name each column of times with --column start=TITLE, and add "
    + " or ".join(f"--shape {key} ({text.lower()})" for key, text in list(SHAPES.items())[1:])
    + "."
)
_NAME_SHAPE = (
    "Use --shape changes if each label lasts until the next row, --shape events if the rows are "
    "instants, or --shape frames if there is a row for each frame. If a column holds the ends, or "
    "the words start and stop, name it with --column stop=TITLE or --column status=TITLE."
)
_NAME_LABEL = "Name it with --column label=TITLE, or give all rows one label with --label NAME."


@dataclass
class Layout:
    """How to read a table.

    Attributes:
        columns: The columns of each meaning, which is a key of `MEANINGS` or of `TEXT_KEYS`.
        own_pairs: The pairs of times of movelab's own table. See `column_kinds.own_pairs`.
    """

    shape: Shape | None = None
    columns: dict[str, list[int]] = field(default_factory=dict)
    own_pairs: dict[str, tuple[int, int]] = field(default_factory=dict)

    def __getitem__(self, meaning: str) -> list[int]:
        return self.columns.get(meaning, [])

    @property
    def ends(self) -> list[int]:
        """The columns of the stops, or else of the durations."""
        return self["stop"] or self["duration"]

    @property
    def is_export(self) -> bool:
        """Whether movelab wrote the table, so that an empty cell or a ditto mark means itself."""
        return bool(self["origin"] or self["check"])

    def meanings(self) -> dict[int, str]:
        """Return the meaning of each column that has one."""
        own = {at: "own" for pair in self.own_pairs.values() for at in pair}
        return own | {at: meaning for meaning, columns in self.columns.items() for at in columns}

    def preview(self, source: LabelSource, grid: Grid) -> TablePreview:
        """Return the table's first rows, with the meanings that a user can change."""
        shown, known = {key: key for key in MEANINGS} | {"trial": "recording"}, self.meanings()
        meanings = [shown.get(known.get(at, ""), "") for at in range(len(grid.titles))]
        rows = [list(map(str, row)) for row in grid.first_rows[:_PREVIEW_ROWS]]
        return TablePreview(source.path, grid.titles, meanings, rows, self.shape)


class LayoutFinder:
    """Finds the layout of one table."""

    def __init__(self, source: LabelSource, grid: Grid) -> None:
        self._source, self._grid, self._said = source, grid, source.options.columns
        self._layout = Layout(Shape(shape) if (shape := source.options.shape) else None)
        self._columns = self._layout.columns

    def find(self) -> Layout:
        """Return the layout. Raises UnclearTable, with the options that settle it."""
        grid, layout = self._grid, self._layout
        for meaning in self._said:
            self._columns[meaning] = [*map(self._named, self._source.options.columns_of(meaning))]
        if layout.shape in (None, Shape.SEGMENTS, Shape.REPEATED):
            self._find_starts_and_ends()
        self._fill("start", kinds.time_column(grid, self._free()))
        if layout.shape == Shape.START_STOP or not (layout.shape or layout["stop"]):
            self._fill("status", kinds.status_column(grid, self._free() + layout["label"]))
            self._columns["label"] = [at for at in layout["label"] if at not in layout["status"]]
        layout.shape = layout.shape or self._clear_shape()
        has_ends = layout.shape in (Shape.SEGMENTS, Shape.REPEATED)
        self._columns |= {} if has_ends else {"stop": [], "duration": []}
        if layout.shape == Shape.FLAGS:
            self._fill("label", kinds.flag_columns(grid, self._free()))
        self._find_texts()
        if layout["start"] and not layout.shape:
            time = grid.name(layout["start"][0])
            raise self._unclear(f"It has times in {time}, but no ends.", _NAME_SHAPE)
        has_times = layout["start"] or layout.shape in (Shape.FRAMES, Shape.FLAGS)
        if not has_times or (has_ends and len(layout.ends) != len(layout["start"])):
            raise self._unclear("It is not clear which columns are the start and the end.")
        self._find_label()
        for at, meaning in layout.meanings().items() if layout.shape != Shape.REPEATED else ():
            is_guessed = meaning in MEANINGS.keys() - {"note", *self._said} and grid.keys[at]
            if is_guessed and grid.keys.count(grid.keys[at]) > 1:
                remedy = f"Name the right one by its number, as in --column {meaning}={at + 1}."
                raise self._unclear(f"The column {grid.name(at)} is there twice.", remedy)
        return layout

    def _unclear(self, cause: str, remedy: str = _NAME_TIMES) -> UnclearTable:
        listed = ", ".join(title[:40] for title in self._grid.titles[:20] if title)
        cause += f" Its columns are {listed}." if listed else " Its columns count from 1."
        preview = self._layout.preview(self._source, self._grid)
        return UnclearTable(self._source.path, cause, remedy, preview)

    def _named(self, given: str) -> int:
        """Return the column that the user names by its title, with or without unit, or number."""
        titles = self._grid.titles
        bare = [title.partition(" (")[0] for title in titles]
        for names, name in ((titles, given), (self._grid.keys, title_key(given)), (bare, given)):
            if name and names.count(name) == 1:
                return names.index(name)
        if given.isdecimal() and 0 < int(given) <= len(titles):
            return int(given) - 1
        how_many = "several columns" if given in titles else "no column"
        raise self._unclear(f"The table has {how_many} “{given}”.")

    def _free(self) -> list[int]:
        """Return the columns that have no meaning yet."""
        grid, taken = self._grid, self._layout.meanings()
        others = (at for at in range(len(grid.titles)) if at not in taken)
        return [at for at in others if grid.titles[at] or grid.first_cells(at)]

    def _fill(self, meaning: str, columns: list[int]) -> None:
        """Give a meaning these columns, unless it has some or the user has spoken of it."""
        if not (self._layout[meaning] or meaning in self._said):
            self._columns[meaning] = columns

    def _find_starts_and_ends(self) -> None:
        grid, layout = self._grid, self._layout
        given = {at for edge in ("start", *_ENDS) for at in layout[edge]}
        usable = [*given, *self._free()]
        own = kinds.own_pairs(grid, usable)
        while own and not given <= set(next(iter(own.values()))):
            own.pop(next(iter(own)))
        has_rate = len(own) == 1 and "rows" in own and "fps" in map(text_meaning, grid.titles)
        if own and (
            "check" in grid.keys or not (self._source.options.overrules_titles or has_rate)
        ):
            layout.own_pairs, (start, stop) = own, next(iter(own.values()))
            self._columns |= {"start": [start], "stop": [stop]}
            return
        pairs = kinds.titled_pairs(grid, usable, layout["start"]) or kinds.untitled_pair(
            grid, usable
        )
        if given:  # A pair completes what the user gave, if it agrees with that.
            pairs = [one for one in pairs if all(layout[key] in ([], [one[key]]) for key in one)]
        for edge in ("start",) if self._said.keys() & _ENDS else ("start", *_ENDS):
            self._fill(edge, [pair[edge] for pair in pairs if edge in pair])

    def _clear_shape(self) -> Shape | None:
        """Return the shape, if the columns leave no doubt about it."""
        grid, layout, free = self._grid, self._layout, self._free()
        if layout["status"] or layout.ends:
            return Shape.START_STOP if layout["status"] else Shape.SEGMENTS
        if not kinds.rows_are_frames(grid, layout["start"]):
            # To name only a start is to say that there is no end.
            return Shape.CHANGES if layout["start"] and "start" in self._said else None
        labels = layout["label"] or [at for at in free if text_meaning(grid.titles[at]) == "label"]
        flags = kinds.flag_columns(grid, layout["label"] or free)
        named = [at for at in flags if text_meaning(grid.titles[at]) != "label" and grid.titles[at]]
        return Shape.FLAGS if (named or flags[1:]) and set(labels) <= set(flags) else Shape.FRAMES

    def _find_texts(self) -> None:
        grid, layout = self._grid, self._layout
        for meaning, known in TEXT_KEYS.items():
            found = [at for at in self._free() if grid.keys[at] in known]
            found.sort(key=lambda at: known.index(grid.keys[at]))
            if meaning == "label" and "label" not in grid.keys:  # Names before numbers.
                found.sort(key=lambda at: kinds.holds_times(grid, at))
            if meaning == "check":  # Other tables use this word in another sense.
                found = [at for at in found if kinds.holds_checks(grid, at)]
            if meaning != "trial" or "recording" not in self._said:
                self._fill(meaning, found if meaning == "note" else found[:1])
        if not (layout["recording"] or "recording" in self._said) and grid.titles[1:]:
            columns = layout["trial"], layout["subject"], self._free()
            self._columns |= kinds.recording_columns(grid, self._source.is_recording, *columns)

    def _find_label(self) -> None:
        """Find the labels whose column has no known title."""
        grid, layout, starts = self._grid, self._layout, self._layout["start"]
        if starts[1:]:  # Each pair has a label of its own, or else the titles are the labels.
            if "label" not in self._said and (own := kinds.labels_of_pairs(grid, starts)):
                self._columns["label"] = own
            return
        unknown = [at for at in self._free() if not time_title(grid.titles[at])]
        unknown = [at for at in unknown if not text_meaning(grid.titles[at])]
        words = [at for at in unknown if kinds.holds_words(grid, at)]
        if layout.shape == Shape.FRAMES and "label" not in self._said:
            words = [at for at in words if len(set(grid.column(at))) > 1]
            self._fill("tier", words if words[1:] or layout["label"] else [])
        found = layout["label"] or words or ([] if any(grid.titles) else unknown)
        if layout.ends and self._source.options.shape != Shape.SEGMENTS:
            self._find_repeats(found)
        if layout["label"] or layout["tier"] or self._source.options.label:
            return
        self._fill("label", [] if found[1:] else found)
        if not layout["label"] and (found or not kinds.has_name(grid, starts, layout["status"])):
            raise self._unclear("It is not clear which column is the label.", _NAME_LABEL)

    def _find_repeats(self, labels: list[int]) -> None:
        """Add the further labels, starts and ends, if a row holds those several times."""
        layout, end = self._layout, "stop" if self._layout["stop"] else "duration"
        for label in labels:
            first = {"label": label, "start": layout["start"][0], end: layout[end][0]}
            width = max(first.values()) - min(first.values()) + 1
            if layout.shape == Shape.REPEATED or kinds.is_repeated(self._grid, *first.values()):
                steps = range(0, self._grid.width - min(first.values()), width)
                self._columns |= {key: [at + one for one in steps] for key, at in first.items()}
                self._fill("recording", [0] if min(first.values()) == 1 else [])
                layout.shape = Shape.REPEATED
                return
