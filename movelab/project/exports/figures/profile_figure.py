"""Each label's mean and standard deviation over normalised time, or around its events."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from movelab.core import ExportError, Progress, part_of
from movelab.learning.evaluation.report.report_style import WIDTH, legend, new_figure, shown
from movelab.project.editing.study import Study
from movelab.project.exports.export_measures import number_cell
from movelab.project.exports.export_summary import EVERYONE
from movelab.project.exports.figures.print_figure import TRACK_SPEED, FigureRequest, PrintFigure
from movelab.project.exports.figures.profiles import Panel, Traces, collect_traces, legend_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure, SubFigure

MOST_PANELS = 120


def profile_figure(study: Study, request: FigureRequest, progress: Progress) -> PrintFigure:
    """Return the figure, with one block of panels for each chosen curve."""
    keys = request.curves or [TRACK_SPEED]
    curves = [
        collect_traces(study, request, key, part_of(progress, n / len(keys), (n + 1) / len(keys)))
        for n, key in enumerate(keys)
    ]
    blocks = [one.panels(one.by_label, request.by_person, request.overlay) for one in curves]
    if (panels := sum(map(len, blocks))) > MOST_PANELS:
        raise ExportError(
            f"That figure would have {panels} panels, and {MOST_PANELS} is the most. "
            "Choose fewer labels or curves."
        )
    step = "time_s" if curves[0].of_events else "percent"
    header = "curve", "unit", "label", "subject", "segments", step, "mean", "sd"
    table = (*header, "track", "measured_role"), _rows(curves, blocks)
    notes = [f"{one.title}. {one.note}" for one in curves if one.note]
    return PrintFigure(_draw(curves, blocks), {"": table}, notes)


def _rows(curves: list[Traces], blocks: list[list[Panel]]) -> Iterator[Sequence[object]]:
    for traces, panels in zip(curves, blocks, strict=True):
        for one in (profile for panel in panels for profile in panel.profiles):
            own = one.of
            about = own.curve_title, traces.unit, own.label.name, one.person or EVERYONE
            for step, mean, sd in zip(traces.steps.tolist(), one.mean, one.sd, strict=True):
                numbers = step, number_cell(mean), number_cell(sd)
                yield *about, one.segments, *numbers, own.track, own.point


def _draw(curves: list[Traces], blocks: list[list[Panel]]) -> Figure:
    from matplotlib.lines import Line2D

    most = max(map(len, blocks))
    columns = math.ceil(most / math.ceil(most / (4 if most <= 16 else 6)))
    rows = [math.ceil(len(panels) / columns) for panels in blocks]
    breaks = max(_title(panel, columns).count("\n") for panels in blocks for panel in panels)
    heights = [0.55 + count * ((1.75 if columns <= 3 else 1.3) + 0.11 * breaks) for count in rows]
    keys = legend_of([panel for panels in blocks for panel in panels])
    width = WIDTH / 2 if columns == 1 and len(keys) <= 4 else WIDTH
    per_line = max(2, int(12.5 * width) // (8 + max((len(shown(k)) for k in keys), default=0)))
    figure = new_figure(sum(heights) + 0.2 * math.ceil(len(keys) / per_line), width)
    parts = figure.subfigures(len(curves), squeeze=False, height_ratios=heights)[:, 0]
    for part, traces, panels, count in zip(parts, curves, blocks, rows, strict=True):
        _draw_block(part, traces, panels, count, columns)
    if keys:
        entries = [(Line2D([], [], color=colour), shown(name)) for name, colour in keys.items()]
        legend(figure, entries, loc="outside upper center", ncols=min(per_line, len(keys)))
    return figure


def _title(panel: Panel, columns: int) -> str:
    """The panel's title and its number of segments, on as many lines as its width needs."""
    letters = 100 // max(columns, 2)
    *lines, last = textwrap.wrap(shown(panel.title), letters) or [""]
    count = f"(n = {len(panel.ids):,})"
    return "\n".join([*lines, last + (" " if len(last + count) < letters else "\n") + count])


def _draw_block(
    block: SubFigure, traces: Traces, panels: list[Panel], rows: int, columns: int
) -> None:
    grid = block.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    steps = traces.steps
    for index, (axes, panel) in enumerate(zip(grid, panels, strict=False)):
        alpha, width = (0.1, 1.1) if len(panel.profiles) > 2 else (0.22, 1.5)
        for one in panel.profiles:
            low, high = one.mean - one.sd, one.mean + one.sd
            axes.fill_between(steps, low, high, color=one.colour, alpha=alpha, linewidth=0)
            axes.plot(steps, one.mean, color=one.colour, linewidth=width)
        axes.set_title(_title(panel, columns), size=8.5 - columns // 3)
        axes.set(xlim=steps[[0, -1]], xticks=steps[::50])
        axes.tick_params(labelbottom=index + columns >= len(panels))
    for axes in grid[len(panels) :]:
        axes.remove()
    block.supxlabel(f"{traces.time_title}. Mean ± SD", size=8)
    block.supylabel(textwrap.fill(traces.axis_title, 36 * rows), size=8)
