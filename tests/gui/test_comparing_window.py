"""A second annotator, with real keys and clicks."""

from PySide6.QtWidgets import QLabel

from movelab import Project
from movelab.project.steps.comparing import settling
from movelab.project.steps.comparing.versions import read_versions
from tests.project.steps.test_comparing import ANA, BEN, ONE, label_file, labels_of


def test_from_the_blind_copy_to_the_agreed_labels(new_user, throws, tmp_path):
    throws.import_labels(label_file(tmp_path / "ana.csv", ANA))
    user = new_user(throws.path)
    user.menu("blind_copy")
    user.push("Save")
    user.name_files(copy := tmp_path / "Ben.movelab")
    user.settle()
    with Project(copy) as theirs:
        assert not labels_of(theirs)
        theirs.import_labels(label_file(tmp_path / "ben.csv", BEN))

    user.menu("compare")
    user.push("Choose")
    user.name_files(copy)
    user.settle()
    assert any("F1 over segments is 0.50" in one.text() for one in user.dialog.findChildren(QLabel))
    user.push("Save the report")
    user.name_files(tmp_path / "report")
    user.settle()
    assert (tmp_path / "report" / "report.html").is_file()
    user.push("Settle 4 disagreements")
    # The worker that suggests writes the tracks, so it need not lock the file to read them.
    assert [job.title for job in user.work.updater.worker.unfinished] == ["Preparing"]
    user.settle()
    banner = user.work.hint.message
    assert "4 disagreements left" in banner.text()
    assert "W takes Ben: “wave”" in banner.text()

    for page, has_keys in ("Ctrl+3", False), ("Ctrl+1", True):
        user.press(page)
        assert ("disagreements left" in banner.text()) == has_keys

    user.press("Q", "Ctrl+Z", "W", "J", "W", "2")
    assert "1 disagreement left" in banner.text()
    user.window.close_project()
    user = new_user(throws.path)
    user.press("J", "Q")
    user.settle()
    agreed = [ANA[0], BEN[1], ANA[2], BEN[3]]
    assert labels_of(throws, "main: agreed") == agreed
    assert labels_of(throws) == ANA
    user.push("Remove the track of Ben")
    user.settle()
    assert [track.name for track in throws.study.tracks.values()] == ["main", "main: agreed"]
    assert throws.compare(copy).recordings == [ONE]


def test_events_are_settled_with_the_same_keys(new_user, throws, tmp_path):
    for row, name in ((100, "on"), (200, "on"), (300, "on")):
        throws.mark(ONE, row, row, name)
    with Project(throws.blind_copy(tmp_path / "Ben.movelab").path) as ben:
        for row, name in ((100, "off"), (215, "on"), (300, "on")):
            ben.mark(ONE, row, row, name)
    settling.begin_settling(throws.store, read_versions(throws.study, [ben.path], "events"), 100)
    user = new_user(throws.path)
    user.press("J", "W", "W", "W")
    assert "All are settled" in user.work.offer.message.text()
    agreed = [(entry.start, entry.label) for entry in throws.segments("events: agreed")]
    assert agreed == [(100, "off"), (215, "on"), (300, "on")]
