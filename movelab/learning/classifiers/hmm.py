"""The paper's hidden Markov models: one per class, trained by Baum-Welch; the likeliest wins.

Plain Baum-Welch fails on a few short examples. So each model runs left to right,
starts from equal time slices, and has priors on its transitions and variances.
"""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from movelab.core import Floats
from movelab.learning.classifiers.interface import Model, Parameter, PreparedSegments, Training
from movelab.learning.classifiers.paper import Examples, PaperModel
from movelab.learning.naming.regression import softmax

if TYPE_CHECKING:
    from hmmlearn.hmm import GaussianHMM

PARAMETERS: tuple[Parameter, ...] = (Parameter("states", "Hidden states", 5, 1, 25),)

ROUNDS = 10
SETTLED = 0.01
"""Baum-Welch stops when a round gains less log likelihood than this for each value."""

PRIOR_STEPS = 25
"""Each state's variance is moved towards the data's, with the weight of this many steps."""
PRIOR_SHARE = 0.5
VARIANCE_FLOOR = 1e-4

INDEPENDENT_VALUES = 20
"""Steps and channels are correlated, so likelihoods are scaled to this many independent values."""


def train(corpus: PreparedSegments, training: Training) -> Model:
    """Return a model that holds one trained HMM for each class."""
    examples = Examples(corpus, training)
    prior = np.maximum(PRIOR_SHARE * examples.features.variance, VARIANCE_FLOOR).astype(float)
    models = []
    for target in range(len(examples.classes)):
        training.progress(target / len(examples.classes), "Training the HMMs")
        own = examples.segments[examples.targets == target].astype(float)
        models.append(baum_welch(own, training.parameters["states"], prior))
    values = len(examples.features.mean) * max(int((examples.features.variance > 0).sum()), 1)

    def shares(segments: Floats, _distances: Floats) -> Floats:
        return softmax(log_likelihoods(models, segments) * INDEPENDENT_VALUES / values)

    return PaperModel(examples, shares, training.progress)


def baum_welch(segments: Floats, states: int, prior: Floats) -> GaussianHMM:
    """Return one class's HMM from (examples, steps, channels) and (channels,) prior variances."""
    from hmmlearn.hmm import GaussianHMM

    # It warns of having more parameters than data, which is what the priors are for.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    count, steps, channels = segments.shape
    slices = [part.reshape(-1, channels) for part in np.array_split(segments, states, axis=1)]
    means = np.array([part.mean(axis=0) for part in slices])
    model = GaussianHMM(
        states,
        transmat_prior=2.0,
        means_prior=means,
        means_weight=0.01,  # Keeps the mean of a state that no example visits.
        covars_prior=PRIOR_STEPS * prior,
        covars_weight=PRIOR_STEPS + 1,
        n_iter=ROUNDS,
        tol=SETTLED * segments.size,
        params="tmc",
        init_params="",
    )
    model.startprob_ = np.eye(states)[0]
    # A state may stay, go to the next or skip one. Without skips, many states would fix the timing.
    moves = sum(
        weight * np.eye(states, k=ahead) for ahead, weight in enumerate((steps / states, 1, 0.1))
    )
    model.transmat_ = moves / np.sum(moves, axis=1, keepdims=True)
    model.means_ = means
    model.covars_ = [
        (len(part) * part.var(axis=0) + PRIOR_STEPS * prior) / (len(part) + PRIOR_STEPS)
        for part in slices
    ]

    model.fit(segments.reshape(-1, channels), [steps] * count)
    return model


def log_likelihoods(models: Sequence[GaussianHMM], segments: Floats) -> Floats:
    """Return (segments, models): what `GaussianHMM.score` gives, for all segments at once.

    That method takes one segment per call, which costs a hundred times as much.
    """
    by_step = np.ascontiguousarray(segments.transpose(1, 2, 0), dtype=float)
    powers = np.concatenate([by_step, by_step**2], axis=1)
    return np.stack([_forward(model, powers) for model in models], axis=1)


def _forward(model: GaussianHMM, powers: Floats) -> Floats:
    """Return (segments,) log likelihoods. `powers` is (steps, 2 * channels, segments): x and x²."""
    means, variances = model.means_, np.diagonal(model.covars_, axis1=1, axis2=2)
    constant = -0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1)
    emitted = np.hstack([means / variances, -0.5 / variances]) @ powers + constant[:, None]
    total = np.zeros(powers.shape[2])
    expected = model.startprob_[:, None]
    with np.errstate(divide="ignore"):
        for step in emitted:
            joint = np.log(expected) + step
            peak = joint.max(axis=0)
            total += peak
            expected = model.transmat_.T @ np.exp(joint - peak)
    total += np.log(expected.sum(axis=0))
    return total
