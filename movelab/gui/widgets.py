"""Short ways to build the ordinary parts. Text given to them is never taken for markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from typing_extensions import override

from movelab.gui import theme

Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | str | None
"""A string stands for a label, which wraps in a column."""
STRETCH = None


def text(words: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label that shows these words as plain text. `role` picks its style."""
    label = QLabel(words)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    label.setWordWrap(wrap)
    return label


def note(words: str = "") -> QLabel:
    """Return a muted label that wraps."""
    return text(words, "muted", wrap=True)


def live_text(number: QSpinBox, words: Callable[[], str]) -> QLabel:
    """Return a muted label that shows `words()` anew whenever the number changes."""
    label = text(words(), "muted")
    number.valueChanged.connect(lambda _: label.setText(words()))
    return label


class ShortenedText(QLabel):
    """One line of plain text. Where the room is too small, its middle is left out."""

    def __init__(self, role: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        words = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, box.width()
        )
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), words)


def tip(words: str) -> str:
    """Return a tooltip that shows exactly these words."""
    return "<qt>" + html.escape(words).replace("\n", "<br>") + "</qt>" if words else ""


def literal(words: str) -> str:
    """Return a title for a button or menu in which & does not mark a shortcut."""
    return words.replace("&", "&&")


def button(title: str, do: Callable[[], object], icon: str = "", role: str = "") -> QPushButton:
    """Return a push button that calls `do`."""
    made = QPushButton(literal(title))
    made.setProperty("role", role)
    # A click must leave the keys with the window.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: do())
    if icon:
        theme.set_icon(made, icon)
    return made


def action_button(action: QAction, title: str, role: str = "") -> QPushButton:
    """A push button that stands for an action."""
    made = button(title, action.trigger, action.property("glyph") or "", role)
    made.setToolTip(action.toolTip())
    made.setCheckable(action.isCheckable())
    action.toggled.connect(made.setChecked)
    return made


def tool(action: QAction) -> QToolButton:
    """Return a small button with an action's icon."""
    made = QToolButton()
    made.setDefaultAction(action)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def choice(hint: str, chosen: Callable[[], object], width: int = 8) -> QComboBox:
    """A drop-down list. `chosen` is called for the user's choices alone."""
    box = QComboBox()
    box.setToolTip(hint)
    box.setAccessibleName(hint)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(width)
    box.setMaxVisibleItems(20)
    box.activated.connect(lambda _: chosen())
    return box


def options(
    hint: str, items: Iterable[tuple[str, object]], current: object = None, width: int = 8
) -> QComboBox:
    """A drop-down list of (title, value) pairs, which is read only when it is needed."""
    fill(box := choice(hint, lambda: None, width), items, current)
    return box


def fill(box: QComboBox, items: Iterable[tuple[str, object]], current: object) -> None:
    """Offer (title, value) pairs, and show `current` or else the first."""
    items = list(items)
    with QSignalBlocker(box):
        if items != [(box.itemText(row), box.itemData(row)) for row in range(box.count())]:
            box.clear()
            for title, value in items:
                box.addItem(title, value)
        values = [value for _, value in items]
        box.setCurrentIndex(values.index(current) if current in values else 0)


def row(*parts: Part, margin: int = 0, spacing: int = 6, grow: Part = None) -> QHBoxLayout:
    """Return a layout from left to right. Spare room goes to `grow`, or to `STRETCH`."""
    return _box(QHBoxLayout(), parts, margin, spacing, grow)


def column(*parts: Part, margin: int = 0, spacing: int = 6, grow: Part = None) -> QVBoxLayout:
    """Return a layout from top to bottom. Spare room goes to `grow`, or to `STRETCH`."""
    return _box(QVBoxLayout(), parts, margin, spacing, grow)


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    """Return a layout with each field beside its title."""
    made = QFormLayout()
    made.setContentsMargins(0, 0, 0, 0)
    for title, field in fields.items():
        made.addRow(text(title), field)
    return made


def split(
    direction: Qt.Orientation, sizes: Mapping[QWidget, int], grow: QWidget | None = None
) -> QSplitter:
    """Parts that the user can resize. New room goes to `grow`, or to all in proportion."""
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=8)
    for index, part in enumerate(sizes):
        splitter.addWidget(part)
        splitter.setStretchFactor(index, int(grow in (None, part)))
    splitter.setSizes(list(sizes.values()))
    return splitter


def frame(layout: QLayout, role: str = "") -> QFrame:
    """Return a widget that holds a layout. `role` picks its style."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def scrolled(layout: QLayout) -> QScrollArea:
    """Return a widget that holds a layout, and scrolls if that is too large."""
    made = QScrollArea(widgetResizable=True)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setWidget(frame(layout))
    return made


def _box(box: Box, parts: Iterable[Part], margin: int, spacing: int, grow: Part) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, str):
            box.addWidget(text(part, wrap=isinstance(box, QVBoxLayout)))
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box
