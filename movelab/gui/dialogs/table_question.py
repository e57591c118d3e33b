"""Asks for the frame rate or the unit of length of tables that do not state it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QWidget

from movelab.core import counted
from movelab.formats import Answers, OpenQuestion
from movelab.formats.recordings.clock import RATES
from movelab.gui import widgets
from movelab.gui.dialogs import asking

_UNITS = {"Millimetres": "mm", "Centimetres": "cm", "Metres": "m", "Inches": "in"}


def ask_about_tables(
    parent: QWidget,
    tables: Sequence[OpenQuestion],
    last: Answers,
    done: Callable[[Answers], object],
) -> QDialog:
    """Show the question with the `last` answers filled in, and return the dialog."""
    rate = QDoubleSpinBox(minimum=RATES[0], maximum=RATES[1], decimals=2, suffix=" Hz")
    rate.setValue(last.rate or 30)
    unit = widgets.options("Unit of length", _UNITS.items(), last.length_unit)
    first, form = tables[0], QFormLayout()
    if first.needs_rate:
        form.addRow("Frame rate", rate)
    if first.needs_unit:
        form.addRow("Unit of length", unit)

    def answer() -> None:
        given_rate = rate.value() if first.needs_rate else None
        done(Answers(given_rate, unit.currentData() if first.needs_unit else None))

    others = f" and {counted(len(tables) - 1, 'other table')}" * (len(tables) > 1)
    message = f"{first.path.name}{others}\n{first.cause} The project keeps your answer."
    content = widgets.column(message, form, spacing=12)
    dialog = asking.ask(parent, "A table of positions", content, {"Use": answer}, "Cancel")
    (rate if first.needs_rate else unit).setFocus()
    rate.selectAll()
    return dialog
