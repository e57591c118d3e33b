import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from movelab.core import Cancelled
from movelab.learning.classifiers import hmm, knn, lstm, paper
from movelab.learning.classifiers.interface import Training

each_classifier = pytest.mark.parametrize("classifier", [knn, hmm, lstm], ids=lambda m: m.__name__)


def waves(count=60, noise=0.15):
    """Segment i is of class i % 3. The channels are in very different units."""
    rng = np.random.default_rng(0)
    truth = np.arange(count) % 3
    time = np.linspace(0, np.pi, 25)[:, None]
    shapes = np.sin(time * (1 + truth[:, None, None]) + np.arange(6))
    features = (shapes + rng.normal(0, noise, shapes.shape)) * [1, 1e3, 1e-2, 1, 5, 1] + 40
    return SimpleNamespace(paper_features=features.astype(np.float32)), truth


def first(count, truth):
    return {index: int(truth[index]) for index in range(count)}


def defaults(classifier):
    return {parameter.name: parameter.default for parameter in classifier.PARAMETERS}


def predicted(classifier, corpus, examples, parameters=None, **options):
    training = Training(examples, parameters or defaults(classifier), **options)
    model = classifier.train(corpus, training)
    classes, confidence = model.predict(np.arange(len(corpus.paper_features)))
    assert ((confidence >= 0) & (confidence <= 1)).all()
    return classes, confidence


@each_classifier
@pytest.mark.parametrize("labels", [3, 18])
def test_learns_and_keeps_the_callers_class_numbers(classifier, labels):
    corpus, truth = waves()
    truth = np.array([7, 0, 3])[truth]
    classes, confidence = predicted(classifier, corpus, first(labels, truth))
    assert (classes == truth).all()
    assert np.median(confidence) > 0.8


@each_classifier
def test_a_movement_of_no_labelled_class_is_unsure(classifier):
    corpus, truth = waves()
    _, confidence = predicted(classifier, corpus, {0: 0, 1: 1, 3: 0, 4: 1})
    assert confidence[truth == 2].max() < 0.3 < 0.8 < confidence[truth < 2].min()


@each_classifier
def test_one_example_is_enough(classifier):
    corpus, truth = waves()
    classes, confidence = predicted(classifier, corpus, {1: 4})
    assert set(classes) == {4}
    assert confidence[truth == 1].min() > confidence[truth != 1].max()


@each_classifier
@pytest.mark.filterwarnings("error")
def test_missing_and_constant_channels_do_no_harm(classifier):
    corpus, truth = waves()
    features = corpus.paper_features
    features[:, :, 0] = np.nan
    features[:, :, 3] = 2.5
    features[::2, :, 1] = np.nan
    features[::5, 10:14] = np.nan
    features[-1] = np.nan
    classes, _ = predicted(classifier, corpus, first(6, truth))
    assert (classes == truth)[:-1].all()


@each_classifier
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.0, np.nan])
def test_featureless_segments_are_a_toss_up(classifier, value):
    corpus = SimpleNamespace(paper_features=np.full((4, 25, 2), value, np.float32))
    assert predicted(classifier, corpus, {0: 0, 1: 1})[1] == pytest.approx(0.5, abs=0.05)


@each_classifier
@pytest.mark.parametrize("end", ["lowest", "highest"])
def test_every_offered_parameter_value_trains(classifier, end, monkeypatch):
    monkeypatch.setattr(lstm, "MOST_EPOCHS", 20)
    corpus, truth = waves()
    parameters = {p.name: getattr(p, end) for p in classifier.PARAMETERS}
    classes, _ = predicted(classifier, corpus, first(3, truth), parameters=parameters)
    assert np.mean(classes == truth) > 0.6


@each_classifier
def test_segments_outside_scale_on_change_nothing(classifier):
    corpus, truth = waves(noise=1)
    options = {"validation": {6: 0, 7: 1, 8: 2}, "scale_on": np.arange(30), "seed": 5}
    before = predicted(classifier, corpus, first(6, truth), **options)
    corpus.paper_features[40:, :, 0] *= 100
    after = predicted(classifier, corpus, dict(reversed(first(6, truth).items())), **options)
    np.testing.assert_array_equal(np.array(before)[:, :40], np.array(after)[:, :40])


@each_classifier
def test_training_and_prediction_can_be_cancelled(classifier):
    corpus, truth = waves()
    cancelled = []

    def progress(share, doing):
        assert 0 <= share <= 1
        if cancelled:
            raise Cancelled

    training = Training(first(3, truth), defaults(classifier), progress=progress)
    model = classifier.train(corpus, training)
    cancelled.append(True)
    with pytest.raises(Cancelled):
        model.predict(np.arange(5))
    with pytest.raises(Cancelled):
        classifier.train(corpus, training)


def test_features_are_scaled_over_the_data_across_chunks():
    corpus, truth = waves(2 * paper.CHUNK + 5)
    raw = corpus.paper_features
    features = paper.Features(corpus, Training(first(3, truth)))
    expected = (raw - raw.min(axis=(0, 1))) / np.ptp(raw, axis=(0, 1))
    np.testing.assert_allclose(features[np.arange(len(raw))], expected, atol=1e-3)
    np.testing.assert_allclose(features.variance, expected.var(axis=(0, 1)), rtol=1e-3)
    assert (predicted(knn, corpus, first(3, truth))[0] == truth).all()


def test_knn_votes_and_settles_a_tie_by_distance():
    places = np.array([0.0, 0.5, 0.6, 0.1], np.float32)
    corpus = SimpleNamespace(paper_features=np.tile(places[:, None, None], (1, 25, 1)))
    examples = {0: 1, 1: 0, 2: 0}
    said = [predicted(knn, corpus, examples, parameters={"k": k})[0][3] for k in (1, 2, 3)]
    assert said == [1, 1, 0]


@pytest.mark.parametrize("states", [1, 5, 25])
def test_hmm_scores_are_hmmlearns_and_the_model_runs_left_to_right(states):
    segments = np.random.default_rng(0).random((8, 25, 4))
    model = hmm.baum_welch(segments[:1], states, np.full(4, 0.01))
    assert not np.tril(model.transmat_, -1).any()
    assert model.transmat_.sum(axis=1) == pytest.approx(1)
    expected = [model.score(segment) for segment in segments]
    assert hmm.log_likelihoods([model], segments)[:, 0] == pytest.approx(expected)


def test_lstm_follows_its_seed_and_leaves_torchs_alone():
    import torch

    corpus, truth = waves()
    state = torch.get_rng_state()
    one, other = (predicted(lstm, corpus, first(3, truth), seed=seed)[1] for seed in (1, 2))
    assert not np.array_equal(one, other)
    assert torch.equal(state, torch.get_rng_state())


def test_lstm_holds_labels_out_only_when_every_class_has_five():
    rng = np.random.default_rng(0)
    targets = np.repeat([0, 1], [5, 11])
    assert np.bincount(targets[lstm._held_out(targets, rng)]).tolist() == [1, 2]
    assert not lstm._held_out(targets[1:], rng).any()


def test_importing_loads_no_heavy_library():
    code = "import sys, movelab.learning.tsne, movelab.learning.evaluation; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    heavy = {"torch", "sklearn", "hmmlearn", "scipy", "matplotlib", "joblib", "jinja2"}
    assert not heavy & set(loaded.decode().split())
