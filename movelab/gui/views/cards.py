"""A page of suggestions as thumbnails, from which the wrong ones are picked out."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.state import loaded_recording
from movelab.gui.state.session import Session
from movelab.gui.state.skipping import surroundings
from movelab.gui.views import card_strip, strokes
from movelab.gui.views.bands import Look, RowAxis, percent
from movelab.gui.views.thumbnail import paint_clip
from movelab.gui.views.timeline.snapping import nearer_side
from movelab.project import ACCEPTED, BLOCKS, Draft, Rejection, StoredSegment, Suggestion, borders

_SMALLEST = 112, 114
_LARGEST_WIDTH = 190
_MOST_CARDS = 60
# After so much drawing, the other thumbnails wait for the next frame, so that keys are answered.
_PAINTING_SECONDS = 0.015
_HOW = (
    "Click if wrong; with Shift, all after it too. Double-click opens it.\n"
    "A click on the strip brings the nearer border there."
)


class Cards(QWidget):
    """A grid of thumbnails. `picked` and `focused` are indices into `cards`.

    `cards` is a copy, so that new suggestions never change a page while the user checks it. The
    focused card plays with its surroundings. Its strip scrubs, and a click there moves a border.
    """

    opened = Signal(object)
    picks_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setMouseTracking(True)
        self.setAccessibleName("Suggestions")
        self.cards: Sequence[tuple[StoredSegment, Suggestion]] = ()
        self.picked: set[int] = set()
        self._playing: tuple[StoredSegment, loaded_recording.Clip] | None = None
        self._scrubbed: int | None = None
        self.focused: int | None = None
        self.empty = ""
        self._clips: dict[int, loaded_recording.Clip] = {}
        self._stills: dict[tuple[int, str, bool], QPixmap] = {}
        self._since = self._spent = 0.0
        self._loader, self._playing_loader = session.new_background(), session.new_background()
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._animate)
        session.changed.connect(self._on_changed)

    @property
    def capacity(self) -> int:
        """Return how many cards fit on the page."""
        columns, rows = (max(1, a // b) for a, b in zip(self._size, _SMALLEST, strict=True))
        return min(columns * rows, _MOST_CARDS)

    def show_cards(
        self, cards: Sequence[tuple[StoredSegment, Suggestion]], empty: str = ""
    ) -> None:
        """Show these segments with their suggestions, or the text `empty` if there are none."""
        self.cards, self.empty, self._stills = cards, empty, {}
        self._focus(None)
        if self.underMouse():
            self._focus(self._index_at(self.mapFromGlobal(QPointF(self.cursor().pos()))))
        study, segments = self.session.study, [segment for segment, _ in cards]
        self._loader.request(
            lambda _: loaded_recording.clips(study, segments, alike=True), self._on_clips
        )
        self._on_changed()

    def now(self, index: int) -> StoredSegment:
        """Return a card's segment as it is now. A rejected find is as it was."""
        segment, study = self.cards[index][0], self.session.study
        if (same := study.segment_by_id.get(segment.id)) is not None:
            return same
        there = study.segment_at(segment.recording, segment.track, segment.start)
        return there if there and there.label and there.stop == segment.stop else segment

    def box(self, index: int) -> QRectF:
        """Return the place of a card, in pixels."""
        columns, width, height = self._grid()
        row, column = divmod(index, columns)
        return QRectF(column * width, row * height, width - 5, height - 5)

    def move_focus(self, across: int, down: int) -> None:
        """Move the focus by so many columns and rows."""
        if self.cards:
            step = across + down * self._grid()[0]
            index = 0 if self.focused is None else self.focused + step
            self._focus(min(max(index, 0), len(self.cards) - 1))

    def pick_focused(self, and_all_after: bool = False) -> None:
        """Reject the focused card's suggestion, or take that back. Either is saved at once.

        The surest come first, so the wrong ones are often all those at the end of a page.
        """
        if self.focused is None:
            return
        chosen = range(self.focused, len(self.cards) if and_all_after else self.focused + 1)
        take_back = [] if and_all_after else self._rejections(self.focused)

        def change(draft: Draft) -> None:
            for rejection in take_back:
                del draft.rejections[rejection.id]
            for index in set(chosen) - self.picked:
                if (segment := self.now(index)).label is None:
                    place = segment.recording, segment.track, segment.start, segment.stop
                    rejection = Rejection(draft.new_id(), *place, self.cards[index][1].label)
                    draft.rejections[rejection.id] = rejection

        self.session.apply("Take back a rejection" if take_back else "Reject a suggestion", change)

    def border_to_cursor(self, side: borders.Side) -> None:
        """Move a border of the focused card to the row that it shows. That accepts a find."""
        if self.focused is None or self.focused in self.picked:
            return
        row, label = self._cursor(self.focused), self.cards[self.focused][1].label

        def change(draft: Draft, segment: StoredSegment) -> None:
            borders.move_border(draft, segment, side, row)
            if segment.label is None and self.session.kind != BLOCKS:
                draft.set_label([segment], label, ACCEPTED)

        self.session.edit_segment("Move a border", self.now(self.focused), change)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._focus(index := self._index_at(where := event.position()))
        self._scrubbed = None
        if index is not None and where.y() >= self._strip(index).top() - 2:
            axis = self._axis(index)
            self._scrubbed = round(min(max(axis.row(where.x()), axis.first), axis.last - 1))
        shape = Qt.CursorShape
        self.setCursor(shape.ArrowCursor if self._scrubbed is None else shape.SplitHCursor)

    @override
    def leaveEvent(self, event: QEvent) -> None:
        self._focus(None)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.focused is not None and self._scrubbed is not None:
            self.border_to_cursor(nearer_side(self.now(self.focused), self._scrubbed))
        else:
            self.pick_focused(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self.focused is not None:
            self.opened.emit(self.now(self.focused))

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._stills = {}

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        self._spent = 0.0
        with QPainter(self) as painter:
            if not self.cards:
                strokes.card(painter, QRectF(self.rect()))
                strokes.notice(painter, self, self.empty)
            strokes.small_font(painter)
            for index in range(len(self.cards)):
                if event.region().intersects(self.box(index).toAlignedRect()):
                    self._paint_card(painter, index)

    @property
    def _size(self) -> tuple[int, int]:
        return self.width() + 5, self.height() + 5

    def _grid(self) -> tuple[int, float, float]:
        """Return the number of columns, and the size of a cell, that make the cards largest."""
        (width, height), count = self._size, max(len(self.cards), 1)

        def cell(columns: int) -> tuple[float, float]:
            across = min(width / columns, _LARGEST_WIDTH)
            return across, min(height / -(-count // columns), 1.15 * across)

        columns = max(range(1, 30), key=lambda number: (min(cell(number)), number))
        return columns, *cell(columns)

    def _index_at(self, where: QPointF) -> int | None:
        return next((i for i in range(len(self.cards)) if self.box(i).contains(where)), None)

    def _strip(self, index: int) -> QRectF:
        box = self.box(index)
        return QRectF(box.left() + 6, box.bottom() - 15, box.width() - 12, card_strip.HEIGHT)

    def _axis(self, index: int) -> RowAxis:
        return card_strip.strip_axis(self.session.study, self.cards[index][0], self._strip(index))

    def _cursor(self, index: int) -> int:
        """Return the row that the focused card shows. It plays on from the segment's start."""
        if self._scrubbed is not None:
            return self._scrubbed
        segment, axis = self.cards[index][0], self._axis(index)
        rate = self.session.study.recordings[segment.recording].rate
        rows = segment.start - axis.first + (time.monotonic() - self._since) * rate
        return int(axis.first + rows % (axis.last - axis.first))

    def _rejections(self, index: int) -> list[Rejection]:
        segment, label = self.now(index), self.cards[index][1].label
        wanted = segment.start, segment.stop, label
        known = self.session.study.rejected(segment.recording, segment.track)
        return [one for one in known if (one.start, one.stop, one.label) == wanted]

    def _on_changed(self) -> None:
        study = self.session.study
        if not self.isVisible():
            return
        if any(
            s.recording not in study.recordings or s.track not in study.tracks
            for s, _ in self.cards
        ):
            self.show_cards(())
            return
        unlabelled = (index for index in range(len(self.cards)) if self.now(index).label is None)
        self.picked = set(filter(self._rejections, unlabelled))
        self.picks_changed.emit()
        self.update()

    def _focus(self, index: int | None) -> None:
        if index == self.focused:
            return
        self._animate()
        self.focused, self._since, self._scrubbed = index, time.monotonic(), None
        self._timer.stop() if index is None else self._timer.start()
        self.setToolTip("")
        if index is not None:
            study, segment = self.session.study, self.cards[index][0]
            self.setToolTip(widgets.tip(f"{study.names[segment.recording]}\n{_HOW}"))
            first, last = surroundings(segment, study.recordings[segment.recording])
            longer = segment._replace(start=first, stop=last + 1)

            def show(clips: dict[int, loaded_recording.Clip]) -> None:
                self._playing = (segment, clips[segment.id]) if clips else None

            self._playing_loader.request(lambda _: loaded_recording.clips(study, [longer]), show)

    def _animate(self) -> None:
        if self.focused is not None:
            self.update(self.box(self.focused).toAlignedRect().adjusted(-1, -1, 1, 1))

    def _on_clips(self, clips: dict[int, loaded_recording.Clip]) -> None:
        self._clips = clips
        self.update()

    def _paint_card(self, painter: QPainter, index: int) -> None:
        (segment, suggestion), box = self.cards[index], self.box(index)
        study, colours = self.session.study, theme.current
        if suggestion.label not in study.labels:
            return
        now, axis = self.now(index), self._axis(index)
        given = Look.of(study, now) if now.label is not None else None
        colour = (given and given.colour) or study.labels[suggestion.label].colour
        picked = index in self.picked
        edge = colours.danger if picked else colours.accent if index == self.focused else None
        strokes.card(
            painter, box.adjusted(0.5, 0.5, -0.5, -0.5), strokes.pen(edge, 2) if edge else None
        )
        picture, bar = box.adjusted(6, 14, -6, -33), self._strip(index)
        card_strip.paint_strip(painter, bar, axis, study, now, Look("", colour, given is None))
        if index == self.focused and self._playing is not None and self._playing[0] == segment:
            clip, row = self._playing[1], self._cursor(index)
            frame = int((row - axis.first) / (axis.last - axis.first) * len(clip.positions))
            paint_clip(painter, picture.adjusted(4, 4, -4, -4), clip, colour, frame)
            cursor = QRectF(axis.x(row) - 1, bar.top() - 2, 2, bar.height() + 4)
            painter.fillRect(cursor, QColor(colours.danger))
        elif segment.id in self._clips and (still := self._still(segment, colour, picture)):
            painter.setOpacity(0.4 if picked else 1)
            painter.drawPixmap(picture.topLeft(), still)
            painter.setOpacity(1)
        caption = QRectF(bar.left(), bar.top() - 17, bar.width(), 16)
        if given is not None:
            strokes.words(painter, caption, f"✓ {given.text}", colours.text)
            return
        verdict, ink = percent(suggestion.confidence), colours.text
        if picked:
            verdict, ink = "✕ wrong", colours.danger
        elif suggestion.unfamiliar:
            verdict, ink = f"{verdict} new?", colours.warning
        strokes.words(painter, caption, verdict, ink)
        caption.adjust(painter.fontMetrics().horizontalAdvance(verdict) + 4, 0, 0, 0)
        stored = study.recordings[segment.recording]
        seconds = f"{(now.stop - now.start) / stored.rate:.1f} s" * (not now.is_event)
        strokes.words(painter, caption, seconds, colours.muted, strokes.RIGHT)
        corner = QRectF(box.left() + 6, box.top() + 3, box.width() - 12, 16)
        strokes.words(painter, corner, stored.subject or "", colours.muted, strokes.RIGHT)

    def _still(self, segment: StoredSegment, colour: str, box: QRectF) -> QPixmap | None:
        key = segment.id, colour, theme.current.dark
        if key not in self._stills:
            if self._spent > _PAINTING_SECONDS:
                self.update(box.toAlignedRect())
                return None
            began = time.monotonic()
            still = self._stills[key] = strokes.blank(self, box.size().toSize())
            with QPainter(still) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                inner = QRectF(4, 4, box.width() - 8, box.height() - 8)
                paint_clip(painter, inner, self._clips[segment.id], colour)
            self._spent += time.monotonic() - began
        return self._stills[key]
