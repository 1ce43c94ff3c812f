"""Filters are exact, hold in every arm, and mean the same in a recall and in a list."""

import json
from urllib.parse import urlencode

import pytest

CHAT = [
    {"role": "user", "content": "The heron came back to Ghent today."},
    {"role": "assistant", "content": "A heron in Ghent is good news."},
]
FILTERS = [
    ({"metadata": {"team": "ops"}}, {"Ana", "Ben"}),
    ({"metadata": {"team": "ops", "sprint": 7}}, {"Ana", "Ben"}),
    ({"metadata": {"team": "op"}}, set()),
    ({"document_id": "chat"}, {"user", "assistant"}),
    ({"document_id": ["chat", "call"]}, {"user", "assistant", "Ana", "Ben"}),
    ({"document_id": "missing"}, set()),
    ({"speaker": "Ana"}, {"Ana"}),
    ({"speaker": ["Ana", "user"], "metadata": {"team": "web"}}, {"user"}),
    ({"role": "assistant"}, {"assistant"}),
    ({"role": ["user", "other"]}, {"user", "Ana", "Ben"}),
    ({"start_date": "2026-05-01T00:00:00Z"}, {"user", "assistant"}),
    ({"end_date": "2026-05-01T00:00:00Z"}, {"Ana", "Ben"}),
]


@pytest.fixture
def herons(api):
    api.retain({"content": CHAT}, document_id="chat", timestamp="2026-05-01", metadata={"team": "web"})
    call = "Ana: I saw the heron in Ghent.\nBen: So did I."
    api.retain(call, document_id="call", timestamp="2026-04-30", metadata={"team": "ops", "sprint": 7})
    api.but(bank="other").retain("Cleo: A heron.", document_id="chat")


def test_recall_and_the_list_give_exactly_what_matches(api, herons):
    for given, speakers in FILTERS:
        reply = api.recall("the heron in Ghent on 1 May 2026", trace=True, **given)
        proposed = {hit["text"] for arm in reply["trace"]["retrieval_results"] for hit in arm["results"]}
        assert {one["speaker"] for one in reply["results"]} == speakers and reply["warnings"] == [], given
        assert {text.partition(":")[0] for text in proposed} == speakers, given
        query = {name: json.dumps(value) if name == "metadata" else value for name, value in given.items()}
        assert {one["speaker"] for one in api.memories(urlencode(query, doseq=True))} == speakers, given


def test_documents_are_listed_by_metadata(api, herons):
    listed = api.get("documents?" + urlencode({"metadata": '{"sprint": 7}'}))
    assert [one["id"] for one in listed["items"]] == ["call"]


@pytest.mark.parametrize(
    "given",
    [
        {"role": "boss"},
        {"speaker": []},
        {"metadata": {"a": [1]}},
        {"start_date": "2026-02-01", "end_date": "2026-01-01"},
    ],
)
def test_a_filter_that_makes_no_sense_is_refused_by_name(api, herons, given):
    reply = api.send("POST", "memories/recall", {"query": "heron", **given})
    assert reply.status == 422 and list(given)[-1] in reply.text


@pytest.mark.parametrize("given", ["team", '{"team": null}', '{"team": "\\u0000"}'])
def test_metadata_that_could_match_nothing_is_refused_in_a_list(api, herons, given):
    assert api.send("GET", "memories/list?" + urlencode({"metadata": given})).status == 422


@pytest.mark.parametrize("given", ["speaker=", "&".join(f"document_id={n}" for n in range(201))])
def test_a_list_refuses_an_empty_filter_and_too_many_values(api, herons, given):
    reply = api.send("GET", f"memories/list?{given}")
    assert reply.status == 422 and given.partition("=")[0] in reply.text


def test_the_one_person_who_talks_with_an_assistant_is_the_user(api):
    api.retain("Dana: I keep bees.\nAssistant: How many hives?", "Eli: Hi.\nFay: Hello.\nAssistant: Welcome.")
    assert [one["speaker"] for one in api.memories("role=user")] == ["Dana"]
