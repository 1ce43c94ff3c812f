"""The whole database, to and from one file in `pg_dump`'s custom format."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psycopg
from django.apps import apps
from django.conf import settings
from django.db import connection
from psycopg.conninfo import make_conninfo

from backstory.hosting import addresses, citus, conda, startup
from backstory.hosting.conda import PostgresError
from backstory.hosting.postgres import EmbeddedPostgres
from backstory.hosting.private_files import private_draft
from memory import schema
from memory.db import sql
from memory.db.distributed import is_distributed
from memory.schema import sharding

# The first four mean nothing to another server, and the banks' names are listed again from the banks.
PASSING = ("django_session", "django_q_ormq", "workers", "rates", "bank_names")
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
        embedded = EmbeddedPostgres(given.data_dir)
        address = addresses.of_primary(given.database_url or embedded.conninfo())
        if shares_sessions(address):
            # These programs change their session, which a pooler would then hand to the running server.
            raise PostgresError(
                "This is a connection pooler that shares its sessions."
                " Set BACKSTORY_DATABASE_URL to PostgreSQL itself."
            )
        if not given.database_url:
            self.folder = embedded.programs / "bin"
        elif (installed := shutil.which("pg_dump")) and major_version(installed) == major:
            self.folder = Path(installed).parent
        else:
            programs = given.cache_dir / f"postgresql-{major}"
            conda.fetch([f"postgresql {major}.*"], programs, f"put pg_dump {major} on the PATH")
            self.folder = programs / "bin"
        password = address.pop("password", None)  # other users can read a command line
        self.environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
        self.target = ["--no-password", "--dbname", make_conninfo("", **address)]

    def run(self, program: str, *arguments: str | Path, stdout: object = subprocess.PIPE) -> bytes:
        command = [self.folder / program, *arguments]
        result = subprocess.run(command, env=self.environment, stdout=stdout, stderr=subprocess.PIPE)  # type: ignore[call-overload]
        if result.returncode:
            raise PostgresError(result.stderr.decode(errors="replace").strip() or f"{program} was stopped")
        return bytes(result.stdout or b"")


def shares_sessions(address: dict[str, Any]) -> bool:
    """Returns whether two clients are ever served by one session, or one client by two.

    A proxy that gives each client a session of its own, as Neon's does, is all that `pg_dump` needs.
    """
    with (
        psycopg.connect(**address, autocommit=True) as one,
        psycopg.connect(**address, autocommit=True) as two,
    ):
        sessions = {
            (client, client.execute("SELECT pg_backend_pid()", prepare=False).fetchone())
            for client in (one, one, two, one, two, two) * 3
        }
    return len(sessions) > 2 or len({process for _, process in sessions}) < 2


def major_version(program: str) -> int:
    found = re.search(rb"\) (\d+)", subprocess.run([program, "--version"], capture_output=True).stdout)
    return int(found[1]) if found else 0


def our_tables() -> list[str]:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    return sorted(
        (ours | {"django_migrations", "bank_names"}).intersection(connection.introspection.table_names())
    )


def back_up(path: Path) -> None:
    """Dumps one snapshot of the database, or of each node of a distributed one. It is safe while serving.

    The file appears only when it is whole.
    """
    if "banks" not in our_tables():
        raise PostgresError("This database has no Backstory in it, so there is nothing to back up.")
    tools, left_out = Tools(), [f"--exclude-table-data={table}" for table in PASSING]
    placements = citus.placements() if is_distributed() else None
    with private_draft(path) as draft:
        tools.run("pg_dump", "--format=custom", "--file", draft, *left_out, *tools.target)
        if placements and placements != citus.placements():  # its new node's snapshot may be older than it
            raise PostgresError("A shard moved during the backup. Try again once the rebalancing has ended.")


def restore(path: Path, replace: bool, shards: int = sharding.SHARDS) -> None:
    """Restores a backup in one transaction, so that a damaged file changes nothing."""
    tools, tables = Tools(), our_tables()
    listed = tools.run("pg_restore", "--list", path)
    if b" memory_units " not in listed:
        raise PostgresError(f"{path} is not a backup of Backstory.")
    is_sharded = b" TABLE public bank_names " in listed
    if (is_sharded or is_distributed()) and (problems := citus.problems()):
        why = [] if is_distributed() else [f"{path} is of a distributed database, so it needs Citus."]
        raise PostgresError("\n".join([*why, *problems]))
    if tables and not replace:
        raise PostgresError("This database has a Backstory already. Add --replace to lose that one.")
    if startup.is_running_elsewhere():
        raise PostgresError("Backstory is running on this database. Stop it on every host first.")
    before = sharding.settings() if is_sharded or is_distributed() else []
    before += [f"DROP TABLE {table} CASCADE" for table in tables]
    values = {"tables": tables, "names": schema.function_names()}
    before += [
        f"DROP FUNCTION IF EXISTS {row.signature} CASCADE" for row in sql.run(TRIGGER_FUNCTIONS, values)
    ]
    with tempfile.NamedTemporaryFile() as wanted:
        wanted.writelines(without_installed_extensions(listed))
        wanted.flush()
        connection.close()
        sections = into_shards(listed, shards) if is_sharded else {"": []}
        load(tools, [f"--use-list={wanted.name}", path], before, sections)


def without_installed_extensions(listed: bytes) -> list[bytes]:
    """Returns the backup's other entries. On Citus, only an extension's owner may ask for it again."""
    installed = [
        f" EXTENSION - {row.extname} ".encode() for row in sql.run("SELECT extname FROM pg_extension", {})
    ]
    return [line for line in listed.splitlines(keepends=True) if not any(one in line for one in installed)]


def into_shards(listed: bytes, shards: int) -> dict[str, list[str]]:
    """Returns what follows each section of a cluster's backup. Its rows go straight to the workers."""
    names = {name.decode() for name in re.findall(rb" FK CONSTRAINT public (\w+) \1_bank_id_fkey ", listed)}
    tables = ["banks", *sorted(names)]
    numbered = [table for table in tables if f" SEQUENCE SET public {table}_id_seq ".encode() in listed]
    return {
        "pre-data": [one for table in tables for one in sharding.distribute(table, shards)],
        # The sequences were read before the workers' rows were.
        "data": [*map(sharding.resume_sequence, numbered), *sharding.FILL_NAMES, sharding.MANAGE_NAMES],
        "post-data": [],
    }


def load(tools: Tools, source: list[str | Path], before: list[str], sections: dict[str, list[str]]) -> None:
    """Runs `before`, then each section of the backup with the statements that follow it. "" is all of it."""

    def script(*statements: str) -> bytes:
        return "".join(f"{statement};\n" for statement in statements).encode()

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
                psql.stdin.write(script("BEGIN", "SET client_min_messages = error", *before))
                for section, after in sections.items():
                    plain = ["--no-owner", "--no-privileges", "--no-comments", "--file=-"]
                    plain += [f"--section={section}"] if section else []
                    tools.run("pg_restore", *plain, *source, stdout=psql.stdin)
                    psql.stdin.write(script("RESET search_path", *after))
                psql.stdin.write(script("COMMIT"))
        finally:
            psql.stdin.close()
            if psql.wait():
                said.seek(0)
                raise PostgresError(said.read().decode(errors="replace").strip() or "psql was stopped")
