"""How well a colleague's labels agree with this project's."""

import math
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from movelab.core import ProjectError, counted, some_of
from movelab.learning.agreement.agreement_scores import (
    FEWEST_FOR_INTERVAL,
    Estimate,
    LabelAgreement,
    score_agreement,
    without_accepted,
)
from movelab.learning.agreement.disagreements import Disagreement, find_disagreements
from movelab.learning.evaluation.verdict import percent
from movelab.project.steps.comparing.versions import Versions

TOLERANCE_MS = 100.0


class Comparison:
    """The agreement of two annotators: this project's is the first, and the colleague the second.

    Attributes:
        annotators: Their names, or else the names of their files.
        labels: The label names. Label `n` in an `Agreement` is `labels[n - 1]`.
        annotated: By name, the recordings that both worked on.
        people: The person of each of those recordings.
        only_first, only_second: The recordings that only one of the two worked on.
        by_hand: The agreement without accepted suggestions. This is the one to report.
        by_hand_recordings: The recordings that `by_hand` rests on.
        with_accepted: The agreement of all labels. None if nobody accepted a suggestion.
        notes: Sentences about guesses, and about what may make the figures misleading.
        problems: Sentences about the colleague's rows that could not be used.
    """

    def __init__(self, versions: Versions, tolerance_ms: float) -> None:
        if not 0 <= tolerance_ms < math.inf:
            raise ProjectError(f"Expected a tolerance of 0 ms or more, got {tolerance_ms:g}.")
        study, names = versions.study, versions.study.names
        self.annotators, self.track = versions.names, study.tracks[versions.track].name
        self.labels, self.tolerance_ms = versions.labels, tolerance_ms
        self.annotated = {names[key]: versions.annotated(key) for key in versions.shared}
        self.people = {names[key]: study.recordings[key].subject or "" for key in versions.shared}
        self.only_first = [names[key] for key in versions.first if key not in versions.second]
        self.only_second = [names[key] for key in versions.second if key not in versions.first]
        # Where one annotator only accepted, nothing would be left to compare but the pauses.
        by_hand = {
            name: without_accepted(recording)
            for name, recording in self.annotated.items()
            if not any(len(one.accepted) and one.accepted.all() for one in recording.both)
        }
        scored = partial(score_agreement, labels=len(self.labels), tolerance_ms=tolerance_ms)
        self.by_hand, self.by_hand_recordings = scored([*by_hand.values()]), list(by_hand)
        pairs = [*self.annotated.values()]
        self._accepted = np.sum([[one.accepted.sum() for one in pair.both] for pair in pairs], 0)
        self.with_accepted = scored(pairs) if self._accepted.any() else None
        self.notes, self.problems = [*versions.notes, *self._cautions()], versions.problems

    def __repr__(self) -> str:
        size = counted(len(self.annotated), "recording")
        return f"<Comparison of {size}: kappa {self.kappa:.3f}, F1 {self.f1:.3f}>"

    @property
    def kappa(self) -> float:
        """Cohen's kappa over frames, with unlabelled time as a class."""
        return self.by_hand.kappa.value

    @property
    def f1(self) -> float:
        """F1 over segments. Two match if they have the same label and overlap by half."""
        return self.by_hand.f1.value

    @property
    def recordings(self) -> list[str]:
        """The names of the recordings that both annotators worked on."""
        return list(self.annotated)

    @property
    def used_labels(self) -> list[tuple[str, LabelAgreement]]:
        """Each label that an annotator chose by hand, with the agreement on it."""
        pairs = zip(self.labels, self.by_hand.by_label, strict=True)
        return [(name, one) for name, one in pairs if one.first_segments or one.second_segments]

    @property
    def of_events(self) -> bool:
        """Whether events were compared. They have no kappa, and match by their time."""
        return any(recording.has_events for recording in self.annotated.values())

    @cached_property
    def disagreements(self) -> dict[str, list[Disagreement]]:
        """By recording, the stretches where the two differ, accepted suggestions included."""
        return {
            name: find_disagreements(recording, self.tolerance_ms)
            for name, recording in self.annotated.items()
        }

    def summary(self) -> str:
        """Return the result in a few sentences, one on each line."""
        return "\n".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        first, second = self.annotators
        yield f"“{first}” and “{second}” both labelled {counted(len(self.annotated), 'recording')}."
        if self.by_hand_recordings and self.of_events:
            yield f"F1 over events is {with_interval(self.by_hand.f1)}."
        elif self.by_hand_recordings:
            yield f"Cohen's kappa over frames is {with_interval(self.by_hand.kappa)}."
            yield f"F1 over segments is {with_interval(self.by_hand.f1)}."
        else:
            yield "In no recording did both choose labels themselves, so kappa and F1 are unknown."
        if (borders := self.by_hand.borders["both"]).borders:
            compared = f"{counted(borders.borders, 'border')} of matching segments"
            yield (
                f"Of {counted(borders.borders, 'matching event') if self.of_events else compared}, "
                f"{percent(borders.within.value)} are within {self.tolerance_ms:g} ms. "
                f"The median difference is {borders.median_absolute_ms:.0f} ms."
            )
        if self.with_accepted is not None:
            counts = self._accepted.tolist()
            kappa = f"kappa is {two_decimals(self.with_accepted.kappa.value)} and "
            caution = "The two are then not independent, since both relied on suggestions."
            yield (
                f"Accepted suggestions are left out ({counts[0]:,} of {first}, {counts[1]:,} of "
                f"{second}). With them, {kappa * (not self.of_events)}"
                f"F1 is {two_decimals(self.with_accepted.f1.value)}. {caution * all(counts)}"
            ).strip()

    def _cautions(self) -> Iterator[str]:
        pairs = {name: recording.both for name, recording in self.annotated.items()}
        sides = zip(*pairs.values(), strict=True)
        used = [set(np.concatenate([one.labels for one in side]).tolist()) for side in sides]
        for side, annotator in enumerate(self.annotators):
            if alone := [self.labels[n - 1] for n in sorted(used[side] - used[1 - side])]:
                yield f"Only {annotator} used these labels: {some_of(alone)}."
            sparse = [
                name
                for name, pair in pairs.items()
                if 2 * pair[side].lengths.clip(1).sum() < pair[1 - side].lengths.clip(1).sum()
            ]
            if sparse:
                yield (
                    f"{annotator} labelled less than half as much as the other in: "
                    f"{some_of(sparse)}. If that work is unfinished, the agreement is too low."
                )
        if 0 < (scored := len(self.by_hand_recordings)) < len(pairs):
            size = counted(len(pairs) - scored, "recording")
            yield f"Kappa and F1 leave out {size} in which an annotator only accepted suggestions."
        if 0 < scored < FEWEST_FOR_INTERVAL:
            yield f"Intervals need at least {FEWEST_FOR_INTERVAL} recordings."


def two_decimals(value: float) -> str:
    """Return a score such as 0.87, or a dash if it is not defined. Only 1 is written as 1.00."""
    if 0.99 < value < 1 - 1e-9:
        return f"{min(value, 0.999):.3f}"
    return "–" if math.isnan(value) else f"{value:.2f}"


def with_interval(estimate: Estimate) -> str:
    """Return a score such as “0.87 (95% interval 0.82 to 0.91)”."""
    value, low, high = map(two_decimals, estimate)
    if math.isnan(estimate.value):
        return "not defined"
    return value if math.isnan(estimate.low) else f"{value} (95% interval {low} to {high})"
