"""ELAN's annotation files. A tier is a track, except that ELAN's "default" names none."""

import json
import math
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from movelab.core import ReadError
from movelab.formats.labels.elan import eaf_writer
from movelab.formats.labels.elan.remarks import attach_remarks
from movelab.formats.labels.entries import (
    FileSegment,
    LabelSet,
    LabelSource,
    Medium,
    Pair,
    RecordingHint,
    check_count,
)
from movelab.formats.labels.file_names import medium_names, named_after
from movelab.formats.text_files import read_text, to_number

_DEEPEST_TIER = 20
_SAVE_AGAIN = "Open it in ELAN and save it again."
_NO_TIME = (math.nan, math.nan)


def read_eaf(source: LabelSource) -> list[LabelSet]:
    """Return the annotations of all tiers. Parts without times share their parent's equally."""
    root = _parsed(source.path)
    properties = {one.get("NAME"): one.text or "" for one in root.iterfind("HEADER/PROPERTY")}
    is_ours = eaf_writer.RECORDING in properties
    hint = _hint(source.path, root, properties)
    # movelab's own times belong to the recording, whatever video has been linked since.
    zero = _number(properties.get(eaf_writer.FIRST_ROW_MS), 0) / 1000
    found = LabelSet(source.path, free_subjects=not is_ours)
    found.times.on_video, found.times.usually_from_zero = bool(hint.media), not hint.media
    kinds = "ALIGNABLE_ANNOTATION", "REF_ANNOTATION"
    tiers = {tier: list(tier.iter(*kinds)) for tier in root.iterfind("TIER")}
    check_count(source.path, sum(map(len, tiers.values())) // 2)
    origins, notes = (
        {
            one.get("ANNOTATION_REF"): _value(one)
            for tier in [one for one in tiers if one.get("LINGUISTIC_TYPE_REF") == kind]
            for one in tiers.pop(tier)
        }
        for kind in (eaf_writer.ORIGIN_TYPE, eaf_writer.NOTE_TYPE)
    )
    seconds, details = _seconds(root, tiers), _details(properties.get(eaf_writer.DETAILS, ""))
    about = properties.get(eaf_writer.RECORDING_NOTE, "")
    for tier, annotations in tiers.items():
        track = "" if tier.get("TIER_ID") == "default" and not is_ours else tier.get("TIER_ID", "")
        if are_events := tier.get("LINGUISTIC_TYPE_REF") == eaf_writer.EVENT_TYPE:
            track = track.rstrip("'")
        recording = hint._replace(subject=tier.get("PARTICIPANT", "").strip())
        # In movelab's own file the tier lists earlier annotators, who did not add new segments.
        unknown = ["" if details else tier.get("ANNOTATOR", "").strip(), "", "", ""]
        for one in annotations:
            key, place, label = one.get("ANNOTATION_ID"), f"line {one.sourceline}", _value(one)
            if not label and one.tag == "REF_ANNOTATION":
                continue
            start, stop = seconds.get(key, _NO_TIME)
            stop = start if are_events else stop
            if math.isnan(start + stop):
                found.leave_out(place, "One of its ends has no time. Align it in ELAN.")
                continue
            times, own = (None, (start - zero, stop - zero)) if is_ours else ((start, stop), None)
            texts = origins.get(key, ""), *details.get(key, unknown), notes.get(key, ""), about
            fields = place, recording, label, times, None, None, own, track, "", "", *texts
            found.segments.append(FileSegment._make(fields))
    if not is_ours:
        attach_remarks(found)
    return [found]


def _parsed(path: Path) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        root = etree.fromstring(read_text(path).lstrip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        cause = f"The XML is damaged or cut off at line {error.lineno}."
        raise ReadError(path, cause, "Use ELAN's backup of it, or correct that line.") from None
    if root.tag != "ANNOTATION_DOCUMENT" or next(root.iter(etree.Entity), None) is not None:
        raise ReadError(path, "This is not an annotation file as ELAN writes it.", _SAVE_AGAIN)
    if root.find("HEADER[@TIME_UNITS]") is not root.find("HEADER[@TIME_UNITS='milliseconds']"):
        raise ReadError(path, "Its times are not in milliseconds.", _SAVE_AGAIN)
    return root


def _hint(path: Path, root: Element, properties: dict[str | None, str]) -> RecordingHint:
    descriptors = root.findall("HEADER/MEDIA_DESCRIPTOR")
    descriptors.sort(key=lambda one: one.get("MIME_TYPE", "").startswith("audio"))
    media = tuple(
        Medium(unquote(one.get("MEDIA_URL", "")), _number(one.get("TIME_ORIGIN"), 0) / 1000)
        for one in descriptors
    )
    stated = filter(None, [properties.get(eaf_writer.RECORDING)])
    of_media = (name for medium in media for name in medium_names(medium.location))
    first = to_number(properties.get(eaf_writer.FIRST_FRAME))
    names = tuple(dict.fromkeys((*stated, *named_after(path), *of_media)))
    return RecordingHint(names, "", media, None if math.isnan(first) else first)


def _details(text: str) -> dict[str | None, list[str]]:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        return {key: list(map(str, one)) for key, one in json.loads(text).items() if len(one) == 4}
    return {}


def _number(text: str | None, otherwise: float) -> float:
    value = float(text) if text and text.isdecimal() and len(text) < 16 else to_number(text)
    return otherwise if math.isnan(value) else value


def _value(annotation: Element) -> str:
    return (annotation[0].text or "").strip() if len(annotation) else ""


def _seconds(root: Element, tiers: dict[Element, list[Element]]) -> dict[str | None, Pair]:
    """Return the start and the stop of each annotation, by its id. NaN is not known."""
    slots = {
        slot.get("TIME_SLOT_ID"): _number(slot.get("TIME_VALUE"), math.nan) / 1000
        for slot in root.iter("TIME_SLOT")
    }
    parents = {tier.get("TIER_ID"): tier.get("PARENT_REF") for tier in tiers}

    def depth(tier: Element) -> int:
        name, steps = tier.get("PARENT_REF"), 0
        while name is not None and steps < _DEEPEST_TIER:
            name, steps = parents.get(name), steps + 1
        return steps

    found: dict[str | None, Pair] = {}
    for tier in sorted(tiers, key=depth):
        aligned = {
            one.get("ANNOTATION_ID"): (one.get("TIME_SLOT_REF1"), one.get("TIME_SLOT_REF2"))
            for one in tiers[tier]
            if one.tag == "ALIGNABLE_ANNOTATION"
        }
        _share_slots(dict(aligned.values()), slots)
        for key, (start, stop) in aligned.items():
            found[key] = slots.get(start, math.nan), slots.get(stop, math.nan)
        for parent, parts in _parts_in_order(tiers[tier]).items():
            begin, end = found.get(parent, _NO_TIME)
            share = (end - begin) / len(parts)
            found |= {
                key: (begin + at * share, begin + (at + 1) * share) for at, key in enumerate(parts)
            }
    return found


def _share_slots(following: dict[str | None, str | None], slots: dict[str | None, float]) -> None:
    """Give the slots without a time equal steps between their neighbours that have one."""
    for first in [one for one in following if not math.isnan(slots.get(one, math.nan))]:
        inner, slot = [], following.pop(first)
        while slot in following and math.isnan(slots.get(slot, math.nan)):
            inner.append(slot)
            slot = following.pop(slot)
        share = (slots.get(slot, math.nan) - slots[first]) / (len(inner) + 1)
        for at, one in enumerate(inner, 1):
            slots[one] = slots[first] + at * share


def _parts_in_order(annotations: list[Element]) -> dict[str | None, list[str | None]]:
    """Return, by the id of a parent, the ids of a tier's annotations that refer to it."""
    by_parent = defaultdict(list)
    for one in annotations:
        if one.tag == "REF_ANNOTATION":
            by_parent[one.get("ANNOTATION_REF")].append(one)
    found = {}
    for parent, parts in by_parent.items():
        after = {one.get("PREVIOUS_ANNOTATION"): one.get("ANNOTATION_ID") for one in parts}
        chain: list[str | None] = [None]
        while chain[-1] in after:
            chain.append(after.pop(chain[-1]))
        whole = len(chain) == len(parts) + 1
        found[parent] = chain[1:] if whole else [one.get("ANNOTATION_ID") for one in parts]
    return found
