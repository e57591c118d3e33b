"""A table as segments, with a sentence on all that was assumed."""

from collections.abc import Iterator, Sequence
from typing import Any

from movelab.formats.labels.entries import FileSegment, LabelSet, LabelSource
from movelab.formats.labels.import_options import MEANINGS, SHAPES, Shape
from movelab.formats.labels.segment_table import HEADER
from movelab.formats.labels.sheets.column_kinds import ON
from movelab.formats.labels.sheets.grid import Grid, cell_at
from movelab.formats.labels.sheets.layout import Layout, LayoutFinder
from movelab.formats.labels.sheets.row_recordings import recording_hints
from movelab.formats.labels.sheets.shapes import SHAPE_READERS, Part, read_own_table
from movelab.formats.labels.sheets.sheet import Sheet
from movelab.formats.labels.sheets.titles import is_no_action, name_in, split_status, title_key

_OWN_KEYS = {*map(title_key, HEADER), "comment"}
_MOST_COLUMNS_NAMED = 8


def read_sheet(source: LabelSource, grid: Grid, known: Layout | None = None) -> LabelSet:
    """Return the segments of a table. Raises UnclearTable.

    The layout is `known` for another program's export, whose columns need no explaining.
    """
    layout = known or LayoutFinder(source, grid).find()
    sheet = Sheet(source, grid, layout)
    found, read = sheet.found, read_own_table if layout.own_pairs else SHAPE_READERS[layout.shape]
    found.may_overlap = layout.shape in (Shape.START_STOP, Shape.FLAGS)
    found.guesses += [] if known else _described(sheet)
    for part in list(_parts(sheet, _cells(sheet))):
        found.segments += (one for one in read(sheet, part) if one.label or not part.is_sparse)
    if layout.is_export:  # Its other columns follow from those that are read.
        layout.columns["derived"] = [at for at, key in enumerate(grid.keys) if key in _OWN_KEYS]
    elif bare := [one.place for one in found.segments if not (one.label or source.options.label)]:
        sentence = f"Rows without a label give only borders: {len(bare):,}, first {bare[0]}."
        found.guesses.append(sentence)
    return sheet.result()


def _parts(sheet: Sheet, cells: dict[str, Sequence[Any]]) -> Iterator[Part]:
    """Yield each set of labels and times."""
    grid, layout, labels = sheet.grid, sheet.layout, sheet.layout["label"]
    ends = layout.ends or layout["start"]
    pairs: list[tuple[int, ...]] = [*zip(layout["start"], ends, strict=False)] or [()]
    names = [name_in(cell_at(grid.titles, at)) for at in layout["start"]] or [""]

    def part(texts: list[str], pair: tuple[int, ...], **same: str) -> Part:
        own = {name: [text] * len(texts) for name, text in same.items() if text}
        return Part({**cells, **own, "label": texts}, pair, is_sparse="track" in own)

    if layout.shape == Shape.FLAGS:
        for at, name in zip(labels, map(grid.title, labels), strict=True):
            yield part([name * (one.lower() in ON) for one in sheet.texts([at])], pairs[0])
    elif pairs[1:] and len(labels) == len(pairs):
        for at, pair, name in zip(labels, pairs, names, strict=True):
            if sheet.source.is_recording(name):  # Whole tables stand side by side.
                hints = [one._replace(names=(name,)) for one in cells["recording"]]
                yield Part({**cells, "recording": hints, "label": sheet.texts([at])}, pair, True)
            else:
                yield part(sheet.texts([at]), pair, track=name)
    else:
        named = "label" in sheet.source.options.columns or all(map(is_no_action, names))
        if pairs[1:] and not named:  # "Reach start" and "Place start" name the labels.
            layout.columns["label"] = labels = []
        yield from (
            part(sheet.texts([at]), pairs[0], track=grid.title(at)) for at in layout["tier"]
        )
        for pair, name in zip(pairs, names, strict=True) if labels or not layout["tier"] else ():
            texts = sheet.texts(labels or layout["status"])
            if not labels:
                is_title = layout.shape == Shape.EVENTS and pairs[1:]  # Even "TO", for toe off.
                name = (
                    sheet.source.options.label or name or (grid.title(pair[0]) if is_title else "")
                )
                texts = [split_status(text)[1] or name for text in texts]
            yield part(texts, pair, group=name if pairs[1:] else "")


def _cells(sheet: Sheet) -> dict[str, Sequence[Any]]:
    """Return each row's value for each field of `FileSegment`, but for the label."""
    layout, hints = sheet.layout, recording_hints(sheet)
    cells: dict[str, Sequence[Any]] = {
        name: [None] * len(hints) if empty is None else sheet.texts(layout[name], "note" in name)
        for name, empty in FileSegment._field_defaults.items()
    }
    if not (layout["group"] or layout.is_export):
        cells["group"] = cells["annotator"]  # Two people may have marked the same time.
    # In movelab's own table, only a suggestion has a confidence. A rater gives one to every row.
    column = [at for at, key in enumerate(sheet.grid.keys) if key == "confidence"]
    shares = sheet.texts(column if layout.own_pairs else [])
    if layout.own_pairs and (layout.is_export or len(layout.own_pairs) > 1 or "" in shares):
        layout.columns["confidence"] = column
        both = zip(cells["origin"], shares, strict=True)
        cells["origin"] = [one or "suggested" * (share[:1] in ("0", "1")) for one, share in both]
    return cells | {"recording": hints, "place": list(map(sheet.place, range(len(hints))))}


def _described(sheet: Sheet) -> list[str]:
    """Return how the table was read, but for what the user said and movelab's own titles."""
    grid, layout, options = sheet.grid, sheet.layout, sheet.source.options
    shown = enumerate(layout.preview(sheet.source, grid).meanings)
    guessed = {at: one for at, one in shown if one and one not in options.columns}
    if layout.own_pairs and {grid.keys[at] for at in guessed} <= _OWN_KEYS:
        return []
    said = [f"{grid.name(at)} is the {MEANINGS[one].lower()}" for at, one in guessed.items()]
    said[_MOST_COLUMNS_NAMED:] = ["and so on"] if said[_MOST_COLUMNS_NAMED:] else []
    if layout.shape != Shape.SEGMENTS and not options.shape:
        said.insert(0, f"it has {SHAPES[layout.shape].lower()} (--shape {layout.shape})")
    return [f"{text[0].upper()}{text[1:]}."] if (text := ", ".join(said)) else []
