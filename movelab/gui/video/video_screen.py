"""The area that shows a video's frame, or a message in its place."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from movelab.gui.video.picture_job import Picture
from movelab.gui.views import strokes


class VideoScreen(QWidget):
    """Paints `image` as large as fits, or else `message`."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.message = ""
        self._is_late = False
        self._picture: Picture | None = None
        self.setMinimumSize(160, 90)
        self.setAccessibleName("Video")

    @property
    def room(self) -> tuple[int, int]:
        """The width and height in the screen's own pixels."""
        size = self.size() * self.devicePixelRatioF()
        return size.width(), size.height()

    def show_picture(self, picture: Picture) -> None:
        """Show a frame."""
        if picture is self._picture and self.image is not None:
            return
        self._picture = picture
        line = 3 * picture.width
        shape = picture.width, len(picture.pixels) // line, line
        image = QImage(picture.pixels, *shape, QImage.Format.Format_BGR888)
        self.image, self.message = image.convertToFormat(QImage.Format.Format_RGB32), ""
        self.update()

    def show_message(self, message: str) -> None:
        """Show words, and no frame."""
        self.image, self.message = None, message
        self.update()

    def set_late(self, is_late: bool) -> None:
        """Show the frame faintly while it is far from the cursor's, which is still on its way."""
        self._is_late = is_late
        self.update()

    @override
    def sizeHint(self) -> QSize:
        return QSize(400, 225)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image is None:
                strokes.notice(painter, self, self.message)
            else:
                painter.setOpacity(0.35 if self._is_late else 1)
                strokes.fitted(painter, self.rect(), self.image)
