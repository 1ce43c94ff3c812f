"""`/health/ready` says whether this process can serve a recall now."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from django.conf import settings
from django.db import connection
from psycopg_pool import PoolTimeout

from backstory.hosting import concurrency_limits
from backstory.hosting.postgres import EmbeddedPostgres
from backstory.observability import readiness
from memory.db.concurrency import ConcurrencyLimit
from memory.models import Worker
from memory.providers.embedding import embedder
from memory.providers.loading import Loading
from recall import pipeline
from tests.support.client import eventually
from tests.support.databases import query
from tests.support.scripted import Raw


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not pass for a database that hangs."""
    monkeypatch.setattr(readiness, "DATABASE_SECONDS", 60)
    monkeypatch.setattr(readiness, "ENDPOINT_SECONDS", 60)


def ready(api):
    return api.but(key=None).send("GET", "/health/ready")


def as_administrator(statement):
    return query(EmbeddedPostgres(settings.BACKSTORY.data_dir).conninfo("postgres"), statement)


def end_the_probes_connection():
    pid = readiness.own_connection().connection.info.backend_pid
    assert as_administrator(f"SELECT pg_terminate_backend({pid}, 60000)") == [(True,)]


def test_it_is_ready_without_workers_or_an_llm(api, llm):
    Worker.objects.all().delete()
    llm.script = lambda data: Raw(500)
    reply = ready(api)
    assert reply.status == 200 and llm.requests == []
    assert reply.json == api.get("/health") | {"cause": None}
    assert (reply.json["status"], list(reply.json["degraded"])) == ("degraded", ["workers"])


def test_it_is_not_ready_while_the_database_refuses_connections(api):
    assert ready(api).status == 200
    as_administrator("ALTER DATABASE backstory ALLOW_CONNECTIONS false")
    try:
        end_the_probes_connection()
        reply = ready(api)
    finally:
        as_administrator("ALTER DATABASE backstory ALLOW_CONNECTIONS true")
    assert reply.status == 503
    assert reply.json == {
        "status": "unhealthy",
        "database": "unreachable",
        "degraded": {"database": "The database does not answer"},
        "cause": "The database does not answer",
    }
    assert ready(api).status == 200


def test_a_lost_connection_is_replaced_without_a_failure(api):
    assert ready(api).status == 200
    end_the_probes_connection()
    assert ready(api).status == 200


def test_a_database_that_hangs_is_not_waited_for_and_is_asked_once(api, monkeypatch):
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with connection.cursor() as cursor, monkeypatch.context() as patch:
        patch.setattr(readiness, "DATABASE_SECONDS", 0.05)
        cursor.execute("BEGIN; LOCK TABLE workers")
        try:
            replies = [ready(api) for _ in range(3)]
            assert eventually(lambda: as_administrator(waiting)[0][0]) == 1
        finally:
            cursor.execute("ROLLBACK")
    assert [(reply.status, reply.json["database"]) for reply in replies] == [(503, "unreachable")] * 3
    assert ready(api).status == 200


def test_it_answers_while_requests_hold_every_connection_and_running_slot(api, monkeypatch):
    limit = ConcurrencyLimit(running=0, ceiling=0, per_bank=5, total=10)
    monkeypatch.setattr(concurrency_limits, "REQUESTS", limit)
    connection.close()
    with ExitStack() as held:
        with suppress(PoolTimeout):  # an earlier test's thread may still have one
            for _ in range(connection.pool.max_size):
                held.enter_context(connection.pool.connection(timeout=2))
        with ThreadPoolExecutor(4) as threads:
            assert [reply.status for reply in threads.map(ready, [api] * 4)] == [200] * 4


def test_it_is_not_ready_until_the_embedding_model_has_loaded(api, monkeypatch):
    loaded = threading.Event()
    monkeypatch.setattr(embedder(), "loading", Loading("slow", loaded.wait))
    reply = ready(api)
    loaded.set()
    assert (reply.status, reply.json["status"], reply.json["database"]) == (503, "unhealthy", "connected")
    assert reply.json["cause"] == reply.json["degraded"]["embeddings"] == "The model slow is still loading"
    eventually(lambda: ready(api).status == 200)


def test_it_is_not_ready_when_the_embedding_model_did_not_load(api, monkeypatch):
    def load():
        raise OSError("no such file")

    monkeypatch.setattr(embedder(), "loading", Loading("broken", load))
    eventually(lambda: ready(api).json["cause"] == "The model broken did not load: no such file")
    assert ready(api).status == 503
    assert api.get("/health")["status"] == "degraded"


def test_an_embedding_endpoint_that_fails_only_degrades_it(api, endpoint):
    endpoint.failure = Raw(500)
    reply = ready(api)
    assert (reply.status, reply.json["cause"]) == (200, None)
    assert "embedding endpoint" in reply.json["degraded"]["embeddings"]
    endpoint.failure = None
    assert "embeddings" not in ready(api).json["degraded"]


def test_an_embedding_endpoint_that_hangs_is_not_waited_for(api, endpoint, monkeypatch):
    monkeypatch.setattr(readiness, "ENDPOINT_SECONDS", 0.05)
    monkeypatch.setattr("memory.providers.embedding.QUERY_SECONDS", 600)
    released, respond = threading.Event(), endpoint.respond
    endpoint.respond = lambda request: released.wait() and respond(request)
    try:
        assert ready(api).status == 200
    finally:
        released.set()
    assert readiness.ENDPOINT.result(60).ok


@pytest.mark.parametrize(("module", "name"), [(pipeline, "RECALLS"), (concurrency_limits, "REQUESTS")])
def test_it_is_not_ready_only_when_a_limit_is_full_for_every_bank(api, monkeypatch, module, name):
    def recall_status(client):
        return client.send("POST", "memories/recall", {"query": "heron"}).status

    other = api.but(bank="other")
    for client in (api, other):
        client.retain("The heron came back.")
    limit = ConcurrencyLimit(running=2, ceiling=2, per_bank=1, total=2)
    monkeypatch.setattr(module, name, limit)
    with limit.admission(api.bank):
        assert (recall_status(api), recall_status(other), ready(api).status) == (503, 200, 200)
        with limit.admission("third"):
            reply = ready(api)
            assert (recall_status(other), reply.status) == (503, 503)
    cause = f"This process is at its limit of 2 {name.lower()}"
    assert reply.json["cause"] == reply.json["degraded"][name.lower()] == cause
    assert ready(api).status == 200
