"""A BORIS project: JSON that holds all observations, and which behaviours are states."""

import math
from collections.abc import Iterator
from typing import Any

from movelab.core import ReadError
from movelab.formats.labels.boris.boris_events import BorisPlayer, add_segments, boris_event
from movelab.formats.labels.entries import LabelSet, LabelSource, check_count
from movelab.formats.labels.pairing import POINT, TOGGLE, Edge
from movelab.formats.text_files import read_json, to_number


def read_boris_project(source: LabelSource) -> list[LabelSet]:
    """Return the events of all observations."""
    content, found = read_json(source.path), LabelSet(source.path)
    try:
        players = {name: _players(one) for name, one in content["observations"].items()}
        variables = (content.get("independent_variables") or {}).values()
        found.not_used([f"the variable “{one['label']}”" for one in variables])
        edges = list(_edges(content, found))
    except (AttributeError, LookupError, TypeError, ValueError):
        cause = "This is not a project as BORIS saves it."
        raise ReadError(source.path, cause, "Open it in BORIS and save it again.") from None
    check_count(source.path, len(edges) // 2)
    add_segments(found, source, edges, players)
    return [found]


def _edges(project: Any, found: LabelSet) -> Iterator[Edge]:
    behaviors = {str(one["code"]): one for one in project["behaviors_conf"].values()}
    for name, observation in project["observations"].items():
        for number, (time, subject, code, modifiers, *more) in enumerate(observation["events"], 1):
            place, time = f"observation “{name}”, event {number}", _played(observation, time)
            if math.isnan(time):
                found.leave_out(place, "Its time in the video is not known.")
            elif (behavior := behaviors.get(str(code))) is None:
                cause = f"“{str(code)[:40]}” is not in the project's ethogram."
                found.leave_out(place, cause, "ethogram", about=str(code)[:40])
            else:
                texts = subject, str(code), behavior.get("category"), more and more[0], modifiers
                # A state is coded twice: first where it starts, then where it stops.
                status = TOGGLE if "state" in behavior["type"].lower() else POINT
                yield status, boris_event(place, name, time, time, *(str(t or "") for t in texts))


def _played(observation: Any, time: object) -> float:
    """Return an event's time without what BORIS adds: an offset, and when its video was made."""
    seconds = to_number(time) - to_number(observation.get("time offset", 0))
    if not observation.get("media_creation_date_as_offset") or not observation.get("file"):
        return seconds
    made, begin = observation["media_info"].get("media_creation_time", {}), 0.0
    videos, durations, _ = _players(observation)[0]
    for video, duration in zip(videos, durations, strict=True):
        played = seconds - to_number(made.get(video))
        if len(videos) == 1 or begin <= round(played, 3) <= begin + duration:
            return round(played, 3)
        begin += duration
    return math.nan


def _players(observation: Any) -> list[BorisPlayer]:
    info = observation.get("media_info") or {}
    lengths, offsets = info.get("length", {}), info.get("offset", {})
    return [
        BorisPlayer(
            list(map(str, videos)),
            [to_number(lengths.get(video)) for video in videos],
            float(offsets.get(number) or 0),
        )
        for number, videos in sorted((observation.get("file") or {}).items())
        if videos
    ]
