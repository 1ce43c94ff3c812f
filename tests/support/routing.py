"""Records the product's statements, and finds those that Citus could not send to one node.

Citus routes a statement if the planner compares the bank of every table in it with one constant. So each
statement is explained with Citus's `in_bank` and `same_bank`, and with no index to hide a condition in.
On a real cluster, Citus itself is asked.
"""

import re
import traceback
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from django.apps import apps
from django.db.backends.utils import CursorWrapper

from memory.models import Bank, bank_names
from memory.models.banks import BankRow
from tests.support.servers import CITUS

ROOT = Path(__file__).parents[2]
SOURCE = tuple(str(ROOT / name) for name in ("backstory", "consolidation", "memory", "recall"))
PLUMBING = ("memory/db/", "memory/models/routing.py", "memory/tracing.py")
AS_ON_CITUS = """
CREATE OR REPLACE FUNCTION in_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN row_bank = bank;
CREATE OR REPLACE FUNCTION same_bank(row_bank bigint, bank bigint) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN row_bank = bank;
SET LOCAL enable_indexscan = off; SET LOCAL enable_indexonlyscan = off; SET LOCAL enable_bitmapscan = off;
SET LOCAL jit = off
"""
SEVERAL_TASKS = r"'Task Count': ([2-9]|\d\d)"
# A distributed database looks these up on its coordinator instead.
BY_NAME = (f"WHERE {bank_names.BY_ID}", f"WHERE {bank_names.BY_ID_OR_ALIAS}")


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    values: object
    is_numbered: bool
    callers: tuple[str, ...]  # the innermost first


@contextmanager
def recording(monkeypatch):
    """Yields a list that gains each statement that the product sends, from any thread."""
    sent, execute, copy = [], CursorWrapper._execute, psycopg.Cursor.copy

    def note(cursor, text, values):
        frames = [
            (frame.f_code.co_filename, frame.f_code.co_name, line)
            for frame, line in traceback.walk_stack(None)
        ]
        own = [
            f"{Path(file).relative_to(ROOT)}:{line} {function}"
            for file, function, line in frames
            if file.startswith(SOURCE)
        ]
        if callers := tuple(one for one in own if not one.startswith(PLUMBING)):
            if any(function == "insert_selected" for _, function, _ in frames):  # Citus gets its halves apart
                text = re.sub(r"INSERT INTO \w+ \(.*?\)", "", text, count=1)
            values = dict(values) if isinstance(values, dict) else values
            sent.append(Statement(text, values, isinstance(cursor, psycopg.RawCursor), callers))

    def executing(self, text, values, *rest):
        note(self.cursor, text, values)
        return execute(self, text, values, *rest)

    def copying(self, text, values=None, **options):
        if query := re.fullmatch(r"COPY \((.*)\) TO STDOUT.*", text, re.S):
            note(self, query[1], values)
        return copy(self, text, values, **options)

    with monkeypatch.context() as patch:
        patch.setattr(CursorWrapper, "_execute", executing)
        patch.setattr(psycopg.Cursor, "copy", copying)
        yield sent


def bank_columns():
    owned = {model._meta.db_table: "bank_id" for model in apps.get_models() if issubclass(model, BankRow)}
    return owned | {Bank._meta.db_table: "id"}


def crossing_banks(conninfo, statements):
    """Returns each statement that does not keep to one bank, with the tables that it reads beyond it."""
    found, columns = {}, bank_columns()
    distinct = {(one.text, one.callers[0]): one for one in statements}
    with psycopg.connect(conninfo) as connection:
        if CITUS:
            tasks = {one: str(list(plans_of(connection, one))) for one in distinct.values()}
            return {one: "several shards" for one, plan in tasks.items() if re.search(SEVERAL_TASKS, plan)}
        connection.execute(AS_ON_CITUS)
        for statement in distinct.values():
            banks = [
                (
                    scan["Relation Name"],
                    None if feeds_insert else bank_in(scan, columns[scan["Relation Name"]]),
                )
                for plan in plans_of(connection, statement)
                for scan, feeds_insert in scans_in(plan, plan.get("Operation") == "Insert")
                if scan["Relation Name"] in columns
            ]
            keys = {bank for _, bank in banks}
            if None in keys or len(keys) > 1:
                found[statement] = sorted(
                    {table for table, bank in banks if bank is None or None not in keys}
                )
        connection.rollback()
    return found


def plans_of(connection, statement):
    cursor = (psycopg.RawCursor if statement.is_numbered else psycopg.ClientCursor)(connection)
    for part in re.split(r";\s*\n", statement.text):
        if re.match(r"[\s(]*(SELECT|WITH|INSERT|UPDATE|DELETE)\b", part) and not any(
            map(part.__contains__, BY_NAME)
        ):
            yield cursor.execute(f"EXPLAIN (FORMAT JSON) {part}", statement.values).fetchone()[0][0]["Plan"]


def scans_in(plan, feeds_insert):
    """Citus routes no SELECT that also numbers new rows, so an INSERT must read in a materialized CTE."""
    if plan["Node Type"].endswith("Scan") and "Relation Name" in plan:
        yield plan, feeds_insert
    for child in plan.get("Plans", ()):
        yield from scans_in(child, feeds_insert and not child.get("Subplan Name", "").startswith("CTE "))


def bank_in(scan, column):
    """Returns the constant that a scan's bank must equal, whatever else its filter says."""
    condition = re.sub(r"'(\d+)'::(?:bigint|integer)|'(?:[^']|'')*'", r"\1", scan.get("Filter", ""))
    condition = re.sub(rf"\((?:{column} = (\d+)|(\d+) = {column})\)", r"bank:\1\2", condition)
    inner = condition[1:-1] if condition.startswith("(") else condition
    while (flatter := re.sub(r"\([^()]*\)|\bCASE\b(?:(?!\bCASE\b).)*?\bEND\b", "x", inner)) != inner:
        inner = flatter
    banks = [part for part in inner.split(" AND ") if re.fullmatch(r"bank:\d+", part)]
    return banks[0] if banks else None
