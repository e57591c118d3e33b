"""Small help for messages."""


def counted(count: int, noun: str) -> str:
    """As in “1 label” and “2,000 labels”."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
