"""Finds rows that contradict each other, and repairs them. Both are safe while serving."""

import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from memory.db import sql
from memory.db.distributed import is_distributed
from memory.forgetting.repair import repair_after_delete
from memory.models import Bank, OperationKind
from memory.operations.queue import enqueue_once
from memory.units.vectors import needs_vector_index

HOLD_TEXT = {"document_items", "chunks", "memory_units"}


@dataclass(frozen=True)
class Check:
    problem: str
    find: str  # a query that gives what is wrong, with a column `bank_id`
    repair: str  # statements for one of those rows, with its columns as values; empty if a person must decide
    advice: str = "Delete or restore their documents."  # for what a repair leaves
    only_distributed: bool = False

    def count(self) -> Counter[int]:
        return Counter(dict(sql.run(f"SELECT bank_id, count(*) FROM ({self.find}) wrong GROUP BY 1", {})))

    def repair_bank(self, bank_pk: int) -> None:
        found = f"SELECT DISTINCT * FROM ({self.find}) wrong WHERE bank_id = %(bank)s"
        for row in sql.run(found, {"bank": bank_pk}):
            sql.run(self.repair, row._asdict())


def checks() -> list[Check]:
    """Returns every check, in the order to repair them. A delete changes counts, so those come last."""
    return [*of_foreign_keys(), *of_contents()]


def of_contents() -> list[Check]:
    written = tomllib.loads((files(__name__) / "checks.toml").read_text(encoding="utf-8"))["check"]
    every = [Check(**fields) for fields in written]
    return [check for check in every if is_distributed() or not check.only_distributed]


def of_foreign_keys() -> Iterator[Check]:
    """Yields checks for each foreign key, read from the database's catalogue so that no table is missed."""
    for row in sql.run(sql.load(__file__, "foreign_keys"), {}):
        table, column, parent = row.child, row.key, row.parent
        rows, match = f"SELECT own.bank_id, own.{column} AS key FROM {table} own", f"parent.id = own.{column}"
        match += " AND parent.bank_id = own.bank_id" if row.has_bank else ""
        change = f"DELETE FROM {table}" if row.cascades else f"UPDATE {table} SET {column} = NULL"
        statement = f"{change} WHERE in_bank(bank_id, %(bank_id)s) AND {column} = %(key)s"
        missing = f"own.{column} IS NOT NULL AND NOT EXISTS (SELECT FROM {parent} parent WHERE {match})"
        yield Check(f"orphans in {table}, by {column}", f"{rows} WHERE {missing}", statement)
        if parent != "banks" and not row.has_bank:
            foreign = f"{rows} JOIN {parent} parent ON {match} WHERE parent.bank_id <> own.bank_id"
            problem = f"rows of {table} whose {column} is another bank's"
            yield Check(problem, foreign, "" if table in HOLD_TEXT else statement)


def problems(only: list[Check] | None = None) -> dict[str, int]:
    return {check.problem: count for check in only or checks() if (count := check.count().total())}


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
    if not (bank := Bank.objects.filter(pk=bank_pk).first()):
        check.repair_bank(bank_pk)
        return
    with bank.locked():
        check.repair_bank(bank_pk)
        bank.refresh_from_db()
        repair_after_delete(bank)
        if needs_vector_index(bank):
            enqueue_once(bank, OperationKind.VECTOR_INDEX)
