"""Recordings that have moved, or were exported again."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

from movelab.core import Progress, ProjectError, ReadError, counted, part_of, silent, some_of
from movelab.core.problems import Problem
from movelab.project.editing.draft import Draft
from movelab.project.editing.names import name_key
from movelab.project.editing.study import Study
from movelab.project.recordings import video_search
from movelab.project.recordings.describing import hash_of
from movelab.project.recordings.file_search import likeness, recording_files
from movelab.project.recordings.reexports import Reexport, apply_reexport, match_reexport
from movelab.project.recordings.summing_up import summed_up
from movelab.project.storage.cache import file_hash

__all__ = ["Reexport", "apply_reexport"]

Trouble: TypeAlias = Literal["missing", "changed"]


@dataclass
class Relinking:
    """What a search found.

    Attributes:
        moved: The new path of each unchanged file, by recording id.
        reexports: New exports, which are used only once the user agrees.
        unsolved: Sentences on what was not found.
        videos: The videos that have moved.
    """

    moved: dict[int, str] = field(default_factory=dict)
    reexports: list[Reexport] = field(default_factory=list)
    unsolved: list[str] = field(default_factory=list)
    videos: video_search.FoundVideos = field(default_factory=video_search.FoundVideos)

    @property
    def summary(self) -> str:
        """A sentence on what was relinked."""
        videos = f" and {counted(len(self.videos.moved), 'video')}" if self.videos.moved else ""
        return f"Relinked {counted(len(self.moved), 'recording')}{videos}."

    @property
    def reexport_lines(self) -> list[str]:
        """What switching to the new exports would do. Every loss of a label has its own line."""
        harmless = ((r.name, Problem(r.change, "no loss")) for r in self.reexports if not r.dropped)
        return [*(one.summary for one in self.reexports if one.dropped), *summed_up(harmless)]


def troubles(study: Study, progress: Progress = silent) -> dict[int, Trouble]:
    """Return, by id, the recordings whose file is missing or is not the one that was added."""
    found: dict[int, Trouble] = {}
    for done, (key, stored) in enumerate(study.recordings.items()):
        progress(done / len(study.recordings), "Checking the recordings")
        try:
            if hash_of(study.file(key)) != file_hash(stored.content_hash):
                found[key] = "changed"
        except ReadError:
            found[key] = "missing"
    return found


def changed_sentence(study: Study) -> str:
    """Return a sentence that names the recordings whose file has changed, or "" if none has."""
    changed = [study.names[key] for key, kind in troubles(study).items() if kind == "changed"]
    return f"The file of {some_of(changed, 1)} has changed since it was added." if changed else ""


def refuse_changed(study: Study) -> None:
    """Raise `ProjectError` if a file has changed: labels that go in or out would be shifted."""
    if sentence := changed_sentence(study):
        raise ProjectError(
            f"{sentence} Its frames may no longer match the labels. "
            "Relink the recordings first, or move the new file away."
        )


def search(study: Study, places: Iterable[Path], progress: Progress = silent) -> Relinking:
    """Look for missing and changed files in these files and folders, and where they used to be."""
    places, wanted = list(places), troubles(study, part_of(progress, 0, 0.1))
    changed = [study.file(key) for key, trouble in wanted.items() if trouble == "changed"]
    in_use = {study.file(key) for key in study.recordings if key not in wanted}
    files = [f for f in recording_files([*changed, *places] if wanted else []) if f not in in_use]
    by_hash, by_stem = defaultdict(list), defaultdict(list)
    for done, file in enumerate(files):
        progress(0.1 + 0.4 * done / len(files), f"Looking at {file.name}")
        with suppress(ReadError):
            by_hash[hash_of(file)].append(file)
            by_stem[name_key(file.stem)].append(file)
    result = Relinking()
    unsolved: list[tuple[str, str]] = []
    for key in wanted:
        if same := by_hash.get(file_hash(study.recordings[key].content_hash)):
            result.moved[key] = study.relative(max(same, key=partial(likeness, study.file(key))))
    taken = {study.resolve(path) for path in result.moved.values()}
    for done, key in enumerate(left := [key for key in wanted if key not in result.moved]):
        progress(0.5 + 0.5 * done / len(left), f"Looking for {study.names[key]}")
        # One file for one lost recording is the user's own choice, whatever its name.
        lone = len(wanted) == len(files) == 1
        namesakes = files if lone else by_stem[name_key(study.file(key).stem)]
        namesakes = [file for file in namesakes if file not in taken]
        namesakes.sort(key=partial(likeness, study.file(key)), reverse=True)
        if found := next(filter(None, (match_reexport(study, key, f) for f in namesakes)), None):
            result.reexports.append(found)
            taken.add(study.resolve(found.new.path))
        elif namesakes:
            message = (
                f"“{namesakes[0].name}” does not show the same movement, so the labels cannot be "
                "placed in it. They are kept until the earlier file is back."
            )
            unsolved.append((study.names[key], Problem(message, "other movement")))
        else:
            unsolved.append((study.names[key], "not found. Its labels are kept."))
    paths = result.moved | {one.old.id: one.new.path for one in result.reexports}
    rows = {
        key: row._replace(path=paths.get(key, row.path)) for key, row in study.recordings.items()
    }
    result.videos = video_search.search_moved(replace(study, recordings=rows), places)
    result.unsolved = [*summed_up(unsolved), *result.videos.unsolved]
    return result


def apply_found(draft: Draft, found: Relinking) -> None:
    """Point the project at the recordings and videos that have moved."""
    for key in found.moved.keys() & draft.recordings.keys():
        draft.recordings[key] = draft.recordings[key]._replace(path=found.moved[key])
    video_search.apply_found(draft, found.videos)
