"""The Figures page: a curve's mean and standard deviation over normalised time, for each label."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox
from typing_extensions import override

from movelab.core import MovelabError
from movelab.gui import widgets
from movelab.gui.pages.figure_view import ProfileView
from movelab.gui.pages.page import Page
from movelab.gui.state.curve_choice import DRIVER_SPEED
from movelab.gui.state.measured_curves import MeasuredCurves
from movelab.gui.state.player import Player
from movelab.gui.workers import paper_jobs
from movelab.gui.workers.worker import Job
from movelab.project import EVENTS, StoredSegment
from movelab.project.front_end import FigureRequest, LabelTraces, Traces

_PANELS_AT_ONCE = 12
_ADVICE = "Each grey trace is a segment. N goes to the next outlying one, and O opens it."


class FiguresPage(Page):
    """The choice of curve and labels, above their panels."""

    def __init__(
        self, player: Player, curves: MeasuredCurves, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(player.session)
        self._player, self._curves = player, curves
        self.traces: Traces | None = None
        self._asked: object = None
        self._shown_key = ""
        self.curve = widgets.choice("The curve", self.follow, 26)
        self.labels = widgets.choice("The labels", self._show, 14)
        self.by_person, self.suggested = QCheckBox("By person"), QCheckBox("With suggestions")
        self.overlay, self.all_tracks = QCheckBox("Overlay"), QCheckBox("All tracks")
        self.own_side = QCheckBox("Own side")
        self.overlay.setToolTip("Show the labels in one panel")
        self.own_side.setToolTip("Show each label's curve on the side where it is measured")
        for box in self.by_person, self.overlay:
            box.toggled.connect(self._show)
        for box in self.suggested, self.all_tracks, self.own_side:
            box.toggled.connect(self.follow)
        self.view = ProfileView()
        self.view.pointed.connect(self._show_note)
        self.view.opened.connect(self.open_target)
        self.note = widgets.ShortenedText("muted")
        top = widgets.row(
            *(self.curve, widgets.action_button(actions["measured_curves"], "More curves…")),
            widgets.action_button(actions["measured_points"], "Measured points…"),
            widgets.STRETCH,
            widgets.action_button(actions["save_figure"], "Save…"),
            spacing=10,
        )
        boxes = self.overlay, self.by_person, self.all_tracks, self.own_side, self.suggested
        options = widgets.row(self.labels, *boxes, widgets.STRETCH, spacing=10)
        self.setLayout(widgets.column(top, options, self.view, self.note, grow=self.view))
        curves.changed.connect(self._show_new_curve)

    def request(self) -> FigureRequest:
        """Return the request for the figure that is shown."""
        study, own = self.session.study, self.session.track
        alike = [
            row.name
            for key, row in study.tracks.items()
            if key != own and (row.kind == EVENTS) == (study.kind(own) == EVENTS)
        ]
        return FigureRequest(
            self.session.track_name,
            [self.curve.currentData()],
            [one.label.name for one in self._chosen_labels()],
            self.by_person.isChecked(),
            self.suggested.isChecked(),
            with_tracks=alike if self.all_tracks.isChecked() else [],
            overlay=self.overlay.isChecked(),
            own_side=self.own_side.isChecked(),
        )

    @override
    def targets(self) -> list[StoredSegment]:
        segment = self.session.study.segment_by_id.get(self.view.marked or 0)
        return [] if segment is None else [segment]

    @override
    def enter(self) -> None:
        self._offer_curves(self.curve.currentData())
        self._asked = None  # The last job may have been cancelled.
        self.follow()

    def _offer_curves(self, current: str | None) -> None:
        titles = {name.key: name.title for name in self._player.curves.offered()}
        titles[DRIVER_SPEED] = "Speed of the measured point"
        keys = dict.fromkeys([DRIVER_SPEED, *self._curves.keys, *self._player.curves.chosen])
        widgets.fill(self.curve, [(titles.get(key, key), key) for key in keys], current)

    def _show_new_curve(self) -> None:
        self._offer_curves([DRIVER_SPEED, *self._curves.keys][-1])
        self.follow()

    @override
    def follow(self) -> None:
        session, key, suggested = self.session, self.curve.currentData(), self.suggested.isChecked()
        suggestions = id(session.study.suggestions) if suggested else None
        boxes = self.all_tracks.isChecked(), self.own_side.isChecked()
        wanted = key, session.track, session.study.revision, suggestions, boxes
        self.all_tracks.setEnabled(len(session.study.tracks) > 1)
        if not self.isVisible() or wanted == self._asked:
            return
        if self.traces is None or key != self._shown_key:
            self.traces = None
            self.view.show_message("Reading the curves…")
        self._asked, self._shown_key = wanted, key

        def done(result: Traces | MovelabError) -> None:
            if self._asked == wanted:
                self._take(result)

        request = replace(self.request(), labels=())
        session.chores.withdraw(paper_jobs.traces)
        job = Job("Reading curves", paper_jobs.traces, (request,), done=done, catches=MovelabError)
        session.chores.submit(job)

    def _take(self, result: Traces | MovelabError) -> None:
        if isinstance(result, MovelabError):
            self.traces = None
            self.view.show_message(str(result))
        else:
            self.traces, count, size = result, len(result.by_label), _PANELS_AT_ONCE
            groups = [(n, min(n + size, count)) for n in range(0, count, size)]
            choices = [
                ("All labels" if len(groups) == 1 else f"Labels {a + 1} to {b}", f"{a} {a + size}")
                for a, b in groups
            ]
            choices += [(one.name, f"{n} {n + 1}") for n, one in enumerate(result.by_label)]
            widgets.fill(self.labels, choices, self.labels.currentData())
        self._show()

    def _chosen_labels(self) -> list[LabelTraces]:
        if self.traces is None:
            return []
        start, stop = map(int, self.labels.currentData().split())
        return self.traces.by_label[start:stop]

    def _show(self) -> None:
        if self.traces is not None:
            grouping = self.by_person.isChecked(), self.overlay.isChecked()
            self.view.show_traces(self.traces, self.traces.panels(self._chosen_labels(), *grouping))
        self._show_note()

    def _show_note(self) -> None:
        note = "" if self.traces is None else f"{_ADVICE} {self.traces.note}"
        for one in self.targets():
            study = self.session.study
            name, rate = study.names[one.recording], study.recordings[one.recording].rate
            note = f"{name}, {one.start / rate:.2f} s to {one.stop / rate:.2f} s"
        self.note.setText(note)
