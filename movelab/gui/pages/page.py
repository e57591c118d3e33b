"""What all pages share, and what the label keys need to know of one."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.gui.state.session import Session
from movelab.project import StoredSegment


class Page(QWidget):
    """One tab. `opened` asks for a segment on the Label page. Override what applies."""

    opened = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self.follow_if_shown)

    def follow(self) -> None:
        """Show the study as it is now."""

    def follow_if_shown(self) -> None:
        """Call `follow`, unless the page is hidden."""
        if self.isVisible():
            self.follow()

    def enter(self) -> None:
        """Called when the page comes into view."""
        self.follow()

    def targets(self) -> list[StoredSegment]:
        """The segments that a label key would label now."""
        return []

    def open_target(self) -> None:
        """Open the first of the targets."""
        if targets := self.targets():
            self.opened.emit(targets[0])

    def finds_in_view(self) -> list[int]:
        """Return the ids of the suggestions that must not change under the user's eyes."""
        return []

    def after_labelling(self) -> None:
        """Called once the targets have their label."""

    def escape(self) -> bool:
        """Drop a selection, and say whether there was one."""
        return False

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self.enter()
