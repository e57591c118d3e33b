"""Guided labelling, review, the table, the map, the audit and the evaluation."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QSpinBox

from movelab.demo import THROW_PHASES
from movelab.project.storage.records import NONE_OF_THESE, UNSURE
from tests.studies import labelled, movements, true_label


def test_guided_labelling_finds_each_kind_first(user):
    user.press("G")
    for _ in THROW_PHASES:
        user.settle()
        assert user.work.player.playing
        user.label_by_name(true_label(user.session.study, user.session.segment))
    user.settle()
    study = user.session.study
    assert {row[3] for row in labelled(user.session.project)} == set(THROW_PHASES)
    nearest = user.work.label.card.nearest[0]
    assert study.labels[nearest.label].name == true_label(study, user.session.segment)
    user.press("X")
    user.settle()
    user.press("U", "Esc")
    assert {NONE_OF_THESE, UNSURE} < {row[3] for row in labelled(user.session.project)}
    assert not user.work.labelling.guided


def test_a_page_is_accepted_without_its_picked_cards_in_one_step(teacher):
    review, session = teacher.work.review, teacher.session
    teacher.press("Ctrl+2")
    teacher.settle()
    first_row = review.groups.visualItemRect(review.groups.topLevelItem(0))
    teacher.click(review.groups.viewport(), first_row.center())
    teacher.settle()
    confidences = [said.confidence for _, said in review.cards.cards]
    assert (review.title.text(), len(confidences)) == ("strike out", 5)
    assert confidences == sorted(confidences, reverse=True)
    wrong = {review.cards.cards[index][0].id for index in (1, 2)}
    teacher.click(review.cards, review.cards.box(1).center())
    teacher.press("Right", "Space", "Return")
    teacher.settle()
    assert session.tally.labelled == 6
    assert all(session.study.segment_by_id[key].label is None for key in wrong)
    assert review.title.text() in ("throw", "swing out")
    teacher.choose(review.person, "P02")
    teacher.settle()
    assert len(review.cards.cards) == 3
    teacher.press("Right", "3")
    assert session.study.segment_by_id[review.cards.cards[0][0].id].origin == "manual"
    teacher.press("Ctrl+Z", "Ctrl+Z")
    assert session.tally.labelled == 3


def test_accept_all_above_a_confidence(teacher):
    confidences = sorted(said.confidence for _, said in teacher.session.study.suggested(1))
    limit = int(100 * confidences[7])
    teacher.press("Ctrl+Shift+A")
    teacher.dialog.findChild(QSpinBox).setValue(limit)
    teacher.push("Accept")
    teacher.settle()
    assert teacher.session.tally.labelled == 3 + sum(c >= limit / 100 for c in confidences)


def test_the_table_sorts_filters_and_labels(teacher):
    table = teacher.work.table
    teacher.press("Ctrl+3", *"S" * 7)
    teacher.settle()
    lengths = [table.model.index(row, 3).data() for row in range(18)]
    assert lengths == sorted(lengths)
    teacher.press("Ctrl+F")
    table.view.selectAll()
    table.search.setText("p")
    assert table.targets() == []
    teacher.type("02")
    teacher.settle()
    teacher.press("Return", "Ctrl+A", "2")
    given = [row for row in labelled(teacher.session.project) if "P02" in row[0]]
    assert [row[3] for row in given] == ["throw"] * 9


def test_a_lasso_labels_a_cluster_before_any_training(user):
    page, study = user.work.map, user.session.study
    user.press("Ctrl+4")
    user.settle()
    throws = [true_label(study, study.segment_by_id[key[0]]) == "throw" for key in page.keys]
    places = page.scatter.on_screen()[throws]
    (left, top), (right, bottom) = places.min(axis=0) - 6, places.max(axis=0) + 6
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    user.drag(page.scatter, *(QPointF(*corner) for corner in corners))
    user.label_by_name("throw")
    user.settle()
    names = [
        entry.label if entry.origin == "manual" else None
        for entry in movements(user.session.project)
    ]
    assert names == [None, "throw", None] * 6
    assert np.array_equal(page.scatter.on_screen()[throws], places)
    user.click(page.scatter, QPointF(*page.scatter.on_screen()[-1]))
    assert (user.work.page_name, user.session.segment.id) == ("label", page.keys[-1][0])


def test_an_audit_is_blind_survives_a_pause_and_states_its_bound(teacher):
    session = teacher.session
    teacher.press("Ctrl+U")
    teacher.dialog.findChild(QSpinBox).setValue(4)
    teacher.push("Start")
    for number in range(4):
        assert teacher.work.label.card.title.text() == "Movement"
        teacher.press("Return", "Ctrl+2")
        assert (session.tally.labelled, teacher.work.page_name) == (3 + number, "label")
        right = [*THROW_PHASES].index(true_label(session.study, session.segment))
        teacher.press(str((right + (number == 0)) % 3 + 1))
        if number == 1:
            teacher.press("Esc")
            assert not session.blind
            teacher.press("Ctrl+U")
    teacher.settle()
    assert [audit.errors for audit in session.study.audits.values()] == [1]
    teacher.push("Copy")
    assert "95%" in QApplication.clipboard().text()


def test_an_audit_stays_on_its_track(teacher):
    session, timeline = teacher.session, teacher.work.label.timeline
    session.apply("Add a track", lambda draft: draft.track_named("other"))
    own, other = session.study.tracks
    teacher.press("Ctrl+U")
    teacher.settle()
    teacher.push("Start")
    teacher.click(timeline, timeline.places.bands[other].center())
    assert (session.track, teacher.work.tracks.isEnabled()) == (own, False)
    teacher.press("Esc")
    teacher.choose(teacher.work.tracks, other)
    assert session.track == other


def test_an_evaluation_is_shown_only_for_its_own_track(teacher):
    session, page = teacher.session, teacher.work.evaluate
    session.apply("Add a track", lambda draft: draft.track_named("other"))
    teacher.press("Ctrl+Shift+E")
    teacher.choose(teacher.work.tracks, list(session.study.tracks)[1])
    teacher.settle()
    assert page.result is None


def test_a_wrong_label_is_offered_for_a_second_look(new_user, throws):
    entries = movements(throws)
    for number, entry in enumerate(entries):
        throws.label([entry], [*THROW_PHASES][0 if number == 13 else number % 3])
    user = new_user(throws.path)
    user.press("K")
    user.settle()
    assert user.session.segment.id == entries[13].id
    user.menu("merge_label")
    user.type("swing")
    user.press("Return")
    user.type("throw")
    user.press("Return")
    assert sorted(user.session.tally.labels.values()) == [7, 11]


def test_evaluate_shows_results_opens_a_cell_and_saves(teacher, tmp_path):
    page = teacher.work.evaluate
    project = teacher.session.project
    for name in ("strike out", "throw"):
        project.label([entry for entry in project.segments() if entry.label == name], name)
    swings = [entry for entry in project.segments() if entry.label == "swing out"]
    project.label(swings[:4], "swing out")
    project.accept(0)
    teacher.press("Ctrl+5")
    teacher.push("Run")
    teacher.settle()
    assert "Left out: 2 accepted" in page.notes.text()
    bar = page.figures.tabBar()
    teacher.click(bar, bar.tabRect(bar.count() - 1).center())
    teacher.push("Adopt")
    assert teacher.work.updater.classifier == page.result.evaluation.best.classifier
    teacher.push("Save the report")
    teacher.name_files(tmp_path / "report")
    teacher.settle()
    assert (tmp_path / "report" / "report.html").is_file()
    cell = page.confusion.visualItemRect(page.confusion.item(2, 2))
    teacher.click(page.confusion.viewport(), cell.center())
    teacher.settle()
    table = teacher.work.table.model
    assert teacher.work.page_name == "table"
    assert [table.index(row, 4).data() for row in range(table.rowCount())] == ["throw"] * 6
