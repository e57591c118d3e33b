"""The bundle as a setup program for one user, made by Inno Setup."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from guards import BuildError
from layout import AUTHORS, BUNDLE, DIST, HERE, ICONS, NOTICES, VERSION, WINDOWED

_NUMBERS = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)


def wrap() -> list[Path]:
    shutil.copy(NOTICES, BUNDLE)
    setup = DIST / f"movelab-{VERSION}-windows-setup.exe"
    defined = {
        "Version": VERSION,
        "Authors": AUTHORS,
        "Bundle": BUNDLE,
        "Icon": ICONS / "movelab.ico",
        "Windowed": f"{WINDOWED}.exe",
    }
    options = [f"/D{name}={value}" for name, value in defined.items()]
    output = [f"/O{setup.parent}", f"/F{setup.stem}"]
    subprocess.run([_compiler(), "/Q", *options, *output, HERE / "movelab.iss"], check=True)
    return [setup]


def version_resource(name: str) -> object:
    """What Explorer and the task manager show about an executable."""
    from PyInstaller.utils.win32 import versioninfo as info

    strings = {
        "CompanyName": AUTHORS,
        "FileDescription": "movelab",
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "movelab",
        "ProductVersion": VERSION,
    }
    # 0x0409 is English, and 0x04B0 is Unicode.
    table = info.StringTable("040904B0", [info.StringStruct(*row) for row in strings.items()])
    language = info.VarStruct("Translation", [0x0409, 0x04B0])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=_NUMBERS, prodvers=_NUMBERS),
        [info.StringFileInfo([table]), info.VarFileInfo([language])],
    )


def _compiler() -> str:
    homes = [os.environ.get("PROGRAMFILES(X86)", ""), rf"{os.environ['LOCALAPPDATA']}\Programs"]
    folders = [os.environ["PATH"], *(str(Path(home, "Inno Setup 6")) for home in homes)]
    if compiler := shutil.which("iscc", path=os.pathsep.join(folders)):
        return compiler
    raise BuildError("Inno Setup 6 is missing. Run: winget install JRSoftware.InnoSetup")
