"""Choosing curves from a list that can be searched."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget
from typing_extensions import override

from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.gui.state.curve_choice import CurveChoice
from movelab.kinematics.curves import CurveName

_KEY = Qt.ItemDataRole.UserRole
_MOST_ROWS = 300


class CurveChooser(QWidget):
    """A search field over a list with ticks. `keys` holds the ticked curves in their order."""

    changed = Signal()

    def __init__(self, names: Sequence[CurveName], chosen: Sequence[str]) -> None:
        super().__init__()
        self.keys = list(chosen)
        self._names = {name.key: name for name in names}
        self.search = QLineEdit(placeholderText="Search: knee, heel height, EMG, force…")
        self.matches = QListWidget()
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.matches.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.matches.setSpacing(2)
        self.note = widgets.text(role="muted")
        points = [key.removeprefix("height:") for key in self._names if key.startswith("height:")]
        titles = [(point.replace("_", " "), point) for point in points]
        self.ends = [
            widgets.options(f"The {end} point", titles, shown, 5)
            for end, shown in (("first", None), ("second", points and points[-1]))
        ]
        add = widgets.button("Add", self._add_distance)
        add.setAutoDefault(False)
        add.setEnabled(bool(points))
        distance = widgets.row("Distance", *self.ends, add)
        self.setLayout(widgets.column(self.search, self.matches, self.note, distance))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self._list_matches)
        self.matches.itemClicked.connect(self._toggle)
        self._list_matches()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        matches, row = self.matches, self.matches.currentRow()
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            row += 1 if event.key() == Qt.Key.Key_Down else -1
            matches.setCurrentRow(row % max(matches.count(), 1))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (
            row >= 0 or self.search.text()
        ):
            if row >= 0:
                self._toggle(matches.item(row))
                # The other side is usually next.
                matches.setCurrentRow(min(row + 1, matches.count() - 1))
            # Typing now starts a new search.
            self.search.selectAll()
        else:
            super().keyPressEvent(event)

    def _toggle(self, item: QListWidgetItem) -> None:
        key = item.data(_KEY)
        self.keys.remove(key) if key in self.keys else self.keys.append(key)
        item.setCheckState(_tick(key in self.keys))
        self.changed.emit()

    def _add_distance(self) -> None:
        one, other = self.ends
        key = f"distance:{one.currentData()},{other.currentData()}"
        title = f"Distance from {one.currentText()} to {other.currentText()}"
        self._names.setdefault(key, CurveName(key, title, "m"))
        self.keys += [key] * (key not in self.keys)
        with QSignalBlocker(self.search):
            self.search.clear()
        self._list_matches()
        self.changed.emit()

    def _list_matches(self) -> None:
        words = self.search.text().casefold().split()
        # A chosen curve that this recording lacks is listed too, so that it can be removed.
        chosen = [
            self._names.get(key) or CurveName(key, f"{key} (not in this recording)", "")
            for key in self.keys
        ]
        listed = [*self._names.values(), *chosen] if words else [*chosen, *self._names.values()]
        found = [name for name in dict.fromkeys(listed) if _matches(name, words)]
        self.matches.clear()
        for name in found[:_MOST_ROWS]:
            item = QListWidgetItem(f"{name.title}  ({name.unit})" if name.unit else name.title)
            item.setData(_KEY, name.key)
            item.setToolTip(widgets.tip(name.key))
            # The whole row ticks, and not only its box.
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
            item.setCheckState(_tick(name.key in self.keys))
            self.matches.addItem(item)
        self.matches.setCurrentRow(0 if words else -1)
        more = len(found) - _MOST_ROWS
        advice = f"Search to see {more:,} more." if more > 0 else "Enter ticks. Esc closes."
        self.note.setText(advice if found else "No curve has these words.")


class CurvePopup(QDialog):
    """The chooser for the timeline, above a button. Each tick shows on the timeline at once."""

    def __init__(self, button: QWidget, curves: CurveChoice) -> None:
        # A popup has the keys at once. A window would lose the first letters of a quick typist.
        super().__init__(button, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.chooser = CurveChooser(curves.offered(), curves.chosen)
        self.chooser.changed.connect(lambda: curves.choose(self.chooser.keys))
        self.together = QCheckBox("Left and right share a plot")
        self.together.setChecked(curves.sides_together)
        self.together.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.together.toggled.connect(curves.put_sides_together)
        content = widgets.column(self.chooser, self.together, margin=10, grow=self.chooser)
        self.setLayout(widgets.column(widgets.frame(content, "card")))
        self.resize(self.minimumSizeHint().width(), min(460, button.window().height()))
        # Over the side panel, so that the curves stay in view.
        window = button.window()
        x = window.mapToGlobal(QPoint(window.width() - self.width(), 0)).x()
        self.move(x, button.mapToGlobal(QPoint(0, -self.height())).y())
        self.show()
        self.chooser.setFocus()


def choose_curves(
    parent: QWidget,
    names: Sequence[CurveName],
    chosen: Sequence[str],
    done: Callable[[list[str]], object],
) -> None:
    """Ask for curves in a dialog. `done` gets their keys, unless the user cancels."""
    chooser = CurveChooser(names, chosen)
    answers = {"OK": lambda: done(chooser.keys)}
    asking.ask(parent, "Curves", chooser, answers, size=QSize(440, 520))
    chooser.setFocus()


def _matches(name: CurveName, words: list[str]) -> bool:
    text = f"{name.title} {name.key}".casefold()
    # Force plates name their channels "Fx1" and the like, so the unit must tell.
    text += " force" * (name.unit == "N") + " moment" * name.unit.startswith(("Nm", "N.m"))
    return all(word in text for word in words)


def _tick(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
