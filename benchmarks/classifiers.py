"""The paper's classifiers, the map and the quick evaluation, on the simulated gestures."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Row, peak_mb, report, seconds
from movelab.demo import REST, simulate_recording
from movelab.learning import CLASSIFIERS, Corpus, Training
from movelab.learning.classifiers import hmm
from movelab.learning.classifiers.paper import Examples, flattened
from movelab.learning.evaluation import evaluate, render_figures
from movelab.learning.evaluation.error_bound import error_bound
from movelab.learning.tsne import first_layout, layout

PEOPLE = 10
EXAMPLES = 10


def study(count: int) -> tuple[Corpus, list[str]]:
    """So many gestures of 11 kinds by ten people, each performed anew."""
    rows = []
    for person in range(1, PEOPLE + 1):
        made = simulate_recording(
            person, "gestures", "xsens", seed=7, repeats=count // PEOPLE // 11 + 1
        )
        own = [(made.recording, segment, name) for segment, name in made.truth if name != REST]
        rows += own[: count // PEOPLE]
    return Corpus([row[:2] for row in rows]), [row[2] for row in rows]


def classifiers(corpus: Corpus, names: list[str]) -> Iterator[Row]:
    """Yield the time to train each of the paper's classifiers, and to score with it."""
    truth = np.unique(names, return_inverse=True)[1]
    rng = np.random.default_rng(0)
    pools = (np.flatnonzero(truth == code) for code in np.unique(truth))
    given = np.concatenate([rng.permutation(pool)[:EXAMPLES] for pool in pools])
    defaults = {p.name: p.default for one in CLASSIFIERS.values() for p in one.parameters}
    training = Training({int(index): int(truth[index]) for index in given}, defaults)
    everything = np.arange(len(corpus))
    size = f"{len(given)} labels, {len(corpus):,} segments"

    def suggest(name: str) -> np.ndarray:
        return CLASSIFIERS[name].train(corpus, training).predict(everything)[0]

    peers = {"knn": ("scikit-learn alone", plain_knn), "hmm": ("hmmlearn alone", plain_hmm)}
    for name in ("knn", "hmm", "lstm"):
        note = f"{np.mean(suggest(name) == truth):.0%} right"
        trained = seconds(partial(CLASSIFIERS[name].train, corpus, training), 3)
        yield Row(f"Train `{name}`", "Python", size, trained)
        peer, peer_work = peers.get(name, ("", None))
        yield Row(
            f"Train `{name}` and score every segment",
            "Python",
            size,
            seconds(partial(suggest, name), 3),
            peak_mb(partial(suggest, name)),
            peer,
            peer_work and seconds(partial(peer_work, corpus, training)),
            note,
        )


def plain_knn(corpus: Corpus, training: Training) -> None:
    """Labels alone, with no confidence."""
    from sklearn.neighbors import KNeighborsClassifier

    examples = Examples(corpus, training)
    model = KNeighborsClassifier(1).fit(flattened(examples.segments), examples.targets)
    model.predict(flattened(examples.features[np.arange(len(corpus))]))


def plain_hmm(corpus: Corpus, training: Training) -> None:
    """The same models, scored by hmmlearn's own method."""
    examples = Examples(corpus, training)
    segments = examples.features[np.arange(len(corpus))]
    prior = examples.features.variance + hmm.VARIANCE_FLOOR
    for target in range(len(examples.classes)):
        own = examples.segments[examples.targets == target].astype(float)
        model = hmm.baum_welch(own, 5, prior)
        for segment in segments:
            model.score(segment)


def maps(count: int) -> Iterator[Row]:
    """Yield the times of the first and the final map, for so many segments."""
    from sklearn.manifold import TSNE

    rng = np.random.default_rng(0)
    styles = rng.normal(size=(count, 6)) @ rng.normal(0, 0.3, (6, 96))
    centres = rng.normal(size=(25, 96))[rng.integers(25, size=count)]
    embedding = (centres + styles + rng.normal(0, 0.3, styles.shape)).astype(np.float32)
    size, drawn = f"{count:,} segments", []
    yield Row("Map, first stage", "Python", size, seconds(lambda: first_layout(embedding), 2))
    yield Row(
        "Map",
        "Python",
        size,
        seconds(lambda: drawn.append(layout(embedding))),
        peak_mb(lambda: layout(embedding)),
        "scikit-learn's TSNE",
        seconds(lambda: TSNE(perplexity=15, max_iter=420).fit(embedding)),
        "420 steps each",
    )
    drawn[0][:20] = np.nan
    updated = seconds(lambda: layout(embedding, known=drawn[0]), 3)
    yield Row("Map, after 20 segments changed", "Python", size, updated)


def measure() -> Iterator[Row]:
    """Yield all rows of this benchmark."""
    for count in (1000, 10_000):
        corpus, names = study(count)
        yield from classifiers(corpus, names)
        yield from evaluation(corpus, names)
    yield from maps(2000)
    yield from maps(20_000)
    audit = seconds(lambda: error_bound(50_000, 500, 10), 5)
    yield Row("The audit's bound", "Python", "500 of 50,000 suggestions", audit)


def evaluation(corpus: Corpus, names: list[str]) -> Iterator[Row]:
    """Yield the times of the quick evaluation and of its figures."""
    size, found = f"{len(corpus):,} labelled segments", []
    took = seconds(lambda: found.append(evaluate(corpus, dict(enumerate(names)))))
    yield Row("Quick evaluation", "Python", size, took, note=f"{len(found[0].runs)} trainings")
    yield Row("Its figures", "Python", size, seconds(lambda: render_figures(found[0])))


if __name__ == "__main__":
    report(measure())
