"""The standard questions: a file, a folder, a line of text, a choice."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import (
    QColorDialog,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)
from typing_extensions import override

from movelab.gui import widgets
from movelab.gui.user_settings import settings
from movelab.project import SUFFIX

PROJECTS = f"movelab projects (*{SUFFIX})"

Answers = Mapping[str, Callable[[], object]]
"""Button titles with what each does."""


def present(dialog: QDialog) -> None:
    """Show a modal dialog and return at once. It is deleted when it closes."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if isinstance(dialog, QFileDialog | QColorDialog):
        dialog.open()
    else:
        # On macOS, open() makes a sheet: slow to slide in, and without its title.
        dialog.setModal(True)
        dialog.show()


def ask(
    parent: QWidget,
    title: str,
    content: widgets.Part,
    answers: Answers,
    close: str = "Cancel",
    careful: bool = False,
    size: QSize | None = None,
) -> QDialog:
    """Show `content` above a button for each answer and one that only closes. Return the dialog.

    Enter gives the first answer. If the question is `careful`, it only closes.
    """
    dialog, buttons = QDialog(parent), QDialogButtonBox()
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(440)

    def answer(do: Callable[[], object]) -> None:
        dialog.accept()
        do()

    # Qt keeps a default button only if that is in its dialog already.
    dialog.setLayout(widgets.column(content, buttons, margin=16, spacing=14, grow=content))
    for index, name in enumerate([close, *answers] if careful else [*answers, close]):
        do = partial(answer, answers[name]) if name in answers else dialog.reject
        button = widgets.button(name, do, role="" if index else "primary")
        role = QDialogButtonBox.ButtonRole
        buttons.addButton(button, role.ActionRole if name in answers else role.RejectRole)
        button.setDefault(index == 0)
    if careful:  # Enter also clicks whichever button has the focus.
        default_button(dialog).setFocus()
    if size is not None:  # Before it is shown, or it would not be in the middle.
        dialog.resize(size.boundedTo(parent.window().size() * 0.94))
    present(dialog)
    return dialog


def tell(
    parent: QWidget,
    title: str,
    message: str,
    details: Sequence[object] = (),
    answers: Answers | None = None,
    close: str = "Close",
) -> QDialog:
    """Show a message with a list that can be scrolled and copied, and return the dialog."""
    content = widgets.column(message, spacing=10)
    if details:
        listing = QPlainTextEdit("\n\n".join(map(str, details[:2000])), readOnly=True)
        listing.setMinimumSize(580, 170)
        listing.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        content.addWidget(listing, 1)
    return ask(parent, title, content, answers or {}, close, careful=True)


def default_button(dialog: QDialog) -> QPushButton:
    """Return the button that Enter clicks."""
    return next(button for button in dialog.findChildren(QPushButton) if button.isDefault())


def copy(text: str) -> None:
    """Put text on the clipboard."""
    QGuiApplication.clipboard().setText(text)


def line(parent: QWidget, title: str, prompt: str, old: str, done: Callable[[str], object]) -> None:
    """Ask for one line of text, starting from `old`, and hand it to `done`."""
    field = QLineEdit(old)
    field.selectAll()
    ask(parent, title, widgets.column(prompt, field), {"OK": lambda: done(field.text())})
    field.setFocus()


def paragraph(parent: QWidget, title: str, old: str, done: Callable[[str], object]) -> None:
    """Ask for a few lines of text, starting from `old`, and hand them to `done`."""
    field = QPlainTextEdit(old, tabChangesFocus=True)
    field.moveCursor(QTextCursor.MoveOperation.End)
    field.setMaximumHeight(110)
    content = widgets.column(field, widgets.text("Shift+Enter starts a new line.", "muted"))
    dialog = ask(parent, title, content, {"OK": lambda: done(field.toPlainText())})
    field.installEventFilter(_EnterClicks(default_button(dialog)))
    field.setFocus()


class _EnterClicks(QObject):
    """Makes Enter click a button, in a field that would take the key for a new line."""

    def __init__(self, button: QPushButton) -> None:
        super().__init__(button)
        self._button = button

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.matches(QKeySequence.StandardKey.InsertParagraphSeparator):
            self._button.click()
            return True
        return False


def colour(parent: QWidget, old: str, done: Callable[[str], object]) -> None:
    """Ask for a colour, and hand it to `done` as #rrggbb."""
    dialog = QColorDialog(QColor(old), parent)
    dialog.colorSelected.connect(lambda chosen: done(chosen.name()))
    present(dialog)


def files(parent: QWidget, title: str, kinds: str, done: Callable[[list[Path]], object]) -> None:
    """Ask for existing files. `kinds` is a filter in Qt's form."""
    _file_dialog(parent, title, kinds, QFileDialog.FileMode.ExistingFiles, done)


def file(parent: QWidget, title: str, kinds: str, done: Callable[[Path], object]) -> None:
    """Ask for one existing file. `kinds` is a filter in Qt's form."""
    _file_dialog(parent, title, kinds, QFileDialog.FileMode.ExistingFile, lambda p: done(p[0]))


def folder(parent: QWidget, title: str, done: Callable[[Path], object]) -> None:
    """Ask for an existing folder."""
    _file_dialog(parent, title, "", QFileDialog.FileMode.Directory, lambda p: done(p[0]))


def new_file(
    parent: QWidget,
    title: str,
    proposal: Path,
    done: Callable[[Path], object],
    replaces: bool = True,
) -> None:
    """Ask where to write. Qt warns of an existing file only if the new one `replaces` it."""
    kinds = f"{proposal.suffix[1:]} (*{proposal.suffix})" if proposal.suffix else ""
    dialog = QFileDialog(parent, title, str(proposal.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.setDefaultSuffix(proposal.suffix[1:])
    dialog.selectFile(proposal.name)
    _on_accepted(dialog, lambda paths: done(paths[0]))


def _file_dialog(
    parent: QWidget,
    title: str,
    kinds: str,
    mode: QFileDialog.FileMode,
    done: Callable[[list[Path]], object],
) -> None:
    start = str(settings().value("folder", str(Path.home())))
    dialog = QFileDialog(parent, title, start, kinds and f"{kinds};;All files (*)")
    dialog.setFileMode(mode)
    _on_accepted(dialog, done)


def _on_accepted(dialog: QFileDialog, done: Callable[[list[Path]], object]) -> None:
    def accepted() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        settings().setValue("folder", str(paths[0].parent))
        done(paths)

    dialog.accepted.connect(accepted)
    present(dialog)
