"""An evaluation in plain sentences: the verdict, and notes on its limits."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from movelab.core import counted, some_of
from movelab.learning.classifiers.classifier_table import CLASSIFIERS
from movelab.learning.evaluation.presets import PRESETS, default_setting
from movelab.learning.evaluation.results import LEARNING_CURVE, NEW_PERSON, Evaluation, in_words
from movelab.learning.evaluation.splits import Splitter

ENOUGH = 0.02
"""Labels are enough when more would gain no more than this."""
HOLDS = 0.05
"""A result holds for a new person if it falls by no more than this."""
SMALL_TEST = 50
FEWEST_SIZES = 3
"""A learning curve of fewer points shows no trend."""


def percent(share: float) -> str:
    """Return a share as a percentage, such as 87%. A share below 1 is never written as 100%."""
    return f"{min(share, 0.999):.1%}" if 0.99 < share < 1 else f"{share:.0%}"


def verdict(evaluation: Evaluation) -> str:
    """Return three lines: which classifier, how many labels, and how it does on a new person."""
    if evaluation.best is None:
        return (
            "There are too few labels to evaluate. It needs two classes, and two labels in one of "
            "them; about ten in each give useful results."
        )
    best = evaluation.best.classifier
    if _within_guessing(evaluation):
        return (
            f"No classifier did clearly better than guessing: {evaluation.titles[best]} was right "
            f"on {percent(evaluation.cross_validated(best))} in cross-validation. Either the "
            "labels are too few to tell, or they do not depend on the movement."
        )
    parts = _which_classifier, _how_many_labels, _new_person
    return "\n".join(part(evaluation, best) for part in parts)


def _within_guessing(evaluation: Evaluation) -> bool:
    """Whether every classifier is within two standard errors of naming the commonest class."""
    guess = max(evaluation.counts) / sum(evaluation.counts)
    limit = guess + 2 * evaluation.standard_error(guess)
    return all(evaluation.cross_validated(name) < min(limit, 1) for name in evaluation.titles)


def _which_classifier(evaluation: Evaluation, best: str) -> str:
    name = evaluation.titles[best]
    if setting := in_words(evaluation.chosen[best]):
        name += f" ({setting})"
    others = [other for other in evaluation.titles if other != best]
    crossed = f"right on {percent(evaluation.cross_validated(best))} of the labelled segments"
    if evaluation.chosen[best] != dict(default_setting(CLASSIFIERS[best].parameters)):
        crossed += " with default parameters"
    if not others:
        return f"{name} was the only classifier tried. In cross-validation it was {crossed}."
    second = max(others, key=evaluation.cross_validated)
    found = (
        f"Use {name}. In cross-validation it was {crossed}, against "
        f"{percent(evaluation.cross_validated(second))} for the best of the others "
        f"({evaluation.titles[second]})"
    )
    if evaluation.cross_validated(second) < evaluation.cross_validated(best):
        return f"{found}."
    return f"{found}; that is a tie, and it learned at least as well from few labels."


def _how_many_labels(evaluation: Evaluation, best: str) -> str:
    curve = evaluation.curves[best]
    top = max(score.validation or 0 for score in curve.values())
    enough = next(size for size, score in curve.items() if (score.validation or 0) >= top - ENOUGH)
    tested = next(o for t, o in evaluation.runs.items() if t.draw.experiment == LEARNING_CURVE)
    reached = (
        f"With 1 example per class it got {percent(curve[1].accuracy)} of "
        f"{counted(tested.tested, 'held-out segment')} right"
    )
    if enough > 1:
        reached += f", and with {enough} it got {percent(curve[enough].accuracy)}"
    if len(curve) < FEWEST_SIZES:
        return f"{reached}; there are too few labels to trust that or to see a trend."
    if enough < max(curve):
        return f"{reached}. That is enough: {max(curve)} added two points or less in validation."
    if top >= 1 - ENOUGH:
        return f"{reached}, so more labels can add little."
    return f"{reached}. It was still improving, so more labels should help."


def _new_person(evaluation: Evaluation, best: str) -> str:
    if best not in evaluation.by_person:
        return "Whether it holds for a new person could not be tested."
    size, score = list(evaluation.new_person[best].items())[-1]
    worst, lowest = min(evaluation.by_person[best].items(), key=lambda item: item[1].accuracy)
    # Compare at about as many labels, so that only the person differs.
    draws = [(trial.draw, outcome.examples) for trial, outcome in evaluation.runs.items()]
    examples = fmean(n for draw, n in draws if (draw.experiment, draw.size) == (NEW_PERSON, size))
    alike = min((abs(n - examples), d.size) for d, n in draws if d.experiment == LEARNING_CURVE)[1]
    known = evaluation.curves[best][alike]
    usual = known.accuracy if known.validation is None else known.validation
    found = (
        f"{percent(score.accuracy)} right with {counted(size, 'example')} per class from each "
        f"other person, against {percent(usual)} on known people with {alike} per class in all."
    )
    if lowest.accuracy < score.accuracy - HOLDS:
        found += f" The hardest was {worst}, at {percent(lowest.accuracy)}."
    if score.accuracy >= usual - HOLDS:
        return f"It holds for a new person: {found}"
    return f"It does worse on a new person: {found} Label a few segments of everyone."


def notes(evaluation: Evaluation, splitter: Splitter, accepted: int) -> Iterator[str]:
    """Yield sentences on what was left out. `accepted` counts the accepted suggestions."""
    if accepted:
        yield (
            f"Left out: {counted(accepted, 'accepted suggestion')}. Only labels that a person "
            "chose are scored. If you chose labels mostly where a suggestion was wrong, they are "
            "the hard ones; an audit measures the suggestions themselves."
        )
    if evaluation.best is None:
        classes = counted(len(evaluation.classes), "class", "classes")
        found = counted(sum(evaluation.counts), "label")
        yield f"Nothing was run: the study has {found} in {classes}."
        return
    if "graph" in evaluation.titles:
        yield (
            f"{evaluation.titles['graph']} sees the test segments, without their labels, as it "
            "does while you label. The paper's classifiers see nothing of them."
        )
    yield from _missing_labels(evaluation, splitter)
    yield from _missing_people(evaluation, splitter)


def _missing_labels(evaluation: Evaluation, splitter: Splitter) -> Iterator[str]:
    curve = next(iter(evaluation.curves.values()))
    largest, wanted = max(curve), PRESETS[evaluation.preset].sizes[-1]
    if largest < wanted:
        yield (
            f"The learning curves end at {counted(largest, 'example')} per class, not {wanted}: "
            "most classes have too few labels for more."
        )
    if curve[1].validation is None:
        yield "No labels were left to validate on, so parameters keep their defaults."
    names = evaluation.classes
    if single := [name for name, count in zip(names, splitter.counts, strict=True) if count == 1]:
        yield f"Classes with one label are learned but cannot be tested: {_listed(single)}."
    if short := [name for name, n in zip(names, splitter.available, strict=True) if n < largest]:
        yield f"These classes give fewer than {largest} examples, all they have: {_listed(short)}."
    if (tested := len(splitter.test)) < SMALL_TEST:
        yield (
            f"The learning curves are tested on only {counted(tested, 'segment')}, so one error "
            f"moves them by {100 / tested:.0f} points."
        )


def _missing_people(evaluation: Evaluation, splitter: Splitter) -> Iterator[str]:
    people = evaluation.people
    if len(people) < 2:
        yield (
            "The test on a new person was not run: it needs labels of two named people, and "
            + (f"only {people[0]} has any." if people else "no labelled recording names one.")
        )
        return
    if not evaluation.by_person:
        yield "The test on a new person was not run: the people share too few labelled classes."
        return
    left_out = next(iter(evaluation.by_person.values()))
    if skipped := [name for name in people if name not in left_out]:
        yield (
            f"{len(left_out)} of the {len(people)} people were left out in turn, but not "
            f"{_listed(skipped)}. The quick preset stops at {PRESETS['quick'].most_people}, and a "
            "person needs a class that others perform too."
        )
    tested = {
        trial.draw.person: outcome.tested
        for trial, outcome in evaluation.runs.items()
        if trial.draw.experiment == NEW_PERSON
    }
    if lone := sum(splitter.labels_of(name) - tested[name] for name in left_out):
        yield (
            f"The test on a new person omits {counted(lone, 'segment')} of classes that nobody "
            "else performs."
        )
    if unnamed := len(splitter.labelled) - len(splitter.named()):
        yield f"The test on a new person omits {counted(unnamed, 'segment')} of unnamed people."


def _listed(names: Sequence[str]) -> str:
    return some_of((f"“{name}”" for name in names), 6)
