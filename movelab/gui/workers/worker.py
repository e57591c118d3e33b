"""Long work, away from the window: a thread that drives one long-lived process.

A thread alone would not do. Pure Python and the import of torch hold the interpreter's lock, and
the window would stall.
"""

import multiprocessing
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from movelab.core import MovelabError
from movelab.gui.workers.worker_process import CANCEL, CANCELLED, DONE, FAILED, PROGRESS, serve

_POLL_SECONDS = 0.05
_PATIENCE_SECONDS = 2


@dataclass(eq=False)
class Job:
    """`function(project, *arguments, **options, progress=...)`, and the callbacks for its end.

    Without `on_project`, the function does not get the project. The window waits for a job that
    `must_finish`, such as one that writes the user's files, before it closes the project.
    After a job that `ends_process`, the worker gives its memory back. An error of the class that
    a job `catches` is its result. A function without `progress` cannot be asked to stop.
    """

    title: str
    function: Callable[..., Any]
    arguments: tuple[object, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    done: Callable[[Any], object] = lambda _: None
    on_project: bool = True
    must_finish: bool = False
    ends_process: bool = False
    catches: type[Exception] | tuple[()] = ()
    cancelled_at: float | None = None


class Worker(QObject):
    """Runs jobs one after the other. Its process starts with the first job.

    Unless it is `lasting`, the process ends with each job, which gives its memory back.
    `after_job` is called in the worker's thread, before the window hears of a job's end.
    """

    progressed = Signal(float, str)
    busy_changed = Signal()
    ended = Signal()
    failed = Signal(object)
    _finished = Signal(object, int, object)

    def __init__(
        self,
        project: Path | None,
        parent: QObject,
        lasting: bool = True,
        after_job: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(parent)
        self._after_job = after_job
        self._project, self._lasting = project, lasting
        self._waiting: deque[Job] = deque()
        self._handover: SimpleQueue[Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._drive, name="movelab worker", daemon=True)
        self._closing = False
        self.patience = _PATIENCE_SECONDS  # Until a cancelled job's process is ended.
        self._process: Any = None
        self._pipe: Any = None
        self.running: Job | None = None
        self._finished.connect(self._on_finished)

    @property
    def unfinished(self) -> list[Job]:
        """The running and the waiting jobs that must finish."""
        jobs = (self.running, *self._waiting)
        return [job for job in jobs if job and job.must_finish and job.cancelled_at is None]

    def submit(self, job: Job) -> None:
        """Run a job after those that are already waiting."""
        self._waiting.append(job)
        self._start_next()

    def withdraw(self, function: Callable[..., Any]) -> None:
        """Forget the jobs of this function that have not started."""
        self._waiting = deque(job for job in self._waiting if job.function is not function)

    def cancel(self) -> None:
        """Stop the running job, and forget the waiting ones."""
        self._waiting.clear()
        if self.running is not None and self.running.cancelled_at is None:
            self.running.cancelled_at = time.monotonic()

    def close(self) -> None:
        """End the process. That is safe at any moment, since an edit is one transaction."""
        self._closing, self.patience = True, _PATIENCE_SECONDS
        self.cancel()
        if self._thread.is_alive():
            self._handover.put(None)
            self._thread.join()

    def _start_next(self) -> None:
        if self.running is None and self._waiting and not self._closing:
            self.running = self._waiting.popleft()
            if not self._thread.is_alive():
                self._thread.start()
            # After the window has painted the edit that led to this job.
            QTimer.singleShot(0, self, partial(self._handover.put, self.running))
            self.busy_changed.emit()

    def _on_finished(self, job: Job, outcome: int, value: object) -> None:
        if self._closing:
            return
        self.running = None
        try:
            self.ended.emit()
            if outcome == DONE:
                job.done(value)
            elif outcome == FAILED:
                self.failed.emit(value)
        finally:
            self._start_next()
            self.busy_changed.emit()

    def _drive(self) -> None:
        while (job := self._handover.get()) is not None:
            try:
                outcome, value = self._converse(job)
            except (EOFError, OSError):
                self._end_process()
                stopped = f"{job.title} stopped unexpectedly, perhaps for lack of memory."
                outcome, value = FAILED, MovelabError(f"{stopped} Your labels are saved.")
            except Exception as error:
                outcome, value = FAILED, error
            if job.ends_process or not self._lasting:
                self._end_process()
            self._after_job()
            self._finished.emit(job, outcome, value)
        self._end_process()

    def _converse(self, job: Job) -> tuple[int, object]:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            process = context.Process(target=serve, args=(far_end,), name="movelab worker")
            with far_end:
                process.start()
            self._process = process
        path = self._project if job.on_project else None
        self._pipe.send((path, job.function, job.arguments, job.options, job.catches))
        told = False
        while True:
            if self._pipe.poll(_POLL_SECONDS):
                kind, value = self._pipe.recv()
                if kind != PROGRESS:
                    return kind, value
                self.progressed.emit(*value)
            if job.cancelled_at is not None:
                if not told:
                    self._pipe.send(CANCEL)
                    told = True
                if time.monotonic() - job.cancelled_at > self.patience:
                    self._end_process()
                    return CANCELLED, None

    def _end_process(self) -> None:
        if self._process is not None:
            with suppress(OSError):
                self._pipe.close()
            self._process.kill()
            self._process.join()
            self._process = None
