"""Recordings and labels, into the open project and out of it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from movelab.core import MovelabError, counted
from movelab.gui import jobs, widgets
from movelab.gui.commands.opening import PROJECTS
from movelab.gui.dialogs import asking
from movelab.gui.dialogs.body import BodyEditor
from movelab.gui.worker import Job
from movelab.project import Project
from movelab.project.adding import NOTHING_FOUND, Added
from movelab.project.relinking import Relinking, Trouble

if TYPE_CHECKING:
    from movelab.gui.workspace import Workspace
    from movelab.project.importing import ImportPlan

_LABEL_FILES = "Label files (*.csv *.tsv *.txt *.xlsx *.json *.eaf)"


class Files:
    def __init__(self, work: "Workspace") -> None:
        self.work, self.session = work, work.session

    def add(self, paths: list[Path]) -> None:
        self.session.chores.submit(Job("Adding", Project.add, tuple(paths), done=self._on_added))

    def _on_added(self, added: Added) -> None:
        self.session.said.emit(added.summary)
        if added.failed:
            message = f"{added.summary} {counted(len(added.failed), 'file')} could not be read:"
            causes = [f"{one.path.name}\n{one.cause} {one.remedy}" for one in added.failed]
            asking.tell(self.work, "Some files were left out", message, causes)
        elif added.found_nothing:
            self.session.failed.emit(MovelabError(NOTHING_FOUND))
        if files := added.label_files:
            message = f"There are labels beside these recordings, in {counted(len(files), 'file')}."
            self.work.offer.say(message, "Import them", partial(self.import_labels, files))
        if added.known:
            self.check_recordings()

    def choose_labels(self) -> None:
        asking.files(self.work, "Import labels", _LABEL_FILES, self.import_labels)

    def import_labels(self, paths: list[Path]) -> None:
        options = {"track": self.session.track_name}
        job = Job("Reading labels", Project.plan_import, tuple(paths), options, self._on_planned)
        self.session.chores.submit(job)

    def _on_planned(self, plan: "ImportPlan") -> None:
        def apply(overwrite: bool) -> None:
            job = Job("Importing", jobs.apply_import, (plan, overwrite))
            job.done = lambda _: self.session.said.emit(plan.summary(overwrite))
            self.session.chores.submit(job)

        if not plan.problems and not plan.conflicts:
            apply(False)
            return
        message = f"{counted(plan.count, 'row')} can be imported."
        answers: dict[str, partial[None] | None] = {}
        if plan.problems:
            message += f" Problems: {len(plan.problems):,}."
        if plan.conflicts:
            message += f" Rows that disagree with your own work: {len(plan.conflicts):,}."
            answers = {"Keep mine": partial(apply, False), "Overwrite mine": partial(apply, True)}
        elif plan.count:
            answers = {"Import the rest": partial(apply, False)}
        details = [*plan.conflicts, *plan.problems]
        asking.tell(self.work, "Import labels", message, details, answers | {"Cancel": None})

    def export(self) -> None:
        from movelab.project.exporting import EXPORT_FORMATS

        kind = widgets.choice("The format", lambda: None)
        offered = ((entry.title, name) for name, entry in EXPORT_FORMATS.items())
        widgets.fill(kind, offered, self.session.preference("export format"))
        suggested = QCheckBox("Include &suggestions, which nobody has checked")

        def choose_place() -> None:
            name, path = kind.currentData(), self.session.project.path
            self.session.remember("export format", name)
            suffix = EXPORT_FORMATS[name].suffix
            what = name if f".{name}" != suffix else "segments"
            proposal = path.with_name(f"{path.stem.replace('.', ' ')} {what}{suffix}")
            title = "Export to" if suffix else "Name a folder for the files"
            write = partial(self._export, name, suggested.isChecked())
            asking.new_file(self.work, title, proposal, write)

        content = widgets.column(widgets.text("Format"), kind, suggested, spacing=8)
        asking.ask(self.work, "Export", content, {"Export…": choose_place, "Cancel": None})

    def _export(self, name: str, include_suggested: bool, out: Path) -> None:
        job = Job(
            "Exporting", Project.export, (out, name), {"include_suggested": include_suggested}
        )
        job.done = lambda files: self.session.said.emit(
            f"Wrote {counted(len(files), 'file')}: {out}"
        )
        self.session.chores.submit(job)

    def set_person(self) -> None:
        if keys := self._chosen():

            def done(name: str) -> None:
                self.session.apply("Change person", lambda draft: draft.set_subject(keys, name))

            prompt = f"Whom does {self._in_words(keys)} show?"
            old = self.session.study.sources[keys[0]].subject or ""
            asking.line(self.work, "Person", prompt, old, done)

    def remove(self) -> None:
        if keys := self._chosen():
            title = f"Remove {self._in_words(keys)}"
            labels = sum(
                span.label is not None
                for (recording, _), lane in self.session.study.lanes.items()
                if recording in keys
                for span in lane
            )
            message = (
                f"{title}, with {counted(labels, 'label')}? Files stay, and Undo brings it back."
            )
            remove = partial(self.session.apply, title, lambda draft: draft.remove_recordings(keys))
            asking.tell(self.work, "Remove", message, (), {"Remove": remove, "Cancel": None})

    def correct_body(self) -> None:
        def saved() -> None:
            again = self.work.label.cutting.segment
            self.work.offer.say("The cuts still follow the earlier body.", "Segment again", again)

        if (footage := self.work.player.footage) is not None:
            BodyEditor(self.work, self.session, footage, self.work.player.row, saved)

    def check_recordings(self) -> None:
        def done(troubles: dict[int, Trouble]) -> None:
            self.work.label.recordings.show_troubles(troubles)
            if troubles:
                count = counted(len(troubles), "recording")
                message = f"{count} moved or changed on the disk. The labels are kept."
                self.work.offer.say(message, "Relink…", self.relink)

        if self.session.study.sources:
            self.session.chores.submit(Job("Checking the recordings", jobs.troubles, done=done))

    def relink(self) -> None:
        def search(*places: Path) -> None:
            self.session.chores.submit(
                Job("Searching", Project.relink, places, done=self._on_found)
            )

        troubles = self.work.label.recordings.troubles.values()
        if troubles and "missing" not in troubles:
            search()
        else:
            asking.folder(self.work, "Where are the recordings now?", search)

    def _on_found(self, found: Relinking) -> None:
        def switch() -> None:
            self.session.in_bulk(
                lambda project: project.accept_reexports(found.reexports),
                lambda _: self.check_recordings(),
            )

        message = f"Relinked {counted(len(found.moved), 'recording')}."
        self.session.said.emit(message)
        self.work.offer.hide()
        self.check_recordings()
        details = [*(one.summary for one in found.reexports), *found.unsolved]
        answers = {"Switch to the new exports": switch, "Cancel": None} if found.reexports else None
        if details:
            asking.tell(self.work, "Relink recordings", message, details, answers)

    def learn_from(self) -> None:
        def learn(path: Path | None) -> None:
            name = self.session.track_name
            self.session.in_bulk(lambda project: project.learn_from(path, name), lambda _: None)

        choose = partial(asking.file, self.work, "Learn from a labelled project", PROJECTS, learn)
        if (teacher := self.session.study.tracks[self.session.track].teacher) is None:
            choose()
            return
        answers = {"Choose another…": choose, "Stop": partial(learn, None), "Cancel": None}
        asking.tell(self.work, "Learn from", f"This track learns from {teacher}.", (), answers)

    def _chosen(self) -> list[int]:
        shown = self.session.recording
        return self.work.label.recordings.chosen() or ([] if shown is None else [shown])

    def _in_words(self, keys: list[int]) -> str:
        one = f"“{self.session.study.names[keys[0]]}”"
        return one if len(keys) == 1 else f"each of {len(keys)} recordings"
