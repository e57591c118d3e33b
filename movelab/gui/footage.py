"""A recording made ready for drawing, and the piece of it that a thumbnail plays."""

from dataclasses import dataclass, replace

import numpy as np

from movelab.core import Floats, Ints, Mask, ReadError, Recording
from movelab.kinematics import Body, driving_points, pose
from movelab.project import cache
from movelab.project.records import Span
from movelab.project.study import Study

_CLIP_FRAMES = 36
_TRUNK_METRES = 0.68
_STILL_METRES = 0.15


@dataclass(frozen=True, eq=False)
class Footage:
    """`positions` have their gaps filled, where `filled` says so. Points are given by index."""

    recording: Recording
    body: Body
    positions: Floats
    filled: Mask
    links: Ints
    drivers: list[int]

    @classmethod
    def of(cls, study: Study, recording: int, driver: str) -> "Footage":
        filled = cache.filled_mask(study.file(recording), study.sources[recording].content_hash)
        data, body = study.recording(recording), study.body(recording)
        return cls(data, body, data.positions, filled, np.empty(0, int), []).with_body(body, driver)

    def with_body(self, body: Body, driver: str = "hand") -> "Footage":
        index = {name: column for column, name in enumerate(self.recording.point_names)}
        links = np.array([(index[a], index[b]) for a, b in body.links], int).reshape(-1, 2)
        groups = driving_points(self.recording, body, driver)
        drivers = [index[body.hand if body.hand in group else group[0]] for group in groups]
        return replace(self, body=body, links=links, drivers=drivers)

    def facing(self, row: int) -> Floats:
        """Rows right, forward and up: level axes that face where the person does near that row."""
        data, up = self.recording, np.array(self.body.up)
        rows = slice(row, row + 8 * round(data.rate / 8 + 1), round(data.rate / 8 + 1))
        moment = replace(data, positions=self.positions[rows], orientations={}, rate=8)
        rights = pose(moment, self.body).axes[:, :, 0]
        candidates = [*rights[np.isfinite(rights).all(axis=1)][:1], *np.eye(3)]
        level = (axis - (axis @ up) * up for axis in candidates)
        right = next(axis for axis in level if np.linalg.norm(axis) > 0.3)
        right /= np.linalg.norm(right)
        return np.array([right, np.cross(up, right), up])

    def body_points(self) -> list[int]:
        """The points to frame: those of the person, not a far-off table."""
        names = self.recording.point_names
        own = {*self.drivers, *(names.index(n) for role in self.body.roles.values() for n in role)}
        if len(own) < 3:
            return list(range(len(names)))
        # One link further: the top of the head, the toes.
        return sorted(own.union(*(link for link in self.links.tolist() if own.intersection(link))))


@dataclass(frozen=True, eq=False)
class Clip:
    """A span as (frames, points, 3) on `facing` axes, from the trunk's place at its start."""

    positions: Floats
    links: Ints
    drivers: list[int]
    seconds: float

    @classmethod
    def of(cls, footage: Footage, span: Span) -> "Clip":
        rows = np.linspace(span.start, span.stop - 1, _CLIP_FRAMES).round().astype(int)
        positions, names = footage.positions[rows], footage.recording.point_names
        trunk = [names.index(name) for name in footage.body.roles.get("back", ())]
        origin = centre(positions[:3, trunk or footage.body_points()].reshape(-1, 3))
        turned = (positions - np.nan_to_num(origin)) @ footage.facing(span.start).T
        seconds = (span.stop - span.start) / footage.recording.rate
        # Legs that only stand would take most of a thumbnail.
        travel = np.linalg.norm(np.fmax.reduce(turned) - np.fmin.reduce(turned), axis=1)
        idle = (turned[0, :, 2] < -_TRUNK_METRES) & (travel < _STILL_METRES)
        links = footage.links[~idle[footage.links].any(axis=1)]
        return cls(turned, links, footage.drivers, seconds)


def centre(points: Floats) -> Floats:
    """The middle of the box around (..., points, 3), NaN where none is seen."""
    return np.asarray((np.fmin.reduce(points, axis=-2) + np.fmax.reduce(points, axis=-2)) / 2)


def clips(study: Study, spans: list[Span]) -> dict[int, Clip]:
    """By span id, for the spans whose recording is at hand."""
    made: dict[int, Clip] = {}
    footage: dict[int, Footage] = {}
    for span in spans:
        if span.recording not in footage:
            try:
                footage[span.recording] = Footage.of(
                    study, span.recording, study.tracks[span.track].driver
                )
            except ReadError:
                continue
        made[span.id] = Clip.of(footage[span.recording], span)
    return made
