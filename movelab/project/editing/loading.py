"""Reading a project file into a `Study`. Only what changed since the last reading is read again."""

import json
import sqlite3
import zlib
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from movelab.project.editing.study import Lane, Study
from movelab.project.storage.records import SQL_NAMES, TABLES, StoredSegment
from movelab.project.storage.stored_suggestions import ROW, StoredSuggestions

_FEW_RECORDINGS = 10


class Reading(NamedTuple):
    """A study, the revision that its lanes are of, and the run of each track's suggestions."""

    study: Study
    lanes_revision: int
    runs: Mapping[int, int]


def read_latest(connection: sqlite3.Connection, known: Reading) -> Reading:
    """Return `read_changes`, in a transaction of its own that lets others write again soon."""
    connection.execute("BEGIN")
    try:
        query = "SELECT count(*) FROM touched WHERE revision > ?"
        if connection.execute(query, [known.lanes_revision]).fetchone()[0] <= _FEW_RECORDINGS:
            return read_changes(connection, known)
        # Nobody can save while the file is being read, and copying is far quicker than reading.
        with closing(sqlite3.connect(":memory:")) as copy:
            connection.backup(copy)
            connection.rollback()
            return read_changes(copy, known)
    finally:
        connection.rollback()


def read_changes(connection: sqlite3.Connection, known: Reading) -> Reading:
    """Return the file's content as it is now. Call this inside a transaction."""
    study = known.study
    (revision,) = connection.execute("SELECT revision FROM counters").fetchone()
    if revision != study.revision:
        query = "SELECT name FROM touched_tables WHERE revision > ?"
        touched = {row[0] for row in connection.execute(query, [study.revision])}
        stale = (touched if study.revision >= 0 else set(TABLES)) - {"segments"}
        tables = {name: _table(connection, study, name) for name in stale}
        study = with_fields(study, revision=revision, lanes=_lanes(connection, known), **tables)
    runs = dict(connection.execute("SELECT track, run FROM suggestions"))
    if runs != known.runs:
        suggestions = {
            track: study.suggestions[track]
            if run == known.runs.get(track)
            else _suggestions(connection, track)
            for track, run in runs.items()
        }
        study = with_fields(study, suggestions=suggestions)
    return Reading(study, revision, runs)


def with_fields(old: Study, **fields: Any) -> Study:
    """Return a study with new fields. Its costly lookups are carried over, not made again."""
    new = replace(old, **fields)
    if "names" in vars(old) and old.recordings is new.recordings:
        vars(new)["names"] = old.names
    same = old.shown_lanes is new.shown_lanes
    if same and old.recordings is new.recordings and old.tracks is new.tracks:
        vars(new).update(_track_facts=old._track_facts, _columns=old._columns)
    if "segment_by_id" in vars(old):
        by_id = old.segment_by_id if same else _updated_ids(old, new)
        vars(new)["segment_by_id"] = by_id
    return new


def _updated_ids(old: Study, new: Study) -> dict[int, StoredSegment]:
    by_id = old.segment_by_id.copy()
    keys = {*old.shown_lanes, *new.shown_lanes}
    changed = [key for key in keys if old.lane(*key) is not new.lane(*key)]
    for key in changed:
        for segment in old.lane(*key):
            del by_id[segment.id]
    for key in changed:
        by_id.update((segment.id, segment) for segment in new.lane(*key))
    return by_id


def _table(connection: sqlite3.Connection, study: Study, table: str) -> Any:
    """A small table by id. It is the object that the study has already, if nothing changed."""
    rows = connection.execute(f"SELECT * FROM {SQL_NAMES[table]} ORDER BY id")
    fresh = {row[0]: TABLES[table]._make(row) for row in rows}
    return known if fresh == (known := getattr(study, table)) else fresh


def _lanes(connection: sqlite3.Connection, known: Reading) -> Mapping[tuple[int, int], Lane]:
    since = [known.lanes_revision]
    touched = "SELECT recording FROM touched WHERE revision > ?"
    if not (stale := {row[0] for row in connection.execute(touched, since)}):
        return known.study.lanes
    lanes = {key: lane for key, lane in known.study.lanes.items() if key[0] not in stale}
    order = "recording, track, start, id"
    query = f"SELECT * FROM spans WHERE recording IN ({touched}) ORDER BY {order}"
    segments = map(StoredSegment._make, connection.execute(query, since).fetchall())
    for key, lane in groupby(segments, attrgetter("recording", "track")):
        lanes[key] = tuple(lane)
    return lanes


def _suggestions(connection: sqlite3.Connection, track: int) -> StoredSuggestions:
    query = "SELECT * FROM suggestions WHERE track = ?"
    _, _, name, rows, parameters, basis, sentence, searched = connection.execute(
        query, [track]
    ).fetchone()
    texts = json.loads(parameters), basis, sentence, dict(json.loads(searched))
    return StoredSuggestions(name, np.frombuffer(zlib.decompress(rows), ROW), *texts)
