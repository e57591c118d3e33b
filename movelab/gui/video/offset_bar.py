"""The controls that move the video alone, to find in it the moment that the cursor is on."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSlider, QWidget
from typing_extensions import override

from movelab.gui import widgets

_HOW = "Put the cursor on a clear moment, and find that moment in the video:"
_Key = Qt.Key
_STEPS = {_Key.Key_Left: -1, _Key.Key_Right: 1}
_OWN_KEYS = (*_STEPS, _Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape)


class OffsetBar(QWidget):
    """`moved` gives a time in seconds, `stepped` 1 or -1 frames, and `ended` whether to keep it."""

    moved = Signal(float)
    stepped = Signal(int)
    ended = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1000)
        self.slider.setAccessibleName("Time in the video")
        self.slider.valueChanged.connect(lambda milliseconds: self.moved.emit(milliseconds / 1000))
        self.slider.installEventFilter(self)
        self.back = widgets.button("", lambda: self.stepped.emit(-1), "chevron-left")
        self.on = widgets.button("", lambda: self.stepped.emit(1), "chevron-right")
        for button, words in (self.back, "A video frame back"), (self.on, "A video frame on"):
            button.setToolTip(words)
            button.setAccessibleName(words)
            button.setAutoRepeat(True)
        self.time = widgets.text(role="muted")
        keep = widgets.button("Same moment", lambda: self.ended.emit(True), role="primary")
        cancel = widgets.button("Cancel", lambda: self.ended.emit(False))
        self.setLayout(
            widgets.column(
                _HOW,
                widgets.row(self.back, self.slider, self.on, grow=self.slider),
                widgets.row(self.time, widgets.STRETCH, keep, cancel),
            )
        )

    def show_time(self, seconds: float, duration: float) -> None:
        """Show where in the video the frame is."""
        self.time.setText(f"{seconds:.3f} s")
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(round(max(duration, seconds) * 1000))
                self.slider.setValue(round(seconds * 1000))

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or (key := _Key(event.key())) not in _OWN_KEYS:
            return False
        event.accept()  # Else Enter would also accept a suggestion.
        if event.type() == QEvent.Type.KeyPress:
            if key not in _STEPS:
                self.ended.emit(key != _Key.Key_Escape)
            elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.slider.setValue(self.slider.value() + 500 * _STEPS[key])
            else:
                self.stepped.emit(_STEPS[key])
        return True
