"""What an import would do, shown before it is done."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from movelab.core import MovelabError, counted
from movelab.formats.labels.entries import UnclearTable
from movelab.gui import widgets
from movelab.gui.dialogs.column_chooser import ColumnChooser
from movelab.gui.dialogs.import_preview import ImportPreview
from movelab.gui.workers.exchange_jobs import PlannedImport

_PAUSE_MS = 150  # So that typing a number does not read the files once for each digit.


class ImportDialog(QDialog):
    """Shows the guesses and problems of an import, and lets the user correct them.

    Signals:
        options_changed: The files should be read again, and the result given to `show_outcome`.
        confirmed: With the plan, and whether it may overwrite the user's own work.
    """

    options_changed = Signal()
    confirmed = Signal(object, bool)

    def __init__(self, parent: QWidget, recordings: Sequence[str], tracks: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import labels")
        self.planned: PlannedImport | None = None
        self.chooser = ColumnChooser(recordings, tracks)
        self.headline = widgets.text("", "heading", wrap=True)
        self.preview = ImportPreview()
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setMinimumHeight(90)
        self.details.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._keep = widgets.button("Import", lambda: self._confirm(False), role="primary")
        self._overwrite = widgets.button("Overwrite mine", lambda: self._confirm(True))
        cancel = widgets.button("Cancel", self.reject)
        buttons = widgets.row(widgets.STRETCH, self._keep, self._overwrite, cancel)
        parts = self.chooser, self.preview, self.headline, self.details, buttons
        self._column = widgets.column(*parts, margin=16, spacing=10, grow=self.details)
        self.setLayout(self._column)
        self._keep.setDefault(True)
        self.resize(760, 300)
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.pause.timeout.connect(self.options_changed)
        self.chooser.changed.connect(self._on_changed)

    def show_outcome(self, outcome: PlannedImport | MovelabError) -> None:
        """Show a plan, or why there is none."""
        self.planned = outcome if isinstance(outcome, PlannedImport) else None
        if isinstance(outcome, PlannedImport):
            self.chooser.show_preview(outcome.preview)
            headline = f"{counted(outcome.ready, 'segment')} can be imported."
            if outcome.problems:
                headline += f" Left out: {outcome.problems:,}."
            if outcome.conflicts:
                headline += f" In conflict with your own work: {outcome.conflicts:,}."
            details = [*outcome.details, *outcome.guesses]
        elif isinstance(outcome, UnclearTable):
            self.chooser.show_preview(outcome.preview)
            headline = "Choose above the table's shape, and what its columns and times mean."
            details = [f"{outcome.path.name}: {outcome.cause}"]
        else:
            headline, details = "Nothing can be imported with these choices.", [str(outcome)]
        self.headline.setText(headline)
        self.preview.show_timeline(self.planned.timeline if self.planned else None)
        self.details.setPlainText("\n".join(details))
        if not self.isVisible() and not self.chooser.table.isHidden():
            self._column.setStretchFactor(self.chooser, 3)
            self.resize(820, 660)
        self._show_buttons()

    def _on_changed(self) -> None:
        self.planned = None
        self.headline.setText("Reading…")
        self._show_buttons()
        self.pause.start()

    def _show_buttons(self) -> None:
        planned = self.planned
        conflicts = bool(planned and planned.conflicts)
        title = "Import the rest" if planned and planned.problems else "Import"
        self._keep.setText("Keep mine" if conflicts else title)
        self._keep.setEnabled(conflicts or bool(planned and planned.ready))
        self._overwrite.setVisible(conflicts)

    def _confirm(self, overwrite: bool) -> None:
        self.accept()
        self.confirmed.emit(self.planned, overwrite)
