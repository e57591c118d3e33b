"""Filling the samples where a marker was hidden."""

from collections.abc import Sequence

import numpy as np

from movelab.core import Floats, Ints, Mask, Recording
from movelab.kinematics.body.sampling import columns_of
from movelab.kinematics.signals.clusters import rebuilt
from movelab.kinematics.signals.missing import BLOCK_ROWS, Missing, gaps_in, missing_in
from movelab.kinematics.vectors import length

# A longer gap can hide a whole reach.
LONGEST_BRIDGE_SECONDS = 0.25
# Up to here a curve is as exact as a rigid cluster, and much cheaper.
_BRIEF_SECONDS = 0.05
# Metres between where a marker was heading and where it came back. Beyond this it has been
# confused with another, or did something in the gap that its ends do not show.
_WIDEST_SWERVE = 0.5
_SLOPE_SECONDS = 0.02


def fill_gaps(recording: Recording, points: Sequence[str] | None = None) -> Floats:
    """Return the (frames, points, 3) metres of some points (by default all), with gaps filled.

    A hidden marker is rebuilt from its rigid cluster, whether or not the others are among
    `points`. Gaps that remain are bridged if they are short, and are otherwise NaN.
    """
    index = columns_of(tuple(recording.point_names))
    columns = np.array([index[name] for name in (index if points is None else points)], int)
    source = recording.positions
    kind = np.result_type(source.dtype, np.float32)
    positions = np.empty((len(source), len(columns), 3), kind, order="F")
    for start in range(0, len(source), BLOCK_ROWS):
        positions[start : start + BLOCK_ROWS] = source[start : start + BLOCK_ROWS].take(columns, 1)
    if not recording.gaps_filled:
        _fill(recording, columns, positions)
    return positions


def fill_gaps_in_place(recording: Recording) -> Mask:
    """Fill the recording's own `positions`. Return (frames, points): what was filled in."""
    filled = _fill(recording, np.arange(len(recording.point_names)), recording.positions)
    recording.gaps_filled = True
    return filled.T


def _fill(recording: Recording, columns: Ints, positions: Floats) -> Mask:
    """Fill `positions`, which holds these columns. Return (points, frames) of what was filled."""
    frames, missing = len(positions), missing_in(positions)
    filled = np.zeros_like(missing)
    if not missing.any():
        return filled

    def put(hidden: Missing, values: Floats) -> None:
        positions[hidden.rows, hidden.columns] = values
        filled[hidden.columns, hidden.rows] = ~np.isnan(values[:, 0])

    gaps = gaps_in(missing)
    for point, start, stop in gaps.tolist():
        positions[start:stop, point] = np.nan
    long = gaps[~_shorter(gaps, _BRIEF_SECONDS, recording)]
    # All are computed first, so that no marker is rebuilt from one that was itself rebuilt.
    for patch in list(rebuilt(recording, columns, missing, long)):
        put(*patch)
    gaps = gaps_in(missing & ~filled)
    short = Missing.of(gaps[_shorter(gaps, LONGEST_BRIDGE_SECONDS, recording)], frames)
    put(short, _cubic(positions, short, recording.rate))
    return filled


def _shorter(gaps: Ints, seconds: float, recording: Recording) -> Mask:
    """Return which gaps last at most so long, and lie between two rows that were seen."""
    _, starts, stops = gaps.T
    inner = (starts > 0) & (stops < recording.frames)
    return np.asarray(inner & (stops - starts <= seconds * recording.rate))


def _cubic(positions: Floats, hidden: Missing, rate: float) -> Floats:
    """Return (n, 3) on the cubics that match the positions and slopes at the ends of the gaps."""
    ends, columns = hidden.ends, hidden.columns[:, None]
    reach = max(round(_SLOPE_SECONDS * rate), 1)
    beyond = (ends + np.array([-reach, reach])).clip(0, len(positions) - 1)
    at_ends = positions[ends, columns]
    chord = np.diff(at_ends, axis=1)
    scale = np.diff(ends) / np.where(beyond == ends, np.nan, beyond - ends)
    # By how much the slope at each end would miss the other end; NaN if it is not known.
    misses = (positions[beyond, columns] - at_ends) * scale[..., None] - chord
    swerve = length(np.where(np.isnan(misses), chord, misses)).max(axis=1, keepdims=True)
    t, (leaving, arriving) = hidden.shares(), np.nan_to_num(misses).swapaxes(0, 1)
    curve = hidden.between(at_ends) + t * (1 - t) * ((1 - t) * leaving - t * arriving)
    return np.where(swerve > _WIDEST_SWERVE, np.nan, curve)
