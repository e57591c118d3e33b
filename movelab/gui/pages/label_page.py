"""The Label page: recordings, the 3D view over the timeline, and the labels."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.pages.page import Page
from movelab.gui.panels.classifier_panel import ClassifierPanel
from movelab.gui.panels.cutting_panel import CuttingPanel
from movelab.gui.panels.key_strip import KeyStrip
from movelab.gui.panels.label_list import LabelList
from movelab.gui.panels.recording_list import RecordingList
from movelab.gui.panels.segment_card import SegmentCard
from movelab.gui.panels.transport import Transport
from movelab.gui.state.player import Player
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.gui.video.video_pane import VideoPane
from movelab.gui.views.bands import Look
from movelab.gui.views.camera import PRESETS
from movelab.gui.views.scene import Scene
from movelab.gui.views.timeline import Timeline, TimelineMouse
from movelab.gui.views.timeline.marking import KeyMarker
from movelab.project import EVENTS, StoredSegment

_LABEL_TOOLS = ("new_label", "rename_label", "recolour_label", "merge_label", "delete_label")
# The share of the height that the timeline gets by itself. The user can drag it further.
_LEAST_BELOW, _MOST_BELOW = 0.4, 0.66
_RECORDING_TOOLS = ("person", "people", "warnings", "body", "remove")
_RECORDING_MENU = ("fully_marked", "recording_note", *_RECORDING_TOOLS)


class PlayerScene(Scene):
    """A 3D view that follows the player and the selection."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player, self.session = player, player.session
        player.ticked.connect(lambda: self.show_row(player.row))
        for signal in (player.load_finished, self.session.changed, self.session.moved):
            signal.connect(self._follow)
        self._follow()

    def next_view(self) -> None:
        """Look from the next of the standard directions."""
        names, angles = list(PRESETS), (self.camera.yaw, self.camera.pitch)
        now = next((index for index, name in enumerate(names) if PRESETS[name] == angles), -1)
        self.look(names[(now + 1) % len(names)])

    def _follow(self) -> None:
        study, segment = self.session.study, self.session.segment
        stored = self.session.stored_recording
        colour = segment and Look.of(study, segment, self.session.hides_suggestions).colour
        colour = None if colour == theme.current.muted else colour  # It would look like a limb.
        self.trail = segment and (segment.start, segment.plain.stop, colour or theme.current.accent)
        self.caption = "" if stored is None else study.names[stored.id]
        self.absence = "No recordings yet." if stored is None else self.player.absence
        self.show_loaded(self.player.loaded, self.player.stage)


class LabelPage(Page):
    """The page for marking and labelling."""

    def __init__(
        self, player: Player, updater: SuggestionUpdater, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(session := player.session)
        self.recordings = RecordingList(session, [actions[name] for name in _RECORDING_MENU])
        self.scene = PlayerScene(player)
        self.video = VideoPane(player)
        self.timeline = Timeline(player)
        TimelineMouse(self.timeline)
        self.marker = KeyMarker(self.timeline)
        self.transport = Transport(player, actions)
        self.card = SegmentCard(updater, actions["accept"])
        self.labels = LabelList(session, [actions[name] for name in _LABEL_TOOLS])
        self.classifier = ClassifierPanel(updater, actions["retrain"])
        self.cutting = CuttingPanel(self.timeline, actions)
        self.side = QTabWidget()
        self._plots_fitted = 1
        self._lay_out(actions)
        player.curves.changed.connect(self._fit_plots)

    @override
    def targets(self) -> list[StoredSegment]:
        return [] if self.session.segment is None else [self.session.segment]

    @override
    def finds_in_view(self) -> list[int]:
        first, last = self.timeline.visible_rows()
        shown = (one for one in self.session.lane if one.stop >= first and one.start <= last)
        return [one.id for one in (*shown, *self.targets())]

    def show_cutting(self, shown: bool = True) -> None:
        """Show the segmentation settings beside the timeline, or else the labels."""
        self.side.setCurrentIndex(int(shown))

    def toggle_cutting(self) -> None:
        """Switch between the segmentation settings and the labels."""
        self.show_cutting(not self.cutting.isVisible())

    def nudge_cutting(self, notches: int) -> None:
        """Preview coarser cuts, or finer ones for a negative number."""
        self.show_cutting()
        self.cutting.slider.setValue(self.cutting.slider.value() + notches)

    def choose_classifier(self) -> None:
        """Open the list of classifiers."""
        self.show_cutting(False)
        self.classifier.chooser.showPopup()

    @override
    def escape(self) -> bool:
        if self.video.finish_offset(keep=False) or self.marker.cancel():
            return True
        was_cutting = self.cutting.isVisible()
        self.show_cutting(False)
        return was_cutting

    @override
    def enter(self) -> None:
        self.follow()
        # The sizes are known only after the page has been laid out.
        QTimer.singleShot(0, self, self._fit_plots)

    @override
    def follow(self) -> None:
        self.side.setTabVisible(1, self.session.kind != EVENTS)

    def _fit_plots(self) -> None:
        """Give the timeline more room when plots are added, and less when they are removed."""
        plots, before = len(self.timeline.player.curves.plots), self._plots_fitted
        if plots in (0, before) or not self.isVisible():
            return
        self._plots_fitted = plots
        above, below = self._middle.sizes()
        whole, wanted = above + below, below + self.timeline.wanted_height - self.timeline.height()
        wanted = round(min(max(wanted, _LEAST_BELOW * whole), _MOST_BELOW * whole))
        below = max(below, wanted) if plots > before else min(below, wanted)
        self._middle.setSizes([whole - below, below])

    def _lay_out(self, actions: Mapping[str, QAction]) -> None:
        def headed(title: str, tools: tuple[str, ...]) -> widgets.Part:
            buttons = (widgets.tool(actions[name]) for name in tools)
            return widgets.row(widgets.text(title, "heading"), widgets.STRETCH, *buttons, spacing=0)

        views = widgets.row(widgets.STRETCH, widgets.tool(actions["view"]), margin=5)
        self.scene.setLayout(widgets.column(views, widgets.STRETCH))
        guide = widgets.action_button(actions["guided"], "Guide me  G")
        find = widgets.action_button(actions["find"], "Type a label  L")
        labelling = widgets.column(
            *(self.card, widgets.row(guide, find), headed("Labels", _LABEL_TOOLS)),
            *(self.labels, self.classifier),
            grow=self.labels,
        )
        for title, layout in ("Labels", labelling), ("Segmentation", widgets.column(self.cutting)):
            layout.setContentsMargins(0, 6, 0, 0)
            self.side.addTab(widgets.frame(layout), title)
        self.side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.side.tabBar().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.side.setMinimumWidth(280)
        listing = widgets.column(headed("Recordings", _RECORDING_TOOLS), self.recordings, spacing=2)
        above = widgets.split(Qt.Orientation.Horizontal, {self.scene: 370, self.video: 370})
        below = widgets.frame(widgets.column(self.timeline, self.transport, grow=self.timeline))
        middle = self._middle = widgets.split(Qt.Orientation.Vertical, {above: 500, below: 330})
        parts = {widgets.frame(listing): 225, middle: 740, self.side: 290}
        whole = widgets.split(Qt.Orientation.Horizontal, parts, grow=middle)
        self.setLayout(widgets.column(whole, KeyStrip(self.session, actions), grow=whole))
