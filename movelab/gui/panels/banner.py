"""A line above the pages: a hint, an offer or an error. It never takes the keys."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from movelab.gui import theme, widgets


class Banner(QFrame):
    toggled = Signal()

    def __init__(self, role: str, dismissed: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._dismissed = dismissed
        self._do: Callable[[], object] = lambda: None
        self.message = widgets.text(wrap=True)
        self.offer = widgets.button("", self.take_offer)
        close = widgets.button("", self.dismiss, role="link")
        close.setToolTip("Dismiss")
        theme.set_icon(close, "close")
        layout = widgets.row(self.message, self.offer, close, grow=self.message)
        layout.setContentsMargins(12, 3, 3, 3)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str, offer: str = "", do: Callable[[], object] = lambda: None) -> None:
        self._do = do
        self.message.setText(message)
        self.offer.setText(widgets.literal(offer))
        self.offer.setVisible(bool(offer))
        self.setVisible(bool(message))

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.toggled.emit()

    def take_offer(self) -> None:
        self.hide()
        self._do()

    def dismiss(self) -> None:
        self.hide()
        self._dismissed()
