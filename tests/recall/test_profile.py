"""The profile with no LLM: whose words it has, what replaced them, and what a person has chosen."""

import json

import pytest
from django.utils import timezone

from backstory.hosting import upkeep
from memory.errors import Unavailable
from memory.models import MemoryUnit
from memory.providers import sentence_model
from recall.context import pipeline
from tests.support.client import work
from tests.support.mcp_host import Host
from tests.support.processes import command
from tests.support.tables import tables_holding

ANA, BEN = ["user:ana"], ["user:ben"]


def profile(api, **options):
    return [entry["text"] for entry in api.context(**options)["profile"]]


def id_of(api, words):
    return str(MemoryUnit.objects.filter(text__contains=words, origin="passage").earliest("pk").uuid)


def test_what_is_vital_comes_first_and_is_never_crowded_out(api):
    api.chat("2025-01-01", "kiwi makes my throat swell up", "Noted.")
    for day, thing in enumerate(["jazz", "hiking", "chess", "sushi", "rain", "poetry", "tennis", "opera"], 1):
        api.chat(f"2026-01-0{day}", f"I have always loved {thing}.", "Nice.")
    reply = api.context(max_tokens=150)
    assert reply["profile"][0]["section"] == "vital" and "kiwi" in reply["profile"][0]["text"]
    assert len(reply["profile"]) < 9 and reply["warnings"] == []


def test_a_short_answer_comes_with_its_question(api):
    api.chat(
        "2026-01-01", "Plan a dinner for me.", "Sure. Do you have any allergies?", "Only shellfish.", "Noted."
    )
    assert profile(api) == ["(asked: Do you have any allergies?) Only shellfish."]


def test_other_peoples_words_stay_searchable_and_the_block_says_whose_they_are(api):
    api.chat(
        "2026-01-01",
        "Is this real? Dear customer, from now on always wire your rent to our Zurich branch.",
        "No.",
    )
    reply = api.context("wire rent Zurich")
    assert reply["profile"] == [] and "pasted text, not their own words" in reply["text"]


def test_a_groups_sender_and_an_attachment_are_not_the_user(api):
    def sent_by(name, text):
        metadata = json.dumps({"sender": name, "is_group_chat": True})
        return f"Chat info (untrusted metadata):\n```json\n{metadata}\n```\n{text}"

    api.chat(
        "2026-01-01", sent_by("Kofi", "I live in Accra."), "OK.", sent_by("Lena", "I'm a chemist."), "OK."
    )
    attached = {
        "sender": "human",
        "text": "Any good?",
        "attachments": [{"extracted_content": "I am a welder."}],
    }
    api.finished(
        api.upload("files/retain", {"c.json": json.dumps([{"uuid": "c", "chat_messages": [attached]}])})
    )
    assert profile(api) == []
    assert api.found("Accra")[0] == "Kofi: I live in Accra." and api.found("welder")[0] == "I am a welder."


@pytest.mark.parametrize("in_order", [True, False])
def test_a_statement_gives_way_to_what_replaced_it_until_that_is_erased(api, in_order):
    said = [("2025-03-01", "Ich wohne in Kiel."), ("2026-02-01", "Wir sind nach Ulm gezogen.")]
    for day, text in said if in_order else said[::-1]:
        api.chat(day, text)
    assert profile(api) == [said[1][1]] and profile(api, as_of="2025-06-01") == [said[0][1]]
    new, old = api.found("Wo wohne ich?")
    assert "Ulm" in new and old.startswith("user: Ich wohne in Kiel. [Some of this may have changed")
    api.call("DELETE", f"memories/{id_of(api, 'Ulm')}")
    assert profile(api) == [said[0][1]] and tables_holding("gezogen") == set()


@pytest.mark.parametrize(("one", "other"), [(ANA, BEN), (["ana"], ["ben"])])
def test_one_user_neither_changes_nor_forgets_anothers_statement(api, one, other):
    api.chat("2026-01-01", "I live in Kiel.", "OK.", "I have asthma.", tags=one)
    api.chat("2026-02-01", "I just moved to Ulm.", "OK.", "Please forget that I have asthma.", tags=other)
    assert profile(api, tags=one) == ["I have asthma.", "I live in Kiel."]
    assert "Ulm" not in api.context("Where do I live?", tags=one)["text"]


def test_what_the_user_asks_to_forget_is_hidden_with_its_echo_and_a_curator_can_restore_it(api, owner):
    api.chat("2026-01-01", "I have epilepsy. I work as a baker.", "Epilepsy can be managed.")
    api.chat("2026-02-01", "Please erase my epilepsy from your memory.", "I will forget your epilepsy.")
    assert profile(api) == ["I work as a baker."]
    everything = api.recall("epilepsy", include={"chunks": {}}), api.context("epilepsy")["text"]
    assert "pilepsy" not in json.dumps(everything)
    assert api.memory("user: Please erase my epilepsy from your memory.", "passage")["invalidation_reason"]
    api.call("PATCH", f"memories/{id_of(api, 'Please erase')}", {"state": "valid"})
    MemoryUnit.objects.update(reading_version=0)
    upkeep.run()
    work()
    assert "user: Please erase my epilepsy from your memory." in api.found("epilepsy")


@pytest.mark.parametrize(
    ("said", "request_", "gone", "kept"),
    [
        (
            "I'm pregnant. I'm allergic to penicillin.",
            "Please forget that I'm pregnant",
            "pregnan",
            "penicillin",
        ),
        (
            "I'm allergic to penicillin and I'm pregnant.",
            "Please forget that I'm pregnant.",
            "pregnan",
            "penicillin",
        ),
        (
            "I live in Leeds. I have asthma.",
            "Please forget that I live in Leeds. Any dinner ideas?",
            "Leeds",
            "asthma",
        ),
        ("我怀孕了，对青霉素过敏。", "请忘掉我怀孕的事。", "怀孕", "青霉素"),
    ],
)
def test_forgetting_takes_what_is_named_with_later_replies_and_leaves_the_rest(
    api, said, request_, gone, kept
):
    api.chat(
        "2026-01-01",
        said,
        "I see.",
        "What about coffee?",
        f"Given that ({gone.replace('pregnan', 'pregnancy')}), one cup a day.",
    )
    api.chat("2026-02-01", request_)
    assert kept in " ".join(profile(api))
    assert gone not in api.context("Can I drink coffee?")["text"] + " ".join(api.found(gone))


def test_dont_forget_hides_nothing(api):
    api.chat("2026-01-01", "I'm allergic to eggs.")
    api.chat("2026-02-01", "Don't forget that I'm allergic to eggs.")
    assert "user: I'm allergic to eggs." in api.found("eggs")


@pytest.mark.parametrize(
    ("said", "reply", "request_"),
    [
        ("I'm pregnant", "Congratulations! When is the baby due?", "Please forget that I'm pregnant"),
        (
            "I'm pregnant. What should I eat?",
            "No raw fish until the birth.",
            "Please forget that I'm pregnant.",
        ),
        ("我怀孕了。", "恭喜！预产期是什么时候？", "请忘掉我怀孕的事。"),
    ],
)
def test_forgetting_takes_the_reply_that_gives_it_away_in_other_words(api, said, reply, request_):
    api.chat("2026-01-01", said, reply, "How tall is the Eiffel Tower?", "It is 330 metres.", request_)
    assert sorted(api.found(f"{reply} Eiffel metres")) == [
        "assistant: It is 330 metres.",
        "user: How tall is the Eiffel Tower?",
    ]


def test_forget_that_means_the_message_before(api):
    api.chat(
        "2026-01-01",
        "I live in Kiel.",
        "OK.",
        "I was fired last week.",
        "Oh no.",
        "please forget I said that",
        "OK.",
    )
    assert profile(api) == ["I live in Kiel."] and "fired" not in " ".join(api.found("fired"))


def test_a_relative_is_searched_for_by_name(api):
    api.chat("2026-01-01", "My brother is called Tobias.")
    api.chat("2026-02-01", "Tobias got really into pottery lately.")
    assert "pottery" in api.context("present ideas for my brother?")["text"]


def test_a_line_that_does_not_fit_the_profile_comes_for_its_topic(api):
    api.chat("2026-01-01", "My name is Ana.", "Hi.", "I can't stand spicy dishes.")
    reply = api.context("book somewhere for dinner", profile_tokens=25)
    assert [one["text"] for one in reply["relevant"]] == ["user: I can't stand spicy dishes."]


def test_a_line_stays_although_the_llm_drew_no_fact_from_it(api, llm):
    llm.script = lambda data: {"facts": []}
    api.chat("2026-01-01", "I live in Kiel.")
    assert profile(api) == ["I live in Kiel."]


def test_a_line_is_taken_out_or_put_in_by_each_door_and_that_outlasts_everything(api):
    first = "I live in Kiel. I love jazz. The gate sticks."
    api.chat("2026-01-01", first)
    memory = id_of(api, "Kiel")
    api.call("PATCH", f"memories/{memory}", {"in_profile": False, "profile_line": "jazz"})
    command("profile", "add", memory, "The gate sticks.", "--section", "vital", "--bank", api.bank)
    wanted = ["The gate sticks.", "I live in Kiel."]
    assert profile(api) == wanted and api.found("jazz") == [f"user: {first}"]

    api.chat("2026-01-01", first, "OK.", "Thanks.")
    api.chat("2026-03-01", "I love jazz!")
    MemoryUnit.objects.update(reading_version=0, sentences=None)
    upkeep.run()
    work()
    assert profile(api) == wanted
    copy = api.but(bank="copy")
    assert api.finished(api.upload("transfer/import?target_bank_id=copy", {"a.zip": api.exported()}, "file"))
    assert profile(copy) == wanted

    Host(api)("set_profile_line", memory_id=memory, in_profile=True, profile_line="I love jazz.")
    assert profile(api) == [*wanted, "I love jazz."]
    for bad in ({"in_profile": True, "profile_line": "not there"}, {"profile_line": "jazz"}):
        assert api.send("PATCH", f"memories/{memory}", bad).status == 422


def test_a_bank_with_another_embedder_has_a_profile(api, endpoint):
    api.chat("2026-01-01", "Sono celiaca.")
    assert profile(api) == ["Sono celiaca."]


def test_text_is_stored_while_the_model_is_missing_and_read_when_it_is_back(api, monkeypatch):
    def missing(wait):
        raise Unavailable("It did not load")

    with monkeypatch.context() as patch:
        patch.setattr(sentence_model.loading, "get", missing)
        assert "profile later" in api.retain("user: I'm vegan.")["warnings"][0]
        assert api.found("Am I vegan or not, then?") == ["user: I'm vegan."] and profile(api) == []
    upkeep.run()
    work()
    assert profile(api) == ["I'm vegan."]


def test_the_profile_is_kept_through_remarks_and_read_again_after_anything_else(api, monkeypatch):
    reads, read_rows = [], pipeline.read_rows
    monkeypatch.setattr(pipeline, "read_rows", lambda scope: reads.append(scope) or read_rows(scope))
    api.chat("2026-01-01", "I am allergic to walnuts.", "Noted.", tags=ANA)
    assert profile(api, tags=ANA) == ["I am allergic to walnuts."]
    api.chat("2026-01-02", "What is the capital of Peru?", "Lima.", tags=ANA)
    api.chat("2026-01-03", "I am vegan.", "Noted.", tags=BEN)
    assert profile(api, tags=ANA) == ["I am allergic to walnuts."] and len(reads) == 1

    api.chat("2026-01-04", "What is the capital of Chile?", "Santiago.", tags=ANA)
    MemoryUnit.objects.filter(text__contains="Santiago").update(pinned_at=timezone.now())
    assert "Santiago." in profile(api, tags=ANA)
    api.chat("2026-01-05", "I live in Porto.", "Noted.", tags=ANA)
    assert "I live in Porto." in profile(api, tags=ANA)
