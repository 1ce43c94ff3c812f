"""The explorer's verdicts are checked by doing what they advise."""

import pytest

from backstory.models import ApiKey
from memory.models import KeptRecall, MemoryUnit
from tests.support.client import work
from tests.support.people import by_sentence

QUERY = "Who plays the cello?"
NOTES = [
    f"Mira plays the cello in {town} with {n} friends." for n, town in enumerate(["Bonn", "Graz", "Lyon"])
]
TAXES = "Taxes are due soon."


@pytest.fixture
def explore(api, owner):
    page = f"/banks/{api.bank}/explorer/"
    return lambda address="", **options: owner.get(
        f"{page}?{address}" if address else page, None if address else options
    )


def follow_advice(explore, page, memory):
    return explore(f"{page.context['advised']}&memory={memory}").context["verdict"].outcome


def test_each_verdicts_advice_brings_the_memory_back(api, explore):
    api.retain(*NOTES, tags=["music"])
    api.retain(TAXES, tags=["home"], timestamp="2026-01-01T00:00:00+08:00", document_id="t")
    memory = api.memory(TAXES, "passage")["id"]
    cases = {
        "tags": {"tags": "music", "limit": 1},
        "filters": {"speaker": "Ben"},
        "types": {"types": "opinion"},
        "as_of": {"as_of": "2001-01-01"},
        "arm_off": {"without": ["semantic", "graph"]},
        "floor": {"min_final": 0.9},
        "limit": {"limit": 2},
        "budget": {"max_tokens": 15},
    }
    for outcome, options in cases.items():
        page = explore(query=QUERY, memory=memory, **options)
        assert page.context["verdict"].outcome == outcome
        assert follow_advice(explore, page, memory) == "returned", outcome

    api.configure(enable_semantic_search=False, enable_graph_retrieval=False, enable_text_search=False)
    page = explore(query="taxes", memory=memory)
    assert "These were off: Semantic, Keyword, Graph" in page.text and "No memory has it" not in page.text
    assert follow_advice(explore, page, memory) == "returned"

    api.configure(enable_semantic_search=True, recall_superseded="omit")
    api.call("PATCH", f"memories/{memory}", {"state": "superseded"})
    page = explore(query="taxes", memory=memory)
    assert (
        page.context["verdict"].outcome == "superseded" and follow_advice(explore, page, memory) == "returned"
    )


def test_every_memory_of_a_bank_with_facts_has_a_verdict_that_is_true(api, mind, explore):
    mind.script = by_sentence
    api.learn("\n".join(f"User: {note} It was the {n}th time." for n, note in enumerate(NOTES)))
    seen = set()
    for unit in MemoryUnit.objects.all():
        page = explore(query=QUERY, memory=unit.uuid, limit=3)
        verdict = page.context["verdict"]
        seen.add(verdict.outcome)
        if verdict.outcome == "repeat":
            assert str(unit.uuid) not in [one["id"] for one in api.recall(QUERY, max_tokens=10**6)["results"]]
        elif verdict.outcome != "returned":
            assert verdict.in_line > 3 and follow_advice(explore, page, unit.uuid) == "returned"
    assert {"returned", "repeat", "limit"} <= seen


def test_a_corrected_passage_names_its_correction_and_an_invalidated_one_can_be_restored(api, mind, explore):
    api.learn("User: I play the viola.\nUser: I play the cello.")
    api.call("PATCH", f"memories/{api.memory('I play the viola.')['id']}", {"text": "I play the harp."})
    page = explore(query=QUERY, memory=api.memory("User: I play the viola.", "passage")["id"])
    assert page.context["verdict"].outcome == "corrected" and "restore" not in page.context["reason"]
    assert [fact.text for fact in page.context["corrections"]] == ["I play the harp."]

    cello = api.memory("I play the cello.")["id"]
    for state, outcomes in (("invalidated", ["invalidated"]), ("valid", ["returned", "repeat"])):
        api.call("PATCH", f"memories/{cello}", {"state": state})
        work()
        assert explore(query=QUERY, memory=cello).context["verdict"].outcome in outcomes


def test_a_replay_is_the_recall_that_was_made(api, explore):
    api.configure(keep_recalls_days=1)
    api.retain(*NOTES, tags=["music"])
    api.retain(TAXES, tags=["user:ana"])
    made = [
        api.recall("cello\nBonn", tags=[" music"], tags_match="any_strict"),
        api.but(key=ApiKey.issue("ana", tags=["user:ana"])).recall(QUERY),
        api.call("POST", "/v1/default/recall", {"query": "Graz", "bank_ids": [api.bank]}),
    ]
    kept = list(KeptRecall.objects.order_by("pk"))
    for reply, one in zip(made, kept, strict=True):
        page = explore(kept=one.pk)
        again = explore(page.context["form"].options().urlencode())
        for shown in (page, again):
            assert [row.memory.uuid for row in shown.context["rows"]] == [
                found["id"] for found in reply["results"]
            ]
            assert shown.context["recalled"].request.query == one.request["query"]
    assert "must match exactly" in explore(kept=kept[0].pk).text


def test_picks_say_how_many_more_there_are_and_take_half_a_word(api, explore):
    api.retain(*(f"Note {n} is about running." for n in range(10)))
    page = explore(query="sport", pick="runni")
    assert len(page.context["picks"]) == 8 and "And 2 more." in page.text
