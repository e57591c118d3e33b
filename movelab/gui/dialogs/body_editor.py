"""Showing which points movelab takes for which part of the body, and correcting that."""

import json
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QSlider,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from movelab.core import counted
from movelab.gui import theme, widgets
from movelab.gui.dialogs import asking
from movelab.gui.state.loaded_recording import LoadedRecording
from movelab.gui.state.session import Session
from movelab.gui.state.stage import Stage
from movelab.gui.views.scene import Scene
from movelab.kinematics import ROLES, corrected_body
from movelab.kinematics.body.body_guess import in_file_order
from movelab.kinematics.body.roles import other_side_of
from movelab.kinematics.body.upright import AXES_BY_NAME
from movelab.project import Draft
from movelab.project.front_end import BodyFix

_AXES = [(name.replace("-", "−"), json.dumps(axis)) for name, axis in AXES_BY_NAME.items()]
_SIDES = [("The one that moves more", None), ("Right", "right"), ("Left", "left")]


class BodyEditor(QWidget):
    """Choose a role, then click its markers in the view or tick them in the list."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        loaded: LoadedRecording,
        row: int,
        saved: Callable[[], object],
    ) -> None:
        super().__init__()
        assert session.stored_recording is not None
        self._session, self._stored, self._loaded = session, session.stored_recording, loaded
        self._saved, self._shown = saved, loaded.body.person
        people = in_file_order(loaded.recording, [loaded.body, *loaded.others])
        self._before = {body.person: body for body in people}
        self._bodies = dict(self._before)
        self._sides = {name: (fix := self._fix(name)) and fix.side for name in self._bodies}
        self._first_sides = dict(self._sides)
        self.scene = Scene()
        self.role_list = QTreeWidget()
        self.role_list.setRootIsDecorated(False)
        self.role_list.setHeaderLabels(["Role", "Points"])
        self._items = {role: QTreeWidgetItem(self.role_list, [_title(role)]) for role in ROLES}
        self.role_list.resizeColumnToContents(0)
        self.points = QListWidget()
        # A model's axes can outnumber the markers, and are seldom wanted, so they come last.
        for name in sorted(loaded.recording.point_names, key=loaded.body.virtual.__contains__):
            QListWidgetItem(name, self.points)
        self.up = widgets.choice("The lab's axis that points up", self._refresh)
        self.side = widgets.choice("The hand that does the work", self._refresh)
        self.person = widgets.choice("Whose body is shown", self._show_person)
        named = [(name or "(no prefix)", name) for name in self._bodies]
        widgets.fill(self.person, named, self._shown)
        followed = session.study.tracks[session.track].person
        choices: dict[str | None, str] = {None: "Whoever moves most"}
        choices |= {name: name for name in [*self._bodies, followed] if name}
        choices |= {str(n): f"Person {n} of each file" for n in range(1, len(people) + 1)}
        titled = [(title, key) for key, title in choices.items()]
        self.follows = widgets.options(
            "Whom this track follows in all recordings", titled, followed
        )
        self.doubt = widgets.text("", "warning", wrap=True)
        self._lay_out(row)
        self.role_list.setCurrentItem(self._items[f"{loaded.body.side}_hand"])
        self.role_list.currentItemChanged.connect(self._show_roles)
        self.points.itemChanged.connect(lambda item: self._toggle(item.text()))
        names = loaded.recording.point_names
        self.scene.picked.connect(lambda point: self._toggle(names[point]))
        self._show_person()
        alike = sum(
            s.marker_set == self._stored.marker_set for s in session.study.recordings.values()
        )
        answers = {f"Use for {counted(alike, 'recording')}": self._save}
        if any(map(self._fix, self._bodies)):
            answers["Back to the guess"] = self._forget
        asking.ask(parent, "Body", self, answers, size=QSize(1060, 620))

    def _lay_out(self, row: int) -> None:
        moment = QSlider(Qt.Orientation.Horizontal)
        moment.setMaximum(self._stored.frames - 1)
        moment.setToolTip("The moment shown")
        moment.valueChanged.connect(self.scene.show_row)
        moment.setValue(row)
        form = widgets.form({"Up": self.up, "Working hand": self.side})
        form.addRow(widgets.button("Swap left and right", self._swap_sides))
        several = len(self._bodies) > 1 or self.follows.currentData()
        people = widgets.form(
            {"Track follows": self.follows, "Show": self.person} if several else {}
        )
        self.role_list.setFixedWidth(300)
        self.points.setFixedWidth(190)
        hint = "Choose a role, then click its markers in the view or tick them in the list."
        view = widgets.column(widgets.note(hint), self.doubt, self.scene, moment, grow=self.scene)
        self.setLayout(
            widgets.row(view, widgets.column(people, self.role_list, form), self.points, grow=view)
        )

    @property
    def _role(self) -> str:
        return ROLES[self.role_list.currentIndex().row()]

    def _toggle(self, name: str) -> None:
        chosen = self.roles[self._role]
        chosen.remove(name) if name in chosen else chosen.append(name)
        self._refresh()

    def _chosen_roles(self) -> dict[str, list[str]]:
        return {role: points for role, points in self.roles.items() if points}

    def _fix(self, person: str) -> BodyFix | None:
        study, key = self._session.study, self._stored.id
        return study.body_fix(key, person) or study.body_fix(key)

    def _show_person(self) -> None:
        self._shown = self.person.currentData()
        body = self._bodies[self._shown]
        self.roles = {role: list(body.roles.get(role, ())) for role in ROLES}
        shown = json.dumps([value + 0.0 for value in body.up])
        slanted = [("As shown", shown)] * (shown not in dict(_AXES).values())
        widgets.fill(self.up, [*slanted, *_AXES], shown)
        widgets.fill(self.side, _SIDES, self._sides[self._shown])
        doubt = self._before[self._shown].doubt
        self.doubt.setText(f"{doubt} Correct it, or use it as it is.")
        self.doubt.setHidden(not doubt)
        self._refresh()

    def _swap_sides(self) -> None:
        self.roles = {role: self.roles[other_side_of(role)] for role in ROLES}
        self._refresh()

    def _refresh(self) -> None:
        up, side = json.loads(self.up.currentData()), self.side.currentData()
        body = corrected_body(self._loaded.recording, self._chosen_roles(), up, side)
        self._bodies[self._shown] = body = replace(body, person=self._shown)
        self._sides[self._shown] = side
        others = [one for one in self._bodies.values() if one is not body]
        loaded = replace(self._loaded, others=others).with_body(body)
        self.scene.caption = f"Working hand: {body.hand or 'none'}"
        self.scene.show_loaded(loaded, Stage.around(replace(loaded, others=())))
        self._show_roles()

    def _show_roles(self) -> None:
        names = self._loaded.recording.point_names
        tags = {}
        for role, points in self.roles.items():
            self._items[role].setText(1, ", ".join(points))
            colour = theme.current.warning if role == self._role else theme.current.accent
            for index, name in enumerate(points):
                tags[names.index(name)] = "" if index else _title(role), colour
        self.scene.tags = tags
        self.scene.update()
        theirs = {n for key, one in self._before.items() if key != self._shown for n in one.points}
        with QSignalBlocker(self.points):
            for item in map(self.points.item, range(self.points.count())):
                ticked = item.text() in self.roles[self._role]
                state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
                item.setCheckState(state)
                item.setHidden(item.text() in theirs and not ticked)

    def _save(self) -> None:
        track, followed = self._session.track, self.follows.currentData()
        several = len(self._bodies) > 1

        def save(draft: Draft) -> None:
            draft.tracks[track] = draft.tracks[track]._replace(person=followed)
            for name, body in self._bodies.items():
                before, side = self._before[name], self._sides[name]
                old = before.roles, before.up, self._first_sides[name]
                changed = (body.roles, body.up, side) != old
                # A body that was shown with a doubt is confirmed.
                if changed or not several or (before.doubt and body is not before):
                    draft.fix_body(self._stored.id, body.roles, body.up, side, name * several)

        self._apply("Correct the body", save)

    def _forget(self) -> None:
        fixes = {fix.id for name in ["", *self._bodies] if (fix := self._fix(name))}

        def forget(draft: Draft) -> None:
            for key in fixes:
                draft.body_fixes.pop(key, None)

        self._apply("Go back to the guessed body", forget)

    def _apply(self, title: str, change: Callable[[Draft], object]) -> None:
        if self._session.apply(title, change):
            self._saved()


def _title(role: str) -> str:
    return role.replace("_", " ").capitalize()
