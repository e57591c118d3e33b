"""The dialogs for a second annotator: the blind copy, the tolerance and the result."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from movelab.core import counted, some_of
from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.project import Study
from movelab.project.front_end import Comparison, draw_recordings, two_decimals

_BLIND_COPY = (
    "A blind copy is a new project for a second annotator. It has your recordings and the names "
    "of your labels, but none of your labels, borders or suggestions. Send it together with the "
    "recordings."
)
_COMPARE = (
    "Choose the colleague's project, or their label files. The recordings that you both worked on "
    "are compared. Nothing is changed."
)


def ask_share(parent: QWidget, study: Study, done: Callable[[float], object]) -> None:
    """Ask for the share of recordings in a blind copy. `done` gets it, from above 0 to 1."""
    share = QSpinBox(minimum=1, maximum=100, value=100, suffix="%", singleStep=5)

    def drawn() -> str:
        size = len(draw_recordings(study, share.value() / 100))
        return f"That is {size:,} of {counted(len(study.recordings), 'recording')}."

    count = widgets.live_text(share, drawn)
    line = widgets.row(share, "of each person's recordings, at random", widgets.STRETCH)
    content = widgets.column(_BLIND_COPY, line, count, spacing=10)
    asking.ask(parent, "Make a blind copy", content, {"Save…": lambda: done(share.value() / 100)})
    share.selectAll()


def ask_tolerance(parent: QWidget, milliseconds: float, done: Callable[[float], object]) -> None:
    """Ask by how many ms two borders may differ and still agree."""
    tolerance = QSpinBox(minimum=0, maximum=60_000, suffix=" ms", singleStep=10)
    tolerance.setValue(round(milliseconds))
    line = widgets.row("Two borders agree within", tolerance, widgets.STRETCH)
    content = widgets.column(_COMPARE, line, spacing=10)
    answers = {"Choose…": lambda: done(tolerance.value())}
    asking.ask(parent, "Compare with a colleague", content, answers)
    tolerance.selectAll()


def ask_track(parent: QWidget, tracks: list[str], done: Callable[[str], object]) -> None:
    """Ask which of the colleague's tracks to compare with."""
    box = widgets.options("The colleague's track", [(name, name) for name in tracks])
    prompt = "The colleague's tracks have other names than yours. Compare with:"
    answers = {"Compare": lambda: done(box.currentData())}
    asking.ask(parent, "Compare with a colleague", widgets.column(prompt, box), answers)


def show_comparison(
    parent: QWidget, result: Comparison, save: Callable[[], object], settle: Callable[[], object]
) -> None:
    """Show the main figures and each label's, and offer the report and the disagreements."""
    summary = widgets.text(result.summary(), wrap=True)
    summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    notes = [f"Compared: {some_of(result.recordings)}.", *result.notes[:6]]
    if result.problems:
        notes.append(f"Some of their rows are left out, as the report lists. {result.problems[0]}")
    table = _label_table(result)
    remarks = widgets.note("\n".join(notes))
    content = widgets.column(summary, table, remarks, spacing=12, grow=table)
    count = sum(map(len, result.disagreements.values()))
    walk = {f"Settle {counted(count, 'disagreement')}": settle} if count else {}
    asking.ask(parent, "Agreement", content, {"Save the report…": save, **walk}, "Close")


def _label_table(result: Comparison) -> QTableWidget:
    rows = [
        (name, *(f"{count:,}" for count in one[:3]), *map(two_decimals, (one.kappa[0], one.f1[0])))
        for name, one in result.used_labels
    ]
    titles = "Label", *result.annotators, "Matched", "Kappa", "F1"
    table = QTableWidget(len(rows), len(titles))
    table.setShowGrid(False)
    table.setHorizontalHeaderLabels(titles)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(26)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    table.setMinimumSize(620, 170)
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            table.setItem(row, column, QTableWidgetItem(text))
    return table
