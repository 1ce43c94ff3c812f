import json

import pytest

from tests.support.client import work
from tests.support.tables import tables_holding

CHAT = "User: Ana lives in Porto.\nUser: Ben keeps bees."


def do_it_all_again(api, mind=None):
    """Reprocess with other wording, retain the same text, and retain it with an edit in the same chunk."""
    if mind:
        mind.script = lambda data: {
            "facts": [{"text": f"Again, {p['text']}", "passages": [p["n"]]} for p in data["passages"]]
        }
    api.call("POST", "documents/d/reprocess")
    work()
    yield
    api.retain(CHAT, document_id="d", timestamp="2020-01-01")
    work()
    yield
    api.retain(CHAT.replace("bees", "hens"), document_id="d")
    work()
    yield


def recalled(api):
    reply = api.recall(
        "Where does Ana live? Porto? Who keeps animals?", include={"chunks": {}, "source_facts": {}}
    )
    assert "Ben keeps" in json.dumps(reply)
    return json.dumps(reply)


@pytest.fixture(params=["fact", "passage"])
def target(request, api):
    """The memory about Porto: a fact where there is an LLM, and a passage where there is none."""
    mind = request.getfixturevalue("mind") if request.param == "fact" else None
    api.learn(CHAT, document_id="d")
    return f"memories/{api.memories(f'origin={request.param}')[0]['id']}", mind


def test_a_correction_stands(api, target):
    path, mind = target
    corrected = api.call("PATCH", path, {"text": "Ana lives in Ghent.", "reason": "misheard"})
    assert corrected["edited_at"] and corrected["entities"] == ["Ana", "Ghent"]
    for _ in do_it_all_again(api, mind):
        assert (
            "Porto" not in recalled(api)
            and api.found("Ghent")[0] == api.get(path)["text"] == "Ana lives in Ghent."
        )
    assert api.hits("semantic", "a home in Belgium")[0] == "Ana lives in Ghent."


def test_an_invalidation_stands_until_it_is_restored(api, target):
    path, mind = target
    assert (
        api.call("PATCH", path, {"state": "invalidated", "reason": "wrong"})["invalidation_reason"] == "wrong"
    )
    for _ in do_it_all_again(api, mind):
        assert "Porto" not in recalled(api)
    api.call("PATCH", path, {"state": "valid"})
    work()
    assert (
        "Porto" in api.found("Where does Ana live?")[0] and api.memories("origin=all&state=invalidated") == []
    )


def test_an_erased_memory_leaves_the_document_and_stays_gone(api, target):
    path, mind = target
    kept = api.memory("User: Ben keeps bees.", "passage")["id"]
    api.call("DELETE", path)
    assert tables_holding("porto") == set() and api.send("GET", path).status == 404
    assert (
        api.get("documents/d")["original_text"]
        == "User: Ben keeps bees."
        == api.get(f"memories/{kept}")["text"]
    )
    for _ in do_it_all_again(api, mind):
        assert tables_holding("porto") == set() and "Porto" not in recalled(api)


def test_erasing_from_json_and_from_the_middle_of_a_long_turn_keeps_the_rest_with_its_speaker(api):
    long = " ".join(f"Sentence {n} is about 张伟 and number {n}." for n in range(60))
    api.retain(
        json.dumps([{"role": "Ben", "content": "Hello."}, {"role": "Ana", "content": long}]),
        document_id="d",
        entities=[{"text": "Sentence 0"}],
    )
    hello, first, *rest = api.memories()
    api.call("DELETE", f"memories/{first['id']}")
    assert tables_holding("Sentence 0") == set()
    assert [m["id"] for m in api.memories()] == [m["id"] for m in (hello, *rest)]
    assert api.get("documents/d")["original_text"].startswith(f"Ben: Hello.\n{rest[0]['text']}")
    api.call("POST", "documents/d/reprocess")
    work()
    assert [m["text"] for m in api.memories()] == [m["text"] for m in (hello, *rest)]


def test_an_observation_is_withdrawn_with_its_facts_and_cannot_be_reworded(api, mind):
    api.learn(CHAT, document_id="d")
    path = f"memories/{api.observations()['Ana lives in Porto.']['id']}"
    assert api.send("PATCH", path, {"text": "Other."}).status == 422
    api.call("PATCH", path, {"state": "invalidated"})
    work()
    assert "Porto" not in recalled(api)
    api.call("PATCH", path, {"state": "valid"})
    assert "Porto" in recalled(api)
    assert [change["action"] for change in api.get(f"{path}/history")] == [
        "restored",
        "invalidated",
        "created",
    ]


@pytest.mark.parametrize("by_retaining", [False, True])
def test_after_a_retag_the_old_scope_sees_nothing_derived_from_it(api, mind, by_retaining):
    other = api.but(bank="other")
    for client in (api, other):
        client.learn(CHAT, document_id="d", tags=["a", "b"], observation_scopes="per_tag")
    api.call(
        "POST",
        "mental-models",
        {"id": "m", "name": "Homes", "source_query": "Where does Ana live?", "tags": ["b"]},
    )
    work()
    before = other.memories("origin=all")
    if by_retaining:
        api.retain(CHAT, document_id="d", tags=["a"], observation_scopes="per_tag")
    else:
        api.call("PATCH", "documents/d", {"tags": ["a"]})
    for _ in range(2):
        assert api.found("Ana", tags=["b"]) == [] and "Porto" not in (
            api.get("mental-models/m")["content"] or ""
        )
        work()
    assert [row["tags"] for row in api.observations().values()] == [["a"], ["a"]] and api.get("documents/d")[
        "tags"
    ] == ["a"]
    assert other.memories("origin=all") == before


def entity(api, name):
    return next(row["id"] for row in api.get("entities")["items"] if row["canonical_name"] == name)


def test_a_merge_keeps_counts_and_outlives_reprocessing(api):
    api.retain("Marius met Noor.", "Mario met Noor.", "Marius is Mario.", document_id="d")
    merged = api.call(
        "POST", f"entities/{entity(api, 'Marius')}/merge", {"entity_ids": [entity(api, "Mario")]}
    )
    assert (merged["mention_count"], merged["aliases"]) == (3, ["Mario"])
    api.call("POST", "documents/d/reprocess")
    api.learn("Mario left.", document_id="e")
    assert api.entities() == {"Marius": 4, "Noor": 2}
    api.call("DELETE", "documents/d")
    assert api.entities() == {"Mario": 1} and tables_holding("marius") == set()


def test_a_split_outlives_reprocessing(api, mind):
    mind.script = lambda data: {
        "facts": [{"text": p["text"], "passages": [p["n"]], "entities": ["Marius"]} for p in data["passages"]]
    }
    api.learn("User: Marius rows.\nUser: Marius bakes.", document_id="d")
    baker = api.memory("Marius bakes.")["id"]
    new = api.call(
        "POST", f"entities/{entity(api, 'Marius')}/split", {"name": "Marius the baker", "memory_ids": [baker]}
    )
    assert [observation["text"] for observation in new["observations"]] == ["Marius bakes."]
    api.call("POST", "documents/d/reprocess")
    work()
    assert api.entities() == {"Marius": 2, "Marius the baker": 2}


def test_a_rename_and_an_alias_hold_for_later_text(api):
    api.retain("Marius met Noor.")
    path = f"entities/{entity(api, 'Marius')}"
    assert api.send("PATCH", path, {"name": "noor"}).status == 409
    api.call("PATCH", path, {"name": "Marius Popa"})
    assert sorted(api.call("POST", f"{path}/aliases", {"name": "Mariu"})["aliases"]) == ["Mariu", "Marius"]
    api.retain("Marius left.", "Mariu is back.")
    assert api.entities() == {"Marius Popa": 3, "Noor": 1}
    assert api.call("DELETE", f"{path}/aliases/mariu")["aliases"] == ["Marius"]


def test_an_empty_date_clears_it(api):
    api.retain("The roof was repaired on 4 March 2024.")
    [memory] = api.memories()
    changed = api.call("PATCH", f"memories/{memory['id']}", {"occurred_start": "", "occurred_end": ""})
    assert memory["occurred_start"] and (changed["occurred_start"], changed["occurred_end"]) == (None, None)
