"""Bringing segments of any length to the same number of steps."""

import numpy as np

from movelab.core import Floats
from movelab.kinematics import bridged

STEPS = 25


def resampled(channels: Floats, ends: Floats, steps: int = STEPS) -> Floats:
    """Return (segments, steps, channels) from (frames, channels), by a Catmull-Rom spline.

    `ends` is (segments, 2): each one's first and last row, which may be fractions. Steps in a gap
    are filled from the segment's other steps, so that a channel is either whole or all NaN.
    """
    places = np.linspace(ends[:, 0], ends[:, 1], steps, axis=1).clip(0, len(channels) - 1)
    rows = places.astype(int)
    t = (places - rows).astype(np.float32)
    weights = (
        np.stack(
            [
                ((2 - t) * t - 1) * t,
                (3 * t - 5) * t * t + 2,
                ((4 - 3 * t) * t + 1) * t,
                (t - 1) * t * t,
            ],
            axis=-1,
        )
        / 2
    )
    # Beyond the first and the last row, the line through their neighbours goes on.
    before = 2 * channels[:1] - channels[min(1, len(channels) - 1)]
    after = 2 * channels[-1:] - channels[max(len(channels) - 2, 0)]
    padded = np.concatenate([before, channels, after, after], dtype=np.float32)
    neighbours = padded.take(rows[..., None] + np.arange(4), axis=0)
    values: Floats = np.einsum("nsk,nskc->nsc", weights, neighbours)
    if np.isnan(padded).any():
        values[:] = bridged(values.swapaxes(0, 1)).swapaxes(0, 1)
    return values
