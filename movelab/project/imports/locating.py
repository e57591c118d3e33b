"""The recording of each segment of a label file, and whether that is the file it was made for."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from movelab.core import ReadError
from movelab.formats.labels.entries import BadSegment, FileSegment, LabelSet, Pair, RecordingHint
from movelab.formats.labels.import_options import ImportOptions
from movelab.formats.labels.row_checks import HASH_LETTERS, Fingerprint, RowCheck, parse_check
from movelab.project.editing.study import Study
from movelab.project.imports.matching import RecordingFinder
from movelab.project.imports.named_people import words
from movelab.project.recordings.alignment import time_shift
from movelab.project.storage.records import StoredRecording

_SAME_PLACE_METRES = 0.003


class Target(NamedTuple):
    """The recording that labels go on.

    Attributes:
        earlier: The other file of it that they were made for, or None.
        shift: The seconds to add to a time in that file.
    """

    stored: StoredRecording
    earlier: Fingerprint | None = None
    shift: float = 0.0

    def moved(self, rows: Pair) -> Pair:
        """Return the rows of the same two moments in the project's file."""
        if self.earlier is None:
            return rows
        start, stop = ((row / self.earlier.rate + self.shift) * self.stored.rate for row in rows)
        return start, stop


class Locator:
    """Finds recordings for label files, with the user's options."""

    def __init__(self, study: Study, options: ImportOptions) -> None:
        self._study, self._options, self.finder = study, options, RecordingFinder(study)
        self._asked = None
        if (name := options.recording) is not None:
            found = self.finder.names.candidates((name,))
            self._asked = min(found) if len(found) == 1 else study.recording_named(name).id

    def target(
        self, path: Path, hint: RecordingHint, content: str, earlier: Fingerprint | None, free: bool
    ) -> Target:
        """Return the recording that a file means, and how its rows have moved. Raises BadSegment.

        `content` and `earlier` describe the recording that the labels were made for, if that is
        known. The first is the start of its hash. A `free` subject may be a role or a first name.
        """
        key = self._asked or self.finder.find(hint, path.absolute(), content, free)
        stored, options = self._study.recordings[key], self._options
        if content in ("", stored.content_hash[:HASH_LETTERS]):
            return Target(stored)
        if options.count_from is not None or options.offset is not None:
            return Target(stored, earlier)
        if earlier and (shift := _shift(self._study, stored, earlier)) is not None:
            return Target(stored, earlier, shift)
        name = self._study.names[key]
        raise BadSegment(
            f"It was made for another file than “{name}”, and the same movement was not found in "
            "both. That is another recording or another crop. If you know that both start at the "
            "same moment, import it with --count-from 0.",
            "other file",
            name,
        )

    def locate(self, labels: LabelSet) -> list[tuple[FileSegment, RowCheck | None, Target]]:
        """Return the segments that have a recording, with their checks. Others are left out."""
        checked = []
        for segment in labels.segments:
            try:
                checked.append((segment, parse_check(segment.check) if segment.check else None))
            except BadSegment as error:
                labels.leave_out(segment.place, str(error))
        earlier = {c.content_hash: c.fingerprint for _, c in checked if c and c.fingerprint}
        # A row that a person added to an export was counted in the same file as the others.
        usual = {one.recording.names: check.content_hash for one, check in checked if check}
        keys = [
            (one.recording, check.content_hash if check else usual.get(one.recording.names, ""))
            for one, check in checked
        ]
        targets, refusals, free = {}, {}, labels.free_subjects
        rivals: dict[int, list[RecordingHint]] = defaultdict(list)
        for hint, content in dict.fromkeys(keys):
            try:
                target = self.target(labels.path, hint, content, earlier.get(content), free)
                targets[hint, content] = target
                rivals[target.stored.id] += [] if content or free or self._asked else [hint]
            except BadSegment as error:
                refusals[hint, content] = str(error)
        for recording, hints in rivals.items():
            refusals |= {(hint, ""): why for hint, why in self._strangers(labels, recording, hints)}
        located = []
        for (segment, check), key in zip(checked, keys, strict=True):
            if refusals and key in refusals:
                labels.leave_out(segment.place, refusals[key])
            else:
                located.append((segment, check, targets[key]))
        return located

    def _strangers(
        self, labels: LabelSet, key: int, hints: list[RecordingHint]
    ) -> Iterator[tuple[RecordingHint, str]]:
        """Yield the hints that lead to a recording although others fit it better, and why."""
        name, people = self._study.names[key], {words(one.subject) for one in hints if one.subject}
        fits = {hint: self.finder.places_in_path(key, hint) for hint in hints}
        for hint in hints:
            is_unconfirmed = hint.subject and not self.finder.is_of(key, hint.subject)
            if is_unconfirmed and len(people) > 1:
                cause = f"The file has “{name}” for several people, and the project has it once."
                yield hint, f"{cause} Set that recording's person."
            elif hint.places and fits[hint] < max(fits.values()):  # As "post" in the folder "pre".
                cause = f"It is for “{', '.join(hint.places)[:200]}”, but “{name}” lies in a folder"
                yield hint, f"{cause} that other rows name."
            elif is_unconfirmed:
                guess = "The project does not know its people, so recordings are found by name."
                labels.guesses.append(guess)


def _shift(study: Study, stored: StoredRecording, earlier: Fingerprint) -> float | None:
    """Return the seconds to add to a time in an earlier file, or None if it shows no such part."""
    # The samples come from a file that people edit, so they may be of any shape.
    with suppress(ReadError, ValueError, TypeError, LookupError, RecursionError):
        samples = json.loads(earlier.anchors)
        same_size = (earlier.frames, earlier.rate) == (stored.frames, stored.rate)
        if same_size and _same_path(samples, json.loads(stored.anchors)):
            return 0.0
        if 0 <= min(samples["rows"]) <= max(samples["rows"]) < 1e5 * earlier.rate:
            return time_shift(samples, earlier.rate, study.load(stored.id))
    return None


def _same_path(one: dict[str, list[float]], other: dict[str, list[float]]) -> bool:
    """Return whether two sets of samples make the same steps, on whatever axes."""
    if one["rows"] != other["rows"]:
        return False
    steps = [np.linalg.norm(np.diff(some["positions"], axis=0), axis=1) for some in (one, other)]
    return bool(
        one == other or abs(steps[0] - steps[1]).max() < _SAME_PLACE_METRES < steps[0].max() / 5
    )
