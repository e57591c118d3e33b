"""What is left to do in a study, and what to do next."""

from typing import NamedTuple

from movelab.core import counted
from movelab.gui.commands.queue import Queue, QueueStage
from movelab.gui.state.session import Session
from movelab.gui.state.suggestion_updater import SuggestionUpdater
from movelab.project import BLOCKS, EVENTS
from movelab.project.front_end import audits

_ENOUGH_TO_REVIEW = 12

_PAGES = {
    "review": "Click the wrong cards, and Enter accepts the others. PgDown: the next label.",
    "table": "Click a column to sort by it. A label's key labels the selected rows; O opens one.",
    "map": "Segments that move alike lie together. Drag round a group, and press a label's key.",
    "evaluate": "Only labels that you chose yourself are scored. Ten in each class are enough.",
    "figures": "Choose a curve to see each label's mean over time. Click a trace to open it.",
    "overview": "Amber cells are unlike the others of their label. Click a cell to open it.",
}
_PLAYING = {
    QueueStage.SUGGESTIONS: (
        "If it is right, let it play. If not, press the right label's key, drag a border, or "
        "reject it with Del. F5 learns from your corrections at once."
    ),
    QueueStage.MISSED: "Was one missed here? Press Enter or a label's key. If not, let it play.",
    QueueStage.UNMARKED: "Playing what is not marked. If one was missed, mark it.",
}
_WAITING = {
    QueueStage.SUGGESTIONS: "Were all that played right? Up goes back to correct one.",
    QueueStage.MISSED: "Was nothing missed at the places that played? Up goes back to one.",
    QueueStage.UNMARKED: "Is everything marked in what you have watched?",
}
_MARK_ACTION = "Press A where one starts, and L or its label's key where it ends."


class NextStep(NamedTuple):
    """A text, and the title of a button with the name of the action that it stands for."""

    text: str
    button: str = ""
    action: str = ""


def is_whole_body(session: Session) -> bool:
    """Return whether a demo is the one of whole-body actions."""
    return session.study.label_named(session.track, "sit down") is not None


def progress(session: Session) -> str:
    """Return the counts for the status bar."""
    tally = session.tally
    if session.kind == BLOCKS:
        return f"{tally.labelled:,} of {tally.movements:,} labelled"
    if session.track in session.study.audit_tracks:
        return f"{_marked(session)} marked in this audit"
    finished = f"{len(tally.finished):,} of {counted(len(tally.by_recording), 'recording')}"
    return f"{_marked(session)} · {tally.left:,} to check · {finished} finished"


def next_step(
    updater: SuggestionUpdater, queue: Queue, page: str, is_demo: bool, guided: bool
) -> NextStep:
    """Return what the user could do next on the page of that name."""
    session, tally = updater.session, updater.session.tally
    if not session.study.recordings and session.chores.running:
        return NextStep("Your recordings are being read.")
    if not session.study.recordings:
        return NextStep("Drop recordings on the window, to begin.", "Add recordings…", "add")
    audit = audits.latest_audit(session.study, session.track)
    if audit and audit.errors is None and not queue.stage:
        return NextStep("An audit is open. Go on, or end it in the Review menu.", "Go on", "audit")
    if queue.stage and queue.waiting:
        return NextStep(_WAITING[queue.stage], f"{queue.question}  ⏎", "accept")
    if queue.stage:
        return NextStep(_PLAYING[queue.stage], "Stop  Q", "queue")
    blocks = session.kind == BLOCKS
    if not tally.unfinished or (blocks and tally.movements and not tally.left):
        done = f"Done: {_marked(session)} in {counted(len(tally.by_recording), 'recording')}."
        return NextStep(f"{done} Nothing is left to do on this track.", "Export…", "export")
    if page in _PAGES:
        return NextStep(_PAGES[page])
    if not blocks:
        return _for_finds(session, queue, guided, updater.training.busy)
    if updater.training.worker.running is not None:
        return NextStep("movelab is finding more actions like your examples.")
    if updater.examples_disagree:
        text = "Mark one to three examples of each action. Then movelab finds the others."
        return NextStep(text, "Find actions  F5", "retrain")
    return NextStep(_for_blocks(session, is_demo, guided))


def _marked(session: Session) -> str:
    word = {BLOCKS: "label", EVENTS: "event"}.get(session.kind, "action")
    return counted(session.tally.labelled, word)


def _for_finds(session: Session, queue: Queue, guided: bool, training: bool) -> NextStep:
    tally, stage = session.tally, queue.next_stage()
    how = "Go to one, and press E or its label's key." if session.kind == EVENTS else _MARK_ACTION
    if guided:
        return NextStep(f"What is playing? Press X if it needs no label. {how}")
    if stage is QueueStage.SUGGESTIONS:
        text = f"{counted(tally.left, 'suggestion is', 'suggestions are')} left to check."
        return NextStep(f"{text} They play one after the other.", "Check them  Q", "queue")
    if not tally.labelled:
        return NextStep(f"Mark one to three examples of each of your {session.kind}. {how}")
    if training and session.track not in session.study.suggestions:
        return NextStep(f"movelab is finding more {session.kind} like yours. Go on marking.")
    left = f"{counted(len(tally.unfinished), 'recording is', 'recordings are')} not finished."
    if stage is QueueStage.MISSED:
        text = f"No suggestion is left, but {session.kind} may have been missed. {left}"
        return NextStep(text, "Play the likeliest places  Q", "queue")
    text = f"{left} Watch what is not marked, or choose Review › Finish all recordings."
    return NextStep(text, "Play what is not marked  Q", "queue")


def _for_blocks(session: Session, is_demo: bool, guided: bool) -> str:
    labelled = session.tally.labelled
    if not session.tally.movements:
        return "Shift+drag on the timeline draws a segment. Then press L and type its name."
    if is_demo and is_whole_body(session):
        return f"This study is simulated. Play it, and mark one of each action. {_MARK_ACTION}"
    if is_demo and labelled < 3:
        return (
            "This study is simulated. A throw has three parts, and the first is playing: "
            "press 1 for strike out, then 2 for throw, then 3 for swing out."
        )
    if not labelled and guided:
        return "What is the movement that is playing? Press L and type its name."
    if not labelled:
        return (
            "Press A where an action starts, and L where it ends. E marks an instant. "
            "If each grey block is one movement, press G and name them."
        )
    if guided:
        return (
            "Enter accepts the suggestion; a number, or L, gives another label. "
            "Once the suggestions keep being right, go to Review."
        )
    if labelled < _ENOUGH_TO_REVIEW:
        return (
            "Hatched segments are suggestions, and Enter accepts one. "
            "Press G to be led to the segments that teach movelab most."
        )
    left = counted(session.tally.left, "movement has", "movements have")
    return f"{left} no label. Review accepts a page of suggestions with one key."
