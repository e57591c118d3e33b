"""The main components of a study's channels, and the frames of any recording in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from movelab.core import Floats, Ints, Mask
from movelab.kinematics.vectors import mean_of_known
from movelab.learning.finder.finder_types import Source
from movelab.learning.finder.frames.frame_channels import Channels, channels_of, links_of
from movelab.learning.finder.frames.point_set import PointSet, Seen, frame_count
from movelab.learning.graph.components import principal_axes

# The kinds of channels that are reduced together, and to how many components.
_POSTURE_GROUPS = ((("places",), 16), (("directions", "distances"), 20), (("nearness",), 6))
_MOVEMENT_GROUPS = (
    (("velocities",), 16),
    (("turning", "stretching"), 12),
    (("approaching",), 4),
    (("speeds",), 8),
    (("thing_velocities",), 6),
    (("thing_speeds",), 3),
)
# 0 would keep each component's variance, and 0.5 would make all equal.
_WHITENING = 0.15
# A marker that jumps across the room must not swamp a frame.
_LARGEST_VALUE = 8.0

_PART_FRAMES = 4000
# The heading of a body without a trunk looks this far.
_MARGIN_SECONDS = 10
_SAMPLES, _SAMPLE_FRAMES = 60, 200


@dataclass(frozen=True)
class Describer:
    """Turns a recording into (frames, components) at `rate`, with values that spread by about 1.

    Attributes:
        rate: Frames a second.
        links: (links, 2) the pairs of points whose direction is a channel.
        mean: (channels,) of all kinds of channels, end to end.
        axes: (channels, components).
        posture: (components,) which describe the posture, and not the movement.
    """

    rate: float
    points: PointSet
    links: Ints
    mean: Floats
    axes: Floats
    posture: Mask

    @classmethod
    def fit(cls, sources: Sequence[Source], rate: float) -> Self:
        """Return the describer that suits these recordings."""
        points = PointSet.of(sources)
        seen = [points.follow(source, rate, frames) for source, frames in _samples(sources, rate)]
        points = points.fitted(seen)
        links = links_of(points)
        parts = [channels_of(points.completed(one), links, rate) for one in seen]
        owners = np.repeat(Channels._fields, [len(kind) for kind in parts[0]])
        values = np.hstack([np.vstack(part) for part in parts]).T
        mean = np.nan_to_num(mean_of_known(values)).astype(np.float32)
        values = np.nan_to_num(values - mean)
        variances = values.var(axis=0)
        # Each kind counts the same within its group.
        scales = np.array([variances[owners == one].sum() + 1e-8 for one in owners]) ** -0.5
        blocks, posture = [], []
        for group in (*_POSTURE_GROUPS, *_MOVEMENT_GROUPS):
            own = np.isin(owners, group[0]) & (variances > 0)
            if own.any():
                axes = _main_axes(values[:, own] * scales[own], group[1])
                blocks.append(np.zeros((len(owners), axes.shape[1])))
                blocks[-1][own] = axes * scales[own, None]
                posture += [group in _POSTURE_GROUPS] * axes.shape[1]
        if not blocks:  # Nothing ever moves.
            blocks, posture = [np.zeros((len(owners), 1))], [True]
        axes = np.hstack(blocks) * np.sqrt(len(posture) / len(blocks))
        return cls(rate, points, links, mean, axes.astype(np.float32), np.array(posture))

    def describe(self, source: Source, frames: range | None = None) -> Floats:
        """Return (frames, components) float32 for some frames of a recording, by default all."""
        count, margin = frame_count(source.recording, self.rate), int(_MARGIN_SECONDS * self.rate)
        frames = range(count) if frames is None else frames
        parts = []
        for start in frames[::_PART_FRAMES]:
            stop = min(start + _PART_FRAMES, frames.stop)
            wider = range(max(start - margin, 0), min(stop + margin, count))
            seen = self.points.completed(self.points.follow(source, self.rate, wider))
            parts.append(self._components(seen)[start - wider.start : stop - wider.start])
        return np.vstack(parts)

    def of_nothing(self) -> Floats:
        """Return a few frames of a body whose points are all missing."""
        counts = len(self.points.keys), len(self.points.things), 2
        body, things, hands = (np.full((count, 3, 8), np.nan, np.float32) for count in counts)
        seen = Seen(body, things, hands, np.zeros((3, 8)), np.zeros((3, 3, 8)))
        return self._components(self.points.completed(seen))

    def _components(self, seen: Seen) -> Floats:
        values = np.vstack(channels_of(seen, self.links, self.rate), dtype=np.float32).T
        values -= self.mean
        values[~np.isfinite(values)] = 0
        components: Floats = (values @ self.axes).clip(-_LARGEST_VALUE, _LARGEST_VALUE)
        return components


def _samples(sources: Sequence[Source], rate: float) -> list[tuple[Source, range]]:
    """Return short stretches from all over the study."""
    counts = np.array([frame_count(source.recording, rate) for source in sources])
    ends = counts.cumsum()
    middles = ((np.arange(_SAMPLES) + 0.5) / _SAMPLES * ends[-1]).astype(int)
    owners = np.searchsorted(ends, middles, side="right")
    starts = (middles - (ends - counts)[owners]) // _SAMPLE_FRAMES * _SAMPLE_FRAMES
    starts = np.minimum(starts, (counts[owners] - _SAMPLE_FRAMES).clip(0))
    return [
        (sources[owner], range(start, min(start + _SAMPLE_FRAMES, counts[owner])))
        for owner, start in sorted(set(zip(owners.tolist(), starts.tolist(), strict=True)))
    ]


def _main_axes(values: Floats, most: int) -> Floats:
    """Return (channels, up to `most`) axes for centred values. The variances add up to 1."""
    # Frames far out are mostly tracking faults, which must not choose the components.
    sizes = np.linalg.norm(values, axis=1, keepdims=True)
    values = values / np.maximum(sizes / (3 * np.quantile(sizes, 0.9) + 1e-9), 1)
    axes, _ = principal_axes(values, min(most, *values.shape))
    variances = (values @ axes).var(axis=0)
    gains = (variances + 1e-3 * variances[0] + 1e-12) ** -_WHITENING
    scaled: Floats = axes * gains / np.sqrt(variances @ gains**2 + 1e-9)
    return scaled
