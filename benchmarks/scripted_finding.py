"""The scripted user on uncut recordings: from no label until nearly all actions are right.

The user knows the names of the labels, and reads the timeline and the bar. They know an action
only once all its time has been shown. If playback shows only a part, they drag the cursor over
the rest, which counts as one input and as time played. They never misjudge, and drag exactly.

They mark two examples a label, and then press Q and do what the bar says. Playback is simulated,
so training cannot run beside it. It runs whenever the corrections have grown by a third, and the
user waits for it (CPU seconds). The real window trains more often, and needs no waiting.
"""

import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt

from benchmarks.accuracy.data_sets import DataSet
from movelab import Project
from movelab.formats.recordings.c3d.c3d_writer import write_c3d
from movelab.gui.commands.queue import QueueStage
from movelab.gui.state import finder_training
from movelab.gui.state.skipping import surroundings
from movelab.gui.workers.worker import Job
from movelab.project import StoredSegment
from movelab.project.editing.finds import same_place
from tests.gui.driver import User, until

GOAL = 0.98
_EXAMPLES = 2
_NOTHING_NEW = 4  # After so many actions that need no example, the user tries the next recording.
_TEACHING_SHARE = 0.2  # Of all time. Rare labels get their examples later.
_REPEATS = 3
_STEP_SECONDS = 0.2
_KEYS = Qt.KeyboardModifier


class Action(NamedTuple):
    start: int
    stop: int
    label: str


class Reached(Exception):
    """The study is as right as it has to be."""


class Marker:
    """Works the window. `truth` holds each recording's actions, by its id."""

    def __init__(self, user: User, truth: dict[int, list[Action]]) -> None:
        self.user, self.truth, self.session = user, truth, user.session
        self.player, self.queue = user.work.player, user.work.queue
        self.timeline, recordings = user.work.label.timeline, self.session.study.recordings
        self.rate = next(iter(recordings.values())).rate
        self.seen = {key: np.zeros(one.frames, bool) for key, one in recordings.items()}
        self.costs: Counter[str] = Counter()
        self.tries: Counter[object] = Counter()
        self.played = self.waited = 0.0
        self.trainings = self.corrections = self.trained_at = 0
        self.came_up: list[tuple[int, int]] = []
        self.streak: list[tuple[int, str]] = []
        self.player.clock = lambda: 0
        user.work.updater.training.worker.submit = self.run_here

    def run_here(self, job: Job) -> None:
        """Do a job of the finder in this process, so that its CPU time can be taken."""
        began = time.process_time()
        result = job.function(self.session.project, *job.arguments, **job.options)
        self.waited += time.process_time() - began
        self.trainings += result is not None
        self.session.sync()
        job.done(result)

    # What the user knows.

    @property
    def here(self) -> list[Action]:
        """The actions of the shown recording of which something has been shown."""
        seen = self.seen[self.session.recording]
        return [one for one in self.truth[self.session.recording] if seen[one[0] : one[1]].any()]

    def knows(self, start: int, stop: int) -> bool:
        return bool(self.seen[self.session.recording][start:stop].all())

    def name(self, segment: StoredSegment) -> str | None:
        key = (self.session.suggestion(segment) or segment).label
        return key and self.session.study.labels[key].name

    def off(self, segment: StoredSegment, action: Action) -> bool:
        """Whether a border is wrong. A short action must also be overlapped by half."""
        slack = max(0.2 * self.rate, 0.15 * (action.stop - action.start))
        errors = abs(segment.start - action.start), abs(segment.stop - action.stop)
        union = max(segment.stop, action.stop) - min(segment.start, action.start)
        return max(errors) > slack or 2 * sum(errors) > union

    def is_right(self, segment: StoredSegment, action: Action) -> bool:
        return self.name(segment) == action.label and not self.off(segment, action)

    def is_marked(self, action: Action) -> bool:
        passed = self.queue.passed if self.queue.stage is QueueStage.SUGGESTIONS else ()
        near = (s for s in self.session.lane if s.start < action.stop and action.start < s.stop)
        return any((s.label or s.id in passed) and self.is_right(s, action) for s in near)

    def examples(self, label: str) -> int:
        known = self.session.study.label_named(self.session.track, label)
        return self.session.tally.labels[known.id] if known else 0

    # What the user does.

    def press(self, why: str, *keys: str) -> None:
        self.user.press(*keys)
        self.costs[why] += len(keys)

    def drag(self, why: str, *rows: int, **options: object) -> None:
        self.user.drag(self.timeline, *map(self.user.on_timeline, rows), **options)
        self.costs[why] += 1

    def play(self, until_row: float = np.inf) -> None:
        """Let a moment play, but not up to that row."""
        until(lambda: self.player.loaded is not None)
        seen, first = self.seen[self.session.recording], self.player.row
        rows = max(min(_STEP_SECONDS * self.rate, until_row - 1 - first), 1)
        seen[first : int(first + rows) + 2] = True
        self.played += rows / self.rate
        self.player.play_for(rows / self.rate + 1e-9)

    def bring_into_view(self, action: Action) -> None:
        until(lambda: self.player.loaded is not None)
        timeline = self.timeline
        while True:
            first, last = timeline.visible_rows()
            # A drag that reaches the edge would turn the page.
            edge = (last - first) / 200
            inside = first + edge * (first > 0), last - edge * (last < timeline.frames)
            if inside[0] <= action.start and action.stop <= inside[1]:
                return
            if action.stop - action.start > 0.9 * (last - first):
                self.press("view", "-")
            else:
                strip, share = timeline.places.overview, sum(action[:2]) / 2 / timeline.frames
                x = strip.left() + share * strip.width()
                self.user.click(timeline, QPointF(x, strip.center().y()))
                self.costs["view"] += 1

    def look_at(self, action: Action) -> None:
        """Drag the cursor back to where a movement began, and on to where it ends."""
        if self.knows(action.start, action.stop):
            return
        self.bring_into_view(action)
        first, last = self.timeline.visible_rows()
        selected = self.session.segment or action
        ends = selected.start, selected.stop
        places = np.linspace(first, last, 7)[1:-1].round()
        away = max(places, key=lambda row: min(abs(row - end) for end in ends))  # From the handles.
        back = min(max(self.player.row, places[0]), places[-1], max(selected.stop, action.start))
        self.drag("look", away, action.start + 1, action.stop - 1, back)
        seen = self.seen[self.session.recording][action.start : action.stop]
        self.played += np.count_nonzero(~seen) / self.rate
        seen[:] = True

    def draw(self, why: str, action: Action) -> None:
        assert self.knows(action.start, action.stop)
        self.bring_into_view(action)
        self.drag(why, *action[:2], modifiers=_KEYS.ShiftModifier | _KEYS.AltModifier)

    def give(self, why: str, label: str) -> None:
        names = [one.name for one in self.session.study.classes(self.session.track)]
        if label in names[:10]:
            self.press(why, str((names.index(label) + 1) % 10))
        else:
            self.user.label_by_name(label)
            self.costs[why] += 2
        self.check()

    def mark(self, why: str, action: Action) -> None:
        self.tries[self.session.recording, action] += 1
        self.look_at(action)
        self.draw(why, action)
        self.give(why, action.label)
        self.corrections += 1

    # The way through a study.

    def work(self) -> None:
        """Go on until `Reached` is raised, or nothing is left to do."""
        self.teach()
        self.press("start", "Shift+F5")
        self.trained_at = self.corrections
        self.count_misses()
        while not self.user.work.hint.message.text().startswith("Done"):
            self.press("queue", "Q")
            if self.queue.stage is QueueStage.MISSED and len(self.came_up) == 1:
                self.count_misses()
            while self.queue.stage:
                self.step()
            self.train(at_least=1)
        # The bar says that all is done, and it is not.
        self.press(
            "sweep", *["PgUp"] * self.session.ordered_recordings().index(self.session.recording)
        )
        for _ in self.truth:
            self.watch("sweep", lambda action: True, np.inf)

    def teach(self) -> None:
        labels = {one.label for some in self.truth.values() for one in some}
        most = _TEACHING_SHARE * sum(map(len, self.seen.values())) / self.rate
        for _ in self.truth:
            self.watch("examples", lambda one: self.examples(one.label) < _EXAMPLES, _NOTHING_NEW)
            if all(map(self.examples, labels)) or self.played > most:
                return

    def watch(self, why: str, wanted, patience: float) -> None:
        """Play a recording a screen at a time, mark what is wanted, and go to the next."""
        key, idle, judged = self.session.recording, 0, set()
        row = 0 if patience == np.inf else self.player.row
        frames = len(self.seen[key])
        while row < frames - 2 and idle < patience:
            if self.session.recording != key:  # Labelling the last block has moved on.
                return
            if self.player.row > row + 1 and not self.knows(row, self.player.row):
                self.bring_into_view(Action(row, row + 1, ""))
                self.drag(why, row)
            if not self.player.playing:
                self.press(why, "Space")
            new: list[Action] = []
            end = min(max(self.timeline.visible_rows()[1], row + 2 * self.rate), frames)
            while self.player.row < end - 2 and idle < patience:
                self.play(end - 1)
                for one in self.here:
                    if one not in judged and self.knows(*one[:2]):
                        judged.add(one)
                        again = sum(other.label == one.label for other in new) >= _EXAMPLES
                        take = (
                            wanted(one)
                            and not self.is_marked(one)
                            and not (again and patience < np.inf)
                        )
                        new, idle = new + [one] * take, 0 if take else idle + 1
            row = max(row, self.player.row)
            for one in new:
                if wanted(one):
                    self.mark(why, one)
        if self.session.recording == key:
            if patience == np.inf:
                self.delete_wrong_ones(why)
            self.press(why, "PgDown")

    def delete_wrong_ones(self, why: str) -> None:
        for one in self.session.lane:
            if one.label and not any(self.is_right(one, action) for action in self.here):
                self.bring_into_view(Action(one.start, one.stop, ""))
                self.drag(why, (one.start + one.stop) // 2)
                if self.session.segment == one:
                    self.press(why, "Del")
                    self.check()

    def step(self) -> None:
        segment, stage = self.session.segment, self.queue.stage
        if self.queue.waiting:
            self.press("confirm", "Return")
            self.check()
        elif self.train(at_least=max(3, self.trained_at // 3)):
            if stage is not QueueStage.SUGGESTIONS and self.session.tally.left:
                self.press("queue", "Q")
        elif self.mistake_repeats():
            self.press("retrain", "F5")
            self.trained_at = self.corrections
        elif stage is QueueStage.UNMARKED:
            self.mark_what_has_played()
        elif segment is None:
            self.press("queue", "Down")
        elif not self.player.playing:
            self.press("queue", "Space")
        else:
            first, last = surroundings(segment, self.session.stored_recording)
            judged = self.tries[segment] or segment.label
            if judged or not self.knows(max(first, self.player.row), last):
                self.play(np.inf if judged else last)
            else:
                self.tries[segment] += 1
                self.judge(segment, stage is QueueStage.MISSED)

    def mistake_repeats(self) -> bool:
        """Whether one label was corrected three times in a row here, or twice as often as last."""
        key = self.session.recording
        needed, last = _REPEATS * 2 ** self.tries[key], self.streak[-1:]
        ahead = sum(one.label is None and one.start > self.player.row for one in self.session.lane)
        if (
            ahead < _REPEATS
            or not last
            or last[0][0] != key
            or self.streak[-needed:] != last * needed
        ):
            return False
        self.tries[key] += 1
        self.streak.clear()
        return True

    def judge(self, segment: StoredSegment, weak: bool) -> None:
        """Correct a suggestion that has played. A right one needs nothing."""
        self.look_at(Action(segment.start, segment.stop, ""))  # F5 may have put it here.
        same = [a for a in self.here if same_place(segment, a, self.rate) and not self.is_marked(a)]
        if not same:
            if not weak:
                self.press("reject", "Del")
                self.corrections += 1
            return
        action = min(same, key=lambda a: abs(a.start - segment.start) + abs(a.stop - segment.stop))
        self.look_at(action)
        why, off = "missed" if weak else "border", self.off(segment, action)
        if not weak and self.is_right(segment, action):
            self.streak.clear()
            return
        self.corrections += 1
        self.streak += [(segment.recording, action.label)] * (not weak)
        if off:
            self.draw(why, action)
        now = self.session.segment
        if now is None or self.name(now) != action.label or (weak and not now.label):
            self.give("missed" if weak else "name", action.label)

    def mark_what_has_played(self) -> None:
        key = self.session.recording
        for one in self.here:
            over = one.stop <= self.player.row + 2
            if over and self.tries[key, one] < 2 and not self.is_marked(one):
                self.mark("unmarked", one)
                return
        if not self.player.playing:
            self.press("queue", "Space")
        last = len(self.seen[key]) - 1
        self.play(last if self.player.row < last - 1 else np.inf)

    def train(self, at_least: int) -> bool:
        if self.corrections - self.trained_at < at_least:
            return False
        self.trained_at = self.corrections
        self.user.work.updater.training._train()
        return True

    # What the user cannot know.

    def f1(self) -> float:
        study, track = self.session.study, self.session.track
        right = labelled = 0
        for key, actions in self.truth.items():
            lane = [one for one in study.lane(key, track) if one.label]
            free = list(actions)
            for segment in lane:
                near = (a for a in free if a.start < segment.stop and segment.start < a.stop)
                if match := next((a for a in near if self.is_right(segment, a)), None):
                    free.remove(match)
            right, labelled = right + len(actions) - len(free), labelled + len(lane)
        return 2 * right / (labelled + sum(map(len, self.truth.values())))

    def check(self) -> None:
        enough = self.session.tally.labelled > 0.9 * sum(map(len, self.truth.values()))
        if enough and self.f1() >= GOAL:
            raise Reached

    def count_misses(self) -> None:
        """Note how many actions have no segment, and how many the likeliest places then show."""
        study, track = self.session.study, self.session.track
        missed = [
            (key, action)
            for key, actions in self.truth.items()
            for action in actions
            if not any(same_place(one, action, self.rate) for one in study.lane(key, track))
        ]
        weak = (pair for key in self.truth for pair in study.weak_finds(key, track))
        shown = [one for one, _ in sorted(weak, key=lambda p: -p[1].confidence)[: 3 * len(missed)]]
        found = sum(
            any(one.recording == key and same_place(one, action, self.rate) for one in shown)
            for key, action in missed
        )
        self.came_up.append((found, len(missed)))


HEADINGS = (
    *("Set", "Actions", "Inputs", "Baseline", "Share", "Played, s", "Of all time", "Waited, s"),
    *("Trainings", "F1", "Misses that came up", "Inputs by step"),
)


def measure(user: User, data: DataSet, folder: Path) -> list[object]:
    """Do one study, and return its row of the table."""
    finder_training._QUIET_MS = 10**9
    folder.mkdir()
    with Project(folder / "study.movelab") as project:
        for number, recording in enumerate(data.recordings):
            write_c3d(recording, folder / f"take{number:03}.c3d")
        project.add(folder)
        project.set_people({f"take{n:03}": one.subject for n, one in enumerate(data.recordings)})
        ids = {
            id(one): project.study.recording_named(f"take{n:03}").id
            for n, one in enumerate(data.recordings)
        }
    truth: dict[int, list[Action]] = {key: [] for key in ids.values()}
    for (recording, segment), label in zip(data.pairs, data.labels, strict=True):
        truth[ids[id(recording)]].append(Action(segment.start, segment.stop, label))
    user.window.opening.project(project.path)
    until(lambda: user.work.player.loaded is not None)
    user.inputs, marker = 0, Marker(user, {key: sorted(some) for key, some in truth.items()})
    with suppress(Reached):
        marker.work()
    # The baseline draws and names each action, and needs one key to play each recording.
    baseline, seconds = 2 * len(data.pairs) + len(truth), sum(r.duration for r in data.recordings)
    assert user.inputs == marker.costs.total()
    return [
        *(data.name, len(data.pairs), user.inputs, baseline, f"{user.inputs / baseline:.0%}"),
        *(f"{marker.played:.0f}", f"{marker.played / seconds:.0%}", f"{marker.waited:.0f}"),
        *(marker.trainings, f"{marker.f1():.3f}"),
        "; ".join(f"{found} of {missed}" for found, missed in marker.came_up),
        ", ".join(f"{why} {count}" for why, count in marker.costs.most_common()),
    ]
