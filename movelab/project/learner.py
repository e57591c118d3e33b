"""A track's corpus, kept up to date with the project, and the answers drawn from it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from movelab.core import Progress, ProjectError, ReadError, Recording, silent
from movelab.kinematics import Body
from movelab.learning import Corpus
from movelab.project import cache
from movelab.project.records import ACCEPTED, MARKS, UNSURE, Span
from movelab.project.store import Store
from movelab.project.study import Study
from movelab.project.suggestions import REST, ROW, UNFAMILIAR, Suggestions

if TYPE_CHECKING:
    from movelab.learning.evaluation import Evaluation

_UNSAVED_SHARE = 0.05


class _Member(NamedTuple):
    """The spans that one recording gives to the corpus."""

    study: Study
    recording: int
    spans: list[Span]
    key: str


@dataclass
class Lesson:
    """A corpus with its labels. `spans` are its first segments; a teacher's may follow."""

    corpus: Corpus
    spans: list[Span]
    labels: dict[int, str]
    unsure: list[int]
    unread: list[ReadError]

    def evaluate(
        self,
        preset: str,
        classifiers: Sequence[str] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> "Evaluation":
        """The paper's experiments on the project's own classes, without the marks."""
        from movelab.learning.evaluation import evaluate

        own = len(self.spans)
        labels = {i: name for i, name in self.labels.items() if i < own and name not in MARKS}
        return evaluate(
            self.corpus,
            labels,
            accepted=[index for index in labels if self.spans[index].origin == ACCEPTED],
            preset=preset,
            classifiers=classifiers,
            seed=seed,
            checkpoint=cache.folder("evaluations") / cache.digest(self.corpus.keys),
            progress=progress,
        )


@dataclass
class Learner:
    """Everything costly is kept between calls, so that only what changed is done again."""

    track: int
    _lesson: Lesson | None = None
    _revision: int = -1
    _unsaved: int = 0

    def lesson(self, study: Study, progress: Progress = silent) -> Lesson:
        if (
            self._lesson is not None
            and study.revision == self._revision
            and not self._lesson.unread
        ):
            return self._lesson
        unread: list[ReadError] = []
        own = list(_members(study, self.track, unread, progress))
        members = own + list(_teachers_members(study, self.track, unread, progress))
        keys = [f"{one.key}:{span.start}:{span.stop}" for one in members for span in one.spans]
        if self._lesson is not None and keys == self._lesson.corpus.keys:
            corpus = self._lesson.corpus
        else:
            corpus = self._build(study, members, keys, progress)
        names = [
            None if span.label is None else one.study.labels[span.label].name
            for one in members
            for span in one.spans
        ]
        self._lesson = Lesson(
            corpus=corpus,
            spans=[span for one in own for span in one.spans],
            labels={i: name for i, name in enumerate(names) if name and name != UNSURE},
            unsure=[i for i, name in enumerate(names) if name == UNSURE],
            unread=unread,
        )
        self._revision = study.revision
        return self._lesson

    def suggest(
        self, study: Study, classifier: str, parameters: Mapping[str, int], progress: Progress
    ) -> Suggestions:
        lesson = self.lesson(study, progress)
        rows = []
        if lesson.labels:
            said = lesson.corpus.suggest(
                lesson.labels, classifier, parameters=parameters, progress=progress
            )
            ids = {one.name: one.id for one in study.labels.values() if one.track == self.track}
            columns = said.labels, said.confidence.tolist(), said.unfamiliar.tolist()
            rows = [
                (span.id, ids[name], confidence, UNFAMILIAR * unfamiliar + REST * span.rest)
                for span, name, confidence, unfamiliar in zip(lesson.spans, *columns, strict=False)
                if span.label is None and name in ids
            ]
        return Suggestions(classifier, np.array(rows, ROW))

    def next_to_label(self, study: Study, progress: Progress = silent) -> Span | None:
        lesson = self.lesson(study, progress)
        if all(span.label is not None for span in lesson.spans):
            return None
        return lesson.spans[lesson.corpus.next_to_label(lesson.labels, skip=lesson.unsure)]

    def nearest_labelled(
        self, study: Study, span: int, count: int, progress: Progress
    ) -> list[Span]:
        lesson = self.lesson(study, progress)
        index = next((i for i, one in enumerate(lesson.spans) if one.id == span), None)
        own = {i: name for i, name in lesson.labels.items() if i < len(lesson.spans) and i != index}
        if index is None or not own:
            return []
        return [lesson.spans[i] for i in lesson.corpus.nearest_labelled(index, own, count)]

    def contradictions(self, study: Study, progress: Progress) -> list[tuple[Span, str]]:
        lesson = self.lesson(study, progress)
        found = lesson.corpus.contradictions(lesson.labels)
        return [(lesson.spans[i], name) for i, name in found if i < len(lesson.spans)]

    def _build(
        self, study: Study, members: list[_Member], keys: list[str], progress: Progress
    ) -> Corpus:
        file = cache.folder("corpora") / f"{cache.digest(str(study.path), self.track)}.npz"
        previous = self._lesson.corpus if self._lesson else _load(file)
        bodies: dict[Recording, Body] = {}
        pairs = []
        for one in members:
            recording = one.study.recording(one.recording)
            if one.study is not study and recording.subject:
                recording.subject += " (other project)"  # Its P01 need not be ours.
            bodies[recording] = one.study.body(one.recording)
            pairs += [(recording, span.segment) for span in one.spans]
        corpus = Corpus(pairs, bodies=bodies, keys=keys, previous=previous, progress=progress)
        self._unsaved += len(set(keys).difference(previous.keys if previous else ()))
        if self._unsaved > _UNSAVED_SHARE * len(keys):
            self._unsaved = 0
            with suppress(OSError):  # Without the cache it only takes longer next time.
                corpus.save(file)
        return corpus


def _load(file: Path) -> Corpus | None:
    try:
        return Corpus.load(file)
    except (OSError, ValueError):
        return None


def _members(
    study: Study, track: int, unread: list[ReadError], progress: Progress
) -> Iterator[_Member]:
    """Movements, and rests too once one of them has a label. Lost recordings go to `unread`."""
    unsure = study.label_named(track, UNSURE)
    untrained = (None, unsure and unsure.id)
    rests = any(span.rest and span.label not in untrained for span in study.spans(track))
    for key, source in study.sources.items():
        if not cache.holds(source.content_hash):
            progress(0, f"Reading {study.names[key]}")
            try:
                study.recording(key)
            except ReadError as error:
                unread.append(error)
                continue
        spans = [span for span in study.lane(key, track) if rests or not span.rest]
        fix = study.body_fix(key)
        yield _Member(study, key, spans, cache.digest(source.content_hash, source.subject, fix))


def teachers_track(teacher: Study, name: str) -> int:
    """The track of the same name, or else the first."""
    tracks = teacher.tracks
    return next((key for key in tracks if tracks[key].name == name), next(iter(tracks)))


def _teachers_members(
    study: Study, track: int, unread: list[ReadError], progress: Progress
) -> Iterator[_Member]:
    if (relative := study.tracks[track].teacher) is None:
        return
    try:
        with closing(Store(study.resolve(relative))) as store:
            teacher = store.study
    except ProjectError as error:
        raise ProjectError(
            f"The project that this one learns from cannot be opened: {error} "
            "Choose it again, or stop learning from it."
        ) from error
    theirs = teachers_track(teacher, study.tracks[track].name)
    for one in _members(teacher, theirs, unread, progress):
        labelled = [span for span in one.spans if span.label is not None]
        yield one._replace(spans=labelled, key=f"teacher {one.key}")
