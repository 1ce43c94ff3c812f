"""Loads and runs named SQL statements, which are kept in `.sql` files beside the modules that use them.

Values are always bound. `{name}` in a file stands for other SQL: a file, or a compiled filter.
"""

import json
import re
from collections import namedtuple
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from django.db import connections
from django.db.models import JSONField, Model
from django.db.models.expressions import RawSQL

from memory.db.distributed import is_distributed, on_every_node, set_local
from memory.db.replica import alias
from memory.tuples import named

COMMENT = re.compile(r"^\s*--.*\n", re.MULTILINE)
UNFLUSHED = {"synchronous_commit": "off"}  # for a note that is not worth waiting for the disk

Instance = TypeVar("Instance", bound=Model)


@cache
def load(module_file: str, name: str) -> str:
    """Returns the statement in `name.sql`, which lies beside the given module."""
    return COMMENT.sub("", Path(module_file).with_name(f"{name}.sql").read_text(encoding="utf-8"))


def run(
    statements: str, values: Mapping[str, Any], settings: Mapping[str, object] | None = None
) -> list[Any]:
    """Returns the rows of the last statement, as tuples whose fields are named for their columns.

    Statements sent together share one round trip and one transaction, so the settings hold for
    them and for nothing after that transaction, even behind a connection pooler.
    """
    if settings and is_distributed():
        with on_every_node(settings):
            return run(statements, values)
    with connections[alias.get()].cursor() as cursor:
        cursor.execute("\n".join([*set_local(settings or {}), statements]), values)
        while cursor.nextset():
            pass
        return rows_of(cursor.cursor)


def rows_of(cursor: Any) -> list[Any]:
    """Returns the rows of a psycopg cursor. Its `description` is slow to make, so it is not asked for."""
    if not (result := cursor.pgresult) or not result.nfields:
        return []
    return named(row_type(tuple(map(result.fname, range(result.nfields)))), cursor.fetchall())


@cache
def row_type(columns: tuple[bytes, ...]) -> Any:
    return namedtuple("Row", [name.decode() for name in columns], rename=True)


def plan_afresh() -> None:
    """Drops the plans that this connection has kept, before a statement that touches very many rows.

    The check or cascade of a foreign key runs once for each row, and its plan may date from when the
    table was tiny and quickest to read whole.
    """
    run("DISCARD PLANS", {})


def among(keys: Iterable[int]) -> RawSQL | list[int]:
    """Returns keys for an `__in` filter as one array. The ORM is slow to write out very many values.

    With no keys, the ORM sees that nothing matches, and sends no statement.
    """
    return RawSQL("SELECT unnest(%s::bigint[])", [listed]) if (listed := list(keys)) else []


def instances(model: type[Instance], statement: str, values: Mapping[str, Any]) -> list[Instance]:
    """Returns the model's rows from a statement, in which `{columns}` stands for all of its columns.

    This is for the few queries that every request makes. It takes a third of the time that the ORM does.
    """
    names, columns, json_names = shape_of(model)
    found = [model.from_db(alias.get(), names, row) for row in run(statement.format(columns=columns), values)]
    for row, name in product(found, json_names):
        setattr(row, name, json.loads(getattr(row, name) or "null"))
    return found


@cache
def shape_of(model: type[Model]) -> tuple[list[str], str, list[str]]:
    fields = model._meta.concrete_fields
    json_names = [field.attname for field in fields if isinstance(field, JSONField)]
    return [field.attname for field in fields], ", ".join(f'"{field.column}"' for field in fields), json_names
