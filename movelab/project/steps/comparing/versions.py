"""Two annotators' labels for the same recordings, in one form."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from movelab.core import Progress, ProjectError, silent
from movelab.learning.agreement.overlaps import AnnotatedRecording, Annotation
from movelab.project.editing.names import known_spelling
from movelab.project.editing.study import Study
from movelab.project.imports.incoming import Incoming
from movelab.project.imports.reading import ImportOptions, read_segments
from movelab.project.recordings.summing_up import summed_up_sentences
from movelab.project.storage.records import ACCEPTED, EVENTS, MARKS, StoredSegment

Labelled = StoredSegment | Incoming


@dataclass(frozen=True, eq=False)
class Versions:
    """The labelled segments of this project (first) and of a colleague (second), on one track.

    Attributes:
        names: What the two annotators are called. The names always differ.
        first, second: By recording id, for each recording that the annotator worked on.
        second_marked: The ids of the recordings that the colleague has fully marked.
        labels: The names of all labels that either used, the project's own first.
        numbers: The place of each label in `labels`, from 1, by its id or its name in the file.
        notes: Sentences about what was guessed or left out while reading.
    """

    study: Study
    track: int
    names: tuple[str, str]
    first: Mapping[int, Sequence[StoredSegment]]
    second: Mapping[int, Sequence[Incoming]]
    second_marked: set[int]
    labels: list[str]
    numbers: Mapping[int | str | None, int]
    notes: list[str]
    problems: list[str]

    @property
    def shared(self) -> list[int]:
        """The ids of the recordings that both worked on."""
        return [key for key in self.first if key in self.second]

    def annotated(self, recording: int) -> AnnotatedRecording:
        """Return both versions of a recording as arrays."""
        stored = self.study.recordings[recording]
        both = (annotation(one[recording], self.numbers) for one in (self.first, self.second))
        return AnnotatedRecording(stored.frames, stored.rate, *both)


def placed_borders(segment: Labelled) -> tuple[bool, bool]:
    """Return whether a person placed the start and the stop. They did, if a file does not say."""
    start, stop = segment.start_set, segment.stop_set
    return start is None or bool(start), stop is None or bool(stop)


def annotation(segments: Sequence[Labelled], numbers: Mapping[int | str | None, int]) -> Annotation:
    """Return labelled segments as arrays. `numbers` gives each label its number."""
    rows = [
        (one.start, one.stop, numbers[one.label], one.origin == ACCEPTED, *placed_borders(one))
        for one in segments
    ]
    table = np.array(rows, int).reshape(-1, 6)
    return Annotation(table[:, 0], table[:, 1], table[:, 2], table[:, 3] > 0, table[:, 4:] > 0)


def read_versions(
    study: Study,
    others: Sequence[Path],
    track: str | None = None,
    other_track: str | None = None,
    options: ImportOptions | None = None,
    progress: Progress = silent,
) -> Versions:
    """Read a colleague's project or label files, and return their labels beside this project's.

    An annotator has worked on a recording if it has a label or a mark, or is fully marked.
    Raises `ProjectError` if there is no recording that both worked on.
    """
    own = study.track_named(track)
    read = read_segments(study, others, options, usual_track=own.name, progress=progress)
    worked = {key for key, rows in read.lanes.items() if any(row.label for row in rows)}
    worked |= read.fully_marked
    if not worked:
        cause = f" {read.problems[0]}" if read.problems else ""
        raise ProjectError(f"{others[0].name} has no labels for this project's recordings.{cause}")
    notes = list(read.guesses)
    theirs = _their_track(sorted({name for _, name in worked}), own.name, other_track, notes)
    classes = {label.id: label.name for label in study.classes(own.id)}
    first, second = {}, {}
    for key in study.recordings:
        lane = study.lane(key, own.id)
        if study.is_fully_marked(key, own.id) or any(one.label is not None for one in lane):
            first[key] = [one for one in lane if one.label in classes]
        if (key, theirs) in worked:
            rows = read.lanes.get((key, theirs), [])
            second[key] = [row for row in rows if row.label and row.label not in MARKS]
    if first.keys().isdisjoint(second):
        raise ProjectError(
            f"No recording has labels from both annotators. This project has labels in "
            f"{len(first):,} on the track “{own.name}”, and {others[0].name} in {len(second):,}."
        )
    if any((row.start == row.stop) != (own.kind == EVENTS) for v in second.values() for row in v):
        raise ProjectError(f"Only one of “{own.name}” and their “{theirs}” is a track of events.")
    labels = list(classes.values())
    numbers: dict[int | str | None, int] = {key: n for n, key in enumerate(classes, 1)}
    for name in dict.fromkeys(row.label for rows in second.values() for row in rows):
        if (known := known_spelling(name, labels)) is None:
            labels.append(name)
        numbers[name] = labels.index(known or name) + 1
    # A colleague's one file is often named after them. Several are named after the recordings.
    file = others[0].stem if len(others) == 1 else "second annotator"
    names = _names(_annotators(first.values()), _annotators(second.values()), file, notes)
    problems = summed_up_sentences(read.problems)
    marked = {key for key, name in read.fully_marked if name == theirs}
    return Versions(study, own.id, names, first, second, marked, labels, numbers, notes, problems)


def _their_track(tracks: list[str], own: str, chosen: str | None, notes: list[str]) -> str:
    if (name := known_spelling(chosen or own, tracks)) is not None:
        if others := [f"“{track}”" for track in tracks if track != name]:
            notes.append(f"The colleague's other tracks are not compared: {', '.join(others)}.")
        return name
    if chosen is None and len(tracks) == 1:
        notes.append(f"The track “{own}” was compared with the colleague's track “{tracks[0]}”.")
        return tracks[0]
    raise UnclearTrack(chosen or own, tracks)


class UnclearTrack(ProjectError):
    """The colleague has no labels on the wanted track. `tracks` names those that have some."""

    def __init__(self, wanted: str, tracks: list[str]) -> None:
        super().__init__(wanted, tracks)
        self.wanted, self.tracks = wanted, tracks

    def __str__(self) -> str:
        return (
            f"The colleague has no labels on a track “{self.wanted}”. Choose one of theirs with "
            f"--other-track (in Python, other_track): {', '.join(self.tracks)}."
        )


def _annotators(lanes: Iterable[Sequence[Labelled]]) -> list[str]:
    """The names that the labels carry, the most frequent first."""
    counts = Counter(one.label_by for lane in lanes for one in lane)
    return [name for name, _ in counts.most_common() if name]


def _names(first: list[str], second: list[str], file: str, notes: list[str]) -> tuple[str, str]:
    if both := [name for name in first if name in second]:
        notes.append(f"Both versions hold labels by {both[0]}, so they may not be independent.")
    one = [*first, "first annotator"][0]
    for other in [*second, file][0], file:
        if known_spelling(one, [other]) is None:
            return one, other
    return "first annotator", "second annotator"
