"""How well a finder did, in words that its user can act on."""

from collections.abc import Sequence

import numpy as np

from movelab.core import of_ten
from movelab.learning.finder.finder_types import Quality
from movelab.learning.finder.phases.rounds import LineResult

_FEWEST_TESTED = 4
_MOST_NAMED = 3
# A label needs another example if fewer than this share of its finds or examples is right.
_GOOD_ENOUGH = 0.7


def quality_of(results: Sequence[LineResult], earlier: float | None) -> Quality:
    """Return the quality of some detectors. Without a test, the share found stays `earlier`."""
    hits, grades, confused = [], {}, []
    for detector, finds, _, tests in results:
        shown = finds.confidence >= detector.limit
        confused += [[detector.labels[n] for n in pair] for pair in detector.graph.twins]
        for number, label in enumerate(detector.labels):
            rated = finds.confidence[shown & (finds.segments[:, 2] == number)]
            grades[label] = rated.mean() if len(rated) else 1 - 1 / detector.support.counts[number]
            if tests and len(own := tests[number]):
                hits += own.tolist()
                grades[label] = min(grades[label], (own.mean() + 1) / 2)
    found = float(np.mean(hits)) if len(hits) >= _FEWEST_TESTED else earlier
    weakest = sorted(grades, key=grades.__getitem__)[:_MOST_NAMED]
    needy = [label for label in weakest if grades[label] < _GOOD_ENOUGH]
    return Quality(_sentence(found, needy, confused), found)


def _sentence(found: float | None, needy: Sequence[str], confused: Sequence[Sequence[str]]) -> str:
    parts = [
        f"“{first}” and “{second}” look like the same movement, so neither can be sure."
        for first, second in confused[:_MOST_NAMED]
    ]
    if found is None:
        parts.append("There are too few examples to test how many are found.")
    else:
        parts.append(f"It found {of_ten(found)} examples that were left out.")
    if needy:
        parts.append(f"Another example of {' or '.join(f'“{name}”' for name in needy)} helps most.")
    return " ".join(parts)
