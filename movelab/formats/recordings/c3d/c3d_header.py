"""The header and the parameters of a C3D file: all that stands before its frames.

Parameters are kept as bytes and decoded when asked for, because any of them may be absent, of
another type than the standard says, or damaged, and most are never needed.
"""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal

import numpy as np

from movelab.core import Floats, ReadError
from movelab.formats.text_files import decode

BLOCK = 512
TEXT, BYTE, INTEGER, FLOAT = -1, 1, 2, 4
_MOST_DECLARED_BLOCKS = 255
_HEADER_EVENTS = 18


class Processor(IntEnum):
    """The kind of computer whose numbers the file holds."""

    INTEL = 84
    DEC = 85
    MIPS = 86

    @property
    def order(self) -> Literal["<", ">"]:
        """Return the byte order, as NumPy writes it."""
        return ">" if self is Processor.MIPS else "<"

    def words(self, data: bytes) -> list[int]:
        """Return the data as unsigned 16-bit integers."""
        return [int(word) for word in np.frombuffer(data, f"{self.order}u2", len(data) // 2)]

    def floats(self, data: bytes) -> Floats:
        """Return the data as a flat, read-only array of 32-bit floats."""
        if self is not Processor.DEC:
            return np.frombuffer(data, f"{self.order}f4", len(data) // 4)
        bits = np.frombuffer(data, "<u4", len(data) // 4)
        with np.errstate(invalid="ignore"):
            return np.asarray((bits << 16 | bits >> 16).view(np.float32) / np.float32(4))


@dataclass(frozen=True)
class C3dParameter:
    """One parameter as stored. `kind` is TEXT, BYTE, INTEGER or FLOAT; `shape` is Fortran's."""

    kind: int
    shape: tuple[int, ...]
    data: bytes

    def texts(self) -> list[str]:
        """Return the strings without padding. There are none unless the kind is TEXT."""
        width = self.shape[0] if self.shape else 1
        starts = range(0, len(self.data), width or 1) if self.kind == TEXT else ()
        return [_text(self.data[at : at + width]) for at in starts]


@dataclass(frozen=True)
class Header:
    """What the first block declares, and the parameters by "GROUP:NAME" in upper case.

    `analog_values` counts a frame's analog samples over all channels, and `analog_samples` those
    of one channel. Blocks count from 1. `events` are the first block's, as (name, seconds).
    """

    processor: Processor
    points: int
    analog_values: int
    analog_samples: int
    first_frame: int
    last_frame: int
    scale: float
    data_block: int
    rate: float
    events: tuple[tuple[str, float], ...]
    parameters: Mapping[str, C3dParameter]
    file_size: int

    def numbers(self, key: str) -> list[float]:
        """Return a parameter's numbers, with integers unsigned; none if it is absent or text."""
        parameter = self.parameters.get(key)
        if parameter is None or parameter.kind == TEXT:
            return []
        if parameter.kind == FLOAT:
            return [float(value) for value in self.processor.floats(parameter.data)]
        data = parameter.data
        return list(self.processor.words(data) if parameter.kind == INTEGER else data)

    def number(self, key: str) -> float | None:
        """Return a parameter's first number, or None if it has none or that is not finite."""
        return next(filter(math.isfinite, self.numbers(key)[:1]), None)

    def texts(self, key: str) -> list[str]:
        """Return a parameter's strings without padding, then those of KEY2, KEY3 and so on."""
        keys = itertools.chain([key], (f"{key}{part}" for part in itertools.count(2)))
        stored = itertools.takewhile(self.parameters.__contains__, keys)
        return [text for one in stored for text in self.parameters[one].texts()]


def read_header(path: Path) -> Header:
    """Return all that stands before a C3D file's frames. Raises ReadError and OSError."""
    with path.open("rb") as file:
        first = file.read(BLOCK)
        if first[1:2] != b"\x50" or first[0] < 2:
            raise ReadError(path, "This is not a C3D file.", "Export the recording as C3D again.")
        file.seek((first[0] - 1) * BLOCK)
        section = file.read(_MOST_DECLARED_BLOCKS * BLOCK)
        if len(section) < 4 or section[3] not in set(Processor):
            cause = "The C3D header is cut off or damaged."
            raise ReadError(path, cause, "Copy or export the recording again.")
        processor = Processor(section[3])
        words = processor.words(first)
        # The section's own length is one byte, which large sections overflow.
        section += file.read(max((words[8] - 1) * BLOCK - file.tell(), 0))
        file_size = file.seek(0, 2)
    scale, _, rate = processor.floats(first[12:24]).tolist()
    return Header(
        processor=processor,
        points=words[1],
        analog_values=words[2],
        analog_samples=words[9],
        first_frame=words[3],
        last_frame=words[4],
        scale=scale,
        data_block=words[8],
        rate=rate,
        events=_header_events(first, processor),
        parameters=_parameters(section, processor),
        file_size=file_size,
    )


def _text(data: bytes) -> str:
    data = data.partition(b"\0")[0]
    return (data.decode() if data.isascii() else decode(b" " + data)).strip()


def _header_events(first: bytes, processor: Processor) -> tuple[tuple[str, float], ...]:
    (count,) = processor.words(first[300:302])
    if count > _HEADER_EVENTS:
        return ()
    times = processor.floats(first[304 : 304 + 4 * count]).tolist()
    return tuple((_text(first[396 + 4 * i : 400 + 4 * i]), time) for i, time in enumerate(times))


def _records(section: bytes, processor: Processor) -> Iterator[tuple[int, str, int]]:
    """Yield each record's group number (negative for a group), name, and content's offset."""
    at = 4
    while at + 2 < len(section):
        length, group = (int.from_bytes(section[i : i + 1], signed=True) for i in (at, at + 1))
        link = at + 2 + abs(length)
        if length == 0 or link + 2 > len(section):
            return
        yield group, section[at + 2 : link].decode("latin-1").strip().upper(), link + 2
        (step,) = processor.words(section[link : link + 2])
        if step == 0:
            return
        at = link + step


def _parameter(section: bytes, at: int) -> C3dParameter | None:
    if at + 2 > len(section):
        return None
    kind, start = int.from_bytes(section[at : at + 1], signed=True), at + 2 + section[at + 1]
    shape = tuple(section[at + 2 : start])
    size = abs(kind) * math.prod(shape)
    # A record's link to the next is 16 bits, so none is longer.
    if kind not in (TEXT, BYTE, INTEGER, FLOAT) or size > min(len(section) - start, 0xFFFF):
        return None
    return C3dParameter(kind, shape, section[start : start + size])


def _parameters(section: bytes, processor: Processor) -> dict[str, C3dParameter]:
    records = list(_records(section, processor))
    groups = {-group: name for group, name, _ in reversed(records) if group < 0}
    parameters: dict[str, C3dParameter] = {}
    for group, name, at in records:
        if group in groups and (parameter := _parameter(section, at)):
            parameters.setdefault(f"{groups[group]}:{name}", parameter)
    return parameters
