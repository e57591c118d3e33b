"""From a file's columns to a recording: gaps, names and limits."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from movelab.core import Floats, Mask, ReadError, Recording
from movelab.core.problems import Problem
from movelab.formats.recordings.clock import Clock, is_rate

MAX_POINTS = 10_000
MAX_SAMPLES = 200_000_000
# Some writers mark a gap with 9999999 or a huge float. In millimetres this is 10 km.
_FARTHEST = 1e7


def check_size(path: Path, frames: float, points: float) -> None:
    """Raise ReadError for a recording beyond the limits. Call it before allocating arrays."""
    if points > MAX_POINTS or frames * points > MAX_SAMPLES:
        cause = (
            f"The file has more than {MAX_POINTS:,} points, "
            f"or more than {MAX_SAMPLES:,} frames times points."
        )
        raise ReadError(path, cause, "Export a shorter part, or only the labelled markers.")


def mark_gaps(positions: Floats, zero_is_valid: bool = False) -> None:
    """Set incomplete, absurd and all-zero samples of a (..., 3) array to NaN."""
    # NumPy's own sum is slow along so short an axis.
    size = np.abs(positions[..., 0]) + np.abs(positions[..., 1]) + np.abs(positions[..., 2])
    positions[~((size < _FARTHEST) & ((size > 0) | zero_is_valid))] = np.nan


def distinct(names: Sequence[str], blank: str = "Point") -> list[str]:
    """Return distinct names: a blank one becomes "Point 7", and a repeated one "RTHI (2)"."""
    taken, used, repeats = set(names), set[str](), Counter[str]()
    result = []
    for number, given in enumerate(names, 1):
        name = base = given or f"{blank} {number}"
        while name in (used if name == given else taken):
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        taken.add(name)
        used.add(name)
        result.append(name)
    return result


def assemble(
    path: Path,
    names: Sequence[str],
    positions: Floats,
    turns: Floats | None,
    clock: Clock,
    warnings: Sequence[str] = (),
) -> Recording:
    """Return the recording of a file's rows. The arrays are changed in place.

    Args:
        positions: (rows, points, 3) in metres.
        turns: (rows, points, 4) quaternions as w, x, y, z. None if all points are markers.
    """
    positions = clock.place(positions)
    if turns is not None:
        mark_gaps(positions, zero_is_valid=True)
    seen = ~np.isnan(positions[..., 0])
    if not seen.any():
        cause = "No point has a position in any frame."
        raise ReadError(path, cause, "Check the trajectories, and export the recording again.")
    if not is_rate(clock.rate):
        cause = "The file states no usable frame rate."
        raise ReadError(path, cause, "Export the recording again; from QTM, with time data.")
    warnings = [*warnings, *clock.warnings]
    if len(positions) < (declared := clock.declared // clock.frame_step):
        counts = f"it declares {declared:,.0f} frames and holds {len(positions):,}"
        warnings.append(Problem(f"The file is cut short: {counts}.", "cut short"))
    if turns is None:
        names, positions = _joined(names, positions, seen)
    names, frames_before = distinct(names), max(clock.first_frame - clock.counted_from, 0)
    return Recording(
        positions,
        names,
        clock.rate,
        orientations={} if turns is None else _orientations(names, clock.place(turns), seen),
        first_frame=clock.first_frame,
        frame_step=clock.frame_step,
        start_time=clock.start_time or frames_before / (clock.rate * clock.frame_step),
        warnings=warnings,
    )


def _joined(names: Sequence[str], positions: Floats, seen: Mask) -> tuple[list[str], Floats]:
    """Join markers of one name that are never seen together, and drop nameless empty ones."""
    columns: dict[str, list[int]] = {}
    kept = []
    for column, name in enumerate(names):
        present = seen[:, column]
        homes = columns.setdefault(name, []) if name else []
        home = next((home for home in homes if not (seen[:, home] & present).any()), None)
        if home is not None:
            positions[present, home] = positions[present, column]
            seen[:, home] |= present
        elif name or present.any():
            homes.append(column)
            kept.append(column)
    # Columns are numbered before any is dropped, so that names agree between recordings.
    chosen = set(kept)
    labels = distinct([name if column in chosen else "" for column, name in enumerate(names)])
    if len(kept) < len(names):
        positions = positions.take(kept, axis=1)
    return [labels[column] for column in kept], positions


def _orientations(names: list[str], turns: Floats, seen: Mask) -> dict[str, Floats]:
    lengths = np.sqrt(np.einsum("fbq,fbq->fb", turns, turns))
    usable = seen & (np.abs(lengths - 1) < 0.1)
    turns /= np.where(usable, lengths, np.nan)[..., None]
    return {names[i]: turns[:, i] for i in np.flatnonzero(usable.any(axis=0))}
