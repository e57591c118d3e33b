"""How likely a suggestion is to be right.

It is the product of two chances: that the segment's class has a label at all, and that the leading
class is then the right one. Each is a logistic model of a few signs. The weights are those that
`python -m benchmarks.accuracy.fit_confidence` prints.
"""

from collections.abc import Mapping
from typing import Final, TypeAlias

import numpy as np

from movelab.core import Floats
from movelab.learning.graph.segment_graph import OUTLYING
from movelab.learning.naming.votes import Votes

Weights: TypeAlias = Mapping[str, float]

KNOWN_WEIGHTS: Final = {
    "constant": -3.09,
    "likeness": 4.84,
    "distance": -1.82,
    "size": -2.2,
    "alone": -1.02,
}
RIGHT_WEIGHTS: Final = {"constant": -0.53, "odds": 0.64, "lead": 0.42, "graph": 1.14}
# One label cannot show that its neighbourhood holds a single class. This is a rule, not fitted.
_SINGLE_LABEL_POWER = 1.5
# Two labels whose neighbourhoods overlap this much are on one kind of movement.
_SAME_MOVEMENT = 0.8
# With few segments a class, a neighbourhood also holds other classes. So a study needs this many,
# and two of the labelled segments must themselves be this alike (a cosine).
_LEAST_PER_CLASS, _LEAST_ALIKE = 4, 0.5


def confidence_signs(votes: Votes) -> dict[str, Floats]:
    """Return the signs by name, each (segments,). They concern each segment's leading class.

    Signs:
        likeness: How much the segment's neighbourhood overlaps that of the closest label.
        distance: The log distance to the nearest label of the class, in the summaries.
        size: How much larger the class has become than the others.
        alone: 1 while only one class has labels, and else 0.
        single: 1 if the class has only one label, and else 0.
        odds: The log odds of the class in the votes.
        lead: The log odds of the class in the graph, with all classes weighted equally.
        graph: How far the votes relied on the graph.
    """
    graph, seeds, spreading, winners = votes.graph, votes.seeds, votes.spreading, votes.winners
    overlaps, classes = spreading.overlaps, len(seeds.classes)
    # A class that is far larger than the others may have taken in one that has no label.
    leaders = spreading.shares.argmax(axis=1)
    sizes = np.bincount(leaders, overlaps[np.arange(len(leaders)), leaders], classes)
    excess = np.log(sizes / max(np.median(sizes), 1e-6) + 0.05).clip(0, 1.5)
    # A lead says little while there are few classes to lead.
    leads = _log_odds(spreading.plain_shares, 0.01) * (1 - 1 / classes)
    return {
        "likeness": graph.from_anchors(graph.anchor_graph.local_mean(overlaps**4), winners),
        "distance": np.log(1.05 - votes.nearest),
        "size": (excess / np.sqrt(seeds.labels)).astype(np.float32)[winners],
        "alone": np.full(len(winners), classes == 1, np.float32),
        "single": (seeds.labels == 1).astype(np.float32)[winners],
        "odds": _log_odds(votes.chances.max(axis=1), 0.001),
        "lead": graph.from_anchors(leads, winners),
        "graph": votes.graph_weights,
    }


def chances_of(votes: Votes) -> tuple[Floats, Floats]:
    """Return two (segments,) chances: that its class has a label, and that its winner is right."""
    graph, signs = votes.graph, confidence_signs(votes)
    # The signs are those of a segment's anchors, and say less the farther it is from them.
    typical = 0.5 ** ((graph.remoteness - 1).clip(0) / (OUTLYING - 1))
    known, right = chances_from(signs, KNOWN_WEIGHTS, RIGHT_WEIGHTS)
    trust = graph.from_anchors(votes.spreading.trust, votes.winners)
    return typical * known, (trust * typical * right).clip(0, 1)


def confused_classes(votes: Votes) -> list[tuple[int, int]]:
    """Return the pairs of classes that name the same movement, as a misspelt label does.

    All labels of one lie among those of the other, and do not predict each other.
    """
    seeds, pairs = votes.seeds, set()
    overlaps, targets = votes.spreading.overlaps[seeds.anchors], seeds.targets[votes.kept]
    if len(votes.points) < _LEAST_PER_CLASS * len(seeds.classes):
        return []
    points = votes.points[seeds.rows[votes.kept]]
    for own, name in enumerate(seeds.classes.tolist()):
        if seeds.labels[own] == 1 or np.mean(votes.left_out[targets == own] == own) <= 0.5:
            among = overlaps[seeds.owners == own].min(axis=0) > _SAME_MOVEMENT
            alike = (points @ points[targets == own].T).max(axis=1) > _LEAST_ALIKE
            others = set(seeds.classes[targets[alike & among[targets]]].tolist()) - {name}
            pairs |= {(min(name, other), max(name, other)) for other in others}
    return sorted(pairs)


def chances_from(
    signs: Mapping[str, Floats], known_weights: Weights, right_weights: Weights
) -> tuple[Floats, Floats]:
    """Return the two chances of `chances_of`, from the signs alone and with any weights."""
    known = logistic(known_weights, signs)
    powers = 1 + (_SINGLE_LABEL_POWER - 1) * signs["single"]
    return known, (known * logistic(right_weights, signs)) ** powers


def logistic(weights: Weights, signs: Mapping[str, Floats]) -> Floats:
    """Return chances from signs whose shapes broadcast. `weights` also has a "constant"."""
    terms = [weight * signs[name] for name, weight in weights.items() if name != "constant"]
    chances: Floats = 0.5 + 0.5 * np.tanh((weights["constant"] + sum(terms)) / 2)
    return chances


def _log_odds(shares: Floats, softness: float) -> Floats:
    odds: Floats = np.log((shares + softness) / (1 - shares.clip(0, 1) + softness))
    return odds
