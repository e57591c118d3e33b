"""Moving the selection and the cursor with keys."""

from collections.abc import Iterable, Iterator

from movelab.gui.commands.queue import Queue
from movelab.gui.pages.tabs import Tabs
from movelab.gui.state.curve_choice import DRIVER_SPEED
from movelab.gui.workers import jobs
from movelab.gui.workers.worker import Job
from movelab.project import BLOCKS, StoredSegment


class Navigation:
    """The commands that move the selection and the cursor."""

    def __init__(self, work: Tabs, queue: Queue) -> None:
        self._queue = queue
        self.work, self.session, self.player = work, work.session, work.player
        self._seen: dict[str, set[tuple[int, int]]] = {}

    def step_segment(self, by: int) -> None:
        """Go to the next (1) or the previous (-1) segment, also in another recording."""
        if self._queue.stage:
            self._queue.step(by)
        elif (segment := next(self._onward(by), None)) is not None:
            self.session.reveal(segment)

    def next_unlabelled(self) -> None:
        """Go to the next segment that has no label. Only a block may be in another recording."""
        session, before = self.session, self.session.recording
        ahead = (
            one
            for one in self._onward(1)
            if one.label is None and not one.rest and one.recording not in session.tally.finished
        )
        segment = next(ahead, None)
        if segment is not None and (session.kind == BLOCKS or segment.recording == before):
            session.reveal(segment)
            session.note_left(before)
        elif session.kind == BLOCKS:
            session.message.emit("That was the last movement. G finds any that are left.")
        else:
            session.message.emit(
                "That was the last suggestion here. Shift+F finishes the recording."
            )

    def step_recording(self, by: int) -> None:
        """Go to the next (1) or the previous (-1) recording."""
        if keys := self._recordings_onward(by):
            self.session.show_recording(keys[0])

    def step_seconds(self, seconds: float) -> None:
        """Move the cursor by this many seconds."""
        if self.session.stored_recording is not None:
            self.player.step(round(seconds * self.session.stored_recording.rate))

    def next_track(self) -> None:
        """Switch to the next track, or from the last to the first."""
        tracks = list(self.session.study.tracks)
        self.session.show_track(tracks[(tracks.index(self.session.track) + 1) % len(tracks)])
        self.player.select_under_cursor()

    def most_doubtful(self) -> None:
        """Go to the next most doubtful border of the project."""
        doubtful = (one for one in self.session.study.segments(self.session.track) if one.doubt > 0)
        in_order = sorted(doubtful, key=lambda one: -one.doubt)
        if not (segment := self._first_unseen(in_order, "You have seen every automatic border.")):
            return
        self.work.show_named("label")
        self.player.play(False)
        self.player.show_curve(DRIVER_SPEED)
        self.session.reveal(segment)
        self.session.message.emit(
            f"This segment's start has a doubt of {segment.doubt:.0%}. "
            "Drag it, remove it with Shift+M, or confirm it with C."
        )

    def least_sure(self) -> None:
        """Go to the next least sure suggestion of the project."""
        study = self.session.study
        _, rows = study.suggested_columns(self.session.track)
        ids = rows["segment"][rows["confidence"].argsort(kind="stable")].tolist()
        in_order = (study.segment_by_id[key] for key in ids)
        if segment := self._first_unseen(in_order, "You have seen every suggestion."):
            self.work.open_segment(segment)

    def second_look(self) -> None:
        """Go to the next label that its neighbours contradict."""

        def done(found: list[tuple[int, str]]) -> None:
            others = dict(found)
            in_order = filter(None, map(self.session.study.segment_by_id.get, others))
            if one := self._first_unseen(in_order, "No further label contradicts its neighbours."):
                self.work.open_segment(one)
                self.session.message.emit(f"The segments most like this are “{others[one.id]}”.")

        job = Job("Comparing labels", jobs.contradictions, (self.session.track,), done=done)
        self.work.updater.worker.submit(job)

    def _first_unseen(self, tour: Iterable[StoredSegment], end: str) -> StoredSegment | None:
        """Return the tour's next segment. After the last, say `end`, which also names the tour."""
        seen = self._seen.setdefault(end, set())
        for segment in tour:
            if (place := (segment.recording, segment.start)) not in seen:
                seen.add(place)
                return segment
        seen.clear()
        self.session.message.emit(end)
        return None

    def _recordings_onward(self, by: int) -> list[int]:
        keys = self.session.ordered_recordings()[::by]
        shown = self.session.recording
        return [] if shown is None else keys[keys.index(shown) + 1 :]

    def _onward(self, by: int) -> Iterator[StoredSegment]:
        session = self.session
        selected, lane = session.segment, session.lane[::by]
        if selected in lane:  # Two events may share a row.
            yield from lane[lane.index(selected) + 1 :]
        else:
            here = self.player.row if selected is None else selected.start
            yield from (segment for segment in lane if (segment.start - here) * by >= 0)
        for key in self._recordings_onward(by):
            yield from session.study.lane(key, session.track)[::by]
