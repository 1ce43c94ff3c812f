"""What a migration needs to work on a plain database and on a distributed one."""

from pathlib import Path
from typing import Any

import sqlparse
from django.db import migrations

from memory.db.distributed import is_distributed
from memory.schema import sharding


def add_foreign_key(table: str, column: str, parent: str, cascades: bool = True) -> migrations.RunPython:
    """Returns the operation that ties a row to its parent. Unless it cascades, a delete empties the column.

    A new table of a bank needs one from `bank_id` to `banks`. That also distributes it, if the banks are.
    """

    def add(apps: Any, editor: Any) -> None:
        action = "CASCADE" if cascades else "SET NULL"
        statements = [
            f"ALTER TABLE {table} ADD FOREIGN KEY ({column}) REFERENCES {parent} ON DELETE {action}"
        ]
        if is_distributed():
            statements = [one for step in sharding.plan([table]) for one in step.statements]
            statements += sharding.foreign_key(table, column, parent, cascades)
        for statement in statements:
            editor.execute(statement, None)

    return migrations.RunPython(add)


def run_script(path: Path) -> migrations.RunSQL:
    """Sends the statements one by one, since Citus cannot pass several on to its workers at once."""
    return migrations.RunSQL(tuple(sqlparse.split(path.read_text(encoding="utf-8"))))
