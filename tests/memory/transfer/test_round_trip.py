import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.utils import timezone

from backstory.hosting import retention
from backstory.models import ApiKey
from memory.models import Bank, MemoryUnit, StoredFile
from memory.transfer.format import TABLES
from tests.support.client import work
from tests.support.documents import unzipped, zipped
from tests.support.processes import command
from tests.support.tables import tables_holding

LISTS = (
    *(
        "memories/list?origin=all",
        "memories/list?origin=all&state=invalidated",
        "documents",
        "entities",
        "tags",
    ),
    *("directives", "mental-models", "mental-models/home/history", "webhooks", "config", "export", "graph"),
)


@pytest.fixture
def lived_in(api, mind):
    """With a timeline, history, a correction, a withdrawal, an erasure, an alias and a mental model."""
    api.configure(retain_mission="Dates.")
    api.learn("Ana lives in Porto.", document_id="jan", timestamp="2026-01-05T10:00:00-06:00", tags=["t"])
    api.learn("Ana lives in Ghent.", document_id="apr", timestamp="2026-04-05T10:00:00Z", tags=["t"])
    api.learn(
        "Ben is 40.", "Cleo is tall.", "Dan went to Zanzibar.", '张伟 said "a\\b"\tc\x01.', document_id="misc"
    )
    api.call("PATCH", f"memories/{api.memory('Ben is 40.')['id']}", {"text": "Ben is 41."})
    api.call(
        "PATCH", f"memories/{api.memory('Cleo is tall.')['id']}", {"state": "invalidated", "reason": "No."}
    )
    api.call("DELETE", f"memories/{api.memory('Dan went to Zanzibar.')['id']}")
    api.call("POST", f"entities/{api.get('entities')['items'][0]['id']}/aliases", {"name": "Annie"})
    api.call("POST", "directives", {"name": "Brief", "content": "Answer briefly."})
    api.call("POST", "mental-models", {"id": "home", "name": "Home", "source_query": "Where is Ana?"})
    api.send("POST", "webhooks", {"url": "http://hooks.test", "secret": "s", "enabled": False})
    work()
    return api


def everything(api):
    """All that a client can see, with the bank's id taken out."""
    seen = {path: api.get(path) for path in LISTS}
    seen["graph"] = sorted(edge["data"]["id"] for edge in seen["graph"]["edges"])
    seen["history"] = [api.get(f"memories/{row['id']}/history") for row in api.memories("type=observation")]
    seen["entities"] = [api.get(f"entities/{row['id']}") for row in seen["entities"]["items"]]
    seen["then"] = api.found("Where does Ana live?", as_of="2026-02-01T00:00:00Z")
    seen["now"] = api.found("Where does Ana live?")
    return json.loads(json.dumps(seen).replace(api.bank, "BANK"))


def test_a_round_trip_keeps_ids_history_timeline_and_curation_and_calls_no_llm(lived_in, mind, tmp_path):
    before, calls, copy = everything(lived_in), len(mind.requests), lived_in.but(bank="the-copy")
    assert "Ana lives in Porto." in before["then"] and "Ana lives in Ghent." not in before["then"]
    command("export", path := tmp_path / "bank.zip", "--bank", lived_in.bank)
    command("import", path, "--bank", copy.bank)
    assert copy.get("stats")["pending_embeddings"] == 0
    work()
    assert everything(copy) == before and len(mind.requests) == calls

    assert copy.retain("Ben is 40.", "Cleo is tall.", "Dan went to Zanzibar.", document_id="misc")["warnings"]
    work()
    assert {row["text"] for row in copy.memories("type=world&document_id=misc")} == {"Ben is 41."}
    copy.call("DELETE", "documents/apr")
    assert copy.memory("Ana lives in Porto.")["state"] == "valid"
    assert everything(lived_in) == before


def test_the_routes_restore_a_deleted_bank_with_its_logs(lived_in):
    before, logged = everything(lived_in), lived_in.get("llm-requests")
    archive = lived_in.exported("transfer/export?include_history=true")
    lived_in.call("DELETE", "")
    done = lived_in.imported(archive, "include_history=true")
    assert (done["status"], done["result_metadata"]["documents_imported"]) == ("completed", 3)
    assert everything(lived_in) == before and lived_in.get("llm-requests") == logged
    assert lived_in.get("audit-logs?action=retain")["total"] == 3 and not StoredFile.objects.exists()


def test_the_archive_covers_every_table_and_column_or_leaves_it_out_on_purpose():
    carried = {table.name: table.columns.split() for table in TABLES}
    tables = {m._meta.db_table: m for m in apps.get_app_config("memory").get_models() if not m._meta.proxy}
    assert tables.keys() - carried.keys() == {
        *("banks", "embeddings"),  # in the manifest, and in a file of their own
        *("terms", "entity_cooccurrences", "repairs", "index_changes"),  # kept by triggers
        *(
            "operations",
            "workers",
            "token_days",
            "llm_pauses",
            "llm_records",
            "next_embeddings",
            "stored_files",
            "stored_file_parts",
            "webhook_deliveries",
        ),
        *("kept_recalls", "recall_timings", "saved_checks"),
    }
    assert {
        f"{name}.{field.attname}"
        for name in carried
        for field in tables[name]._meta.concrete_fields
        if field.attname not in ("id", "bank_id", *carried[name])
    } == {
        *(
            "document_items.operation_id",
            "document_items.replaces",
            "chunks.operation_id",
            "chunks.is_paused",
            "llm_requests.retry_at",
            "mental_models.scheduled_at",
        ),
        *("document_items.merges", "document_items.follows"),
        *(
            f"memory_units.{name}"
            for name in ("reading_version", "sentences", "matters", "changes", "labels")
        ),
        *("entities.mention_count", "entities.first_seen", "entities.last_seen"),
    }


def test_the_archives_page_names_every_file_and_column(request):
    page = (request.config.rootpath / "docs/reference/archive.md").read_text()
    for table in TABLES:
        assert f"| `{table.member}` | `{table.columns}` |" in page


def test_a_clone_may_take_only_the_settings(lived_in):
    lived_in.finished(lived_in.send("POST", "clone?target_bank_id=empty&include_data=false"))
    clone = lived_in.but(bank="empty")
    assert clone.memories() == [] and clone.get("export")["directives"][0]["name"] == "Brief"
    assert lived_in.send("POST", "clone?target_bank_id=empty").status == 409


def test_some_documents_bring_nothing_of_the_others(lived_in):
    archive = lived_in.exported("document-transfer/export?document_id=jan&include_observations=true")
    assert not any(
        word in data for data in unzipped(archive).values() for word in (b"Ghent", b"Ben", b"hooks")
    )
    (other := lived_in.but(bank="other")).imported(archive, "mode=merge")
    assert other.memory("Ana lives in Porto.")["state"] == "valid"
    assert lived_in.send("POST", "document-transfer/export?document_id=absent").status == 404


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        ("skip", ["Ana is here.", "Ana keeps bees."]),
        ("replace", ["Ana is there.", "Ana keeps bees."]),
        ("new-id", ["Ana is here.", "Ana is there.", "Ana keeps bees."]),
    ],
)
def test_a_merge_follows_its_rule_for_a_shared_id_and_joins_entities(api, rule, texts):
    ana = [{"text": "Ana"}]
    (other := api.but(bank="other")).retain("Ana is there.", document_id="a", entities=ana)
    other.retain("Ana keeps bees.", document_id="b", entities=ana)
    api.retain("Ana is here.", document_id="a", entities=ana)
    done = api.finished(
        api.upload(f"document-transfer?on_conflict={rule}", {"a.zip": other.exported()}, "file")
    )
    assert done["status"] == "completed" and sorted(api.found("Ana")) == texts
    assert api.entities() == {"Ana": len(texts)}


def test_an_archive_from_another_embedding_model_is_embedded_again(api, request, tmp_path):
    api.retain("Ana keeps bees.")
    archive = api.exported()
    request.getfixturevalue("endpoint")
    assert api.imported(archive, "target_bank_id=other")["result_metadata"]["pending_embeddings"] == 1
    assert api.but(bank="other").hits("semantic", "bees") == ["Ana keeps bees."]


def edit(member, change):
    return lambda data: zipped((files := unzipped(data)) | {member: change(files[member])})


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "damaged or cut short": lambda data: data[:80] + bytes(8) + data[88:],
    "no manifest.json": lambda data: zipped({"a.txt": "a"}),
    "no entities.jsonl": lambda data: zipped(
        {n: d for n, d in unzipped(data).items() if n != "entities.jsonl"}
    ),
    "Upgrade Backstory": edit("manifest.json", lambda text: text.replace(b'"version": 3', b'"version": 4')),
    "rows that the manifest says": edit("embeddings.jsonl", lambda text: text.split(b"\n", 1)[1]),
    "wrong width": edit("embeddings.jsonl", lambda text: text.replace(b'"vector":"', b'"vector":"AAAAAAAA')),
    "wrong row": edit("memory_units.jsonl", lambda text: text.replace(b'"world"', b'"other"')),
    "cannot be stored": edit("memory_units.jsonl", lambda text: text.replace(b"bees.", b"\\u0000")),
    "refers to a row": edit("chunks.jsonl", lambda text: text.replace(b'"item_id":', b'"item_id":99999')),
    "times its size": lambda data: zipped(unzipped(data) | {"padding": bytes(2**27)}),
}


def test_a_damaged_archive_changes_nothing(api, tmp_path):
    api.retain("Ana keeps bees.", document_id="a")
    archive, path = api.exported(), tmp_path / "bank.zip"
    api.retain("Ana keeps wasps.", document_id="a")
    before = api.memories()
    for cause, damage in DAMAGE.items():
        path.write_bytes(damage(archive))
        for where in (["--bank", "new"], ["--on-conflict", "replace"]):
            with pytest.raises(CommandError, match=f"{cause}.*Nothing was changed"):
                command("import", path, *where)
    assert api.upload("transfer/import", {"a.zip": b"junk"}, "file").status == 422
    failed = api.imported(DAMAGE["wrong row"](archive), "mode=merge&document_conflict=replace")
    assert failed["status"] == "failed" and "memory_units.jsonl" in failed["error_message"]
    assert api.memories() == before and Bank.objects.count() == 1
    assert not StoredFile.objects.filter(purpose="import").exists()


def test_an_archive_that_was_unpacked_and_packed_again_is_read(api):
    api.retain("One.")
    repacked = zipped({f"bank/{name}": data for name, data in unzipped(api.exported()).items()})
    assert api.imported(repacked, "target_bank_id=other")["status"] == "completed"


def test_a_restore_never_overwrites_and_an_export_never_clobbers(api, tmp_path):
    api.retain("One.")
    command("export", path := tmp_path / "bank.zip", "--bank", api.bank)
    with pytest.raises(CommandError, match="--force"):
        command("export", path, "--bank", api.bank)
    with pytest.raises(CommandError, match="is not empty"):
        command("import", path)
    assert "Skipped 1" in command("import", path, "--merge") and MemoryUnit.objects.count() == 1
    assert list(tmp_path.iterdir()) == [path] and path.stat().st_mode & 0o077 == 0


def test_a_key_cannot_transfer_beyond_its_banks(api):
    api.retain("One.")
    link = api.finished(api.send("POST", "transfer/export"))["result_metadata"]["download_url"]
    stranger = api.but(key=ApiKey.issue("stranger", banks=["mine"]), bank="mine")
    reader = api.but(key=ApiKey.issue("reader", read_only=True))
    assert [who.send("GET", link).status for who in (api.but(key=None), stranger, reader)] == [401, 404, 403]
    assert stranger.upload("transfer/import", {"a.zip": api.send("GET", link).data}, "file").status == 403
    stranger.retain("Mine.")
    assert stranger.send("POST", "clone?target_bank_id=theirs").status == 403


@pytest.mark.parametrize("end", ["documents/a", "memories/{id}", "memories", "expiry"])
def test_an_export_goes_when_anything_is_forgotten_or_after_a_day(api, end):
    api.retain("Ana went to Zanzibar.", document_id="a")
    link = api.finished(api.send("POST", "transfer/export"))["result_metadata"]["download_url"]
    api.call("DELETE", "documents/a?dry_run=true")
    assert api.send("GET", link).status == 200
    if end == "expiry":
        StoredFile.objects.update(created_at=timezone.now() - timedelta(hours=25))
        retention.run()
    else:
        api.call("DELETE", end.format(id=api.memories()[0]["id"]))
        assert tables_holding("Zanzibar") == set()
    assert api.send("GET", link).status == 404 and not StoredFile.objects.exists()


def test_a_bank_is_pulled_from_a_running_backstory(api, worker):
    (source := api.but(bank="张伟/notes")).retain("Ana keeps bees.")
    command("import", api.url, "--key", api.key, "--from-bank", source.bank, "--bank", api.bank)
    assert [row["id"] for row in api.memories()] == [row["id"] for row in source.memories()]
    with pytest.raises(CommandError, match="--key"):
        command("import", api.url)
