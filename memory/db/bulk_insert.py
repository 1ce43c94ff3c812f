"""Inserts many rows with COPY. Building an INSERT for them in the ORM takes longer than running it."""

import json
from collections.abc import Sequence

from django.db import connection
from django.db.models import JSONField, Model
from django.db.models.expressions import DatabaseDefault


def bulk_insert(rows: Sequence[Model]) -> None:
    """Does what `bulk_create` does, for rows of one model that leave the same fields to the database."""
    if not rows:
        return
    meta = rows[0]._meta
    with connection.cursor() as cursor:
        if rows[0].pk is None:
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
                [meta.db_table, len(rows)],
            )
            for row, (key,) in zip(rows, cursor.fetchall(), strict=True):
                row.pk = key
        fields = [
            f for f in meta.concrete_fields if not isinstance(getattr(rows[0], f.attname), DatabaseDefault)
        ]
        columns = [(field.attname, isinstance(field, JSONField)) for field in fields]
        names = ", ".join(f'"{field.column}"' for field in fields)
        with (
            connection.wrap_database_errors,
            cursor.copy(f"COPY {meta.db_table} ({names}) FROM STDIN") as stream,
        ):
            for row in rows:
                values = ((getattr(row, name), is_json) for name, is_json in columns)
                stream.write_row([json.dumps(v) if is_json and v is not None else v for v, is_json in values])
                row._state.adding = False
