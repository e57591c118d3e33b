"""The choices of an export: its format, its track, and what else the format can hold."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from movelab.gui import widgets
from movelab.project.front_end import EXPORT_FORMATS, ExportFormat

_FOLDERS = ("A new folder", False), ("An existing folder", True)


class ExportChoices(QWidget):
    """Shows only the choices that the chosen format has.

    `points` are the names to choose from, and `curves` those that the user has chosen before.
    """

    def __init__(
        self, last_format: str, tracks: Sequence[str], points: Sequence[str], curves: Sequence[str]
    ) -> None:
        super().__init__()
        self._curves = list(curves)
        self.kind = widgets.choice("The format", self._show_options, width=32)
        widgets.fill(
            self.kind, ((one.title, key) for key, one in EXPORT_FORMATS.items()), last_format
        )
        named = [("All tracks", None), *zip(tracks, tracks, strict=True)]
        self.track = widgets.options("The track to export", named)
        self.folder = widgets.options("Where the files go", _FOLDERS)
        self.points = QListWidget()
        self.points.setMaximumHeight(130)
        for name in points:
            QListWidgetItem(name, self.points).setCheckState(Qt.CheckState.Unchecked)
        self._curve_names = widgets.note(
            ", ".join(curves) or "None. Choose them on the Table page."
        )
        self.suggested = QCheckBox("Include &suggestions, which nobody has checked")
        fields = {"Format": self.kind, "Track": self.track, "Write into": self.folder}
        lists = {"Further points": self.points, "Curves": self._curve_names}
        self._form = widgets.form({**fields, **lists})
        self.setLayout(self._form)
        self._form.addRow(self.suggested)
        self._form.setRowVisible(self.track, len(tracks) > 1)
        self._show_options()

    @property
    def chosen(self) -> ExportFormat:
        """The format that is chosen now."""
        return EXPORT_FORMATS[self.kind.currentData()]

    def options(self) -> dict[str, Any]:
        """Return the choices as keywords of `Project.export`."""
        items = map(self.points.item, range(self.points.count()))
        points = [one.text() for one in items if one.checkState() == Qt.CheckState.Checked]
        lists = {"points": points, "curves": self._curves}
        return {
            "format": self.kind.currentData(),
            "track": self.track.currentData(),
            "include_suggested": self.suggested.isChecked(),
            **{option: lists[option] for option in self.chosen.options},
        }

    def _show_options(self) -> None:
        chosen = self.chosen
        self._form.setRowVisible(self.folder, not chosen.suffix)
        self._form.setRowVisible(
            self.points, "points" in chosen.options and self.points.count() > 0
        )
        self._form.setRowVisible(self._curve_names, "curves" in chosen.options)
        self._form.activate()
        if self.isVisible():
            self.window().adjustSize()
