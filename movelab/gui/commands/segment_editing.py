"""Editing segments and tracks by key, and undoing any edit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from movelab.core import counted
from movelab.gui import widgets
from movelab.gui.commands.auditing import Auditing
from movelab.gui.commands.labelling import Labelling
from movelab.gui.dialogs import asking
from movelab.gui.pages.tabs import Tabs
from movelab.gui.views.timeline.snapping import nearer_side, next_likely_row
from movelab.project import (
    ACCEPTED,
    ACTIONS,
    BLOCKS,
    EVENTS,
    Draft,
    Rejection,
    StoredRecording,
    StoredSegment,
    Study,
    borders,
)
from movelab.project.front_end import Step

_KINDS = {
    "Blocks, which movelab cuts and names": BLOCKS,
    "Actions, which are found from your examples": ACTIONS,
    "Events: instants, such as a foot strike": EVENTS,
}


class Editing:
    """The commands that change segments and tracks, and undo and redo."""

    def __init__(self, work: Tabs, labelling: Labelling, auditing: Auditing) -> None:
        self._labelling, self._auditing = labelling, auditing
        self.work, self.session, self.player = work, work.session, work.player

    def on_selected(self, title: str, change: Callable[[Draft, StoredSegment], object]) -> bool:
        """Make one edit to the selected segment. Return whether it was saved."""
        if (segment := self.session.segment) is None:
            self.session.message.emit("Select a segment first.")
            return False
        return self.session.edit_segment(title, segment, change)

    def border_to(self, side: borders.Side, row: int) -> None:
        """Move the selected segment's start or stop to a row."""
        self.on_selected(
            "Move a border", lambda d, segment: borders.move_border(d, segment, side, row)
        )

    def nudge(self, side: borders.Side, rows: int) -> None:
        """Move the selected segment's start or stop by this many rows."""
        if self.session.segment is not None:
            self.player.play(False)
            self.border_to(side, getattr(self.session.segment, side) + rows)
            self.player.seek(getattr(self.session.segment, side))

    def to_likely_place(self, by: int) -> None:
        """Move the border nearer to the cursor to the next (1) or previous (-1) likely place."""
        if (segment := self.session.segment) is not None:
            side = nearer_side(segment, self.player.row)
            row = getattr(segment, side)
            self.nudge(side, next_likely_row(self.player, row, by) - row)

    def split(self) -> None:
        """Split the selected segment at the cursor. Both halves of a find get its label."""
        row, is_find = self.player.row, self.session.kind != BLOCKS

        def change(draft: Draft, segment: StoredSegment) -> None:
            if is_find and (suggestion := self.session.suggestion(segment)):
                draft.set_label([segment], suggestion.label, ACCEPTED)
            borders.split(draft, segment, row)

        if self.on_selected("Split a segment", change) and self.player.pinned:
            self.session.select(
                self.session.study.segment_at(self.session.recording or 0, self.session.track, row)
            )

    def note(self) -> None:
        """Ask for the note of what the page has selected."""
        if segments := self.work.page.targets():
            done = self.session.editor("Change a note", Draft.set_note, segments)
            asking.paragraph(self.work, "Note on this segment", segments[0].note, done)
        else:
            self.recording_note()

    def recording_note(self) -> None:
        """Ask for the note of the recording that is shown."""
        if (stored := self.session.stored_recording) is not None:
            done = self.session.editor("Change a note", Draft.set_recording_note, stored.id)
            title = f"Note on {self.session.study.names[stored.id]}"
            asking.paragraph(self.work, title, stored.note, done)

    def find_actions(self) -> None:
        """Make the track one of actions, even if its examples are blocks, and find them."""
        session, title = self.session, "Switch to actions"
        if session.kind != BLOCKS or session.apply(title, Draft.set_kind, session.track, ACTIONS):
            self.work.updater.retrain()

    def merge(self, with_previous: bool = False) -> None:
        """Join the selected segment with the next one, or with the previous one."""

        def change(draft: Draft, segment: StoredSegment) -> None:
            before = [one for one in self.session.lane if one.start < segment.start]
            if not with_previous or before:
                borders.merge_with_next(draft, before[-1] if with_previous else segment)

        self.on_selected("Merge two segments", change)

    def draw(self) -> None:
        """Make a segment of one second at the cursor, or shorter if a labelled one follows."""
        stored, track, start = self.session.stored_recording, self.session.track, self.player.row
        if stored is None:
            return
        walls = (s.start for s in self.session.lane if s.label is not None and s.start > start)
        stop = min(start + max(round(stored.rate), 1), next(walls, stored.frames))
        if self.session.apply("Draw a segment", borders.draw, stored.id, track, start, stop):
            self.player.select_under_cursor()

    def new_track(self) -> None:
        """Ask for a name and a kind, and add that track."""
        name, kind = QLineEdit(), widgets.options("What the track holds", _KINDS.items())

        def done() -> None:
            if self.session.apply(
                "Add a track", Draft.track_named, name.text(), kind.currentData()
            ):
                self.session.show_track(self.session.study.track_named(name.text()).id)
                if self.session.kind == BLOCKS:
                    self.work.label.show_cutting()
                    self.session.message.emit(
                        "Choose what this track follows and its unit, then apply."
                    )

        prompt = (
            "A track has segments and labels of its own, such as those of the other hand. Its name:"
        )
        content = widgets.column(prompt, name, kind)
        asking.ask(self.work, "New track", content, {"OK": done})
        name.setFocus()

    def rename_track(self) -> None:
        """Ask for the current track's new name."""
        done = self.session.editor("Rename a track", Draft.rename_track, self.session.track)
        asking.line(self.work, "Rename the track", "Name", self.session.track_name, done)

    def delete_track(self) -> None:
        """Ask whether to delete the current track, and do it."""
        track, labels = self.session.track, counted(self.session.tally.labels.total(), "label")

        message = (
            f"Delete the track “{self.session.track_name}” with {labels}? Undo brings it back."
        )
        answers = {"Delete": partial(self.session.delete_track, track)}
        asking.ask(self.work, "Delete the track", message, answers)

    def undo_or_redo(self, back: bool) -> None:
        """Undo or redo, and show where."""

        def done(step: Step | None) -> None:
            if step is None:
                self.session.message.emit(f"There is nothing to {'undo' if back else 'redo'}.")
            else:
                self._show(step, "Undone" if back else "Redone")

        self.session.undo_or_redo(back, done)

    def _show(self, step: Step, verb: str) -> None:
        study = self.session.study
        rows = [change.after or change.before for change in step.changes]
        places = [row for row in rows if isinstance(row, StoredSegment | Rejection)]
        places = [row for row in places if row.track in study.tracks]
        touched = [row.recording for row in places]
        touched += [row.id for row in rows if isinstance(row, StoredRecording)]
        recordings = [key for key in dict.fromkeys(touched) if key in study.recordings]
        where = study.names[recordings[0]] if recordings else ""
        where = f"{len(recordings)} recordings" if len(recordings) > 1 else where
        self.session.message.emit(f"{verb}: {step.title}" + (where and f", in {where}"))
        if self.player.pinned:  # The queue must not move on from what is to be seen.
            self.player.play(False)
        if self._labelling.guided:
            self.work.updater.when_fresh(None)
        places.sort(key=lambda row: row.recording != self.session.recording)
        if segment := next(filter(None, (_segment_of(study, row) for row in places)), None):
            self.session.reveal(segment)
        elif recordings:
            self.session.show_recording(recordings[0])
        self.work.refresh_review()
        if self.session.blind:
            self._auditing.go_on()


def _segment_of(study: Study, row: StoredSegment | Rejection) -> StoredSegment | None:
    if isinstance(row, Rejection):
        return study.segment_at(row.recording, row.track, (row.start + row.stop) // 2)
    return study.segment_by_id.get(row.id)
