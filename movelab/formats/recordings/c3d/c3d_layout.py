"""Where the frames of a C3D file lie.

The header and the parameters both say so, they can disagree, and either can be the wrong one.
Of all the layouts that they allow, the one that fills the file is taken; the header wins ties.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from movelab.core import Floats, Mask, ReadError
from movelab.formats.recordings.c3d.c3d_header import BLOCK, Header
from movelab.formats.recordings.clock import is_rate

_T = TypeVar("_T")
_WORD_RANGE = 1 << 16
_BYTES_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class FrameLayout:
    """`frames` frames from byte `start`, each `points` times four words and then analog values.

    A negative `scale` means 32-bit floats; a positive one multiplies 16-bit integers.
    `frames` is what the file holds, and `declared` what it claims.
    """

    start: int
    points: int
    analog_values: int
    scale: float
    frames: int = 0
    declared: int = 0

    @property
    def frame_bytes(self) -> int:
        """Return the size of one frame in bytes."""
        return (4 * self.points + self.analog_values) * (4 if self.scale < 0 else 2)


def frame_rate(header: Header) -> float:
    """Return the points' frames a second, or 0 if the file states none."""
    rate = header.rate if is_rate(header.rate) else header.number("POINT:RATE") or 0.0
    # A 32-bit float has seven digits.
    return float(f"{rate:.7g}")


def first_frame(header: Header) -> int:
    """Return the first frame's number, which can be too high for the header's 16 bits."""
    long = _long_frame_number(header, "TRIAL:ACTUAL_START_FIELD")
    fits = long is not None and _shortens_to(long, header.first_frame)
    return long if long is not None and fits else header.first_frame


def frame_blocks(path: Path, header: Header, layout: FrameLayout) -> Iterator[tuple[int, Floats]]:
    """Yield the frames a megabyte at a time: the first row, and (frames, numbers) as stored."""
    step = max(_BYTES_AT_ONCE // layout.frame_bytes, 1)
    with path.open("rb") as file:
        file.seek(layout.start)
        for start in range(0, layout.frames, step):
            count = min(step, layout.frames - start)
            if len(data := file.read(count * layout.frame_bytes)) < count * layout.frame_bytes:
                raise OSError("The file became shorter while it was read")
            if layout.scale < 0:
                numbers = header.processor.floats(data)
            else:
                numbers = np.frombuffer(data, f"{header.processor.order}i2").astype(np.float32)
            yield start, numbers.reshape(count, -1)


def point_words(frames: Floats, layout: FrameLayout) -> Floats:
    """Return the points of stored frames as (frames, points, 4): unscaled x, y, z and a flag."""
    return frames[:, : 4 * layout.points].reshape(len(frames), -1, 4)


def is_flagged(flags: Floats) -> Mask:
    """Return where the flags mark a gap. Early QTM writes the flag -1 as an unsigned number."""
    return (flags < 0) | (flags >= _WORD_RANGE // 2)


def rotations_start(header: Header) -> int:
    """Return the byte at which the poses of the ROTATION group start, or 0 if there are none."""
    block, count = header.number("ROTATION:DATA_START"), header.number("ROTATION:USED")
    return (int(block) - 1) * BLOCK if block and count and block > 1 and count >= 1 else 0


def find_layout(path: Path, header: Header) -> FrameLayout:
    """Return where the frames lie. Raises ReadError if the file has neither points nor poses."""
    rotations, shapes = rotations_start(header), _shapes(header, least_points=1)
    if not shapes and rotations:
        # A markerless file has no points. It can have analog values.
        shapes = _shapes(header, least_points=0)
        if shapes and not shapes[0].frame_bytes:
            return shapes[0]
        shapes = [shape for shape in shapes if shape.frame_bytes]
    if not shapes:
        raise _no_points(path, header)
    end = rotations if shapes[0].start < rotations < header.file_size else header.file_size
    counts = frame_counts(header)
    fits = [
        ((padding - 1) // BLOCK if padding else 0, replace(shape, frames=count, declared=count))
        for shape, count in itertools.product(shapes, counts)
        if 0 <= (padding := end - shape.start - count * shape.frame_bytes) <= 2 * BLOCK
    ]
    if fits:
        return min(fits, key=lambda fit: fit[0])[1]

    # The file is cut off, or its counts have overflowed: only its numbers can tell.
    shapes = [shape for shape in shapes if shape.start == shapes[0].start]
    shape = min(shapes, key=lambda shape: _roughness(path, header, shape))
    held = _frames_held(path, shape, end)
    if held == 0:
        cause = "The file is cut off before its first frame."
        raise ReadError(path, cause, "Copy or export the recording again.")
    declared = counts[0] if counts else held
    if header.last_frame == _WORD_RANGE - 1:
        declared = max(declared, held)
    elif declared < held:
        declared += (held - declared + BLOCK) // _WORD_RANGE * _WORD_RANGE
    room = (end - shape.start) // shape.frame_bytes
    return replace(shape, frames=min(declared, room), declared=declared)


def _no_points(path: Path, header: Header) -> ReadError:
    if header.points or header.number("POINT:USED"):
        cause = "The C3D header does not say where or how the points are stored."
        return ReadError(path, cause, "Export the recording again.")
    cause = "The file holds no marker points, at most forces or other analog data."
    return ReadError(path, cause, "Export it again with the 3D trajectories.")


def _options(*values: _T | None) -> list[_T]:
    return [value for value in dict.fromkeys(values) if value is not None]


def _whole(values: Iterable[float | None], least: int) -> list[int]:
    return _options(*(round(v) for v in values if v is not None and least <= v < 2**32))


def _shapes(header: Header, least_points: int) -> list[FrameLayout]:
    """Return every frame shape that the header or the parameters state, the header's first."""
    channels, rate = header.number("ANALOG:USED"), frame_rate(header)
    samples = round((header.number("ANALOG:RATE") or 0) / rate) if is_rate(rate) else 0
    scales = _options(header.scale, header.number("POINT:SCALE"))
    return [
        FrameLayout((block - 1) * BLOCK, points, analog_values, scale)
        for block, points, analog_values, scale in itertools.product(
            _whole([header.data_block, header.number("POINT:DATA_START")], least=2),
            _whole([header.points, header.number("POINT:USED")], least_points),
            _whole([header.analog_values, channels and channels * samples], least=0),
            [scale for scale in scales if 0 < abs(scale) < np.inf],
        )
    ]


def _long_frame_number(header: Header, key: str) -> int | None:
    words = _whole([sum(w * _WORD_RANGE**i for i, w in enumerate(header.numbers(key)[:2]))], 1)
    return words[0] if words else None


def _shortens_to(number: int, word: int) -> bool:
    """Return whether a writer could store `number` as the 16-bit `word`: wrapped or clipped."""
    return word in (number % _WORD_RANGE, min(number, _WORD_RANGE - 1))


def frame_counts(header: Header) -> list[int]:
    """Return every stated number of frames. Those that agree with the header come first."""
    first = first_frame(header)
    last = _long_frame_number(header, "TRIAL:ACTUAL_END_FIELD")
    stated = [last and last - first + 1, *map(header.number, ["POINT:LONG_FRAMES", "POINT:FRAMES"])]
    counts = _whole(stated, least=1)
    agreeing = [count for count in counts if _shortens_to(first + count - 1, header.last_frame)]
    own = (header.last_frame - header.first_frame) % _WORD_RANGE + 1
    return _whole([*agreeing, own if header.last_frame else None, *counts], least=1)


def _roughness(path: Path, header: Header, shape: FrameLayout) -> float:
    """Return the share of coordinates that jump between frames. A wrong shape makes it high."""
    frames = min(header.file_size - shape.start, _BYTES_AT_ONCE) // shape.frame_bytes
    if frames < 2:
        return 1.0
    _, block = next(frame_blocks(path, header, replace(shape, frames=frames)))
    values = point_words(block, shape)[..., :3]
    sizes = np.abs(values[1:]) + np.abs(values[:-1])
    leaps = np.count_nonzero(np.abs(np.diff(values, axis=0)) > 0.1 * sizes)
    return round(int(leaps) / max(int(np.count_nonzero(sizes > 0)), 1), 1)


def _frames_held(path: Path, shape: FrameLayout, end: int) -> int:
    """Return the number of whole frames before `end`, without the zeros that pad the file."""
    size = end - shape.start
    if size <= 0:
        return 0
    tail = np.fromfile(path, np.uint8, min(size, BLOCK), offset=max(end - BLOCK, shape.start))
    used = size - len(tail) + len(tail.tobytes().rstrip(b"\0"))
    return min(size // shape.frame_bytes, -(-used // shape.frame_bytes))
