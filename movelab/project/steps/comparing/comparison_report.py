"""A comparison as files: one self-contained page, figures for a paper, and CSV tables."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from movelab.core import Progress, silent
from movelab.learning.agreement.agreement_scores import RESAMPLES, Agreement
from movelab.learning.agreement.overlaps import FARTHEST_MATCH_MS
from movelab.learning.evaluation.report.report_figures import confusion_figure
from movelab.learning.evaluation.report.report_folder import Table, write_folder
from movelab.learning.evaluation.report.report_style import new_figure, shown
from movelab.project.editing.store import Store
from movelab.project.exports.export_measures import number_cell
from movelab.project.exports.protection import protected_folder
from movelab.project.steps.comparing.comparison import Comparison, two_decimals
from movelab.project.steps.comparing.comparison_template import BODY

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNLABELLED_NAME = "(no label)"
_MOST_LABELS_DRAWN = 40
_BARS_ON_A_SIDE = 25
_SEGMENTS = "first_segments", "second_segments"
_KAPPA, _F1, _WITHIN = ((n, f"{n}_low", f"{n}_high") for n in ("kappa", "f1", "borders_within"))


def save_comparison(
    store: Store, comparison: Comparison, folder: Path, overwrite: bool, progress: Progress = silent
) -> None:
    """Write report.html, each figure as PDF, SVG and PNG, and each table as CSV into a folder.

    Without `overwrite`, only the unchanged files of an earlier report are replaced.
    """
    figures = {}
    if comparison.by_hand.confusion.any():
        figures["confusion"] = partial(_draw_confusion, comparison)
    if comparison.by_hand.borders["both"].borders:
        figures["borders"] = partial(_draw_borders, comparison)
    makers = _overall, _labels, _recordings, _confusion, _borders, _disagreements
    tables = {make.__name__[1:]: make(comparison) for make in makers}
    with protected_folder(store.study, folder, store, overwrite) as stage:
        write_folder(
            stage,
            BODY,
            {name: (header, map(_cells, rows)) for name, (header, rows) in tables.items()},
            figures,
            progress,
            title="Agreement of two annotators",
            c=comparison,
            sets=_sets(comparison),
            recordings=tables["recordings"][1],
            resamples=RESAMPLES,
            farthest=FARTHEST_MATCH_MS,
            score=two_decimals,
            whole=_whole,
        )


def _cells(row: Sequence[object]) -> list[object]:
    return [number_cell(cell) if isinstance(cell, float) else cell for cell in row]


def _whole(value: float) -> str:
    return "–" if math.isnan(value) else f"{round(value):,}".replace("-", "−")


def _sets(comparison: Comparison) -> list[tuple[str, int, Agreement]]:
    """Each set of labels that was scored, with its number of recordings."""
    sets = [("chosen by hand", len(comparison.by_hand_recordings), comparison.by_hand)]
    if comparison.with_accepted is not None:
        sets += [("with accepted suggestions", len(comparison.annotated), comparison.with_accepted)]
    return sets


def _overall(comparison: Comparison) -> Table:
    what = "labels", "first", "second", "recordings", "frames", *_SEGMENTS, "matched"
    return (*what, "same_frames", "tolerance_ms", *_KAPPA, *_F1, *_WITHIN), [
        (
            *(name, *comparison.annotators, recordings, int(one.confusion.sum()), *one.segments),
            *(len(one.matches.labels), one.same_frames, comparison.tolerance_ms),
            *(*one.kappa, *one.f1, *one.borders["both"].within),
        )
        for name, recordings, one in _sets(comparison)
    ]


def _labels(comparison: Comparison) -> Table:
    return ("label", *_SEGMENTS, "matched", *_KAPPA, *_F1), [
        (name, one.first_segments, one.second_segments, one.matched, *one.kappa, *one.f1)
        for name, one in zip(comparison.labels, comparison.by_hand.by_label, strict=True)
    ]


def _recordings(comparison: Comparison) -> Table:
    scored = comparison.by_hand_recordings, comparison.by_hand.by_recording.tolist()
    scores, rows = dict(zip(*scored, strict=True)), []
    for name, (_, _, first, second) in comparison.annotated.items():
        counts = len(first.starts), len(second.starts), len(comparison.disagreements[name])
        rows.append((name, comparison.people[name], *counts, *scores.get(name, [math.nan] * 2)))
    return ("recording", "subject", *_SEGMENTS, "disagreements", "kappa", "f1"), rows


def _confusion(comparison: Comparison) -> Table:
    names = [UNLABELLED_NAME, *comparison.labels]
    corner = "frames of {} (rows) and {} (columns)".format(*comparison.annotators)
    rows = zip(names, comparison.by_hand.confusion.tolist(), strict=True)
    return (corner, *names), [(name, *counts) for name, counts in rows]


def _borders(comparison: Comparison) -> Table:
    matches = zip(*(column.tolist() for column in comparison.by_hand.matches), strict=True)
    return ("recording", "start_frame", "label", "start_difference_ms", "stop_difference_ms"), [
        (comparison.by_hand_recordings[recording], start, comparison.labels[label - 1], *both)
        for recording, start, label, both in matches
    ]


def _disagreements(comparison: Comparison) -> Table:
    def named(labels: Iterable[int]) -> str:
        return " | ".join(comparison.labels[label - 1] for label in labels)

    rows = []
    for name, (_, rate, first, second) in comparison.annotated.items():
        for start, stop, kind, ones, others in comparison.disagreements[name]:
            labels = named(first.labels[ones]), named(second.labels[others])
            rows.append((name, start / rate, stop / rate, kind, *labels))
    return ("recording", "start_s", "stop_s", "kind", "first_labels", "second_labels"), rows


def _draw_confusion(comparison: Comparison) -> Figure:
    counts, names = comparison.by_hand.confusion, [UNLABELLED_NAME, *comparison.labels]
    frames = counts.sum(axis=0) + counts.sum(axis=1)
    longest = np.sort(np.argsort(-frames)[: min(np.count_nonzero(frames), _MOST_LABELS_DRAWN)])
    drawn = [names[index] for index in longest], counts[np.ix_(longest, longest)]
    first, second = map(shown, comparison.annotators)
    return confusion_figure(*drawn, first, second, "Share of the row's frames (%)")


def _draw_borders(comparison: Comparison) -> Figure:
    differences, tolerance = comparison.by_hand.matches.differences_ms, comparison.tolerance_ms
    # A bar is a whole number of frames wide. Otherwise some bars would hold more values.
    frame = 1000 / min(recording.rate for recording in comparison.annotated.values())
    reach = max(np.nanpercentile(np.abs(differences), 99), 1.5 * tolerance, 3 * frame)
    width = frame * (2 * math.floor(reach / _BARS_ON_A_SIDE / frame / 2) + 1)
    bars = math.ceil(reach / width)
    edges = width * (np.arange(-bars, bars + 2) - 0.5)
    figure = new_figure(2.4)
    titles = ("Events",) if comparison.of_events else ("Starts", "Stops")
    (panels,) = figure.subplots(1, len(titles), sharex=True, sharey=True, squeeze=False)
    for axes, values, title in zip(panels, differences.T, titles, strict=False):
        counts, _ = np.histogram(values[~np.isnan(values)].clip(edges[0], edges[-1]), edges)
        axes.axvspan(-tolerance, tolerance, color="#dcebf7", linewidth=0, zorder=0)
        axes.stairs(counts, edges, fill=True, color="#0072b2")
        axes.set(title=title, xlim=(edges[0], edges[-1]))
        axes.yaxis.get_major_locator().set_params(integer=True)
    first, second = map(shown, comparison.annotators)
    figure.supxlabel(f"{second} minus {first} (ms). Shaded: within {tolerance:g} ms", size=8)
    panels[0].set_ylabel("Events" if comparison.of_events else "Borders")
    return figure
