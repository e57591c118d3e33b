"""The Map page: all segments laid out by t-SNE, so that similar ones lie together."""

from importlib import import_module

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem
from typing_extensions import override

from movelab.core import Floats, Progress, counted
from movelab.gui import widgets
from movelab.gui.pages.page import Page
from movelab.gui.panels.label_list import LabelList
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.gui.views.map.map_points import PointMarks
from movelab.gui.views.map.map_preview import MapPreview
from movelab.gui.views.map.scatter import Scatter
from movelab.gui.workers.map_jobs import MapPlaces, final_places, map_input
from movelab.gui.workers.worker import Job
from movelab.project import BLOCKS, StoredSegment

_ADVICE = "Solid: labelled. Hollow: suggested. Click to open. Draw a lasso to label a cluster."


class MapPage(Page):
    """The map, with the labels and the people beside it. `keys` has one entry for each point."""

    def __init__(self, updater: SuggestionUpdater) -> None:
        super().__init__(updater.session)
        self.updater = updater
        self._wanted = self._final = MapPlaces()
        self.keys = self._laying_out = self._final.keys
        self._asked: object = None
        self._worker = self.session.new_worker(lasting=False)
        self._marker = self.session.new_background()
        self.preview = MapPreview(self.session)
        self.scatter = Scatter(self.session.new_background())
        self.scatter.clicked.connect(self._on_clicked)
        self.scatter.hovered.connect(lambda index: self.preview.show_segment(self._segment(index)))
        self.scatter.lassoed.connect(self._show_note)
        self.note = widgets.text(_ADVICE, "muted")
        self.people = QListWidget()
        self.labels = LabelList(self.session)
        self._arrange(self.labels)

    def points(self) -> tuple[list[int], Floats]:
        """Return the ids of the segments on the map, and their (segments, 2) places."""
        return self.keys[:, 0].tolist(), self.scatter.places

    @override
    def targets(self) -> list[StoredSegment]:
        # The lasso never changes a label, which was a decision about that one segment.
        segments = map(self._segment, self.scatter.selected.tolist())
        return [segment for segment in segments if segment is not None and segment.label is None]

    @override
    def after_labelling(self) -> None:
        self.escape()

    @override
    def escape(self) -> bool:
        had_selection = bool(len(self.scatter.selected))
        self.scatter.select(np.empty(0, int))
        return had_selection

    @override
    def enter(self) -> None:
        if self._worker.running is None:
            self._asked = None
        self.follow()

    def _arrange(self, labels: LabelList) -> None:
        self.people.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.people.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.people.setMaximumHeight(130)
        self.people.setIconSize(QSize(12, 12))
        headings = widgets.text("Labels", "heading"), widgets.text("People", "heading")
        side = widgets.frame(
            widgets.column(self.preview, headings[0], labels, headings[1], self.people, grow=labels)
        )
        side.setFixedWidth(260)
        again = widgets.button("Lay out again", self._start_again, "refresh", "link")
        again.setToolTip("New segments are placed among the old ones. This makes a new map.")
        below = widgets.row(self.note, widgets.STRETCH, again)
        main = widgets.column(self.scatter, below, grow=self.scatter)
        self.setLayout(widgets.row(main, side, spacing=8, grow=main))

    def _start_again(self) -> None:
        self._wanted = self._final = MapPlaces()
        self._asked = None
        self.follow()

    def _segment(self, index: int) -> StoredSegment | None:
        return self.session.study.segment_by_id.get(self.keys.item(index, 0))

    def _on_clicked(self, index: int) -> None:
        if (segment := self._segment(index)) is not None:
            self.opened.emit(segment)

    def _show_note(self) -> None:
        if len(self.scatter.selected):
            chosen = counted(len(self.targets()), "unlabelled segment")
            self.note.setText(f"{chosen} in the lasso. Press a label's key, or L.")
        else:
            rough = self._wanted is not self._final
            self.note.setText("This is a first, rough map. It can be used." if rough else _ADVICE)

    @override
    def follow(self) -> None:
        study, track = self.session.study, self.session.track
        now = study.revision, track, self.session.kind != BLOCKS and study.suggestions.get(track)
        if now != self._asked:
            self._asked = now
            self.scatter.empty = "Laying out the map…"
            self.updater.worker.withdraw(map_input)
            arguments = self.session.track, self._final.keys
            self.updater.worker.submit(Job("Mapping", map_input, arguments, done=self._lay_out))
        self._show_points()

    def _lay_out(self, result: tuple[MapPlaces, Floats] | None) -> None:
        if result is None:
            self.scatter.empty = "There are no segments to map yet."
            self.scatter.update()
            return
        rough, embedding = result
        # Segments that are on the map already keep their place.
        keys, known = rough.keys, self._final.of(rough.keys)

        def done(places: Floats) -> None:
            self._wanted = self._final = MapPlaces(keys, places)
            self._show_points()

        if self._worker.running is None or not np.array_equal(keys, self._laying_out):
            self._laying_out = keys
            self._worker.cancel()
            job = Job("Mapping", final_places, (embedding, known), done=done, on_project=False)
            self._worker.submit(job)
            if 2 * np.isnan(known[:, 0]).sum() > len(keys):
                self._wanted = rough
                self._show_points()

    def _show_points(self) -> None:
        study, (keys, places) = self.session.study, self._wanted
        unnamed = any(stored.subject is None for stored in study.recordings.values())
        people = [*study.people, *[None] * unnamed]

        def mark(_: Progress) -> PointMarks:
            # In this thread, so that the window does not wait for it.
            import_module("pyqtgraph")
            return PointMarks.of(study, keys[:, 0].tolist(), people)

        def show(marks: PointMarks) -> None:
            from movelab.gui.views.map.map_plot import symbol_icon

            same_segments, self.keys = np.array_equal(keys, self.keys), keys
            self.scatter.show_points(places, marks, same_segments)
            self._show_note()
            self.people.clear()
            for symbol, person in enumerate(people):
                QListWidgetItem(symbol_icon(symbol), person or "No person", self.people)

        self._marker.request(mark, show)
