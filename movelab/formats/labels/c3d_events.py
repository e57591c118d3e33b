"""A copy of a C3D file with the user's events, and with a start and an end for each segment.

The frames are copied byte for byte. Of the parameters, only those that describe the data are kept:
the others can hold names, birth dates and diagnoses.
"""

import math
import re
import shutil
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from movelab.core import Event, ExportError
from movelab.formats.labels.listing import Item, Listing
from movelab.formats.recordings.c3d.c3d_header import (
    BLOCK,
    FLOAT,
    INTEGER,
    TEXT,
    C3dParameter,
    Header,
    Processor,
    read_header,
)
from movelab.formats.recordings.c3d.c3d_layout import find_layout
from movelab.formats.recordings.c3d.c3d_points import stored_events

MOST_EVENTS = 255
_BYTE = 255
_LONGEST_TEXTS = 32_000  # Readers take the link to the next parameter as a signed 16-bit number.
# In the order of the fields of `_Mark`. Nexus tells a foot strike from a foot off by the icon.
_EVENT_TEXTS, _EVENT_NUMBERS = ("LABELS", "CONTEXTS", "DESCRIPTIONS"), ("ICON_IDS", "GENERIC_FLAGS")
_FOOT_EVENT = re.compile(
    r"(left|right|l|r)[ _]?(?:((?:foot|heel)[ _]?strike|hs)|(?:foot|toe)[ _]?off|to)", re.IGNORECASE
)
_SAME_EVENT_SECONDS = 0.1
_KEPT = re.compile(
    r"POINT:(USED|SCALE|RATE|DATA_START|(LONG_)?FRAMES|LABELS|DESCRIPTIONS|(\w+_)?UNITS|[XY]_SCREEN"
    r"|TYPE_GROUPS|ANGLES|FORCES|MOMENTS|POWERS|SCALARS|REACTIONS|MODELED_MARKERS)\d*"
    r"|TRIAL:(ACTUAL_(START|END)_FIELD|CAMERA_RATE|[XYZ]_DIRECTION)"
    r"|MANUFACTURER:(COMPANY|SOFTWARE|VERSION(_LABEL)?)"
    r"|(ANALOG|FORCE_PLATFORM|ROTATION|EVENT_CONTEXT):\w+",
    re.ASCII,
)


class _Mark(NamedTuple):
    """An event as the file stores it, in seconds on the file's own clock."""

    time: float
    label: bytes
    context: bytes = b"General"
    description: bytes = b""
    icon: int = 0
    flag: int = 0


def write_c3d_events(
    path: Path,
    original: Path,
    listing: Listing,
    events: Sequence[Event],
    people: Sequence[str] = (),
) -> None:
    """Write a copy of the C3D file `original`. Raises ExportError if the events do not fit.

    `events` are the recording's. They show where the file's clock starts, and are added if the
    file has none of its own. `people` are prefixes of labels, such as "Anna:", which are replaced
    by "S1:" and so on.
    """
    header = read_header(original)
    marks = _own_marks(header)
    zero = _clock_start(listing, marks, events)
    marks = marks or [_Mark(zero + event.time, event.name.encode()) for event in events]
    marks = _with_events(marks, header, listing, zero)
    for item in (one for one in listing.items if one.start < one.stop):
        for row, edge in ((item.start, "start"), (item.stop, "end")):
            time, about = zero + row / listing.timing.rate, f"{item.track}, {item.origin}"
            marks.append(_Mark(time, f"{item.label} {edge}".encode(), description=about.encode()))
    if len(marks) > MOST_EVENTS:
        raise ExportError(
            f"{listing.name} would have {len(marks)} events, two for each segment, and C3D holds "
            f"{MOST_EVENTS}. Export a segment table instead."
        )
    parameters = {key: one for key, one in header.parameters.items() if _KEPT.fullmatch(key)}
    parameters |= _event_parameters(listing.name, marks, header.processor)
    parameters = {key: _without_names(one, people) for key, one in parameters.items()}
    if "EVENT_CONTEXT:LABELS" not in parameters and any(one.icon for one in marks):
        parameters["EVENT_CONTEXT:USED"] = _integer(3, parameters["EVENT:USED"], header.processor)
        parameters["EVENT_CONTEXT:LABELS"] = C3dParameter(TEXT, (7, 3), b"GeneralLeft   Right  ")
    # By this, adding a folder tells the copy from the recording that it was made of.
    parameters["MOVELAB:COPY"] = C3dParameter(TEXT, (6,), b"events")
    blocks = len(_section(parameters, header.processor)) // BLOCK
    data_block = find_layout(original, header).start // BLOCK + 1
    for key in parameters.keys() & {"POINT:DATA_START", "ROTATION:DATA_START"}:
        behind = 0 if key.startswith("POINT") else int(header.number(key) or 0) - data_block
        parameters[key] = _integer(2 + blocks + max(behind, 0), parameters[key], header.processor)
    with original.open("rb") as source, path.open("wb") as copy:
        first = bytearray(source.read(BLOCK))
        first[0] = 2
        struct.pack_into(f"{header.processor.order}H", first, 16, 2 + blocks)
        first[300:] = bytes(BLOCK - 300)  # The header's events are among the parameters now.
        copy.write(first + _section(parameters, header.processor).ljust(blocks * BLOCK, b"\0"))
        source.seek((data_block - 1) * BLOCK)
        shutil.copyfileobj(source, copy)


def _without_names(parameter: C3dParameter, people: Sequence[str]) -> C3dParameter:
    """Return a parameter in whose texts each person's prefix is a number."""
    old = new = parameter.texts()
    for number, prefix in sorted(enumerate(people, 1), key=lambda pair: len(pair[1])):
        new = [
            f"S{number}{prefix[-1]}{text[len(prefix) :]}" if text.startswith(prefix) else other
            for text, other in zip(old, new, strict=True)
        ]
    return parameter if new == old else _text_parameter([text.encode()[:_BYTE] for text in new])


def _text_parameter(texts: Sequence[bytes]) -> C3dParameter:
    width = max(map(len, texts), default=0) or 1
    return C3dParameter(TEXT, (width, len(texts)), b"".join(text.ljust(width) for text in texts))


def _with_events(own: list[_Mark], header: Header, listing: Listing, zero: float) -> list[_Mark]:
    """Return the file's events and the user's.

    A user's event replaces the file's that it corrects. One on the very same frame shows that the
    track was made from the file's events, and then it replaces all of that name.
    """
    by_name = defaultdict(list)
    for mark in own:
        label, context = (text.decode(errors="replace") for text in (mark.label, mark.context))
        sided = context.lower() in ("left", "right") and context.lower() not in label.lower()
        by_name[_key(f"{context} {label}" if sided else label or context)].append(mark)
    maker = " ".join(header.texts("MANUFACTURER:COMPANY")).lower()
    new, corrected = [], set[_Mark | None]()
    for item in (one for one in listing.items if one.start == one.stop):
        time, alike = zero + item.start / listing.timing.rate, by_name[_key(item.label)]
        nearest = min(alike, key=lambda one: abs(one.time - time), default=None)
        distance = abs(nearest.time - time) if nearest else math.inf
        is_same = distance * listing.timing.rate <= 0.501
        corrected.update(alike if is_same else [nearest] * (distance <= _SAME_EVENT_SECONDS))
        mark = nearest or _new_mark(item, maker)
        new.append(mark if is_same else mark._replace(time=time))
    return [mark for mark in own if mark not in corrected] + new


def _key(name: str) -> str:
    """Return a text that is the same for "LHS" and "Left Foot Strike", as it is for equal names."""
    foot = _FOOT_EVENT.fullmatch(name)
    return f"{foot[1][0]}{'HS' if foot[2] else 'TO'}".upper() if foot else name.casefold()


def _new_mark(item: Item, maker: str) -> _Mark:
    """Return an event, which is named as Nexus or QTM does if it is a foot's."""
    key, about = _key(item.label), f"{item.track}, {item.origin}".encode()
    if not (foot := _FOOT_EVENT.fullmatch(item.label)):
        return _Mark(0, item.label.encode(), description=about)
    if "qualisys" in maker or (item.label.upper() == key and "vicon" not in maker):
        return _Mark(0, key.encode(), b"", about)
    side = b"Left" if key[0] == "L" else b"Right"
    return _Mark(0, b"Foot Strike" if foot[2] else b"Foot Off", side, about, 1 if foot[2] else 2)


def _own_marks(header: Header) -> list[_Mark]:
    """Return the file's events with all that it stores about them, but the subject's name."""
    events = stored_events(header)
    if not header.numbers("EVENT:TIMES") or header.number("EVENT:USED") == 0:
        marks = [_Mark(time, name.encode()) for name, time in events]
    else:
        texts = (_stored_texts(header, f"EVENT:{key}") for key in _EVENT_TEXTS)
        numbers = (chain(header.numbers(f"EVENT:{key}"), repeat(0)) for key in _EVENT_NUMBERS)
        whole = (
            (int(one) % 65536 if math.isfinite(one) else 0 for one in some) for some in numbers
        )
        marks = list(map(_Mark, (time for _, time in events), *texts, *whole))
    return [mark for mark in marks if math.isfinite(mark.time)]


def _stored_texts(header: Header, key: str) -> Iterator[bytes]:
    """Yield a parameter's texts in the file's own encoding, and then empty ones without end."""
    if (parameter := header.parameters.get(key)) and parameter.kind == TEXT:
        data, width = parameter.data, max(parameter.shape[:1], default=1) or 1
        yield from (data[at : at + width].rstrip(b" \0") for at in range(0, len(data), width))
    yield from repeat(b"")


def _clock_start(listing: Listing, marks: Sequence[_Mark], events: Sequence[Event]) -> float:
    """Return the file's time at row 0. It counts from frame 1, unless its events show otherwise."""
    usual = max(listing.timing.first_frame - 1, 0) / listing.timing.rate
    if not (marks and events):
        return usual
    lead = min(mark.time for mark in marks) - min(event.time for event in events)
    return min((usual, 0.0), key=lambda zero: abs(zero - lead))


def _event_parameters(
    name: str, marks: list[_Mark], processor: Processor
) -> dict[str, C3dParameter]:
    times = [part for mark in marks for part in divmod(mark.time, 60)]
    parameters = {
        "EVENT:USED": C3dParameter(INTEGER, (), struct.pack(f"{processor.order}H", len(marks))),
        "EVENT:TIMES": C3dParameter(FLOAT, (2, len(marks)), _floats(times, processor)),
    }
    columns: list[list[Any]] = [[mark[at] for mark in marks] for at in range(1, len(_Mark._fields))]
    blank = [b" "] * len(marks)
    for key, texts in (*zip(_EVENT_TEXTS, columns, strict=False), ("SUBJECTS", blank)):
        parameters[f"EVENT:{key}"] = stored = _text_parameter(texts)
        if stored.shape[0] > _BYTE or len(stored.data) > _LONGEST_TEXTS:
            raise ExportError(f"The names of labels or tracks in {name} are too long for C3D.")
    for key, numbers in zip(_EVENT_NUMBERS, columns[len(_EVENT_TEXTS) :], strict=True):
        data = struct.pack(f"{processor.order}{len(marks)}H", *numbers)
        parameters[f"EVENT:{key}"] = C3dParameter(INTEGER, (len(marks),), data)
    return parameters


def _floats(values: Sequence[float], processor: Processor) -> bytes:
    if processor is not Processor.DEC:
        return np.array(values, f"{processor.order}f4").tobytes()
    bits = (np.array(values, "<f4") * 4).view("<u4")
    return bytes((bits << 16 | bits >> 16).tobytes())


def _integer(value: int, like: C3dParameter, processor: Processor) -> C3dParameter:
    """Return a number in the type of the one it replaces, so that the section does not grow."""
    if like.kind == FLOAT:
        return C3dParameter(FLOAT, (), _floats([value], processor))
    return C3dParameter(INTEGER, (), struct.pack(f"{processor.order}H", value % 65536))


def _section(parameters: Mapping[str, C3dParameter], processor: Processor) -> bytes:
    records = b"".join(_records(parameters, processor))
    # A record of zeros ends the list.
    blocks = (len(records) + 16) // BLOCK + 1
    return (bytes([1, 0x50, min(blocks, _BYTE), processor]) + records).ljust(blocks * BLOCK, b"\0")


def _records(parameters: Mapping[str, C3dParameter], processor: Processor) -> Iterator[bytes]:
    def record(group: int, name: str, content: bytes) -> bytes:
        link = struct.pack(f"{processor.order}H", len(content) + 3)
        return struct.pack("bb", len(name), group) + name.encode() + link + content + b"\0"

    groups: dict[str, int] = {}
    for key, (kind, shape, data) in sorted(
        (key, (one.kind, one.shape, one.data)) for key, one in parameters.items()
    ):
        group, name = key.split(":")
        if group not in groups:
            groups[group] = len(groups) + 1
            yield record(-groups[group], group, b"")
        yield record(groups[group], name, struct.pack("bB", kind, len(shape)) + bytes(shape) + data)
