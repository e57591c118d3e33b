"""What the finder is given in a trial, and what it should find."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.data_sets import DataSet
from movelab.core import Recording, Segment
from movelab.kinematics import fill_gaps, find_body
from movelab.learning.finder.finder_types import Marks, Source, Stretch

JOINED_PEOPLE, JOINED_REPEATS = 8, 3


class Trial(NamedTuple):
    """The sources, and for each one its marks and the actions that are left to find."""

    column: str
    sources: list[Source]
    marks: list[Marks]
    truth: list[list[Stretch]]


def uncut(data: DataSet) -> DataSet:
    """Return the set as it is, or with each person's single movements joined in random order.

    Only half of a joined set's classes count as actions. The others are to be left alone.
    """
    if len(data.pairs) > len(data.recordings):
        return data
    rng = np.random.default_rng(1)
    names = sorted(set(data.labels))
    wanted = set(rng.permutation(names)[: len(names) // 2])
    takes = defaultdict(lambda: defaultdict(list))
    for (recording, _), label in zip(data.pairs, data.labels, strict=True):
        takes[recording.subject][label].append(recording)
    recordings, pairs, labels = [], [], []
    for person, by_label in list(takes.items())[:JOINED_PEOPLE]:
        own = [(one, label) for label, all_ in by_label.items() for one in all_[:JOINED_REPEATS]]
        parts, segments = [], []
        for one, label in (own[place] for place in rng.permutation(len(own))):
            positions = one.positions.astype(np.float32)
            if parts:
                last = parts[-1][-1]
                if len(last) > 2:  # A whole body carries on where it stood.
                    positions[..., :2] += np.nanmean(last - positions[0], axis=0)[:2]
                farthest = np.nanmax(np.linalg.norm(positions[0] - last, axis=1))
                rows = int(one.rate * (rng.uniform(0.1, 1) + farthest))
                blend = (1 - np.cos(np.linspace(0, np.pi, rows)))[:, None, None] / 2
                parts.append(last + blend * (positions[0] - last))
            start = sum(map(len, parts))
            parts.append(positions)
            if label in wanted:
                segments.append(Segment(start, start + one.frames))
                labels.append(label)
        recordings.append(Recording(np.vstack(parts), one.point_names, one.rate, subject=person))
        pairs += [(recordings[-1], segment) for segment in segments]
    return DataSet(data.name, data.group, recordings, pairs, labels)


def sources_of(data: DataSet) -> list[Source]:
    """Return the recordings with their gaps filled and one vertical axis, as in a project."""
    bodies = [find_body(recording) for recording in data.recordings]
    ups = [body.up for body in bodies]
    return [
        Source(
            replace(one, positions=fill_gaps(one), gaps_filled=True),
            replace(body, up=max(ups, key=ups.count)),
            one.subject,
        )
        for one, body in zip(data.recordings, bodies, strict=True)
    ]


def trials(data: DataSet, draws: int) -> Iterator[Trial]:
    """Yield the trials of each column. In every second draw, the people are not named."""
    named = sources_of(data)
    places = {recording: place for place, recording in enumerate(data.recordings)}
    owners = np.array([places[recording] for recording, _ in data.pairs])
    labels = np.array(data.labels)
    everything = [
        Stretch(one.start, one.start if data.group == "events" else one.stop, label)
        for (_, one), label in zip(data.pairs, data.labels, strict=True)
    ]
    people = [source.person for source in named]
    groups = np.unique(people if len(set(people)) > 1 else range(len(people)), return_inverse=True)[
        1
    ]

    def trial(column: str, given: Sequence[int], finished: Sequence[int] = ()) -> Trial:
        def stretches(rows: np.ndarray, place: int) -> list[Stretch]:
            return [everything[i] for i in np.flatnonzero(rows & (owners == place))]

        known = np.isin(np.arange(len(labels)), given)
        left = ~known & np.isin(labels, labels[known])
        marks = [Marks(stretches(known, n), finished=n in finished) for n in range(len(named))]
        return Trial(column, sources, marks, [stretches(left, n) for n in range(len(named))])

    def examples(names: Sequence[str], count: int) -> list[int]:
        members = (rng.permutation(np.flatnonzero(labels == name)) for name in names)
        return [i for rows in members for i in rows[: min(count, max(len(rows) // 2, 1))]]

    def whole(column: str, finished: Sequence[int]) -> Trial:
        return trial(column, np.flatnonzero(np.isin(owners, finished)), finished)

    for seed in range(draws):
        rng, names = np.random.default_rng(seed), sorted(set(data.labels))
        sources = [source._replace(person=None) for source in named] if seed % 2 else named
        yield from (
            trial(str(count), examples(names, count)) for count in (1, 3, 10)[: 3 - seed % 2]
        )
        yield trial("two classes", examples(rng.permutation(names)[: 1 + (len(names) > 3)], 3))
        # One person's recordings, and further ones until every class is there.
        order, fewest = rng.permutation(groups.max() + 1), []
        for place in np.argsort(order[groups], kind="stable").tolist():
            if set(labels[owners == place]) - set(labels[np.isin(owners, fewest)]):
                fewest.append(place)
        half = np.flatnonzero(order[groups] % 2 == 0).tolist()
        yield whole("half", half) if seed % 2 else whole("fewest", fewest)
