"""The figures of an evaluation, drawn with matplotlib and no window."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.learning.evaluation.report.report_style import (
    SYMBOLS,
    WIDTH,
    legend,
    look,
    new_figure,
    shown,
    styled,
)
from movelab.learning.evaluation.results import Evaluation, Score

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_IN_LEGEND = 60
MOST_COUNTED_CLASSES = 40
"""With more classes, the cells of a confusion matrix are too small for their counts."""


def drawings(evaluation: Evaluation) -> dict[str, Callable[[], Figure]]:
    """Return by name what draws each figure that has results. Call it inside `styled`."""
    possible = [
        ("finding", _finding, evaluation.finding),
        ("learning_curves", _learning_curves, evaluation.curves),
        ("new_person", _new_person, evaluation.by_person),
        ("parameters", _parameters, evaluation.sweeps),
        ("map", _map, evaluation.map),
    ]
    found = {name: partial(draw, evaluation) for name, draw, has in possible if has}
    matrices = {f"confusion_{n}": partial(_confusion, evaluation, n) for n in evaluation.confusion}
    return {**found, **matrices}


def render_figures(evaluation: Evaluation, dark: bool = False) -> dict[str, bytes]:
    """Return the window's figures by title, as PNGs. It has its own confusion matrix."""
    with styled(dark):
        figures = drawings(replace(evaluation, confusion={})).items()
        return {n.replace("_", " ").capitalize(): saved(draw(), "png", 200) for n, draw in figures}


def saved(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """Return a figure as the bytes of a png, pdf or svg file."""
    file = BytesIO()
    figure.savefig(file, format=kind, dpi=dpi)
    return file.getvalue()


def _finding(evaluation: Evaluation) -> Figure:
    figure = new_figure(3.3)
    axes, scores = figure.subplots(), evaluation.finding.values()
    right = [100 - 100 * one.wrong / one.found if one.found else np.nan for one in scores]
    found = [100 - 100 * one.missed / one.marked if one.marked else np.nan for one in scores]
    across, names = np.arange(len(scores)), [shown(name) for name in evaluation.finding]
    entries = [
        (axes.plot(across - 0.1, found, "o", clip_on=False)[0], "Marks that were found"),
        (axes.plot(across + 0.1, right, "s", clip_on=False)[0], "Finds that were right"),
    ]
    legend(figure, entries, loc="outside upper center", ncols=2)
    axes.set_xticks(across, names, rotation=90 * (len("  ".join(names)) > 90))
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(0, 100), xlabel="Left out", ylabel="%")
    return figure


def _learning_curves(evaluation: Evaluation) -> Figure:
    figure = new_figure(3.3)
    axes = figure.subplots()
    _curves(figure, axes, evaluation, evaluation.curves)
    axes.set_xlabel("Labelled examples per class")
    _fit_percent(axes)
    return figure


def _new_person(evaluation: Evaluation) -> Figure:
    figure = new_figure(3.3)
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=(2, 3))
    _curves(figure, left, evaluation, evaluation.new_person)
    left.set_xlabel("Examples per class from each other person")
    people = list(next(iter(evaluation.by_person.values())))
    count = len(evaluation.by_person)
    for number, (name, scores) in enumerate(evaluation.by_person.items()):
        across = np.arange(len(people)) + 0.6 * (number - (count - 1) / 2) / count
        means, spreads = _accuracies({person: scores[person] for person in people})
        right.errorbar(across, means, spreads, linestyle="", elinewidth=0.8, **look(name))
    for border in range(1, len(people)):
        right.axvline(border - 0.5, color="grey", alpha=0.2, linewidth=0.6)
    names = [shown(person) for person in people]
    right.set_xticks(range(len(people)), names, rotation=90 * (len("  ".join(names)) > 56))
    size = max(next(iter(evaluation.new_person.values())))
    right.set(xlim=(-0.5, len(people) - 0.5), xlabel=f"Person left out, at {size} per class")
    _fit_percent(left)
    return figure


def _curves(
    figure: Figure, axes: Axes, evaluation: Evaluation, curves: Mapping[str, Mapping[int, Score]]
) -> None:
    entries = [(_curve(axes, name, curves[name]), evaluation.titles[name]) for name in curves]
    legend(figure, entries, loc="outside upper center", ncols=len(entries))


def _curve(axes: Axes, classifier: str, scores: Mapping[int, Score]) -> Artist:
    """Draw the mean accuracy with a band of one standard deviation, and return the line."""
    values, style = list(scores), look(classifier)
    means, spreads = _accuracies(scores)
    low, high = means - spreads, np.minimum(means + spreads, 100)
    axes.fill_between(values, low, high, color=style["color"], alpha=0.15, linewidth=0)
    axes.set_xticks(values)
    return axes.plot(values, means, **style)[0]


def _accuracies(scores: Mapping[int, Score] | Mapping[str, Score]) -> Floats:
    return np.array([(100 * s.accuracy, 100 * s.deviation) for s in scores.values()]).T


def _fit_percent(axes: Axes) -> None:
    """Let the y axis run from a round number to 100%. Call this after all is drawn."""
    lowest = np.clip(10 * (axes.get_ylim()[0] // 10), 0, 90)
    axes.set(ylabel="Test accuracy (%)", ylim=(lowest, 100 + (100 - lowest) / 40))


def _parameters(evaluation: Evaluation) -> Figure:
    from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

    sweeps = evaluation.sweeps
    figure = new_figure(5, max(WIDTH, 1.3 * len(sweeps)))
    grid = figure.subplots(3, len(sweeps), sharex="col", sharey="row", squeeze=False)
    for (top, middle, bottom), sweep in zip(grid.T, sweeps, strict=True):
        # Values stand at equal steps, since a grid may double from one to the next.
        scores = dict(enumerate(sweep.scores.values()))
        style = look(sweep.classifier)
        _curve(top, sweep.classifier, scores)
        top.set_title(evaluation.titles[sweep.classifier], fontsize=7.5)
        middle.plot([1000 * score.train_seconds for score in scores.values()], **style)
        bottom.plot([1000 * score.predict_seconds for score in scores.values()], **style)
        bottom.set_xticks(list(scores), [str(value) for value in sweep.scores])
        bottom.tick_params("x", labelsize=8 if len(scores) < 7 else 5.5)
        bottom.set(xlabel=sweep.title, xlim=(-0.5, len(scores) - 0.5))
    _fit_percent(grid[0, 0])
    for axes, title in zip(grid[1:, 0], ("Training (ms)", "Prediction (ms)"), strict=True):
        axes.set(yscale="log", ylabel=title)
        low, high = np.log10(axes.get_ylim())
        axes.set_ylim(10 ** np.floor(low), 10 ** np.ceil(high))
        axes.yaxis.set_major_locator(LogLocator(numticks=10))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    return figure


def _confusion(evaluation: Evaluation, classifier: str) -> Figure:
    place = {name: number for number, name in enumerate(evaluation.classes)}
    counts = np.zeros((len(place), len(place)), int)
    for (true, predicted), indices in evaluation.confusion[classifier].items():
        counts[place[true], place[predicted]] = len(indices)
    predicted_by = f"Predicted by {evaluation.titles[classifier]}"
    share = "Share of the true label (%)"
    return confusion_figure(evaluation.classes, counts, "True label", predicted_by, share)


def confusion_figure(
    names: Sequence[str], counts: Ints, rows_title: str, columns_title: str, share_title: str
) -> Figure:
    """Return a figure of a (names, names) matrix of counts, coloured by each row's shares."""
    from matplotlib import rcParams
    from matplotlib.colors import LinearSegmentedColormap

    names = [shown(name) for name in names]
    shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    size = min(8, 270 / len(names))
    margin = 0.6 + size / 130 * max(map(len, names))
    side = min(0.45 * len(names) + 0.8, WIDTH - 1 - margin)
    figure = new_figure(side + margin, side + margin + 1)
    axes = figure.subplots()
    paper = rcParams["axes.facecolor"]
    # The first step is large, so that a single error shows.
    colours = LinearSegmentedColormap.from_list(
        "", [(0, paper), (0.001, "#dcebf7"), (1, "#08519c")]
    )
    image = axes.imshow(np.where(counts, shares.clip(0.5), 0), colours, vmin=0, vmax=100)
    image.set_interpolation("none")
    figure.colorbar(image, label=share_title, shrink=0.6, aspect=30)
    if len(names) <= MOST_COUNTED_CLASSES:
        digits = min(size, 115 * side / len(names) / len(str(counts.max())))
        for row, column in np.argwhere(counts):
            ink = "white" if shares[row, column] > 55 else "black"
            text = str(counts[row, column])
            axes.text(column, row, text, color=ink, size=digits, ha="center", va="center")
    axes.set_xticks(range(len(names)), names, rotation=90, size=size)
    axes.set_yticks(range(len(names)), names, size=size)
    axes.set(xlabel=columns_title, ylabel=rows_title)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(True)
    axes.grid(False)
    return figure


def _map(evaluation: Evaluation) -> Figure:
    from matplotlib import colormaps, rcParams
    from matplotlib.colors import to_hex

    classes, points = evaluation.classes, evaluation.map
    palette = [colormaps["tab20"](i) for i in (*range(0, 20, 2), *range(1, 20, 2))]
    palette += [colormaps["tab20b"](i) for i in range(0, 20, 2)]
    colour = {name: to_hex(palette[number % len(palette)]) for number, name in enumerate(classes)}
    places = np.array([(point.x, point.y) for point in points])
    numbered = list(enumerate(classes[:MOST_IN_LEGEND], 1))
    figure = scatter_figure(
        places,
        [colour[point.label] for point in points],
        [point.person or "unnamed" for point in points],
        [*evaluation.people, "unnamed"],
        [(colour[name], f"{number}  {shown(name)}") for number, name in numbered],
    )
    # So many colours cannot be told apart, so each class's number stands at its most central point.
    plate = {"boxstyle": "round,pad=0.15", "facecolor": rcParams["axes.facecolor"], "alpha": 0.85}
    axes = figure.axes[0]
    for number, name in numbered:
        members = places[[point.label == name for point in points]][:200]
        if len(members):
            centre = members[np.abs(members[:, None] - members).sum(axis=(1, 2)).argmin()]
            box = {**plate, "edgecolor": colour[name], "linewidth": 0.8}
            axes.annotate(str(number), centre, (4, 4), textcoords="offset points", size=6, bbox=box)
    return figure


def scatter_figure(
    places: Floats,
    colours: Sequence[str],
    people: Sequence[str],
    order: Sequence[str],
    keys: Sequence[tuple[str, str]],
    in_front: Mask | bool = True,
) -> Figure:
    """Return a map of (points, 2) places, each with a colour, and a symbol for its person.

    `order` lists all people, and `keys` are the legend's (colour, name).
    """
    from matplotlib.lines import Line2D

    figure = new_figure(5.2)
    axes, fills, whose = figure.subplots(), np.array(colours), np.array(people)
    symbols = {name: SYMBOLS[n % len(SYMBOLS)] for n, name in enumerate(order) if name in whose}
    area = np.clip(11000 / len(places), 4, 30)
    for layer, (person, symbol) in product((False, True), symbols.items()):
        own = (whose == person) & (in_front == layer)
        axes.scatter(places[own, 0], places[own, 1], area, fills[own], marker=symbol, linewidths=0)
    axes.set_aspect("equal", "datalim")
    axes.set_axis_off()

    key = partial(Line2D, [], [], linestyle="", markersize=5)
    named = [(key(marker="o", color=colour), name) for colour, name in keys]
    columns = 1 + (len(named) - 1) // 32
    legend(figure, named, loc="outside right upper", ncols=columns, fontsize=8 - columns)
    if 1 < len(symbols) <= len(SYMBOLS):
        marks = [(key(marker=mark, color="grey"), shown(name)) for name, mark in symbols.items()]
        columns = max(2, 80 // (8 + max(len(name) for _, name in marks)))
        legend(figure, marks, loc="outside lower left", ncols=columns, fontsize=7)
    return figure
