"""The blind copy, comparing with a colleague, and settling the disagreements."""

import csv
import math
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from movelab import Project
from movelab.core import MovelabError
from movelab.project.steps.comparing import settling
from movelab.project.steps.comparing.blind_copy import draw_recordings
from movelab.project.steps.comparing.versions import read_versions
from movelab.project.storage.records import UNSURE
from tests.learning.agreement.test_agreement import segments
from tests.studies import movements, write_throws

ONE, TWO = "simulated_P01_throws", "simulated_P02_throws"
ANA = [
    (ONE, 60, 120, "reach"),
    (ONE, 120, 180, "throw"),
    (ONE, 240, 300, "reach"),
    (ONE, 360, 420, "reach"),
]
BEN = [
    (ONE, 62, 120, "Reach"),
    (ONE, 120, 180, "wave"),
    (ONE, 255, 300, "Reach"),
    (ONE, 450, 480, "throw"),
]


def label_file(path, rows, more_titles=()):
    with path.open("w", encoding="utf-8", newline="") as file:
        header = "recording", "start_frame", "stop_frame", "label", *more_titles
        csv.writer(file).writerows([header, *rows])
    return path


def labels_of(project, track=None):
    segments = (one for one in project.segments(track) if one.origin in ("manual", "accepted"))
    return [(one.recording, one.start, one.stop, one.label) for one in segments]


def colleague(project, folder, rows):
    """A blind copy, labelled by Ben."""
    path = project.blind_copy(folder / "elsewhere" / "copy.movelab").path
    with Project(path, annotator="Ben") as copy:
        copy.import_labels(label_file(folder / "ben.csv", rows))
        for name in {row[3] for row in rows}:
            copy.label(
                [s for s in copy.segments() if (s.label or "").lower() == name.lower()], name
            )
    return path


@pytest.fixture
def ana(throws, tmp_path):
    throws.import_labels(label_file(tmp_path / "ana.csv", [*ANA, (TWO, 60, 120, "throw")]))
    return throws


def test_a_blind_copy_has_the_label_names_and_nothing_else_of_the_work(throws, tmp_path):
    automatic = [segment[1:] for segment in throws.segments()]
    with Project(throws.path, annotator="Anastasia") as project:
        project.import_labels(label_file(tmp_path / "ana.csv", ANA))
        project.label(movements(project)[-1:], "throw")
        project.suggest()
        path = project.blind_copy(tmp_path / "new" / "copy.movelab").path
        with pytest.raises(MovelabError, match="exists already"):
            project.blind_copy(path)
    assert b"Anastasia" not in path.read_bytes()
    with Project(path) as copy:
        study = copy.study
        assert [segment[1:] for segment in copy.segments()] == automatic
        assert all(segment.is_automatic for segment in study.segment_by_id.values())
        assert [label.name for label in study.classes(study.track_named(None).id)] == [
            "reach",
            "throw",
        ]
        assert all(study.file(key).is_file() for key in study.recordings)
        while copy.undo():
            assert not labels_of(copy)


def test_a_share_is_drawn_from_each_person(throws):
    stored = next(iter(throws.study.recordings.values()))
    people = "A" * 10 + "B" * 5 + "C"
    study = replace(
        throws.study, recordings={n: stored._replace(subject=p) for n, p in enumerate(people)}
    )
    draws = [draw_recordings(study, 0.4, seed) for seed in (0, 0, 1)]
    assert {"".join(people[key] for key in keys) for keys in draws} == {"AAAABBC"}
    assert draws[0] == draws[1] != draws[2]
    with pytest.raises(MovelabError, match=r"such as 0\.2"):
        draw_recordings(study, 20)


def test_a_project_and_a_label_file_give_the_same_agreement(ana, tmp_path):
    from sklearn.metrics import cohen_kappa_score

    frames = np.full((2, ana.study.recording_named(ONE).frames), "", object)
    for own, rows in zip(frames, (ANA, BEN), strict=True):
        for _, start, stop, label in rows:
            own[start:stop] = label.lower()
    theirs = colleague(ana, tmp_path, BEN)
    before = theirs.read_bytes(), ana.study.revision
    for other in (theirs, tmp_path / "ben.csv"):
        result = ana.compare(other)
        assert (result.kappa, result.f1) == pytest.approx((cohen_kappa_score(*frames), 0.5))
        assert (result.recordings, result.only_first, result.only_second) == ([ONE], [TWO], [])
    assert (theirs.read_bytes(), ana.study.revision) == before


def test_a_near_miss_is_not_written_as_full_agreement(ana, tmp_path):
    rows = [*ANA[:3], (ONE, 360, 419, "reach")]
    files = [label_file(tmp_path / f"{n}.csv", some) for n, some in enumerate((rows[:2], rows[2:]))]
    result = ana.compare(files)
    assert "kappa over frames is 0.99" in result.summary()
    assert "F1 over segments is 1.00" in result.summary()
    assert result.annotators[1] == "second annotator"


def test_recordings_are_matched_by_content_and_not_by_name(ana, tmp_path):
    folder = tmp_path / "renamed"
    one, two = write_throws(folder)
    swapped = [shutil.copy(a, tmp_path / b.name) for a, b in ((one, two), (two, one))]
    with Project(folder / "other.movelab") as other:
        other.add(*swapped)
        other.import_labels(label_file(tmp_path / "labels.csv", [(TWO, *row[1:]) for row in ANA]))
        result = ana.compare(other)
    assert (result.recordings, result.kappa, result.f1) == ([ONE], 1, 1)


def test_accepted_suggestions_are_counted_apart(ana, tmp_path):
    rows = [(*BEN[1], "manual"), *((*ANA[n], "accepted") for n in (0, 2, 3))]
    rows.append((TWO, 60, 120, "throw", "accepted"))
    result = ana.compare(label_file(tmp_path / "ben.csv", rows, ["origin"]))
    assert (result.f1, result.with_accepted.f1.value) == (0, 0.8)
    assert result.kappa < 0.5 < result.with_accepted.kappa.value
    assert (result.recordings, result.by_hand_recordings) == ([ONE, TWO], [ONE])
    only = ana.compare(label_file(tmp_path / "ben.csv", rows[1:], ["origin"]), tmp_path / "report")
    assert math.isnan(only.kappa)
    assert "unknown" in (tmp_path / "report" / "report.html").read_text("utf-8")


def test_marks_are_unlabelled_time_and_an_empty_recording_can_be_finished(ana, tmp_path):
    theirs = colleague(ana, tmp_path, [*ANA, (ONE, 450, 480, UNSURE)])
    assert ana.compare(theirs).kappa == 1
    with Project(theirs) as other:
        other.mark_fully([TWO])
    assert ana.compare(theirs).f1 == pytest.approx(8 / 9)


def test_a_track_of_another_name_is_used_only_if_it_is_the_only_one(ana, tmp_path):
    rows = [(*row, "hand") for row in ANA]
    result = ana.compare(label_file(tmp_path / "ben.csv", rows, ["track"]))
    assert (result.f1, "track “hand”" in result.notes[0]) == (1, True)
    both = label_file(tmp_path / "ben.csv", [*rows, *((*row, "foot") for row in BEN)], ["track"])
    with pytest.raises(MovelabError, match="foot, hand"):
        ana.compare(both)
    assert ana.compare(both, other_track="foot").f1 == 0.5


def test_nothing_in_common_is_an_error(throws, tmp_path):
    throws.import_labels(label_file(tmp_path / "ana.csv", ANA))
    with pytest.raises(MovelabError, match="No recording has labels from both"):
        throws.compare(label_file(tmp_path / "ben.csv", [(TWO, 0, 9, "throw")]))


def test_the_report_has_the_numbers_and_keeps_text_as_text(ana, tmp_path):
    other = label_file(tmp_path / "ben.csv", [*BEN, (ONE, 500, 510, "=<script>")])
    folder = tmp_path / "report"
    result = ana.compare(other, folder, tolerance_ms=40)

    def rows(name):
        return list(csv.reader((folder / name).read_text("utf-8-sig").splitlines()))

    page = (folder / "report.html").read_text("utf-8")
    assert "<script>" not in page
    assert all(text in page for text in ("=&lt;script&gt;", f"{result.kappa:.2f}", ONE, TWO))
    assert [row[3:] for row in rows("borders.csv")[1:]] == [["20", "0"], ["150", "0"]]
    assert dict(zip(*rows("overall.csv"), strict=True))["borders_within"] == "0.75"
    assert rows("confusion.csv")[3] == ["throw", "0", "0", "0", "60", "0"]
    assert rows("labels.csv")[-1][0] == "'=<script>"
    kinds = [row[3] for row in rows("disagreements.csv")[1:]]
    assert kinds == ["label", "borders", "only first", "only second", "only second"]
    (folder / "disagreements.csv").write_text("my own notes")
    with pytest.raises(MovelabError, match=r"disagreements\.csv exists"):
        ana.compare(other, folder)


@pytest.mark.parametrize("second", [False, True])
def test_settling_gives_the_chosen_version_and_changes_no_original(ana, tmp_path, second):
    theirs = colleague(ana, tmp_path, BEN)
    before, kappa = ana.segments(), ana.compare(theirs).kappa
    begun = settling.begin_settling(ana.store, read_versions(ana.study, [theirs]), 100)
    key = ana.study.recording_named(ONE).id
    assert labels_of(ana, "main: agreed") == [ANA[0], (TWO, 60, 120, "throw")]
    assert len(settling.open_segments(ana.study, begun, key)) == 4
    for choice in (not second, second):
        for dispute in settling.disputes_in(ana.study, begun, key):
            with ana.edit("Settle") as draft:
                settling.take_version(draft, begun, dispute, choice)
    expected = [(*row[:3], row[3].lower()) for row in (BEN if second else ANA)[1:]]
    assert labels_of(ana, "main: agreed") == [ANA[0], *expected, (TWO, 60, 120, "throw")]
    assert not settling.open_segments(ana.study, begun, key)
    assert (ana.segments("main: agreed")[1].annotator == "Ben") == second
    assert (ana.segments(), ana.compare(theirs).kappa) == (before, kappa)
    assert ana.compare(ana, other_track="main: Ben").kappa == kappa


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(segments().filter(bool), segments().filter(bool), st.integers(0, 99))
def test_taking_ones_own_version_in_any_order_gives_ones_own_labels(
    throws, tmp_path, first, second, seed
):
    own, theirs = ([(ONE, a, b, f"n{n}") for a, b, n in rows] for rows in (first, second))
    with Project(shutil.copy(throws.path, throws.path.with_stem("copy"))) as project:
        project.import_labels(label_file(tmp_path / "ana.csv", own))
        versions = read_versions(project.study, [label_file(tmp_path / "ben.csv", theirs)])
        begun = settling.begin_settling(project.store, versions, 30)
        disputes = settling.disputes_in(project.study, begun, key := versions.shared[0])
        random.Random(seed).shuffle(disputes)
        for done, dispute in enumerate(disputes):
            assert len(settling.open_segments(project.study, begun, key)) == len(disputes) - done
            with project.edit("Settle") as draft:
                settling.take_version(draft, begun, dispute, second=False)
        assert not settling.open_segments(project.study, begun, key)
        assert labels_of(project, "main: agreed") == own


def test_a_blind_copy_holds_nothing_that_was_learned(throws, tmp_path, stand_in_finder):
    before = [entry[1:6] for entry in throws.segments()]
    throws.segment(coarseness=1)
    throws.set_recording_note(ONE, "two throws are too slow")
    with throws.edit("Find actions") as draft:
        draft.set_kind(1, "actions")
    with Project(throws.blind_copy(tmp_path / "blind.movelab").path) as copy:
        assert [entry[1:6] for entry in copy.segments()] == before
    assert b"too slow" not in copy.path.read_bytes()


def test_events_are_compared_in_ms_and_settled(throws, tmp_path):
    for row, name in ((100, "off"), (100, "on"), (200, "on"), (300, "on"), (400, "on")):
        throws.mark(ONE, row, row, name)
    with Project(throws.blind_copy(tmp_path / "ben.movelab").path, annotator="Ben") as ben:
        for row, name in ((99, "off"), (103, "on"), (202, "on"), (315, "on"), (500, "on")):
            ben.mark(ONE, row, row, name)
        ben.mark_fully([ONE], track="events")
    result = throws.compare(ben.path, tmp_path / "report", track="events")
    assert result.f1 == pytest.approx(0.8)
    assert result.by_hand.matches.differences_ms[:, 0].tolist() == [-10, 30, 20, 150]
    assert "Of 4 matching events, 75% are within 100 ms" in result.summary()
    assert "kappa" not in result.summary()
    assert math.isnan(result.by_hand.same_frames)

    versions = read_versions(throws.study, [ben.path], "events")
    begun = settling.begin_settling(throws.store, versions, 100)
    (key,) = begun.recordings
    assert throws.study.is_fully_marked(key, begun.agreed)
    for second in (False, True):
        for dispute in settling.disputes_in(throws.study, begun, key):
            with throws.edit("Settle") as draft:
                settling.take_version(draft, begun, dispute, second)
        agreed = [one.start for one in throws.study.lane(key, begun.agreed)]
        assert agreed == [100, 100, 200, *((315, 500) if second else (300, 400))]
