"""The poses of segments in a C3D file's ROTATION group, as Theia writes them."""

import re
from pathlib import Path

import numpy as np

from movelab.core import Progress, ReadError, Recording
from movelab.formats.recordings.c3d.c3d_header import BLOCK, Header
from movelab.formats.recordings.c3d.c3d_layout import (
    FrameLayout,
    first_frame,
    frame_blocks,
    frame_counts,
    frame_rate,
    rotations_start,
)
from movelab.formats.recordings.clock import Clock
from movelab.formats.recordings.points import assemble, check_size
from movelab.formats.recordings.rotations import from_column_major
from movelab.formats.recordings.units import metres_per, to_metres

# A pose is a 4x4 matrix, stored column by column, and then a flag that is negative in a gap.
_POSE, _FLAG = 17, 16
_AXES, _ORIGIN = [0, 1, 2, 4, 5, 6, 8, 9, 10], slice(12, 15)
_LAB = "worldbody"


def read_rotations(path: Path, header: Header, progress: Progress) -> Recording:
    """Return each segment's origin, which is its joint nearer the trunk, and its orientation."""
    count, start = round(header.number("ROTATION:USED") or 0), rotations_start(header)
    labels = [*header.texts("ROTATION:LABELS"), *[""] * min(count, BLOCK**2)][:count]
    names = [re.sub("_4X4$", "", label, flags=re.IGNORECASE) for label in labels]
    columns = [column for column, name in enumerate(names) if name.lower() != _LAB]
    # There can be several poses for each frame of points. The first of them is taken.
    ratio = max(round(header.number("ROTATION:RATIO") or 1), 1)
    frame_bytes = 4 * _POSE * count * ratio
    held = (header.file_size - start) // frame_bytes if start and columns else 0
    declared = next(iter(frame_counts(header)), held)
    frames = min(declared, held)
    if frames < 1:
        cause = "The file is cut off before its first pose, or does not say where the poses are."
        raise ReadError(path, cause, "Copy or export the recording again.")
    check_size(path, frames, count)

    positions = np.empty((frames, len(columns), 3), np.float32)
    quaternions = np.empty((frames, len(columns), 4), np.float32)
    layout = FrameLayout(start, points=0, analog_values=frame_bytes // 4, scale=-1, frames=frames)
    for first, block in frame_blocks(path, header, layout):
        progress(first / frames, "Reading frames")
        rows = slice(first, first + len(block))
        poses = block.reshape(-1, ratio, count, _POSE)[:, 0, columns]
        positions[rows] = np.where(poses[..., _FLAG, None] < 0, np.nan, poses[..., _ORIGIN])
        quaternions[rows] = from_column_major(poses[..., _AXES])
    positions[np.isnan(quaternions[..., 0])] = np.nan

    names, warnings = [names[column] for column in columns], list[str]()
    to_metres(positions, names, [*map(metres_per, header.texts("POINT:UNITS")[:1])], warnings)
    clock = Clock(frame_rate(header), first_frame(header), declared)
    return assemble(path, names, positions, quaternions, clock, warnings)
