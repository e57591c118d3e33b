"""A second annotator: the blind copy, the comparison, and the walk through the disagreements."""

from functools import partial
from pathlib import Path

from movelab.core import counted
from movelab.gui.commands.next_step import NextStep
from movelab.gui.commands.writing import submit_writing
from movelab.gui.dialogs import asking, comparing_dialogs
from movelab.gui.pages.tabs import Tabs
from movelab.gui.workers import paper_jobs
from movelab.gui.workers.worker import Job
from movelab.project import Lane, Project, StoredSegment
from movelab.project.front_end import (
    TOLERANCE_MS,
    BlindCopy,
    Comparison,
    Dispute,
    Settling,
    UnclearTrack,
    settling,
)

_COLLEAGUES_FILES = (
    "Projects and label files (*.movelab *.csv *.tsv *.txt *.xlsx *.json *.eaf *.boris)"
)
_MARGIN_SECONDS = 2


class ComparingCommands:
    """Makes a blind copy, and compares with what the colleague has made of it."""

    def __init__(self, work: Tabs) -> None:
        self.work, self.session = work, work.session
        self.walk = DisagreementWalk(work)

    def blind_copy(self) -> None:
        """Ask for the share of recordings and a file, and write the blind copy."""

        def done(copy: BlindCopy) -> None:
            size = counted(len(copy.recordings), "recording")
            self.session.message.emit(f"Saved a blind copy with {size}: {copy.path}")
            if copy.unread:
                message = "These recordings could not be read, so the copy has no segments in them."
                asking.tell(self.work, "Blind copy", message, copy.unread)

        def write(share: float, path: Path) -> None:
            job = Job("Making a blind copy", Project.blind_copy, (path, share), done=done)
            job.must_finish = True
            self.session.chores.submit(job)

        def choose_place(share: float) -> None:
            proposal = self.session.beside_project("blind copy.movelab")
            asking.new_file(self.work, "Blind copy", proposal, partial(write, share), False)

        comparing_dialogs.ask_share(self.work, self.session.study, choose_place)

    def compare(self) -> None:
        """Ask for the tolerance and the colleague's files, and show the agreement."""
        begun = self.walk.settling
        # While settling, the current track is the result, and no annotator's own.
        track = begun.first if begun and self.session.track in begun[:3] else self.session.track
        name = self.session.study.tracks[track].name

        def choose_files(tolerance_ms: float) -> None:
            self.session.remember("tolerance", tolerance_ms)
            asking.files(
                self.work,
                "The colleague's labels",
                _COLLEAGUES_FILES,
                lambda paths: self._compare(paths, name, tolerance_ms, None),
            )

        tolerance = self.session.preference("tolerance", TOLERANCE_MS)
        comparing_dialogs.ask_tolerance(self.work, tolerance, choose_files)

    def _compare(self, paths: list[Path], track: str, tolerance: float, other: str | None) -> None:
        arguments = paths, track, other, tolerance

        def settle() -> None:
            job = Job("Preparing", paper_jobs.begin_settling, arguments, must_finish=True)
            job.done = lambda _: self.walk.begin()
            # Otherwise this worker would next read all new rows, and the first edit would wait.
            self.work.updater.worker.submit(job)

        def save(result: Comparison, folder: Path) -> None:
            job = Job("Saving the report", paper_jobs.save_comparison, (result, folder))

            def saved(_: None) -> None:
                self.session.message.emit(f"Saved {folder / 'report.html'}, with its tables.")
                show(result)

            job.done = saved
            submit_writing(self.work, job)

        def show(result: Comparison | UnclearTrack) -> None:
            if isinstance(result, UnclearTrack):
                again = partial(self._compare, paths, track, tolerance)
                comparing_dialogs.ask_track(self.work, result.tracks, again)
                return
            title, proposal = (
                "Name a folder for the report",
                self.session.beside_project("agreement"),
            )
            choose = partial(asking.new_file, self.work, title, proposal, partial(save, result))
            comparing_dialogs.show_comparison(self.work, result, choose, settle)

        job = Job("Comparing", paper_jobs.compare, arguments, done=show, catches=UnclearTrack)
        self.session.chores.submit(job)


class DisagreementWalk:
    """Goes from one open disagreement to the next, and says what the keys do there."""

    def __init__(self, work: Tabs) -> None:
        self.work, self.session = work, work.session
        self._saved = settling.saved_settling(self.session.preference(settling.PREFERENCE))
        # What was last computed from a recording's lanes, which are replaced when they change.
        self._open_in: dict[int, tuple[Lane, list[StoredSegment]]] = {}
        self._disputes: tuple[object, list[Dispute]] = None, []
        self.session.moved.connect(self._follow)
        self.session.changed.connect(self._follow)

    @property
    def settling(self) -> Settling | None:
        """The settling that was begun last, as long as its three tracks exist."""
        saved, tracks = self._saved, self.session.study.tracks
        return saved if saved and all(track in tracks for track in saved[:3]) else None

    def begin(self) -> None:
        """Go to the first disagreement of the settling that a worker has just begun."""
        self._saved = settling.saved_settling(self.session.preference(settling.PREFERENCE))
        self._go_to(self._open())

    def step(self, by: int) -> None:
        """Go to the next open disagreement for 1, or to the previous for -1."""
        order = {key: place for place, key in enumerate(self.session.ordered_recordings())}
        row = self.session.segment.start if self.session.segment else self.work.player.row
        here, segments = (order.get(self.session.recording or 0, 0), row), self._open()[::by]

        def is_behind(segment: StoredSegment) -> bool:
            place = order[segment.recording], segment.start
            return place <= here if by > 0 else place >= here

        self._go_to(sorted(segments, key=is_behind))

    def take(self, second: bool) -> None:
        """Settle the selected disagreement with this project's version, or with the colleague's."""
        if (begun := self.settling) is None or (dispute := self._selected(begun)) is None:
            self.session.message.emit("There is no disagreement here. J goes to the next one.")
            return
        title = f"Take the version of {begun.second_name if second else begun.first_name}"
        if self.session.apply(title, lambda d: settling.take_version(d, begun, dispute, second)):
            self.step(1)

    def question(self) -> NextStep | None:
        """Return what the keys do at this disagreement, or None where they do nothing."""
        begun = self.settling
        if begun is None or not self.session.settling or self.work.page is not self.work.label:
            return None
        left = f"{counted(len(self._open()), 'disagreement')} left."
        if (dispute := self._selected(begun)) is None:
            return NextStep(left, "Go to the next  J", "disagreement_next")
        text = (
            f"{left}   Q takes {begun.first_name}: {self._in_words(dispute.first)}.   "
            f"W takes {begun.second_name}: {self._in_words(dispute.second)}.   "
            "Or set borders and a label as usual."
        )
        return NextStep(text, "Skip  J", "disagreement_next")

    def _follow(self) -> None:
        begun, session = self.settling, self.session
        on_result = begun is not None and session.track == begun.agreed
        if session.settling != (on_result and bool(self._open())):
            session.settling = not session.settling
            session.changed.emit()
            self.work.offer.hide()
            if begun and on_result and not session.settling:
                done = f"All are settled. The result is the track “{session.track_name}”."
                remove = partial(session.delete_track, begun.second)
                self.work.offer.say(done, f"Remove the track of {begun.second_name}", remove)
        elif session.settling:
            self.work.step_changed.emit()

    def _open(self) -> list[StoredSegment]:
        if (begun := self.settling) is None:
            return []
        study, recordings = self.session.study, self.session.ordered_recordings()
        for key in recordings:
            lane = study.lane(key, begun.agreed)
            if key not in self._open_in or self._open_in[key][0] is not lane:
                self._open_in[key] = lane, settling.open_segments(study, begun, key)
        return [segment for key in recordings for segment in self._open_in[key][1]]

    def _go_to(self, segments: list[StoredSegment]) -> None:
        if self.settling is None:
            self.session.message.emit("First compare with a colleague, in the Study menu.")
        elif not segments:
            self.session.show_track(self.settling.agreed)
        else:
            segment = segments[0]
            self.work.open_segment(segment)
            margin = _MARGIN_SECONDS * self.session.study.recordings[segment.recording].rate
            margin = max(margin, rows := segment.stop - segment.start)
            self.work.label.timeline.show_rows(segment.start - margin, rows + 2 * margin)

    def _selected(self, begun: Settling) -> Dispute | None:
        segment, recording = self.session.segment, self.session.recording
        if recording is None or recording not in begun.recordings:
            return None
        row = self.work.player.row if segment is None else (segment.start + segment.stop) // 2
        study = self.session.study
        basis = (
            study.lane(recording, begun.first),
            study.lane(recording, begun.second),
            study.labels,
        )
        if basis != self._disputes[0]:
            self._disputes = basis, settling.disputes_in(study, begun, recording)
        still_open = settling.open_segments(study, begun, recording)
        return settling.dispute_at(self._disputes[1], still_open, row)

    def _in_words(self, segments: Lane) -> str:
        names = [f"“{self.session.study.labels[one.label or 0].name}”" for one in segments[:3]]
        return ", ".join(names) + ", …" * (len(segments) > 3) or "nothing"
