"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from movelab import __version__

COMMANDS = {
    "demo": "open the window on a simulated study",
    "info": "describe recordings or projects",
    "add": "add and segment recordings; makes the project if need be",
    "person": "say whom recordings show",
    "segment": "cut again, keeping all labels and the borders that you set",
    "import": "import label files",
    "suggest": "suggest a label for every unlabelled movement",
    "accept": "turn confident suggestions into labels",
    "export": "write labels, trajectories or a summary",
    "evaluate": "compare the classifiers on your labels, and write a report",
    "undo": "take back the last edit",
    "redo": "repeat the edit last undone",
    "relink": "find recordings that have moved or were exported again",
    "restore": "replace a damaged project with its newest backup",
}
_UNITS = "block, gesture or recording"
_FORMATS = "csv, xlsx, dfki, eaf, c3d, trajectories, trajectories-body, ts, npz or summary"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="movelab",
        usage="movelab [PROJECT | FILE... | FOLDER]\n       movelab COMMAND ...",
        description="Label motion capture. With no command, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"movelab {__version__}")
    commands = parser.add_subparsers(
        dest="command", title="commands", metavar="", prog="movelab", required=True
    )
    sub = {
        name: commands.add_parser(name, help=text, description=text)
        for name, text in COMMANDS.items()
    }
    for name in sub.keys() - {"demo", "info"}:
        sub[name].add_argument("project", type=Path, metavar="PROJECT", help="NAME.movelab")
    for name in ("segment", "import", "suggest", "accept", "evaluate"):
        sub[name].add_argument("--track", help="the track's name (default: the first)")

    sub["info"].add_argument("files", type=Path, nargs="+", metavar="FILE")

    option = sub["add"].add_argument
    option("files", type=Path, nargs="+", metavar="FILE_OR_FOLDER")
    option("--unit", help=f"{_UNITS} (default: as the project has it, at first block)")

    option = sub["person"].add_argument
    option("name", metavar="NAME")
    option("recordings", nargs="+", metavar="RECORDING", help="as “movelab info” names them")

    option = sub["segment"].add_argument
    option("--method", help="bell or vmci")
    option("--unit", help=_UNITS)
    option("--coarseness", type=float, help="from -1 (finer) to 1 (coarser)")
    option("--driver", help="hand (the working one), left, right, both, or a point's name")
    option("--recording", action="append", help="only this one; may be repeated")
    option("--learn", action="store_true", help="first fit the settings to your corrections")

    option = sub["import"].add_argument
    option("files", type=Path, nargs="+", metavar="LABELS")
    option("--overwrite", action="store_true", help="let the files win over your own labels")

    option = sub["suggest"].add_argument
    option("--classifier", default="graph", help="graph (the default), knn, hmm or lstm")
    option("--set", type=_setting, action="append", metavar="NAME=N", help="a parameter, as k=3")
    option("--learn-from", type=Path, metavar="PROJECT", help="use its labels too, from now on")

    sub["accept"].add_argument("--above", type=float, default=0.9, help="confidence (default 0.9)")

    option = sub["export"].add_argument
    option("out", type=Path, metavar="OUT")
    option("--format", help=f"{_FORMATS} (default: by OUT's ending)")
    option("--include-suggested", action="store_true", help="also write suggestions")

    option = sub["evaluate"].add_argument
    option("out", type=Path, metavar="OUT_FOLDER")
    option("--preset", default="quick", choices=("quick", "full"))
    option("--classifier", action="append", help="only this one; may be repeated")
    option("--seed", type=int, default=0)

    option = sub["relink"].add_argument
    option("places", type=Path, nargs="*", metavar="FILE_OR_FOLDER", help="where to look")
    option("--reexported", action="store_true", help="also move labels over to new exports")
    return parser


def _setting(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    if not value.strip().isdecimal():
        raise ArgumentTypeError(f"expected NAME=N with a whole number, got {text}")
    return name.strip(), int(value)
