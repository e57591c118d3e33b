"""The default classifier, which also learns from the segments that have no label."""

from dataclasses import dataclass

from movelab.core import Floats, Ints
from movelab.learning.classifiers.interface import Parameter, PreparedSegments, Training
from movelab.learning.naming.confidence import chances_of, confused_classes
from movelab.learning.naming.votes import Votes

PARAMETERS: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class GraphModel:
    """The result for every segment of the corpus. All arrays are (segments,).

    Attributes:
        known: The chance that the segment belongs to some class that has a label.
        confidence: The chance that its class in `classes` is right.
        confused: Pairs of classes that name the same movement.
    """

    classes: Ints
    known: Floats
    confidence: Floats
    confused: list[tuple[int, int]]

    def predict(self, indices: Ints) -> tuple[Ints, Floats]:
        """Return the class and the confidence (0 to 1) of these segments, each (segments,)."""
        return self.classes[indices], self.confidence[indices]


def train(corpus: PreparedSegments, training: Training) -> GraphModel:
    """Return the trained model. It uses all segments, so `scale_on` and `validation` are unused."""
    votes = Votes(corpus.points, corpus.previous, training.examples)
    return GraphModel(
        votes.seeds.classes[votes.winners], *chances_of(votes), confused_classes(votes)
    )
