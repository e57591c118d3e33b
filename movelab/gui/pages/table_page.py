"""The Table page: every segment of the track with its measures, to sort and filter."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QLineEdit, QTableView
from typing_extensions import override

from movelab.core import Progress, counted
from movelab.gui import theme, widgets
from movelab.gui.pages.page import Page
from movelab.gui.pages.table_measures import TableMeasures
from movelab.gui.state.measured_curves import MeasuredCurves
from movelab.gui.state.session import Session
from movelab.gui.views.bands import percent
from movelab.kinematics.measures.segment_measures import Measure
from movelab.project import BLOCKS, SUGGESTED, Parent, StoredSegment, Study, parents

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _TableColumn(NamedTuple):
    """`value` sorts the column. `written` turns a number into text, and is None for text."""

    title: str
    value: Callable[[Study, StoredSegment], Any]
    written: Callable[[float], str] | None = None
    width: int = 0
    tip: str = ""


def _label(study: Study, segment: StoredSegment) -> int | None:
    suggestion = study.suggestion(segment)
    return suggestion.label if suggestion else segment.label


def _name(study: Study, segment: StoredSegment) -> str:
    key = _label(study, segment)
    return "" if key is None else study.labels[key].name


def _origin(study: Study, segment: StoredSegment) -> str:
    return SUGGESTED if study.suggestion(segment) else segment.origin or ""


def _confidence(study: Study, segment: StoredSegment) -> float:
    suggestion = study.suggestion(segment)
    return suggestion.confidence if suggestion else math.nan


def _start(study: Study, segment: StoredSegment) -> float:
    return segment.start / study.recordings[segment.recording].rate


def _duration(study: Study, segment: StoredSegment) -> float:
    return (segment.stop - segment.start) / study.recordings[segment.recording].rate


@lru_cache(maxsize=1)
def _known_parents(study: Study) -> dict[tuple[int, int], dict[int, Parent]]:
    """Return where one study's parents are kept, by recording and track, once they are needed."""
    return {}


def _parent(study: Study, segment: StoredSegment) -> Parent | None:
    known, key = _known_parents(study), (segment.recording, segment.track)
    if key not in known:
        known[key] = parents(study, *key, suggested=True)
    return known[key].get(segment.id)


def _parent_name(study: Study, segment: StoredSegment) -> str:
    parent = _parent(study, segment)
    return parent.label if parent else ""


def _part(study: Study, segment: StoredSegment) -> float:
    parent = _parent(study, segment)
    return parent.place if parent else math.nan


_FIRST_COLUMNS = (
    _TableColumn("Recording", lambda study, one: study.names[one.recording], width=140),
    _TableColumn("Person", lambda study, one: study.recordings[one.recording].subject or ""),
    _TableColumn("Start\n(s)", _start, "{:.2f}".format, 64),
    _TableColumn("Duration\n(s)", _duration, "{:.2f}".format),
    _TableColumn("Label", _name, width=140),
    _TableColumn("Origin", _origin, width=84),
    _TableColumn("Confidence", _confidence, percent),
    _TableColumn("Annotator", lambda _, segment: segment.label_by or ""),
    _TableColumn("Part of", _parent_name, width=110),
    _TableColumn("Part", _part, "{:.0f}".format),
    _TableColumn("Note", lambda _, segment: " ".join(segment.note.split()), width=160),
)


def _matching(study: Study, segments: list[StoredSegment], typed: str) -> list[StoredSegment]:
    labels = {key for key, one in study.labels.items() if typed in one.name.casefold()}
    recordings = {
        key
        for key, stored in study.recordings.items()
        if typed in f"{study.names[key]}\n{stored.subject or ''}\n{stored.note}".casefold()
    }
    return [
        one
        for one in segments
        if one.recording in recordings
        or _label(study, one) in labels
        or typed in f"{one.note}\n{_parent_name(study, one)}".casefold()
    ]


def _in_order(
    study: Study, segments: list[StoredSegment], column: _TableColumn, falling: bool
) -> list[StoredSegment]:
    """Return the segments sorted by a column. Missing numbers come last."""
    pairs = [(column.value(study, one), one) for one in segments]
    known = sorted((p for p in pairs if p[0] == p[0]), key=lambda pair: pair[0], reverse=falling)
    return [one for _, one in known] + [one for value, one in pairs if value != value]


class _Segments(QAbstractTableModel):
    """The rows keep their order while labels change, until the user sorts again."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.ids: list[int] = []
        self.columns = list(_FIRST_COLUMNS)

    @override
    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    @override
    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.written else _LEFT
        return {_Role.DisplayRole: column.title, _Role.ToolTipRole: column.tip}.get(_Role(role))

    @override
    def data(self, index: Index, role: int = 0) -> Any:
        study, column = self.session.study, self.columns[index.column()]
        if role == _Role.TextAlignmentRole:
            return _RIGHT if column.written else _LEFT
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.FontRole):
            return None
        if (segment := study.segment_by_id.get(self.ids[index.row()])) is None:
            return None
        if role == _Role.DisplayRole:
            value = column.value(study, segment)
            if column.written is None:
                return value
            return "" if math.isnan(value) else column.written(value)
        if column.value is not _name or (key := _label(study, segment)) is None:
            return None
        if role == _Role.FontRole:
            font = QFont()
            font.setItalic(segment.label is None)
            return font
        shape = "texture-box" if segment.label is None else "square-rounded"
        return theme.icon(shape, study.labels[key].colour)

    def show(self, ids: list[int]) -> None:
        """Show the segments of these ids, in this order."""
        self.beginResetModel()
        self.ids = ids
        self.endResetModel()


class TablePage(Page):
    """One row for each movement, and for each rest that has a label."""

    def __init__(
        self, session: Session, curves: MeasuredCurves, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(session)
        self._curves, self._measures = curves, TableMeasures(session)
        self._only: Collection[int] | None = None
        self._about = ""
        self._listed: object = None
        self._lister = session.new_background()
        self.model = _Segments(session)
        self.view = QTableView(showGrid=False, wordWrap=False)
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Names differ at their ends.
        self.view.setTabKeyNavigation(False)
        self.view.setStyleSheet("QTableView::item { padding: 0 3px; }")
        self.view.setModel(self.model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(26)
        self.view.doubleClicked.connect(self.open_target)
        header = self.view.horizontalHeader()
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.reload)
        self.search = QLineEdit(placeholderText="Filter by recording, person, label or note")
        self.search.setFixedWidth(290)
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self.reload)
        self.search.returnPressed.connect(self.view.setFocus)
        self.note = widgets.ShortenedText("muted")
        self.everything = widgets.button("Show all", self.escape, role="link")
        points = widgets.action_button(actions["measured_points"], "Measured points…")
        more = widgets.action_button(actions["measured_curves"], "Measure curves…")
        top = widgets.row(
            self.search, self.note, self.everything, points, more, spacing=10, grow=self.note
        )
        self.setLayout(widgets.column(top, self.view))
        self.setFocusProxy(self.view)
        self._set_columns()
        curves.changed.connect(self.follow_if_shown)
        self._measures.changed.connect(self._show_measures)

    def show_only(self, ids: Collection[int] | None, about: str = "") -> None:
        """Show only the segments of these ids, or all for None. `about` says which they are."""
        self._only, self._about = ids and set(ids), about
        self.reload()

    def sort_by_next_column(self) -> None:
        """Sort by the same column but falling, or else by the next column."""
        header = self.view.horizontalHeader()
        column, order = header.sortIndicatorSection(), Qt.SortOrder
        if column >= 0 and header.sortIndicatorOrder() == order.AscendingOrder:
            header.setSortIndicator(column, order.DescendingOrder)
        else:
            shown = [n for n in range(header.count()) if not header.isSectionHidden(n)]
            header.setSortIndicator(next((n for n in shown if n > column), 0), order.AscendingOrder)

    @override
    def targets(self) -> list[StoredSegment]:
        if self._lister.busy:  # The rows are still those of another filter or track.
            return []
        selection = self.view.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        ids = (key for one in ranges for key in self.model.ids[one.top() : one.bottom() + 1])
        return list(filter(None, map(self.session.study.segment_by_id.get, dict.fromkeys(ids))))

    @override
    def finds_in_view(self) -> list[int]:
        return self.model.ids

    @override
    def escape(self) -> bool:
        narrowed = self._only is not None
        if narrowed:
            self.show_only(None)
        return narrowed

    def reload(self) -> None:
        """List, filter and sort the segments again."""
        study, track, header = self.session.study, self.session.track, self.view.horizontalHeader()
        typed, only = self.search.text().strip().casefold(), self._only
        by = dict(enumerate(self.model.columns)).get(header.sortIndicatorSection())
        falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def listed(_: Progress) -> tuple[list[int], bool]:
            segments = [
                one
                for one in study.segments(track)
                if (not one.rest or one.label is not None) and (only is None or one.id in only)
            ]
            segments = _matching(study, segments, typed) if typed else segments
            segments = _in_order(study, segments, by, falling) if by else segments
            return [one.id for one in segments], any(one.note for one in segments)

        def show(result: tuple[list[int], bool]) -> None:
            (ids, noted), alone = result, len(study.tracks) == 1
            self.model.show(ids)
            advice = self._about or "Double-click one to open it."
            self.note.setText(f"{counted(len(ids), 'segment')}. {advice}")
            self.everything.setVisible(only is not None)
            empty = {"Part of": alone, "Part": alone, "Note": not noted}
            for index, column in enumerate(_FIRST_COLUMNS):
                self.view.setColumnHidden(index, empty.get(column.title, False))

        self._listed = self._basis()
        self._lister.request(listed, show)

    def _lacks_notes(self) -> bool:
        """Return whether the first note has just been written, so that its column is needed."""
        hidden = self.view.isColumnHidden(len(_FIRST_COLUMNS) - 1)
        return hidden and any(segment.note for segment in self.targets())

    def _basis(self) -> object:
        """Return what changes when the rows must be listed again."""
        session = self.session
        return session.track, session.kind != BLOCKS and session.tally.movements

    @override
    def enter(self) -> None:
        self.reload()
        self.follow()

    @override
    def follow(self) -> None:
        if self._listed != self._basis() or self._lacks_notes():
            self.reload()
        self._measures.update(self._curves.keys)
        self.view.viewport().update()

    def _show_measures(self) -> None:
        self._set_columns()
        if self.view.horizontalHeader().sortIndicatorSection() >= len(_FIRST_COLUMNS):
            self.reload()
        self.view.viewport().update()

    def _set_columns(self) -> None:
        point = _TableColumn("Measured\npoint", lambda _, one: self._measures.point(one), width=120)
        columns = [*_FIRST_COLUMNS, point, *map(self._measure_column, self._measures.columns)]
        if [c.tip for c in columns] == [c.tip for c in self.model.columns]:
            return
        self.model.beginResetModel()
        self.model.columns = columns
        self.model.endResetModel()
        metrics = self.view.fontMetrics()
        for index, column in enumerate(columns):
            title = max(map(metrics.horizontalAdvance, column.title.splitlines()))
            self.view.setColumnWidth(index, max(title + 24, column.width, 66))

    def _measure_column(self, measure: Measure) -> _TableColumn:
        def written(value: float) -> str:
            # A curve can be in any unit, so its size is not known.
            text = f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"
            return text if measure.decimals is None else f"{value:.{measure.decimals}f}"

        words = [*measure.title.split(), *[f"({measure.unit})"] * bool(measure.unit)]
        # Two lines of about the same length keep the columns narrow.
        titles = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(len(words), 0, -1)]
        return _TableColumn(
            "\n".join(min(titles, key=lambda lines: max(map(len, lines)))).strip(),
            lambda _, segment: self._measures.value(segment, measure.name),
            written,
            tip=widgets.tip(f"Exported as {measure.name}"),
        )
