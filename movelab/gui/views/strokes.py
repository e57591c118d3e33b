"""Drawing arrays with QPainter. Whatever is NaN is left out."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from movelab.core import Floats
from movelab.gui import theme

_TICK_PIXELS = 12
CENTRED = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def pen(colour: QColor | str, width: float = 1, dashed: bool = False) -> QPen:
    """Return a pen with round ends. `width` is in pixels."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap)


def lines(painter: QPainter, starts: Floats, ends: Floats, with_pen: QPen) -> None:
    """Draw separate lines between (n, 2) points, which Qt does far faster than one thick path."""
    table = np.hstack([starts[:, :2], ends[:, :2]])
    painter.setPen(with_pen)
    painter.drawLines([QLineF(*line) for line in table[np.isfinite(table).all(axis=1)].tolist()])


def path(painter: QPainter, points: Floats, with_pen: QPen) -> None:
    """Draw a line through (n, 2) points."""
    lines(painter, points[:-1], points[1:], with_pen)


def dots(
    painter: QPainter, points: Floats, radius: float, colour: QColor | str, hollow: bool = False
) -> None:
    """Draw a dot at each of (n, 2) points."""
    painter.setPen(pen(colour, 1.5) if hollow else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.current.surface if hollow else colour))
    for x, y in points[np.isfinite(points[:, 0]), :2].tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def words(
    painter: QPainter, box: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """Write one line of text, cut short with an ellipsis where the box is too narrow."""
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align, shown)


def round_values(low: float, high: float, pixels: float) -> list[float]:
    """Return round values for an axis of so many pixels, with none so near an end as to be cut."""
    a_pixel = (high - low) / pixels
    smallest = a_pixel * max(pixels / 6, _TICK_PIXELS)
    power = 10 ** math.floor(math.log10(smallest))
    # A low plot needs finer steps, to have two ticks.
    factors = (1, 2, 5, 10) if pixels > 6 * _TICK_PIXELS else (1, 1.5, 2, 3, 4, 5, 10)
    step = next(power * factor for factor in factors if power * factor >= smallest)
    first, last = low + 4 * a_pixel, high - 8 * a_pixel
    return [step * n for n in range(math.ceil(first / step), int(last // step) + 1)]


def swatch(painter: QPainter, box: QRectF, colour: str, suggested: bool = False) -> None:
    """Fill a box: solid for a label, and pale and hatched for a suggestion."""
    if suggested:
        # Else the hatching stays one device pixel fine, and fades on a dense screen.
        painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
        painter.fillRect(box, theme.tint(colour, 0.13))
        painter.fillRect(box, QBrush(theme.tint(colour, 0.75), Qt.BrushStyle.BDiagPattern))
    else:
        painter.fillRect(box, QColor(colour))


def strip(painter: QPainter, box: QRectF, colours: NDArray[np.integer]) -> None:
    """Fill a box with upright stripes of equal width. `colours` is (stripes,) as 0xAARRGGBB."""
    pixels = colours.astype(np.uint32).tobytes()
    painter.drawImage(box, QImage(pixels, len(colours), 1, QImage.Format.Format_ARGB32))


def fitted(painter: QPainter, box: QRect, image: QImage, margin: int = 0) -> None:
    """Draw an image in the middle of a box, as large as fits."""
    room = box.adjusted(margin, margin, -margin, -margin).size()
    place = QRect(box.topLeft(), image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, image)


def blank(widget: QWidget, size: QSize, colour: str = "transparent") -> QPixmap:
    """Return a picture of one colour, with the pixel density of a widget."""
    made = QPixmap(size * widget.devicePixelRatio())
    made.setDevicePixelRatio(widget.devicePixelRatio())
    made.fill(colour)
    return made


def card(painter: QPainter, box: QRectF, outline: QPen | None = None) -> None:
    """Draw the rounded background of a view. This leaves antialiasing on."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(outline or pen(theme.current.line))
    painter.setBrush(QColor(theme.current.surface))
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def notice(painter: QPainter, widget: QWidget, text: str) -> None:
    """Write a message in the middle of a view that has nothing to show."""
    painter.setPen(QColor(theme.current.muted))
    box = QRectF(widget.rect()).adjusted(24, 4, -24, -4)
    painter.drawText(box, CENTRED | Qt.TextFlag.TextWordWrap, text)


def small_font(painter: QPainter) -> None:
    """Make the painter's font a little smaller."""
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.88)
    painter.setFont(font)
