"""The segments of a study, with all that can be computed before any label is given."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike

import numpy as np

from movelab import __version__
from movelab.core import (
    Floats,
    Ints,
    Mask,
    MovelabError,
    Progress,
    Recording,
    Segment,
    part_of,
    silent,
)
from movelab.kinematics import Body
from movelab.learning import archive
from movelab.learning.batches import one_blas_thread
from movelab.learning.classifiers import graph_classifier
from movelab.learning.classifiers.classifier_table import find_classifier
from movelab.learning.classifiers.interface import Training
from movelab.learning.descriptions import Descriptions, describe
from movelab.learning.graph.segment_graph import SegmentGraph
from movelab.learning.naming import advice
from movelab.learning.naming.votes import SegmentPoints
from movelab.learning.places import BorrowedSegments, SegmentPlaces

# Raise the last number when a change within one release makes saved corpora wrong.
_CACHE_VERSION = f"{__version__}/7"
_UNFAMILIAR_BELOW = 0.3


@dataclass(frozen=True)
class Suggestions:
    """One entry per segment. Given labels come back as they are, with confidence 1.

    Attributes:
        classes: (segments,) places in `names`, or -1 if no label was given.
        confidence: (segments,) the chance that the label is right.
        unfamiliar: (segments,) whether the segment is unlike everything labelled.
        confused: Pairs of labels that name the same movement. Neither of them is sure.
    """

    names: Sequence[str]
    classes: Ints
    confidence: Floats
    unfamiliar: Mask
    confused: Sequence[tuple[str, str]] = ()

    @cached_property
    def labels(self) -> list[str | None]:
        """The name of each segment's class, or None if no label was given."""
        return list(map([*self.names, None].__getitem__, self.classes.tolist()))


@dataclass(frozen=True)
class _Contents:
    keys: list[str]
    places: SegmentPlaces
    described: Descriptions
    graph: SegmentGraph | None
    with_paper: bool


class Corpus:
    """Segments prepared for suggesting labels. It holds no recording, and never changes.

    Args:
        pairs: Each segment with its recording. Labels refer to them by their index.
        bodies: Corrected bodies. Those of the other recordings are guessed.
        keys: One string per segment, which changes whenever its data, body, person or borders do.
        previous: An earlier corpus, whose work is reused for the segments with the same key.
        borrowed: Segments of another study. They come after `pairs`, and need keys too.
        with_paper: False saves time and memory, but leaves only the classifier `graph` usable.
        linked: False leaves a new graph to `link`, so that the caller can drop `previous` first.

    Attributes:
        subjects: The person of each segment, if known.
        previous: (segments,) the index of the segment directly before each, or -1.
        described: The movement of each segment. `seconds` and `details` are parts of it.
        graph: The graph of similar segments; None if there is no segment.
        embedding: (segments, d) float32. Similar segments lie close together.
    """

    def __init__(
        self,
        pairs: Iterable[tuple[Recording, Segment]],
        *,
        bodies: Mapping[Recording, Body] | None = None,
        keys: Sequence[str] | None = None,
        previous: Corpus | None = None,
        borrowed: BorrowedSegments | None = None,
        with_paper: bool = True,
        linked: bool = True,
        progress: Progress = silent,
    ) -> None:
        pairs = list(pairs)
        places = SegmentPlaces.of(pairs, borrowed)
        subjects = places.subjects
        if keys is not None and len(keys) != len(subjects):
            raise ValueError(f"expected {len(subjects)} keys, one a segment, got {len(keys)}")
        known, graph, known_rows = None, None, np.full(len(subjects), -1)
        if previous is not None and keys is not None:
            rows = {key: row for row, key in enumerate(previous.keys)}
            known_rows = np.array([rows.get(key, -1) for key in keys], int)
            graph = previous.graph
            if previous.with_paper or not with_paper:
                known = previous.described, known_rows[: len(pairs)]
        appended = borrowed.described if borrowed else None
        describing = part_of(progress, 0, 0.5)
        described = describe(pairs, bodies or {}, describing, known, appended, with_paper)
        if graph is not None:
            graph = graph.updated(described, subjects, known_rows, part_of(progress, 0.5, 0.5))
        self._hold(_Contents(list(keys or ()), places, described, graph, with_paper))
        if linked:
            self.link(progress)

    def link(self, progress: Progress = silent) -> None:
        """Build the graph, unless it could be taken over. This is the second half of the work."""
        if self.subjects and self.graph is None:
            recordings, building = self._contents.places.recordings, part_of(progress, 0.5, 1)
            graph = SegmentGraph.build(self.described, self.subjects, recordings, building)
            self._hold(replace(self._contents, graph=graph))

    def _hold(self, contents: _Contents) -> None:
        self._contents, self.keys, self.with_paper = contents, contents.keys, contents.with_paper
        self.subjects, self.previous = contents.places.subjects, contents.places.previous
        self.described, self.graph = contents.described, contents.graph
        self.seconds, self.details = self.described.seconds, self.described.details
        self.embedding = self.graph.embedding if self.graph else np.empty((0, 1), np.float32)

    def __len__(self) -> int:
        return len(self.subjects)

    @property
    def paper_features(self) -> Floats:
        """(segments, 25, channels) float32, unscaled; NaN where a recording lacks a channel."""
        if not self.with_paper:
            raise ValueError("expected a corpus that was made with_paper")
        return self.described.paper.values

    @cached_property
    def points(self) -> SegmentPoints:
        """The segments as the default classifier sees them. There must be one."""
        assert self.graph is not None
        return SegmentPoints(self.graph, self.details)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a cache file, which only this version of movelab reads."""
        archive.save(path, self._contents, _CACHE_VERSION)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Corpus:
        """Return a saved corpus. Raises OSError or ValueError if it is missing, damaged or old."""
        corpus = cls.__new__(cls)
        corpus._hold(archive.load(path, _Contents, _CACHE_VERSION))
        return corpus

    @one_blas_thread()
    def suggest(
        self,
        labels: Mapping[int, str],
        classifier: str = "graph",
        *,
        parameters: Mapping[str, int] | None = None,
        seed: int = 0,
        marks: Collection[str] = (),
        progress: Progress = silent,
    ) -> Suggestions:
        """Return a label for every segment, learned from the `labels` of a few.

        `marks` are labels that name no one movement, such as that of background.
        """
        chosen = find_classifier(classifier)
        settings = chosen.settings(parameters)
        names, examples = self._examples(labels)
        if not examples:
            count = len(self)
            return Suggestions([], np.full(count, -1), np.zeros(count), np.ones(count, bool))
        training = Training(examples, settings, seed, progress=progress)
        model = default = chosen.train(self, training)
        if not isinstance(default, graph_classifier.GraphModel):
            default = graph_classifier.train(self, training)

        classes, confidence = np.zeros(len(self), int), np.ones(len(self))
        classes[list(examples)] = list(examples.values())
        unlabelled = self._all_but(examples)
        classes[unlabelled], confidence[unlabelled] = model.predict(np.flatnonzero(unlabelled))
        unfamiliar = unlabelled & (default.known < _UNFAMILIAR_BELOW)
        # An unfamiliar segment must not look sure, whichever classifier was chosen.
        confidence[unfamiliar] = np.minimum(confidence, default.known)[unfamiliar]
        pairs = [(a, b) for a, b in default.confused if not {names[a], names[b]} & set(marks)]
        # Of two names for one movement, either may be the one that the user means.
        confidence[unlabelled & np.isin(classes, pairs)] /= 2
        confused = [(names[a], names[b]) for a, b in pairs]
        return Suggestions(names, classes, confidence, unfamiliar, confused)

    @one_blas_thread()
    def next_to_label(self, labels: Mapping[int, str], skip: Collection[int] = ()) -> int:
        """Return the segment whose label would help most; one of `skip` only as a last resort."""
        _, examples = self._examples(labels)
        skipped, unlabelled = self._indices(skip), self._all_but(examples)
        if self.graph is None or not unlabelled.any():
            raise MovelabError("There is no segment left to label.")
        free = unlabelled & self._all_but(skip)
        return advice.most_useful(self.graph, examples, skipped, free if free.any() else unlabelled)

    @one_blas_thread()
    def nearest_labelled(self, index: int, labels: Mapping[int, str], count: int = 3) -> list[int]:
        """Return the other labelled segments that are most like this one, nearest first."""
        self._indices([index])
        labelled = self._indices(labels)
        assert self.graph is not None
        nearest = advice.nearest(self.graph, index, labelled[labelled != index])
        return [int(one) for one in nearest[:count]]

    @one_blas_thread()
    def contradictions(self, labels: Mapping[int, str]) -> list[tuple[int, str]]:
        """Return labelled segments whose neighbours have another label, with it; worst first."""
        names, examples = self._examples(labels)
        if self.graph is None or len(names) < 2:
            return []
        return [(index, names[other]) for index, other in advice.contradicted(self.graph, examples)]

    def _indices(self, indices: Collection[int]) -> Ints:
        found = np.array(list(indices)) if len(indices) else np.empty(0, int)
        if found.dtype.kind not in "iu":
            raise TypeError(f"expected whole numbers as segment indices, got {found.dtype} values")
        if len(outside := found[(found < 0) | (found >= len(self))]):
            raise IndexError(f"there is no segment {outside[0]} in a corpus of {len(self)}")
        return found

    def _all_but(self, indices: Collection[int]) -> Mask:
        others = np.ones(len(self), bool)
        others[self._indices(indices)] = False
        return others

    def _examples(self, labels: Mapping[int, str]) -> tuple[list[str], dict[int, int]]:
        """Return the class names, and each labelled segment's place among them."""
        names = sorted(set(labels.values()))
        numbers = {name: number for number, name in enumerate(names)}
        indices, classes = self._indices(labels), np.array([numbers[n] for n in labels.values()])
        order = indices.argsort()
        return names, dict(zip(indices[order].tolist(), classes[order].tolist(), strict=True))
