"""An undo step as the bytes that the `history` table stores: compressed JSON.

Each step names its tables' columns. So it can still be read after a table has got a new column,
which then takes its default.
"""

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from movelab.project.storage.records import TABLES, Change, Record

_BATCH = 1000


def pack(changes: Sequence[Change]) -> bytes:
    """Return the bytes to store for one undo step."""
    columns = {table: TABLES[table]._fields for table in {change.table for change in changes}}
    # In batches, since no other thread can run during one call, and the window's must.
    dumps = partial(json.dumps, check_circular=False, separators=(",", ":"))
    parts = (dumps(changes[at : at + _BATCH])[1:-1] for at in range(0, len(changes), _BATCH))
    text = f'{{"columns":{dumps(columns)},"changes":[{",".join(parts)}]}}'
    return zlib.compress(text.encode(), 1)


def unpack(packed: bytes) -> list[Change]:
    """Return the changes of a stored undo step, as rows of today's tables."""
    # Each call of a Python function lets other threads run, and each segment has a float.
    step = json.loads(zlib.decompress(packed), parse_float=lambda text: float(text))
    row = {table: _row_reader(table, columns) for table, columns in step["columns"].items()}
    changes: list[Any] = step["changes"]
    for at, (table, before, after) in enumerate(changes):  # In place, which halves the memory.
        changes[at] = Change(table, before and row[table](before), after and row[table](after))
    return changes


def backwards(changes: Sequence[Change]) -> list[Change]:
    """Return the changes that undo these."""
    return [Change(table, after, before) for table, before, after in changes]


def joined(steps: Iterable[Sequence[Change]]) -> list[Change]:
    """Return the changes of several steps in a row as those of one step."""
    rows: dict[tuple[str, int], Change] = {}
    for table, before, after in chain.from_iterable(steps):
        if (row := before or after) is not None:
            first = rows.get((table, row.id))
            rows[table, row.id] = Change(table, first.before if first else before, after)
    return [change for change in rows.values() if change.before != change.after]


def _row_reader(table: str, columns: list[str]) -> Callable[[list[Any]], Record]:
    record = TABLES[table]
    if tuple(columns) == record._fields:
        return record._make
    return lambda values: record(**dict(zip(columns, values, strict=True)))
