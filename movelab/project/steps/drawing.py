"""Saving a figure with its numbers, after laying out the map if the figure needs one."""

from dataclasses import replace
from pathlib import Path

from movelab.core import Progress, part_of, silent
from movelab.formats.labels import write_csv
from movelab.learning.evaluation.report.report_figures import saved
from movelab.learning.evaluation.report.report_style import styled
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.exports.exporting import WrittenFiles
from movelab.project.exports.figures.figure_table import find_figure
from movelab.project.exports.figures.print_figure import FigureRequest
from movelab.project.exports.protection import protected_folder
from movelab.project.steps.suggestions.suggesting import Suggester


def draw_figure(
    study: Study,
    out: Path,
    kind: str,
    request: FigureRequest,
    suggester: Suggester,
    preferences: Store,
    overwrite: bool = False,
    progress: Progress = silent,
) -> WrittenFiles:
    """Write a figure and its numbers, and return the files. `suggester` is that of the track."""
    chosen = find_figure(kind, out, request)
    if "places" in chosen.options and request.places is None:
        from movelab.learning.tsne import layout

        training = suggester.training(study, part_of(progress, 0, 0.4))
        if ids := [segment.id for segment in training.segments]:
            points = training.corpus.embedding[: len(ids)]
            places = layout(points, progress=part_of(progress, 0.4, 0.9))
            request = replace(request, places=(ids, places))
        progress = part_of(progress, 0.9, 1)
    with protected_folder(study, out.parent, preferences, overwrite, out) as stage, styled():
        figure, tables, notes = chosen.make(study, request, part_of(progress, 0, 0.6))
        progress(0.6, "Drawing the figure")
        (stage / out.name).write_bytes(saved(figure, out.suffix.lower()[1:]))
        progress(0.9, "Writing the numbers")
        for ending, table in tables.items():
            write_csv(stage / f"{out.stem}{ending}.csv", *table)
    written = WrittenFiles([out, *(out.with_name(f"{out.stem}{ending}.csv") for ending in tables)])
    written.notes = notes
    return written
