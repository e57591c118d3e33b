"""The process of a `Worker`. It opens the project itself, and runs the jobs."""

import ctypes
import inspect
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from movelab.core import Cancelled, MovelabError, ProjectError
from movelab.project import Project
from movelab.project.front_end import cache

PROGRESS, DONE, FAILED, CANCELLED = range(4)
CANCEL = "cancel"
_BELOW_NORMAL = 0x4000
_REPORT_SECONDS = 0.05


class JobCrashed(Exception):
    """An unexpected exception in a job. Its text is the traceback."""


def serve(pipe: Connection) -> None:
    """Answer the messages of a `Worker`, until the window's end of the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The window comes first.
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL)
    else:
        os.nice(5)
    with suppress(EOFError, OSError):
        while True:
            if (message := pipe.recv()) != CANCEL:
                pipe.send(_outcome(pipe, *message))
                cache.release()


@lru_cache
def _project(path: Path) -> Project:
    return Project(path, create=False)


def _outcome(
    pipe: Connection,
    path: Path | None,
    function: Callable[..., object],
    arguments: tuple[object, ...],
    options: dict[str, Any],
    catches: type[Exception] | tuple[()],
) -> tuple[int, object]:
    reported = time.monotonic()

    def progress(share: float, doing: str) -> None:
        nonlocal reported
        if pipe.poll():  # A cancel, or the window has gone.
            raise Cancelled
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            pipe.send((PROGRESS, (share, doing)))

    try:
        project = [_project(path)] if path else []
        parameters = inspect.signature(function).parameters.values()
        if any(one.name == "progress" or one.kind is one.VAR_KEYWORD for one in parameters):
            options["progress"] = progress
        return DONE, function(*project, *arguments, **options)
    except catches as error:
        return DONE, error
    except Cancelled:
        return CANCELLED, None
    except (MovelabError, OSError) as error:
        return FAILED, error if isinstance(error, ProjectError) else MovelabError(str(error))
    except MemoryError:
        return FAILED, MovelabError("There is not enough memory for that. Nothing was changed.")
    except Exception:
        return FAILED, JobCrashed(traceback.format_exc())
