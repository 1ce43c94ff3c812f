from datetime import timedelta

import pytest
from django.utils import timezone

from backstory.hosting import upkeep
from memory.models import Bank, DocumentItem
from tests.support.client import work
from tests.support.locks import lock_held
from tests.support.tables import move_back, tables_holding

SECRET = "User: Zebulon has the spare key."
READS = "memories/list?origin=all documents/d documents/d/chunks entities graph llm-requests mental-models"


def in_an_hour():
    return (timezone.now() + timedelta(hours=1)).isoformat()


def let_two_hours_pass():
    move_back(DocumentItem, "expires_at", timedelta(hours=2))
    move_back(Bank, "next_expiry", timedelta(hours=2))


@pytest.fixture
def expired(api, mind):
    copy = mind.script
    mind.script = lambda data: (
        {"facts": [{"text": "Zebulon lost the key."}]}
        if "Zebulon" in str(data) and "He lost" in str(data["passages"])
        else copy(data)
    )
    api.learn("User: The bins go out on Monday.", document_id="d")
    api.learn(SECRET, document_id="d", update_mode="append", expires_at=in_an_hour())
    api.learn("User: He lost the key.")
    api.call("POST", "mental-models", {"name": "Key", "source_query": "Who has the key?"})
    work()
    assert api.memory(SECRET, "passage")["expires_at"] and "Zebulon lost the key." in api.observations()
    let_two_hours_pass()


@pytest.mark.parametrize("path", READS.split())
def test_what_has_expired_is_out_of_a_read_at_once(api, expired, path):
    assert "Zebulon" not in str(api.get(path))


@pytest.mark.parametrize("traced", [0, 200])
def test_recall_leaves_it_out_with_no_lock_and_a_worker_erases_it(api, expired, monkeypatch, traced):
    monkeypatch.setattr("memory.forgetting.expiry.MAX_TRACED", traced)
    with lock_held(api.bank):
        recalled = api.recall("Who has the spare key?", trace=True, include={"chunks": {}})
        assert "He lost" in str(recalled) and "Zebulon" not in str([recalled, api.context("spare key")])
    upkeep.run()
    work()
    assert tables_holding("Zebulon") == set() and Bank.objects.get().next_expiry is None
    assert api.get("documents/d")["original_text"] == "User: The bins go out on Monday."


def test_the_admin_and_reflect_do_not_have_it(api, mind, expired, owner):
    assert "Zebulon" not in owner.get("/admin/memory/memoryunit/").text
    assert "Zebulon" not in api.call("POST", "reflect", {"query": "Who has the key?"})["text"]


def test_a_default_lifetime_is_for_later_retains_and_an_item_may_opt_out(api):
    api.retain("Before.")
    api.configure(default_lifetime_seconds=3600)
    api.retain("After.", {"content": "Lasting.", "expires_at": "never"})
    api.finished(api.upload("files/retain", {"note.txt": b"Uploaded."}))
    api.imported(api.exported(), "target_bank_id=copy")
    let_two_hours_pass()
    for bank in (api, api.but(bank="copy")):
        assert [memory["text"] for memory in bank.memories()] == ["Before.", "Lasting."]


def test_a_time_that_has_passed_is_warned_of_and_one_that_is_no_time_is_refused(api):
    assert "has passed" in api.retain("Gone.", expires_at="2020-01-01")["warnings"][0]
    assert api.memories() == api.get("documents")["items"] == []
    refused = api.send("POST", "memories", {"items": [{"content": "x", "expires_at": "soon"}]})
    assert refused.json["detail"][0]["loc"] == ["body", "items", 0, "expires_at"]
