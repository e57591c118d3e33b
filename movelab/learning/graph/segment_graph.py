"""Where each segment of a study lies in the graph, built afresh or brought up to date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from movelab.core import Floats, Ints, Progress, part_of
from movelab.learning.batches import fill_in_threads
from movelab.learning.descriptions import Descriptions
from movelab.learning.graph.anchor_graph import TIES, AnchorGraph, choose_anchors
from movelab.learning.graph.encoder import Encoded, Encoder
from movelab.learning.graph.habits import same_person
from movelab.learning.graph.summaries import MANNER_COLUMNS
from movelab.learning.graph.summary_space import SUMMARY_SIZE, SummarySpace

# Up to this many segments, a rebuild is too quick for a user to notice.
_ALWAYS_REBUILT = 300
_MOST_CHANGED_SHARE = 0.1
OUTLYING = 2.0
"""A segment this remote from every anchor may be a new kind of movement."""
_MOST_OUTLYING_SHARE = 1 / 2000


@dataclass(frozen=True)
class SegmentGraph:
    """The graph of a study, and the place of each segment in it.

    Attributes:
        embedding: (segments, EMBEDDING_SIZE), see `Embedder`.
        summary: (segments, SUMMARY_SIZE) unit vectors, see `SummarySpace`.
        manner: (segments, MANNER_COLUMNS) the last columns of `summarise`, unscaled.
        anchors: (segments, TIES) the anchors that each segment is tied to, nearest first.
        shares: (segments, TIES) the weights of those ties. An anchor is tied to itself alone.
        remoteness: (segments,) see `AnchorGraph.attach`.
        changed: How many segments were added or removed since the graph was built.
        outliers: How many of those added were far from every anchor.
    """

    encoder: Encoder
    anchor_graph: AnchorGraph
    summary_space: SummarySpace
    embedding: Floats
    summary: Floats
    manner: Floats
    anchors: Ints
    shares: Floats
    remoteness: Floats
    changed: int = 0
    outliers: int = 0

    @classmethod
    def build(
        cls,
        described: Descriptions,
        subjects: Sequence[str | None],
        recordings: Ints,
        progress: Progress,
    ) -> Self:
        """Return the graph of these segments. `recordings` numbers each one's recording."""
        count = len(subjects)
        encoder = Encoder.fit(described, subjects, part_of(progress, 0, 0.15))
        everything = np.arange(count)
        encoded = encoder.encode(described, everything, subjects, part_of(progress, 0.15, 0.5))
        chosen = choose_anchors(encoded.embedding, part_of(progress, 0.5, 0.55))
        own = encoded.rows(chosen)
        together = same_person(described.motion, subjects, recordings, chosen)
        anchor_graph = AnchorGraph.link(own, together, part_of(progress, 0.55, 0.7))
        graph = cls(
            encoder,
            anchor_graph,
            SummarySpace.fit(own.columns(), own.people, len(encoder.people), together),
            encoded.embedding,
            summary=np.empty((count, SUMMARY_SIZE), np.float32),
            manner=np.empty((count, MANNER_COLUMNS), np.float32),
            anchors=np.zeros((count, TIES), int),
            shares=np.zeros((count, TIES), np.float32),
            remoteness=np.zeros(count, np.float32),
        )
        graph.anchors[chosen], graph.shares[chosen, 0] = np.arange(len(chosen))[:, None], 1
        graph._place(encoded, everything, part_of(progress, 0.75, 1))
        return graph

    def updated(
        self,
        described: Descriptions,
        subjects: Sequence[str | None],
        known_rows: Ints,
        progress: Progress,
    ) -> Self | None:
        """Return this graph with new segments tied in, or None if it must be built again.

        That is when the study is small, over a tenth of it has changed, a new person or limb
        appears, or several new segments are unlike all others.
        `known_rows` gives each segment's row in this graph, or -1 if it is new.
        """
        new = np.flatnonzero(known_rows < 0)
        if len(new) == len(known_rows):
            return None
        removed = len(self.anchors) - (len(known_rows) - len(new))
        changed = self.changed + max(len(new), removed)
        if changed > self.changed and (
            len(known_rows) <= _ALWAYS_REBUILT
            or changed > _MOST_CHANGED_SHARE * len(known_rows)
            or not self.encoder.knows(described, new, subjects)
        ):
            return None
        graph = replace(
            self,
            embedding=self.embedding[known_rows],
            summary=self.summary[known_rows],
            manner=self.manner[known_rows],
            anchors=self.anchors[known_rows],
            shares=self.shares[known_rows],
            remoteness=self.remoteness[known_rows],
        )
        encoded = self.encoder.encode(described, new, subjects, part_of(progress, 0, 0.5))
        graph.embedding[new], graph.shares[new] = encoded.embedding, 0
        graph._place(encoded, new, part_of(progress, 0.5, 1))
        outliers = self.outliers + int(np.count_nonzero(graph.remoteness[new] > OUTLYING))
        if outliers > _MOST_OUTLYING_SHARE * len(known_rows):
            return None
        return replace(graph, changed=changed, outliers=outliers)

    def from_anchors(self, values: Floats, columns: Ints | None = None) -> Floats:
        """Return each segment's mean of `values` over its anchors.

        (anchors, k) gives (segments, k), and (anchors,) gives (segments,). With `columns`, which
        picks one of the k for each segment, the result is (segments,).
        """
        values = np.ascontiguousarray(values.T, np.float32)
        if columns is None:
            return np.transpose(sum(share * values.take(tie, -1) for tie, share in self._ties))
        offsets = columns * values.shape[1]
        return np.asarray(sum(share * values.take(offsets + tie) for tie, share in self._ties))

    @cached_property
    def _ties(self) -> list[tuple[Ints, Floats]]:
        """The columns of `anchors` and `shares`, each in one piece of memory."""
        return list(zip(self.anchors.T.copy(), self.shares.T.copy(), strict=True))

    def _place(self, encoded: Encoded, rows: Ints, progress: Progress) -> None:
        """Fill in these rows' summaries, and the ties of those that have none."""

        def place(batch: slice) -> None:
            part, own = encoded.rows(batch), rows[batch]
            untied = np.flatnonzero(self.shares[own, 0] == 0)
            ties = self.anchor_graph.attach(part.rows(untied))
            self.anchors[own[untied]], self.shares[own[untied]] = ties[:2]
            self.remoteness[own[untied]] = ties[2]
            self.manner[own] = part.summaries[:, -MANNER_COLUMNS:]
            self.summary[own] = self.summary_space.project(
                part.columns(), part.people, self.anchors[own], self.shares[own]
            )

        fill_in_threads(place, len(rows), 512, progress, "Comparing the movements")
