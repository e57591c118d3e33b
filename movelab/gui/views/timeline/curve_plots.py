"""The timeline's curves and their axes, on pyqtgraph. Import this only when a plot is needed."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.gui import theme
from movelab.gui.state.curve_choice import Plot
from movelab.gui.views import strokes
from movelab.gui.views.plot_canvas import PlotCanvas
from movelab.gui.views.timeline.timeline_layout import RULER, clock

_TICK_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800)
_TIME_TICK_PIXELS, _END_PIXELS = 70, 10
_PIXELS_ABOVE, _PIXELS_BELOW = 15, 5
# Smooth edges are slow on a line that goes up and down this many pixels, and show nothing there.
_LONGEST_SMOOTH_LINE = 6000


class CurvePlots:
    """Plots that lie one above the other, over one time axis."""

    def __init__(self, owner: QWidget) -> None:
        self._canvas = PlotCanvas(owner)
        self._plots: list[_PlotArea] = []
        self._time = _TimeAxis("bottom")
        self._canvas.scene.addItem(self._time)
        self._style: tuple[theme.Theme, QFont] | None = None

    def paint(
        self, painter: QPainter, plots: Sequence[tuple[Plot, QRectF]], start: float, stop: float
    ) -> None:
        """Paint each plot into its box, from `start` to `stop` in seconds."""
        while len(self._plots) < len(plots):
            self._plots.append(_PlotArea(self._canvas))
            self._style = None
        if self._style != (theme.current, painter.font()):
            self._style = theme.current, QFont(painter.font())
            axes: list[pg.AxisItem] = [self._time, *(area.axis for area in self._plots)]
            for axis in axes:
                axis.setPen(theme.current.line)
                axis.setTextPen(theme.current.muted)
                axis.setStyle(tickFont=self._style[1], tickLength=4, hideOverlappingLabels=False)
        for index, area in enumerate(self._plots):
            area.set_visible(index < len(plots))
            if index < len(plots):
                area.show(*plots[index], start, stop)
        last = plots[-1][1]
        self._time.setGeometry(QRectF(last.left(), last.bottom(), last.width(), RULER))
        self._time.setRange(start, stop)
        self._canvas.paint(painter)


class _PlotArea:
    """One plot: a view box, the axis to its left, and two lines of which one may be empty."""

    def __init__(self, canvas: PlotCanvas) -> None:
        self.box = canvas.add_view_box()
        self.axis = _ValueAxis("left")
        canvas.scene.addItem(self.axis)
        self.lines = [pg.PlotCurveItem(), pg.PlotCurveItem()]
        for line in self.lines:
            self.box.addItem(line, ignoreBounds=True)
        self._shown: tuple[object, ...] = ()

    def set_visible(self, visible: bool) -> None:
        self.box.setVisible(visible)
        self.axis.setVisible(visible)

    def show(self, plot: Plot, where: QRectF, start: float, stop: float) -> None:
        if self._shown == (plot, where, theme.current, start, stop):
            return
        low, high = min(line.low for line in plot), max(line.high for line in plot)
        a_pixel = (high - low) / max(where.height() - _PIXELS_ABOVE - _PIXELS_BELOW, 1)
        values = low - _PIXELS_BELOW * a_pixel, high + _PIXELS_ABOVE * a_pixel
        if self._shown[:3] != (plot, where, theme.current):
            self.box.setGeometry(where)
            self.axis.setWidth(where.left())
            self.axis.setGeometry(QRectF(0, where.top(), where.left(), where.height()))
            self.axis.setRange(*values)
            self.lines[1].setVisible(len(plot) > 1)
            for item, line in zip(self.lines, plot, strict=False):
                item.setPen(theme.side_colour(line.side, theme.current.text))
        self._shown = plot, where, theme.current, start, stop
        self.box.setRange(xRange=(start, stop), yRange=values, padding=0)
        for item, line in zip(self.lines, plot, strict=False):
            times, shown = line.points_between(start, stop, int(where.width()))
            smooth = np.nansum(np.abs(np.diff(shown))) / a_pixel < _LONGEST_SMOOTH_LINE
            item.setData(times, shown, connect="finite", antialias=bool(smooth))


class _TimeAxis(pg.AxisItem):  # type: ignore[misc]
    """Has its ticks at round times, and writes them as minutes and seconds."""

    @override
    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, int]]:
        shortest = _TIME_TICK_PIXELS * (maxVal - minVal) / size
        hours = 3600 * math.ceil(shortest / 3600)
        return [(next((step for step in _TICK_SECONDS if step >= shortest), hours), 0)]

    @override
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        decimals = 0 if spacing >= 1 else 1 if spacing >= 0.1 else 2
        # A time at the very end would be cut off by the widget's edge.
        last = self.range[1] - _END_PIXELS * (self.range[1] - self.range[0]) / self.size().width()
        return [clock(value, decimals) if value <= last else "" for value in values]


class _ValueAxis(pg.AxisItem):  # type: ignore[misc]
    """Has only ticks with a number, and none so near an end that it would meet the next plot's."""

    @override
    def tickValues(
        self, minVal: float, maxVal: float, size: float
    ) -> list[tuple[float, list[float]]]:
        return [(1, strokes.round_values(minVal, maxVal, size))]

    @override
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:.6g}" for value in values]
