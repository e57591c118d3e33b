"""Choosing the classifier and its parameters, and retraining."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from movelab.gui import widgets
from movelab.gui.state.suggestion_updater import LIVE, SuggestionUpdater
from movelab.learning import CLASSIFIERS
from movelab.project import BLOCKS


class ClassifierPanel(QWidget):
    """The choice of a classifier, its parameters, and the Retrain button."""

    def __init__(self, updater: SuggestionUpdater, retrain: QAction) -> None:
        super().__init__()
        self.updater = updater
        self.chooser = widgets.choice("The classifier that suggests", self._on_chosen, 5)
        self.retrain = widgets.action_button(retrain, "Retrain")
        self.cancel = widgets.button("Cancel", updater.cancel, "stop")
        self.cancel.hide()
        self.state = widgets.note()
        self.form = QFormLayout()
        self.fields: dict[str, QSpinBox] = {}
        self._shown = ""
        self.heading = widgets.text(role="heading")
        self.parameters = widgets.frame(self.form)
        self.form.setContentsMargins(0, 0, 0, 0)
        line = widgets.row(self.heading, self.chooser, self.retrain, self.cancel, grow=self.chooser)
        self.setLayout(widgets.column(line, self.parameters, self.state, spacing=4))
        updater.training.worker.busy_changed.connect(self._show_state)
        updater.choice_changed.connect(self._show_choice)
        updater.worker.busy_changed.connect(self._show_state)
        updater.session.changed.connect(self._show_state)
        self._show_choice()

    def _on_chosen(self) -> None:
        self.updater.choose(self.chooser.currentData())

    def _on_value(self, name: str, value: int) -> None:
        if self.updater.parameters[name] != value:
            self.updater.choose(self.updater.classifier, self.updater.parameters | {name: value})

    def _show_choice(self) -> None:
        chosen = self.updater.classifier
        widgets.fill(self.chooser, ((c.title, name) for name, c in CLASSIFIERS.items()), chosen)
        if chosen != self._shown:
            self._shown, self.fields = chosen, {}
            while self.form.rowCount():
                self.form.removeRow(0)
            for parameter in CLASSIFIERS[chosen].parameters:
                field = QSpinBox(minimum=parameter.lowest, maximum=parameter.highest)
                field.setValue(self.updater.parameters[parameter.name])
                field.setKeyboardTracking(False)
                field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
                field.valueChanged.connect(partial(self._on_value, parameter.name))
                field.editingFinished.connect(field.clearFocus)
                self.fields[parameter.name] = field
                self.form.addRow(widgets.text(parameter.title), field)
        for name, value in self.updater.parameters.items():
            self.fields[name].setValue(value)
        self._show_state()

    def _show_state(self) -> None:
        session, workers = self.updater.session, (self.updater.worker, self.updater.training.worker)
        titles = (worker.running.title for worker in workers if worker.running is not None)
        training = next((title for title in titles if title in ("Training", "Finding")), "")
        blocks = session.kind == BLOCKS
        self.heading.setText("Classifier" if blocks else "Finder")
        self.chooser.setVisible(blocks)
        self.parameters.setVisible(blocks and bool(self.fields))
        self.retrain.setVisible(not training)
        self.cancel.setVisible(bool(training))
        made = session.study.suggestions.get(session.track)
        if not blocks:
            state = (made and made.sentence) or "Learns from your marks by itself."
        elif training:
            state = f"{training}…"
        elif self.updater.classifier == LIVE:
            state = "Learns each new label at once."
        elif made is not None and made.classifier in CLASSIFIERS.keys() - {self.updater.classifier}:
            state = f"Retrain to replace those of {CLASSIFIERS[made.classifier].title}."
        else:
            state = "Learns new labels when you retrain."
        teacher = session.study.tracks[session.track].teacher
        self.state.setText(state + (f" Also learns from {Path(teacher).name}." if teacher else ""))
