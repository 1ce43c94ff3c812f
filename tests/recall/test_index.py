"""The index in memory is only a cache."""

import random

import pytest
from django.db import transaction

from memory.models import Bank, MemoryUnit
from memory.scope import Scope
from recall.index import cache
from recall.index.cache import indexes
from tests.support.client import eventually, work
from tests.support.processes import Serving
from tests.support.tables import rows

NAMES, THINGS = ["Noor", "Okonkwo", "张伟"], ["heron", "kiln", "canoe", "花生"]
SCOPES = [{}, {"tags": ["user:ana"]}, {"tags": ["user:ben"], "tags_match": "any_strict"}, {"role": "user"}]
NOW = "2026-06-01T00:00:00Z"


def held_for(api):
    bank = Bank.objects.find(api.bank)
    return [index for scope, (index, _) in list(indexes.indexes.items()) if scope.bank == bank]


def forget_indexes():
    for scope in list(indexes.indexes):
        indexes.put(scope, None)


def change_something(chance, api):
    owner, document = chance.choice(["user:ana", "user:ben"]), f"d{chance.randrange(3)}"
    said = [
        f"I gave {chance.choice(NAMES)} the {chance.choice(THINGS)}." for _ in range(chance.randint(1, 3))
    ]
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(said)]
    memory = f"memories/{chance.choice(found)['id']}" if (found := api.memories()) else "memories/none"
    entity = (
        f"entities/{chance.choice(found)['id']}"
        if (found := api.get("entities")["items"])
        else "entities/none"
    )
    item = {
        "content": messages,
        "document_id": document,
        "tags": [owner],
        "timestamp": f"2026-03-{chance.randint(10, 28)}",
    }
    method, path, body = chance.choice(
        [
            *(
                ("POST", "memories", {"items": [item | {"update_mode": mode}]})
                for mode in ("append", "append", "replace")
            ),
            (
                "POST",
                "memories",
                {"items": [item | {"expires_at": "2020-01-01T00:00:00Z", "document_id": "old"}]},
            ),
            ("DELETE", memory, None),
            ("DELETE", f"documents/{document}?tags={owner}", None),
            ("PATCH", memory, {"text": f"I live near the {chance.choice(THINGS)}."}),
            ("PATCH", memory, {"state": chance.choice(["invalidated", "valid"])}),
            ("PATCH", memory, {"pinned": True}),
            (
                "PATCH",
                f"documents/{document}?tags={owner}",
                {"tags": [chance.choice(["user:ana", "user:ben"]), "x"]},
            ),
            ("PATCH", entity, {"name": f"Name {chance.randrange(1000)}"}),
        ]
    )
    assert api.send(method, path, body).status < 500


def read_all(api, query):
    def rounded(results):
        return [one | {"scores": pytest.approx(one["scores"], abs=1e-4)} for one in results]

    asked = [scope | {"query_timestamp": NOW} for scope in SCOPES]
    return [
        (rounded(api.recall(query, **one)["results"]), api.context(query, **one)["text"]) for one in asked
    ]


def test_after_random_writes_by_two_processes_each_read_equals_that_of_a_fresh_index(api, tmp_path):
    chance = random.Random(25)
    with Serving(tmp_path, command="web", reranker_model="none") as web:
        eventually(web.health)  # with no worker, it may be degraded
        other = web.api.but(bank=api.bank)
        api.retain("The first note.")
        for _ in range(40):
            change_something(chance, chance.choice([api, other]))
            query = f"Who has the {chance.choice(THINGS)}?"
            kept = read_all(other, query)
            forget_indexes()
            fresh = read_all(api, query)
            assert [text for _, text in kept] == [text for _, text in fresh]
            for (own, _), (theirs, _) in zip(kept, fresh, strict=True):
                assert [one | {"scores": one["scores"].expected} for one in own] == theirs


def test_facts_and_observations_reach_an_index_that_is_held(api, mind):
    for town in ("Porto", "Ghent"):
        api.retain_later(f"Ana lives in {town}.")
        api.recall("Where does Ana live?")
        work()
        kept = api.found("Where does Ana live?", types=["observation"]), api.found("Where does Ana live?")
        forget_indexes()
        assert kept == (
            api.found("Where does Ana live?", types=["observation"]),
            api.found("Where does Ana live?"),
        )
        assert f"Ana lives in {town}." in kept[0]


@pytest.mark.parametrize("more_changes", [0, 3])
def test_a_history_that_went_another_way_is_noticed(api, more_changes):
    """A failover or a restore loses some changes, and other changes then get their numbers."""
    api.retain("The heron came back.")
    before = Bank.objects.named(api.bank)
    MemoryUnit.objects.filter(bank=before).update(text="The heron was lost.")
    assert api.found("heron") == ["The heron was lost."]
    with transaction.atomic():
        rows("SET LOCAL session_replication_role = replica")
        MemoryUnit.objects.filter(bank=before).update(text="The heron came back.")
        Bank.objects.filter(pk=before.pk).update(
            last_change=before.last_change, last_removal=before.last_removal
        )
    for _ in range(1 + more_changes):
        rows("SELECT note_change(%s, '{}', false)", before.pk)
    assert api.found("heron") == ["The heron came back."]


def test_a_reader_that_is_too_far_behind_loads_again(api):
    api.retain("The heron came back.")
    api.recall("heron")
    api.retain("A second heron came.")
    rows("SELECT note_change(%s, '{}', false) FROM generate_series(1, 600)", Bank.objects.named(api.bank).pk)
    assert len(api.found("heron")) == 2


def test_what_a_transaction_never_commits_is_not_kept(api):
    api.retain("The heron came back.")
    with transaction.atomic():
        indexes.get(Scope(Bank.objects.named(api.bank)))
    assert held_for(api) == []


def test_erased_words_leave_the_cache_with_or_without_a_read(api):
    api.retain("The heron came back.", "Zebulon owes me money.", "Quillon owes me too.")
    api.recall("Who owes money?")
    api.call("DELETE", f"memories/{api.memory('Zebulon owes me money.', 'passage')['id']}")
    api.recall("heron")
    [index] = held_for(api)
    assert len(index.columns.vectors) == 2 and not len(index.columns.postings.of_terms(["zebulon"])[0])
    assert "zebulon" not in repr([index.columns.fields, index.columns.mentions, index.memories]).lower()
    api.call("DELETE", f"memories/{api.memory('Quillon owes me too.', 'passage')['id']}")
    indexes.sweep()
    assert held_for(api) == []


def test_the_cache_keeps_to_its_size_and_drops_what_was_used_longest_ago(api, configure):
    configure(index_cache_mb=1)
    api.retain(*(f"The heron came back on day {n}." for n in range(50)))
    for number in range(12):
        assert api.found("heron", tags=[f"t{number}"])
    assert indexes.bytes <= 2**20 and 2 <= len(held_for(api)) < 12
    assert "t11" in str(list(indexes.indexes)[-1].tags)


def test_a_large_scope_is_answered_at_once_and_loaded_in_the_background(api, monkeypatch):
    monkeypatch.setattr(cache, "LOADED_AT_ONCE", 10)
    api.retain(*(f"The heron came back on day {n}." for n in range(20)), "The kiln is hot.")
    assert api.found("kiln")[0] == "The kiln is hot."
    eventually(lambda: held_for(api))
    assert api.found("kiln")[0] == "The kiln is hot." and len(held_for(api)[0].columns) == 21
