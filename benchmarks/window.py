"""The real window, driven by keys and clicks. It needs a screen: use xvfb-run if there is none."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from benchmarks import studies
from benchmarks.timing import Row, report, seconds
from benchmarks.window_curves import long_curves
from benchmarks.window_watch import Watch, open_window, repeated, time_to_window
from movelab.demo import THROW_PHASES
from tests.gui.driver import User, pump, until


def labelling(user: User, size: str) -> Iterator[Row]:
    """Yield the rows for labelling in the longest recording, where each edit costs most."""
    session, page = user.session, user.work.label

    def switch(key: int) -> None:
        session.show_recording(key)
        until(lambda: user.work.player.curves.plots)
        pump()

    longest = max(session.study.recordings.values(), key=lambda stored: stored.frames).id
    keys = [key for other in list(session.study.recordings)[1:11] for key in (other, longest)]
    yield repeated("Switch recording", size, [seconds(lambda k=key: switch(k)) for key in keys])
    for name in THROW_PHASES:
        user.label_by_name(name)
    user.settle()
    painted, refreshed = [], []
    for key in "123" * 5:
        known = session.study.suggestions
        painted.append(seconds(lambda key=key: user.press(key)))
        wait = seconds(lambda known=known: until(lambda: session.study.suggestions is not known))
        refreshed.append(painted[-1] + wait)
        user.settle()
    yield repeated("Label key to repaint, saved", size, painted)
    yield repeated("Label key to new suggestions", size, refreshed)
    yield repeated("Undo", size, [seconds(lambda: user.press("Ctrl+Z")) for _ in range(6)])
    user.settle()
    user.press("F")
    zooms = [seconds(lambda key=key: user.press(key)) for key in "+" * 16 + "-" * 16]
    yield repeated("Zoom, a frame", size, zooms)
    user.press(*"++")
    right = Qt.MouseButton.RightButton
    points = [QPointF(100 + 9 * step, 90) for step in range(40)]
    pans = [
        seconds(lambda a=a, b=b: user.drag(page.timeline, a, b, button=right))
        for a, b in zip(points[1:], points, strict=False)
    ]
    yield repeated("Pan, a frame", size, pans)
    user.press(*"+" * 9)


def queueing(user: User, size: str) -> Iterator[Row]:
    """Yield the rows for moving to the next item of the queue, in each of its orders."""
    for by_label, order in (True, "by label"), (False, "by recording"):
        user.work.queue.order_by_label(by_label)
        user.press("Q")
        times = [seconds(lambda: user.press("Down")) for _ in range(20)]
        yield repeated(f"Next item of the queue, {order}", size, times)
        user.press("Q")
    user.settle()


def previewing(user: User, folder: Path) -> Row:
    """Return the row for the preview of the segmentation."""
    ten_minutes = studies.long_take(195)
    user.window.opening.project(folder / "preview.movelab", create=True)
    user.window.opening.paths([ten_minutes])
    user.settle()
    user.press("Ctrl+G", "F")
    user.settle()
    times = [seconds(lambda key=key: (user.press(key), user.settle())) for key in "." * 9 + "," * 8]
    return repeated("Slider preview", "10 minutes", times)


def mapping(user: User, watch: Watch, size: str) -> Iterator[Row]:
    """Yield the times until the first map and the final one, and that of a zoom."""
    scatter, first = user.work.map.scatter, []

    def open_map() -> None:
        first.append(seconds(lambda: (user.press("Ctrl+4"), until(lambda: len(scatter.places)))))

    final = watch.job("Final map", size, open_map)
    yield Row("First map", "window", size, first[0])
    yield final
    middle, none = QPointF(scatter.rect().center()), Qt.KeyboardModifier.NoModifier
    arguments = Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False

    def zoom() -> None:
        turn = QWheelEvent(middle, middle, QPoint(), QPoint(0, 60), *arguments)
        QApplication.sendEvent(scatter, turn)
        pump()

    yield repeated("Zoom the map, a frame", size, [seconds(zoom) for _ in range(20)])


def one_study(user: User, watch: Watch, folder: Path, files: list[Path]) -> Iterator[Row]:
    """Yield the rows for the whole job on one study, from adding it to opening it again."""
    project = folder / f"study of {len(files)}.movelab"
    user.window.opening.project(project, create=True)
    added = watch.job("Add, segment and prepare", "", lambda: user.window.opening.paths(files))
    size = f"{len(files)} recordings, {user.session.tally.movements:,} segments"
    yield replace(added, size=size)
    yield from labelling(user, size)
    yield from queueing(user, size)
    work = user.work
    user.press("Space")
    rate = watch.frames_a_second(work.label.scene)
    user.press("Space")
    yield Row("Playback, a frame", "window", size, 1 / rate, note=f"{rate:.0f} frames a second")
    for feature, key in ("Open Review", "Ctrl+2"), ("Accept a page", "Return"):
        yield watch.job(feature, size, lambda key=key: user.press(key))
    for feature, key in ("Open the table", "Ctrl+3"), ("Sort the table", "S"):
        yield watch.job(feature, size, lambda key=key: user.press(key))
    yield from mapping(user, watch, size)
    user.press("Ctrl+1", ".", ".")
    yield watch.job("Segment all again", size, lambda: user.press("Ctrl+Shift+Return"))
    user.press("Esc", "Ctrl+Shift+A")
    yield watch.job("Accept all above 90%", size, lambda: user.push("Accept"))
    user.press("Ctrl+E")
    user.push("Export")
    table = folder / f"{len(files)}.csv"
    yield watch.job("Export the table", size, lambda: user.name_files(table))
    yield watch.job("Undo accepting all", size, lambda: user.press("Ctrl+Z"))
    yield watch.job("Import the table", size, lambda: user.window.opening.paths([table]))
    user.press("Ctrl+Z")  # Back to a few labels, which is when people retrain.
    # Last, because the LSTM's PyTorch would count in the memory of all that follows.
    for name in ("graph", "knn", "hmm", "lstm"):
        work.updater.choose(name)
        user.settle()
        yield watch.job(f"Retrain {name}", size, lambda: user.press("F5"))
    work.updater.choose("graph")
    user.press("Ctrl+W")
    shown, usable = min(time_to_window(project) for _ in range(3))
    yield Row("Reopen to usable", "window", size, usable, note=f"window after {shown:.2f} s")


def measure() -> Iterator[Row]:
    """Yield all rows of the window."""
    sizes = studies.throws(20), studies.throws(200, with_hour=True)
    with studies.scratch() as folder:
        yield Row("Start", "window", "no project", min(time_to_window()[0] for _ in range(3)))
        user = open_window()
        watch = Watch(user)
        try:
            yield previewing(user, folder)
            for files in sizes:
                yield from one_study(user, watch, folder, files)
            yield from long_curves(user, watch, folder)
        finally:
            user.window.close()


if __name__ == "__main__":
    report(measure())
