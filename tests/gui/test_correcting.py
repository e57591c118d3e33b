"""Finishing a track of actions or events: the queue, missed places, cards, notes and the grid."""

import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from movelab import Project
from movelab.demo import ACTIONS as DEMO_ACTIONS
from movelab.demo import simulate_actions, write_recording
from movelab.gui.commands.queue import QueueStage
from movelab.gui.state import finder_training
from movelab.gui.state.skipping import still_rows
from movelab.project import ACCEPTED, ACTIONS, EVENTS, NewFinds
from movelab.project.storage.stored_suggestions import FINDER, ROW, WEAK, StoredSuggestions
from tests.gui.driver import pump, until
from tests.studies import content

ALT = Qt.KeyboardModifier.AltModifier
FINDS = [(0, 150, 200, "wave"), (0, 200, 260, "kick"), (0, 400, 450, "wave"), (1, 100, 160, "kick")]
WEAK_FINDS = [(1, 300, 350, "wave", 0.04), (0, 500, 540, "kick", 0.08)]


def new_finds(project, finds, track=None):
    study = project.study
    track, keys = study.track_named(track).id, list(study.recordings)
    rows = []
    for index, start, stop, name, *weak in finds:
        label = study.label_named(track, name).id
        rows.append((0, label, *(weak or [0.9]), WEAK * bool(weak), keys[index], start, stop))
    searched = {key: stored.content_hash for key, stored in study.recordings.items()}
    return NewFinds(
        track, StoredSuggestions(FINDER, np.array(rows, ROW), searched=searched), None, ()
    )


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Two recordings with two examples, and finds that no training replaces."""
    monkeypatch.setattr(finder_training, "_QUIET_MS", 10**8)
    with Project(tmp_path / "actions.movelab") as project:
        project.add(*(write_recording(simulate_actions(n, 14, rate=50), tmp_path) for n in (1, 2)))
        with project.edit("Switch to actions") as draft:
            draft.set_kind(next(iter(draft.tracks)), ACTIONS)
        name = next(iter(project.study.names.values()))
        project.mark(name, 10, 50, "wave")
        project.mark(name, 70, 110, "kick")
        project.save_finds(new_finds(project, FINDS + WEAK_FINDS))
        yield project


@pytest.fixture
def user(new_user, project):
    user = new_user(project.path)
    user.work.player.clock = lambda: 0  # Time passes only in `watch`.
    return user


def marks(project, track=None):
    """The labelled segments as (recording's place, start, stop, label), without the examples."""
    study = project.study
    keys, track = list(study.recordings), study.track_named(track).id
    rows = [(keys.index(s.recording), s.start, s.stop, s.label) for s in study.segments(track)]
    return [
        (*row[:3], study.labels[row[3]].name) for row in rows if row[3] and row[1] not in (10, 70)
    ]


def watch(user):
    """Let it play until it stops by itself."""
    while user.work.player.playing:
        user.work.player.play_for(0.2)
        pump()


def selected(user):
    return user.session.segment and (user.session.segment.start, user.session.segment.stop)


def advice(user):
    return user.work.hint.message.text()


def in_band(user, row):
    timeline = user.work.label.timeline
    return QPointF(timeline.axis.x(row), timeline.places.bands[user.session.track].center().y())


def test_a_study_whose_finds_are_right_is_done_with_six_keys(user, project):
    assert "4 suggestions are left" in advice(user)
    assert "2 actions · 4 to check · 0 of 2" in user.window.status.count.text()
    for stage in QueueStage:
        user.press("Q")
        assert user.work.queue.stage is stage
        watch(user)
        assert user.work.queue.waiting
        assert not user.work.label.card.accept.isEnabled()
        assert (marks(project) == []) == (stage is QueueStage.SUGGESTIONS)
        user.press("Return")
    assert marks(project) == FINDS
    assert advice(user).startswith("Done: 6 actions in 2 recordings")
    assert len(project.study.rejections) == len(WEAK_FINDS)
    assert user.inputs == 6


def test_each_answer_moves_on_and_borders_follow_the_cursor(user, project):
    user.press("Q")
    assert user.work.player.playing
    assert user.work.player.row < 150
    user.press("2")
    assert selected(user) == (200, 260)
    user.press("Del")
    assert selected(user) == (400, 450)
    user.press("Space")
    user.click(user.work.label.timeline, user.on_timeline(465.5))
    user.press("O", "Return")
    assert selected(user) == (100, 160)
    user.press("Up")
    assert selected(user) == (400, 465)
    assert marks(project) == [(0, 150, 200, "kick"), (0, 400, 465, "wave")]


def test_suggestions_can_come_label_by_label(user):
    user.press("Shift+Q", "Q")
    order = []
    while user.work.queue.stage:
        order.append(selected(user)[0])
        user.press("Return")
    assert order == [150, 400, 200, 100]


def test_a_skipped_suggestion_is_not_accepted_with_those_that_played(user, project):
    user.press("Q", "Down")
    watch(user)
    user.push("Accept 3")
    assert marks(project) == FINDS[1:]


def test_the_likeliest_missed_place_comes_first_and_enter_takes_it(user, project):
    user.menu("queue_missed")
    assert selected(user) == (500, 540)
    user.press("Return")
    assert selected(user) == (300, 350)
    user.press("Space")
    user.work.player.seek(290)
    user.press("I")
    assert marks(project) == [(0, 500, 540, "kick"), (1, 290, 350, "wave")]


def test_training_does_not_turn_rejecting_the_likely_places_into_accepting(user, project):
    user.menu("queue_missed")
    watch(user)
    assert selected(user) == (300, 350)
    project.save_finds(new_finds(project, [*FINDS, (1, 305, 355, "kick")]), user.work.queue.seen())
    user.session.sync()
    assert selected(user) == (300, 350)
    user.press("Return")
    assert (marks(project), len(project.study.rejections)) == ([], 2)


def test_drawing_over_a_likely_place_takes_it_and_plays_on(user, project):
    user.menu("queue_missed")
    user.drag(user.work.label.timeline, in_band(user, 480), in_band(user, 560), modifiers=ALT)
    assert marks(project) == [(0, pytest.approx(480, abs=1), pytest.approx(560, abs=1), "kick")]
    user.work.player.play_for(1)
    assert selected(user) == (300, 350)


def test_finishing_what_was_watched_drops_no_suggestion(user, project):
    user.menu("queue_unmarked")
    watch(user)
    project.save_finds(new_finds(project, [*FINDS, (1, 500, 550, "wave")]), user.work.queue.seen())
    user.session.sync()
    user.push("Accept 4 that played, finish 1 recording")
    assert marks(project) == FINDS
    assert "1 suggestion is left" in advice(user)
    user.press("Q", "Del", "Q", "Return")
    assert advice(user).startswith("Done")


def test_training_leaves_what_is_on_screen_and_replaces_the_rest(user, project, monkeypatch):
    later = [(0, 140, 190, "kick"), (1, 110, 170, "wave")]
    training, submit = user.work.updater.training, user.work.updater.training.worker.submit

    def with_these_finds(job):
        new, study = new_finds(project, later), project.study
        made = replace(new.made, basis=study.label_fingerprint(new.track))
        job.done(new._replace(made=made)) if job.function is Project.train_finder else submit(job)

    monkeypatch.setattr(training.worker, "submit", with_these_finds)
    user.session.reveal(user.session.lane[2])
    user.press("2")
    training._timer.start(1)
    until(lambda: not training._timer.isActive())
    user.settle()
    suggested = user.session.study.suggested(user.session.track)
    assert [one.start for one, _ in suggested] == [200, 400, 110]
    user.press("F5")  # Asked for, it also replaces those.
    user.settle()
    assert [one.start for one, _ in user.session.study.suggested(user.session.track)] == [110]


def test_opening_and_adding_recordings_start_no_search(user, project, tmp_path, monkeypatch):
    training, jobs = user.work.updater.training, []
    monkeypatch.setattr(training.worker, "submit", jobs.append)
    project.add(write_recording(simulate_actions(3, 14, rate=50), tmp_path))
    user.session.sync()
    training._timer.start(1)
    until(lambda: not training.busy)
    assert not jobs


def test_finishing_asks_about_suggestions_and_which_recording_is_meant(user, project):
    first, second = project.study.recordings
    user.press("Q", "Return", "Return", "Return")
    assert user.session.recording == second
    user.press("Shift+F")
    user.push(f"Finish “{project.study.names[first]}")
    assert user.session.tally.finished == {first}
    user.press("Shift+F")
    user.push("Reject and finish")
    assert marks(project) == FINDS[:3]
    user.press("Ctrl+Z", "Shift+Return")
    assert marks(project) == FINDS
    assert user.session.tally.finished == {first, second}


def test_outside_the_queue_the_last_answer_stays_in_its_recording(user):
    user.session.reveal(user.session.lane[-1])
    before = user.session.recording
    user.press("Return")
    assert user.session.recording == before


def test_a_handle_leaves_a_gap_and_the_shared_border_moves_both(user):
    timeline = user.work.label.timeline
    user.session.reveal(user.session.lane[2])
    user.drag(timeline, in_band(user, 200), in_band(user, 215), modifiers=ALT)
    assert [(s.start, s.stop) for s in user.session.lane[2:4]] == [(150, 215), (215, 260)]
    user.drag(timeline, user.on_timeline(215), user.on_timeline(190), modifiers=ALT)
    assert [(s.start, s.stop) for s in user.session.lane[2:4]] == [(150, 190), (215, 260)]
    user.click(timeline, user.on_timeline(135), ALT | Qt.KeyboardModifier.ControlModifier)
    assert selected(user) == (135, 190)


def test_o_lengthens_the_action_that_the_cursor_has_just_left(user):
    user.session.reveal(user.session.lane[1])
    user.press("Shift+Right", "Shift+Right", "O")
    assert selected(user) == (70, 120)


def test_a_label_key_ends_the_mark_and_a_key_steps_to_the_next_block(user, project):
    user.work.player.seek(290)
    user.press("A", "Shift+Right", "Shift+Right", "1")
    assert marks(project) == [(0, 290, 341, "wave")]
    user.press("]")
    blocks = user.work.player.guide
    assert selected(user)[1] == min(block.stop for block in blocks if block.stop > 341)


def test_a_block_of_the_guide_is_labelled_with_a_click_and_a_key(user, project):
    block = next(one for one in user.work.player.guide if one.start > 260 and one.stop < 400)
    timeline = user.work.label.timeline
    x = timeline.axis.x((block.start + block.stop) / 2)
    user.click(timeline, QPointF(x, timeline.places.guide.center().y()))
    assert marks(project) == []
    user.press("2")
    assert marks(project) == [(0, block.start, block.stop, "kick")]


def test_playback_skips_what_is_marked(user):
    rows = []
    user.work.player.ticked.connect(lambda: rows.append(user.work.player.row))
    user.work.player.seek(0)
    user.menu("skip_marked")
    user.press("Space")
    watch(user)
    assert not [row for row in rows if 10 <= row < 50 or 70 <= row < 110]


def test_a_card_that_is_picked_out_is_saved_at_once_and_its_strip_moves_a_border(user, project):
    user.press("Ctrl+2")
    user.settle()
    cards = user.work.review.cards
    user.work.review.load(project.study.label_named(user.session.track, "wave").id)
    user.settle()
    user.click(cards, cards.box(0).center())
    assert len(project.study.rejections) == 1
    user.click(cards, cards.box(0).center())
    assert not project.study.rejections
    user.click(cards, cards.box(0).center())
    user.press("2")
    box = cards.box(1)
    user.click(cards, QPointF(box.right() - 8, box.bottom() - 10))
    renamed, moved = marks(project)
    assert renamed == (0, 150, 200, "kick")
    assert moved[1] == 400
    assert 470 <= moved[2] <= 475


def test_a_note_is_shown_and_searched_and_the_table_names_the_parent(user, project):
    user.press("Shift+N")
    user.type("<b>dropped</b> the cup")
    user.press("Return")
    assert user.work.label.card.remarks.text() == "<b>dropped</b> the cup"
    with project.edit("Add a track") as draft:
        draft.track_named("scenes", ACTIONS)
    project.mark(next(iter(project.study.names.values())), 60, 300, "greeting", "scenes")
    user.session.sync()
    user.press("Ctrl+3", "Ctrl+F")
    user.type("cup")
    user.settle()
    model = user.work.table.model
    row = {c.title: model.index(0, n).data() for n, c in enumerate(model.columns)}
    assert (model.rowCount(), row["Part of"], row["Part"]) == (1, "greeting", "2")


def test_the_grid_points_out_a_missing_label_and_opens_it(user, project, tmp_path):
    project.add(*(write_recording(simulate_actions(n, 14, rate=50), tmp_path) for n in (3, 4)))
    names = list(project.study.names.values())
    for name in names[2:]:
        project.mark(name, 20, 60, "wave")
    user.session.sync()
    user.press("Ctrl+7")
    user.settle()
    page = user.work.overview
    assert page.model.index(0, 0).data() == "1 + 2? × 1.0 s"
    cell = page.model.index(1, 0)
    assert cell.data() == "no wave here"
    user.click(page.view.viewport(), page.view.visualRect(cell).center())
    assert (user.work.page_name, user.session.study.names[user.session.recording]) == (
        "label",
        names[1],
    )


def test_an_event_that_gets_no_name_leaves_no_track(user):
    user.press("E", "Esc")
    assert len(user.session.study.tracks) == 1


def test_every_card_gets_its_picture_however_slow_painting_is(user, monkeypatch):
    monkeypatch.setattr("movelab.gui.views.cards._PAINTING_SECONDS", 0)
    user.press("Ctrl+2")
    user.settle()
    cards = user.work.review.cards
    until(lambda: len(cards._stills) == len(cards.cards) > 1, 20)


def test_the_sheet_of_keys_lies_inside_the_window_and_pauses_the_queue(user):
    user.press("Q", "F1")
    assert not user.work.player.playing
    assert user.window.frameGeometry().contains(user.dialog.geometry())


def test_events_are_marked_moved_and_checked(user, project):
    timeline = user.work.label.timeline
    user.work.player.seek(100)
    user.press("E")
    user.type("strike")
    user.press("Return")
    assert user.session.kind == EVENTS
    user.press("Shift+Right", "1", "Ctrl+Right")
    user.drag(timeline, in_band(user, 100), in_band(user, 90), modifiers=ALT)
    assert marks(project, "events") == [(0, 90, 90, "strike"), (0, 126, 126, "strike")]
    project.save_finds(
        new_finds(project, [(0, 200, 200, "strike"), (1, 30, 30, "strike")], "events")
    )
    user.session.sync()
    user.press("Q", "Space")
    user.work.player.seek(204)
    user.press("I", "Return", "Del")
    pump()
    assert marks(project, "events")[2:] == [(0, 204, 204, "strike")]
    assert (
        user.session.study.lane(next(iter(project.study.recordings)), user.session.track)[2].origin
        == ACCEPTED
    )


def test_the_files_events_become_a_track_in_one_step(user, project):
    user.menu("import_events")
    user.settle()
    assert user.session.kind == EVENTS
    assert (
        len(list(project.study.segments(user.session.track))) == sum(project.events().values()) > 0
    )
    user.press("Ctrl+Z")
    user.settle()
    assert len(project.study.tracks) == 1


def test_playback_skips_stillness_but_no_part_of_an_action():
    simulated = simulate_actions(1, 60, rate=50)
    data = simulated.recording
    loaded = SimpleNamespace(recording=data, positions=data.positions, body_points=slice(None))
    still = still_rows(loaded)
    assert still.mean() > 0.02
    assert (
        max(
            still[rows.start : rows.stop].mean()
            for rows, name in simulated.truth
            if name in DEMO_ACTIONS
        )
        < 0.2
    )


def test_keys_in_any_order_break_nothing_and_all_can_be_undone(user, project):
    keys = "Q Q Return Return Del 1 2 X I O [ ] S M A Up Down Space Shift+Right Ctrl+Left PgDown"
    keys += " PgUp Ctrl+Z Shift+F Shift+Return Shift+Q Backspace Esc P D Ctrl+2 Ctrl+1 Ctrl+1"
    chance, before = random.Random(0), content(project.study)
    steps = project.store.next_step(True)
    for key in chance.choices(keys.split(), k=150):
        if key != "Ctrl+Z" or project.store.next_step(True) != steps:
            user.press(key)
        if user.dialog is not None:
            user.press("Return")
        if user.work.player.playing:
            user.work.player.play_for(chance.choice((0.1, 1, 5)))
    user.settle()
    while project.store.next_step(True) != steps:
        project.undo()
    assert content(project.study) == before
