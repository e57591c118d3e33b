"""The one table of actions. It feeds the menus, the keys, the buttons and the help sheet."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QKeySequence

from movelab.gui.commands.event_segments import import_events, segment_between_events
from movelab.gui.commands.queue import QueueStage
from movelab.project import NONE_OF_THESE, UNSURE, borders

if TYPE_CHECKING:
    from movelab.gui.window import Window

ALWAYS = "always"
PROJECT = "label review table map evaluate figures overview"
SELECTING = "label review table map"
LABEL, REVIEW, TABLE = "label", "review", "table"
LONG, FOUND, UNSETTLED = "blocks actions settling", "actions events", "blocks actions events"
# The beginnings of the names of actions that would give a suggestion away, or change it.
UNDER_AUDIT = (
    "queue finish fully_marked least_sure mark_event import_events compare take_ disagreement_ "
    "save_figure guided second_look accept_ delete_track learn_from next_track new_track retrain "
    "find_actions page_ evaluate"
)


class Action(NamedTuple):
    """`keys` are separated by spaces. A `hidden` one has no menu item.

    `pages` says where it works. `modes` limits it to some kinds of track, or to "settling".
    """

    name: str
    title: str
    keys: str
    do: Callable[["Window"], object]
    pages: str = PROJECT
    icon: str = ""
    checkable: bool = False
    hidden: bool = False
    modes: str = ""


def _numbered(index: int) -> Action:
    return Action(
        f"label_{index}",
        "Give one of the first ten labels",
        str((index + 1) % 10),
        lambda w: w.work.labelling.give_number(index),
        SELECTING,
        hidden=True,
    )


def _page(index: int, name: str) -> Action:
    return Action(
        f"page_{name}", name.capitalize(), f"Ctrl+{index + 1}", lambda w: w.work.show_named(name)
    )


def _arrow(key: str, across: int, down: int) -> Action:
    return Action(
        f"card_{key}",
        "Move among the cards",
        key,
        lambda w: w.work.review.cards.move_focus(across, down),
        REVIEW,
        hidden=True,
    )


def _orbit(key: str, yaw: int, pitch: int) -> Action:
    return Action(
        f"orbit_{key}",
        "Orbit the 3D view",
        f"Ctrl+Shift+{key}",
        lambda w: w.work.label.scene.orbit(yaw, pitch),
        LABEL,
        hidden=True,
    )


A = Action
# fmt: off
MENUS: dict[str, list[Action | None]] = {
    "File": [
        A("add", "Add recordings…", "Ctrl+O", lambda w: w.opening.choose_recordings(), ALWAYS, "file-plus-outline"),
        A("add_folder", "Add a folder…", "", lambda w: w.opening.choose_folder(), ALWAYS, "folder-plus-outline"),
        A("open", "Open a project…", "Ctrl+Shift+O", lambda w: w.opening.choose_project(), ALWAYS, "folder-open-outline"),
        A("demo", "Try the simulated demo", "", lambda w: w.opening.demo(), ALWAYS, "flask-outline"),
        A("body_demo", "Try the simulated whole-body demo", "", lambda w: w.opening.demo(whole_body=True), ALWAYS, "walk"),
        None,
        A("import", "Import labels…", "Ctrl+I", lambda w: w.work.label_files.choose_labels(), icon="tray-arrow-down"),
        A("export", "Export…", "Ctrl+E", lambda w: w.work.label_files.export(), icon="tray-arrow-up"),
        None,
        A("relink", "Relink recordings…", "", lambda w: w.work.recording_files.relink(), icon="link-variant"),
        A("restore", "Restore a backup…", "", lambda w: w.opening.restore(), icon="history"),
        A("copy", "Go on in a copy…", "", lambda w: w.opening.save_copy()),
        A("clear_cache", "Clear the cache…", "", lambda w: w.opening.clear_cache(), ALWAYS),
        A("close", "Close the project", "Ctrl+W", lambda w: w.close_project()),
        A("quit", "Quit", "Ctrl+Q", lambda w: w.close(), ALWAYS),
    ],
    "Edit": [
        A("undo", "Undo", "Ctrl+Z", lambda w: w.work.editing.undo_or_redo(back=True), icon="undo"),
        A("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", lambda w: w.work.editing.undo_or_redo(back=False), icon="redo"),
        None,
        A("person", "Set the person…", "Ctrl+P", lambda w: w.work.recording_files.set_person(), LABEL, "account-edit-outline"),
        A("people", "Correct all people…", "Ctrl+Shift+P", lambda w: w.work.recording_files.edit_people(), icon="account-multiple-outline"),
        A("warnings", "Read the warnings…", "", lambda w: w.work.recording_files.read_warnings(), LABEL, "alert-outline"),
        A("recording_note", "Note on the recording…", "Ctrl+Shift+N", lambda w: w.work.editing.recording_note(), LABEL, "note-text-outline"),
        A("body", "Check the body…", "B", lambda w: w.work.recording_files.correct_body(), LABEL, "human"),
        A("table_answers", "Rate and unit…", "", lambda w: w.work.recording_files.correct_answers(), LABEL, "ruler"),
        A("annotator", "Your name…", "", lambda w: w.work.annotating.ask(), icon="draw-pen"),
        A("remove", "Remove recordings…", "", lambda w: w.work.recording_files.remove(), LABEL, "delete-outline"),
        None,
        A("new_track", "New track…", "", lambda w: w.work.editing.new_track(), LABEL),
        A("rename_track", "Rename the track…", "", lambda w: w.work.editing.rename_track()),
        A("delete_track", "Delete the track…", "", lambda w: w.work.editing.delete_track()),
        A("next_track", "Next track", "T", lambda w: w.work.navigation.next_track(), SELECTING),
    ],
    "Label": [
        A("guided", "Guide me to the best to label", "G", lambda w: w.work.labelling.guide(not w.work.labelling.guided), SELECTING, "compass-outline", checkable=True),
        *map(_numbered, range(10)),
        A("find", "Type a label…", "L", lambda w: w.work.labelling.find(), SELECTING, "magnify"),
        A("accept", "Accept the suggestion", "Return Enter", lambda w: w.work.auditing.close_stretch() if w.work.player.stretch else w.work.labelling.accept(), "label table map"),
        A("none", "None of these", "X", lambda w: w.work.labelling.give(NONE_OF_THESE), SELECTING),
        A("unsure", "Unsure", "U", lambda w: w.work.labelling.give(UNSURE), SELECTING),
        A("clear", "Clear the label", "Backspace", lambda w: w.work.labelling.give(None), SELECTING),
        A("second_look", "A label to look at again", "K", lambda w: w.work.navigation.second_look(), SELECTING),
        None,
        A("new_label", "New label…", "Ctrl+N", lambda w: w.work.labelling.new_label(), icon="plus"),
        A("rename_label", "Rename a label…", "F2 Ctrl+Shift+R", lambda w: w.work.labelling.rename_label(), icon="pencil-outline"),
        A("recolour_label", "Recolour a label…", "", lambda w: w.work.labelling.recolour_label(), icon="palette-outline"),
        A("merge_label", "Merge a label into another…", "", lambda w: w.work.labelling.merge_label(), icon="call-merge"),
        A("delete_label", "Delete a label…", "", lambda w: w.work.labelling.delete_label(), icon="delete-outline"),
        None,
        A("classifier", "Choose the classifier", "Ctrl+K", lambda w: w.work.label.choose_classifier(), LABEL, modes="blocks"),
        A("retrain", "Retrain", "F5 Ctrl+R", lambda w: w.work.updater.retrain(), icon="refresh"),
        A("find_actions", "Find actions like my examples", "Shift+F5 Ctrl+Shift+F", lambda w: w.work.editing.find_actions(), icon="text-search"),
        A("learn_from", "Learn from another project…", "", lambda w: w.work.label_files.learn_from()),
    ],
    "Segment": [
        A("split", "Split at the cursor", "S", lambda w: w.work.editing.split(), LABEL, "content-cut", modes=LONG),
        A("merge", "Merge with the next", "M", lambda w: w.work.editing.merge(), LABEL, modes=LONG),
        A("merge_back", "Merge with the previous", "Shift+M", lambda w: w.work.editing.merge(True), LABEL, modes=LONG),
        A("draw", "New segment at the cursor", "N", lambda w: w.work.editing.draw(), LABEL, modes=LONG),
        A("mark", "Mark an action's start, then its end", "A", lambda w: w.work.label.marker.press(), LABEL, modes=LONG),
        A("mark_event", "Mark an event at the cursor", "E", lambda w: w.work.labelling.mark_event(), LABEL),
        A("delete", "Reject the suggestion, or delete", "Del Shift+Backspace", lambda w: w.work.labelling.reject_or_delete(), LABEL),
        A("note", "Note on the segment…", "Shift+N", lambda w: w.work.editing.note(), "label table", "note-text-outline"),
        A("rest", "Turn into a rest, or back", "R", lambda w: w.work.editing.on_selected("Switch rest and movement", borders.toggle_rest), LABEL, modes="blocks settling"),
        None,
        A("start_here", "Start at the cursor", "I", lambda w: w.work.editing.border_to("start", w.work.player.row), LABEL),
        A("stop_here", "Stop at the cursor", "O", lambda w: w.work.editing.border_to("stop", w.work.player.row), LABEL),
        A("start_earlier", "Start a frame earlier", "Alt+Left", lambda w: w.work.editing.nudge("start", -1), LABEL),
        A("start_later", "Start a frame later", "Alt+Right", lambda w: w.work.editing.nudge("start", 1), LABEL),
        A("stop_earlier", "Stop a frame earlier", "Ctrl+Left", lambda w: w.work.editing.nudge("stop", -1), LABEL),
        A("stop_later", "Stop a frame later", "Ctrl+Right", lambda w: w.work.editing.nudge("stop", 1), LABEL),
        A("likely_earlier", "Nearer border to the likely place before", "[ Alt+Up", lambda w: w.work.editing.to_likely_place(-1), LABEL),
        A("likely_later", "Nearer border to the likely place after", "] Alt+Down", lambda w: w.work.editing.to_likely_place(1), LABEL),
        A("confirm", "Confirm the borders", "C", lambda w: w.work.editing.on_selected("Confirm borders", borders.confirm), LABEL),
        A("doubtful", "Most doubtful border", "D", lambda w: w.work.navigation.most_doubtful(), SELECTING, "map-marker-question-outline", modes="blocks settling"),
        A("least_sure", "Least sure suggestion", "D", lambda w: w.work.navigation.least_sure(), SELECTING, modes=FOUND),
        None,
        A("cutting", "Segmentation settings", "Ctrl+G", lambda w: w.work.label.toggle_cutting(), LABEL, modes=LONG),
        A("finer", "Preview finer cuts", ",", lambda w: w.work.label.nudge_cutting(-2), LABEL, modes=LONG),
        A("coarser", "Preview coarser cuts", ".", lambda w: w.work.label.nudge_cutting(2), LABEL, modes=LONG),
        A("cut_here", "Apply to this recording", "Ctrl+Return", lambda w: w.work.label.cutting.apply(everywhere=False), LABEL, modes=LONG),
        A("cut_all", "Apply to all recordings", "Ctrl+Shift+Return", lambda w: w.work.label.cutting.apply(everywhere=True), LABEL, modes=LONG),
        A("learn_cuts", "Learn from my corrections…", "Ctrl+L", lambda w: w.work.label.cutting.learn(), LABEL, "auto-fix", modes=LONG),
        A("import_events", "Make a track of the files' events", "", lambda w: import_events(w.work)),
        A("events", "Segments from events…", "", lambda w: segment_between_events(w.work), icon="flag-outline"),
    ],
    "Review": [
        A("queue", "Play what is left to check", "Q", lambda w: w.work.queue.toggle(), icon="playlist-play", checkable=True, modes=UNSETTLED),
        A("by_label", "Play suggestions label by label", "Shift+Q", lambda w: w.work.queue.order_by_label(not w.work.queue.by_label), checkable=True),
        A("queue_missed", "Play the likeliest missed places", "", lambda w: w.work.queue.start(QueueStage.MISSED), modes=FOUND),
        A("queue_unmarked", "Play what is not marked", "", lambda w: w.work.queue.start(QueueStage.UNMARKED), modes=FOUND),
        A("fully_marked", "Finish this recording, or reopen it", "Shift+F", lambda w: w.work.finishing.toggle(), LABEL, checkable=True),
        A("accept_and_finish", "Accept all here, and finish", "Shift+Return Shift+Enter", lambda w: w.work.finishing.accept_and_finish(), LABEL),
        A("finish_all", "Finish all recordings…", "", lambda w: w.work.finishing.finish_all(), icon="check-circle-outline"),
        None,
        A("accept_page", "Accept the page", "Return Enter", lambda w: w.work.review.accept_page(), REVIEW),
        _arrow("Left", -1, 0), _arrow("Right", 1, 0), _arrow("Up", 0, -1), _arrow("Down", 0, 1),
        A("pick", "Pick the card out as wrong", "Space", lambda w: w.work.review.cards.pick_focused(), REVIEW),
        A("pick_rest", "Pick it out with all after it", "Shift+Space", lambda w: w.work.review.cards.pick_focused(and_all_after=True), REVIEW),
        A("card_start", "Start at the card's cursor", "Shift+I I", lambda w: w.work.review.cards.border_to_cursor("start"), REVIEW),
        A("card_stop", "Stop at the card's cursor", "Shift+O", lambda w: w.work.review.cards.border_to_cursor("stop"), REVIEW),
        A("next_group", "Next label's suggestions", "PgDown", lambda w: w.work.review.step(1), REVIEW),
        A("previous_group", "Previous label's suggestions", "PgUp", lambda w: w.work.review.step(-1), REVIEW),
        A("open_target", "Open the card or row", "O", lambda w: w.work.page.open_target(), "review table map figures"),
        A("sort", "Sort the table", "S", lambda w: w.work.table.sort_by_next_column(), TABLE),
        A("filter", "Filter the table", "Ctrl+F", lambda w: w.work.table.search.setFocus(), TABLE),
        None,
        A("accept_above", "Accept all above a confidence…", "Ctrl+Shift+A", lambda w: w.work.labelling.accept_above(), icon="check-all"),
        A("audit", "Audit the suggestions…", "Ctrl+U", lambda w: w.work.auditing.begin(), icon="clipboard-check-outline"),
        A("end_audit", "End the audit early", "", lambda w: w.work.auditing.end()),
        A("evaluate", "Run the evaluation", "Ctrl+Shift+E", lambda w: w.work.run_evaluation(), icon="play"),
    ],
    "Study": [
        A("blind_copy", "Make a blind copy for a colleague…", "", lambda w: w.work.comparing.blind_copy(), icon="eye-off-outline"),
        A("compare", "Compare with a colleague…", "", lambda w: w.work.comparing.compare(), icon="account-multiple-check-outline"),
        A("disagreement_next", "Next disagreement", "J", lambda w: w.work.comparing.walk.step(1), LABEL),
        A("disagreement_previous", "Previous disagreement", "Shift+J", lambda w: w.work.comparing.walk.step(-1), LABEL),
        A("take_first", "Take your version", "Q", lambda w: w.work.comparing.walk.take(second=False), LABEL, modes="settling"),
        A("take_second", "Take the colleague's version", "W", lambda w: w.work.comparing.walk.take(second=True), LABEL, modes="settling"),
        None,
        A("measured_points", "Measured points…", "", lambda w: w.work.figure_commands.choose_points(), icon="target"),
        A("measured_curves", "Choose curves to measure…", "", lambda w: w.work.figure_commands.choose_curves(), icon="chart-bell-curve"),
        A("outlier", "Next outlying trace", "N", lambda w: w.work.figures.view.mark_next_outlier(), "figures"),
        A("save_figure", "Save a figure…", "Ctrl+Shift+S", lambda w: w.work.figure_commands.save(), icon="content-save-outline"),
    ],
    "Go": [
        A("play", "Play or pause", "Space", lambda w: w.work.player.play(not w.work.player.playing), LABEL, "play"),
        A("loop", "Loop the segment", "P", lambda w: w.work.player.loop(not w.work.player.looping), LABEL, "repeat", checkable=True),
        A("skip_marked", "Skip what has a label", "", lambda w: w.work.player.skip(not w.work.player.skips_marked, w.work.player.skips_still), LABEL, "debug-step-over", checkable=True),
        A("skip_still", "Skip where nothing moves", "", lambda w: w.work.player.skip(w.work.player.skips_marked, not w.work.player.skips_still), LABEL, "run-fast", checkable=True),
        A("faster", "Play faster", "Ctrl+Up", lambda w: w.work.player.change_speed(1), LABEL),
        A("slower", "Play slower", "Ctrl+Down", lambda w: w.work.player.change_speed(-1), LABEL),
        None,
        A("step", "A frame forward", "Right", lambda w: w.work.player.step(1), LABEL, "chevron-right"),
        A("step_back", "A frame back", "Left", lambda w: w.work.player.step(-1), LABEL, "chevron-left"),
        A("leap", "Half a second forward", "Shift+Right", lambda w: w.work.navigation.step_seconds(0.5), LABEL),
        A("leap_back", "Half a second back", "Shift+Left", lambda w: w.work.navigation.step_seconds(-0.5), LABEL),
        A("next", "Next segment", "Down", lambda w: w.work.navigation.step_segment(1), LABEL, "skip-next"),
        A("previous", "Previous segment", "Up", lambda w: w.work.navigation.step_segment(-1), LABEL, "skip-previous"),
        A("next_recording", "Next recording", "PgDown", lambda w: w.work.navigation.step_recording(1), LABEL),
        A("previous_recording", "Previous recording", "PgUp", lambda w: w.work.navigation.step_recording(-1), LABEL),
        A("escape", "Leave the mode, or cancel the job", "Esc", lambda w: w.escape(), ALWAYS),
    ],
    "View": [
        *(_page(index, name) for index, name in enumerate(PROJECT.split())),
        None,
        A("zoom_in", "Zoom the timeline in", "+ = Z", lambda w: w.work.label.timeline.zoom(1.5), LABEL),
        A("zoom_out", "Zoom the timeline out", "- Shift+Z", lambda w: w.work.label.timeline.zoom(1 / 1.5), LABEL),
        A("fit", "Show the whole recording", "F", lambda w: w.work.label.timeline.show_rows(0, float("inf")), LABEL),
        A("curve", "Choose the curves…", "Shift+V", lambda w: w.work.label.transport.choose_curves(), LABEL),
        A("view", "Oblique, front, side or top view", "V", lambda w: w.work.label.scene.next_view(), LABEL, "cube-outline"),
        _orbit("Left", 10, 0), _orbit("Right", -10, 0), _orbit("Up", 0, 10), _orbit("Down", 0, -10),
        None,
        A("theme_system", "System theme", "", lambda w: w.set_theme("system"), ALWAYS, checkable=True),
        A("theme_light", "Light theme", "", lambda w: w.set_theme("light"), ALWAYS, checkable=True),
        A("theme_dark", "Dark theme", "", lambda w: w.set_theme("dark"), ALWAYS, checkable=True),
    ],
    "Video": [
        A("attach_video", "Attach a video…", "", lambda w: w.work.label.video.attach(), LABEL, "video-plus-outline"),
        A("find_videos", "Find new or moved videos…", "", lambda w: w.work.label.video.search(), LABEL),
        A("remove_video", "Remove this video", "", lambda w: w.work.label.video.remove(), LABEL),
        None,
        A("next_camera", "Next camera", "Shift+C", lambda w: w.work.label.video.next_camera(), LABEL),
        A("video_offset", "Set the video's offset", "Y", lambda w: w.work.label.video.set_offset(), LABEL),
    ],
    "Help": [
        A("keys", "Keys", "F1 ?", lambda w: w.show_keys(), ALWAYS, "keyboard-outline"),
        A("about", "About movelab", "", lambda w: w.about(), ALWAYS),
    ],
}
# fmt: on

MOUSE = (
    ("Drag", "Orbit, scrub, move a border, lasso"),
    ("Option+drag" if sys.platform == "darwin" else "Alt+drag", "Move a border without snapping"),
    ("Cmd+click" if sys.platform == "darwin" else "Ctrl+click", "Bring the nearer border here"),
    ("Shift+drag", "Draw a segment"),
    ("Shift+click", "Join all from the selected segment to here"),
    ("Right drag", "Pan; the wheel zooms"),
    ("Double click", "Loop, open a card, give a label"),
)


def shown_keys(action: Action) -> str:
    """Return the first key as this system writes it. On a Mac, which lacks Del, return the last."""
    key = action.keys.split()[-1 if sys.platform == "darwin" and "Enter" not in action.keys else 0]
    native = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
    return native.replace("Return", "Enter")


def key_sheet() -> dict[str, list[tuple[str, str]]]:
    """Return each key and what it does, by menu. Keys with the same title share a row."""
    sheet = {}
    for menu, actions in MENUS.items():
        by_title: dict[str, list[str]] = {}
        for action in actions:
            if action is not None and action.keys:
                by_title.setdefault(action.title.rstrip("…"), []).append(shown_keys(action))
        sheet[menu] = [(_together(keys), title) for title, keys in by_title.items()]
    return sheet


def _together(keys: list[str]) -> str:
    if len(keys) == 1:
        return keys[0]
    return "1 … 9, 0" if keys[0] == "1" else keys[0].rstrip("Left←") + "arrows"
