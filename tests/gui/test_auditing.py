"""The audit of random time, in the window."""

from PySide6.QtWidgets import QApplication, QSpinBox

from tests.gui.test_correcting import ALT, advice, in_band, marks, project, user, watch

__all__ = ["project", "user"]


def begin(user, size):
    user.press("Ctrl+U")
    user.dialog.findChild(QSpinBox).setValue(size)
    user.push("Start")
    user.settle()


def test_stretches_are_marked_blind_and_the_audited_result_is_accepted(user, project, new_user):
    audited, timeline, player = user.session.track, user.work.label.timeline, user.work.player
    begin(user, 2)
    assert (user.session.lane, list(timeline.places.bands)) == ((), [user.session.track])
    assert (user.session.tally.left, user.session.track != audited) == (0, True)
    first = player.stretch
    watch(user)
    assert first[2] - 1 <= player.row <= first[2]
    user.drag(timeline, in_band(user, first[1] + 120), in_band(user, first[1] + 140), modifiers=ALT)
    user.press("Return")
    assert "no label" in user.window.problem.message.text()
    user.press("2", "Return")
    assert "2 of 2" in advice(user)
    assert "finished" not in user.window.status.count.text()
    user.press("Ctrl+Z")
    assert player.stretch == first
    user.push("All are marked")
    second = player.stretch
    user.press("Esc")
    assert not player.playing
    assert list(timeline.places.bands) == [user.session.track]
    user.window.close()

    user = new_user(project.path)
    assert "audit is open" in advice(user)
    user.push("Go on")
    assert user.work.player.stretch == second != first
    user.press("Return")
    user.settle()
    user.push("Copy")
    assert "1 of the 1 marked were missed" in QApplication.clipboard().text()
    assert (user.session.track, len(user.session.study.tracks)) == (audited, 1)
    assert [row[3] for row in marks(project)] == ["kick"]
    user.press("Return")  # One too many accepts nothing.
    user.settle()
    assert (user.dialog, len(marks(project))) == (None, 1)
    user.press("Ctrl+U")
    user.push("Show the last")
    user.push("Accept them")
    user.settle()
    assert advice(user).startswith("Done")


def test_undoing_the_start_of_an_audit_leaves_it(user):
    audited = user.session.track
    begin(user, 1)
    user.press("Ctrl+Z")
    user.settle()
    assert (user.session.blind, user.session.track) == (False, audited)
    assert "suggestions are left" in advice(user)
