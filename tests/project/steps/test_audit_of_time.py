"""The audit of actions and events, and the evaluation of finding."""

import csv

import pytest

from movelab import Project
from movelab.cli import main
from movelab.core import ProjectError, silent
from movelab.project.steps.evaluating import evaluate_track
from tests.stand_in_finder import LIFT, lift, write_lifts
from tests.studies import content

pytestmark = pytest.mark.usefixtures("stand_in_finder")

NAMES = {"a": ("low", "high") * 2, "b": ("low", "high", "middle", "low")}
TRUTH = {key: [(*lift(n), name) for n, name in enumerate(some)] for key, some in NAMES.items()}
TRUTH["b"][0] = (*lift(0), "high")  # The finder calls it "low", and it misses the "middle".
TRUTH["a"][3] = (lift(3)[0] - 10, lift(3)[1], "high")


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "study.movelab") as project:
        project.add(*(write_lifts(tmp_path / f"{key}.tsv", NAMES[key]) for key in NAMES))
        for mark in TRUTH["a"][:2]:
            project.mark("a", *mark)
        project.retrain()
        yield project


def answer(audit, count=99, truth=TRUTH):
    for name, start, stop in audit.questions[:count]:
        audit.answer([mark for mark in truth[name] if mark[0] < stop and start <= mark[1]])


def rows(project, name, track=None):
    return [(e.start, e.stop, e.label) for e in project.segments(track) if e.recording == name]


def test_an_audit_of_all_time_counts_exactly_and_its_marks_correct_the_result(project):
    project.accept_these(
        1, [(e.id, project.study.label_named(1, e.label).id) for e in project.segments()[3:5]]
    )
    answer(audit := project.start_audit(4))
    assert audit.result[1:3] == (1 / 7, 2 / 8)
    assert "covers 7 actions" in audit.result.sentence
    assert "1 of the result's 7 were wrong, and 2 of the 8 marked" in audit.result.sentence
    assert {name: rows(project, name) for name in TRUTH} == TRUTH
    assert len(project.study.tracks) == 1


def test_an_audit_outlasts_a_restart_training_and_new_recordings(project, tmp_path):
    answer(project.start_audit(4, seed=1), 2)
    left = project.audit().questions
    project.export(tmp_path / "all.csv", include_suggested=True)
    assert "audit 1" not in (tmp_path / "all.csv").read_text(encoding="utf-8")
    project.mark("b", *TRUTH["b"][2])
    project.add(write_lifts(tmp_path / "c.tsv"))
    project.retrain()
    with pytest.raises(ProjectError, match="is open"):
        project.start_audit(1)
    with Project(project.path) as again:
        assert again.audit().questions == left
        answer(again.audit())
        assert again.audit().result[1:3] == (1 / 7, 2 / 8)


def test_the_marks_of_an_open_audit_reach_no_other_project(project, tmp_path):
    answer(project.start_audit(4, seed=1), 2)
    with Project(project.blind_copy(tmp_path / "blind.movelab").path) as copy:
        assert {one.track for one in copy.study.labels.values()} == set(copy.study.tracks) == {1}
        copy.import_labels(project.path)
        assert list(copy.study.tracks) == [1]
        assert len(copy.study.examples(1)) == 2


def test_each_answer_is_one_undo_step(project):
    states = [content(project.study)]
    audit = project.start_audit(2)
    for _ in range(2):
        states.append(content(project.study))
        answer(audit, 1)
    for state in reversed(states):
        project.undo()
        assert content(project.study) == state


def test_what_was_audited_is_accepted_whatever_was_learned_since(project):
    before = rows(project, "a") + rows(project, "b")
    audit = project.start_audit(1, seed=0)
    truth = {name: rows(project, name) for name in NAMES}
    answer(audit, truth=truth)
    project.retrain()
    assert rows(project, "a") + rows(project, "b") != before
    project.reject([rejected := next(e for e in project.segments() if e.origin == "suggested")])
    assert audit.accept() > 0
    truth[rejected.recording].remove((rejected.start + 1, rejected.stop - 1, rejected.label))
    assert {name: rows(project, name) for name in NAMES} == truth
    assert {entry.origin for entry in project.segments()} == {"manual", "accepted"}


def test_a_blind_mark_never_replaces_a_label_given_by_hand(project):
    answer(project.start_audit(4), truth={**TRUTH, "a": [(*lift(0), "high")]})
    assert rows(project, "a") == TRUTH["a"][:2]


def test_ending_early_is_another_attempt_and_a_removed_recording_is_left_out(project):
    answer(audit := project.start_audit(4), 1)
    audit.end()
    assert "a random 1 were marked" in audit.result.sentence
    assert "audit 2" in audit.result.sentence
    project.undo()
    with project.edit("Remove") as draft:
        draft.remove_recordings([draft.base.recording_named("a").id])
    answer(audit) if audit.questions else audit.end()
    assert audit.result[1:3] == (1 / 3, 2 / 4)


def test_events_are_audited_in_milliseconds(project):
    tops = {k: [(a + LIFT // 2,) * 2 + (n,) for a, _, n in rows(project, k)] for k in NAMES}
    for mark in tops["a"][:2]:
        project.mark("a", *mark)
    project.retrain("events")
    found = {key: rows(project, key, "events") for key in NAMES}
    late = {key: [(a + 5, b + 5, name) for a, b, name in found[key]] for key in NAMES}
    answer(audit := project.start_audit(4, track="events"), truth=late)
    assert audit.result[1:] == (0, 0, 100)
    assert [len(rows(project, key, "events")) for key in NAMES] == [4, 3]


@pytest.mark.parametrize("options", [{"size": 0}, {"size": 5}, {"confidence": 90}, {"seed": -1}])
def test_a_sample_that_cannot_be_drawn_changes_nothing(project, options):
    before = content(project.study)
    with pytest.raises(ProjectError):
        project.start_audit(**{"size": 1, **options})
    assert content(project.study) == before


def test_finding_is_scored_on_people_that_were_left_out(project, tmp_path, capsys):
    assert "finish a recording" in project.evaluate(classifiers=["knn"]).notes[0]
    for name, marks in TRUTH.items():
        project.set_subject([name], name.upper())
        for mark in marks:
            project.mark(name, *mark)
    project.mark_fully(["b"])
    assert main(["evaluate", str(project.path), str(tmp_path / "out"), "--classifier", "knn"]) == 0
    assert "2 of 4 actions were missed, and 1 of 3 finds were wrong" in capsys.readouterr().out
    with (tmp_path / "out" / "finding.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1][:5] == ["B", "3", "1", "4", "2"]


def test_an_evaluation_knows_of_labels_that_were_given_while_it_ran(project):
    waiting = [TRUTH["b"][1]]

    def label_meanwhile(share, doing):
        if waiting:
            project.mark("b", *waiting.pop())

    def run(progress):
        return evaluate_track(project.store, project.suggester(1), "quick", ["knn"], 0, progress)

    assert not run(label_meanwhile).current
    assert run(silent).current
