"""Small help for messages and lists."""

import re


def natural_order(text: str) -> str:
    """A sort key by which run2 comes before run10, whatever the letter case."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), text.casefold())


def counted(count: int, noun: str) -> str:
    """As in “1 label” and “2,000 labels”."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
