"""The paper's LSTM: one layer and a dense softmax, trained on cross entropy with early stopping.

On a few examples the plain network stays near chance. So its inputs are centred, its outputs are
pooled over time, and it makes a minimum number of updates before it may stop.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from movelab.core import Floats, Ints, Mask, Progress
from movelab.learning.batches import batches
from movelab.learning.classifiers.interface import Model, Parameter, PreparedSegments, Training
from movelab.learning.classifiers.paper import CHUNK, Examples, PaperModel
from movelab.learning.naming.regression import softmax
from movelab.learning.torch_steps import adam_steps, one_torch_thread

if TYPE_CHECKING:
    from torch import Tensor

PARAMETERS: tuple[Parameter, ...] = (
    Parameter("cells", "Cells", 50, 1, 256),
    Parameter("batch", "Batch size", 16, 1, 512),
    Parameter("patience", "Patience (epochs)", 10, 1, 100),
)

LEARNING_RATE = 0.005
INPUT_DEVIATION = 2
TIME_PARTS = 5
"""Outputs are averaged within this many equal parts of the time. One part would lose the order."""
TEMPERATURE = 1.5
"""A network that has memorised a few examples is too sure, so its scores are divided by this."""
FEWEST_UPDATES = 100
MOST_EPOCHS = 500
LOSS_GAIN = 0.01
"""Without validation, an epoch counts as a gain if the training loss falls by this much."""
HOLD_OUT_FROM = 5
"""Once every class has this many labels, one in this many is held out for early stopping."""


class LstmNetwork:
    """Maps scaled segments (n, steps, channels) to log weights (n, classes)."""

    def __init__(self, examples: Examples, cells: int, seed: int) -> None:
        import torch

        features = examples.features
        self._mean = features.mean.mean(axis=0)
        # One factor for all channels, which keeps the paper's weighting of them.
        self._gain = INPUT_DEVIATION / max(float(np.sqrt(features.variance.mean())), 1e-3)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self._lstm = torch.nn.LSTM(len(self._mean), cells, batch_first=True)
            self._dense = torch.nn.Linear(TIME_PARTS * cells, len(examples.classes))
        # Random output weights would have more effect than one example per class.
        for weight in self._dense.parameters():
            torch.nn.init.zeros_(weight)
        # With a short memory at first, each time part describes only its own part of the movement.
        forget_gate = self._lstm.get_parameter("bias_ih_l0").data[cells : 2 * cells]
        forget_gate -= 1
        self.weights = [*self._lstm.parameters(), *self._dense.parameters()]

    def __call__(self, segments: Floats) -> Tensor:
        """Return (n, classes) log weights for (n, steps, channels)."""
        import torch

        outputs, _ = self._lstm(torch.from_numpy((segments - self._mean) * self._gain))
        pooled = outputs.unflatten(1, (TIME_PARTS, -1)).mean(dim=2)
        scores: Tensor = self._dense(pooled.flatten(1))
        return scores

    def shares(self, segments: Floats, _distances: Floats | None = None) -> Floats:
        """Return (n, classes) shares that add up to 1."""
        import torch

        with torch.no_grad(), one_torch_thread():
            return softmax(self(segments).numpy() / TEMPERATURE)

    def accuracy(self, segments: Floats, targets: Ints) -> float:
        """Return the share of these segments that get their right class."""
        parts = [self.shares(segments[rows]) for rows in batches(len(targets), CHUNK)]
        return float(np.mean(np.concatenate(parts).argmax(axis=1) == targets))


def train(corpus: PreparedSegments, training: Training) -> Model:
    """Return a model that holds the trained network."""
    examples, chosen = Examples(corpus, training), training.parameters
    rng = np.random.default_rng(training.seed)
    trained_on = examples.segments, examples.targets
    if training.validation:
        indices, classes = np.array(sorted(training.validation.items())).T
        known = np.isin(classes, examples.classes)
        validation = (
            examples.features[indices[known]],
            examples.classes.searchsorted(classes[known]),
        )
    else:
        held = _held_out(examples.targets, rng)
        validation = trained_on[0][held], trained_on[1][held]
        trained_on = trained_on[0][~held], trained_on[1][~held]

    network = LstmNetwork(examples, chosen["cells"], training.seed)
    if len(examples.classes) > 1:
        with one_torch_thread():
            epochs = _epochs(network, *trained_on, chosen["batch"], rng, training.progress)
            _stop_early(network, epochs, validation, chosen["patience"])
    return PaperModel(examples, network.shares, training.progress)


def _held_out(targets: Ints, rng: np.random.Generator) -> Mask:
    held = np.zeros(len(targets), bool)
    sizes = np.bincount(targets)
    if sizes.min() >= HOLD_OUT_FROM:
        for target, size in enumerate(sizes):
            held[rng.permutation(np.flatnonzero(targets == target))[: size // HOLD_OUT_FROM]] = True
    return held


def _epochs(
    network: LstmNetwork,
    segments: Floats,
    targets: Ints,
    batch: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Iterator[float]:
    """Train, and yield the mean loss of each epoch once `FEWEST_UPDATES` have been made."""
    import torch

    update = adam_steps(network.weights)
    updates = 0
    for _ in range(MOST_EPOCHS):
        order, total = rng.permutation(len(targets)), 0.0
        for rows in np.split(order, range(batch, len(order), batch)):
            # The end is not known ahead, so the share approaches 1 without reaching it.
            progress(updates / (updates + FEWEST_UPDATES + len(order)), "Training the LSTM")
            wanted = torch.from_numpy(targets[rows]).long()
            loss = torch.nn.functional.cross_entropy(network(segments[rows]), wanted)
            update(loss, LEARNING_RATE)
            total += loss.item() * len(rows)
            updates += 1
        if updates >= FEWEST_UPDATES:
            yield total / len(targets)


def _stop_early(
    network: LstmNetwork, epochs: Iterator[float], validation: tuple[Floats, Ints], patience: int
) -> None:
    """Run epochs until `patience` of them bring no gain, and keep the best weights."""
    validated = len(validation[1]) > 0
    best, waited, kept = -np.inf, 0, []
    for loss in epochs:
        score = network.accuracy(*validation) if validated else -loss
        if score >= best:
            kept = [weight.detach().clone() for weight in network.weights]
        if score > best + (0 if validated else LOSS_GAIN):
            best, waited = score, 0
        elif (waited := waited + 1) >= patience:
            break
    for weight, value in zip(network.weights, kept, strict=False):
        weight.data = value
