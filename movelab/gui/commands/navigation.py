"""Moving about by key."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from movelab.gui import curves
from movelab.project.records import Span

if TYPE_CHECKING:
    from movelab.gui.workspace import Workspace


class Navigation:
    def __init__(self, work: "Workspace") -> None:
        self.work, self.session, self.player = work, work.session, work.player
        self._seen_borders: set[tuple[int, int]] = set()

    def step_segment(self, by: int) -> None:
        """To the next or previous segment, rests too, and on into the next recording."""
        if (span := next(self._onward(by), None)) is not None:
            self.session.reveal(span)

    def next_unlabelled(self) -> None:
        ahead = (span for span in self._onward(1) if span.label is None and not span.rest)
        if (span := next(ahead, None)) is not None:
            self.session.reveal(span)
        else:
            self.session.said.emit("That was the last movement. G finds any that are left.")

    def step_recording(self, by: int) -> None:
        if keys := self._recordings_onward(by):
            self.session.show_recording(keys[0])

    def step_seconds(self, seconds: float) -> None:
        if self.session.source is not None:
            self.player.step(round(seconds * self.session.source.rate))

    def next_track(self) -> None:
        tracks = list(self.session.study.tracks)
        self.session.show_track(tracks[(tracks.index(self.session.track) + 1) % len(tracks)])
        self.player.select_under_cursor()

    def most_doubtful(self) -> None:
        """Each press goes to the next most doubtful border of the project."""
        open_borders = (
            span
            for span in self.session.study.spans(self.session.track)
            if span.doubt > 0 and (span.recording, span.start) not in self._seen_borders
        )
        if (span := max(open_borders, key=lambda one: one.doubt, default=None)) is None:
            self._seen_borders.clear()
            self.session.said.emit("You have seen every automatic border.")
            return
        self._seen_borders.add((span.recording, span.start))
        self.work.show_page(self.work.label)
        self.player.play(False)
        self.player.show_curve(curves.DRIVER_SPEED)
        self.session.reveal(span)
        self.session.said.emit(
            f"This segment's start has a doubt of {span.doubt:.0%}. "
            "Drag it, remove it with Shift+M, or confirm it with C."
        )

    def _recordings_onward(self, by: int) -> list[int]:
        keys = self.session.ordered_recordings()[::by]
        shown = self.session.recording
        return [] if shown is None else keys[keys.index(shown) + 1 :]

    def _onward(self, by: int) -> Iterator[Span]:
        session = self.session
        here = self.player.row if session.span is None else session.span.start
        yield from (span for span in session.lane[::by] if (span.start - here) * by > 0)
        for key in self._recordings_onward(by):
            yield from session.study.lane(key, session.track)[::by]
