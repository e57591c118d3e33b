"""An open project's state and pages: all that commands may use of the window."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from movelab.gui import widgets
from movelab.gui.pages.evaluate_page import EvaluatePage
from movelab.gui.pages.figures_page import FiguresPage
from movelab.gui.pages.label_page import LabelPage
from movelab.gui.pages.map_page import MapPage
from movelab.gui.pages.overview_page import OverviewPage
from movelab.gui.pages.page import Page
from movelab.gui.pages.review_page import ReviewPage
from movelab.gui.pages.table_page import TablePage
from movelab.gui.panels.banner import Banner
from movelab.gui.state.measured_curves import MeasuredCurves
from movelab.gui.state.player import Player
from movelab.gui.state.session import Session
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.project import Project, StoredSegment

_TOOLS = ("add", "import", "export", "undo", "redo", "keys")


class Tabs(QWidget):
    """The pages, under their tabs and two banners: the next step (`hint`), and an `offer`.

    `page_changed` says that other keys work now, and `step_changed` that the next step is another.
    """

    page_changed = Signal()
    step_changed = Signal()

    def __init__(self, project: Project, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.actions_by_name = actions
        self.session = session = Session(project, self)
        self.player, self.updater = Player(session), SuggestionUpdater(session)
        self.measured = MeasuredCurves(session)
        self.label = LabelPage(self.player, self.updater, actions)
        self.review = ReviewPage(self.updater, actions)
        self.table = TablePage(session, self.measured, actions)
        self.map = MapPage(self.updater)
        self.evaluate = EvaluatePage(self.updater, actions, self._list_segments)
        self.figures = FiguresPage(self.player, self.measured, actions)
        self.overview = OverviewPage(session, actions, lambda: self.show_named("label"))
        names = "label", "review", "table", "map", "evaluate", "figures", "overview"
        self.pages: dict[str, Page] = {name: getattr(self, name) for name in names}
        self.tabs, self.stack = QTabBar(expanding=False), QStackedWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for name, page in self.pages.items():
            index = self.tabs.addTab(name.capitalize())
            self.tabs.setTabToolTip(index, actions[f"page_{name}"].toolTip())
            self.stack.addWidget(page)
            page.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            page.opened.connect(self.open_segment)
        self.tracks = widgets.choice(
            "The track to work on", lambda: session.show_track(self.tracks.currentData()), 16
        )
        tools = (widgets.tool(actions[name]) for name in _TOOLS)
        top = widgets.row(self.tabs, widgets.STRETCH, self.tracks, *tools, spacing=2)
        # An offer stands beside the next step, so that nothing is covered.
        self.hint, self.offer = Banner("hint", closable=False), Banner("card")
        self.hint.offer.setProperty("role", "primary")
        banners = widgets.row()
        for banner in self.hint, self.offer:
            banners.addWidget(banner, 1)
        self.setLayout(widgets.column(top, banners, self.stack, grow=self.stack))
        session.changed.connect(self._list_tracks)
        self._list_tracks()

    @property
    def page_name(self) -> str:
        """The name of the page that is shown."""
        return list(self.pages)[self.stack.currentIndex()]

    @property
    def page(self) -> Page:
        """The page that is shown."""
        return self.pages[self.page_name]

    def show_named(self, name: str) -> None:
        """Show the page of that name."""
        self.tabs.setCurrentIndex(list(self.pages).index(name))

    def open_segment(self, segment: StoredSegment) -> None:
        """Show a segment on the Label page, playing."""
        self.show_named("label")
        self.session.reveal(self.session.study.segment_by_id.get(segment.id, segment))
        self.player.loop()

    def run_evaluation(self) -> None:
        """Show the Evaluate page, and start an evaluation."""
        self.show_named("evaluate")
        self.evaluate.run()

    def refresh_review(self) -> None:
        """Show the newest suggestions on the Review page, if that page is shown."""
        if self.page is self.review:
            self.review.enter()

    def set_blind(self, blind: bool) -> None:
        """Hide all suggestions for an audit, or show them again."""
        if blind != self.session.blind:
            self.session.blind = blind
            self.tabs.setEnabled(not blind)
            self.offer.hide()
            self.session.changed.emit()
            self.page_changed.emit()

    def _list_segments(self, ids: Collection[int], about: str) -> None:
        self.table.show_only(ids, about)
        self.show_named("table")

    def _list_tracks(self) -> None:
        tracks = self.session.study.tracks.values()
        widgets.fill(self.tracks, ((track.name, track.id) for track in tracks), self.session.track)
        self.tracks.setVisible(len(tracks) > 1)
        self.tracks.setEnabled(not self.session.blind)
