"""Inserts and updates rows in bulk. The ORM takes longer to build those statements than they take to run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Field, JSONField, Model
from django.db.models.expressions import DatabaseDefault
from pydantic_core import to_json

from memory.db import sql
from memory.db.distributed import is_distributed, on_every_node

NEW_KEYS = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
# The keys come twice, so that the planner knows how few rows there are to find.
UPDATE = """
UPDATE {table} SET {changes} FROM json_populate_recordset(NULL::{table}, %s) given
WHERE same_bank({table}.bank_id, %s) AND {table}.id = given.id AND {table}.id = ANY(%s::bigint[])
"""
FEW_ROWS = 4  # so few take one statement, and COPY takes three round trips


def bulk_insert(rows: Sequence[Model], with_keys: bool = True) -> None:
    """Does what `bulk_create` does, for rows of one model that leave the same fields to the database."""
    if not rows:
        return
    meta, is_few = rows[0]._meta, len(rows) <= FEW_ROWS
    with connection.cursor() as cursor:
        if rows[0].pk is None and with_keys and not is_few:
            cursor.execute(NEW_KEYS, [meta.db_table, len(rows)])
            set_keys(rows, cursor.fetchall())
        given = [field for field in meta.concrete_fields if is_given(rows[0], field)]
        target = f"{meta.db_table} ({columns_of(given)})"
        if is_few:
            places = places_for([given] * len(rows))
            statement = f"INSERT INTO {target} VALUES {places} RETURNING {columns_of([meta.pk])}"
            cursor.execute(statement, [value for values in values_of(rows, given) for value in values])
            set_keys(rows, cursor.fetchall())
        else:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as stream:
                for values in values_of(rows, given):
                    stream.write_row(values)
    for row in rows:
        row._state.adding = False


def insert_selected(
    target: str,
    select: str,
    values: Mapping[str, Any],
    settings: Mapping[str, object] | None = None,
    run: Callable[..., list[Any]] = sql.run,
) -> None:
    """Runs `INSERT INTO target select`, for a few rows of one bank.

    Citus routes no SELECT that also numbers new rows, so there it is two statements.
    """
    if not is_distributed():
        run(f"INSERT INTO {target} {select}", values, settings)
        return
    with on_every_node(settings or {}), connection.cursor() as cursor:
        if rows := run(select, values):
            cursor.execute(
                f"INSERT INTO {target} VALUES {places_for(rows)}", [one for row in rows for one in row]
            )


def places_for(rows: Sequence[Sequence[Any]]) -> str:
    return ", ".join([f"({', '.join(['%s'] * len(rows[0]))})"] * len(rows))


def bulk_update(bank: int, rows: Sequence[Model], names: Sequence[str]) -> None:
    """Does what the ORM's `bulk_update` does, for rows of one model and bank whose values are all plain."""
    if not rows:
        return
    meta = rows[0]._meta
    fields: list[Any] = [meta.get_field(name) for name in names]
    changes = [{field.column: getattr(row, field.attname) for field in (meta.pk, *fields)} for row in rows]
    statement = UPDATE.format(
        table=meta.db_table,
        changes=", ".join(f'"{field.column}" = given."{field.column}"' for field in fields),
    )
    with connection.cursor() as cursor:
        cursor.execute(statement, [to_json(changes).decode(), bank, [row.pk for row in rows]])


def is_given(row: Model, field: Field) -> bool:
    value = getattr(row, field.attname)
    return not isinstance(value, DatabaseDefault) and not (field.primary_key and value is None)


def columns_of(fields: Sequence[Any]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def values_of(rows: Sequence[Model], fields: Sequence[Field]) -> Iterator[list[Any]]:
    columns = [(field.attname, isinstance(field, JSONField)) for field in fields]
    for row in rows:
        values = ((getattr(row, name), is_json) for name, is_json in columns)
        yield [json.dumps(value) if is_json and value is not None else value for value, is_json in values]


def set_keys(rows: Sequence[Model], keys: Sequence[tuple[int]]) -> None:
    for row, (key,) in zip(rows, keys, strict=True):
        row.pk = key
