"""The analog channels, model outputs and force plates of a C3D file.

Listing them reads only the header. The values of one signal are read when they are first used.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from movelab.core import Floats
from movelab.core.analog import FileSignals, RecordedSignal
from movelab.core.problems import Problem
from movelab.formats.recordings.c3d.c3d_header import INTEGER, Header, read_header
from movelab.formats.recordings.c3d.c3d_layout import (
    FrameLayout,
    find_layout,
    frame_blocks,
    frame_rate,
    is_flagged,
)
from movelab.formats.recordings.c3d.c3d_names import PointColumn, point_columns
from movelab.formats.recordings.c3d.c3d_plates import find_plates
from movelab.formats.recordings.points import distinct
from movelab.formats.text_files import reading

_WORD_RANGE = 1 << 16
_RATE_TOLERANCE = 1e-4


class _Frames:
    """A file's frames. `check` raises ReadError if the file is no longer the expected one."""

    def __init__(self, path: Path, check: Callable[[], object]) -> None:
        check()
        self.path, self.check = path, check
        with reading(path), np.errstate(all="ignore"):
            self.header = read_header(path)
            self.layout = find_layout(path, self.header)

    def columns(self, chosen: slice) -> Floats:
        """Return some of each frame's stored numbers, as (frames, columns)."""
        self.check()
        with reading(self.path), np.errstate(all="ignore"):
            blocks = frame_blocks(self.path, self.header, self.layout)
            return np.concatenate([block[:, chosen].astype(np.float32) for _, block in blocks])


def c3d_signals(path: Path, check: Callable[[], object]) -> FileSignals:
    """Return a file's signals. `check` raises ReadError if it is no longer the expected file."""
    frames = _Frames(path, check)
    channels = _analog_channels(frames)
    plates, raw = find_plates(frames.header, list(channels.values()))
    analog = {
        # Files state N for a plate's raw channels, although these are no forces yet.
        name: replace(channel, unit="", kind="uncalibrated") if index in raw else channel
        for index, (name, channel) in enumerate(channels.items())
    }
    return FileSignals(analog, _model_outputs(frames), plates)


def analog_rate_warnings(header: Header, layout: FrameLayout) -> list[str]:
    """Return a warning if the stated analog rate is not that of the samples in the frames."""
    count, stated = _channel_count(header, layout.analog_values), header.number("ANALOG:RATE")
    rate = frame_rate(header) * (layout.analog_values // count) if count else 0
    if not (rate and stated) or math.isclose(rate, stated, rel_tol=_RATE_TOLERANCE):
        return []
    warning = (
        f"The analog rate is stated as {stated:g} Hz, but the frames hold {rate:g} samples a "
        "second. Each sample is shown with the frame that holds it. If forces or EMG drift away "
        "from the movement, export again with an analog rate that is a multiple of the frame rate."
    )
    return [Problem(warning, "two analog rates")]


def _analog_channels(frames: _Frames) -> dict[str, RecordedSignal]:
    """Return the analog channels by name. There are none if their parameters are unusable."""
    header, values = frames.header, frames.layout.analog_values
    count = _channel_count(header, values)
    if not count:
        return {}
    labels = [*header.texts("ANALOG:LABELS"), *[""] * count][:count]
    units = header.texts("ANALOG:UNITS")
    units = units * count if len(units) == 1 else [*units, *[""] * count]
    general = header.number("ANALOG:GEN_SCALE") or 1.0
    scales = _per_channel(header, "ANALOG:SCALE", count, default=1.0)
    offsets = _per_channel(header, "ANALOG:OFFSET", count, default=0.0)
    unsigned = _is_unsigned(header, offsets[:count])
    stored = header.parameters.get("ANALOG:OFFSET")
    if stored is not None and stored.kind == INTEGER and not unsigned:
        offsets = [value - _WORD_RANGE * (value >= _WORD_RANGE // 2) for value in offsets]
    rate = frame_rate(header) * (values // count)
    channels = {}
    for i, name in enumerate(distinct(labels, "Channel")):
        chosen, scale = slice(4 * frames.layout.points + i, None, count), scales[i] * general
        load = partial(_analog_values, frames, chosen, offsets[i], scale, unsigned)
        channels[name] = RecordedSignal(load, rate, units[i])
    return channels


def _is_unsigned(header: Header, offsets: list[float]) -> bool:
    """Return whether the stored values are unsigned. Their zero then lies near 32,768."""
    if stated := "".join(header.texts("ANALOG:FORMAT")):
        return "UNSIGNED" in stated.upper()
    return any(_WORD_RANGE / 4 < offset < 3 * _WORD_RANGE / 4 for offset in offsets)


def _model_outputs(frames: _Frames) -> dict[str, RecordedSignal]:
    """Return the angles, forces, moments and powers that are stored among the points, by name."""
    columns = point_columns(frames.header, frames.layout.points)
    outputs = [column for column in columns if column.kind is not None]
    names = distinct([column.name for column in outputs], "Output")
    rate = frame_rate(frames.header)
    return {
        name: RecordedSignal(partial(_output_values, frames, c), rate, c.unit, c.kind or "")
        for name, c in zip(names, outputs, strict=True)
    }


def _channel_count(header: Header, values: int) -> int:
    """Return the first stated number of channels that divides a frame's analog values, or 0."""
    rate, analog_rate = frame_rate(header), header.number("ANALOG:RATE")
    stated = [
        header.number("ANALOG:USED"),
        values / header.analog_samples if header.analog_samples else None,
        values * rate / analog_rate if analog_rate else None,
    ]
    counts = (round(count) for count in stated if count is not None and 1 <= count <= values)
    return next((count for count in counts if values % count == 0), 0)


def _per_channel(header: Header, key: str, count: int, default: float) -> list[float]:
    """Return one number a channel. Beyond 255 channels, the list continues in KEY2 and so on."""
    parts = [key, *(f"{key}{part}" for part in range(2, count // 255 + 2))]
    numbers = [number for part in parts for number in header.numbers(part)]
    return [n if math.isfinite(n) else default for n in numbers] + [default] * count


def _analog_values(
    frames: _Frames, chosen: slice, offset: float, scale: float, unsigned: bool
) -> Floats:
    values = frames.columns(chosen).ravel()
    if unsigned and frames.layout.scale > 0:
        values %= _WORD_RANGE
    with np.errstate(all="ignore"):
        values -= offset
        values *= scale
    values[np.isinf(values)] = np.nan
    return values


def _output_values(frames: _Frames, column: PointColumn) -> Floats:
    words = frames.columns(slice(4 * column.index, 4 * column.index + 4))
    scale = frames.layout.scale
    values: Floats = words[:, :3] * np.float32(scale if scale > 0 else 1)
    values[is_flagged(words[:, 3])] = np.nan
    return values
