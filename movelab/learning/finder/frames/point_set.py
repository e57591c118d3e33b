"""The points that describe a study, as seen from the body's own place and heading."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from movelab.core import Floats, Mask, MovelabError, Recording
from movelab.kinematics import ROLES, bridged, pose
from movelab.kinematics.body.point_names import SIDES, places_of
from movelab.kinematics.body.roles import Points, hand_points
from movelab.kinematics.body.vocabulary import words_of
from movelab.kinematics.features.details import object_points
from movelab.kinematics.vectors import frame_from, mean_of_known
from movelab.learning.descriptions import excerpt_of
from movelab.learning.finder.finder_types import Source

# A point is used if this share of the recordings has it. In the others it is estimated.
_LEAST_PRESENCE = 0.8
_HEADING_SECONDS = 1.1
# A missing point is lost if the others cannot place it within this many metres.
_LARGEST_ERROR = 0.06


class Seen(NamedTuple):
    """Points over time. NaN where a point is never seen.

    Time is the last axis, because NumPy is several times quicker along a long one.

    Attributes:
        body: (points, 3, frames) in metres from the body's place: right, forward and up.
        things: (things, 3, frames) likewise, for objects and for the hands of other people.
        hands: (2, 3, frames) likewise, for the left and the right hand.
        origin: (3, frames) the body's place in the lab.
        heading: (3, 3, frames) whose columns are right, forward and up in the lab.
    """

    body: Floats
    things: Floats
    hands: Floats
    origin: Floats
    heading: Floats


@dataclass(frozen=True)
class PointSet:
    """The points that nearly all recordings of a study have. Each has a key that names nobody.

    Attributes:
        keys: The `used` points of the body, and then roles, from which those can be estimated.
        things: The keys of objects and of other people's hands.
        mean: (keys * 3,) the usual place of each, in metres.
        covariance: (keys * 3, keys * 3) how their places vary together.
    """

    keys: list[str]
    used: int
    things: list[str]
    mean: Floats
    covariance: Floats

    @classmethod
    def of(cls, sources: Sequence[Source]) -> Self:
        """Return the set for these recordings. It cannot estimate points until it is `fitted`."""
        own = [_body_points(source) for source in sources]
        common = _common(own)
        named, roles = [k for k in common if k not in ROLES], [k for k in common if k in ROLES]
        usual = np.median([len(points.keys() - set(ROLES)) for points in own])
        # Where marker sets differ, the roles are all that the recordings share.
        used = named if 2 * len(named) > usual or not roles else roles
        used = used or sorted(own[0].keys() - set(ROLES))
        keys = [*used, *(role for role in roles if role not in used)]
        things = _common([_things(source) for source in sources])
        return cls(keys, len(used), things, np.zeros(0), np.zeros((0, 0)))

    def fitted(self, samples: Sequence[Seen]) -> Self:
        """Return the set with the mean and covariance of these results of `follow`."""
        places = np.dstack([one.body for one in samples]).reshape(3 * len(self.keys), -1).T
        mean = np.nan_to_num(mean_of_known(places))
        centred = np.nan_to_num(places - mean)
        return replace(self, mean=mean, covariance=centred.T @ centred / len(centred))

    def follow(self, source: Source, rate: float, frames: range) -> Seen:
        """Return the points of all `keys` in these frames, which are counted at `rate` in Hz."""
        from scipy.ndimage import uniform_filter1d

        part = _resampled(source.recording, rate, frames)
        posed, up = pose(part, source.body), np.array(source.body.up, np.float32)
        right = np.nan_to_num(posed.axes[:, :, 0])
        right = uniform_filter1d(right, int(_HEADING_SECONDS * rate) | 1, axis=0, mode="nearest")
        heading = _time_last(frame_from(right, up))
        # Height stays in, so that sitting differs from standing.
        origin = np.nan_to_num(bridged(posed.origin))
        origin = _time_last(origin - np.outer(origin @ up - _usual_height(source), up))
        positions = _time_last(bridged(part.positions))
        named = zip(part.point_names, positions, strict=True)
        seen = {name: one for name, one in named if np.isfinite(one[0, 0])}

        def local(groups: Sequence[Points]) -> Floats:
            places = np.full((len(groups), 3, part.frames), np.nan, np.float32)
            for place, names in zip(places, groups, strict=True):
                if some := [seen[name] for name in names if name in seen]:
                    place[:] = np.mean(some, axis=0) - origin
            return turned(places, heading)

        own, things = _body_points(source), _things(source)
        return Seen(
            local([own.get(key, ()) for key in self.keys]),
            local([things.get(key, ()) for key in self.things]),
            local([own.get(f"{side}_hand", ()) for side in SIDES]),
            origin,
            heading,
        )

    def completed(self, seen: Seen) -> Seen:
        """Return the `used` points alone. Those that are never seen are estimated from the rest."""
        body = seen.body[: self.used]
        if not np.isnan(body[..., 0]).any():
            return seen._replace(body=body)
        places = seen.body.reshape(len(self.mean), -1).T
        known = np.isfinite(places[0])
        estimate = (places[:, known] - self.mean[known]) @ self._regression(known) + self.mean
        estimate = _time_last(estimate).reshape(seen.body.shape)[: self.used]
        return seen._replace(body=np.where(np.isnan(body), estimate, body))

    def suits(self, sources: Sequence[Source]) -> bool:
        """Whether these recordings would lead to the same choice of points."""
        chosen = PointSet.of(sources)
        return (chosen.keys, chosen.things) == (self.keys, self.things)

    def movement(self, source: Source, rate: float, frames: range) -> Floats:
        """Return (used,) each point's share of the movement in these frames."""
        spreads = self.completed(self.follow(source, rate, frames)).body.var(axis=2).sum(axis=1)
        shares: Floats = spreads / (spreads.sum() + 1e-9)
        return shares

    def check(self, source: Source, movements: Floats) -> None:
        """Raise `MovelabError` if a recording lacks the points that make most of a movement.

        `movements` is (n, used), with rows from `movement`.
        """
        own = _body_points(source)
        known = np.repeat([key in own for key in self.keys], 3)
        spread = np.diag(self.covariance)
        left = spread - (self.covariance[known] * self._regression(known)).sum(axis=0)
        errors, spreads = (
            np.sqrt(one.reshape(-1, 3).sum(axis=1).clip(0)) for one in (left, spread)
        )
        lost = ~known[::3] & (errors > np.minimum(_LARGEST_ERROR, spreads / 2))
        if (movements @ lost[: self.used] > 0.5).any():
            lacking = [
                self.keys[n] for n in np.argsort(-errors) if lost[n] and self.keys[n] in ROLES
            ]
            what = ", ".join(lacking[:4]).replace("_", " ") or "markers of the same names"
            raise MovelabError(
                f"The finder learned from points that this recording lacks: {what}. "
                "If they are there, correct the body."
            )

    def _regression(self, known: Mask) -> Floats:
        """Return (known, all) weights that estimate all coordinates from the known ones."""
        # Another marker set puts its points about 2 cm away.
        own = self.covariance[np.ix_(known, known)] + 0.02**2 * np.eye(known.sum())
        return np.linalg.solve(own, self.covariance[known])


def frame_count(recording: Recording, rate: float) -> int:
    """Return how many frames a recording has at `rate` in Hz. It is at least 2."""
    return max(round(recording.duration * rate), 2)


def turned(vectors: Floats, axes: Floats) -> Floats:
    """Return (n, 3, frames) vectors as seen from (3, 3, frames) axes, which are the columns."""
    result: Floats = np.einsum("naf,abf->nbf", vectors, axes)
    return result


def _time_last(values: Floats) -> Floats:
    return np.ascontiguousarray(np.moveaxis(values, 0, -1), np.float32)


def _body_points(source: Source) -> dict[str, Points]:
    """Return the recording's names for the key of each point and role of the body."""
    recording, body = source.recording, source.body
    roles = dict(body.roles_in(recording))
    roles |= {f"{side}_hand": hand for side in SIDES if (hand := hand_points(roles, side))}
    present = set(recording.point_names)
    names = [name for name in body.points if name in present] or recording.point_names
    return _by_key(source, names, with_owner=False) | roles


def _things(source: Source) -> dict[str, Points]:
    """Return the recording's names for the key of each object and of another person's hands."""
    recording = source.recording
    people = {name for body in (source.body, *source.others) for name in body.points}
    objects = object_points(
        places_of(tuple(recording.point_names)), source.body.roles_in(recording)
    )
    things = _by_key(source, [name for name in objects if name not in people], with_owner=True)
    for other in source.others[:1]:
        roles = other.roles_in(recording)
        things |= {f"other {side}": hand for side in SIDES if (hand := hand_points(roles, side))}
    return things


def _by_key(source: Source, names: Sequence[str], with_owner: bool) -> dict[str, Points]:
    places, person = places_of(tuple(source.recording.point_names)), words_of(source.person or "")
    keyed: dict[str, Points] = {}
    for name in sorted(names):
        words = [*words_of(places[name].owner) * with_owner, *places[name].words]
        text = " ".join(words).replace(" ".join(person), "").strip() if person else " ".join(words)
        # A point may be named after a person, and keys are saved in models that are passed on.
        while (key := hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]) in keyed:
            text += "'"
        keyed[key] = (name,)
    return keyed


def _common(groups: Sequence[dict[str, Points]]) -> list[str]:
    counts = Counter(key for group in groups for key in group)
    return sorted(key for key, count in counts.items() if count >= _LEAST_PRESENCE * len(groups))


def _resampled(recording: Recording, rate: float, frames: range) -> Recording:
    """Return these frames as a recording at `rate`. Rows are averaged, then interpolated."""
    ratio = recording.rate / rate
    size = min(max(int(ratio), 1), recording.frames)
    first = min(max(int((frames.start - 1) * ratio) // size, 0), recording.frames // size - 1)
    last = min(int((frames.stop + 1) * ratio) // size + 1, recording.frames // size)
    rows = excerpt_of(recording, slice(first * size, last * size, 1))
    means = rows.positions.reshape(-1, size, *rows.positions.shape[1:]).mean(axis=1)
    places = ((np.array(frames) + 0.5) * ratio / size - 0.5 - first).clip(0, len(means) - 1)
    before = places.astype(int)
    positions = means[before]
    if (shares := (places - before).astype(np.float32)).any():
        after = means[np.minimum(before + 1, len(means) - 1)]
        positions += shares[:, None, None] * (after - positions)
    return Recording(
        positions,
        recording.point_names,
        rate,
        orientations={name: turns[before * size] for name, turns in rows.orientations.items()},
        unmeasured=recording.unmeasured,
        gaps_filled=recording.gaps_filled,
    )


def _usual_height(source: Source) -> float:
    """Return the height in metres at which the body's points usually are."""
    recording, body = source.recording, source.body
    sample = recording.positions[:: max(recording.frames // 200, 1)]
    own = np.isin(recording.point_names, body.points or recording.point_names)
    heights = mean_of_known(sample[:, own] @ np.array(body.up), axis=1)
    return float(np.median(seen)) if len(seen := heights[np.isfinite(heights)]) else 0.0
