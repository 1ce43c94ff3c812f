"""Whatever one bank is doing or waiting for, the others are served."""

import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.db import connection

from backstory.hosting import concurrency_limits, upkeep
from memory.db.concurrency import ConcurrencyLimit
from memory.models import Bank, Embedding, Operation
from memory.operations import worker
from memory.transfer import importing
from recall import pipeline
from tests.support.client import eventually, work
from tests.support.locks import Pause, lock_held
from tests.support.scripted import restate

HERON = "The heron came back."
LARGE = {"content": "A note.", "metadata": {"padding": "x" * 30_000}}


@pytest.fixture
def other(api, endpoint):
    other = api.but(bank="other")
    for client in (api, other):
        client.retain(HERON)
    return other


@pytest.fixture
def pool():
    with ThreadPoolExecutor(80) as threads:
        yield threads


def send_retain(api, text, **options):
    return api.send("POST", "memories", {"items": [{"content": text}], **options})


def mcp_recall(api):
    call = {"name": "recall", "arguments": {"query": "heron", "budget": "low"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    reply = api.send("POST", f"/mcp/{api.bank}", body, {"Accept": "application/json, text/event-stream"})
    return reply.json["result"]


def assert_is_served(client):
    assert client.found("heron")[0] == HERON
    assert client.retain("An otter too.")["warnings"] == []
    assert client.get("/health")["database"] == "connected"


def work_in_a_thread():
    work()
    connection.close()


@pytest.mark.parametrize("asynchronous", [False, True])
def test_retains_that_wait_for_a_banks_lock_hold_nobody_up(api, other, pool, asynchronous, monkeypatch):
    monkeypatch.setattr(concurrency_limits, "LOCK_PATIENCE", 120)
    with lock_held(api.bank):
        waiting = [pool.submit(send_retain, api, f"Note {n}.", **{"async": asynchronous}) for n in range(30)]
        eventually(lambda: concurrency_limits.REQUESTS.admitted[api.bank] == 30)
        assert_is_served(other)
        assert api.found("heron") == [HERON] and not any(reply.done() for reply in waiting)
    assert {reply.result().status for reply in waiting} == {200}
    work()
    assert len(api.memories()) == 31


def test_a_write_that_cannot_have_the_lock_is_told_when_to_come_back(api, other, monkeypatch):
    monkeypatch.setattr(concurrency_limits, "LOCK_PATIENCE", 0.2)
    with lock_held(api.bank):
        refused = [send_retain(api, "Late."), api.send("DELETE", ""), api.send("PATCH", "", {"name": "N"})]
    assert {(reply.status, reply.headers["Retry-After"]) for reply in refused} == {(503, "5")}
    assert "busy" in refused[0].json["detail"] and len(api.memories()) == 1


@pytest.mark.parametrize("target", ["new", "other"])
def test_during_a_large_import_writes_to_its_bank_are_refused_at_once(api, other, pool, target, monkeypatch):
    monkeypatch.setattr(concurrency_limits, "LOCK_PATIENCE", 10_000)
    monkeypatch.setattr(importing, "LONG_IMPORT_BYTES", 0)
    into, archive = api.but(bank=target), api.exported()
    query = "mode=merge" if target == "other" else "target_bank_id=new"
    with Pause(importing.Loader.load, after=True) as pause:
        monkeypatch.setattr(importing.Loader, "load", lambda loader: pause(loader))
        (other if target == "other" else api).upload(f"transfer/import?{query}", {"a.zip": archive}, "file")
        queued = other.retain_later("Queued before.")
        working = pool.submit(work_in_a_thread)
        eventually(lambda: pause.calls)
        refused = [send_retain(into, "Now."), into.upload("files/retain", {"a.txt": b"Now."})]
        assert {(reply.status, reply.headers["Retry-After"]) for reply in refused} == {(503, "5")}
        assert other.found("heron")[0] == HERON
        later = api.retain_later("Stored beside the import.")
        eventually(lambda: api.operation(later)["status"] == "completed")
    working.result()
    work(skip_waits=True)
    assert other.operation(queued)["status"] == "completed" and send_retain(into, "Now.").status == 200


def test_a_worker_passes_over_a_locked_bank_without_counting_a_failure(api, other):
    blocked = [api.retain_later(f"Note {n}.") for n in range(3)]
    free = other.retain_later("An otter too.")
    with lock_held(api.bank):
        work()
        assert other.operation(free)["status"] == "completed"
        assert "busy" in api.operation(blocked[0])["error_message"]
    work(skip_waits=True)
    assert {(done["status"], done["retry_count"]) for done in map(api.operation, blocked)} == {
        ("completed", 0)
    }


def test_recalls_through_mcp_share_the_limit_and_leave_room_for_other_banks(api, other, pool, monkeypatch):
    recall_once = pipeline.recall_once
    monkeypatch.setattr("memory.db.concurrency.MAX_WAIT_SECONDS", 120)
    with Pause(recall_once) as pause:
        paused = {api.bank: pause}
        monkeypatch.setattr(
            pipeline, "recall_once", lambda asked: paused.get(str(asked.scope.bank), recall_once)(asked)
        )
        calls = [pool.submit(mcp_recall, api) for _ in range(64)]
        eventually(lambda: pipeline.RECALLS.admitted[api.bank] == 64)
        assert_is_served(other)
        assert len(pause.calls) == pipeline.RECALLS.running
    assert all(HERON in call.result()["content"][0]["text"] for call in calls)


def test_past_its_capacity_it_refuses_and_says_when_to_come_back(api, other, pool, monkeypatch):
    limit = ConcurrencyLimit(running=1, ceiling=1, per_bank=2, total=2)
    monkeypatch.setattr(pipeline, "RECALLS", limit)
    with Pause(pipeline.recall_once) as pause:
        monkeypatch.setattr(pipeline, "recall_once", pause)
        admitted = [pool.submit(api.found, "heron") for _ in range(2)]
        eventually(lambda: limit.is_full)
        refused, by_mcp = api.send("POST", "memories/recall", {"query": "heron"}), mcp_recall(api)
        assert api.get("stats")["total_documents"] == 1
    assert refused.status == 503 and refused.headers["Retry-After"] and "capacity" in refused.json["detail"]
    assert by_mcp["isError"] and "Try again in 2 seconds" in by_mcp["content"][0]["text"]
    assert [reply.result() for reply in admitted] == [[HERON]] * 2


def test_a_request_that_is_still_being_sent_takes_no_slot(api, other, monkeypatch):
    monkeypatch.setattr(concurrency_limits, "REQUESTS", ConcurrencyLimit(1, 1, 1, 1))
    with socket.create_connection(("127.0.0.1", urlsplit(api.url).port)) as slow:
        slow.sendall(b"POST /v1/default/recall HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert api.found("heron") and api.found("heron")


def test_large_sync_retains_wait_for_a_worker_and_block_no_other_large_body(api, other, pool, monkeypatch):
    monkeypatch.setattr("backstory.api.retain.RETAINED_IN_REQUEST", 100)
    monkeypatch.setattr("memory.retain.pipeline.WORKER_DELAY", worker.SILENT_AFTER)
    worker.beat()
    large = [pool.submit(api.retain, *[LARGE] * 40, document_id=f"d{n}") for n in range(4)]
    eventually(lambda: Operation.objects.filter(status="pending").count() == 4)
    assert api.retain_later(*[LARGE] * 40) and other.retain_later(*[LARGE] * 40)
    assert not any(reply.done() for reply in large)
    work()
    assert [(reply.result()["warnings"], reply.result()["operation_id"]) for reply in large] == [
        ([], None)
    ] * 4
    assert api.get("documents/d3")["memory_unit_count"] == 40


def test_a_large_sync_retain_needs_no_worker(api, other, monkeypatch):
    monkeypatch.setattr("backstory.api.retain.RETAINED_IN_REQUEST", 0)
    worker.live_workers().delete()
    assert api.retain("An otter too.")["operation_id"] is None
    assert api.found("otter")[0] == "An otter too."


def test_text_is_stored_and_embedded_while_the_worker_waits_for_the_llm(api, other, llm, pool):
    with Pause(restate) as llm.script:
        slow = [api.retain_later(f"Note {n}.") for n in range(3)]
        working = pool.submit(work_in_a_thread)
        eventually(lambda: llm.script.calls)
        queued = other.retain_later("The kingfisher is new.")
        eventually(lambda: "The kingfisher is new." in other.hits("semantic", "kingfisher"))
        assert len(api.memories()) == 4 and len(llm.script.calls) == 1
    working.result()
    assert (
        {api.operation(one)["status"] for one in slow} == {other.operation(queued)["status"]} == {"completed"}
    )


def test_sync_retains_that_wait_for_the_llm_hold_nobody_up(api, other, llm, pool):
    other.configure(retain_extraction_mode="chunks")
    with Pause(restate) as llm.script:
        waiting = [pool.submit(api.retain, f"Note {n}.") for n in range(55)]
        eventually(lambda: Embedding.objects.filter(vector__isnull=False).count() == 57)
        assert_is_served(other)
    assert [reply.result()["warnings"] for reply in waiting] == [[]] * 55


def test_text_is_stored_while_a_scheduled_task_is_stuck(api, other, pool):
    with Pause(lambda: None) as task:
        working = pool.submit(lambda: (worker.drain(alongside=task), connection.close()))
        queued = api.retain_later("An otter too.")
        eventually(lambda: api.operation(queued)["status"] == "completed")
    working.result()


def test_upkeep_goes_on_after_one_banks_error(api, other, monkeypatch):
    Embedding.objects.update(vector=None)
    real, first = upkeep.embedder_for, []

    def fail_once(bank):
        if not first:
            first.append(bank)
            raise RuntimeError
        return real(bank)

    monkeypatch.setattr(upkeep, "embedder_for", fail_once)
    upkeep.run()
    assert [operation.bank for operation in Operation.objects.all()] == list(
        Bank.objects.exclude(pk=first[0].pk)
    )


def test_the_dry_run_of_a_template_takes_no_lock(api, other):
    template = {"version": "1", "directives": [{"name": "Brief", "content": "Be brief."}]}
    with lock_held(api.bank, long=True):
        assert api.call("POST", "import?dry_run=true", template)["directives_created"] == ["Brief"]
    assert api.get("directives")["items"] == []
