"""Finishing recordings: saying that every action in them is marked."""

from collections.abc import Callable
from functools import partial

from movelab.core import counted
from movelab.gui.commands.queue import Queue
from movelab.gui.dialogs import asking
from movelab.gui.pages.tabs import Tabs
from movelab.project import BLOCKS, Draft, StoredSegment, borders


class Finishing:
    """The commands that finish one recording or all, and decide on the suggestions left there."""

    def __init__(self, work: Tabs, queue: Queue) -> None:
        self.work, self.session, self._queue = work, work.session, queue
        self.session.changed.connect(self._show_finished)
        self.session.moved.connect(self._show_finished)

    def toggle(self) -> None:
        """Finish the recording, after asking about its suggestions. A finished one is reopened."""
        recording, track = self.session.recording, self.session.track
        if recording in self.session.tally.finished and self.session.left_recording is None:
            self.session.apply(
                "Reopen a recording", lambda d: d.set_fully_marked([recording], track, False)
            )
        else:
            self._with_recording(self._ask)
        self._show_finished()

    def accept_and_finish(self) -> None:
        """Accept all suggestions that are left in the recording, and finish it."""
        self._with_recording(lambda keys: self._finish(keys, self._suggested(keys), True))

    def finish_all(self) -> None:
        """Finish all recordings, after asking."""
        if keys := self.session.tally.unfinished:
            self._ask(keys, always=True)

    def _with_recording(self, do: Callable[[list[int]], object]) -> None:
        """Act on the shown recording. If the window has just come to it, ask which is meant."""
        shown, left, names = self.session.recording, self.session.left_recording, self._names
        if shown is None:
            return
        if left not in self.session.tally.unfinished:
            do([shown])
            return
        answers = {f"Finish {names([key])}": partial(do, [key]) for key in (left or 0, shown)}
        message = "The window has just moved on to another recording. Which one do you mean?"
        asking.ask(self.work, "Finish", message, answers)

    def _ask(self, keys: list[int], always: bool = False) -> None:
        suggested = self._suggested(keys)
        accept, reject = (partial(self._finish, keys, suggested, yes) for yes in (True, False))
        if not suggested and not always:
            reject()
            return
        message = f"Finish {self._names(keys)}? All time that has no label is then background."
        answers = {"Finish": reject}
        if suggested:
            message += f" What about the {counted(len(suggested), 'suggestion')} there?"
            answers = {"Accept and finish": accept, "Reject and finish": reject}
        asking.ask(self.work, "Finish", message, answers)

    def _finish(self, keys: list[int], suggested: list[StoredSegment], accept: bool) -> None:
        track, names = self.session.track, self._names(keys)

        def change(draft: Draft) -> None:
            if accept:
                draft.accept(suggested)
            elif self.session.kind != BLOCKS:  # A find whose border was moved is stored.
                for segment in (one for one in suggested if not one.is_automatic):
                    borders.delete(draft, segment)
            draft.set_fully_marked(keys, track, True)

        if self.session.apply(f"Finish {names}", change):
            accepted = f", with {counted(len(suggested), 'suggestion')} accepted"
            self.session.message.emit(f"Finished {names}{accepted * bool(accept and suggested)}.")
            if self._queue.stage and self.session.recording in keys:
                self._queue.go_on()
            elif self._queue.stage:
                self.work.player.play()

    def _suggested(self, keys: list[int]) -> list[StoredSegment]:
        lanes = (self.session.study.lane(key, self.session.track) for key in keys)
        return [one for lane in lanes for one in lane if self.session.suggestion(one)]

    def _names(self, keys: list[int]) -> str:
        one = f"“{self.session.study.names[keys[0]]}”"
        return one if len(keys) == 1 else counted(len(keys), "recording")

    def _show_finished(self) -> None:
        finished = self.session.recording in self.session.tally.finished
        self.work.actions_by_name["fully_marked"].setChecked(finished)
