"""The track's labels, with their keys and counts."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.state.session import Session
from movelab.gui.views import strokes
from movelab.project import MARKS, NONE_OF_THESE, UNSURE, Label, Study

DIGITS = "1234567890"
MARK_KEYS = {NONE_OF_THESE: "X", UNSURE: "U"}
_ID = Qt.ItemDataRole.UserRole


def all_labels(study: Study, track: int) -> list[Label]:
    """Return a track's classes, and then its two marks."""
    marks = (study.label_named(track, name) for name in MARKS)
    return [*study.classes(track), *filter(None, marks)]


def with_keys(study: Study, track: int) -> list[tuple[str, Label]]:
    """Each label with the key that gives it, which is empty from the eleventh on."""
    labels = enumerate(all_labels(study, track))
    return [(MARK_KEYS.get(one.name, DIGITS[index : index + 1]), one) for index, one in labels]


class CountedList(QTreeWidget):
    """Rows of a key, a coloured name and a count, each with an id."""

    def __init__(self, name: str, empty: str) -> None:
        super().__init__()
        self._empty = empty
        self._rows: Sequence[tuple[str, Label]] = ()
        self._items: dict[int, QTreeWidgetItem] = {}
        self._theme = theme.current
        self.setAccessibleName(name)
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QTreeView::item { padding: 2px 0; }")
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(4)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(0, 24)
        self.setColumnWidth(2, 52)

    def show_rows(self, rows: Sequence[tuple[str, Label]], counts: Mapping[int, int]) -> None:
        """Show (key, label) pairs, each with its count by label id."""
        if rows != self._rows or theme.current is not self._theme:
            current, self._rows, self._theme = self.current_id(), rows, theme.current
            self.clear()
            self._items = {}
            for key, label in rows:
                item = self._items[label.id] = QTreeWidgetItem(self, [key, label.name])
                item.setData(0, _ID, label.id)
                item.setIcon(1, theme.icon("square-rounded", label.colour))
                item.setToolTip(1, widgets.tip(label.name))
                item.setTextAlignment(0, strokes.CENTRED)
                item.setTextAlignment(2, strokes.RIGHT)
                for column in (0, 2):
                    item.setForeground(column, QColor(theme.current.muted))
            self.choose(current)
        for label_id, item in self._items.items():
            item.setText(2, f"{counts.get(label_id, 0):,} ")

    def current_id(self) -> int | None:
        """Return the id of the highlighted label, or None."""
        item = self.currentItem()
        return None if item is None else int(item.data(0, _ID))

    def choose(self, key: int | None) -> None:
        """Highlight the label of that id, if it is listed."""
        if key is not None and key in self._items:
            self.setCurrentItem(self._items[key])

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if all(label.is_mark for _, label in self._rows):
            with QPainter(self.viewport()) as painter:
                painter.translate(0, 10 * len(self._rows))
                strokes.notice(painter, self.viewport(), self._empty)


class LabelList(CountedList):
    """A double click sends `given`. The menu acts on the row that was clicked last."""

    given = Signal(str)

    def __init__(self, session: Session, menu: Sequence[QAction] = ()) -> None:
        super().__init__("Labels", "No labels yet. Press L and type a name for this movement.")
        self.session = session
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions(list(menu))
        self.itemDoubleClicked.connect(lambda item: self.given.emit(item.text(1)))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.show_rows(with_keys(self.session.study, self.session.track), self.session.tally.labels)
