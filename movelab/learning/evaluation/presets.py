"""How much of the experiments is run, and over which parameter values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from movelab.learning.classifiers.interface import Parameter

Setting: TypeAlias = tuple[tuple[str, int], ...]
"""A value for each parameter of a classifier, by name."""


@dataclass(frozen=True)
class Preset:
    """The extent of an evaluation. A size is a number of examples per class.

    Attributes:
        sizes: The points of the learning curve, each drawn `repeats` times.
        tuning_sizes: Those at which the whole grid is tried.
        grids: The values to try, by classifier and parameter.
        crossed: Try every combination of values, rather than one parameter at a time.
        person_sizes: Examples per class from each other person, drawn `person_repeats` times.
        most_from_people: The most examples per class from all other people together. Sizes above
            1 that would give more are not run. None means no limit.
        most_people: How many people are left out in turn; None for all.
    """

    sizes: tuple[int, ...]
    repeats: int
    tuning_sizes: tuple[int, ...]
    grids: Mapping[str, Mapping[str, tuple[int, ...]]]
    crossed: bool
    person_sizes: tuple[int, ...]
    person_repeats: int
    most_from_people: int | None
    most_people: int | None

    def settings(self, classifier: str, parameters: Sequence[Parameter]) -> list[Setting]:
        """Return the settings to try, the default first."""
        default = default_setting(parameters)
        axes = [[(p.name, value) for value in self._values(classifier, p)] for p in parameters]
        return [default] + [
            setting
            for setting in product(*axes)
            if (changes := len(set(setting) - set(default))) and (self.crossed or changes == 1)
        ]

    def _values(self, classifier: str, parameter: Parameter) -> list[int]:
        around = (parameter.default // 2, 2 * parameter.default)
        values = {parameter.default, *self.grids.get(classifier, {}).get(parameter.name, around)}
        return sorted(value for value in values if parameter.lowest <= value <= parameter.highest)


def default_setting(parameters: Sequence[Parameter]) -> Setting:
    """Return each parameter's name with its default value."""
    return tuple((parameter.name, parameter.default) for parameter in parameters)


_PAPER_SIZES = (*range(1, 11), 15, 20)

PRESETS: Mapping[str, Preset] = {
    "quick": Preset(
        sizes=(1, 2, 3, 5, 10),
        repeats=3,
        tuning_sizes=(5,),
        grids={
            "knn": {"k": (1, 3, 5, 10)},
            "hmm": {"states": (2, 5, 10)},
            "lstm": {"cells": (10, 25, 50), "batch": (16, 32), "patience": (5, 10)},
        },
        crossed=False,
        person_sizes=(1, 2, 5, 10),
        person_repeats=1,
        most_from_people=20,
        most_people=10,
    ),
    # The paper has one grid for its gestures and one for its throws; these hold both.
    "full": Preset(
        sizes=_PAPER_SIZES,
        repeats=10,
        tuning_sizes=_PAPER_SIZES,
        grids={
            "knn": {"k": (1, 3, 5, 7, 10, 15, 20)},
            "hmm": {"states": (2, 5, 10, 15, 20, 25)},
            "lstm": {
                "cells": (2, 5, 10, 15, 25, 30, 40, 50, 70),
                "batch": (8, 16, 32, 128),
                "patience": (5, 10, 15),
            },
        },
        crossed=True,
        person_sizes=_PAPER_SIZES,
        person_repeats=10,
        most_from_people=None,
        most_people=None,
    ),
}
