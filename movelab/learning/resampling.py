"""Bringing segments of any length to the same number of steps."""

import numpy as np

from movelab.core import Floats, Ints


def resampled(channels: Floats, starts: Ints, stops: Ints, steps: int) -> Floats:
    """(frames, channels) to (segments, steps, channels), by a Catmull-Rom spline.

    No row outside a segment is read. Steps in a gap are bridged from the segment's other steps, so
    that a channel of a segment is either whole or all NaN.
    """
    last = (stops - starts - 1)[:, None]
    place = last * np.linspace(0, 1, steps)
    row = place.astype(int)
    t = (place - row).astype(np.float32)[..., None]
    before, at, after, beyond = (
        channels[starts[:, None] + np.clip(row + shift, 0, last)].astype(np.float32)
        for shift in (-1, 0, 1, 2)
    )
    # At a segment's ends the missing neighbour continues the line.
    before = np.where((row == 0)[..., None], 2 * at - after, before)
    beyond = np.where((row + 2 > last)[..., None], 2 * after - at, beyond)
    cubic = 3 * (at - after) + beyond - before
    square = 2 * before - 5 * at + 4 * after - beyond
    return _bridged(at + 0.5 * t * (after - before + t * (square + t * cubic)))


def _bridged(values: Floats) -> Floats:
    missing = np.isnan(values)
    steps = np.arange(values.shape[1])
    for segment, channel in np.argwhere(missing.any(axis=1) & ~missing.all(axis=1)):
        seen = ~missing[segment, :, channel]
        values[segment, :, channel] = np.interp(steps, steps[seen], values[segment, seen, channel])
    return values
