"""The tables of methods and units, and cutting a recording into segments."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from movelab.core import Ints, MovelabError, Progress, Recording, Segment, part_of, silent
from movelab.kinematics import Body, find_body
from movelab.kinematics.signals.drivers import POINT, driver_paths, followed
from movelab.segmentation.bell import Bells
from movelab.segmentation.doubt import doubts
from movelab.segmentation.driver_path import DriverPath, measure
from movelab.segmentation.gestures import gestures
from movelab.segmentation.intervals import borders, shifted, tiled
from movelab.segmentation.settings import DEFAULTS, Settings
from movelab.segmentation.vmci import ChangePoints


class CuttingMethod(NamedTuple):
    """One line of `METHODS`: its name in the window, and the function that does its slow work.

    That returns a quick function from settings to the (n, 2) start and stop rows of the movements.
    They are in order, and none reaches into a long gap.
    """

    title: str
    prepare: Callable[[DriverPath, Progress], Callable[[Settings], Ints]]


class SegmentUnit(NamedTuple):
    """One line of `UNITS`. `join` turns blocks into movements. If it is None, nothing is cut."""

    title: str
    join: Callable[[Ints, DriverPath, Settings], Ints] | None


METHODS: Final[Mapping[str, CuttingMethod]] = {
    "bell": CuttingMethod("Bells and rests", lambda driver, _: Bells(driver)),
    "vmci": CuttingMethod("vMCI (as published)", ChangePoints),
}
UNITS: Final[Mapping[str, SegmentUnit]] = {
    "block": SegmentUnit("Blocks", lambda blocks, *_: blocks),
    "gesture": SegmentUnit("Whole gestures", gestures),
    "recording": SegmentUnit("Whole recording", None),
}


class Cutter:
    """Does the slow part of segmenting once, so that a slider can preview its cuts.

    It keeps the driver's path (`driver`) and not the recording, and can be pickled.
    """

    def __init__(
        self,
        recording: Recording,
        method: str = "bell",
        *,
        driver: str = "hand",
        body: Body | None = None,
        progress: Progress = silent,
    ) -> None:
        _require(method, METHODS, "method")
        progress(0.0, "Following the movement")
        paths = driver_paths(recording, body or find_body(recording), driver)
        progress(0.05, "Following the movement")
        self.frames = recording.frames
        self.driver = measure(paths, recording.rate)
        self._method = METHODS[method].prepare(self.driver, part_of(progress, 0.1, 1.0))

    def cut(self, unit: str = "block", settings: Settings = DEFAULTS) -> list[Segment]:
        """Return movements and rests, in order, that cover the recording."""
        settings.check()
        intervals = self.movements(unit, settings)
        doubt = doubts(intervals, self.driver, settings, partial(self.movements, unit))
        return tiled(intervals, borders(intervals, self.frames), doubt)

    def movements(self, unit: str = "block", settings: Settings = DEFAULTS) -> Ints:
        """Return the (n, 2) start and stop rows of the movements alone, without their doubt."""
        _require(unit, UNITS, "unit")
        if (join := UNITS[unit].join) is None:
            return np.array([[0, self.frames]])
        intervals = join(self._method(settings), self.driver, settings)
        return shifted(intervals, self.driver, settings)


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
    """Return movements and rests, in order, that cover a recording.

    Args:
        method: "bell", or "vmci" for the published model.
        unit: "block" for single bells of speed, "gesture" from rest to rest, or "recording".
        driver: "hand" (the working one), "left", "right", "both", "hand-on-trunk", "left-foot",
            "right-foot", "feet", "body" or "point:<name>".
        body: The roles of the points, where the user has corrected the guess.
    """
    _require(method, METHODS, "method")
    _require(unit, UNITS, "unit")
    if UNITS[unit].join is None:
        return [Segment(0, recording.frames)]
    body = body or find_body(recording)
    if driver.startswith(POINT) and followed(recording, body, driver).is_substitute:
        name = driver.removeprefix(POINT)
        raise MovelabError(f"{recording.name} has no measured point {name!r}. Choose another.")
    cutter = Cutter(recording, method, driver=driver, body=body, progress=progress)
    return cutter.cut(unit, settings)


def _require(choice: str, choices: Collection[str], what: str) -> None:
    if choice not in choices:
        raise MovelabError(f"There is no {what} {choice!r}. Choose one of {', '.join(choices)}.")
