"""The default classifier: labels spread along a graph of similar segments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from movelab.core import Floats, Ints
from movelab.learning.interface import Parameter, Training

if TYPE_CHECKING:
    from movelab.learning.corpus import Corpus

PARAMETERS: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Spread:
    classes: Ints
    confidence: Floats

    def predict(self, indices: Ints) -> tuple[Ints, Floats]:
        return self.classes[indices], self.confidence[indices]


def train(corpus: Corpus, training: Training) -> Spread:
    given = np.array(list(training.examples))
    classes = np.array(list(training.examples.values()))
    seeds = np.zeros((len(corpus), classes.max() + 1))
    seeds[given, classes] = 1
    scores = seeds
    for _ in range(30):
        scores = 0.9 * (corpus.links @ scores) + seeds
    scores = scores / (scores.sum(axis=0) + 1e-12)
    best = np.where(scores.any(axis=1), scores.argmax(axis=1), classes[0])
    return Spread(best, scores.max(axis=1) / (scores.sum(axis=1) + 1e-12))
