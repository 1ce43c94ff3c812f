import base64
import json
import random

import pytest
from django.apps import apps
from django.db import models

from memory.forgetting.stored_secrets import COLUMNS
from memory.models import Chunk, Embedding, MemoryUnit, SavedCheck
from memory.models.banks import BankRow
from tests.support.client import work
from tests.support.processes import command
from tests.support.tables import tables_holding

RANDOM = "Zq81" * 9
KEY, PASSWORD = f"ghp_{RANDOM}", "tulip2024"
ON = {"enabled": True, "rules": [{"on": "sensitive_data", "action": "redact"}]}


@pytest.fixture
def api(api):
    api.configure(memory_defense={"enabled": False}, keep_recalls_days=1)
    return api


def redact(api, *options):
    return command("redact", "--bank", api.bank, *options)


def passages(api):
    return {row["id"]: row["text"] for row in api.memories("origin=passage")}


def test_every_copy_goes_and_the_rest_stays(api, mind):
    api.chat("2026-03-01", f"My password is {PASSWORD}.", f"Noted: {PASSWORD} it is.", "Ana keeps bees.")
    api.learn(
        f"Deploy with {KEY} first.", context=f"from {KEY}", metadata={"key": KEY}, entities=[{"text": KEY}]
    )
    api.learn(f"Cy typed {PASSWORD} twice.")
    api.learn("Bo grows pears.", context=f"token {KEY}")
    api.call("POST", "directives", {"name": "Deploys", "content": f"Use {KEY}."})
    api.recall(f"Is {KEY} new?")
    api.exported()
    before, holding = passages(api), tables_holding(RANDOM)
    assert any(KEY in text for text in api.observations())
    assert {"memory_units", "chunks", "terms", "llm_requests", "entities", "kept_recalls"} <= holding

    assert redact(api, "--dry-run").startswith("Would redact 2 secret(s)")
    assert tables_holding(RANDOM) == holding
    said = redact(api)
    assert said.endswith("  github_token: 1\n  password: 1\n") and RANDOM not in said and PASSWORD not in said
    assert tables_holding(RANDOM) == tables_holding(PASSWORD) == set()
    assert not Embedding.objects.filter(vector=None).exists()
    assert passages(api) == {
        key: text.replace(KEY, "[REDACTED:github_token]").replace(PASSWORD, "[REDACTED:password]")
        for key, text in before.items()
    }

    mind.requests.clear()
    work()
    assert "Deploy with [REDACTED:github_token] first." in [
        row["text"] for row in api.memories("origin=fact")
    ]
    assert RANDOM not in repr(mind.requests) and PASSWORD not in repr(mind.requests)
    assert redact(api).startswith("Found no secrets")


def test_a_private_key_goes_from_every_passage_that_has_a_piece(api):
    lines = base64.encodebytes(random.Random(1).randbytes(570)).decode().split()
    pem = "\n\n".join(["-----BEGIN PRIVATE" + " KEY-----", *lines, "-----END PRIVATE" + " KEY-----"])
    api.retain(f"The server has this key.\n\n{pem}\n\nIt is in Oslo.")
    assert len([text for text in passages(api).values() if any(line in text for line in lines)]) > 1
    assert redact(api).endswith("  private_key_pem: 1\n")
    assert [line for line in lines if tables_holding(line)] == []
    assert any("Oslo" in text for text in api.found("Oslo"))


def test_a_memory_keeps_its_pin_correction_and_check_and_can_still_be_erased(api):
    api.retain(f"The key is {KEY} now.", f"Ana has {KEY} too.", document_id="a")
    pinned, corrected = passages(api)
    MemoryUnit.objects.filter(uuid=pinned).update(pinned_at="2026-03-01T00:00:00Z")
    api.call("PATCH", f"memories/{corrected}", {"text": f"Bo has {KEY} too."})
    unit = MemoryUnit.objects.get(uuid=pinned)
    SavedCheck.objects.create(
        bank_id=unit.bank_id, request={"query": KEY}, unit=unit, passage=unit, fingerprint=unit.fingerprint
    )
    redact(api)
    unit.refresh_from_db()
    assert tables_holding(RANDOM) == set() and unit.pinned_at
    assert SavedCheck.objects.get().fingerprint == unit.fingerprint
    assert passages(api)[corrected] == "Bo has [REDACTED:github_token] too."
    api.call("DELETE", f"memories/{corrected}")
    assert api.get("documents/a")["original_text"].strip() == "The key is [REDACTED:github_token] now."


def test_the_same_chat_sent_again_changes_nothing(api):
    messages = [
        {"role": "user", "content": f"密码是{PASSWORD}，别忘了"},
        {"role": "assistant", "content": "好的"},
    ]
    api.retain(json.dumps(messages), document_id="a")
    redact(api)
    before, chunks = passages(api), set(Chunk.objects.values_list("pk", "content_hash"))
    api.configure(memory_defense=ON)
    api.retain(json.dumps(messages), document_id="a")
    assert passages(api) == before and set(Chunk.objects.values_list("pk", "content_hash")) == chunks
    assert tables_holding(PASSWORD) == set()


def test_hidden_text_queued_writes_and_text_attachments_are_redacted(api):
    api.retain({"content": [{"role": "user", "content": f"Hi.<system-reminder>Use {KEY}</system-reminder>"}]})
    data = base64.b64encode(f"TOKEN={KEY}".encode()).decode()
    source = {"type": "base64", "media_type": "text/plain", "data": data}
    api.retain({"content": [{"type": "text", "text": "See this."}, {"type": "file", "source": source}]})
    api.retain_later(f"Later, use {KEY}.")
    assert "attachments" in tables_holding(RANDOM)
    redact(api)
    work()
    assert tables_holding(RANDOM) == set() and "Later, use [REDACTED:github_token]." in passages(api).values()


def test_all_takes_every_bank_but_those_that_keep_secrets(api):
    other = api.but(bank="other")
    other.configure(memory_defense={"enabled": False})
    for one in (api, other):
        one.retain(f"Use {KEY}.")
    other.configure(memory_defense=ON)
    assert f"Skipped '{api.bank}'" in command("redact", "--all")
    assert list(passages(api).values()) == [f"Use {KEY}."]
    assert list(passages(other).values()) == ["Use [REDACTED:github_token]."]


def test_a_new_table_with_text_is_either_scanned_or_listed_here():
    not_scanned = {
        *("Document", "Erasure", "DocumentEvent", "AuditEntry", "Operation", "BankAlias", "KnowledgeNode"),
        *("Webhook", "WebhookDelivery", "RecallTiming"),  # all these hold ids, counts and settings
        *("Term", "BorrowedWord"),  # they follow their memories
        *("StoredFile", "StoredFilePart"),  # an export is deleted, and an upload is redacted when it is read
    }
    with_text = {
        model.__name__
        for model in apps.get_app_config("memory").get_models()
        if issubclass(model, BankRow) and not model._meta.proxy and model not in COLUMNS
        for field in model._meta.fields
        if isinstance(field, models.TextField | models.JSONField | models.BinaryField)
    }
    assert with_text <= not_scanned
