"""Reads a scope's memories into arrays, and reads what has changed in a bank."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from memory.db import prepared, sql
from memory.models.managers import BY_INDEX
from memory.scope import EVERYTHING, SMALL_SCOPE, Scope
from memory.understanding.traits import LASTING
from recall.index.columns import FIELDS, Columns
from recall.index.postings import Column, Postings

ROWS_PER_STATEMENT = 3000  # so that a large load never keeps other threads waiting for long
SETTINGS = BY_INDEX | {"jit": "off"}
# Where other banks have untagged rows, the planner expects them here too, and would walk the whole bank.
BY_TAGS = {"enable_indexscan": "off", "cpu_tuple_cost": "1"}
IN_SCOPE = "SELECT array_agg(id) FROM (SELECT id FROM memory_units WHERE {scope} LIMIT %(most)s) units"
CHANGES = """
SELECT last_change, last_change_at, last_removal, embedding_model, CASE WHEN last_change > %(known)s THEN (
    SELECT json_agg(unit_ids) FILTER (WHERE number > %(known)s) FROM index_changes
    WHERE bank_id = %(bank)s AND number >= %(known)s
    HAVING bool_or(number = %(known)s AND noted_at = %(known_at)s::timestamptz)
) END
FROM banks WHERE id = %(bank)s
"""


class Version(NamedTuple):
    """Of a bank's memories. The time tells apart two histories that a failover or a restore has left."""

    number: int = 2**62
    noted_at: datetime | None = None
    last_removal: int = 0
    embedding_model: str = ""


def changes_since(bank: int, known: Version) -> tuple[Version, Column | None]:
    """Returns the bank's version, and what changed since the known one, or None if anything may have."""
    rows = prepared.run(CHANGES, {"bank": bank, "known": known.number, "known_at": known.noted_at})
    if not rows:
        return Version(number=-1), None
    version, changes = Version(*rows[0][:-1]), rows[0][-1]
    if version == known:
        return version, np.empty(0, np.int64)
    if not changes or None in changes or version.embedding_model != known.embedding_model:
        return version, None
    return version, np.unique(np.array([unit for units in changes for unit in units], np.int64))


def units_in(scope: Scope, most: int) -> Column | None:
    """Returns the keys of the scope's memories, in order, or None if there are more than this."""
    condition, values = scope.sql()
    values |= {"bank": scope.bank.pk, "most": most + 1}
    is_small = scope.bank.unit_count <= SMALL_SCOPE  # otherwise the filter's values choose the index
    settings = SETTINGS if is_small or scope.tags == EVERYTHING else SETTINGS | BY_TAGS
    [(units,)] = prepared.run(IN_SCOPE.format(scope=condition), values, settings, is_small)
    return np.sort(np.array(units or (), np.int64)) if len(units or ()) <= most else None


def load_columns(scope: Scope, units: Column) -> Columns:
    """Returns those of these memories that are in the scope. The keys must be in order."""
    condition, values = scope.sql()
    statement, columns = sql.load(__file__, "columns").format(scope=condition, lasting=LASTING), NOTHING
    for start in range(0, len(units), ROWS_PER_STATEMENT):
        values |= {"bank": scope.bank.pk, "units": units[start : start + ROWS_PER_STATEMENT].tolist()}
        [row] = prepared.run(statement, values, SETTINGS)
        columns = columns.joined(columns_from(row._asdict()))
    return columns


def columns_from(row: dict[str, Any]) -> Columns:
    def column(name: str, kind: Any = np.int64) -> Column:
        values: Sequence[Any] = row.get(name) or ()
        return np.fromiter(values, kind, len(values))

    fields = {name: column(name, kind) for name, kind in FIELDS.items()}
    # pgvector sends each vector after two numbers of the same size as its own.
    has_vector, halves = fields["has_vector"], np.frombuffer(row.get("vectors") or b"", ">f2")
    given = halves.reshape(has_vector.sum(), -1)[:, 2:] if len(halves) else np.zeros((0, 0))
    vectors = np.zeros((len(has_vector), given.shape[1]), np.float32)
    vectors[has_vector] = given
    return Columns(
        fields,
        vectors,
        Postings.of(row.get("terms") or ()),
        {"unit": column("mentioning"), "entity": column("entities"), "name": column("names", object)},
        {"unit": column("effects"), "other": column("causes"), "weight": column("weights", float)},
    )


NOTHING = columns_from({})
