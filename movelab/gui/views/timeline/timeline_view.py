"""The timeline's widget: which rows it shows, its picture, the selection and the cursor."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QScrollBar
from typing_extensions import override

from movelab.gui import theme
from movelab.gui.state.curve_choice import Plot
from movelab.gui.state.player import Player
from movelab.gui.views import strokes
from movelab.gui.views.bands import Bands, RowAxis
from movelab.gui.views.still_view import StillView
from movelab.gui.views.timeline import timeline_picture as picture
from movelab.gui.views.timeline.timeline_layout import SCROLL_BAR, TimelineLayout
from movelab.project import ACTIONS, StoredSegment

if TYPE_CHECKING:
    from movelab.gui.views.timeline.curve_plots import CurvePlots

_NARROWEST_MARGIN, _WIDEST_MARGIN = 50, 110
_FIRST_VIEW_SECONDS = 20
_FEWEST_ROWS = 8
_PLOT_HEIGHT = 76


class Timeline(StillView):
    """Shows rows `first` to `last` of the recording. `TimelineMouse` makes it respond.

    `sketch` is the start and stop of a segment while it is being dragged or drawn.
    """

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player, self.session = player, player.session
        self.setMinimumHeight(150)
        self.setAccessibleName("Timeline")
        self.first, self.last = 0.0, 1.0
        self.sketch: tuple[int, int] | None = None
        self.events = picture.EventMarks.of((), 1)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical, self)
        self.scroll_bar.setAccessibleName("More curves")
        self.scroll_bar.valueChanged.connect(self.redraw)
        self._preview: Sequence[StoredSegment] | None = None
        self._bands: dict[int, Bands] = {}
        self._curve_plots: CurvePlots | None = None
        self._recording: tuple[int, int] | None = None
        self._cursor_x = 0
        self.places = self._lay_out()
        self.session.changed.connect(self._on_changed)
        self.session.moved.connect(self._on_moved)
        self.session.revealed.connect(self._show_segment)
        player.curves.changed.connect(self._on_curves)
        player.guide_changed.connect(self.redraw)
        player.ticked.connect(self._on_tick)
        self._on_moved()

    @property
    def frames(self) -> int:
        """Return the number of rows in the recording."""
        return self.session.stored_recording.frames if self.session.stored_recording else 1

    @property
    def rate(self) -> float:
        """Return the recording's rows per second."""
        return self.session.stored_recording.rate if self.session.stored_recording else 1.0

    @property
    def axis(self) -> RowAxis:
        """Return the mapping between the rows that are shown and pixels."""
        return RowAxis(self.first, self.last, self.plot_box.left(), self.plot_box.right())

    @property
    def plot_box(self) -> QRectF:
        """Return the box round all plots, in pixels."""
        return self.places.curves

    @property
    def shown_segments(self) -> Sequence[StoredSegment]:
        """Return the current track's segments, or their preview while there is one."""
        return self.session.lane if self._preview is None else self._preview

    @property
    def wanted_height(self) -> int:
        """Return the height in pixels at which all plots are easy to read."""
        rest = self.height() - int(self.plot_box.height())
        return rest + _PLOT_HEIGHT * len(self.player.curves.plots)

    def shown_plots(self) -> list[tuple[Plot, QRectF]]:
        """Return the plots that there is room for, each with its box in pixels."""
        plots = self.player.curves.plots[self.scroll_bar.value() :]
        return list(zip(plots, self.places.plots, strict=False))

    def visible_rows(self) -> tuple[int, int]:
        """Return the first row that is shown, and the one after the last."""
        return round(self.first), round(self.last)

    def bands_of(self, track: int) -> Bands:
        """Return a track's segments as they are drawn."""
        if track not in self._bands:
            session = self.session
            other = session.study.lane(session.recording or 0, track)
            segments = self.shown_segments if track == session.track else other
            self._bands[track] = Bands(session.study, segments, session.hides_suggestions)
        return self._bands[track]

    def show_rows(self, first: float, rows: float) -> None:
        """Show so many rows from `first`, as far as the recording has them."""
        rows = min(max(rows, _FEWEST_ROWS), self.frames)
        first = min(max(first, 0), self.frames - rows)
        if (first, first + rows) != (self.first, self.last):
            self.first, self.last = first, first + rows
            self.redraw()

    def bring_into_view(self, first: int, last: int, fewest_rows: float) -> None:
        """Show these rows in the middle, unless they are in view. At least so many are shown."""
        if not self.first <= first <= last <= self.last:
            rows = max(self.last - self.first, fewest_rows)
            self.show_rows((first + last - rows) / 2, rows)

    def zoom(self, factor: float, about: float | None = None) -> None:
        """Zoom in by a factor. The row `about`, by default the cursor's, stays where it is."""
        about = min(max(self.player.row, self.first), self.last) if about is None else about
        rows = max((self.last - self.first) / factor, _FEWEST_ROWS)
        self.show_rows(about - (about - self.first) * rows / (self.last - self.first), rows)

    def pan(self, rows: float) -> None:
        """Show a part that is so many rows later."""
        self.show_rows(self.first + rows, self.last - self.first)

    def preview(self, segments: Sequence[StoredSegment] | None) -> None:
        """Show segments that are not stored in place of the current track's. None ends that."""
        if segments is not self._preview:
            self._preview = segments
            self._rebuild()

    def show_sketch(self, rows: tuple[int, int] | None) -> None:
        """Outline a start and a stop in place of the selection. None ends that."""
        self.sketch = rows
        self.update()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rebuild()

    @override
    def paint_still(self, painter: QPainter) -> None:
        if self.session.stored_recording is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            strokes.small_font(painter)
            self._paint_track_names(painter)
            self._paint_segments(painter)
            self._paint_curves(painter)
            self._dim_beside_stretch(painter)

    @override
    def paint_moving(self, painter: QPainter) -> None:
        if self.session.stored_recording is None:
            return
        painter.setClipRect(QRectF(self.plot_box.left() - 5, 0, self.width(), self.height()))
        self._paint_selection(painter)
        x = self._cursor_x = round(self.axis.x(self.player.row))
        painter.fillRect(QRectF(x - 1, 4, 2, self.plot_box.bottom()), QColor(theme.current.danger))
        strokes.small_font(painter)
        for plot, box in self.shown_plots():
            picture.paint_values(painter, _title_box(box), plot, self.player.row / self.rate)

    def _lay_out(self) -> TimelineLayout:
        tracks, plots = self.session.study.tracks, len(self.player.curves.plots)
        if self.session.track in self.session.study.audit_tracks:
            tracks = {self.session.track: tracks[self.session.track]}  # An audit is blind.
        names = [track.name for track in tracks.values()] if len(tracks) > 1 else []
        widest = max(map(self.fontMetrics().horizontalAdvance, names), default=0)
        left = min(max(widest + 6, _NARROWEST_MARGIN), _WIDEST_MARGIN)
        track, guide = self.session.track, self.session.kind == ACTIONS
        places = TimelineLayout.of(
            self.size(), left, list(tracks), track, guide, bool(self.events.names), plots
        )
        box = places.curves.toRect()
        self.scroll_bar.setGeometry(box.right() + 1, box.top(), SCROLL_BAR, box.height())
        self.scroll_bar.setMaximum(plots - len(places.plots))
        self.scroll_bar.setPageStep(len(places.plots))
        self.scroll_bar.setVisible(plots > len(places.plots))
        return places

    def _on_changed(self) -> None:
        self._preview = None  # It holds segments and labels as they were.
        self._rebuild()

    def _on_curves(self) -> None:
        loaded = self.player.loaded
        self.events = picture.EventMarks.of(loaded.recording.events if loaded else (), self.rate)
        self._rebuild()

    def _rebuild(self) -> None:
        self._bands, self.places = {}, self._lay_out()
        self.redraw()

    def _on_moved(self) -> None:
        stored = self.session.stored_recording
        if stored is not None and (stored.id, stored.frames) != self._recording:
            self._recording, self._preview = (stored.id, stored.frames), None
            self.show_rows(0, _FIRST_VIEW_SECONDS * stored.rate)
            self._rebuild()
        self.update()

    def _show_segment(self) -> None:
        segment = self.session.segment
        if segment is not None:
            self.bring_into_view(segment.start, segment.stop, 1.3 * (segment.stop - segment.start))

    def _on_tick(self) -> None:
        row, rows = self.player.row, self.last - self.first
        looping = self.player.playing and self.player.looping
        if not self.first <= row <= self.last and not looping:
            self.show_rows(row - rows * (0.05 if row > self.last else 0.95), rows)
        for x in (self._cursor_x, round(self.axis.x(row))):
            if -3 < x < self.width() + 3:
                self.update(QRect(x - 3, 0, 6, self.height()))
        for box in self.places.plots:
            self.update(_title_box(box).toAlignedRect())

    def _dim_beside_stretch(self, painter: QPainter) -> None:
        if (stretch := self.player.stretch) is not None:
            box = self.places.bands[self.session.track].united(self.plot_box)
            start, stop = stretch[1:] if stretch[0] == self.session.recording else (0, 0)
            for rows in (0, start), (stop, self.frames):
                painter.fillRect(self.axis.box(*rows, box) & box, theme.tint("#808080", 0.35))

    def _paint_track_names(self, painter: QPainter) -> None:
        if len(self.places.bands) > 1:
            for track, box in self.places.bands.items():
                name, colours = self.session.study.tracks[track].name, theme.current
                ink = colours.text if track == self.session.track else colours.muted
                where = QRectF(4, box.top(), box.left() - 8, box.height())
                strokes.words(painter, where, name, ink, strokes.RIGHT)

    def _paint_segments(self, painter: QPainter) -> None:
        axis, places, box = self.axis, self.places, self.plot_box
        bands = {track: self.bands_of(track) for track in places.bands}
        current, previewed = bands[self.session.track], self._preview is not None
        painter.setClipRect(QRectF(box.left(), 0, box.width(), self.height()))
        picture.paint_tracks(painter, axis, places, bands)
        picture.paint_guide(painter, axis, places.guide, self.player.guide)
        band = places.bands[self.session.track]
        picture.paint_borders(painter, axis, box, band, current, previewed)
        for plot, where in self.shown_plots():
            picture.paint_gaps(painter, axis, where, plot, self.rate)
        self.events.paint(painter, axis, places)
        picture.paint_overview(painter, places.overview, axis, self.frames, current)
        if previewed:
            where = QRectF(box.left(), box.top(), box.width() - 6, 18)
            strokes.words(painter, where, "Preview", theme.current.accent, strokes.RIGHT)
        painter.setClipping(False)

    def _paint_curves(self, painter: QPainter) -> None:
        if not (plots := self.shown_plots()):
            return
        if self._curve_plots is None:
            from movelab.gui.views.timeline.curve_plots import CurvePlots

            self._curve_plots = CurvePlots(self)
        self._curve_plots.paint(painter, plots, self.first / self.rate, self.last / self.rate)

    def _paint_selection(self, painter: QPainter) -> None:
        segment, plots = self.session.segment, self.plot_box
        rows = self.sketch or (segment and self._preview is None and (segment.start, segment.stop))
        if not rows or rows[1] < self.first or rows[0] > self.last:
            return
        # Between two plots, a title would cover the handles.
        boxes = self.places.plots or [plots]
        accent, middle = theme.current.accent, boxes[(len(boxes) - 1) // 2].center().y() + 4
        box = self.axis.box(*rows, self.places.bands[self.session.track].united(plots))
        if segment and not self.sketch and self.session.is_outside_lane(segment):
            offered = Bands(self.session.study, [segment], self.session.hides_suggestions)
            painter.save()
            strokes.small_font(painter)
            offered.paint(painter, self.axis, self.places.bands[self.session.track], tall=True)
            painter.restore()
        painter.fillRect(box, theme.tint(accent, 0.06))
        painter.setPen(strokes.pen(accent, 2))
        painter.drawRect(box.toRect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(strokes.pen(accent, 7))
        for x in (round(self.axis.x(row)) for row in rows):
            painter.drawLine(QLineF(x, middle - 9, x, middle + 9))


def _title_box(plot: QRectF) -> QRectF:
    return QRectF(plot.left() + 3, plot.top() + 1, min(plot.width() - 60, 620), 14)
