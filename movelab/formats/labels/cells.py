"""Text that stays text in a spreadsheet, and CSV files made of it."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
_FORMULA = re.compile(r"(^|;)(?='*\s*[=+\-@])")
_GUARDED = re.compile(r"(^|;)'(?='*\s*[=+\-@])")


def safe_cell(text: str) -> str:
    """Return the text with an apostrophe before whatever a spreadsheet would run as a formula."""
    is_plain = text[:1].isalnum() and ";" not in text
    return text if is_plain else _FORMULA.sub(r"\1'", text)


def plain_text(cell: str) -> str:
    """Return the text that `safe_cell` was given."""
    return _GUARDED.sub(r"\1", cell) if "'" in cell else cell


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table with every text made safe. Numbers stay numbers, and None is an empty cell."""
    safe = cache(safe_cell)
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(safe_cell, header))
        writer.writerows(
            [safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
