"""Training a track's finder, searching recordings with it, and saving its suggestions."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from movelab.core import MovelabError, Progress, ProjectError, ReadError, of_ten, part_of
from movelab.learning.finder import finder_table
from movelab.learning.finder.finder_types import Find, Marks, Source, TrainedFinder
from movelab.learning.first_examples import train_from_segments
from movelab.learning.shared_model import FinderModel, SharedModel, pack_finder, unpack_finder
from movelab.project.editing import finds
from movelab.project.editing.lanes import NEW, overlapping
from movelab.project.editing.store import Store
from movelab.project.editing.study import Study
from movelab.project.steps.suggestions.finding_inputs import marks_of, sources_of
from movelab.project.steps.suggestions.teaching import teacher_of
from movelab.project.storage.records import BLOCKS, EVENTS
from movelab.project.storage.stored_suggestions import (
    FINDER,
    ROW,
    WEAK,
    StoredFinder,
    StoredSuggestions,
    SuggestionRow,
)


class NothingToLearn(ProjectError):
    """A track has neither an example nor a teacher."""

    def __init__(self, text: str = "Mark an action and give it a label first.") -> None:
        super().__init__(text)


class NewFinds(NamedTuple):
    """The result of a search, which is not saved yet.

    Attributes:
        made: The finds in the recordings that were searched. They have no ids yet.
        finder: None if the track's earlier finder was used.
        unread: The errors of the recordings that could not be read or searched.
    """

    track: int
    made: StoredSuggestions
    finder: StoredFinder | None
    unread: Sequence[ReadError]


def train_finder(store: Store, track: int, progress: Progress) -> NewFinds | None:
    """Train a track's finder on all marks, and search with it.

    If no mark has changed, only new recordings are searched. Returns None if there is none.
    """
    study = store.refresh()
    made, basis = study.suggestions.get(track), study.label_fingerprint(track)
    if made is not None and made.basis == basis:
        return search_new_recordings(store, track, progress)
    return train(store, study, track, progress)


def train(store: Store, study: Study, track: int, progress: Progress) -> NewFinds:
    """Return what a finder finds after it has learned this study's marks."""
    model = teacher_of(study, track, part_of(progress, 0, 0)).model
    if model is None and not study.examples(track):
        raise NothingToLearn
    sources, unread = sources_of(study, track)
    marks = {key: marks_of(study, key, track) for key in sources}
    inputs = list(sources.values()), list(marks.values())
    if unread and not (sources if model else any(one.examples for one in marks.values())):
        raise unread[0]
    if isinstance(model, FinderModel) and not any(map(_says_something, marks.values())):
        finder = model.finder
        found = _search(finder, sources, marks, unread, progress)
        if sources and not found:
            raise unread[-1]
    else:
        earlier = _restored(store.finder(track), study.kind(track))
        if isinstance(model, SharedModel):
            training = train_from_segments(model, *inputs, earlier, progress)
        else:
            earlier, taught = (model.finder, True) if model else (earlier, False)
            training = finder_table.train(
                *inputs, earlier=earlier, keep_labels=taught, progress=progress
            )
        finder, found = training.model, dict(zip(sources, training.finds, strict=True))
    # A project that teaches may have withdrawn a label since its finder was trained.
    known = {one.label for some in marks.values() for one in some.examples}
    names = known.union(model.classes if model else ()).intersection(finder.labels)
    ids = {name: one.id for name in sorted(names) if (one := study.label_named(track, name))}
    made = replace(
        _suggestions(study, found, ids),
        basis=study.label_fingerprint(track),
        sentence=_expectation(found) + finder.quality.sentence,
    )
    return NewFinds(track, made, StoredFinder(ids, pack_finder(finder)), unread)


def search_new_recordings(store: Store, track: int, progress: Progress) -> NewFinds | None:
    """Apply a track's finder to the recordings that it has not seen. None if there is none."""
    study = store.refresh()
    if (made := study.suggestions.get(track)) is None or made.classifier != FINDER:
        return None
    new = {
        k: one for k, one in study.recordings.items() if made.searched.get(k) != one.content_hash
    }
    stored = store.finder(track) if new else None
    if stored is None or (finder := _restored(stored, study.kind(track))) is None:
        return None
    sources, unread = sources_of(study, track, new)
    marks = {key: marks_of(study, key, track) for key in sources}
    found = _search(finder, sources, marks, unread, progress)
    added = _suggestions(study, found, stored.labels)
    return NewFinds(track, replace(added, basis=made.basis, sentence=made.sentence), None, unread)


def save_finds(store: Store, new: NewFinds, keep: Collection[int] = ()) -> None:
    """Replace the finds of the recordings that were searched, except those with an id in `keep`.

    The finds of an open audit stay too, and those that a person has adjusted.
    """
    study, track = store.refresh(), new.track
    if track not in study.tracks or study.kind(track) == BLOCKS:
        raise ProjectError("That track has been deleted or cut into blocks meanwhile.")
    old = study.suggestions.get(track) or StoredSuggestions(FINDER, np.empty(0, ROW))
    audits = (one for one in study.audits.values() if one.track == track and one.errors is None)
    kept = {*keep, *(key for audit in audits for key, _ in json.loads(audit.frozen))}
    rows: list[SuggestionRow] = []
    for key in study.recordings:
        if key in new.made.searched:
            rows += _merged(study, key, track, new.made.by_recording.get(key, ()), kept)
        else:
            rows += old.by_recording.get(key, ())
    searched = {**old.searched, **new.made.searched}
    made = replace(new.made, rows=np.array(rows, ROW), searched=searched)
    store.save_suggestions(track, made, new.finder)


def _merged(
    study: Study, recording: int, track: int, new: Sequence[SuggestionRow], keep: Collection[int]
) -> Iterator[SuggestionRow]:
    """Yield one recording's finds: those that stay, and the new ones that fit between them."""
    lane, rate = study.lane(recording, track), study.recordings[recording].rate
    old = {row.segment: row for row in study.finds(recording, track)}
    unnamed = [one for one in lane if one.label is None]
    staying = [s for s in unnamed if s.id in old and (s.id in keep or not s.is_automatic)]
    drawn = [one for one in unnamed if not one.is_automatic and one.id not in old]
    ids = {(row.label, row.start, row.stop): key for key, row in old.items()}
    yield from (old[one.id] for one in staying)
    # A weak find that was seen keeps its place too, or a key would act on another find there.
    weak = [row for row in study.finds(recording, track, weak=True) if row.segment in keep]
    yield from weak
    old |= {row.segment: row for row in weak}
    staying += [finds.as_segment(row, track) for row in weak]
    staying.sort(key=lambda one: one.start)
    for row in sorted(new, key=lambda row: -row.confidence):
        if here := finds.at_same_place(drawn, row, rate):
            # A segment that was drawn without a label gets the best find as its suggestion.
            drawn.remove(here[0])
            yield row._replace(segment=here[0].id, flags=0)
        elif row.start == row.stop:
            near = finds.at_same_place(staying, row, rate)
            if all(old[one.id].label != row.label for one in near):
                yield row._replace(segment=_earlier_id(row, ids))
        elif row.flags & WEAK or not staying[overlapping(staying, row.start, row.stop)]:
            yield row._replace(segment=_earlier_id(row, ids))
        else:
            yield from finds.in_free_time(staying, [row], rate)


def _earlier_id(row: SuggestionRow, ids: dict[tuple[int, int, int], int]) -> int:
    return ids.pop((row.label, row.start, row.stop), NEW)


def _restored(stored: StoredFinder | None, kind: str) -> TrainedFinder | None:
    """Return a track's earlier finder, or None if it is of another kind or version."""
    with suppress(ValueError):
        if stored and (finder := unpack_finder(stored.arrays)).instants == (kind == EVENTS):
            return finder
    return None


def _expectation(found: Mapping[int, Sequence[Find]]) -> str:
    """Return a sentence on these finds. A finder that was passed on cannot know about them."""
    chances = [one.confidence for some in found.values() for one in some if not one.weak]
    return f"Expect {of_ten(mean(chances))} to be right. " if chances else ""


def _says_something(marks: Marks) -> bool:
    return bool(marks.examples or marks.background or marks.rejected or marks.finished)


def _search(
    finder: TrainedFinder,
    sources: Mapping[int, Source],
    marks: Mapping[int, Marks],
    unread: list[ReadError],
    progress: Progress,
) -> dict[int, list[Find]]:
    """Return the finds by recording id. A recording that does not suit goes into `unread`."""
    found = {}
    for done, (key, source) in enumerate(sources.items()):
        progress(done / len(sources), f"Searching {source.recording.name}")
        try:
            found[key] = finder.find(source, marks[key])
        except MovelabError as error:
            unread.append(ReadError(Path(source.recording.name), str(error), ""))
    return found


def _suggestions(
    study: Study, found: Mapping[int, Sequence[Find]], ids: Mapping[str, int]
) -> StoredSuggestions:
    rows = [
        (NEW, ids[s.label], s.confidence, WEAK * s.weak, key, s.start, s.stop)
        for key, some in found.items()
        for s in some
        if s.label in ids
    ]
    searched = {key: study.recordings[key].content_hash for key in found}
    return StoredSuggestions(FINDER, np.array(rows, ROW), searched=searched)
