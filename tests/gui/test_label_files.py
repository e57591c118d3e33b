"""Importing and exporting in the window."""

import pytest

from movelab import Project
from tests.gui.driver import until
from tests.studies import labelled, movements


def start_import(user, path, text):
    path.write_text(text, encoding="utf-8")
    user.press("Ctrl+I")
    user.name_files(path)
    user.settle()
    return user.dialog


def read_again(user):
    until(lambda: not user.dialog.pause.isActive())
    user.settle()


def test_an_unclear_sheet_is_shown_and_its_columns_are_assigned(user, tmp_path):
    dialog = start_import(
        user, tmp_path / "l.csv", "Próba;Od;Do;Co;Kto\nsimulated_P02_throws;100;400;rzut;<b>"
    )
    chooser = dialog.chooser
    assert "start and the end" in dialog.details.toPlainText()
    assert [chooser.table.item(1, at).text() for at in (3, 4)] == ["rzut", "<b>"]
    for at, meaning in ((1, "start"), (2, "stop"), (3, "label")):
        user.choose(chooser.boxes[at], meaning)
    user.choose(chooser.unit, "ms")
    read_again(user)
    assert chooser.boxes[0].currentData() == "recording"
    assert dialog.preview.timeline.tracks["main"][0][:3] == (0.1, 0.4, "rzut")
    user.push("Import")
    user.settle()
    assert labelled(user.session.project) == [("simulated_P02_throws", 10, 40, "rzut")]

    dialog = start_import(
        user, tmp_path / "simulated_P02_throws.csv", "Action,Start,End\nhold,0.1,0.4"
    )
    assert "taken as seconds" in dialog.details.toPlainText()
    assert "conflict with your own work: 1" in dialog.headline.text()
    user.push("Overwrite mine")
    user.settle()
    assert labelled(user.session.project) == [("simulated_P02_throws", 10, 40, "hold")]


def test_the_preview_follows_the_chosen_shape(user, tmp_path):
    text = "Time,Gesture,Comment\n0.5,lift,slow\n2.0,throw,\n3.5,<b>rest,"
    dialog = start_import(user, tmp_path / "simulated_P02_throws.csv", text)
    assert not dialog.preview.isVisible()
    for shape, track, first in (("changes", "main", (0.5, 2)), ("events", "events", (0.5, 0.5))):
        user.choose(dialog.chooser.shape, shape)
        read_again(user)
        assert dialog.preview.isVisible()
        assert dialog.preview.timeline.tracks[track][0][:3] == (*first, "lift")
        assert not dialog.preview.grab().isNull()
    user.push("Import")
    user.settle()
    events = user.session.project.segments(track="events")
    assert [(one.start, one.stop, one.note) for one in events][:2] == [
        (50, 50, "slow"),
        (200, 200, ""),
    ]


def test_an_export_goes_into_an_existing_folder_and_asks_before_it_replaces(user, tmp_path):
    folder = tmp_path / "elan"
    folder.mkdir()
    (mine := folder / "simulated_P01_throws_segments.eaf").write_text("mine")
    for answer, kept in (("Cancel", True), ("Replace", False)):
        user.press("Ctrl+E")
        choices = user.dialog.layout().itemAt(0).widget()
        user.choose(choices.kind, "eaf")
        user.choose(choices.folder, True)
        user.push("Export")
        user.name_files(folder)
        user.settle()
        user.push(answer)
        user.settle()
        assert (mine.read_text() == "mine") == kept
    assert len(list(folder.iterdir())) == 2


@pytest.fixture
def pupil(throws, tmp_path):
    throws.label(movements(throws)[:1], "reach")
    throws.save_copy(other := tmp_path / "other.movelab")
    throws.learn_from(other)
    other.unlink()
    return throws


def test_a_missing_project_to_learn_from_can_be_given_up(new_user, pupil):
    user = new_user(pupil.path)
    user.menu("learn_from")
    assert "no longer in" in user.dialog.layout().itemAt(0).widget().text()
    user.push("Stop learning")
    user.settle()
    assert pupil.study.track_named(None).teacher is None


def test_a_colleagues_project_is_imported_without_choices_for_sheets(new_user, throws, tmp_path):
    throws.blind_copy(tmp_path / "copy.movelab")
    with Project(tmp_path / "copy.movelab") as colleague:
        colleague.label(movements(colleague)[:2], "theirs")
    throws.label(movements(throws)[:1], "mine")
    user = new_user(throws.path)
    user.press("Ctrl+I")
    user.name_files(tmp_path / "copy.movelab")
    user.settle()
    assert "conflict with your own work: 1" in user.dialog.headline.text()
    assert not user.dialog.chooser.isVisible()
    user.push("Keep mine")
    user.settle()
    assert [row[3] for row in labelled(user.session.project)] == ["mine", "theirs"]
