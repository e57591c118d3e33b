"""File formats, one module each. Only this package converts units, frame numbers and gaps."""

from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from movelab.core import Progress, ReadError, Recording, silent
from movelab.core.analog import FileSignals, SignalSource
from movelab.formats.recordings.bvh import read_bvh
from movelab.formats.recordings.c3d.c3d_points import read_c3d
from movelab.formats.recordings.c3d.c3d_signals import c3d_signals
from movelab.formats.recordings.other_tables import (
    CLOSED_FORMATS,
    NotARecording,
    refuse_known_format,
)
from movelab.formats.recordings.qtm.qtm_mat import is_qtm_mat, mat_signals, read_qtm_mat
from movelab.formats.recordings.tables.answers import NO_ANSWERS, Answers, OpenQuestion
from movelab.formats.recordings.tables.any_table import (
    has_positions,
    read_text_table,
    read_workbook,
)
from movelab.formats.recordings.trc import read_trc
from movelab.formats.recordings.xsens.mvnx import read_mvnx
from movelab.formats.text_files import reading

_READERS: Mapping[str, Callable[[Path, Progress], Recording]] = {
    ".bvh": read_bvh,
    ".c3d": read_c3d,
    ".mat": read_qtm_mat,
    ".mvnx": read_mvnx,
    ".trc": read_trc,
}
_TABLE_READERS = dict.fromkeys((".csv", ".tsv", ".txt"), read_text_table) | {".xlsx": read_workbook}
_SIGNAL_READERS = {".c3d": c3d_signals, ".mat": mat_signals}
# Most files with these suffixes are something else. A look at their start tells.
_QUICK_TESTS = {".csv": has_positions, ".txt": has_positions, ".mat": is_qtm_mat}

RECORDING_SUFFIXES = frozenset({*_READERS, *_TABLE_READERS})
TABLE_SUFFIXES = frozenset(_TABLE_READERS)
CLOSED_SUFFIXES = frozenset(CLOSED_FORMATS)


def may_be_recording(path: Path) -> bool:
    """Return quickly whether a file is worth reading. Label files and the like are not."""
    suffix = path.suffix.lower()
    test = _QUICK_TESTS.get(suffix, Path.is_file)
    return suffix in RECORDING_SUFFIXES and path.is_file() and test(path)


def read(
    path: str | PathLike[str],
    progress: Progress = silent,
    *,
    rate: float | None = None,
    length_unit: str | None = None,
) -> Recording:
    """Return the recording in a motion capture export, named after the file's stem.

    `rate`, in Hz, and `length_unit` ("mm", "cm", "m" or "in") are for a table of positions that
    does not state them.

    Raises:
        ReadError: With the file, the cause and what to do. It is a `NotARecording` if the file
            is an undamaged table of something else, such as labels or forces, and an
            `OpenQuestion` if `rate` or `length_unit` is needed.
    """
    path, answers = Path(path), Answers(rate, length_unit).checked()
    # Damaged numbers can overflow. They become gaps, so NumPy's warnings are not needed.
    with reading(path), np.errstate(all="ignore"):
        size, _ = version = _version(path)
        if not path.is_file():
            raise ReadError(path, "This is not a file.", "Choose a recording's file.")
        if size == 0:
            raise ReadError(path, "The file is empty.", "Copy or export the recording again.")
        try:
            recording = _read(path, progress, answers)
        except OpenQuestion:
            raise
        except ReadError:
            refuse_known_format(path)
            raise
    recording.name = path.stem
    check = partial(_check_unchanged, path.absolute(), version)
    recording.source = SignalSource(partial(read_signals, path.absolute(), check))
    return recording


def read_signals(path: Path, check: Callable[[], object]) -> FileSignals:
    """Return a file's analog channels, model outputs and force plates.

    `check` is called before each access to the file, and raises ReadError if it is not the file
    that the recording came from.
    """
    reader = _SIGNAL_READERS.get(path.suffix.lower())
    return reader(path, check) if reader else FileSignals()


def _read(path: Path, progress: Progress, answers: Answers) -> Recording:
    suffix = path.suffix.lower()
    if suffix in _READERS:
        return _READERS[suffix](path, progress)
    if suffix in _TABLE_READERS:
        return _TABLE_READERS[suffix](path, progress, answers)
    known = ", ".join(sorted(RECORDING_SUFFIXES))
    raise ReadError(path, "This type of file is not a recording.", f"Open one of {known}.")


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _check_unchanged(path: Path, version: tuple[int, int]) -> None:
    with reading(path):
        if _version(path) != version:
            raise ReadError(path, "The file has changed since it was read.", "Read it again.")
