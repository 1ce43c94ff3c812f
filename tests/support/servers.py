"""Other servers in the place of the embedded one: another version of PostgreSQL, or a Citus cluster.

TEST_POSTGRESQL or TEST_CITUS names the folder that has their `bin`.
"""

import os
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

import pytest

from backstory.hosting.postgres import NAME, EmbeddedPostgres
from tests.support.databases import query

POSTGRESQL, CITUS = os.environ.get("TEST_POSTGRESQL"), os.environ.get("TEST_CITUS")
WITHOUT_LZ4 = {"default_toast_compression": "pglz"}  # which not every build has
CITUS_SETTINGS = {
    "shared_preload_libraries": "citus",
    "wal_level": "logical",
    "max_locks_per_transaction": 256,
    "max_connections": 300,
    "citus.recover_2pc_interval": "2s",
}

needs_citus = pytest.mark.skipif(not CITUS, reason="TEST_CITUS is not set")
only_plain = pytest.mark.skipif(bool(CITUS), reason="It looks inside one plain server")


class OtherPostgres(EmbeddedPostgres):
    """It has the embedded server's folders and socket, so the commands find it as they would that."""

    def __init__(self, data_dir, programs, settings=()):
        super().__init__(data_dir)
        self.settings = dict(settings)
        if "citus" in self.settings.get("shared_preload_libraries", ""):
            self.settings["citus.local_hostname"] = self.socket_dir  # or it would look for itself on a port
        if not self.programs.exists():
            self.programs.mkdir(parents=True)
            (self.programs / "bin").symlink_to(Path(programs) / "bin")
            (self.programs / "installed-at").write_text(str(self.programs))

    def initialise(self):
        if not self.cluster.exists():
            options = ["--username", NAME, "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
            self.run("initdb", "--pgdata", str(self.cluster), *options)
            with (self.cluster / "postgresql.auto.conf").open("a") as file:
                file.writelines(f"{name} = '{value}'\n" for name, value in self.settings.items())


class Citus(ExitStack):
    """A coordinator in the data folder, and its workers in folders inside that."""

    def __init__(self, data_dir, programs, workers=2, **settings):
        super().__init__()
        self.programs, self.settings, self.count = programs, CITUS_SETTINGS | settings, workers
        self.coordinator, self.workers = OtherPostgres(data_dir, programs, self.settings), []

    def __enter__(self):
        self.enter_context(self.coordinator.running())
        for _ in range(self.count):
            self.start_worker()
        self.join(NAME)
        return self

    def start_worker(self):
        folder = self.coordinator.data_dir / f"worker-{len(self.workers) + 1}"
        self.workers.append(OtherPostgres(folder, self.programs, self.settings))
        self.enter_context(self.workers[-1].running())
        return self.workers[-1]

    @contextmanager
    def new_database(self):
        name, nodes = f"other_{uuid4().hex[:8]}", (self.coordinator, *self.workers)
        for node in nodes:
            query(node.conninfo("postgres"), f"CREATE DATABASE {name}")
        self.join(name)
        yield self.coordinator.conninfo(name)
        for node in nodes:
            query(node.conninfo("postgres"), f"DROP DATABASE {name} WITH (FORCE)")

    def join(self, database, workers=None):
        """Makes one cluster of the nodes' databases of this name."""
        coordinator, workers = self.coordinator, self.workers if workers is None else workers
        for node in (coordinator, *workers):
            query(node.conninfo(database), "CREATE EXTENSION IF NOT EXISTS citus")
        address = coordinator.conninfo(database)
        query(address, f"SELECT citus_set_coordinator_host('{coordinator.socket_dir}', 5432)")
        for worker in workers:
            query(address, f"SELECT citus_add_node('{worker.socket_dir}', 5432)")


@contextmanager
def chosen_server(data_dir):
    """Runs the server that the environment asks for. Yields the cluster, if it is one."""
    if CITUS:
        with Citus(data_dir, CITUS, fsync="off") as cluster:
            yield cluster
    else:
        with (
            OtherPostgres(data_dir, POSTGRESQL, WITHOUT_LZ4) if POSTGRESQL else EmbeddedPostgres(data_dir)
        ).running():
            yield None
