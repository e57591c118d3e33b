"""Two people, force plates and the measured points, in the window."""

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox

from movelab import Project
from movelab.gui.dialogs.body_editor import BodyEditor
from tests.gui.test_figures_window import column
from tests.kinematics.figure import PAPER, Figure, only, two_people
from tests.project.exports.test_measured_points import walks_project
from tests.studies import write_tsv


def opened(new_user, folder, file):
    with Project(folder / "study.movelab") as project:
        project.add(file)
    return new_user(project.path)


def test_the_body_dialog_switches_between_people_and_chooses_whom_to_follow(new_user, tmp_path):
    user = opened(new_user, tmp_path, write_tsv(two_people(), tmp_path / "pair.tsv"))
    player = user.work.player
    assert (player.loaded.body.person, player.loaded.of_others.sum()) == ("Bob", 28)
    peak = np.nanmax(player.curves.plots[0][0].curve.values)
    user.press("B")
    editor = user.dialog.findChild(BodyEditor)
    user.choose(editor.person, "Ann")
    assert editor.roles["left_hand"] == ["Ann:LFIN"]
    user.choose(editor.side, "left")
    user.choose(editor.person, "Bob")
    user.choose(editor.follows, "Ann")
    user.push("Use for")
    user.settle()
    assert (player.loaded.body.hand, player.loaded.others[0].hand) == ("Ann:LFIN", "Bob:RFIN")
    assert np.nanmax(player.curves.plots[0][0].curve.values) == pytest.approx(peak / 2, rel=0.1)
    assert [fix.side for fix in user.session.study.body_fixes.values()] == ["left"]
    user.press("Ctrl+Z")
    user.settle()
    assert player.loaded.body.person == "Bob"


def test_a_guess_of_left_and_right_is_put_right_with_one_button(new_user, tmp_path):
    arm = Figure().record(only(PAPER, "Shoulder", "Elbow", "Hand top"))
    user = opened(new_user, tmp_path, write_tsv(arm, tmp_path / "arm.tsv"))
    user.press("B")
    assert "Left and right" in user.dialog.findChild(BodyEditor).doubt.text()
    user.push("Swap left and right")
    user.push("Use for")
    user.settle()
    body = user.work.player.loaded.body
    assert (body.roles["left_elbow"], body.doubt) == (("Elbow",), "")


def test_a_loaded_plate_has_an_arrow(new_user, tmp_path, real_data):
    file = real_data / "formats" / "c3d" / "vicon_cgm2_modeloutputs_events.c3d"
    user = opened(new_user, tmp_path, file)
    green = []
    for row in (10, 240):
        user.work.player.seek(row)
        image = user.work.label.scene.grab().toImage()
        pixels = np.frombuffer(image.constBits(), np.uint32)
        green.append(int((pixels == QColor("#1f9d61").rgb()).sum()))
    assert (green[0], green[1] > 50) == (0, True)


def test_the_measured_point_is_shown_and_changed_and_tracks_are_overlaid(new_user, tmp_path):
    with walks_project(tmp_path) as project:
        user = new_user(project.path)
    session, model = user.session, user.work.table.model
    session.show_track(session.study.track_named("left").id)
    user.press("Ctrl+3")
    user.settle()
    assert set(column(model, "Measured point")) == {"left foot"}
    user.push("Measured points")
    user.settle()
    (box,) = user.dialog.findChildren(QComboBox)
    assert box.currentText() == "left foot (proposed)"
    user.choose(box, "left_toe")
    user.push("OK")
    user.settle()
    assert column(model, "Displacement (m)") == ["1.20"] * 6 + [""] * 3
    page = user.work.figures
    user.press("Ctrl+6")
    user.settle()
    for box in page.all_tracks, page.overlay:
        user.click(box)
        user.settle()
    (drawn,) = page.view.panels
    assert [one.key for one in drawn.panel.profiles] == [
        "left: stride",
        "right: stride",
        "left support",
    ]
