"""What the three classifiers of Gutzeit (2021) share: scaled features, and prediction by chunks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from movelab.core import Floats, Ints, Progress
from movelab.kinematics.vectors import mean_of_known
from movelab.learning.batches import batches
from movelab.learning.classifiers.interface import PreparedSegments, Training
from movelab.learning.naming.regression import softmax

CHUNK = 1024
"""Segments scaled and scored at once, which bounds memory and the wait for a cancel."""

MOST_AVERAGED = 4096
"""The mean and the variance of the features come from at most this many segments."""

SMALLEST_RANGE = 1e-5
"""A channel that varies less holds only rounding noise, which scaling would enlarge."""

SHARPNESS = 10
"""A class's nearness falls with this power of the distance to its nearest example."""

FAMILIAR = 1.2
"""Confidence halves at this distance from a class's examples, in units of the data's spread."""


class Features:
    """The paper's features, each channel scaled to [0, 1] over the segments that may be seen.

    A value that a recording lacks becomes the mean at that step, which favours no class. Channels
    that are constant, or that no example has, are all zero.

    Attributes:
        mean: (steps, channels) mean of the scaled features.
        variance: (channels,) variance of the scaled features, over segments and steps.
        spread: Root mean square distance of a flattened segment from `mean`.
    """

    def __init__(self, corpus: PreparedSegments, training: Training) -> None:
        training.progress(0.0, "Scaling features")
        self._raw = raw = corpus.paper_features
        seen = raw if training.scale_on is None else raw[training.scale_on]
        # Over the segments first, which is several times faster than over both axes at once.
        self._lowest = np.nan_to_num(np.fmin.reduce(np.fmin.reduce(seen)))
        extent = np.nan_to_num(np.fmax.reduce(np.fmax.reduce(seen))) - self._lowest
        unknown = np.isnan(raw[list(training.examples)]).all(axis=(0, 1))
        self._gain = ((extent > SMALLEST_RANGE) & ~unknown) / np.maximum(extent, SMALLEST_RANGE)
        sample = seen[np.random.default_rng(0).permutation(len(seen))[:MOST_AVERAGED]]
        sample = (sample - self._lowest) * self._gain
        self.mean: Floats = np.nan_to_num(mean_of_known(sample)).astype(np.float32)
        within_steps = np.nan_to_num(mean_of_known((sample - self.mean) ** 2))
        self.variance: Floats = within_steps.mean(0) + self.mean.var(0)
        self.spread = float(np.sqrt(within_steps.sum()))

    def __getitem__(self, indices: Ints) -> Floats:
        """Return the scaled features, (segments, steps, channels) float32."""
        scaled: Floats = (self._raw[indices] - self._lowest) * self._gain
        np.copyto(scaled, self.mean, where=np.isnan(scaled))
        return scaled


def flattened(segments: Floats) -> Floats:
    """Return (segments, steps * channels) from (segments, steps, channels)."""
    return segments.reshape(len(segments), -1)


def nearness(distances: Floats) -> Floats:
    """Return (segments, classes) shares that add up to 1, from `Examples.distances` alone."""
    return softmax(-SHARPNESS * np.log(distances + 1e-6))


class Examples:
    """The labelled segments, ordered by class.

    Attributes:
        classes: The distinct classes, ascending.
        targets: Each example's position in `classes`.
        segments: (examples, steps, channels) scaled features.
    """

    def __init__(self, corpus: PreparedSegments, training: Training) -> None:
        given = np.array(sorted((label, index) for index, label in training.examples.items()))
        self.classes, self._firsts, self.targets = np.unique(
            given[:, 0], return_index=True, return_inverse=True
        )
        self.features = Features(corpus, training)
        self.segments = self.features[given[:, 1]]

    def distances(self, segments: Floats) -> Floats:
        """Return (segments, classes) distances to each class's nearest example, in `spread`s."""
        from sklearn.metrics.pairwise import euclidean_distances

        pairs = euclidean_distances(flattened(segments), flattened(self.segments))
        nearest: Floats = np.minimum.reduceat(pairs, self._firsts, axis=1).astype(float)
        return nearest / max(self.features.spread, SMALLEST_RANGE)


@dataclass(frozen=True)
class PaperModel:
    """A trained classifier of the paper.

    `shares` takes scaled segments and their `Examples.distances`, and returns each class's share,
    (segments, classes). A share can be high even for a movement that fits no class. So the
    confidence is high only if the chosen class's examples are also the nearest, and are near.
    """

    examples: Examples
    shares: Callable[[Floats, Floats], Floats]
    progress: Progress

    def predict(self, indices: Ints) -> tuple[Ints, Floats]:
        """Return the class and the confidence (0 to 1) of these segments, each (segments,)."""
        classes, confidence = np.zeros(len(indices), int), np.zeros(len(indices))
        for rows in batches(len(indices), CHUNK):
            self.progress(1.0, "Suggesting labels")
            segments = self.examples.features[np.asarray(indices)[rows]]
            distances = self.examples.distances(segments)
            shares = self.shares(segments, distances)
            best = np.arange(len(shares)), shares.argmax(axis=1)
            classes[rows] = self.examples.classes[best[1]]
            belief = (shares[best] + nearness(distances)[best]) / 2
            confidence[rows] = belief / (1 + (distances[best] / FAMILIAR) ** 4)
        return classes, confidence
