"""Turning the segments of label files into rows of a project's recordings, file by file."""

from collections import defaultdict
from collections.abc import Container
from functools import cache
from pathlib import Path

from movelab.core import ProjectError
from movelab.core.problems import Problem
from movelab.formats.labels.entries import BadSegment, FileSegment, LabelSet, Pair
from movelab.formats.labels.import_options import ImportOptions, Shape
from movelab.formats.labels.row_checks import RowCheck, check_text, label_sum
from movelab.project.editing.names import checked_name, checked_note, known_spelling, name_key
from movelab.project.editing.study import Study
from movelab.project.imports.authorship import borders_of, label_origin
from movelab.project.imports.exported_rows import stated_rows, whole_rows
from movelab.project.imports.incoming import FileTrack, Incoming, ReadSegments, joined_notes
from movelab.project.imports.locating import Locator, Target
from movelab.project.imports.time_scales import rows_of_times
from movelab.project.storage.records import SUGGESTED

# Text that was pasted from a web page or a PDF has these, and they would make a second class.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_CONTROL = {code: None for code in range(32) if not chr(code).isspace()}


class Collector:
    """Gathers the segments of several files in `read`, whose tracks are not chosen yet.

    `suggested` has the checks of the suggestions that the project has exported.
    """

    def __init__(self, study: Study, options: ImportOptions, suggested: Container[str]) -> None:
        self.study, self.options, self.locator = study, options, Locator(study, options)
        self.read = ReadSegments[FileTrack]()
        self.guesses: dict[str, dict[Path, None]] = defaultdict(dict)  # The files of each.
        self.label_name = cache(self._label_name)
        self._suggested = suggested
        self._person = cache(lambda name: checked_name(name, "person") if name else None)
        self._track = cache(_file_track)
        self._spellings: dict[str, str] = {}

    def add(self, labels: LabelSet) -> None:
        """Add the segments of one file or sheet. Raises UnclearTable, and then adds nothing."""
        if self.options.label:
            labels.segments = [one._replace(label=self.options.label) for one in labels.segments]
        located = self.locator.locate(labels)
        timed = [(one, target.stored.id) for one, _, target in located if one.times]
        times = iter(rows_of_times(self.study, labels, timed, self.options) if timed else ())
        file = f"{labels.path}, "
        for one, check, target in located:
            try:
                row, group = self._row(file, one, check, target, one.times and next(times))
                is_event = row.start == row.stop
                track = self._track(one.track, group, one.layer, labels.may_overlap, is_event)
                self.add_recording_note(target.stored.id, one.recording_note)
                self.read.lanes[target.stored.id, track].append(row)
            except (BadSegment, ProjectError) as error:
                labels.leave_out(one.place, str(error))
        for target in dict.fromkeys(target for _, _, target in located if target.shift):
            self.tell_of_shift(labels.path, target)
        for sentence in labels.guesses:
            self.guesses[sentence][labels.path] = None
        self.read.problems += labels.problems
        self.read.preview = self.read.preview or labels.preview

    def add_recording_note(self, recording: int, note: str) -> None:
        """Add a note on a whole recording. Raises ProjectError if it cannot be stored."""
        if note and note != (known := self.read.recording_notes.get(recording, "")):
            self.read.recording_notes[recording] = joined_notes(known, checked_note(note))

    def tell_of_shift(self, path: Path, target: Target) -> None:
        """Add a guess if a file's segments were moved to follow their movements."""
        if shift := target.shift:
            sentence = (
                f"“{self.study.names[target.stored.id]}” now starts {abs(shift):.2f} s "
                f"{'earlier' if shift > 0 else 'later'}. Its segments stay on their movements."
            )
            self.guesses[Problem(sentence, "new crop")][path] = None

    def _row(
        self,
        file: str,
        segment: FileSegment,
        check: RowCheck | None,
        to: Target,
        timed: Pair | None,
    ) -> tuple[Incoming, str]:
        """Return a segment and its group. `timed` are its rows if its unit had to be found out."""
        stored, earlier, shift = to
        stated = timed or stated_rows(segment, earlier or stored)
        start, stop = to.moved(stated) if earlier and not timed else stated
        late = (shift if timed else -(self.options.offset or 0)) * stored.rate
        stop = start if self.options.shape == Shape.EVENTS else stop
        exact = not (timed or earlier or late) and bool(segment.rows or segment.source_frames)
        start, stop = whole_rows((start + late, stop + late), stored, exact)
        group, text = segment.group, segment.label
        # Events never overlap, so sides would not get tracks of their own.
        if start == stop and group.lower() in ("left", "right"):
            group, text = "", text if group.lower() in text.lower() else f"{group} {text}"
        name = segment.label and self.label_name(text, check is not None)
        origin, label_by = label_origin(self.study, stored.id, start, segment, check)
        # An export may have been cut down to its times and labels.
        is_doubtful = self._suggested and not origin
        if is_doubtful and check_text(stored.content_hash, start, stop, name) in self._suggested:
            origin, label_by = SUGGESTED, ""
        start_set, stop_set, borders_by = borders_of(segment, check, stated, stored, origin)
        label, note = "" if origin == SUGGESTED else name, segment.note
        row = start, stop, label, origin, name, file + segment.place, start_set, stop_set
        people = self._person(label_by), self._person(borders_by)
        note = note and checked_note(note.translate(_CONTROL))
        exported_start = check.start if check and not earlier else None
        return Incoming(*row, *people, None, note, exported_start), group

    def _label_name(self, text: str, exported: bool = False) -> str:
        """Return one spelling for each word. The project's own spellings all stay as they are.

        A label that was `exported` may have been respelled by a spreadsheet, as 7 for 007.
        """
        name, known = checked_name(text, "label"), [one.name for one in self.study.labels.values()]
        alike = (one for one in known if exported and label_sum(one) == label_sum(name))
        own = known_spelling(name, known) or next(alike, None)
        if not (own or exported) and (visible := name.translate(_INVISIBLE)) != name:
            return self._label_name(visible)
        return own or self._spellings.setdefault(name_key(name), name)


def _file_track(track: str, group: str, layer: str, *flags: bool) -> FileTrack:
    track, group = (name and checked_name(name, "track") for name in (track, group))
    return FileTrack(track, group, layer, *flags)
