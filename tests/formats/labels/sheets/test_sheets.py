"""Tables as people type and save them. The recordings have 1,000 rows at 100 Hz."""

import datetime
import pickle
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.core import MovelabError, ReadError
from movelab.formats.labels.entries import MOST_SEGMENTS, UnclearTable
from tests.formats.labels.studies import content, imported, read, study_of

CLEAN = "recording,start_frame,stop_frame,label\ntake,10,1200,Größe\ntake,1200,1300,NA\n"
TWO = [("take", "main", 100, 250, "reach"), ("take", "main", 250, 600, "place")]
BOTH = [("other", "main", 100, 200, "hold"), *TWO]


@pytest.fixture
def study(tmp_path):
    return study_of(tmp_path, ["take.c3d", "other.c3d"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", ";;\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "  "),
        "sep=,\nLabels, by recording\n\n" + CLEAN.replace("\nt", "\n,,,\nt"),
        CLEAN.replace("recording,start_frame,stop_frame", "Recording,Start Frame,END-FRAME"),
        CLEAN.replace("1200", '"1,200"').replace("1300", '"1,300"'),
        CLEAN.replace(",", ";").replace("1200", "1.200").replace("1300", "1\u202f300"),
        CLEAN.replace("0,", "0.000,"),
        CLEAN.replace("take,10,1200,Größe", '"take,10,1200,""Größe"""'),
        CLEAN.replace("e\ntake", "e\nrecording,start_frame,stop_frame,label\ntake"),
        CLEAN.replace("Gr", '"Gr'),
        "label,note,stop_frame,start_frame,recording\nGröße,,1200,10,take\nNA,x,1300,1200,take",
        'recording,note,start_frame,stop_frame,label\ntake,"a,\nb",10,1200,Größe\n,,1200,1300,NA',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    rows, plan = read(study_of(tmp_path, frames=2000), "l.csv", text)
    assert [row[2:] for row in rows] == [(10, 1200, "Größe"), (1200, 1300, "NA")]
    assert plan.problems == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l.csv", "Trial,Action,Start,End\ntake,reach,1,2.5\n,place,2.5,6"),
        (
            "l.csv",
            "File;Gesture;Onset (ms);Offset (ms)\nTAKE.c3d;reach;1000;2500\n;place;2500;6000",
        ),
        ("l.csv", "Datei;Bewegung;Beginn;Ende\ntake;reach;1,0;2,5\ntake;place;2,5;6"),
        (
            "l.csv",
            "id,name,startTime,endTime,class\n1,take,0:01,0:02.5,reach\n2,take,0:02.5,0:06,place",
        ),
        ("l.csv", "Trial: take\nDate: 3.4.2024\nPhase,From,To\nreach,1,2.5\nplace,2.5,6"),
        ("l.csv", "Recording,take\nPhase,Start,End\n,s,s\nreach,1,2.5\nplace,2.5,6"),
        ("take.csv", "Labels by Kim\nlabel,first_frame,last_frame\nreach,100,249\nplace,250,599"),
        ("take.csv", "Trial,Label,Start frame,End frame\n1,reach,100,249\n2,place,250,599"),
        ("take.csv", "label,start,end\nreach,100,250\nplace,250,600"),
        (
            "take.csv",
            "action_id,action,t_start,t_end,start_idx,end_idx\n"
            "1,reach,1,2.5,30,75\n2,place,2.5,6,75,180",
        ),
        ("take.csv", "what,Movement onset [s],Movement offset [s]\nreach,1,2.5\nplace,2.5,6"),
        ("take_events.tsv", "onset\tduration\ttrial_type\n1.0\t1.5\treach\n2.5\t3.5\tplace"),
        ("take.txt", "1.000000\t2.500000\treach\n2.500000\t6.000000\tplace"),
        ("take.txt", "100 249 reach \n250 599 place "),
        ("take.txt", "100-249 reach\n250-599 place"),
        ("take.csv", "Action;Time\nreach;0:01 – 0:02,5\nplace;0:02,5-0:06"),
        (
            "take.csv",
            "code,onset,offset\nreach,0:00:01:000,0:00:02:500\nplace,0:00:02:500,0:00:06:000",
        ),
        (
            "l.csv",
            "video_id;exercise_id;first_frame;last_frame\ntake;reach;100;249\n;place;250;599",
        ),
        ("l.csv", "take,1,2.5,reach\ntake,2.5,6,place"),
        (
            "l.csv",
            "Trial,reach start,reach end,place start,place end,x start,x end\ntake,1,2.5,2.5,6,,",
        ),
        ("l.csv", ",reach,,place,\nTrial,Start,End,Start,End\ntake,1,2.5,2.5,6"),
        ("l.csv", "Trial,label1,start1,end1,label2,start2,end2\ntake,reach,1,2.5,place,2.5,6"),
        (
            "l.csv",
            'recording,start_s,stop_s,label,note\ntake,1,2.5,reach,"wide\ntake,2.5,6,place,5"',
        ),
        (
            "l.csv",
            "recording,start_s,stop_s,label,note\ntake,1,2.5,reach,slow, late\ntake,2.5,6,place",
        ),
        (
            "take.csv",
            "frame,label\n"
            + "\n".join(
                f"{n},{['', 'reach', 'place'][(n >= 100) + (n >= 250)]}" for n in range(600)
            ),
        ),
    ],
    ids=lambda value: value[:16],
)
def test_sheets_as_people_make_them(study, name, text):
    rows, plan = read(study, name, text)
    assert (rows, plan.problems) == (TWO, [])


@pytest.mark.parametrize(
    "text",
    [
        "Action,Start,End\ntake,,\nreach,1,2.5\nplace,2.5,6\n\nother\nhold,1,2",
        "Trial take\nAction,Start,End\nreach,1,2.5\nplace,2.5,6\n"
        "Trial other\nAction,Start,End\nhold,1,2",
        "Trial,Action,Start,End\ntake\n,reach,1,2.5\n,place,2.5,6\nother\n,hold,1,2",
        "take,,,other,,\nAction,Start,End,Action,Start,End\nreach,1,2.5,hold,1,2\nplace,2.5,6,,,",
    ],
)
def test_a_recording_is_named_once_above_its_rows(study, text):
    rows, plan = read(study, "l.csv", text)
    assert (rows, plan.problems) == (BOTH, [])


def test_rows_under_the_heading_of_an_absent_recording_stay_out(study):
    rows, plan = read(study, "take.csv", "label,start_s,stop_s\ntake\na,1,2\nthird\nb,3,4")
    assert rows == [("take", "main", 100, 200, "a")]
    assert "no recording named “third”" in plan.problems[0]


def test_a_workbook_with_merged_cells_named_sheets_and_dates(study, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    first, second = book.create_sheet("Day 1"), book.create_sheet("other")
    for row in (
        [],
        [None, "Trial", "Action", "Start (s)", "End (s)"],
        [None, "take", "step", 1, 2],
        [None, None, None, datetime.time(0, 0, 3), 4],
        [None, None, datetime.date(2020, 1, 2), 5, 6],
    ):
        first.append(row)
    first.merge_cells("C3:C4")
    second.append(["label", "start_s", "stop_s"])
    second.append([12, 0.5, 1])
    book.save(tmp_path / "take.xlsx")
    result, plan = imported(study, tmp_path / "take.xlsx")
    assert [(row[0], *row[2:5]) for row in content(result) if row[4]] == [
        ("other", 50, 100, "12"),
        ("take", 100, 200, "step"),
        ("take", 300, 400, "step"),
    ]
    assert "sheet “Day 1”, row 5: The spreadsheet made a date" in plan.problems[0]


def test_minutes_and_seconds_that_a_spreadsheet_took_for_hours_are_asked_about(tmp_path):
    book, study = openpyxl.Workbook(), study_of(tmp_path, frames=20_000)
    book.active.append(["Action", "Start", "End"])
    book.active.append(["a", datetime.time(0, 1), datetime.time(0, 3)])  # Typed as 0:01 and 0:03.
    book.save(path := tmp_path / "take.xlsx")
    with pytest.raises(UnclearTable, match="whole minutes"):
        imported(study, path)
    assert read(study, path.name, path.read_bytes(), unit="s")[0][0][2:] == (6000, 18_000, "a")


def test_a_sheet_of_other_things_does_not_hide_the_files_name(study, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Action", "Start", "End"], ["reach", 1, 2.5], ["place", 2.5, 6]):
        book.active.append(row)
    people = book.create_sheet("People")
    people.append(["Subject", "Age"])
    people.append(["P1", 30])
    book.save(path := tmp_path / "take.xlsx")
    rows, plan = read(study, path.name, path.read_bytes())
    assert (rows, plan.problems) == (TWO, [])
    assert "“People” is left out" in " ".join(plan.guesses)


def test_sides_get_tracks_only_if_they_overlap(study):
    text = "Side,Phase,Start (s),End (s)\nleft,stance,1,2\nright,stance,{},3"
    assert [row[1] for row in read(study, "take.csv", text.format(2))[0]] == ["main", "main"]
    assert [row[1] for row in read(study, "take.csv", text.format(1.5))[0]] == ["left", "right"]


def test_every_guess_is_said_and_the_own_table_needs_none(study):
    _, plan = read(study, "l.csv", "Trial,Action,Start,End,Score\ntake,a,1,250,3\n,b,251,600,4")
    said = " ".join(plan.guesses)
    for guess in ("“Action” is the label", "Not used: “Score”", "as frames", "is part", "is 1"):
        assert guess in said
    assert [row[:2] for row in plan.lanes[min(study.recordings), "main"]] == [(0, 250), (250, 600)]
    assert read(study, "l.csv", "recording,start_s,stop_s,label\ntake,1,2,a")[1].guesses == []


@pytest.mark.parametrize(
    ("text", "cause", "options", "expected"),
    [
        (
            "A,B,C\n1,2,x",
            "start and the end",
            {"columns": {"start": "a", "stop": 2}},
            (100, 200, "x"),
        ),
        ("start_s,stop_s\n1,2", "label", {"label": "x"}, (100, 200, "x")),
        (
            "start_s,stop_s,how,what\n1,2,a,b",
            "label",
            {"columns": {"label": [3, 4]}},
            (100, 200, "a b"),
        ),
        (
            "start_s,stop_s,label,Label\n1,2,a,b",
            "twice",
            {"columns": {"label": 4}},
            (100, 200, "b"),
        ),
        ("start,end,label\n300,900,x", "frames or milliseconds", {"unit": "ms"}, (30, 90, "x")),
        (
            "video,start_frame,end_frame,label\ntake.mp4,25,50,x",
            "--fps",
            {"fps": 25},
            (100, 200, "x"),
        ),
        ("at,label\n1,x\n2,", "start and the end", {"columns": {"start": "at"}}, (100, 200, "x")),
    ],
)
def test_what_is_unclear_is_asked_and_can_be_said(study, text, cause, options, expected):
    with pytest.raises(UnclearTable, match=cause) as unclear:
        read(study, "take.csv", text)
    assert pickle.loads(pickle.dumps(unclear.value)).preview.rows[0] == text.split("\n")[1].split(
        ","
    )
    assert [row[2:] for row in read(study, "take.csv", text, **options)[0]] == [expected]


@pytest.mark.parametrize(
    ("title", "cells", "options", "expected"),
    [
        ("Start (s),End (s)", "3,4", {}, (300, 400)),
        ("Onset (s),Offset (s)", "1,2", {}, (100, 200)),
        ("Onset (s),Offset (s)", "11,12", {}, (900, 1000)),
        ("Onset (s),Offset (s)", "3,4", {}, None),
        ("Onset (s),Offset (s)", "3,4", {"count_from": "capture"}, (100, 200)),
        ("start_s,stop_s", "3,4", {"offset": 0.5}, (250, 350)),
        ("Start frame,End frame", "1001,1101", {}, (800, 900)),
        ("Start frame,End frame", "301,401", {}, None),
        ("Start frame,End frame", "301,401", {"count_from": 1, "end_included": True}, (300, 401)),
    ],
)
def test_times_against_a_cropped_recording(tmp_path, title, cells, options, expected):
    arguments = study_of(tmp_path, first=201), "take.csv", f"label,{title}\nx,{cells}"
    if expected is None:
        with pytest.raises(UnclearTable, match="--count-from"):
            read(*arguments)
    else:
        assert read(*arguments, **options)[0][0][2:4] == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("take,ten,20,a,", "“start_frame” is “ten”"),
        ("take,10,20.5,a,", "not a whole number"),
        ("take,10,,a,", "stop_frame"),
        ("take,,,a,", "no start and stop"),
        (",10,20,a,", "no recording"),
        ("take,10,20,a,guessed", "origin “guessed”"),
        ("take,10,20,a,b,manual", "6 cells"),
    ],
)
def test_a_bad_row_is_named_by_line_and_spares_the_others(study, row, cause):
    text = f"recording,start_frame,stop_frame,label,origin\n\n{row}\ntake,1,2,b,Accepted\n"
    rows, plan = read(study, "l.csv", text)
    (problem,) = plan.problems
    assert "line 3: " in problem
    assert cause in problem
    assert rows == [("take", "main", 1, 2, "b")]


@pytest.mark.parametrize(
    "text",
    [
        "start_s,stop_s,label\n1,5,2,5,a",
        "start_s,stop_s,label,comment,note\n1,5,2,5,a",
        "start_s,stop_s,label,comment\n1,5,7,a\n8,9,a",
        "start_s,stop_s,label,comment\n1,5,7,a,",
        "label,start_s,stop_s,comment,score\na,1,5,2,5",
        "label,start_s,stop_s,comment\na,1,5,2,5,",
        "label,start_s,stop_s,score,weight\na,1,5,2,5,,",
        "label,Start,End\na,1,5,7",
    ],
)
def test_decimal_commas_between_commas_are_never_misread(study, text):
    with pytest.raises(ReadError, match="line 2 seem to have a decimal comma"):
        read(study, "take.csv", text)


def test_a_first_row_with_a_missing_time_is_no_heading(study):
    rows, plan = read(study, "take.txt", "\t2.5\treach\n2.5\t6\tplace")
    assert rows == TWO[1:]
    assert "line 1: Its column 1 is empty" in plan.problems[0]


def test_a_label_of_two_lines_between_numbers_is_one_cell(study):
    rows, _ = read(study, "take.csv", 'start_s,stop_s,label,a,b\n1,2,"put\ndown",3,4')
    assert rows == [("take", "main", 100, 200, "put down")]


def test_the_frames_of_a_video_are_noticed_by_the_times_beside_them(study):
    text = "start_timestamp,stop_timestamp,start_frame,stop_frame,verb\n0:00:01,0:00:02,60,120,a"
    assert "seconds disagree" in read(study, "take.csv", text)[1].problems[0]
    assert read(study, "take.csv", text, columns={"start": 1, "stop": 2})[0][0][2:] == (
        100,
        200,
        "a",
    )


def test_labels_may_be_numbers(study):
    rows, _ = read(study, "take.csv", "start_s,stop_s,label,comment\n1,5,7,slow\n8,9,3,")
    assert [row[2:] for row in rows] == [(100, 500, "7"), (800, 900, "3")]


def test_what_is_no_table_or_too_long_is_refused(study):
    with pytest.raises(ReadError, match="no table"):
        read(study, "l.csv", "")
    with pytest.raises(ReadError, match="more than 1,000,000"):
        read(study, "l.csv", CLEAN + "t,1,2,a\n" * (MOST_SEGMENTS + 100))
    with pytest.raises(MovelabError, match="no unit"):
        read(study, "l.csv", CLEAN, unit="hours")


@given(
    st.sampled_from(
        [
            CLEAN,
            "Trial: take\n,a,,b,\nx,Start,End,Start,End\n1,2,3,4,5",
            "take\t\t00:00:01.000\t1.0\t00:00:02.000\t2.0\treach\n1\t2\tx",
            "Observation id,Behavior,Status,Time\ntake,a,START,1\ntake,a,STOP,2",
            "frame,label\n" + "".join(f"{n},a\n" for n in range(8)),
        ]
    ),
    st.lists(st.tuples(st.integers(0, 90), st.text('",;\t\n\r\0.:-e9ß ', max_size=4)), max_size=5),
)
def test_a_damaged_table_gives_segments_problems_or_an_error(tmp_path_factory, text, damage):
    for at, letters in damage:
        text = text[:at] + letters + text[at + 1 :]
    with suppress(ReadError):
        rows, _ = read(study_of(tmp_path_factory.getbasetemp(), frames=2000), "take.csv", text)
        assert all(0 <= start < stop <= 2000 for _, _, start, stop, _ in rows)


def test_in_and_out_are_times_and_a_last_row_of_totals_is_no_segment(study):
    text = "Clip,In,Out,Action\ntake,1,2.5,reach\ntake,2.5,6,place\n,7,8.5,Total\n"
    rows, plan = read(study, "l.csv", text)
    assert rows == TWO
    assert ["sums up" in str(problem) for problem in plan.problems] == [True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("l.csv", "Trial,Action,Onset (s),Duration (ms)\ntake,reach,1,1500\n,place,2.5,3500"),
        ("l.csv", "Trial,Action,Onset (ms),Duration (s)\ntake,reach,1000,1.5\n,place,2500,3.5"),
        ("take.csv", "Action,Start (min:s),End (min:s)\nreach,0:01,0:02.5\nplace,0:02.5,0:06"),
        ("take.csv", "Action,Start frame (20 fps),End frame (20 fps)\nreach,20,50\nplace,50,120"),
        ("l.csv", 'File;Action;Start;End\ntake;reach;1;2.5\n"""";place;2.5;6'),
        ("take.txt", '"label" "start" "end"\n"reach" 1 2.5\n"place" 2.5 6'),
        ("take.csv", "label,start_s,stop_s\nreach\u200b,1,2.5\n\ufeffplace,2.5,6"),
        ("take.txt", '"start" "end" "label"\n"1" 1 2.5 "reach"\n"2" 2.5 6 "place"'),
        ("take.txt", "# start end label\n1 2.5 reach\n2.5 6 place"),
        ("take.txt", "# My list\n# Format: START,END,LABEL\n1,2.5,reach\n2.5,6,place"),
        ("take.txt", "0:01 - 0:02.5 reach\n0:02.5 - 0:06 place"),
        ("take.tsv", "tmin\ttext\ttmax\n1\treach\t2.5\n2.5\tplace\t6"),
        ("take.csv", "label,start_frame,stop_frame,fps\nreach,30,75,30\nplace,75,180,30"),
        ("take.csv", "label,start_frame,stop_frame\nreach,100.00000000001,250\nplace,250,600"),
        ("take - Sheet1.csv", "label,start_s,stop_s\nreach,1,2.5\nplace,2.5,6"),
        ("take_labels_final.csv", "label,start_s,stop_s\nreach,1,2.5\nplace,2.5,6"),
        ("take/labels.csv", "label,start_s,stop_s\nreach,1,2.5\nplace,2.5,6"),
        (
            "take.csv",
            "frame,label\n"
            + "\n".join(
                f"{n},{['NaN', 'reach', 'place'][(n >= 100) + (n >= 250)]}" for n in range(600)
            ),
        ),
    ],
    ids=lambda value: value[:24],
)
def test_units_and_marks_that_people_use(study, name, text):
    rows, plan = read(study, name, text)
    assert (rows, plan.problems) == (TWO, [])


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("Start (min),End (min)", "0.02,0.05", "not seconds"),
        ("Start (mm.ss),End (mm.ss)", "0.01,0.05", "not seconds"),
        ("Start (%),End (%)", "0,6.5", "not seconds"),
        ("Start min,Start sec,End min,End sec", "1,2,1,5", "not seconds"),
        ("Video start frame,Video end frame", "30,60", "--fps"),
    ],
)
def test_times_in_another_unit_are_never_taken_for_seconds_or_rows(study, header, row, cause):
    with pytest.raises(UnclearTable, match=cause):
        read(study, "take.csv", f"Action,{header}\nx,{row}")


def test_each_video_has_its_own_rate(study):
    text = "File,Action,Start frame,End frame,fps\nother,hold,25,50,25\ntake,reach,20,50,20"
    assert read(study, "l.csv", f"{text}\n,place,50,120,")[0] == BOTH


@pytest.mark.parametrize(
    ("header", "options", "labels"),
    [
        ("Rep1 start,Rep1 end,Rep2 start,Rep2 end", {}, ["squat", "squat"]),
        ("Start,End,Start 2,End 2", {}, ["squat", "squat"]),
        ("Left start,Left end,Right start,Right end", {}, ["squat", "squat"]),
        ("Down start,Down end,Up start,Up end", {}, ["Down", "Up"]),
        ("A start,A end,B start,B end", {"columns": {"label": "Exercise"}}, ["squat", "squat"]),
    ],
)
def test_titles_that_only_count_do_not_replace_the_label(study, header, options, labels):
    rows, plan = read(study, "take.csv", f"Exercise,{header}\nsquat,1,2.5,3,4", **options)
    assert [row[2:] for row in rows] == [(100, 250, labels[0]), (300, 400, labels[1])]
    assert ("Not used: “Exercise”" in " ".join(plan.guesses)) == ("squat" not in labels)


def test_two_raters_side_by_side_get_a_track_each(study):
    rows, _ = read(study, "take.csv", "Action,Start R1,End R1,Start R2,End R2\nx,1,2.5,1.1,2.6")
    assert [row[1:] for row in rows] == [("R 1", 100, 250, "x"), ("R 2", 110, 260, "x")]


@pytest.mark.parametrize(
    ("stems", "header", "first", "second"),
    [
        ("P1_walk P2_walk", "Subject,Task", "P1,walk", "P2,walk"),
        ("P1_walk P2_walk", "Participant,Trial", "1,walk", "2,walk"),
        ("P1_walk P2_walk", "ID,Condition", "P01,walk", "P02,"),
        ("P1_walk_2 P2_walk_3", "Subject,Task,Trial", "P1,walk,2", "P2,,3"),
        ("P1_2 P2_3", "Subject,Trial", "1.0,2.0", "2.0,3.0"),
        ("P1 P2", "Subject", "P1", "P2"),
    ],
)
def test_several_columns_name_a_recording_together(tmp_path, stems, header, first, second):
    study = study_of(tmp_path, [f"{stem}.c3d" for stem in stems.split()])
    text = f"{header},Action,Start,End\n{first},a,1,2.5\n{second},b,1,2.5"
    rows, plan = read(study, "l.csv", text)
    assert [(row[0], row[4]) for row in rows] == list(zip(stems.split(), "ab", strict=True))
    assert plan.problems == []


@pytest.mark.parametrize(
    "text",
    [
        "Action,Start,End,Notes\ntake1\na,1,2.5\ntake2,,,marker lost\nb,3,4\ntake3,,,x\nc,5,6",
        "Action,Start,End\ntake1,12.03.2024,ok\na,1,2.5\ntake2,,ok\nb,3,4\ntake3,,ok\nc,5,6",
        "take1,Start,End\na,1,2.5\ntake2,Start,End\nb,3,4\ntake3,Start,End\nc,5,6",
    ],
)
def test_a_heading_with_more_cells_ends_the_rows_of_the_recording_before(tmp_path, text):
    rows, plan = read(study_of(tmp_path, ["take1.c3d", "take2.c3d"]), "l.csv", text)
    assert [(row[0], row[4]) for row in rows] == [("take1", "a"), ("take2", "b")]
    assert ["no recording named “take3”" in problem for problem in plan.problems] == [True]


def test_rows_that_give_no_label_are_reported(study):
    rows, plan = read(study, "l.csv", "File,Action,Start,End\ntake,a,1,2.5\n#take,b,3,4\ntake,,5,6")
    assert [row[4] for row in rows] == ["a"]
    assert "line 3: It starts with #" in plan.problems[0]
    assert "only borders: 1, first line 4" in " ".join(plan.guesses)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "eaf", "boris"])
def test_a_git_lfs_pointer_is_named(study, suffix):
    with pytest.raises(ReadError, match="git lfs pull"):
        read(study, f"take.{suffix}", "version https://git-lfs.github.com/spec/v1\nsize 12\n")


@pytest.mark.parametrize(
    "text",
    [
        "Participant no,File,Label,Start,End\n1,walk,a,1,2.5\n2,walk,b,3,4",
        "Who,File,Label,Start,End\nP01,walk,a,1,2.5\nP02,walk,b,3,4",
        "File,Label,Start,End\nP01\nwalk,a,1,2.5\nP02\nwalk,b,3,4",
        "Subject: P1\nFile,Label,Start,End\nwalk,a,1,2.5\nSubject: P2\nwalk,b,3,4",
        "Label,Start,End\nParticipant 1\nwalk\na,1,2.5\nParticipant 2\nwalk\nb,3,4",
        "Label,Start,End\nP01,walk\na,1,2.5\nP02,walk\nb,3,4",
        None,
    ],
)
def test_rows_go_to_their_own_person_wherever_the_sheet_names_them(tmp_path, text):
    file = tmp_path / ("l.csv" if text else "l.xlsx")
    if text:
        file.write_text(text)
    else:
        book = openpyxl.Workbook()
        for person, row in (("P01", ["a", 1, 2.5]), ("P02", ["b", 3, 4])):
            sheet = book.create_sheet(person)
            sheet.append(["File", "Label", "Start (s)", "End (s)"])
            sheet.append(["walk", *row])
        book.save(file)
    both, _ = imported(study_of(tmp_path, ["P1/walk.c3d", "P2/walk.c3d"]), file)
    assert [(row[0], row[4]) for row in content(both) if row[4]] == [
        ("P1/walk", "a"),
        ("P2/walk", "b"),
    ]
    one, plan = imported(study_of(tmp_path, ["P1/walk.c3d"]), file)
    assert [row[4] for row in content(one) if row[4]] == ["a"]
    assert ["It is for the person" in problem for problem in plan.problems] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "Time,File,Label,Start,End\npre,walk,a,1,2.5\npost,walk,b,3,4",
        "pre\nFile,Label,Start,End\nwalk,a,1,2.5\npost\nwalk,b,3,4",
    ],
)
def test_a_column_or_a_heading_tells_sessions_apart(tmp_path, text):
    rows, _ = read(study_of(tmp_path, ["pre/walk.c3d", "post/walk.c3d"]), "l.csv", text)
    assert [(row[0], row[4]) for row in rows] == [("post/walk", "b"), ("pre/walk", "a")]
