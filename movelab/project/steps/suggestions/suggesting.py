"""Suggesting labels for a track's blocks. Its corpus is kept up to date with the project."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from movelab.core import Floats, Ints, Progress, ReadError, part_of, silent
from movelab.learning import Corpus
from movelab.learning.classifiers.classifier_table import find_classifier
from movelab.learning.naming.border_confidence import border_chances
from movelab.project.editing.columns import SegmentColumns
from movelab.project.editing.fingerprints import teacher_basis
from movelab.project.editing.study import Study
from movelab.project.editing.training_segments import (
    overlaps_with_cuts,
    segment_keys,
    training_columns,
    unreadable,
    with_recordings,
)
from movelab.project.steps.suggestions.teaching import Teacher, teacher_of
from movelab.project.storage import cache
from movelab.project.storage.records import BLOCKS, MARKS, UNSURE, StoredSegment
from movelab.project.storage.stored_suggestions import REST, ROW, UNFAMILIAR, StoredSuggestions

# The corpus is saved in the cache again once this share of its segments is new.
_UNSAVED_SHARE = 0.05
_CONFUSED = (
    "“{}” and “{}” look like the same movement, so neither is sure. Merge the two labels, or give "
    "each another example."
)
_MOST_TOLD = 3


@dataclass
class TrainingSet:
    """A corpus with its labels.

    Attributes:
        columns: The track's own segments, which come first in the corpus. A teacher's follow.
        labels: By index of the corpus, without `(unsure)`.
        unread: The errors of the recordings that could not be read, and were left out.
    """

    corpus: Corpus
    study: Study
    track: int
    columns: SegmentColumns
    labels: dict[int, str]
    unread: list[ReadError]

    @cached_property
    def segments(self) -> list[StoredSegment]:
        """The segments that `columns` stand for."""
        return self.study.segments_in(self.track, self.columns)

    def segment(self, index: int) -> StoredSegment:
        """Return one of `segments`. That is far quicker than to list them all."""
        recording, place = self.columns.recording[index], self.columns.place[index]
        return self.study.lane(int(recording), self.track)[int(place)]


class Suggester:
    """Suggests labels on one track. It keeps all costly work, and repeats only what changed."""

    def __init__(self, track: int) -> None:
        self.track = track
        self._training: TrainingSet | None = None
        self._revision: object = None
        self._layout: object = None
        self._teacher = Teacher(None, "", [])
        self._teacher_state: object = None
        self._unsaved = 0

    def training(
        self, study: Study, progress: Progress = silent, with_paper: bool = False
    ) -> TrainingSet:
        """Return the corpus and the labels for this state of the project.

        The paper's classifiers need a corpus `with_paper`, which takes longer to make.
        """
        state = teacher_basis(study, self.track)
        if state != self._teacher_state or self._teacher.unread:
            self._teacher = teacher_of(study, self.track, part_of(progress, 0, 0))
            self._teacher_state, self._revision = state, None
        # New finds are new segments here, but no new revision.
        finds = study.kind(self.track) != BLOCKS and study.suggestions.get(self.track)
        known = self._training
        if known is not None and (known.unread or with_paper > known.corpus.with_paper):
            known = None
        if known is not None and (study.revision, finds) == self._revision:
            return known
        columns, unread = training_columns(study, self.track), {}
        if known is not None and self._layout_of(study, columns) == self._layout:
            corpus = known.corpus
        else:
            del known  # It must not keep the old corpus in memory.
            unread = unreadable(study, progress)
            columns = training_columns(study, self.track, unread)
            corpus = self._corpus(study, columns, with_paper, progress)
            self._layout = self._layout_of(study, columns)
        labelled = np.flatnonzero(columns.label)
        names = (study.labels[key].name for key in columns.label[labelled].tolist())
        labels = dict(zip(labelled.tolist(), names, strict=True))
        if model := self._teacher.segments:
            own = {name: study.label_named(self.track, name) for name in set(model.labels)}
            taught = (label.name if (label := own[name]) else name for name in model.labels)
            labels.update(enumerate(taught, len(columns.id)))
        labels = {index: name for index, name in labels.items() if name != UNSURE}
        errors = [*unread.values(), *self._teacher.unread]
        self._training = TrainingSet(corpus, study, self.track, columns, labels, errors)
        self._revision = study.revision, finds
        return self._training

    def suggest(
        self, study: Study, classifier: str, parameters: Mapping[str, int], progress: Progress
    ) -> StoredSuggestions:
        """Return a suggestion for each segment that has no label.

        Its confidence is the chance that both the label and the borders are right.
        """
        training = self.training(study, progress, find_classifier(classifier).needs_paper_features)
        basis = study.label_fingerprint(self.track)
        if not training.labels:
            return StoredSuggestions(classifier, np.empty(0, ROW), parameters, basis)
        result = training.corpus.suggest(
            training.labels, classifier, parameters=parameters, marks=MARKS, progress=progress
        )
        ids = {one.name: one.id for one in study.labels.values() if one.track == self.track}
        columns, own = training.columns, slice(len(training.columns.id))
        classes, borders = result.classes[own], self._border_chances(training, result.classes)[own]
        is_mark = np.array([name in MARKS for name in result.names])
        borders[(columns.borders_set == 2) | is_mark[classes]] = 1
        labels = np.array([ids.get(name, 0) for name in result.names])[classes]
        wanted = np.flatnonzero((columns.label == 0) & (labels > 0))
        rows = np.zeros(len(wanted), ROW)
        rows["segment"], rows["label"] = columns.id[wanted], labels[wanted]
        rows["confidence"] = (result.confidence[own] * borders)[wanted]
        rows["flags"] = UNFAMILIAR * result.unfamiliar[wanted] + REST * columns.rest[wanted]
        sentence = " ".join(_CONFUSED.format(*pair) for pair in result.confused[:_MOST_TOLD])
        return StoredSuggestions(classifier, rows, parameters, basis, sentence)

    def next_to_label(self, study: Study, progress: Progress = silent) -> StoredSegment | None:
        """Return the segment whose label would help most, or None if all have one."""
        training = self.training(study, progress)
        finished = [key for key in study.recordings if study.is_fully_marked(key, self.track)]
        done = (training.columns.label > 0) | np.isin(training.columns.recording, finished)
        if done.all():
            return None
        skipped = set(np.flatnonzero(done).tolist()).difference(training.labels)
        return training.segment(training.corpus.next_to_label(training.labels, skipped))

    def nearest_labelled(
        self, study: Study, segment: int, count: int, progress: Progress
    ) -> list[StoredSegment]:
        """Return up to `count` labelled segments that are like the one with this id, best first."""
        training = self.training(study, progress)
        ids = training.columns.id
        if segment not in ids:
            return []
        own = {index: name for index, name in training.labels.items() if index < len(ids)}
        found = training.corpus.nearest_labelled(int(np.argmax(ids == segment)), own, count)
        return [training.segment(index) for index in found]

    def contradictions(self, study: Study, progress: Progress) -> list[tuple[StoredSegment, str]]:
        """Return labelled segments whose neighbours have another label, with it; worst first."""
        training = self.training(study, progress)
        found = training.corpus.contradictions(training.labels)
        return [(training.segment(i), name) for i, name in found if i < len(training.columns.id)]

    def _border_chances(self, training: TrainingSet, classes: Ints) -> Floats:
        examples, columns = np.fromiter(training.labels, int), training.columns
        own = examples[examples < len(columns.id)]
        overlaps, by_hand = np.full(len(own), np.nan), columns.accepted[own] == 0
        segments = training.study.segments_in(self.track, columns.where(own[by_hand]))
        overlaps[by_hand] = overlaps_with_cuts(training.study, segments)
        if model := self._teacher.segments:
            overlaps = np.concatenate([overlaps, model.overlaps])
        return border_chances(classes, training.corpus.seconds, examples, overlaps)

    def _layout_of(self, study: Study, columns: SegmentColumns) -> object:
        """Return all that a corpus depends on. It is far quicker to compare than the keys."""
        places = [one.tobytes() for one in (columns.recording, columns.start, columns.stop)]
        person = study.tracks[self.track].person
        return places, study.recordings, study.body_fixes, person, self._teacher.key

    def _corpus(
        self, study: Study, columns: SegmentColumns, with_paper: bool, progress: Progress
    ) -> Corpus:
        segments = study.segments_in(self.track, columns)
        file = cache.project_folder(study.path) / f"corpus-{self.track}.npz"
        previous = self._training.corpus if self._training else _saved_corpus(file)
        keys = segment_keys(study, segments)
        if model := self._teacher.segments:
            keys += [f"{self._teacher.key}:{index}" for index in range(len(model.labels))]
        if previous is not None and previous.keys == keys and previous.with_paper >= with_paper:
            return previous
        had_paper = previous is not None and previous.with_paper
        pairs, bodies = with_recordings(study, segments)
        corpus = Corpus(
            pairs,
            bodies=bodies,
            keys=keys,
            previous=previous,
            borrowed=model.examples if model else None,
            with_paper=with_paper or had_paper,
            linked=False,
            progress=progress,
        )
        self._unsaved += len(set(keys).difference(previous.keys if previous else ()))
        previous = self._training = None  # A new graph needs the memory.
        corpus.link(progress)
        if self._unsaved > _UNSAVED_SHARE * len(keys) or (with_paper and not had_paper):
            self._unsaved = 0
            with suppress(OSError):  # Without the cache it only takes longer next time.
                corpus.save(file)
        return corpus


def _saved_corpus(file: Path) -> Corpus | None:
    try:
        return Corpus.load(file)
    except (OSError, ValueError):
        return None
