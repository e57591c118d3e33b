"""The chance of each class for each segment, from the graph, the summaries and the order.

The graph is best where a movement has close matches. Where it has none, the summaries are. The
labels decide further: each is left out in turn, and the mix that predicts them best is used.
"""

from collections.abc import Mapping
from itertools import product

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.core.arrays import ranks_in_groups
from movelab.kinematics.features.details import FINGERS, OBJECTS
from movelab.kinematics.vectors import length, mean_of_known
from movelab.learning.descriptions import NamedChannels
from movelab.learning.graph.segment_graph import SegmentGraph
from movelab.learning.naming.order import with_order
from movelab.learning.naming.regression import Regression, softmax
from movelab.learning.naming.spreading import Seeds, Spreading

# The graph has half its weight where neighbours lie this far apart (squared distance),
_LOOSE_SCALE = 0.4
# and where the closest label has this overlap.
_FAINT_OVERLAP = 0.3
_GRAPH_WEIGHT = 9.0
_SUMMARY_WEIGHT = 8.0
# The share of the summaries' weight that is lost where the graph has all of its own.
_SUMMARY_LOSS = 0.75

# The mixes that labels choose from. The first is used unless another is clearly better.
_GRAPH_FACTORS = (1.0, 0.2)
# The manner of a movement, the fingers and the objects each get one of these weights, or none.
_USUAL_DETAIL, _STRONG_DETAIL = 0.3, 1.5
# "Clearly": by this much in the log likelihood of the labels that are left out.
_CLEAR_GAIN = 1.0
# The regression takes time with the cube of this. Further labels act through the class means.
_MOST_EXAMPLES = 600
# A detail that varies less is noise.
_LEAST_DETAIL_SPREAD = 0.02


class SegmentPoints:
    """Each segment as a unit vector: its summary, and blocks of details that have a weight each."""

    def __init__(self, graph: SegmentGraph, details: NamedChannels) -> None:
        self.graph = graph
        self.blocks = [_standardised(graph.manner), *_detail_blocks(details)]
        self._last: tuple[list[float], Floats] | None = None

    def of(self, weights: Floats, rows: Ints | slice) -> Floats:
        """Return the (rows, d) vectors for these (blocks,) weights."""
        parts = [float(w) * block[rows] for block, w in zip(self.blocks, weights, strict=True) if w]
        if not parts:
            return self.graph.summary[rows]
        points = np.hstack([self.graph.summary[rows], *parts])
        points /= length(points).clip(1e-12)[:, None]
        return points

    def of_all(self, weights: Floats) -> Floats:
        """Return the vectors of all segments. They are kept, since the weights seldom change."""
        if self._last is None or self._last[0] != weights.tolist():
            self._last = weights.tolist(), self.of(weights, slice(None))
        return self._last[1]


class Votes:
    """What the labels say about every segment of a study.

    Args:
        previous: (segments,) the segment before each, or -1.
        examples: The class of each labelled segment. There is at least one.

    Attributes:
        chances: (segments, classes) in the order of `seeds.classes`. Each row adds up to 1.
        winners: (segments,) the column of the highest chance.
        graph_weights: (segments,) how far the graph was relied on, from 0 to 1.
        points: (segments, d) the unit vectors that the regression used.
        nearest: (segments,) their cosine with the nearest example of the winning class.
        kept: The examples that the regression used, as places in `seeds.rows`.
        left_out: (kept,) the column of the class that the regression gives each without its label.
    """

    def __init__(self, points: SegmentPoints, previous: Ints, examples: Mapping[int, int]) -> None:
        self.graph = graph = points.graph
        self.seeds = seeds = Seeds(graph, examples)
        self.spreading = spreading = Spreading(graph, seeds)
        self.kept = balanced_sample(seeds.targets, max(_MOST_EXAMPLES, len(seeds.classes)))
        scales = graph.anchor_graph.local_mean(graph.anchor_graph.scales)
        tight = 1 / (1 + (scales.clip(0, 100) / _LOOSE_SCALE) ** 4)
        reached = 1 / (1 + (_FAINT_OVERLAP / spreading.overlaps.max(axis=1).clip(1e-3)) ** 4)

        regression, detail_weights, factor = self._best_mix(points, tight)
        self.left_out = regression.left_out.argmax(axis=1)
        self.points = points.of_all(detail_weights)
        self.graph_weights = factor * graph.from_anchors(tight * reached)
        scores, nearest = regression.scores(self.points, seeds.rows, seeds.targets)
        scores = _mixed(graph.from_anchors(spreading.shares), scores, self.graph_weights)
        if not spreading.allowed.all():
            scores -= np.float32(30) * ~spreading.allowed[graph.anchors[:, 0]]
        chances = softmax(scores)
        chances[seeds.rows] = np.eye(len(seeds.classes))[seeds.targets]
        self.chances = with_order(chances, previous)
        self.winners = self.chances.argmax(axis=1)
        self.nearest = nearest[np.arange(len(nearest)), self.winners]

    def _best_mix(self, points: SegmentPoints, tight: Floats) -> tuple[Regression, Floats, float]:
        """Return the regression, the weights of its details, and a factor for the graph."""
        rows, targets = self.seeds.rows[self.kept], self.seeds.targets[self.kept]
        # The only label of a class cannot be predicted from the others.
        tested = np.flatnonzero(np.bincount(targets)[targets] > 1)
        count = len(points.blocks)
        choices = [np.full(count, _USUAL_DETAIL)]
        if len(tested):
            choices += [np.zeros(count), *(_STRONG_DETAIL * np.eye(count))]
        fitted = [(Regression(points.of(weights, rows), targets), weights) for weights in choices]
        shares = self.spreading.left_out(self.kept[tested])
        graph_weights = tight[self.graph.anchors[rows[tested], 0]]
        mixes, likelihoods = list(product(fitted, _GRAPH_FACTORS)), []
        for (regression, _), factor in mixes:
            chances = softmax(_mixed(shares, regression.left_out[tested], factor * graph_weights))
            # The floor keeps one wrong label from deciding.
            likelihoods.append(
                np.log(chances[np.arange(len(tested)), targets[tested]] + 0.05).sum()
            )
        likelihoods[0] += _CLEAR_GAIN
        (regression, weights), factor = mixes[int(np.argmax(likelihoods))]
        return regression, weights, factor


def balanced_sample(groups: Ints, count: int, last: Mask | None = None) -> Ints:
    """Return at most `count` ascending places in `groups`, as equally from each as possible.

    Within a group, the places marked in `last` are taken only after all others.
    """
    chance = np.random.default_rng(0).random(len(groups))
    order = np.lexsort((chance if last is None else chance + last, groups))
    return np.sort(order[np.argsort(ranks_in_groups(groups[order]), kind="stable")[:count]])


def _mixed(shares: Floats, scores: Floats, graph_weights: Floats) -> Floats:
    """Return (n, classes) log weights from the graph's shares and the regression's scores."""
    weights = graph_weights[:, None]
    return (
        _GRAPH_WEIGHT * weights * shares + _SUMMARY_WEIGHT * (1 - _SUMMARY_LOSS * weights) * scores
    )


def _detail_blocks(details: NamedChannels) -> list[Floats]:
    """Return (segments, d) for the fingers and for the objects, if there are any."""
    kinds = (
        [i for i, n in enumerate(details.names) if n.startswith(k)] for k in (FINGERS, OBJECTS)
    )
    return [_standardised(details.values[:, :, columns]) for columns in kinds if columns]


def _standardised(values: Floats) -> Floats:
    """Return (segments, d) in which all columns count equally, and a row's length is about 1."""
    values = values.reshape(len(values), -1)
    values = values - mean_of_known(values)
    spreads = np.sqrt(mean_of_known(values**2) + _LEAST_DETAIL_SPREAD**2)
    scaled = np.nan_to_num(values / spreads).clip(-5, 5) / np.sqrt(values.shape[1])
    return np.asarray(scaled, np.float32)
