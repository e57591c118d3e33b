"""Tracks of actions: finds are suggestions, and all that a person says is honoured at once."""

import csv
from itertools import pairwise

import pytest

from movelab import Project, load_model
from movelab.cli import main
from movelab.core import Cancelled, MovelabError, ProjectError
from movelab.project import borders, parents
from movelab.project.steps import audits
from tests.stand_in_finder import lift, write_lifts
from tests.studies import content, labelled, movements

pytestmark = pytest.mark.usefixtures("stand_in_finder")


@pytest.fixture
def marked(tmp_path):
    """Two recordings of four lifts. The first two lifts are marked, and each is two blocks."""
    with Project(tmp_path / "study.movelab") as project:
        project.add(write_lifts(tmp_path / "a.tsv"), write_lifts(tmp_path / "b.tsv"))
        project.mark("a", *lift(0), "low")
        project.mark("a", *lift(1), "high")
        yield project


@pytest.fixture
def found(marked):
    marked.retrain()
    return marked


def finds(project, track=None):
    return [entry for entry in project.segments(track) if entry.origin == "suggested"]


def stored(project, entry):
    return project.store.study.segment_by_id[entry.id]


def table(project, **options):
    (file,) = project.export(project.path.with_name("table.csv"), **options)
    with file.open(encoding="utf-8-sig", newline="") as rows:
        return list(csv.DictReader(rows))


def test_the_track_becomes_one_of_actions_in_one_step_and_holds_nothing_else(marked):
    before = content(marked.study)
    assert marked.examples_disagree()
    report = marked.find_actions()
    assert (report.method, report.found) == ("learned", 6)
    assert "actions. Found 6 actions. Expect nearly all to be right. It found" in report.sentence
    assert [entry.label for entry in marked.segments()] == ["low", "high"] * 4
    assert (len(table(marked)), len(table(marked, include_suggested=True))) == (2, 8)
    after = marked.segments()
    assert marked.undo() == "Find actions"
    assert content(marked.study) == before
    marked.redo()
    assert marked.segments() == after


def test_only_new_marks_train_again_and_reading_never_does(found, stand_in_finder):
    assert found.suggest() == 6
    assert main(["suggest", str(found.path)]) == 0
    before = finds(found)
    found.label(before[:1], "low")
    found.next_to_label()
    table(found, include_suggested=True)
    assert finds(found) == before[1:]
    assert len(stand_in_finder) == 1
    found.suggest()
    assert [options["earlier"] is None for options in stand_in_finder] == [True, False]


def test_accepting_keeps_the_id_and_does_not_make_the_others_stale(found, stand_in_finder):
    first, *others = finds(found)
    pair = first.id, found.study.label_named(1, "low").id
    assert found.accept_these(1, [pair]) == 1
    assert stored(found, first).origin == "accepted"
    assert found.accept(0.9) == len(others)
    assert len(stand_in_finder) == 1
    found.undo()
    found.undo()
    assert finds(found) == [first, *others]


def test_a_withdrawn_label_is_neither_listed_nor_accepted(found):
    found.label(found.segments()[:1], "corrected")
    assert {entry.label for entry in finds(found)} == {"high"}
    found.accept(0)
    assert [row[3] for row in labelled(found)] == ["corrected", "high"] * 4


@pytest.mark.parametrize("how", ["reject", "delete", "accept and delete", "move and reject"])
def test_a_rejected_find_is_gone_at_once_and_for_good(found, how):
    wrong = finds(found)[0]
    with found.edit("Not this") as draft:
        segment = stored(found, wrong)
        if how == "accept and delete":
            draft.accept([segment])
        if how == "move and reject":
            borders.move_border(draft, segment, "stop", segment.stop + 5)
            segment = next(one for one in draft.lane(*segment[1:3]) if one.id == segment.id)
        draft.reject([segment]) if "reject" in how else borders.delete(draft, segment)
    assert len(found.segments()) == 7
    with Project(found.path) as again:
        assert again.suggest() == again.accept(0) == 5


def test_blocks_honour_rejections_and_finished_recordings(throws):
    for entry, name in zip(movements(throws), "abc", strict=False):
        throws.label([entry], name)
    assert throws.suggest() == 15
    wrong, finished = finds(throws)[0], finds(throws)[-1].recording
    throws.reject([wrong])
    throws.mark_fully([finished])
    assert throws.suggest() == throws.accept(0) == 5
    assert throws.next_to_label().id == wrong.id
    assert finished not in {row["recording"] for row in table(throws)}


def test_a_finished_recording_has_no_finds_until_it_is_opened_again(found):
    before = finds(found)
    found.mark_fully(["b"])
    assert finds(found) == before[:2]
    found.undo()
    assert finds(found) == before


def test_a_moved_border_stays_and_keeps_its_suggestion(found):
    first = finds(found)[0]
    with found.edit("Move") as draft:
        borders.move_border(draft, stored(found, first), "start", first.start + 9)
    found.mark("b", *lift(0), "low")
    found.retrain()
    assert finds(found)[0] == first._replace(start=first.start + 9)


def test_a_segment_drawn_without_a_label_gets_a_suggestion(marked):
    with marked.edit("Draw") as draft:
        drawn = borders.draw(draft, draft.base.recording_named("b").id, 1, *lift(1))
    marked.retrain()
    (entry,) = (one for one in finds(marked) if one.id == drawn.id)
    assert (entry.start, entry.stop, entry.label) == (*lift(1), "high")
    assert len(marked.segments()) == 8


@pytest.mark.parametrize("retrained", [False, True])
@pytest.mark.parametrize("change", [-10, 10])
def test_drawing_over_an_action_replaces_it(marked, retrained, change):
    marked.set_note([entry for entry in marked.segments() if entry.label == "low"], "slow")
    if retrained:
        marked.retrain()
    start, stop = lift(0)
    marked.mark("a", start - change, stop + change, "low")
    rows = [(e.start, e.stop, e.note) for e in marked.segments() if e.origin == "manual"]
    assert rows == [(start - change, stop + change, "slow"), (*lift(1), "")]


def test_drawing_over_several_actions_keeps_their_one_label_and_loses_no_other(found):
    with pytest.raises(ProjectError, match="different labels"):
        found.mark("a", lift(0)[0], lift(1)[1], "both")
    found.label(found.segments()[:2], "both")
    with found.edit("Draw") as draft:
        borders.draw(draft, draft.base.recording_named("a").id, 1, lift(0)[0], lift(1)[1])
    assert labelled(found) == [("a", lift(0)[0], lift(1)[1], "both")]


def test_a_neighbour_follows_only_a_shared_border(found):
    found.mark("a", lift(0)[1], lift(1)[0], "wait")
    first = stored(found, found.segments()[0])

    def moved(by, **options):
        with found.edit("Move") as draft:
            borders.move_border(draft, first, "stop", first.stop + by, **options)
        one, other = found.segments()[:2]
        if found.store.next_step(back=True).title == "Move":
            found.undo()
        return one.stop - first.stop, other.start - first.stop

    assert [moved(-10), moved(10), moved(10, shared=True)] == [(-10, 0), (0, 0), (10, 10)]


def test_drawing_over_several_finds_keeps_the_suggestion_of_the_largest(found):
    small, large = finds(found)[:2]
    with found.edit("Draw") as draft:
        recording = draft.base.recording_named("a").id
        borders.draw(draft, recording, 1, small.start + 20, large.stop)
    assert [(e.start, e.label) for e in finds(found) if e.recording == "a"] == [
        (small.start + 20, large.label)
    ]


def test_finds_that_were_seen_or_audited_stay_and_the_others_improve(found):
    seen, *others = finds(found)
    found.label(others[-1:], "high")
    new = found.train_finder()
    found.reject(others[:1])  # While the training runs.
    found.save_finds(new, keep=[seen.id])
    assert [e.start for e in finds(found)] == [seen.start, *(e.start - 1 for e in others[1:-1])]
    found.retrain()
    audits.start_audit(found.store, 1, 1)
    before = [entry[:5] for entry in found.segments()]
    found.correct_body("a", {"right_hand": ["RWrist"]}, (0, 0, 1))
    found.retrain()
    assert [entry[:5] for entry in found.segments()] == before


def test_new_recordings_are_searched_and_the_old_left_alone(found, stand_in_finder, tmp_path):
    before = found.segments()
    armless = write_lifts(tmp_path / "d.tsv", points=("Head", "Chest", "Pelvis"))
    added = found.add(write_lifts(tmp_path / "c.tsv"), armless)
    assert found.segments()[:8] == before
    assert [(e.recording, e.label) for e in found.segments()[8:]] == [
        ("c", "low"),
        ("c", "high"),
    ] * 2
    assert "no right hand" in added.warnings[-1]
    assert found.accept(0.9) == 10
    assert len(stand_in_finder) == 1


def test_finds_do_not_stay_on_the_rows_of_an_older_export(found, tmp_path):
    before = finds(found)[-1]
    write_lifts(tmp_path / "b.tsv", rows=slice(30, None))
    found.accept_reexports(found.relink().reexports)
    assert "b" not in {entry.recording for entry in found.segments()}
    found.retrain()
    assert finds(found)[-1].start == before.start - 30


def test_weak_finds_are_no_suggestions_and_the_guide_leads_there(found, tmp_path):
    found.add(write_lifts(tmp_path / "c.tsv", ["middle"]))
    found.accept(0)
    study = found.study
    ((weak, _),) = study.weak_finds(study.recording_named("c").id, 1)
    assert not study.lane(weak.recording, 1)
    asked = found.next_to_label()
    assert (asked.recording, asked.id) == ("c", 0)
    found.label([asked], "middle")
    assert labelled(found)[-1] == ("c", asked.start, asked.stop, "middle")
    found.mark_fully(["a", "b", "c"])
    assert found.next_to_label() is None


def test_the_guide_also_asks_about_the_part_of_a_block_beside_a_mark(found):
    found.accept(0)
    found.mark_fully(["b"])
    start, stop = lift(1)
    found.mark("a", start, start + 5, "high")
    found.reject([one for one in found.segments() if one.origin == "suggested"])
    asked = found.next_to_label()
    assert start + 5 <= asked.start < stop


def test_cancelling_changes_nothing(marked):
    def progress(_, doing):
        if doing == "Learning":
            raise Cancelled

    before = content(marked.study)
    with pytest.raises(Cancelled):
        marked.retrain(progress=progress)
    assert content(marked.study) == before


def test_cutting_again_goes_back_to_blocks_and_suggest_keeps_them(found):
    found.segment("bell")
    found.suggest()
    entries = [entry for entry in found.segments() if entry.recording == "b"]
    assert all(one.stop == other.start for one, other in pairwise(entries))
    assert found.study.kind(1) == "blocks"


def test_blocks_stay_where_the_examples_are_blocks_and_so_do_a_recordings_own_cuts(throws):
    with pytest.raises(ProjectError, match="Mark an action"):
        throws.find_actions()
    first, second = throws.study.names.values()
    throws.segment(coarseness=1, recordings=[second])
    before = [entry[:5] for entry in throws.segments() if entry.recording == second]
    for entry in movements(throws)[:4]:
        throws.mark(first, entry.start + 2, entry.stop, "part")
    assert throws.find_actions().method == "blocks"
    assert [entry[:5] for entry in throws.segments() if entry.recording == second] == before


def test_a_part_names_its_parent_and_its_place(found):
    found.segment(track="blocks")
    found.set_recording_note("a", "dark room")
    rows = [row for row in table(found, track="blocks") if row["parent_label"]]
    columns = "recording_note", "parent_track", "parent_label", "parent_start_frame", "part"
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("dark room", "main", name, str(lift(number)[0]), part)
        for number, name in enumerate(("low", "high"))
        for part in "12"
    ]
    assert all(row["part"] for row in table(found, track="blocks", include_suggested=True))
    assert not parents(found.study, found.study.recording_named("a").id, 1)


def test_a_model_is_the_finder_and_keeps_learning(found, stand_in_finder, tmp_path):
    (file,) = found.export(tmp_path / "lifts.movelab-model")
    recording = write_lifts(tmp_path / "new.tsv", ["high", "middle", "low"])
    wanted = load_model(file).find(recording)
    assert [one.label for one in wanted] == ["high", "low"]
    with pytest.raises(MovelabError, match="no person “Kim”"):
        load_model(file).find(recording, "Kim")
    with Project(tmp_path / "new.movelab") as new:
        new.add(recording)
        new.learn_from(file)
        assert [(e.start, e.stop, e.label) for e in new.segments()] == [s[:3] for s in wanted]
        assert len(stand_in_finder) == 1
        new.mark("new", *lift(1), "middle")
        new.retrain()
        assert [entry.label for entry in new.segments()] == ["high", "middle", "low"]
        new.learn_from(found.path)
        assert len(finds(new)) == 2
        found.label(found.segments()[:1], None)
        new.accept(0)
        assert [entry.label for entry in new.segments()] == ["high", "middle"]


def test_apply_writes_a_table_that_a_project_can_read(found, tmp_path, capsys):
    (model,) = found.export(tmp_path / "lifts.movelab-model")
    write_lifts(tmp_path / "armless.tsv", points=("Head", "Chest", "Pelvis"))
    line = ["apply", str(model), str(tmp_path), "--out", str(out := tmp_path / "out.csv")]
    assert main(line) == 1
    said = capsys.readouterr()
    assert "8 suggestions for 2 recordings" in said.out
    assert "armless.tsv: The recording has no right hand" in said.err
    with pytest.raises(MovelabError, match="exists"):
        load_model(model).apply([tmp_path / "b.tsv"], out)
    before = labelled(found)
    out.write_text(out.read_text("utf-8").replace(",high,", ",higher,"), "utf-8")
    found.import_labels(out)
    assert [row[3] for row in labelled(found) if row not in before] == ["higher"] * 3


def test_events_are_marked_found_moved_and_kept_apart_from_actions(marked):
    top = sum(lift(0)) // 2
    marked.mark("a", top, top, "top")
    assert marked.retrain("events").sentence.startswith("Found 3 events.")
    first = finds(marked, "events")[0]
    assert first.start == first.stop == pytest.approx(sum(lift(2)) / 2, abs=2)
    with marked.edit("Move") as draft:
        borders.move_border(draft, stored(marked, first), "start", top)
    marked.label([first], "other")
    assert [e[3:5] for e in marked.segments("events")[:2]] == [(top, top)] * 2
    assert [row["parent_label"] for row in table(marked, track="events")] == ["low"] * 2
    with pytest.raises(ProjectError, match="holds events"):
        marked.mark("a", 10, 20, "top", "events")
    with pytest.raises(ProjectError, match="holds blocks"):
        marked.mark("a", 10, 10, "top", "main")
