"""However text leaves a document, no fact keeps its words, and the passages that stay are untouched."""

import pytest

from memory.models import MemoryUnit
from tests.support.client import work
from tests.support.scripted import copy_passages
from tests.support.tables import tables_holding

LAWYER, FEE = "My lawyer is Zebulon Quist.", "He charges four hundred an hour."
RESOLVED = "Zebulon Quist charges four hundred an hour."


def resolve_pronouns(data):
    """Puts the name for "He" whenever the prompt holds it anywhere."""
    facts = copy_passages(data)["facts"]
    for fact in facts if "Zebulon" in str(data) else ():
        fact["text"] = fact["text"].replace("He ", "Zebulon Quist ")
        fact["entities"] = ["Zebulon Quist"] if "Zebulon" in fact["text"] else []
    return {"facts": facts}


@pytest.fixture(autouse=True)
def resolving(mind, endpoint):
    mind.script = resolve_pronouns


@pytest.fixture(params=["one chunk", "two chunks"])
def told(request, api):
    api.learn(*([f"{LAWYER}\n\n{FEE}"] if request.param == "one chunk" else [LAWYER, FEE]), document_id="d")
    assert RESOLVED in api.observations()


def replace(api):
    api.retain(FEE, document_id="d")


def erase(api):
    api.call("DELETE", f"memories/{api.memory(LAWYER, 'passage')['id']}")


def facts(api):
    return sorted(fact.text for fact in MemoryUnit.objects.filter(origin__in=["fact", "curated"]))


def assert_is_forgotten(api):
    assert tables_holding("zebulon") == set()
    work()
    assert tables_holding("zebulon") == set()
    assert api.memory(FEE, "passage")["state"] == "valid"
    assert facts(api) == [FEE] == list(api.observations())


@pytest.mark.parametrize("remove", [replace, erase])
@pytest.mark.parametrize("recorded", [True, False])
def test_a_fact_that_holds_removed_words_is_made_again(api, told, remove, recorded):
    if not recorded:
        MemoryUnit.objects.update(shown_to_llm=None)
    remove(api)
    assert_is_forgotten(api)


def test_a_sync_replace_returns_with_the_fact_made_again(api, told):
    replace(api)
    assert facts(api) == [FEE]


def test_with_no_llm_the_fact_goes_and_its_passage_stands_for_it(api, told, configure):
    configure(llm_base_url="", llm_model="")
    erase(api)
    assert tables_holding("zebulon") == set() and [memory["text"] for memory in api.memories()] == [FEE]
    assert api.get("documents/d/chunks")["items"][0]["extraction"] == "none"


def test_it_is_found_after_other_text_has_come_between(api):
    api.learn(LAWYER, FEE, document_id="d")
    api.learn(LAWYER, "The weather is fine.", FEE, document_id="d")
    assert RESOLVED in facts(api)
    api.retain("The weather is fine.", FEE, document_id="d")
    assert tables_holding("zebulon") == set() and FEE in facts(api)


def test_words_from_a_context_that_was_replaced_go(api):
    api.learn(FEE, document_id="d", context="A call about Zebulon Quist")
    assert facts(api) == [RESOLVED]
    api.retain(FEE, document_id="d", context="A call")
    assert_is_forgotten(api)


def test_words_whose_passage_moved_under_other_tags_go(api):
    api.learn(LAWYER, FEE, document_id="d", tags=["ben"])
    api.learn({"content": LAWYER, "tags": ["ana"]}, {"content": FEE, "tags": ["ben"]}, document_id="d")
    assert "Zebulon" not in str(api.recall("Who charges?", tags=["ben"], tags_match="any_strict"))
    api.call("DELETE", "memories?tags=ana")
    assert_is_forgotten(api)


def test_words_from_an_item_that_is_cleared_by_type_go(api, mind):
    mind.script = lambda data: {
        "facts": [
            fact | {"type": "experience" if "charges" in fact["text"] else "world"}
            for fact in resolve_pronouns(data)["facts"]
        ]
    }
    api.learn(LAWYER, FEE, document_id="d")
    api.call("DELETE", "memories?type=world")
    assert_is_forgotten(api)


def test_a_borrowed_chinese_name_goes(api, mind):
    mind.script = lambda data: {
        "facts": [
            {"text": p["text"].replace("它", "猫" if "猫" in str(data) else "它"), "passages": [p["n"]]}
            for p in data["passages"]
        ]
    }
    api.learn("我养了猫。", "它很胖。", document_id="d")
    assert "猫很胖。" in facts(api)
    api.retain("它很胖。", document_id="d")
    assert tables_holding("猫") == set() and facts(api) == ["它很胖。"]


def test_a_fact_that_holds_none_of_the_removed_words_keeps_its_id_and_costs_no_call(api, mind):
    api.learn(LAWYER, "The office is in Ghent.", document_id="d")
    kept, calls = api.memory("The office is in Ghent.")["id"], len(mind.asked("passages"))
    api.learn("The office is in Ghent.", document_id="d")
    assert (api.memory("The office is in Ghent.")["id"], len(mind.asked("passages"))) == (kept, calls)


def test_erasing_a_fact_takes_no_passage_that_the_llm_was_only_shown(api, told):
    api.call("DELETE", f"memories/{api.memory(RESOLVED)['id']}")
    assert api.get("documents/d")["original_text"].strip() == LAWYER


def test_a_fact_that_cited_an_erased_passage_and_another_is_made_again(api, mind):
    mind.says({"text": "It costs four hundred an hour.", "passages": [1, 2]})
    api.learn(f"{LAWYER}\n\n{FEE}", document_id="d")
    mind.script = resolve_pronouns
    erase(api)
    assert_is_forgotten(api)


@pytest.mark.parametrize("remove", [replace, erase])
def test_a_curated_fact_without_the_words_survives_and_loses_its_first_wording(api, told, remove):
    path = f"memories/{api.memory(RESOLVED)['id']}"
    change = {"text": "The fee is five hundred.", "entities": ["Zebulon Quist"], "reason": "Zebulon said so"}
    api.call("PATCH", path, change)
    work()
    remove(api)
    work()
    assert tables_holding("zebulon") == set() and api.get(path)["text"] == "The fee is five hundred."
    assert facts(api) == ["The fee is five hundred."]


@pytest.mark.parametrize("remove", [replace, erase])
def test_a_curated_fact_that_holds_the_words_goes_and_its_passage_is_no_longer_withheld(api, told, remove):
    api.call("PATCH", f"memories/{api.memory(RESOLVED)['id']}", {"text": "Zebulon charges five hundred."})
    remove(api)
    assert_is_forgotten(api)


def test_what_a_curator_invalidated_stays_out_of_recall_when_the_fact_goes(api, told):
    api.call("PATCH", f"memories/{api.memory(RESOLVED)['id']}", {"state": "invalidated"})
    replace(api)
    work()
    assert tables_holding("zebulon") == set() and api.found("four hundred an hour") == []


def test_a_curated_fact_stays_until_its_words_are_nowhere_in_the_document(api):
    api.learn(LAWYER, FEE, document_id="d")
    api.call("PATCH", f"memories/{api.memory(RESOLVED)['id']}", {"text": "Zebulon charges five hundred."})
    api.learn("Our lawyer is Zebulon Quist.", FEE, document_id="d")
    assert "Zebulon charges five hundred." in facts(api)
    replace(api)
    assert_is_forgotten(api)


@pytest.mark.parametrize("origin", ["passage", "fact"])
def test_rewording_a_memory_makes_the_facts_that_borrowed_from_it_again(api, told, origin):
    api.call("PATCH", f"memories/{api.memory(LAWYER, origin)['id']}", {"text": "My lawyer is Noor."})
    work()
    assert set(facts(api)) - {"My lawyer is Noor."} == {FEE}


@pytest.mark.parametrize("remove", [replace, erase])
def test_a_reply_that_was_on_its_way_when_the_text_went_is_not_stored(api, mind, remove):
    def remove_first(data):
        if data["passages"][0]["text"] == FEE:
            mind.script = resolve_pronouns
            remove(api)
        return resolve_pronouns(data)

    api.learn(LAWYER, document_id="d")
    mind.script = remove_first
    api.retain(FEE, document_id="d", update_mode="append")
    assert_is_forgotten(api)
