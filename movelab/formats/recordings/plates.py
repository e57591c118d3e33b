"""From what a force plate measures on its own axes to the lab's axes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from movelab.core import Floats
from movelab.core.analog import ForcePlate, RecordedSignal

# With less, the centre of pressure is noise that is divided by almost nothing.
LEAST_NEWTONS = 10.0
_KINDS = (("N", "force"), ("Nm", "moment"), ("m", "centre of pressure"))

Measured = tuple[Floats, Floats, Floats]
"""Force in N, moment in Nm and centre of pressure in m, each (samples, 3) on the plate's axes.

The last two count from the middle of the plate's surface.
"""


def force_plate(corners: Floats, measure: Callable[[], Measured], rate: float) -> ForcePlate | None:
    """Return a plate, or None if its (4, 3) `corners`, in metres, do not span a surface.

    `measure` is called when values are first used.
    """
    if not np.isfinite(axes := plate_axes(corners)).all():
        return None
    in_lab = partial(_in_lab, measure, axes, corners.mean(axis=0))
    signals = (
        RecordedSignal(partial(in_lab, index), rate, unit, kind)
        for index, (unit, kind) in enumerate(_KINDS)
    )
    return ForcePlate(corners, *signals)


def plate_axes(corners: Floats) -> Floats:
    """Return a plate's own x, y and z as rows. Corner 0 lies at +x and +y, and corner 1 at -x."""
    with np.errstate(all="ignore"):
        x = corners[0] - corners[1]
        z = np.cross(x, corners[0] - corners[3])
        return np.array([axis / np.linalg.norm(axis) for axis in (x, np.cross(z, x), z)])


def centre_of_pressure(force: Floats, moment: Floats) -> Floats:
    """Return the point of the surface about which only a moment round the plate's z is left."""
    return np.column_stack([-moment[:, 1], moment[:, 0], 0 * moment[:, 2]]) / force[:, 2:]


def _in_lab(measure: Callable[[], Measured], axes: Floats, middle: Floats, index: int) -> Floats:
    with np.errstate(all="ignore"):
        force, moment, centre = measure()
        centre = np.where(np.abs(force[:, 2:]) < LEAST_NEWTONS, np.nan, centre)
        return (force @ axes, moment @ axes, centre @ axes + middle)[index].astype(np.float32)
