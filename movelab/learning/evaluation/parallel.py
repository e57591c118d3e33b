"""Trials on all cores.

They run in a standard process pool. joblib's own pool starts its workers by running the
interpreter, which the installed program does not have. This module imports joblib, so it is itself
imported when first needed.
"""

import multiprocessing
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import joblib
from joblib.externals.loky.backend import get_context

from movelab.core import MovelabError
from movelab.learning.evaluation.results import Outcome, Trial
from movelab.learning.evaluation.runner import Runner

FROZEN = getattr(sys, "frozen", False)
MOST_WORKERS = 32
"""Each holds its own copy of PyTorch, and Windows allows no more than 61."""

_runner: Runner


class Workers(ExitStack):
    """Runs trials in `jobs` processes (-1 for one per core), which end with the `with` block.

    `poll` is called several times a second while waiting, and may raise to cancel.
    """

    def __init__(self, runner: Runner, jobs: int, poll: Callable[[], None]) -> None:
        super().__init__()
        self._runner = runner
        self._jobs = min(joblib.effective_n_jobs(jobs), MOST_WORKERS)
        self._poll = poll
        self._pool: ProcessPoolExecutor | None = None

    def run(self, trials: Sequence[Trial]) -> Iterator[tuple[Trial, Outcome]]:
        """Yield each trial with its outcome, in the order in which they end."""
        if self._jobs == 1 or not trials:
            for trial in trials:
                yield trial, self._runner.run(trial, lambda *_: self._poll())
            return
        pool, waiting = self._pool or self._start(), iter(trials)
        running: set[Future[tuple[Trial, Outcome]]] = set()
        try:
            # A few at a time, since waiting on thousands of futures would be slow.
            while running := running | {
                pool.submit(_run, trial) for trial in islice(waiting, 8 * self._jobs - len(running))
            }:
                self._poll()
                ended, running = wait(running, timeout=0.1, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in ended)
        except BrokenProcessPool as error:
            raise MovelabError(
                "A process of the evaluation ended unexpectedly, perhaps for lack of memory. "
                "Close other programs and evaluate again."
            ) from error

    def _start(self) -> ProcessPoolExecutor:
        # The workers map one file, rather than each holding a copy of the corpus.
        folder = self.enter_context(
            TemporaryDirectory(prefix="movelab-", ignore_cleanup_errors=True)
        )
        stored = Path(folder, "runner")
        joblib.dump(self._runner, stored)
        # Unlike "spawn", "loky" does not run the user's script again in each worker.
        context = multiprocessing.get_context("spawn") if FROZEN else get_context("loky")
        far_end, parent_pipe = multiprocessing.Pipe(duplex=False)
        self.enter_context(far_end)
        self._pool = ProcessPoolExecutor(self._jobs, context, _begin, (stored, far_end))
        self.enter_context(self._pool)
        self.enter_context(parent_pipe)
        return self._pool


def _begin(stored: Path, parent_pipe: Connection) -> None:
    """Set a worker up. It ends as soon as `parent_pipe` closes, even if its parent was killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv_bytes()
        shutil.rmtree(stored.parent, ignore_errors=True)
        os._exit(0)

    Thread(target=watch, daemon=True).start()
    global _runner
    # Windows could not delete a mapped file after a worker is killed.
    _runner = joblib.load(stored, mmap_mode=None if sys.platform == "win32" else "c")


def _run(trial: Trial) -> tuple[Trial, Outcome]:
    return trial, _runner.run(trial)
