"""One recording's segments as an ELAN file. A track is a tier."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from lxml.etree import SubElement
from lxml.etree import _Element as Element

from movelab.core import ExportError
from movelab.formats.labels.listing import BORDERS, Item, LinkedVideo, Listing
from movelab.formats.labels.row_checks import checks_of

# The types of the dependent tiers that hold the origin and the note of each label above them.
ORIGIN_TYPE = "movelab-origin"
NOTE_TYPE = "movelab-note"
# The type of a tier of events. ELAN has no instants, so each is an annotation of one frame.
EVENT_TYPE = "movelab-event"
# The names of properties in the header, which ELAN keeps when it saves a file.
RECORDING = "movelab-recording"
FIRST_FRAME = "movelab-first-frame"
RECORDING_NOTE = "movelab-note"
FIRST_ROW_MS = "movelab-first-row-ms"
DETAILS = "movelab-segments"  # JSON: by annotation id, [annotator, borders, borders_by, check].
_VIDEO_TYPES = {".mp4": "video/mp4", ".mpg": "video/mpeg", ".mov": "video/quicktime"}
_SCHEMA = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
_XSI = "http://www.w3.org/2001/XMLSchema-instance"


def write_eaf(path: Path, listing: Listing, videos: Sequence[LinkedVideo] = ()) -> list[Path]:
    """Write a tier for each track, and below it tiers with the origins and the notes.

    Times are whole milliseconds from row 0, or from the start of a video that starts later.
    Returns the videos that could not be linked.
    """
    wanted = videos
    listing, videos = _within_videos(listing, wanted)
    # A medium's origin cannot be negative, and neither can a time.
    rate, zero = listing.timing.rate, min([0, *(round(video.offset * 1000) for video in videos)])
    rows = (row for one in listing.items for row in (one.start, max(one.stop, one.start + 1)))
    ends = [max(round(row * 1000 / rate) + zero, 0) for row in rows]
    if any(start == stop for start, stop in zip(ends[::2], ends[1::2], strict=True)):
        raise ExportError(f"{listing.name} has a segment shorter than ELAN's one millisecond.")
    date = datetime.now(UTC).isoformat(timespec="seconds")
    about = {"AUTHOR": "", "DATE": date, "FORMAT": "3.0", "VERSION": "3.0"}
    about[f"{{{_XSI}}}noNamespaceSchemaLocation"] = _SCHEMA
    root = etree.Element("ANNOTATION_DOCUMENT", about, nsmap={"xsi": _XSI})
    try:
        _add_header(root, listing, videos, zero)
        order = SubElement(root, "TIME_ORDER")
        # Every annotation has slots of its own, or dragging one in ELAN would move others.
        for slot in sorted(range(len(ends)), key=ends.__getitem__):
            SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot + 1}", TIME_VALUE=str(ends[slot]))
        _add_tiers(root, listing)
    except ValueError:
        raise ExportError(f"A name in {listing.name} holds a character that XML forbids.") from None
    _add_types(root)
    path.write_bytes(
        etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    )
    return [video.path for video in wanted if video not in videos]


def _within_videos(
    listing: Listing, videos: Sequence[LinkedVideo]
) -> tuple[Listing, list[LinkedVideo]]:
    """Return the segments and the videos that ELAN can show together.

    It cannot show what lies before a video's start. Automatic segments there are cut off. If a
    person's segment lies there, that video is not linked.
    """
    rate = listing.timing.rate
    worked_on = (
        item.start
        for item in listing.items
        if item.origin in ("manual", "accepted") or item.borders != BORDERS[False, False]
    )
    earliest = min(worked_on, default=listing.timing.frames) / rate
    linked = [video for video in videos if earliest + video.offset >= 0]
    first = max([0, *(math.ceil(-video.offset * rate - 1e-6) for video in linked)])
    shown = (one for one in listing.items if one.stop > first or one.start == first)
    items = [one._replace(start=max(one.start, first)) for one in shown]
    return listing._replace(items=items), linked


def _add_header(root: Element, listing: Listing, videos: Sequence[LinkedVideo], zero: int) -> None:
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    for video in videos:
        kind = _VIDEO_TYPES.get(video.path.suffix.lower(), "video/*")
        # ELAN writes its paths without percent-encoding.
        url = unquote(video.path.as_uri())
        medium = SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=url, MIME_TYPE=kind)
        if video.relative:
            medium.set(
                "RELATIVE_MEDIA_URL",
                video.relative if video.relative[:3] == "../" else f"./{video.relative}",
            )
        medium.set("TIME_ORIGIN", str(round(video.offset * 1000) - zero))
    details = {
        f"a{number}": (item.annotator, item.borders, item.borders_by, check)
        for number, (item, check) in enumerate(
            zip(listing.items, checks_of(listing), strict=True), 1
        )
    }
    for name, value in (
        (RECORDING, listing.name),
        (FIRST_FRAME, listing.timing.first_frame),
        (FIRST_ROW_MS, zero),
        (RECORDING_NOTE, listing.note),
        (DETAILS, json.dumps(details, separators=(",", ":"))),
        ("lastUsedAnnotationId", 3 * len(listing.items)),
    ):
        SubElement(header, "PROPERTY", NAME=name).text = str(value)


def _add_tiers(root: Element, listing: Listing) -> None:
    def annotate(tier: Element, tag: str, attributes: dict[str, str], value: str) -> None:
        annotation = SubElement(SubElement(tier, "ANNOTATION"), tag, attributes)
        SubElement(annotation, "ANNOTATION_VALUE").text = value

    def add_tier(name: str, kind: str, **more: str) -> Element:
        about = {"PARTICIPANT": listing.subject, "LINGUISTIC_TYPE_REF": kind, "TIER_ID": name}
        return SubElement(root, "TIER", about | more)

    taken, count = {item.track for item in listing.items}, len(listing.items)

    def unused(name: str) -> str:
        while name in taken:
            name += "'"
        taken.add(name)
        return name

    for (track, lap), numbered in _tiers(listing).items():
        name, first = unused(track) if lap else track, numbered[0][1]
        tier = add_tier(name, EVENT_TYPE if first.start == first.stop else "default-lt")
        if annotators := sorted({item.annotator for _, item in numbered} - {""}):
            tier.set("ANNOTATOR", ", ".join(annotators))
        for number, item in numbered:
            slots = {"TIME_SLOT_REF1": f"ts{2 * number - 1}", "TIME_SLOT_REF2": f"ts{2 * number}"}
            annotate(
                tier, "ALIGNABLE_ANNOTATION", {"ANNOTATION_ID": f"a{number}", **slots}, item.label
            )
        for at, (field, kind) in enumerate((("origin", ORIGIN_TYPE), ("note", NOTE_TYPE)), 1):
            below = add_tier(unused(f"{name} {field}"), kind, PARENT_REF=name)
            for number, item in numbered:
                link = {"ANNOTATION_ID": f"a{at * count + number}", "ANNOTATION_REF": f"a{number}"}
                if text := getattr(item, field):
                    annotate(below, "REF_ANNOTATION", link, text)


def _tiers(listing: Listing) -> dict[tuple[str, int], list[tuple[int, Item]]]:
    """Return each track's segments with their numbers from 1.

    Nothing may overlap on a tier, so a second event of the same row goes on a second one.
    """
    tiers, seen = defaultdict(list), Counter[tuple[str, int]]()
    for number, item in enumerate(listing.items, 1):
        tiers[item.track, seen[item.track, item.start]].append((number, item))
        seen[item.track, item.start] += 1
    return tiers


def _add_types(root: Element) -> None:
    rule = "Symbolic_Association"
    for name in ("default-lt", EVENT_TYPE, ORIGIN_TYPE, NOTE_TYPE):
        kind = SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name, TIME_ALIGNABLE="true")
        kind.set("GRAPHIC_REFERENCES", "false")
        if name in (ORIGIN_TYPE, NOTE_TYPE):
            kind.attrib.update({"TIME_ALIGNABLE": "false", "CONSTRAINTS": rule})
    SubElement(
        root,
        "CONSTRAINT",
        DESCRIPTION="One annotation for each of the parent tier",
        STEREOTYPE=rule,
    )
