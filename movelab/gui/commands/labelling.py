"""Giving labels, freely or with guidance, and editing the list of labels."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from numpy.typing import NDArray
from PySide6.QtWidgets import QSpinBox

from movelab.core import ProjectError, counted
from movelab.gui import widgets
from movelab.gui.commands.navigation import Navigation
from movelab.gui.commands.queue import Queue
from movelab.gui.dialogs import asking
from movelab.gui.dialogs.label_search import LabelSearch
from movelab.gui.pages.tabs import Tabs
from movelab.gui.panels.label_list import all_labels
from movelab.gui.workers.worker import Job
from movelab.project import (
    BLOCKS,
    EVENTS,
    NONE_OF_THESE,
    Draft,
    Label,
    Project,
    StoredSegment,
    borders,
)


class Labelling:
    """The commands that give labels, accept suggestions and edit the list of labels."""

    def __init__(self, work: Tabs, navigation: Navigation, queue: Queue) -> None:
        self._navigation, self._queue = navigation, queue
        # During an audit, this takes each label as the answer.
        self.answer_audit: Callable[[StoredSegment, str], bool] = lambda *_: False
        self.work, self.session, self.updater = work, work.session, work.updater
        self.guided: bool = False

    def give(self, name: str | None, segments: list[StoredSegment] | None = None) -> None:
        """Label what the page has selected, making the label if it is new. None clears.

        This also ends an action that is being marked. Between events, it marks one at the cursor.
        """
        page, session, track = self.work.page, self.session, self.session.track
        if name is not None and not segments and (rows := self._rows_to_mark()):
            self._mark(*rows, name)
            return
        if not (segments := segments or page.targets()):
            session.message.emit("Select a segment first.")
            return
        if name is not None and self.answer_audit(segments[0], name):
            return
        # An action that the user has just drawn stays selected, for its borders.
        first = segments[0]
        blocks = session.kind == BLOCKS
        drawn = first.start_set and first.stop_set if blocks else not session.suggestion(first)

        def change(draft: Draft) -> None:
            label = None if name is None else draft.label_named(track, name).id
            session.set_label(draft, segments, label)

        many = f" {len(segments):,} segments" if len(segments) > 1 else ""
        title = "Clear the label" if name is None else f"Label{many} as “{name}”"
        if session.apply(title, change) and name is not None:
            page.after_labelling()
            self._move_on(stay=drawn)

    def mark_event(self) -> None:
        """Ask for a label, and mark an event at the cursor. Its track is made if need be."""
        session, row, tracks = self.session, self.work.player.row, self.session.study.tracks
        known = [key for key in (session.track, *tracks) if tracks[key].kind == EVENTS]
        taken = {one.name.casefold() for one in tracks.values()}
        free = next(n for i in count(1) if (n := "events" + f" {i}" * (i > 1)) not in taken)

        def mark(name: str) -> None:
            if known or session.apply("Add a track", Draft.track_named, free, EVENTS):
                session.show_track(known[0] if known else session.study.track_named(free).id)
                self._mark(row, row, name)

        self._ask_for_name(mark, all_labels(session.study, known[0]) if known else [])

    def _rows_to_mark(self) -> tuple[int, int] | None:
        """Return the start and the stop of what a label's key would mark now, if anything."""
        row, on_label_page = self.work.player.row, self.work.page is self.work.label
        if on_label_page and self.session.kind == EVENTS and self.session.segment is None:
            return row, row
        return self.work.label.marker.take() if on_label_page else None

    def _mark(self, start: int, stop: int, name: str) -> None:
        recording, track, drawn = self.session.recording, self.session.track, []

        def change(draft: Draft) -> None:
            label = draft.label_named(track, name).id
            drawn.append(borders.draw(draft, recording or 0, track, start, stop, label))

        if recording is not None and self.session.apply(f"Mark “{name}”", change):
            self.session.select(self.session.study.segment_by_id.get(drawn[0].id))
            self._move_on(stay=True)

    def give_number(self, index: int) -> None:
        """Give the label at this place (from 0) in the list."""
        labels = self.session.study.classes(self.session.track)
        if index < len(labels):
            self.give(labels[index].name)
        else:
            self.session.message.emit("That key has no label yet. Press L and type a name.")

    def find(self) -> None:
        """Let the user type a label's name, and give that label."""
        labels = all_labels(self.session.study, self.session.track)
        # Taken now, since playback or the mouse may move on while the name is typed.
        if rows := self._rows_to_mark():
            self._ask_for_name(partial(self._mark, *rows), labels)
        elif segments := self.work.page.targets():
            self._ask_for_name(lambda name: self.give(name, segments), labels)
        else:
            self.new_label()

    def _ask_for_name(self, chosen: Callable[[str], object], labels: list[Label]) -> None:
        if not self.work.player.looping:
            self.work.player.play(False)
        LabelSearch(self.work, "Label as", labels, chosen)

    def accept(self) -> None:
        """Accept the suggestions of what the page has selected, if they are still current."""
        if self.work.label.video.finish_offset(keep=True):  # Enter belongs to that mode.
            return
        if self._queue.waiting:
            self._queue.confirm()
            return
        session, selected = self.session, self.session.segment
        targets = self.work.page.targets()
        seen = [(s, suggestion.label) for s in targets if (suggestion := session.suggestion(s))]
        if not seen:
            if self._queue.stage and selected and selected.label:
                self._queue.after_answer()
            return

        def change(draft: Draft) -> None:
            if not session.accept(draft, seen):
                raise ProjectError("That suggestion has just changed. Look at the new one.")

        def now() -> None:
            stayed = session.segment == selected
            if session.apply(f"Accept {counted(len(seen), 'suggestion')}", change) and stayed:
                self._move_on()

        self.updater.with_current_suggestions(now)

    def reject_or_delete(self) -> None:
        """Reject the selected suggestion and move on. Any other segment is deleted."""
        if (segment := self.session.segment) is None:
            self.session.message.emit("Select a segment first.")
            return
        # Outside the queue, Del removes a block, and not only its name.
        blocks, outside = self.session.kind == BLOCKS, self.session.is_outside_lane(segment)
        suggested = self.session.suggestion(segment) and (self._queue.stage or not blocks)
        if outside and not suggested:  # A block of the guide.
            self.give(NONE_OF_THESE)
            return

        def change(draft: Draft) -> None:
            if outside or (blocks and suggested):
                draft.reject([segment])
            else:
                borders.delete(draft, segment)

        if self.session.apply("Reject a suggestion" if suggested else "Delete a segment", change):
            if not blocks:
                self.session.select(None)
            self._move_on(stay=not suggested)

    def accept_above(self) -> None:
        """Ask for a confidence, and accept all suggestions that reach it."""
        track = self.session.track
        _, rows = self.session.study.suggested_columns(track)
        lowest = QSpinBox(minimum=0, maximum=100, value=90, suffix="%")

        def chosen() -> NDArray[Any]:
            return rows[rows["confidence"].astype(float) >= lowest.value() / 100]

        def accept() -> None:
            seen = chosen()[["segment", "label"]].tolist()
            job = Job("Accepting", Project.accept_these, (track, seen), must_finish=True)
            job.done = partial(done, len(seen))
            self.updater.worker.submit(job)

        def done(seen: int, accepted: int) -> None:
            changed = seen - accepted
            left = f" {changed:,} had a label or another suggestion already." if changed else ""
            self.session.message.emit(f"Accepted {counted(accepted, 'suggestion')}.{left}")
            self.work.refresh_review()

        total = counted(len(rows), "suggestion")
        number = widgets.live_text(lowest, lambda: f"{len(chosen()):,} of {total}")
        content = widgets.row("Confidence of at least", lowest, number, widgets.STRETCH)
        asking.ask(self.work, "Accept suggestions", content, {"Accept": accept})

    def guide(self, on: bool) -> None:
        """Start or stop leading the user to the segment whose label would help most."""
        self.guided = on
        self.work.actions_by_name["guided"].setChecked(on)
        if on:
            self._queue.stop()
            self.work.show_named("label")
        self.updater.when_fresh(self._go_to_advised if on else None)

    def new_label(self) -> None:
        """Ask for a name, and add that label."""
        add = self.session.editor("Add a label", Draft.label_named, self.session.track)
        asking.line(self.work, "New label", "Name", "", add)

    def rename_label(self) -> None:
        """Ask for a label and its new name."""

        def ask(label: Label) -> None:
            done = self.session.editor("Rename a label", Draft.rename_label, label.id)
            prompt = f"A new name for “{label.name}”"
            asking.line(self.work, "Rename", prompt, label.name, done)

        self._with_label("Rename which label?", ask)

    def recolour_label(self) -> None:
        """Ask for a label and its new colour."""

        def ask(label: Label) -> None:
            done = self.session.editor("Recolour a label", Draft.recolour_label, label.id)
            asking.colour(self.work, label.colour, done)

        self._with_label("Recolour which label?", ask)

    def merge_label(self) -> None:
        """Ask for two labels, and give the second to all segments of the first."""

        def ask(label: Label) -> None:
            def merge(heir: Label) -> None:
                title = f"Merge “{label.name}” into “{heir.name}”"
                self.session.apply(title, Draft.delete_label, label.id, heir.id)

            self._pick(f"Merge “{label.name}” into…", merge, without=label)

        self._with_label("Merge which label?", ask)

    def delete_label(self) -> None:
        """Ask for a label, and remove it from the list and from its segments."""

        def ask(label: Label) -> None:
            title = f"Delete “{label.name}”"
            delete = partial(self.session.apply, title, Draft.delete_label, label.id)
            used = counted(self.session.tally.labels[label.id], "segment")
            message = f"{title}, and take it off {used}? Undo brings it back."
            asking.ask(self.work, "Delete a label", message, {"Delete": delete})

        self._with_label("Delete which label?", ask)

    def _with_label(self, question: str, do: Callable[[Label], object]) -> None:
        """Act on the label highlighted in the list, or else ask for one."""
        listing = self.work.label.labels
        if (label := self.session.study.labels.get(listing.current_id() or 0)) is None:
            self._pick(question, do)
        else:
            listing.selectionModel().clear()
            do(label)

    def _pick(
        self, title: str, do: Callable[[Label], object], without: Label | None = None
    ) -> None:
        labels = {one.name: one for one in self.session.study.classes(self.session.track)}
        offered = [label for label in labels.values() if label != without]
        LabelSearch(self.work, title, offered, lambda name: do(labels[name]), may_create=False)

    def _move_on(self, stay: bool = False) -> None:
        """Go to what comes after an answer. With `stay`, only the queue or the guide does that."""
        if self.work.page is not self.work.label:
            return
        if self._queue.stage:
            self._queue.after_answer()
        elif self.guided:
            self.updater.when_fresh(self._go_to_advised)
        elif not stay:
            self._navigation.next_unlabelled()

    def _go_to_advised(self) -> None:
        if (segment := self.updater.next_segment()) is None:
            self.guide(False)
            self.session.message.emit("Every movement has a label.")
        elif self.guided and not self._queue.stage:
            self.work.open_segment(segment)
