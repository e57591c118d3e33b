import multiprocessing

import numpy as np
import pytest

from tests.formats.video_files import shown_number, write_video
from tests.gui.driver import pump, until


def shown(user):
    """The number on the frame that is painted, or the message in its place."""
    pane = user.work.label.video
    pump()
    until(lambda: pane.feed.picture is not None and not pane.feed.busy, 60)
    if (image := pane.view.image) is None:
        return pane.view.message
    return shown_number(np.array(image.constBits()).reshape(image.height(), image.width(), 4))


@pytest.fixture
def name(throws):
    return next(iter(throws.study.names.values()))


def test_stepping_shows_the_right_frame_of_each_camera(new_user, throws, name, tmp_path):
    uneven = np.cumsum([0, *np.random.default_rng(0).choice([0.01, 0.04, 0.11], 40)])
    cameras = {"a.avi": {"rate": 24}, "b.mp4": {"times": uneven}, "c.mpg": {"rate": 50}}
    times = [write_video(tmp_path / file, **how) for file, how in cameras.items()]
    for file in cameras:
        throws.attach_video(name, tmp_path / file, offset=0.25)
    user = new_user(throws.path)
    player, rate = user.work.player, user.session.stored_recording.rate
    for starts in times:
        player.seek(20)
        for key in ["Right"] * 12 + ["Left"] * 18:
            user.press(key)
            assert shown(user) == np.searchsorted(starts, player.row / rate + 0.2501) - 1
        user.press("Shift+C")
    player.seek(3 * rate)
    assert shown(user) == "The video ended 0.75 s earlier."
    player.seek(2.24 * rate)
    assert shown(user) == 59
    user.press("PgDown")
    assert not user.work.label.video.isVisible()


def test_attaching_and_marking_one_moment(user, name, tmp_path):
    pane, player = user.work.label.video, user.work.player
    assert not pane.isVisible()
    write_video(tmp_path / "phone.mp4", 100)
    user.menu("attach_video")
    user.name_files(tmp_path / "phone.mp4")
    user.settle()
    player.seek(2 * user.session.stored_recording.rate)
    assert (shown(user), pane.note.text()) == (50, "Offset 0.000 s, assumed")

    user.press("Y", "Right", "Esc")
    assert (shown(user), pane.bar.isVisible()) == (50, False)
    user.press("Y", *["Left"] * 7, "Right", "Right", "Return")
    until(lambda: pane.video.offset_from == "set", 30)
    assert (shown(user), pane.note.text()) == (45, "Offset -0.200 s, set by you")
    player.seek(0)
    assert shown(user) == "The video begins in 0.20 s."
    user.press("Ctrl+Z")
    user.settle()
    assert shown(user) == 0
    user.menu("remove_video")
    assert not pane.isVisible()


def test_labelling_goes_on_whatever_is_wrong_with_a_video(new_user, throws, name, tmp_path):
    (tmp_path / "bad.mp4").write_bytes(b"no video")
    write_video(tmp_path / "gone.avi", 200)
    for file in ("bad.mp4", "gone.avi"):
        throws.attach_video(name, tmp_path / file)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "gone.avi").rename(tmp_path / "elsewhere" / "gone.avi")
    user = new_user(throws.path)
    assert "bad.mp4: The file is damaged" in shown(user)
    user.label_by_name("reach")
    assert any(segment.label == "reach" for segment in throws.segments())
    user.press("Shift+C")
    assert shown(user) == "gone.avi is missing."
    user.push("Find it")
    user.name_files(tmp_path / "elsewhere")
    user.settle()
    user.work.player.seek(0)
    assert shown(user) == 0

    decoder = user.work.label.video.feed._worker._process
    assert decoder in multiprocessing.active_children()
    decoder.kill()
    user.work.player.seek(50)
    assert "cannot be shown" in shown(user)
    user.press("Shift+C", "Shift+C")
    assert isinstance(shown(user), int)


def test_enter_and_escape_end_the_offset_after_a_click_on_the_timeline(teacher, name, tmp_path):
    write_video(tmp_path / "phone.mp4", 100)
    teacher.menu("attach_video")
    teacher.name_files(tmp_path / "phone.mp4")
    teacher.settle()
    pane, timeline = teacher.work.label.video, teacher.work.label.timeline
    suggested = teacher.session.segment
    assert teacher.session.study.suggestion(suggested)
    for key, origin in ("Esc", "assumed"), ("Return", "set"):
        teacher.press("Y")
        shown(teacher)
        teacher.click(timeline, teacher.on_timeline((suggested.start + suggested.stop) / 2))
        teacher.press(key)
        until(lambda: not pane.bar.isVisible(), 10)
        teacher.settle()
        assert (pane.video.offset_from, teacher.session.tally.labelled) == (origin, 3)


def test_steps_back_and_the_next_place_need_no_waiting(new_user, throws, tmp_path):
    (first, one), (second, other), *_ = throws.study.names.items()
    for recording, file in (one, "a.mp4"), (other, "b.mp4"):
        write_video(tmp_path / file, 150, keys=50)
        throws.attach_video(recording, tmp_path / file)
    user = new_user(throws.path)
    pane, player = user.work.label.video, user.work.player
    rate, early = user.session.stored_recording.rate, pane.feed._early_worker
    player.seek(4 * rate)
    assert (user.session.recording, shown(user)) == (first, 100)
    until(lambda: not pane.feed._resting.isActive() and early.running is None, 60)
    for number in range(99, 80, -1):
        player.seek(np.ceil(number / 25 * rate))
        assert not pane.feed.busy
        assert shown(user) == number

    pane.prefetch(second, round(3 * rate))
    until(lambda: not pane.feed._resting.isActive() and early.running is None, 60)
    user.press("PgDown")
    user.settle()
    player.seek(3 * rate)
    assert not pane.feed.busy
    assert (pane.feed.path.name, shown(user)) == ("b.mp4", 75)


def test_a_late_answer_does_not_replace_a_nearer_picture(new_user, throws, name, tmp_path):
    write_video(tmp_path / "a.mp4", 150)
    throws.attach_video(name, tmp_path / "a.mp4")
    user = new_user(throws.path)
    feed, player = user.work.label.video.feed, user.work.player
    rate, starts = user.session.stored_recording.rate, []
    player.seek(4 * rate)
    assert shown(user) == 100
    until(lambda: feed._job is None)
    feed.arrived.connect(lambda: starts.append(round(feed.picture.start, 2)))
    player.seek(1 * rate)
    feed._start()
    player.seek(4.4 * rate)
    assert (shown(user), starts) == (110, [4.4])
