"""The table of commands, and the parser that is built from it."""

from argparse import ArgumentParser
from importlib import import_module
from typing import TYPE_CHECKING

from movelab import __version__

if TYPE_CHECKING:
    from movelab.cli.command import Command

# Each command's module in `movelab.cli.commands`, and its line of help.
COMMANDS = {
    "demo": (None, "open the window on a simulated study"),
    "info": ("recording_commands", "describe recordings or projects"),
    "add": ("recording_commands", "add and segment recordings; makes the project if need be"),
    "people": ("recording_commands", "show the people, or set them all in one step"),
    "person": ("recording_commands", "say whom recordings show"),
    "body": ("body_commands", "show or correct the body, and choose whom a track follows"),
    "segment": ("cutting_commands", "cut again, or find actions; all labels stay"),
    "events": ("cutting_commands", "make a track from the events in the recordings' files"),
    "marked": ("labelling_commands", "say that every action in some recordings is labelled"),
    "import": ("exchange_commands", "import label files"),
    "suggest": ("labelling_commands", "learn from your labels, and suggest the others"),
    "accept": ("labelling_commands", "turn confident suggestions into labels"),
    "apply": ("labelling_commands", "use a model on recordings, without a project"),
    "measure": ("body_commands", "show or choose the point that is measured for each label"),
    "export": ("exchange_commands", "write labels, measures, trajectories or a model"),
    "evaluate": ("paper_commands", "score the classifiers and the finder; writes a report"),
    "blind-copy": ("paper_commands", "make a project without labels, for a second annotator"),
    "compare": ("paper_commands", "say how well a second annotator agrees; writes a report"),
    "figure": ("paper_commands", "draw a figure for print, with its numbers as CSV"),
    "annotator": ("project_commands", "show or set the name that is saved with your labels"),
    "undo": ("project_commands", "take back the last edit"),
    "redo": ("project_commands", "repeat the edit last undone"),
    "relink": ("recording_commands", "find recordings that have moved or were exported again"),
    "video": ("video_commands", "list, find and attach videos, and set their offsets"),
    "clear-cache": ("recording_commands", "remove a study, or all, from the cache"),
    "restore": ("project_commands", "replace a damaged project with its newest backup"),
}


def build_parser(chosen: str | None) -> ArgumentParser:
    """Return a parser that lists all commands, and knows the options of the chosen one.

    Only the chosen command's module is imported, so that `movelab --help` is quick.
    """
    parser = ArgumentParser(
        prog="movelab",
        usage="movelab [PROJECT | FILE... | FOLDER]\n       movelab COMMAND ...",
        description="Label motion capture. With no command, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"movelab {__version__}")
    commands = parser.add_subparsers(
        dest="command", title="commands", metavar="", prog="movelab", required=True
    )
    for name, (_, text) in COMMANDS.items():
        command = commands.add_parser(name, help=text, description=text)
        if name == "demo":
            command.add_argument("--whole-body", action="store_true", help="walking, sitting, ...")
        elif name == chosen:
            find_command(name).add_options(command)
    return parser


def find_command(name: str) -> "Command":
    """Import the module of a command, and return its `run_NAME`."""
    module = import_module(f"movelab.cli.commands.{COMMANDS[name][0]}")
    found: Command = getattr(module, f"run_{name.replace('-', '_')}")
    return found
