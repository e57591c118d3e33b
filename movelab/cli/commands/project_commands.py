"""The commands about the project file: `undo`, `redo`, `restore` and `annotator`."""

from pathlib import Path

from movelab.cli.command import PROJECT, command, flag, option, path
from movelab.cli.terminal import complain, say
from movelab.project import Project, backups, checked_name, save_annotator, saved_annotator


@command(PROJECT)
def run_undo(project: Project) -> int:
    """Take back the last edit."""
    title = project.undo()
    return say(f"Undone: {title}") if title else complain(["There is nothing to undo."])


@command(PROJECT)
def run_redo(project: Project) -> int:
    """Repeat the edit that was last undone."""
    title = project.redo()
    return say(f"Redone: {title}") if title else complain(["There is nothing to redo."])


@command(path("file", metavar="PROJECT"), flag("--force", "even if the project is not damaged"))
def run_restore(file: Path, force: bool) -> int:
    """Put the newest whole backup in the project's place."""
    return say(backups.restore(file.resolve(), force=force))


@command(option("name", '"" for no name', nargs="?", metavar="NAME"))
def run_annotator(name: str | None) -> int:
    """Show or set the name under which this user's labels are saved."""
    if name is not None:
        save_annotator(name.strip() and checked_name(name, "person"))
    name = saved_annotator()
    return say(f"Your labels are saved {f'under the name {name}' if name else 'without a name'}.")
