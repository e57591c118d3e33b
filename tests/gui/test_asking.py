"""Enter gives the answer that is highlighted, whatever else a dialog holds."""

import pytest
from PySide6.QtWidgets import QLineEdit

from movelab.gui import widgets
from movelab.gui.dialogs import asking

CONTENTS = [lambda: "Sure?", QLineEdit, lambda: widgets.button("Other", print)]


@pytest.mark.parametrize("content", CONTENTS)
def test_enter_only_closes_a_careful_question(new_user, content):
    user, given = new_user(), []
    asking.ask(user.window, "Delete", content(), {"Delete": lambda: given.append(1)}, careful=True)
    user.press("Return")
    assert (user.dialog, given) == (None, [])


@pytest.mark.parametrize("content", CONTENTS[:2])
def test_enter_gives_the_first_answer_to_any_other(new_user, content):
    user, given = new_user(), []
    answers = {name: lambda name=name: given.append(name) for name in ("First", "Second")}
    asking.ask(user.window, "Which", content(), answers)
    user.press("Return")
    assert (user.dialog, given) == (None, ["First"])
