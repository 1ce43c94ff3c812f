"""What extraction is shown of earlier memories, and how their words are erased from later facts."""

import pytest

from tests.support.client import work
from tests.support.tables import tables_holding

INTRODUCTION, INTERVIEW, JOB, DESK = (
    "I'm Dana Whitfield.",
    "Interview at Stripe.",
    "I got it!",
    "New desk there.",
)


def resolving(data):
    """Uses the name and the firm where it is shown them, as a model does."""
    shown, said = str(data), data["passages"][0]["text"].removeprefix("user: ")
    name = "Dana Whitfield" if "Dana Whitfield" in shown else "The user"
    firm = " at Stripe" if "Stripe" in shown else ""
    texts = {INTERVIEW: f"interviews{firm}", JOB: f"works{firm} as a plumber", DESK: f"has a desk{firm}"}
    return {"facts": [{"text": f"{name} {texts.get(said, 'is here')}.", "entities": [name]}]}


@pytest.fixture
def told(api, llm):
    llm.script = resolving
    for month, text in enumerate((INTRODUCTION, INTERVIEW, JOB, DESK), 1):
        api.chat(f"2026-0{month}-01", text, tags=["dana"])
    assert api.memory("Dana Whitfield has a desk at Stripe.")


def test_it_is_shown_earlier_memories_of_the_same_tags_alone(api, llm, told):
    api.chat("2026-05-01", JOB, tags=["ben"])
    api.chat("2025-05-01", JOB, tags=["dana"])
    assert "known" not in llm.data[-2]
    assert llm.data[-1]["known"] == [f"user: {INTRODUCTION} [2026-01-01]"]


def test_sessions_that_come_in_one_batch_see_each_other(api, unchecked, llm):
    llm.script = resolving
    api.retain(
        *({"content": f"user: {text}", "document_id": text} for text in (INTRODUCTION, INTERVIEW, JOB))
    )
    assert api.memory("Dana Whitfield works at Stripe as a plumber.")


@pytest.mark.parametrize("way", ["document", "memory", "replace", "retag", "reword"])
def test_borrowed_words_go_with_the_text_that_had_them(api, told, way):
    passage = f"memories/{api.memory(f'user: {INTERVIEW}', 'passage')['id']}"
    ways = {
        "document": lambda: api.call("DELETE", "documents/2026-02-01"),
        "memory": lambda: api.call("DELETE", passage),
        "replace": lambda: api.chat("2026-02-01", "Nothing.", tags=["dana"], update_mode="replace"),
        "retag": lambda: api.call("PATCH", "documents/2026-02-01", {"tags": ["ben"]}),
        "reword": lambda: api.call("PATCH", passage, {"text": "user: An interview."}),
    }
    ways[way]()
    assert "Stripe" not in str(api.memories("origin=all&tags=dana"))
    work()
    assert api.memory("Dana Whitfield has a desk.")
    if way == "retag":
        assert "Whitfield" not in str(api.memories("origin=all&tags=ben"))
    elif way != "reword":
        assert tables_holding("Stripe") == set()


def test_an_erasure_does_not_run_down_the_chain_and_a_resend_remakes_nothing(api, llm, told):
    desk, calls = api.memory("Dana Whitfield has a desk at Stripe.")["id"], len(llm.requests)
    api.call("DELETE", "documents/2026-03-01")
    api.chat("2026-01-01", INTRODUCTION, "Hello.", tags=["dana"])
    assert api.memory("Dana Whitfield has a desk at Stripe.")["id"] == desk and len(llm.requests) == calls + 1
    api.call("DELETE", "documents/2026-01-01")
    assert tables_holding("Whitfield") == set()


def test_the_record_of_borrowed_words_is_in_an_archive(api, told):
    api.imported(api.exported(), "target_bank_id=copy")
    copy = api.but(bank="copy")
    copy.call("DELETE", "documents/2026-02-01")
    assert "Stripe" not in str(copy.memories("origin=all"))


def test_the_user_and_their_name_are_one_entity_whenever_the_name_comes(api, llm):
    llm.says({"text": "The user keeps bees.", "entities": ["the user"]})
    api.chat("2026-01-01", "I keep bees.")
    assert api.entities() == {}
    llm.says({"text": "The user's name is Tobias.", "matter": "name", "entities": ["Tobias"]})
    api.chat("2026-02-01", "Sign it as me, Tobias.")
    assert api.memory("The user keeps bees.")["entities"] == "Tobias" and list(api.entities()) == ["Tobias"]
    api.call("DELETE", "documents/2026-02-01")
    assert tables_holding("Tobias") == set()


def test_two_people_of_one_name_are_two_entities(api, llm):
    for day, text, name in (
        ("01", "My brother Sam fishes.", "Sam"),
        ("02", "Ask Sam, my boss.", "Sam (boss)"),
    ):
        llm.says({"text": text.replace("y ", "y own "), "entities": [{"name": name, "kind": "person"}]})
        api.chat(f"2026-01-{day}", text)
    assert "brother" in llm.data[-1]["known"][0]
    assert api.entities() == {"Sam": 2, "Sam (boss)": 2}


def test_a_figure_that_the_llm_wrote_in_another_form_goes_too(api, llm):
    llm.says({"text": "The user makes $95,000."})
    api.chat("2026-01-01", "I make 95k.")
    llm.says({"text": "The user got a raise from $95,000."})
    api.chat("2026-02-01", "I got a raise.")
    api.call("DELETE", "documents/2026-01-01")
    assert tables_holding("95,000") == set()


def test_a_retag_while_the_llm_reads_takes_no_words_to_the_new_tags(api, unchecked, llm, told):
    def retagging(data):
        llm.script = resolving
        api.call("PATCH", "documents/2026-05-01", {"tags": ["ben"]})
        return resolving(data)

    llm.script = retagging
    api.chat("2026-05-01", JOB, tags=["dana"])
    assert [one["text"] for one in api.memories("tags=ben")] == ["The user works as a plumber."]
