"""The audit: random blocks or stretches of time, labelled blind on the Label page."""

import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox

from movelab.core import ProjectError, counted
from movelab.gui import widgets
from movelab.gui.commands.labelling import Labelling
from movelab.gui.commands.next_step import NextStep
from movelab.gui.dialogs import asking
from movelab.gui.pages.tabs import Tabs
from movelab.learning.evaluation.error_bound import error_bound
from movelab.project import BLOCKS, EVENTS, Audit, Draft, Project, StoredSegment
from movelab.project.front_end import audit_stretches, audits

_OF_BLOCKS = (
    "You label a random sample without seeing its suggestions. From how often you disagree, "
    "movelab states an exact bound on the error rate of all that is suggested or accepted."
)
_OF_TIME = (
    "You mark random stretches of time without seeing the result. From where you disagree, "
    "movelab bounds the wrong and the missed in all recordings. Your marks then correct the result."
)
_REPEATED = (
    "The result and the size are fixed now. Each further audit of this track needs a larger sample "
    "for the same bound, since trying again could otherwise find a good result by luck."
)


class Auditing:
    """The commands that start, pause, resume and report an audit.

    `question` is what the bar asks, or None while no audit is going on.
    """

    def __init__(self, work: Tabs, labelling: Labelling) -> None:
        self._labelling = labelling
        labelling.answer_audit = self.answer
        self.work, self.session = work, work.session
        self._track = self.session.track
        self.question: NextStep | None = None

    @property
    def _audit(self) -> Audit | None:
        return audits.latest_audit(self.session.study, self._track)

    def _is_open(self) -> bool:
        """Turn to the audit of the track that is shown, and return whether it is open."""
        track = self.session.track
        self._track = self.session.study.audit_tracks.get(track, track)
        return self._audit is not None and self._audit.errors is None

    def begin(self) -> None:
        """Resume an unfinished audit, or set up a new one."""
        if self._is_open():
            self.go_on()
        else:
            self.work.updater.with_current_suggestions(self._set_up)

    def end(self) -> None:
        """Finish an open audit, also one that has questions left, and show its result."""

        def done(_: None) -> None:
            self.session.show_track(self._track)
            self._report()

        if not self._is_open():
            self.session.message.emit("No audit is open.")
            return
        self.pause()
        self.session.in_bulk(lambda project: self._on(project).end(), done)

    def _on(self, project: Project) -> audits.TrackAudit:
        return project.audit(self.session.study.tracks[self._track].name)

    def _set_up(self) -> None:
        study, store = self.session.study, self.session.project.store
        blocks = self.session.kind == BLOCKS
        if not audits.to_audit(study, self._track, 0):
            nothing = "There is nothing to audit yet."
            self._report() if self._audit else self.session.message.emit(nothing)
            return
        size, lowest = QSpinBox(minimum=1), QSpinBox(maximum=100, suffix="%")
        of, effort = widgets.text(), widgets.text(role="muted")

        def show_effort() -> None:
            count = max(len(audits.to_audit(study, self._track, lowest.value() / 100)), 1)
            seconds, stretches = audit_stretches.all_stretches(study, count)
            size.setMaximum(total := count if blocks else len(stretches))
            of.setText(f"of {total:,} {'segments' if blocks else 'stretches'}")
            bound = error_bound(total, size.value(), 0, audits.next_attempt(store, self._track))
            best = f"With no disagreement, the bound will be {bound:.1%}."
            length = (
                f"Each lasts about {seconds:.0f} s, and together {size.value() * seconds:,.0f} s."
            )
            effort.setText(best if blocks else length)

        def start() -> None:
            try:
                audits.start_audit(store, self._track, size.value(), lowest.value() / 100)
            except ProjectError as error:
                self.session.failed.emit(error)
            else:
                self.session.sync()
                self.go_on()

        show_effort()
        size.valueChanged.connect(show_effort)
        lowest.valueChanged.connect(show_effort)
        size.setValue(min(audits.USUAL_SIZE, size.maximum() // 2))
        content = widgets.column(
            _OF_BLOCKS if blocks else _OF_TIME,
            widgets.note(_REPEATED),
            widgets.row("Sample", size, of, widgets.STRETCH),
            widgets.row("Leave out suggestions less sure than", lowest, widgets.STRETCH),
            effort,
            spacing=10,
        )
        last = {"Show the last result": self._report} if self._audit else {}
        asking.ask(self.work, "Audit", content, {"Start": start, **last})
        size.selectAll()

    def answer(self, segment: StoredSegment, name: str) -> bool:
        """Take a label as the answer, if an audit of segments is going on."""
        if not self.session.blind or self._audit is None or self._audit.of_time:
            return False

        def change(draft: Draft) -> None:
            draft.set_label([segment], draft.label_named(segment.track, name).id)

        if self.session.apply(f"Label as “{name}”", change):
            self.go_on()
        return True

    def close_stretch(self) -> None:
        """Say that all is marked in the stretch that is shown."""
        audit, stretch = self._audit, self.work.player.stretch
        if audit is None or stretch is None:
            return
        left = audit_stretches.drawn_stretches(self.session.study, audit, marked=False)
        if self.work.player.held:
            self.session.message.emit("End the action that you began, with its label's key.")
        elif not left or stretch[0] != self.session.recording:
            self.work.player.stretch = None
            self.go_on()
        elif self.session.apply(
            "Finish a stretch", lambda draft: audit_stretches.close_stretch(draft, audit, left[0])
        ):
            self.go_on()

    def go_on(self) -> None:
        """Show the next question, or the result once all are answered."""
        audit, study = self._audit, self.session.study
        if audit is None or audit.errors is not None:  # It is finished, or was undone.
            self.pause()
            self.session.show_track(self._track)
            return
        if audit.of_time and (left := audit_stretches.drawn_stretches(study, audit, marked=False)):
            size = len(audit.plan["drawn"])
            word = "event" if study.kind(audit.track) == EVENTS else "action"
            ask = f"mark each {word} that touches the clear stretch, also beyond its ends."
            self._ask(f"{size - len(left) + 1} of {size}: {ask}", "All are marked  ⏎", "accept")
            rows = audit_stretches.rows_to_mark(study, audit, left[0])
            self._show_stretch(audit.plan["track"], left[0].recording, *rows)
        elif segments := audits.unanswered(study, audit):
            size = len(json.loads(audit.sample))
            self._ask(
                f"{size - len(segments) + 1} of {size}: what is this movement?", "Pause", "escape"
            )
            self.work.open_segment(segments[0])
        else:
            self.end()

    def _ask(self, question: str, button: str, action: str) -> None:
        text = f"Audit, {question} Suggestions are hidden. Esc pauses."
        self.question = NextStep(text, button, action)
        self._labelling.guide(False)
        self.work.show_named("label")
        self.work.set_blind(True)
        self.work.step_changed.emit()

    def _show_stretch(self, track: int, recording: int, start: int, stop: int) -> None:
        session, player = self.session, self.work.player
        if (session.track, player.stretch) != (track, (recording, start, stop)):
            session.recording, player.stretch = recording, (recording, start, stop)
            session.show_track(track)
            self.work.label.timeline.show_rows(start - (stop - start), 3 * (stop - start))
            player.loop(False)
            player.seek(start)
            player.play()

    def pause(self) -> None:
        """Leave the audit for now. The suggestions of its blocks stay hidden."""
        if self.session.blind:
            self.work.label.marker.cancel()
            self.work.player.play(False)
            self.work.player.stretch = self.question = None
            self.work.set_blind(False)

    def _report(self) -> None:
        def accept() -> None:
            def done(count: int) -> None:
                self.session.message.emit(f"Accepted {counted(count, 'suggestion')}.")
                self.work.refresh_review()

            self.session.in_bulk(lambda project: self._on(project).accept(), done)

        sentence = self._on(self.session.project).result.sentence
        words = widgets.text(sentence, wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        note = "Training changes the suggestions. To export those that were audited, accept them."
        title = "Accept them" if self.session.kind == BLOCKS else "Accept them, and finish"
        copy = widgets.button("Copy the sentence", lambda: asking.copy(sentence), role="link")
        copy.setAutoDefault(False)
        content = widgets.column(words, widgets.row(copy, widgets.STRETCH), widgets.note(note))
        # The user has just pressed Enter many times, and one more must accept nothing.
        asking.ask(self.work, "Audit result", content, {title: accept}, "Close", careful=True)
