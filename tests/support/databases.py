"""More real servers around the embedded one: another database, PgBouncer, and a streaming replica."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from uuid import uuid4

import psycopg
from psycopg import pq
from psycopg.conninfo import make_conninfo

from tests.support.client import eventually

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
POOLER = """
[databases]
* = host={folder} port=5432 user=backstory
[pgbouncer]
unix_socket_dir = {folder}
listen_port = 6432
auth_type = any
pool_mode = {mode}
max_client_conn = 300
server_login_retry = 1
"""


def query(conninfo, statement):
    with psycopg.connect(conninfo, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def new_database(postgres):
    query(postgres.conninfo(), f"CREATE DATABASE {(name := f'other_{uuid4().hex[:8]}')}")
    yield postgres.conninfo(name)
    query(postgres.conninfo(), f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def beside(postgres, command, conninfo, stop=signal.SIGKILL):
    """Runs a server as the database's account, until the block ends."""
    user = postgres.account and postgres.account.pw_uid
    process = subprocess.Popen(command, user=user, cwd=postgres.home, stderr=subprocess.DEVNULL)
    try:
        eventually(lambda: pq.PGconn.ping(conninfo.encode()) == pq.Ping.OK)
        yield conninfo
    finally:
        process.send_signal(stop)
        process.wait()


def pgbouncer(postgres, conninfo=None, mode="transaction"):
    assert PGBOUNCER, "Install pgbouncer"
    (config := postgres.home / "pgbouncer.ini").write_text(
        POOLER.format(folder=postgres.socket_dir, mode=mode)
    )
    config.chmod(0o644)
    return beside(postgres, [PGBOUNCER, config], make_conninfo(conninfo or postgres.conninfo(), port=6432))


def replica(postgres, conninfo, port=5433, of=None):
    folder = str(postgres.home / f"replica-{uuid4().hex[:8]}")
    copying = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
    postgres.run("pg_basebackup", "--dbname", of or postgres.conninfo(), "--pgdata", folder, *copying)
    command = [postgres.programs / "bin/postgres", "-D", folder, "-p", str(port)]
    return beside(postgres, command, make_conninfo(conninfo, port=port), signal.SIGQUIT)
