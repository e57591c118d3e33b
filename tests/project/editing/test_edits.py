"""Random sequences of edits keep every promise, and undo back to the start."""

import tempfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movelab import Project, Segment
from movelab.core import ProjectError
from movelab.project.editing import borders
from movelab.project.editing.lanes import NEW
from movelab.project.storage.annotator import save_annotator
from movelab.project.storage.records import StoredRecording, StoredSegment
from movelab.project.storage.stored_suggestions import FINDER, ROW, StoredSuggestions
from tests.studies import content

FRAMES = 400
rows = st.integers(0, FRAMES)
KINDS = ("label", "move", "split", "merge", "draw", "delete", "rest", "confirm", "recut", "labels")
edits = st.tuples(st.sampled_from((*KINDS, "undo")), rows, rows, st.sets(rows, max_size=8))


def tiling(cuts):
    edges = sorted({0, FRAMES, *cuts})
    return [Segment(a, b, index % 3 == 2) for index, (a, b) in enumerate(pairwise(edges))]


def bare_project(folder):
    project = Project(Path(folder) / "bare.movelab")
    with project.edit("Add") as draft:
        stored = StoredRecording(
            draft.new_id(), "a.c3d", "hash", None, FRAMES, 100.0, 1, 1, "set", "{}", ""
        )
        draft.recordings[stored.id] = stored
        track = next(iter(draft.tracks))
        draft.recut(stored.id, track, tiling([100, 200, 300]))
    return project, (stored.id, track)


def carry_out(draft, key, kind, one, two, cuts):
    lane = draft.lane(*key)
    if kind == "recut":
        draft.recut(*key, tiling(cuts))
    elif kind == "draw" or not lane:
        borders.draw(draft, *key, min(one, two), max(one, two))
    elif kind == "labels":
        first, second = (draft.label_named(key[1], "abc"[number % 3]).id for number in (one, two))
        draft.delete_label(first, second)
    else:
        segment = lane[one % len(lane)]
        {
            "label": lambda: draft.set_label(
                [segment], draft.label_named(key[1], "abc"[two % 3]).id
            ),
            "move": lambda: borders.move_border(
                draft, segment, ("start", "stop")[len(cuts) % 2], two
            ),
            "split": lambda: borders.split(draft, segment, two),
            "merge": lambda: borders.merge_with_next(draft, segment),
            "delete": lambda: borders.delete(draft, segment),
            "rest": lambda: borders.toggle_rest(draft, segment),
            "confirm": lambda: borders.confirm(draft, segment),
        }[kind]()


def set_borders(lane):
    return {(s.start, "start") for s in lane if s.start_set} | {
        (s.stop, "stop") for s in lane if s.stop_set
    }


@given(st.lists(edits, max_size=25))
def test_random_edits_keep_the_lane_sound_and_undo_to_the_start(sequence):
    with tempfile.TemporaryDirectory() as folder:
        project, key = bare_project(folder)
        states = [content(project.study)]
        for kind, *values in sequence:
            before = project.study.lane(*key)
            if kind == "undo":
                if len(states) > 1:
                    project.undo()
                    states.pop()
                    assert content(project.study) == states[-1]
                continue
            try:
                with project.edit(kind) as draft:
                    carry_out(draft, key, kind, *values)
            except ProjectError:
                assert content(project.study) == states[-1]
                continue
            if content(project.study) != states[-1]:
                states.append(content(project.study))
            after = project.study.lane(*key)
            assert all(0 <= segment.start < segment.stop <= FRAMES for segment in after)
            assert all(one.stop <= other.start for one, other in pairwise(after))
            if kind == "recut":
                assert [s for s in after if s.label] == [s for s in before if s.label]
                assert set_borders(after) == set_borders(before)
            if kind in ("move", "split", "rest", "confirm", "labels"):
                assert sum(bool(s.label) for s in after) >= sum(bool(s.label) for s in before)
        project.close()
        with Project(project.path) as reopened:
            for state in states[:0:-1]:
                assert content(reopened.study) == state
                reopened.undo()
            assert content(reopened.study) == states[0]
            for state in states[1:]:
                reopened.redo()
                assert content(reopened.study) == state


@given(st.sets(rows, max_size=12), st.lists(edits, max_size=15))
def test_random_edits_of_finds_keep_the_lane_sound_and_undo_to_the_start(places, sequence):
    with tempfile.TemporaryDirectory() as folder:
        project, key = bare_project(folder)
        with project:
            with project.edit("Begin") as draft:
                label = draft.label_named(key[1], "a").id
                draft.tracks[key[1]] = draft.tracks[key[1]]._replace(teacher="a model")
                draft.set_kind(key[1], "actions")
            found = [
                (NEW, label, 0.9, 0, key[0], s.start, s.stop) for s in tiling(places) if not s.rest
            ]
            made = StoredSuggestions(FINDER, np.array(found, ROW), searched={key[0]: "hash"})
            project.store.save_suggestions(key[1], made)
            first = project.study.lane(*key)
            assert len(first) == len(found)
            for kind, *values in sequence:
                with suppress(ProjectError), project.edit(kind) as draft:
                    carry_out(draft, key, "confirm" if kind == "undo" else kind, *values)
                study = project.study
                lane = study.lane(*key)
                assert all(one.stop <= other.start for one, other in pairwise(lane))
                assert study.segment_by_id == {one.id: one for one in lane}
                assert len(study.segment_by_id) == len(lane)
                assert not any(one.is_automatic for one in study.lanes.get(key, ()))
                assert all(study.suggestion(one) for one in lane if one.is_automatic)
                assert study.suggested(key[1]) == suggested_one_by_one(study, key)
            while project.store.next_step(back=True).title != "Begin":
                project.undo()
            assert project.study.lane(*key) == first


def suggested_one_by_one(study, key, any_confidence=False):
    pairs = ((one, study.suggestion(one, any_confidence)) for one in study.lane(*key))
    return [(one, suggestion) for one, suggestion in pairs if suggestion]


@given(st.sets(rows, max_size=12), st.lists(edits, max_size=8), st.randoms(), st.booleans())
def test_a_track_of_blocks_has_the_suggestions_of_its_segments(places, sequence, random, finished):
    with tempfile.TemporaryDirectory() as folder:
        project, key = bare_project(folder)
        with project:
            with project.edit("Begin") as draft:
                labels = [draft.label_named(key[1], name).id for name in "ab"]
                draft.recut(*key, tiling(places))
            choices = [*labels, 999], [0, 0.01, 0.05, 0.1, 0.9], range(4), [0], [0], [0]
            named = [(one.id, *map(random.choice, choices)) for one in project.study.lane(*key)[1:]]
            random.shuffle(named)
            project.store.save_suggestions(key[1], StoredSuggestions("knn", np.array(named, ROW)))
            with project.edit("Reject") as draft:
                draft.reject(draft.lane(*key)[::3])
                draft.set_fully_marked(key[:1], key[1], finished)
            for kind, *values in sequence:
                with suppress(ProjectError), project.edit(kind) as draft:
                    carry_out(draft, key, "confirm" if kind == "undo" else kind, *values)
                for unsure in (False, True):
                    study = project.study
                    assert study.suggested(key[1], unsure) == suggested_one_by_one(
                        study, key, unsure
                    )


@pytest.fixture
def bare(tmp_path):
    project, key = bare_project(tmp_path)
    with project:
        yield project, key


def rows_of(project, key):
    return [(segment.start, segment.stop) for segment in project.study.lane(*key)]


def test_a_shared_border_moves_for_both_and_swallows_automatic_neighbours(bare):
    project, key = bare
    with project.edit("Move") as draft:
        borders.move_border(draft, draft.lane(*key)[0], "stop", 250)
    assert rows_of(project, key) == [(0, 250), (250, 300), (300, 400)]


def test_placed_segments_trim_automatic_ones_and_drop_slivers(bare):
    project, key = bare
    with project.edit("Place") as draft:
        draft.place(*key, [StoredSegment(NEW, *key, 60, 195)])
    assert rows_of(project, key) == [(0, 60), (60, 195), (200, 300), (300, 400)]


def test_a_new_cut_close_to_a_set_border_leaves_no_sliver(bare):
    project, key = bare
    with project.edit("Move and cut") as draft:
        borders.move_border(draft, draft.lane(*key)[0], "stop", 104)
        draft.recut(*key, tiling([100, 250]))
    assert rows_of(project, key) == [(0, 104), (104, 250), (250, 400)]


def test_two_labels_are_not_merged_away(bare):
    project, key = bare
    first, second = project.segments()[:2]
    project.label([first], "a")
    project.label([second], "b")
    with pytest.raises(ProjectError, match="different labels"), project.edit("Merge") as draft:
        borders.merge_with_next(draft, draft.lane(*key)[0])


@pytest.mark.parametrize("name", ["", "  ", "x" * 201, "a\x00b"])
def test_unusable_names_are_refused(bare, name):
    project, key = bare
    with pytest.raises(ProjectError), project.edit("Name") as draft:
        draft.label_named(key[1], name)


def test_text_that_looks_like_sql_is_only_a_name(bare):
    project, _ = bare
    name = "'); DROP TABLE segments; --"
    project.label(project.segments()[:1], name)
    assert [entry.label for entry in project.segments()] == [name, None, None, None]


def test_one_word_is_one_label_in_any_letter_case_and_unicode_form(bare):
    project, _ = bare
    spellings = ["Zurück", "ZURU\u0308CK", "Maße", "Masse"]
    for entry, name in zip(project.segments(), spellings, strict=True):
        project.label([entry], name)
    assert [entry.label for entry in project.segments()] == ["Zurück", "Zurück", "Maße", "Masse"]


def test_labels_and_borders_say_who_set_them(bare):
    project, key = bare
    project.label(project.segments()[:1], "a")
    save_annotator("Ana")
    project.label(project.segments()[1:2], "a")
    with Project(project.path, annotator="Bo") as other, other.edit("Move and cut") as draft:
        borders.move_border(draft, draft.lane(*key)[1], "stop", 210)
        draft.recut(*key, tiling([100, 200, 300]))
    names = [(one.label_by, one.borders_by) for one in project.study.lane(*key)]
    assert names == [(None, None), ("Ana", "Bo"), (None, "Bo"), (None, None)]


def test_a_deleted_suggestion_is_remembered_until_its_recording_goes(bare):
    project, key = bare
    with project.edit("Accept") as draft:
        draft.set_label(draft.lane(*key)[:1], draft.label_named(key[1], "a").id, "accepted")
    with project.edit("Delete") as draft:
        for segment in draft.lane(*key)[:2]:
            borders.delete(draft, segment)
    project.mark_fully(["a"])
    assert [(one.start, one.stop) for one in project.study.rejections.values()] == [(0, 100)]
    assert project.study.is_fully_marked(*key)
    with project.edit("Remove") as draft:
        draft.remove_recordings([key[0]])
    assert not project.study.rejections
    assert not project.study.fully_marked


@given(
    st.lists(st.tuples(st.sampled_from(("own", "other", "ahead", "refresh")), edits), max_size=12)
)
def test_reading_ahead_never_gives_another_study_than_reading_afresh(sequence):
    with tempfile.TemporaryDirectory() as folder:
        own, key = bare_project(folder)
        with own, Project(own.path) as other:
            own.study.prepare_lookups()
            for who, (kind, *values) in sequence:
                project = own if who == "own" else other
                if who == "ahead":
                    own.store.read_ahead()
                elif who == "refresh":
                    own.store.refresh()
                elif kind != "undo":
                    with suppress(ProjectError), project.edit(kind) as draft:
                        carry_out(draft, key, kind, *values)
            with Project(own.path) as fresh:
                assert content(own.study) == content(fresh.study)
                assert own.study.segment_by_id == fresh.study.segment_by_id
                assert own.study.label_fingerprint(key[1]) == fresh.study.label_fingerprint(key[1])


@given(st.lists(edits.filter(lambda edit: edit[0] != "undo"), max_size=6))
def test_joined_edits_are_undone_and_redone_as_one(sequence):
    with tempfile.TemporaryDirectory() as folder:
        project, key = bare_project(folder)
        with project:
            before = content(project.study)
            with project.store.one_step():
                project.label(project.segments()[:1], "first")
                for kind, *values in sequence:
                    with suppress(ProjectError), project.edit(kind) as draft:
                        carry_out(draft, key, kind, *values)
            after = content(project.study)
            assert project.undo() == "Label as “first”"
            assert content(project.study) == before
            project.redo()
            assert content(project.study) == after


def test_a_large_undo_does_not_take_back_an_edit_that_came_meanwhile(bare):
    project, key = bare
    with project.edit("Cut") as draft:
        draft.recut(*key, tiling({100, 200}))
    step = project.store.next_step(back=True)
    project.label(project.segments()[:1], "a")
    with pytest.raises(ProjectError, match="nothing was undone"):
        project.store.apply_in_thread(step, back=True)
    assert project.undo() == "Label as “a”"
    assert len(project.store.apply_in_thread(step, back=True).changes) == 1
    with Project(project.path) as fresh:
        assert content(project.study) == content(fresh.study)
        assert fresh.redo() == "Cut"


def test_damage_that_reading_ahead_meets_is_told_by_the_next_refresh(bare):
    project, key = bare
    with project.store.connection as connection:
        connection.execute(
            "INSERT INTO suggestions VALUES (?, 1, 'knn', x'00', '{}', '', '', '[]')", key[1:]
        )
    project.store.read_ahead()  # An error here would end a worker's thread.
    with pytest.raises(ProjectError, match="damaged"):
        project.store.refresh()


def test_edits_are_not_joined_across_another_programs_edit(bare):
    project, _ = bare
    with project.store.one_step("Both"), Project(project.path) as other:
        for index, who in enumerate((project, other, project)):
            who.label([who.segments()[index]], str(index))
    assert [project.undo() for _ in range(3)] == [f"Label as “{name}”" for name in "210"]


def test_a_script_marks_an_action_in_one_step(bare):
    project, key = bare
    project.mark("a", 60, 250, "sit down")
    assert [entry[3:8] for entry in project.segments() if entry.label] == [
        (60, 250, False, "sit down", "manual")
    ]
    with pytest.raises(ProjectError, match="do not lie"):
        project.mark("a", 390, 410, "too late")
    project.undo()
    assert rows_of(project, key) == [(0, 100), (100, 200), (200, 300), (300, 400)]


def test_joined_edits_are_taken_back_if_a_later_one_is_refused(bare):
    project, _ = bare
    before = content(project.study)

    def two_edits():
        project.mark("a", 60, 250, "sit down")
        project.mark("a", 390, 410, "too late")

    with pytest.raises(ProjectError), project.store.one_step():
        two_edits()
    assert content(project.study) == before
    assert (project.redo(), project.undo()) == (None, "Add")
