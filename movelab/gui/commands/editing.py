"""Editing segments and tracks by key, and undoing any edit."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from movelab.core import counted
from movelab.gui.dialogs import asking
from movelab.project import Project, borders
from movelab.project.draft import Draft, checked_name
from movelab.project.records import Source, Span
from movelab.project.store import Step

if TYPE_CHECKING:
    from movelab.gui.workspace import Workspace

_BULK_BYTES = 20_000  # Of the undo log. A larger step would stall the window.


class Editing:
    def __init__(self, work: "Workspace") -> None:
        self.work, self.session, self.player = work, work.session, work.player

    def on_selected(self, title: str, change: Callable[[Draft, Span], object]) -> bool:
        if (span := self.session.span) is None:
            self.session.said.emit("Select a segment first.")
            return False
        return self.session.apply(title, lambda draft: change(draft, span))

    def border_to(self, side: borders.Side, row: int) -> None:
        self.on_selected("Move a border", lambda d, span: borders.move_border(d, span, side, row))

    def nudge(self, side: borders.Side, rows: int) -> None:
        if self.session.span is not None:
            self.player.play(False)
            self.border_to(side, getattr(self.session.span, side) + rows)
            self.player.seek(getattr(self.session.span, side))

    def split(self) -> None:
        row = self.player.row
        self.on_selected("Split a segment", lambda draft, span: borders.split(draft, span, row))

    def merge(self, with_previous: bool = False) -> None:
        def change(draft: Draft, span: Span) -> None:
            before = [one for one in self.session.lane if one.start < span.start]
            if not with_previous or before:
                borders.merge_with_next(draft, before[-1] if with_previous else span)

        self.on_selected("Merge two segments", change)

    def draw(self) -> None:
        """A second from the cursor, or less where a labelled segment follows."""
        source, track, start = self.session.source, self.session.track, self.player.row
        if source is None:
            return
        walls = (s.start for s in self.session.lane if s.label is not None and s.start > start)
        stop = min(start + max(round(source.rate), 1), next(walls, source.frames))
        if self.session.apply(
            "Draw a segment", lambda d: borders.draw(d, source.id, track, start, stop)
        ):
            self.player.select_under_cursor()

    def new_track(self) -> None:
        def done(name: str) -> None:
            if self.session.apply("Add a track", lambda draft: draft.track_named(name)):
                self.session.show_track(
                    self.session.study.track_named(checked_name(name, "track")).id
                )
                self.work.label.show_cutting()
                self.session.said.emit("Choose what this track follows and its unit, then apply.")

        prompt = "A track has segments and labels of its own: say, for the other hand. Its name:"
        asking.line(self.work, "New track", prompt, "", done)

    def rename_track(self) -> None:
        def done(name: str) -> None:
            self.session.apply("Rename a track", lambda d: d.rename_track(self.session.track, name))

        asking.line(self.work, "Rename the track", "Name", self.session.track_name, done)

    def delete_track(self) -> None:
        track, labels = self.session.track, counted(self.session.tally.labels.total(), "label")

        def delete(project: Project) -> None:
            with project.edit("Delete a track") as draft:
                draft.delete_track(track)

        message = (
            f"Delete the track “{self.session.track_name}” with {labels}? Undo brings it back."
        )
        answers = {"Delete": lambda: self.session.in_bulk(delete, lambda _: None), "Cancel": None}
        asking.tell(self.work, "Delete the track", message, (), answers)

    def travel(self, back: bool) -> None:
        """Undo or redo, and show where."""

        def go(project: Project) -> Step | None:
            return project.store.undo() if back else project.store.redo()

        def done(step: Step | None) -> None:
            self.session.sync()
            if step is None:
                self.session.said.emit(f"There is nothing to {'undo' if back else 'redo'}.")
            else:
                self._show(step, "Undone" if back else "Redone")

        logged = self.session.project.store.next_step(back)
        if logged is not None and logged.bytes > _BULK_BYTES:
            self.session.in_bulk(go, done)
        else:
            done(go(self.session.project))

    def _show(self, step: Step, verb: str) -> None:
        study = self.session.study
        rows = [change.after or change.before for change in step.changes]
        spans = [row for row in rows if isinstance(row, Span) and row.track in study.tracks]
        touched = [span.recording for span in spans] + [r.id for r in rows if isinstance(r, Source)]
        recordings = [key for key in dict.fromkeys(touched) if key in study.sources]
        where = study.names[recordings[0]] if recordings else ""
        where = f"{len(recordings)} recordings" if len(recordings) > 1 else where
        self.session.said.emit(f"{verb}: {step.title}" + (where and f", in {where}"))
        if self.work.labelling.guided:
            self.work.advisor.when_fresh(None)
        shown = [span for span in spans if span.recording == self.session.recording] or spans
        if span := next(filter(None, (study.span_by_id.get(one.id) for one in shown)), None):
            self.session.reveal(span)
        elif recordings:
            self.session.show_recording(recordings[0])
        self.work.refresh_review()
        if self.session.blind:
            self.work.auditing.go_on()
