import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.language.tokens import count_tokens
from memory.models import Bank
from memory.scope import Scope
from recall.pipeline import recall
from recall.request import RecallRequest
from tests.support.tables import statements_in
from tests.support.texts import sentences

DOG = "My dog is a spaniel called Biscuit."


@pytest.fixture
def notes(api):
    api.retain(DOG, *sentences(30))


@pytest.mark.parametrize("separator", ["\n", " "])
def test_the_question_after_a_pasted_log_counts_and_the_cut_is_reported(api, notes, separator):
    log = separator.join(
        f"2021-04-03 ERROR printer cables room {n} invoices timetable failed again" for n in range(60)
    )
    reply = api.recall(f"{log}{separator}What breed is my dog?", limit=3, trace=True)
    assert DOG in [result["text"] for result in reply["results"]]
    assert "cut" in reply["warnings"][0]


def test_one_sentence_at_the_end_of_a_long_text_is_found(api):
    api.retain(" ".join([*sentences(56), "Last spring I got a dog."]))
    assert api.found("What pet do I own?")[0].endswith("I got a dog.")


def test_a_question_on_another_subject_scores_low(api, notes):
    assert api.found("What breed is my dog?", min_scores={"final": 0.3})[0] == DOG
    for query in ("What is the boiling point of tungsten?", "蒙古的首都是哪里？"):
        assert api.found(query) and api.found(query, min_scores={"final": 0.3}) == []


@pytest.mark.parametrize(
    "query", ["🙂🙂", "?!...", "a & !b | (c:*", "\\ ' \" %s {x}", "<|endoftext|></s>", "the", "x" * 50_000]
)
def test_any_query_is_answered(api, notes, query):
    assert not any("skipped" in warning for warning in api.recall(query)["warnings"])


def test_an_empty_bank_gives_no_results(api):
    api.configure()
    assert api.found("anything last week") == []


def test_limit_and_max_tokens_bound_the_results(api, notes):
    everything = api.found("dog")
    assert api.found("dog", limit=3) == everything[:3]
    assert api.found("dog", max_tokens=sum(map(count_tokens, everything[:5])) + 1) == everything[:5]
    assert api.found("dog", max_tokens=0) == api.found("dog", limit=0) == []


@pytest.mark.parametrize("fusion", ["sum", "rrf", "interleave"])
@pytest.mark.parametrize("budget", ["low", "high"])
def test_every_fusion_and_budget_finds_the_answer_in_order_of_score(api, notes, fusion, budget):
    results = api.recall("What breed is my dog?", fusion=fusion, budget=budget)["results"]
    scores = [result["scores"]["final"] for result in results]
    assert results[0]["text"] == DOG and scores == sorted(scores, reverse=True)
    assert results[0]["scores"]["reranker"] is None


@pytest.mark.parametrize("floor", [{"semantic": 0.3}, {"keyword": 0.1}, {"reranker": 0.3}])
def test_each_floor_cuts_by_its_own_score(api, notes, floor):
    assert api.found("What breed is my dog?", min_scores=floor) == [DOG]


def test_the_newer_of_two_equal_memories_is_first(api):
    api.retain("I drive a red car.", timestamp="2024-01-01T00:00:00Z")
    api.retain("I drive a red car.", timestamp="2026-12-01T00:00:00Z")
    trace = api.recall("my car", query_timestamp="2026-12-25", fusion="rrf", trace=True)["trace"]
    parts = trace["reranked"][0]["score_components"]
    assert parts["recency"] == pytest.approx(1 - 24 / 365)
    assert parts["combined_score"] == pytest.approx(parts["relevance"] * (1 + 0.2 * (parts["recency"] - 0.5)))


def test_a_slow_reranker_is_skipped_and_named(api, notes, monkeypatch):
    monkeypatch.setattr("recall.pipeline.RERANK_SECONDS", 0)
    reply = api.recall("What breed is my dog?", rerank=True, min_scores={"reranker": 0.5})
    assert reply["results"][0]["text"] == DOG and "reranker stage was skipped" in reply["warnings"][0]


def test_include_adds_entities_and_chunks_within_their_budgets(api):
    api.retain("Ana: I met Marius.\nBen: Where was that?", document_id="a_b")
    reply = api.recall("Marius", include={"chunks": {"max_tokens": 5}})
    assert reply["entities"].keys() == {"Ana", "Ben", "Marius"}
    [(name, chunk)] = reply["chunks"].items()
    assert (name, chunk["text"], chunk["truncated"]) == (
        reply["results"][0]["chunk_id"],
        "Ana: I met Marius",
        True,
    )
    assert api.get(f"/v1/default/chunks/{name}")["document_id"] == "a_b"
    assert api.recall("Marius", include={"entities": None})["entities"] is None


def test_the_trace_has_each_stage_and_changes_no_result(api, notes):
    reply = api.recall("my dog this week", trace=True)
    trace = reply["trace"]
    assert [result["text"] for result in reply["results"]] == api.found("my dog this week")
    assert [result["id"] for result in trace["final_results"]] == [
        result["id"] for result in reply["results"]
    ]
    assert {
        arm["method_name"] for arm in trace["retrieval_results"] if arm["results"] and arm["duration_seconds"]
    } >= {"semantic", "bm25", "temporal"}
    assert {"generate_query_embedding", "parallel_retrieval", "fusion", "token_filtering"} <= {
        phase["phase_name"] for phase in trace["summary"]["phase_metrics"]
    }
    first = trace["rrf_merged"][0]
    assert first["source_ranks"]["bm25_rank"] == 1 and first["points"] == pytest.approx(
        sum(first["parts"].values())
    )


def test_a_recall_makes_four_round_trips(api, notes):
    request = RecallRequest(
        scope=Scope(Bank.objects.named(api.bank)), query="my dog this week", now=timezone.now()
    )
    with CaptureQueriesContext(connection) as queries:
        assert recall(request).results
    assert 0 < statements_in(queries) <= 4
