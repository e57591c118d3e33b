"""Panels with the traces of segments and their means. A click on a trace opens it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.core import Floats, Ints, counted
from movelab.gui import theme
from movelab.gui.views import strokes
from movelab.project.front_end import PERCENT, Panel, Traces, legend_of

# More traces than these hide each other, and take long to draw.
_OUTLYING_DRAWN, _OTHERS_DRAWN = 20, 40
_REACH_PIXELS = 9
_LEFT, _TOP, _RIGHT, _BOTTOM, _HEAD = 54, 28, 22, 28, 30


class TracePanel(NamedTuple):
    """A panel, with the ids and the (segments, 101) values of the traces that are drawn."""

    panel: Panel
    ids: Ints
    values: Floats


class ProfileView(QWidget):
    """`pointed` says that another trace is `marked`, and `opened` that it was clicked."""

    pointed = Signal()
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setMinimumSize(320, 220)
        self.message = ""
        self.panels: list[TracePanel] = []
        self._traces: Traces | None = None
        self._limits = (0.0, 1.0)
        self._picture, self._painted = QPixmap(), 0
        self._picture_of: object = None
        self._marked: tuple[int, int] | None = None

    @property
    def marked(self) -> int | None:
        """The id of the segment whose trace is highlighted."""
        return self._marked and int(self.panels[self._marked[0]].ids[self._marked[1]])

    def show_message(self, message: str) -> None:
        """Show a sentence in place of the panels."""
        self.message, self.panels, self._traces = message, [], None
        self._mark(None)
        self.update()

    def show_traces(self, traces: Traces, panels: Sequence[Panel]) -> None:
        """Show these panels of the traces, all on one scale."""
        self._mark(None)
        self._traces, self._picture_of = traces, None
        self.panels = list(map(_drawn, panels))
        # With few segments, the band of one SD reaches beyond all traces.
        bands = [
            one.mean + sign * one.sd
            for panel in panels
            for one in panel.profiles
            for sign in (-1, 1)
        ]
        drawn = np.vstack([*bands, *(panel.values for panel in self.panels)])
        low, high = float(np.nanmin(drawn)), float(np.nanmax(drawn))
        margin = 0.04 * (high - low) or 1
        self._limits = low - margin, high + margin
        self.update()

    def mark_next_outlier(self) -> None:
        """Highlight the most outlying trace of each panel in turn, then the second, and so on."""
        order = sorted(
            (rank, index)
            for index, panel in enumerate(self.panels)
            for rank in range(min(len(panel.ids), _OUTLYING_DRAWN))
        )
        later = [one for one in order if self._marked is None or one > self._marked[::-1]]
        if order:
            self._mark((later or order)[0][::-1])

    def area(self, index: int) -> QRectF:
        """Return where a panel's plot lies, without its axes and title."""
        count, height = len(self.panels), self.height() - _HEAD - 4.0

        def size(columns: int) -> float:
            return min(self.width() / columns / 1.3, height / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=size)
        width, height = self.width() / columns, height / math.ceil(count / columns)
        cell = QRectF(index % columns * width, _HEAD + index // columns * height, width, height)
        return cell.adjusted(_LEFT, _TOP, -_RIGHT, -_BOTTOM)

    def pixels(self, index: int) -> Floats:
        """Return (traces, 101, 2): where each drawn trace of a panel lies in this widget."""
        return self._placed(self.area(index), self.panels[index].values)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            strokes.card(painter, QRectF(self.rect()))
            if self._traces is None:
                strokes.notice(painter, self, self.message)
                return
            self._paint_next_panel(self._traces)
            painter.drawPixmap(0, 0, self._picture)
            if self._marked is not None:
                line = self.pixels(self._marked[0])[self._marked[1]]
                strokes.path(painter, line, strokes.pen(theme.current.text, 2))

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mark(self._nearest(event.position()))

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mark(self._nearest(event.position()))
        if self.marked is not None and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit()

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self._mark(None)

    def _mark(self, marked: tuple[int, int] | None) -> None:
        if marked != self._marked:
            self._marked = marked
            shape = Qt.CursorShape
            self.setCursor(shape.ArrowCursor if marked is None else shape.PointingHandCursor)
            self.pointed.emit()
            self.update()

    def _nearest(self, point: QPointF) -> tuple[int, int] | None:
        for index in range(len(self.panels)):
            if self.area(index).contains(point):
                lines = self.pixels(index)
                begins, steps = lines[:, :-1] - (point.x(), point.y()), np.diff(lines, axis=1)
                along = (-(begins * steps).sum(axis=2) / (steps * steps).sum(axis=2)).clip(0, 1)
                distances = np.linalg.norm(begins + along[..., None] * steps, axis=2).min(axis=1)
                if distances.min() <= _REACH_PIXELS:
                    return index, int(distances.argmin())
        return None

    def _paint_next_panel(self, traces: Traces) -> None:
        """Add one panel to the picture. Painting all at once would hold up the window."""
        if self._picture_of != (state := (self.size(), self.devicePixelRatio(), theme.current)):
            self._picture_of, self._painted = state, 0
            self._picture = strokes.blank(self, self.size())
        if self._painted == len(self.panels):
            return
        panel, area = self.panels[self._painted], self.area(self._painted)
        with QPainter(self._picture) as painter:
            painter.setFont(self.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self._painted:
                self._paint_heading(painter, traces)
            title = f"{panel.panel.title}  ·  {counted(len(panel.panel.ids), traces.noun)}"
            box = QRectF(area.left(), area.top() - 22, area.width() + _RIGHT, 20)
            strokes.words(painter, box, title, theme.current.text)
            strokes.small_font(painter)
            self._paint_axes(painter, area, traces.steps)
            self._paint_curves(painter, area, panel)
        self._painted += 1
        QTimer.singleShot(0, self, self.update)

    def _placed(self, area: QRectF, values: Floats) -> Floats:
        """Return the (..., 101, 2) pixels of (..., 101) values."""
        y = np.interp(values, self._limits, (area.bottom(), area.top()))
        return np.stack(np.broadcast_arrays(area.left() + area.width() * PERCENT / 100, y), axis=-1)

    def _paint_axes(self, painter: QPainter, area: QRectF, steps: Floats) -> None:
        line, ink = QColor(theme.current.line), theme.current.muted
        painter.fillRect(QRectF(area.left(), area.top(), 1, area.height()), line)
        painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), line)
        for value in strokes.round_values(*self._limits, max(area.height(), 1)):
            y = float(np.interp(value, self._limits, (area.bottom(), area.top())))
            painter.fillRect(QRectF(area.left() - 4, y, 4, 1), line)
            box = QRectF(area.left() - _LEFT, y - 8, _LEFT - 7, 16)
            strokes.words(painter, box, f"{value:.6g}", ink, strokes.RIGHT)
        for step in 0, 50, 100:
            box = QRectF(area.left() + area.width() * step / 100 - 22, area.bottom() + 4, 44, 16)
            strokes.words(painter, box, f"{steps[step]:g}", ink, strokes.CENTRED)

    def _paint_curves(self, painter: QPainter, area: QRectF, drawn: TracePanel) -> None:
        """Paint the traces, over them each label's band of one SD, and on top the means."""
        profiles, faint = drawn.panel.profiles, QPen(theme.tint(theme.current.muted, 0.22), 0)
        for trace in self._placed(area, drawn.values):
            strokes.path(painter, trace, faint)
        painter.setPen(Qt.PenStyle.NoPen)
        for one in (one for one in profiles if one.segments > 1):
            below, above = self._placed(area, np.array([one.mean - one.sd, one.mean + one.sd]))
            painter.setBrush(theme.tint(one.colour, 0.11 if len(profiles) > 2 else 0.25))
            painter.drawPolygon([QPointF(*point) for point in (*below, *above[::-1])])
        for one in profiles:
            strokes.path(painter, self._placed(area, one.mean), strokes.pen(one.colour, 2))

    def _paint_heading(self, painter: QPainter, traces: Traces) -> None:
        heading = f"{traces.axis_title} over {traces.time_title.lower()}, mean ± SD"
        metrics = painter.fontMetrics()
        strokes.words(painter, QRectF(14, 6, self.width() - 28, 22), heading, theme.current.muted)
        x = 40.0 + metrics.horizontalAdvance(heading)
        for name, colour in legend_of([drawn.panel for drawn in self.panels]).items():
            painter.fillRect(QRectF(x, 15, 14, 3), QColor(colour))
            box = QRectF(x + 18, 6, self.width() - x - 26, 22)
            strokes.words(painter, box, name, theme.current.text)
            x += 32 + metrics.horizontalAdvance(name)


def _drawn(panel: Panel) -> TracePanel:
    """The traces farthest from the median come first. Then come some of the others."""
    order = panel.most_outlying
    rest = order[_OUTLYING_DRAWN:]
    drawn = np.r_[order[:_OUTLYING_DRAWN], rest[:: math.ceil(len(rest) / _OTHERS_DRAWN) or 1]]
    return TracePanel(panel, panel.ids[drawn], panel.traces[drawn])
