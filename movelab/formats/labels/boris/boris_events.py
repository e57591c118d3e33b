"""BORIS's observations, and the segments that their events mean."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from movelab.formats.labels.entries import FileSegment, LabelSet, LabelSource, Medium, RecordingHint
from movelab.formats.labels.file_names import medium_names, named_after
from movelab.formats.labels.pairing import Edge, paired

_NOTHING = ("", "None", "NA", "No focal subject", "Not defined")
_UNKNOWN_DURATIONS = (
    "Its observation plays several videos in a row, and the file does not say how long each is. "
    "Import the .boris project instead."
)


class BorisPlayer(NamedTuple):
    """Videos that BORIS plays one after the other.

    Attributes:
        durations: Theirs in seconds. NaN is not known.
        offset: The observation's time at which the first video starts.
    """

    videos: Sequence[str] = ()
    durations: Sequence[float] = ()
    offset: float = 0.0


class _Stretch(NamedTuple):
    """A part of an observation that belongs to one recording. Its video starts at `zero`."""

    begin: float
    end: float
    zero: float
    recording: RecordingHint


def boris_event(
    place: str, observation: str, start: float, stop: float, *texts: str
) -> FileSegment:
    """Return an event. `texts` are its subject, behaviour, category, comment and modifiers."""
    subject, behavior, category, note, *modifiers = texts
    parts = map(str.strip, "|".join(modifiers).split("|"))
    kept = [part for part in parts if part not in _NOTHING]
    hint = RecordingHint((observation,), "" if subject in _NOTHING else subject)
    label = f"{behavior} ({', '.join(kept)})" if kept else behavior
    group, note = ("" if one in _NOTHING else one for one in (category, note))
    return FileSegment(place, hint, label, (start, stop), group=group, note=note)


def add_segments(
    found: LabelSet,
    source: LabelSource,
    edges: Iterable[Edge],
    players: Mapping[str, list[BorisPlayer]],
) -> None:
    """Add events to `found`. If an observation follows several subjects, each gets a track.

    `players` are those of each observation, and the events' times are free of its time offset.
    """
    found.free_subjects = found.may_overlap = True
    found.times.on_video = True  # A live observation's clock is not the recording's either.
    events, followed = list(paired(edges, found)), defaultdict(set)
    for event in events:
        followed[event.recording.names[0]].add(event.recording.subject)
    file_names = named_after(source.path) if len(followed) == 1 else ()
    stretches = cache(lambda hint: _stretches(source, hint, players[hint.names[0]], file_names))
    for event in events:
        subject, subjects = event.recording.subject, followed[event.recording.names[0]]
        track = subject if len(subjects - {""}) > 1 else ""
        group = event.group or ("" if track or len(subjects) == 1 else subject)
        start, stop = event.times or (0, 0)
        if not stretches(event.recording):
            found.leave_out(event.place, _UNKNOWN_DURATIONS)
        for begin, end, zero, hint in stretches(event.recording):
            if start < end and (stop > begin or start == begin):
                times = max(start, begin) - zero, min(stop, end) - zero
                found.segments.append(
                    event._replace(recording=hint, times=times, track=track, group=group)
                )


def _stretches(
    source: LabelSource,
    hint: RecordingHint,
    players: list[BorisPlayer],
    file_names: tuple[str, ...],
) -> list[_Stretch]:
    """Videos in a row may each have a recording of their own, or be the pieces of one long film."""

    def is_known(video: str) -> bool:
        return any(map(source.is_recording, medium_names(video)))

    # The player that counts is the first whose video belongs to a recording.
    players = sorted(players, key=lambda player: not any(map(is_known, player.videos)))
    videos, durations, offset = players[0] if players else BorisPlayer()
    is_one_film = source.is_recording(hint.names[0]) and not any(map(is_known, videos[1:]))
    if len(videos) < 2 or is_one_film or source.options.recording:
        media = tuple(Medium(one.videos[0], -one.offset) for one in players if one.videos)
        names = (*hint.names, *(name for one in media for name in medium_names(one.location)))
        # A name that was typed by hand says more than the name of the export.
        names += () if hint.names[0] and videos else file_names
        hint = hint._replace(names=tuple(dict.fromkeys(filter(None, names))), media=media)
        return [_Stretch(-math.inf, math.inf, 0, hint)]
    if len(durations) != len(videos) or math.isnan(sum(durations)):
        return []
    zeros = list(accumulate(durations[:-1], initial=offset))
    borders = [-math.inf, *zeros[1:], math.inf]
    hints = (hint._replace(names=medium_names(one), media=(Medium(one),)) for one in videos)
    return list(map(_Stretch, borders, borders[1:], zeros, hints))
