"""Pictures from the video's process, for whichever time was asked for last.

A step back in H.264 means decoding from the key frame before it. So a second process reads the
frames before the cursor, and the place where the user goes next, before they are asked for.
"""

from collections import deque
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from movelab.formats.video import ROUNDING
from movelab.gui.video.picture_job import Picture, close_video, fetch_picture, fetch_pictures
from movelab.gui.workers.worker import Job, Worker

_LATE_MS, _RESTING_MS = 250, 200
_PATIENCE_SECONDS = 15
_KEPT_BYTES = 120_000_000
# How much is read at once before the cursor. The kept pictures must have room for three times it.
_BACK_SECONDS, _BACK_BYTES = 1.0, _KEPT_BYTES // 4
# This lasts until the first process has caught up with a jump.
_NEXT_SECONDS = 0.8


class _Request(NamedTuple):
    path: Path
    seconds: float
    within: tuple[int, int]


class _KeptPictures:
    """The latest pictures, up to `_KEPT_BYTES`."""

    def __init__(self) -> None:
        self._pictures: deque[tuple[_Request, Picture]] = deque()

    def add(self, asked: _Request, pictures: list[Picture]) -> None:
        self._pictures += [(asked, picture) for picture in pictures if not picture.problem]
        size = sum(len(picture.pixels) for _, picture in self._pictures)
        while size > _KEPT_BYTES:
            size -= len(self._pictures.popleft()[1].pixels)

    def find(self, wanted: _Request) -> Picture | None:
        for (path, _, within), picture in reversed(self._pictures):
            if _shows(picture, wanted) and (path, within) == (wanted.path, wanted.within):
                return picture
        return None


class VideoFeed(QObject):
    """Keeps `picture` up to date. One request runs at a time, and those in between are skipped."""

    arrived = Signal()
    delayed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.picture: Picture | None = None
        self._wanted: _Request | None = None
        self._answered: _Request | None = None
        self._job: Job | None = None
        self._kept, self._next = _KeptPictures(), _KeptPictures()
        self._read_back: _Request | None = None
        self._late = QTimer(self, singleShot=True, interval=_LATE_MS)
        self._late.timeout.connect(self.delayed)
        self._resting = QTimer(self, singleShot=True, interval=_RESTING_MS)
        self._resting.timeout.connect(self._prepare_steps_back)
        # Going to a place in another recording asks for row 0 first. Only the last request counts.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._start)
        self._worker, self._early_worker = Worker(None, self), Worker(None, self)
        # Each new recording cancels a job. A process that is still starting must outlast that.
        self._worker.patience = self._early_worker.patience = _PATIENCE_SECONDS
        self._worker.failed.connect(self._on_failed)

    @property
    def busy(self) -> bool:
        """Whether the wanted picture is on its way."""
        return self._wanted != self._answered

    @property
    def is_past_the_end(self) -> bool:
        """Whether `picture` is the last frame, and a later time was asked for."""
        if self.picture is None or self._answered is None:
            return False
        return self._answered.seconds >= self.picture.stop

    def open(self, path: Path | None) -> None:
        """Go to another file, or to none. The same path is opened afresh."""
        self._worker.cancel()
        self._late.stop()
        if self.path is not None:
            self._worker.submit(Job("Closing the video", close_video, on_project=False))
        if path == self.path:
            self._next = _KeptPictures()
        self.path, self._kept = path, _KeptPictures()
        self.picture = self._wanted = self._answered = self._job = self._read_back = None
        self.arrived.emit()

    def request(self, seconds: float, within: tuple[int, int]) -> None:
        """Ask for the frame at a time, at most `within` this width and height in pixels."""
        if self.path is None:
            return
        before, self._wanted = self._wanted, _Request(self.path, max(seconds, 0), within)
        if self._wanted == before:
            return
        self._resting.start()
        steps_back = before is not None and 0 < before.seconds - seconds < _BACK_SECONDS
        if steps_back:
            self._prepare_steps_back()
        found = self._find(self._wanted)
        # After a jump or on the way forward, the process reads on even if the picture is at hand.
        if found is None or not (steps_back or found is self.picture):
            self._soon.start()
        if found is not None:
            self._show(self._wanted, found)

    def prefetch(self, path: Path, seconds: float, within: tuple[int, int]) -> None:
        """Read the frames at a time in any video, so that a later `request` for it is quick."""
        wanted = _Request(path, max(seconds, 0), within)
        if self._next.find(wanted) is None:
            self._early_worker.cancel()
            self._read_back = None
            self._read_early(self._next, wanted, _NEXT_SECONDS)

    def close(self) -> None:
        """End the processes."""
        self._soon.stop()
        self._worker.close()
        self._early_worker.close()

    def _find(self, wanted: _Request) -> Picture | None:
        return self._kept.find(wanted) or self._next.find(wanted)

    def _show(self, asked: _Request, picture: Picture) -> None:
        is_new, self.picture, self._answered = picture is not self.picture, picture, asked
        if not self.busy:
            self._late.stop()
        if is_new:
            self.arrived.emit()

    def _start(self) -> None:
        """Fetch the wanted picture, or else the first after it that is not at hand."""
        if (missing := self._wanted) is None:
            return
        if self.busy and not self._late.isActive():
            self._late.start()
        farthest = missing.seconds + 2 * _NEXT_SECONDS
        while missing.seconds < farthest and (found := self._find(missing)):
            missing = missing._replace(seconds=found.stop)
        if self._job is None and missing.seconds < farthest:
            self._job = Job("The video", fetch_picture, missing, on_project=False)
            self._job.done = partial(self._on_picture, self._job, missing)
            self._worker.submit(self._job)

    def _on_picture(self, job: Job, asked: _Request, picture: Picture) -> None:
        if job is not self._job or self._wanted is None:
            return
        self._job = None
        self._late.stop()
        self._resting.start()
        self._kept.add(asked, [picture])
        if found := self._find(self._wanted):
            self._show(self._wanted, found)
            return
        wanted, shown = self._wanted, self.picture
        if asked == wanted or not shown or _distance(picture, wanted) < _distance(shown, wanted):
            self._show(asked, picture)
        if self.busy:
            self._start()

    def _on_failed(self, error: Exception) -> None:
        if self._job and self._wanted:
            cause = str(error).strip().splitlines()[-1]
            picture = Picture(problem=f"{self._wanted.path.name} cannot be shown. {cause}")
            self._on_picture(self._job, self._wanted, picture)

    def _prepare_steps_back(self) -> None:
        """Read the stretch before the pictures that are at hand, unless those reach far back."""
        wanted, shown = self._wanted, self.picture
        if not wanted or not shown or shown.problem or self._early_worker.running:
            return
        length = min(_BACK_SECONDS, _BACK_BYTES / len(shown.pixels) * (shown.stop - shown.start))
        missing = wanted
        while found := self._find(missing):
            missing = missing._replace(seconds=found.start - 2 * ROUNDING)
        is_near = max(wanted.seconds - length, shown.begins) <= missing.seconds
        if is_near and missing != self._read_back:
            self._read_back = missing
            first = missing._replace(seconds=missing.seconds - length)
            self._read_early(self._kept, first, length)

    def _read_early(self, kept: _KeptPictures, first: _Request, seconds: float) -> None:
        def done(pictures: list[Picture]) -> None:
            # The earliest are needed last, and so must be the last to be dropped.
            kept.add(first, pictures[::-1])
            self._resting.start()

        arguments = *first, seconds
        job = Job("The video", fetch_pictures, arguments, done=done, on_project=False)
        self._early_worker.submit(job)


def _shows(picture: Picture, wanted: _Request) -> bool:
    return picture.start <= wanted.seconds + ROUNDING < picture.stop


def _distance(picture: Picture, wanted: _Request) -> float:
    return abs(picture.start - wanted.seconds)
