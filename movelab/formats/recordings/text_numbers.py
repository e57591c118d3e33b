"""The numbers in lines of text, with empty cells, words for gaps and ragged rows."""

import re
from functools import lru_cache

import numpy as np
from fastnumbers import try_array

from movelab.core import Floats, Ints, Mask
from movelab.formats.text_files import split_line, to_number

_LATE_MINUS = re.compile(r"^\((.*)\)$|^(.*)-$")
_TIME_OF_DAY = re.compile(r"(?:\d{4}-\d\d-(\d\d)[T ]?)?(\d\d?):(\d\d):(\d\d(?:\.\d+)?)(?:Z|\+.*)?")


def to_numbers(cells: list[str]) -> Floats:
    """Return each cell's number, or NaN. A time of day, such as 14:05:09.25, gives seconds."""
    numbers: Floats = try_array(cells, on_fail=_other_number, inf=np.nan)
    return numbers


def parse_lines(lines: list[str], separator: str) -> tuple[Floats, Ints, Mask]:
    """Return all numbers in one flat array, each line's number of cells, and whether all are empty.

    The separator " " stands for any white space. A decimal mark is a point or a comma.
    """
    if separator == " ":
        lines, separator = ["\t".join(line.split()) for line in lines], "\t"
    elif any('"' in line for line in lines):
        lines = ["\t".join(split_line(line, separator, padded=True)) for line in lines]
        separator = "\t"
    lines = [line.rstrip("\r\n").replace(" ", "").replace("\xa0", "") for line in lines]
    counts = np.array([line.count(separator) + 1 for line in lines])
    text = separator.join(lines)
    cells = (text if separator == "," else text.replace(",", ".")).split(separator)
    return to_numbers(cells), counts, np.array([len(line) for line in lines]) < counts


@lru_cache(maxsize=256)
def _other_number(cell: str) -> float:
    if found := _TIME_OF_DAY.fullmatch(cell):
        return float(np.dot([float(part or 0) for part in found.groups()], [86400, 3600, 60, 1]))
    return to_number(_LATE_MINUS.sub(r"-\1\2", cell))
