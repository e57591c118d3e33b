"""The experiments of Gutzeit (2021) on a study's own labels: what is run, and in which order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import ceil
from pathlib import Path
from random import Random

import numpy as np

from movelab.core import MovelabError, Progress, part_of, silent
from movelab.learning.classifiers.classifier_table import CLASSIFIERS, find_classifier
from movelab.learning.corpus import Corpus
from movelab.learning.evaluation.checkpoint import Checkpoint
from movelab.learning.evaluation.presets import PRESETS, Preset
from movelab.learning.evaluation.results import (
    LEARNING_CURVE,
    NEW_PERSON,
    Draw,
    Evaluation,
    MapPoint,
    Outcome,
    Trial,
)
from movelab.learning.evaluation.runner import Runner
from movelab.learning.evaluation.splits import Splitter
from movelab.learning.evaluation.summary import best_setting, summarised
from movelab.learning.evaluation.verdict import notes, verdict
from movelab.learning.tsne import layout

MOST_MAP_POINTS = 3000
FEWEST_PERSON_RUNS = 6
"""With few people, each is left out more often."""


def evaluate(
    corpus: Corpus,
    labels: Mapping[int, str],
    *,
    accepted: Collection[int] = (),
    preset: str = "quick",
    classifiers: Iterable[str] | None = None,
    seed: int = 0,
    checkpoint: Path | None = None,
    jobs: int = -1,
    progress: Progress = silent,
) -> Evaluation:
    """Return how well the classifiers do on the labelled segments, as far as the labels allow.

    Args:
        labels: The right answers, by index of the corpus.
        accepted: Those of them that are accepted suggestions. They are left out, since a
            classifier would be scored against its own answers.
        classifiers: Their names; None for all.
        checkpoint: A folder from which a cancelled evaluation resumes.
        jobs: Processes to use, as joblib counts them: -1 for one per core, 1 for this one alone.
    """
    if preset not in PRESETS:
        raise MovelabError(f"There is no preset {preset!r}. Choose {' or '.join(PRESETS)}.")
    if seed < 0:
        raise MovelabError("The seed cannot be negative.")
    installed = [name for name, one in CLASSIFIERS.items() if one.is_installed]
    titles = {name: find_classifier(name).title for name in classifiers or installed}
    left_out = labels.keys() & set(accepted)
    chosen = {index: name for index, name in labels.items() if index not in left_out}
    splitter = Splitter(chosen, corpus.subjects, seed)
    evaluation = Evaluation(
        preset, seed, splitter.classes, tuple(splitter.counts.tolist()), tuple(splitter.people)
    )
    if len(splitter.classes) > 1 and len(splitter.test):
        plan = Plan(PRESETS[preset], list(titles), splitter)
        saved = Checkpoint(checkpoint, corpus, splitter)
        runs = _run_trials(plan, Runner(corpus, splitter), saved, jobs, part_of(progress, 0, 0.96))
        points = _map(corpus, splitter, part_of(progress, 0.96, 1))
        evaluation = replace(evaluation, titles=titles, runs=runs, map=points)
        evaluation = summarised(evaluation, splitter, plan.tuning)
    remarks = tuple(notes(evaluation, splitter, len(left_out)))
    return replace(evaluation, verdict=verdict(evaluation), notes=remarks)


class Plan:
    """The trials of a preset that these labels allow.

    Attributes:
        tuning: The draws on which every setting is tried.
        first: The trials that do not depend on the result of another.
        later: How many trials follow once the settings are chosen.
    """

    def __init__(self, preset: Preset, classifiers: Sequence[str], splitter: Splitter) -> None:
        sizes = splitter.sizes(preset.sizes)
        tuning_sizes = {min(size, sizes[-1]) for size in preset.tuning_sizes}
        curve = [Draw(LEARNING_CURVE, *pair) for pair in product(sizes, range(preset.repeats))]
        self.tuning = [draw for draw in curve if draw.size in tuning_sizes]
        self._rest = [draw for draw in curve if draw.size not in tuning_sizes]
        self._classifiers = classifiers
        self.later = len(self._rest) * len(classifiers)

        # These test on segments that tuning has validated on, so they keep the default setting.
        untuned = _person_draws(preset, splitter) + splitter.folds()
        self.first: list[Trial] = []
        for name in classifiers:
            settings = preset.settings(name, CLASSIFIERS[name].parameters)
            self.first += [Trial(name, *pair) for pair in product(settings, self.tuning)]
            self.first += [Trial(name, settings[0], draw) for draw in untuned]

    def second(self, runs: Mapping[Trial, Outcome]) -> list[Trial]:
        """Return the remaining trials of each learning curve, with the setting that did best."""
        chosen = {name: best_setting(runs, name, self.tuning) for name in self._classifiers}
        return [Trial(name, chosen[name], draw) for name in chosen for draw in self._rest]


def _person_draws(preset: Preset, splitter: Splitter) -> list[Draw]:
    people = splitter.people_to_leave_out()
    if not people:
        return []
    drawn = np.random.default_rng(splitter.seed).permutation(len(people))[: preset.most_people]
    most = (preset.most_from_people or np.inf) / (len(splitter.people) - 1)
    sizes = [size for size in splitter.person_sizes(preset.person_sizes) if size <= max(most, 1)]
    repeats = max(preset.person_repeats, ceil(FEWEST_PERSON_RUNS / len(people)))
    cases = product(sizes, range(repeats), np.sort(drawn))
    return [Draw(NEW_PERSON, size, repeat, people[number]) for size, repeat, number in cases]


def _run_trials(
    plan: Plan, runner: Runner, saved: Checkpoint, jobs: int, progress: Progress
) -> dict[Trial, Outcome]:
    """Run every trial, and return the outcomes in the plan's order."""
    from movelab.learning.evaluation.parallel import Workers

    done, total = len(saved.outcomes.keys() & set(plan.first)), len(plan.first) + plan.later

    def report() -> None:
        progress(done / total, f"Evaluating: {done:,} of {total:,} trainings done")

    def stage(trials: Sequence[Trial]) -> dict[Trial, Outcome]:
        nonlocal done
        waiting = [trial for trial in trials if trial not in saved.outcomes]
        # Slow and fast trials are mixed, so that the share done tells the time left.
        Random(0).shuffle(waiting)
        for trial, outcome in workers.run(waiting):
            saved.add(trial, outcome)
            done += 1
            report()
        return {trial: saved.outcomes[trial] for trial in trials}

    with Workers(runner, jobs, report) as workers:
        first = stage(plan.first)
        return first | stage(plan.second(first))


def _map(corpus: Corpus, splitter: Splitter, progress: Progress) -> tuple[MapPoint, ...]:
    rng = np.random.default_rng(splitter.seed)
    shown = np.sort(rng.permutation(splitter.labelled)[:MOST_MAP_POINTS])
    places = layout(corpus.embedding[shown], splitter.seed, progress)
    return tuple(
        MapPoint(index, x, y, splitter.classes[splitter.truth[index]], corpus.subjects[index])
        for index, (x, y) in zip(shown.tolist(), places.tolist(), strict=True)
    )
