"""Qt's menus and shortcuts, built from the table of actions."""

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)
from typing_extensions import override

from movelab.gui import theme, widgets
from movelab.gui.actions import ALWAYS, MENUS, UNDER_AUDIT, Action, shown_keys
from movelab.gui.keyboard import english_key
from movelab.gui.user_settings import recent_projects

if TYPE_CHECKING:
    from movelab.gui.window import Window

_Key = Qt.Key
_ARROWS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down)
_ENTERS = (_Key.Key_Return, _Key.Key_Enter)
# The keys that a control keeps for itself while it has the focus.
_OWN_KEYS: dict[type[QWidget], tuple[Qt.Key, ...]] = {
    QAbstractButton: (_Key.Key_Space,),
    QAbstractSlider: _ARROWS,
    QAbstractSpinBox: (*_ARROWS, *_ENTERS),
    QComboBox: (*_ARROWS, _Key.Key_Space),
    QLineEdit: _ENTERS,
    QTabBar: _ARROWS,
}
_KEY_EVENTS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
_MNEMONICS = {"Study": "S&tudy", "Go": "G&o", "Video": "V&ideo"}
_REPEATING = ("Go", "View")


class Menus(QObject):
    """The menu bar and the keys. `actions` holds Qt's actions by their names in the table."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.actions: dict[str, QAction] = {}
        self._table = [action for actions in MENUS.values() for action in actions if action]
        # macOS's own bar would ignore the page that a key belongs to, and repeat held keys.
        window.menuBar().setNativeMenuBar(False)
        for title, actions in MENUS.items():
            menu = window.menuBar().addMenu(_MNEMONICS.get(title, f"&{title}"))
            for action in actions:
                if action is None:
                    menu.addSeparator()
                else:
                    (window if action.hidden else menu).addAction(self._build(action, title))
                if action is not None and action.name == "open":
                    self._recent = menu.addMenu("Recent projects")
                    self._recent.aboutToShow.connect(self._list_recent)
        window.installEventFilter(self)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._watch_focus)

    def enable_for(self, page: str | None, mode: str = "", blind: bool = False) -> None:
        """Enable the actions for a page and a mode. `page` is None while no project is open."""
        for action in self._table:
            works = action.pages == ALWAYS or page in action.pages.split()
            works = works and (not action.modes or mode in action.modes.split())
            barred = blind and action.name.startswith(tuple(UNDER_AUDIT.split()))
            self.actions[action.name].setEnabled(works and not barred)

    @override
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _KEY_EVENTS or not isinstance(event, QKeyEvent):
            return False
        focus, asked = self.window.focusWidget(), event.type() == QEvent.Type.ShortcutOverride
        typing = isinstance(focus, QLineEdit | QAbstractSpinBox)
        if not typing and (action := self._action_at_key(event)) is not None:
            if not asked and (action.autoRepeat() or not event.isAutoRepeat()):
                action.trigger()
        elif not asked or not any(
            isinstance(focus, kind) and event.key() in keys for kind, keys in _OWN_KEYS.items()
        ):
            return False
        event.accept()  # Qt then sends the key press, and looks for no shortcut.
        return True

    def _action_at_key(self, event: QKeyEvent) -> QAction | None:
        """Return the action of the key at this place on an English keyboard, if the keys differ."""
        if (key := english_key(event)) is None:
            return None
        wanted = QKeySequence(QKeyCombination(event.modifiers(), _Key(ord(key))))
        enabled = (action for action in self.actions.values() if action.isEnabled())
        return next((action for action in enabled if wanted in action.shortcuts()), None)

    def _watch_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        # A list would keep a typed character for its own search, so the window never got it.
        if old is not None and old is not self.window:
            old.removeEventFilter(self)
        if new is not None and new.window() is self.window:
            new.installEventFilter(self)

    def _build(self, action: Action, menu: str) -> QAction:
        made = self.actions[action.name] = QAction(action.title, self.window)
        made.setShortcuts([QKeySequence(key) for key in action.keys.split()])
        made.setCheckable(action.checkable)
        # A key held a moment too long must not label or accept what nobody has seen.
        made.setAutoRepeat(menu in _REPEATING or "Left" in action.keys or "Right" in action.keys)
        made.setToolTip(action.title.rstrip("…") + (action.keys and f" ({shown_keys(action)})"))
        if action.icon:
            theme.set_icon(made, action.icon)
        made.triggered.connect(lambda: self._run(action))
        return made

    def _run(self, action: Action) -> None:
        with self.window.reporting():
            action.do(self.window)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_projects():
            item = self._recent.addAction(widgets.literal(str(path)))
            item.triggered.connect(partial(self.window.opening.project, path, False))
