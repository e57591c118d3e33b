"""The `check` of an exported segment, by which an import sees what has changed since.

It is `m`, the start of the recording's hash, then the start row, the stop row and a checksum of
the label, with underscores between them. `_s` or `_a` follows if the label was suggested or
accepted, since people delete the column that says so. The first segment of a recording adds a dot
and the recording's fingerprint, which finds the same moment in another crop or at another rate.
"""

import base64
import json
import math
import re
import unicodedata
import zlib
from functools import lru_cache
from typing import NamedTuple

from movelab.formats.labels.entries import BadSegment
from movelab.formats.labels.listing import Listing

HASH_LETTERS = 10
EXPORTED_SUGGESTIONS = "exported suggestions"  # A project remembers their checks by this name.
_CHECK = re.compile(
    r"m([0-9a-z]*)_(\d{1,10})_(\d{1,10})_([0-9a-f]{1,8})(_[sa])?(?:\.([\w-]+))?", re.ASCII
)
_ORIGIN_ENDS = {"suggested": "_s", "accepted": "_a"}
_ORIGIN_OF_END = {end: origin for origin, end in _ORIGIN_ENDS.items()}
_LONGEST_FINGERPRINT = 100_000


class Fingerprint(NamedTuple):
    """How an exported recording counted, and a few of its samples as JSON."""

    frames: int
    rate: float
    first_frame: int
    frame_step: int
    anchors: str


class RowCheck(NamedTuple):
    """A segment as it was exported. `fingerprint` is None if it is absent or damaged."""

    content_hash: str
    start: int
    stop: int
    label_sum: str
    origin: str
    fingerprint: Fingerprint | None


def checks_of(listing: Listing, with_fingerprint: bool = True) -> list[str]:
    """Return the check of each segment of a recording."""
    checks = [
        check_text(listing.content_hash, one.start, one.stop, one.label, one.origin)
        for one in listing.items
    ]
    if with_fingerprint and checks:
        timing = listing.timing
        facts = timing.frames, timing.rate, timing.first_frame, timing.frame_step, listing.anchors
        packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(facts).encode()))
        checks[0] += "." + packed.decode().rstrip("=")
    return checks


def check_text(content_hash: str, start: int, stop: int, label: str, origin: str = "") -> str:
    """Return the check of one segment, without a fingerprint."""
    end = _ORIGIN_ENDS.get(origin, "")
    return f"m{content_hash[:HASH_LETTERS]}_{start}_{stop}_{label_sum(label)}{end}"


@lru_cache(maxsize=4096)
def label_sum(label: str) -> str:
    """Return a checksum that stays the same if a spreadsheet respells the label, as 007 to 7."""
    text = unicodedata.normalize("NFKC", " ".join(label.split())).lower()
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?", text):
        text = repr(float(text.replace(",", ".")))
    return f"{zlib.crc32(text.encode(errors='replace')):x}"


def parse_check(text: str) -> RowCheck:
    """Return the parts of a check. Raises BadSegment."""
    found = _CHECK.fullmatch(text)
    if found is None:
        raise BadSegment("Its check is not as movelab wrote it. Empty that cell.")
    content, start, stop, label, end, packed = found.groups("")
    fingerprint = unpack_fingerprint(packed) if packed else None
    return RowCheck(content, int(start), int(stop), label, _ORIGIN_OF_END.get(end, ""), fingerprint)


def unpack_fingerprint(packed: str) -> Fingerprint | None:
    """Return the fingerprint of a check, or None if it is damaged."""
    try:
        data = base64.urlsafe_b64decode(packed + "==")
        text = zlib.decompressobj().decompress(data, _LONGEST_FINGERPRINT)
        frames, rate, first, step, anchors = json.loads(text)
        found = Fingerprint(int(frames), float(rate), int(first), int(step), str(anchors))
    except (ValueError, TypeError, OverflowError, RecursionError, zlib.error):
        return None
    return found if 0 < found.rate < math.inf and min(found.frames, found.frame_step) > 0 else None
