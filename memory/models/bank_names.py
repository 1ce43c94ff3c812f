"""Finds a bank by its id or alias without asking every node of a distributed database.

Banks are spread by their keys, so no node could find a name, or keep it unique. The coordinator's table
`bank_names` does both. A plain database has no such table, and there nothing here runs a statement.
"""

from collections.abc import Iterable
from typing import Any

from memory.db import sql
from memory.db.distributed import is_distributed

FIND = "SELECT bank_key FROM bank_names WHERE name = %(name)s"
# Whoever makes a bank of this name gets the same key, so the key's constraint lets just one of them in.
RESERVE = """
INSERT INTO bank_names (name, bank_key) VALUES (%(name)s, nextval('banks_id_seq'))
ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING bank_key
"""
ADD = "INSERT INTO bank_names (name, bank_key) VALUES (%(name)s, %(bank)s)"
DROP_NAME = "DELETE FROM bank_names WHERE name = %(name)s"
DROP_BANKS = "DELETE FROM bank_names WHERE bank_key = ANY(%(banks)s::bigint[])"
BY_ID = "external_id = %(name)s"
BY_ID_OR_ALIAS = """id = coalesce(
    (SELECT id FROM banks WHERE external_id = %(name)s),
    (SELECT bank_id FROM bank_aliases WHERE alias = %(name)s)
)"""


def condition_for(name: str, or_alias: bool = False) -> tuple[str, dict[str, Any]]:
    """Returns the condition on `banks` that finds the bank of this name, with its values."""
    if not is_distributed():
        return BY_ID_OR_ALIAS if or_alias else BY_ID, {"name": name}
    if not (found := sql.run(FIND, {"name": name})):
        return "false", {}  # which Citus answers with no worker
    values = {"name": name, "bank": found[0].bank_key}
    return "id = %(bank)s" if or_alias else f"id = %(bank)s AND {BY_ID}", values


def reserve_key(name: str) -> int:
    """Returns the key that a new bank of this name must have in a distributed database."""
    return int(sql.run(RESERVE, {"name": name})[0].bank_key)


def add(name: str, bank: int) -> None:
    if is_distributed():
        sql.run(ADD, {"name": name, "bank": bank})


def drop(name: str) -> None:
    if is_distributed():
        sql.run(DROP_NAME, {"name": name})


def drop_all_of(banks: Iterable[int]) -> None:
    if is_distributed():
        sql.run(DROP_BANKS, {"banks": list(banks)})
