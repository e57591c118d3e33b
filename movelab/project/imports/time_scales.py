"""What the times of a label file mean: their unit, their zero, and whether the end is included.

Where neither the file nor the user says, the reading that fits the recordings is taken. If several
readings fit and differ by more than a frame, the user is asked.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import numpy as np

from movelab.core import Floats, Mask, ReadError
from movelab.formats.labels.entries import FileSegment, LabelSet, Pair, RecordingHint
from movelab.formats.labels.import_options import (
    COUNTS,
    FRAMES,
    FROM_CAPTURE,
    FROM_ONE,
    FROM_ZERO,
    MILLISECONDS,
    SECONDS,
    UNITS,
    ImportOptions,
)
from movelab.project.editing.study import Study
from movelab.project.recordings.videos import ASSUMED, video_named, videos_of

END_SLACK_SECONDS = 0.05  # Times that were read off a video may miss the end by one of its frames.
_MOST = 0.8  # A few rows may be wrong under the right reading too.
_SHORTEST_USUAL_SECONDS, _LONGEST_USUAL_SECONDS = 0.15, 30
_LEAST_REACH_SECONDS = 0.5
_COUNT_SLACK = 0.02
_WELL_COVERED = 0.4
_ATTACHED_VIDEOS = "The times are those of the attached videos, whose offsets are taken off."
_ELAN_OFFSET = "The video's offset in ELAN is added, which gives the time in the video."

Located: TypeAlias = Sequence[tuple[FileSegment, int]]


class _Clock(NamedTuple):
    """How one recording counts, and how the video of its segments does.

    Attributes:
        origin: Seconds to add to the file's times, which gives the time in the video.
        late: The time in the video, or else in the capture, at row 0.
        is_sure: Whether `late` was read from the video's file or set by a person.
    """

    frames: int
    rate: float
    first_frame: int
    frame_step: int
    origin: float
    late: float
    is_sure: bool


def rows_of_times(
    study: Study, found: LabelSet, located: Located, options: ImportOptions
) -> list[Pair]:
    """Return the start and stop row, not rounded, of each segment with its recording's id.

    What had to be assumed is added to the guesses of `found`. Raises UnclearTable.
    """
    # A mistyped time may overflow. It is then reported as outside the recording.
    with np.errstate(over="ignore", invalid="ignore"):
        rows = _TimeReader(study, found, located, options).rows()
    return list(zip(*rows.T.tolist(), strict=True))


class _TimeReader:
    def __init__(self, study: Study, found: LabelSet, located: Located, options: ImportOptions):
        self._found, self._options = found, options
        self._times = np.array([segment.times for segment, _ in located], float)
        self._open_ended = np.isinf(self._times[:, 1])
        self._times[self._open_ended, 1] = self._times[self._open_ended, 0]
        self._lasts = self._times[:, 1] != self._times[:, 0]
        pairs: dict[tuple[RecordingHint, int], int] = {}
        self._clock = np.array(
            [pairs.setdefault((one.recording, key), len(pairs)) for one, key in located]
        )
        clocks = np.array(
            [_clock(study, key, hint, found.times.on_video) for hint, key in pairs], float
        )
        columns = clocks[self._clock].T[:, :, None]
        self._frames, self._rate, self._first, self._step, self._origin, self._late = columns[:6]
        self._is_sure = columns[6] > 0
        rates = np.array([options.fps or hint.fps for hint, _ in pairs])
        self._has_fps = bool(rates.all())
        self._fps = rates[self._clock, None]
        self._included = False

    def rows(self) -> Floats:
        rows = self._best_rows()
        # Without the 0.01, a label that begins at the very end would be read as an event.
        rows[self._open_ended, 1] = self._frames[self._open_ended, 0] + 0.01
        return rows

    def _best_rows(self) -> Floats:
        facts, options, guesses = self._found.times, self._options, self._found.guesses
        unit = options.unit or (FRAMES if options.fps else facts.unit)
        unit = SECONDS if facts.is_clock else unit or self._guessed_unit()
        if unit == FRAMES:
            self._check_rate()
            self._included = self._end_is_included()
        if options.offset is not None:
            rows = self._rows(unit, FROM_ZERO, with_videos=False)
            return np.asarray(rows - options.offset * self._rate)
        if options.count_from is not None:
            return self._rows(unit, str(options.count_from), with_videos=False)
        if self._is_sure.any():
            guesses.append(_ATTACHED_VIDEOS)
        elif self._origin.any():
            guesses.append(_ELAN_OFFSET)
        return self._rows(unit, self._guessed_zero(unit))

    def _check_rate(self) -> None:
        """Say whose frames the times are. Raises UnclearTable if their rate is not known."""
        found, options, frames = self._found, self._options, int(self._frames.max())
        if self._has_fps:
            if not options.fps:
                rates = " or ".join(f"{fps:g}" for fps in np.unique(self._fps)[:5])
                found.guesses.append(f"The frames are those of a video with {rates} a second.")
            return
        count = found.times.frame_count
        if count and abs(count - frames) > _COUNT_SLACK * frames and not options.unit:
            cause = f"It has labels for {count:,} frames, and the recording has {frames:,}."
            remedy = "Give its frames a second with --fps, or use --unit frames if both are alike."
            if not options.columns:
                raise found.unclear(cause, remedy)
            found.guesses.append(f"{cause} Both are taken to have one rate. If not, use --fps.")
        if found.times.on_video:
            cause = "Its frames are those of videos, whose rate it does not say."
            raise found.unclear(cause, "Give the videos' frames a second with --fps.")
        if not options.unit:
            found.guesses.append("The frames are the recording's own, and not those of a video.")

    def _rows(self, unit: str, zero: str, with_videos: bool = True) -> Floats:
        """Return (segments, 2) rows under one reading."""
        times = self._times - (zero == FROM_ONE and unit == FRAMES)
        if unit == FRAMES:
            times = times + np.array([0, self._included])
            if not self._has_fps:
                return np.asarray(
                    (times - self._first) / self._step if zero == FROM_CAPTURE else times
                )
        seconds = times / (self._fps if unit == FRAMES else 1000 if unit == MILLISECONDS else 1)
        late = np.where((self._is_sure & with_videos) | (zero == FROM_CAPTURE), self._late, 0)
        return np.asarray((seconds + self._origin - late) * self._rate)

    def _fits(self, rows: Floats) -> Mask:
        slack = np.maximum(1.5, END_SLACK_SECONDS * self._rate)
        return np.asarray(((rows >= -slack) & (rows <= self._frames + slack)).all(axis=1))

    def _guessed_unit(self) -> str:
        whole = bool((self._times % 1 == 0).all())
        shares, likely, covering = {}, [], []
        for unit in (SECONDS, FRAMES, MILLISECONDS) if whole else (SECONDS, MILLISECONDS):
            readings = [self._rows(unit, zero) for zero in (FROM_ZERO, FROM_CAPTURE)]
            rows = max(readings, key=lambda one: self._fits(one).sum())
            fits, seconds = self._fits(rows), rows / self._rate
            # Events have no length, so the time between those of one recording stands for it.
            lengths = np.diff(seconds[self._lasts]).ravel()
            between = abs(np.diff(seconds[:, 0]))[np.diff(self._clock) == 0]
            length = np.median(next(one for one in (lengths, between, seconds) if one.size))
            if length >= _SHORTEST_USUAL_SECONDS and seconds.max() >= _LEAST_REACH_SECONDS:
                shares[unit] = fits.mean()
                likely += [unit] * bool(fits.mean() >= _MOST)
                reach = (rows / self._frames)[fits].max(initial=0)
                covering += [unit] * bool(
                    reach >= _WELL_COVERED and length <= _LONGEST_USUAL_SECONDS
                )
        # Labels seldom lie only in the first few hundredths of a recording.
        if len(likely) > 1 and len(self._times) > 1 and likely[0] in covering:
            likely = likely[:1]
        if not likely:
            likely = [unit for unit, share in shares.items() if share > 0]
        if not whole and (SECONDS in likely or not likely):
            likely = [SECONDS]
        if len(likely) != 1:
            units = " or ".join(UNITS[unit] for unit in likely or UNITS)
            raise self._found.unclear(
                f"Its times have no unit, and could be {units}.",
                f"Write the unit in the header, or use --unit {'|'.join(likely or UNITS)}.",
            )
        self._found.guesses.append(f"The times have no unit. They are taken as {UNITS[likely[0]]}.")
        return likely[0]

    def _end_is_included(self) -> bool:
        if self._options.end_included is not None:
            return self._options.end_included
        if not self._lasts.any():
            return False
        if (included := self._found.times.end_included) is None:
            order = np.lexsort((self._times[:, 0], self._clock))
            starts, stops = self._times[order].T
            gaps = (starts[1:] - stops[:-1])[np.diff(self._clock[order]) == 0]
            included = bool((gaps == 1).sum() > (gaps == 0).sum())
            if not (gaps == 0).any():
                included |= bool((stops == self._frames[order, 0] - 1).any())
        elif not included:
            return False
        self._found.guesses.append(
            f"An end frame is {'' if included else 'not '}part of its segment."
        )
        return included

    def _guessed_zero(self, unit: str) -> str:
        facts, in_frames = self._found.times, unit == FRAMES
        from_zero, from_capture = self._rows(unit, FROM_ZERO), self._rows(unit, FROM_CAPTURE)
        cropped = (abs(from_zero - from_capture) > 1.5).any(axis=1)
        zero = FROM_ZERO
        if cropped.any():
            ours, theirs = (self._fits(rows)[cropped].mean() for rows in (from_zero, from_capture))
            if facts.on_video:
                # A video covers the whole capture, also the part that was not exported.
                zero = FROM_ZERO if not theirs or ours > max(theirs, _MOST) else FROM_CAPTURE
            elif theirs > ours and (theirs >= _MOST or not ours):
                zero = FROM_CAPTURE
            elif theirs and not facts.usually_from_zero and (ours == theirs or ours < _MOST):
                raise self._found.unclear(
                    "The recording was cropped. Its times or frames could count from the crop, or "
                    "from the start of the capture.",
                    f"Use --count-from {FROM_ZERO} or --count-from {FROM_CAPTURE}.",
                )
        earliest = self._times.min() if facts.earliest is None else facts.earliest
        if zero == FROM_ZERO and in_frames and earliest > 0:
            ends_late = not self._has_fps and bool((from_zero[:, 1:] == self._frames + 1).any())
            zero = FROM_ONE if earliest == 1 or ends_late else FROM_ZERO
        if in_frames or (cropped.any() and not (facts.usually_from_zero and zero == FROM_ZERO)):
            self._found.guesses.append(f"The {UNITS[unit]} count from {COUNTS[zero]}.")
        return zero


def _clock(study: Study, key: int, hint: RecordingHint, on_video: bool) -> _Clock:
    stored = study.recordings[key]
    timing = stored.frames, stored.rate, stored.first_frame, stored.frame_step
    for medium in hint.media:
        if video := video_named(study, medium.location, key):
            return _Clock(*timing, medium.origin, video.offset, video.offset_from != ASSUMED)
    late = max(stored.first_frame - 1, 0) / stored.frame_step / stored.rate
    if on_video and not hint.media and (videos := videos_of(study, key)):
        return _Clock(*timing, 0, videos[0].offset, videos[0].offset_from != ASSUMED)
    if on_video and not late:
        # Some exports number their frames from the crop, but keep the times of the capture.
        with suppress(ReadError):
            late = study.load(key).start_time
    return _Clock(*timing, hint.media[0].origin if hint.media else 0, late, False)
