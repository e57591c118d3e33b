"""Helpers for the wording of messages and the order of lists."""

import re
from collections.abc import Iterable


def natural_order(text: str) -> str:
    """Return a sort key by which run2 comes before run10, whatever the letter case."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), text.casefold())


def counted(count: int, one: str, many: str = "") -> str:
    """Return a number with its noun, as in “1 label” and “2,000 labels”.

    `many` is the plural, if that needs more than an s.
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def some_of(names: Iterable[str], most: int = 5) -> str:
    """Return the first few names, and how many more there are: “a, b and 3 more”."""
    names = list(names)
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def of_ten(share: float) -> str:
    """Return a share from 0 to 1 in rough words, such as "about 7 in 10"."""
    tenths = round(10 * share)
    return "nearly all" if tenths == 10 else f"about {tenths} in 10" if tenths else "hardly any"
