"""Scoring the classifiers and the finder on a track's labels, and keeping the result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from movelab.core import Progress, ProjectError, counted, natural_order, part_of
from movelab.learning.evaluation import Evaluation, evaluate, write_report
from movelab.learning.evaluation.finding_errors import rule_and_borders, score_finds, together
from movelab.learning.evaluation.results import FindingScore
from movelab.learning.evaluation.saved_form import from_plain, to_plain
from movelab.learning.finder import finder_table
from movelab.learning.finder.finder_types import Marks, Source, TrainedFinder
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.exports.protection import protected_folder
from movelab.project.steps.suggestions.finding_inputs import marks_of, sources_of
from movelab.project.steps.suggestions.suggesting import Suggester
from movelab.project.storage import cache
from movelab.project.storage.records import ACCEPTED, BLOCKS, MARKS

_QUICK_FOLDS = 5


class TrackEvaluation(NamedTuple):
    """An evaluation, the segment id of each of its indices, and if the labels are unchanged."""

    evaluation: Evaluation
    segments: list[int]
    current: bool


def evaluate_track(
    store: Store,
    suggester: Suggester,
    preset: str,
    classifiers: Sequence[str] | None,
    seed: int,
    progress: Progress,
) -> TrackEvaluation:
    """Run the experiments on the classes of the suggester's track, and keep the result."""
    study = store.refresh()
    training = suggester.training(study, part_of(progress, 0, 0.05), with_paper=True)
    own = training.segments
    labels = {i: name for i, name in training.labels.items() if i < len(own) and name not in MARKS}
    split = 1 if study.kind(suggester.track) == BLOCKS else 0.4
    result = evaluate(
        training.corpus,
        labels,
        accepted=[index for index in labels if own[index].origin == ACCEPTED],
        preset=preset,
        classifiers=classifiers,
        seed=seed,
        checkpoint=cache.folder("evaluations") / cache.digest(training.corpus.keys),
        progress=part_of(progress, 0.05, split),
    )
    if split < 1:
        result = _with_finding(result, study, suggester.track, part_of(progress, split, 1))
    ids = [segment.id for segment in own]
    basis = study.label_fingerprint(suggester.track)
    with suppress(ProjectError):  # A read-only project can be evaluated too.
        store.set_preference(f"evaluation {suggester.track}", (to_plain(result), ids, basis))
    # The user may have gone on labelling meanwhile.
    return TrackEvaluation(result, ids, basis == store.refresh().label_fingerprint(suggester.track))


def _with_finding(result: Evaluation, study: Study, track: int, progress: Progress) -> Evaluation:
    """Add how well the finder does in the finished recordings of people that it has not seen."""
    sources, unread = sources_of(study, track)
    marks = {key: marks_of(study, key, track) for key in sources}
    # Without a second named person, nothing can be said of new people.
    named = {key: one.person or "" for key, one in sources.items() if marks[key].examples}
    by_person = len(set(named.values()) - {""}) > 1
    names = {k: (by_person and one.person) or study.names[k] for k, one in sources.items()}
    groups = sorted({names[key] for key in sources if marks[key].finished}, key=natural_order)
    folds = min(len(groups), _QUICK_FOLDS) if result.preset == "quick" else len(groups)
    scores: dict[str, FindingScore] = {}
    for fold in range(folds):
        taught = [key for key in sources if names[key] not in groups[fold::folds]]
        if any(marks[key].examples for key in taught):
            stage = part_of(progress, fold / folds, (fold + 1) / folds)
            inputs = [sources[key] for key in taught], [marks[key] for key in taught]
            finder = finder_table.train(*inputs, progress=stage).model
            for name in groups[fold::folds]:
                own = (key for key in sources if names[key] == name and marks[key].finished)
                scores[name] = together(_score(finder, sources[key], marks[key]) for key in own)
    notes = [f"Finding: {counted(len(unread), 'recording')} could not be read."] * bool(unread)
    if not scores:
        notes += ["To score finding, finish a recording, and mark examples of another person."]
        return replace(result, notes=(*notes, *result.notes))
    total, word = together(scores.values()), study.kind(track).removesuffix("s")
    left_out = counted(len(scores), *(("person", "people") if by_person else ("recording",)))
    verdict = (
        f"Finding, on {left_out} left out in {counted(folds, 'turn')}: "
        f"{total.missed:,} of {counted(total.marked, word)} were missed, and {total.wrong:,} of "
        f"{counted(total.found, 'find')} were wrong (F1 {total.f1 or 0:.2f}). "
        f"{rule_and_borders(total, word)}\n{result.verdict}"
    )
    if any(one.origin == ACCEPTED for one in study.examples(track)):
        notes += ["Finding is also scored on accepted suggestions, which may make it look better."]
    finding = {name: scores[name] for name in groups if name in scores}
    return replace(result, finding=finding, verdict=verdict, notes=(*notes, *result.notes))


def _score(finder: TrainedFinder, source: Source, marks: Marks) -> FindingScore:
    """Return the score of the suggestions in a recording whose marks the finder is not told."""
    found = finder.find(source, Marks(reserved=marks.reserved))
    both = [one for one in found if not one.weak], marks.examples
    ids = {name: i for i, name in enumerate({one.label for some in both for one in some})}
    rows = ([(one.start, one.stop, ids[one.label]) for one in some] for some in both)
    return score_finds(next(rows), next(rows), source.recording.rate)


def save_report(
    store: Store, evaluation: Evaluation, folder: Path, overwrite: bool, progress: Progress
) -> None:
    """Write a report into a folder. Only `overwrite` replaces files that may be a person's work."""
    with protected_folder(store.study, folder, store, overwrite) as stage:
        write_report(evaluation, stage, progress)


def last_evaluation(store: Store, track: int) -> TrackEvaluation | None:
    """Return the evaluation that was last run on a track, or None."""
    if (saved := store.preference(f"evaluation {track}")) is None:
        return None
    plain, ids, basis = saved
    current = basis == store.refresh().label_fingerprint(track)
    return TrackEvaluation(from_plain(plain), ids, current)
