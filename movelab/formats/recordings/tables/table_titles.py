"""Which columns of a table are the points, the time and the frame number.

Three titles that differ only in an x, a y and a z are one point, as `wrist_x`, `X1` and `Wrist.X`
are. Where the names stand in a row above the axes, both rows are first joined into one.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from movelab.formats.recordings.other_tables import is_label_table
from movelab.formats.recordings.units import metres_per
from movelab.formats.text_files import SEPARATORS, split_line, to_number

HEADING_LINES = 50
# The parts of a Vicon export that can hold positions, the best first.
NEXUS_SECTIONS = ("Trajectories", "Segments", "Objects", "Model Outputs")
_UNIT = re.compile(r"(.*?) ?(?:[(\[]([^()\[\]]*)[)\]]|[_ ](mm|cm|m|ms|us|ns|s|sec|deg|rad|MM|CM))")
_LENGTH = re.compile(r"[mcd]?m|in(ch(es)?)?|ft|feet|(milli|centi)?met(er|re)s?", re.I)
_BARE_AXIS = re.compile(r"[A-Z]?[XYZ]\d*( ?[(\[].*)?", re.I)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TURN = "rotation|rot|orientation|quaternion|quat"
_SHORT_TURN = re.compile(r"^(ori|q)(?![a-z])[\W_]*|[\W_](ori|q)$", re.I)
# Words that say what is measured. They are not part of a point's name.
_FILLER = re.compile(
    rf"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
    rf"(global angle( \(\w+\))?|position|pos|translation|location|{_TURN})(?![a-z])",
    re.I,
)
_OTHER_WORD = re.compile(
    rf"{_TURN}|vel|acc|gyr|cop|grf|err|std|var|px|pixels?|angular"
    r"|.*(euler|force|moment|torque|wrench|twist|power|veloc|accel|gyro|magnet|gravity|gaze).*",
    re.I,
)
# These are in markers' names too: a marker can sit on the angle of a bone.
_MAYBE_OTHER_WORD = re.compile(r".*angle.*|ang|dir(ection)?|forward|mag|normal|ori|q|scale", re.I)
# One letter before the axis, as in Fx or vy, is the symbol of another quantity.
_SYMBOL = re.compile(r"(?<![A-Za-z])[acfgmqrvwACFGMQRVW]$|^[afqvw]_$")
_POSITION_SYMBOL = re.compile(r"(?<![A-Za-z])[pqtPQT]$")
_TIME = re.compile(r"t|secs?|seconds|(.* )?(time|times|timestamps?|stamp|elapsed)( .*)?")
_FRAME = re.compile(r"(frames?|sample)( ?(no|nr|num|number|id|idx|index))?|fnum|index|coords|field")
_RATE_KEY = re.compile(r"(export frame|frame|sampl(e|ing)|data) ?rate|fps|frequency|rate")
_MOTIVE_KINDS = {"Rigid Body", "Rigid Body Marker", "Bone", "Bone Marker", "Marker"}


class TablePoint(NamedTuple):
    """A point's columns of x, y and z, those of its quaternion if any, and metres a unit or 0."""

    name: str
    columns: list[int]
    turn: list[int]
    unit: float


@dataclass(frozen=True)
class TableTitles:
    """What the top of a table says. `lines` counts its filled lines. `rate` may be NaN."""

    separator: str
    lines: int
    points: list[TablePoint]
    frame: int | None
    time: int | None
    time_unit: str
    rate: float
    is_local: bool


def find_titles(lines: Sequence[str]) -> TableTitles | None:
    """Return the titles among a table's first lines, or None if it has no positions."""
    lines = list(filter(is_filled, lines[:HEADING_LINES]))
    for number, line in enumerate(lines):
        if not all(axis in line.lower() for axis in "xyz"):
            continue
        separator = max(SEPARATORS, key=line.count) if set(line) & set(SEPARATORS) else " "
        if not names_a_point(_cells(line, separator)):
            continue
        rows = [_cells(text, separator) for text in lines[: number + 2]]
        above, row, below = rows[:number], rows[number], (*rows[number + 1 :], [])[0]
        if separator == " " and len(row) != len(below):  # A space can also be part of a name.
            continue
        has_units = any(map(_LENGTH.fullmatch, below)) and not re.search(r"\d\.\d", "".join(below))
        titles = _joined(above, row, below if has_units else [])
        stated = dict(_stated(above))
        unit = _length(stated.get("length units") or stated.get("units") or stated.get("unit", ""))
        if not (points := _points(titles, unit)):
            continue
        taken = {column for point in points for column in point.columns}
        if is_label_table([" ".join(t for column, t in enumerate(row) if column not in taken)]):
            return None
        for column in range(min(taken)):  # The clock's titles can stand beside the names.
            higher = (cells[column] for cells in above[::-1] if any(cells[column:][:1]))
            titles[column] = titles[column] or next(higher, "")
        frame, time = (_column(title, titles) for title in (_FRAME, _TIME))
        time_unit = "" if time is None else _name_and_unit(titles[time])[1]
        rates = (value for key, value in stated.items() if _RATE_KEY.fullmatch(key))
        rate = to_number(next(rates, "").lower().removesuffix("hz"))
        size, is_local = number + 1 + has_units, stated.get("coordinate space") == "Local"
        return TableTitles(separator, size, points, frame, time, time_unit, rate, is_local)
    return None


def is_filled(line: str) -> bool:
    """Return whether a line has any text in its cells."""
    return bool(line.strip(f'{SEPARATORS} "\r\n'))


def names_a_point(words: list[str]) -> bool:
    """Return whether three of these words are the titles of a point."""
    return bool(_points(words, 0))


def _cells(line: str, separator: str) -> list[str]:
    return line.lstrip("# ").split() if separator == " " else split_line(line, separator)


def _key(title: str) -> str:
    """Return a title's words in lower case, without its unit."""
    return " ".join(_WORD.findall(_name_and_unit(title)[0])).lower()


def _column(title: re.Pattern[str], row: list[str]) -> int | None:
    return next((column for column, cell in enumerate(row) if title.fullmatch(_key(cell))), None)


def _stated(above: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Yield keys in lower case, and their values. Nexus puts the rate alone under a word."""
    for row, following in itertools.pairwise([*above, []]):
        cells = [part.strip("# ") for cell in row for part in re.split("[:=]", cell)]
        for key, value in itertools.pairwise(filter(None, cells)):
            yield _key(key), value
        if len(row) == 1 and following and row[0].title() in NEXUS_SECTIONS:
            yield "rate", following[0]


def _joined(above: list[list[str]], row: list[str], units: list[str]) -> list[str]:
    """Return a title for each column, with its name from above and its unit from below."""
    pairs = itertools.zip_longest(row, units, fillvalue="")
    titles = [f"{_name_and_unit(title)[0]} [{unit}]" if unit else title for title, unit in pairs]
    axes = [column for column, cell in enumerate(row) if _BARE_AXIS.fullmatch(cell)]
    heads = [cells for cells in above if axes and any(cells[axes[0] : axes[0] + 1])]
    heads = [[*cells, *[""] * len(titles)][: len(titles)] for cells in heads]
    labelled = {cell.lower(): cells for cells in heads for cell in cells[: axes[0]]}
    # Motive has rows of kinds, names, ids, and then of what is measured. Old versions title none.
    kinds = next((cells for cells in heads[:-1] if cells[axes[0]] in _MOTIVE_KINDS), None)
    measured = [cells for cells in heads if _FILLER.fullmatch(cells[axes[0]])]
    others = [c for c in heads if c not in measured and (not c[0] or c[0] == row[0] or not row[0])]
    # Without such a title, the names are in the last of the rows that tell most columns apart.
    names = max(reversed(others), key=lambda cells: len({*cells[axes[0] :], ""}), default=None)
    names = labelled.get("bodyparts", labelled.get("name", names))
    if not (names := heads[heads.index(kinds) + 1] if kinds else names):
        return titles
    owners, name = labelled.get("individuals"), ""
    for column in range(axes[0], len(titles)):
        name = f"{owners[column]}:{names[column]}" if owners else names[column] or name
        titles[column] = " ".join([name, *(cells[column] for cells in measured), titles[column]])
        # These are where Motive's model expects a marker, and repeat the marker itself.
        if kinds and kinds[column].endswith(" Marker") and "Marker" in kinds:
            titles[column] = ""
    return titles


def _points(titles: list[str], stated_unit: float) -> list[TablePoint]:
    split = [_name_and_unit(title) for title in titles]
    found: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for column, (title, _) in enumerate(split):
        for axis in re.finditer("[wxyzWXYZ]", title[:200]):
            found[title[: axis.start()], title[axis.end() :]][axis[0].lower()].append(column)
    places, turns = [], {}
    for (before, after), axes in found.items():
        name = _FILLER.sub("", _POSITION_SYMBOL.sub("", before) + after.lstrip("_. "))
        name = name.strip("_.:-/ #%")
        # What stands before "RASI" in "Anna:RASI" is a name, whatever it sounds like.
        words = _WORD.findall(re.sub(r"^.*:(?=\w\w)", "", before)) + _WORD.findall(after)
        for columns in zip(axes["x"], axes["y"], axes["z"], strict=False):
            unit = split[columns[0]][1]
            is_other = bool(_SYMBOL.search(before)) or any(map(_OTHER_WORD.fullmatch, words))
            if not (_length(unit) or "Position" in words):
                is_other = is_other or any(map(_MAYBE_OTHER_WORD.fullmatch, words))
            if axes["w"] and is_other:
                turns[_SHORT_TURN.sub("", name)] = [axes["w"][0], *columns]
            elif not is_other and (not unit or _length(unit)):
                places.append((list(columns), name, _length(unit) or stated_unit))
    return [TablePoint(name, at, turns.get(name, []), unit) for at, name, unit in sorted(places)]


def _name_and_unit(title: str) -> tuple[str, str]:
    """Split "x [mm]" or "time_ms". What stands in brackets can also be an axis, as in "hand(x)"."""
    found = _UNIT.fullmatch(title[:200])
    if not found or (found[2] or "").lower() in ("x", "y", "z", "w"):
        return re.sub(r"[(\[](\w)[)\]]$", r" \1", title), ""
    return found[1], (found[2] or found[3] or "").strip()


def _length(unit: str) -> float:
    return (metres_per(unit) or 0) if _LENGTH.fullmatch(unit) else 0
