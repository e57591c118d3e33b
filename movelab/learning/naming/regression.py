"""Class scores from the summaries of the segments, by kernel ridge regression.

A score is about 1 for a segment that is like a class's examples, and about 0 for others.
"""

import numpy as np

from movelab.core import Floats, Ints, silent
from movelab.learning.batches import fill_in_threads

_RIDGE = 0.2
_MEAN_RIDGE = 0.3
_ROUNDS = 4
_SHARPNESS = 10
# With this many labels per class, the unlabelled segments have half their first influence.
_MANY_LABELS = 10
# The mean of a class is taken from about this many points of the whole study.
_MOST_AVERAGED = 10_000
_PAIRS_AT_ONCE = 400_000  # Their cosines fit into the processor's cache.


def softmax(scores: Floats) -> Floats:
    """Return each row of log weights as shares that add up to 1."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=1, keepdims=True)
    return shares


class Regression:
    """Scores that are fitted to some examples.

    Args:
        examples: (examples, d) unit vectors.
        targets: (examples,) their classes, counted from 0. Every class has an example.

    Attributes:
        left_out: (examples, classes) the scores that each example gets from the others.
    """

    def __init__(self, examples: Floats, targets: Ints) -> None:
        self._examples, self._targets = examples, targets
        wanted = np.eye(targets.max() + 1)[targets]
        wanted -= wanted.mean(axis=0)
        inverse = np.linalg.inv(np.exp(examples @ examples.T - 1) + _RIDGE * np.eye(len(examples)))
        self._weights = (inverse @ wanted).astype(np.float32)
        self.left_out: Floats = wanted - self._weights / inverse.diagonal()[:, None]

    def scores(self, points: Floats, rows: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """Return the scores of a study's unit vectors, and their cosine with the nearest example.

        Both are (points, classes). `rows` are the labelled points, and `targets` their classes.
        """
        count = self._weights.shape[1]
        # Classes come first in memory, since sums over a short last axis are many times slower.
        first, nearest = np.empty((2, count, len(points)), np.float32)

        order = self._targets.argsort(kind="stable")
        examples, weights = self._examples[order], self._weights[order].T / np.float32(np.e)
        borders = np.bincount(self._targets).cumsum()[:-1]

        def compare(batch: slice) -> None:
            cosines = examples @ points[batch].T
            nearest[:, batch] = [own.max(axis=0) for own in np.split(cosines, borders)]
            first[:, batch] = weights @ np.exp(cosines, out=cosines)

        fill_in_threads(compare, len(points), max(_PAIRS_AT_ONCE // len(examples), 1), silent, "")
        # One example is a poor guide to the middle of its class. So the scores are mixed with
        # ones from the mean of all points that each class attracts.
        influence = 0.5 / (1 + (len(rows) / count - 1) / _MANY_LABELS)
        first *= 1 - influence
        given = np.full(len(points), -1)
        given[rows] = targets
        drawn = np.random.default_rng(0).random(len(points)) < _MOST_AVERAGED / len(points)
        sample, own, given = points[drawn], first.compress(drawn, 1), given[drawn]
        scores, identity = own / (1 - influence), np.eye(count, dtype=np.float32)
        for _ in range(_ROUNDS):
            members = softmax(_SHARPNESS * scores.T)
            members[given >= 0] = identity[given[given >= 0]]
            means = members.T @ sample / members.sum(axis=0)[:, None]
            solved = influence * np.linalg.solve(means @ means.T + _MEAN_RIDGE * identity, means)
            scores = own + solved @ sample.T
        return (first + solved @ points.T).T, nearest.T
