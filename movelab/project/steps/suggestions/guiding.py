"""The guide: where a person's next answer would teach most."""

from itertools import pairwise

import numpy as np

from movelab.core import Progress, runs
from movelab.learning.finder.finder_types import Find
from movelab.project.editing.cuts import guide
from movelab.project.editing.lanes import NEW
from movelab.project.editing.study import Study
from movelab.project.steps.suggestions.finding_inputs import marks_of, sources_of
from movelab.project.steps.suggestions.retraining import examples_disagree
from movelab.project.steps.suggestions.suggesting import Suggester
from movelab.project.storage.records import ACTIONS, BLOCKS, StoredSegment


def next_segment(study: Study, suggester: Suggester, progress: Progress) -> StoredSegment | None:
    """Return the segment to ask about on the suggester's track, or None if nothing is left.

    On a track of actions it may be a part of the empty time, which has the id `NEW`.
    """
    track = suggester.track
    # Where the first answers were all "no action", actions may be rare, and no block may be one.
    rare = not study.examples(track) and any(one.label for one in study.segments(track))
    if study.kind(track) == BLOCKS and not (rare or examples_disagree(study, track)):
        return suggester.next_to_label(study, progress)
    from movelab.learning.finder.guide import next_to_mark, usual_seconds

    sources, _ = sources_of(study, track)
    places = {key: place for place, key in enumerate(sources)}
    marks = [marks_of(study, key, track) for key in sources]
    seconds = usual_seconds(list(sources.values()), marks)
    candidates = [one for key in sources for one in _candidates(study, key, track, seconds)]
    if not candidates:
        return None
    progress(0, "Looking for what to mark next")
    finds = [
        [
            Find(row.start, row.stop, study.labels[row.label].name, row.confidence)
            for row in (*study.finds(key, track), *study.finds(key, track, weak=True))
        ]
        for key in sources
    ]
    rows = [(places[one.recording], one.start, one.stop) for one in candidates]
    return candidates[next_to_mark(list(sources.values()), marks, finds, rows)]


def _candidates(study: Study, recording: int, track: int, seconds: float) -> list[StoredSegment]:
    """Return the segments without a label, and the empty time in parts of about `seconds`.

    The parts end where the blocks do. Blocks follow one hand, so a rest may hold an action too.
    """
    if study.is_fully_marked(recording, track):
        return []
    lane, stored = study.lane(recording, track), study.recordings[recording]
    candidates = [one for one in lane if one.label is None and not one.rest]
    if study.kind(track) == ACTIONS:
        free, size = np.ones(stored.frames, bool), max(seconds * stored.rate, 2)
        for one in lane:
            free[one.start : one.stop] = False
        for block in guide(study, recording, track):
            for start, stop in (runs(free[block.start : block.stop]) + block.start).tolist():
                ends = np.linspace(start, stop, round((stop - start) / size) + 1).astype(int)
                parts = pairwise(ends.tolist())
                candidates += [StoredSegment(NEW, recording, track, *rows) for rows in parts]
    return candidates
