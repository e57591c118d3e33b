"""The confusion matrix, where a click on a cell shows its segments."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from movelab.gui import theme, widgets
from movelab.gui.views import strokes


class ConfusionView(QTableWidget):
    """Rows are the user's labels, and columns the predictions, in the same order."""

    def __init__(self) -> None:
        super().__init__()
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setStyleSheet("QHeaderView::section { padding: 0 2px; }")
        self.verticalHeader().setMaximumWidth(170)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setMinimumSectionSize(18)
        self.setCornerButtonEnabled(False)

    def show_counts(self, classes: Sequence[str], counts: Mapping[tuple[str, str], int]) -> None:
        """Show how many segments there are of each (true, predicted) pair of classes."""
        self.clear()
        self.setRowCount(len(classes))
        self.setColumnCount(len(classes))
        self.horizontalHeader().setDefaultSectionSize(min(max(700 // len(classes), 32), 72))
        self.verticalHeader().setDefaultSectionSize(min(max(480 // len(classes), 18), 44))
        self.setVerticalHeaderLabels([f"{n}  {name}" for n, name in enumerate(classes, 1)])
        for (true, predicted), count in counts.items():
            share = count / sum(counts.get((true, other), 0) for other in classes)
            ink = theme.current.accent if true == predicted else theme.current.danger
            item = QTableWidgetItem(str(count))
            item.setBackground(theme.tint(ink, 0.15 + 0.45 * share))
            item.setTextAlignment(strokes.CENTRED)
            item.setToolTip(widgets.tip(f"{true}, predicted as {predicted}"))
            self.setItem(classes.index(true), classes.index(predicted), item)
