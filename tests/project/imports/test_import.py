import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.core import Cancelled, ProjectError, ReadError
from movelab.project import Project
from movelab.project.editing import borders
from movelab.project.exports.exporting import export
from movelab.project.imports.importing import apply_import, label_files_beside, plan_import
from movelab.project.storage.records import ACCEPTED, MANUAL, MARKS
from tests.formats.labels.studies import (
    AWKWARD,
    content,
    edited,
    imported,
    labelled,
    labels,
    names,
    study_of,
    with_suggestion,
)

BOTH_WAYS = ["csv", "xlsx", "dfki", "eaf"]


def table(folder, *rows, header="recording,start_frame,stop_frame,label"):
    path = folder / "labels.csv"
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


@pytest.fixture
def study(tmp_path):
    return study_of(tmp_path)


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_an_export_comes_back_the_same(tmp_path, format):
    paths = ["P1/take.c3d", "P2/take.c3d", "=Größe 1.5.tsv"]
    fresh = study_of(tmp_path, paths, rate=119.88, first=700, step=4)
    texts = [*AWKWARD, *MARKS]
    study = labelled(
        fresh,
        *((100 + 25 * i, 125 + 25 * i, text, MANUAL, "main", 1) for i, text in enumerate(texts)),
        (130, 1000, "whole", ACCEPTED, "<left> & =right", 2),
        (350, 450, None),
    )
    study = with_suggestion(study, 700, "guess")
    out = tmp_path / f"out.{format}"
    files = export(study, out, format, include_suggested=True)
    for start in (fresh, study):
        result, plan = imported(start, *files)
        assert (plan.problems, plan.conflicts, plan.suggested) == ([], [], 1)
        assert content(result) == content(study)
    assert plan.unchanged == plan.count
    assert result.lanes == study.lanes


@pytest.mark.parametrize("format", BOTH_WAYS)
@given(
    st.lists(st.integers(0, 1000), min_size=2, max_size=8, unique=True).map(sorted),
    st.lists(st.tuples(names, st.sampled_from([MANUAL, ACCEPTED]), names), min_size=7, max_size=7),
    st.floats(10, 990),
)
def test_any_labels_survive_a_round_trip(tmp_path_factory, format, rows, texts, rate):
    folder = tmp_path_factory.getbasetemp()
    fresh = study_of(folder, rate=rate, first=0)
    study = labelled(fresh, *((a, b, *t) for a, b, t in zip(rows, rows[1:], texts, strict=False)))
    result, plan = imported(
        fresh, *export(study, folder / f"trip.{format}", format, overwrite=True)
    )
    assert plan.problems == []
    assert content(result) == content(study)


def test_automatic_segments_are_trimmed_and_slivers_dropped(study, tmp_path):
    result, plan = imported(study, table(tmp_path, "take,105,330,reach"))
    assert [row[2:5] for row in content(result)[:3]] == [
        (0, 100, ""),
        (105, 330, "reach"),
        (330, 400, ""),
    ]
    assert pickle.loads(pickle.dumps(plan)) == plan


def test_a_label_that_lies_in_rests_makes_rests(study, tmp_path):
    rows = "take,0,50,idle", "take,60,90,slow", "take,100,150,slow", "take,150,200,slow"
    result, _ = imported(study, table(tmp_path, *rows))
    assert {(row[4], row[6]) for row in content(result) if row[4]} == {
        ("idle", True),
        ("slow", False),
    }


def test_rows_that_do_not_fit_are_reported_by_line(study, tmp_path):
    rows = ["take,100,200,a", "other,1,2,a", "take,150,250,b", "take,900,1001,c", "take,5,4,d"]
    result, plan = imported(
        study, table(tmp_path, *rows, "take,100,200,a", "take,1,2," + "x" * 201)
    )
    assert labels(result) == [(100, 200, "a")]
    assert plan.count == 1
    assert len(plan.problems) == 5
    causes = {3: "no recording", 4: "line 2", 5: "rows 0 to 1000", 6: "ends before", 8: "200 char"}
    for line, cause in causes.items():
        assert any(f"labels.csv, line {line}: " in one and cause in one for one in plan.problems)


def test_a_conflict_is_reported_and_settled_only_on_request(study, tmp_path):
    study = labelled(study, (100, 200, "mine"), (300, 400, "mine"), (500, 600, None))
    path = table(tmp_path, "take,100,200,b", "take,303,400,b", "take,520,580,b", "take,700,800,b")
    kept, plan = imported(study, path)
    assert (plan.count, len(plan.conflicts)) == (1, 3)
    assert (
        "line 2: “b” at rows 100 to 200 of “take” disagrees with your label “mine”"
        in plan.conflicts[0]
    )
    assert labels(kept) == [(100, 200, "mine"), (300, 400, "mine"), (700, 800, "b")]
    replaced, _ = imported(study, path, overwrite=True)
    assert labels(replaced) == [(100, 200, "b"), (303, 400, "b"), (520, 580, "b"), (700, 800, "b")]


def test_one_set_border_conflicts_only_with_a_row_across_it(study, tmp_path):
    segment = next(segment for segment in study.segment_by_id.values() if segment.start == 200)
    study = edited(study, lambda draft: borders.move_border(draft, segment, "start", 210))
    assert imported(study, table(tmp_path, "take,210,280,a"))[1].conflicts == []
    assert len(imported(study, table(tmp_path, "take,200,280,a"))[1].conflicts) == 1


def test_blank_and_suggested_rows_never_take_a_label_away(study, tmp_path):
    study = labelled(study, (100, 200, "mine"), (300, 400, "mine"))
    header = "recording,start_frame,stop_frame,label,origin"
    path = table(tmp_path, "take,100,200,b,suggested", "take,290,410,,", header=header)
    result, plan = imported(study, path, overwrite=True)
    assert content(result) == content(study)
    assert "The label stays" in plan.problems[0]


def test_a_label_given_after_planning_is_not_overwritten(study, tmp_path):
    plan = plan_import(study, [table(tmp_path, "take,100,200,a")])
    later = labelled(study, (100, 200, "mine"))
    with pytest.raises(ProjectError, match="meanwhile"):
        edited(later, lambda draft: apply_import(draft, plan, overwrite=True))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (";;1,23;2,5;;", (123, 250)),
        (";;;;124;251", (123, 250)),
        ("123;250;1,23;2,5;124;251", (123, 250)),
        ("120;250;1,23;2,5;124;251", (120, 250)),
        ("123;250;Jan 23;02. Mai;124;251", (123, 250)),
        ("123;250;1.230.000;2500;124;251", (123, 250)),
        ("123;250;1,23;2,5;624;751", "source frames disagree"),
        ("123;250;2,05;4,17;124;251", "seconds disagree"),
    ],
    ids=["seconds", "source", "all", "edited", "dates", "lost point", "other crop", "other rate"],
)
def test_frames_seconds_and_source_frames(study, tmp_path, cells, expected):
    header = "recording;label;start_frame;stop_frame;start_s;stop_s;"
    header += "source_start_frame;source_stop_frame"
    result, plan = imported(study, table(tmp_path, f"take;a;{cells}", header=header))
    if isinstance(expected, str):
        assert expected in plan.problems[0]
        assert labels(result) == []
    else:
        assert labels(result) == [(*expected, "a")]


@pytest.mark.parametrize(
    ("name", "subject", "expected"),
    [
        ("RUN.C3D", "", "run"),
        ("b\\take", "", "b/take"),
        ("D:\\old\\a\\take.c3d", "", "a/take"),
        ("take", "p2", "b/take"),
        ("7", "", "007"),
        ("take", "", None),
        ("c/run", "", None),
    ],
)
def test_recordings_are_found_by_name_but_never_guessed(tmp_path, name, subject, expected):
    study = study_of(tmp_path, ["a/take.c3d", "b/take.c3d", "a/run.c3d", "007.c3d"])
    header = "recording,subject,start_frame,stop_frame,label"
    result, plan = imported(study, table(tmp_path, f"{name},{subject},1,20,a", header=header))
    assert [row[0] for row in content(result) if row[4]] == [expected] * bool(expected)
    assert len(plan.problems) == (expected is None)


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_labels_never_shift_on_another_crop(study, tmp_path, format):
    files = export(labelled(study, (300, 400, "a")), tmp_path / f"out.{format}", format)
    result, plan = imported(study_of(tmp_path, first=51), *files)
    assert labels(result) == []
    assert "another crop" in plan.problems[0]


def test_a_track_in_another_case_is_the_same_track(study, tmp_path):
    header = "recording,track,start_frame,stop_frame,label"
    result, _ = imported(study, table(tmp_path, "take,Main,1,20,a", header=header))
    assert (labels(result), result.tracks) == ([(1, 20, "a")], study.tracks)


def test_an_unreadable_file_stops_no_other(study, tmp_path):
    missing = tmp_path / "missing.eaf"
    result, plan = imported(study, missing, table(tmp_path, "take,1,20,a"))
    assert labels(result) == [(1, 20, "a")]
    assert "missing.eaf" in plan.problems[0]
    with pytest.raises(ReadError):
        imported(study, missing)


def test_a_column_of_ids_is_not_taken_for_labels(tmp_path):
    rows = (f"take,{row},{row + 1},{row}" for row in range(1001))
    with pytest.raises(ProjectError, match="1,001 different labels"):
        imported(study_of(tmp_path, frames=2000), table(tmp_path, *rows))


def test_planning_can_be_cancelled(study, tmp_path):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        plan_import(study, [table(tmp_path)], progress=cancel)


def test_only_label_files_for_these_recordings_are_offered(tmp_path):
    segments = json.dumps([{"start index": 1, "end index": 9, "label": "a"}])
    for name, text in {
        "take.tsv": "NO_OF_FRAMES\t1\n",
        "other.tsv": "NO_OF_FRAMES\t1\n",
        "take_labels.json": segments,
        "other_labels.json": segments,
        "take.json": '{"camera": 3}',
        "people.csv": "subject,file,age\n1,take,30",
        "broken.xlsx": "x",
    }.items():
        (tmp_path / name).write_text(text)
    expected = [table(tmp_path, "take,1,2,a"), tmp_path / "take_labels.json"]
    assert label_files_beside([tmp_path / "take.tsv"]) == expected


def test_dfki_files_go_in_as_one_step_and_come_out_frame_for_frame(real_data, tmp_path):
    def triples(path):
        rows = json.loads(path.read_text(encoding="utf-8"))
        return sorted((r["start index"], r["end index"], r["label"]) for r in rows if r["label"])

    with Project(tmp_path / "study.movelab") as project:
        files = project.add(real_data / "pick_and_place").label_files
        before = content(project.study)
        plan = project.import_labels(*files)
        assert (len(files), plan.problems, plan.conflicts) == (15, [], [])
        written = project.export(tmp_path / "out", "dfki")
        assert list(map(triples, written)) == list(map(triples, files))
        parts = project.segments(list(project.study.tracks.values())[1].name)
        assert (parts[0].start, parts[0].stop, parts[0].label) == (0, 44, "approach_forward_part")
        project.undo()
        assert content(project.study) == before
        assert len(project.study.tracks) == 1
