import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.core import silent
from movelab.formats.recordings.points import distinct, mark_gaps
from movelab.formats.recordings.text_numbers import parse_lines, to_numbers
from movelab.formats.recordings.text_rows import Lines

NUMBERS = st.from_regex(r"[-+]?[0-9]{1,14}(\.[0-9]{0,14})?(e-?[0-9])?", fullmatch=True)


@given(st.lists(NUMBERS, min_size=1, max_size=30), st.sampled_from(".,"))
def test_numbers_are_what_python_reads(cells, mark):
    line = "\t".join(cells).replace(".", mark) + "\n"
    found = parse_lines([line], "\t")[0]
    np.testing.assert_allclose(found, [float(cell) for cell in cells], rtol=1e-14)


def test_no_character_but_digits_and_marks_passes_for_a_number():
    others = [chr(code) for code in range(32, 256) if chr(code) not in "0123456789.,eE_"]
    cells = [f"{before}{other}5" for other in others for before in ("1", "1234567", "12345678")]
    cells += ["", "-", ".", "-.", "nan", "inf", "1.2.3", "1.#IND00", "1.2345678.9"]
    assert np.isnan(to_numbers(cells)).all()


@pytest.mark.parametrize("cell", ["-1,234.5", "-1.234,5", "−1234.5", "(1234.5)", "1234.5-"])
def test_numbers_as_spreadsheets_format_them(cell):
    assert parse_lines([f"{cell}\n"], ";")[0].tolist() == [-1234.5]


def test_ragged_lines_are_padded(tmp_path):
    (path := tmp_path / "rows.txt").write_bytes(b"1;2;3\r\n;\r\n4;5\ntitle\n")
    with path.open(newline="\n") as stream:
        rows = Lines(path, stream, silent).numbers(";", slice(None), time=1)
    np.testing.assert_array_equal(rows.values, [[1, 2, 3], [np.nan] * 3, [4, 5, np.nan]])
    np.testing.assert_array_equal([rows.frames, rows.times], [[np.nan] * 3, [2, np.nan, 5]])
    assert rows.blank.tolist() == [False, True, False]


def test_a_row_of_nines_is_a_gap():
    mark_gaps(positions := np.array([[9999999.0] * 3, [0, 0, 0], [1, np.nan, 1], [0, 0, 1]]))
    assert np.isnan(positions).all(axis=1).tolist() == [True, True, True, False]


@given(st.lists(st.sampled_from(["", "A", "A (2)", "A (3)", "Point 1", "Point 2"])))
def test_names_become_distinct_and_keep_their_first_use(names):
    result = distinct(names)
    assert len(set(result)) == len(names)
    assert all(result[names.index(name)] == name for name in names if name)
