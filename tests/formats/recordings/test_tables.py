"""Tables of positions, as labs and their programs write them."""

import io
import pickle

import numpy as np
import pytest

from movelab import Event, ReadError
from movelab.formats import OpenQuestion, may_be_recording
from tests.formats.recordings.exports import (
    assert_same,
    movement,
    position_csv,
    trc,
    with_gaps,
    write_workbook,
)

NAMES = ["wrist", "Index Max", "box2"]
NEXUS = """\ufeffEvents
100
Subject,Context,Name,Time (s),Description
Ann,Left,Foot Strike,1.01,The instant the heel strikes the ground

Devices
1000
,,Plate - Force,,,Plate - CoP,,
Frame,Sub Frame,Fx,Fy,Fz,Cx,Cy,Cz
,,N,N,N,mm,mm,mm
101,0,1,2,3,4,5,6

Trajectories
100
,,Ann:LASI,,,,,,Ann:RASI,,,
Frame,Sub Frame,X,Y,Z,X',Y',Z',X,Y,Z
,,mm,mm,mm,mm/s,mm/s,mm/s,mm,mm,mm
101,0,100.5,200,900,1,1,1,400,200,900
102,0,101.5,200,900,1,1,1,,,

Joints
100
,,Ann:World_Root,,
Frame,Sub Frame,RX,RY,RZ
,,deg,deg,deg
101,0,1,2,3
"""
MOTIVE = """Format Version,1.23,Take Name,action,Capture Frame Rate,240,Export Frame Rate,120,\
Capture Start Time,2024-01-31 09.30.00 AM,Length Units,Millimeters,Coordinate Space,Global

,Type,{kinds}
,Name,Box,Box,Box,Box,Box,Box,Box,Box,Box:M1,Box:M1,Box:M1,Box:M1,Box:M1,Box:M1
,ID,A1,A1,A1,A1,A1,A1,A1,A1,A2,A2,A2,A3,A3,A3
,,Rotation,Rotation,Rotation,Rotation,Position,Position,Position,Mean Marker Error{positions}
Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,,X,Y,Z,X,Y,Z
60,0.500000,0,0,0.6,0.8,100,900,300,0.1,1,1,1,150,950,300
61,0.508333,0,0,0.6,0.8,101,900,300,0.1,1,1,1,,,
""".format(
    kinds=",".join(["Rigid Body"] * 8 + ["Rigid Body Marker"] * 3 + ["Marker"] * 3),
    positions=",Position" * 6,
)


def workbook(text):
    def cell(word):
        return float(word) if word.replace(".", "").lstrip("-").isdigit() else word

    rows = [[cell(word) for word in line.split(",")] for line in text.splitlines()]
    return write_workbook(io.BytesIO(), {"Notes": [["Nothing"]], "Data": rows}).getvalue()


@pytest.mark.parametrize(
    ("title", "unit"),
    [
        ("{name}_{axis}", 1),
        ("{name}.{axis} [mm]", 0.001),
        ("{name} {axis} (cm)", 0.01),
        ("{axis}_{name}", 1),
        ("{name}_pos_{axis}_mm", 0.001),
        ("{name}.position.{axis}", 1),
        ("{name}({axis})", 1),
        ("{name}{axis}", 1),
    ],
)
def test_titles_in_any_style(opened, title, unit):
    recording = opened(".csv", position_csv(with_gaps(), NAMES, title=title, unit=unit))
    assert (recording.point_names, recording.rate) == (NAMES, 100)
    assert_same(recording.positions, with_gaps())


@pytest.mark.parametrize(
    ("suffix", "save"),
    [
        (".csv", lambda text: text.replace(",", ";").replace(".", ",").encode("utf-16")),
        (".txt", lambda text: "# " + text.replace(",", " ")),
        (".tsv", lambda text: "Trial 3\n\n" + text.replace(",", "\t")),
        (".xlsx", workbook),
    ],
)
def test_any_way_of_saving(opened, suffix, save):
    assert_same(opened(suffix, save(position_csv(movement(), list("ABC")))).positions, movement())


@pytest.mark.parametrize(
    ("title", "times"),
    [
        ("Time (ms)", np.arange(20) * 1000 / 60),
        ("timestamp", np.round(np.arange(20) * 1000 / 60)),
        ("t", np.round(np.arange(20) / 60, 2)),
        ("%time", 1_700_000_000 * 10**9 + np.arange(20) * 10**9 // 60),
        ("Time", [f"2024-01-31 09:30:{n / 60:06.3f}" for n in range(20)]),
    ],
)
def test_times_in_any_unit(opened, title, times):
    recording = opened(".csv", position_csv(movement(), clock={title: times}))
    assert (recording.rate, recording.start_time) == (pytest.approx(60, rel=0.02), 0)
    assert_same(recording.positions, movement())


def test_uneven_times_are_resampled_and_a_long_pause_is_a_gap(opened):
    steps = np.random.default_rng(0).uniform(0.02, 0.045, 200)
    times = np.cumsum([0, *steps[:100], 1, *steps[100:]])
    line = 1 + times[:, None, None] * [0.1, 0.2, 0.3]
    recording = opened(".csv", position_csv(line, clock={"time": times}))
    even = np.arange(recording.frames) / recording.rate
    pause = (even > times[100]) & (even < times[101])
    assert recording.duration == pytest.approx(times[-1], abs=0.05)
    assert np.isnan(recording.positions[pause]).all()
    assert_same(recording.positions[~pause, 0, 0], 1 + 0.1 * even[~pause], 1e-5)
    assert "resampled" in recording.warnings[-1]


def test_what_the_table_leaves_open_is_asked(opened):
    text = position_csv(movement(points=1), unit=0.001, clock={"frame": range(20)})
    with pytest.raises(OpenQuestion, match="--rate HZ --length-unit") as question:
        opened(".csv", text)
    assert str(pickle.loads(pickle.dumps(question.value))) == str(question.value)
    with pytest.raises(OpenQuestion, match="its unit of length"):
        opened(".csv", text, rate=30)
    recording = opened(".csv", text, rate=30, length_unit="mm")
    assert recording.rate == 30
    assert_same(recording.positions, movement(points=1))


def test_what_the_table_states_is_not_overruled(opened):
    text = "# fps: 25\n" + position_csv(movement(), title="{name}_{axis}_m", clock={})
    recording = opened(".csv", text, rate=30, length_unit="mm")
    assert recording.rate == 25
    assert_same(recording.positions, movement())


def test_a_robot_has_a_pose_and_its_other_vectors_are_no_points(opened):
    titles = "t,x,y,z,qx,qy,qz,qw,vx,vy,vz,Fx,Fy,Fz,acc_x,acc_y,acc_z,b_x [m/s],b_y [m/s],b_z [m/s]"
    rows = [f"{n / 100},{n / 50},0.2,0.3,0,0,0.6,0.8{',1' * 12}" for n in range(9)]
    recording = opened(".csv", "\n".join([titles, *rows]))
    assert (recording.point_names, recording.frames) == (["Point 1"], 9)
    assert_same(recording.orientations["Point 1"][0], [0.8, 0, 0, 0.6])


@pytest.mark.parametrize(
    ("suffix", "save"),
    [(".csv", str), (".csv", lambda text: text.replace("\n", "\n,,\n")), (".xlsx", workbook)],
)
def test_nexus(opened, suffix, save):
    recording = opened(suffix, save(NEXUS))
    assert (recording.point_names, recording.rate) == (["Ann:LASI", "Ann:RASI"], 100)
    assert_same(recording.positions[..., 0], [[0.1005, 0.4], [0.1015, np.nan]])
    assert (recording.first_frame, recording.start_time) == (101, 1)
    assert recording.events == [Event("Left Foot Strike", pytest.approx(0.01))]
    assert "Devices and Joints are not read" in recording.warnings[0]


@pytest.mark.parametrize("old", [False, True])
def test_motive(opened, old):
    text = MOTIVE.replace(",Type,", ",,").replace(",Name,Box", ",,Box") if old else MOTIVE
    recording = opened(".csv", text)
    assert (recording.point_names, recording.rate) == (["Box", "Box:M1"], 120)
    assert_same(recording.positions[..., 0], [[0.1, 0.15], [0.101, np.nan]])
    assert_same(recording.orientations["Box"][0], [0.8, 0, 0, 0.6])
    assert recording.start_time == 0.5


def test_motive_as_a_workbook(opened):
    text = MOTIVE.replace("Box:M1", "Unlabeled 1")
    assert opened(".xlsx", workbook(text)).point_names == ["Box", "Unlabeled 1"]


def test_the_clock_can_be_titled_beside_the_names(opened):
    text = "Frame,Time,Wrist,,,Elbow\n,,X,Y,Z,X,Y,Z\n1,0,1,2,3,4,5,6\n2,0.02,1,2,3,4,5,6\n"
    recording = opened(".csv", text, length_unit="cm")
    assert (recording.point_names, recording.rate) == (["Wrist", "Elbow"], 50)


def test_a_trc_that_was_saved_as_csv(opened):
    recording = opened(".csv", trc(with_gaps(), NAMES).replace("\t", ","))
    assert recording.point_names == NAMES
    assert_same(recording.positions, with_gaps())


def test_deeplabcut(opened):
    text = "scorer,net,net,net,net,net,net\nbodyparts,nose,nose,nose,paw,paw,paw\n"
    text += "coords,x,y,z,x,y,z\n0,1,2,3,4,5,6\n1,1,2,3,4,5,7\n"
    recording = opened(".csv", text, rate=50, length_unit="cm")
    assert recording.point_names == ["nose", "paw"]
    assert_same(recording.positions[1, 1], [0.04, 0.05, 0.07])


def test_a_clock_of_whole_seconds_leaves_the_rate_open(opened):
    text = position_csv(movement(90), clock={"stamp.sec": np.arange(90) // 30})
    with pytest.raises(OpenQuestion, match="its frame rate"):
        opened(".csv", text)
    assert_same(opened(".csv", text, rate=30).positions, movement(90))


def test_names_that_sound_like_something_else(opened):
    names, clock = ["start", "Inferior angle", "box"], {"t": np.arange(20) / 9, "label": ["a"] * 20}
    text = position_csv(movement(), names, title="{name}_{axis} [m]", clock=clock)
    assert opened(".csv", text).point_names == names


ROWS = "1,100,200,900,400,200,900\n2,101,200,900,401,200,900\n"


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        (",Ori:LASI,,,Powers:RASI\nFrame,X,Y,Z,X,Y,Z\n", ["Ori:LASI", "Powers:RASI"]),
        (",Punho_dir,,,Q_LASI\nFrame,X,Y,Z,X,Y,Z\n" + ",mm" * 6 + "\n", ["Punho_dir", "Q_LASI"]),
        (",Global Angle A:A,,,B\nFrame,TX,TY,TZ,X,Y,Z\n" + ",mm" * 6 + "\n", ["A:A", "B"]),
        (",a.c3d" * 6 + "\n,A,A,A,B,B,B\n" + ",ORIGINAL" * 6 + "\nITEM,X,Y,Z,X,Y,Z\n", ["A", "B"]),
        ("Frame,HeadPosX,HeadPosY,HeadPosZ,HeadForwardX,HeadForwardY,HeadForwardZ\n", ["Head"]),
        ("frame,palm_x,palm_y,palm_z,palm_normal_x,palm_normal_y,palm_normal_z\n", ["palm"]),
    ],
)
def test_names_are_found_and_directions_are_no_points(opened, heading, names):
    assert opened(".csv", heading + ROWS, rate=50, length_unit="mm").point_names == names


def test_vicon_workstation(opened):
    text = f"TRAJECTORIES\n120.000000,Hz\n,LASI,,,RASI\nField #,X,Y,Z,X,Y,Z\n{ROWS}\n"
    text += "ANALOG\n360.000000,Hz\nSample #,a,b,c,d,e,f\n" + "3,1,2,3,4,5,6\n" * 6
    recording = opened(".csv", text, length_unit="mm")
    assert (recording.point_names, recording.rate, recording.frames) == (["LASI", "RASI"], 120, 2)


def test_a_given_rate_is_that_of_the_rows(opened):
    text = position_csv(movement(), clock={"frame": range(0, 60, 3)})
    assert opened(".csv", text, rate=20).rate == 20


def test_a_row_for_each_point_is_refused(opened):
    rows = (f"{n // 3 / 10},joint{n % 3},{n % 3 + n / 99},1,2\n" for n in range(30))
    with pytest.raises(ReadError, match="several rows for the same time"):
        opened(".csv", "time,joint,x,y,z\n" + "".join(rows))


@pytest.mark.parametrize(
    "titles",
    [
        "recording,label,start,stop",
        "label,start_s,stop_s,shift_x,shift_y,shift_z,peak_x,peak_y,peak_z",
        "time,Fx,Fy,Fz,Mx,My,Mz,COPx,COPy,COPz",
        "time,accX,accY,accZ,gyro_x,gyro_y,gyro_z",
        "time,nose_x,nose_y,nose_likelihood",
        "marker,x,y,z",
    ],
)
def test_other_tables_are_passed_over(tmp_path, titles):
    (tmp_path / "other.csv").write_text(f"{titles}\n1,2,3,4\n")
    (tmp_path / "take.csv").write_text(position_csv(movement()))
    assert [path.name for path in tmp_path.iterdir() if may_be_recording(path)] == ["take.csv"]
