import csv
import json
import multiprocessing
import pickle
import re
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from lxml import etree, html
from matplotlib.image import imread

from movelab.core import Cancelled, ExportError, MovelabError, Recording, Segment, silent
from movelab.learning import CLASSIFIERS, Corpus
from movelab.learning.classifiers import lstm
from movelab.learning.evaluation import (
    evaluate,
    experiments,
    parallel,
    render_figures,
    write_report,
)
from movelab.learning.evaluation.presets import PRESETS
from movelab.learning.evaluation.results import (
    CROSS_VALIDATION,
    LEARNING_CURVE,
    NEW_PERSON,
    Draw,
    Outcome,
    Trial,
)
from movelab.learning.evaluation.runner import Runner
from movelab.learning.evaluation.saved_form import from_plain, to_plain
from movelab.learning.evaluation.splits import Splitter
from movelab.learning.evaluation.summary import best_setting
from movelab.project import Project
from movelab.project.steps.evaluating import save_report

NAMES = ("=1+1", "_$\\frac{$", "<script>Größe 手\x07")
PEOPLE = ("_ann", "<b>$bo$", "@cy")
LABELS = {index: NAMES[index % 3] for index in range(72)}
CHEAP = {"classifiers": ["graph", "knn"], "jobs": 1}


def made(people):
    """78 movements of a hand: segment i is of kind i % 3, and the last six have no label."""
    rng = np.random.default_rng(0)
    time = np.linspace(0, np.pi, 40)[:, None]
    pairs = []
    for index in range(78):
        path = 0.3 * np.sin(time * (1 + index % 3) + np.arange(3)) * rng.normal(1, 0.1, 3)
        subject = people[index // 3 % len(people)]
        pairs.append((Recording(path[:, None], ["hand"], 30, subject=subject), Segment(0, 40)))
    return Corpus(pairs)


class Altered:
    """A corpus with other features, for the paper's classifiers."""

    def __init__(self, corpus, features):
        self.subjects, self.embedding = corpus.subjects, corpus.embedding
        self.paper_features = features.astype(np.float32)

    def __len__(self):
        return len(self.subjects)


@pytest.fixture(scope="module", autouse=True)
def brief():
    """The quick preset, cut down further."""
    grids = {"knn": {"k": (1, 3)}, "hmm": {"states": (2,)}}
    grids["lstm"] = {"cells": (10,), "batch": (), "patience": ()}
    small = {"sizes": (1, 3), "tuning_sizes": (3,), "repeats": 2, "person_sizes": (2,)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PRESETS, "quick", replace(PRESETS["quick"], grids=grids, **small))
        patch.setattr(experiments, "FEWEST_PERSON_RUNS", 1)
        patch.setattr(lstm, "FEWEST_UPDATES", 30)
        patch.setattr(experiments, "layout", lambda embedding, *_: embedding[:, :2])
        yield


@pytest.fixture(scope="module")
def corpus():
    return made(PEOPLE)


@pytest.fixture(scope="module")
def result(corpus, brief):
    return evaluate(corpus, LABELS, accepted=[0, 1, 77], jobs=1)


def untimed(evaluation):
    return [
        (trial, replace(outcome, train_seconds=0, predict_seconds=0))
        for trial, outcome in evaluation.runs.items()
    ]


def cancel_at(limit):
    def progress(share, doing):
        if share > limit:
            raise Cancelled

    return progress


@pytest.fixture
def trainings(monkeypatch):
    """The trials carried out in this process."""
    seen, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda *given: seen.append(given[1]) or run(*given))
    return seen


def test_all_four_learn_and_the_verdict_answers_three_questions(result):
    assert list(result.curves) == list(CLASSIFIERS)
    for name in CLASSIFIERS:
        assert result.curves[name][3].accuracy > 0.9
        assert result.new_person[name][2].accuracy > 0.9
        assert set(result.by_person[name]) == set(PEOPLE)
    which, how_many, new_person = result.verdict.splitlines()
    assert which.startswith(f"Use {result.titles[result.best.classifier]}")
    assert how_many.startswith("With 1 example per class")
    assert new_person.startswith("It holds for a new person")
    assert "Left out: 2 accepted suggestions" in result.notes[0]
    assert sum(result.counts) == 70
    assert not {0, 1} & {i for cell in result.confusion["knn"].values() for i in cell}
    assert from_plain(json.loads(json.dumps(to_plain(result)))) == result
    assert "sees the test segments, without their labels" in result.notes[1]
    assert pickle.loads(pickle.dumps(result)) == result


def test_the_confusion_matrix_leads_to_a_wrong_label(corpus):
    found = evaluate(corpus, LABELS | {4: NAMES[0]}, classifiers=["knn"], jobs=1)
    cells = found.confusion["knn"]
    assert cells[NAMES[0], NAMES[1]] == (4,)
    assert sorted(index for cell in cells.values() for index in cell) == list(LABELS)


def test_no_training_is_given_a_test_segment(corpus, monkeypatch):
    given = []
    knn = CLASSIFIERS["knn"]
    spy = replace(knn, train=lambda corpus, t: given.append(t) or knn.train(corpus, t))
    monkeypatch.setitem(CLASSIFIERS, "knn", spy)
    splitter = Splitter(LABELS, corpus.subjects, 0)
    plan = experiments.Plan(PRESETS["quick"], ["knn"], splitter)
    kinds = {trial.draw.experiment for trial in plan.first}
    assert kinds == {LEARNING_CURVE, NEW_PERSON, CROSS_VALIDATION}
    for trial in plan.first:
        Runner(corpus, splitter).run(trial)
        training, split = given[-1], splitter.split(trial.draw)
        seen = {*training.examples, *training.validation, *training.scale_on}
        assert len(split.test)
        assert not seen & set(split.test)
        assert not {*training.examples, *training.validation} & set(split.validation)
        assert not set(training.examples) & set(training.validation)
        assert trial.draw.person not in {corpus.subjects[index] for index in seen}
        if trial.draw.experiment != LEARNING_CURVE:
            assert training.parameters == {"k": 1}


def test_test_segments_sway_neither_scaling_nor_parameters_nor_stopping(corpus):
    # Noise, so that accuracy is far from 100% and moves with any change to a model.
    noise = np.random.default_rng(0).normal(0, 1.5, corpus.paper_features.shape)
    noisy = Altered(corpus, corpus.paper_features + noise)
    splitter = Splitter(LABELS, corpus.subjects, 0)
    plan = experiments.Plan(PRESETS["quick"], ["knn", "hmm", "lstm"], splitter)

    def tuned():
        runner = Runner(noisy, splitter)
        runs = {trial: runner.run(trial) for trial in plan.first if trial.draw in plan.tuning}
        return [outcome.validation for outcome in runs.values()], plan.second(runs)

    before = tuned()
    noisy.paper_features[splitter.test, :, 0] *= 1000
    assert tuned() == before
    assert max(before[0]) < 1


def test_shuffled_labels_give_chance_for_all_four(corpus):
    shuffled = dict(enumerate(np.random.default_rng(0).permutation(list(LABELS.values())).tolist()))
    found = evaluate(corpus, shuffled, jobs=1)
    for name in CLASSIFIERS:
        # Three standard errors of 72 segments at one in three.
        assert found.cross_validated(name) == pytest.approx(1 / 3, abs=0.17)
        assert found.new_person[name][2].accuracy == pytest.approx(1 / 3, abs=0.17)
        assert found.curves[name][3].validation == pytest.approx(1 / 3, abs=0.2)
        assert np.mean([score.accuracy for score in found.curves[name].values()]) < 0.65
    assert "better than guessing" in found.verdict


def test_a_cancelled_run_resumes_to_the_same_result(corpus, tmp_path, trainings):
    whole = evaluate(corpus, LABELS, **CHEAP)
    trainings.clear()
    with pytest.raises(Cancelled):
        evaluate(corpus, LABELS, checkpoint=tmp_path, progress=cancel_at(0.5), **CHEAP)
    (saved,) = tmp_path.iterdir()
    saved.write_bytes(saved.read_bytes()[:-9])  # As if the power had failed in the last line.
    resumed = evaluate(corpus, LABELS, checkpoint=tmp_path, **CHEAP)
    assert len(trainings) == len(whole.runs) + 1
    assert untimed(resumed) == untimed(whole)
    assert (resumed.verdict, resumed.confusion) == (whole.verdict, whole.confusion)
    assert evaluate(corpus, LABELS, checkpoint=tmp_path, **CHEAP) == resumed


def test_results_of_other_labels_data_or_seeds_are_not_reused(corpus, tmp_path, trainings):
    moved = Altered(corpus, corpus.paper_features * 2)
    options = {"classifiers": ["knn"], "jobs": 1, "checkpoint": tmp_path}
    cases = [(corpus, LABELS, 0), (corpus, LABELS, 1), (moved, LABELS, 0)]
    for data, labels, seed in [*cases, (corpus, LABELS | {0: NAMES[1]}, 0)]:
        trainings.clear()
        assert len(evaluate(data, labels, seed=seed, **options).runs) == len(trainings)


def test_an_unusable_checkpoint_folder_costs_only_the_resume(corpus, tmp_path):
    (tmp_path / "file").touch()
    assert evaluate(corpus, LABELS, checkpoint=tmp_path / "file", **CHEAP).best


def test_two_processes_give_the_result_of_one_and_then_end(corpus):
    before = multiprocessing.active_children()
    spread = evaluate(corpus, LABELS, **CHEAP | {"jobs": 2})
    assert untimed(spread) == untimed(evaluate(corpus, LABELS, **CHEAP))
    assert set(multiprocessing.active_children()) <= set(before)


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("ending", [Cancelled, MovelabError])
def test_a_cancel_or_a_dead_worker_leaves_no_process(corpus, monkeypatch, frozen, ending):
    monkeypatch.setattr(parallel, "FROZEN", frozen)
    before = set(multiprocessing.active_children())

    def progress(share, doing):
        if len(started := set(multiprocessing.active_children()) - before) == 2:
            if ending is Cancelled:
                raise Cancelled
            started.pop().terminate()

    with pytest.raises(ending):
        evaluate(corpus, LABELS, jobs=2, progress=progress)
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.parametrize("labels", [{}, {0: "a", 3: "a", 6: "a"}, {0: "a", 1: "b"}])
def test_too_few_labels_run_nothing_and_say_so(corpus, labels, tmp_path):
    found = evaluate(corpus, labels)
    assert found.best is None
    assert render_figures(found) == {}
    assert "too few labels" in write_report(found, tmp_path).read_text(encoding="utf-8")


def test_three_labels_run_what_they_can(corpus):
    found = evaluate(corpus, {0: "a", 3: "a", 1: "b"}, jobs=1)
    assert all(list(curve) == [1] for curve in found.curves.values())
    assert found.chosen["hmm"] == {"states": 5}
    said = " ".join(found.notes)
    assert "cannot be tested: “b”" in said
    assert "No labels were left to validate on" in said
    assert "end at 1 example per class" in said


@pytest.mark.parametrize(
    ("people", "tested", "note"),
    [
        (["ann"], [], "only ann has any"),
        ([None], [], "no labelled recording names one"),
        (["ann", "bo", None], ["ann", "bo"], "omits 24 segments of unnamed people"),
    ],
)
def test_the_new_person_test_needs_two_named_people(people, tested, note):
    found = evaluate(made(people), LABELS, **CHEAP)
    assert found.curves["knn"][3].accuracy == 1
    assert list(found.by_person.get("knn", [])) == tested
    assert note in " ".join(found.notes)


def test_a_class_of_one_person_is_not_held_against_the_classifier(corpus):
    own = {i: "own" if name == NAMES[2] else name for i, name in LABELS.items()}
    own = {i: name for i, name in own.items() if name != "own" or corpus.subjects[i] == PEOPLE[0]}
    found = evaluate(corpus, own, **CHEAP)
    assert found.by_person["knn"][PEOPLE[0]].accuracy == 1
    assert "omits 8 segments of classes that nobody else performs" in " ".join(found.notes)


def test_people_who_move_differently_are_reported(corpus):
    # The third person's labels are rotated, so nothing learned from the others fits them.
    odd = {i: NAMES[(i + (corpus.subjects[i] == PEOPLE[2])) % 3] for i in LABELS}
    styled = Altered(corpus, corpus.paper_features)
    styled.paper_features[[name == PEOPLE[2] for name in corpus.subjects], :3] += 0.3
    found = evaluate(styled, odd, classifiers=["knn"], jobs=1)
    assert found.by_person["knn"][PEOPLE[2]].accuracy == 0
    assert "It does worse on a new person" in found.verdict
    assert f"The hardest was {PEOPLE[2]}, at 0%" in found.verdict


def test_a_setting_is_chosen_by_validation_and_must_beat_the_default_clearly():
    draw = Draw(LEARNING_CURVE, 3, 0)

    def chosen(*validations):
        runs = {
            Trial("knn", (("k", k),), draw): Outcome(9, 9, 1 - validation, validation, 0, 0)
            for k, validation in zip((1, 3, 5), validations, strict=True)
        }
        return dict(best_setting(runs, "knn", [draw]))["k"]

    assert (chosen(0.8, 0.805, 0.7), chosen(0.8, 0.85, 0.9)) == (1, 5)


def test_the_full_preset_crosses_the_papers_grid():
    settings = PRESETS["full"].settings("lstm", lstm.PARAMETERS)
    assert len(set(settings)) == len(settings) == 9 * 4 * 3
    assert dict(settings[0]) == {"cells": 50, "batch": 16, "patience": 10}


@pytest.mark.parametrize("wrong", [{"preset": "x"}, {"classifiers": ["x"]}, {"seed": -1}])
def test_wrong_options_are_refused(corpus, wrong):
    with pytest.raises(MovelabError):
        evaluate(corpus, LABELS, **wrong)


def test_the_report_stands_alone_and_keeps_text_as_text(corpus, tmp_path):
    found = evaluate(corpus, LABELS | {4: NAMES[2]}, classifiers=["knn"], jobs=1)
    page = html.parse(write_report(found, tmp_path))
    assert not page.xpath("//script | //b | //link | //a")
    assert any(text.startswith("<script>Größe") for text in page.xpath("//tr/*/text()"))
    sources = [re.fullmatch("data:image/svg.xml;base64,(.*)", s) for s in page.xpath("//@src")]
    drawn = ["".join(etree.fromstring(b64decode(source[1])).itertext()) for source in sources]
    assert len(drawn) == 5
    assert all(name.strip("\x07") in drawn[-1] for name in (*NAMES, *PEOPLE))

    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")
    for path in tmp_path.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
        assert {len(row) for row in rows} == {len(rows[0])}
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)
    assert "knn,'=1+1,'=1+1,24" in (tmp_path / "confusion.csv").read_text(encoding="utf-8")


def test_a_report_is_written_whole_or_not_at_all(result, tmp_path, tmp_path_factory):
    with Project(tmp_path_factory.mktemp("project") / "study.movelab") as project:
        with pytest.raises(Cancelled):
            save_report(project.store, result, tmp_path / "out", False, cancel_at(0))
        assert not list(tmp_path.iterdir())
        (tmp_path / "out").write_text("mine")
        with pytest.raises(ExportError, match="needs a folder"):
            save_report(project.store, result, tmp_path / "out", True, silent)
    assert (tmp_path / "out").read_text() == "mine"


def test_figures_for_the_window_follow_its_theme(result):
    curves = replace(result, by_person={}, sweeps=(), map=(), confusion={})
    light, dark = (render_figures(curves, dark)["Learning curves"] for dark in (False, True))
    assert (
        imread(BytesIO(dark))[..., :3].mean() < 0.3 < 0.8 < imread(BytesIO(light))[..., :3].mean()
    )
