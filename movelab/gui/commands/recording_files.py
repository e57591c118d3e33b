"""Adding, removing and relinking recordings, and correcting their people and body."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from movelab.core import MovelabError, counted
from movelab.formats import NO_ANSWERS, Answers, OpenQuestion
from movelab.gui.commands.label_files import LabelFiles
from movelab.gui.dialogs import asking
from movelab.gui.dialogs.body_editor import BodyEditor
from movelab.gui.dialogs.people_dialog import ask_for_people
from movelab.gui.dialogs.table_question import ask_about_tables
from movelab.gui.pages.tabs import Tabs
from movelab.gui.workers import jobs
from movelab.gui.workers.worker import Job
from movelab.project import BLOCKS, Draft, Project, summed_up_errors
from movelab.project.front_end import (
    NOTHING_FOUND,
    Added,
    Relinking,
    Trouble,
    acknowledge_warnings,
    given_answers,
    summed_up,
    unseen_warnings,
    warnings_of,
)


class RecordingFiles:
    """The commands about the open project's recordings."""

    def __init__(self, work: Tabs, label_files: LabelFiles) -> None:
        self._label_files = label_files
        self.work, self.session = work, work.session

    def add(self, paths: list[Path], answers: Answers = NO_ANSWERS) -> None:
        """Add files and folders, in a worker."""
        job = Job("Adding", Project.add, tuple(paths), answers._asdict(), self._on_added)
        self.session.chores.submit(job)

    def correct_answers(self) -> None:
        """Ask again for the rate and the unit of the chosen tables, with the answers filled in."""
        if given := given_answers(self.session.study, self._chosen()):
            self.session.remember("table answers", next(iter(given.values())))
            self._ask_about([OpenQuestion(file, *map(bool, one)) for file, one in given.items()])
        else:
            self.session.message.emit("Choose a table whose rate or unit you were asked for.")

    def _ask_about(self, tables: list[OpenQuestion]) -> None:
        """Ask once for all tables that leave the same open, and then for the others."""
        alike = [one for one in tables if one.cause == tables[0].cause]

        def done(answers: Answers) -> None:
            self.session.remember("table answers", answers)
            self.add([one.path for one in alike], answers)

        if alike:
            last = Answers(*self.session.preference("table answers", NO_ANSWERS))
            dialog = ask_about_tables(self.work, alike, last, done)
            others = [one for one in tables if one.cause != tables[0].cause]
            dialog.finished.connect(lambda: self._ask_about(others))

    def _on_added(self, added: Added) -> None:
        tables = [error for error in added.failed if isinstance(error, OpenQuestion)]
        added.failed = [error for error in added.failed if not isinstance(error, OpenQuestion)]
        self._ask_about(tables)
        self.session.message.emit(added.summary)
        problems = [*summed_up_errors(added.failed), *added.video_problems]
        if problems or added.duplicates:
            unread = f" {counted(len(added.failed), 'file')} could not be read:"
            message = added.summary + (unread if added.failed else "")
            asking.tell(
                self.work, "Some files were left out", message, [*problems, *added.duplicate_lines]
            )
        elif added.found_nothing and not tables:
            self.session.failed.emit(MovelabError(NOTHING_FOUND))
        if added.people:
            self.work.offer.say(added.people, "Correct…", self.edit_people)
        if files := added.label_files:
            # One banner is shown at a time, and the guess must be seen.
            beside = f"There are labels beside these recordings, in {counted(len(files), 'file')}."
            take = partial(self._label_files.import_labels, files)
            self.work.offer.say(
                f"{beside} {added.people} See the Edit menu to correct that.", "Import them", take
            )
        if added.known:
            self.check_recordings()

    def edit_people(self) -> None:
        """Show every recording's person, and let the user correct all in one step."""

        if self.session.study.recordings:
            ask_for_people(self.work, self.session)

    def read_warnings(self) -> None:
        """Show the warnings of the chosen recordings, and offer to hide their triangles."""
        study, chosen = self.session.study, self._chosen()
        unseen = [key for key, row in study.recordings.items() if unseen_warnings(row)]
        keys = [key for key in chosen if study.recordings[key].warnings] or unseen
        if not keys:
            self.session.message.emit("There are no warnings.")
            return

        def acknowledge(some: list[int]) -> None:
            self.session.apply("Acknowledge warnings", acknowledge_warnings, some)

        answers: dict[str, Callable[[], object]] = {}
        if set(keys) & set(unseen):
            answers["Acknowledge"] = partial(acknowledge, keys)
        lines = [(study.names[k], w) for k in keys for w in warnings_of(study.recordings[k])]
        # The same warning in other recordings, such as one marker that is often hidden.
        seen = {warning.kind for _, warning in lines}
        alike = [
            k for k in unseen if seen >= {w.kind for w in unseen_warnings(study.recordings[k])}
        ]
        if set(alike) - set(keys):
            answers[f"Acknowledge all {len(alike):,} like this"] = partial(acknowledge, alike)
        message = "Acknowledging hides the triangle. The warning stays in the recording's tooltip."
        asking.tell(self.work, "Warnings", message, summed_up(lines), answers)

    def set_person(self) -> None:
        """Ask for the person of the chosen recordings."""
        if keys := self._chosen():
            done = self.session.editor("Change person", Draft.set_subject, keys)
            prompt = f"Whom does {self._in_words(keys)} show?"
            old = self.session.study.recordings[keys[0]].subject or ""
            asking.line(self.work, "Person", prompt, old, done)

    def remove(self) -> None:
        """Remove the chosen recordings from the project, after asking."""
        if keys := self._chosen():
            title = f"Remove {self._in_words(keys)}"
            labels = sum(
                segment.label is not None
                for (recording, _), lane in self.session.study.lanes.items()
                if recording in keys
                for segment in lane
            )
            message = (
                f"{title}, with {counted(labels, 'label')}? Files stay, and Undo brings it back."
            )
            remove = partial(self.session.apply, title, Draft.remove_recordings, keys)
            asking.ask(self.work, "Remove", message, {"Remove": remove})

    def correct_body(self) -> None:
        """Open the editor of the shown recording's body."""

        def saved() -> None:
            again = self.work.label.cutting.segment
            if self.session.study.kind(self.session.track) == BLOCKS:
                self.work.offer.say(
                    "The cuts still follow the earlier body.", "Segment again", again
                )

        if (loaded := self.work.player.loaded) is not None:
            BodyEditor(self.work, self.session, loaded, self.work.player.row, saved)

    def check_recordings(self) -> None:
        """Look for files that are missing or have changed, and offer to relink them."""

        def done(troubles: dict[int, Trouble]) -> None:
            self.work.label.recordings.show_troubles(troubles)
            if troubles:
                count = counted(len(troubles), "recording")
                message = f"{count} moved or changed on the disk. The labels are kept."
                self.work.offer.say(message, "Relink…", self.relink)

        if self.session.study.recordings:
            self.session.chores.submit(Job("Checking the recordings", jobs.troubles, done=done))

    def relink(self) -> None:
        """Look for the missing and changed files, in a folder that the user chooses."""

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

        message = found.summary
        self.session.message.emit(message)
        self.work.offer.hide()
        self.check_recordings()
        details = [*found.reexport_lines, *found.unsolved]
        answers = {"Switch to the new exports": switch} if found.reexports else None
        if details:
            asking.tell(self.work, "Relink recordings", message, details, answers)

    def _chosen(self) -> list[int]:
        shown = self.session.recording
        return self.work.label.recordings.chosen() or ([] if shown is None else [shown])

    def _in_words(self, keys: list[int]) -> str:
        one = f"“{self.session.study.names[keys[0]]}”"
        return one if len(keys) == 1 else f"each of {len(keys)} recordings"
