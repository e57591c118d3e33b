"""C3D with points, from any vendor.

The parser is our own because both Python libraries raise on real exports (`c3d` on those of
Xsens, `ezc3d` on big-endian ones), return the gaps of early QTM files as points at the origin,
and build each frame in a loop. Here the frames are one array, read a few megabytes at a time.
"""

import itertools
import math
from pathlib import Path

import numpy as np

from movelab.core import Progress, ReadError, Recording
from movelab.formats.recordings.c3d.c3d_header import Header, read_header
from movelab.formats.recordings.c3d.c3d_layout import (
    FrameLayout,
    find_layout,
    first_frame,
    frame_blocks,
    frame_rate,
    is_flagged,
    point_words,
    rotations_start,
)
from movelab.formats.recordings.c3d.c3d_names import PointColumn, point_columns
from movelab.formats.recordings.c3d.c3d_rotations import read_rotations
from movelab.formats.recordings.c3d.c3d_signals import analog_rate_warnings
from movelab.formats.recordings.clock import Clock, events_from_row_zero
from movelab.formats.recordings.points import assemble, check_size, mark_gaps
from movelab.formats.recordings.units import metres_per, to_metres
from movelab.formats.recordings.xsens.xsens_skeleton import mark_unmeasured


def read_c3d(path: Path, progress: Progress) -> Recording:
    """Return a C3D file's markers, or else its segments' poses. Raises ReadError."""
    header = read_header(path)
    layout = find_layout(path, header)
    columns = [column for column in point_columns(header, layout.points) if column.kind is None]
    if columns:
        recording = _read_markers(path, header, layout, columns, progress)
    elif rotations_start(header):
        recording = read_rotations(path, header, progress)
    else:
        cause = "The file holds angles or forces, but no marker points."
        raise ReadError(path, cause, "Export it again with the 3D trajectories.")
    recording.video_delays = _video_delays(header)
    recording.events = events_from_row_zero(stored_events(header), recording)
    vertical = "".join(header.texts("POINT:Y_SCREEN")).upper()
    recording.vertical_axis = next((i for i, axis in enumerate("XYZ") if axis in vertical), None)
    recording.warnings = [*recording.warnings, *analog_rate_warnings(header, layout)]
    mark_unmeasured(recording)
    return recording


def _read_markers(
    path: Path, header: Header, layout: FrameLayout, columns: list[PointColumn], progress: Progress
) -> Recording:
    check_size(path, layout.frames, layout.points)
    names, warnings = [column.name for column in columns], list[str]()
    positions = np.empty((layout.frames, len(columns), 3), np.float32)
    flagged = np.empty(positions.shape[:2], bool)
    for start, block in frame_blocks(path, header, layout):
        progress(start / layout.frames, "Reading frames")
        rows = slice(start, start + len(block))
        part, words = positions[rows], point_words(block, layout)
        if len(columns) < layout.points:
            words = words.take([column.index for column in columns], axis=1)
        for axis in range(3):
            part[..., axis] = words[..., axis]
        if layout.scale > 0:
            part *= np.float32(layout.scale)
        mark_gaps(part)
        flagged[rows] = is_flagged(words[..., 3])
    if flagged.all():
        warnings.append("Every sample is flagged as invalid. The coordinates are used regardless.")
    else:
        positions.reshape(-1, 3)[np.flatnonzero(flagged)] = np.nan
    to_metres(positions, names, [metres_per(column.unit) for column in columns], warnings)
    clock = Clock(frame_rate(header), first_frame(header), layout.declared)
    return assemble(path, names, positions, None, clock, warnings)


def stored_events(header: Header) -> list[tuple[str, float]]:
    """Return the events as (name, seconds), on whichever clock the file uses."""
    times, used = header.numbers("EVENT:TIMES"), header.number("EVENT:USED")
    if not times or used == 0:
        return list(header.events)
    if header.parameters["EVENT:TIMES"].shape[:1] != (1,) and len(times) % 2 == 0:
        times = [60 * minutes + rest for minutes, rest in zip(times[::2], times[1::2], strict=True)]
    blank = [""] * len(times)
    labels, contexts = header.texts("EVENT:LABELS") + blank, header.texts("EVENT:CONTEXTS") + blank
    events = []
    for label, context, time in zip(labels, contexts, times, strict=False):
        sided = context.lower() in ("left", "right") and context.lower() not in label.lower()
        events.append((f"{context} {label}".strip() if sided else label or context, time))
    return events[: int(used or len(events))]


def _video_delays(header: Header) -> dict[str, float]:
    """Return Vicon's delay in seconds for each video camera's id."""
    delays = itertools.chain(header.numbers("POINT:MOVIE_DELAY"), itertools.repeat(0.0))
    pairs = zip(header.texts("POINT:MOVIE_ID"), delays, strict=False)
    return {camera: delay if math.isfinite(delay) else 0.0 for camera, delay in pairs if camera}
