import os
import subprocess
import sys

import pytest

from movelab.core.atomic import whole_file, whole_folder

KILLED = """
import os, sys, pathlib
from movelab.core.atomic import whole_folder
with whole_folder(pathlib.Path(sys.argv[1])) as stage:
    (stage / "a").write_text("half")
    os._exit(1)
"""


@pytest.mark.parametrize("durable", [True, False])
def test_a_file_is_replaced_only_when_it_is_finished(tmp_path, durable):
    path = tmp_path / "new" / "a.txt"

    def write(text, fail=False):
        with whole_file(path, durable=durable) as stage:
            stage.write_text(text)
            if fail:
                raise ValueError(text)

    with pytest.raises(ValueError, match="half"):
        write("half", fail=True)
    assert list(tmp_path.iterdir()) == []
    write("whole")
    with pytest.raises(ValueError, match="half"):
        write("half", fail=True)
    assert [file.read_text() for file in path.parent.iterdir()] == ["whole"]


def test_a_kill_leaves_no_folder_and_its_scratch_is_removed_later(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out"], check=False)
    (scratch,) = tmp_path.iterdir()
    assert scratch.name.startswith(".")
    os.utime(scratch, (0, 0))
    with whole_folder(tmp_path / "out") as stage:
        (stage / "a").write_text("whole")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "out"]


def test_other_files_in_a_folder_stay(tmp_path):
    for name in "ac":
        (tmp_path / name).write_text("old")
    with whole_folder(tmp_path) as stage:
        for name in "ab":
            (stage / name).write_text("new")
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["new", "new", "old"]
