"""The table of label readers."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from movelab.core import ReadError
from movelab.formats.labels.boris.boris_project import read_boris_project
from movelab.formats.labels.boris.boris_table import read_boris_table
from movelab.formats.labels.dfki import read_dfki
from movelab.formats.labels.elan.eaf_reader import read_eaf
from movelab.formats.labels.elan.elan_table import read_elan_table
from movelab.formats.labels.entries import LabelSet, LabelSource, UnclearTable
from movelab.formats.labels.file_names import named_after
from movelab.formats.labels.import_options import Shape
from movelab.formats.labels.sheets.grid import Grid, read_grids
from movelab.formats.labels.sheets.sheet_reader import read_sheet
from movelab.formats.recordings.other_tables import refuse_known_format

Reader: TypeAlias = Callable[[LabelSource], list[LabelSet]]


def _read_tables(source: LabelSource) -> list[LabelSet]:
    """Read the table of a text file, or each sheet of a workbook that holds segments."""
    grids = read_grids(source.path, source.options.titles())
    if not grids:
        remedy = "A table of labels has a start, an end and a label in each row."
        raise ReadError(source.path, "The file holds no table.", remedy)
    found, left_out = {}, []
    for grid in grids if grids[1:] else ():
        try:
            found[grid] = _read_table(source, grid)
        except UnclearTable as error:
            left_out.append(f"The sheet “{grid.sheet}” is left out. {error.cause}")
    if len(found) < 2:  # A file with one table of labels may be named after their recording.
        grid = next(iter(found), grids[0])
        grid.names += named_after(source.path)
        found[grid] = _read_table(source, grid)
    next(iter(found.values())).guesses += left_out
    return list(found.values())


def _read_table(source: LabelSource, grid: Grid) -> LabelSet:
    found = None
    if source.options.shape in (None, Shape.EVENTS):
        found = read_boris_table(source, grid) or read_elan_table(source, grid)
    return found or read_sheet(source, grid)


LABEL_READERS: Mapping[str, Reader] = {
    ".csv": _read_tables,
    ".tsv": _read_tables,
    ".txt": _read_tables,
    ".xlsx": _read_tables,
    ".json": read_dfki,
    ".eaf": read_eaf,
    ".boris": read_boris_project,
    ".boris.gz": read_boris_project,
}


def reader_of(path: Path) -> Reader | None:
    """Return the reader for a file's ending, or None."""
    name = path.name.lower()
    return next((reader for end, reader in LABEL_READERS.items() if name.endswith(end)), None)


def read_labels(source: LabelSource) -> list[LabelSet]:
    """Return the segments of a label file: one set, or one for each sheet of a workbook.

    Raises ReadError if the file as a whole cannot be read. It is an `UnclearTable` if the user
    can help by saying what the columns mean.
    """
    reader = reader_of(source.path)
    if reader is None:
        remedy = f"Save it as one of {', '.join(LABEL_READERS)}."
        raise ReadError(source.path, "This is not a kind of label file that movelab reads.", remedy)
    try:
        return reader(source)
    except ReadError as error:
        with suppress(OSError):
            if not (isinstance(error, UnclearTable) and source.options.columns):
                refuse_known_format(source.path)
        raise
