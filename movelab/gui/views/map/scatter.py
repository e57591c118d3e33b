"""The map's widget: pan, zoom, click and lasso."""

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from typing_extensions import override

from movelab.core import Floats, Ints, Progress
from movelab.gui import theme
from movelab.gui.views import strokes
from movelab.gui.views.map.map_points import PointMarks, inside
from movelab.gui.views.still_view import StillView
from movelab.gui.workers.background import Background

if TYPE_CHECKING:
    from movelab.gui.views.map.map_plot import MapPlot

_PICK_PIXELS = 9
_NO_POINTS: Ints = np.empty(0, int)


class Scatter(StillView):
    """Shows (points, 2) `places`. The signals and `selected` give indices into them.

    `empty` is the message that is shown while there are no points.
    """

    clicked = Signal(int)
    hovered = Signal(int)
    lassoed = Signal()

    def __init__(self, background: Background) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName("Map")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.places: Floats = np.empty((0, 2))
        self.selected = _NO_POINTS
        self.empty = ""
        self._marks = PointMarks([], _NO_POINTS)
        self._background = background
        self._plot: MapPlot | None = None
        self._lasso: list[tuple[float, float]] = []
        self._lassoed_pixels: Floats = self.places
        self._pointer = QPointF()
        self._hover: int | None = None

    def show_points(self, places: Floats, marks: PointMarks, same_segments: bool) -> None:
        """Show points. If they stand for the same segments as before, the selection stays."""
        if self._plot is None:
            from movelab.gui.views.map.map_plot import MapPlot

            self._plot = MapPlot(self)
        if not same_segments:
            self.selected, self._hover, self._lasso = _NO_POINTS, None, []
        if places is not self.places and len(places):
            self._plot.frame(places)
        self.places, self._marks = places, marks
        self._choose_points()

    def select(self, indices: Ints) -> None:
        """Mark these points as selected."""
        self.selected = indices
        self._choose_points()
        self.lassoed.emit()

    def on_screen(self) -> Floats:
        """Return the (points, 2) pixels of all points."""
        return self.places if self._plot is None else self._plot.pixels(self.places)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._plot is not None:
            self._plot.fit_owner()
        self._choose_points()

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._plot is not None:
            self._plot.zoom(1.002 ** event.angleDelta().y(), event.position())
            self._choose_points()

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = [(self._pointer.x(), self._pointer.y())]
            # The final layout may arrive during the drag. The user aims at this one.
            self._lassoed_pixels = self.on_screen()

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._pointer = self._pointer, event.position()
        here = self._pointer.x(), self._pointer.y()
        if self._lasso:
            if math.dist(self._lasso[-1], here) > 3:
                self._lasso.append(here)
        elif event.buttons() and self._plot is not None:
            self._plot.pan(before, self._pointer)
            self._choose_points()
        elif (point := self._under_pointer()) != self._hover:
            self._hover = point
            if point is not None:
                self.hovered.emit(point)
        self.update()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        lasso, self._lasso = self._lasso, []
        if len(lasso) > 2:
            self.select(np.flatnonzero(inside(self._lassoed_pixels, np.array(lasso))))
        elif lasso and (point := self._under_pointer()) is not None:
            self.clicked.emit(point)
        elif lasso:
            self.select(_NO_POINTS)

    @override
    def paint_still(self, painter: QPainter) -> None:
        if self._plot is not None and len(self.places):
            self._plot.paint(painter)

    @override
    def paint_moving(self, painter: QPainter) -> None:
        if self._plot is None or not len(self.places):
            strokes.notice(painter, self, self.empty)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(strokes.pen(theme.current.accent, 1.5))
        painter.setBrush(theme.tint(theme.current.accent, 0.1))
        if self._lasso:
            painter.drawPolygon([QPointF(*point) for point in self._lasso])
        elif self._hover is not None:
            painter.drawEllipse(QPointF(*self._plot.pixels(self.places[self._hover])), 9, 9)

    def _under_pointer(self) -> int | None:
        distances = np.hypot(*(self.on_screen() - self._pointer.toTuple()).T)
        return int(distances.argmin()) if distances.min(initial=np.inf) < _PICK_PIXELS else None

    def _choose_points(self) -> None:
        """Paint the points that are drawn now, and choose in a thread which to draw next."""
        self.redraw()
        if (plot := self._plot) is None:
            return
        places, marks, pixels, selected = self.places, self._marks, self.on_screen(), self.selected
        corner = np.add(self.size().toTuple(), _PICK_PIXELS)

        def choose(_: Progress) -> tuple[Ints, Ints, int]:
            in_view = np.asarray(((pixels > -_PICK_PIXELS) & (pixels < corner)).all(axis=1))
            chosen = in_view & np.isin(np.arange(len(places)), selected)
            size = 10 if in_view.sum() < 1500 else 8 if in_view.sum() < 6000 else 6
            return marks.worth_drawing(pixels, in_view), marks.worth_drawing(pixels, chosen), size

        def show(result: tuple[Ints, Ints, int]) -> None:
            drawn, halos, size = result
            plot.show(places[drawn], marks.marks, marks.index[drawn], places[halos], size)
            self.redraw()

        self._background.request(choose, show)
