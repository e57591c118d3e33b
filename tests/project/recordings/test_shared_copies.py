"""A C3D copy is made for sharing, so it holds nobody's name."""

from dataclasses import replace

import pytest

import movelab
from movelab.formats.recordings.c3d.c3d_writer import write_c3d
from tests.studies import movements, take, write_tsv


@pytest.mark.parametrize(("write", "suffix"), [(write_c3d, ".c3d"), (write_tsv, ".tsv")])
@pytest.mark.parametrize(
    ("prefix", "shared"), [("Jördis:", "S1:"), ("Erika_", "S1_"), ("P07:", "P07:"), ("", "")]
)
def test_a_name_before_the_markers_becomes_a_number(tmp_path, write, suffix, prefix, shared):
    recording = take(1).recording
    names = [prefix + name for name in recording.point_names]
    (data := tmp_path / "data").mkdir()
    write(replace(recording, point_names=names, orientations={}), data / f"take{suffix}")
    with movelab.Project(tmp_path / "a.movelab") as project:
        project.add(data)
        project.label(movements(project)[:1], "throw")
        project.export(data / "copies", "c3d")
        (copy,) = (data / "copies").iterdir()
        assert movelab.read(copy).point_names == [shared + name for name in recording.point_names]
        assert prefix == shared or prefix[:-1].encode() not in copy.read_bytes()
        assert list(project.add(data).duplicates) == [copy]
