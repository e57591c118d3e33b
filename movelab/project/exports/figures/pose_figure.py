"""The person as a stick figure in 3D, for scripts. The window saves its own 3D view."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from movelab.core import ExportError, Floats, Ints, Progress, Recording
from movelab.kinematics import Body, driving_points, pose, trajectory
from movelab.learning.evaluation.report.report_style import WIDTH, new_figure
from movelab.project.editing.study import Study
from movelab.project.exports.export_measures import number_cell
from movelab.project.exports.figures.print_figure import FigureRequest, PrintFigure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POSES = 4
_INK = "#1c2128"
_YAW, _PITCH = np.radians([50, 14])


def pose_figure(study: Study, request: FigureRequest, progress: Progress) -> PrintFigure:
    """Return the pose at `start_s`. With `stop_s`, there are four poses and the driver's path."""
    stored, start, stop = request.chosen_part(study)
    stop = start + 1 if request.stop_s is None else stop
    track = study.track_named(request.track)
    recording, body = study.load(stored.id), study.body(stored.id, track.id)
    rows = np.unique(np.linspace(start, stop - 1, _POSES).round().astype(int))
    index = {name: column for column, name in enumerate(recording.point_names)}
    links = np.array([(index[a], index[b]) for a, b in body.links], int).reshape(-1, 2)
    shown = np.unique(links) if len(links) else np.arange(len(index))
    positions = recording.positions[rows].astype(float)
    if np.isnan(positions[:, shown]).all():
        raise ExportError(f"No point was seen at {start / stored.rate:g} s. Choose another time.")
    view = _view(replace(recording, positions=positions, orientations={}), body)
    groups = driving_points(recording, body, track.driver)
    paths = [trajectory(recording, group)[start:stop] @ view for group in groups]
    numbers = (
        (row / stored.rate, name, *map(number_cell, place))
        for row, places in zip(rows.tolist(), positions, strict=True)
        for name, place in zip(index, places, strict=True)
    )
    figure = _draw(positions @ view, links, shown, np.array(paths), rows, stored.rate)
    return PrintFigure(figure, {"": (("time_s", "point", "x_m", "y_m", "z_m"), numbers)})


def _view(poses: Recording, body: Body) -> Floats:
    """(3, 2): from the lab to the page, for an observer in front of the person and to the right."""
    up = np.array(body.up)
    candidates = np.vstack([pose(poses, body).axes[:, :, 0], np.eye(3)])
    level = candidates - np.outer(candidates @ up, up)
    right = level[np.linalg.norm(level, axis=1) > 0.3][0]
    right /= np.linalg.norm(right)
    toward = np.sin(_YAW) * right + np.cos(_YAW) * np.cross(up, right)
    return np.column_stack([np.cross(up, toward), np.cos(_PITCH) * up - np.sin(_PITCH) * toward])


def _draw(
    poses: Floats, links: Ints, shown: Ints, paths: Floats, rows: Ints, rate: float
) -> Figure:
    """`poses` is (poses, points, 2) and `paths` is (groups, frames, 2), both on the page."""
    from matplotlib.collections import LineCollection

    own = poses[:, shown]
    lows, highs = np.fmin.reduce(own, axis=1), np.fmax.reduce(own, axis=1)
    width, height = np.fmax.reduce(highs - lows) + np.array([0.5, 0.1])
    scale = min(3.2 / height, WIDTH / width / len(poses))
    figure = new_figure(scale * height + 0.4, scale * width * len(poses))
    panels = figure.subplots(1, len(poses), squeeze=False)[0]
    middles = np.nan_to_num(lows + highs) / 2
    for axes, points, (x, y), row in zip(panels, poses, middles, rows, strict=True):
        axes.add_collection(LineCollection(list(points[links]), colors=_INK, linewidths=1.1))
        axes.plot(*points[shown].T, "o", color=_INK, markersize=2.2)
        for path in paths:
            axes.plot(*path[: row - rows[0] + 1].T, color="#d55e00")
        axes.set(xlim=(x - width / 2, x + width / 2), ylim=(y - height / 2, y + height / 2))
        axes.set(aspect="equal", title=f"{row / rate:.2f} s")
        axes.set_axis_off()
    return figure
