"""Under a tag filter, entity names and sources come only from the memories that it matches."""

import json
from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.models import Bank
from memory.scope import Scope, tags_filter
from recall.pipeline import recall
from recall.request import RecallRequest
from tests.support.scripted import answering
from tests.support.tables import statements_in

CLINIC = "The clinic is open"
FULL, SHORT = "Robert Okonkwo", "Bobby"
BEN = {"tags": ["member:ben"]}


def tell(api, user, text, *names, **fields):
    api.learn(f"User: {text}", tags=[f"member:{user}"], entities=[{"text": name} for name in names], **fields)


def entity_ids(api):
    return {row["canonical_name"]: row["id"] for row in api.get("entities?limit=1000")["items"]}


def names(api, query=""):
    return {row["canonical_name"] for row in api.get(f"entities?{query}")["items"]}


def observation_in(results):
    [found] = [result for result in results if result["type"] == "observation"]
    return found


@pytest.fixture
def extracting(mind):
    """The LLM gives each passage one fact, whose entities are the words after `@`."""

    def script(data):
        facts = []
        for passage in data["passages"]:
            text, *named = passage["text"].removeprefix("User: ").split(" @")
            facts.append({"text": text, "passages": [passage["n"]], "entities": [{"name": n} for n in named]})
        return {"facts": facts}

    mind.script = script
    return mind


@pytest.fixture
def facts(api, extracting):
    """One shared observation rests on a fact of Ana's and a fact of Ben's. Returns their ids."""
    tell(api, "ana", f"{CLINIC} @Zebulon", observation_scopes="shared")
    tell(api, "ben", f"{CLINIC} indeed @Quimby", observation_scopes="shared")
    assert len(api.observations()) == 1
    return {"ana": api.memory(CLINIC)["id"], "ben": api.memory(f"{CLINIC} indeed")["id"]}


@pytest.fixture
def doctor(api):
    """One entity has its name from Ana's memory, and Ben spells it another way. Returns its id."""
    api.retain("the surgeon was kind.", tags=["member:ana"], entities=[{"text": FULL}])
    api.retain("lunch went well.", tags=["member:ben"], entities=[{"text": SHORT}, {"text": "Quimby"}])
    api.retain("a parcel came.", tags=["member:ben"], entities=[{"text": SHORT}])
    api.retain("tea was served.", tags=["member:cy"], entities=[{"text": "Doc Rob"}])
    ids = entity_ids(api)
    api.call("POST", f"entities/{ids[FULL]}/merge", {"entity_ids": [ids[SHORT], ids["Doc Rob"]]})
    return ids[FULL]


@pytest.mark.parametrize(
    "scope",
    [BEN, BEN | {"rerank": True}, BEN | {"trace": True}, {"tag_groups": [{"not": {"tags": ["member:ana"]}}]}],
)
def test_a_shared_observation_has_only_the_scopes_sources_and_entities(api, facts, scope):
    reply = api.recall("clinic", types=["observation"], include={"source_facts": {}}, **scope)
    found = observation_in(reply["results"])
    assert "Quimby" in found["entities"] and "Quimby" in reply["entities"]
    assert (
        found["source_memory_ids"]
        == found["source_fact_ids"]
        == list(reply["source_facts"])
        == [facts["ben"]]
    )
    assert "zebulon" not in json.dumps(reply).lower() and facts["ana"] not in json.dumps(reply)


def test_a_shared_observation_has_everything_with_no_filter_and_nothing_for_an_outsider(api, facts):
    whole = observation_in(api.recall("clinic", types=["observation"])["results"])
    assert {"Quimby", "Zebulon"} <= set(whole["entities"])
    assert whole["source_fact_ids"] == [facts["ana"], facts["ben"]]
    for outsider in ({"tags": ["member:cy"]}, {"tags_match": "exact"}):
        bare = observation_in(api.recall("clinic", **outsider)["results"])
        assert (bare["entities"], bare["source_fact_ids"], bare["proof_count"]) == (
            [],
            [],
            whole["proof_count"],
        )


def test_many_sources_of_other_scopes_do_not_crowd_out_the_scopes_entities(api, unchecked, extracting):
    extracting.judge = answering(lambda old, new: {"answer": "repeats", "text": CLINIC})
    told = [f"User: {CLINIC} on day {day} @Zebulon" for day in range(22)]
    api.learn(*told, tags=["member:ana"], observation_scopes="shared")
    tell(api, "ben", f"{CLINIC} late @Quimby", observation_scopes="shared")
    assert len(api.observations()[CLINIC]["source_memory_ids"]) == 23
    assert (
        "Quimby" in observation_in(api.recall("clinic", types=["observation"], **BEN)["results"])["entities"]
    )


def test_recall_across_banks_and_mcp_keep_to_the_scope(api, facts):
    asked = {"query": "clinic", "types": ["observation"], **BEN}
    across = api.call("POST", "/v1/default/recall", asked)
    call = {"name": "recall", "arguments": asked | {"include_entities": True, "budget": "low"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    answer = api.send("POST", f"/mcp/{api.bank}/", message, {"Accept": "application/json, text/event-stream"})
    by_mcp = json.loads(answer.json["result"]["content"][0]["text"])
    for reply in (across, by_mcp):
        found = observation_in(reply["results"])
        assert found["source_fact_ids"] == [facts["ben"]] and "Quimby" in found["entities"]
        assert "Zebulon" not in json.dumps(reply)


def test_reflect_neither_cites_nor_sends_another_scopes_entities(api, facts, extracting):
    asked = {"query": "clinic", "fact_types": ["observation"], "include": {"facts": {}}, **BEN}
    reply = api.call("POST", "reflect", asked)
    found = observation_in(reply["based_on"]["memories"])
    assert found["source_fact_ids"] == [facts["ben"]] and "Quimby" in found["entities"]
    assert "Zebulon" not in json.dumps([reply, extracting.asked("question")])


def test_an_opinion_names_entities_as_the_scope_does(api, doctor, mind):
    api.configure(enable_opinions=True)
    stance = {"text": "I like lunch.", "supported_by": [1]}
    mind.answer = lambda data: {"answer": "Yes.", "opinions": [stance]}
    [opinion] = api.call("POST", "reflect", {"query": "lunch", **BEN})["opinions"]
    assert opinion["entities"] == [SHORT, "Quimby"]


def test_lists_give_only_an_observations_sources_in_the_scope(api, facts):
    def sources(query):
        [listed] = api.memories(f"type=observation&{query}")
        [drawn] = api.get(f"graph?type=observation&{query}")["table_rows"]
        assert listed["source_memory_ids"] == drawn["source_memory_ids"]
        return set(listed["source_memory_ids"])

    assert sources("") == set(facts.values())
    assert sources("tags=member:ben&tags_match=any") == {facts["ben"]}
    assert sources("tag_groups=" + quote(json.dumps([{"not": BEN}]))) == {facts["ana"]}


def test_an_entity_lists_an_observation_only_through_a_source_in_the_scope(api, facts):
    api.retain("a parcel came.", entities=[{"text": "Zebulon"}], **BEN)
    path = f"entities/{entity_ids(api)['Zebulon']}"
    assert len(api.get(path)["observations"]) == len(api.get(f"{path}?tags=member:ana")["observations"]) == 1
    assert api.get(f"{path}?tags=member:ben")["observations"] == []


def test_a_fact_found_by_its_label_tag_keeps_its_passage(api, llm):
    api.configure(entity_labels=[{"key": "topic", "tag": True, "values": [{"value": "birds"}]}])
    llm.says({"text": "A heron came.", "passages": [1], "labels": ["topic:birds"]})
    api.learn("The heron came back.")
    passage = api.memory("The heron came back.", "passage")["id"]
    [found] = api.recall("heron", tags=["topic:birds"], tags_match="any_strict")["results"]
    [listed] = api.memories("tags=topic:birds&tags_match=any_strict")
    assert found["source_memory_ids"] == listed["source_memory_ids"] == [passage]


def names_shown(api, doctor, *tags):
    """Returns what each read calls the entity, for the memory about the parcel where it is per memory."""
    query = "&".join([*(f"tags={tag}" for tag in tags), "tags_match=any"])
    recalled = api.recall("parcel", tags=tags, limit=1)
    graph, pairs = api.get(f"graph?{query}"), api.get(f"entities/graph?{query}")
    return {
        *recalled["results"][0]["entities"],
        *(name for name, entity in recalled["entities"].items() if entity["entity_id"] == doctor),
        *(entity["canonical_name"] for entity in recalled["entities"].values()),
        *(row["entities"] for row in api.memories(f"q=parcel&{query}")),
        *(node["data"]["entities"] for node in graph["nodes"] if "parcel" in node["data"]["text"]),
        *(edge["data"]["entityName"] for edge in graph["edges"] if edge["data"]["linkType"] == "entity"),
        *(node["data"]["label"] for node in pairs["nodes"] if node["data"]["id"] == doctor),
        *(row["canonical_name"] for row in api.get(f"entities?{query}")["items"] if row["id"] == doctor),
        api.get(f"entities/{doctor}?{query}")["canonical_name"],
    }


def test_an_entity_is_named_as_the_scope_spells_it(api, doctor):
    assert names_shown(api, doctor, "member:ben") == {SHORT}
    assert names_shown(api, doctor, "member:ben", "member:cy") == {SHORT}
    assert names(api, "tags=member:cy") == {"Doc Rob"}


def test_an_entity_keeps_its_name_with_no_filter_or_when_the_scope_uses_it(api, doctor):
    assert names_shown(api, doctor) == {FULL}
    assert names_shown(api, doctor, "member:ben", "member:ana") == {FULL}


def test_a_name_from_a_curator_is_shown_in_every_scope(api, doctor):
    api.call("PATCH", f"entities/{doctor}", {"name": "The Doctor"})
    assert names_shown(api, doctor, "member:ben") == {"The Doctor"}
    assert api.get(f"entities/{doctor}?tags=member:ben")["aliases"] == [SHORT]


def test_a_much_mentioned_entity_is_still_named_as_the_scope_spells_it(api):
    api.retain(*(f"note {n}." for n in range(10)), tags=["member:ana"], entities=[{"text": "ACME"}])
    api.retain("a parcel came.", entities=[{"text": "Acme"}], **BEN)
    assert names(api) == {"ACME"}
    assert api.recall("parcel", **BEN)["results"][0]["entities"] == ["Acme"]


def test_one_recall_gives_an_entity_the_scopes_most_common_spelling(api, doctor):
    api.retain("a parcel went.", entities=[{"text": "BOBBY"}], **BEN)
    reply = api.recall("parcel lunch", **BEN)
    assert sorted(result["entities"] for result in reply["results"]) == [[SHORT], [SHORT], [SHORT, "Quimby"]]
    assert set(reply["entities"]) == {SHORT, "Quimby"}


def test_aliases_are_a_curators_or_the_scopes_own(api, doctor):
    api.call("POST", f"entities/{doctor}/aliases", {"name": "R.O."})
    api.retain("it rained.", tags=["member:ana"], entities=[{"text": "BOBBY"}])

    def aliases(query):
        return set(api.get(f"entities/{doctor}?{query}")["aliases"])

    assert aliases("") == {SHORT, "Doc Rob", "R.O."}
    assert aliases("tags=member:ben") == {"R.O."}
    assert aliases("tags=member:ben&tags=member:cy") == {"Doc Rob", "R.O."}
    assert aliases("tags=member:ana") == {"BOBBY", "R.O."}


def test_a_graph_route_names_its_entity_as_the_scope_does(api, doctor):
    def shared(**scope):
        arms = api.recall("parcel", trace=True, **scope)["trace"]["retrieval_results"]
        routes = [hit["route"] for arm in arms if arm["method_name"] == "graph" for hit in arm["results"]]
        return {route["shared"] for route in routes if route["by"] == "entity"}

    assert (shared(), shared(**BEN)) == ({FULL}, {SHORT})
    api.call("PATCH", f"entities/{doctor}", {"name": "The Doctor"})
    assert shared(**BEN) == {"The Doctor"}


def test_two_entities_that_a_scope_spells_alike_are_not_linked(api):
    for tag, text in (("member:ana", "Sam Reed"), ("member:ana", "Sam Hill"), ("member:ben", "Sam")):
        api.retain(f"about {text.lower()}.", tags=[tag], entities=[{"text": text}])
    for name in ("Sam Reed", "Sam Hill"):
        ids = entity_ids(api)
        api.call("POST", f"entities/{ids[name]}/merge", {"entity_ids": [ids["Sam"]]})
        if name == "Sam Reed":
            api.call("DELETE", f"entities/{ids[name]}/aliases/Sam")
            api.retain("another one.", entities=[{"text": "Sam"}], **BEN)
    graph = api.get("graph?tags=member:ben")
    assert [node["data"]["entities"] for node in graph["nodes"]] == ["Sam", "Sam"]
    assert [edge for edge in graph["edges"] if edge["data"]["linkType"] == "entity"] == []


def test_a_tag_filter_adds_no_statement_to_a_recall(api, doctor):
    def statements(tags):
        scope = Scope(Bank.objects.named(api.bank), tags_filter(tags, "any"))
        with CaptureQueriesContext(connection) as captured:
            recall(RecallRequest(scope=scope, query="parcel", now=timezone.now()))
        return statements_in(captured)

    assert 0 < statements(["member:ben"]) <= statements([]) <= 4
