"""Columns of frames and of seconds, as any country spells them. Other cells become NaN."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from movelab.formats.labels.import_options import FRAMES, MILLISECONDS
from movelab.formats.text_files import to_number

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:[.,]\d+)?)")
_COLON_BEFORE_MILLISECONDS = re.compile(r"^(\d+:\d\d:\d\d):(?=\d{3}$)")  # As Datavyu writes it.
TIMECODE = re.compile(r"(?:(\d{1,2})[:;])?(\d\d?)[:;](\d\d)([:;])(\d{1,2})")
# What may stand around a number: a spreadsheet's mark for text, and the unit.
_AROUND = {FRAMES: re.compile("^'"), MILLISECONDS: re.compile("^'| ?ms$")}
_AROUND_SECONDS = re.compile(r"^'|(?<=\d) ?(?:s|secs?|seconds?)$", re.IGNORECASE)
RANGE = re.compile(r"\s*(\d[\d.,:]*) ?[-–] ?(\d[\d.,:]*s?)\s*")
_LIKE_A_TIME = re.compile(
    r"(?!\d+\.\d\d?\.\d)"  # That would be a date.
    r"\s*[-+−]?[.,]?\d(?:[\d.,:'’]|\s(?=\d{3}))*(?:[eE][-+]?\d+)? ?m?s?\s*"
)


def looks_like_time(cell: str) -> bool:
    """Return whether a cell looks like a time or a frame, or like two of them with a dash."""
    return cell.isdecimal() or bool(
        _LIKE_A_TIME.fullmatch(cell) or RANGE.fullmatch(cell) or TIMECODE.fullmatch(cell)
    )


def has_times(cells: list[str]) -> bool:
    """Return whether a row has two cells that could be a start and an end."""
    return sum(map(looks_like_time, cells)) >= 2


def timecode(cell: str, fps: float) -> float:
    """Return the seconds of hours, minutes, seconds and frames, as in 00:01:05:12."""
    found, per_second = TIMECODE.fullmatch(cell.strip()), math.ceil(fps)
    if not found or int(found[5]) >= per_second:
        return math.nan
    minutes = 60 * int(found[1] or 0) + int(found[2])
    frame = (60 * minutes + int(found[3])) * per_second + int(found[5])
    # A semicolon means drop-frame timecode, which skips numbers in nine of ten minutes.
    return (frame - (found[4] == ";") * (per_second // 15) * (minutes - minutes // 10)) / fps


def numbers(cells: Sequence[str], unit: str | None = None) -> list[float]:
    """Return whole frames, milliseconds, or else seconds, which may be written as [h:]m:s.

    1.200 frames or milliseconds are twelve hundred, and 1.200 seconds are just over one, unless
    other cells show which the decimal mark is.
    """
    is_count = unit in (FRAMES, MILLISECONDS)
    if not is_count or all(map(str.isdecimal, cells)):
        with suppress(ValueError):
            if math.isfinite(sum(values := list(map(float, cells)))):
                return values
    around = _AROUND.get(unit or "", _AROUND_SECONDS)
    cells = [around.sub("", unicodedata.normalize("NFKC", cell).strip()) for cell in cells]
    telling = (cell for cell in cells if not _GROUPED.fullmatch(cell))
    decimal = {found[1] for cell in telling if (found := re.search(r"\d([.,])\d+$", cell))}
    if unit == FRAMES and all(cell[-4:] in ("", ".000", ",000") for cell in cells):
        decimal = {".", ","}
    grouping = {".", ","} - decimal if decimal or is_count else set()

    def number(cell: str) -> float:
        if (found := _GROUPED.fullmatch(cell)) and found[1] in grouping:
            cell = cell.replace(found[1], "")
        value = _clock(cell) if ":" in cell and not is_count else to_number(cell)
        if unit != FRAMES:
            return value
        # A frame that was computed from seconds may be 434.9999999999999.
        return whole if (whole := round(value, 6)).is_integer() else math.nan

    return list(map(number, cells))


def _clock(cell: str) -> float:
    found = _CLOCK.fullmatch(_COLON_BEFORE_MILLISECONDS.sub(r"\1.", cell))
    if found is None:
        return math.nan
    return int(found[1] or 0) * 3600 + int(found[2]) * 60 + to_number(found[3])
