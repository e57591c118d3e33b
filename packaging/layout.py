"""Where the build reads and writes, and what it says about the program."""

import runpy
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
ICONS = BUILD / "icons"
NOTICES = BUILD / "LICENCES.txt"

FROZEN = BUILD / "frozen"
BUNDLE = FROZEN / ("movelab.app" if sys.platform == "darwin" else "movelab")
PROGRAM = BUNDLE / {"darwin": "Contents/MacOS/movelab", "win32": "movelab.exe"}.get(
    sys.platform, "movelab"
)
WINDOWED = "movelabw"
"""The program without a console, on Windows."""

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION: str = runpy.run_path(str(ROOT / "movelab" / "__init__.py"))["__version__"]
AUTHORS: str = PROJECT["authors"][0]["name"]
