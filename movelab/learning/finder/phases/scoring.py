"""The one chance that a candidate is right: a logistic function of a few signs.

`python -m benchmarks.accuracy.finding_accuracy DATA --fit` prints `WEIGHTS` and
`CEILING_WEIGHTS`.
"""

from collections.abc import Mapping
from typing import Final

import numpy as np

from movelab.core import Floats
from movelab.learning.finder.phases.decoding import PHASES
from movelab.learning.naming.confidence import logistic

LEARNING_WEIGHTS: Final = {
    "constant": -0.55,
    "odds": 0.1,
    "phases": 1.2,
    "lead": 0.3,
    "near": 0.15,
    "far": 0.75,
    "short of usual": 1.1,
    "rank": 0.4,
    "wrong": -1.5,
    "spacing": -0.45,
    "liked": 0.33,
    "order": 0.5,
    "few": 0.5,
    "marked": 0.6,
}
"""For choosing the finds to learn from. These are set by hand, and rely on the graph and phases.

Fitted weights trust the networks' own odds more, and then the networks confirm their own mistakes.
"""
WEIGHTS: Final = {
    "constant": -1.14,
    "odds": 0.23,
    "phases": 0.29,
    "borders": 0.81,
    "near": 0.99,
    "far": 0.63,
    "rank": 0.57,
    "wrong": -0.36,
    "spacing": -0.8,
    "liked": 0.53,
    "order": 0.2,
    "few": 0.17,
    "marked": -0.13,
    "typical": 0.94,
    "marked * odds": 0.15,
    "marked * far": 0.11,
    "typical * liked": -0.2,
    "typical * far": -0.73,
}
"""For the confidence that users see."""
CEILING_WEIGHTS: Final = {"constant": 1.8, "tested": 0.43, "clarity": 3.34}
"""For the chance that even the best find of a class is right. It is low where borders are vague."""

# A class to which the networks give less than this share of the actions' chance is ruled out.
LEAST_LEAD: Final = np.log(0.02)
_MOST_GAIN = 2.5
_MOMENTS = (np.arange(2 * PHASES) + 0.5) / (2 * PHASES)


def network_signs(chances: Floats, segments: Floats) -> dict[str, Floats]:
    """Return what the frames' chances say for each class in (n, 3) segments, each (n, classes)."""
    starts, lengths, classes = segments[:, :1], np.diff(segments[:, :2]), len(chances) // PHASES
    frames = (starts + _MOMENTS * lengths).astype(int).clip(0, chances.shape[1] - 1)
    own = chances[:-1, frames].reshape(classes, PHASES, *frames.shape)
    whole = own.sum(axis=1).clip(1e-4, 1 - 1e-4)
    in_order = own[:, (_MOMENTS * PHASES).astype(int), :, np.arange(len(_MOMENTS))]
    usual = whole.mean(axis=2)
    outside = (starts + np.array([-0.15, 1.15]) * lengths + [-0.5, 0.5]).astype(int)
    beyond = chances[:-1, outside.clip(0, chances.shape[1] - 1)].reshape(classes, PHASES, -1, 2)
    going_on = beyond[:, :-2, :, 0].sum(axis=1), beyond[:, 2:, :, 1].sum(axis=1)
    return {
        "share": usual.T,
        "odds": np.log(whole / (1 - whole)).mean(axis=2).T,
        "phases": np.log(in_order.transpose(1, 2, 0) / whole + 0.02).mean(axis=2).T + 1,
        "lead": np.log(usual / usual.sum(axis=0)).T,
        "borders": np.log((1.05 - going_on[0]) * (1.05 - going_on[1])).T,
    }


def sign_of(signs: Mapping[str, Floats], name: str) -> Floats:
    """Return a sign, or the product of two whose names are joined by " * "."""
    first, _, second = name.partition(" * ")
    return signs[first] * signs[second] if second else signs[first]


def class_chances(signs: Mapping[str, Floats], learning: bool) -> Floats:
    """Return (n, classes) chances. Where two classes both fit, they share the chance."""
    chances = _logistic(signs, LEARNING_WEIGHTS if learning else WEIGHTS) * (
        signs["lead"] > LEAST_LEAD
    )
    shared: Floats = chances / chances.sum(axis=1, keepdims=True).clip(1)
    if learning:
        return shared
    # The graph cannot make an action of what the networks clearly take for background.
    most = _MOST_GAIN * signs["share"]
    capped: Floats = np.minimum(shared * _logistic(signs, CEILING_WEIGHTS), most)
    return capped


def best_limit(chances: Floats) -> float:
    """Return the chance below which a candidate is expected to lower the F1 score."""
    right = np.cumsum(-np.sort(-chances))
    scores = 2 * right / (np.arange(len(chances)) + 1 + chances.sum())
    # A candidate adds to F1 if its chance is above half of it. Some actions have no candidate.
    return max(0.42 * float(scores.max(initial=0)), 0.1) if len(chances) > 10 else 0.3


def _logistic(signs: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    return logistic(weights, {name: sign_of(signs, name) for name in weights if name != "constant"})
