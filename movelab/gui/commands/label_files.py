"""Labels into the open project and out of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from movelab.core import MovelabError, ReadError, counted, natural_order
from movelab.formats.labels.entries import UnclearTable
from movelab.gui.commands.writing import submit_writing
from movelab.gui.dialogs import asking
from movelab.gui.pages.tabs import Tabs
from movelab.gui.workers import exchange_jobs
from movelab.gui.workers.exchange_jobs import PlannedImport
from movelab.gui.workers.worker import Job
from movelab.project import SUFFIX, Project


class LabelFiles:
    """The commands that import and export."""

    def __init__(self, work: Tabs) -> None:
        self.work, self.session = work, work.session

    def choose_labels(self) -> None:
        """Ask for label files or a colleague's project, and import them."""
        from movelab.project.front_end import IMPORTED_SUFFIXES

        kinds = f"Label files and projects ({' '.join(f'*{one}' for one in IMPORTED_SUFFIXES)})"
        asking.files(self.work, "Import labels", kinds, self.import_labels)

    def import_labels(self, paths: list[Path]) -> None:
        """Import at once if nothing is in doubt. Otherwise show first what would happen."""

        def done(outcome: PlannedImport | MovelabError) -> None:
            if isinstance(outcome, MovelabError) and not isinstance(outcome, UnclearTable):
                self.session.failed.emit(outcome)
            elif isinstance(outcome, PlannedImport) and not (outcome.guesses or outcome.details):
                self._apply(outcome, False)
            else:
                self._review(paths, outcome)

        self.session.chores.submit(replace(self._planning(paths, {}), done=done))

    def _planning(self, paths: list[Path], options: dict[str, Any]) -> Job:
        options = options | {"usual_track": self.session.track_name}
        return Job(
            "Reading labels", exchange_jobs.plan_labels, (paths,), options, catches=MovelabError
        )

    def _review(self, paths: list[Path], outcome: PlannedImport | MovelabError) -> None:
        from movelab.gui.dialogs.import_dialog import ImportDialog

        names = sorted(self.session.study.names.values(), key=natural_order)
        dialog = ImportDialog(self.work, names, self._track_names())
        # A project has no columns or units to choose.
        dialog.chooser.setHidden(all(path.suffix.lower() == SUFFIX for path in paths))
        still_open = [dialog]

        def read_again() -> None:
            options = dialog.chooser.options()

            def done(outcome: PlannedImport | MovelabError) -> None:
                if still_open and options == dialog.chooser.options():
                    dialog.show_outcome(outcome)

            self.session.chores.withdraw(exchange_jobs.plan_labels)
            self.session.chores.submit(replace(self._planning(paths, options), done=done))

        dialog.options_changed.connect(read_again)
        dialog.confirmed.connect(self._apply)
        dialog.finished.connect(lambda _: still_open.clear())
        dialog.show_outcome(outcome)
        asking.present(dialog)

    def _apply(self, planned: PlannedImport, overwrite: bool) -> None:
        arguments = planned.packed, overwrite
        job = Job("Importing", exchange_jobs.import_planned, arguments, must_finish=True)
        job.done = self.session.message.emit
        self.session.chores.submit(job)

    def export(self) -> None:
        """Ask for a format and a place, and export there."""
        from movelab.gui.dialogs.export_choices import ExportChoices

        session, parent = self.session, self.work
        choices = ExportChoices(
            session.preference("export format"),
            self._track_names(),
            self._point_names(),
            session.preference("measured_curves", []),
        )

        def choose_place() -> None:
            options, suffix = choices.options(), choices.chosen.suffix
            name, write = options["format"], partial(self._export, options)
            session.remember("export format", name)
            if not suffix and choices.folder.currentData():
                asking.folder(parent, "Export into", write)
                return
            what = name if f".{name}" != suffix else "segments"
            proposal = session.beside_project(what + suffix)
            title = "Export to" if suffix else "Name a folder for the files"
            asking.new_file(parent, title, proposal, write, replaces=False)

        asking.ask(parent, "Export", choices, {"Export…": choose_place})

    def _track_names(self) -> list[str]:
        return [track.name for track in self.session.study.tracks.values()]

    def _point_names(self) -> Sequence[str]:
        """Return the points of the recording that is shown, if it can be had without waiting."""
        from movelab.project.front_end import cache

        stored = self.session.stored_recording
        with suppress(ReadError):
            if stored and cache.holds(stored.content_hash):
                return self.session.study.load(stored.id).point_names
        return ()

    def _export(self, options: dict[str, Any], out: Path) -> None:
        def done(files: Any) -> None:
            self.session.message.emit(wrote := f"Wrote {counted(len(files), 'file')}: {out}")
            if files.notes:  # They say what is missing, and the status bar would cut them off.
                self.work.offer.say(" ".join([*files.notes, wrote]))

        job = Job("Exporting", Project.export, (out,), options, done)
        submit_writing(self.work, job)

    def learn_from(self) -> None:
        """Ask for a project or a model that this track should learn from."""
        from movelab.learning.shared_model import MODEL_SUFFIX

        study, parent = self.session.study, self.work

        def learn(path: Path | None) -> None:
            job = Job("Learning", Project.learn_from, (path, self.session.track_name))
            self.session.chores.submit(replace(job, must_finish=True))

        kinds = f"movelab projects and models (*{SUFFIX} *{MODEL_SUFFIX})"
        choose = partial(asking.file, parent, "Learn from a project or a model", kinds, learn)
        if (teacher := study.tracks[self.session.track].teacher) is None:
            choose()
            return
        path = study.resolve(teacher)
        message, other = f"This track learns from {path}.", "Choose another…"
        if not path.is_file():
            other = "Find it…"
            message = (
                f"This track learns from {path.name}, which is no longer in {path.parent}. "
                "Nothing can be suggested until you show where it is now, or stop learning from "
                "it. Your own labels are kept either way."
            )
        answers = {other: choose, "Stop learning": partial(learn, None)}
        asking.ask(parent, "Learn from", message, answers)
