"""Forgetting a person or a subject reaches every place that has it, and a correction every copy."""

import pytest

from tests.support.client import work
from tests.support.tables import tables_holding


def offered(api, **description):
    found = api.call("POST", "memories/forget/preview", description)
    return {one["text"]: one["reason"] for one in found["memories"]}


def correct(api, old, new, origin="passage", query=""):
    return api.call("PATCH", f"memories/{api.memory(old, origin)['id']}{query}", {"text": new})


def standing(api, query=""):
    work()
    return [one["text"] for one in api.memories(f"origin=passage&{query}")]


@pytest.mark.parametrize(
    ("subject", "turns", "other"),
    [
        (
            "miscarriage",
            ["I had a miscarriage.", "I'm so sorry.", "it was at 14 weeks", "That is hard."],
            "Any good pasta recipe?",
        ),
        ("流产", ["我去年流产了。", "很抱歉。", "当时已经十四周了", "请保重。"], "帮我写个周报"),
    ],
)
def test_the_turns_that_go_on_about_it_are_offered_until_the_subject_changes(api, subject, turns, other):
    api.chat("2026-01-01", *turns, other, "Here you are.")
    found = offered(api, query=subject)
    assert sorted(text.partition(": ")[2] for text in found) == sorted(turns)
    assert found[f"assistant: {turns[3]}"] == "reply"


def test_a_name_is_found_across_a_line_break_and_in_metadata_in_chinese_too(api):
    api.retain(
        "本月的奖金发给了欧阳\n修文。",
        {"content": "工资两万。", "metadata": {"about": "欧阳修文"}},
        "天气很好。",
    )
    assert sorted(offered(api, entity="欧阳修文").values()) == ["context", "match"]


def test_a_tag_alone_is_a_description(api):
    api.retain(
        {"content": "Ana swims.", "tags": ["user:ana"]}, {"content": "Ben runs.", "tags": ["user:ben"]}, "Hi."
    )
    assert offered(api, tags=["user:ana"]) == {"Ana swims.": "match"}


def test_a_correction_reaches_the_echo_and_the_same_words_of_that_owner_alone(api):
    said, ana = "I am allergic to peanuts.", ["user:ana"]
    api.chat("2026-01-01", said, "Got it, you are allergic to peanuts. Enjoy Rome!", tags=ana)
    api.chat(
        "2026-02-01",
        f"Hello again. {said}",
        "Peanuts are legumes.",
        "My sister is allergic to peanuts.",
        tags=ana,
    )
    api.chat("2026-03-01", "Dinner?", "Since you are allergic to peanuts, try soup.", tags=ana)
    api.chat("2026-04-01", said, tags=["user:ben"])
    preview = correct(api, f"user: {said}", "user: I am allergic to cashews.", query="?dry_run=true")
    assert preview["would_change"]["count"] == 5 and "cashews" not in str(standing(api))
    correct(api, f"user: {said}", "user: I am allergic to cashews.")
    assert standing(api, "tags=user:ana") == [
        "user: I am allergic to cashews.",
        "assistant: Enjoy Rome!",
        "user: Hello again. I am allergic to cashews.",
        "user: My sister is allergic to peanuts.",
        "user: Dinner?",
    ]
    assert standing(api, "tags=user:ben") == [f"user: {said}"]


def test_correcting_a_fact_reaches_the_echo_in_chinese(api, llm):
    llm.says({"text": "用户对花生过敏。", "passages": [1]})
    api.chat("2026-01-01", "我对花生过敏。", "好的，你对花生过敏，我记住了。")
    correct(api, "用户对花生过敏。", "用户对腰果过敏。", "fact")
    assert standing(api) == [] and "花生" not in str(api.found("过敏"))


def test_a_passage_that_agrees_with_the_correction_stays(api, unchecked, llm):
    llm.says({"text": "The user's surname is Ansell."})
    api.chat("2026-01-01", "My surname is Amsel.")
    correct(api, "The user's surname is Ansell.", "The user's surname is Amsel.", "fact")
    assert standing(api) == ["user: My surname is Amsel."] and "[" not in api.context("My surname?")["text"]


def test_an_item_that_loses_its_last_passage_loses_its_context(api):
    api.retain("She earns 91k.", context="Review of Dana Whitfield", metadata={"who": "Whitfield"})
    api.call("DELETE", f"memories/{api.memories()[0]['id']}")
    assert tables_holding("Whitfield") == set()


@pytest.mark.parametrize(
    ("name", "first", "later", "unrelated"),
    [
        ("Marco Silva", "Marco Silva keeps calling me.", "Marco has the kids today.", "I read Marco Polo."),
        ("王小雨", "我的前女友王小雨总给我发消息。", "小雨下周三过生日。", "我喜欢爬山。"),
    ],
)
def test_a_first_name_alone_is_offered_from_the_same_users_other_chats(api, name, first, later, unrelated):
    for text in (first, later, unrelated):
        api.retain(text, tags=["user:ana"])
    api.retain(f"{later} ", tags=["user:ben"])
    found = api.call("POST", "memories/forget/preview", {"entity": name})["memories"]
    assert {(one["text"], one["reason"]) for one in found} == {(first, "match"), (later, "follows")}
    assert len(found) == 2


@pytest.mark.parametrize(
    ("long", "short", "other", "old", "new"),
    [
        (
            "I live in Porto and I work as a nurse.",
            "I live in Porto.",
            "My sister lives in Porto.",
            "Porto",
            "Braga",
        ),
        ("我叫本，我住在杭州，是一名工程师。", "我住在杭州。", "我妈妈很好，住在杭州。", "杭州", "苏州"),
    ],
)
@pytest.mark.parametrize("which", [0, 1])
def test_a_correction_reaches_the_same_clause_in_another_sentence(api, long, short, other, old, new, which):
    said = [f"User: {text}" for text in (long, short, other)]
    api.retain(*said)
    correct(api, said[which], said[which].replace(old, new))
    assert set(standing(api)) == {said[0].replace(old, new), said[1].replace(old, new), said[2]}
