"""The measures on the Table page, the Figures page, and saving figures."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from tests.project.exports.test_export_measures import reaches_project


@pytest.fixture
def analyst(new_user, tmp_path):
    with reaches_project(tmp_path) as project:
        return new_user(project.path)


def column(model, title):
    (index,) = (n for n, one in enumerate(model.columns) if one.title.replace("\n", " ") == title)
    rows = (row for row in range(model.rowCount()) if model.index(row, 5).data() == "manual")
    return [model.index(row, index).data() for row in rows]


def choose_curve(user, words):
    user.type(words)
    user.press("Return")
    user.push("OK")
    user.settle()


def test_the_table_has_measures_that_follow_edits_and_chosen_curves(analyst):
    table = analyst.work.table
    analyst.press("Ctrl+3")
    analyst.settle()
    assert column(table.model, "Path (m)") == [*["0.40"] * 5, "", *["0.80"] * 5, ""]
    analyst.push("Measure curves")
    choose_curve(analyst, "analog Fz")
    assert column(table.model, "Fz, min (N)")[:2] == ["100", "200"]
    first = next(one for one in analyst.session.lane if one.label)
    analyst.session.apply("Shorten", lambda draft: draft.update([first], start=150))
    analyst.settle()
    assert column(table.model, "Path (m)")[0] == "0.20"
    analyst.press(*"S" * 20)
    analyst.settle()
    assert column(table.model, "Path (m)") == [*["0.80"] * 5, *["0.40"] * 4, "0.20", "", ""]


def test_the_band_of_one_sd_fits_into_its_panel(analyst):
    view, session = analyst.work.figures.view, analyst.session
    # Only the slow start of one fast reach, so that the SD is large at the others' peak.
    session.show_recording(session.ordered_recordings()[1])
    odd = next(one for one in session.lane if one.label)
    session.apply("Shorten", lambda draft: draft.update([odd], stop=odd.start + 10))
    analyst.press("Ctrl+6")
    analyst.settle()
    analyst.click(analyst.work.figures.by_person)
    panel = view.panels[0].panel
    people = panel.profiles[0].of.people
    ys = view.pixels(0)[[people[index] == "P2" for index in panel.most_outlying], :, 1]
    assert (ys.mean(axis=0) - ys.std(axis=0, ddof=1)).min() >= view.area(0).top()


def test_a_click_on_an_outlying_trace_opens_it_and_figures_are_saved(analyst, tmp_path):
    page = analyst.work.figures
    odd = analyst.session.study.segment_at(analyst.session.recording, analyst.session.track, 350)
    analyst.session.apply("Shorten", lambda draft: draft.update([odd], stop=350))
    analyst.press("Ctrl+6")
    analyst.settle()
    assert [len(panel.ids) for panel in page.view.panels] == [6, 4]
    assert "Left out: 2 segments" in page.note.text()
    analyst.press("N")
    assert page.view.marked == odd.id
    analyst.click(page.by_person)
    analyst.push("Save")
    analyst.push("Save")
    analyst.name_files(tmp_path / "profile.pdf")
    analyst.settle()
    assert ",back,P2,3,50," in (tmp_path / "profile.csv").read_text("utf-8")

    analyst.click(page.view, QPointF(*page.view.pixels(0)[0, 90]))
    assert (analyst.work.page_name, analyst.session.segment.id) == ("label", odd.id)
    for what in ("timeline", "3D view"):
        analyst.press("Ctrl+Shift+S")
        analyst.choose(analyst.dialog.findChildren(type(page.curve))[0], what)
        analyst.push("Save")
        analyst.name_files(tmp_path / what)
        analyst.settle()
    assert (tmp_path / "timeline.pdf").read_bytes().startswith(b"%PDF")
    scene = QImage(str(tmp_path / "3D view.png"))
    assert max(scene.width(), scene.height()) > 2300
    assert len({scene.pixel(x, scene.height() // 2) for x in range(scene.width())}) > 3
