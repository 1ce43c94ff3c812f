"""Finds rows that contradict each other, and repairs them. Both are safe while serving."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from memory.db import sql
from memory.forgetting.repair import repair_after_delete
from memory.models import Bank, OperationKind
from memory.operations.queue import enqueue_once
from memory.units.vectors import needs_vector_index

HOLD_TEXT = {"document_items", "chunks", "memory_units"}


@dataclass(frozen=True)
class Check:
    problem: str
    find: str  # a query that gives what is wrong, with a column `bank_id`
    repair: str  # a statement on those rows, which it knows as `wrong`; empty if a person must decide

    def count(self) -> Counter[int]:
        return Counter(dict(sql.run(f"SELECT bank_id, count(*) FROM ({self.find}) wrong GROUP BY 1", {})))


def checks() -> list[Check]:
    """Returns every check, in the order to repair them. A delete changes counts, so those come last."""
    return [*of_foreign_keys(), *of_contents()]


def of_contents() -> list[Check]:
    written = tomllib.loads((files(__name__) / "checks.toml").read_text(encoding="utf-8"))["check"]
    return [Check(**fields) for fields in written]


def of_foreign_keys() -> Iterator[Check]:
    """Yields checks for each foreign key, read from the database's catalogue so that no table is missed."""
    for row in sql.run(sql.load(__file__, "foreign_keys"), {}):
        table, column, parent = row.child, row.key, row.parent
        rows, match = f"SELECT own.ctid, own.bank_id FROM {table} own", f"parent.id = own.{column}"
        change = f"DELETE FROM {table}" if row.cascades else f"UPDATE {table} SET {column} = NULL"
        statement = f"{change} WHERE ctid IN (SELECT ctid FROM wrong)"
        missing = f"own.{column} IS NOT NULL AND NOT EXISTS (SELECT FROM {parent} parent WHERE {match})"
        yield Check(f"orphans in {table}, by {column}", f"{rows} WHERE {missing}", statement)
        if parent != "banks":
            foreign = f"{rows} JOIN {parent} parent ON {match} WHERE parent.bank_id <> own.bank_id"
            problem = f"rows of {table} whose {column} is another bank's"
            yield Check(problem, foreign, "" if table in HOLD_TEXT else statement)


def problems(only: list[Check] | None = None) -> dict[str, int]:
    every = only or checks()
    [counts] = sql.run("SELECT " + ", ".join(f"(SELECT count(*) FROM ({c.find}) wrong)" for c in every), {})
    return {check.problem: count for check, count in zip(every, counts, strict=True) if count}


def repair() -> dict[str, int]:
    """Repairs what it can, and returns the number of rows for each problem that it repaired.

    Deleting an orphan also deletes the rows that belong to it.
    """
    repaired = {}
    for check in checks():
        if check.repair and (found := check.count()):
            for bank_pk in found:
                repair_in_bank(check, bank_pk)
            repaired[check.problem] = found.total()
    return repaired


def repair_in_bank(check: Check, bank_pk: int) -> None:
    """Runs a check's repair on one bank's rows, under the bank's lock.

    An orphan's bank may itself be gone, and then there is none to lock.
    """
    statement = f"WITH wrong AS (SELECT * FROM ({check.find}) found WHERE bank_id = %(bank)s) {check.repair}"
    if not (bank := Bank.objects.filter(pk=bank_pk).first()):
        sql.run(statement, {"bank": bank_pk})
        return
    with bank.locked():
        sql.run(statement, {"bank": bank_pk})
        bank.refresh_from_db()
        repair_after_delete(bank)
        if needs_vector_index(bank):
            enqueue_once(bank, OperationKind.VECTOR_INDEX)
