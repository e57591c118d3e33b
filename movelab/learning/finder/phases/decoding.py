"""From the chances of each frame to the best set of segments that do not overlap."""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np

from movelab.core import Floats, Ints

PHASES: Final = 6
"""Each action is divided into this many equal parts."""

# Added to chances before their logarithm, so that one frame cannot rule out an action.
_FLOOR = 0.01
# A network spreads its chance over neighbouring phases, so the right one gets about 1 / this.
_PHASE_SPREAD = 2.5
# Until examples show otherwise, the logarithm of a class's duration has this deviation.
_USUAL_SPREAD = 0.3
_FARTHEST_SPREADS = 2.8
_DURATION_COST, _SEGMENT_COST = 2.0, 2.0
_LENGTH_STEP = 0.1
_RUN_FRAMES = 1000


@dataclass(frozen=True)
class Durations:
    """Each class's length in frames, as the (classes,) mean and deviation of its logarithm."""

    means: Floats
    spreads: Floats

    @classmethod
    def of(cls, examples: Floats, taught: "Durations | None" = None) -> Self:
        """Return the durations of (n, 3) segments. Every class has one, or is one of `taught`."""
        classes, logs = examples[:, 2].astype(int), np.log(np.diff(examples[:, :2])[:, 0].clip(2))
        if taught:  # What was taught counts as much as six examples.
            classes = np.append(classes, np.arange(len(taught.means)).repeat(6))
            logs = np.append(logs, taught.means[:, None] + np.outer(taught.spreads, [-1, 1] * 3))
        counts = np.bincount(classes)
        means = np.bincount(classes, logs) / counts
        squares = np.bincount(classes, (logs - means[classes]) ** 2)
        # A class with few examples is taken to vary as the others do.
        pooled = (squares.sum() + 3 * _USUAL_SPREAD**2) / (len(logs) - len(counts) + 3)
        variances = (squares + 3 * pooled) / (counts + 2) * (1 + 1 / counts)
        return cls(means, np.sqrt(variances).clip(0.15, 0.8))

    def costs(self) -> tuple[Ints, Floats]:
        """Return the (lengths,) to try, and (classes, lengths) what a segment must gain."""
        longest = (self.means + _FARTHEST_SPREADS * self.spreads).max()
        lengths = np.unique(np.exp(np.arange(np.log(2), longest, _LENGTH_STEP)).round().astype(int))
        apart = np.abs(np.log(lengths) - self.means[:, None]) / self.spreads[:, None]
        # A long action gathers its evidence from more frames, which say much the same.
        costs = (_SEGMENT_COST + _DURATION_COST * apart**2) * np.sqrt(
            np.exp(self.means[:, None]) / 20
        )
        costs[apart > _FARTHEST_SPREADS] = np.inf
        tried = np.isfinite(costs).any(axis=0)
        return lengths[tried], costs[:, tried].astype(np.float32)


def best_segments(chances: Floats, runs: Ints, durations: Durations, bias: float) -> Floats:
    """Return (n, 3) start, stop and class of the segments with the highest total gain, sorted.

    A segment gains the log odds of each phase in that part of it, less the cost of its length.

    Args:
        chances: (classes * PHASES + 1, frames). The last is the background's.
        runs: (m, 2) start and stop of the stretches to search. No segment leaves its stretch.
        bias: Log odds in favour of the actions.
    """
    lengths, costs = durations.costs()
    if not len(runs) or np.diff(runs).max() < lengths[0]:
        return np.zeros((0, 3))
    # Only the searched frames are kept, end to end.
    runs = _shortened(runs, chances, max(_RUN_FRAMES, 5 * lengths[-1]))
    sizes = runs[:, 1] - runs[:, 0]
    starts = np.cumsum(sizes) - sizes
    frames = np.repeat(runs[:, 0] - starts, sizes) + np.arange(sizes.sum())
    terms, count = _edge_terms(chances[:, frames], bias), len(frames)
    edges = np.rint(np.outer(lengths, np.arange(PHASES + 1) / PHASES)).astype(int)

    gains = np.full((len(lengths), count + 1), -np.inf, np.float32)
    for label, index in np.argwhere(np.isfinite(costs) & (lengths <= sizes.max())).tolist():
        best = gains[index, lengths[index] :]
        total = terms[label, 0, : len(best)] - costs[label, index]
        for phase, edge in enumerate(edges[index, 1:].tolist(), 1):
            total += terms[label, phase, edge : edge + len(best)]
        np.maximum(best, total, out=best)

    stops, chosen = _best_path(np.ascontiguousarray(gains.T), lengths, starts, sizes).T
    begins = stops - lengths[chosen]
    totals = terms[:, np.arange(PHASES + 1), begins[:, None] + edges[chosen]].sum(axis=2)
    classes = (totals - costs[:, chosen]).argmax(axis=0)
    return np.column_stack([frames[begins], frames[stops - 1] + 1, classes]).astype(float)


def exact_borders(chances: Floats, segments: Floats) -> Floats:
    """Return sorted segments with each border moved by up to half a frame.

    It goes to where the odds of the first or last phases are even. A shared border stays shared.
    """
    classes, last = segments[:, 2:].astype(int), chances.shape[1] - 1
    exact = segments.copy()
    for side, phases in enumerate(np.split(np.arange(PHASES), 2)):
        frames = (segments[:, side].astype(int) + np.array([[-1], [0]])).clip(0, last)
        own = chances[classes * PHASES + phases, frames[..., None]].sum(axis=2).clip(0.01, 0.99)
        before, after = np.log(own / (1 - own)) * (1 - 2 * side)
        exact[:, side] += (-before / np.maximum(after - before, 0.1) - 0.5).clip(-0.5, 0.5)
    shared = np.flatnonzero(segments[1:, 0] == segments[:-1, 1])
    exact[shared, 1] = exact[shared + 1, 0] = (exact[shared, 1] + exact[shared + 1, 0]) / 2
    return exact


def exact_middles(chances: Floats, segments: Floats, length: float) -> Floats:
    """Return (n,) the middles of segments of one class, whose true length in frames is known.

    Each frame near the middle tells from its phases how far away that is.
    """
    frames = segments[:, :2].mean(axis=1, keepdims=True) + np.linspace(-0.25, 0.25, 7) * length
    frames = frames.astype(int).clip(0, chances.shape[1] - 1)
    own = chances[:PHASES, frames] + 1e-9
    shares = np.tensordot((np.arange(PHASES) + 0.5) / PHASES, own, 1) / own.sum(axis=0)
    votes = frames + 0.5 - (shares - 0.5) * length
    middles: Floats = np.average(votes, axis=1, weights=own.sum(axis=0))
    return middles


def _shortened(runs: Ints, chances: Floats, size: int) -> Ints:
    """Cut long runs where an action is least likely to go on. Many short ones are solved sooner."""
    parts = []
    for start, stop in runs.tolist():
        while stop - start > 2 * size:
            here = chances[:, start + size : start + 2 * size]
            ending = here[PHASES - 1 :: PHASES, :-1].sum(axis=0) + here[-1, :-1]
            cut = start + size + 1 + int((ending * here[::PHASES, 1:].sum(axis=0)).argmax())
            parts.append((start, cut))
            start = cut
        parts.append((start, stop))
    return np.array(parts)


def _edge_terms(chances: Floats, bias: float) -> Floats:
    """Return (classes, PHASES + 1, frames + 1). A segment gains one term at each phase's edge."""
    background = chances[-1] * np.float32(np.exp(-bias))
    total = 1 - chances[-1] + background
    own = chances[:-1].reshape(-1, PHASES, len(total))
    odds = np.minimum(own * _PHASE_SPREAD, own.sum(axis=1, keepdims=True)) + _FLOOR * total
    np.log(odds / (background + _FLOOR * total), out=odds)
    terms = np.zeros((len(odds), PHASES + 1, len(total) + 1), np.float32)
    np.cumsum(odds, axis=2, out=terms[:, 1:, 1:])
    for phase in range(PHASES):
        terms[:, phase] -= terms[:, phase + 1]
    return terms


def _best_path(gains: Floats, lengths: Ints, starts: Ints, sizes: Ints) -> Ints:
    """Return (n, 2) stop and place in `lengths`, from (stops, lengths) gains.

    The stretches, which have these starts and sizes, are solved side by side.
    """
    order = np.argsort(-sizes, kind="stable")
    starts, sizes = starts[order], sizes[order]
    steps = np.arange(sizes[0] + 1)
    going = np.searchsorted(-sizes, -steps, side="right").tolist()
    fitting = np.searchsorted(lengths, steps, side="right").tolist()
    # best[t] is the highest total of a stretch's first t frames.
    best = np.zeros((len(steps), len(sizes)), np.float32)
    for step in range(lengths[0], len(steps)):
        count, some = going[step], fitting[step]
        totals = gains[starts[:count] + step, :some] + best[step - lengths[:some], :count].T
        np.maximum(totals.max(axis=1), best[step - 1, :count], out=best[step, :count])
    last_rise = np.maximum.accumulate((np.diff(best, axis=0, prepend=0) > 0) * steps[:, None])
    found = []
    for run, start in enumerate(starts.tolist()):
        stop = last_rise[sizes[run], run]
        while stop:
            some = fitting[stop]
            index = (gains[start + stop, :some] + best[stop - lengths[:some], run]).argmax()
            found.append((start + stop, index))
            stop = last_rise[stop - lengths[index], run]
    return np.array(sorted(found), int).reshape(-1, 2)
