"""The paper's k nearest neighbours: all channels as one vector, compared by Euclidean distance."""

import numpy as np

from movelab.core import Floats
from movelab.learning.classifiers.interface import Model, Parameter, PreparedSegments, Training
from movelab.learning.classifiers.paper import Examples, PaperModel, flattened, nearness

PARAMETERS: tuple[Parameter, ...] = (Parameter("k", "Neighbours", 1, 1, 50),)


def train(corpus: PreparedSegments, training: Training) -> Model:
    """Return a model in which the k nearest examples vote. In a tie, the nearest class wins."""
    from sklearn.neighbors import NearestNeighbors

    k = min(training.parameters["k"], len(training.examples))
    examples = Examples(corpus, training)
    if k == 1:
        # The nearest class is known already, which halves the work.
        return PaperModel(examples, lambda _, distances: nearness(distances), training.progress)
    neighbours = NearestNeighbors(n_neighbors=k, algorithm="brute")
    neighbours.fit(flattened(examples.segments))
    one_hot = np.eye(len(examples.classes), dtype=int)[examples.targets]

    def shares(segments: Floats, distances: Floats) -> Floats:
        votes = neighbours.kneighbors_graph(flattened(segments)) @ one_hot
        tied = votes == votes.max(axis=1, keepdims=True)
        winner = np.where(tied, distances, np.inf).argmin(axis=1)
        won = np.arange(votes.shape[1]) == winner[:, None]
        # A few votes are a poor measure of doubt, so the winner's share comes from the distances.
        return np.where(won, nearness(distances), 0.0)

    return PaperModel(examples, shares, training.progress)
