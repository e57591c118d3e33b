"""Arguments as people write them in scripts."""

import math

import numpy as np
import pytest

from movelab import MovelabError, Project, load_model
from tests.studies import labelled, movements, write_throws

FIRST = "simulated_P01_throws"


def test_one_name_or_entry_needs_no_list(throws):
    throws.label(entry := movements(throws)[0], "reach")
    throws.set_subject(FIRST, "Ann")
    throws.segment(unit="recording", recordings="simulated_P02_throws")
    assert len(movements(throws)) == 10
    throws.mark_fully(FIRST)
    assert labelled(throws) == [(FIRST, entry.start, entry.stop, "reach")]
    assert throws.segments()[0].subject == "Ann"


def test_paths_may_come_alone_or_as_a_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Project("a.movelab") as project:
        assert len(project.add(write_throws(tmp_path / "data")).recordings) == 2
        project.label(movements(project)[:1], "reach")
        project.export("a.movelab-model")
    assert load_model("a.movelab-model").apply("data", "found.csv").recordings == 2


def test_an_entry_of_another_project_labels_nothing(throws, tmp_path):
    with Project(tmp_path / "other.movelab") as other:
        other.add(*write_throws(tmp_path / "other", people=[3]))
        entry = movements(other)[0]
    assert entry.id in throws.study.segment_by_id
    with pytest.raises(MovelabError, match="no longer in the project"):
        throws.label([entry], "reach")
    assert labelled(throws) == []


@pytest.mark.parametrize("rows", [(1.2, 2.5), (1.2, 1.8), (math.nan, 30), (0, math.inf)])
def test_seconds_are_not_taken_for_rows(throws, rows):
    with pytest.raises(MovelabError, match="whole rows"):
        throws.mark(FIRST, *rows, "reach")


def test_computed_rows_are_rounded(throws):
    throws.mark(FIRST, 0.29 * 100, np.int64(60), "reach")
    assert labelled(throws) == [(FIRST, 29, 60, "reach")]
