from concurrent.futures import ThreadPoolExecutor

NEAR_NAMES = ["Mauritius", "Marius", "Gate 14", "Gate 15", "Dr Paul Okafor", "Dr Paula Okafor", "C++", "C#"]


def person(name):
    return {"name": name, "kind": "person"}


def entities_of(api, text):
    return api.memories(f"origin=fact&q={text}")[0]["entities"].split(", ")


def test_speakers_evident_names_and_the_callers_entities_are_counted(api):
    api.retain(
        "Ana: I met Marius in Oslo.\nUser: Is Marius well?", entities=[{"text": "travel", "type": "TOPIC"}]
    )
    assert api.entities() == {"Marius": 2, "travel": 2, "Ana": 1, "Oslo": 1}
    graph = api.get("entities/graph?min_count=2")
    assert {node["data"]["label"] for node in graph["nodes"]} == {"Marius", "travel"}
    assert [edge["data"]["weight"] for edge in graph["edges"]] == [2]
    assert len(api.hits("bm25", "travel")) == 2


def test_entities_can_be_seen_within_a_tag_scope(api):
    api.retain({"content": "Marius met Noor.", "tags": ["a"]}, {"content": "Marius met Ines.", "tags": ["b"]})
    rows = api.get("entities?tags=a")["items"]
    assert {row["canonical_name"]: row["mention_count"] for row in rows} == {"Marius": 1, "Noor": 1}
    assert {node["data"]["label"] for node in api.get("entities/graph?tags=a")["nodes"]} == {"Marius", "Noor"}


def test_near_names_from_the_caller_stay_apart(api):
    for name in [*NEAR_NAMES, "PostgreSQL", "postgresql"]:
        api.retain("a note", entities=[{"text": name}])
    assert api.entities() == dict.fromkeys(NEAR_NAMES, 1) | {"PostgreSQL": 2}


def test_near_names_from_the_llm_stay_apart_even_in_the_same_company(api, unchecked, llm):
    for name in [*NEAR_NAMES, "PostgreSQL", "postgresql"]:
        llm.says({"text": "a fact", "entities": [person(name), "Acme"]})
        api.retain("a note")
    assert api.entities() == dict.fromkeys(NEAR_NAMES, 1) | {"PostgreSQL": 2, "Acme": 10}


def test_another_spelling_joins_the_entity(api, unchecked, llm):
    for name in ("Jean-Luc Moré", "Dr Jean Luc More"):
        llm.says({"text": "a fact", "entities": [person(name)]})
        api.retain("a note")
    assert api.entities() == {"Jean-Luc Moré": 2}


def test_the_caller_can_refuse_resolution(api):
    api.retain("a note", entities=[{"text": "Jean-Luc Moré"}])
    api.retain("a note", entities=[{"text": "Jean Luc More"}], resolve_entities=False)
    assert len(api.entities()) == 2


def test_part_of_a_name_joins_only_in_known_company_and_without_a_rival(api, unchecked, llm):
    def retain(text, *names):
        llm.says({"text": text, "entities": [person(names[0]), *names[1:]]})
        api.retain("a note")
        return entities_of(api, text)

    retain("first", "Noor Haddad", "Acme")
    assert retain("second", "Noor", "Acme") == ["Acme", "Noor Haddad"]
    assert retain("third", "Haddad", "Globex") == ["Globex", "Haddad"]
    retain("fourth", "Noor Aziz", "Acme")
    assert retain("fifth", "Noor", "Acme") == ["Acme", "Noor"]


def test_concurrent_retains_make_no_duplicates(api, unchecked, llm):
    llm.says({"text": "a fact", "entities": ["Orbit", person("Ines Silva")]})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(api.retain, [f"note {n}" for n in range(8)]))
    assert api.entities() == {"Orbit": 8, "Ines Silva": 8}
