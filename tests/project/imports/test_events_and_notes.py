"""Events, notes and what a person has ruled out, on their way in and out."""

import csv

import pytest

from movelab.project import Project
from movelab.project.exports.exporting import export
from movelab.project.storage.records import ACTIONS, EVENTS
from tests.formats.labels.studies import (
    content,
    edited,
    imported,
    labelled,
    labels,
    read,
    study_of,
    with_suggestion,
)
from tests.studies import movements

HEADER = "recording,start_frame,stop_frame,label"


@pytest.fixture
def study(tmp_path):
    return study_of(tmp_path)


def with_rows(study, text, **options):
    (path := study.path.parent / "take.csv").write_text(text, encoding="utf-8")
    return imported(study, path, **options)


def notes(study):
    found = [(one.start, one.note) for one in study.segment_by_id.values() if one.note]
    return sorted(found), [one.note for one in study.recordings.values()]


def rewritten(path, change):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(map(change, csv.DictReader(file)))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("format", ["csv", "xlsx", "eaf", "dfki"])
def test_events_and_notes_come_back(study, tmp_path, format):
    rows = 'take,0,0,a,,wet\ntake,999,999,a,last,\ntake,999,999,b,,\ntake,10,90,c,"=1, or\n2;3",'
    mine, plan = with_rows(study, f"{HEADER},Remarks,recording_note\n{rows}")
    assert (plan.problems, mine.track_named("events").kind) == ([], EVENTS)
    assert notes(mine) == ([(10, "=1, or\n2;3"), (999, "last")], ["wet"])
    files = export(
        mine, tmp_path / (f"out.{format}" if format in ("csv", "xlsx") else "out"), format
    )
    back, plan = imported(study, *files)
    assert (content(back), plan.problems) == (content(mine), [])
    assert notes(back) == (notes(mine)[0], ["" if format == "dfki" else "wet"])
    assert imported(mine, *files)[1].summary(False).startswith("Imported 0 ")


def test_events_never_replace_a_track_that_is_in_use(study):
    text = "recording,track,start_frame,stop_frame,label\ntake,{},5,{},x"
    assert read(study, "l.csv", text.format("feet", 5))[0] == [("take", "feet", 5, 5, "x")]
    used = labelled(study, (100, 200, "mine"))
    assert read(used, "l.csv", text.format("main", 5))[0][1][1] == "main events"
    feet, _ = with_rows(study, text.format("feet", 5))
    assert read(feet, "l.csv", text.format("feet", 9))[0][1][1] == "feet actions"


def test_the_side_of_an_event_joins_its_label_and_two_annotators_stay_apart(study):
    text = "Context,Name,Time (s)\nLeft,Foot Strike,1.5\nRight,Foot Off,1.5"
    rows, _ = read(study, "take.csv", text, shape="events")
    assert [row[4] for row in rows] == ["Left Foot Strike", "Right Foot Off"]
    rows, _ = read(study, "take.csv", "Rater,Event,Time\nA,x,1.5\nB,x,1.6", shape="events")
    assert [row[1] for row in rows] == ["events A", "events B"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [({"start_frame": 600, "stop_frame": 600}, (600, 600, "a")), ({"label": "b"}, (500, 500, "b"))],
)
def test_an_edited_event_is_not_doubled(study, tmp_path, cells, expected):
    mine, _ = with_rows(study, f"{HEADER}\ntake,500,500,a")
    (path,) = export(mine, tmp_path / "out.csv", track="events")
    kept, plan = imported(mine, rewritten(path, lambda row: row | cells))
    assert (labels(kept), len(plan.conflicts)) == ([(500, 500, "a")], 1)
    assert labels(imported(mine, path, overwrite=True)[0]) == [expected]


def test_a_second_note_joins_the_first(study):
    text = f"{HEADER},comment\ntake,100,200,a,"
    both, _ = with_rows(with_rows(study, text + "slow")[0], text + "late")
    assert notes(with_rows(both, text + "slow")[0])[0] == [(100, "slow\nlate")]


def test_a_tier_of_comments_gives_notes(study):
    text = "Tier\tBegin Time - ss.msec\tEnd Time - ss.msec\tAnnotation\n"
    rows, plan = read(study, "take.txt", text + "arm\t1\t2\treach\nComments\t1\t2\tslow")
    assert rows == [("take", "arm", 100, 200, "reach")]
    assert [row.note for lane in plan.lanes.values() for row in lane] == ["slow"]


@pytest.mark.parametrize("lost", ["origin", "origin check", "origin confidence"])
def test_suggestions_stay_suggestions_without_their_origin(study, tmp_path, lost):
    mine = with_suggestion(labelled(study, (100, 200, "a")), 300, "a")
    (path,) = export(mine, tmp_path / "out.csv", include_suggested=True)
    rewritten(path, lambda row: {key: row[key] for key in row if key not in lost.split()})
    for start in (mine, study):
        result, plan = imported(start, path)
        assert (labels(result), plan.suggested) == ([(100, 200, "a")], 1)


def with_suggestions(project):
    for entry, name in zip(movements(project), ["a", "b", "c"], strict=False):
        project.label([entry], name)
    project.suggest()
    return [entry for entry in project.segments() if entry.origin == "suggested"]


@pytest.mark.parametrize(
    "kept", ["start_frame stop_frame", "start_s stop_s", "source_start_frame source_stop_frame"]
)
def test_an_export_that_is_cut_down_to_times_and_labels_makes_no_labels(throws, tmp_path, kept):
    corrected, *others = with_suggestions(throws)
    (path,) = throws.export(tmp_path / "out.csv", include_suggested=True)
    throws.label(others[:1], "c" if others[0].label != "c" else "b")  # All is suggested anew.
    before = labels(throws.study)

    def cut_down(row):
        if (row["recording"], int(row["start_frame"])) == (corrected.recording, corrected.start):
            row["label"] = "typed"
        return {key: row[key] for key in ("recording", "label", *kept.split())}

    plan = throws.import_labels(rewritten(path, cut_down))
    assert sorted(labels(throws.study)) == sorted(
        [*before, (corrected.start, corrected.stop, "typed")]
    )
    assert plan.suggested == len(others)


@pytest.mark.parametrize("lost", ["", "origin", "check"])
def test_a_typed_label_counts_although_the_project_suggests_the_same(study, tmp_path, lost):
    mine = with_suggestion(study, 300, "a")
    (path,) = export(mine, tmp_path / "out.csv")

    def typed(row):
        row.pop(lost, None)
        return row | {"label": "a" * (row["start_frame"] == "300")}

    assert labels(imported(mine, rewritten(path, typed))[0]) == [(300, 400, "a")]


def test_automatic_blocks_add_nothing_to_a_track_of_actions(study, tmp_path):
    mine = labelled(study, (100, 200, "a"))
    (path,) = export(mine, tmp_path / "out.csv")
    actions = edited(mine, lambda draft: draft.set_kind(mine.track_named(None).id, ACTIONS))
    result, plan = imported(actions, path)
    assert plan.summary(False) == "Imported 0 segments. The project has the other 1 already."
    assert result.lanes == actions.lanes


def test_suggested_events_make_no_track_and_do_not_count(study):
    result, plan = with_rows(study, f"{HEADER},origin\ntake,500,500,a,suggested")
    assert (plan.count, plan.suggested, result.tracks) == (0, 1, study.tracks)


def test_a_label_that_the_user_has_ruled_out_is_a_conflict(study):
    track, mine = study.track_named(None).id, with_suggestion(study, 300, "a")
    marked = edited(mine, lambda draft: draft.set_fully_marked(draft.recordings, track, True))
    rejected = edited(mine, lambda draft: draft.reject([mine.lane(min(mine.recordings), track)[3]]))
    for start, why in ((marked, "finished that recording"), (rejected, "rejected")):
        result, plan = with_rows(start, text := f"{HEADER}\ntake,300,400,a")
        assert labels(result) == []
        assert why in plan.conflicts[0]
        assert labels(with_rows(start, text, overwrite=True)[0]) == [(300, 400, "a")]


def test_a_colleagues_events_notes_and_marks_are_merged(throws, tmp_path):
    throws.save_copy(other := tmp_path / "other.movelab")
    first, second = movements(throws)[:2]
    throws.label([second], "mine")
    with Project(other) as colleague:
        colleague.mark(first.recording, 50, 50, "release", "instants")
        colleague.set_note(movements(colleague)[:1], "slipped")
        colleague.set_recording_note(first.recording, "new shoes")
        for track in ("main", "instants"):
            colleague.mark_fully([first.recording], track=track)
    plan = throws.import_labels(other)
    study = throws.study
    assert (plan.problems, plan.conflicts, len(study.fully_marked)) == ([], [], 2)
    assert "lacks 1 of your labels" in " ".join(plan.guesses)
    assert study.track_named("instants").kind == EVENTS
    assert notes(study)[0] == [(first.start, "slipped")]
    assert "new shoes" in notes(study)[1]
    assert labels(study) == [(50, 50, "release"), (second.start, second.stop, "mine")]
