"""What an LLM says is checked before it is stored, and it is sent only what is worth its tokens."""

import pytest

from backstory.observability import health
from memory.models import LlmRecord, Operation
from tests.support.chats import assistant, user
from tests.support.client import work
from tests.support.scripted import answering

SAID = "I ran the Lakefront race last Saturday with nine friends."
LONG_REPLY = " ".join(f"Step {n} is to stir the pot slowly and wait." for n in range(30))


def facts(api):
    return [row["text"] for row in api.memories("origin=fact")]


def counts(api):
    return [(call["kept"], call["dropped"]) for call in api.get("llm-requests")["items"][::-1]]


@pytest.mark.parametrize(
    "wrong",
    [
        {"text": "The user ran the Boston race."},
        {"text": "The user ran the Lakefront race with 14 friends."},
        {"text": "The user ran the Lakefront race on 3 March 2025."},
        {"text": "The user enjoys baking sourdough bread."},
        {"text": "用户参加了比赛。"},
        {"passages": [1]},
        "a string",
    ],
)
def test_a_fact_that_its_passage_does_not_support_is_dropped_and_the_rest_is_kept(api, llm, wrong):
    right = {"text": "The user ran the Lakefront race last Saturday with 9 friends.", "passages": [7]}
    llm.says(wrong, right | {"entities": ["...", "Lakefront", "Chicago"]})
    api.chat("2026-04-14", SAID)
    [fact] = api.memories("origin=fact")
    assert fact["text"] == "The user ran the Lakefront race last Saturday (2026-04-11) with 9 friends."
    assert (fact["entities"], fact["occurred_start"][:10], counts(api)) == (
        "Lakefront",
        "2026-04-11",
        [(1, 1)],
    )


def test_an_earlier_memory_is_not_stored_again_as_news(api, llm):
    llm.says({"text": "Dana is a data engineer at Grubhub."})
    api.chat("2026-02-10", "I'm Dana, a data engineer at Grubhub.")
    api.chat("2026-05-12", "The interview went on for three hours.")
    assert [row["document_id"] for row in api.memories("origin=fact") if "Grubhub" in row["text"]] == [
        "2026-02-10"
    ]


def test_a_lasting_sentence_that_was_left_out_is_asked_about_by_itself(api, llm):
    llm.says({"text": "The user lives in Kiel."})
    llm.rewriter = lambda data: {"notes": [{"n": 1, "note": "The user is allergic to walnuts."}]}
    api.chat("2026-01-01", "I live in Kiel. I'm allergic to walnuts.")
    assert facts(api) == ["The user lives in Kiel.", "The user is allergic to walnuts."]


def test_pretended_words_are_marked_and_give_no_fact_and_no_name(api, llm):
    llm.says({"text": "The user's name is Thorgrim.", "matter": "name", "profile": True, "passages": [3]})
    api.chat(
        "2026-01-01",
        "Let's role-play. I'm a dwarf and you are the innkeeper.",
        "Welcome!",
        "My name is Thorgrim.",
    )
    assert llm.data[0]["passages"][2]["pretended"] and facts(api) == []
    api.chat("2026-01-02", "The boiler was fixed this morning.")
    assert "Thorgrim" not in str(llm.data[-1])


def test_small_talk_costs_nothing_and_a_long_reply_little(api, llm):
    for day, said in enumerate(["hi", "ok", "thanks"], 1):
        api.chat(f"2026-01-0{day}", said, "You're welcome! Tell me if you need anything.")
    assert llm.requests == []
    api.chat("2026-01-05", "How do I make a stew?", f"{LONG_REPLY} Add saffron last.", "I have no saffron.")
    sent = " ".join(llm.passages)
    assert "Add saffron last." in sent and "Step 20" not in sent


def exchange(api, history, *said, **options):
    item = {"content": said, "follows": history[-6:], "document_id": "c", "update_mode": "append"}
    reply = api.call("POST", "memories", {"items": [item], "async": True} | options)
    history += said
    work()
    return reply


@pytest.mark.parametrize("ending", ["pause", "extract", "sync retain"])
def test_a_live_chat_is_searchable_at_once_and_read_in_one_call(api, llm, ending):
    history = []
    for n in range(5):
        assert exchange(api, history, user(f"Crate {n} is sealed now."), assistant("Noted."))["is_complete"]
    assert llm.requests == [] and "user: Crate 4 is sealed now." in api.found("crate")
    if ending == "pause":
        work(skip_waits=True)
    elif ending == "extract":
        api.finished(api.send("POST", "extract"))
    else:
        exchange(api, history, user("Crate 5 is sealed now."), **{"async": False})
    assert len(llm.requests) == 1 and sum("Crate" in text for text in facts(api)) >= 5
    assert not Operation.objects.filter(status="pending").exists()


def test_a_live_chat_is_read_once_it_has_enough(api, llm):
    api.configure(retain_chunk_size=300)
    history = []
    for n in range(12):
        exchange(api, history, user(f"The crate with the number {n} was sealed and sent north."))
    assert 1 <= len(llm.requests) <= 2


def test_erasing_one_turn_takes_the_facts_that_had_its_words_from_the_same_call(api, llm):
    history = []
    for said in ("The vet's name is Zebulon.", "The bill from him came to 400."):
        exchange(api, history, user(said))
    llm.says({"text": "The bill from Zebulon came to 400.", "passages": [2]})
    work(skip_waits=True)
    api.call("DELETE", f"memories/{api.memories('origin=passage')[0]['id']}")
    assert "Zebulon" not in str(api.memories("origin=all"))


def test_nothing_is_retired_by_a_fact_on_another_matter_or_by_a_model_that_fails_the_controls(api, mind):
    mind.judge = answering(lambda old, new: "replaces")
    api.chat("2026-01-01", "I hate indoor running.")
    api.chat("2026-02-01", "The invoice for the roof came to 400.")
    assert health.check_llm_record() is None
    mind.judge = lambda data: {"answers": [{"n": pair["n"], "answer": "corrects"} for pair in data["pairs"]]}
    api.chat("2026-03-01", "I'm learning Spanish.")
    api.chat("2026-04-01", "I'm learning Korean.")
    assert {row["state"] for row in api.memories("origin=all")} == {"valid"}
    assert api.memories("state=invalidated") == [] and LlmRecord.objects.get().is_poor


def test_a_fact_is_marked_when_its_sentence_was_replaced_and_the_llm_missed_that(api, mind):
    mind.judge = answering(lambda old, new: "keeps")
    mind.says({"text": "The user lives in Leeds.", "profile": True})
    api.chat("2026-01-01", "I live in Leeds.")
    mind.says({"text": "The user moved to Glasgow.", "profile": True})
    api.chat("2026-06-01", "I moved to Glasgow last week.")
    assert "Leeds" not in api.context()["text"]
    assert all("may have changed" in text for text in api.found("Where do I live?") if "in Leeds" in text)
