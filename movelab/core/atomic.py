"""Writing files so that a failure or a kill never leaves a part of one under its real name."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SCRATCH_PREFIX = ".movelab~"  # Short, since Windows limits the length of a path.
_ABANDONED_AFTER_SECONDS = 3600
_LONG_PATH = 160  # With a scratch folder and a file's name, this nears Windows' limit of 260.


def refuse_device(path: Path) -> None:
    """Raise OSError for a name such as `nul.csv`, by which Windows means a device and no file."""
    if os.path.abspath(path).startswith("\\\\.\\"):  # noqa: PTH100
        raise OSError(0, "Windows reserves that name", str(path))


def unlimited(path: Path) -> Path:
    """Return the same path in a form to which Windows' limit of 260 characters does not apply."""
    refuse_device(path)
    text = os.path.abspath(path)  # noqa: PTH100
    if sys.platform != "win32" or len(text) < _LONG_PATH or text.startswith("\\\\?\\"):
        return path
    return Path(rf"\\?\UNC{text[1:]}" if text.startswith("\\\\") else rf"\\?\{text}")


@contextmanager
def whole_file(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` in one step when the block ends well.

    Missing folders are made. With `durable`, the yielded path has the same file name, and the
    content is on the disk before it gets its name. A cache can do without both, which is quicker.
    """
    path = unlimited(path)
    with _made(path.parent), _scratch(path.parent, "" if durable else path.suffix) as scratch:
        if durable:
            scratch.mkdir()
        new = scratch / path.name if durable else scratch
        yield new
        if durable:
            _flush(new)
        new.replace(path)


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files appear in `folder` when the block ends well.

    A new folder appears in one step. In an existing one, files of the same name are replaced and
    all others stay. If one cannot be replaced, the earlier ones are put back.
    """
    folder = unlimited(folder)
    is_new = not folder.exists()
    # The scratch folder is on the target's file system, where a move is one step.
    place = folder.parent if is_new else folder
    _remove_abandoned(place)
    with _made(place), _scratch(place) as scratch:
        new = scratch / "new"
        new.mkdir(parents=True)
        yield new
        files = sorted(new.iterdir())
        for file in files:
            _flush(file)
        if is_new and not folder.exists():
            new.rename(folder)
        else:
            _move_in(files, folder, scratch / "old")


@contextmanager
def _scratch(parent: Path, suffix: str = "") -> Iterator[Path]:
    """Yield a free name for a file or a folder, which is removed afterwards."""
    # Not from tempfile, whose folders on Windows leave each file readable by its owner alone.
    scratch = parent / f"{_SCRATCH_PREFIX}{secrets.token_hex(4)}{suffix}"
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and remove the new ones again if the block fails."""
    missing = [] if folder.exists() else [p for p in (folder, *folder.parents) if not p.exists()]
    try:
        if missing:
            folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
        raise


def _remove_abandoned(folder: Path) -> None:
    """Remove the scratch folders that killed programs have left."""
    with suppress(OSError):
        for scratch in list(folder.glob(f"{_SCRATCH_PREFIX}*")):
            if scratch.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(scratch, ignore_errors=True)


def _flush(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def _move_in(files: list[Path], folder: Path, old: Path) -> None:
    old.mkdir()
    for file in files:
        target = folder / file.name
        if target.is_dir():
            raise IsADirectoryError(0, "A folder has that name", str(target))
        # Nothing can fail after the last move, so the last file needs no way back.
        if file != files[-1] and target.exists():
            try:
                (old / file.name).hardlink_to(target)
            except OSError:  # Memory sticks and some network drives have no links.
                shutil.copy2(target, old / file.name)
    moved = []
    try:
        for file in files:
            moved.append(file.replace(folder / file.name))
    except BaseException:
        for target in moved:
            if (old / target.name).exists():
                (old / target.name).replace(target)
            else:
                target.unlink()
        raise
