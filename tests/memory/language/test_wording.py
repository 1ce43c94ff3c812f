"""Traits of statements, intents of questions, identifiers, and other languages."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.language.dates import read_window
from memory.language.identifiers import identifier_terms
from memory.language.intent import read_intent
from memory.language.terms import terms
from memory.language.tokenisers import index_terms
from memory.language.traits import Trait, traits_of

NOW = datetime(2026, 9, 16, tzinfo=UTC)
TRAITS = {
    Trait.INSTRUCTION: (
        [
            "Always answer in French.",
            "Thanks. From now on use tabs.",
            "Don't suggest meat.",
            "以后都用中文回答",
        ],
        ["Never mind.", "He always wins.", "Don't worry about it.", "别人都走了"],
    ),
    Trait.PREFERENCE: (
        ["I prefer tea.", "I'd rather walk.", "我不喜欢香菜"],
        ["Do I prefer tea?", "It is like rain."],
    ),
    Trait.IDENTITY: (
        ["I'm Priya.", "I am allergic to nuts.", "我叫王芳"],
        ["I'm a bit tired.", "I'm going."],
    ),
    Trait.CHANGE: (["We moved to Oslo.", "会议改到周五"], ["We live in Oslo."]),
    Trait.NUMBER: (["The code is 4471.", "会议在3楼"], ["I forgot the code."]),
    Trait.ONLY_ASKS: (
        ["Where do I live?", "Hi! where do i live", "我住在哪里？"],
        ["I have a flat in Leeds, can you help me furnish it?", "我对花生过敏，晚饭吃什么？"],
    ),
}
INTENTS = {
    "about_assistant": (
        ["What did you recommend?", "the fix you suggested", "你上次推荐的书叫什么"],
        ["Can you recommend a book?", "What do you know about me?", "你能推荐一本好看的书吗"],
    ),
    "about_user": (
        ["Where do I work?", "What do you know about me?", "我住哪"],
        ["Tell me a joke.", "帮我写首诗"],
    ),
    "looks_back": (
        [
            "Where did I live before?",
            "What did we use to deploy with?",
            "I used to drive what?",
            "我以前住哪",
        ],
        [
            "what do we use to deploy?",
            "What do I take before bed?",
            "Which tool is used to build?",
            "睡觉之前吃什么药",
        ],
    ),
}


@pytest.mark.parametrize("trait", TRAITS)
def test_a_statement_has_its_traits(trait):
    having, lacking = TRAITS[trait]
    assert [text for text in having + lacking if trait in traits_of(text)] == having


@pytest.mark.parametrize("intent", INTENTS)
def test_a_question_has_its_intent(intent):
    having, lacking = INTENTS[intent]
    assert [text for text in having + lacking if getattr(read_intent(text), intent)] == having


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("用sync_erp_to_crm同步", ["=sync_erp_to_crm"]),
        ("getHTTPServer", ["=gethttpserver", "get", "http", "server"]),
        ("See v2.1.10.", ["=2.1.10"]),
        ("src/client.py", ["=src/client.py", "=client.py", "=src/client"]),
        ("Plain words, and NASA.", []),
    ],
)
def test_an_identifier_is_a_term_as_a_whole(text, expected):
    assert identifier_terms(text) == expected


@given(st.text())
def test_any_text_is_read_and_keeps_the_first_releases_terms(text):
    plain = terms(text)
    assert index_terms(text)[: len(plain)] == plain
    assert traits_of(text) >= 0 and read_intent(text) == read_intent(text)


@pytest.mark.parametrize(
    ("query", "start", "end"),
    [
        ("Что мы обсуждали в мае?", "05-01", "05-31"),
        ("Что было 3 июля 2026 года?", "07-03", "07-03"),
        ("Що ми робили у травні?", "05-01", "05-31"),
        ("Cosa abbiamo fatto il mese scorso?", "08-01", "08-31"),
        ("O que fizemos em março?", "03-01", "03-31"),
        ("Wat hebben we vorige week gedaan?", "09-07", "09-13"),
        ("先月何をしましたか", "08-01", "08-31"),
        ("지난달에 뭐 했어?", "08-01", "08-31"),
    ],
)
def test_dateparser_reads_the_times_of_other_languages(query, start, end):
    window = read_window(query, NOW)
    assert (f"{window.start:%m-%d}", f"{window.end:%m-%d}") == (start, end)


@pytest.mark.parametrize(
    "query", ["Моя мама купила машину", "Siamo andati al mare", "Qual é a marca do meu carro?"]
)
def test_a_word_that_only_resembles_a_month_is_no_time(query):
    assert read_window(query, NOW) is None
