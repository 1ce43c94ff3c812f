import math

import pytest

from recall.index.proposals import Arm
from recall.ranking.measures import K1, B
from tests.support.texts import sentences

TODAY = "2026-12-25T12:00:00Z"
MIXED = "我们用PostgreSQL存储向量，张伟对花生过敏"

pytestmark = pytest.mark.usefixtures("held_or_not")


def window(api, query, **options):
    found = api.recall(query, query_timestamp=TODAY, trace=True, **options)["trace"]["query"][
        "temporal_constraint"
    ]
    return found and (found["start"][:10], found["end"][:10])


def test_words_in_any_script_are_keyword_hits(api):
    texts = {
        MIXED: ["花生", "张伟", "PostgreSQL", "過敏"],
        "東京でラーメンを食べました": ["ラーメン", "東京"],
        "서울에서 김치를 먹었다": ["김치", "서울"],
        "ฉันชอบกินมะม่วง": ["มะม่วง"],
        "We met at the café": ["cafe", "CAFÉ", "meeting"],
        "她养了一只猫": ["猫"],
    }
    api.retain(*texts)
    for text, queries in texts.items():
        for query in queries:
            assert api.hits("bm25", query) == [text], query


def test_keyword_scores_are_bm25(api):
    api.retain("heron heron otter", "heron vole", "vole stoat shrew mole", timestamp="unset")
    [arm] = [
        a
        for a in api.recall("heron otter", trace=True)["trace"]["retrieval_results"]
        if a["method_name"] == "bm25"
    ]

    def part(frequency, units_with_it, length):
        idf = math.log(1 + (3 - units_with_it + 0.5) / (units_with_it + 0.5))
        return idf * frequency / (frequency + K1 * (1 - B + B * length / 3))

    assert [hit["score"] for hit in arm["results"]] == pytest.approx(
        [part(2, 2, 3) + part(1, 1, 3), part(1, 2, 2)]
    )


def test_the_semantic_arm_crosses_languages(api):
    api.retain("张伟对花生过敏。", "会议室在三楼。", "The invoice is due.")
    assert api.hits("semantic", "Who has a peanut allergy?")[0] == "张伟对花生过敏。"


def test_the_graph_arm_reaches_what_the_best_hit_leads_to(api):
    api.retain("My dentist is called Okonkwo.", entities=[{"text": "dental care"}])
    api.retain("Okonkwo moved to the harbour district.")
    api.retain("Floss every night.", entities=[{"text": "dental care"}])
    api.retain(*sentences(20))
    trace = api.recall("Who is my dentist?", trace=True)["trace"]
    [arm] = [arm for arm in trace["retrieval_results"] if arm["method_name"] == "graph"]
    routes = {hit["text"]: hit["route"] for hit in arm["results"]}
    assert "okonkwo" in routes["Okonkwo moved to the harbour district."]["shared"].lower()
    assert routes["Floss every night."]["from"] == trace["final_results"][0]["id"]


def test_the_graph_arm_follows_causes_both_ways(api, unchecked, llm):
    llm.says({"text": "A fuse blew."}, {"text": "Ice cream melted.", "caused_by": [1]})
    api.retain("a note")
    assert "A fuse blew." in api.hits("graph", "melted ice cream")
    assert "Ice cream melted." in api.hits("graph", "blown fuse")


def test_a_reply_is_found_by_the_question_before_it(api):
    api.retain(*sentences(40))
    api.retain("Ben: How long have you played the cello?\nAna: About seven years now.")
    assert "Ana: About seven years now." in api.found("How long has Ana played the cello?", limit=2)


def test_a_window_is_read_from_the_query(api):
    api.retain("a note")
    assert window(api, "What happened in March?") == ("2026-03-01", "2026-03-31")
    assert window(api, "2024年6月露营") == ("2024-06-01", "2024-06-30")
    assert window(api, "before 2025")[1] == "2024-12-31"


def test_words_that_only_look_like_dates_give_no_window(api):
    api.retain("a note")
    for query in [
        "what did we decide",
        "May I see the notes",
        "Sam and April",
        "port 2024",
        "version 1.2.3",
        "十万年前",
    ]:
        assert window(api, query) is None, query


def test_the_trip_of_the_month_asked_for_is_first(api):
    api.configure(recall_superseded="show")
    api.retain("I went camping at Lake Tahoe.", timestamp="2026-12-16T10:00:00Z")
    api.retain("I went camping in Yosemite.", timestamp="2024-06-15T10:00:00Z")
    trips = ["I went camping in Yosemite.", "I went camping at Lake Tahoe."]
    assert api.found("Where did I camp in June 2024?", query_timestamp=TODAY) == trips
    given = {"start": "2024-06-01T00:00:00Z", "end": "2024-06-30T00:00:00Z"}
    assert api.found("Where did I camp?", temporal_window=given) == trips
    assert api.hits("temporal", "Where did I camp?", temporal_window=given) == trips[:1]


def test_the_temporal_arm_finds_what_was_told_long_after(api):
    api.retain("I broke my wrist in March 2019.", "I like plums.", timestamp=TODAY)
    assert api.hits("temporal", "What happened in spring 2019?") == ["I broke my wrist in March 2019."]


@pytest.mark.parametrize(
    ("setting", "arm"),
    [
        ("semantic_search", "semantic"),
        ("text_search", "bm25"),
        ("graph_retrieval", "graph"),
        ("temporal_retrieval", "temporal"),
    ],
)
def test_a_bank_can_turn_an_arm_off(api, setting, arm):
    api.retain("Marius saw a heron.", "Marius left.")
    assert api.hits(arm, "the heron today")
    api.configure(**{f"enable_{setting}": False})
    assert api.hits(arm, "the heron today") == []
    assert api.found("the heron today")[0] == "Marius saw a heron."


def test_an_arm_that_fails_is_skipped_and_named(api, monkeypatch, configure):
    configure(index_cache_mb=0)
    api.retain("Marius saw a heron.")
    slow = Arm("keyword", "SELECT 1 AS id FROM pg_sleep(60)")
    monkeypatch.setattr("recall.index.filling.keyword_arm", lambda *arguments: slow)
    monkeypatch.setattr("recall.index.proposals.STATEMENT_SECONDS", 0.5)
    reply = api.recall("heron")
    assert len(reply["results"]) == 1 and "keyword stage was skipped" in reply["warnings"][0]
