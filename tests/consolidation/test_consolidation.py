import json

import pytest

from consolidation.pipeline import sweep
from consolidation.scopes import scopes_of
from memory.models import MemoryLink, Repair
from tests.support.client import work
from tests.support.scripted import Raw, reason_by_rules


def history(api, observation):
    return [(row["action"], row["reason"]) for row in api.get(f"memories/{observation['id']}/history")][::-1]


def test_a_near_repeat_updates_the_observation_with_sources_times_and_history(api, mind):
    api.learn("User: Ana plays the cello", timestamp="2026-01-05T10:00:00Z")
    api.learn("User: Ana plays the cello indeed", timestamp="2026-03-05T10:00:00Z")
    [observation] = api.observations().values()
    assert (observation["text"], observation["proof_count"]) == ("Ana plays the cello indeed", 2)
    assert (observation["valid_from"][:10], observation["mentioned_at"][:10]) == ("2026-01-05", "2026-03-05")
    assert set(observation["source_memory_ids"]) == {fact["id"] for fact in api.memories("origin=fact")}
    assert history(api, observation) == [
        ("created", "It is new."),
        ("updated", "Because Ana plays the cello indeed"),
    ]
    stats = api.get("stats")
    assert (stats["pending_consolidation"], stats["total_observations"], stats["pending_embeddings"]) == (
        0,
        1,
        0,
    )


def test_an_exact_repeat_needs_no_call_and_one_session_is_one_proof(api, unchecked, mind):
    mind.says({"text": "Ana plays the cello."})
    api.learn("She practises daily.", "Her bow broke.", document_id="a")
    api.learn("There was a recital.", document_id="b")
    [observation] = api.observations().values()
    assert (observation["proof_count"], len(observation["source_memory_ids"]), mind.asked("pairs")) == (
        2,
        3,
        [],
    )


def test_recalls_output_retained_again_adds_nothing(api, mind):
    api.learn("User: Ana plays the cello.", "User: Ben keeps bees.")
    mind.script = lambda data: {
        "facts": [{"text": f"Noted that {p['text']}", "passages": [p["n"]]} for p in data["passages"]]
    }
    before = {text: row["proof_count"] for text, row in api.observations().items()}
    for n in range(6):
        found = api.found("What do Ana and Ben do?", limit=4)
        api.learn(
            ["\n".join(f"- {text}" for text in found), "\n\n".join(found), "Assistant: " + " ".join(found)][
                n % 3
            ]
        )
    assert {text: row["proof_count"] for text, row in api.observations().items()} == before
    assert api.get("stats")["pending_consolidation"] == 0


def test_one_trigger_drains_a_backlog_of_many_batches_and_a_second_joins_it(api, mind, endpoint):
    api.configure(
        enable_auto_consolidation=False,
        consolidation_llm_batch_size=10,
        enable_text_search=False,
        enable_graph_retrieval=False,
    )
    api.learn("\n".join(f"User: Crate {n} is sealed." for n in range(60)))
    sweep()
    assert (
        api.get("stats")["pending_consolidation"] == 60
        and api.get("operations?type=consolidation")["total"] == 0
    )
    first, second = api.call("POST", "consolidate"), api.call("POST", "consolidate")
    assert (first["deduplicated"], second) == (False, first | {"deduplicated": True})
    while api.operation(first["operation_id"])["status"] == "pending":
        work()
    stats = api.get("stats")
    assert (stats["pending_consolidation"], stats["total_observations"], len(mind.asked("pairs"))) == (
        0,
        60,
        6,
    )


def test_scopes_are_never_mixed_even_after_reprocessing(api, mind):
    batch = [
        {"content": "User: I like oysters.", "tags": ["user:ana"]},
        {"content": "User: I like plums.", "tags": ["user:ben"]},
    ]
    api.learn(*batch, document_id="d")
    api.call("POST", "reprocess")
    work()
    assert len(mind.passages) == 4
    assert {(m["text"].split()[-1], *m["tags"]) for m in api.memories("origin=all")} == {
        ("oysters.", "user:ana"),
        ("plums.", "user:ben"),
    }
    assert not any("oysters" in json.dumps(data) and "plums" in json.dumps(data) for data in mind.data)
    assert len(api.observations()) == 2


@pytest.mark.parametrize(
    ("setting", "scopes"),
    [
        (None, [("a", "b")]),
        ("per_tag", [("a",), ("b",)]),
        ("all_combinations", [("a",), ("b",), ("a", "b")]),
        ("shared", [()]),
        ([["x"], ["b", "a"]], [("x",), ("a", "b")]),
    ],
)
def test_observation_scopes(api, mind, setting, scopes):
    assert scopes_of(["b", "a"], setting) == scopes
    api.learn("User: Ana plays the cello.", tags=["b", "a"], observation_scopes=setting)
    assert {tuple(row["tags"]) for row in api.get("observations/scopes")["scopes"]} == set(scopes)


def test_a_fact_that_keeps_failing_is_set_aside_with_its_cause_and_recovered(api, unchecked, mind):
    api.learn("User: Ana plays the cello.")
    junk = {"answers": [{"n": "F1", "answer": "perhaps"}]}
    mind.judge = lambda data: (
        junk if any("poison" in one["later"] for one in data["pairs"]) else reason_by_rules(data)
    )
    api.learn("User: Ben keeps bees.", "User: The poison is ivy.", "User: Noor rows.")
    [failed] = api.memories("consolidation_state=failed")
    assert failed["text"] == "The poison is ivy." and "no usable answer" in failed["consolidation_error"]
    assert (len(api.observations()), api.get("stats")["failed_consolidation"]) == (3, 1)
    assert "poison" in api.found("ivy", types=["observation"])[0]
    mind.judge = reason_by_rules
    assert api.call("POST", "consolidation/recover") == {"retried_count": 1}
    work()
    assert len(api.observations()) == 4


def test_a_full_scope_takes_updates_and_no_more_observations(api, mind):
    api.configure(max_observations_per_scope=1, observations_mission="Track hobbies.")
    api.learn("User: Ana plays the cello")
    api.learn("User: Ben keeps bees", "User: Ana plays the cello indeed")
    assert list(api.observations()) == ["Ana plays the cello indeed"]
    assert (
        "max_observations_per_scope" in api.memories("consolidation_state=failed")[0]["consolidation_error"]
    )
    assert "Track hobbies." in mind.requests[-1]["messages"][0]["content"]


def test_observations_come_with_whatever_is_not_consolidated_yet(api, unchecked, mind):
    api.learn("User: Ana plays the cello.")
    mind.judge = lambda data: Raw(503)
    api.learn("User: Ana keeps bees.")
    reply = api.recall("Ana", types=["observation"], include={"source_facts": {}})
    assert {(result["type"], result["text"].split()[-1]) for result in reply["results"]} == {
        ("observation", "cello."),
        ("world", "bees."),
    }
    [observation] = [result for result in reply["results"] if result["type"] == "observation"]
    assert [reply["source_facts"][fact]["text"] for fact in observation["source_fact_ids"]] == [
        "Ana plays the cello."
    ]
    assert api.recall("Ana", types=["observation"], include={"source_facts": {"max_tokens": 1}})[
        "source_facts_truncated"
    ]
    assert [
        r["type"] for r in api.recall("cello", prefer_observations=True)["results"] if "cello" in r["text"]
    ] == ["observation"]


def test_cleared_observations_are_made_again(api, mind):
    api.learn("User: Ana plays the cello.", "User: Ben keeps bees.")
    assert (
        api.call("DELETE", f"memories/{api.memory('Ben keeps bees.')['id']}/observations")["deleted_count"]
        == 1
    )
    assert api.call("DELETE", "observations")["deleted_count"] == 1
    assert api.get("stats")["pending_consolidation"] == 2
    work()
    assert len(api.observations()) == 2


def test_the_schedule_picks_up_a_backlog(api, mind):
    api.configure(enable_auto_consolidation=False)
    api.learn("User: Ana plays the cello.")
    api.configure(enable_auto_consolidation=True)
    sweep()
    work()
    assert len(api.observations()) == 1


def test_neighbours_that_lost_links_are_linked_again(api):
    for name in ("old", "middle"):
        api.retain(*(f"The {name} note {n}." for n in range(10)), document_id=name)
    api.retain("The last note.")
    last = MemoryLink.objects.filter(from_unit__text="The last note.", link_type="temporal")
    api.call("DELETE", "documents/middle")
    assert last.count() == 0 and Repair.objects.exists()
    work()
    assert last.count() == 10 and not Repair.objects.exists()
