"""Qualisys QTM's MATLAB export: one struct, with lengths in millimetres."""

import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np

from movelab.core import Floats, Progress, ReadError, Recording
from movelab.core.analog import FileSignals, ForcePlate, RecordedSignal
from movelab.formats.recordings.clock import Clock, events_from_row_zero
from movelab.formats.recordings.other_tables import NotARecording
from movelab.formats.recordings.plates import Measured, force_plate, plate_axes
from movelab.formats.recordings.points import assemble, check_size, distinct, mark_gaps
from movelab.formats.recordings.qtm.qtm_tsv import skeleton_scale
from movelab.formats.recordings.rotations import from_column_major
from movelab.formats.recordings.units import MILLIMETRE, to_metres
from movelab.formats.text_files import reading, to_number

_Struct = dict[str, Any]
_HEADER_BYTES, _FIRST_BYTES, _TAG_BYTES, _COMPRESSED = 128, 1 << 13, 8, 15
_EXPORT = "In QTM choose File > Export > To MAT or To C3D, with 3D, 6D or skeleton data."


def is_qtm_mat(path: Path) -> bool:
    """Return whether a MATLAB file starts with a struct that has QTM's fields."""
    with suppress(OSError, zlib.error), path.open("rb") as file:
        start = file.read(_FIRST_BYTES)[_HEADER_BYTES:]
        if start[:1] == bytes([_COMPRESSED]):
            start = zlib.decompressobj().decompress(start[_TAG_BYTES:], _FIRST_BYTES)
        kinds = (b"Trajectories\0", b"RigidBodies\0", b"Skeletons\0")
        return b"FrameRate\0" in start and any(kind in start for kind in kinds)
    return False


def read_qtm_mat(path: Path, progress: Progress) -> Recording:
    """Return the labelled markers, or else skeletons, and the rigid bodies. Raises ReadError."""
    if not is_qtm_mat(path):
        cause = "This MATLAB file is not an export from QTM, or was saved again as version 7.3."
        raise NotARecording(path, cause, _EXPORT)
    progress(0, "Reading frames")
    with _struct_of(path) as qtm:
        said: list[str] = []
        parts = [*(list(_markers(qtm)) or _skeletons(path, qtm, said)), *_rigid_bodies(qtm)]
        if not parts:
            raise NotARecording(path, "The file holds no labelled positions.", _EXPORT)
        names = [name for own, _, _ in parts for name in own]
        check_size(path, len(parts[0][1]), len(names))
        positions = np.concatenate([places for _, places, _ in parts], 1, dtype=np.float32).copy()
        to_metres(positions, names, [MILLIMETRE], said)
        turns = np.concatenate([turns for _, _, turns in parts], 1, dtype=np.float32)
        clock = Clock(to_number(qtm["FrameRate"]), int(qtm.get("StartFrame", 1)))
        only_markers = np.isnan(turns).all()
        recording = assemble(path, names, positions, None if only_markers else turns, clock, said)
        timed = [(str(one["Label"]), float(one["Time"])) for one in _structs(qtm, "Events")]
    recording.events = events_from_row_zero(timed, recording)
    return recording


def mat_signals(path: Path, check: Callable[[], object]) -> FileSignals:
    """Return a file's signals. `check` raises ReadError if it is no longer the expected file."""
    check()
    with _struct_of(path) as qtm:
        names, channels = list[str](), list[RecordedSignal]()
        for board in _structs(qtm, "Analog"):
            if labels := _names(board.get("Labels", [])):
                names += labels
                units = chain(_names(board.get("Units", [])), repeat(""))
                rows, rate = np.reshape(board["Data"], (len(labels), -1)), float(board["Frequency"])
                loads = (partial(np.asarray, row, np.float32) for row in rows)
                channels += map(RecordedSignal, loads, repeat(rate), units)
        plates = enumerate(map(_plate, _structs(qtm, "Force")), 1)
        return FileSignals(
            analog=dict(zip(distinct(names, "Channel"), channels, strict=True)),
            plates={f"Force plate {number}": plate for number, plate in plates if plate},
        )


@contextmanager
def _struct_of(path: Path) -> Iterator[_Struct]:
    """Yield the file's struct. A field that is missing or has another shape is a ReadError."""
    from scipy.io import loadmat

    with (
        reading(path),
        path.open("rb") as file,
        warnings.catch_warnings(),
        np.errstate(all="ignore"),
    ):
        warnings.simplefilter("ignore")
        damaged = ReadError(path, "The file is damaged, or was changed after the export.", _EXPORT)
        try:
            variables = loadmat(file, simplify_cells=True).values()
        except Exception:  # SciPy raises a dozen kinds, and its messages can quote the file.
            raise damaged from None
        try:
            yield next(value for value in variables if isinstance(value, dict))
        except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration):
            raise damaged from None


def _structs(parent: object, field: str) -> list[_Struct]:
    """Return a field's structs. SciPy gives one alone without its list."""
    value = parent.get(field) if isinstance(parent, dict) else None
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, dict)]


def _names(value: Any) -> list[str]:
    return [name.strip() if isinstance(name, str) else "" for name in np.atleast_1d(value)]


def _by_frame(values: Any, items: int, size: int) -> Floats:
    """Return (items, size, frames) as (frames, items, size). SciPy drops axes of length 1."""
    values = np.asarray(values, np.float32)
    whole: Floats = values if values.ndim == 3 else values.reshape(items, size, -1)
    return whole.transpose(2, 0, 1)


def _markers(qtm: _Struct) -> Iterator[tuple[list[str], Floats, Floats]]:
    for labelled in _structs(qtm.get("Trajectories"), "Labeled"):
        if names := _names(labelled.get("Labels", [])):
            positions = _by_frame(labelled["Data"], len(names), 4)[..., :3].copy()
            mark_gaps(positions)
            yield names, positions, np.broadcast_to(np.nan, (len(positions), len(names), 4))


def _rigid_bodies(qtm: _Struct) -> Iterator[tuple[list[str], Floats, Floats]]:
    for bodies in _structs(qtm, "RigidBodies"):
        if names := _names(bodies.get("Name", [])):
            turns = from_column_major(_by_frame(bodies["Rotations"], len(names), 9))
            yield names, _by_frame(bodies["Positions"], len(names), 3), turns


def _skeletons(
    path: Path, qtm: _Struct, said: list[str]
) -> Iterator[tuple[list[str], Floats, Floats]]:
    skeletons = _structs(qtm, "Skeletons")
    for skeleton in skeletons:
        if str(skeleton.get("Reference")).lower() == "local":
            cause = "The skeleton's positions are local, and the file does not name the parents."
            raise ReadError(path, cause, "In QTM, export it again with the reference Global.")
        owner = f"{skeleton['SkeletonName']}:" * (len(skeletons) > 1)
        names = [owner + name for name in _names(skeleton["SegmentLabels"])]
        positions = np.reshape(skeleton["PositionData"], (3, len(names), -1)).T
        turns = np.reshape(skeleton["RotationData"], (4, len(names), -1)).T[..., [3, 0, 1, 2]]
        yield names, positions / skeleton_scale(str(skeleton.get("Scale")), said), turns


def _plate(plate: _Struct) -> ForcePlate | None:
    """QTM gives the force on the plate: on the plate's axes, with z down, or on the lab's."""
    # Other sensors of force, such as pedals, are listed here too.
    if np.size(plate.get("ForcePlateLocation", [])) != 12 or not np.size(plate.get("COP", [])):
        return None
    corners = np.reshape(plate["ForcePlateLocation"], (4, 3)) * MILLIMETRE
    force, moment, centre = (
        np.reshape(plate[key], (3, -1)).T for key in ("Force", "Moment", "COP")
    )
    # Old versions do not say which. A load is positive only on the plate's own z.
    in_lab = bool(plate.get("ForcePlateOrientation", np.nansum(force[:, 2]) < 0))
    measure = partial(_measured, corners, in_lab, -force, -moment, centre * MILLIMETRE)
    return force_plate(corners, measure, float(plate["Frequency"]))


def _measured(
    corners: Floats, in_lab: bool, force: Floats, moment: Floats, centre: Floats
) -> Measured:
    if in_lab:
        centre = centre - corners.mean(axis=0)
        force, moment, centre = (part @ plate_axes(corners).T for part in (force, moment, centre))
    # The stored moment can be about the sensors, which lie under the surface.
    tilting = np.cross(centre * [1, 1, 0], force)[:, :2]
    return force, np.column_stack([tilting, moment[:, 2]]), centre * [1, 1, 0]
