"""What all benchmarks share: a result row, a clock and a table."""

import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measurement. `interface` is "window", "command line" or "Python"."""

    feature: str
    interface: str
    size: str
    seconds: float
    peak_mb: float | None = None
    peer: str = ""
    peer_seconds: float | None = None
    note: str = ""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best wall time of so many runs."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def peak_mb(work: Callable[[], object]) -> float:
    """The most that Python and NumPy held at once during a run of its own."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def _duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def report(rows: Iterable[Row]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print("| Feature | Through | Size | Time | Peak memory | Peer | Note |")
    print("|---|---|---|---|---|---|---|")
    for row in rows:
        memory = "" if row.peak_mb is None else f"{row.peak_mb:.0f} MB"
        peer = row.peer and f"{row.peer}: not run"
        if row.peer_seconds is not None:
            peer = f"{row.peer}: {_duration(row.peer_seconds)}"
            peer += f" ({row.peer_seconds / row.seconds:.1f}×)"
        cells = (row.feature, row.interface, row.size, _duration(row.seconds), memory, peer)
        print("| " + " | ".join((*cells, row.note)) + " |", flush=True)
