"""The table of figures."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Final, NamedTuple

from movelab.core import ExportError, Progress
from movelab.project.editing.study import Study
from movelab.project.exports.figures.map_figure import map_figure
from movelab.project.exports.figures.pose_figure import pose_figure
from movelab.project.exports.figures.print_figure import FigureRequest, PrintFigure
from movelab.project.exports.figures.profile_figure import profile_figure
from movelab.project.exports.figures.timeline_figure import timeline_figure


class FigureKind(NamedTuple):
    """One kind of figure. `options` are the fields of a `FigureRequest` that it uses."""

    title: str
    make: Callable[[Study, FigureRequest, Progress], PrintFigure]
    options: tuple[str, ...]


_PART = "recording", "start_s", "stop_s"
_LAYOUT = "by_person", "overlay", "own_side"
FIGURES: Final = {
    "profile": FigureKind(
        "mean and standard deviation over normalised time",
        profile_figure,
        ("curves", "labels", "with_tracks", *_LAYOUT, "include_suggested"),
    ),
    "timeline": FigureKind(
        "segments and curves of one recording",
        timeline_figure,
        (*_PART, "curves", "include_suggested"),
    ),
    "map": FigureKind("the map of all segments", map_figure, ("places", "include_suggested")),
    "pose": FigureKind("the person in 3D", pose_figure, _PART),
}


def find_figure(kind: str, out: Path, request: FigureRequest) -> FigureKind:
    """Return the figure of that name. Raises `ExportError` if the file or request does not fit."""
    if (chosen := FIGURES.get(kind.lower())) is None:
        raise ExportError(f"There is no figure “{kind}”. Choose one of {', '.join(FIGURES)}.")
    if out.suffix.lower() not in (".pdf", ".svg", ".png"):
        raise ExportError(f"A figure's name ends in .pdf, .svg or .png, and “{out.name}” does not.")
    for field in fields(request):
        if field.name not in ("track", *chosen.options) and getattr(request, field.name):
            users = ", ".join(name for name, one in FIGURES.items() if field.name in one.options)
            option = field.name.replace("_", " ")
            raise ExportError(f"The figure “{kind}” does not use “{option}”. These do: {users}.")
    return chosen
