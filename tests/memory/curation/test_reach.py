"""A curator's change reaches what it is about, and nothing else."""

import pytest

from memory.models import Entity
from tests.support.client import work
from tests.support.people import by_sentence
from tests.support.tables import tables_holding

DENTIST, BEES, BONN = "My dentist is Paula Brandt.", "I keep bees.", "My sister moved to Bonn."
TURN = f"User: {DENTIST} {BEES} {BONN}"


def change(api, memory, query="", **fields):
    return api.send("PATCH", f"memories/{memory['id']}{query}", fields)


def everything_recalled(api):
    return str(api.recall("dentist Paula Brandt, bees, sister in Bonn", include={"chunks": {}}))


@pytest.mark.parametrize("fields", [{"text": "My dentist is Eva Lind."}, {"state": "invalidated"}])
def test_the_sentences_beside_a_wrong_one_are_still_found(api, mind, fields):
    mind.says({"text": DENTIST, "passages": [1]})
    api.learn(TURN, document_id="d")
    fact = api.memory(DENTIST)
    assert change(api, fact, **fields).status == 200
    for edited in (TURN, f"{TURN}\nUser: Hello again."):
        mind.says()
        api.learn(edited, document_id="d")
        assert f"User: {BEES} {BONN}" in api.hits("semantic", "Who has hives?")
        assert "Paula" not in everything_recalled(api)
    assert ("Paula Brandt" in api.entities()) == ("state" in fields and bool(fact["entities"]))
    change(api, fact, text=DENTIST, state="valid")
    assert api.memory(TURN, "passage")["state"] == "valid" and "Paula Brandt" in api.entities()


def test_erasing_a_shortened_passage_takes_all_of_its_text(api, mind):
    mind.script = by_sentence
    api.learn(TURN, document_id="d")
    change(api, api.memory(DENTIST), state="invalidated")
    api.call("DELETE", f"memories/{api.memory(BEES)['id']}")
    assert tables_holding("paula") == tables_holding("bees") == set()


def test_ending_a_passage_brings_back_neither_a_withdrawn_fact_nor_a_corrected_one(api, mind):
    mind.script = by_sentence
    api.learn(TURN)
    passage = api.memory(TURN, "passage")
    change(api, api.memory(DENTIST), text="My dentist is Eva Lind.")
    change(api, api.memory(BEES), state="invalidated")
    for state in ("superseded", "valid"):
        assert change(api, passage, state=state).json["state"] == state
        assert "Paula" not in everything_recalled(api) and "bees" not in everything_recalled(api)


@pytest.mark.parametrize("state", ["valid", "superseded"])
def test_a_passage_that_says_only_what_was_corrected_cannot_be_restored(api, mind, state):
    api.learn(f"User: {DENTIST}")
    change(api, api.memory(DENTIST), text="My dentist is Eva Lind.")
    refused = change(api, api.memory(f"User: {DENTIST}", "passage"), state=state)
    assert refused.status == 409 and "corrected" in refused.text
    assert "Paula" not in everything_recalled(api) and "Paula Brandt" not in api.entities()


def test_a_passage_that_was_invalidated_whole_stays_so_when_its_fact_is_edited(api, mind):
    mind.says({"text": DENTIST, "passages": [1]})
    api.learn(TURN)
    change(api, api.memory(TURN, "passage"), state="invalidated")
    change(api, api.memory(DENTIST), context="A call")
    assert api.found("bees") == []


def test_a_split_moves_one_fact_of_a_passage_and_outlives_a_correction(api, mind):
    mind.script = by_sentence
    api.learn("User: I met Alex at chess. Later Alex fixed the tap.")
    fact, alex = api.memory("Later Alex fixed the tap."), Entity.objects.get(name="Alex").uuid
    asked = {"name": "Alex Plumber", "memory_ids": [fact["id"]]}
    [would] = api.call("POST", f"entities/{alex}/split?dry_run=true", asked)["would_change"]["memories"]
    assert would["id"] == fact["id"] and "Alex Plumber" not in api.entities()
    api.call("POST", f"entities/{alex}/split", asked)
    for fields in ({"context": "Home"}, {"text": "Later Alex fixed the sink."}):
        names = change(api, fact, **fields).json["entities"]
        assert "Alex Plumber" in names and "Alex" not in names
    assert api.memory("I met Alex at chess.")["entities"] == "Alex"


def test_a_dry_run_lists_what_would_change_and_changes_nothing(api, mind):
    api.learn(f"User: {DENTIST}", document_id="d", tags=["a"])
    before = api.memories("origin=all")
    would = change(api, api.memory(DENTIST), "?dry_run=true", state="invalidated").json["would_change"]
    assert [(one["origin"], one["after"]) for one in would["memories"]] == [
        ("passage", {"state": "invalidated"}),
        ("fact", {"state": "invalidated"}),
        ("consolidation", None),
    ]
    assert api.call("PATCH", "documents/d?dry_run=true", {"tags": ["b"]})["would_change"]["count"] == 3
    work()
    assert api.memories("origin=all") == before


def test_an_end_before_the_start_is_refused(api):
    api.retain(BEES, timestamp="2026-03-01T10:00:00Z")
    refused = change(api, api.memories()[0], state="superseded", valid_until="2026-02-01T00:00:00Z")
    assert refused.status == 422 and "2026-03-01" in refused.text


def test_an_entity_forgets_the_date_of_an_erased_document(api):
    for day in ("2026-01-01", "2026-05-05"):
        api.retain("Ana: Hello.", document_id=day, timestamp=f"{day}T10:00:00Z")
    api.call("DELETE", "documents/2026-05-05")
    assert api.get("entities")["items"][0]["last_seen"].startswith("2026-01-01")


def test_the_same_file_under_other_tags_is_one_document_unless_they_name_another_owner(api):
    def upload(*tags):
        request = str({"document_tags": list(tags)}).replace("'", '"')
        api.finished(
            api.upload("files/retain", {"a.csv": b"name,town\nAna,Ghent\nBen,Bonn\n"}, request=request)
        )

    upload("staff")
    api.call("DELETE", f"memories/{api.memories()[0]['id']}")
    upload("people")
    assert [(one["text"], one["tags"]) for one in api.memories()] == [
        ("name = Ben; town = Bonn.", ["people"])
    ]
    upload("user:ana")
    assert api.get("documents")["total"] == 2


def test_rewording_a_passage_takes_only_the_facts_of_the_sentences_that_changed(api, mind):
    mind.script = by_sentence
    api.learn(f"{TURN} I row on Sundays. My locker code is 4417.")
    passage = api.memories("origin=passage")[0]
    change(api, api.memory(DENTIST), text="My dentist is Eva Lind.")
    change(api, api.memory(BEES), state="invalidated")
    change(api, api.memory(BONN), state="superseded")
    shown = api.get(f"memories/{passage['id']}")["text"]
    change(api, passage, text=shown.replace("4417", "4418"))
    change(api, api.memory(BEES), state="valid")
    change(api, api.memory("I row on Sundays."), state="invalidated")
    work()
    assert {one["text"]: one["state"] for one in api.memories("type=world")} == {
        f"User: {BONN} My locker code is 4418.": "valid",
        "My dentist is Eva Lind.": "valid",
        BEES: "valid",
        BONN: "superseded",
    }


def test_a_passage_that_is_withheld_whole_can_be_reworded_to_keep_the_rest(api, mind):
    mind.says({"text": "Omar does not eat meat.", "passages": [1]})
    api.learn("Omar: I'm vegetarian. I drive a Volvo.")
    passage = api.memories("origin=passage")[0]
    change(api, api.memory("Omar does not eat meat."), state="invalidated")
    assert api.found("Volvo") == []
    change(api, passage, text="Omar: I drive a Volvo.")
    assert api.found("Volvo") == ["Omar: I drive a Volvo."]


def test_words_that_are_withheld_can_still_be_found_to_forget_and_a_pin_follows_the_correction(api, mind):
    mind.script = by_sentence
    api.learn(TURN)
    change(api, api.memory(TURN, "passage"), pinned=True)
    assert change(api, api.memory(DENTIST), text="My dentist is Eva Lind.").json["pinned"]
    by_words, by_name = (
        api.call("POST", "memories/forget/preview", {way: "Paula Brandt"}) for way in ("query", "entity")
    )
    assert by_words["memory_ids"] == by_name["memory_ids"]
    api.call("POST", "memories/forget", {"memory_ids": by_name["memory_ids"]})
    assert tables_holding("paula") == set()


def test_a_write_that_has_no_dry_run_refuses_to_pass_for_one(api):
    api.retain("Marius met Noor.")
    entity, memory = Entity.objects.get(name="Noor").uuid, api.memories()[0]
    assert api.send("PATCH", f"entities/{entity}?dry_run=true", {"name": "Nora"}).status == 422
    assert change(api, memory, "?dryRun=1", text="Other.").status == 422
    assert api.memories() == [memory]
