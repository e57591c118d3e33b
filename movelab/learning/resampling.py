"""Bringing segments of any length to the same number of steps."""

import numpy as np

from movelab.core import Floats, Ints

STEPS = 25


def resampled(channels: Floats, starts: Ints, stops: Ints, steps: int = STEPS) -> Floats:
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
    segments, channels = np.nonzero(missing.any(axis=1) & ~missing.all(axis=1))
    if len(segments):
        rows, lost = values[segments, :, channels], missing[segments, :, channels]
        steps = np.arange(rows.shape[1])
        before = np.maximum.accumulate(np.where(lost, -1, steps), axis=1)
        after = np.minimum.accumulate(np.where(lost, len(steps), steps)[:, ::-1], axis=1)[:, ::-1]
        before = np.where(before < 0, after, before)
        after = np.where(after == len(steps), before, after)
        low, high = (np.take_along_axis(rows, ends, axis=1) for ends in (before, after))
        share = (steps - before) / np.maximum(after - before, 1)
        values[segments, :, channels] = low + share * (high - low)
    return values
