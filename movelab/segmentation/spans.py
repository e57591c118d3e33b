"""Movements as an (n, 2) array of start and stop rows, in order; the rest is rest."""

from itertools import pairwise

import numpy as np

from movelab.core import Floats, Ints, Mask, Segment
from movelab.segmentation.motion import Motion
from movelab.segmentation.settings import Settings


def joined(spans: Ints, across: Mask) -> Ints:
    """With span i and span i + 1 made one wherever `across[i]`."""
    keep = np.ones(spans.shape, bool)
    keep[:-1, 1] = keep[1:, 0] = ~across
    return spans[keep].reshape(-1, 2)


def shifted(spans: Ints, motion: Motion, settings: Settings) -> Ints:
    """With the person's shifts, as far as they leave every segment a row and every gap alone."""
    seconds = np.tile([settings.start_shift, settings.stop_shift], (len(spans), 1))
    touching = spans[1:, 0] == spans[:-1, 1]
    seconds[1:, 0][touching] = seconds[:-1, 1][touching] = settings.join_shift
    if not seconds.any():
        return spans
    rows = np.union1d(spans, motion.seen)
    room = np.diff(rows, prepend=rows[0], append=rows[-1]) // 2 - 1
    at = np.searchsorted(rows, spans)
    shifts = np.clip(np.rint(seconds * motion.rate), -room[at].clip(0), room[at + 1].clip(0))
    return np.where(spans == motion.stretches(spans), spans, spans + shifts.astype(int))


def borders(spans: Ints, frames: int) -> Ints:
    """Every row at which a segment starts or stops, 0 and `frames` among them."""
    return np.union1d(spans, [0, frames])


def distances(rows: Ints, others: Ints) -> Ints:
    """From each row to the nearest of at least two sorted others."""
    after = np.searchsorted(others, rows).clip(1, len(others) - 1)
    nearest: Ints = np.minimum(np.abs(others[after] - rows), np.abs(rows - others[after - 1]))
    return nearest


def tiled(spans: Ints, rows: Ints, doubts: Floats) -> list[Segment]:
    """The movements and the rests between them, given their `borders` and the doubt of each."""
    rests = ~np.isin(rows, spans[:, 0])
    return [
        Segment(start, stop, rest, doubt)
        for (start, stop), rest, doubt in zip(
            pairwise(rows.tolist()), rests.tolist(), doubts.tolist(), strict=False
        )
    ]
