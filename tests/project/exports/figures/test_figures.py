"""Figures for print, and their numbers."""

import csv

import numpy as np
import pytest
from lxml import etree

from movelab.core import MovelabError
from tests.project.exports.test_export_measures import reaches_project


@pytest.fixture
def reaches(tmp_path):
    with reaches_project(tmp_path) as project:
        yield project


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def texts_in(svg):
    return {node.text for node in etree.parse(svg).iter("{*}text")}


def test_the_profile_has_the_mean_and_deviation_of_known_movements(reaches, tmp_path):
    figure, numbers = written = reaches.figure(tmp_path / "out.pdf", curves="position:Hand:x")
    assert figure.read_bytes().startswith(b"%PDF")
    assert b"/Type3" not in figure.read_bytes()
    rows = [row for row in rows_of(numbers) if row["label"] == "out"]
    assert "Left out: 2 segments in which the curve has a gap" in written.notes[0]
    assert [(row["percent"], row["segments"]) for row in rows] == [
        (str(n), "4") for n in range(101)
    ]
    ends = [float(row[name]) for row in (rows[0], rows[-1]) for name in ("mean", "sd")]
    assert ends == pytest.approx([1, 0, 1.6, np.std([0.4, 0.4, 0.8, 0.8], ddof=1)], abs=1e-4)


def test_the_profile_by_person_for_one_label(reaches, tmp_path):
    figure, numbers = reaches.figure(tmp_path / "out.svg", labels=["Back"], by_person=True)
    middles = {row["subject"]: float(row["mean"]) for row in rows_of(numbers)[50::101]}
    assert middles == pytest.approx({"P1": 0.75, "P2": 1.5}, rel=0.01)
    assert {"P1", "P2", "back (n = 6)", "Speed of the right hand (m/s)"} <= texts_in(figure)


def test_the_timeline_holds_the_chosen_part_and_labels_stay_text(reaches, tmp_path):
    awkward = r"_$\x$ <b>"
    reaches.label([one for one in reaches.segments() if one.label == "out"], awkward)
    figure, curves, segments = reaches.figure(
        tmp_path / "out.svg", "timeline", recording="P2", start_s=2, stop_s=4, curves="analog:Fz"
    )
    assert {awkward, "back", "Fz (N)"} <= texts_in(figure)
    samples = [(float(row["time_s"]), float(row["value"])) for row in rows_of(curves)]
    assert (len(samples), samples[0], samples[-1]) == (2000, (2, 200), (3.999, 399.9))
    assert [row["label"] for row in rows_of(segments)] == [awkward, "back"]


def test_the_map_and_the_pose(throws, tmp_path):
    first = next(one for one in throws.segments() if not one.rest)
    throws.label([first], "throw")
    figure, numbers = throws.figure(tmp_path / "map.png", "map")
    assert figure.read_bytes().startswith(b"\x89PNG")
    assert [row["label"] for row in rows_of(numbers)] == ["throw"] + [""] * 17
    options = {"recording": first.recording, "start_s": 1, "stop_s": 2}
    figure, numbers = throws.figure(tmp_path / "pose.svg", "pose", **options)
    assert "1.00 s" in texts_in(figure)
    recording = throws.study.load(next(iter(throws.study.recordings)))
    expected = recording.positions[round(recording.rate), 0, 2]
    assert float(rows_of(numbers)[0]["z_m"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "kind", "options", "message"),
    [
        ("out.jpg", "profile", {}, "ends in .pdf"),
        ("out.pdf", "pie", {}, "no figure “pie”"),
        ("out.pdf", "profile", {"labels": "jump"}, "no label “jump”"),
        ("out.pdf", "profile", {"curves": "analog:Fy"}, "no analog channel"),
        ("out.pdf", "profile", {"recording": "P1"}, "does not use “recording”"),
        ("out.pdf", "timeline", {}, "which recording"),
        ("out.pdf", "timeline", {"recording": "P1", "start_s": 9}, "within the recording's 8 s"),
        ("labels.svg", "profile", {}, "labels.csv exists"),
    ],
)
def test_a_refused_figure_writes_nothing(reaches, tmp_path, name, kind, options, message):
    before = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    with pytest.raises(MovelabError, match=message):
        reaches.figure(tmp_path / name, kind, **options)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()} == before


def test_a_curve_in_two_units_is_not_averaged(tmp_path):
    project = reaches_project(tmp_path, force_unit="kN")
    with project, pytest.raises(MovelabError, match="cannot be averaged"):
        project.figure(tmp_path / "out.pdf", curves="analog:Fz")
