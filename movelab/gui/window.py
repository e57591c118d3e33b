"""The main window. It only wires the parts together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QGridLayout, QMainWindow, QStackedWidget
from typing_extensions import override

from movelab import __version__
from movelab.core import MovelabError
from movelab.gui import theme, widgets
from movelab.gui.actions import MOUSE, key_sheet
from movelab.gui.commands.next_step import progress
from movelab.gui.dialogs import asking, crash
from movelab.gui.dialogs.help import show_keys
from movelab.gui.menus import Menus
from movelab.gui.opening import Opening
from movelab.gui.pages.welcome import Welcome
from movelab.gui.panels.banner import Banner
from movelab.gui.panels.status import Status
from movelab.gui.user_settings import remember_project, settings
from movelab.gui.workers.worker import Worker
from movelab.gui.workspace import Workspace
from movelab.project import Project
from movelab.project.front_end import DamagedProject, UnwritableProject, true_cause


class Window(QMainWindow):
    """Shows the welcome page, or the workspace of one open project."""

    def __init__(self) -> None:
        super().__init__()
        self.workspace: Workspace | None = None
        self._theme = str(settings().value("theme", "system"))
        theme.apply(self._theme)
        self.opening: Opening = Opening(self)
        self.menus: Menus = Menus(self)
        self.status = Status()
        self.problem = Banner("error")
        self.worker: Worker = Worker(None, self, lasting=False)
        self.worker.failed.connect(self.report_exception)
        self.status.watch(self.worker)
        self.welcome = Welcome(self.menus.actions, self.opening.project)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        # An error lies beside the tabs and over the bar, so that nothing moves under the pointer.
        layout = QGridLayout()
        layout.setContentsMargins(8, 2, 8, 0)
        layout.addWidget(self._stack, 0, 0, 1, 3)
        layout.addWidget(self.problem, 0, 1, Qt.AlignmentFlag.AlignTop)
        for column, share in enumerate((8, 10, 3)):
            layout.setColumnStretch(column, share)
        self.setCentralWidget(widgets.frame(layout))
        self._after_saving: Callable[[], object] | None = None
        self.setStatusBar(self.status)
        self.setWindowIcon(theme.logo())
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._follow_theme()
        self.close_project()

    @property
    def work(self) -> Workspace:
        """The open project's workspace. Actions that use it are enabled only while there is one."""
        assert self.workspace is not None
        return self.workspace

    @property
    def open_project(self) -> Project | None:
        """The project that is shown, or None."""
        return None if self.workspace is None else self.workspace.session.project

    def show_project(self, project: Project, then: Callable[[], object] = lambda: None) -> None:
        """Show a project in place of the open one, and then call `then`."""
        if self._must_wait(partial(self.show_project, project, then)):
            return
        self.close_project()
        work = self.workspace = Workspace(project, self.menus.actions)
        work.session.message.connect(self.status.say)
        work.session.failed.connect(self.report_exception)
        work.session.saved.connect(self.problem.hide)
        work.session.saved.connect(self.status.clearMessage)
        work.session.changed.connect(self._show_count)
        work.page_changed.connect(self._on_page)
        for worker in work.session.workers:
            self.status.watch(worker)
            worker.busy_changed.connect(
                self._go_on_after_saving, Qt.ConnectionType.QueuedConnection
            )
        self._stack.setCurrentIndex(self._stack.addWidget(work))
        self.setWindowTitle(f"{project.path.stem} – movelab")
        remember_project(project.path)
        work.start()
        self._on_page()
        then()

    def close_project(self) -> None:
        """Close the open project, and show the welcome page."""
        if self._must_wait(self.close_project):
            return
        if (work := self.workspace) is not None:
            work.shut()
            self.workspace = None
            self._stack.removeWidget(work)
            work.deleteLater()
        self.problem.hide()
        self.status.forget_jobs()
        self.setWindowTitle("movelab")
        self._on_page()

    def report_exception(self, error: BaseException) -> None:
        """Show an error: as a banner if the user can act on it, and else as a crash report."""
        self._after_saving = None  # The window stays open, so that the error can be read.
        if self.open_project is not None:
            error = true_cause(self.open_project.path, error)
        if isinstance(error, DamagedProject) and self.workspace is not None:
            self.problem.say(str(error), "Restore a backup…", self.opening.restore)
        elif isinstance(error, UnwritableProject) and self.workspace is not None:
            self.problem.say(str(error), "Go on in a copy…", self.opening.save_copy)
        elif isinstance(error, MovelabError | OSError):
            self.problem.say(str(error))
        else:
            crash.report(self, error)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error that the user can act on, and skip the rest of the block."""
        try:
            yield
        except (MovelabError, OSError) as error:
            self.report_exception(error)

    def escape(self) -> None:
        """Close the error, or else leave the innermost mode, or else cancel the running job."""
        if self.workspace is not None:
            self.workspace.page.setFocus()
        if self.problem.isVisible():
            self.problem.hide()
        elif self.workspace is None or not self.workspace.escape():
            self.status.cancel()

    def set_theme(self, choice: str) -> None:
        """Switch to the system's, the light or the dark theme, and remember it."""
        self._theme = choice
        settings().setValue("theme", choice)
        self._follow_theme()

    def show_keys(self) -> None:
        """Show the sheet of keys."""
        show_keys(self, key_sheet(), MOUSE)

    def about(self) -> None:
        """Show the version and the credits."""
        message = (
            f"movelab {__version__}, under the BSD 3-Clause licence.\n\nIt builds on the work of "
            "Gutzeit (2021) on few-shot classification of human movement, and of Senger, Schröer, "
            f"Metzen and Kirchner (2014) on segmentation.\n\nThe log is {crash.log_file()}"
        )
        asking.tell(self, "About movelab", message)

    @override
    def event(self, event: QEvent) -> bool:
        # What plays behind a dialog is not seen, and the queue would count it as checked.
        if event.type() == QEvent.Type.WindowBlocked and self.workspace is not None:
            self.workspace.player.play(False)
        return super().event(event)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.opening.paths([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        if self._must_wait(self.close):
            event.ignore()
            return
        settings().setValue("geometry", self.saveGeometry())
        self.worker.close()
        self.close_project()

    def _must_wait(self, then: Callable[[], object]) -> bool:
        """Whether a job is still writing the user's files. If so, `then` is called after it."""
        workers = self.workspace.session.workers if self.workspace else []
        unfinished = [job for worker in workers for job in worker.unfinished]
        self._after_saving = then if unfinished else None
        if unfinished:
            self.status.say(f"{unfinished[0].title} must finish first. Cancel stops it.")
        return bool(unfinished)

    def _go_on_after_saving(self) -> None:
        if self._after_saving is not None:
            self._after_saving()

    def _follow_theme(self) -> None:
        theme.apply(self._theme)
        for choice in theme.CHOICES:
            self.menus.actions[f"theme_{choice}"].setChecked(choice == self._theme)
        if self.workspace is not None:
            self.workspace.session.changed.emit()

    def _on_page(self) -> None:
        work = self.workspace
        if work is None:
            self.menus.enable_for(None)
        else:
            self.menus.enable_for(work.page_name, work.mode, work.session.blind)
        self._show_count()

    def _show_count(self) -> None:
        work = self.workspace
        self.status.count.setText(f"saved · {progress(work.session)}" if work else "")
