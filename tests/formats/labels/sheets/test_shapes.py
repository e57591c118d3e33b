"""Each shape of table. The recordings have 1,000 rows at 100 Hz."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.formats.labels.entries import UnclearTable
from tests.formats.labels.studies import read, study_of

TWO = [("main", 100, 250, "reach"), ("main", 400, 600, "place")]
FRAMES = [""] * 100 + ["reach"] * 150 + [""] * 150 + ["place"] * 200 + [""] * 400
EDGES = [(1, "reach", "start"), (2.5, "reach", "stop"), (4, "place", "start"), (6, "place", "stop")]


@pytest.fixture
def study(tmp_path):
    return study_of(tmp_path, ["take.c3d", "other.c3d"])


def lines(header, rows):
    return "\n".join([*filter(None, [header]), *rows]) + "\n"


def found(study, text, **options):
    rows, plan = read(study, "take.txt", text, **options)
    assert plan.problems == []
    return [row[1:] for row in rows]


def flags(label):
    return f"{int(label == 'reach')},{int(label == 'place')}"


CLEAR = {
    "states": lines("Recording time,Behavior,Event", (f"{t},{a},state {e}" for t, a, e in EDGES)),
    "observer": lines(
        "Time_Absolute_hms;Time_Relative_f;Time_Relative_sf;Duration_sf;Behavior;Event_Type",
        (f"10:00:00;0;{t};0;{a};State {e}" for t, a, e in EDGES),
    ),
    "only starts": "Time_Relative_sf,Duration_sf,Behavior,Event_Type\n"
    "1,1.5,reach,State start\n4,2,place,State start",
    "status in label": lines("time,marker", (f"{t},{a}_{e}" for t, a, e in EDGES)),
    "bare status": lines("", (f"{t} {a} {e}" for t, a, e in EDGES)),
    "lines": lines("", [*FRAMES[:-1], "-"]),
    "titled lines": lines("gesture", [one or "NA" for one in FRAMES]),
    "frames from 1": lines("Frame,What", (f"{n},{one}" for n, one in enumerate(FRAMES, 1))),
    "only labelled frames": lines("", (f"{n} {one}" for n, one in enumerate(FRAMES) if one)),
    "samples": lines("Time;Activity", (f"{n / 10};{one}" for n, one in enumerate(FRAMES[::10]))),
    "video frames": lines(
        "frame,time,label", (f"{n},{n / 10},{one}" for n, one in enumerate(FRAMES[::10]))
    ),
    "time of day": lines(
        "frame,time,label", (f"{n},{50_000 + n / 100},{one}" for n, one in enumerate(FRAMES))
    ),
    "two spellings": lines(
        "file,frame,label", (f"{('take', 'Take')[n % 2]},{n},{a}" for n, a in enumerate(FRAMES))
    ),
    "two spellings of edges": lines(
        "file,time,label,event",
        (f"{'take' if e == 'stop' else 'Take'},{t},{a},{e}" for t, a, e in EDGES),
    ),
    "flags": lines("t,reach,place", (f"{n / 10},{flags(a)}" for n, a in enumerate(FRAMES[::10]))),
    "counted flags": lines(",reach,place", (f"{n},{flags(a)}" for n, a in enumerate(FRAMES))),
    "bare flags": lines("reach,place", map(flags, FRAMES)),
    "repeated": "other;\ntake;reach;100;250;place;400;600;",
    "repeated titles": "label,start,end,label,start,end\nreach,1,2.5,place,4,6",
    "beyond the header": "file,start,end,label\ntake,1,2.5,reach,4,6,place",
    "timecode": "Action,In,Out,fps\nreach,00:00:01:00,00:00:02:10,20\nplace,0:00:04:00,0:00:06:00,",
    "decimal commas": "1,0 2,5 reach\n4,0 6,0 place",
}


@pytest.mark.parametrize("name", CLEAR)
def test_a_clear_shape_needs_no_options(study, name):
    assert found(study, CLEAR[name].removeprefix("other;\n")) == TWO


def test_words_between_spaces_are_one_label(study):
    text = "take 1.0 2.5 pick up cup\ntake 4.0 6.0 place"
    assert [row[3] for row in found(study, text)] == ["pick up cup", "place"]
    assert found(study, "start end label\n1.0 2.5 pick up")[0][3] == "pick up"


@pytest.mark.parametrize(
    "text", ["frame,label\n0,stand\n152,run\n400,\n700,jog", "0 stand\n152 run\n400 -\n700 jog"]
)
def test_times_without_ends_are_changes_or_events_as_the_user_says(study, text):
    with pytest.raises(UnclearTable, match=r"--shape changes .* --shape events"):
        found(study, text)
    changes = [(0, 152, "stand"), (152, 400, "run"), (700, 1000, "jog")]
    assert [row[1:] for row in found(study, text, shape="changes")] == changes
    assert found(study, text, shape="events")[:2] == [
        ("events", 0, 0, "stand"),
        ("events", 152, 152, "run"),
    ]


def test_a_short_table_of_frames_and_a_very_long_row_are_read_whole(tmp_path):
    study = study_of(tmp_path, frames=5000)
    rows = found(study, lines("frame,label", (f"{n},{'ab'[n > 3]}" for n in range(8))))
    assert [row[1:] for row in rows] == [(0, 4, "a"), (4, 8, "b")]
    text = "take" + "".join(f";a;{3 * n};{3 * n + 2}" for n in range(1200))
    assert len(found(study, text, unit="frames")) == 1200


def test_a_chosen_label_may_hold_the_status(study):
    assert found(study, CLEAR["status in label"], columns={"start": 1, "label": 2}) == TWO


def test_lines_count_from_each_recordings_first(study):
    text = lines("file,label", (f"{a},{b}" for a in ("other", "take") for b in "xxxxyy"))
    rows = found(study, text, unit="frames")
    assert [row[1:] for row in rows] == [(0, 4, "x"), (4, 6, "y")] * 2


def test_a_change_at_the_recordings_end_is_no_event(study):
    rows, plan = read(study, "take.csv", "frame,label\n0,a\n1000,end", shape="changes")
    assert [row[1:] for row in rows] == [("main", 0, 1000, "a")]
    assert "shorter than one frame" in plan.problems[0]


def test_a_list_of_ends_gives_each_label_the_time_before(study):
    rows = found(study, "end_frame,label\n100,a\n500,b", shape="changes", columns={"start": 1})
    assert [row[1:] for row in rows] == [(0, 100, "a"), (100, 500, "b")]


def test_a_row_of_nans_is_no_heading(study):
    rows, plan = read(study, "l.txt", "take\nreach: 1.0 2.5\ncarry: NaN NaN\nplace: 4 6")
    assert [row[1:] for row in rows] == TWO
    assert "line 3: It has no start" in plan.problems[0]


def test_regular_strides_are_not_taken_for_frames(study):
    times = range(1, 9)
    with pytest.raises(UnclearTable, match="--shape events"):
        found(study, lines("time,event", (f"{time},strike" for time in times)))


def test_each_column_of_events_has_its_label_in_its_title(study):
    text = "Strike,TO\n1.0,1.6\n2.1,"
    rows = found(study, text, shape="events", columns={"start": ["Strike", "TO"]})
    assert [row[2:] for row in rows] == [(100, "Strike"), (160, "TO"), (210, "Strike")]


def test_single_ones_are_events_and_labels_that_overlap_get_tracks(study):
    cells = (f"{n},{int(n in (5, 50))},{int(n < 80)},{int(20 <= n < 30)}" for n in range(100))
    assert found(study, lines("frame,step,run,wave", cells)) == [
        ("events", 5, 5, "step"),
        ("events", 50, 50, "step"),
        ("main", 0, 80, "run"),
        ("main 2", 20, 30, "wave"),
    ]


def test_further_columns_of_labels_are_tracks_and_late_ones_are_named(study):
    cells = (f"{n / 50:g},{'on,reach,7' if n >= 400 else ',,'}" for n in range(500))
    rows, plan = read(study, "take.csv", lines("Time,Light,Behaviour,Score", cells))
    assert [row[1:] for row in rows] == [("Light", 800, 1000, "on"), ("main", 800, 1000, "reach")]
    assert "Not used: “Score”" in " ".join(plan.guesses)


def test_lines_of_another_rate_are_not_taken_for_the_recordings_frames(study):
    text = lines("", [one or "-" for one in FRAMES[::10]])
    with pytest.raises(UnclearTable, match=r"100 frames.*--fps"):
        found(study, text)
    assert found(study, text, fps=10) == TWO


@pytest.mark.parametrize(
    ("stop", "fps", "row"),
    [("00:00:02:20", 25, 280), ("00:01:00:00", 29.97, 6006), ("00:01:00;02", 29.97, 6006)],
)
def test_timecode_needs_its_rate(tmp_path, stop, fps, row):
    study, text = study_of(tmp_path, frames=7000), f"label,start,end\nx,00:00:00:00,{stop}"
    with pytest.raises(UnclearTable, match="--fps"):
        found(study, text)
    assert found(study, text, fps=fps) == [("main", 0, row, "x")]


def test_timecode_may_have_semicolons_throughout(study):
    text = "label\tin\tout\nreach\t00;00;01;00\t00;00;02;15\nplace\t00;00;04;00\t00;00;06;00"
    assert found(study, text, fps=30) == TWO


def test_a_start_that_the_user_names_keeps_the_tables_ends(study):
    text = "type,latency,duration\nreach,100,150\nplace,400,200"
    assert found(study, text, columns={"start": "latency"}) == TWO


def test_times_of_another_clock_ask_for_an_offset(study):
    text = "label,start_s,stop_s\nreach,3601,3602.5\nplace,3604,3606"
    assert "--offset" in read(study, "take.csv", text)[1].problems[0]
    assert found(study, text, offset=3600) == TWO


def test_a_start_without_its_stop_is_reported(study):
    text = "time,action,state\n1,a,on\n2,a,off\n3,b,on\n4,c,off\n5,d,on\n6,d,off"
    rows, plan = read(study, "take.csv", text)
    assert [row[4] for row in rows] == ["a", "d"]
    assert [one.split(": ")[1] for one in plan.problems] == [
        "“c” stops, but has not started.",
        "“b” starts, but never stops.",
    ]


@given(st.lists(st.tuples(st.integers(2, 20), st.sampled_from("ab-")), min_size=4, max_size=9))
def test_all_shapes_of_one_labelling_agree(tmp_path_factory, runs):
    frames = [label for length, label in [(9, "a"), *runs, (9, "b")] for _ in range(length)]
    starts = [n for n, label in enumerate(frames) if frames[n - 1 : n] != [label]]
    spans = zip(starts, [*starts[1:], len(frames)], strict=True)
    wanted = [("main", a, b, frames[a]) for a, b in spans if frames[a] != "-"]
    study = study_of(tmp_path_factory.getbasetemp(), frames=len(frames))
    ones = (f"{int(one == 'a')},{int(one == 'b')}" for one in frames)
    tables = {
        "frames": lines("", frames),
        "flags": lines("a,b", ones),
        "changes": lines("frame,label", (f"{n},{frames[n]}" for n in starts)),
        "start-stop": lines("frame,label", (f"{n},{one[3]}" for one in wanted for n in one[1:3])),
        "repeated": "take;" + "".join(f"{label};{a};{b};" for _, a, b, label in wanted),
    }
    for shape, text in tables.items():
        assert found(study, text, shape=shape, unit="frames", end_included=False) == wanted, shape
