"""An archive that the real Hindsight exported. tests/data/README.md says how it was made."""

import hashlib
import json
from pathlib import Path

import pytest
from django.core.management import CommandError

from consolidation.pipeline import sweep
from memory.models import Bank, Webhook
from tests.support.client import work
from tests.support.documents import zipped
from tests.support.processes import command
from tests.support.receiver import Receiver
from tests.support.tables import tables_holding

FOLDER = Path(__file__).parents[2] / "data/hindsight-archive"
FILES = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in FOLDER.rglob("*.json")}
CHAT = json.loads(FILES["documents/000000.json"])


@pytest.fixture
def ana(api, mind):
    done = (ana := api.but(bank="ana")).imported(zipped(FILES))
    assert done["result_metadata"]["warnings"] == ["These settings were ignored: recall_budget_max"]
    return ana


def test_facts_keep_their_ids_entities_tags_and_dates_and_no_llm_is_called(ana, mind):
    sweep()
    work()
    for fact in CHAT["facts"]:
        memory = ana.get(f"memories/{fact['source_id']}")
        assert [memory[name] for name in ("text", "type", "tags", "context", "metadata", "entities")] == [
            fact[name] for name in ("text", "fact_type", "tags", "context", "metadata", "entities")
        ]
    job = ana.memory("Ana lost her job at Acme")
    assert (job["mentioned_at"], job["occurred_start"]) == (
        "2026-03-09T21:30:00-06:00",
        "2025-11-02T18:00:00-06:00",
    )
    assert ana.memory("张伟对花生过敏")["mentioned_at"] is None
    assert ana.get("documents/chats%2F1")["original_text"] == CHAT["original_text"]
    assert ana.get("stats")["links_by_link_type"]["caused_by"] == 1
    assert "花生" in ana.hits("semantic", "peanut allergy")[0] and mind.requests == []


def test_what_its_llm_skipped_is_found_and_what_was_withdrawn_is_not(ana):
    assert ana.found("QP-8830")[0] == "Ana: The locker code is QP-8830."
    assert "trombone" not in str(ana.found("trombone"))
    assert ana.memory("Ben owns a trombone")["invalidation_reason"] == "He borrowed it."


def test_observations_settings_rules_and_mental_models_come_too(ana):
    [observation] = ana.memories("type=observation")
    sources = {ana.memory(text)["id"] for text in ("Ana moved to Ghent", "Ana keeps three hives of bees")}
    assert (observation["text"], set(observation["source_memory_ids"])) == (
        "Ana is a beekeeper in Ghent.",
        sources,
    )
    profile = ana.get("profile")
    assert (profile["name"], profile["mission"], profile["disposition"]["empathy"]) == (
        "Ana's helper",
        "Help Ana.",
        5,
    )
    assert (
        ana.get("directives")["items"][0]["priority"] == 2 and Webhook.objects.get().secret == "not-a-secret"
    )
    assert ana.get("mental-models/home")["content"] == "Ana lives in Ghent.\n"


def test_what_was_imported_can_be_forgotten_and_added_to(ana, mind):
    kept = ana.memory("Ana keeps three hives of bees")["id"]
    ana.learn("Ana: I bought a kayak.", document_id="chats/1", update_mode="append")
    assert mind.passages == ["Ana: I bought a kayak."] and ana.get(f"memories/{kept}")
    ana.call("DELETE", f"memories/{ana.memory('Ana moved to Ghent')['id']}")
    assert tables_holding("Ghent") == set()


def test_a_chunk_that_no_llm_read_becomes_passages_and_is_not_kept_twice(api):
    stored = CHAT["facts"][1] | {"text": CHAT["original_text"], "entities": []}
    manifest = {"source_bank_id": api.bank, "document_count": 1}
    files = {"manifest.json": manifest, "documents/0.json": CHAT | {"facts": [stored]}}
    api.imported(zipped({name: json.dumps(value) for name, value in files.items()}))
    memories = api.memories("origin=all")
    assert [memory["text"] for memory in memories] == CHAT["original_text"].split("\n")
    assert stored["source_id"] in [memory["id"] for memory in memories]


def test_what_cannot_be_honoured_is_reported(api):
    traced = FILES["mental_models.json"].replace(
        rb"\"recall_max_tokens\": null", rb"\"recall_max_tokens\": 9"
    )
    queue = json.dumps([{"operation_type": "batch_retain", "status": "pending"}])
    archive = zipped(FILES | {"mental_models.json": traced, "data/async_operations.json": queue})
    warnings = " ".join(api.imported(archive)["result_metadata"]["warnings"])
    assert "'home' were ignored: recall_max_tokens" in warnings and "still waited" in warnings


def test_its_knowledge_base_schedules_and_attachments_come_too(api):
    picture, [model] = b"a picture", json.loads(FILES["mental_models.json"])
    text = f"{CHAT['original_text']}\n\n⟦hs-att:{hashlib.sha256(picture).hexdigest()[:12]}⟧"
    rows = {
        "documents/000000.json": CHAT | {"original_text": text},
        "attachments.json": [{"document_id": CHAT["id"], "entry": "blobs/0.bin", "media_type": "image/png"}],
        "mental_models.json": [model | {"trigger": {"mode": "delta", "refresh_cron": "0 3 * * *"}}],
        "knowledge_pages.json": [
            {"id": "kp", "parent_id": "kf", "kind": "page", "name": "Home", "mental_model_id": "home"},
            {"id": "kf", "parent_id": None, "kind": "folder", "name": "Life", "mental_model_id": None},
        ],
    }
    api.imported(zipped(FILES | {name: json.dumps(rows[name]) for name in rows} | {"blobs/0.bin": picture}))
    ana = api.but(bank="ana")
    [page] = ana.get("knowledge-base/tree")["roots"][0]["children"]
    assert (page["id"], page["trigger"]["refresh_cron"]) == ("kp", "0 3 * * *")
    assert "Ghent" in ana.get("knowledge-base/pages/kp")["body"]
    assert ana.send("GET", ana.get("documents/chats%2F1")["attachments"][0]["url"]).data == picture


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"documents/000001.json": None}, "2 of the 3 documents"),
        ({"documents/000002.json": b'{"id": "ben", "fac'}, "000002.json has a wrong row"),
        ({"observations.json": b'[{"text": '}, "observations.json"),
        ({"manifest.json": FILES["manifest.json"].replace(b'version": 1', b'version": 2')}, "Upgrade"),
    ],
)
def test_a_damaged_one_changes_nothing(api, tmp_path, changed, cause):
    (path := tmp_path / "a.zip").write_bytes(
        zipped({n: data for n, data in (FILES | changed).items() if data})
    )
    with pytest.raises(CommandError, match=cause):
        command("import", path)
    assert not Bank.objects.exists()


def scripted_hindsight(routes):
    """It has the banks `ana` and `gone`, and answers 404 to what is not listed."""
    routes = routes | {
        "GET ": (200, {"banks": [{"bank_id": "gone"}, {"bank_id": "ana"}]}),
        "GET /ana/stats": (200, {}),
    }

    def answer(call):
        route = f"{call.method} {call.path.partition('?')[0].removeprefix('/v1/default/banks')}"
        return *routes.get(route, (404, {"detail": "Not Found"})), {}

    return Receiver(answer)


def test_a_pull_goes_on_past_a_bank_that_fails_and_keeps_the_key_from_the_file_store(api):
    with Receiver(lambda call: (200, zipped(FILES), {})) as store:
        done = {"status": "completed", "result_metadata": {"download_url": f"{store.url}/signed"}}
        routes = {
            "POST /ana/transfer/export": (202, {"operation_id": "x"}),
            "GET /ana/operations/x": (200, done),
            "GET /ana/aliases": (200, {"aliases": [{"alias": "anna", "primary": False}]}),
        }
        with (
            scripted_hindsight(routes) as server,
            pytest.raises(CommandError, match=r"1 of 2.*\ngone: .*404"),
        ):
            command("import", server.url, "--key", "theirs")
    assert {call.headers["Authorization"] for call in server.calls} == {"Bearer theirs"}
    assert "Authorization" not in store.calls[0].headers
    assert api.but(bank="anna").get("stats")["total_documents"] == 3


def test_a_pull_from_an_older_hindsight_uses_its_older_route(api):
    with scripted_hindsight({"GET /ana/document-transfer": (200, zipped(FILES))}) as server:
        assert "Imported 3 document(s)" in command(
            "import", server.url, "--from-bank", "ana", "--bank", api.bank
        )
