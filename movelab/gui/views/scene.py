"""The 3D view: markers, links, the floor, force plates and a segment's trail."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.core import Floats, Mask
from movelab.gui import theme
from movelab.gui.state.loaded_recording import LoadedRecording
from movelab.gui.state.stage import Stage
from movelab.gui.views import strokes
from movelab.gui.views.camera import PRESETS, Camera
from movelab.gui.views.stick_figure import paint_links, side_colours

_TRAIL_POINTS = 160
_GRID_LINES = 5
_PICK_PIXELS = 12
_MANY_MARKERS = 40
_LOW_VIEW_PIXELS = 260
_OTHERS_OPACITY = 0.45
# Green is neither side's colour, and shows on light and dark.
_FORCE_COLOUR, _NEWTONS_A_METRE = "#1f9d61", 1000


class Scene(QWidget):
    """Drag to orbit, right-drag to pan, wheel to zoom. A click on a marker reports its index."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(240, 160)
        self.setMouseTracking(True)
        self.setAccessibleName("3D view")
        self.camera = Camera()
        self.loaded: LoadedRecording | None = None
        self.stage: Stage | None = None
        self.row = 0
        self.trail: tuple[int, int, str] | None = None  # start, stop, colour
        self.tags: Mapping[int, tuple[str, str]] = {}  # point: text, colour
        self.caption = ""
        self.absence = ""
        self._pressed = self._pointer = QPointF(-99, -99)
        self._trail_points: tuple[object, list[int]] = None, []

    def show_loaded(self, loaded: LoadedRecording | None, stage: Stage | None) -> None:
        """Show a recording, or the text `absence` for None."""
        self.loaded, self.stage = loaded, stage
        self.update()

    def show_row(self, row: int) -> None:
        """Show the pose in one row of the recording."""
        self.row = row
        self.update()

    def look(self, preset: str) -> None:
        """Look from one of `PRESETS`, and forget any zoom and pan."""
        self.camera = Camera(*PRESETS[preset])
        self.update()

    def orbit(self, yaw: float, pitch: float) -> None:
        """Turn the camera round its target, in degrees."""
        self.camera.yaw += yaw
        self.camera.pitch = float(np.clip(self.camera.pitch + pitch, -89.9, 89.9))
        self.update()

    def markers_on_screen(self) -> Floats:
        """Return (points, 3): x and y in pixels, and nearness. NaN where none is drawn."""
        if (loaded := self.loaded) is None:
            return np.empty((0, 3))
        markers = self._from_lab(loaded.positions[self._shown_row(loaded)])
        markers[_among(loaded, loaded.body.virtual)] = np.nan
        return markers

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            strokes.card(painter, QRectF(self.rect()))
            painter.setClipRect(self.rect().adjusted(2, 2, -2, -2))
            if self.loaded is None or self.stage is None:
                strokes.notice(painter, self, self.absence)
            else:
                self._paint_floor(painter, self.stage)
                self._paint_plates(painter, self.loaded)
                self._paint_shadow(painter, self.loaded, self.stage)
                markers = self.markers_on_screen()
                self._paint_others(painter, self.loaded, markers)
                self._paint_body(painter, self.loaded, markers)
                self._paint_forces(painter, self.loaded)
            box = QRectF(12, 6, self.width() - 24, 22)
            strokes.words(painter, box, self.caption, theme.current.muted)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = event.position()

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, self._pointer = event.position() - self._pointer, event.position()
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.orbit(-0.4 * step.x(), 0.4 * step.y())
        elif event.buttons():
            self.camera.shift = self.camera.shift[0] + step.x(), self.camera.shift[1] + step.y()
        self.update()

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        still = (event.position() - self._pressed).manhattanLength() < 4
        if still and (point := self._under_pointer(self.markers_on_screen())) is not None:
            self.picked.emit(point)

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.look("Oblique")

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera.zoom = min(max(self.camera.zoom * 1.0015 ** event.angleDelta().y(), 0.1), 30)
        self.update()

    def _from_stage(self, points: Floats) -> Floats:
        assert self.stage is not None
        offsets = points - self.stage.target(self.row)
        return self.camera.project(offsets, self.stage.radius, self.width(), self.height())

    def _from_lab(self, points: Floats) -> Floats:
        assert self.stage is not None
        return self._from_stage(points @ self.stage.axes.T)

    def _under_pointer(self, markers: Floats) -> int | None:
        offsets = markers[:, :2] - (self._pointer.x(), self._pointer.y())
        distances = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
        return int(distances.argmin()) if distances.min(initial=np.inf) < _PICK_PIXELS else None

    def _paint_floor(self, painter: QPainter, stage: Stage) -> None:
        cell = 0.25 if stage.radius > 0.5 else 0.1
        x, y, _ = np.round(stage.target(self.row) / cell) * cell
        along, height = np.arange(-_GRID_LINES, _GRID_LINES + 1) * cell, stage.floor(self.row)
        grid = np.stack(np.broadcast_arrays(x + along[:, None], y + along, height), axis=-1)
        seen = self._from_stage(grid)
        starts, ends = np.vstack([seen[0], seen[:, 0]]), np.vstack([seen[-1], seen[:, -1]])
        strokes.lines(painter, starts, ends, strokes.pen(theme.current.line))

    def _paint_shadow(self, painter: QPainter, loaded: LoadedRecording, stage: Stage) -> None:
        """Draw the figure on the floor, which shows whether a foot is down."""
        if loaded.points_of("left_foot", "right_foot"):
            points = loaded.positions[self._shown_row(loaded)] @ stage.axes.T
            points[:, 2] = stage.floor(self.row)
            ends = self._from_stage(points)[loaded.links]
            strokes.lines(painter, ends[:, 0], ends[:, 1], strokes.pen(theme.current.line, 3))

    def _paint_plates(self, painter: QPainter, loaded: LoadedRecording) -> None:
        for plate in loaded.plates:
            if np.isfinite(corners := self._from_lab(plate.corners)).all():
                is_loaded = np.isfinite(plate.centres[self._shown_row(loaded), 0])
                colour = _FORCE_COLOUR if is_loaded else theme.current.muted
                painter.setPen(strokes.pen(theme.tint(colour, 0.6)))
                painter.setBrush(theme.tint(colour, 0.13))
                painter.drawPolygon([QPointF(x, y) for x, y, _ in corners.tolist()])

    def _paint_forces(self, painter: QPainter, loaded: LoadedRecording) -> None:
        """Draw an arrow from each plate's centre of pressure, and write the force at its tip."""
        row = self._shown_row(loaded)
        for plate in loaded.plates:
            force, centre = plate.forces[row], plate.centres[row]
            tail, tip = self._from_lab(np.array([centre, centre + force / _NEWTONS_A_METRE]))[:, :2]
            if np.isfinite(size := np.hypot(*(tip - tail))):
                back = (tail - tip) * min(9 / max(size, 1), 0.5)
                side = 0.45 * back[::-1] * (1, -1)
                ends = np.array([tail, tip + back + side, tip + back - side])
                strokes.lines(painter, np.tile(tip, (3, 1)), ends, strokes.pen(_FORCE_COLOUR, 2.5))
                strokes.dots(painter, tail[None], 3, _FORCE_COLOUR)
                box = QRectF(tail[0] + 8, tail[1] + 2, 80, 18)
                strokes.words(painter, box, f"{np.linalg.norm(force):.0f} N", _FORCE_COLOUR)

    def _paint_others(self, painter: QPainter, loaded: LoadedRecording, markers: Floats) -> None:
        """Draw the people whom the track does not follow, paler."""
        if not (theirs := loaded.of_others).any():
            return
        links = loaded.links[theirs[loaded.links].any(axis=1)]
        paint_links(painter, markers, links, loaded.sides, 1.5, _OTHERS_OPACITY)
        for side, ink in side_colours().items():
            dots = markers[theirs & (loaded.sides == side)]
            strokes.dots(painter, dots, 2, theme.tint(ink, _OTHERS_OPACITY))

    def _paint_names(self, painter: QPainter, loaded: LoadedRecording, markers: Floats) -> None:
        for body in (loaded.body, *loaded.others) if loaded.others else ():
            seen = markers[_among(loaded, frozenset(body.points)) & np.isfinite(markers[:, 0])]
            if len(seen):
                box = QRectF(float(np.median(seen[:, 0])) - 80, seen[:, 1].min() - 26, 160, 18)
                ink = theme.current.text if body is loaded.body else theme.current.muted
                strokes.words(painter, box, body.person, ink, strokes.CENTRED)

    def _paint_body(self, painter: QPainter, loaded: LoadedRecording, markers: Floats) -> None:
        colours, row = theme.current, self._shown_row(loaded)
        own_links = loaded.links[~loaded.of_others[loaded.links].any(axis=1)]
        paint_links(painter, markers, own_links, loaded.sides, 2)
        colour = self.trail[2] if self.trail else colours.accent
        if self.trail is not None:
            self._paint_trails(painter, loaded, *self.trail)
        filled, own = loaded.filled[row], np.zeros(len(markers), bool)
        own[loaded.body_points] = True
        unmeasured = _among(loaded, loaded.recording.unmeasured)
        radius = 3.2 if own.sum() < _MANY_MARKERS and self.height() > _LOW_VIEW_PIXELS else 2.2
        strokes.dots(painter, markers[unmeasured], 2, colours.line)
        objects = ~filled & ~unmeasured & ~own & ~loaded.of_others
        strokes.dots(painter, markers[objects], radius, colours.muted)
        for side, ink in (side_colours() | {0: colours.text}).items():
            strokes.dots(painter, markers[~filled & own & (loaded.sides == side)], radius, ink)
        strokes.dots(painter, markers[filled], 3.6, colours.warning, hollow=True)
        drivers = [point for point in loaded.drivers if not filled[point]]
        strokes.dots(painter, markers[drivers], 5.5, colour)
        strokes.small_font(painter)
        self._paint_names(painter, loaded, markers)
        self._paint_tags(painter, loaded, markers)
        self._paint_notes(painter, loaded)

    def _paint_trails(
        self, painter: QPainter, loaded: LoadedRecording, start: int, stop: int, colour: str
    ) -> None:
        if self._trail_points[0] != (loaded, start, stop):
            self._trail_points = (loaded, start, stop), loaded.moving_points(start, stop)[0]
        rows = np.unique(np.linspace(start, stop - 1, _TRAIL_POINTS).astype(int))
        rows = rows[rows < len(loaded.filled)]
        # With the whole body as the driver, a trail for each part would hide the figure.
        drivers = loaded.drivers if len(loaded.drivers) <= 2 else []
        for point in dict.fromkeys(drivers + self._trail_points[1]):
            trail = self._from_lab(loaded.positions[rows, point])
            width = 3 if point in self._trail_points[1] else 1
            strokes.path(painter, trail, strokes.pen(colour, width))
            strokes.dots(painter, trail[:1], 4, colour, hollow=True)

    def _paint_notes(self, painter: QPainter, loaded: LoadedRecording) -> None:
        own = self._shown_row(loaded), loaded.body_points
        filled, missing = loaded.filled[own].sum(), np.isnan(loaded.positions[own][:, 0]).sum()
        notes = [f"○ {filled} filled in"] * bool(filled) + [f"{missing} missing"] * bool(missing)
        notes += [f"{loaded.body.doubt} Check the body (B)."] * bool(loaded.body.doubt)
        box = QRectF(12, self.height() - 26, self.width() - 24, 20)
        for side, name in (1, "● right"), (-1, "● left"):
            if side in loaded.sides:
                strokes.words(painter, box, name, side_colours()[side], strokes.RIGHT)
                box.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(name) - 8, 0)
        strokes.words(painter, box, "   ".join(notes), theme.current.warning)

    def _shown_row(self, loaded: LoadedRecording) -> int:
        return min(self.row, len(loaded.filled) - 1)

    def _paint_tags(self, painter: QPainter, loaded: LoadedRecording, markers: Floats) -> None:
        tags = dict(self.tags)
        if self.underMouse() and (point := self._under_pointer(markers)) is not None:
            tags[point] = loaded.recording.point_names[point], theme.current.accent
        seen = [point for point in tags if np.isfinite(markers[point, 0])]
        free_below = {True: -np.inf, False: -np.inf}
        # Texts stand beside the body, each on its marker's side, and never on each other.
        for point in sorted(seen, key=lambda point: markers[point, 1]):
            (text, colour), (x, y, _) = tags[point], markers[point]
            strokes.dots(painter, markers[[point]], 5, colour)
            if text:
                left = bool(x < self.width() / 2)
                end = np.array([[x + (-44 if left else 44), max(y, free_below[left])]])
                free_below[left] = end[0, 1] + 15
                strokes.lines(painter, markers[[point]], end, strokes.pen(theme.tint(colour, 0.4)))
                box = QRectF(end[0, 0] + (-223 if left else 3), end[0, 1] - 10, 220, 20)
                strokes.words(painter, box, text, colour, strokes.RIGHT if left else strokes.LEFT)


def _among(loaded: LoadedRecording, names: frozenset[str]) -> Mask:
    return np.array([name in names for name in loaded.recording.point_names])
