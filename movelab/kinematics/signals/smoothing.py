"""Smoothing and differentiation that never reach across a gap."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from movelab.core import Floats, runs

# Passes voluntary movement, which lies below about 5 Hz.
SMOOTHING_SECONDS = 0.025


def smoothed(values: Floats, rate: float, seconds: float = SMOOTHING_SECONDS) -> Floats:
    """Return values smoothed along axis 0, by a Gaussian of standard deviation `seconds`.

    NaN stays NaN, and each stretch between gaps is smoothed by itself. A stretch keeps its slope
    up to its ends, so a movement that is cut off does not seem to slow down.
    """
    sigma = seconds * rate
    columns = np.asfortranarray(values, np.result_type(values.dtype, np.float32))
    columns = columns.reshape(len(values), values[:1].size, order="F")
    known = np.isfinite(columns)
    if known.all():
        return _filtered(columns, sigma).reshape(values.shape, order="F")
    result = np.full_like(columns, np.nan)
    alike: dict[bytes, list[int]] = {}
    for column in range(columns.shape[1]):
        alike.setdefault(known[:, column].tobytes(), []).append(column)
    for group in alike.values():
        for start, stop in runs(known[:, group[0]]):
            result[start:stop, group] = _filtered(columns[start:stop, group], sigma)
    return result.reshape(values.shape, order="F")


def derivative(values: Floats, rate: float) -> Floats:
    """Return the change per second along axis 0. It is one-sided beside a gap or an end."""
    if len(values) < 2:
        return values * 0
    steps = (values[1:] - values[:-1]) * rate
    result = np.concatenate([steps[:1], (steps[1:] + steps[:-1]) / 2, steps[-1:]])
    if np.isnan(steps).any():
        result[1:] = np.where(np.isnan(result[1:]), steps, result[1:])
        result[:-1] = np.where(np.isnan(result[:-1]), steps, result[:-1])
    return result


def _filtered(columns: Floats, sigma: float) -> Floats:
    """Return (frames, n) smoothed by a Gaussian of `sigma` rows. SciPy's has no such ends."""
    reach = min(int(3 * sigma + 0.5), len(columns) - 1)
    if reach < 1:
        return columns.copy()
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2).astype(columns.dtype)
    before = 2 * columns[0] - columns[reach:0:-1]
    after = 2 * columns[-1] - columns[::-1][1 : reach + 1]
    windows = sliding_window_view(np.concatenate([before, columns, after]), len(weights), axis=0)
    result: Floats = np.einsum("fck,k->fc", windows, weights / weights.sum())
    return result
