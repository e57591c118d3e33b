"""A view whose costly part is painted once and kept, so that what moves over it is cheap."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.gui import theme
from movelab.gui.views import strokes


class StillView(QWidget):
    """A card with what `paint_still` paints, and on top of it what `paint_moving` paints."""

    _still: tuple[object, QPixmap] | None = None

    def paint_still(self, painter: QPainter) -> None:
        """Paint what changes only with the size, the theme or a call of `redraw`."""

    def paint_moving(self, painter: QPainter) -> None:
        """Paint what may change with every frame."""

    def redraw(self) -> None:
        """Have the still part painted again."""
        self._still = None
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        basis = self.size(), self.devicePixelRatio(), theme.current
        if self._still is None or self._still[0] != basis:
            self._still = basis, strokes.blank(self, self.size(), theme.current.window)
            with QPainter(self._still[1]) as painter:
                painter.setFont(self.font())
                strokes.card(painter, QRectF(self.rect()))
                self.paint_still(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still[1])
            self.paint_moving(painter)
