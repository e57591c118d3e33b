"""Confidence covers the borders, and a teacher's labels reach a new project."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from movelab import Corpus, Project, load_model, read
from movelab.core import MovelabError
from movelab.demo import REST, THROW_PHASES, simulate_actions, write_recording
from movelab.learning.finder import finder_table
from movelab.learning.naming.border_confidence import best_overlaps
from movelab.learning.shared_model import read_model
from movelab.project.exports import export_model
from tests.stand_in_finder import lift, write_lifts
from tests.studies import content, labelled, movements, take, write_throws, write_tsv


def suggested(project):
    return [entry for entry in project.segments() if entry.origin == "suggested"]


def mark(project, rows):
    table = project.path.with_name("marks.csv")
    lines = (",".join(map(str, row)) for row in rows)
    table.write_text("\n".join(["recording,start_frame,stop_frame,label", *lines]))
    project.import_labels(table, overwrite=True)


def change(model, about=None, **arrays):
    with np.load(model) as old:
        arrays = dict(old) | arrays
    text = json.dumps(json.loads(arrays["about"].tobytes()) | (about or {}))
    with model.open("wb") as file:
        np.savez(file, **arrays | {"about": np.frombuffer(text.encode(), np.uint8)})


@pytest.fixture
def taught(throws):
    for entry, name in zip(movements(throws), [*THROW_PHASES] * 2, strict=False):
        throws.label([entry], name)
    return throws


@pytest.fixture
def model(taught, tmp_path):
    (file,) = taught.export(tmp_path / "throws.movelab-model")
    return file


@pytest.fixture
def pupil(tmp_path):
    with Project(tmp_path / "new" / "new.movelab") as project:
        project.add(*write_throws(tmp_path / "new", people=(3,)))
        yield project


def test_blocks_are_sure_only_if_the_examples_are_blocks(throws):
    blocks = movements(throws)
    rows = [
        (s.recording, s.start + 1, s.stop - 1, name)
        for s, name in zip(blocks, [*THROW_PHASES] * 2, strict=False)
    ]
    mark(throws, rows)
    throws.suggest()
    assert np.median([entry.confidence for entry in suggested(throws)]) > 0.9

    # Now each block is a third of what the user means, and looks like a part of it.
    mark(throws, [(blocks[i].recording, blocks[i].start, blocks[i + 2].stop, "a") for i in (0, 3)])
    throws.suggest()
    assert max(entry.confidence for entry in suggested(throws)) < 0.3
    assert throws.accept(0.9) == 0


def test_the_papers_features_are_added_when_a_classifier_needs_them(taught):
    suggester = taught.suggester(taught.study.track_named(None).id)
    taught.suggest()
    assert not suggester.training(taught.study, with_paper=False).corpus.with_paper
    taught.suggest("knn")
    assert [entry.label for entry in movements(taught)] == [*THROW_PHASES] * 6


def test_the_corpus_stays_after_a_label_and_follows_borders_and_people(taught):
    suggester = taught.suggester(taught.study.track_named(None).id)
    first, entry = suggester.training(taught.study), movements(taught)[8]
    taught.label([entry], "new")
    named = suggester.training(taught.study)
    assert named.corpus is first.corpus
    assert (named.labels[8], named.segment(8).id) == ("new", entry.id)
    taught.mark(entry.recording, entry.start + 5, entry.stop, "new")
    assert suggester.training(taught.study).corpus.seconds[8] < first.corpus.seconds[8]
    taught.set_subject([entry.recording], "Ada")
    assert suggester.training(taught.study).corpus.subjects[8] == "Ada"


def test_a_model_suggests_what_its_project_does(taught, model, pupil):
    pupil.learn_from(taught.path)
    pupil.suggest()
    from_project = suggested(pupil)
    pupil.learn_from(model)
    pupil.suggest()
    assert [entry.label for entry in suggested(pupil)] == [*THROW_PHASES] * 3
    for one, other in zip(suggested(pupil), from_project, strict=True):
        assert one.confidence == pytest.approx(other.confidence, abs=0.001)
    alone = load_model(model).find(read(*pupil.path.parent.glob("*.c3d")))
    assert [one[:3] for one in alone] == [(e.start, e.stop, e.label) for e in from_project]
    assert min(one.confidence for one in alone) > 0.5
    assert pupil.suggest("knn") == 9
    assert model.stat().st_size < 50_000


def test_a_label_that_the_teacher_withdraws_is_not_accepted(taught, pupil):
    pupil.learn_from(taught.path)
    pupil.suggest()
    taught.label([entry for entry in taught.segments() if entry.label == "throw"], None)
    pupil.accept(0)
    assert {entry.label for entry in movements(pupil)} == {"strike out", "swing out"}


def test_a_model_names_no_person_or_file(tmp_path):
    recording = take(1).recording
    named = replace(recording, point_names=[f"Mirjam_{name}" for name in recording.point_names])
    with Project(tmp_path / "Mirjam.movelab", annotator="Mirjam") as project:
        project.add(write_tsv(named, tmp_path / "Mirjam.tsv"))
        project.set_subject(["Mirjam"], "Mirjam")
        project.segment(driver="Mirjam_Hand top")
        project.label(movements(project)[:1], "a")
        (file,) = project.export(tmp_path / "m.movelab-model", "model")
    with zipfile.ZipFile(file) as archive:
        stored = b"".join(map(archive.read, archive.namelist())).lower()
    assert b"mirjam" not in stored.replace(b"\0", b"")
    assert read_model(file).driver == "point:Hand top"


@pytest.mark.parametrize("person", ["AnnaMeier", None])
def test_a_model_follows_an_object_without_naming_its_owner(tmp_path, person):
    recording = take(1).recording

    hand = recording.point_names.index("Hand top")

    def project_of(owner):
        positions = np.hstack([recording.positions, recording.positions[:, [hand]] + 0.1])
        names = [*recording.point_names, f"{owner}_racket"]
        project = Project(tmp_path / f"{owner}.movelab")
        held = replace(recording, positions=positions, point_names=names)
        project.add(write_tsv(held, tmp_path / f"{owner}.tsv"))
        return project

    with project_of("AnnaMeier") as first, project_of("Ben") as second:
        first.set_subject(["AnnaMeier"], person)
        first.segment(driver="AnnaMeier_racket")
        first.label(movements(first)[:1], "a")
        (file,) = first.export(tmp_path / "m.movelab-model")
        assert read_model(file).driver == "point:racket"
        second.learn_from(file)
        assert second.study.track_named(None).driver == "point:Ben_racket"


def test_a_misspelt_label_makes_both_unsure_and_is_told(taught):
    assert "same movement" not in taught.retrain().sentence
    taught.label(movements(taught)[10:11], "thorw")
    assert "“thorw” and “throw” look like the same movement" in taught.retrain().sentence
    taught.accept(0.6)
    assert {e.label for e in movements(taught) if e.origin == "accepted"} == {
        "strike out",
        "swing out",
    }


@pytest.mark.parametrize("repeats", [1, 2, 3, 6])
def test_different_movements_of_a_small_study_are_not_called_the_same(repeats):
    throws = take(1, repeats=repeats)
    phases = [(segment, name) for segment, name in throws.truth if not segment.rest]
    corpus = Corpus([(throws.recording, segment) for segment, _ in phases])
    assert not corpus.suggest({n: phases[n][1] for n in range(3)}).confused


@pytest.mark.parametrize("kind", ["blocks", "actions"])
def test_a_model_of_version_1_still_works(kind, tmp_path, stand_in_finder):
    """The files were written by movelab 0.2.0 (commit 9cbbc3a), from `write_lifts`."""
    file = Path(__file__).with_name(f"{kind}_1.movelab-model")
    names = ["high", "low", "low", "high"]
    recording = write_lifts(tmp_path / "new.tsv", names)
    with Project(tmp_path / "new.movelab") as project:
        project.add(recording)
        project.learn_from(file)
        project.suggest()
        assert project.study.kind(1) == kind
        inside = [(e.start, e.stop, e.label) for e in suggested(project)]
    for found in (inside, load_model(file).find(recording)):
        assert [one[2] for one in found] == (names if kind == "actions" else ["up", "down"] * 4)
        assert found[0][0] == pytest.approx(lift(0)[0], abs=10)


def test_the_way_of_cutting_comes_along_as_one_undo_step(throws, pupil, tmp_path):
    throws.segment(unit="gesture")
    throws.label(movements(throws)[:2], "whole throw")
    before = content(pupil.study)
    pupil.learn_from(*throws.export(tmp_path / "m.movelab-model"))
    pupil.suggest()
    assert [entry.label for entry in movements(pupil)] == ["whole throw"] * 3
    pupil.undo()
    assert content(pupil.study) == before

    pupil.label(movements(pupil)[:1], "mine")
    pupil.learn_from(tmp_path / "m.movelab-model")
    assert len(movements(pupil)) == 9


def test_the_way_of_finding_comes_along(tmp_path, monkeypatch):
    taught, new = (simulate_actions(person, seconds=120, rate=50) for person in (1, 2))
    with Project(tmp_path / "a.movelab") as project:
        project.add(write_recording(taught, tmp_path))
        name = project.segments()[0].recording
        mark(
            project, [(name, s.start, s.stop, label) for s, label in taught.truth if label != REST]
        )
        project.find_actions()
        (model,) = project.export(tmp_path / "m.movelab-model")
    with Project(tmp_path / "b.movelab") as project:
        project.add(write_recording(new, tmp_path))
        before = content(project.study)
        project.learn_from(model)
        project.suggest()
        actions = [(segment, label) for segment, label in new.truth if label != REST]
        found = [
            best_overlaps(
                np.array([[action.start, action.stop]]),
                np.array(
                    [(s.start, s.stop) for s in suggested(project) if s.label == label], int
                ).reshape(-1, 2),
            )
            for action, label in actions
        ]
        assert np.mean(np.array(found) >= 0.5) >= 0.8
        assert not labelled(project)
        project.undo()
        assert content(project.study) == before
    monkeypatch.setattr(finder_table, "find_spec", lambda _: None)
    with pytest.raises(MovelabError, match=r"^Finding needs torch"):
        load_model(model)


def test_a_large_model_keeps_every_class_and_prefers_chosen_labels(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(export_model, "MOST_EXAMPLES", 6)
    taught.suggest()
    taught.accept(0)
    examples, _ = export_model.model_examples(
        taught.study, taught.study.track_named(None).id, print
    )
    assert [one.origin for one in examples] == ["manual"] * 6


def test_without_labels_there_is_no_model(throws, tmp_path):
    with pytest.raises(MovelabError, match="Label some segments"):
        throws.export(tmp_path / "m.movelab-model")
    assert not (tmp_path / "m.movelab-model").exists()


def test_a_bad_model_is_refused_with_its_cause(model, pupil):
    good, before = model.read_bytes(), content(pupil.study)
    for spoil, cause in (
        (lambda: model.write_bytes(good[:-100]), "damaged"),
        (lambda: model.write_text("labels"), "not a movelab model"),
        (lambda: change(model, {"version": 3}), "newer movelab"),
        (lambda: change(model, {"labels": ["a"]}), "damaged"),
        (lambda: change(model, {"cutting": '["bell", "block", {"x": 1}]'}), "way of cutting"),
        (lambda: change(model, {"driver": "point:Racket"}), "does not fit.*Racket"),
        (lambda: change(model, previous=np.full(6, 99)), "damaged"),
        (lambda: change(model, seconds=np.array([io.StringIO] * 6)), "damaged"),
        (model.unlink, "missing"),
    ):
        model.write_bytes(good)
        spoil()
        with pytest.raises(MovelabError, match=cause):
            pupil.learn_from(model)
        assert content(pupil.study) == before


def test_a_model_of_arms_does_not_fit_legs(model, tmp_path):
    recording = take(1).recording
    legs = replace(recording, positions=recording.positions[:, :2], point_names=["RKNE", "RANK"])
    with Project(tmp_path / "legs.movelab") as project:
        project.add(write_tsv(legs, tmp_path / "legs.tsv"))
        with pytest.raises(MovelabError, match="mostly of the hand"):
            project.learn_from(model)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_changed_byte_never_changes_a_model_silently(model, place, flip):
    data = bytearray(model.read_bytes())
    data[int(place * len(data))] ^= flip
    (spoiled := model.with_stem("spoiled")).write_bytes(data)
    try:
        found = read_model(spoiled)
    except MovelabError:
        return
    motions = (one.examples.described.motion for one in (found, read_model(model)))
    assert np.array_equal(*motions, equal_nan=True)
    assert found.labels == [*THROW_PHASES] * 2
