"""Showing the point that is measured for each label, and choosing another."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.gui.state.session import Session
from movelab.kinematics.measures.measured_point import point_title
from movelab.project import Draft

_NOTE = "A label's point is measured in all recordings. Where it is missing, the cells are empty."


def ask_for_points(
    parent: QWidget,
    session: Session,
    track: int,
    names: Sequence[str],
    found: tuple[Mapping[str, str], Sequence[str]],
) -> None:
    """Offer the points `names` for each label. `found` is the proposals by label, and the roles."""
    (proposals, roles), labels, boxes = found, session.study.classes(track), {}
    for label in labels:
        proposal = point_title(proposals.get(label.name, proposals[""]))
        points = dict.fromkeys(filter(None, [*roles, *names, label.point]))
        choices = [(f"{proposal} (proposed)", None), *((point_title(p), p) for p in points)]
        boxes[label.name] = widgets.options("The point to measure", choices, label.point, 24)

    def save(draft: Draft) -> None:
        for label in labels:
            if (now := draft.labels.get(label.id)) is not None:
                draft.labels[label.id] = now._replace(point=boxes[label.name].currentData())

    listing = widgets.scrolled(widgets.form(boxes))
    note = widgets.note(_NOTE if labels else "There are no labels yet.")
    answers = {"OK": lambda: session.apply("Change the measured points", save)}
    asking.ask(parent, "Measured points", widgets.column(note, listing, grow=listing), answers)
