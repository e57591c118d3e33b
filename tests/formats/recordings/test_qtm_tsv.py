import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from movelab import Event, ReadError
from movelab.formats import NotARecording, read
from movelab.formats.recordings import text_rows
from tests.formats.recordings.exports import (
    assert_same,
    movement,
    qtm_3d,
    qtm_6d,
    qtm_skeleton,
    trc,
    turns,
    with_gaps,
    write_workbook,
)

LEADING = [(), ("Frame", "Time"), ("SMPTE",), ("Frame", "Time", "SMPTE")]


@pytest.mark.parametrize("leading", LEADING, ids=str)
@pytest.mark.parametrize("column_header", [True, False])
@pytest.mark.parametrize("types", [True, False])
def test_every_column_layout_and_gap_text(opened, leading, column_header, types):
    options = {"leading": leading, "column_header": column_header, "types": types, "first": 225}
    for points in (1, 2, 3, 5):
        positions = with_gaps(points=points)
        for gap in ("0.000", "NaN", "NULL", "-", "", "NOT_SEEN"):
            recording = opened(".tsv", qtm_3d(positions, gap=gap, **options))
            assert_same(recording.positions, positions)
            assert recording.point_names == [f"M {number}" for number in range(points)]
            assert recording.first_frame == (225 if "Frame" in leading else 1)
            assert (recording.rate, recording.warnings) == (100, [])


@pytest.mark.parametrize("gap", ["0.000", ""])
@pytest.mark.parametrize("types", [True, False])
def test_markers_that_come_late_or_never_keep_their_columns(opened, gap, types):
    positions = movement(300)
    positions[:200] = positions[:, 2] = np.nan
    text = qtm_3d(positions, gap=gap, types=types, column_header=False)
    assert_same(opened(".tsv", text).positions, positions)


def commas(text):
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text)


def padded(text):
    return "".join(
        line + "\t" * (20 - line.count("\t")) + "\n" for line in [*text.splitlines(), ""]
    )


def quoted(text):
    return "".join('"' + line.replace("\t", '","') + '"\n' for line in text.splitlines())


SPREADSHEETS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CR": lambda text: text.replace("\n", "\r"),
    "decimal commas": commas,
    "semicolons": lambda text: commas(text).replace("\t", ";"),
    "commas": lambda text: text.replace("\t", ","),
    "quoted": lambda text: quoted(commas(text)),
    "padded": padded,
    "title and empty lines": lambda text: "Session 3\n\n" + text.replace("\n", "\n\n"),
    "thousands": lambda text: re.sub(r"(\d)(\d{3},)", r"\1.\2", commas(text)),
    "no zeros or last newline": lambda text: re.sub(r"(\.\d+?)0+\b", r"\1", text)[:-1],
    "spaces": lambda text: text.replace("\t", " \t "),
}


@pytest.mark.parametrize("save", SPREADSHEETS.values(), ids=SPREADSHEETS)
@pytest.mark.parametrize("kind", ["tsv", "bare tsv", "trc"])
def test_a_file_from_a_spreadsheet_gives_the_same(opened, save, kind):
    positions, names = with_gaps(), ["Hand top", "Rücken", "R.Elbow"]
    positions[-1, -1] = [0.111111, 0.222222, 0.33333]
    bare = {"leading": (), "column_header": False} if kind == "bare tsv" else {}
    text = trc(positions, names) if kind == "trc" else qtm_3d(positions, names, **bare)
    recording = opened(f".{kind[-3:]}", save(text))
    assert_same(recording.positions, positions)
    assert (recording.point_names, recording.rate, recording.warnings) == (names, 100, [])


def test_a_tsv_saved_under_another_type(opened, tmp_path):
    text = qtm_3d(with_gaps())
    assert_same(opened(".csv", text.replace("\t", ",")).positions, with_gaps())
    rows = [line.split("\t") for line in text.splitlines()]
    book = write_workbook(tmp_path / "take.xlsx", {"Sheet1": rows})
    assert_same(read(book).positions, with_gaps())


def test_events_count_from_row_zero(opened):
    events = [("Place", 6111, "61.1"), ("Grasp", 6106, "")]
    recording = opened(".tsv", qtm_3d(movement(), first=6101, events=events))
    wanted = [Event("Grasp", pytest.approx(0.05)), Event("Place", pytest.approx(0.1))]
    assert recording.events == wanted


def test_an_external_clock_needs_the_time_column(opened):
    assert opened(".tsv", qtm_3d(movement(), FREQUENCY=["EXT"])).rate == 100
    with pytest.raises(ReadError, match="frame rate"):
        opened(".tsv", qtm_3d(movement(), FREQUENCY=["EXT"], leading=()))


@pytest.mark.parametrize("column_header", [True, False])
def test_unidentified_markers(opened, column_header):
    recording = opened(".tsv", qtm_3d(movement(), ["", "Hand", ""], column_header=column_header))
    assert recording.point_names == ["Point 1", "Hand", "Point 3"]


def with_rows(text, rows):
    lines = text.splitlines(keepends=True)
    return "".join(lines[:-20] + [lines[row - 20] for row in rows])


def test_rows_stay_at_their_frames(opened):
    text, positions = qtm_3d(movement()), movement()
    assert_same(opened(".tsv", with_rows(text, range(19, -1, -1))).positions, positions)

    thinned = opened(".tsv", with_rows(text, range(0, 20, 4)))
    assert (thinned.rate, thinned.frame_step, thinned.warnings) == (25, 4, [])

    holed = opened(".tsv", with_rows(text, [*range(5), *range(8, 20)]))
    positions[5:8] = np.nan
    assert_same(holed.positions, positions)
    assert "gaps (3)" in holed.warnings[0]


def test_columns_moved_in_a_spreadsheet(opened):
    lines = qtm_3d(movement(), first=7).splitlines()

    def moved(order):
        rows = (line.split("\t") for line in lines[-21:])
        return "\n".join([*lines[:-21], *("\t".join(row[i] for i in order) for row in rows), ""])

    recording = opened(".tsv", moved([8, 9, 10, 2, 3, 4, 1, 0]))
    assert (recording.point_names, recording.first_frame) == (["M 2", "M 0"], 7)
    assert_same(recording.positions, movement()[:, [2, 0]])
    for order in ([0, 1, 2, 6, 4, 5, 3, 7, 7], range(10)):
        with pytest.raises(ReadError, match="one X, one Y and one Z"):
            opened(".tsv", moved(order))


def test_a_cut_anywhere_never_gives_a_wrong_number(opened):
    text, positions = qtm_3d(movement(), first=100), movement()
    for cut in range(len(text) - 200, len(text)):
        recording = opened(".tsv", text[:cut])
        seen = ~np.isnan(recording.positions)
        assert_same(recording.positions[seen], positions[: recording.frames][seen])
        assert bool(recording.warnings) == (recording.frames < 20)


def assert_turned(recording, quaternions):
    found = np.stack(list(recording.orientations.values()), axis=1)
    assert_same(np.abs((found * quaternions).sum(axis=2)), 1 + 0 * quaternions[..., 0], 1e-5)


@pytest.mark.parametrize("leading", LEADING, ids=str)
@pytest.mark.parametrize(
    "header", [{}, {"named_columns": False}, {"column_header": False}], ids=str
)
@pytest.mark.parametrize("bodies", [1, 3])
def test_rigid_bodies(opened, leading, header, bodies):
    positions, quaternions = with_gaps(points=bodies), turns(points=bodies)
    quaternions[10] = [0, 0, 1, 0]
    matrices = Rotation.from_quat(quaternions.reshape(-1, 4), scalar_first=True).as_matrix()
    text = qtm_6d(positions, matrices.reshape(20, -1, 3, 3), leading=leading, **header)
    quaternions[np.isnan(positions[..., 0])] = np.nan
    for variant in (text, text.replace("\t\t", "\t")):
        recording = opened(".tsv", variant)
        assert_same(recording.positions, positions)
        assert_turned(recording, quaternions)
        assert recording.point_names[-1] == f"M {bodies - 1}"


@pytest.mark.parametrize("leading", LEADING, ids=str)
@pytest.mark.parametrize("column_header", [True, False])
def test_skeletons(opened, leading, column_header):
    positions = movement()
    positions[0, 0] = 0
    text = qtm_skeleton(positions, turns(), leading=leading, column_header=column_header)
    recording = opened(".tsv", text)
    assert_same(recording.positions, positions)
    assert_turned(recording, turns())
    assert recording.point_names[1] == ("M 1" if column_header else "Point 2")


def test_a_local_skeleton_is_refused(opened):
    with pytest.raises(ReadError, match="Global"):
        opened(".tsv", qtm_skeleton(movement(), turns(), "Local"))


@pytest.mark.parametrize("kind", ["Force", "Angle", "3D_ACCELERATION"])
def test_other_data_is_refused_by_name(opened, kind):
    with pytest.raises(NotARecording, match=f"(?i){kind.replace('_', ' ')} data"):
        opened(".tsv", qtm_3d(movement(), DATA_INCLUDED=[kind]))


def test_a_missing_header_names_the_option(opened):
    lines = qtm_3d(movement(points=9)).splitlines()
    with pytest.raises(ReadError, match="Include TSV header"):
        opened(".tsv", "\n".join(lines[-20:]))
    # The titles of the columns are enough.
    recording = opened(".tsv", "\n".join(lines[-21:]), length_unit="mm")
    assert_same(recording.positions, movement(points=9))


@pytest.mark.parametrize(
    ("stated", "factor"), [(0.8, 0.8), (125, 0.8), ("125%", 0.8), ("1,25", 1.25)]
)
def test_a_skeletons_scale_is_undone(opened, stated, factor):
    recording = opened(".tsv", qtm_skeleton(factor * movement(), turns(), SCALE=[stated]))
    assert_same(recording.positions, movement())
    assert "scale" in recording.warnings[0]


@pytest.mark.parametrize("write", [qtm_3d, trc])
@pytest.mark.parametrize("ending", ["\n", ""])
def test_a_file_read_in_blocks_gives_the_same(opened, monkeypatch, write, ending):
    monkeypatch.setattr(text_rows, "_BLOCK", 500)
    positions = with_gaps(600)
    positions[300:] = np.nan
    positions[-1] = 1
    recording = opened(".trc" if write is trc else ".tsv", write(positions)[:-1] + ending)
    assert_same(recording.positions, positions)


def test_columns_that_were_moved_are_found_by_their_titles(opened):
    rows = [line.split("\t") for line in qtm_3d(with_gaps(), first=7).splitlines()]
    start = next(number for number, row in enumerate(rows) if row[0] == "Frame")
    order = [3, 8, 10, 1, 4, 5, 7, 6, 0, 2, 9]
    rows[start:] = [[row[column] for column in order] for row in rows[start:]]
    recording = opened(".tsv", "".join("\t".join(row) + "\n" for row in rows))
    assert (recording.point_names, recording.first_frame) == (["M 0", "M 1", "M 2"], 7)
    assert_same(recording.positions, with_gaps())
