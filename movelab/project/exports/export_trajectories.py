"""Each label's movements as demonstrations, in the shapes that `movement_primitives` takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from movelab.core import ExportError, Floats, Progress, Recording, part_of
from movelab.formats.labels import write_csv
from movelab.formats.labels.file_names import file_stems
from movelab.formats.labels.listing import Item, Listing
from movelab.kinematics import DRIVERS, Body, Pose, driving_points, pose
from movelab.kinematics.body.roles import Points, hand_points
from movelab.kinematics.curves import CurveError, find_curve
from movelab.kinematics.vectors import dot, seen_from, unit
from movelab.project.exports.measured_points import MeasuredPoint, measured_points, points_in
from movelab.project.exports.selection import Selection, has_class
from movelab.project.recordings.curve_access import load_path
from movelab.project.storage.records import Track

INDEX = "trajectories.csv"
_HEADER = (
    *("file", "demo", "recording", "subject", "track", "start_frame", "stop_frame"),
    *("label", "origin", "note", "measured_role"),
    *("parent_track", "parent_label", "parent_start_frame", "part"),
)


class _Demo(NamedTuple):
    """One segment's movement, NaN where it is not known.

    `path` is (rows, 3 × groups) and `points` is (rows, chosen points, 3), both in metres.
    `orientations` is (rows, 4). `role` is the label's measured point, or "" if `path` has several.
    """

    listing: Listing
    item: Item
    role: str
    path: Floats
    points: Floats
    orientations: Floats


def write_trajectories(
    selection: Selection, folder: Path, progress: Progress, *, in_body: bool
) -> None:
    """Write one .npz for each label, and a table that says which segment is where.

    A segment with a gap in its path is only listed. A gap in a chosen point is NaN. An event
    has one step.
    """
    selection = selection.only(has_class)
    by_label: dict[tuple[str, str], list[_Demo]] = defaultdict(list)
    study, measured = selection.study, lru_cache(partial(measured_points, selection.study))
    for name in selection.points:
        _check_point(selection, name)
    for key, listing in selection.each(part_of(progress, 0, 0.8)):
        for track in map(study.track_named, dict.fromkeys(item.track for item in listing.items)):
            for demo in _demos(selection, key, track, measured(track.id), in_body):
                by_label[track.name, demo.item.label].append(demo)
    several = len({track for track, _ in by_label}) > 1
    stems = file_stems(f"{track} - {label}" if several else label for track, label in by_label)
    rows = []
    for index, (stem, demos) in enumerate(zip(stems, by_label.values(), strict=True)):
        progress(0.8 + 0.2 * index / len(stems), f"Writing {stem}")
        width = max(demo.path.shape[1] for demo in demos)
        usable: list[_Demo] = []
        for demo in demos:
            listing, item, reason = demo.listing, demo.item, _why_left_out(demo, width)
            place = (None, None) if reason else (f"{stem}.npz", len(usable))
            note = reason or _missing_points(demo, selection.points)
            parent = item.parent_track, item.parent_label, item.parent_start, item.part
            rows.append(
                (*place, listing.name, listing.subject, *item[:5], note, demo.role, *parent)
            )
            if not reason:
                usable.append(demo)
        if usable:
            arrays = _arrays(usable, selection.points)
            np.savez(folder / f"{stem}.npz", frame="body" if in_body else "lab", **arrays)
    write_csv(folder / INDEX, _HEADER, rows)


def check_leftovers(folder: Path, written: Sequence[Path]) -> None:
    """Raise ExportError if the folder holds labels of an earlier export, which would seem new."""
    if folder / INDEX in written and (folder / INDEX).exists():
        stale = sorted(path.name for path in set(folder.glob("[!.]*.npz")).difference(written))
        if stale:
            raise ExportError(
                f"{folder} holds an earlier export with other labels, such as {stale[0]}. "
                "Remove that export, or choose another folder."
            )


def _demos(
    selection: Selection, key: int, track: Track, measured: dict[str, MeasuredPoint], in_body: bool
) -> Iterator[_Demo]:
    """Yield those of one recording and track.

    A track that follows several parts keeps them all, unless a label's point was chosen.
    """
    study = selection.study
    recording, body = study.load(key), study.body(key, track.id)
    posture = pose(recording, body)
    listing = selection.listings[key]._replace(subject=study.person(key, track.id))
    is_there = study.followed_body(key, track.id) is not None
    several = track.driver in DRIVERS and len(DRIVERS[track.driver].parts) > 1

    @lru_cache
    def paths(groups: tuple[Points, ...]) -> tuple[Floats, Floats]:
        """(frames, groups, 3) smoothed centres, and (frames, 4) orientations."""
        found: Floats = np.empty((recording.frames, len(groups), 3))
        for index, group in enumerate(groups):
            found[:, index] = load_path(study, key, group)[0]
        if in_body:
            found = seen_from(posture.axes[:, None], found - posture.origin[:, None])
        return found, _hand_orientations(recording, body, posture, groups, in_body)

    @lru_cache
    def followed(label: str) -> tuple[str, tuple[Points, ...]]:
        if several and not measured[label].chosen:
            return "", driving_points(recording, body, track.driver) * is_there
        points = points_in(study, key, track.id, measured[label].name)
        return measured[label].name, (points,) * bool(points)

    chosen = paths(tuple(_named(recording, body, name) for name in selection.points))[0]
    for item in (item for item in listing.items if item.track == track.name):
        role, groups = followed(item.label)
        path, orientations = paths(groups)
        rows = slice(item.start, max(item.stop, item.start + 1))
        flat = path[rows].reshape(rows.stop - rows.start, -1)
        parts = (one.copy() for one in (flat, chosen[rows], orientations[rows]))
        yield _Demo(listing, item, role, *parts)


def _named(recording: Recording, body: Body, name: str) -> Points:
    """Return the points that a chosen name stands for: none where the recording lacks it."""
    with suppress(CurveError):
        return find_curve(recording, body, f"height:{name}").points
    return ()


def _check_point(selection: Selection, name: str) -> None:
    """Raise ExportError if no person of any recording has a chosen point."""
    study, first = selection.study, next(iter(selection.listings))
    for key in selection.listings:
        if any(_named(study.load(key), body, name) for body in study.bodies(key)):
            return
    try:
        find_curve(study.load(first), study.body(first), f"height:{name}")
    except CurveError as error:
        raise ExportError(str(error)) from error


def _hand_orientations(
    recording: Recording, body: Body, posture: Pose, groups: Sequence[Points], in_body: bool
) -> Floats:
    """(frames, 4) w, x, y, z of the driving hand. Its x points to the fingers, y to the thumb."""
    from scipy.spatial.transform import Rotation

    quaternions = np.full((recording.frames, 4), np.nan)
    roles = body.roles_in(recording)
    for side, directions in posture.hand_axes.items():
        if directions.shape[1] == 2 and tuple(groups) == (hand_points(roles, side),):
            fingers, thumb = directions.swapaxes(0, 1)
            axes = np.stack([fingers, thumb, np.cross(fingers, thumb)], axis=2)
            axes = axes if in_body else posture.axes @ axes
            if (known := np.linalg.det(np.nan_to_num(axes)) > 0.5).any():
                turns = Rotation.from_matrix(axes[known])
                quaternions[known] = turns.as_quat(True, scalar_first=True)
    return quaternions


def _why_left_out(demo: _Demo, width: int) -> str:
    if demo.item.stop - demo.item.start == 1:
        return "left out: one frame long"
    if not demo.path.shape[1]:
        return "left out: the measured point was not recorded"
    if demo.path.shape[1] < width:
        return "left out: one of the two hands was not recorded"
    return "left out: a gap too long to fill" if np.isnan(demo.path).any() else ""


def _missing_points(demo: _Demo, names: Sequence[str]) -> str:
    missing = [name for n, name in enumerate(names) if np.isnan(demo.points[:, n]).any()]
    return f"NaN in the points: {', '.join(missing)}" if missing else ""


def _arrays(demos: Sequence[_Demo], point_names: Sequence[str]) -> dict[str, Any]:
    steps = int(np.median([len(demo.path) for demo in demos]))
    durations = [(len(demo.path) - 1) / demo.listing.timing.rate for demo in demos]
    paths = np.array([_resampled(demo.path, steps) for demo in demos])
    arrays = {
        "T": np.outer(durations, np.linspace(0, 1, steps)),
        "Y": paths,
        "label": demos[0].item.label,
        "recording": [demo.listing.name for demo in demos],
        "subject": [demo.listing.subject for demo in demos],
        "start_frame": [demo.item.start for demo in demos],
        "origin": [demo.item.origin for demo in demos],
        "parent_label": [demo.item.parent_label for demo in demos],
        "part": [demo.item.part or 0 for demo in demos],
    }
    if point_names:
        arrays["points"] = [_resampled(demo.points, steps) for demo in demos]
        arrays["point_names"] = list(point_names)
    quaternions = np.array([_resampled(_unflipped(demo.orientations), steps) for demo in demos])
    quaternions[np.isnan(quaternions).any(axis=(1, 2))] = np.nan
    if len(known := quaternions[~np.isnan(quaternions[:, 0, 0])]):
        # Demonstrations can be averaged only if they agree on the quaternion's sign.
        quaternions *= np.where(quaternions[:, 0] @ known[0, 0] < 0, -1, 1)[:, None, None]
        arrays["pose"] = np.concatenate([paths, unit(quaternions)], axis=2)
    return arrays


def _unflipped(quaternions: Floats) -> Floats:
    """Return (rows, 4) quaternions without changes of sign from one row to the next."""
    flips = np.cumsum(dot(quaternions[1:], quaternions[:-1]) < 0) % 2
    return np.concatenate([quaternions[:1], quaternions[1:] * (1 - 2 * flips[:, None])])


def _resampled(values: Floats, steps: int) -> Floats:
    """Return (steps, ...) from (rows, ...), by straight lines between the rows."""
    place = np.linspace(0, len(values) - 1, steps)
    before, after = values[np.floor(place).astype(int)], values[np.ceil(place).astype(int)]
    return np.asarray(before + ((after - before).T * (place % 1)).T)
