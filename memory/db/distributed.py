"""Tells a database that `backstory distribute` has spread over Citus from a plain one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from django.db import connections, transaction

from memory.db.replica import alias

# Only a distributed database has this table. One may have the extension and be plain all the same.
IS_DISTRIBUTED = "SELECT to_regclass('bank_names') IS NOT NULL"

known: WeakKeyDictionary[psycopg.Connection, bool] = WeakKeyDictionary()


def note_kind(connection: Any, **signal: Any) -> None:
    """Asks each new connection once. Django calls this whenever it opens one or takes one from the pool."""
    raw = connection.connection
    if raw not in known:
        with connection.wrap_database_errors:
            [(known[raw],)] = raw.execute(IS_DISTRIBUTED)
    # There a primary key includes the bank, so `GROUP BY id` does not cover a row's other columns.
    connection.features.allows_group_by_selected_pks = not known[raw]


def is_distributed() -> bool:
    database = connections[alias.get()]
    database.ensure_connection()
    return known[database.connection]


def set_local(settings: Mapping[str, object]) -> list[str]:
    return [f"SET LOCAL {name} = '{value}';" for name, value in settings.items()]


@contextmanager
def on_every_node(settings: Mapping[str, object]) -> Iterator[None]:
    """Runs the block in a transaction that has these settings.

    Citus passes one on to the workers only as a `SET LOCAL` that is sent by itself.
    """
    with transaction.atomic(alias.get(), savepoint=False), connections[alias.get()].cursor() as cursor:
        for statement in set_local(settings):
            cursor.execute(statement)
        yield
