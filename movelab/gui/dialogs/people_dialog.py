"""Showing and correcting the people of a whole study."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from movelab.core import ProjectError, natural_order
from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.gui.state.session import Session
from movelab.project.front_end import (
    EXAMPLES,
    GUESS,
    NOBODY,
    apply_people,
    listed,
    offered_patterns,
    people_by_rule,
    shared_folders,
)

_AS_THEY_ARE = ""


class PeopleEditor(QWidget):
    """A choice of rules above a table of each file's person, which can also be typed in."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.study, self.rule = session.study, _AS_THEY_ARE
        self.choice = widgets.choice("Where the person's name stands", self._on_choice, 40)
        self.pattern = QLineEdit(placeholderText="{person}/*")
        self.pattern.setAccessibleName("Pattern")
        self.pattern.setToolTip(widgets.tip(f"The end of each path. For example, {EXAMPLES}."))
        self.pattern.textEdited.connect(self._on_typed)
        self.summary = widgets.text(wrap=True)
        files = {key: self.study.file(key) for key in self.study.recordings}
        self._keys = sorted(files, key=lambda key: natural_order(files[key].as_posix()))
        self.table = QTableWidget(len(files), 2)
        self.table.setAccessibleName("People")
        shared = len(shared_folders(list(files.values())))
        for row, key in enumerate(self._keys):
            path = QTableWidgetItem("/".join(files[key].parts[max(shared - 1, 1) :]))
            path.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.table.setItem(row, 0, path)
        self._lay_out()
        self._show_rule(_AS_THEY_ARE)
        self._offer({})
        offers = session.new_background()
        offers.request(lambda _: offered_patterns(list(files.values())), self._offer)
        self.destroyed.connect(lambda: offers.drop())
        self.table.itemChanged.connect(self._sum_up)

    def people(self) -> dict[int, str | None]:
        """Return the person that the table shows for each recording, by id."""
        items = (self.table.item(row, 1) for row in range(len(self._keys)))
        names = (item.text().strip() or None if item else None for item in items)
        return dict(zip(self._keys, names, strict=True))

    def _lay_out(self) -> None:
        self.table.setHorizontalHeaderLabels(["File", "Person"])
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(1, 170)
        self.table.verticalHeader().hide()
        self.table.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.table.setWordWrap(False)
        self.table.setMinimumSize(560, 260)
        form = widgets.form({"The person is": self.choice, "Or by a pattern": self.pattern})
        why = "Suggestions use the people, and the evaluation on new people depends on them."
        parts = widgets.note(why), form, self.table, self.summary
        self.setLayout(widgets.column(*parts, spacing=10, grow=self.table))

    def _offer(self, patterns: dict[str, str]) -> None:
        rules = {"As it is now": _AS_THEY_ARE, **patterns, "Guessed": GUESS, "Nobody": NOBODY}
        widgets.fill(self.choice, rules.items(), self.choice.currentData())

    def _on_choice(self) -> None:
        rule = self.choice.currentData()
        self.pattern.setText("" if rule in (GUESS, NOBODY) else rule)
        self._show_rule(rule)

    def _on_typed(self, text: str) -> None:
        self.choice.setCurrentIndex(self.choice.findData(text))
        self._show_rule(text)

    def _show_rule(self, rule: str) -> None:
        people, problem = {key: row.subject for key, row in self.study.recordings.items()}, ""
        try:
            people = people_by_rule(self.study, rule) if rule else people
        except ProjectError as error:
            rule, problem = _AS_THEY_ARE, str(error)
        self.rule = rule
        with QSignalBlocker(self.table):
            for row, key in enumerate(self._keys):
                self.table.setItem(row, 1, QTableWidgetItem(people[key] or ""))
        self.summary.setText(problem or f"{listed(people)}.")

    def _sum_up(self) -> None:
        self.summary.setText(f"{listed(self.people())}.")


def ask_for_people(parent: QWidget, session: Session) -> None:
    """Show the dialog, and save the people that it shows when the user applies them."""
    editor = PeopleEditor(session)

    def apply() -> None:
        session.apply("Change the people", apply_people, editor.people(), editor.rule or None)

    asking.ask(parent, "People", editor, {"Apply": apply})
    editor.choice.setFocus()
