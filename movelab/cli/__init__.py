"""The command line. Nothing heavy is imported until a command runs."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

from movelab.cli.parser import COMMANDS, build_parser, find_command


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 if all went well, 1 if something did not, 2 for misuse."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A pipe on Windows cannot take every letter.
    words = list(sys.argv[1:] if arguments is None else arguments)
    if sys.platform == "win32":
        words = [match for word in words for match in _expanded(word)]
    parser = build_parser(words[0] if words else None)
    if not words or (words[0] not in COMMANDS and not words[0].startswith("-")):
        paths = [Path(word) for word in words]
        if absent := [str(path) for path in paths if not path.exists()]:
            parser.error(f"{absent[0]} is neither a command nor a file or folder")
        return _open_window(paths, demo=None)
    values = vars(parser.parse_args(words))
    if (name := values.pop("command")) == "demo":
        return _open_window([], demo="whole body" if values["whole_body"] else "arm")
    return find_command(name).run(name, values)


def _expanded(word: str) -> list[str]:
    """Expand wildcards such as *.c3d, since the shells of Windows do not."""
    path = Path(word)
    if "*" not in path.name and "?" not in path.name:
        return [word]
    return sorted(map(str, path.parent.glob(path.name.replace("[", "[[]")))) or [word]


def _open_window(paths: list[Path], demo: str | None) -> int:
    from movelab.gui.system import obstacle

    if problem := obstacle():
        print(f"movelab: {problem}", file=sys.stderr)
        return 1
    from movelab.gui.app import run

    return run(paths, demo)
