"""An open project's pages and commands, wired together."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction

from movelab.gui.commands.annotating import Annotating
from movelab.gui.commands.auditing import Auditing
from movelab.gui.commands.comparing import ComparingCommands
from movelab.gui.commands.figures import FigureCommands
from movelab.gui.commands.finishing import Finishing
from movelab.gui.commands.label_files import LabelFiles
from movelab.gui.commands.labelling import Labelling
from movelab.gui.commands.navigation import Navigation
from movelab.gui.commands.next_step import is_whole_body, next_step
from movelab.gui.commands.queue import Queue
from movelab.gui.commands.recording_files import RecordingFiles
from movelab.gui.commands.segment_editing import Editing
from movelab.gui.pages.tabs import Tabs
from movelab.project import Project

_PLACE_SAVED_AFTER_MS = 2000


class Workspace(Tabs):
    """The pages of one open project, with the commands that act on them."""

    def __init__(self, project: Project, actions: Mapping[str, QAction]) -> None:
        super().__init__(project, actions)
        self.queue = Queue(self)
        self.navigation = Navigation(self, self.queue)
        self.labelling = Labelling(self, self.navigation, self.queue)
        self.auditing = Auditing(self, self.labelling)
        self.editing = Editing(self, self.labelling, self.auditing)
        self.label_files = LabelFiles(self)
        self.recording_files = RecordingFiles(self, self.label_files)
        self.figure_commands = FigureCommands(self)
        self.finishing = Finishing(self, self.queue)
        self.annotating = Annotating(self)
        self.comparing = ComparingCommands(self)
        self._mode = self.mode
        self._is_demo: bool = self.session.preference("demo", False)
        self._place_timer = QTimer(self, interval=_PLACE_SAVED_AFTER_MS, singleShot=True)
        self._place_timer.timeout.connect(self._save_place_when_idle)
        self.session.moved.connect(self._place_timer.start)
        self.tabs.currentChanged.connect(self._on_tab)
        self.label.recordings.warning_clicked.connect(self.recording_files.read_warnings)
        for listing in self.label.labels, self.map.labels:
            listing.given.connect(self.labelling.give)
        training = self.updater.training
        training.played, training.in_view = self.queue.seen, lambda: self.page.finds_in_view()
        state = self.session.changed, self.updater.updated, training.worker.busy_changed
        self.session.chores.busy_changed.connect(self.refresh_step)
        for signal in *state, self.step_changed, self.offer.toggled, actions["guided"].toggled:
            signal.connect(self.refresh_step)

    def start(self) -> None:
        """Go to where the user left off, and begin the work in the background."""
        session, place = self.session, self.session.preference("place")
        if place is not None and place["recording"] in session.study.recordings:
            session.recording = place["recording"]
            session.show_track(place["track"])
            session.select(session.study.segment_by_id.get(place["span"]))
        self.player.load()
        session.revealed.emit()
        if place is not None:
            self.player.seek(place["row"])
            self.show_named(place["page"])
        elif self._is_demo and not is_whole_body(session):  # An action is longer than a block.
            self.player.loop()
        self.page.setFocus()
        self.refresh_step()
        self.updater.refresh()
        self.updater.training.follow()
        self.recording_files.check_recordings()
        session.back_up()

    def shut(self) -> None:
        """Stop all work, remember the user's place, and close the project."""
        self._place_timer.stop()
        self.player.play(False)
        self.labelling.guide(False)
        self._save_place()
        self.session.close()

    @property
    def mode(self) -> str:
        """What decides the keys beside the page: the track's kind, or "settling"."""
        return "settling" if self.session.settling else self.session.kind

    def escape(self) -> bool:
        """Leave the innermost mode, and say whether there was one."""
        if self.session.blind:
            if not self.label.marker.cancel():
                self.auditing.pause()
        elif self.labelling.guided:
            self.labelling.guide(False)
        else:
            return self.page.escape() or self.queue.stop()
        return True

    def _on_tab(self, index: int) -> None:
        if self.stack.widget(index) is not self.label:
            self.queue.stop()
            self.player.play(False)
            self.labelling.guide(False)
        self.stack.setCurrentIndex(index)
        self.page.setFocus()
        self.refresh_step()
        self._place_timer.start()
        self.page_changed.emit()

    def refresh_step(self) -> None:
        """Say what is to be done next."""
        actions = self.actions_by_name
        if self.queue.stage and self.labelling.guided:
            self.labelling.guide(False)
        actions["queue"].setChecked(self.queue.stage is not None)
        actions["by_label"].setChecked(self.queue.by_label)
        # While the queue waits, Enter is for all that played, and not for the card's suggestion.
        self.label.card.accept.setEnabled(not self.queue.waiting)
        step = (
            self.auditing.question
            or self.comparing.walk.question()
            or next_step(
                self.updater, self.queue, self.page_name, self._is_demo, self.labelling.guided
            )
        )
        # An offer that is too long for half of the row gets all of it.
        long = self.offer.heightForWidth(self.width() // 2) > self.offer.minimumHeight()
        text = "" if long and not self.offer.isHidden() else step.text
        self.hint.say(text, step.button, lambda: self._take_step(step.action))
        if self._mode != self.mode:
            self._mode = self.mode
            self.page_changed.emit()

    def _take_step(self, action: str) -> None:
        self.actions_by_name[action].trigger()
        self.refresh_step()

    def _save_place_when_idle(self) -> None:
        # While a job writes to the project, this would have to wait for it.
        self._save_place() if self.session.idle else self._place_timer.start()

    def _save_place(self) -> None:
        session = self.session
        where = {"recording": session.recording, "track": session.track, "page": self.page_name}
        segment = session.segment and session.segment.id
        session.remember("place", where | {"span": segment, "row": self.player.row})
