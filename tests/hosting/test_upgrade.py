"""A database that the first release left with work in its queue starts under this one, and carries on."""

import gzip
import subprocess
from pathlib import Path

import pytest
from django.conf import settings

from tests.support.client import eventually
from tests.support.databases import query
from tests.support.processes import Serving, run
from tests.support.scripted import ScriptedLlm, copy_passages

DUMP = Path(__file__).parents[1] / "data/queued-work/release-1.sql.gz"
SECRET_KEY = "signs-the-queued-tasks"  # of the server that made the dump
RELEASED_SCHEDULES = {"memory.upkeep.run", "backstory.retention.run", "consolidation.pipeline.sweep"}
OPERATORS_SCHEDULE = "django.core.management.call_command"

ACTIVE = "SELECT kind, status FROM operations WHERE status IN ('pending', 'processing') ORDER BY id"
LAST_MIGRATION = "SELECT max(name) FROM django_migrations WHERE app = 'memory'"
OPERATORS_ROW = (
    f"SELECT id, name, args, schedule_type FROM django_q_schedule WHERE func = '{OPERATORS_SCHEDULE}'"
)
SHARED_TASKS = "SELECT id FROM django_q_ormq WHERE key = 'backstory'"
# This makes the dump's age irrelevant. Every task is due, and none is so old that upkeep drops it unrun.
SET_THE_CLOCK = """
UPDATE operations SET due_at = least(due_at, now());
UPDATE django_q_ormq SET lock = now();
UPDATE django_q_schedule SET next_run = now();
"""
# django-q2's own first look at the schedules comes only after 30 seconds.
FIRE_SCHEDULES = "from django_q.scheduler import scheduler; scheduler()"


@pytest.fixture
def released(postgres, external):
    """Returns the address of the first release's database. `restore` would migrate it, so psql loads it."""
    psql = [postgres.programs / "bin/psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction"]
    script = gzip.decompress(DUMP.read_bytes()).replace(b"SET transaction_timeout = 0;", b"")  # new in 17
    loaded = subprocess.run([*psql, "--file=-", external], input=script, capture_output=True)
    assert loaded.returncode == 0, loaded.stderr
    query(external, SET_THE_CLOCK)
    return external


@pytest.fixture
def host(released, light):
    """Returns the settings of a host on that database."""
    with ScriptedLlm() as llm:
        llm.script = copy_passages
        yield light | {
            "database_url": released,
            "secret_key": SECRET_KEY,
            "llm_base_url": llm.url,
            "llm_model": "scripted",
        }


def scheduled(conninfo, condition="true"):
    return {func for (func,) in query(conninfo, f"SELECT func FROM django_q_schedule WHERE {condition}")}


def test_the_first_releases_queued_work_and_schedules_carry_on(released, host, tmp_path):
    assert query(released, LAST_MIGRATION) == [("0003_integrity",)]
    assert query(released, ACTIVE) == [
        ("batch_retain", "processing"),
        ("batch_retain", "processing"),
        ("consolidation", "pending"),
        ("batch_retain", "pending"),
        ("file_convert_retain", "pending"),
        ("export_bank", "pending"),
    ]
    assert scheduled(released) == {*RELEASED_SCHEDULES, OPERATORS_SCHEDULE}
    operators_row = query(released, OPERATORS_ROW)
    [(export,)] = query(released, "SELECT external_id FROM operations WHERE kind = 'export_bank'")

    with Serving(tmp_path, **host) as serving:
        serving.wait_until()
        fired = run(tmp_path, "shell", "--command", FIRE_SCHEDULES, **host)
        assert fired.returncode == 0, fired.stderr
        eventually(lambda: not query(released, SHARED_TASKS) and not query(released, ACTIVE))

        api = serving.api
        assert query(released, "SELECT DISTINCT status, error FROM operations") == [("completed", "")]
        said = [
            "A badger dug under the fence.",
            "Ana lives in Ghent.",
            "The heron came back to the pond.",
            "The kingfisher nests by the bridge.",
        ]
        for chosen in ("origin=passage", "origin=fact", "type=observation"):
            assert sorted(memory["text"] for memory in api.memories(chosen)) == said, chosen
        assert api.but(bank="other").found("otter")[0] == "An otter swam past the mill."
        archive = api.send("GET", api.operation(export)["result_metadata"]["download_url"])
        assert archive.status == 200 and archive.data.startswith(b"PK")

    assert scheduled(released) == {*settings.SCHEDULES, OPERATORS_SCHEDULE}
    assert scheduled(released, "task IS NULL") == set()  # each has fired
    assert query(released, OPERATORS_ROW) == operators_row
    assert query(released, "SELECT func, result FROM django_q_task WHERE NOT success") == []
    assert "ERROR" not in serving.log.read_text()  # a scheduled task's thread, or a bad signature, only logs
