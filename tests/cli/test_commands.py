import csv
import subprocess
import sys

import pytest

from movelab import Project
from movelab.cli import main
from movelab.demo import THROW_PHASES
from movelab.gui import system
from movelab.learning import CLASSIFIERS
from movelab.project.exports.exporting import EXPORT_FORMATS
from tests.studies import labelled, movements, take, write_throws

SEPARATORS = str.maketrans(",{}", "   ")


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        printed = capsys.readouterr()
        return printed.out + printed.err

    return run


def write_labels(path, names=THROW_PHASES):
    phases = [segment for segment, _ in take(1).truth if not segment.rest]
    rows = (
        f"simulated_P01_throws,{s.start},{s.stop},{n}" for s, n in zip(phases, names, strict=False)
    )
    path.write_text("\n".join(["recording,start_frame,stop_frame,label", *rows]))
    return path


def exported_labels(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["label"] for row in csv.DictReader(file) if row["label"]]


def test_the_whole_job(run, tmp_path):
    project, out = tmp_path / "a.movelab", tmp_path / "out.csv"
    files = write_throws(tmp_path / "data")
    assert "working hand: Hand" in run("info", files[0])
    assert "18 movements" in run("add", project, tmp_path / "data")
    assert "no label to learn from" in run("suggest", project, status=1)
    assert "Imported 3" in run("import", project, write_labels(tmp_path / "given.csv"))
    assert "15 suggestions" in run("suggest", project, "--classifier", "knn", "--set", "k=1")
    run("export", project, out)
    assert exported_labels(out) == [*THROW_PHASES]
    run("export", project, out, "--include-suggested")
    assert exported_labels(out) == [*THROW_PHASES] * 6
    assert "Accepted 15" in run("accept", project, "--above", 0)
    run("person", project, "Größe", "simulated_P02_throws")
    assert "Größe" in run("info", project)
    assert "Undone: Change person" in run("undo", project)
    assert "Redone" in run("redo", project)
    assert "report.html" in run("evaluate", project, tmp_path / "report", "--classifier", "knn")
    assert (tmp_path / "report" / "report.html").is_file()
    again = "evaluate", project, tmp_path / "report", "--classifier", "knn"
    (page := tmp_path / "report" / "report.html").write_text("My notes")
    assert "--overwrite" in run(*again, status=1)
    assert page.read_text() == "My notes"
    run(*again, "--overwrite")
    assert page.read_bytes().startswith(b"<!doctype")


def test_segment_offers_units_and_learning(run, throws, tmp_path):
    assert "needs labelled examples" in run("segment", throws.path, "--learn", status=1)
    assert "6 movements" in run("segment", throws.path, "--unit", "gesture")
    assert "2 movements" in run("segment", throws.path, "--unit", "recording")
    run("segment", throws.path, "--unit", "block", "--method", "vmci")
    run("import", throws.path, write_labels(tmp_path / "given.csv"))
    assert "after" in run("segment", throws.path, "--method", "bell", "--learn")
    assert len(movements(throws)) == 18


def test_finishing_a_recording_tells_of_its_suggestions(run, throws, tmp_path):
    run("import", throws.path, write_labels(tmp_path / "given.csv"))
    run("suggest", throws.path)
    assert "drops 9 suggestions" in run("marked", throws.path, "simulated_P02_throws")
    assert "drops" not in run("marked", throws.path, "simulated_P02_throws", "--no")


def test_a_conflict_is_never_settled_silently(run, throws, tmp_path):
    run("import", throws.path, write_labels(tmp_path / "given.csv"))
    other = write_labels(tmp_path / "other.csv", ["x"])
    assert "--overwrite" in run("import", throws.path, other, status=1)
    assert labelled(throws)[0][3] == "strike out"
    run("import", throws.path, other, "--overwrite")
    assert labelled(throws)[0][3] == "x"


def test_a_bad_file_is_named_and_the_others_are_added(run, tmp_path):
    (tmp_path / "take.qtm").write_bytes(b"closed")
    files = write_throws(tmp_path)
    said = run("add", tmp_path / "a.movelab", tmp_path / "take.qtm", *files, status=1)
    assert "take.qtm" in said
    assert "Added 2 recordings" in said


def test_relink_and_restore(run, tmp_path):
    project = tmp_path / "a.movelab"
    run("add", project, *write_throws(tmp_path / "data"))
    (tmp_path / "data").rename(tmp_path / "moved")
    assert "not found" in run("relink", project, status=1)
    assert "Relinked 2" in run("relink", project, tmp_path / "moved")
    project.write_bytes(b"broken")
    assert "restore" in run("suggest", project, status=1)
    run("restore", project)
    with Project(project) as restored:
        assert all(restored.study.file(key).exists() for key in restored.study.recordings)


def test_only_add_makes_a_project(run, tmp_path):
    assert "no project" in run("suggest", tmp_path / "a.movelab", status=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "names"), [("export", EXPORT_FORMATS), ("suggest", CLASSIFIERS)]
)
def test_help_names_every_choice(capsys, monkeypatch, command, names):
    monkeypatch.setenv("COLUMNS", "300")
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert set(names) <= set(capsys.readouterr().out.translate(SEPARATORS).split())


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("movelab.cli", "numpy PySide6"),
        ("movelab.gui.app", "torch sklearn hmmlearn scipy matplotlib"),
        ("movelab.gui.workers.worker_process, movelab.gui.workers.jobs", "PySide6"),
    ],
)
def test_heavy_libraries_load_on_first_use(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not set(absent.split()) & set(loaded.stdout.split())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems bring what Qt needs")
def test_a_missing_library_or_screen_is_named(run, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(system, "_loads", lambda library: "cursor" not in library)
    assert "sudo apt install libxcb-cursor0" in run("demo", status=1)
    monkeypatch.setattr(system, "_loads", lambda library: True)
    assert "no screen" in run(status=1)
