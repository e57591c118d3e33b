"""Reading and writing a project file. Any number of stores, in any process, can share one."""

import json
import sqlite3
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from movelab.core import ProjectError
from movelab.core.garbage import collection_paused
from movelab.project.editing.draft import Draft
from movelab.project.editing.lanes import NEW
from movelab.project.editing.loading import Reading, read_changes, read_latest, with_fields
from movelab.project.editing.study import Study
from movelab.project.storage import history
from movelab.project.storage.annotator import saved_annotator
from movelab.project.storage.database import WAIT_SECONDS, connect, explained, write_copy
from movelab.project.storage.migrations import migrate
from movelab.project.storage.records import SQL_NAMES, Change, StoredSegment
from movelab.project.storage.schema import FORMAT_1
from movelab.project.storage.stored_suggestions import StoredFinder, StoredSuggestions

FIRST_TRACK = "main"


class Logged(NamedTuple):
    """An entry of the undo log."""

    id: int
    title: str
    bytes: int


class Step(NamedTuple):
    """An edit that was undone or redone, with its changes as they were just applied."""

    title: str
    changes: list[Change]


def create(path: Path) -> None:
    """Write a new project file with one empty track."""
    draft = Draft(Study(path), next_id=1)
    draft.track_named(FIRST_TRACK)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(FORMAT_1)
        migrate(connection)
        with connection:
            _write(connection, draft.changes())
            connection.execute("UPDATE counters SET next_id = ?", [draft.next_id])
        write_copy(connection, path)


class Store:
    """An open project file.

    Edits are saved under `annotator`'s name, or else under the name that the user has saved. Open
    someone else's project `read_only`, so that not even a migration changes it. What another store
    has `known` is not read again.
    """

    def __init__(
        self,
        path: Path,
        read_only: bool = False,
        annotator: str | None = None,
        known: Reading | None = None,
    ) -> None:
        self.path = path
        self.annotator = annotator
        self.connection = connect(path, read_only)
        self._reading = known or Reading(Study(path), -1, {})
        self._read_ahead: Reading | None = None
        self._one_reader = threading.Lock()
        self._own_steps: list[int | None] = []
        try:
            self.refresh()
        except BaseException:
            self.close()  # Windows could not put a backup in the place of an open file.
            raise

    @property
    def study(self) -> Study:
        """The content as of the last edit or `refresh`."""
        return self._reading.study

    def close(self) -> None:
        """Close the file."""
        self.connection.close()

    def refresh(self) -> Study:
        """Return the study, with what other programs wrote. It is the same object if none did."""
        with explained(self.path):
            self._reading = read_latest(self.connection, self._known())
        return self.study

    def read_ahead(self) -> None:
        """Read what other programs wrote, so that the next `refresh` is quick.

        Only this method and `apply_in_thread` may be called from any thread.
        """
        if not self.path.is_file():  # Connecting would make an empty file.
            return
        # One thread at a time, or two would read the same large edit. If the file is locked or
        # damaged, `refresh` finds that too, and names the cause.
        with (
            self._one_reader,
            suppress(Exception),
            closing(sqlite3.connect(self.path, WAIT_SECONDS)) as own,
        ):
            known = self._newer(self._read_ahead)
            ahead = read_latest(own, known)
            ahead.study.prepare_lookups()
            if ahead.study is not known.study:
                self._read_ahead = ahead

    def peek(self) -> Study:
        """Like `refresh`, but never waits: while the file is locked, the study stays as it was."""
        self.connection.execute("PRAGMA busy_timeout = 0")
        try:
            with suppress(ProjectError):
                self.refresh()
        finally:
            self.connection.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
        return self.study

    @contextmanager
    def edit(self, title: str) -> Iterator[Draft]:
        """One transaction and one undo step. It is on the disk when the block ends."""
        with self._transaction(), collection_paused():
            self._reading = read_changes(self.connection, self._known())
            annotator = self.annotator or saved_annotator() or None
            draft = Draft(self.study, self._value("SELECT next_id FROM counters"), annotator)
            yield draft
            if changes := draft.changes():
                _write(self.connection, changes)
                packed = history.pack(changes)
                self.connection.execute("UPDATE counters SET next_id = ?", [draft.next_id])
                self.connection.execute("DELETE FROM history WHERE undone = 1")
                insert = "INSERT INTO history VALUES (NULL, ?, 0, ?)"
                self._own_steps.append(self.connection.execute(insert, [title, packed]).lastrowid)
        if changes:
            # Reading an hour's segments back would take longer than writing the edit did.
            lanes = {key: lane for key, lane in draft.lanes.items() if lane}
            study, revision, runs = self._reading
            self._reading = Reading(with_fields(study, lanes=lanes), revision + 1, runs)
        self.refresh()

    @contextmanager
    def one_step(self, title: str | None = None) -> Iterator[None]:
        """Join the edits of this block into one undo step, with this title or the first one's.

        If the block raises, they are taken back. Each is still saved on its own, so they stay as
        they are if another program edited in between.
        """
        before = len(self._own_steps)
        try:
            yield
        except BaseException:
            with suppress(ProjectError):
                self._join_steps(before, None, keep=False)
            raise
        if len(self._own_steps) > before + 1:
            self._join_steps(before, title, keep=True)

    def _join_steps(self, first: int, title: str | None, keep: bool) -> None:
        if not (own := self._own_steps[first:]):
            return
        with self._transaction():
            query = "SELECT id, title, changes FROM history WHERE id >= ? AND NOT undone"
            steps = sorted(self.connection.execute(query, own[:1]))
            if [step[0] for step in steps] != own:
                return
            changes = history.joined(history.unpack(step[2]) for step in steps)
            self.connection.execute("DELETE FROM history WHERE id >= ?", own[:1])
            if keep:
                row = own[0], title or steps[0][1], history.pack(changes)
                self.connection.execute("INSERT INTO history VALUES (?, ?, 0, ?)", row)
            else:
                _write(self.connection, history.backwards(changes))
        del self._own_steps[first + keep :]
        self.refresh()

    def undo(self) -> Step | None:
        """Take back the last edit and return it, or None if there is none."""
        return self._undo_or_redo(back=True)

    def redo(self) -> Step | None:
        """Repeat the edit that was last undone and return it, or None if there is none."""
        return self._undo_or_redo(back=False)

    def apply_in_thread(self, step: Logged, back: bool) -> Step:
        """Undo (`back`) or redo a large step, unless another one has become the next meanwhile.

        The result has only the first change to each recording's segments.
        """
        with self._one_reader, closing(Store(self.path, known=self._reading)) as own:
            done = own._undo_or_redo(back, step)
            assert done is not None
            own.study.prepare_lookups()
            self._read_ahead = own._reading
        first: dict[object, Change] = {}
        for change in done.changes:
            row = change.after or change.before
            first.setdefault(row.recording if isinstance(row, StoredSegment) else row, change)
        return Step(done.title, list(first.values()))

    def next_step(self, back: bool) -> Logged | None:
        """Return the step that undo (`back`) or redo would apply, or None."""
        query = "SELECT id, title, length(changes) FROM history WHERE undone = ? ORDER BY id"
        with explained(self.path):
            rows = self.connection.execute(f"{query} {'DESC' * back} LIMIT 1", [not back])
            return next(map(Logged._make, rows.fetchall()), None)

    def save_suggestions(
        self, track: int, made: StoredSuggestions, finder: StoredFinder | None = None
    ) -> None:
        """Replace a track's suggestions, and its trained finder if one is given.

        Finds whose id is `NEW` get one.
        """
        rows = made.rows.copy()
        new = np.flatnonzero(rows["segment"] == NEW)
        if len(new):
            with self._transaction():
                rows["segment"][new] = self._value("SELECT next_id FROM counters") + np.arange(
                    len(new)
                )
                self.connection.execute("UPDATE counters SET next_id = next_id + ?", [len(new)])
        packed = zlib.compress(rows.data, 1)  # Outside the transaction, which edits must wait for.
        with self._transaction():
            run = self._value("SELECT coalesce(max(run), 0) + 1 FROM suggestions")
            row = track, run, made.classifier, packed, json.dumps(made.parameters)
            texts = made.basis, made.sentence, json.dumps(list(made.searched.items()))
            self.connection.execute(f"REPLACE INTO suggestions VALUES ({'?, ' * 7}?)", row + texts)
            if finder is not None:
                values = track, json.dumps(finder.labels), zlib.compress(finder.arrays, 0)
                self.connection.execute("REPLACE INTO finders VALUES (?, ?, ?)", values)
        study, revision, runs = self._reading
        saved = {**study.suggestions, track: replace(made, rows=rows)}
        self._reading = Reading(
            with_fields(study, suggestions=saved), revision, {**runs, track: run}
        )
        self.refresh()

    def finder(self, track: int) -> StoredFinder | None:
        """Return the finder that was last trained on a track, or None."""
        with explained(self.path):
            query = "SELECT labels, arrays FROM finders WHERE track = ?"
            row = self.connection.execute(query, [track]).fetchone()
            return StoredFinder(json.loads(row[0]), zlib.decompress(row[1])) if row else None

    def preference(self, name: str, default: Any = None) -> Any:
        """Return a value that is remembered for this project, outside undo."""
        with explained(self.path):
            query = "SELECT value FROM preferences WHERE name = ?"
            row = self.connection.execute(query, [name]).fetchone()
        return json.loads(row[0]) if row else default

    def has_preference(self, name: str) -> bool:
        """Whether a value of that name is remembered. This does not read the value."""
        with explained(self.path):
            return bool(self._value("SELECT count(*) FROM preferences WHERE name = ?", name))

    def set_preference(self, name: str, value: Any) -> None:
        """Remember a value for this project. JSON must be able to hold it."""
        if value != self.preference(name):
            with self._transaction():
                row = name, json.dumps(value)
                self.connection.execute("REPLACE INTO preferences VALUES (?, ?)", row)

    def _undo_or_redo(self, back: bool, expected: Logged | None = None) -> Step | None:
        with self._transaction():
            step = self.next_step(back)
            if expected not in (None, step):
                raise ProjectError("Another edit came first, so nothing was undone or redone.")
            if step is None:
                return None
            key, title, _ = step
            packed = self._value("SELECT changes FROM history WHERE id = ?", key)
            changes = history.unpack(packed)
            changes = history.backwards(changes) if back else changes
            _write(self.connection, changes)
            self.connection.execute("UPDATE history SET undone = ? WHERE id = ?", [back, key])
        self.refresh()
        return Step(title, changes)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with explained(self.path):
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.connection.commit()
            finally:
                self.connection.rollback()

    def _value(self, query: str, *values: object) -> Any:
        return self.connection.execute(query, values).fetchone()[0]

    def _known(self) -> Reading:
        """Return the latest reading, which may be that of `read_ahead`."""
        ahead, self._read_ahead = self._read_ahead, None
        return self._newer(ahead)

    def _newer(self, ahead: Reading | None) -> Reading:
        if ahead is not None and ahead.lanes_revision >= self._reading.lanes_revision:
            return ahead
        return self._reading


def _write(connection: sqlite3.Connection, changes: Sequence[Change]) -> None:
    gone, rows, touched = defaultdict(list), defaultdict(list), set()
    for table, before, after in changes:
        if after is not None:
            rows[table].append(after)
        elif before is not None:
            gone[table].append((before.id,))
        if isinstance(segment := after or before, StoredSegment):
            touched.add((segment.recording,))
    for table, ids in gone.items():
        connection.executemany(f"DELETE FROM {SQL_NAMES[table]} WHERE id = ?", ids)
    for table, values in rows.items():
        # sqlite3 takes ten times as long for a None or a bool as for an int.
        columns = list(zip(*values, strict=True))
        empty = [column.count(None) == len(column) for column in columns]
        places = ", ".join("NULL" if is_empty else "?" for is_empty in empty)
        filled = (
            [*map(int, column)] if bool in set(map(type, column)) else column
            for column, is_empty in zip(columns, empty, strict=True)
            if not is_empty
        )
        query = f"REPLACE INTO {SQL_NAMES[table]} VALUES ({places})"
        connection.executemany(query, zip(*filled, strict=True))
    connection.execute("UPDATE counters SET revision = revision + 1")
    connection.executemany("REPLACE INTO touched SELECT ?, revision FROM counters", touched)
    tables = [(table,) for table in {*gone, *rows}]
    connection.executemany("REPLACE INTO touched_tables SELECT ?, revision FROM counters", tables)
