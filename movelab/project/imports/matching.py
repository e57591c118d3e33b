"""Which of a project's recordings a label file means."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from movelab.formats import CLOSED_SUFFIXES, RECORDING_SUFFIXES
from movelab.formats.labels.entries import BadSegment, RecordingHint
from movelab.formats.labels.row_checks import HASH_LETTERS
from movelab.formats.video.video_names import is_video, plain_name, read_name
from movelab.project.editing.study import Study
from movelab.project.imports import named_people
from movelab.project.imports.named_people import contains, has_number, same_person, words

_NEAR_FOLDERS = 3
_LONGEST_NAME = 1000


class RecordingNames:
    """Knows recordings by any end of their path.

    Letter case, the kind of slash and the suffix do not matter. Neither do separators and leading
    zeros, if nothing matches otherwise.
    """

    def __init__(
        self, files: Mapping[int, Path], exact: Mapping[str, set[int]] | None = None
    ) -> None:
        self._exact = exact or {}
        self._ends: dict[str, set[int]] = defaultdict(set)
        self._loose: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for key, file in files.items():
            folders = [plain_name(part) for part in reversed(file.parts[1:-1])]
            for last in {plain_name(file.stem), plain_name(file.name)}:
                self._ends[last].add(key)
                for folder in folders:
                    self._ends[last := f"{folder}/{last}"].add(key)
            loose = words(file.stem)
            for folder in ("", *folders[:_NEAR_FOLDERS]):
                self._loose[loose := words(folder) + loose].add(key)

    def knows(self, name: str) -> bool:
        """Return whether any recording has this name."""
        return bool(self.candidates((name,)))

    def candidates(self, names: tuple[str, ...]) -> set[int]:
        """Return the ids of the recordings that match a name.

        `names` are tried in order, and the first with a match wins.
        """
        names = tuple(name for name in names if 0 < len(name) <= _LONGEST_NAME)
        for name in names:
            if found := self._exact.get(name) or self._exact.get(plain_name(name)):
                return found
            for form in self._forms(name):
                if form in self._ends:
                    return self._ends[form]
        loose = (self._loose.get(words(name)) for name in names if words(name))
        return next(filter(None, loose), set())

    def _forms(self, name: str) -> Iterator[str]:
        key = plain_name(name).replace("\\", "/").removeprefix("./")
        yield key
        # The folders of another computer say little. Those of a relative name tell people apart.
        if re.match(r"/|[a-z]:/", key):
            parts = key.split("/")[-20:]
            yield from ("/".join(parts[start:]) for start in range(1, len(parts)))
        path = PureWindowsPath(key)
        # The sheet may name the capture, or its export in another format.
        if path.suffix in RECORDING_SUFFIXES | CLOSED_SUFFIXES:
            yield from self._forms(key.removesuffix(path.suffix))
        if is_video(path) and (video := read_name(path, self._ends)):
            yield video.stem


class RecordingFinder:
    """Finds the one recording of a study that a label file means, and never another person's."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._files = {key: study.file(key) for key in study.recordings}
        exact: dict[str, set[int]] = defaultdict(set)
        self._by_content: dict[str, set[int]] = defaultdict(set)
        for video in study.videos.values():
            exact[plain_name(video.path.split("/")[-1])].add(video.recording)
        for key, stored in study.recordings.items():
            exact[study.names[key]] = {key}
            self._by_content[stored.content_hash[:HASH_LETTERS]].add(key)
        self.names = RecordingNames(self._files, exact)
        self._people = {words(name) for name in study.people}

    def find(self, hint: RecordingHint, file: Path, content_hash: str, free_subject: bool) -> int:
        """Return a recording's id. Raises BadSegment.

        Args:
            file: The label file's absolute path, whose folders may name the person.
            content_hash: The start of the hash that the recording had in an export.
            free_subject: Whether the hint's subject may be a role or a first name.
        """
        named, same = self.names.candidates(hint.names), self._by_content.get(content_hash, set())
        name = hint.names[0][:200] if hint.names else ""
        if len(named & same) == 1:
            return next(iter(named & same))
        objections = {key: self._objection(key, hint, file, free_subject) for key in named}
        if not content_hash:  # With one, the movement itself is compared.
            objections = {
                key: text or self._namesake(key, file) or self._other_place(key, hint, file)
                for key, text in objections.items()
            }
        found = {key for key in named if not objections[key]}
        if len(same) == 1:
            if found:
                twin = self._study.names[next(iter(same))]
                raise BadSegment(
                    f"It names the recording “{name}”, but was exported from the one that is now "
                    f"“{twin}”. Correct the name, or empty its check.",
                    "other check",
                )
            return next(iter(same))
        if not named:
            raise BadSegment(
                f"The project has no recording named “{name}”. If the file means another, use "
                "--recording NAME or --column recording=TITLE.",
                "no recording",
                name,
            )
        if not found:
            raise BadSegment(objections[min(named)], "meant for another", name)
        if len(found) > 1:
            scores = {key: self._likeness(key, hint, file) for key in found}
            found = {key for key in found if scores[key] == max(scores.values())}
        if len(found) > 1:
            examples = " or ".join(f"“{self._study.names[key]}”" for key in sorted(found)[:2])
            raise BadSegment(
                f"{len(found)} recordings have the name “{name}”. "
                f"Write which one, such as {examples}.",
                "several recordings",
                name,
            )
        return next(iter(found))

    def is_of(self, key: int, subject: str) -> bool:
        """Return whether a recording's person, or its path, confirms a name from a label file."""
        stated, person = words(subject), words(self._person(key))
        in_path = (
            contains(words(part), stated) for part in self._files[key].parts[-1 - _NEAR_FOLDERS :]
        )
        return same_person(stated, person) or (not subject.isdecimal() and any(in_path))

    def places_in_path(self, key: int, hint: RecordingHint) -> int:
        """Return how many of a hint's places are names of a recording's folders."""
        folders = {words(one) for one in self._files[key].parts[-1 - _NEAR_FOLDERS : -1]}
        return len(folders.intersection(map(words, hint.places)))

    def _person(self, key: int) -> str:
        folders = self._files[key].parts[-1 - _NEAR_FOLDERS : -1]
        return self._study.recordings[key].subject or named_people.person_in_folders(folders)

    def _objection(self, key: int, hint: RecordingHint, file: Path, free_subject: bool) -> str:
        """Return why the labels seem to be another person's, or ""."""
        if hint.subject and self.is_of(key, hint.subject):
            return ""
        name, person = self._study.names[key], self._person(key)
        theirs, ours = words(hint.subject), words(person)
        other = ""
        if theirs and ours:
            # An id such as P01 cannot be compared with a first name.
            comparable = has_number(theirs) == has_number(ours) and (
                has_number(ours) or not free_subject
            )
            other = hint.subject if comparable or theirs in self._people else ""
        if ours and not other and not contains(words(hint.names[0]), ours[-2:]):
            other = named_people.other_person_in(self._around(key, hint, file), ours, self._people)
        if other:
            return (
                f"It is for the person “{other[:200]}”, but “{name}” is of “{person}”. "
                "If they are the same, correct the person or use --recording."
            )
        return ""

    def _other_place(self, key: int, hint: RecordingHint, file: Path) -> str:
        """Return a sentence if the labels are for another group or occasion, or else ""."""
        own = self._files[key].parts[-1 - _NEAR_FOLDERS :]
        # A label file's own name often says when it was made, as "labels_day2" does.
        around = [text for text in self._around(key, hint, file) if text != file.stem]
        if other := named_people.other_place_in([*around, hint.subject], own):
            return (
                f"It is for “{other[:200]}”, but the recording is {'/'.join(own)}. "
                "If that is the right one, use --recording."
            )
        return ""

    def _namesake(self, key: int, file: Path) -> str:
        """Return a sentence if the label file lies beside another file of the recording's name."""
        own, beside = self._files[key], file.with_name(self._files[key].name)
        with suppress(OSError):
            if beside not in (own, file) and beside.stat().st_size != own.stat().st_size:
                return (
                    f"It lies beside another recording named “{own.name}”, which is not the "
                    "project's. Add that recording, or move the label file."
                )
        return ""

    def _around(self, key: int, hint: RecordingHint, file: Path) -> list[str]:
        """Return the names of the label file, of its folders and of the folders that it names."""
        own = self._files[key].parts
        shared = next(
            (at for at, (a, b) in enumerate(zip(own, file.parts, strict=False)) if a != b), 0
        )
        folders = [*file.parts[shared:-1][-_NEAR_FOLDERS:], file.stem, *hint.places]
        for location in (hint.names[0], *(medium.location for medium in hint.media[:1])):
            folders += re.split(r"[/\\]", location)[-1 - _NEAR_FOLDERS : -1]
        return folders

    def _likeness(self, key: int, hint: RecordingHint, file: Path) -> tuple[bool, bool, int, bool]:
        """Return what speaks for one of several recordings of one name, the strongest first."""
        own = self._files[key]
        located = (re.split(r"[/\\]", medium.location) for medium in hint.media[:1])
        texts = [
            *hint.places,
            *file.parts[-1 - _NEAR_FOLDERS :],
            *(part for parts in located for part in parts[-1 - _NEAR_FOLDERS : -1]),
        ]
        folders = {words(one) for one in (*own.parts[-1 - _NEAR_FOLDERS : -1], self._person(key))}
        shared = sum(any(contains(words(text), one) for text in texts) for one in folders)
        exactly = bool(hint.subject) and words(hint.subject) == words(self._person(key))
        return (
            exactly,
            bool(hint.subject) and self.is_of(key, hint.subject),
            shared,
            own.parent == file.parent,
        )
