"""One measured point a label, parts and repetitions, and whom a track follows."""

import csv

import numpy as np
import pytest

from movelab import Project
from movelab.cli import main
from movelab.core import MovelabError, Recording
from movelab.project.steps.suggestions.finding_inputs import source_of
from tests.kinematics.figure import PAPER, PLUG_IN_GAIT, Figure, hidden, only, two_people
from tests.project.exports.figures.test_figures import rows_of, texts_in
from tests.project.exports.test_export_measures import exported
from tests.studies import write_tsv


def walker(busy_arm="R", without=()):
    """Five strides of 1 s and 1.2 m. The left foot lands at each whole second, after 0.4 s."""
    seconds = np.arange(550) / 100
    standing = Figure(1).record(PLUG_IN_GAIT).positions[0]
    ahead = np.tile(1.2 * seconds, (len(PLUG_IN_GAIT), 1))
    for row, name in enumerate(PLUG_IN_GAIT):
        time = seconds + 0.5 * (name[0] == "R")
        swing = np.clip((time % 1 - 0.6) / 0.4, 0, 1)
        foot = 1.2 * (time // 1 + 3 * swing**2 - 2 * swing**3 - 0.5 * (name[0] == "R") + 0.3)
        if name[1:] in ("ANK", "TOE", "KNE"):
            ahead[row] = (foot + ahead[row]) / 2 if name[1:] == "KNE" else foot
        elif name[1:] in ("WRA", "WRB", "FIN"):
            ahead[row] += (0.08 if name[0] == busy_arm else 0.03) * np.sin(2 * np.pi * time)
    positions = standing + ahead.T[..., None] * [0, 1, 0]
    kept = [name not in without for name in PLUG_IN_GAIT]
    return Recording(positions[:, kept], [n for n in PLUG_IN_GAIT if n not in without], 100)


def walks_project(folder):
    project = Project(folder / "walks.movelab")
    takes = {"a": walker(), "b": walker("L", ["LFIN", "RFIN"]), "c": walker(without=["LTOE"])}
    for number, take in enumerate(takes.values()):
        take.positions[..., 0] += number
    project.add(*(write_tsv(take, folder / f"{name}.tsv") for name, take in takes.items()))
    for track in ("left", "right", "phases"):
        project.segment(track=track)
    for name in takes:
        for start in (100, 200, 300):
            project.mark(name, start, start + 100, "stride", "left")
            project.mark(name, start + 50, start + 150, "stride", "right")
        project.mark(name, 100, 140, "left support", "phases")
        for row in (160, 260):
            project.mark(name, row, row, "Left off", "events")
    return project


@pytest.fixture
def walks(tmp_path):
    with walks_project(tmp_path) as project:
        yield project


def numbers(rows, name):
    return [float(row[name] or "nan") for row in rows]


def test_a_label_has_one_point_on_its_own_side_in_all_recordings(walks):
    walks.mark("a", 150, 245, "stride", "right")  # It is shorter than the left, and holds an event.
    rows = exported(walks, "measures")
    assert {(row["track"], row["measured_role"], row["measured_points"]) for row in rows} == {
        ("left", "left_foot", "LANK"),
        ("right", "right_foot", "RANK"),
        ("phases", "left_foot", "LANK"),
        ("events", "left_foot", "LANK"),
    }
    strides = [row for row in rows if row["track"] == "left"]
    assert numbers(strides, "displacement_m") == pytest.approx([1.2] * 9, abs=0.001)
    assert numbers(strides, "time_since_last_s") == pytest.approx([np.nan, 1, 1] * 3, nan_ok=True)
    part = next(row for row in rows if row["track"] == "phases")
    assert (part["parent_track"], part["part"], part["share_of_parent"]) == ("left", "1", "0.4")
    events = [row for row in rows if row["track"] == "events"]
    assert numbers(events, "distance_since_last_m")[1] == pytest.approx(1.2, abs=0.001)
    assert [events[0][key] for key in ("path_m", "parent_track", "start_in_parent")] == [
        "",
        "left",
        "0.6",
    ]
    assert {row["with_gaps"] for row in exported(walks, "summary")} == {"0"}


def test_a_chosen_point_is_empty_where_it_is_missing(walks, capsys):
    assert main(["measure", str(walks.path), "stride", "Left toe", "--track", "left"]) == 0
    assert capsys.readouterr().out == "stride: left_toe\n"
    rows = exported(walks, "measures", track="left")
    assert [row["measured_points"] for row in rows[::3]] == ["LTOE", "LTOE", ""]
    assert [bool(row["path_m"]) for row in rows[::3]] == [True, True, False]
    summary = exported(walks, "summary", track="left")[-1]
    assert (summary["measured_role"], summary["with_gaps"]) == ("left_toe", "3")
    with pytest.raises(MovelabError, match="left_foot"):
        walks.set_measured_point("stride", "tail", "left")
    walks.undo()
    assert walks.measured_points("left") == {"stride": ("left_foot", False)}


def test_a_wrist_does_not_stand_in_for_a_hand_that_other_recordings_have(walks):
    rows = exported(walks, "measures", track="left", curves="speed:right_hand")
    assert [bool(row["speed_right_hand_max_m_s"]) for row in rows[::3]] == [True, False, True]


def test_a_hip_angle_against_the_trunk_is_not_mixed_with_those_against_the_pelvis(tmp_path):
    def has_angles():
        rows = exported(project, "measures", curves="angle:left_hip")
        return {row["recording"]: bool(row["angle_left_hip_max_deg"]) for row in rows}

    with Project(tmp_path / "hips.movelab") as project:
        project.add(write_tsv(walker(without=["LPSI", "RPSI"]), tmp_path / "trunk.tsv"))
        project.mark("trunk", 100, 200, "stride")
        assert has_angles() == {"trunk": True}
        whole = walker("L")
        whole.positions[..., 0] += 1
        project.add(write_tsv(whole, tmp_path / "pelvis.tsv"))
        project.mark("pelvis", 100, 200, "stride")
        assert has_angles() == {"trunk": False, "pelvis": True}


def test_figures_overlay_tracks_in_their_sides_colours(walks, tmp_path):
    options = {"track": "left", "with_tracks": "right", "overlay": True, "own_side": True}
    figure, table = walks.figure(tmp_path / "both.svg", curves="speed:left_foot", **options)
    assert {"left: stride", "right: stride"} <= texts_in(figure)
    assert all(colour in figure.read_text("utf-8") for colour in ("#d9531e", "#0b7fa8"))
    left, right = ([r for r in rows_of(table) if r["track"] == side] for side in ("left", "right"))
    assert numbers(left, "mean") == pytest.approx(numbers(right, "mean"), abs=0.01)
    assert right[0]["curve"] == "Speed of the right foot"
    with pytest.raises(MovelabError, match="different time axes"):
        walks.figure(tmp_path / "mixed.svg", track="left", with_tracks="events")


def test_events_have_a_profile_a_timeline_and_a_place(walks, tmp_path):
    _, table = walks.figure(tmp_path / "around.svg", track="events")
    speeds = {float(row["time_s"]): float(row["mean"]) for row in rows_of(table)}
    assert (speeds[-0.2], max(speeds, key=speeds.get)) == pytest.approx((0, 0.2), abs=0.001)
    figure, *_ = walks.figure(tmp_path / "line.svg", "timeline", recording="a", track="events")
    assert "Left off" in texts_in(figure)
    walks.export(tmp_path / "demos", "trajectories")
    with np.load(tmp_path / "demos" / "events - Left off.npz") as demos:
        assert demos["Y"].shape == (6, 1, 3)
        assert demos["Y"][1, 0, 1] - demos["Y"][0, 0, 1] == pytest.approx(1.2, abs=0.001)
    index = list(
        csv.DictReader((tmp_path / "demos" / "trajectories.csv").open(encoding="utf-8-sig"))
    )
    part = next(row for row in index if row["track"] == "phases")
    assert (part["parent_label"], part["parent_start_frame"], part["part"]) == (
        "stride",
        "100",
        "1",
    )


@pytest.mark.parametrize("fault", ["swapped", "hidden"])
def test_a_fault_or_a_hidden_hand_gives_no_wrong_speed(tmp_path, fault):
    take = Figure(480).record(only(PLUG_IN_GAIT, "C7", "LSHO", "RSHO", "LFIN", "RFIN"))
    if fault == "swapped":
        take.positions[140:170, [3, 4]] = take.positions[140:170, [4, 3]]
    else:
        take = hidden(take, ["RFIN"], 110, 190)
    with Project(tmp_path / "study.movelab") as project:
        project.add(write_tsv(take, tmp_path / "take.tsv"))
        project.segment(driver="both")
        project.mark("take", 120, 180, "reach")
        (row,) = exported(project, "measures", curves="speed:RFIN")
    assert (row["measured_role"], row["peak_speed_m_s"]) == ("right_hand", "")
    assert (row["speed_RFIN_max_m_s"], float(row["gap_share"]) >= 0.5) == ("", True)


def test_the_working_hand_is_measured_where_people_use_different_hands(tmp_path):
    with Project(tmp_path / "study.movelab") as project:
        for side in ("left", "right"):
            take = Figure(working=side).record(PLUG_IN_GAIT)
            project.add(write_tsv(take, tmp_path / f"{side}.tsv"))
            project.mark(side, 0, 60, "swipe left")
        rows = exported(project, "measures")
    assert [(r["measured_role"], r["measured_points"]) for r in rows] == [
        ("hand", "LFIN"),
        ("hand", "RFIN"),
    ]


def test_a_track_follows_one_of_two_people(tmp_path, capsys):
    with Project(tmp_path / "study.movelab") as project:
        alone = write_tsv(Figure(300).record(PLUG_IN_GAIT), tmp_path / "alone.tsv")
        added = project.add(write_tsv(two_people(frames=480), tmp_path / "pair.tsv"), alone)
        assert any("Bob and Ann" in line for line in added.warnings)
        assert main(["body", str(project.path), "--track", "taker", "--follow", "ann"]) == 0
        assert "alone: “ann” is not there" in capsys.readouterr().err
        cuts = [
            sum(not s.rest for s in project.segments(track) if s.recording == "pair")
            for track in (None, "taker")
        ]
        assert cuts[0] > 1.5 * cuts[1] > 0
        for recording, track in ("pair", None), ("pair", "taker"), ("alone", "taker"):
            project.mark(recording, 0, 100, "reach", track)
        rows = {
            (row["recording"], row["track"] == "taker"): (
                row["measured_person"] if row["recording"] == "pair" else None,
                row["measured_points"],
                bool(row["angle_left_elbow_max_deg"]),
            )
            for row in exported(project, "measures", curves="angle:left_elbow")
        }
        assert rows == {
            ("pair", False): ("Bob", "Bob:RFIN", True),
            ("pair", True): ("Ann", "Ann:LFIN", True),
            ("alone", True): (None, "", False),
        }
        study = project.study
        source = source_of(study, study.recording_named("pair").id, study.track_named("taker").id)
        assert (source.body.person, [body.hand for body in source.others]) == ("Ann", ["Bob:RFIN"])
        with pytest.raises(MovelabError, match="no person “Zoe”"):
            project.follow("Zoe")
        bob, ann = project.bodies("pair")
        project.correct_body("pair", {**ann.roles, "left_hand": ["Ann:LWRA"]}, ann.up)
        assert [body.hand for body in project.bodies("pair")] == [bob.hand, "Ann:LWRA"]


def test_a_guess_of_left_and_right_is_asked_about_until_it_is_answered(tmp_path, capsys):
    arm = write_tsv(
        Figure().record(only(PAPER, "Shoulder", "Elbow", "Hand top")), tmp_path / "a.tsv"
    )
    with Project(tmp_path / "study.movelab") as project:
        assert "Left and right are a guess" in project.add(arm).warnings[0]
        assert main(["body", str(project.path), "--swap-sides"]) == 0
        assert "left_elbow: Elbow" in capsys.readouterr().out
        (body,) = project.bodies("a")
        assert (body.side, body.doubt) == ("left", "")
