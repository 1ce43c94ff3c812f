"""Plans, vague dates, and changes to one of the things that were said together."""

import pytest
from hindsight_client import Hindsight

from tests.support.client import work
from tests.support.scripted import answering, copy_passages

TURN = "I hate indoor running. I'm vegetarian."


def retiring(word, answer="replaces", **fields):
    return answering(lambda old, new: word in old and word not in new and {"answer": answer, **fields})


def states(api, origin="consolidation"):
    rows = [*api.memories(f"origin={origin}"), *api.memories(f"origin={origin}&state=invalidated")]
    return {row["text"]: row["state"] for row in rows}


def test_a_cancellation_beats_a_booking_and_reflect_is_told_of_a_plan(api, unchecked, mind):
    mind.judge = retiring("booked")
    mind.says({"text": "Ana booked Lisbon."})
    api.chat("2026-10-01", "I booked Lisbon for 20 December.")
    mind.says({"text": "Ana cancelled Lisbon."})
    api.chat("2026-11-05", "I cancelled Lisbon.")
    assert states(api) == {"Ana booked Lisbon.": "superseded", "Ana cancelled Lisbon.": "valid"}
    api.call("POST", "reflect", {"query": "Did Ana go to Lisbon?"})
    booking, cancellation = (one for one in mind.asked("question")[-1]["memories"] if "Ana" in one["text"])
    assert (booking["planned_for"], booking["until"]) == ("2026-12-20", "2026-11-05")
    assert "about" not in booking and cancellation["text"] == "Ana cancelled Lisbon."


def test_what_happened_in_a_month_holds_only_from_its_end(api, unchecked, mind):
    mind.says({"text": "Ana lives in Seattle."})
    api.chat("2026-09-08", "We moved to Seattle in July.")
    assert api.found("Where does Ana live?", as_of="2026-07-10") == []
    mind.says({"text": "Ana lives in Chicago."})
    api.chat("2026-02-12", "We live in Chicago.")
    assert "Seattle" not in str(api.found("Where does Ana live?", as_of="2026-07-10"))
    assert "Seattle" in api.found("Where does Ana live?", as_of="2026-08-02")[0]


@pytest.fixture
def diet(api, unchecked, mind):
    mind.judge = retiring("vegetarian")
    mind.says(
        *({"text": f"Dana {what}.", "profile": True} for what in ("hates indoor running", "is vegetarian"))
    )
    api.chat("2026-03-10", TURN)
    mind.says({"text": "Dana eats fish.", "profile": True})
    api.chat("2026-12-04", "I eat fish now.")


def test_one_changed_fact_does_not_end_its_turn(api, diet):
    assert states(api, "passage")[f"user: {TURN}"] == "valid"
    assert "running" in api.found("Does Dana like indoor running?")[0]
    assert "fish" in api.found("Is Dana vegetarian?")[0]
    assert {entry["text"] for entry in api.context()["profile"]} == {
        "I hate indoor running.",
        "I eat fish now.",
    }


@pytest.mark.parametrize("setting", ["show", "mark", "omit"])
def test_hindsights_client_prints_an_old_fact_as_the_bank_says(api, diet, setting):
    api.configure(recall_superseded=setting)
    with Hindsight(api.url, api_key=api.key) as client:
        reply = client.recall(api.bank, "Is Dana vegetarian?")
    old = [result.text for result in reply.results if "vegetarian" in result.text]
    assert all("Now: Dana eats fish.]" in text for text in old) == (setting != "show")
    assert any(text.startswith("Dana is") for text in old) == (setting != "omit")
    assert "Dana eats fish" in reply.to_prompt_string() and api.memory("Dana is vegetarian.")


def test_the_rest_of_an_observation_holds_on_until_what_ended_it_is_erased(api, unchecked, mind):
    mind.judge = retiring("vegetarian", text="Dana runs.")
    api.learn("User: Dana runs and is vegetarian.", timestamp="2026-03-10")
    api.learn("User: Dana eats fish.", timestamp="2026-12-04", document_id="fish")
    whole = "Dana runs and is vegetarian."
    assert states(api) == {whole: "superseded", "Dana runs.": "valid", "Dana eats fish.": "valid"}
    assert states(api, "fact")[whole] == "valid"
    api.call("DELETE", "documents/fish")
    work()
    assert states(api) == {whole: "valid"}


def test_two_things_that_one_fact_ends_do_not_end_each_other(api, unchecked, mind):
    mind.judge = answering(lambda old, new: "Got" in new and "replaces")
    for day, text in (("02-10", "I am at Grubhub."), ("05-12", "Interview at Stripe."), ("08-18", "Got it.")):
        api.learn(f"User: {text}", timestamp=f"2026-{day}", document_id=day)
    assert {row["valid_until"][:10] for row in api.memories("state=superseded")} == {"2026-08-18"}
    api.call("DELETE", "documents/08-18")
    assert api.memories("state=superseded") == []


def test_a_correction_is_the_later_telling_even_if_it_gives_an_earlier_date(api, unchecked, mind):
    mind.judge = retiring("6 June", "corrects")
    for told, day in (("2026-06-15", 6), ("2026-07-02", 5)):
        mind.says({"text": f"The wedding was on {day} June."})
        api.chat(told, f"It was on {day} June.")
    assert states(api) == {"The wedding was on 6 June.": "invalidated", "The wedding was on 5 June.": "valid"}


def test_a_rival_is_found_by_its_matter_among_many(api, mind):
    mind.says({"text": "Dana is at Grubhub.", "matter": "work"})
    api.learn("Dana is at Grubhub.", timestamp="2026-02-10")
    mind.script = copy_passages
    api.learn(*(f"Dana's plant {n} started in spring." for n in range(18)), timestamp="2026-03-10")
    mind.says({"text": "Dana started at Stripe.", "matter": "work"})
    api.learn("Dana started at Stripe.", timestamp="2026-08-18")
    shown = [one["earlier"] for one in mind.asked("pairs")[-1]["pairs"]]
    assert "Dana is at Grubhub." in shown and len(shown) <= 6


def test_a_mental_model_is_shown_its_old_text_and_loses_it_with_its_sources(api, mind):
    api.learn("User: Ana rows.", document_id="rows")
    api.call("POST", "mental-models", {"id": "m", "name": "Ana", "source_query": "What does Ana do?"})
    work()
    api.finished(api.send("POST", "mental-models/m/refresh"))
    assert mind.asked("question")[-1]["previous_answer"] == "Ana rows."
    api.call("DELETE", "documents/rows")
    work()
    assert "previous_answer" not in mind.asked("question")[-1]
