"""A project keeps what the user said about a table of positions."""

import pytest

from movelab import Project
from movelab.cli import main
from movelab.core import ExportError
from movelab.project.storage import cache_clearing
from tests.formats.recordings.exports import assert_same, movement, position_csv


@pytest.fixture
def table(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "labels.csv").write_text("recording,label,start,stop\nrobot,lift,1,2\n")
    text = position_csv(movement(300, 1), unit=0.001, clock={"frame": range(300)})
    (tmp_path / "data" / "robot.csv").write_text(text)
    return tmp_path / "data" / "robot.csv"


def test_the_options_that_the_message_names_add_the_table(table, tmp_path, capsys):
    add = ["add", str(tmp_path / "a.movelab"), str(table.parent)]
    assert main(add) == 1
    said = capsys.readouterr().err
    assert "--rate HZ --length-unit" in said
    assert "labels.csv" not in said
    assert main([*add, "--rate", "50", "--length-unit", "mm"]) == 0
    assert main(add) == 0
    assert "1 were there already" in capsys.readouterr().out


def test_each_project_keeps_its_own_answers(table, tmp_path):
    for rate in (50, 25):
        with Project(tmp_path / f"{rate}.movelab") as project:
            project.add(table, rate=rate, length_unit="mm")
    moved = table.parent.rename(tmp_path / "moved")
    cache_clearing.clear_all()
    for rate in (50, 25):
        with Project(tmp_path / f"{rate}.movelab") as project:
            project.relink(moved)
            recording = project.study.load(*project.study.recordings)
            assert recording.rate == rate
            assert_same(recording.positions, movement(300, 1))


def test_a_wrong_answer_is_corrected_and_labels_stay_on_their_rows(table, tmp_path):
    def state():
        (row,) = project.study.recordings.values()
        labelled = [(one.start, one.stop) for one in project.segments() if one.label]
        return row.rate, row.subject, labelled

    with Project(tmp_path / "a.movelab") as project:
        project.add(table, rate=25, length_unit="cm")
        project.set_subject(["robot"], "Ur5")
        project.label(project.segments()[:1], "lift")
        before = state()
        assert "name the files" in project.add(table.parent, rate=50).warnings[0]
        assert project.add(table, rate=25).known == [table]
        assert state() == before
        assert "rate or unit of 1 table" in project.add(table, length_unit="mm").summary
        assert project.add(table, rate=50).corrected == [table]
        assert state() == (50, *before[1:])
        assert_same(project.study.load(*project.study.recordings).positions, movement(300, 1))
        project.undo()
        assert state() == before


def test_an_export_never_replaces_a_table_of_positions(throws, table):
    with pytest.raises(ExportError, match="recording"):
        throws.export(table, overwrite=True)
