"""The confusion matrix, where a click on a cell shows its segments."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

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
        for header in self.horizontalHeader(), self.verticalHeader():
            header.setMinimumSectionSize(16)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def show_counts(self, classes: Sequence[str], counts: Mapping[tuple[str, str], int]) -> None:
        """Show how many segments there are of each (true, predicted) pair of classes."""
        self.clear()
        self.setRowCount(len(classes))
        self.setColumnCount(len(classes))
        self.setVerticalHeaderLabels([f"{n}  {name}" for n, name in enumerate(classes, 1)])
        for (true, predicted), count in counts.items():
            share = count / sum(counts.get((true, other), 0) for other in classes)
            ink = theme.current.accent if true == predicted else theme.current.danger
            item = QTableWidgetItem(str(count))
            item.setBackground(theme.tint(ink, 0.15 + 0.45 * share))
            item.setTextAlignment(strokes.CENTRED)
            item.setToolTip(widgets.tip(f"{true}, predicted as {predicted}"))
            self.setItem(classes.index(true), classes.index(predicted), item)
