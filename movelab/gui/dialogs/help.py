"""The sheet of keys."""

import html
from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QTextBrowser, QWidget

from movelab.gui import theme
from movelab.gui.dialogs import asking

Rows = Sequence[tuple[str, str]]
"""Each key or gesture, with what it does."""

_COLUMNS = 3


def show_keys(parent: QWidget, keys_by_menu: Mapping[str, Rows], mouse: Rows) -> None:
    """Show all keys and mouse gestures in a dialog."""
    sections = list(keys_by_menu.items())
    sections.insert(3, ("Mouse", mouse))
    rows_a_column = sum(len(rows) + 2 for _, rows in sections) / _COLUMNS
    columns, used = [""] * _COLUMNS, 0
    for title, rows in sections:
        lines = "".join(
            f"<tr><td style='color: {theme.current.accent}; white-space: nowrap'>"
            f"{html.escape(keys)}&nbsp;&nbsp;</td><td>{html.escape(what)}</td></tr>"
            for keys, what in rows
        )
        column = min(int((used + len(rows) / 2) / rows_a_column), _COLUMNS - 1)
        columns[column] += f"<tr><td colspan=2><br><b>{title}</b></td></tr>{lines}"
        used += len(rows) + 2
    cells = "".join(f"<td width='33%'><table>{column}</table></td>" for column in columns)
    sheet = QTextBrowser()
    sheet.setHtml(f"<table width='100%' cellpadding=6><tr>{cells}</tr></table>")
    asking.ask(parent, "Keys", sheet, {}, "Close", size=parent.size())
