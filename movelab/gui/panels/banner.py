"""A line of text over the pages: the next step, an offer or an error. It never takes the focus."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame
from typing_extensions import override

from movelab.gui import widgets


class Banner(QFrame):
    """A message, with at most one button besides the one that closes it."""

    toggled = Signal()

    def __init__(self, role: str, closable: bool = True) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._do: Callable[[], object] = lambda: None
        self.message = widgets.text(wrap=True)
        self.offer = widgets.button("", self._take_offer)
        close = widgets.button("", self.hide, "close", "link")
        close.setToolTip("Dismiss")
        layout = widgets.row(self.message, self.offer, close, grow=self.message)
        layout.setContentsMargins(12, 3, 3, 3)
        self.setLayout(layout)
        close.setVisible(closable)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 10)
        self.hide()

    def say(self, message: str, offer: str = "", do: Callable[[], object] = lambda: None) -> None:
        """Show a message, with a button titled `offer` that calls `do`. An empty one hides it."""
        self._do = do
        self.message.setText(message)
        self.offer.setText(widgets.literal(offer))
        self.offer.setVisible(bool(offer))
        self.setVisible(bool(message))

    def _take_offer(self) -> None:
        self.hide()
        self._do()

    @override
    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.toggled.emit()
