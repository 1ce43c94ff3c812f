"""Checks that look at every table."""

from django.contrib.sessions.models import Session
from django.db import connection
from django_q.models import OrmQ

from memory import integrity
from memory.db.distributed import is_distributed

# These hold base64, which hides a word that is there, and now and then spells a short one that is not.
ENCODED = {
    "django_q_ormq": lambda: [task.task for task in OrmQ.objects.all()],
    "django_session": lambda: [session.get_decoded() for session in Session.objects.all()],
}


def rows(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


def move_back(model, field, by):
    """Moves a time in every row into the past. Citus refuses that arithmetic in an UPDATE."""
    for key, time in model.objects.exclude(**{field: None}).values_list("pk", field):
        model.objects.filter(pk=key).update(**{field: time - by})


def statements_in(queries):
    """Counts statements, less those that only Citus needs: its settings, their transactions, and names."""
    framing = ("BEGIN", "SET LOCAL", "COMMIT", "SELECT bank_key") if is_distributed() else ()
    return len([query for query in queries if not str(query["sql"]).startswith(framing)])


def assert_all_is_in_order():
    """Less the foreign keys, which PostgreSQL enforces."""
    assert integrity.problems(integrity.of_contents()) == {}


def tables_holding(marker):
    """Reads whole rows of every table, so a new table or column cannot be missed."""
    tables = {table for (table,) in rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")}
    patterns = f"%{marker}%", f"%{marker.encode().hex()}%"  # as text, and in a file's bytes
    found = {
        table
        for table in tables - ENCODED.keys()
        if rows(f"SELECT 1 FROM {table} t WHERE t::text ILIKE %s OR t::text LIKE %s LIMIT 1", *patterns)
    }
    return found | {table for table, read in ENCODED.items() if marker.lower() in repr(read()).lower()}
