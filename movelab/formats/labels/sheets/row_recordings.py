"""Which recording each row of a table belongs to.

People name it in a column, in a heading above its rows, or by the name of the sheet or the file.
The person and the session can stand in the same places.
"""

import re
from functools import cache
from itertools import chain, product, starmap
from typing import NamedTuple

from movelab.core.person_ids import LAST_CLEAR_RANK, find_person_id
from movelab.formats.labels.entries import Medium, RecordingHint
from movelab.formats.labels.file_names import medium_names, with_person
from movelab.formats.labels.sheets.column_kinds import holds_times
from movelab.formats.labels.sheets.grid import filled_on
from movelab.formats.labels.sheets.sheet import NO_VALUE, Sheet
from movelab.formats.labels.sheets.time_cells import looks_like_time
from movelab.formats.labels.sheets.titles import text_meaning, time_title

# "Trial: take1", "# file = take1" and "Recording take1".
_KEY_AND_VALUE = re.compile(r"([^\W\d_][^:=]*?)\s*[:=]\s*(.+)|([^\W\d_]+)\s+(.+)")
_WHOLE = re.compile(r"(?<=\d)\.0$")  # pandas writes 2.0 in a column of numbers with empty cells.
# The titles of columns that tell recordings of one name apart.
_PLACE_TITLE = re.compile(
    "(session|visit|day|timepoint|condition|group|cohort|site|folder|gruppe|sitzung|bedingung)"
    "(id|name|)|name"
)


class _Heading(NamedTuple):
    """The filled cells of a row without times, and whom and what they name, or ""."""

    cells: list[str]
    person: str
    recording: str
    is_known: bool


def recording_hints(sheet: Sheet) -> list[RecordingHint]:
    """Return each row's recording, and leave out the rows that are headings."""
    source, grid, layout = sheet.source, sheet.grid, sheet.layout
    columns = layout["recording"] or layout["trial"]
    title = grid.titles[columns[0]] if columns else ""
    names, people, headings = _from_headings(sheet, any(map(grid.is_filled, columns)))
    names = [a or b for a, b in zip(sheet.texts(columns), names, strict=True)]
    if columns[1:]:  # Each part of the name may be written only when it changes.
        parts = zip(*(filled_on(sheet.texts([at])) for at in columns), strict=True)
        names = [" ".join(filter(None, cells)) for cells in parts]
    people = [a or b for a, b in zip(sheet.texts(layout["subject"]), people, strict=True)]
    names, people = filled_on(names), people if layout.is_export else filled_on(people)
    several_people, places = len(set(people)) > 1, _places(sheet, filled_on(headings))

    @cache
    def hint(name: str, person: str, places: tuple[str, ...], fps: float) -> RecordingHint:
        name = name if source.is_recording(name) else _WHOLE.sub("", name)
        person = _WHOLE.sub("", person)
        names, media = grid.names, tuple[Medium, ...]()
        if name and sheet.found.times.on_video:
            names, media = (name, *medium_names(name)), (Medium(name),)
        elif name:  # Person P01 and trial 2 may be the file P01_2 or P01_trial2.
            names = (name, f"{title} {name}") if name.isdecimal() else (name,)
            owners = (person,) if person else grid.names
            names += tuple(chain(*starmap(with_person, product(owners, names))))
        elif several_people:  # There may be one recording of each person.
            names += with_person(person, "")
        return RecordingHint(names, person, media, places=places, fps=fps)

    hints = list(map(hint, names, people, places, sheet.rates))
    # A column "Trial" may only count the repetitions within the file's one recording.
    counts = layout["trial"] and "".join(set(names)).isdecimal()
    others = (source.is_recording(name) for one in set(hints) for name in one.names[1:])
    if counts and any(map(source.is_recording, grid.names)) and not any(others):
        sheet.found.guesses.append(f"“{title}” counts repetitions, and names no recording.")
        return list(map(hint, [""] * len(names), people, places, sheet.rates))
    return hints


def _read_heading(sheet: Sheet, row: list[str], person: str) -> _Heading:
    """Return what a row without times names. `person` is the last one that was named."""
    cells = [one for cell in row if (one := cell.strip().lstrip("# "))] or [""]
    key, value = (*cells, "")[:2]
    if (parts := _KEY_AND_VALUE.fullmatch(key[:400])) and (parts[1] or not value):
        key, value = parts[1] or "", parts[2] or parts[4]
    meaning = "" if cells[2:] else text_meaning(key)
    ids = (found for found in map(_id_in, cells) if found and not cells[2:])
    named = value if meaning == "subject" else next(ids, "")
    for text in filter(None, (cells[0], value)):
        if any(map(sheet.source.is_recording, (text, *with_person(named or person, text)))):
            return _Heading(cells, named, text, is_known=True)
    return _Heading(cells, named, value * (meaning in ("recording", "trial")), is_known=False)


def _from_headings(sheet: Sheet, has_column: bool) -> tuple[list[str], ...]:
    """Return the recording, the person and the other short text that each row has as a heading."""
    grid, count = sheet.grid, len(sheet.grid.rows)
    names, people, places = ([""] * (count + 1) for _ in range(3))  # The first is for the top.
    # A name may also stand in the header, over the labels.
    corner = [[one] for one in grid.titles[:1] if not (text_meaning(one) or time_title(one))]
    rows = [(-1, cells) for cells in (*grid.above, *corner)]
    rows += [(row, grid.rows[row][1]) for row in _timeless(sheet)]
    headings, person = [], ""
    for row, cells in rows:
        headings.append((row, _read_heading(sheet, cells, person)))
        person = headings[-1][1].person or person
    are_names = not has_column and any(one.recording for _, one in headings)
    labels = [grid.column(at) for at in sheet.layout["label"] if at and has_column]
    for row, (cells, person, name, _) in sorted(headings, key=lambda one: one[1].is_known):
        if row >= 0:
            is_unfinished = cells[1:] and not (person or name or are_names)
            if is_unfinished or any(column[row].strip() for column in labels):
                continue
            sheet.left_out.add(row)
            if not (person or name):  # Among names, it is that of a recording which is absent.
                name = cells[0] * are_names
                sheet.found.guesses.append(f"The row “{cells[0][:40]}” is taken as a heading.")
        names[row + 1], people[row + 1] = name or names[row + 1], person or people[row + 1]
        if not (person or name or cells[1:]) and len(cells[0].split()) <= 2:
            places[row + 1] = cells[0]
    return tuple([one[1] or one[0], *one[2:]] if count else [] for one in (names, people, places))


def _timeless(sheet: Sheet) -> list[int]:
    """Return the rows that have neither a number nor a word such as NaN in any column of times."""
    found = list(range(len(sheet.grid.rows))) if sheet.layout["start"] else []
    missing = NO_VALUE - {""}
    for cells in map(sheet.grid.column, sheet.layout["start"] + sheet.layout.ends):
        found = [at for at in found if not looks_like_time(cells[at])]
        found = [at for at in found if cells[at].lower() not in missing]
    return found


def _places(sheet: Sheet, headings: list[str]) -> list[tuple[str, ...]]:
    """Return for each row the other texts that may name its person or its session."""
    grid, layout = sheet.grid, sheet.layout
    used, meanings = (layout["recording"] or layout["trial"]) + layout["label"], layout.meanings()
    columns = [
        filled_on([cell.strip() for cell in grid.column(at)])
        for at, key in enumerate(grid.keys)
        if (at not in used and _PLACE_TITLE.fullmatch(key))
        or (at not in meanings and key in ("id", "time") and not holds_times(grid, at))
        or (at not in meanings and any(map(_id_in, grid.first_cells(at))))
    ]
    columns += [one for one in (headings, [grid.sheet] * len(headings)) if any(one)]
    return list(zip(*columns, strict=True)) or [()] * len(headings)


def _id_in(cell: str) -> str:
    """Return the id in a cell that holds only "P01" or "Subject P01", or else ""."""
    text = re.sub(r"(?i)^(subject|participant) (?=\D)", "", cell)
    found = find_person_id(text)
    return text if found and found.text == text and found.rank <= LAST_CLEAR_RANK else ""
