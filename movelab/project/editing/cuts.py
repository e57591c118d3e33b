"""A recording's automatic segments, and the speed that they are cut by."""

import numpy as np

from movelab.core import Floats, Progress, Recording, Segment, silent, some_of
from movelab.core.problems import Problem
from movelab.kinematics import Body, driver_title
from movelab.kinematics.signals.drivers import driver_paths, followed
from movelab.project.editing.study import Study
from movelab.project.storage import cache
from movelab.project.storage.records import Cutting
from movelab.segmentation import Cutter
from movelab.segmentation.driver_path import measure


def cutter(
    study: Study,
    recording: int,
    driver: str,
    method: str,
    progress: Progress = silent,
    track: int | None = None,
) -> Cutter:
    """Return a `Cutter` for the recording of that id."""
    data, body = study.load(recording), study.body(recording, track)
    return Cutter(data, method, driver=driver, body=body, progress=progress)


def automatic_segments(
    recording: Recording,
    content_hash: str,
    body: Body,
    driver: str,
    cutting: Cutting,
    progress: Progress = silent,
) -> list[Segment]:
    """Return a recording's cuts, as they are if nobody has edited it. They are cached."""
    return _as_segments(_cuts(recording, content_hash, body, driver, cutting, progress))


def _cuts(
    recording: Recording,
    content_hash: str,
    body: Body,
    driver: str,
    cutting: Cutting,
    progress: Progress = silent,
) -> Floats:
    def compute() -> Floats:
        ready = Cutter(recording, cutting.method, driver=driver, body=body, progress=progress)
        # The speed is cached now too, so that the window need not wait for it.
        cache.derived(content_hash, _speed_key(body, driver), ready.driver.speed_curve)
        cuts = ready.cut(cutting.unit, cutting.settings)
        return np.array([(one.start, one.stop, one.rest, one.doubt) for one in cuts], float)

    key = cache.digest("cuts", cutting, _speed_key(body, driver))
    return cache.derived(content_hash, key, compute).reshape(-1, 4)


def _as_segments(cuts: Floats) -> list[Segment]:
    return [Segment(int(a), int(b), bool(rest), doubt) for a, b, rest, doubt in cuts.tolist()]


def guide(study: Study, recording: int, track: int) -> list[Segment]:
    """Return a recording's blocks on a track of any kind, as they are if nobody has edited it."""
    return _as_segments(guide_rows(study, recording, track))


def guide_rows(study: Study, recording: int, track: int) -> Floats:
    """Return `guide` as (blocks, 4): start, stop, rest and doubt."""
    way, driver = study.cutting(recording, track), study.tracks[track].driver
    content_hash, body = study.recordings[recording].content_hash, study.body(recording, track)
    return _cuts(study.load(recording), content_hash, body, driver, way)


def speed_curve(study: Study, recording: int, driver: str, track: int | None = None) -> Floats:
    """Return the (frames,) speed in m/s that a driver's cuts follow. It is NaN in long gaps."""
    body = study.body(recording, track)

    def compute() -> Floats:
        data = study.load(recording)
        return measure(driver_paths(data, body, driver), data.rate).speed_curve()

    content_hash = study.recordings[recording].content_hash
    return cache.derived(content_hash, _speed_key(body, driver), compute)


def substitute_note(recording: Recording, body: Body, driver: str) -> str:
    """Return a sentence on what is followed if a recording lacks the driver; otherwise ""."""
    found = followed(recording, body, driver)
    if not found.is_substitute:
        return ""
    points = some_of((name for group in found.groups for name in group), 3)
    note = f"“{driver_title(driver)}” was not found, so the cuts follow {points}."
    return Problem(note, f"no {driver}")


def track_note(study: Study, recording: int, track: int) -> str:
    """Return a sentence if a recording lacks the person or the driver that a track follows."""
    row, body = study.tracks[track], study.followed_body(recording, track)
    if body is None:
        note = f"“{row.person}” is not there, so “{row.name}” follows the one who moves most."
        return Problem(note, f"no {row.person}")
    return substitute_note(study.load(recording), body, row.driver)


def _speed_key(body: Body, driver: str) -> str:
    return cache.digest(
        "speed", driver, sorted(body.roles.items()), body.points, body.side, body.up
    )
