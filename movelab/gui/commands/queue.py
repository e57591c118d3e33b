"""The queue, which plays what is to be checked, one item after the other.

What is right needs no key. It counts as *passed* when it has played to its end. Now and then the
queue stops, and one key says the same of all that have passed.
"""

from enum import Enum
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QTimer

from movelab.core import counted
from movelab.gui.pages.tabs import Tabs
from movelab.gui.state.skipping import surroundings
from movelab.project import ACCEPTED, BLOCKS, Draft, StoredSegment

# The queue stops after so much playing: between two groups, and at the latest.
_ROUND_SECONDS, _LONGEST_ROUND_SECONDS = 60, 180
# The timeline shows this many times the length of what is played.
_VIEW_FACTOR = 3
_PREPARE_AFTER_MS = 150  # The item that has just begun is shown first.


class QueueStage(Enum):
    """What the queue plays. A study goes through these in order."""

    SUGGESTIONS = "suggestions"
    MISSED = "missed"
    UNMARKED = "unmarked"


class QueueItem(NamedTuple):
    """A suggestion with its label's id, or, without a segment, the unmarked time of a recording."""

    recording: int
    segment: StoredSegment | None = None
    label: int | None = None

    @property
    def key(self) -> int:
        """The id of the segment, or else of the recording."""
        return self.recording if self.segment is None else self.segment.id


class Queue:
    """Plays the items of one `stage`, which is None while the queue is off.

    Attributes:
        by_label: Whether suggestions come label by label, and not recording by recording.
        waiting: Whether it has stopped, for the key that confirms all that have passed.
    """

    def __init__(self, work: Tabs) -> None:
        self.work, self.session, self.player = work, work.session, work.player
        self.stage: QueueStage | None = None
        self.by_label: bool = self.session.preference("queue by label", False)
        self.waiting = False
        self._passed: dict[tuple[int, QueueStage | None], dict[int, QueueItem]] = {}
        self._skipped: set[int] = set()
        self._played: list[QueueItem] = []
        self._seconds = 0.0
        self._track = self.session.track
        self._caught = False  # Whether this round of likely places has shown a missed action.
        self._searched: set[int] = set()  # Tracks whose likely places have stopped showing any.
        self._soon = QTimer(self.session, interval=_PREPARE_AFTER_MS, singleShot=True)
        self._soon.timeout.connect(self._prepare_next)
        self.session.closing.connect(self._soon.stop)
        self.player.reached_end.connect(self._on_end)
        self.session.moved.connect(self._on_moved)
        self.session.changed.connect(self._on_changed)

    @property
    def passed(self) -> dict[int, QueueItem]:
        """This stage's items that have played to their end, by key. They outlast a stop."""
        return self._passed.setdefault((self.session.track, self.stage), {})

    def seen(self) -> list[int]:
        """Return the keys of all items that have passed or were skipped."""
        return [*self._skipped, *(key for items in self._passed.values() for key in items)]

    def next_stage(self) -> QueueStage | None:
        """Return the first stage that has something left to check."""
        session, unfinished = self.session, self.session.tally.unfinished
        if session.tally.left:
            return QueueStage.SUGGESTIONS
        if session.kind == BLOCKS or not unfinished:
            return None
        weak = (session.study.weak_finds(key, session.track) for key in unfinished)
        return (
            QueueStage.MISSED
            if session.track not in self._searched and any(weak)
            else QueueStage.UNMARKED
        )

    def toggle(self) -> None:
        """Start with what is left to check, or leave the queue."""
        self.stop() if self.stage else self.start(self.next_stage() or QueueStage.SUGGESTIONS)

    def start(self, stage: QueueStage) -> None:
        """Begin a stage, in the recording that is shown."""
        self.work.show_named("label")
        self.player.loop(False)
        self._skipped, self._played, self._seconds, self._caught = set(), [], 0, False
        self._track = self.session.track
        self._set_stage(stage)
        self.go_on()

    def stop(self) -> bool:
        """Leave the queue, and return whether it was on."""
        if was_on := self.stage is not None:
            self.player.play(False)
            if count := len(self._standing()):
                self.session.message.emit(f"The {count:,} that played stay open. Q goes on.")
            self._set_stage(None)
            if self.session.segment and self.session.is_outside_lane(self.session.segment):
                self.session.select(None)
        return was_on

    def order_by_label(self, by_label: bool) -> None:
        """Choose the order of the suggestions, and remember it for this project."""
        self.by_label = by_label
        self.session.remember("queue by label", by_label)
        self.work.step_changed.emit()

    def after_answer(self) -> None:
        """Move on, since the selected segment has been accepted, labelled or rejected."""
        segment = self.session.segment
        self._caught |= segment is not None and segment.label is not None
        if self.stage is QueueStage.UNMARKED and not self.waiting:
            self.player.play()
        else:
            self.go_on()

    def go_on(self) -> None:
        """Play the next item, or stop for the key that confirms those that have passed."""
        item, last = self._next(), self._played[-1] if self._played else None
        longest = _LONGEST_ROUND_SECONDS if self._same_group(item, last) else _ROUND_SECONDS
        if self._standing() and (item is None or self._seconds > longest):
            self.player.play(False)
            self.waiting = True
            self.work.step_changed.emit()
        elif item is None:
            self.stop()
            if last is None:
                self.session.message.emit("There is nothing of that kind to play.")
        else:
            before = self.session.recording
            self._play(item)
            self.session.note_left(before)

    def step(self, by: int) -> None:
        """Skip this item and leave it open (1), or go back to the one before (-1)."""
        if by > 0:
            self._skipped.update(item.key for item in self._played[-1:])
            self.go_on()
        elif self._played:
            if len(self._played) > 1 and not self.waiting:
                self._played.pop()
            item = self._played.pop()
            self.passed.pop(item.key, None)
            self._play(item)

    def confirm(self) -> None:
        """Save what passing means for all that have passed, as one undo step, and go on."""
        items, stage, track = self._standing(), self.stage, self.session.track
        segments = [item.segment for item in items if item.segment]

        def change(draft: Draft) -> None:
            if stage is QueueStage.MISSED:
                draft.reject(segments)
                return
            # Each gets the name that the user saw, whatever has been learned since.
            for label in {item.label for item in items if item.segment}:
                named = (one.segment for one in items if one.segment and one.label == label)
                draft.set_label(list(named), label, ACCEPTED)
            draft.set_fully_marked([one.recording for one in items if not one.segment], track, True)

        if not self.session.apply(self.question, change):
            return
        finished = self.session.tally.finished
        for key, item in list(self.passed.items()):
            if item.segment or item.recording in finished:
                del self.passed[key]
        if stage is QueueStage.MISSED and not self._caught:
            self._searched.add(track)
            self.stop()
        else:
            self._seconds, self._caught = 0, False
            self.go_on()

    @property
    def question(self) -> str:
        """What `confirm` does, in a few words."""
        items = self._standing()
        count = sum(item.segment is not None for item in items)
        verb = "Reject" if self.stage is QueueStage.MISSED else "Accept"
        parts = [f"{verb} {count:,} that played"] * bool(count)
        parts += [f"finish {counted(len(items) - count, 'recording')}"] * (count < len(items))
        return ", ".join(parts).capitalize()

    def _standing(self) -> list[QueueItem]:
        """Return the passed items as they are now, without those that were answered since.

        A recording waits while it has a suggestion that has not played.
        """
        study, items = self.session.study, []
        for item in self.passed.values():
            if item.segment is None:
                lane = study.lane(item.recording, self.session.track)
                unseen = any(s.id not in self.passed and study.suggestion(s) for s in lane)
                if item.recording in self.session.tally.unfinished and not unseen:
                    items.append(item)
            elif item.recording in study.recordings and item.label in study.labels:
                weak = item.segment if self.stage is QueueStage.MISSED else None
                if (now := study.segment_by_id.get(item.key, weak)) and study.suggestion(now, True):
                    items.append(item._replace(segment=now))
        return items

    def _next(self, *left_out: int) -> QueueItem | None:
        """Return the next item, looking from the shown recording round to the one before it."""
        session, study, track = self.session, self.session.study, self.session.track
        seen, keys = {*self._skipped, *self.passed, *left_out}, session.ordered_recordings()
        here = keys.index(session.recording) if session.recording else 0
        keys = [key for key in keys[here:] + keys[:here] if key not in session.tally.finished]
        if self.stage is QueueStage.UNMARKED:
            return next((QueueItem(key) for key in keys if key not in seen), None)
        if self.stage is QueueStage.MISSED:
            weak = (
                one for k in keys for one in study.weak_finds(k, track) if one[0].id not in seen
            )
            best = max(weak, key=lambda pair: pair[1].confidence, default=None)
            return QueueItem(best[0].recording, best[0], best[1].label) if best else None
        if self.by_label:
            wanted, places = self._label_to_play(seen, keys)
            keys = [key for key in keys if key in places]
        for one in (one for key in keys for one in study.lane(key, track)):
            if one.label is None and not one.rest and one.id not in seen:
                label = (suggestion := session.suggestion(one)) and suggestion.label
                if not self.by_label or (label or 0) == wanted:
                    return QueueItem(one.recording, one, label)
        return None

    def _label_to_play(self, seen: set[int], keys: list[int]) -> tuple[int, set[int]]:
        """Return the last label until it is done and then the first, and the recordings with it.

        0 stands for the blocks that have no suggestion.
        """
        study, track = self.session.study, self.session.track
        every = study.columns(track)
        suggested, rows = study.suggested_columns(track, self.session.kind != BLOCKS)
        labels = np.zeros(len(every.id), int)
        labels[np.isin(every.id, suggested.id)] = rows["label"]
        is_open = (every.label == 0) & (every.rest == 0) & np.isin(every.recording, keys)
        is_open &= ~np.isin(every.id, list(seen))
        left = np.unique(labels[is_open]).tolist() or [0]
        last = self._played[-1].label or 0 if self._played else None
        label: int = last if last is not None and last in left else left[0]
        return label, set(every.recording[is_open & (labels == label)].tolist())

    def _same_group(self, one: QueueItem | None, other: QueueItem | None) -> bool:
        if one is None or other is None or self.stage is not QueueStage.SUGGESTIONS:
            return False
        return one.label == other.label if self.by_label else one.recording == other.recording

    def _play(self, item: QueueItem) -> None:
        session, stored = self.session, self.session.study.recordings.get(item.recording)
        if stored is None:
            return
        self.waiting = False
        self._played.append(item)
        if item.segment is None:
            session.recording = item.recording
            session.select(None)
            self.player.seek(0)
            self._seconds += stored.frames / stored.rate
        else:
            segment = session.study.segment_by_id.get(item.key, item.segment)
            session.select(segment)
            first, last = surroundings(segment, stored)
            self.work.label.timeline.bring_into_view(first, last, _VIEW_FACTOR * (last - first))
            self.player.seek(first)
            self._seconds += (last - first) / stored.rate
        self.player.play()
        self.work.step_changed.emit()
        self._soon.start()

    def _prepare_next(self) -> None:
        """Load what the next item needs, so that it shows at once."""
        if self.stage and (item := self._next(*(one.key for one in self._played[-1:]))):
            stored = self.session.study.recordings[item.recording]
            row = surroundings(item.segment, stored)[0] if item.segment else 0
            self.player.prefetch(item.recording)
            self.work.label.video.prefetch(item.recording, row)

    def _on_end(self) -> None:
        session, segment = self.session, self.session.segment
        if self.stage is None or self.waiting or session.recording is None:
            return
        if self.stage is QueueStage.UNMARKED:
            item = QueueItem(session.recording)
        elif segment is None or segment.label is not None:
            self.after_answer()
            return
        elif suggestion := session.suggestion(segment):
            item = QueueItem(segment.recording, segment, suggestion.label)
        else:
            session.message.emit("This one has no name. Press a label's key, or L.")
            return
        self.passed[item.key] = item
        self.go_on()

    def _on_moved(self) -> None:
        segment = self.session.segment
        if self.stage is QueueStage.UNMARKED:
            # Training may have found one more. It plays like the rest, and so it passes.
            if segment and self.player.playing and (said := self.session.suggestion(segment)):
                self.passed[segment.id] = QueueItem(segment.recording, segment, said.label)
        elif self.waiting:  # Enter is for the new selection.
            self.waiting = False
            self.work.step_changed.emit()

    def _on_changed(self) -> None:
        if self._track != self.session.track or self.session.hides_suggestions:
            self.stop()

    def _set_stage(self, stage: QueueStage | None) -> None:
        if QueueStage.UNMARKED in (stage, self.stage):
            # Stillness is skipped only if the user asks, since holding a pose can be an action.
            self.player.skip(stage is QueueStage.UNMARKED, self.player.skips_still)
        self.stage, self.waiting = stage, False
        self.player.pinned = stage in (QueueStage.SUGGESTIONS, QueueStage.MISSED)
        self.work.step_changed.emit()
