"""The selected segment: its label or suggestion, and the examples behind that."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from movelab.gui import footage, theme, widgets
from movelab.gui.advisor import Advisor
from movelab.gui.jobs import NEAREST_SHOWN
from movelab.gui.views.bands import Look, percent
from movelab.gui.views.thumbnail import paint_clip
from movelab.project.records import ACCEPTED, Span


class SegmentCard(QFrame):
    def __init__(self, advisor: Advisor, accept: QAction) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.advisor, self.session = advisor, advisor.session
        self.title = widgets.text(role="large")
        self.detail = widgets.text(role="muted")
        self.accept = widgets.action_button(accept, "Accept  ⏎", "primary")
        self.overlay = _Overlay(self)
        self.examples = [
            widgets.button("", partial(self._go_to_example, index), role="link")
            for index in range(NEAREST_SHOWN)
        ]
        self.examples_title = widgets.text(role="muted", wrap=True)
        for part in (self.title, self.detail, *self.examples):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.detail.setMinimumHeight(self.accept.sizeHint().height())
        for example in self.examples:
            example.setStyleSheet("padding: 2px 0;")
        examples = widgets.column(self.examples_title, *self.examples, widgets.STRETCH, spacing=2)
        state = widgets.row(self.detail, self.accept, grow=self.detail)
        picture = widgets.row(self.overlay, examples, grow=examples)
        self.setLayout(widgets.column(self.title, state, picture, margin=10, spacing=2))
        self.clips: dict[int, footage.Clip] = {}
        self._clipped: list[Span] = []
        self._loader = self.session.new_background()
        for signal in (self.session.changed, self.session.moved, advisor.nearest_changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def nearest(self) -> list[Span]:
        if self.session.blind or not self.advisor.nearest:
            return []
        spans = map(self.session.study.span_by_id.get, self.advisor.nearest)
        return [span for span in spans if span is not None and span.label is not None]

    def _refresh(self) -> None:
        study, span, nearest = self.session.study, self.session.span, self.nearest
        said = None if span is None or self.session.blind else study.suggestion(span)
        title, detail = self._describe(span)
        self.title.setText(title)
        self.title.setToolTip(widgets.tip(title))
        self.detail.setText(detail)
        self.accept.setVisible(said is not None)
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
        wanted = [span, *nearest] if span else []
        if wanted != self._clipped:
            self._clipped = wanted
            self._loader.request(lambda _: footage.clips(study, wanted), self._on_clips)
        self.overlay.update()

    def _describe(self, span: Span | None) -> tuple[str, str]:
        if span is None:
            return "No segment", "Click one in the timeline."
        study = self.session.study
        length = f"{(span.stop - span.start) / study.sources[span.recording].rate:.2f} s"
        if span.label is not None:
            how = "accepted" if span.origin == ACCEPTED else "labelled by you"
            return study.labels[span.label].name, f"{length} · {how}"
        if self.session.blind or (said := study.suggestion(span)) is None:
            return "Rest" if span.rest else "Movement", f"{length} · no label yet"
        doubt = "Unlike all labelled" if said.unfamiliar else "Suggested"
        return (
            f"{study.labels[said.label].name}?",
            f"{doubt}, {percent(said.confidence)}",
        )

    def _on_clips(self, clips: dict[int, footage.Clip]) -> None:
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

    def paintEvent(self, event: QPaintEvent) -> None:
        card, study, span = self._card, self._card.session.study, self._card.session.span
        if span is None or span.id not in card.clips:
            return
        others = [
            (card.clips[one.id], Look.of(study, one).colour or theme.current.muted)
            for one in card.nearest
            if one.id in card.clips
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            box = QRectF(self.rect()).adjusted(5, 5, -5, -5)
            paint_clip(painter, box, card.clips[span.id], theme.current.text, others=others)
