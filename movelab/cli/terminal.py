"""Printing results, problems and progress."""

import shutil
import sys
from collections.abc import Iterable


def show_progress(share: float, doing: str) -> None:
    """Show progress on one line, if standard error is a terminal."""
    _on_terminal(f"{share:4.0%} {doing}")


def say(*lines: str) -> int:
    """Print a result, and return the exit status 0."""
    _on_terminal("")
    for line in lines:
        print(line)
    return 0


def complain(problems: Iterable[object]) -> int:
    """Print each problem on standard error. Return the exit status: 1 if there was any."""
    lines = [f"movelab: {problem}" for problem in problems]
    if lines:
        _on_terminal("")
        print("\n".join(lines), file=sys.stderr)
    return int(bool(lines))


def _on_terminal(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(line[:width].ljust(width), end="\r", file=sys.stderr, flush=True)
