"""What the default classifier uses beside the graph: fingers, objects and order."""

from dataclasses import replace

import numpy as np
import pytest

from movelab.core import Recording, Segment
from movelab.learning import Corpus
from movelab.learning.naming.border_confidence import best_overlaps, border_chances
from movelab.learning.naming.order import with_order
from movelab.learning.naming.regression import Regression
from tests.learning.studies import accuracy, figures, first_of_each, performed


def with_point(pair, name, offset, follows_hand):
    """The same movement with one more point, which starts at `offset` from the right hand."""
    recording, segment = pair
    hand = recording.positions[:, recording.point_names.index("right_hand")]
    point = (hand if follows_hand else hand[:1] + 0 * hand) + offset
    positions = np.concatenate([recording.positions, point[:, None]], axis=1)
    return replace(
        recording, positions=positions, point_names=[*recording.point_names, name]
    ), segment


def joined(pairs):
    """The same movements, one after the other in one recording."""
    stops = np.cumsum([segment.stop for _, segment in pairs]).tolist()
    whole = replace(pairs[0][0], positions=np.concatenate([one.positions for one, _ in pairs]))
    return [(whole, Segment(a, b)) for a, b in zip([0, *stops], stops, strict=False)]


@pytest.mark.parametrize(
    ("point", "variants"),
    [
        ("Cup", [((0, 0.05, 0), True), ((0, 0.05, 0), False)]),
        ("right_index", [((0, 0.04, 0), True), ((0, 0.1, 0), True)]),
    ],
)
def test_labels_show_that_an_object_or_a_finger_matters(point, variants):
    pairs, names = figures(names=["raise", "push"], repeats=12)
    kinds = np.arange(len(pairs)) // 2 % 2
    pairs = [with_point(p, point, *variants[kind]) for p, kind in zip(pairs, kinds, strict=True)]
    corpus = Corpus(pairs)
    assert accuracy(corpus, [f"{n} {k}" for n, k in zip(names, kinds, strict=True)], 3) == 1
    # Where the labels ignore the difference, so do the suggestions.
    assert accuracy(corpus, names, 1) == 1


def test_an_object_that_lies_anywhere_does_no_harm():
    pairs, truth = figures(repeats=6)
    places = np.random.default_rng(0).normal(size=(len(pairs), 3))
    pairs = [with_point(pair, "Cup", at, False) for pair, at in zip(pairs, places, strict=True)]
    assert accuracy(Corpus(pairs), truth) == 1


def test_one_movement_gets_two_names_by_what_came_before():
    rng = np.random.default_rng(0)
    starts = rng.choice(["raise", "sweep"], 60).tolist()
    truth = [name for first in starts for name in (first, f"push after {first}")]
    pairs = [performed(name.split()[0], rng) for name in truth]
    assert accuracy(Corpus(pairs), truth, 10) < 0.9
    assert accuracy(Corpus(joined(pairs)), truth, 10) > 0.97


def test_a_clear_movement_outweighs_the_usual_order():
    rng = np.random.default_rng(0)
    truth = ["raise", "push", "sweep"] * 30
    truth[40] = "raise"
    corpus = Corpus(joined([performed(name, rng) for name in truth]))
    assert corpus.suggest(first_of_each(truth, 3)).labels == truth


def test_a_random_order_changes_little():
    chances = np.random.default_rng(0).dirichlet([0.5] * 3, 2000)
    assert np.abs(with_order(chances, np.arange(2000) - 1) - chances).max() < 0.05


def test_a_corpus_knows_where_its_segments_lie():
    one, other = (Recording(np.zeros((1000, 1, 3)), ["hand"], 10) for _ in range(2))
    ends = [(one, 20, 30), (other, 30, 40), (one, 0, 10), (one, 500, 510), (one, 510, 520)]
    corpus = Corpus((recording, Segment(start, stop)) for recording, start, stop in ends)
    assert corpus.previous.tolist() == [2, -1, -1, -1, 3]


def test_left_out_scores_are_those_of_a_fit_without_the_example():
    points = np.random.default_rng(0).normal(size=(9, 5))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    targets = np.arange(9) % 3
    kernel, wanted = np.exp(points @ points.T - 1), np.eye(3)[targets] - 1 / 3
    expected = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + 0.2 * np.eye(8), wanted[1:])
    assert Regression(points, targets).left_out[0] == pytest.approx(expected, abs=1e-5)


def test_class_means_from_a_sample_give_the_scores_of_all_points(monkeypatch):
    rng, targets = np.random.default_rng(0), np.arange(60_000) % 3
    points = (np.eye(3, 8)[targets] + rng.normal(0, 0.3, (60_000, 8))).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    regression, rows = Regression(points[:3], targets[:3]), np.arange(3)
    sampled, _ = regression.scores(points, rows, targets[:3])
    monkeypatch.setattr("movelab.learning.naming.regression._MOST_AVERAGED", len(points))
    assert np.abs(sampled - regression.scores(points, rows, targets[:3])[0]).max() < 0.02


def test_overlaps_are_with_the_best_single_cut():
    cuts = np.array([[0, 10], [10, 30], [40, 50]])
    found = best_overlaps(np.array([[0, 30], [40, 50], [32, 38], [45, 60]]), cuts)
    assert found == pytest.approx([2 / 3, 1, 0, 0.25])


def test_borders_are_doubted_for_a_badly_cut_class_and_an_odd_duration():
    suggested = np.array([0] * 10 + [1] * 10 + [0, 1, 0])
    seconds = np.array([1.0] * 22 + [0.2])
    overlaps = np.array([0.9] * 10 + [0.3] * 10)
    well_cut, badly_cut, short = border_chances(suggested, seconds, np.arange(20), overlaps)[20:]
    assert well_cut == 1
    assert badly_cut < 0.4
    assert short < 0.1
