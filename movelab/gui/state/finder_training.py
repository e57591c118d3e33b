"""Trains the finder in the background, as corrections arrive."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from movelab.gui.state.session import Session
from movelab.gui.workers.worker import Job
from movelab.project import BLOCKS, NewFinds, Project

_QUIET_MS = 2000  # Training waits this long, since more corrections often follow.


class FinderTraining(QObject):
    """Keeps the finds of a track of actions or events up to date, in a process of its own.

    `played` and `in_view` return the ids of finds that the user has seen. They stay as they are.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.worker = session.new_worker()
        self.played: Callable[[], list[int]] = list
        self.in_view: Callable[[], list[int]] = list
        self._last: NewFinds | None = None
        self._asked: tuple[int, int] | None = None
        # Only a change of the marks starts a search, and never opening or adding recordings.
        study = session.study
        searched = (
            key for key in study.tracks if key in study.suggestions and study.kind(key) != BLOCKS
        )
        self._marks = {track: study.label_fingerprint(track) for track in searched}
        self._timer = QTimer(self, interval=_QUIET_MS, singleShot=True)
        self._timer.timeout.connect(self._train)
        session.changed.connect(self.follow)
        session.closing.connect(self._timer.stop)
        self.worker.busy_changed.connect(self.follow)

    @property
    def busy(self) -> bool:
        """Whether training is running or about to start."""
        return self.worker.running is not None or self._timer.isActive()

    def follow(self) -> None:
        """Train soon, if anything has been edited since the last time."""
        if not self.busy and self._is_due():
            self._timer.start()

    def renew_in_view(self) -> None:
        """Give the finds in view what the last training found there, if that is still current."""
        new, self._last, track = self._last, None, self.session.track
        basis = self.session.study.label_fingerprint(track)
        if new is not None and (new.track, new.made.basis) == (track, basis):
            self.worker.submit(Job("Finding", Project.save_finds, (new, self.played())))

    def _is_due(self) -> bool:
        session, study = self.session, self.session.study
        taught = session.tally.labelled or study.tracks[session.track].teacher
        # An audit must see the result that it began with.
        audited = any(a.track == session.track and a.errors is None for a in study.audits.values())
        if session.kind == BLOCKS or not taught or audited or session.hides_suggestions:
            return False
        return bool(session.tally.unfinished) and self._asked != (study.revision, session.track)

    def _train(self) -> None:
        def save(new: NewFinds | None) -> None:
            if new is not None:
                self._last, keep = new, [*self.played(), *self.in_view()]
                self.worker.submit(Job("Finding", Project.save_finds, (new, keep)))

        if self.worker.running is not None or not self._is_due():
            return
        study, track = self.session.study, self.session.track
        self._asked = study.revision, track
        if self._marks.get(track) != (marks := study.label_fingerprint(track)):
            self._marks[track] = marks
            job = Job("Finding", Project.train_finder, (self.session.track_name,), done=save)
            self.worker.submit(job)
