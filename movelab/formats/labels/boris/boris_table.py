"""BORIS's tables: aggregated events, and tabular events with a row for each start and stop.

Their columns vary by version, so they are found by title. Before version 8, a tabular export had
the facts about its observation above the table.
"""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from movelab.formats.labels.boris.boris_events import BorisPlayer, add_segments, boris_event
from movelab.formats.labels.entries import LabelSet, LabelSource
from movelab.formats.labels.import_options import SECONDS, Shape
from movelab.formats.labels.pairing import POINT
from movelab.formats.labels.sheets.grid import Grid
from movelab.formats.labels.sheets.layout import Layout
from movelab.formats.labels.sheets.sheet import Sheet
from movelab.formats.labels.sheets.time_cells import numbers
from movelab.formats.labels.sheets.titles import split_status, title_key

# For each meaning, the pattern of its titles as `title_key` spells them.
_TITLES = {
    "recording": "observationid",
    "source": "source",
    "offset": "timeoffsets",
    "durations": "mediadurations",
    "subject": "subject",
    "label": "behaviou?r",
    "group": "behaviou?ralcategory",
    "status": "status|behaviou?rtype",
    "start": "starts|times?",
    "stop": "stops",
    "video": "mediafile(name|path)?",
    "modifiers": r"modifiers?\d*",
    "note": "comment(start|stop)?",
}
_NO_VALUE = ("", "NA", "Not found")
_PLAYER = re.compile(r"player #\d+: ?", re.IGNORECASE)


def read_boris_table(source: LabelSource, grid: Grid) -> LabelSet | None:
    """Return the events of a table, or None if it does not have BORIS's titles."""
    if (layout := _layout(grid)) is None:
        return None
    sheet = Sheet(source, grid, layout)
    above = {title_key(row[0]): row[1].strip() for row in reversed(grid.above) if len(row) > 1}
    texts = {key: sheet.texts(layout[key]) for key in _TITLES if key not in ("note", "modifiers")}
    names = [name or above.get("observationid", "") for name in texts["recording"]]
    if not layout["recording"]:  # Then only their videos tell observations apart.
        names = [name or media for name, media in zip(names, texts["source"], strict=True)]
    # These hold for a whole observation, also where a cell is empty.
    sources, durations, offsets = (
        {name: cell for name, cell in zip(names, texts[key], strict=True) if cell not in _NO_VALUE}
        for key in ("source", "durations", "offset")
    )
    shifts = {
        name: numbers([offsets.get(name, above.get("timeoffsets")) or "0"])[0]
        for name in set(names)
    }
    notes = [sheet.texts([at], free=True) for at in layout["note"]]
    modifiers = [sheet.texts([at]) for at in layout["modifiers"]]
    pairs = sheet.pairs(layout["start"][0], (layout.ends or layout["start"])[0], unit=SECONDS)
    edges, shown = [], defaultdict[str, dict[str, float]](dict)  # A time at which each video ran.
    for row, (start, stop) in pairs.items():
        name, status = names[row], POINT if layout.ends else split_status(texts["status"][row])[0]
        times = start - shifts[name], stop - shifts[name]
        if math.isnan(shifts[name]) or not status:
            sheet.leave_out(row, f"Its {'time offset' if status else 'status'} cannot be read.")
            continue
        if texts["video"][row] not in _NO_VALUE:
            shown[name].setdefault(texts["video"][row], times[0])
        note = " ".join(dict.fromkeys(one[row] for one in notes if one[row] not in _NO_VALUE))
        words = [texts["subject"][row], texts["label"][row], texts["group"][row], note]
        words += [one[row] for one in modifiers]
        edges.append((status, boris_event(sheet.place(row), name, *times, *words)))
    listed = ";".join(row[1] for row in grid.above if row[1:] and title_key(row[0]) == "player1")
    players = {
        name: _players(sources.get(name, listed), durations.get(name, ""), shown[name])
        for name in shifts
    }
    add_segments(sheet.found, source, edges, players)
    guesses = sheet.found.guesses
    if any(shifts.values()):
        guesses.append("The observations' time offset is taken off.")
    if any(len(some) > 1 for some in players.values()):
        guesses.append("All players are taken to be in step. Only a .boris file has their offsets.")
    if source.options.columns:
        guesses.append("It is from BORIS, so its columns mean what their titles say.")
    return sheet.result()


def _layout(grid: Grid) -> Layout | None:
    keys = list(grid.keys)
    # The user's own variables stand between the frame rate and the subject, and may have any name.
    rates = [at for at, key in enumerate(keys) if key.startswith("fps")]
    subjects = [at for at, key in enumerate(keys) if key == "subject"]
    for at in range(rates[0], subjects[-1]) if rates and subjects else ():
        keys[at] = ""
    layout = Layout(Shape.SEGMENTS if "stops" in keys else Shape.START_STOP)
    for meaning, pattern in _TITLES.items():
        found = [at for at, key in enumerate(keys) if re.fullmatch(pattern, key)]
        layout.columns[meaning] = found if meaning in ("note", "modifiers") else found[-1:]
    if layout.ends:
        is_boris = "starts" in keys and (layout["recording"] or "behaviortype" in keys)
    else:
        said = {cell.upper() for at in layout["status"] for cell in grid.first_cells(at)}
        is_boris = not said.isdisjoint(("START", "STOP", "POINT"))
    return layout if is_boris and layout["label"] and layout["start"] else None


def _players(source: str, durations: str, shown: dict[str, float]) -> list[BorisPlayer]:
    """Return the players that the columns "Source" and "Media duration" list."""
    lengths, players = durations.split("|"), []
    for at, listed in enumerate(source.split("|")):
        videos = [one.strip() for one in _PLAYER.sub("", listed).split(";") if one.strip()]
        player = BorisPlayer(videos, numbers("".join(lengths[at : at + 1]).split(";")))
        if videos or not at:
            players.append(player if videos else _with_videos(player, shown))
    return players


def _with_videos(player: BorisPlayer, shown: dict[str, float]) -> BorisPlayer:
    """Return a player with its videos in order, from a time in each. One without events is ""."""
    videos = sorted(shown, key=shown.__getitem__)
    if len(player.durations) > 1 and shown:
        later_starts, videos = list(accumulate(player.durations[:-1])), [""] * len(player.durations)
        for video, time in shown.items():
            videos[bisect_right(later_starts, time)] = video
    return player._replace(videos=videos)
