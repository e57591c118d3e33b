"""1080p video: seeking, stepping and playing. It needs a screen: use xvfb-run if there is none."""

import shutil
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np
from scipy.ndimage import gaussian_filter

from benchmarks import studies
from benchmarks.timing import Row, report, seconds
from benchmarks.window_watch import Watch, repeated
from movelab import Project
from movelab.demo import simulate_actions, write_recording
from movelab.formats.video.decoder import VideoDecoder
from movelab.gui.app import start
from movelab.project import ACTIONS
from tests.formats.video_files import write_video
from tests.gui.driver import User, pump
from tests.gui.test_correcting import new_finds

RATE, FRAMES, SHOWN = 30, 240, (640, 360)
KEY_REPEATS = 25  # A second, while an arrow key is held down.
# Each file's description, and the distance between its key frames.
KINDS = {
    "a.avi": ("Motion JPEG", 1),
    "b.mp4": ("H.264, a key frame per second", 30),
    "c.mpg": ("MPEG-2", 15),
}
PLACES = np.random.default_rng(0).permutation(FRAMES)[:30] / RATE


def seeking(file: Path, size: str) -> Row:
    """Return the median time of a seek, beside PyAV's, which is not checked for exactness."""
    decoder = VideoDecoder(file)
    own = [seconds(partial(decoder.frame_at, place, SHOWN)) for place in PLACES]
    decoder.close()
    with av.open(str(file)) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"

        def seek(place: float) -> None:
            stamp = stream.start_time + round(place / stream.time_base)
            container.seek(stamp, stream=stream)
            for frame in container.decode(stream):
                if frame.pts >= stamp:
                    frame.reformat(*SHOWN, "bgr24")
                    return

        peer = statistics.median(seconds(partial(seek, place)) for place in PLACES)
    return Row("Seek in a video", "Python", size, statistics.median(own), None, "PyAV", peer)


def in_the_window(user: User, watch: Watch, size: str) -> Iterator[Row]:
    """Yield the rows for the video on show: from moving the cursor until its frame is painted."""
    player, feed = user.work.player, user.work.label.video.feed
    rate = user.session.stored_recording.rate

    def go(place: float) -> None:
        player.seek(np.ceil(place * rate))
        while feed.busy:
            pump()
            time.sleep(0.0002)
        pump()

    def step(place: float) -> float:
        pump(1 / KEY_REPEATS)
        return seconds(partial(go, place))

    go(1)
    yield repeated("Seek in a video", size, [seconds(partial(go, place)) for place in PLACES])
    for name, frames in ("A video frame on", range(90, 150)), ("One back", range(148, 90, -1)):
        pump(1)
        yield repeated(name, size, [step(frame / RATE) for frame in frames])
    go(0)
    watch.stall = watch.busy = 0.0
    player.play()
    shown = watch.frames_a_second(user.work.label.video.view)
    player.play(False)
    note = f"{shown:.0f} of {RATE} frames per second; longest stall {watch.stall * 1000:.0f} ms"
    yield Row("Play a video, per frame", "window", size, 1 / shown, note=note)


def queue_project(folder: Path, video: Path) -> Path:
    """Return a project of nine recordings, each with a copy of the video and two finds."""
    with Project(folder / "queue.movelab") as project:
        project.add(*(write_recording(simulate_actions(n, 14), folder) for n in range(1, 10)))
        with project.edit("Switch to actions") as draft:
            draft.set_kind(next(iter(draft.tracks)), ACTIONS)
        for name in project.study.names.values():
            project.attach_video(name, Path(shutil.copy(video, folder / f"{name}.mp4")))
        project.mark(name, 10, 50, "wave")
        finds = [(n, start, start + 150, "wave") for n in range(9) for start in (140, 540)]
        project.save_finds(new_finds(project, finds))
    return project.path


def in_the_queue(user: User, size: str) -> Iterator[Row]:
    """Yield the rows for the key that goes to the next item, until its video frame is painted."""
    feed, times = user.work.label.video.feed, ([], [])

    def go_on() -> None:
        user.press("Down")
        while feed.picture is None or feed.busy:
            pump()
            time.sleep(0.0002)
        pump()

    user.work.player.clock = lambda: 0  # So that the first frame stays the one that is wanted.
    user.press("Q")
    for index in range(17):
        pump(1.5)
        times[index % 2].append(seconds(go_on))
    for where, taken in zip(("the same", "another"), times, strict=True):
        yield repeated(f"Next item of the queue, in {where} recording", size, taken)


def measure() -> Iterator[Row]:
    """Yield all rows."""
    noise = gaussian_filter(np.random.default_rng(0).normal(size=(1080, 1920)), 3)
    scenery = (128 + 40 * noise / noise.std()).clip(0, 255).astype(np.uint8)
    with studies.scratch() as folder:
        with Project(folder / "video.movelab") as project:
            project.add(*studies.throws(1))
            [recording] = project.study.names.values()
            for name, (size, keys) in KINDS.items():
                write_video(
                    folder / name, FRAMES, RATE, size=(1920, 1080), keys=keys, scenery=scenery
                )
                project.attach_video(recording, folder / name)
                yield seeking(folder / name, size)
        _app, window = start()
        window.opening.paths([project.path])
        user = User(window)
        user.settle()
        watch = Watch(user)
        for size, _ in KINDS.values():
            yield from in_the_window(user, watch, size)
            user.work.label.video.next_camera()
        window.opening.paths([queue_project(folder, folder / "b.mp4")])
        user.settle()
        yield from in_the_queue(user, KINDS["b.mp4"][0])
        window.close()


if __name__ == "__main__":
    report(measure())
