"""The recordings of a study: their files, names and data, and the people in them."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from movelab.core import ProjectError, ReadError, Recording, natural_order
from movelab.kinematics import Body
from movelab.kinematics.body.body_guess import choose_person
from movelab.project.storage import cache
from movelab.project.storage.records import BodyFix, StoredRecording, Track


@dataclass(frozen=True, eq=False)
class RecordingSet:
    """The part of a `Study` that has nothing to do with segments. `path` is the project file's."""

    path: Path
    recordings: Mapping[int, StoredRecording] = field(default_factory=dict)
    tracks: Mapping[int, Track] = field(default_factory=dict)
    body_fixes: Mapping[int, BodyFix] = field(default_factory=dict)

    def resolve(self, relative: str) -> Path:
        """Return the absolute path for a stored one, from the folder that the project is in now."""
        return Path(os.path.normpath(self.path.parent / relative))

    def relative(self, path: Path) -> str:
        """Return a path as it is stored. A path on another Windows drive stays absolute."""
        path = path.resolve()
        if path.anchor != self.path.anchor:
            return path.as_posix()
        return Path(os.path.relpath(path, self.path.parent)).as_posix()

    def file(self, recording: int) -> Path:
        """Return the path of a recording's file, which may be missing."""
        return self.resolve(self.recordings[recording].path)

    @cached_property
    def names(self) -> dict[int, str]:
        """Each recording's distinct name: its stem, with folders or suffix where stems collide."""
        return _distinct_names({key: self.file(key) for key in self.recordings})

    @property
    def people(self) -> list[str]:
        """The names of all people, sorted."""
        named = {stored.subject for stored in self.recordings.values()}
        return sorted(filter(None, named), key=lambda name: (natural_order(name), name))

    def recording_named(self, name: str) -> StoredRecording:
        """Return the recording that has this name in `names`."""
        for key, known in self.names.items():
            if known == name:
                return self.recordings[key]
        raise ProjectError(f"There is no recording named “{name}” in {self.path.name}.")

    def load(self, recording: int, filled: bool = True) -> Recording:
        """Return a recording's data. Gaps are filled unless `filled` is False.

        Raises `ReadError` if the file is gone or has changed, and the cache does not have it.
        """
        stored = self.recordings[recording]
        loaded = cache.load(self.file(recording), stored.content_hash, filled=filled)
        loaded.name, loaded.subject = self.names[recording], stored.subject
        if '"twin"' in stored.details:
            path, content_hash, start = json.loads(stored.details)["twin"]
            twin = self.file(recording).parent / path
            loaded.source = cache.twin_source(twin, content_hash, start, loaded.duration)
        return loaded

    def one_of_each_marker_set(self) -> Iterator[int]:
        """Yield the id of one recording of each marker set, if that can be read."""
        for key in {stored.marker_set: key for key, stored in self.recordings.items()}.values():
            with suppress(ReadError):
                self.load(key)
                yield key

    def body_fix(self, recording: int, person: str = "") -> BodyFix | None:
        """Return the user's correction for a recording's marker set, or for one person in it."""
        wanted = fix_key(self.recordings[recording], person)
        return next((fix for fix in self.body_fixes.values() if fix.marker_set == wanted), None)

    def body_basis(self, recording: int, track: int) -> object:
        """Return a value that changes whenever the user changes what `body` returns."""
        return self.tracks[track].person, self._fixes(recording)

    def bodies(self, recording: int) -> list[Body]:
        """Return the body of each person in a recording, corrected or else guessed."""
        corrections = {
            fix.marker_set.partition("/")[2]: (json.loads(fix.roles), json.loads(fix.up), fix.side)
            for fix in self._fixes(recording)
        }
        content_hash = self.recordings[recording].content_hash
        return cache.bodies(self.file(recording), content_hash, corrections)

    def followed_body(self, recording: int, track: int | None) -> Body | None:
        """Return the body of the person that a track follows, or None if they are not there."""
        bodies, row = self.bodies(recording), self.tracks.get(track or 0)
        if row is None or not row.person:
            return bodies[0]
        return choose_person(self.load(recording), bodies, row.person)

    def body(self, recording: int, track: int | None = None) -> Body:
        """Return `followed_body`, or else the body of the one whose hands move most."""
        return self.followed_body(recording, track) or self.bodies(recording)[0]

    def others(self, recording: int, track: int | None = None) -> list[Body]:
        """Return the bodies of all people in a recording, apart from `body`."""
        if len(bodies := self.bodies(recording)) == 1:
            return []
        person = self.body(recording, track).person
        return [body for body in bodies if body.person != person]

    def person(self, recording: int, track: int) -> str:
        """Return whose movements a track holds: the recording's person, or one of several in it."""
        subject, bodies = self.recordings[recording].subject or "", self.bodies(recording)
        if len(bodies) == 1:
            return subject
        prefix = self.body(recording, track).person
        if not subject or subject.casefold() in (body.person.casefold() for body in bodies):
            return prefix
        # A prefix such as "Giver" is somebody else in each session.
        return f"{subject} {prefix}".strip()

    def _fixes(self, recording: int) -> list[BodyFix]:
        wanted = self.recordings[recording].marker_set
        return [fix for fix in self.body_fixes.values() if fix.marker_set.split("/")[0] == wanted]


def fix_key(recording: StoredRecording, person: str) -> str:
    """Return the `marker_set` of a correction. `person` is "" unless the recording has several."""
    return f"{recording.marker_set}/{person.casefold()}" if person else recording.marker_set


def _distinct_names(files: Mapping[int, Path]) -> dict[int, str]:
    by_stem = defaultdict(list)
    for key, path in files.items():
        by_stem[path.stem.casefold()].append(key)
    names = {}
    for keys in by_stem.values():
        with_suffix = len({files[key].parent for key in keys}) < len(keys)
        parts = {
            key: (*files[key].parts[1:-1], files[key].name if with_suffix else files[key].stem)
            for key in keys
        }
        for depth in range(1, max(map(len, parts.values())) + 1):
            tails = {key: "/".join(part[-depth:]) for key, part in parts.items()}
            if len(set(tails.values())) == len(keys):
                break
        names.update(tails)
    return {key: names[key] for key in files}
