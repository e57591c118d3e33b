"""What all classifiers have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from movelab.core import Floats, Ints, Progress, silent
from movelab.learning.naming.votes import SegmentPoints


@dataclass(frozen=True)
class Parameter:
    """A whole-number setting of a classifier, with all that its input field needs."""

    name: str
    title: str
    default: int
    lowest: int
    highest: int


@dataclass(frozen=True)
class Training:
    """What to learn from.

    Attributes:
        examples: The class of one or more segments, by their index. Classes count from 0.
        parameters: A value for each of the classifier's parameters.
        validation: Further labels, used only to decide when training stops.
        scale_on: The segments that the scaling of features may see. None means all.
    """

    examples: Mapping[int, int]
    parameters: Mapping[str, int] = field(default_factory=dict)
    seed: int = 0
    validation: Mapping[int, int] = field(default_factory=dict)
    scale_on: Ints | None = None
    progress: Progress = silent


class PreparedSegments(Protocol):
    """What a classifier may know about the segments. See `Corpus`, which provides it."""

    previous: Ints

    @property
    def points(self) -> SegmentPoints:
        """The segments as the default classifier sees them."""

    @property
    def paper_features(self) -> Floats:
        """(segments, 25, channels), unscaled; NaN where a recording lacks a channel."""


class Model(Protocol):
    """A trained classifier."""

    def predict(self, indices: Ints) -> tuple[Ints, Floats]:
        """Return the class and the confidence (0 to 1) of these segments, each (segments,)."""
