"""Recognising a recording in another export of it, which may have another crop or rate.

Frame numbers cannot be trusted for this, since exports may count from the crop. So a project
keeps a few samples of each recording, its anchors, and looks for them in the other file.
"""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from movelab.core import Floats, Ints, Recording

_ANCHORS = 64
_FEWEST_MATCHES = 4
_TOLERANCE_METRES = 0.003
_LEAST_SPREAD_METRES = 0.02
# The error that is left after turning and scaling one path onto another, as a share of its size.
_SAME_SHAPE = 0.02
# Anchors are stored in steps of 0.1 mm. Other trials meet a few of them by chance, at rest.
_DECIMALS, _FEWEST_MET = 4, 10


def anchors(recording: Recording, hand: str | None, filled: Ints) -> dict[str, Any]:
    """Return evenly spaced samples of the hand, or else of the point that moves most.

    `filled` is (2, n): the row and the point of each sample that was not seen. The result has the
    name of the "point", its "rows", and its "positions" in metres.
    """
    rows = np.unique(np.linspace(0, recording.frames - 1, _ANCHORS).astype(int))
    samples = recording.positions[rows].astype(float)
    metres = np.nansum(np.linalg.norm(np.diff(samples, axis=0), axis=2), axis=0)
    point = recording.point_names.index(hand) if hand else int(metres.argmax())
    seen = np.isfinite(samples[:, point, 0]) & ~np.isin(rows, filled[0, filled[1] == point])
    return {
        "point": recording.point_names[point],
        "rows": rows[seen].tolist(),
        "positions": samples[seen, point].round(_DECIMALS).tolist(),
    }


class AnchorIndex:
    """The anchors of many recordings, to find quickly those with which a file shares samples."""

    def __init__(self) -> None:
        self._keys: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))

    def add(self, key: int, known: dict[str, Any]) -> None:
        """Keep the anchors of the recording of that id."""
        if moves(known):
            for code in set(_codes(np.array(known["positions"])).tolist()):
                self._keys[known["point"]][code].append(key)

    def met_by(self, recording: Recording) -> Counter[int]:
        """Return by id how many of its anchors are among a recording's samples."""
        met: Counter[int] = Counter()
        for point in self._keys.keys() & set(recording.point_names):
            keys, column = self._keys[point], recording.point_names.index(point)
            codes = _codes(recording.positions[:, column]).tolist()
            met.update(key for code in keys.keys() & codes for key in keys[code])
        return met


def copy_shift(known: dict[str, Any], old_rate: float, new: Recording) -> float | None:
    """Return `time_shift` if the new file holds the anchors themselves, with the same noise.

    A robot that repeats its programme comes within the tolerance of `time_shift`, but not this.
    """
    if not moves(known) or known["point"] not in new.point_names:
        return None
    path, wanted = new.positions[:, new.point_names.index(known["point"])], known["positions"]
    # This first test is much quicker than the search.
    if (
        len(set(_codes(np.array(wanted)).tolist()).intersection(_codes(path).tolist()))
        < _FEWEST_MET
    ):
        return None
    if (shift := time_shift(known, old_rate, new)) is None:
        return None
    at = (np.array(known["rows"]) / old_rate + shift) * new.rate
    rows = np.rint(at).astype(int)
    on_a_row = (np.abs(at - rows) < 0.01) & (rows >= 0) & (rows < new.frames)
    errors = np.abs(path[rows[on_a_row]] - np.array(wanted)[on_a_row]).max(axis=1)
    return shift if len(errors) and np.median(errors) < 10**-_DECIMALS else None


def _codes(positions: Floats) -> Ints:
    """Return a number for each known position of (rows, 3), the same for equal anchors."""
    steps = np.rint(positions.astype(float) * 10**_DECIMALS)
    codes: Floats = steps @ [1, 1 << 17, 1 << 34]
    return codes[np.abs(codes) < 1 << 62].astype(np.int64)


def time_shift(known: dict[str, Any], old_rate: float, new: Recording) -> float | None:
    """Return the seconds to add to a time in the old file to get that moment in the new one.

    `known` holds the old file's anchors. The result is None unless they fit at just one place.
    """
    if known["point"] not in new.point_names or len(known["rows"]) < _FEWEST_MATCHES:
        return None
    path = new.positions[:, new.point_names.index(known["point"])].astype(float)
    new_times = np.arange(new.frames) / new.rate
    times, positions = np.array(known["rows"]) / old_rate, np.array(known["positions"])
    finest = max(old_rate, new.rate)
    shifts = np.arange(-round(times[-1] * finest), round(new_times[-1] * finest) + 1) / finest
    # Between the rows of a slower export, a fast hand strays from the straight line.
    bend = np.linalg.norm(np.diff(path, 2, axis=0, prepend=path[:1], append=path[-1:]), axis=1)
    tolerances = _TOLERANCE_METRES + np.nan_to_num(bend) / 4
    seen, matched, error = (np.zeros(len(shifts)) for _ in range(3))
    for time, position in zip(times, positions, strict=True):
        at = shifts + time
        offsets = [np.interp(at, new_times, axis, np.nan, np.nan) for axis in (path - position).T]
        distance = np.linalg.norm(offsets, axis=0)
        close = distance < np.interp(at, new_times, tolerances)
        seen += np.isfinite(distance)
        matched += close
        error += np.where(close, distance, 0)
    fitting = np.flatnonzero((matched >= _FEWEST_MATCHES) & (matched >= 0.9 * seen))
    # The most matches win. Among shifts that are about as good, the closest fit does.
    fitting = fitting[matched[fitting] >= 0.9 * matched[fitting].max(initial=0)]
    if not len(fitting) or np.ptp(shifts[fitting]) > 0.5:
        return None
    shift = float(shifts[fitting[np.argmin(error[fitting] / matched[fitting])]])
    shared = positions[(times + shift >= 0) & (times + shift <= new_times[-1] + 1e-9)]
    # A hand at rest would match at any shift.
    return shift if np.ptp(shared, axis=0).max() > _LEAST_SPREAD_METRES else None


def moves(known: dict[str, Any]) -> bool:
    """Return whether anchors lie far enough apart to tell one recording from another."""
    return bool(known["rows"]) and np.ptp(known["positions"], axis=0).max() > _LEAST_SPREAD_METRES


def same_path_shift(
    known: dict[str, Any], old_rate: float, new: Recording, rows_off: int, any_axes: bool
) -> float | None:
    """Return the seconds by which a point of `new` passes the anchors late, within `rows_off`.

    With `any_axes`, its path may be moved, turned and scaled, if it has a shape to recognise.
    """
    times, wanted = np.array(known["rows"]) / old_rate, np.array(known["positions"])
    row_seconds = 1 / max(old_rate, new.rate)
    reach = round(rows_off / min(old_rate, new.rate) / row_seconds)
    misfits = {}
    for shift in sorted(range(-reach, reach + 1), key=abs):
        at = (times + shift * row_seconds) * new.rate
        rows, shares = np.floor(at).astype(int), at[:, None, None] % 1
        paths = (1 - shares) * new.positions[rows.clip(0, new.frames - 1)]
        paths += shares * new.positions[(rows + 1).clip(0, new.frames - 1)]
        inside = (at >= 0) & (at <= new.frames - 1) & np.isfinite(paths).any(axis=(1, 2))
        if inside.sum() < _FEWEST_MATCHES:
            continue
        paths = paths[inside][:, np.isfinite(paths[inside]).all(axis=(0, 2))]
        # A third of the tolerance, since two trials of standing still can be that close.
        distances = np.linalg.norm(paths - wanted[inside, None], axis=2)
        if (np.quantile(distances, 0.9, axis=0) < _TOLERANCE_METRES / 3).any():
            return shift * row_seconds
        if any_axes:
            misfits[shift * row_seconds] = _misfit(wanted[inside], paths)
    best = min(misfits, key=misfits.__getitem__, default=None)
    return best if best is not None and misfits[best] < _SAME_SHAPE**2 else None


def _misfit(wanted: Floats, paths: Floats) -> float:
    """Return the squared error, as a share, of the (rows, points, 3) path that fits best."""
    wanted, paths = wanted - wanted.mean(axis=0), paths - paths.mean(axis=0)
    if np.ptp(wanted, axis=0).max() < _LEAST_SPREAD_METRES:
        return 1.0
    # Procrustes analysis: the best fit follows from the singular values alone.
    fit = np.linalg.svd(np.einsum("ri,rpj->pij", wanted, paths), compute_uv=False).sum(axis=1)
    sizes = np.square(wanted).sum() * np.square(paths).sum(axis=(0, 2))
    return float(1 - (fit[sizes > 0] ** 2 / sizes[sizes > 0]).max(initial=0))
