"""Loads and runs named SQL statements, which are kept in `.sql` files beside the modules that use them.

Values are always bound. `{name}` in a file stands for other SQL: a file, or a compiled filter.
"""

import re
from collections import namedtuple
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from django.db import connections
from django.db.models.expressions import RawSQL

from memory.db.replica import alias

COMMENT = re.compile(r"^\s*--.*\n", re.MULTILINE)


@cache
def load(module_file: str, name: str) -> str:
    """Returns the statement in `name.sql`, which lies beside the given module."""
    return COMMENT.sub("", Path(module_file).with_name(f"{name}.sql").read_text(encoding="utf-8"))


def run(statements: str, values: Mapping[str, Any]) -> list[Any]:
    """Returns the rows of the last statement, as tuples whose fields are named for their columns.

    Statements sent together share one round trip and one transaction, so `SET LOCAL` holds for
    them and for nothing after, even behind a connection pooler.
    """
    with connections[alias.get()].cursor() as cursor:
        cursor.execute(statements, values)
        while cursor.nextset():
            pass
        if not cursor.description:
            return []
        row = row_type(tuple(column.name for column in cursor.description))
        return list(map(row._make, cursor.fetchall()))


@cache
def row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)


def plan_afresh() -> None:
    """Drops the plans that this connection has kept, before a statement that touches very many rows.

    The check or cascade of a foreign key runs once for each row, and its plan may date from when the
    table was tiny and quickest to read whole.
    """
    run("DISCARD PLANS", {})


def among(keys: Iterable[int]) -> RawSQL:
    """Returns keys for an `__in` filter as one array. The ORM is slow to write out very many values."""
    return RawSQL("SELECT unnest(%s::bigint[])", [list(keys)])
