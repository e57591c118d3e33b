"""Which class tends to follow which, learned from all segments and used to settle close cases."""

import numpy as np

from movelab.core import Floats, Ints

_ROUNDS = 5
# No order is ever ruled out, so that a clear movement outweighs what usually comes next.
_FLOOR = 0.1


def with_order(chances: Floats, previous: Ints) -> Floats:
    """Return (segments, classes) chances that take each segment's neighbours into account.

    `chances` come from each segment's own movement. `previous` gives the segment before each, or
    -1. This is belief propagation along each recording, in turn with counting the pairs of
    classes. Where classes come in no particular order, the chances hardly change.
    """
    second = np.flatnonzero(previous >= 0)
    if not len(second):
        return chances
    # Classes come first here, since sums over a short last axis are many times slower.
    own, first = np.ascontiguousarray(chances.T), previous[second]
    # The pair that ends, and that begins, at each segment. The last "pair" stands for none.
    ending: Ints = np.full(len(previous), -1)
    beginning = ending.copy()
    ending[second] = beginning[first] = np.arange(len(second))
    firsts, before = own.take(first, 1), ending[first]
    seconds, after = own.take(second, 1), beginning[second]
    forward = np.ones((len(own), len(second) + 1), own.dtype)
    backward = forward.copy()
    # How much more often each pair of classes occurs than it would by chance.
    ratios = np.ones((len(own), len(own)), own.dtype)
    for _ in range(_ROUNDS):
        earlier = _as_shares(forward.take(before, 1), firsts)
        later = _as_shares(backward.take(after, 1), seconds)
        totals = np.einsum("cn,cn->n", ratios @ later, earlier)
        pairs = ratios * ((earlier / totals) @ later.T)
        by_chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / len(second)
        ratios = _FLOOR + (1 - _FLOOR) * (pairs + 1) / (by_chance + 1)
        np.matmul(ratios.T, earlier, out=forward[:, :-1])
        np.matmul(ratios, later, out=backward[:, :-1])
    own = _as_shares(forward.take(ending, 1), own)
    return _as_shares(backward.take(beginning, 1), own).T


def _as_shares(weights: Floats, factors: Floats) -> Floats:
    """Multiply (classes, n) weights in place, and let each column add up to 1."""
    weights *= factors
    weights /= weights.sum(axis=0)
    return weights
