"""The Evaluate page: which classifier, how many labels, and will it hold for a new person?"""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage, QPainter
from PySide6.QtWidgets import QTableWidgetItem, QTabWidget
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.dialogs import asking
from movelab.gui.pages.page import Page
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.gui.views import strokes
from movelab.gui.views.confusion import ConfusionView
from movelab.gui.views.still_view import StillView
from movelab.gui.workers import jobs
from movelab.gui.workers.worker import Job

_PRESETS = {"Quick (about a minute)": "quick", "Full, as in the paper (hours)": "full"}
_INTRODUCTION = (
    "Which classifier suits your data, how many labels does it need, and does it hold for a new "
    "person? This runs the experiments of Gutzeit (2021) on the labels that you chose yourself. "
    "On actions and events, it also scores finding in finished recordings, leaving people out. "
    "You can go on labelling meanwhile."
)


_EVALUATING = "Evaluating"
_OLD = "The labels have changed since this evaluation. Run it again for current figures."


class EvaluatePage(Page):
    """Runs an evaluation in a worker, and shows its verdict and figures."""

    def __init__(
        self,
        updater: SuggestionUpdater,
        actions: Mapping[str, QAction],
        show_segments: Callable[[Collection[int], str], object],
    ) -> None:
        super().__init__(updater.session)
        self.updater, self._show_segments = updater, show_segments
        self.result: jobs.Evaluated | None = None
        self.worker = self.session.new_worker(lasting=False)
        self.preset = widgets.options("How thorough the experiments are", _PRESETS.items())
        self.run_button = widgets.action_button(actions["evaluate"], "Run", "primary")
        self.cancel_button = widgets.button("Cancel", self.worker.cancel, "stop")
        self.adopt_button = widgets.button("Adopt the best setting", self.adopt, "check")
        self.save_button = widgets.button("Save the report…", self.save, "content-save-outline")
        self.verdict = widgets.text(_INTRODUCTION, wrap=True)
        self.notes = widgets.note()
        self.figures = QTabWidget()
        self.classifier = widgets.choice("Whose predictions to show", self._show_confusion, 14)
        self.confusion = ConfusionView()
        self.confusion.itemClicked.connect(self._open_cell)
        how = widgets.note("Rows: your labels. Columns: what was predicted. A cell can be clicked.")
        chooser = widgets.row(self.classifier, how, margin=3, grow=how)
        self._matrix = widgets.frame(widgets.column(chooser, self.confusion, grow=self.confusion))
        self._matrix.setParent(self)  # Without a parent, it would outlive the project.
        self._matrix.hide()
        self._lay_out()
        self._shown_for: tuple[int, bool] | None = None  # The track, and whether the theme is dark.
        self.worker.busy_changed.connect(self._show_state)
        self._show_state()

    def _lay_out(self) -> None:
        words = widgets.scrolled(
            widgets.column(self.verdict, self.notes, widgets.STRETCH, spacing=12)
        )
        controls = widgets.row(self.preset, self.run_button, self.cancel_button, grow=self.preset)
        side = widgets.frame(
            widgets.column(controls, words, self.adopt_button, self.save_button, spacing=8)
        )
        side.setFixedWidth(330)
        self.figures.addTab(_Figure(None), "Results")
        self.setLayout(widgets.row(side, self.figures, spacing=10))

    def run(self) -> None:
        """Start an evaluation of the current track, unless one is running."""
        if self.worker.running is None or self.worker.running.title != _EVALUATING:
            self._request(_EVALUATING, self.preset.currentData())

    @override
    def follow(self) -> None:
        """Show the track's last evaluation, which the project keeps."""
        track = self.session.track
        if self._shown_for != (track, theme.current.dark):
            self._shown_for = track, theme.current.dark
            if self.session.has_preference(f"evaluation {track}"):
                self._request("Loading the evaluation", None)
            else:
                self._show(None)

    def _request(self, title: str, preset: str | None) -> None:
        track = self.session.track

        def done(result: jobs.Evaluated | None) -> None:
            if track == self.session.track:
                self._show(result)
            elif not self.isVisible():
                self._shown_for = None  # The project keeps it, until its track is shown again.

        arguments = track, preset, theme.current.dark
        self.worker.submit(Job(title, jobs.evaluate, arguments, done=done))

    def adopt(self) -> None:
        """Switch to the classifier and the parameters that did best."""
        if self.result is not None and (best := self.result.evaluation.best) is not None:
            self.updater.choose(best.classifier, dict(best.parameters))
            self.updater.retrain()

    def save(self) -> None:
        """Ask for a folder, and write the report there."""

        def write(folder: Path) -> None:
            saved = f"Saved {folder / 'report.html'}, with figures and tables."
            arguments = self.result and self.result.evaluation, folder
            job = Job("Saving the report", jobs.save_report, arguments, must_finish=True)
            job.done = lambda _: self.session.message.emit(saved)
            self.worker.submit(job)

        proposal = self.session.beside_project("evaluation")
        asking.new_file(self, "Name a folder for the report", proposal, write)

    def _show(self, result: jobs.Evaluated | None) -> None:
        self.result = result
        for figure in self.figures.findChildren(_Figure):
            figure.deleteLater()
        self.figures.clear()
        self.verdict.setText(_INTRODUCTION)
        self.notes.clear()
        if result is not None:
            self._show_result(result)
        if not self.figures.count():
            self.figures.addTab(_Figure(None), "Results")
        self._show_state()

    def _show_result(self, result: jobs.Evaluated) -> None:
        evaluation = result.evaluation
        lines = [_OLD] * (not result.current) + evaluation.verdict.splitlines()
        self.verdict.setText("\n\n".join(lines))
        self.notes.setText("\n\n".join(evaluation.notes))
        for title, png in result.figures.items():
            self.figures.addTab(_Figure(png), widgets.literal(title))
        if evaluation.confusion:
            self.figures.addTab(self._matrix, "Confusion")
            offered = [(evaluation.titles[name], name) for name in evaluation.confusion]
            widgets.fill(self.classifier, offered, evaluation.best and evaluation.best.classifier)
            self._show_confusion()

    def _show_confusion(self) -> None:
        if self.result is not None:
            cells = self.result.evaluation.confusion[self.classifier.currentData()]
            counts = {pair: len(indices) for pair, indices in cells.items() if indices}
            self.confusion.show_counts(self.result.evaluation.classes, counts)

    def _open_cell(self, item: QTableWidgetItem) -> None:
        if self.result is not None:
            classes = self.result.evaluation.classes
            true, predicted = classes[item.row()], classes[item.column()]
            cell = self.result.evaluation.confusion[self.classifier.currentData()][true, predicted]
            about = f"Labelled “{true}”, and taken for “{predicted}”."
            self._show_segments([self.result.segments[index] for index in cell], about)

    def _show_state(self) -> None:
        running = self.worker.running is not None
        self.run_button.setVisible(not running)
        self.cancel_button.setVisible(running)
        self.adopt_button.setEnabled(bool(self.result and self.result.evaluation.best))
        self.save_button.setEnabled(self.result is not None)


class _Figure(StillView):
    def __init__(self, png: bytes | None) -> None:
        super().__init__()
        self._png = png

    @override
    def paint_still(self, painter: QPainter) -> None:
        if self._png is None:
            strokes.notice(painter, self, "Learning curves and the confusion matrix appear here.")
            return
        room = self.rect().adjusted(8, 8, -8, -8).size() * self.devicePixelRatio()
        smoothly = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        strokes.fitted(painter, self.rect(), QImage.fromData(self._png).scaled(room, *smoothly), 8)
