"""Getting a project into the window: from files, folders, the demo, a backup or a copy."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget

from movelab.core import Progress
from movelab.formats import RECORDING_SUFFIXES, may_be_recording
from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.gui.workers import jobs
from movelab.gui.workers.worker import Job
from movelab.project import SUFFIX, Project, backups
from movelab.project.front_end import DamagedProject, cache_clearing

if TYPE_CHECKING:
    from movelab.gui.window import Window

RECORDINGS = f"Recordings ({' '.join(f'*{suffix}' for suffix in sorted(RECORDING_SUFFIXES))})"
_LABEL_SUFFIXES = (".csv", ".json", ".eaf", ".boris")


class Opening:
    """The commands that open a project, or make one."""

    def __init__(self, window: "Window") -> None:
        self.window = window

    def choose_project(self) -> None:
        """Ask for a project, and open it."""
        asking.file(self.window, "Open a project", asking.PROJECTS, self.project)

    def choose_recordings(self) -> None:
        """Ask for recordings, and add them."""
        asking.files(self.window, "Add recordings", RECORDINGS, self.paths)

    def choose_folder(self) -> None:
        """Ask for a folder, and add the recordings in it."""
        asking.folder(self.window, "Add a folder of recordings", lambda path: self.paths([path]))

    def paths(self, paths: list[Path]) -> None:
        """Open, add or import the files that were dropped, chosen or named on the command line."""
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in projects]
        if not projects and self.window.open_project is None and len(others) == 1:
            inside = list(others[0].glob(f"[!.]*{SUFFIX}")) if others[0].is_dir() else []
            if len(inside) == 1:
                projects, others = inside, []
        if projects:
            self.project(projects[0], then=lambda: self._take(others))
        elif self.window.open_project is not None:
            self._take(others)
        elif others:
            self._ask_for_project(others)

    def project(
        self, path: Path, create: bool = False, then: Callable[[], object] = lambda: None
    ) -> None:
        """Open a project, and then call `then`. If it is damaged, offer its backups."""
        with self.window.reporting():
            try:
                self.window.show_project(Project(path, create=create), then)
            except DamagedProject:
                self._offer_backups(path.resolve(), f"{path.name} is damaged.")

    def demo(self, whole_body: bool = False) -> None:
        """Make the simulated study in a worker, and open it."""
        job = Job(
            "Simulating a study", jobs.demo, (whole_body,), done=self.project, on_project=False
        )
        if self.window.worker.running is None:
            self.window.worker.submit(job)

    def clear_cache(self) -> None:
        """Offer to remove the open project, or everything, from the cache."""
        window = self.window

        def clear(*project: Path) -> None:
            # An open project would fill the cache again at once.
            window.close_project()
            if window.open_project is None:
                job = Job("Clearing the cache", _cleared, project, done=done, on_project=False)
                window.worker.submit(job)
            else:
                window.problem.say("Files are still being saved. Try again later.")

        def done(freed: int) -> None:
            asking.tell(window, "Clear the cache", cache_clearing.cleared_sentence(freed))

        message = (
            "The cache holds copies of the movements and names in your recordings, so that they "
            "open quickly. Clearing it changes no recording and no label."
        )
        answers: dict[str, Callable[[], object]] = {}
        if window.open_project is not None:
            message += " The project is closed first."
            answers["Clear this study"] = partial(clear, window.open_project.path)
        asking.ask(window, "Clear the cache", message, answers | {"Clear all studies": clear})

    def restore(self) -> None:
        """Offer the open project's backups."""
        self._offer_backups(self.window.work.session.project.path, "")

    def save_copy(self) -> None:
        """Ask for a name, copy the open project there, and go on in the copy."""
        project = self.window.work.session.project

        def save(path: Path) -> None:
            with self.window.reporting():
                project.save_copy(path)
                self.project(path)

        proposal = _writable(project.path.parent) / f"{project.path.stem} copy{SUFFIX}"
        asking.new_file(
            self.window, "Go on in a copy of the project", proposal, save, replaces=False
        )

    def _take(self, paths: list[Path]) -> None:
        labels = [path for path in paths if path.suffix.lower() in _LABEL_SUFFIXES]
        labels = [path for path in labels if not may_be_recording(path)]
        if recordings := [path for path in paths if path not in labels]:
            self.window.work.recording_files.add(recordings)
        if labels:
            self.window.work.label_files.import_labels(labels)

    def _ask_for_project(self, paths: list[Path]) -> None:
        first = paths[0].resolve()
        folder = first if first.is_dir() and len(paths) == 1 else first.parent
        asking.new_file(
            self.window,
            "Where should your labels be saved?",
            _writable(folder) / f"{folder.name or 'study'}{SUFFIX}",
            lambda path: self.project(_with_suffix(path), True, lambda: self._take(paths)),
            replaces=False,
        )

    def _offer_backups(self, path: Path, lead: str) -> None:
        known = backups.newest_first(path)
        listing = QListWidget()
        listing.addItem("The newest whole state")
        listing.addItems([f"{backups.taken_at(backup):%d %b %Y, %H:%M:%S}" for backup in known])
        listing.setCurrentRow(0)

        def restore() -> None:
            self.window.close_project()
            if self.window.open_project is not None:  # A job is still writing.
                return
            with self.window.reporting():
                done = backups.restore(path, [None, *known][listing.currentRow()], force=True)
                self.project(path, then=lambda: asking.tell(self.window, "Restored", done))

        message = f"{lead} Choose a backup to go back to. The present file is kept among them."
        content = widgets.column(message.strip(), listing)
        asking.ask(self.window, "Restore a backup", content, {"Restore": restore})


def _writable(folder: Path) -> Path:
    probe = folder / ".movelab-probe"  # On Windows, os.access says yes to every folder.
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return Path.home()
    return folder


def _with_suffix(path: Path) -> Path:
    return path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)


def _cleared(path: Path | None = None, *, progress: Progress) -> int:
    if path is None:
        return cache_clearing.clear_all()
    with Project(path, create=False) as project:
        return project.clear_cache()
