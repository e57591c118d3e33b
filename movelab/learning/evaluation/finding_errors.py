"""How found actions or events differ from those that a person marked."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import TypeAlias

import numpy as np

from movelab.learning.agreement.overlaps import FARTHEST_MATCH_MS, Annotation, matching
from movelab.learning.evaluation.results import FindingScore

Actions: TypeAlias = Sequence[Sequence[int]]
"""One recording's actions or events in time order. Each begins with start, stop and label id."""


def matches(found: Actions, marked: Actions, rate: float) -> dict[int, int]:
    """Return the index of each right find's mark. The rule is the one for two annotators."""
    first, second = matching(_annotation(found), _annotation(marked), rate)
    return dict(zip(first.tolist(), second.tolist(), strict=True))


def with_middle_in(actions: Actions, start: int, stop: float) -> set[int]:
    """Return the indices of the actions whose middle lies in these rows."""
    return {i for i, one in enumerate(actions) if start <= (one[0] + one[1]) // 2 < stop}


def score_finds(
    found: Actions, marked: Actions, rate: float, start: int = 0, stop: float = inf
) -> FindingScore:
    """Return the score of the finds and marks whose middle lies in these rows."""
    pairs = matches(found, marked, rate)
    own, true = (with_middle_in(some, start, stop) for some in (found, marked))
    borders = [
        1000 * abs(found[i][side] - marked[pairs[i]][side]) / rate
        for i in sorted(own & pairs.keys())
        for side in range(1 + (found[i][0] < found[i][1]))
    ]
    wrong, missed = own - pairs.keys(), true - set(pairs.values())
    return FindingScore(len(own), len(wrong), len(true), len(missed), tuple(borders))


def together(scores: Iterable[FindingScore]) -> FindingScore:
    """Return the sum of several scores."""
    some = list(scores)
    counts = np.reshape([(s.found, s.wrong, s.marked, s.missed) for s in some], (-1, 4))
    found, wrong, marked, missed = map(int, counts.sum(axis=0))
    borders = tuple(ms for one in some for ms in one.borders_ms)
    return FindingScore(found, wrong, marked, missed, borders)


def rule_and_borders(score: FindingScore, word: str) -> str:
    """Return in words when an "action" or an "event" is right, and how far off the borders were."""
    near = f"within {FARTHEST_MATCH_MS} ms" if word == "event" else "with at least half overlap"
    rule = f"An {word} is right if it is marked with the same label, {near}."
    if not score.borders_ms:
        return rule
    what = "The right ones" if word == "event" else "The right ones' borders"
    usual, most = np.percentile(score.borders_ms, [50, 90])
    return (
        f"{rule} {what} were off by a median of {usual:,.0f} ms (90th percentile {most:,.0f} ms)."
    )


def _annotation(actions: Actions) -> Annotation:
    starts, stops, labels = np.array([one[:3] for one in actions], int).reshape(-1, 3).T
    unused = np.zeros((len(starts), 2), bool)
    return Annotation(starts, stops, labels, unused[:, 0], unused)
