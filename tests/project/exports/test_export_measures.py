"""The measures of segments, through a project and its export."""

import csv

import ezc3d
import numpy as np
import pytest

from movelab import Project
from movelab.core import MovelabError
from movelab.formats.labels.segment_table import HEADER


def write_reaches(path, metres, force_unit="N", with_cup=True):
    """A hand that goes out and back in turn, one second each, with a force of 100 N × the time."""
    t = np.arange(100) / 100
    out = metres * (10 * t**3 - 15 * t**4 + 6 * t**5)
    names = ["Hand", "Cup"][: 1 + with_cup]
    points = np.ones((4, len(names), 800))
    points[0, 0] += np.tile(np.r_[out, metres - out], 4)
    points[:3, 0, 440:450] = points[:3, 0, 620:680] = np.nan
    file = ezc3d.c3d()
    for group, rate, labels, unit in (
        ("POINT", 100, names, "m"),
        ("ANALOG", 1000, ["Fz"], force_unit),
    ):
        file["parameters"][group]["RATE"]["value"] = [rate]
        file["parameters"][group]["LABELS"]["value"] = labels
        file["parameters"][group]["UNITS"]["value"] = [unit]
    file["data"]["points"] = points
    file["data"]["analogs"] = np.arange(8000.0).reshape(1, 1, -1) / 10
    file.write(str(path))
    return path


def reaches_project(folder, **second):
    project = Project(folder / "study.movelab")
    project.add(
        write_reaches(folder / "P1.c3d", 0.4), write_reaches(folder / "P2.c3d", 0.8, **second)
    )
    for person in ("P1", "P2"):
        project.set_subject([person], person)
    rows = [
        f"{p},{s}00,{s + 1}00,{'out' if s % 2 == 0 else 'back'}"
        for p in ("P1", "P2")
        for s in range(1, 7)
    ]
    (folder / "labels.csv").write_text("\n".join(["recording,start_frame,stop_frame,label", *rows]))
    project.import_labels(folder / "labels.csv")
    return project


@pytest.fixture
def reaches(tmp_path):
    with reaches_project(tmp_path) as project:
        yield project


def exported(project, format, **options):
    (path,) = project.export(project.path.with_name(f"{format}.csv"), format, **options)
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_each_labelled_segment_has_a_row_of_measures(reaches):
    rows = exported(reaches, "measures", curves=["analog:Fz"])
    assert len(rows) == 12
    assert list(rows[0])[: len(HEADER) + 3] == [*HEADER, "duration_s", "path_m", "peak_speed_m_s"]
    expected = {
        "duration_s": 1,
        "path_m": 0.8,
        "peak_speed_m_s": 1.5,
        "mean_speed_m_s": 0.8,
        "time_to_peak_s": 0.5,
        "straightness": 1,
        "speed_peaks": 1,
        "gap_share": 0,
        "analog_Fz_min_N": 200,
        "analog_Fz_max_N": 300,
        "analog_Fz_mean_N": 250,
        "analog_Fz_range_N": 100,
        "sparc": -1.4,
    }
    assert {name: float(rows[7][name]) for name in expected} == pytest.approx(expected, rel=0.01)
    assert (rows[7]["subject"], rows[7]["label"], rows[7]["measured_points"]) == (
        "P2",
        "out",
        "Hand",
    )


def test_a_filled_gap_is_measured_and_a_long_one_is_not(reaches):
    rows = exported(reaches, "measures")
    filled, lost = rows[3], rows[5]
    assert (filled["gap_share"], float(filled["path_m"])) == ("0.1", pytest.approx(0.4, rel=0.01))
    assert (lost["gap_share"], lost["path_m"], lost["duration_s"]) == ("0.6", "", "1")


def test_the_export_says_how_many_segments_have_no_speed(reaches):
    written = reaches.export(reaches.path.with_name("measures.csv"), "measures")
    assert written.notes[-1].startswith("2 segments of 12 got no speed")


def test_the_summary_is_the_mean_of_the_measures(reaches):
    rows = [row for row in exported(reaches, "measures") if row["label"] == "out"]
    summary = exported(reaches, "summary", curves=["analog:Fz"])[-1]
    assert (summary["label"], summary["subject"], summary["with_gaps"]) == ("out", "(all)", "2")
    for name, column in ("path_m", "path_m_{}"), ("sparc", "sparc_{}"):
        values = [float(row[name]) for row in rows if row[name]]
        found = [float(summary[column.format(what)]) for what in ("mean", "sd")]
        assert found == pytest.approx([np.mean(values), np.std(values, ddof=1)], abs=1e-5)
    assert float(summary["analog_Fz_min_N_mean"]) == 400


def test_units_are_never_mixed_and_a_missing_curve_is_empty(tmp_path):
    with reaches_project(tmp_path, force_unit="kN", with_cup=False) as project:
        rows = exported(project, "measures", curves=["analog:Fz", "distance:Hand,Cup"])
        one, two = rows[0], rows[6]
        assert [row[f"analog_Fz_min_{u}"] for row in (one, two) for u in ("N", "kN")] == [
            *("100", "", "", "100")
        ]
        assert (one["distance_Hand_Cup_max_m"], two["distance_Hand_Cup_max_m"]) == ("0.4", "")
        with pytest.raises(MovelabError, match="no analog channel “Fx”"):
            exported(project, "measures", curves=["analog:Fx"])


def test_trajectories_hold_chosen_points(tmp_path):
    with reaches_project(tmp_path, with_cup=False) as project:
        project.export(tmp_path / "out", "trajectories", points=["cup", "Hand"])
        with pytest.raises(MovelabError, match="no point “Mug”"):
            project.export(tmp_path / "other", "trajectories", points=["Mug"])
    with np.load(tmp_path / "out" / "back.npz") as demos:
        assert demos["point_names"].tolist() == ["cup", "Hand"]
        assert demos["points"].shape == (6, 100, 2, 3)
        np.testing.assert_array_equal(demos["points"][:, :, 1], demos["Y"])
        np.testing.assert_allclose(demos["points"][:3, :, 0], 1, atol=1e-6)
        assert np.isnan(demos["points"][3:, :, 0]).all()
    assert "NaN in the points: cup" in (tmp_path / "out" / "trajectories.csv").read_text("utf-8")
