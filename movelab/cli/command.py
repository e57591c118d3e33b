"""How a command is declared and run, and the options that several commands share."""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from movelab.cli.terminal import complain, say
from movelab.core import MovelabError
from movelab.formats.recordings.tables.answers import LENGTH_UNITS
from movelab.project import Project, Study, changed_sentence

Option: TypeAlias = Callable[[Any], object]
"""A function that adds an argument to a parser, or to a group of it."""


def option(name: str, help: str | None = None, **settings: Any) -> Option:
    """Return an option or a positional argument. `settings` are those of `add_argument`."""
    return methodcaller("add_argument", name, help=help, **settings)


flag = partial(option, action="store_true")
path = partial(option, type=Path)
repeated = partial(option, action="append", default=[])


def one_of(*options: Option) -> Option:
    """Return options that exclude each other."""
    return lambda parser: _add(options, parser.add_mutually_exclusive_group())


def section(title: str, *options: Option) -> Option:
    """Return options that the help shows under a title."""
    return lambda parser: _add(options, parser.add_argument_group(title))


def _add(options: tuple[Option, ...], parser: object) -> object:
    return [add(parser) for add in options]


PROJECT = path("project", "NAME.movelab", metavar="PROJECT")
TRACK = option("--track", "the track's name (default: the first)")
OVERWRITE = flag("--overwrite", "also replace files that others wrote, or that you have changed")
RECORDINGS = option("recordings", "as “movelab info” names them", nargs="+", metavar="RECORDING")
TABLE_OPTIONS = section(
    "for tables of positions that do not state it",
    option("--rate", "the frame rate", type=float, metavar="HZ"),
    option("--length-unit", choices=LENGTH_UNITS),
)

_USE_THE_DATA = ("suggest", "accept", "evaluate")
_NEED_LABELS = (*_USE_THE_DATA, "segment", "marked", "measure", "figure", "compare")


class Command(NamedTuple):
    """Options, and a function that takes their values by name and returns the exit status."""

    options: tuple[Option, ...]
    function: Callable[..., int]

    def add_options(self, parser: ArgumentParser) -> None:
        """Add the options to the command's parser."""
        _add(self.options, parser)

    def run(self, name: str, values: dict[str, Any]) -> int:
        """Call the function, with PROJECT opened if it takes one. Errors are printed as a line."""
        try:
            if PROJECT not in self.options:
                return self.function(**values)
            with Project(values.pop("project"), create=name == "add") as project:
                _warn(project.study, name, values.get("track"))
                return self.function(project, **values)
        except (MovelabError, OSError) as error:
            return complain([error])
        except KeyboardInterrupt:
            complain(["Stopped. The project is as it was before the unfinished step."])
            return 130


def command(*options: Option) -> Callable[[Callable[..., int]], Command]:
    """Return a decorator that makes a function a `Command` with these options."""
    return partial(Command, options)


def _warn(study: Study, name: str, track: str | None) -> None:
    # The cache may still hold the earlier data, so that nothing else would tell.
    if name in _USE_THE_DATA and (changed := changed_sentence(study)):
        complain([f"{changed} The new file is not used; see “movelab relink”."])
    if name in _NEED_LABELS and track is None:
        first, labelled = study.track_named(None), study.labelled_tracks
        if labelled and first not in labelled:
            names = ", ".join(row.name for row in labelled)
            say(f"This is for the track “{first.name}”, which has no labels. See --track: {names}.")
