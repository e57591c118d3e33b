"""The jobs that import and export. Nothing here touches Qt."""

import pickle
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from movelab.core import Progress, counted
from movelab.formats.labels.entries import TablePreview
from movelab.project import NONE_OF_THESE, Project, Study
from movelab.project.front_end import MARK_COLOURS, PALETTE, summed_up_sentences

if TYPE_CHECKING:
    from movelab.project.front_end import Lanes

_MOST_TRACKS, _MOST_SEGMENTS = 6, 5000  # The preview draws no more.


class ImportedTimeline(NamedTuple):
    """The first recording of an import. All times are seconds.

    Attributes:
        tracks: By name, each segment's start, stop, label and colour.
        movements: The start and stop of each block in which the person moves.
    """

    name: str
    seconds: float
    tracks: dict[str, list[tuple[float, float, str, str]]]
    movements: list[tuple[float, float]]


class PlannedImport(NamedTuple):
    """What the window shows of an `ImportPlan`.

    Attributes:
        ready, conflicts, problems: How many segments can go in, disagree, and are left out.
        details: Sentences on the conflicts and the problems.
        packed: The plan, pickled. Unpacking a large one would stall the window.
    """

    ready: int
    conflicts: int
    problems: int
    guesses: list[str]
    details: list[str]
    timeline: ImportedTimeline | None
    preview: TablePreview | None
    packed: bytes


def plan_labels(
    project: Project, paths: list[Path], progress: Progress, **options: Any
) -> PlannedImport:
    """Return what importing these files would do."""
    plan = project.plan_import(*paths, progress=progress, **options)
    timeline = _timeline(project.study, plan.lanes) if plan.lanes else None
    counts = plan.count, len(plan.conflicts), len(plan.problems)
    details = [*summed_up_sentences(plan.conflicts), *summed_up_sentences(plan.problems)]
    guesses = summed_up_sentences(plan.guesses)
    return PlannedImport(*counts, guesses, details, timeline, plan.preview, pickle.dumps(plan))


def _timeline(study: Study, lanes: "Lanes") -> ImportedTimeline:
    key = next(iter(lanes))[0]
    stored, colours = study.recordings[key], {"": MARK_COLOURS[NONE_OF_THESE]}
    tracks: dict[str, list[tuple[float, float, str, str]]] = {}
    for name in [name for recording, name in lanes if recording == key][:_MOST_TRACKS]:
        for row in lanes[key, name][:_MOST_SEGMENTS]:
            colour = colours.setdefault(row.label, PALETTE[(len(colours) - 1) % len(PALETTE)])
            times = row.start / stored.rate, row.stop / stored.rate
            tracks.setdefault(name, []).append((*times, row.label, colour))
    blocks = study.lane(key, study.track_named(None).id)[:_MOST_SEGMENTS]
    moving = [(one.start / stored.rate, one.stop / stored.rate) for one in blocks if not one.rest]
    others = len({recording for recording, _ in lanes}) - 1
    name = study.names[key] + f", and {counted(others, 'more recording')}" * bool(others)
    return ImportedTimeline(name, stored.frames / stored.rate, tracks, moving)


def import_planned(project: Project, packed: bytes, overwrite: bool) -> str:
    """Save a planned import as one undo step, and return a sentence on what it did."""
    plan = pickle.loads(packed)
    project.apply_import(plan, overwrite)
    return str(plan.summary(overwrite))
