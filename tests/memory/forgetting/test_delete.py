import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps

from backstory.hosting import concurrency_limits
from memory.forgetting import delete
from memory.models import Document, MemoryUnit, MentalModelVersion
from memory.models.managers import SHOWN
from tests.support.client import eventually, work
from tests.support.locks import Pause, lock_held
from tests.support.scripted import Raw, answering, quote_everything, reason_by_rules, restate
from tests.support.tables import rows, tables_holding

SECRET = "Zebulon: I told Quixley about the zyzzyva."


def traces():
    return tables_holding("zebulon") | tables_holding("quixley") | tables_holding("zyzzyva")


@pytest.mark.parametrize("route", ["documents/d", "memories", "memories?type=world", ""])
def test_deleted_text_is_in_no_table(api, llm, route):
    api.retain(SECRET, document_id="d", metadata={"about": "zyzzyva"})
    llm.script = lambda data: Raw(400, {"error": {"message": f"cannot read {data}"}})
    api.retain("Ana: What did Quixley say?", document_id="d", update_mode="append")
    api.retain_later("Zebulon: More on that later.", document_id="d", update_mode="append")
    assert traces() >= {"document_items", "chunks", "memory_units", "entities", "terms", "llm_requests"}
    api.call("DELETE", route)
    assert traces() == set()
    work()
    assert traces() == set()


def test_a_document_deleted_while_the_llm_reads_it_stays_deleted(api, llm):
    llm.script = lambda data: api.call("DELETE", "documents/d") and restate(data)
    api.retain(SECRET, document_id="d")
    assert traces() == set()
    assert api.get("llm-requests")["items"][0]["total_tokens"] == 120


def test_a_delete_touches_no_other_document_or_bank(api):
    other = api.but(bank="other")
    for client, document in [(api, "d"), (api, "e"), (other, "d")]:
        client.retain("Marius met Noor.", document_id=document)
    assert api.call("DELETE", "documents/d")["memory_units_deleted"] == 1
    assert api.entities() == other.entities() == {"Marius": 1, "Noor": 1}
    assert api.send("DELETE", "documents/d").status == 404


def test_clearing_one_type_keeps_the_others(api, llm):
    llm.says({"text": "The agent restarted it.", "type": "experience"}, {"text": "The disk was full."})
    api.retain("Assistant: The disk was full, so I restarted it.")
    assert api.call("DELETE", "memories?type=experience")["deleted_count"] == 1
    assert [memory["text"] for memory in api.memories()] == ["The disk was full."]


def test_a_delete_with_a_filter_that_it_does_not_know_deletes_nothing(api):
    api.retain("One.")
    assert api.send("DELETE", "memories?typ=experience").status == 422
    assert len(api.memories()) == 1


def test_every_relation_is_enforced_and_cascades_in_the_database(database):
    enforced = rows(
        "SELECT conrelid::regclass::text, attname FROM pg_constraint"
        " JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]"
        " WHERE contype = 'f' AND connamespace = 'public'::regnamespace"
        " AND (confdeltype IN ('c', 'n') OR EXISTS ("
        "     SELECT FROM pg_trigger WHERE tgname = 'empty_' || conrelid::regclass::text || '_' || attname"
        " ))"  # on Citus, a trigger stands in for ON DELETE SET NULL
    )
    models = apps.get_app_config("memory").get_models()
    assert set(enforced) == {
        (m._meta.db_table, f.column) for m in models for f in m._meta.fields if f.is_relation
    }


@pytest.fixture
def concluded(api, unchecked, mind):
    """The secret has reached an observation shared with another document, an opinion and a mental model."""
    api.configure(enable_opinions=True)
    api.learn("User: Ana plays the cello.", document_id="other")
    mind.judge = answering(lambda old, new: {"answer": "repeats", "text": f"{old} {new}", "reason": SECRET})
    api.learn(SECRET, document_id="d", tags=[], entities=[{"text": "Quixley"}])
    mind.judge = reason_by_rules
    mind.answer = lambda data: (
        quote_everything(data)
        | {"opinions": [{"text": f"I believe {data['memories']}", "supported_by": [1]}]}
    )
    api.call("POST", "reflect", {"query": "What is known?"})
    api.call("POST", "mental-models", {"id": "m", "name": "All", "source_query": "What is known?"})
    work()
    assert traces() >= {"observation_history", "mental_model_versions", "llm_requests", "memory_units"}


@pytest.mark.parametrize("what", ["document", "fact", "passage"])
def test_everything_concluded_from_deleted_text_goes_and_the_rest_is_concluded_again(api, concluded, what):
    api.call("DELETE", "documents/d" if what == "document" else f"memories/{api.memory(SECRET, what)['id']}")
    assert traces() == set()
    work()
    assert traces() == set()
    assert (
        list(api.observations()) == ["Ana plays the cello."]
        and "cello" in api.get("mental-models/m")["content"]
    )


def test_a_dry_run_says_what_would_go_and_deletes_nothing(api, concluded):
    before = api.memories("origin=all")
    would = api.call("DELETE", "documents/d?dry_run=true")["would_delete"]
    assert would["memories_by_origin"] == {"passage": 1, "fact": 1, "consolidation": 1, "reflection": 1}
    assert (would["documents"], would["mental_model_versions"], would["examples"][-2]["text"]) == (
        1,
        1,
        SECRET,
    )
    assert api.call("DELETE", f"/v1/default/banks/{api.bank}?dry_run=true")["would_delete"]["documents"] == 2
    assert api.memories("origin=all") == before


@pytest.mark.parametrize(
    "route",
    [
        "documents/d",
        "memories/{fact}",
        "memories/{passage}",
        "memories/{fact}/observations",
        "memories?tags=x",
        "memories?type=world",
        "memories?type=opinion",
        "observations",
        "memories",
        "/v1/default/banks/{bank}",
    ],
)
def test_a_dry_run_takes_no_lock_and_foretells_the_delete_exactly(api, concluded, route):
    def state():
        by_id = dict(MemoryUnit.objects.values_list("uuid", "origin"))
        shown = set(MemoryUnit.objects.filter(SHOWN).values_list("uuid", flat=True))
        return by_id, shown, Document.objects.count(), MentalModelVersion.objects.count()

    api.learn({"content": "User: Ben keeps bees.", "tags": ["x"]}, document_id="other", update_mode="append")
    route = route.format(
        bank=api.bank, **{origin: api.memory(SECRET, origin)["id"] for origin in ("fact", "passage")}
    )
    with lock_held(api.bank, long=True):
        dry = api.call("DELETE", f"{route}{'&' if '?' in route else '?'}dry_run=true")
    before, shown, documents, versions = state()
    done = api.call("DELETE", route)
    after, _, documents_left, versions_left = state()
    gone, would = before.keys() - after.keys(), dry["would_delete"]
    assert gone and {example["id"] for example in would["examples"]} == set(map(str, gone))
    assert would["memories_by_origin"] == Counter(map(before.get, gone))
    assert (would["documents"], would["mental_model_versions"]) == (
        documents - documents_left,
        versions - versions_left,
    )
    assert dry["deleted_count"] == done["deleted_count"] == len(gone & shown)


@pytest.mark.parametrize("route", ["documents/d", "memories", ""])
def test_during_a_large_delete_the_bank_is_read_and_writes_are_refused_at_once(api, route, monkeypatch):
    api.retain("The heron came back.", document_id="d")
    monkeypatch.setattr(delete, "LONG_DELETE", 0)
    monkeypatch.setattr(concurrency_limits, "LOCK_PATIENCE", 10_000)
    with ThreadPoolExecutor() as pool, Pause(delete.begin, after=True) as pause:
        monkeypatch.setattr(delete, "begin", pause)
        deleting = pool.submit(api.call, "DELETE", route)
        eventually(lambda: pause.calls)
        refused = api.send("POST", "memories", {"items": [{"content": "Now."}]})
        assert (refused.status, refused.headers["Retry-After"]) == (503, "5")
        assert api.found("heron") == ["The heron came back."]
    assert deleting.result()["deleted_count"] == 1


def test_deleting_by_tag_keeps_an_upload_with_other_tags_that_waits_for_the_same_document(api):
    api.retain(SECRET, document_id="d", tags=["user:z"])
    request = json.dumps({"files_metadata": [{"document_id": "d", "tags": ["user:ben"]}]})
    queued = api.upload("files/retain", {"a.txt": b"Ben keeps bees."}, request=request)
    api.call("DELETE", "memories?tags=user:z")
    assert api.finished(queued)["status"] == "completed" and api.found("bees") == ["Ben keeps bees."]


@pytest.mark.parametrize("stage", ["judge", "answer"])
def test_a_document_deleted_while_it_is_consolidated_or_reflected_on_stays_deleted(
    api, unchecked, mind, stage
):
    script = getattr(mind, stage)

    def delete_first(data):
        api.send("DELETE", "documents/d")
        return script(data)

    setattr(mind, stage, delete_first)
    api.learn({"content": SECRET, "document_id": "d"}, "User: Ana plays the cello.")
    api.call("POST", "mental-models", {"id": "m", "name": "All", "source_query": "What is known?"})
    work()
    assert traces() == set()
    assert (
        list(api.observations()) == ["Ana plays the cello."]
        and "cello" in api.get("mental-models/m")["content"]
    )


def test_deleting_by_tag_takes_that_users_items_out_of_a_shared_document(api, mind):
    api.configure(owner_tag_prefix="nobody:")
    api.learn(
        {"content": SECRET, "tags": ["user:z"]},
        {"content": "User: Ben keeps bees.", "tags": ["user:ben"]},
        "User: No tags.",
        document_id="d",
    )
    api.retain_later(SECRET, tags=["user:z"])
    assert api.call("DELETE", "memories?tags=user:z")["deleted_count"] == 2
    assert traces() == set() and len(api.observations()) == 2
    assert (api.get("documents/d")["original_text"], api.get("documents/d")["tags"]) == (
        "User: Ben keeps bees.\nUser: No tags.",
        ["user:ben"],
    )


def test_clearing_world_memories_keeps_only_the_passages_that_experiences_rest_on(api, llm):
    llm.says(
        {"text": SECRET, "passages": [1]},
        {"text": "The agent agreed.", "type": "experience", "passages": [2]},
    )
    api.retain(f"{SECRET}\nAssistant: Agreed.", document_id="d")
    api.call("DELETE", "memories?type=world")
    assert traces() == set() and [memory["text"] for memory in api.memories()] == ["The agent agreed."]


def test_a_fact_that_borrowed_erased_words_goes_too(api, mind):
    told = "Ana: I was diagnosed with diabetes."
    mind.says(
        {"text": "Ben is sorry that Ana has diabetes.", "passages": [2]},
        {"text": "Ben plays chess.", "passages": [3]},
    )
    api.learn(f"{told}\nBen: I am so sorry to hear that.\nBen: I play chess.")
    api.call("DELETE", f"memories/{api.memory(told, 'passage')['id']}")
    assert tables_holding("diabet") == set() and api.memory("Ben plays chess.")
