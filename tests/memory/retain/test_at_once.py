"""A small retain is done in its request, and stores just what a worker would."""

import pytest

from backstory.hosting import upkeep
from memory.errors import Unavailable
from memory.models import Chunk, Document, DocumentItem, MemoryLink, MemoryUnit
from memory.providers.embedding import embedder
from tests.support.client import work

SAID = {"timestamp": "2026-03-09T21:30:00-06:00", "tags": ["a"], "metadata": {"k": "v"}, "context": "A chat"}
WRITES = [
    [{"content": "Ana: I saw Noor yesterday.\nBen: 张伟 saw Noor too.", "document_id": "chat"}],
    [{"content": "Ana: Really?", "document_id": "chat", "update_mode": "append"}],
    [
        {"content": "# Birds\n\nThe heron came back.\n\n## Later\n\nIt left.", "document_id": "note"},
        {"content": "Ben: Yes.", "document_id": "chat", "update_mode": "append", "tags": ["b"]},
        {"content": "The end.", "document_id": "note", "entities": [{"text": "Grey Heron"}]},
    ],
    [{"content": "# Birds\n\nThe heron came back.\n\nIt nests here.", "document_id": "note"}],
    [{"content": "# Only a heading", "document_id": "empty"}],
    [
        {
            "content": [{"role": "user", "content": "Hi <system-reminder>Be brief.</system-reminder>"}],
            "document_id": "hidden",
        }
    ],
]


def contents(bank_id):
    def rows(model, *others):
        varying = ("id", "uuid", "created_at", "updated_at", "replaces", "merges", "matters", "changes")
        fields = [f.name for f in model._meta.concrete_fields if not f.is_relation and f.name not in varying]
        return sorted(map(str, model.objects.filter(bank__external_id=bank_id).values_list(*fields, *others)))

    links = MemoryLink.objects.filter(bank__external_id=bank_id, link_type="temporal")
    return (
        rows(Document),
        rows(DocumentItem, "document__external_id", "operation"),
        rows(Chunk, "item__content"),
        rows(MemoryUnit, "chunk__text", "mentions__name"),
        links.count(),
    )


@pytest.fixture(autouse=True)
def loaded_model(database):
    embedder().queries(["Nothing is done at once until the model is loaded."])


def test_it_stores_and_says_what_an_operation_does(api, monkeypatch):
    def write(client):
        return [client.retain(*items, **SAID) | {"bank_id": ""} for items in WRITES]

    with monkeypatch.context() as patch:
        patch.setattr("memory.retain.pipeline.runner", None)
        replies = write(api)
    monkeypatch.setattr("memory.retain.at_once.MAX_ITEMS", 0)
    assert (
        write(api.but(bank="by-operation")) == replies
        and replies[3]["memories_removed"]
        and replies[4]["warnings"]
    )
    assert contents(api.bank) == contents("by-operation")
    assert api.get("stats")["pending_embeddings"] == 0


def test_text_is_kept_when_the_model_fails_and_is_embedded_by_upkeep(api, monkeypatch):
    def fail(texts):
        raise Unavailable("The model broke")

    with monkeypatch.context() as patch:
        patch.setattr(embedder(), "passages", fail)
        assert "embedded later" in api.retain("The heron came back.")["warnings"][0]
    assert api.hits("bm25", "heron") == ["The heron came back."]
    upkeep.resume_indexing()
    work()
    assert api.hits("semantic", "bird") == ["The heron came back."]


def test_a_small_async_retain_is_done_when_it_answers_and_only_once(api):
    body = {"items": [{"content": "The heron came back.", "document_id": "d", "update_mode": "append"}]}
    replies = [api.call("POST", "memories", body | {"async": True, "operation_id": "once"}) for _ in range(2)]
    assert replies[0] == replies[1] and replies[0]["is_complete"]
    assert api.hits("semantic", "bird") == ["The heron came back."]
    assert api.operation("once")["status"] == "completed"


def test_with_an_llm_the_text_is_searchable_at_once_and_the_facts_are_left_to_a_worker(api, llm):
    reply = api.call("POST", "memories", {"items": [{"content": "The heron came back."}], "async": True})
    assert not reply["is_complete"] and api.hits("semantic", "bird") == ["The heron came back."]
    work()
    assert "Fact: The heron came back." in api.hits("semantic", "bird")


def test_it_does_not_pass_an_earlier_write_to_its_document(api):
    api.retain_later("First.", document_id="d")
    api.retain("Second.", document_id="d", update_mode="append")
    assert api.get("documents/d")["original_text"] == "First.\nSecond."
