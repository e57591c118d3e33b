"""Segmenting a project's recordings, and fitting the settings to a person's corrections."""

from collections.abc import Mapping

from movelab.core import Floats, Progress, ProjectError, ReadError, Segment, part_of, silent
from movelab.kinematics import driving_points, speed
from movelab.project import cache
from movelab.project.records import Cutting, Span
from movelab.project.study import Study
from movelab.segmentation import METHODS, UNITS, Cutter, Fit, fit_settings


def checked(cutting: Cutting) -> Cutting:
    for value, allowed in ((cutting.method, METHODS), (cutting.unit, UNITS)):
        if value not in allowed:
            raise ProjectError(f"Expected one of {', '.join(allowed)}, got “{value}”.")
    if not -1 <= cutting.settings.coarseness <= 1:
        raise ProjectError(
            f"Expected a coarseness from -1 to 1, got {cutting.settings.coarseness}."
        )
    return cutting


def cutter(
    study: Study, recording: int, driver: str, method: str, progress: Progress = silent
) -> Cutter:
    data, body = study.recording(recording), study.body(recording)
    return Cutter(data, method, driver=driver, body=body, progress=progress)


def speed_curve(study: Study, recording: int, driver: str) -> Floats:
    """The speed that the timeline draws, in m/s."""
    data = study.recording(recording)
    groups = driving_points(data, study.body(recording), driver)
    content_hash = study.sources[recording].content_hash
    return cache.derived(content_hash, cache.digest("speed", groups), lambda: speed(data, groups))


def cut_all(
    study: Study, driver: str, cuttings: Mapping[int, Cutting], progress: Progress = silent
) -> tuple[dict[int, list[Segment]], list[ReadError]]:
    """The automatic segments of each of these recordings, and those that could not be read."""
    cuts, unread = {}, []
    for done, (key, cutting) in enumerate(cuttings.items()):
        stage = part_of(progress, done / len(cuttings), (done + 1) / len(cuttings))
        stage(0, f"Segmenting {study.names[key]}")
        try:
            ready = cutter(study, key, driver, cutting.method, stage)
        except ReadError as error:
            unread.append(error)
            continue
        cuts[key] = ready.cut(cutting.unit, cutting.settings)
        speed_curve(study, key, driver)  # Cached now, so that the window need not wait for it.
    return cuts, unread


def corrected(study: Study, recording: int, track: int) -> list[Span]:
    """The spans that a person has vouched for, in a recording where they set some border."""
    lane = study.lane(recording, track)
    if not any(span.start_set or span.stop_set for span in lane):
        return []
    return [span for span in lane if not span.is_automatic]


def fit(study: Study, track: int, cutting: Cutting, progress: Progress = silent) -> Fit:
    vouched = {key: spans for key in study.sources if (spans := corrected(study, key, track))}
    if not vouched:
        raise ProjectError("Correct or confirm the borders of a few segments first.")
    examples = []
    for done, (key, spans) in enumerate(vouched.items()):
        progress(0.3 * done / len(vouched), f"Reading {study.names[key]}")
        ready = cutter(study, key, study.tracks[track].driver, cutting.method)
        examples.append((ready, [span.segment for span in spans]))
    return fit_settings(examples, cutting.unit, cutting.settings, part_of(progress, 0.3, 1))
