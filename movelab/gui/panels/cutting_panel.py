"""How the track is segmented, with a live preview on the timeline."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QSlider, QWidget
from typing_extensions import override

from movelab.core import Progress, ReadError, counted
from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.gui.views.timeline import Timeline
from movelab.gui.workers.worker import Job
from movelab.kinematics.signals.drivers import DRIVERS, POINT, driver_title
from movelab.project import (
    BLOCKS,
    Cutting,
    Project,
    StoredSegment,
    substitute_lines,
    summed_up_errors,
)
from movelab.project.front_end import cache, cutter, lanes, substitute_note
from movelab.segmentation import METHODS, UNITS, Cutter, Fit, Settings

_NOTCHES = 20
_FOR_ACTIONS = "“Apply here” changes the guide. “Apply to all” makes this a track of blocks again."


class CuttingPanel(QWidget):
    """The driver, method, unit and slider. Nothing changes until the user applies them."""

    def __init__(self, timeline: Timeline, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.timeline, self.session, self.player = timeline, timeline.session, timeline.player
        self.driver = widgets.choice(
            "What is followed; it holds for the whole track", self._preview
        )
        self.method = widgets.choice("The segmentation method", self._preview)
        self.unit = widgets.choice("What one segment is", self._preview)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-_NOTCHES, _NOTCHES)
        self.slider.setAccessibleName("Finer or coarser")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._preview)
        self.summary = widgets.note()
        self._stored: tuple[object, ...] = ()
        self._habits = Settings()
        self._note = ""
        self._cutter: tuple[object, Cutter] | None = None
        self._previewer = self.session.new_background()
        self._lay_out(actions)
        self.session.changed.connect(self._show_stored)
        self.player.load_finished.connect(self._show_stored)

    def _lay_out(self, actions: Mapping[str, QAction]) -> None:
        form = widgets.form({"Follow": self.driver, "Method": self.method, "Unit": self.unit})
        ends = widgets.text("Finer", "muted"), self.slider, widgets.text("Coarser", "muted")
        here = widgets.action_button(actions["cut_here"], "Apply here")
        everywhere = widgets.action_button(actions["cut_all"], "Apply to all")
        promise = "Labels, and borders that you set, always stay."
        keys = "Drag a border, or: S splits, M merges, I and O set start and stop, C confirms."
        self.setLayout(
            widgets.column(
                *(form, widgets.row(*ends), self.summary, widgets.row(here, everywhere)),
                widgets.note(promise),
                widgets.text("\nCorrections", "heading"),
                widgets.action_button(actions["doubtful"], "Most doubtful border"),
                widgets.action_button(actions["learn_cuts"], "Learn from my corrections"),
                widgets.note(keys),
                widgets.STRETCH,
                spacing=8,
            )
        )

    @property
    def wanted(self) -> Cutting:
        """What the controls show."""
        settings = replace(self._habits, coarseness=self.slider.value() / _NOTCHES)
        return Cutting(self.method.currentData(), self.unit.currentData(), settings)

    def apply(self, everywhere: bool) -> None:
        """Segment the shown recording, or all, as the controls say."""
        session, way, driver = self.session, self.wanted, self.driver.currentData()
        if session.recording is None:
            return
        if not everywhere and driver != session.study.tracks[session.track].driver:
            message = f"All recordings of a track follow the same thing: “{driver_title(driver)}”."
            asking.ask(self, "Segment", message, {"Apply to all": partial(self.apply, True)})
            return
        names = None if everywhere else [session.study.names[session.recording]]
        self.segment(way.method, way.unit, settings=way.settings, driver=driver, recordings=names)

    def segment(self, *arguments: str, **options: object) -> None:
        """Call `Project.segment` for the shown track, in a worker."""

        def done(result: tuple[list[ReadError], list[str]]) -> None:
            unread, substitutes = result
            self._stored = ()
            self._show_stored()
            self.session.message.emit(f"Now {counted(self.session.tally.movements, 'movement')}.")
            if unread:
                message = "These recordings were left as they are."
                asking.tell(self, "Not segmented", message, summed_up_errors(unread))
            elif substitutes:
                asking.tell(
                    self, "Segmented", "Some recordings follow something else.", substitutes
                )

        options = {"track": self.session.track_name} | options
        self.session.chores.submit(Job("Segmenting", _segment, arguments, options, done))

    def learn(self) -> None:
        """Fit the settings to the user's corrections, and offer to apply them."""

        def done(fit: Fit) -> None:
            message = (
                f"The automatic cuts agree with your corrections {fit.before:.0%} now, "
                f"and {fit.after:.0%} with the fitted settings. They carry over best when you "
                "have corrected recordings of several people."
            )
            answers = {"Apply to the rest": partial(self.segment, settings=fit.settings)}
            asking.ask(self, "Learn from corrections", message, answers)

        job = Job("Fitting", Project.fit_segmentation, (self.session.track_name,), done=done)
        self.session.chores.submit(job)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._preview()

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self._stored = ()
        self._show_stored()

    def _show_stored(self) -> None:
        session, loaded = self.session, self.player.loaded
        driver = session.study.tracks[session.track].driver
        way = session.study.cutting(session.recording or 0, session.track)
        stored = session.recording, session.track, driver, way, loaded
        if stored != self._stored:
            self._stored, self._habits = stored, way.settings
            names = [*(loaded.recording.point_names if loaded else ())]
            points = [*(POINT + name for name in names), driver]
            drivers = dict.fromkeys([*DRIVERS, *points])
            widgets.fill(self.driver, ((driver_title(key), key) for key in drivers), driver)
            widgets.fill(self.method, ((m.title, key) for key, m in METHODS.items()), way.method)
            widgets.fill(self.unit, ((u.title, key) for key, u in UNITS.items()), way.unit)
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(way.settings.coarseness * _NOTCHES))
        self._preview()

    def _is_stored(self, way: Cutting, driver: str) -> bool:
        stored = self.session.study.cutting(self.session.recording or 0, self.session.track)
        notch = round(stored.settings.coarseness * _NOTCHES)
        now = way.method, way.unit, self.slider.value(), driver
        return now == (stored.method, stored.unit, notch, self._stored[2])

    def _preview(self) -> None:
        study, stored, lane = self.session.study, self.session.stored_recording, self.session.lane
        if stored is None or self.player.loaded is None or not self.isVisible():
            self._previewer.drop()
            self.player.curves.show_driver(None)
            self._show_preview(None)
            return
        way, driver = self.wanted, self.driver.currentData()
        self.player.curves.show_driver(driver)
        track = self.session.track
        key = stored.content_hash, study.body_basis(stored.id, track), driver, way.method
        blank = StoredSegment(lanes.NEW, stored.id, self.session.track, 0, stored.frames)
        unchanged = self._is_stored(way, driver)

        def cut(progress: Progress) -> list[StoredSegment] | None:
            # Made ready even while nothing differs, so that the slider's first move is quick.
            if self._cutter is None or self._cutter[0] != key:
                self._note = substitute_note(
                    study.load(stored.id), study.body(stored.id, track), driver
                )
                self._cutter = key, cutter(study, stored.id, driver, way.method, progress, track)
                cache.release()  # The cutter has its own copy of the one path that it needs.
            if unchanged:
                return None
            return lanes.recut(
                lane, self._cutter[1].cut(way.unit, way.settings), blank, stored.rate
            )

        self._previewer.request(cut, self._show_preview)

    def _show_preview(self, segments: list[StoredSegment] | None) -> None:
        self.timeline.preview(segments)
        if self.isVisible():
            now = counted(sum(not segment.rest for segment in self.session.lane), "movement")
            then = (
                ""
                if segments is None
                else f"; {sum(not s.rest for s in segments):,} in the preview"
            )
            summary = f"{now} here{then}." if self.session.kind == BLOCKS else _FOR_ACTIONS
            self.summary.setText(f"{summary} {self._note}".strip())


def _segment(
    project: Project, *arguments: str, track: str, driver: str | None = None, **options: Any
) -> tuple[list[ReadError], list[str]]:
    """Return the errors of `Project.segment`, and lines on those that lack a new driver."""
    before = project.study.track_named(track)
    unread = project.segment(*arguments, track=track, driver=driver, **options)
    is_new = driver not in (None, before.driver)
    return unread, substitute_lines(project.study, before.id) if is_new else []
