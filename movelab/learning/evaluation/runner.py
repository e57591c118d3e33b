"""Running one trial."""

from statistics import fmean
from time import perf_counter

import numpy as np

from movelab.core import Ints, Progress, silent
from movelab.learning.classifiers.classifier_table import CLASSIFIERS
from movelab.learning.classifiers.interface import Training
from movelab.learning.corpus import Corpus
from movelab.learning.evaluation.results import CROSS_VALIDATION, Outcome, Trial
from movelab.learning.evaluation.splits import Splitter


class Runner:
    """Trains and scores, on one thread, so that no result depends on the number of cores."""

    def __init__(self, corpus: Corpus, splitter: Splitter) -> None:
        self._corpus = corpus
        self._splitter = splitter
        self._trained_before: set[str] = set()

    def run(self, trial: Trial, progress: Progress = silent) -> Outcome:
        """Train a classifier on the trial's examples, and return how it did."""
        from threadpoolctl import threadpool_limits

        split, truth = self._splitter.split(trial.draw), self._splitter.truth
        training = Training(
            examples=self._labels(split.examples),
            parameters=dict(trial.setting),
            seed=self._splitter.seed + trial.draw.repeat,
            validation=self._labels(split.stopping),
            scale_on=np.concatenate([split.examples, split.stopping, split.validation]),
            progress=progress,
        )
        train = CLASSIFIERS[trial.classifier].train
        if trial.classifier not in self._trained_before:
            # The first training in a process imports libraries, which must not be timed.
            train(self._corpus, training).predict(split.examples[:1])
            self._trained_before.add(trial.classifier)
        with threadpool_limits(1):
            began = perf_counter()
            model = train(self._corpus, training)
            trained = perf_counter()
            predicted = model.predict(split.test)[0]
            ended = perf_counter()
            validation = None
            if len(split.validation):
                validation = fmean(model.predict(split.validation)[0] == truth[split.validation])
        kept = predicted.tolist() if trial.draw.experiment == CROSS_VALIDATION else ()
        sizes = len(split.examples), len(split.test)
        accuracy = fmean(predicted == truth[split.test])
        return Outcome(*sizes, accuracy, validation, trained - began, ended - trained, tuple(kept))

    def _labels(self, indices: Ints) -> dict[int, int]:
        return dict(zip(indices.tolist(), self._splitter.truth[indices].tolist(), strict=True))
