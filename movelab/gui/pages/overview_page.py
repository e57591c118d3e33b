"""The Overview page: a grid of recordings by labels, with counts and durations."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTableView
from typing_extensions import override

from movelab.core import counted
from movelab.gui import theme, widgets
from movelab.gui.pages.page import Page
from movelab.gui.state.overview import Cell, overview
from movelab.gui.state.session import Session
from movelab.project import Label

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class _Grid(QAbstractTableModel):
    """`recordings` are the rows, as (id, name, finished), and `labels` the columns."""

    def __init__(self) -> None:
        super().__init__()
        self.recordings: list[tuple[int, str, bool]] = []
        self.labels: list[Label] = []
        self.cells: dict[tuple[int, int], Cell] = {}

    def cell(self, index: Index) -> Cell:
        return self.cells[self.recordings[index.row()][0], self.labels[index.column()].id]

    @override
    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.recordings)

    @override
    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.labels)

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            name, icon = self.labels[section].name, ("square-rounded", self.labels[section].colour)
        else:
            _, name, finished = self.recordings[section]
            icon = ("circle-outline", theme.current.line)
            icon = ("check-circle-outline", theme.current.accent) if finished else icon
        if role == _Role.DecorationRole:
            return theme.icon(*icon)
        return name if role == _Role.DisplayRole else None

    @override
    def data(self, index: Index, role: int = 0) -> Any:
        segments, seconds, oddity = self.cell(index)
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.BackgroundRole and oddity:
            return theme.tint(theme.current.warning, 0.25)
        if role != _Role.DisplayRole:
            return None
        labelled = sum(one.label is not None for one in segments)
        counts = f"{labelled:,}" * bool(labelled), f"{len(segments) - labelled:,}?"
        text = " + ".join(filter(None, counts[: 1 + (labelled < len(segments))]))
        return "\n".join(filter(None, (text + f" × {seconds:.1f} s" * bool(seconds), oddity)))


class OverviewPage(Page):
    """A click on a cell opens its first segment on the Label page, or else its recording."""

    def __init__(
        self, session: Session, actions: Mapping[str, QAction], show_label: Callable[[], object]
    ) -> None:
        super().__init__(session)
        self._show_label = show_label
        self._counter = session.new_background()
        self.model = _Grid()
        self.view = QTableView()
        self.view.setModel(self.model)
        self.view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.view.horizontalHeader().setDefaultSectionSize(130)
        self.view.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 6)
        self.view.setCornerButtonEnabled(False)
        self.view.clicked.connect(self._open)
        self.note = widgets.ShortenedText("muted")
        finish = widgets.action_button(actions["finish_all"], "Finish all recordings…")
        self.setLayout(widgets.column(widgets.row(self.note, finish, grow=self.note), self.view))

    @override
    def follow(self) -> None:
        study, track, finished = self.session.study, self.session.track, self.session.tally.finished
        rows = [(k, study.names[k], k in finished) for k in self.session.ordered_recordings()]

        def show(cells: dict[tuple[int, int], Cell]) -> None:
            model = self.model
            model.beginResetModel()
            model.recordings, model.labels, model.cells = rows, study.classes(track), cells
            model.endResetModel()
            odd = counted(sum(bool(cell.oddity) for cell in cells.values()), "odd cell")
            self.note.setText(f"Count and median duration. “?” marks suggestions. {odd}.")

        self._counter.request(lambda _: overview(study, track), show)

    def _open(self, index: QModelIndex) -> None:
        recording, known = self.model.recordings[index.row()][0], self.session.study.segment_by_id
        ids = [one.id for one in self.model.cell(index).segments if one.id in known]
        if recording in self.session.study.recordings:
            self._show_label()
            self.session.reveal(known[ids[0]]) if ids else self.session.show_recording(recording)
