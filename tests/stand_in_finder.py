"""A finder for tests of the steps, and recordings that it can read. It needs no training time.

In these recordings the right hand goes up and comes back. An action is one such lift, its class
shows in the height, and an event is its top.
"""

import json
from types import SimpleNamespace

import numpy as np

from movelab.core import MovelabError, Recording, runs
from movelab.learning.finder.finder_types import Find, Learned, Marks
from tests.studies import write_tsv

RATE, LIFT, PAUSE = 50, 80, 60
HEIGHTS = {"low": 0.3, "high": 0.7, "middle": 0.5}
POINTS = {"Head": (0, 0, 1.7), "Chest": (0, 0, 1.35), "Pelvis": (0, 0, 1)} | {
    side + part: (sign * 0.22, 0, height)
    for side, sign in (("R", 1), ("L", -1))
    for part, height in (("Shoulder", 1.45), ("Elbow", 1.15), ("Wrist", 0.88))
}


def lift(number):
    """The rows of a recording's lift of this number."""
    start = PAUSE + number * (LIFT + PAUSE)
    return start, start + LIFT


def write_lifts(path, names=("low", "high") * 2, points=tuple(POINTS), rows=slice(None)):
    positions = np.tile([POINTS[name] for name in POINTS], (lift(len(names))[0], 1, 1))
    for number, name in enumerate(names):
        way = HEIGHTS[name] * np.sin(np.linspace(0, np.pi, LIFT)) ** 2
        positions[slice(*lift(number)), 4:6, 1:] += way[:, None, None] * [[0.2, 0.4], [0.3, 1]]
    chance = np.random.default_rng(list(path.stem.encode()))
    positions += chance.normal(0, 2e-4, positions.shape) + chance.uniform(-1, 1, 3) * (1, 1, 0)
    columns = [list(POINTS).index(name) for name in points]
    return write_tsv(Recording(positions[:, columns], list(points), RATE), path, rows)


def _heights(source):
    if "RWrist" not in source.recording.point_names:
        raise MovelabError("The recording has no right hand.")
    heights = source.recording.positions[:, source.recording.point_names.index("RWrist"), 2]
    return heights - heights[0]


class Finder:
    name = "stand-in"
    quality = SimpleNamespace(sentence="It found most examples.")

    def __init__(self, heights, instants, shift):
        self.heights, self.instants, self.shift = heights, instants, shift
        self.labels = list(heights)

    def find(self, source, marks=None):
        marks, heights, found = marks or Marks(), _heights(source), []
        for start, stop in () if marks.finished else np.asarray(runs(heights > 0.005)).tolist():
            top = start + int(heights[start:stop].argmax())
            label = min(self.heights, key=lambda name: abs(self.heights[name] - heights[top]))
            closed = [*marks.examples, *marks.background, *marks.reserved]
            closed += [one for one in marks.rejected if one.label == label]
            if not any(one.start < stop and start < one.stop for one in closed):
                confidence = 0.95 if abs(self.heights[label] - heights[top]) < 0.1 else 0.05
                rows = (top, top) if self.instants else (start - self.shift, stop + self.shift)
                found.append(Find(*rows, label, confidence, confidence < 0.1))
        return found

    def to_arrays(self):
        text = json.dumps([self.heights, self.instants, self.shift])
        return {"all": np.frombuffer(text.encode(), np.uint8)}


def restore(arrays):
    return Finder(*json.loads(arrays["all"].tobytes()))


def train(sources, marks, *, earlier=None, keep_labels=False, progress=None):
    """Each training that goes on from another moves the borders by a row, so that it shows."""
    heights, instants = dict(earlier.heights) if keep_labels else {}, earlier and earlier.instants
    for source, some in zip(sources, marks, strict=True):
        for one in some.examples:
            heights[one.label] = float(_heights(source)[one.start : one.stop + 1].max())
            instants = one.start == one.stop
    if progress:
        progress(0.5, "Learning")
    finder = Finder(heights, instants, earlier.shift + 1 if earlier else 0)
    return Learned(finder, [finder.find(*pair) for pair in zip(sources, marks, strict=True)])
