"""Choosing the curves to measure, and saving what the window shows as a figure."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from movelab.core import ExportError
from movelab.gui import widgets
from movelab.gui.commands.writing import submit_writing
from movelab.gui.dialogs import asking
from movelab.gui.dialogs.curve_chooser import choose_curves
from movelab.gui.dialogs.point_chooser import ask_for_points
from movelab.gui.pages.figures_page import FiguresPage
from movelab.gui.pages.map_page import MapPage
from movelab.gui.pages.tabs import Tabs
from movelab.gui.workers import paper_jobs
from movelab.gui.workers.worker import Job
from movelab.project import Project
from movelab.project.front_end import TRACK_SPEED, FigureRequest, protected_folder

_FILE_TYPES = {"PDF, for print": ".pdf", "SVG, to edit": ".svg", "PNG, 300 dpi": ".png"}
_SCENE = "3D view"
_SCENE_PIXELS, _FRAME_PIXELS = 2400, 4


class FigureCommands:
    """The commands of the Table and Figures pages."""

    def __init__(self, work: Tabs) -> None:
        self.work, self.session, self._curves = work, work.session, work.measured

    def choose_curves(self) -> None:
        """Ask which curves the table, the figures and the export of measures shall have."""
        offered = [name for name in self.work.player.curves.offered() if name.key != TRACK_SPEED]
        choose_curves(self.work, offered, self._curves.keys, self._curves.choose)

    def choose_points(self) -> None:
        """Show the point that is measured for each label, and let the user change it."""
        session, loaded = self.session, self.work.player.loaded
        names = loaded.body.points if loaded else ()
        show = partial(ask_for_points, self.work, session, session.track, names)
        arguments = (session.track,)
        session.chores.submit(Job("Measuring", paper_jobs.proposed_points, arguments, done=show))

    def save(self) -> None:
        """Ask what to save of the page that is shown, and where."""
        requests = self._requests()
        what = widgets.choice("What to save", lambda: kind.setEnabled(what.currentData() != _SCENE))
        kind = widgets.options("The type of file", _FILE_TYPES.items())
        widgets.fill(what, [(name[0].upper() + name[1:], name) for name in requests], None)

        def choose_place() -> None:
            name = what.currentData()
            suffix = ".png" if name == _SCENE else kind.currentData()
            proposal = self.session.beside_project(name + suffix)
            asking.new_file(self.work, "Save the figure", proposal, requests[name])

        note = "A plot's numbers are saved beside it as CSV. The 3D view is saved as PNG."
        content = widgets.column(what, kind, widgets.note(note), spacing=8)
        asking.ask(self.work, "Save a figure", content, {"Save…": choose_place})

    def _requests(self) -> dict[str, Callable[[Path], None]]:
        """Return what can be saved of the current page, each with the function that saves it."""
        page, session = self.work.page, self.session
        if isinstance(page, FiguresPage):
            return {"profile": partial(self._save_plot, "profile", page.request())}
        if isinstance(page, MapPage):
            request = FigureRequest(
                session.track_name, include_suggested=True, places=page.points()
            )
            return {"map": partial(self._save_plot, "map", request)}
        if (stored := session.stored_recording) is None:
            raise ExportError("There is nothing to draw yet. Add recordings first.")
        start, stop = self.work.label.timeline.visible_rows()
        request = FigureRequest(
            session.track_name,
            self.work.player.curves.keys,
            recording=session.study.names[stored.id],
            start_s=max(start, 0) / stored.rate,
            stop_s=stop / stored.rate,
        )
        return {"timeline": partial(self._save_plot, "timeline", request), _SCENE: self._save_scene}

    def _save_plot(self, kind: str, request: FigureRequest, out: Path) -> None:
        job = Job("Saving the figure", Project.figure, (out, kind), vars(request))
        job.done = lambda _: self.session.message.emit(f"Saved {out}, with its numbers as CSV.")
        submit_writing(self.work, job)

    def _save_scene(self, out: Path) -> None:
        """Paint the 3D view again at a size for print, without its frame and buttons."""
        scene = self.work.label.scene
        scale = _SCENE_PIXELS / max(scene.width(), scene.height())
        image = QImage(scene.size() * scale, QImage.Format.Format_ARGB32)
        image.setDevicePixelRatio(scale)
        image.fill(Qt.GlobalColor.transparent)
        scene.render(image, renderFlags=scene.RenderFlag.IgnoreMask)
        frame = round(_FRAME_PIXELS * scale)
        image = image.copy(image.rect().adjusted(frame, frame, -frame, -frame))
        study, name = self.session.study, out.with_suffix(".png")

        def write(_: object) -> Path:
            # The file dialog has asked before it returned the name of an existing file.
            with protected_folder(study, name.parent, None, name == out, name) as stage:
                if not image.save(str(stage / name.name)):
                    raise ExportError(f"{name} cannot be written. Choose another place.")
            return name

        self.session.in_bulk(write, lambda path: self.session.message.emit(f"Saved {path}."))
