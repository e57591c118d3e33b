"""Adding recordings, naming their people, and finding them again."""

import shutil
import threading

import numpy as np
import pytest

import movelab
from movelab import Project, ReadError
from movelab.cli import main
from movelab.core import Cancelled, ProjectError
from movelab.kinematics import fill_gaps
from movelab.project.recordings.relinking import troubles
from movelab.project.storage.records import Rejection
from tests.studies import labelled, movements, take, write_throws, write_tsv


def test_a_bad_file_stops_no_other_and_a_second_add_changes_nothing(tmp_path):
    write_throws(tmp_path / "data")
    (tmp_path / "data" / "broken.c3d").write_bytes(b"no")
    (tmp_path / "data" / "._hidden.c3d").write_bytes(b"no")
    (tmp_path / "data" / "labels.tsv").write_text("recording\tstart_s\tstop_s\tlabel\na\t0\t1\tb")
    with Project(tmp_path / "a.movelab") as project:
        added = project.add(tmp_path / "data", tmp_path / "absent.c3d")
        assert [error.path.name for error in added.failed] == ["broken.c3d", "absent.c3d"]
        assert [stored.subject for stored in project.study.recordings.values()] == ["P01", "P02"]
        assert len(movements(project)) == 18
        revision = project.study.revision
        assert len(project.add(tmp_path / "data").known) == 2
        assert project.study.revision == revision


def test_colliding_stems_get_their_folders(tmp_path):
    for person in (1, 2):
        (tmp_path / f"P{person}").mkdir()
        write_tsv(take(person).recording, tmp_path / f"P{person}" / "take.tsv")
    with Project(tmp_path / "a.movelab") as project:
        project.add(tmp_path)
        assert list(project.study.names.values()) == ["P1/take", "P2/take"]


def test_a_moved_folder_opens_without_its_cache(throws, tmp_path, home):
    throws.label(movements(throws)[:3], "a")
    moved = shutil.copytree(throws.path.parent, tmp_path / "elsewhere")
    shutil.rmtree(throws.path.parent / "data")
    shutil.rmtree(home / "cache")
    with Project(moved / throws.path.name) as project:
        assert troubles(project.study) == {}
        assert labelled(project) == labelled(throws)
        assert project.suggest() == 15


def test_missing_recordings_keep_their_labels_and_are_found_under_any_name(throws, tmp_path, home):
    throws.label(movements(throws)[:3], "a")
    key = next(iter(throws.study.recordings))
    (tmp_path / "new").mkdir()
    throws.study.file(key).rename(tmp_path / "new" / "renamed.c3d")
    shutil.rmtree(home / "cache")
    assert troubles(throws.study) == {key: "missing"}
    with pytest.raises(ReadError, match="missing"):
        throws.study.load(key)
    assert len(throws.segment(unit="gesture")) == 1
    assert len(labelled(throws)) == 3
    assert list(throws.relink(tmp_path / "new").moved) == [key]
    assert troubles(throws.study) == {}
    assert [row[0] for row in labelled(throws)] == ["renamed"] * 3


@pytest.fixture
def exported(tmp_path):
    """A project of one TSV file, whose second throw has a label."""
    path = write_tsv(take(1).recording, tmp_path / "take.tsv", slice(20, None), first_frame=21)
    with Project(tmp_path / "a.movelab") as project:
        project.add(path)
        project.label(movements(project)[4:5], "throw")
        yield project, path


@pytest.mark.parametrize("rows", [slice(150, None), slice(0, -200), slice(101, None, 2)])
def test_a_new_export_moves_labels_only_when_asked_and_to_the_same_moment(exported, home, rows):
    project, path = exported
    ((_, start, stop, _),) = labelled(project)
    write_tsv(take(1).recording, path, rows)  # Its frames count from 1, whatever the crop.
    shutil.rmtree(home / "cache")
    assert "has changed" in str(project.add(path).failed[0])
    with pytest.raises(ReadError, match="has changed"):
        project.study.load(next(iter(project.study.recordings)))
    with pytest.raises(ProjectError, match="Relink"):
        project.export(path.with_suffix(".csv"))
    found = project.relink()
    assert labelled(project) == [("take", start, stop, "throw")]
    project.accept_reexports(found.reexports)
    wanted = (np.array([start, stop]) + 20 - rows.start) / (rows.step or 1)
    assert labelled(project)[0][1:3] == pytest.approx(tuple(wanted), abs=0.51)
    project.undo()
    assert labelled(project) == [("take", start, stop, "throw")]


def test_a_new_export_says_which_labels_it_would_drop(exported):
    project, path = exported
    write_tsv(take(1).recording, path, slice(0, labelled(project)[0][1] - 100))
    assert "dropped: 1" in project.relink().reexports[0].summary


def test_another_take_under_the_same_name_is_not_accepted(exported):
    project, path = exported
    write_tsv(take(1, repeats=4).recording, path, slice(400, None))
    found = project.relink()
    assert not found.reexports
    assert "does not show the same movement" in found.unsolved[0]


def test_the_cache_gives_what_the_file_gives(throws):
    key = next(iter(throws.study.recordings))
    from_file = movelab.read(throws.study.file(key))
    assert np.isnan(from_file.positions).any()
    raw, filled = (throws.study.load(key, filled) for filled in (False, True))
    np.testing.assert_array_equal(raw.positions, from_file.positions)
    np.testing.assert_array_equal(fill_gaps(filled), fill_gaps(from_file))
    lane = throws.study.lane(key, throws.study.track_named(None).id)
    assert [segment.plain for segment in lane] == movelab.segment(from_file)


def test_numbers_in_names_sort_as_numbers(tmp_path):
    for number in (10, 2):
        write_tsv(take(1 + number // 10).recording, tmp_path / f"P{number}.tsv", slice(200))
    with Project(tmp_path / "a.movelab") as project:
        project.add(tmp_path)
        assert list(project.study.names.values()) == project.study.people == ["P2", "P10"]


@pytest.mark.parametrize(("rows_left", "stays"), [(2, False), (20, False), (-5, True)])
def test_a_new_crop_leaves_no_stubs(exported, rows_left, stays):
    project, path = exported
    ((_, start, stop, _),) = labelled(project)
    end = 20 + (start if rows_left > 0 else stop) + rows_left
    write_tsv(take(1).recording, path, slice(0, end))
    (found,) = project.relink().reexports
    assert (found.dropped, found.shortened) == (not stays, stays)
    project.accept_reexports([found])
    assert labelled(project) == [("take", start + 20, end, "throw")] * stays
    assert min(one.stop - one.start for one in project.segments()) >= 10


def test_added_time_is_cut_and_other_rows_move_along(tmp_path):
    path = write_tsv(take(1).recording, tmp_path / "take.tsv", slice(400, None))
    with Project(tmp_path / "a.movelab") as project:
        (key,), track = project.add(path).recordings, project.study.track_named(None).id
        with project.edit("Mark") as draft:
            draft.set_fully_marked([key], track, True)
            draft.set_subject([key], "Kx")
            draft.rejections[new] = Rejection(new := draft.new_id(), key, track, 50, 90)
        write_tsv(take(1).recording, path)
        project.accept_reexports(project.relink().reexports)
        study = project.study
        assert [row[3:5] for row in study.rejections.values()] == [(450, 490)]
        assert not study.is_fully_marked(key, track)
        assert (study.recordings[key].subject, study.recordings[key].subject_set) == ("Kx", True)
        assert sum(one.stop <= 400 for one in movements(project)) >= 2


def test_a_problem_that_many_files_have_takes_one_line(tmp_path, capsys):
    for number in range(200):
        (tmp_path / f"{number}.c3d").write_bytes(b"x" * (number + 1))
    assert main(["add", str(tmp_path / "a.movelab"), str(tmp_path)]) == 1
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 1
    assert "200 files" in lines[0]


def test_a_cancelled_add_changes_nothing(tmp_path):
    def cancel(share, _):
        if share > 0:
            raise Cancelled

    threads = threading.active_count()
    with Project(tmp_path / "a.movelab") as project:
        with pytest.raises(Cancelled):
            project.add(*write_throws(tmp_path), progress=cancel)
        assert (project.study.recordings, threading.active_count()) == ({}, threads)
