"""An unexpected exception: logged, and told to the user."""

import logging
import traceback
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from movelab.gui.dialogs import asking
from movelab.project.front_end import own_folder

_NAME = "crash report"


def log_file() -> Path:
    """Return the path of the user's log file."""
    return own_folder("log") / "movelab.log"


def report(parent: QWidget, error: BaseException) -> None:
    """Log an unexpected error, and show it unless another one is shown already."""
    logging.error("Unexpected exception", exc_info=error)
    # An error in painting recurs with every frame, and one message is enough.
    if parent.findChild(QDialog, _NAME) is None:
        trace = "".join(traceback.format_exception(error))
        message = (
            "movelab met an unexpected error. Every label that you gave is saved, and you can go "
            f"on working. The details are also in {log_file()}"
        )
        answers = {"Copy the details": lambda: asking.copy(trace)}
        asking.tell(parent, "Something went wrong", message, [trace], answers).setObjectName(_NAME)
