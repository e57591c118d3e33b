"""Noticing that two files hold the same recording, in two formats or as a copy.

If both were added, a classifier would be tested on what it was trained on.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from movelab.core import Floats, Mask, ReadError, Recording
from movelab.formats.recordings.c3d.c3d_header import read_header
from movelab.project.editing.names import name_key
from movelab.project.editing.study import Study
from movelab.project.recordings.alignment import (
    AnchorIndex,
    copy_shift,
    moves,
    same_path_shift,
    time_shift,
)
from movelab.project.recordings.file_search import likeness
from movelab.project.recordings.recording_details import details_of
from movelab.project.storage import cache
from movelab.project.storage.records import StoredRecording

# The first keep most: orientations, then events and analog channels, then the lab's own axes.
_BEST_FORMATS = (".mvnx", ".c3d", ".mat", ".tsv", ".xlsx", ".trc", ".csv", ".txt", ".bvh")
# Exports differ by a frame or two, such as the T-pose that starts a BVH file.
_SAME_LENGTH_ROWS = 3
# Looking for another crop is slow, so few are tried.
_MOST_COMPARED, _MOST_CROPS = 12, 2
# Of the new file. If more of it is new, it is a recording of its own.
_LEAST_OVERLAP = 0.5


class Original(NamedTuple):
    """The recording that a file repeats. Each moment of it is `shift` seconds later in the file."""

    id: int
    shift: float


def find_duplicates(study: Study, new: Collection[int]) -> dict[int, Original]:
    """Return for each new recording that repeats another one that other one.

    `study` holds the new recordings too. Among new ones, the best format is kept, and in that
    the longest. A short part in a better format gives way to the whole.
    """
    rows, files = study.recordings, {key: study.file(key) for key in study.recordings}
    copies = {key for key in new if _is_own_copy(files[key])}
    waiting = sorted(new, key=lambda key: (key in copies, _rank(files[key]), -rows[key].frames))
    found = _Comparison(rows, files, copies).repeating(sorted(rows.keys() - set(waiting)), waiting)
    left = [key for key in waiting if key not in found]
    if len({files[key].suffix.lower() for key in left}) > 1:
        left.sort(key=lambda key: -rows[key].frames / rows[key].rate)
        found |= _Comparison(rows, files, copies).repeating([], left)
    for key, (original, shift) in found.items():
        if whole := found.get(original):
            found[key] = Original(whole.id, shift + whole.shift)
    return found


class _Comparison:
    """Compares each new recording with the few that it may repeat, among those that are kept."""

    def __init__(
        self, rows: Mapping[int, StoredRecording], files: Mapping[int, Path], copies: set[int]
    ) -> None:
        self._rows, self._files, self._copies = rows, files, copies
        self._anchors, self._by_samples = AnchorIndex(), dict[object, int]()
        self._keys, self._is_kept = np.array(list(rows)), np.zeros(len(rows), bool)
        self._rates = np.array([row.rate for row in rows.values()])
        self._seconds = np.array([row.frames for row in rows.values()]) / self._rates
        self._stems = np.array([name_key(files[key].stem) for key in rows])
        self._suffixes = np.array([files[key].suffix.lower() for key in rows])

    def repeating(self, old: list[int], new: list[int]) -> dict[int, Original]:
        """Return the original of each `new` recording that repeats an old or an earlier one."""
        duplicates = {}
        for place, key in enumerate([*old, *new]):
            if place >= len(old) and (original := next(self._originals(key), None)):
                duplicates[key] = original
            else:
                self._is_kept |= self._keys == key
                self._by_samples.setdefault(_samples(self._rows[key]), key)
                self._anchors.add(key, json.loads(self._rows[key].anchors))
        return duplicates

    def _originals(self, key: int) -> Iterator[Original]:
        row = self._rows[key]
        if (same := self._by_samples.get(_samples(row))) is not None:
            yield Original(same, 0.0)
        for other in dict.fromkeys(self._candidates(key)):
            # Each format has points that the other lacks, and a short part holds only a few of
            # the whole's anchors. So the anchors of both are tried.
            for one, of, sign in (key, other, 1), (other, key, -1):
                with suppress(ReadError):
                    shift = self._shift(one, of)
                    if shift is not None and _lies_within(row, self._rows[other], sign * shift):
                        yield Original(other, sign * shift)

    def _candidates(self, key: int) -> Iterator[int]:
        row, file = self._rows[key], self._files[key]
        namesake = self._stems == name_key(file.stem)
        converted = self._suffixes != file.suffix.lower()
        as_long = _as_long(row, self._seconds, self._rates)
        for chosen, most in (
            (namesake & as_long, _MOST_COMPARED),
            (namesake & converted & ~as_long, _MOST_CROPS),
            (as_long & (converted | (key in self._copies)), _MOST_COMPARED),
        ):
            keys = self._keys[chosen & self._is_kept].tolist()
            yield from nlargest(most, keys, key=lambda other: likeness(file, self._files[other]))
        # A crop under any name shares samples. So do other trials by chance, but only a few.
        with suppress(ReadError):
            yield from dict(self._anchors.met_by(self._load(key)).most_common(_MOST_CROPS))

    def _load(self, key: int) -> Recording:
        return cache.load(self._files[key], self._rows[key].content_hash, filled=True)

    def _shift(self, key: int, of: int) -> float | None:
        """Return by how many seconds the anchors `of` another come later in a recording, if so."""
        recording, other = self._load(key), self._rows[of]
        file, other_file = self._files[key], self._files[of]
        known = json.loads(other.anchors)
        # Another format may have other axes, units and names.
        any_axes = file.suffix.lower() != other_file.suffix.lower()
        is_namesake = name_key(file.stem) == name_key(other_file.stem)
        if _as_long(other, recording.duration, recording.rate):
            # A point that keeps still says little, so then the names must agree too.
            if (any_axes or is_namesake) if moves(known) else (any_axes and is_namesake):
                shift = same_path_shift(known, other.rate, recording, _SAME_LENGTH_ROWS, any_axes)
                if shift is not None:
                    return shift
        elif any_axes and is_namesake:
            return time_shift(known, other.rate, recording)
        return copy_shift(known, other.rate, recording)


def _lies_within(new: StoredRecording, other: StoredRecording, shift: float) -> bool:
    seconds = new.frames / new.rate
    overlap = min(other.frames / other.rate + shift, seconds) - max(shift, 0)
    return overlap >= _LEAST_OVERLAP * seconds


def _as_long(row: StoredRecording, seconds: Floats | float, rates: Floats | float) -> Mask:
    rows_off = np.abs(seconds - row.frames / row.rate) * np.minimum(rates, row.rate)
    return np.asarray(rows_off < _SAME_LENGTH_ROWS + 0.5)


def _samples(row: StoredRecording) -> object:
    return details_of(row).get("samples", row.content_hash), row.frames, row.rate


def _rank(file: Path) -> int:
    return (*_BEST_FORMATS, file.suffix.lower()).index(file.suffix.lower())


def _is_own_copy(file: Path) -> bool:
    with suppress(ReadError, OSError):
        return file.suffix.lower() == ".c3d" and "MOVELAB:COPY" in read_header(file).parameters
    return False
