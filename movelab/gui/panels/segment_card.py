"""The selected segment: its label or suggestion, and the examples behind that."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.state import loaded_recording
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.gui.views.bands import Look, percent
from movelab.gui.views.thumbnail import paint_clip
from movelab.gui.views.timeline import clock
from movelab.gui.workers.jobs import NEAREST_SHOWN
from movelab.project import ACCEPTED, ACTIONS, BLOCKS, EVENTS, StoredSegment, parents


class SegmentCard(QFrame):
    """Shows the selected segment's label or suggestion, and its nearest labelled segments."""

    def __init__(self, updater: SuggestionUpdater, accept: QAction) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.updater, self.session = updater, updater.session
        self.title = widgets.ShortenedText("large")
        self.detail = widgets.ShortenedText("muted")
        self.accept = widgets.action_button(accept, "Accept  ⏎", "primary")
        self.remarks = widgets.ShortenedText("muted")
        self.overlay = _Overlay(self)
        self.examples = [
            widgets.button("", partial(self._go_to_example, index), role="link")
            for index in range(NEAREST_SHOWN)
        ]
        self.examples_title = widgets.note()
        for part in (self.title, self.detail, self.remarks, *self.examples):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.detail.setMinimumHeight(self.accept.sizeHint().height())
        for example in self.examples:
            example.setStyleSheet("padding: 2px 0;")
        examples = widgets.column(self.examples_title, *self.examples, widgets.STRETCH, spacing=2)
        state = widgets.row(self.detail, self.accept, grow=self.detail)
        picture = widgets.row(self.overlay, examples, grow=examples)
        examples.setContentsMargins(0, 5, 0, 0)
        self.setLayout(
            widgets.column(self.title, state, self.remarks, picture, margin=10, spacing=2)
        )
        self.clips: dict[int, loaded_recording.Clip] = {}
        self._clipped: list[StoredSegment] = []
        self._loader = self.session.new_background()
        for signal in (self.session.changed, self.session.moved, updater.nearest_changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def nearest(self) -> list[StoredSegment]:
        """The labelled segments that are most like the selected one."""
        segment = self.session.segment
        secret = segment is not None and segment.id in self.session.study.under_audit
        if self.session.hides_suggestions or secret or not self.updater.nearest:
            return []
        segments = map(self.session.study.segment_by_id.get, self.updater.nearest)
        return [
            segment for segment in segments if segment is not None and segment.label is not None
        ]

    def _refresh(self) -> None:
        study, segment, nearest = self.session.study, self.session.segment, self.nearest
        suggestion = segment and self.session.suggestion(segment)
        title, detail = self._describe(segment)
        self.title.setText(title)
        self.title.setToolTip(widgets.tip(title))
        self.detail.setText(detail)
        self.accept.setVisible(suggestion is not None)
        remarks = self._remarks(segment)
        self.remarks.setText(" · ".join(" ".join(line.split()) for line in remarks))
        self.remarks.setToolTip(widgets.tip("\n".join(remarks)))
        self.examples_title.setText("Nearest labelled" if nearest else "")
        for index, example in enumerate(self.examples):
            example.setVisible(index < len(nearest))
            if index < len(nearest):
                look = Look.of(study, nearest[index])
                room = self.width() - self.overlay.width() - 50
                name = self.fontMetrics().elidedText(look.text, Qt.TextElideMode.ElideMiddle, room)
                example.setText(widgets.literal(name))
                example.setIcon(theme.icon("square-rounded", look.colour or theme.current.muted))
                example.setToolTip(
                    widgets.tip(f"Go to it, in {study.names[nearest[index].recording]}")
                )
        wanted = [segment, *nearest] if segment else []
        if wanted != self._clipped:
            self._clipped = wanted
            self._loader.request(lambda _: loaded_recording.clips(study, wanted), self._on_clips)
        self.overlay.update()

    def _remarks(self, segment: StoredSegment | None) -> list[str]:
        """Return the segment's note and its place in a parent, or else the recording's note."""
        stored, lines = self.session.stored_recording, []
        if segment is not None:
            parent = parents(self.session.study, segment.recording, segment.track).get(segment.id)
            lines = [
                segment.note,
                parent and f"part {parent.place} of {parent.parts} of “{parent.label}”",
            ]
        return [line for line in lines if line] or [stored.note] if stored else []

    def _describe(self, segment: StoredSegment | None) -> tuple[str, str]:
        if segment is None:
            tip = {ACTIONS: "Press A where an action starts.", EVENTS: "Press E to mark an event."}
            return "Nothing selected", tip.get(self.session.kind, "Click a segment.")
        study, kind = self.session.study, self.session.kind
        rate = study.recordings[segment.recording].rate
        length = f"{(segment.stop - segment.start) / rate:.2f} s"
        length = clock(segment.start / rate) if segment.is_event else length
        if segment.label is not None and Look.of(study, segment).text:  # An audit may hide it.
            how = "accepted" if segment.origin == ACCEPTED else "labelled"
            how += f" by {segment.label_by}" if segment.label_by else ""
            return study.labels[segment.label].name, f"{length} · {how}"
        if (suggestion := self.session.suggestion(segment)) is None:
            hopeless = not self.session.hides_suggestions and study.suggestion(segment, True)
            state = "unlike all labelled segments" if hopeless else "no label yet"
            what = {BLOCKS: "Movement", ACTIONS: "Action"}.get(kind, "Event")
            return "Rest" if segment.rest else what, f"{length} · {state}"
        doubt = "Unlike all labelled" if suggestion.unfamiliar else "Suggested"
        doubt = "Perhaps missed" if self.session.is_outside_lane(segment) else doubt
        return (
            f"{study.labels[suggestion.label].name}?",
            f"{doubt}, {percent(suggestion.confidence)}",
        )

    def _on_clips(self, clips: dict[int, loaded_recording.Clip]) -> None:
        self.clips = clips
        self.overlay.update()

    def _go_to_example(self, index: int) -> None:
        self.session.reveal(self.nearest[index])


class _Overlay(QWidget):
    """The segment's trail over those of its nearest examples."""

    def __init__(self, card: SegmentCard) -> None:
        super().__init__()
        self._card = card
        self.setFixedSize(124, 112)
        self.setToolTip("This segment's trail (thick) over those of its nearest examples")

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        card, study, segment = self._card, self._card.session.study, self._card.session.segment
        if segment is None or segment.id not in card.clips:
            return
        others = [
            (card.clips[one.id], Look.of(study, one).colour or theme.current.muted)
            for one in card.nearest
            if one.id in card.clips
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = QRectF(self.rect()).adjusted(5, 5, -5, -5)
            paint_clip(painter, box, card.clips[segment.id], theme.current.text, others=others)
