import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab.formats.labels import plain_text, safe_cell
from movelab.formats.labels.file_names import file_stems, is_forbidden_on_windows, named_after
from movelab.formats.labels.row_checks import unpack_fingerprint
from movelab.formats.labels.sheets import time_cells


def test_only_words_about_labels_are_taken_off_a_file_name(tmp_path):
    assert named_after(tmp_path / "walk_fast-Labels.json") == ("walk_fast-Labels", "walk_fast")
    assert named_after(tmp_path / "annotations_walk.csv")[-1] == "walk"


def test_file_stems_are_safe_and_distinct():
    texts = ["a/b", "A/B", "..", "con", "COM¹.x", "ö" * 200, "é", "e\u0301"]
    stems = ["a%2Fb", "A%2FB (2)", "%2E%2E", "%63on", "%43OM¹.x", "ö" * 90, "é", "e\u0301 (2)"]
    assert file_stems(texts) == stems
    assert not any(map(is_forbidden_on_windows, [*stems, "console.csv", ".."]))
    assert all(map(is_forbidden_on_windows, ["NUL.csv", "10:30.csv", "out."]))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "1.200,25", "1.200"], [1.5, 1200.25, 1200]),
        (["1.5", "1,200.25", "1,200"], [1.5, 1200.25, 1200]),
        (["1,200", "2,350"], [1.2, 2.35]),
        (["1:02,5", "1:00:01", "2 s", "3 sec", "1’200.5"], [62.5, 3601, 2, 3, 1200.5]),
    ],
)
def test_seconds_as_any_country_spells_them(cells, expected):
    assert time_cells.numbers(cells) == expected


def test_what_is_no_number_is_not_taken_for_one():
    for unit in ("frames", "s"):
        for cells in (["inf", "nan", "1e999"], ["", "01. Mai", "9" * 400, "5 ms"], ["9" * 400]):
            assert all(map(math.isnan, time_cells.numbers(cells, unit)))


@given(st.text("'=+-@; \ta1", max_size=8))
def test_a_safe_cell_starts_no_formula_and_comes_back(text):
    cell = safe_cell(text)
    assert not any(part.lstrip().startswith(tuple("=+-@")) for part in cell.split(";"))
    assert plain_text(cell) == text


@given(st.text("eJz_-019AQ", max_size=20))
def test_a_damaged_fingerprint_is_none(text):
    assert unpack_fingerprint(text) is None
