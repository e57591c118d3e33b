"""Making a track of events, or labelled segments, from the events in the recordings' files."""

from movelab.core import MovelabError
from movelab.gui.dialogs import asking
from movelab.gui.dialogs.event_dialog import ask_for_events
from movelab.gui.pages.tabs import Tabs
from movelab.gui.workers.worker import Job
from movelab.project import EVENTS, Project, summed_up_errors
from movelab.project.front_end import EventSegments


def import_events(work: Tabs) -> None:
    """Put the events of the recordings' files on a track of events, and show that."""
    session = work.session

    def done(sentence: str) -> None:
        tracks = [key for key, track in session.study.tracks.items() if track.kind == EVENTS]
        if tracks and session.kind != EVENTS:
            session.show_track(tracks[-1])
        session.message.emit(sentence)

    track = (session.track_name,) if session.kind == EVENTS else ()
    job = Job("Reading the events", Project.import_events, track, done=done, must_finish=True)
    session.chores.submit(job)


def segment_between_events(work: Tabs) -> None:
    """Read the recordings' events, ask for two of them and a label, and make the segments."""
    session = work.session

    def ask(counts: dict[str, int]) -> None:
        if counts:
            ask_for_events(work, session.study, session.track, counts, make)
        else:
            message = "The recordings hold no events. C3D and QTM's TSV files can have them."
            session.failed.emit(MovelabError(message))

    def make(start: str, stop: str, label: str, track: str) -> None:
        def done(result: EventSegments) -> None:
            session.sync()
            session.show_track(session.study.track_named(track).id)
            session.message.emit(result.summary)
            if lines := [*result.lines, *summed_up_errors(result.unread)]:
                asking.tell(work, "Segments from events", result.summary, lines)

        arguments, options = (start, stop, label), {"track": track}
        job = Job("Labelling", Project.segment_between, arguments, options, done, must_finish=True)
        session.chores.submit(job)

    session.chores.submit(Job("Reading the events", Project.events, done=ask))
