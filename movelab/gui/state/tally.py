"""Counts of the labels. They are updated only for the recordings that changed."""

from collections import Counter
from typing import NamedTuple

from movelab.project import BLOCKS, Study


class Count(NamedTuple):
    """One recording on one track: its movements, actions or events, and how many have a label."""

    lane: object
    movements: int
    labelled: int
    labels: Counter[int]


class Tally:
    """The counts of one track, by recording and in all. `finished` holds recordings' ids."""

    def __init__(self) -> None:
        self.by_recording: dict[int, Count] = {}
        self.finished: set[int] = set()

    def update(self, study: Study, track: int) -> None:
        """Count again in the recordings whose segments have changed."""
        known, self.by_recording = self.by_recording, {}
        self.finished = {key for key in study.recordings if study.is_fully_marked(key, track)}
        # A block is a movement whatever its label. What is marked as background is no action.
        blocks = study.kind(track) == BLOCKS
        marks = {key for key, label in study.labels.items() if label.is_mark and not blocks}
        for key, facts in study.lane_facts(track).items():
            count = known.get(key)
            if count is None or count.lane is not facts.lane:
                named, labels = facts.label_counts
                movements = named.total() - sum(named[mark] for mark in marks)
                count = Count(facts.lane, movements, movements - named[None], labels)
            self.by_recording[key] = count

    @property
    def movements(self) -> int:
        """How many movements, actions or events the track has, with the suggested ones."""
        return sum(count.movements for count in self.by_recording.values())

    @property
    def labelled(self) -> int:
        """How many of them have a label."""
        return sum(count.labelled for count in self.by_recording.values())

    @property
    def left(self) -> int:
        """How many of them have no label, in the recordings that are not finished."""
        counts = (self.by_recording[key] for key in self.unfinished)
        return sum(count.movements - count.labelled for count in counts)

    @property
    def unfinished(self) -> list[int]:
        """The ids of the recordings that are not finished."""
        return [key for key in self.by_recording if key not in self.finished]

    @property
    def labels(self) -> Counter[int]:
        """How many segments have each label, by label id."""
        total: Counter[int] = Counter()
        for count in self.by_recording.values():
            if count.labels:
                total.update(count.labels)
        return total
