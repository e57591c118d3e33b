"""What the mouse does on the timeline. One gesture is one undo step."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip
from typing_extensions import override

from movelab.gui.state.curve_choice import Plot
from movelab.gui.views.bands import Look, RowAxis
from movelab.gui.views.timeline import marking
from movelab.gui.views.timeline.snapping import nearer_side, snapped
from movelab.gui.views.timeline.timeline_layout import clock
from movelab.gui.views.timeline.timeline_picture import DOUBTFUL
from movelab.gui.views.timeline.timeline_view import Timeline
from movelab.gui.widgets import tip
from movelab.project import BLOCKS, EVENTS, Draft, StoredSegment, borders

Gesture: TypeAlias = Callable[[QMouseEvent, bool], None]
"""Takes each move of a drag, and whether the button was released."""

_GRIP_PIXELS = 6
_SNAP_PIXELS = 7
_CLICK_PIXELS = 2


class _Grip(NamedTuple):
    """A border under the pointer. If it is `shared`, the neighbour's border moves with it."""

    segment: StoredSegment
    side: borders.Side
    shared: bool


class TimelineMouse(QObject):
    """Drag a border to move it, Shift-drag to draw, Shift-click to join, right-drag to pan.

    A Ctrl-click brings the nearer border of the selected segment to the pointer.
    """

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self.timeline, self.session, self.player = timeline, timeline.session, timeline.player
        self._gesture: Gesture | None = None
        self._began_in: int | None = None
        timeline.setMouseTracking(True)
        timeline.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        timeline.installEventFilter(self)

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent | QWheelEvent | QHelpEvent):
            return False
        if self.session.stored_recording is None:
            return False
        if isinstance(event, QWheelEvent):
            self._on_wheel(event)
        elif isinstance(event, QHelpEvent):
            text = self._tooltip(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tip(text), self.timeline)
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self.player.loop()
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._gesture, self._began_in = self._begin(event), self.session.recording
            self._gesture(event, False)
        elif self._gesture is not None and self._began_in != self.session.recording:
            # The guide or a key has moved on, so the pointer is over another recording's rows.
            self._gesture = None
            self.timeline.show_sketch(None)
        elif (gesture := self._gesture) is not None:
            released = event.type() == QEvent.Type.MouseButtonRelease
            self._gesture = None if released else gesture
            gesture(event, released)
        else:
            self.timeline.setCursor(self._pointer_shape(event.position()))
        return True

    def _pointer_shape(self, where: QPointF) -> Qt.CursorShape:
        if self._grip(where) is not None:
            return Qt.CursorShape.SizeHorCursor
        return Qt.CursorShape.CrossCursor if self._is_empty(where) else Qt.CursorShape.ArrowCursor

    def _on_wheel(self, event: QWheelEvent) -> None:
        turn, axis, bar = event.angleDelta(), self.timeline.axis, self.timeline.scroll_bar
        if event.position().x() < axis.left and bar.isVisible():
            bar.setValue(bar.value() - int(np.sign(turn.y())))
        elif abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.timeline.pan(-(turn.x() or turn.y()) / axis.pixels_a_row)
        else:
            self.timeline.zoom(1.002 ** turn.y(), axis.row(event.position().x()))

    def _begin(self, event: QMouseEvent) -> Gesture:
        where, places = event.position(), self.timeline.places
        if event.button() != Qt.MouseButton.LeftButton:
            return self._panning(self.timeline.axis.row(where.x()))
        if where.y() >= places.overview.top():
            return self._on_overview
        on_empty_time = self._is_empty(where)
        for track, band in places.bands.items():
            is_other = band.top() <= where.y() < band.bottom() and track != self.session.track
            if is_other and not self.session.blind:  # An audit stays on its track.
                self.session.show_track(track)
        selected = self.session.segment
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and selected is not None:
            side = nearer_side(selected, self._row(event))
            return self._dragging(_Grip(selected, side, self.session.kind == BLOCKS))
        if (shift or places.guide.contains(where)) and self.session.kind != EVENTS:
            click = self._join if shift else self._scrub
            return _click_or_drag(where, click, self._drawing(self._row(event)))
        if (grip := self._grip(where)) is not None:
            return _click_or_drag(where, self._scrub, self._dragging(grip))
        if on_empty_time:
            return _click_or_drag(where, self._scrub, self._drawing(self._row(event)))
        return self._scrub

    def _panning(self, held_row: float) -> Gesture:
        def follow(event: QMouseEvent, _: bool) -> None:
            self.timeline.pan(held_row - self.timeline.axis.row(event.position().x()))

        return follow

    def _on_overview(self, event: QMouseEvent, _: bool) -> None:
        timeline, box = self.timeline, self.timeline.places.overview
        row = RowAxis(0, timeline.frames, box.left(), box.right()).row(event.position().x())
        timeline.pan(row - (timeline.first + timeline.last) / 2)

    def _scrub(self, event: QMouseEvent, _: bool) -> None:
        axis = self.timeline.axis
        self.player.seek(min(max(axis.row(event.position().x()), axis.first), axis.last))
        segment = self._segment_at(event.position())
        if segment is None:
            self.player.select_under_cursor()
            return
        if segment.is_event:
            self.player.seek(segment.start)
        # In the queue, a click on the curves only moves the cursor, so that I and O can follow.
        if segment != self.session.segment and not (
            self.player.pinned and event.position().y() > self.timeline.plot_box.top()
        ):
            self.session.select(segment)

    def _join(self, event: QMouseEvent, released: bool) -> None:
        selected, clicked = self.session.segment, self._segment_at(event.position())
        if selected is None or clicked is None:
            self._scrub(event, released)
        elif clicked != selected:
            marking.join(self.session, selected, clicked)

    def _drawing(self, anchor: int) -> Gesture:
        in_queue = self.player.pinned and self.player.playing

        def follow(event: QMouseEvent, released: bool) -> None:
            row = self._row(event)
            # The 3D view and the video show the moment at the end that is being dragged.
            self.player.play(False)
            self.player.seek(row)
            start, stop = sorted((anchor, row))
            self.timeline.show_sketch(None if released else (start, stop))
            if released and marking.draw(self.session, start, stop):
                self.player.seek(min(row, stop - 1))
                drawn = self.session.segment
                self.player.play(
                    in_queue and bool(drawn and (drawn.label or self.session.suggestion(drawn)))
                )

        return follow

    def _dragging(self, grip: _Grip) -> Gesture:
        (segment, side, shared), session = grip, self.session
        lane = [one for one in session.lane if one.id != segment.id]
        lane = sorted([*lane, segment], key=lambda one: one.start)
        first, last = borders.reach(tuple(lane), segment, side, self.timeline.frames, shared)
        in_queue = self.player.pinned and self.player.playing

        def follow(event: QMouseEvent, released: bool) -> None:
            row = min(max(self._row(event, moved_border=getattr(segment, side)), first), last)

            def change(draft: Draft, stored: StoredSegment) -> None:
                borders.move_border(draft, stored, side, row, shared)

            self.player.play(False)
            self.player.seek(row)
            rows = (row, segment.stop) if side == "start" else (segment.start, row)
            self.timeline.show_sketch(
                None if released else (row, row) if segment.is_event else rows
            )
            if released:
                session.edit_segment(
                    "Move an event" if segment.is_event else "Move a border", segment, change
                )
                self.player.play(in_queue)

        return follow

    def _grip(self, where: QPointF) -> _Grip | None:
        """Return the border that the pointer is on, if any.

        On the curves, that is one of the selected segment. In the band of actions or events, it is
        any, and two actions that touch share it.
        """
        timeline, selected = self.timeline, self.session.segment
        blocks = self.session.kind == BLOCKS
        if where.y() >= timeline.places.overview.top():
            return None
        segments = [selected] if selected else []
        if in_band := not blocks and timeline.places.bands[self.session.track].contains(where):
            bands = timeline.bands_of(self.session.track)
            segments += [bands.segments[index] for index in bands.detailed(timeline.axis)]
        sides: tuple[borders.Side, ...] = "stop", "start"
        ends = [
            (abs(timeline.axis.x(getattr(s, side)) - where.x()), s, side)
            for s in segments
            for side in sides
        ]
        if not ends or (nearest := min(ends, key=lambda end: end[0]))[0] > _GRIP_PIXELS:
            return None
        _, segment, side = nearest
        touches = any(
            s.start == segment.stop if side == "stop" else s.stop == segment.start for s in segments
        )
        return _Grip(segment, side, blocks or (in_band and touches and not segment.is_event))

    def _segment_at(self, where: QPointF) -> StoredSegment | None:
        """Return the segment, the event or the block of the guide that the pointer is on."""
        session, axis = self.session, self.timeline.axis
        place, row = (session.recording or 0, session.track), int(axis.row(where.x()))
        if session.kind == EVENTS:
            event = min(session.lane, key=lambda one: abs(one.start - row), default=None)
            on_it = event and abs(axis.x(event.start) - where.x()) <= _GRIP_PIXELS
            return event if on_it and where.y() < self.timeline.plot_box.top() else None
        segment = session.study.segment_at(*place, row)
        if segment is None and self.timeline.places.guide.contains(where):
            blocks = (one for one in self.player.guide if one.start <= row < one.stop)
            return next((StoredSegment(0, *place, one.start, one.stop) for one in blocks), None)
        return segment

    def _is_empty(self, where: QPointF) -> bool:
        """Return whether a segment can be drawn here, in the current track's band."""
        band = self.timeline.places.bands[self.session.track]
        return band.contains(where) and self.session.kind != EVENTS and not self._segment_at(where)

    def _plot_at(self, where: QPointF) -> Plot:
        """Return the plot under the pointer. Above or below all plots, it is the nearest."""
        plots = self.timeline.shown_plots()
        below = (plot for plot, box in plots if where.y() < box.bottom())
        return next(below, plots[-1][0] if plots else ())

    def _row(self, event: QMouseEvent, moved_border: int = -1) -> int:
        """Return the row under the pointer. It snaps to what is near, unless Alt is held."""
        timeline, where = self.timeline, event.position()
        row = timeline.axis.row(where.x())
        if not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            bands = timeline.bands_of(self.session.track)
            edges = np.union1d(bands.starts, bands.stops)
            # Borders that are too close to be drawn must not catch the pointer either.
            edges = edges[edges != moved_border] if bands.detailed(timeline.axis) else edges[:0]
            reach = _SNAP_PIXELS / timeline.axis.pixels_a_row
            guide = np.array([block.start for block in self.player.guide], float)
            marks = [timeline.events.rows, edges, guide]
            row = snapped(row, reach, marks, self._plot_at(where), timeline.rate)
        return min(max(round(row), 0), timeline.frames)

    def _tooltip(self, where: QPointF) -> str:
        timeline, session, rate = self.timeline, self.session, self.timeline.rate
        events, near = timeline.events, abs(timeline.axis.xs(timeline.events.rows) - where.x()) < 5
        lines = [
            f"{events.names[i]} at {clock(events.rows[i] / rate)}" for i in near.nonzero()[0][:5]
        ]
        if (segment := self._segment_at(where)) is None:
            draw = "To draw a segment, drag in the track or Shift-drag."
            return "\n".join(lines or ["E marks an event." if session.kind == EVENTS else draw])
        start, stop = segment.start / rate, segment.stop / rate
        name = Look.of(session.study, segment, session.hides_suggestions).text or "No label"
        length = f"at {clock(start)}" if segment.is_event else f"{stop - start:.2f} s"
        lines += filter(None, (f"{name}, {length}", segment.note))
        lines += ["▼ Its start is doubtful"] * (segment.doubt >= DOUBTFUL)
        for line in self._plot_at(where):
            for gaps, note in (line.filled, "Amber: filled in"), (line.missing, "Red: not seen"):
                lines += [note] * bool(((gaps[:, 0] < stop) & (gaps[:, 1] > start)).any())
        if session.segment not in (None, segment) and not segment.is_event:
            lines.append("Shift-click joins all from the selected segment to here.")
        return "\n".join(dict.fromkeys(lines))


def _click_or_drag(pressed: QPointF, click: Gesture, drag: Gesture) -> Gesture:
    """Return a gesture that is a drag once the pointer has moved, and else a click."""
    x, moved = pressed.x(), False

    def follow(event: QMouseEvent, released: bool) -> None:
        nonlocal moved
        moved = moved or abs(event.position().x() - x) > _CLICK_PIXELS
        if moved:
            drag(event, released)
        elif released:
            click(event, released)

    return follow
