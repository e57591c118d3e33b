"""The status bar: what is running, and how much is labelled."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from movelab.gui import widgets
from movelab.gui.workers.worker import Worker

_QUIET_MS = 250  # Jobs shorter than this would only make the bar flicker.


class Status(QStatusBar):
    """Shows a message, the progress of the latest job, and how much is labelled."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._running: dict[Worker, tuple[float, str]] = {}
        self.doing = widgets.text(role="muted")
        self.doing.setMaximumWidth(380)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedWidth(140)
        self.cancel_button = widgets.button("Cancel", self.cancel, role="link")
        self.cancel_button.setToolTip("Stop this job (Esc)")
        self.job = widgets.frame(
            widgets.row(widgets.STRETCH, self.doing, self.bar, self.cancel_button)
        )
        self.job.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(28)
        self.count = widgets.text(role="muted")
        self.count.setStyleSheet("padding: 0 6px 0 16px;")
        self.addPermanentWidget(self.job)
        self.addPermanentWidget(self.count)
        self.job.hide()
        self._delay = QTimer(self, interval=_QUIET_MS, singleShot=True)
        self._delay.timeout.connect(self.job.show)

    def watch(self, worker: Worker) -> None:
        """Show this worker's jobs from now on."""
        worker.busy_changed.connect(partial(self._on_busy, worker))
        worker.progressed.connect(partial(self._on_progress, worker))

    def say(self, message: str) -> None:
        """Show a message for a few seconds."""
        self.showMessage(f"  {message}", 8000)
        self.setToolTip(widgets.tip(message))  # A long one is cut off.

    def cancel(self) -> None:
        """Cancel the job that is shown, which is the one that started last."""
        if self._running:
            list(self._running)[-1].cancel()

    def forget_jobs(self) -> None:
        """Stop showing the running jobs, since their project has been closed."""
        self._running.clear()
        self._show()

    def _on_busy(self, worker: Worker) -> None:
        self._running.pop(worker, None)
        if worker.running is not None:
            self._running[worker] = 0, worker.running.title
        self._show()

    def _on_progress(self, worker: Worker, share: float, doing: str) -> None:
        if worker in self._running:
            self._running[worker] = share, doing
            self._show()

    def _show(self) -> None:
        if not self._running:
            self._delay.stop()
            self.job.hide()
            return
        share, doing = list(self._running.values())[-1]
        self.doing.setText(doing)
        self.bar.setValue(round(share * 1000))
        if self.job.isHidden() and not self._delay.isActive():
            self._delay.start()
