"""The few keys that a newcomer needs, in one line. A click on one does what its key does."""

import html
from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel

from movelab.gui import theme
from movelab.gui.state.session import Session
from movelab.project import ACTIONS, BLOCKS, EVENTS

_WORDS = {
    "play": "play",
    "next": "next",
    "accept": "accept",
    "delete": "reject",
    "label_0": "label",
    "find": "new label",
    "guided": "guide",
    "split": "split",
    "merge": "merge",
    "mark": "mark",
    "mark_event": "mark",
    "start_here": "start",
    "stop_here": "stop",
    "fully_marked": "finish",
    "undo": "undo",
    "keys": "all keys",
}
_BY_KIND = {
    BLOCKS: "play next accept label_0 find guided split merge mark undo keys",
    ACTIONS: "play accept delete label_0 find mark start_here stop_here fully_marked undo keys",
    EVENTS: "play next accept delete label_0 mark_event start_here fully_marked undo keys",
}
_NOT_BLIND = ("accept", "delete", "guided", "fully_marked", "mark_event")
_WRITTEN = {"Return": "Enter", "Down": "↓"}


class KeyStrip(QLabel):
    """Shows the keys for the kind of the current track."""

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._session, self._actions = session, actions
        self._shown: object = None
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.linkActivated.connect(lambda name: actions[name].trigger())
        session.changed.connect(self._show_keys)
        self._show_keys()

    def _show_keys(self) -> None:
        kind, blind = self._session.kind, self._session.blind
        if self._shown != (now := (kind, blind, theme.current)):
            self._shown = now
            names = [name for name in _BY_KIND[kind].split() if not blind or name not in _NOT_BLIND]
            links = map(self._link, names)
            self.setText("&nbsp;&nbsp;&nbsp; ".join(links))

    def _link(self, name: str) -> str:
        moves_event = name == "start_here" and self._session.kind == EVENTS
        words, colours = "move here" if moves_event else _WORDS[name], theme.current
        key = self._actions[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        key = "+".join(_WRITTEN.get(part, part) for part in key.split("+"))
        key = html.escape("1–9" if name == "label_0" else key)
        cap = (
            f"<b style='background: {colours.raised}; color: {colours.text}'>&nbsp;{key}&nbsp;</b>"
        )
        style = f"text-decoration: none; color: {colours.muted}"
        return f"<a href='{name}' style='{style}'>{cap}&nbsp;{words.replace(' ', '&nbsp;')}</a>"
