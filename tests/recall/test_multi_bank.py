import pytest

from backstory.models import ApiKey
from tests.support.texts import sentences

ROUTE = "/v1/default/recall"


@pytest.fixture
def banks(api):
    api.but(bank="work").retain(*sentences(30), "Ana's desk is on the third floor.")
    api.but(bank="home").retain("Ana is allergic to shellfish.", "The boiler is old.", tags=["private"])
    api.but(bank="secret").retain("Ana is allergic to peanuts too.")


def test_results_are_fused_within_one_budget_and_name_their_banks(api, banks):
    body = {"query": "What is Ana allergic to?", "bank_ids": ["work", "home"]}
    body["query_timestamp"] = "2030-01-01T00:00:00Z"  # or recency would change the scores from call to call
    results = api.call("POST", ROUTE, body)["results"]
    assert (results[0]["bank_id"], results[0]["text"]) == ("home", "Ana is allergic to shellfish.")
    assert {result["bank_id"] for result in results} == {"work", "home"}
    assert api.call("POST", ROUTE, body | {"limit": 2})["results"] == results[:2]
    assert len(api.call("POST", ROUTE, body | {"max_tokens": 10})["results"]) == 1
    tagged = api.call("POST", ROUTE, body | {"tags": ["private"], "tags_match": "all_strict"})["results"]
    assert {result["bank_id"] for result in tagged} == {"home"}


def test_a_key_searches_only_its_own_banks(api, banks):
    reader = api.but(key=ApiKey.issue("reader", read_only=True, banks=["work", "home", "unborn"]))
    reply = reader.call("POST", ROUTE, {"query": "peanuts"})
    assert reply["bank_ids"] == ["work", "home"] and "peanuts" not in str(reply)
    statuses = [
        reader.send("POST", ROUTE, {"query": "a", "bank_ids": [b]}).status for b in ("secret", "unborn")
    ]
    assert statuses == [403, 404]
    assert api.but(bank="home").get("audit-logs?action=recall")["total"] == 1


def test_with_no_banks_or_too_many(api, monkeypatch):
    assert api.call("POST", ROUTE, {"query": "a"})["results"] == []
    monkeypatch.setattr("memory.limits.RECALLED_BANKS", 1)
    for name in "ab":
        api.but(bank=name).call("PUT", "", {})
    assert "Name some" in api.send("POST", ROUTE, {"query": "a"}).text
