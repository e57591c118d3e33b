"""ELAN's tab-delimited export: a row for each annotation, or a column for each tier.

Its times may stand in several formats side by side, and the first form has no header.
"""

import re
from collections import defaultdict
from functools import cache
from urllib.parse import unquote

from movelab.formats.labels.elan.remarks import attach_remarks
from movelab.formats.labels.entries import FileSegment, LabelSet, LabelSource, Medium, RecordingHint
from movelab.formats.labels.file_names import medium_names
from movelab.formats.labels.import_options import Shape
from movelab.formats.labels.sheets.grid import Grid
from movelab.formats.labels.sheets.layout import Layout
from movelab.formats.labels.sheets.sheet_reader import read_sheet
from movelab.formats.labels.sheets.time_cells import looks_like_time, numbers
from movelab.formats.labels.sheets.titles import time_title

_FORMATS = ("ss.msec", "hh:mm:ss.ms", "msec", "hh:mm:ss:ff")  # The best is first.
_TIME_TITLE = re.compile(r"\s-\s(ss\.msec|hh:mm:ss\.ms|msec|hh:mm:ss:ff|pal\S*|ntsc)$", re.I)
# The titles that are no tiers, as `title_key` spells them.
_TEXTS = {
    **dict.fromkeys(("file", "datei"), "recording"),
    **dict.fromkeys(("filepath", "dateipfad"), "path"),
    "participant": "subject",
    "tier": "track",
}
_MEDIUM_LINE = re.compile(r'"?#(file:.+?) -- offset: (-?\d{1,12})')
_ID = re.compile(r"\s+\[a\d+\]$")  # ELAN can add each annotation's id to its text.
_MOST_FORMATS = 4


def read_elan_table(source: LabelSource, grid: Grid) -> LabelSet | None:
    """Return the annotations of a table, or None if it lacks ELAN's titles or order of columns."""
    if any(grid.titles):
        layout = _layout_by_titles(grid)
    else:
        longest_first = sorted(grid.first_rows, key=len, reverse=True)
        layout = next(filter(None, map(_layout_by_order, longest_first[:3])), None)
    # People type sheets without a header too, and start their rows with the recording.
    if not layout or (not any(grid.titles) and any(map(source.is_recording, grid.first_cells(0)))):
        return None
    found = read_sheet(source, grid, None if source.options.columns else layout)
    if not (any(grid.titles) or source.options.columns):
        label = grid.name(layout["label"][0])
        found.guesses.append(f"It is ELAN's export: column 1 is the tier, and {label} the label.")
    lines = (_MEDIUM_LINE.match(grid.separator.join(row)) for row in grid.above)
    media = tuple(Medium(unquote(line[1]), int(line[2]) / 1000) for line in lines if line)
    found.segments = [one._replace(label=_ID.sub("", one.label)) for one in found.segments]
    several = len({one.recording.names for one in found.segments}) > 1
    from_movelab = attach_remarks(found)  # Then its times count from row 0.

    @cache
    def hint(old: RecordingHint) -> RecordingHint:
        stems = (name.removesuffix(".eaf").removesuffix("_segments") for name in old.names)
        names = (*old.names, *stems)
        # An export of several ELAN files lists the videos of all.
        own = [one for one in media if not several or set(medium_names(one.location)) & set(names)]
        of_media = (name for medium in own for name in medium_names(medium.location))
        return RecordingHint(tuple(dict.fromkeys((*names, *of_media))), old.subject, tuple(own))

    found.segments = [
        one._replace(
            recording=hint(one.recording), track="" if one.track == "default" else one.track
        )
        for one in _without_repeats(found.segments)
    ]
    found.free_subjects = True
    found.times.on_video = not from_movelab
    found.times.usually_from_zero = from_movelab
    return found


def _layout_by_titles(grid: Grid) -> Layout | None:
    """ELAN translates its titles, but not the formats that they end in."""
    keys, by_format = grid.keys, defaultdict(list)
    for at, title in enumerate(grid.titles):
        if found := _TIME_TITLE.search(title):
            by_format[found[1].lower()].append(at)
    name = next((name for name in _FORMATS if len(by_format[name]) >= 2), None)
    if name is None:
        return None
    edges = {time.edge: at for at in by_format[name] if (time := time_title(grid.titles[at]))}
    begin, end = by_format[name][:2]
    begin, end = edges.get("start", begin), edges.get("stop", edges.get("duration", end))
    columns = {"start": [begin], "duration" if edges.get("duration") == end else "stop": [end]}
    columns |= {_TEXTS[key]: [at] for at, key in enumerate(keys) if key in _TEXTS}
    columns["times"] = [at for some in by_format.values() for at in some if at not in (begin, end)]
    layout = Layout(Shape.SEGMENTS, columns)
    others = [at for at, key in enumerate(keys) if key and at not in layout.meanings()]
    if layout["track"]:
        columns["label"] = [at for at in others if keys[at] == "annotation"] or others[-1:]
    else:
        columns["tier"] = others
    return layout if others else None


def _layout_by_order(row: list[str]) -> Layout | None:
    """The order is tier, participant, begins, ends, durations, annotation, file and path."""
    first = next((at for at, cell in enumerate(row) if looks_like_time(cell)), 0)
    if not 0 < first <= 3:
        return None
    cells = row[first:] + [""] * 3 * _MOST_FORMATS
    values, formats = numbers(cells), 1
    while formats < _MOST_FORMATS and (
        _same_time(values[0], values[formats]) or cells[formats].count(":") == 3  # hh:mm:ss:ff
    ):
        formats += 1
    begin, end, length = values[0], values[formats], values[2 * formats]
    label = first + formats * (3 if _same_time(end - begin, length) else 2)
    if not begin < end or label >= len(row) or any(map(looks_like_time, row[label + 1 :])):
        return None
    columns = {"track": [0], "start": [first], "stop": [first + formats], "label": [label]}
    columns |= {
        meaning: [at] for at, meaning in enumerate(("subject", "annotator")[: first - 1], 1)
    }
    files = [at for at in range(label + 1, len(row)) if row[at].lower().endswith(".eaf")]
    others = [at for at in (*range(first + 1, label), *files[1:]) if at != first + formats]
    return Layout(Shape.SEGMENTS, columns | {"recording": files[:1], "times": others})


def _same_time(seconds_or_ms: float, other: float) -> bool:
    return min(abs(seconds_or_ms - other), abs(seconds_or_ms - other / 1000)) < 0.0015


def _without_repeats(segments: list[FileSegment]) -> list[FileSegment]:
    """Return the segments without the copies that ELAN puts in the rows of shorter ones."""
    reached: dict[object, float] = defaultdict(float)
    repeats = set()
    timed = ((one.times[0], -one.times[1], at) for at, one in enumerate(segments) if one.times)
    for start, negative_stop, at in sorted(timed):
        key = segments[at].recording, segments[at].track, segments[at].label
        if start < -negative_stop <= reached[key]:
            repeats.add(at)
        reached[key] = max(reached[key], -negative_stop)
    return [one for at, one in enumerate(segments) if at not in repeats]
