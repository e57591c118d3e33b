"""A part of one recording: all tracks of segments, its events, and curves on the same time axis."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from movelab.core import Event, Floats, Progress
from movelab.kinematics.curves import Curve
from movelab.learning.evaluation.report.report_style import legend, new_figure, shown
from movelab.project.editing.colours import next_colour
from movelab.project.editing.cuts import speed_curve
from movelab.project.editing.lanes import overlapping
from movelab.project.editing.study import Study
from movelab.project.exports.export_measures import number_cell
from movelab.project.exports.figures.print_figure import (
    NO_LABEL_COLOUR,
    TRACK_SPEED,
    FigureRequest,
    PrintFigure,
    axis_title,
)
from movelab.project.recordings.curve_access import load_curve
from movelab.project.storage.records import BLOCKS, Track

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NO_LABEL = "no label"
_MOST_IN_LEGEND = 40
_MOST_EVENTS = 8


class _Bar(NamedTuple):
    track: str
    start_s: float
    stop_s: float
    label: str
    colour: str


def timeline_figure(study: Study, request: FigureRequest, progress: Progress) -> PrintFigure:
    """Return the figure. Its numbers are the curves, and in a second table segments and events."""
    stored, start, stop = request.chosen_part(study)
    begin, end = start / stored.rate, stop / stored.rate
    track = study.track_named(request.track)
    curves = [_curve(study, stored.id, track, key) for key in request.curves or [TRACK_SPEED]]
    bars = list(_bars(study, request, stored.id, start, stop))
    events = [event for event in study.load(stored.id).events if begin <= event.time <= end]
    marks = [*(bar[:4] for bar in bars), *(("(events)", e.time, e.time, e.name) for e in events)]
    tables = {
        "": (("curve", "unit", "time_s", "value"), _samples(curves, begin, end)),
        "_segments": (("track", "start_s", "stop_s", "label"), marks),
    }
    return PrintFigure(_draw(bars, track.name, events, curves, begin, end), tables)


def _curve(study: Study, recording: int, track: Track, key: str) -> Curve:
    if key != TRACK_SPEED:
        return load_curve(study, recording, key, track.id)
    values = speed_curve(study, recording, track.driver, track.id)
    return Curve(key, "Speed", "m/s", study.recordings[recording].rate, values)


def _bars(study: Study, request: FigureRequest, key: int, start: int, stop: int) -> Iterator[_Bar]:
    """Yield what is labelled between two rows of a recording, and the blocks that move."""
    rate, colours = study.recordings[key].rate, dict[int, str]()
    for track in (study.tracks[one] for one in study.result_tracks):
        lane = study.lane(key, track.id)
        for segment in lane[overlapping(lane, start, stop)]:
            place = track.name, segment.start / rate, segment.stop / rate
            if label := study.labels.get(request.label_of(study, segment) or 0):
                # Labels of different tracks can have the same colour.
                taken = list(colours.values())
                free = next_colour(taken) if label.colour in taken else label.colour
                yield _Bar(*place, label.name, colours.setdefault(label.id, free))
            elif not segment.rest and (track.kind == BLOCKS or not segment.is_automatic):
                yield _Bar(*place, "", NO_LABEL_COLOUR)


def _part(curve: Curve, begin: float, end: float) -> tuple[Floats, Floats]:
    values = curve.between(begin, end)
    return (round(begin * curve.rate) + np.arange(len(values))) / curve.rate, values


def _samples(curves: list[Curve], begin: float, end: float) -> Iterator[Sequence[object]]:
    for curve in curves:
        times, values = _part(curve, begin, end)
        for time, value in zip(times.round(6).tolist(), values.tolist(), strict=True):
            yield curve.title, curve.unit, time, number_cell(value)


def _draw(
    bars: list[_Bar],
    shaded: str,
    events: list[Event],
    curves: list[Curve],
    begin: float,
    end: float,
) -> Figure:
    from matplotlib.patches import Patch

    tracks = list(dict.fromkeys(bar.track for bar in bars))
    keys: list[tuple[Artist, str]] = [
        (Patch(color=colour), shown(name or _NO_LABEL))
        for name, colour in dict.fromkeys(bar[3:] for bar in bars)
    ]
    names = sorted(name for name, _ in Counter(e.name for e in events).most_common(_MOST_EVENTS))
    lines = [*tracks, *names]
    heights = [0.17 * max(len(lines), 1), *[1.1] * len(curves)]
    figure = new_figure(sum(heights) + 0.8 + 0.04 * min(len(keys), _MOST_IN_LEGEND))
    top, *panels = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    for row, track in enumerate(tracks):
        own = [bar for bar in bars if bar.track == track]
        _draw_track(own, top, row, panels if track == shaded else [])
    for row, name in enumerate(names, len(tracks)):
        times = [event.time for event in events if event.name == name]
        top.vlines(times, row - 0.3, row + 0.3, color="#1c2128", linewidth=0.8)
    top.set_yticks(range(len(lines)), list(map(shown, lines)))
    top.set(xlim=(begin, end), ylim=(max(len(lines), 1) - 0.5, -0.5))
    top.tick_params(length=0)
    top.spines[:].set_visible(False)
    top.grid(False)
    for axes, curve in zip(panels, curves, strict=True):
        axes.plot(*_part(curve, begin, end), color="#1c2128", linewidth=0.8)
        axes.set_ylabel(textwrap.fill(axis_title(curve.title, curve.unit), 20))
    panels[-1].set_xlabel("Time (s)")
    figure.align_ylabels(panels)
    if keys := keys[:_MOST_IN_LEGEND]:
        columns = min(len(keys), max(2, 110 // (9 + max(len(name) for _, name in keys))))
        legend(figure, keys, loc="outside upper center", ncols=columns, handlelength=1)
    return figure


def _draw_track(bars: list[_Bar], top: Axes, row: int, shaded: list[Axes]) -> None:
    """Draw one track's events or segments in a row of `top`, and over the `shaded` panels."""
    _, starts, stops, _, colours = zip(*bars, strict=True)
    if starts[0] == stops[0]:
        top.vlines(starts, row - 0.4, row + 0.4, colours, linewidth=1.4)
        for axes in shaded:
            axes.vlines(starts, 0, 1, colours, linewidth=0.7, transform=axes.get_xaxis_transform())
        return
    places = [(bar.start_s, bar.stop_s - bar.start_s) for bar in bars]
    edge = 0.5 * (len(bars) < 150)
    top.broken_barh(places, (row - 0.4, 0.8), facecolors=colours, edgecolor="w", linewidth=edge)
    for axes in shaded:
        whole_height = axes.get_xaxis_transform()
        axes.vlines(starts + stops, 0, 1, "w", linewidth=2 * edge, transform=whole_height)
        axes.broken_barh(places, (0, 1), facecolors=colours, alpha=0.14, transform=whole_height)
