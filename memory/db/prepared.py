"""Runs the statements of a hot path with plans that the connection keeps, and reads their rows as binary.

Planning a recall's statements takes half as long as running them. A kept plan does not depend on the values,
so it suits only a statement that leaves the planner no choice by them.
"""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from django.db import connections
from psycopg.types.json import set_json_loads
from psycopg.types.numeric import Int4, Int8
from pydantic_core import from_json

from memory.db.distributed import is_distributed, on_every_node
from memory.db.replica import alias
from memory.db.sql import rows_of

NAMED_VALUE = re.compile(r"%\((\w+)\)s")
PLANS_KEPT = 40  # by each connection; one takes up to a few megabytes

direct: WeakKeyDictionary[psycopg.Connection, bool] = WeakKeyDictionary()
set_json_loads(from_json)


def run(
    statement: str,
    values: Mapping[str, Any],
    settings: Mapping[str, object] | None = None,
    keep_plan: bool = True,
) -> list[Any]:
    """Returns the rows of one statement, as `sql.run` does. The settings hold until its transaction ends."""
    connections[alias.get()].close_if_health_check_failed()
    if is_distributed():
        return run_distributed(statement, values, settings or {}, keep_plan)
    return run_here(statement, values, settings, keep_plan)


def run_distributed(
    statement: str, values: Mapping[str, Any], settings: Mapping[str, object], keep_plan: bool
) -> list[Any]:
    """Spells out the bank, so that the coordinator can keep a plan that routes. A worker keeps none."""
    for name, value in values.items():
        if type(value) in (int, Int4, Int8) and value == values["bank"]:  # a filter names it otherwise
            statement = statement.replace(f"%({name})s", f"({int(value)})::bigint")
    # Alone, this setting only guards a kept plan, so it is not worth a transaction on the worker.
    if settings.keys() <= {"enable_seqscan"}:
        return run_here(statement, values, None, keep_plan)
    wanted = {**settings, "plan_cache_mode": "force_generic_plan"} if keep_plan else settings
    with on_every_node(wanted):
        return run_here(statement, values, None, keep_plan)


def run_here(
    statement: str, values: Mapping[str, Any], settings: Mapping[str, object] | None, keep_plan: bool
) -> list[Any]:
    database: Any = connections[alias.get()]
    raw = database.connection
    with database.wrap_database_errors, psycopg.RawCursor(raw) as cursor:
        cursor.format = psycopg.pq.Format.BINARY
        keep_plan = keep_plan and is_direct(raw)
        wanted = {**(settings or {}), **({"plan_cache_mode": "force_generic_plan"} if keep_plan else {})}
        text, names = numbered(statement)
        raw.prepare_threshold = 0 if keep_plan else None
        try:
            # A pipeline is one round trip and one transaction.
            with raw.pipeline() if settings else nullcontext():
                if settings:
                    given = [str(part) for setting in wanted.items() for part in setting]
                    psycopg.RawCursor(raw).execute(setting_statement(len(wanted)), given)
                wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
                wrap(cursor).execute(text, [as_parameter(values[name]) for name in names])
        finally:
            raw.prepare_threshold = None
        return rows_of(cursor)


def is_direct(connection: psycopg.Connection) -> bool:
    """Returns whether no pooler is in between. One makes up a process id, and may swap the session."""
    if connection not in direct:
        connection.prepared_max = PLANS_KEPT
        [(process,)] = connection.execute("SELECT pg_backend_pid()")
        direct[connection] = process == connection.info.backend_pid
    return direct[connection]


@lru_cache(256)
def numbered(statement: str) -> tuple[str, list[str]]:
    """Returns the statement with $1, $2 and so on, and the name that each of those stands for."""
    names = list(dict.fromkeys(NAMED_VALUE.findall(statement)))
    return NAMED_VALUE.sub(lambda found: f"${names.index(found[1]) + 1}", statement).replace("%%", "%"), names


def setting_statement(count: int) -> str:
    return "SELECT " + ", ".join(f"set_config(${2 * n + 1}, ${2 * n + 2}, true)" for n in range(count))


def as_parameter(value: Any) -> Any:
    """Returns a value whose type does not vary with its size, since each set of types has its own plan."""
    if type(value) is int:
        return Int8(value)
    if isinstance(value, list) and set(map(type, value)) <= {int, float}:
        return "{" + ",".join(map(repr, value)) + "}"
    return value
