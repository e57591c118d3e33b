"""Finding actions with a model that holds labelled segments, and no finder.

The finder learns from examples in the study's own recordings. So the stretches that best match the
model's segments are used as the first ones.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from movelab.core import Floats, Ints, MovelabError, Progress, Recording, Segment, part_of, silent
from movelab.kinematics import Body
from movelab.learning.corpus import Corpus
from movelab.learning.finder import finder_table
from movelab.learning.finder.finder_types import Learned, Marks, Source, Stretch, TrainedFinder
from movelab.learning.graph.distances import smallest, squared_distances
from movelab.learning.naming.confidence import chances_of
from movelab.learning.naming.votes import Votes
from movelab.learning.shared_model import SharedModel

_MOST_WINDOWS = 20_000
_LENGTH_RATIO = 1.3
_STARTS_PER_LENGTH = 5
_EXAMPLES_PER_CLASS = 5
# A window is as good as its mean distance to this many nearest segments of its class.
_COMPARED = 3
# A class that nobody performs in the new study has best matches too, but they are less familiar.
_LEAST_FAMILIAR = 0.8


def train_from_segments(
    model: SharedModel,
    sources: Sequence[Source],
    marks: Sequence[Marks],
    earlier: TrainedFinder | None = None,
    progress: Progress = silent,
) -> Learned:
    """Train a finder on the marks, and on matches for the model's classes that have no example."""
    given = {example.label.lower() for one in marks for example in one.examples}
    lacking = [name for name in model.classes if name in model.labels and name.lower() not in given]
    bodies = {source.recording: source.body for source in sources}
    taken = [
        [Stretch(0, source.recording.frames)]
        if one.finished
        else [*one.examples, *one.background, *one.rejected, *one.reserved]
        for source, one in zip(sources, marks, strict=True)
    ]
    taught = list(marks)
    matches = _matches(bodies, taken, model, lacking, part_of(progress, 0, 0.3)) if lacking else ()
    for place, match in matches:
        examples = [*taught[place].examples, match]
        taught[place] = replace(taught[place], examples=examples)
    if not any(one.examples for one in taught):
        raise MovelabError(
            "Nothing in these recordings is like the model's examples. "
            "Mark an action and give it a label first."
        )
    stage = part_of(progress, 0.3, 1)
    finder = finder_table.train(sources, taught, earlier=earlier, progress=stage).model
    # The matches are only guesses, so they are searched like all other time.
    return Learned(finder, [finder.find(*pair) for pair in zip(sources, marks, strict=True)])


def _matches(
    bodies: Mapping[Recording, Body],
    taken: Sequence[Sequence[Stretch]],
    model: SharedModel,
    classes: Sequence[str],
    progress: Progress,
) -> Iterator[tuple[int, Stretch]]:
    """Yield the best few matches of each class, with the place of their recording. None overlap.

    A class gets none if nothing in the recordings, the keys of `bodies`, is like it.
    `taken` holds, for each recording, the rows in which no match may lie.
    """
    recordings, labels = list(bodies), np.array(model.labels)
    windows = _windows(
        recordings, taken, model.examples.described.seconds[np.isin(labels, classes)]
    )
    if not len(windows):
        return
    pairs = [(recordings[number], Segment(start, stop)) for number, start, stop in windows.tolist()]
    corpus = Corpus(
        pairs, bodies=bodies, borrowed=model.examples, with_paper=False, progress=progress
    )
    assert corpus.graph is not None
    names, targets = np.unique(labels, return_inverse=True)
    taught = dict(enumerate(targets.tolist(), len(windows)))
    # Windows that happen to follow each other say nothing about the order of actions.
    votes = Votes(corpus.points, np.full(len(corpus), -1), taught)
    free = chances_of(votes)[0][: len(windows)] >= _LEAST_FAMILIAR
    named = names[votes.winners[: len(windows)]]
    points = np.hstack([corpus.graph.summary, corpus.embedding])
    own, examples = points[: len(windows)], points[len(windows) :]
    best = np.full(len(windows), np.inf)
    for name in classes:
        distances = squared_distances(own[named == name], examples[labels == name])
        best[named == name] = smallest(distances, _COMPARED)[1].mean(axis=1)

    for _ in range(_EXAMPLES_PER_CLASS):
        for name in classes:
            if len(rows := np.flatnonzero(free & (named == name))):
                number, start, stop = windows[rows[best[rows].argmin()]].tolist()
                yield number, Stretch(start, stop, name)
                free &= (
                    (windows[:, 0] != number) | (windows[:, 1] >= stop) | (windows[:, 2] <= start)
                )


def _windows(
    recordings: Sequence[Recording], taken: Sequence[Sequence[Stretch]], seconds: Floats
) -> Ints:
    """Return (windows, 3): recording, start and stop of stretches about as long as the examples."""
    steps = np.unique(np.round(np.log(seconds) / np.log(_LENGTH_RATIO)))
    lengths = _LENGTH_RATIO**steps
    rng, windows = np.random.default_rng(0), []
    for length in lengths:
        parts = []
        for number, recording in enumerate(recordings):
            rows = max(round(length * recording.rate), 2)
            starts = np.arange(0, recording.frames - rows + 1, max(rows // _STARTS_PER_LENGTH, 1))
            for other in taken[number]:
                starts = starts[(starts >= other.stop) | (starts + rows <= other.start)]
            parts.append(np.column_stack([np.full_like(starts, number), starts, starts + rows]))
        windows.append(rng.permutation(np.vstack(parts))[: _MOST_WINDOWS // len(lengths)])
    return np.vstack(windows)
