"""Nothing accepts or exports a stale suggestion, and an audit stays blind."""

import json
from dataclasses import replace

import pytest

from movelab.core import ProjectError
from movelab.demo import THROW_PHASES
from movelab.project.editing import borders
from movelab.project.steps import audits
from movelab.project.steps.suggestions import reviewing
from tests.studies import labelled, movements, true_label

TRACK = 1


@pytest.fixture
def suggested(throws):
    for entry, name in zip(movements(throws), THROW_PHASES, strict=False):
        throws.label([entry], name)
    throws.suggest()
    return throws


def withdraw(project):
    project.label(movements(project)[:1], "corrected")


@pytest.mark.parametrize("classifier", ["graph", "knn"])
def test_accept_does_not_bring_back_a_withdrawn_label(suggested, classifier):
    suggested.suggest(classifier)
    withdraw(suggested)
    assert suggested.accept(0) == 15
    assert {row[3] for row in labelled(suggested)} == {"corrected", "throw", "swing out"}
    assert suggested.study.suggestions[TRACK].classifier == classifier


def test_exports_and_scripts_get_suggestions_that_follow_the_labels(suggested, tmp_path):
    withdraw(suggested)
    suggested.export(tmp_path / "all.csv", include_suggested=True)
    assert (tmp_path / "all.csv").read_text(encoding="utf-8").count("corrected") == 6
    suggested.undo()
    assert "corrected" not in {entry.label for entry in suggested.segments()}


def test_with_no_label_left_there_is_nothing_to_accept(suggested):
    suggested.label(movements(suggested)[:3], None)
    assert suggested.accept(0) == 0


def test_what_was_seen_is_accepted_only_if_it_is_still_suggested(suggested):
    seen = reviewing.at_least(suggested.study, TRACK, 0)
    withdraw(suggested)
    with pytest.raises(ProjectError, match="changed"), suggested.edit("Accept") as draft:
        reviewing.accept(draft, TRACK, seen)
    assert suggested.accept_these(TRACK, seen) == 10


def test_accepting_keeps_the_others_current_but_a_moved_border_does_not(suggested):
    suggested.accept_these(TRACK, reviewing.at_least(suggested.study, TRACK, 0)[:2])
    assert suggested.study.suggestions_are_current(TRACK)
    segment, _ = suggested.study.suggested(TRACK)[0]
    with suggested.edit("Move") as draft:
        borders.move_border(draft, segment, "start", segment.stop - 2)
    assert not suggested.study.suggestions_are_current(TRACK)


def answer_blocks(project, audit, wrong=0):
    for number in range(len(audit.questions)):
        segment = audits.unanswered(project.study, audits.latest_audit(project.study, TRACK))[0]
        assert audit.questions[0][1:] == (segment.start, segment.stop)
        audit.answer("other" if number < wrong else true_label(project.study, segment))
        project.suggest()


def test_an_audit_counts_against_the_frozen_suggestions(suggested):
    audit = suggested.start_audit(5, seed=1)
    with pytest.raises(ProjectError, match="no result"):
        _ = audit.result
    before = {entry.id: entry.label for entry in movements(suggested) if entry.label}
    answer_blocks(suggested, audit, wrong=2)
    finished = audits.latest_audit(suggested.study, TRACK)
    assert (finished.errors, len(json.loads(finished.frozen))) == (2, 15)
    assert "neither borders nor missed" in audit.result.sentence
    assert audit.accept() == 10
    assert before.items() <= {entry.id: entry.label for entry in movements(suggested)}.items()


def test_an_audit_covers_unsure_and_accepted_suggestions_as_the_export_does(suggested, tmp_path):
    made = suggested.study.suggestions[TRACK]
    rows = made.rows.copy()
    rows["confidence"][::2] = 0.01
    suggested.store.save_suggestions(TRACK, replace(made, rows=rows))
    suggested.accept_these(TRACK, reviewing.at_least(suggested.study, TRACK, 0.02)[:2])
    assert len(suggested.study.suggested(TRACK)) < 13
    suggested.export(tmp_path / "all.csv", include_suggested=True)
    text = (tmp_path / "all.csv").read_text(encoding="utf-8")
    assert (text.count(",suggested,"), text.count(",accepted,")) == (13, 2)
    audit = suggested.start_audit(15)
    assert len(audit.questions) == 15
    suggested.undo()
    sure = len(reviewing.at_least(suggested.study, TRACK, 0.02)) + 2
    audit = suggested.start_audit(3, confidence=0.02)
    audit.end()
    assert f"Of {sure} segments" in audit.result.sentence
    assert "at least 2%" in audit.result.sentence


def test_an_open_audits_suggestions_are_not_listed_exported_or_accepted(suggested, tmp_path):
    suggested.start_audit(5)
    sample = set(json.loads(audits.latest_audit(suggested.study, TRACK).sample))
    assert {entry.id for entry in movements(suggested) if entry.label is None} == sample
    suggested.export(tmp_path / "all.csv", include_suggested=True)
    assert (tmp_path / "all.csv").read_text(encoding="utf-8").count(",suggested,") == 10
    assert suggested.accept(0) == 10


def test_an_audit_that_was_undone_still_counts_as_an_attempt(suggested):
    audits.start_audit(suggested.store, TRACK, 5)
    suggested.undo()
    suggested.start_audit(5)
    assert audits.latest_audit(suggested.study, TRACK).attempt == 2
