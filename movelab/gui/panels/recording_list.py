"""The recordings by person, with their progress and warnings."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.state.session import Session
from movelab.gui.views import strokes
from movelab.project.front_end import Trouble, unseen_warnings

_ID = Qt.ItemDataRole.UserRole
_ICON = 14
_TROUBLES = {
    "missing": "The file is missing. Its labels are kept; use File › Relink recordings.",
    "changed": "The file has changed since it was added. Use File › Relink recordings.",
}


class RecordingList(QTreeWidget):
    """The list beside the Label page. `warning_clicked` says that a triangle was clicked."""

    warning_clicked = Signal()

    def __init__(self, session: Session, menu: Sequence[QAction]) -> None:
        super().__init__()
        self.session = session
        self.troubles: Mapping[int, Trouble] = {}
        self._items: dict[int, QTreeWidgetItem] = {}
        self._listed: object = None
        self.warned: set[int] = set()
        # Where each row's triangle was painted: its left edge, by recording id.
        self.triangles: dict[int, int] = {}
        self.setAccessibleName("Recordings")
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setItemsExpandable(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setItemDelegate(_RecordingRow(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions(list(menu))
        self.itemPressed.connect(self._on_pressed)
        session.changed.connect(self._refresh)
        session.moved.connect(self._follow)
        self._refresh()

    def chosen(self) -> list[int]:
        """Return the selected recordings' ids. A selected person stands for all of theirs."""
        return [
            key
            for key, item in self._items.items()
            if item.isSelected() or ((person := item.parent()) is not None and person.isSelected())
        ]

    def place_of(self, recording: int) -> QRect:
        """Scroll to a recording's row, and return where that is."""
        self.scrollToItem(self._items[recording])
        return self.visualItemRect(self._items[recording])

    def show_troubles(self, troubles: Mapping[int, Trouble]) -> None:
        """Mark the recordings whose file is missing or has changed."""
        self.troubles, self._listed = troubles, None
        self._refresh()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        key = self.indexAt(event.position().toPoint()).data(_ID)
        shown = key in self.warned - self.troubles.keys() and key in self.triangles
        on_triangle = shown and -2 <= event.position().x() - self.triangles[key] <= _ICON + 2
        if on_triangle and event.button() == Qt.MouseButton.LeftButton:
            self.warning_clicked.emit()

    def _refresh(self) -> None:
        study = self.session.study
        if study.recordings is not self._listed:
            self._listed, self._items = study.recordings, {}
            self.warned = {key for key, row in study.recordings.items() if unseen_warnings(row)}
            self.clear()
            people: dict[str | None, QTreeWidgetItem] = {}
            for key in self.session.ordered_recordings():
                stored = study.recordings[key]
                if stored.subject not in people:
                    people[stored.subject] = QTreeWidgetItem(self, [stored.subject or "No person"])
                item = self._items[key] = QTreeWidgetItem(
                    people[stored.subject], [study.names[key]]
                )
                item.setData(0, _ID, key)
                trouble = _TROUBLES[self.troubles[key]] if key in self.troubles else ""
                facts = f"{stored.frames / stored.rate:.1f} s at {stored.rate:g} Hz"
                lines = filter(None, (stored.path, facts, stored.note, trouble, stored.warnings))
                item.setToolTip(0, widgets.tip("\n".join(lines)))
            self.expandAll()
            self._follow()
        self.viewport().update()

    def _follow(self) -> None:
        item = self._items.get(self.session.recording or 0)
        if item is not None and item is not self.currentItem():
            self.setCurrentItem(item)

    def _on_pressed(self, item: QTreeWidgetItem) -> None:
        key = item.data(0, _ID)
        if key is not None and key != self.session.recording:
            self.session.show_recording(key)


class _RecordingRow(QStyledItemDelegate):
    def __init__(self, owner: RecordingList) -> None:
        super().__init__(owner)
        self._owner = owner

    @override
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(80, option.fontMetrics.height() + 12)

    @override
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        colours, session, key = theme.current, self._owner.session, index.data(_ID)
        painter.save()
        if self._owner.selectionModel().isSelected(index):
            painter.fillRect(option.rect, QColor(colours.soft_accent))
        box = QRectF(option.rect).adjusted(8, 0, -8, -2)
        if key not in session.study.recordings:
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            strokes.words(painter, box.translated(0, 3), index.data(), colours.text)
        else:
            self._paint_recording(painter, box.adjusted(8, 0, 0, 0), key, index.data())
        painter.restore()

    def _paint_recording(self, painter: QPainter, box: QRectF, key: int, name: str) -> None:
        colours, session = theme.current, self._owner.session
        _, movements, labelled, _ = session.tally.by_recording[key]
        bar = QRectF(box.left(), box.bottom() - 2, box.width() * labelled / max(movements, 1), 2)
        # On an audit's own track, all recordings count as finished, which would mislead.
        audit = session.track in session.study.audit_tracks
        if not audit:
            painter.fillRect(bar, QColor(colours.accent))
        finished = key in session.tally.finished
        count = f"{labelled}" if finished or not movements else f"{labelled}/{movements}"
        strokes.words(painter, box, count, colours.muted, strokes.RIGHT)
        box.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(count) - 6, 0)
        if finished and not audit:
            _paint_icon(painter, box, "check-circle-outline", colours.accent)
        if session.study.recordings[key].note:
            _paint_icon(painter, box, "note-text-outline", colours.muted)
        troubled = key in self._owner.troubles
        if troubled or key in self._owner.warned:
            icon = ("link-off", colours.danger) if troubled else ("alert-outline", colours.warning)
            self._owner.triangles[key] = _paint_icon(painter, box, *icon)
        # Names in a study differ at their ends.
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideLeft, int(box.width()))
        strokes.words(painter, box, name, colours.text)


def _paint_icon(painter: QPainter, box: QRectF, name: str, colour: str) -> int:
    """Paint an icon at the right end of `box`, and make `box` shorter. Return its left edge."""
    box.adjust(0, 0, -_ICON - 2, 0)
    left, top = int(box.right()) + 2, int(box.center().y()) - _ICON // 2
    theme.icon(name, colour).paint(painter, left, top, _ICON, _ICON)
    return left
