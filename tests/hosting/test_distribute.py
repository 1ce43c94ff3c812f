"""`backstory distribute`, and what an operator does with a cluster afterwards."""

import threading

import pytest
from django.core.management import CommandError
from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from backstory.hosting import citus
from memory import integrity
from memory.models import Bank
from memory.schema.operations import add_foreign_key
from tests.support.client import Client
from tests.support.databases import query
from tests.support.processes import Serving, command, run
from tests.support.releases import RELEASES, assert_it_is_whole
from tests.support.routing import bank_columns
from tests.support.servers import needs_citus, only_plain
from tests.support.tables import rows

COLOCATED = "SELECT logicalrelid::text, colocationid FROM pg_dist_partition WHERE partmethod = 'h'"
# The coordinator's own copy of a table must be empty, since no delete would reach it.
LEFT_ON_COORDINATOR = "SELECT pg_relation_size('memory_units')"


@only_plain
def test_a_server_without_citus_is_refused_with_the_remedy(database):
    for flags in ([], ["--dry-run"]):
        with pytest.raises(CommandError, match=r"has no Citus. Install it(.|\n)*Nothing was changed"):
            command("distribute", *flags)
    with pytest.raises(CommandError, match="from 1 to 256"):
        command("distribute", "--shards", "0")


@needs_citus
def test_it_checks_the_cluster_first(external, tmp_path):
    assert "CREATE EXTENSION citus" in run(tmp_path, "distribute", database_url=external).stderr
    query(external, "CREATE EXTENSION citus")
    assert "citus_set_coordinator_host" in run(tmp_path, "distribute", database_url=external).stderr
    assert query(external, "SELECT to_regclass('django_migrations')") == [(None,)]


@needs_citus
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_backup_is_distributed_whole(cluster, release, tmp_path):
    def backstory(*arguments):
        done = run(tmp_path, *arguments, database_url=cluster)
        assert done.returncode == 0, done.stderr
        return done.stdout

    backstory("restore", release / "backup.dump")
    assert "Distribute memory_units" in backstory("distribute", "--dry-run")
    assert query(cluster, COLOCATED) == []
    assert "has 2 shards" in backstory("distribute", "--shards", "4")
    assert "Distributed already" in backstory("distribute")
    placed = dict(query(cluster, COLOCATED))
    assert placed.keys() == bank_columns().keys() and len(set(placed.values())) == 1
    assert query(cluster, LEFT_ON_COORDINATOR) == [(0,)]
    with Serving(tmp_path, command="web", database_url=cluster, reranker_model="none") as web:
        web.wait_until("degraded")
        assert_it_is_whole(Client(web.api.url, (release / "key.txt").read_text().strip(), "kept"), release)


@needs_citus
def test_a_failure_half_way_leaves_the_plain_database_as_it_was(cluster, tmp_path):
    assert run(tmp_path, "restore", RELEASES[0] / "backup.dump", database_url=cluster).returncode == 0
    query(cluster, "CREATE UNIQUE INDEX operators_own ON webhooks (url)")
    before = query(cluster, "SELECT count(*) FROM memory_units")
    failed = run(tmp_path, "distribute", "--shards", "2", database_url=cluster)
    assert "Nothing was distributed" in failed.stderr and "webhooks" in failed.stderr
    assert query(cluster, COLOCATED) == [] and query(cluster, "SELECT count(*) FROM memory_units") == before
    query(cluster, "DELETE FROM documents")
    assert query(cluster, "SELECT unit_count FROM banks") == [(0,)]


@needs_citus
def test_a_clusters_backup_taken_during_writes_restores_to_another(api, endpoint, cluster, light, tmp_path):
    done = threading.Event()

    def keep_writing():
        for n in range(10**6):
            api.but(bank=f"busy-{n % 4}").retain(f"Ana met Ben in Ghent, on visit {n}.")
            if done.is_set():
                return

    api.retain("Ana met Ben in Porto.")
    api.create("aliases", alias="also")
    (writer := threading.Thread(target=keep_writing)).start()
    try:
        command("backup", path := tmp_path / "backup")
    finally:
        done.set()
        writer.join()
    for flags in ([], ["--replace"]):
        restored = run(tmp_path, "restore", path, *flags, database_url=cluster)
        assert restored.returncode == 0, restored.stderr
    assert query(cluster, LEFT_ON_COORDINATOR) == [(0,)]
    with Serving(tmp_path, database_url=cluster, **light) as serving:
        serving.wait_until()
        for bank in ("also", "busy-0", "new"):
            serving.api.but(bank=bank).retain("Ana met Carla at the harbour.")
        assert len(serving.api.but(bank=api.bank).found("Ana")) == 2
        checked = run(tmp_path, "doctor", "--deep", database_url=cluster, **light)
        assert checked.returncode == 0 and "shards" in checked.stdout, checked.stdout


@needs_citus
def test_a_role_that_only_owns_the_database_can_restore_and_distribute(cluster, tmp_path):
    name = conninfo_to_dict(cluster)["dbname"]
    for statement in (
        "CREATE EXTENSION vector",
        f"CREATE ROLE {name} LOGIN",
        f"ALTER DATABASE {name} OWNER TO {name}",
    ):
        query(cluster, statement)
    for arguments in (
        ["restore", RELEASES[0] / "backup.dump"],
        ["distribute", "--shards", "2"],
        ["backup", "file"],
        ["restore", "file", "--replace", "--shards", "4"],
    ):
        done = run(tmp_path, *arguments, database_url=make_conninfo(cluster, user=name))
        assert done.returncode == 0, done.stderr
    assert "4 shards already" in run(tmp_path, "distribute", "--shards", "2", database_url=cluster).stderr


@needs_citus
def test_a_clusters_backup_is_refused_by_a_plain_server(api, external, tmp_path):
    command("backup", path := tmp_path / "backup")
    assert "needs Citus" in run(tmp_path, "restore", path, database_url=external).stderr


@needs_citus
def test_a_request_for_one_bank_works_while_the_other_worker_is_down(api, endpoint, database, owner):
    api.retain("The heron came back.", document_id="heron")
    [(own,)] = rows(
        "SELECT nodename FROM pg_dist_shard_placement"
        " WHERE shardid = get_shard_id_for_distribution_column('banks', %s)",
        Bank.objects.named(api.bank).pk,
    )
    [other] = [worker for worker in database.workers if str(worker.socket_dir) != own]
    other.stop()
    try:
        api.retain("The heron left.", document_id="heron", update_mode="append")
        assert len(api.found("heron")) == len(api.memories()) == 2 and api.context("heron")
        api.call("DELETE", "documents/heron")
        assert api.send("GET", "/v1/default/banks").status == 503
        assert api.but(bank="unknown").send("GET", "stats").status == 404
        assert "shards" in api.get("/health")["degraded"]
        owner.raise_request_exception = False
        assert owner.get("/admin/memory/bank/").status_code == 503
        assert str(other.socket_dir) in citus.node_problems()[0]
    finally:
        other.ensure_started()


@needs_citus
def test_two_requests_that_make_one_bank_make_one(api, endpoint):
    writers = [threading.Thread(target=api.retain, args=[f"Note {n}."]) for n in range(6)]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    assert len(api.memories()) == 6 and Bank.objects.count() == 1
    assert (
        api.but(bank="other").retain("A note.")
        and api.send("POST", "aliases", {"alias": "other"}).status == 409
    )


@needs_citus
def test_a_name_that_the_coordinator_lost_is_repaired(api, endpoint):
    api.retain("The heron came back.")
    rows("DELETE FROM bank_names")
    assert integrity.repair() == {"names that the coordinator has wrong": 1}
    assert api.found("heron")
    rows("DELETE FROM bank_names")
    api.retain("This makes a second bank of that name.")
    assert integrity.repair() == {} and integrity.problems() == {"ids or aliases that two banks have": 1}
    Bank.objects.latest("pk").delete()
    assert integrity.repair() and api.found("heron")


def test_a_later_migration_works_on_either_kind_of_database(api, endpoint):
    def key(to, **options):
        return models.ForeignKey(to, models.DO_NOTHING, db_constraint=False, **options)

    later = migrations.Migration("later", "memory")
    fields = {"id": models.BigAutoField(primary_key=True), "bank": key("memory.bank")}
    fields |= {"document": key("memory.document"), "unit": key("memory.memoryunit", null=True)}
    later.operations = [
        migrations.CreateModel("Note", list(fields.items()), {"db_table": "notes"}),
        add_foreign_key("notes", "bank_id", "banks"),
        add_foreign_key("notes", "document_id", "documents"),
        add_foreign_key("notes", "unit_id", "memory_units", cascades=False),
        migrations.AddField("chunk", "mood", models.TextField(db_default="")),
        migrations.AddIndex("chunk", models.Index(fields=["bank", "mood"], name="chunks_by_mood")),
    ]
    api.retain("The heron came back.\n\nAna: It was raining.\nBen: It was.", document_id="heron")
    with connection.schema_editor() as editor:
        later.apply(MigrationLoader(connection).project_state(), editor)
    try:
        rows(
            "INSERT INTO notes (bank_id, document_id, unit_id)"
            " SELECT bank_id, document_id, id FROM memory_units"
        )
        api.call("DELETE", f"memories/{api.memories()[-1]['id']}")
        assert rows("SELECT count(*) FROM notes WHERE unit_id IS NULL") == [(1,)]
        api.call("DELETE", "documents/heron")
        assert rows("SELECT count(*) FROM notes") == [(0,)]
    finally:
        rows("DROP TRIGGER IF EXISTS empty_notes_unit_id ON memory_units")
        rows("DROP TABLE notes")
        rows("ALTER TABLE chunks DROP mood")
