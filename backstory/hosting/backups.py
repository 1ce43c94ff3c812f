"""The whole database, to and from one file in `pg_dump`'s custom format."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from backstory.hosting import conda
from backstory.hosting.conda import PostgresError
from backstory.hosting.postgres import EmbeddedPostgres
from backstory.hosting.private_files import private_draft
from memory import schema
from memory.db import sql

PASSING = ("django_session", "django_q_ormq", "workers", "rates")  # they mean nothing to another server
OTHERS_CONNECTED = """
SELECT 1 FROM pg_stat_activity
WHERE datname = current_database() AND application_name = 'backstory' AND pid <> pg_backend_pid()
"""
TRIGGER_FUNCTIONS = """
SELECT tgfoid::regprocedure::text AS signature FROM pg_trigger
WHERE NOT tgisinternal AND tgrelid::regclass::text = ANY(%(tables)s)
UNION
SELECT oid::regprocedure::text FROM pg_proc WHERE proname = ANY(%(names)s) AND pg_function_is_visible(oid)
"""


class Tools:
    """PostgreSQL's client programs, of the server's own major version, since only those are sure to fit."""

    def __init__(self) -> None:
        given, major = settings.BACKSTORY, connection.pg_version // 10_000  # type: ignore[attr-defined]
        if sql.run("SELECT pg_backend_pid()", {}) != [(connection.connection.info.backend_pid,)]:
            # These programs change their session, which a pooler would then hand to the running server.
            raise PostgresError(
                "This is a connection pooler. Set BACKSTORY_DATABASE_URL to PostgreSQL itself."
            )
        embedded = EmbeddedPostgres(given.data_dir)
        if not given.database_url:
            self.folder = embedded.programs / "bin"
        elif (installed := shutil.which("pg_dump")) and major_version(installed) == major:
            self.folder = Path(installed).parent
        else:
            programs = given.cache_dir / f"postgresql-{major}"
            conda.fetch([f"postgresql {major}.*"], programs, f"put pg_dump {major} on the PATH")
            self.folder = programs / "bin"
        address = conninfo_to_dict(given.database_url or embedded.conninfo())
        password = address.pop("password", None)  # other users can read a command line
        self.environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
        self.target = ["--no-password", "--dbname", make_conninfo("", **{"dbname": "backstory"} | address)]

    def run(self, program: str, *arguments: str | Path, stdout: object = subprocess.PIPE) -> bytes:
        command = [self.folder / program, *arguments]
        result = subprocess.run(command, env=self.environment, stdout=stdout, stderr=subprocess.PIPE)  # type: ignore[call-overload]
        if result.returncode:
            raise PostgresError(result.stderr.decode(errors="replace").strip() or f"{program} was stopped")
        return bytes(result.stdout or b"")


def major_version(program: str) -> int:
    found = re.search(rb"\) (\d+)", subprocess.run([program, "--version"], capture_output=True).stdout)
    return int(found[1]) if found else 0


def our_tables() -> list[str]:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    return sorted((ours | {"django_migrations"}).intersection(connection.introspection.table_names()))


def back_up(path: Path) -> None:
    """Dumps one snapshot of the database, so it is safe while serving.

    The file appears only when it is whole.
    """
    if "banks" not in our_tables():
        raise PostgresError("This database has no Backstory in it, so there is nothing to back up.")
    tools, left_out = Tools(), [f"--exclude-table-data={table}" for table in PASSING]
    with private_draft(path) as draft:
        tools.run("pg_dump", "--format=custom", "--file", draft, *left_out, *tools.target)


def restore(path: Path, replace: bool) -> None:
    """Restores a backup in one transaction, so that a damaged file changes nothing."""
    tools, tables = Tools(), our_tables()
    if b" memory_units " not in tools.run("pg_restore", "--list", path):
        raise PostgresError(f"{path} is not a backup of Backstory.")
    if tables and not replace:
        raise PostgresError("This database has a Backstory already. Add --replace to lose that one.")
    if sql.run(OTHERS_CONNECTED, {}):
        raise PostgresError("Backstory is running on this database. Stop it on every host first.")
    drops = [f"DROP TABLE {table} CASCADE;" for table in tables]
    values = {"tables": tables, "names": schema.function_names()}
    drops += [f"DROP FUNCTION {row.signature};" for row in sql.run(TRIGGER_FUNCTIONS, values)]
    connection.close()

    command = [
        str(tools.folder / "psql"),
        "--no-psqlrc",
        "--set=ON_ERROR_STOP=1",
        "--set=VERBOSITY=terse",
        *tools.target,
    ]
    with tempfile.TemporaryFile() as said:
        psql = subprocess.Popen(
            command,
            env=tools.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=said,
            bufsize=0,
        )
        assert psql.stdin
        try:
            with suppress(BrokenPipeError):
                psql.stdin.write("\n".join(["BEGIN; SET client_min_messages = error;", *drops, ""]).encode())
                plain = ["--no-owner", "--no-privileges", "--no-comments", "--file=-"]
                tools.run("pg_restore", *plain, path, stdout=psql.stdin)
                psql.stdin.write(b"COMMIT;\n")
        finally:
            psql.stdin.close()
            if psql.wait():
                said.seek(0)
                raise PostgresError(said.read().decode(errors="replace").strip() or "psql was stopped")
