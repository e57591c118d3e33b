"""From a recording to segments, whatever the method and the unit."""

from itertools import pairwise

import numpy as np

from movelab.core import Progress, Recording, Segment, silent
from movelab.kinematics import Body, driving_points, find_body, trajectory
from movelab.segmentation.bell import Bells
from movelab.segmentation.motion import measure
from movelab.segmentation.settings import Settings

METHODS = ("bell", "vmci")
UNITS = ("block", "gesture", "recording")
DEFAULTS = Settings()


class Cutter:
    """Does the slow part once, so that a slider can preview."""

    def __init__(
        self,
        recording: Recording,
        method: str = "bell",
        *,
        driver: str = "hand",
        body: Body | None = None,
        progress: Progress = silent,
    ) -> None:
        groups = driving_points(recording, body or find_body(recording), driver)
        self.frames = recording.frames
        self.motion = measure([trajectory(recording, group) for group in groups], recording.rate)
        self._method = Bells(self.motion)

    def cut(self, unit: str = "block", settings: Settings = DEFAULTS) -> list[Segment]:
        if unit == "recording":
            return [Segment(0, self.frames)]
        spans = self._method.movements(settings)
        if unit == "gesture":
            joined = np.flatnonzero(spans[1:, 0] == spans[:-1, 1])
            spans = np.delete(spans.ravel(), [*(2 * joined + 1), *(2 * joined + 2)])
        rows = [0, *spans.ravel().tolist(), self.frames]
        return [Segment(a, b, i % 2 == 0) for i, (a, b) in enumerate(pairwise(rows)) if a < b]


def segment(
    recording: Recording,
    method: str = "bell",
    unit: str = "block",
    *,
    driver: str = "hand",
    body: Body | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> list[Segment]:
    """Movements and rests, in order, that cover the recording."""
    return Cutter(recording, method, driver=driver, body=body, progress=progress).cut(unit, settings)
