from PySide6.QtWidgets import QComboBox

from movelab import Project
from tests.formats.recordings.exports import assert_same, movement, position_csv


def test_dropped_tables_are_asked_about_once(new_user, tmp_path):
    files = [tmp_path / f"{seed}.csv" for seed in range(2)]
    for seed, file in enumerate(files):
        clock = {"frame": range(300)}
        file.write_text(position_csv(movement(300, 1, seed), unit=0.01, clock=clock))
    Project(tmp_path / "a.movelab").close()
    user = new_user(tmp_path / "a.movelab")
    user.window.opening.paths(files)
    user.settle()
    user.type("60")
    user.choose(user.dialog.findChild(QComboBox), "cm")
    user.push("Use")
    user.settle()
    study = user.session.study
    assert [row.rate for row in study.recordings.values()] == [60, 60]
    assert_same(study.load(min(study.recordings)).positions, movement(300, 1))
    assert user.dialog is None
    user.menu("table_answers")
    user.type("120")
    user.push("Use")
    user.settle()
    study = user.session.study
    assert sorted(row.rate for row in study.recordings.values()) == [60, 120]
    assert_same(study.load(min(study.recordings)).positions, movement(300, 1))
