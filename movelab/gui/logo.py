"""The application's icon."""

from pathlib import Path

from PySide6.QtGui import QIcon


def logo() -> QIcon:
    return QIcon(str(Path(__file__).with_name("logo.svg")))
