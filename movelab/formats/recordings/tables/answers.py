"""What a table of positions may leave open, and what the user says about it."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from movelab.core import MovelabError, ReadError
from movelab.formats.recordings.clock import RATES, is_rate

LENGTH_UNITS = ("mm", "cm", "m", "in")


class Answers(NamedTuple):
    """Rows a second, and one of `LENGTH_UNITS`. They count only where a table is silent."""

    rate: float | None = None
    length_unit: str | None = None

    def checked(self) -> "Answers":
        """Return the answers, or raise MovelabError if one is not usable."""
        if self.rate is not None and not is_rate(self.rate):
            raise MovelabError(f"The rate must be from {RATES[0]} to {RATES[1]:,} Hz.")
        if self.length_unit not in (None, *LENGTH_UNITS):
            raise MovelabError(f"The unit of length must be one of {', '.join(LENGTH_UNITS)}.")
        return self


NO_ANSWERS = Answers()


class OpenQuestion(ReadError):
    """A table that can be read once its rate or its unit of length is given, or both."""

    def __init__(self, path: str | PathLike[str], needs_rate: bool, needs_unit: bool) -> None:
        self.needs_rate, self.needs_unit = needs_rate, needs_unit
        what = ["frame rate"] * needs_rate + ["unit of length"] * needs_unit
        options = ["--rate HZ"] * needs_rate + ["--length-unit mm|cm|m|in"] * needs_unit
        names = ["rate="] * needs_rate + ["length_unit="] * needs_unit
        remedy = f"Give {' '.join(options)}, or in Python {' and '.join(names)}."
        super().__init__(path, f"The table does not state its {' or its '.join(what)}.", remedy)
        self.args = Path(path), needs_rate, needs_unit
