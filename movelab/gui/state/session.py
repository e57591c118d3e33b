"""An open project, and the user's place in it. Every widget reads this and listens to it."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

from PySide6.QtCore import QObject, QTimer, Signal

from movelab.core import ProjectError
from movelab.core.garbage import collection_paused
from movelab.gui.state.tally import Tally
from movelab.gui.workers.background import Background
from movelab.gui.workers.worker import Worker
from movelab.project import (
    ACCEPTED,
    BLOCKS,
    MANUAL,
    Draft,
    Lane,
    Project,
    StoredRecording,
    StoredSegment,
    Study,
    Suggestion,
    backups,
    borders,
)
from movelab.project.front_end import Step

Result = TypeVar("Result")
Subject = TypeVar("Subject")
Answer = TypeVar("Answer")
Values = TypeVarTuple("Values")

_WATCH_MS = 500
_MANY_OBJECTS = 20_000
_BULK_BYTES = 5_000  # Of the undo log. A larger step would stall the window.


class Session(QObject):
    """An open project, with the current track, recording and segment.

    The selected segment need not be in the lane. It may be a weak find, or a block of the guide.

    Signals:
        changed: The study or the track is another one.
        moved: The recording or the selected segment is another one.
        revealed: The cursor and the timeline should go to the selected segment.
        message, failed: A text for the status bar; an error to show.
        saved, edited: An edit made in this window is on the disk. `edited` carries its draft.
        closing: The project is about to be closed.
    """

    changed = Signal()
    moved = Signal()
    revealed = Signal()
    message = Signal(str)
    failed = Signal(object)
    saved = Signal()
    edited = Signal(object)
    closing = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.study: Study = project.study
        self.track = next(iter(self.study.tracks))
        self.recording: int | None = None
        self.segment: StoredSegment | None = None
        self.blind = False  # While auditing, no suggestion may show.
        self.settling = False  # Suggestions are also hidden while disagreements are settled.
        self.left_recording: int | None = None
        self.moved.connect(lambda: self.note_left(None))
        self.tally = Tally()
        self.changed.connect(self._count)
        self._workers: list[Worker | Background] = []
        self.chores = self.new_worker()
        self._bulk, self._backups = self.new_background(), self.new_background()
        self._watcher = Background(self)
        self._timers = [
            self._every(_WATCH_MS, self._watch),
            self._every(backups.INTERVAL_SECONDS * 1000, self.back_up),
        ]
        self._settle()
        self._count()
        gc.freeze()  # See `_making_rows`.

    def new_worker(self, lasting: bool = True) -> Worker:
        """Return a worker that ends with the session. See `Worker` for `lasting`."""
        worker = Worker(self.project.path, self, lasting, self._read_ahead)
        worker.failed.connect(self.failed)
        worker.ended.connect(self.sync)
        self._workers.append(worker)
        return worker

    def new_background(self) -> Background:
        """Return a background thread that ends with the session."""
        background = Background(self)
        background.failed.connect(self.failed)
        self._workers.append(background)
        return background

    @property
    def workers(self) -> list[Worker]:
        """All workers of this session."""
        return [one for one in self._workers if isinstance(one, Worker)]

    @property
    def idle(self) -> bool:
        """Whether no worker and no background thread is busy."""
        return not any(w.running if isinstance(w, Worker) else w.busy for w in self._workers)

    def close(self) -> None:
        """End all workers and threads, and close the project."""
        self.closing.emit()
        for timer in self._timers:
            timer.stop()
        for worker in self.workers:
            worker.cancel()
        for one in (*self._workers, self._watcher):
            one.close()
        self.project.close()
        gc.unfreeze()

    @property
    def lane(self) -> Lane:
        """The segments of the current recording and track, in time order."""
        return () if self.recording is None else self.study.lane(self.recording, self.track)

    @property
    def kind(self) -> str:
        """Whether the current track holds `BLOCKS`, `ACTIONS` or `EVENTS`."""
        return self.study.kind(self.track)

    @property
    def hides_suggestions(self) -> bool:
        """Whether the user is to decide without seeing any suggestion."""
        return self.blind or self.settling

    def suggestion(self, segment: StoredSegment) -> Suggestion | None:
        """Return the suggestion that is shown for a segment, or None."""
        weak_too = self.study.kind(segment.track) != BLOCKS
        return None if self.hides_suggestions else self.study.suggestion(segment, weak_too)

    def is_outside_lane(self, segment: StoredSegment) -> bool:
        """Return whether a segment must be added to its track before it can be edited."""
        track = self.study.tracks.get(segment.track)
        return bool(track and track.kind != BLOCKS and segment.id not in self.study.segment_by_id)

    def note_left(self, recording: int | None) -> None:
        """Remember the recording that the window left by itself, until the next move or edit."""
        self.left_recording = None if recording == self.recording else recording

    @property
    def stored_recording(self) -> StoredRecording | None:
        """The current recording, or None if the project has none."""
        return None if self.recording is None else self.study.recordings[self.recording]

    @property
    def track_name(self) -> str:
        """The name of the current track."""
        return self.study.tracks[self.track].name

    def ordered_recordings(self) -> list[int]:
        """Return the recordings' ids as the list shows them: by person, and the unnamed last."""
        recordings = self.study.recordings
        places = {person: place for place, person in enumerate([*self.study.people, None])}
        return sorted(recordings, key=lambda key: places[recordings[key].subject])

    def apply(
        self, title: str, change: Callable[[Draft, *Values], object], *values: *Values
    ) -> bool:
        """Make the edit `change(draft, *values)`. If it fails, say so and return False."""
        try:
            with self.project.edit(title) as draft:
                change(draft, *values)
        except ProjectError as error:
            self.failed.emit(error)
            return False
        self.saved.emit()
        self.left_recording = None
        self.adopt(self.project.store.study)
        self.edited.emit(draft)
        return True

    def editor(
        self, title: str, change: Callable[[Draft, Subject, Answer], object], subject: Subject
    ) -> Callable[[Answer], bool]:
        """Return a function that takes a dialog's answer, and applies the edit to `subject`."""
        return lambda answer: self.apply(title, change, subject, answer)

    def edit_segment(
        self, title: str, segment: StoredSegment, change: Callable[[Draft, StoredSegment], object]
    ) -> bool:
        """Like `apply`, for one segment. A weak find that is changed is taken, with its label."""

        def edit(draft: Draft) -> None:
            stored, suggestion = segment, self.suggestion(segment)
            if self.is_outside_lane(segment):
                place = segment.recording, segment.track, segment.start, segment.stop
                stored = borders.draw(draft, *place, suggestion and suggestion.label)
            change(draft, stored)

        return self.apply(title, edit)

    def set_label(
        self, draft: Draft, segments: list[StoredSegment], label: int | None, origin: str = MANUAL
    ) -> None:
        """Label segments in a draft. Those that are outside their lane are added to it."""
        placed = [one._replace(id=0) if self.is_outside_lane(one) else one for one in segments]
        draft.set_label(placed, label, origin)

    def accept(self, draft: Draft, seen: list[tuple[StoredSegment, int]]) -> int:
        """Accept those (segment, label id) pairs that are still suggested. Return how many were."""
        by_label = defaultdict(list)
        for segment, label in seen:
            now = draft.base.segment_by_id.get(segment.id, segment)
            if (suggestion := draft.base.suggestion(now, True)) and suggestion.label == label:
                by_label[label].append(now)
        for label, segments in by_label.items():
            self.set_label(draft, segments, label, ACCEPTED)
        return sum(map(len, by_label.values()))

    def in_bulk(self, work: Callable[[Project], Result], done: Callable[[Result], object]) -> None:
        """Run an edit that is too large for the window's thread."""

        def on_own_handle() -> Result:
            with Project(self.project.path, create=False) as project:
                return work(project)

        self._in_thread(on_own_handle, done)

    def undo_or_redo(self, back: bool, done: Callable[[Step | None], object]) -> None:
        """Undo (`back`) or redo, and hand the step to `done`; or None if there was none."""

        def finish(step: Step | None) -> None:
            self.sync()
            if step is not None:
                self.saved.emit()
            done(step)

        store = self.project.store
        if (step := store.next_step(back)) and step.bytes > _BULK_BYTES:
            self._in_thread(partial(store.apply_in_thread, step, back), finish)
        else:
            finish(store.undo() if back else store.redo())

    def delete_track(self, track: int) -> None:
        """Remove the track of that id, in a background thread."""

        def delete(project: Project) -> None:
            with project.edit("Delete a track") as draft:
                draft.delete_track(track)

        self.in_bulk(delete, lambda _: None)

    def beside_project(self, ending: str) -> Path:
        """Return a name to propose for a new file: the project's, and then `ending`."""
        return self.project.path.with_name(f"{self.project.path.stem.replace('.', ' ')} {ending}")

    def back_up(self) -> None:
        """Add a backup, in a background thread."""
        self._backups.request(lambda _: backups.back_up_file(self.project.path), lambda _: None)

    def sync(self) -> None:
        """Show what workers and other programs have written."""
        self.adopt(self.project.store.peek())

    def adopt(self, study: Study) -> None:
        """Show this state of the study, and keep the selection where it is still valid."""
        if study is self.study:
            return
        before = self.recording, self.segment
        offered = self.segment if self.segment and self.is_outside_lane(self.segment) else None
        self.study = study
        self._settle()
        if self.segment is None and offered and offered[1:3] == (self.recording, self.track):
            self.segment = offered
        self.changed.emit()
        if (self.recording, self.segment) != before:
            self.moved.emit()

    def select(self, segment: StoredSegment | None) -> None:
        """Make a segment the selected one, in whichever recording and track."""
        other_track = segment is not None and segment.track != self.track
        self.segment = segment
        if segment is not None:
            self.recording, self.track = segment.recording, segment.track
        if other_track:
            self.changed.emit()
        self.moved.emit()

    def reveal(self, segment: StoredSegment) -> None:
        """Select a segment, and bring the cursor and the timeline to it."""
        self.select(segment)
        self.revealed.emit()

    def show_recording(self, recording: int) -> None:
        """Go to a recording's first segment that has no label."""
        lane = self.study.lane(recording, self.track)
        self.recording = recording
        if (segment := _first_open(lane)) is not None:
            self.reveal(segment)
        else:
            self.select(None)

    def show_track(self, track: int) -> None:
        """Switch to the track of that id."""
        self.track, self.segment = track, None
        self._settle()
        self.changed.emit()
        self.moved.emit()

    def preference(self, name: str, default: Any = None) -> Any:
        """Return a value that is remembered for this project."""
        return self.project.store.preference(name, default)

    def has_preference(self, name: str) -> bool:
        """Return whether a value of that name is remembered. This does not read the value."""
        return self.project.store.has_preference(name)

    def remember(self, name: str, value: object) -> None:
        """Store a preference. Nothing happens if the project cannot be written."""
        with suppress(ProjectError):
            self.project.store.set_preference(name, value)

    def _watch(self) -> None:
        """Look for other programs' edits. A large one would stall the window's thread."""
        if not self._watcher.busy:
            self._watcher.request(lambda _: self._read_ahead(), lambda _: self.sync())

    def _count(self) -> None:
        self.tally.update(self.study, self.track)

    def _settle(self) -> None:
        """Keep the place valid: the same segment, or else the one that now lies there."""
        if self.track not in self.study.tracks:
            self.track, self.segment = next(iter(self.study.tracks)), None
        if self.recording not in self.study.recordings:
            self.recording, self.segment = next(iter(self.ordered_recordings()), None), None
            self.segment = _first_open(self.lane)
        elif (old := self.segment) is not None:
            same = next((segment for segment in self.lane if segment.id == old.id), None)
            middle = (old.start + old.stop) // 2
            self.segment = same or self.study.segment_at(old.recording, self.track, middle)

    def _read_ahead(self) -> None:
        with _making_rows():
            self.project.store.read_ahead()

    def _in_thread(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        def run(_: object) -> Result:
            with _making_rows():
                result = work()
            self._read_ahead()
            return result

        def finish(result: Result) -> None:
            self.sync()
            done(result)

        if self._bulk.busy:
            self.message.emit("One moment: the last change is still being saved.")
        else:
            self._bulk.request(run, finish)

    def _every(self, milliseconds: int, do: Callable[[], None]) -> QTimer:
        timer = QTimer(self, interval=milliseconds)
        timer.timeout.connect(do)
        timer.start()
        return timer


@contextmanager
def _making_rows() -> Iterator[None]:
    """Keep the collector of garbage away from the rows made here. Walking them drops frames."""
    with collection_paused():
        yield
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.freeze()


def _first_open(lane: Lane) -> StoredSegment | None:
    return min(lane, key=lambda segment: (segment.rest, segment.label is not None), default=None)
