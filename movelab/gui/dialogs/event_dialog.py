"""Asking between which two events to label, and as what."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.project import EVENTS, Study
from movelab.project.front_end import LONGEST_NAME

_NEW_TRACK = "segments"
_EXPLANATION = (
    "Each stretch from the first event to the next of the second becomes a labelled segment, in "
    "all recordings. For a stride, choose the same event twice. Segments on one track cannot "
    "overlap, so give the left and the right side a track each."
)


def ask_for_events(
    parent: QWidget,
    study: Study,
    track: int,
    counts: Mapping[str, int],
    done: Callable[[str, str, str, str], object],
) -> QDialog:
    """Show the dialog, and return it. `done` gets the two events, the label and the track."""
    events = [(f"{name} ({count:,})", name) for name, count in counts.items()]
    start, stop = (widgets.options(hint, events, width=24) for hint in ("From event", "To event"))
    tracks = {
        key: study.tracks[key].name for key in study.result_tracks if study.kind(key) != EVENTS
    }
    labels = [one.name for one in study.classes(track) if track in tracks]
    label = _name_box("Label", labels, "")
    on_track = _name_box("Track", list(tracks.values()), tracks.get(track, _NEW_TRACK))
    form = widgets.form({"From": start, "To the next": stop, "Label": label, "Track": on_track})

    def answer() -> None:
        done(start.currentData(), stop.currentData(), label.currentText(), on_track.currentText())

    content = widgets.column(_EXPLANATION, form, spacing=12)
    dialog = asking.ask(parent, "Segments from events", content, {"Label": answer})
    confirm = asking.default_button(dialog)

    def enable() -> None:
        confirm.setEnabled(bool(label.currentText().strip() and on_track.currentText().strip()))

    label.editTextChanged.connect(enable)
    on_track.editTextChanged.connect(enable)
    enable()
    label.setFocus()
    return dialog


def _name_box(title: str, names: list[str], shown: str) -> QComboBox:
    """Return a list of names in which a new one can be typed too."""
    box = QComboBox(editable=True)
    box.setAccessibleName(title)
    box.addItems(names)
    box.setEditText(shown)
    if field := box.lineEdit():
        field.setMaxLength(LONGEST_NAME)
        field.setPlaceholderText("Choose a name, or type a new one")
    return box
