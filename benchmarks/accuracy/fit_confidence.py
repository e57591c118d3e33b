"""Fit the weights of `movelab.learning.naming.confidence`, and score them with each set left out.

    python -m benchmarks.accuracy.fit_confidence DATA [--only SET...]

Labelling is simulated on each set in three ways: 1 to 10 random labels for every class; the same
with a quarter of the classes left without a label; and following the guide from the start. Every
set and every way counts equally. A suggestion is "sure" from a confidence of 0.9.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy.data_sets import DataSet, data_parser, data_sets
from movelab.core import Floats, Mask
from movelab.learning import Corpus
from movelab.learning.naming import confidence
from movelab.learning.naming.votes import Votes

SURE = 0.9
WAYS = ("random", "incomplete", "guided")
_DRAWS = 8
# A class that is accepted under another name may never be noticed, so that error counts more.
_COST_OF_A_NEW_CLASS = 4
_GUIDED_LABELS_A_CLASS = 3


class Outcomes(NamedTuple):
    """Simulated suggestions. All arrays are (suggestions,).

    Attributes:
        known: Whether the segment's true class had a label.
        right: Whether the suggestion was right.
    """

    signs: dict[str, Floats]
    known: Mask
    right: Mask


def labellings(data: DataSet, corpus: Corpus, way: str) -> Iterator[dict[int, str]]:
    """Yield sets of labels that a user might have given."""
    rng, classes = np.random.default_rng(0), sorted(set(data.labels))
    if way == "guided":
        labels: dict[int, str] = {}
        for _ in range(min(_GUIDED_LABELS_A_CLASS * len(classes), len(corpus) // 2)):
            index = corpus.next_to_label(labels)
            labels = labels | {index: data.labels[index]}
            yield labels
        return
    for count in (1, 2, 3, 10) * _DRAWS:
        missing = rng.permutation(classes)[::4] if way == "incomplete" else ()
        yield {i: name for i, name in data.draw(count, rng).items() if name not in missing}


def simulate(data: DataSet) -> dict[str, Outcomes]:
    """Return the outcomes for each way of labelling."""
    corpus = Corpus(data.pairs)
    assert corpus.graph is not None
    truth = np.unique(data.labels, return_inverse=True)[1]
    outcomes = {}
    for way in WAYS:
        parts = []
        for number, labels in enumerate(labellings(data, corpus, way)):
            # Studies of one movement a recording have no order, so some runs go without.
            previous = corpus.previous if number % 3 else np.full(len(corpus), -1)
            votes = Votes(corpus.points, previous, {i: truth[i] for i in labels})
            free = np.delete(np.arange(len(corpus)), list(labels))
            signs = {name: v[free] for name, v in confidence.confidence_signs(votes).items()}
            right = votes.seeds.classes[votes.winners] == truth
            parts.append(Outcomes(signs, np.isin(truth, votes.seeds.classes)[free], right[free]))
        outcomes[way] = _joined(parts)
    return outcomes


def fit(parts: list[Outcomes]) -> tuple[dict[str, float], dict[str, float]]:
    """Return the weights for "the class has a label", and for "the leading class is right"."""
    whole = _joined(parts)
    counts = np.array([len(part.known) for part in parts])
    importance = np.repeat(1000 / counts, counts)

    def weights(
        names: Mapping[str, float], answers: Mask, rows: Mask | slice, cost: float
    ) -> dict[str, float]:
        signs = [name for name in names if name != "constant"]
        table = np.column_stack([whole.signs[name] for name in signs])
        model = LogisticRegression(solver="newton-cholesky")
        model.fit(table[rows], answers[rows], (importance * np.where(answers, 1, cost))[rows])
        values = [*model.intercept_, *model.coef_[0]]
        return {n: round(float(v), 2) for n, v in zip(["constant", *signs], values, strict=True)}

    return (
        weights(confidence.KNOWN_WEIGHTS, whole.known, slice(None), _COST_OF_A_NEW_CLASS),
        weights(confidence.RIGHT_WEIGHTS, whole.right, whole.known, 1),
    )


def scores(outcomes: Mapping[str, Outcomes], *models: Mapping[str, float]) -> list[float]:
    """Return the figures of one row of the table."""
    sure = {
        way: confidence.chances_from(part.signs, *models)[1] >= SURE
        for way, part in outcomes.items()
    }
    shares = [
        outcomes["random"].right[sure["random"]],
        sure["random"],
        outcomes["guided"].right[sure["guided"]],
        sure["incomplete"][~outcomes["incomplete"].known],
    ]
    return [float(flags.mean()) if len(flags) else np.nan for flags in shares]


def main() -> None:
    """Print the table of scores, then the weights that all sets together give."""
    options = data_parser(__doc__).parse_args()
    sets = {data.name: simulate(data) for data in data_sets(options.folder, options.only)}
    print("| Left out | Sure and right | Sure | Guided: sure and right | Sure without a label |")
    print("|---|---|---|---|---|")
    rows = {}
    for name, outcomes in sets.items():
        if others := [part for other in sets if other != name for part in sets[other].values()]:
            rows[name] = scores(outcomes, *fit(others))
    if rows:
        rows["**Mean**"] = np.nanmean(list(rows.values()), axis=0).tolist()
    for name, row in rows.items():
        print(f"| {name} | " + " | ".join(f"{share:.3f}" for share in row) + " |")
    known, right = fit([part for outcomes in sets.values() for part in outcomes.values()])
    print(f"\nKNOWN_WEIGHTS: Final = {known}\nRIGHT_WEIGHTS: Final = {right}")


def _joined(parts: list[Outcomes]) -> Outcomes:
    signs = {name: np.concatenate([part.signs[name] for part in parts]) for name in parts[0].signs}
    known, right = (np.concatenate([part[column] for part in parts]) for column in (1, 2))
    return Outcomes(signs, known, right)


if __name__ == "__main__":
    main()
