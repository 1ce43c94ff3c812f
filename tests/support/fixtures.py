import socket
import threading
from uuid import uuid4

import pytest
import uvicorn
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.db import connection
from django.utils import translation

from backstory.hosting import citus, startup
from backstory.hosting.pools import use_pools
from backstory.management.commands.web import warm_up
from backstory.observability import health
from memory.models import Bank, LlmPause, LlmRecord, TokenDay
from tests.support.client import Client, eventually, work
from tests.support.people import fill, logged_in, person
from tests.support.scripted import ScriptedEmbeddings, ScriptedLlm, copy_passages
from tests.support.servers import chosen_server
from tests.support.tables import assert_all_is_in_order, rows

FIRST_DISTRIBUTED = "0013"


@pytest.fixture(scope="session")
def database():
    """Yields the Citus cluster, if the tests run on one."""
    with chosen_server(settings.BACKSTORY.data_dir) as cluster:
        rows("ALTER SYSTEM SET fsync = off")  # tests kill processes, and never the machine
        rows("SELECT pg_reload_conf()")
        if cluster:  # so that every later migration is tried on a distributed database
            call_command("migrate", "memory", FIRST_DISTRIBUTED, verbosity=0)
            citus.distribute(shards=4)
        startup.migrate()
        startup.fetch_models()
        use_pools()
        yield cluster
        connection.close()
        connection.close_pool()


@pytest.fixture(scope="session")
def url(database):
    warm_up()
    health.check_reranker(wait=None)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(
            uvicorn.Config("backstory.asgi:application", lifespan="off", log_config=None, access_log=False)
        )
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def api(url):
    """A client for a new bank. Whatever the test did, `doctor --deep` must find nothing afterwards."""
    yield Client(url, settings.BACKSTORY.api_key, f"bank-{uuid4().hex[:8]}")
    try:
        assert_all_is_in_order()
    finally:
        translation.deactivate()  # Django's test client leaves a page's language in this thread
        Bank.objects.all().delete()
        TokenDay.objects.all().delete()
        LlmPause.objects.all().delete()
        LlmRecord.objects.all().delete()
        LogEntry.objects.all().delete()  # it names documents, and outlives their bank


@pytest.fixture
def worker(api):
    """Runs operations in the background, for a client that polls."""
    done = threading.Event()

    def keep_working():
        while not done.wait(0.05):
            work()
        connection.close()

    (thread := threading.Thread(target=keep_working)).start()
    yield
    done.set()
    thread.join()


@pytest.fixture
def configure(monkeypatch):
    """Changes BACKSTORY_* settings for the test."""
    return lambda **changes: monkeypatch.setattr(
        settings, "BACKSTORY", settings.BACKSTORY.model_copy(update=changes)
    )


@pytest.fixture(params=["held", "proposed"])
def held_or_not(request, configure):
    """Runs the test with the index in memory, and again with SQL proposing its rows."""
    if request.param == "proposed":
        configure(index_cache_mb=0)


@pytest.fixture
def llm(configure, monkeypatch):
    """For tests of extraction, so that no consolidation follows by itself."""
    for module in ("memory.units.derived", "memory.extraction.storing_facts"):
        monkeypatch.setattr(f"{module}.consolidate_if_wanted", lambda bank: None)
    yield from scripted_llm(configure)


@pytest.fixture
def mind(configure):
    """An LLM for everything. Each passage gives one fact in the same words."""
    for server in scripted_llm(configure):
        server.script = copy_passages
        yield server


@pytest.fixture
def unchecked(monkeypatch):
    """For tests of what becomes of an LLM's replies, whose scripts make up words that no passage has."""
    monkeypatch.setattr("memory.extraction.support.Support.fault_in", lambda *_: "")
    monkeypatch.setattr("memory.extraction.support.Support.has_name", lambda *_: True)
    monkeypatch.setattr("consolidation.pairing.Pair.is_worth_asking", True)
    monkeypatch.setattr("consolidation.verdicts.ALIKE", -1)
    monkeypatch.setattr("consolidation.verdicts.is_drawn_from", lambda *_: True)
    monkeypatch.setattr("memory.providers.llm.note_checked", lambda *_: None)
    monkeypatch.setattr("memory.extraction.facts.is_missed", lambda *_: False)


def scripted_llm(configure):
    with ScriptedLlm() as server:
        configure(llm_base_url=server.url, llm_model="scripted", llm_api_key="llm-secret")
        yield server


@pytest.fixture
def endpoint(configure, monkeypatch):
    monkeypatch.setattr("memory.providers.embedding_endpoint.PAUSE_SECONDS", 0)
    with ScriptedEmbeddings() as server:
        configure(embedding_base_url=server.url, embedding_model="remote-model")
        yield server


@pytest.fixture
def bank(api, mind):
    return fill(api)


@pytest.fixture
def owner(database):
    """The pages, as the superuser sees them."""
    return logged_in(person(is_superuser=True))


@pytest.fixture
def nothing_at_once(monkeypatch):
    """Every retain is an operation, as a large one is."""
    monkeypatch.setattr("memory.retain.at_once.MAX_ITEMS", 0)
