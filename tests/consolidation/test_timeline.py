from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from tests.support.client import work

JANUARY, APRIL, OCTOBER = (f"2026-{month}-10T10:00:00Z" for month in ("01", "04", "10"))
PORTO = {"content": "User: Ana lives in Porto.", "timestamp": JANUARY, "document_id": "porto"}
GHENT = {"content": "User: Ana lives in Ghent.", "timestamp": APRIL, "document_id": "ghent"}
BACK = {"content": "She went home again.", "timestamp": OCTOBER, "document_id": "back"}
NOW = "2026-12-25T12:00:00Z"


def towns(api, query="Where does Ana live?", **options):
    results = api.recall(query, query_timestamp=NOW, **options)["results"]
    return [(result["text"].partition(" [")[0].split()[-1].strip("."), result["state"]) for result in results]


def periods(api):
    rows = sorted(api.memories("type=observation"), key=lambda row: row["valid_from"])
    return [
        (row["text"].split()[-1], row["valid_from"][5:7], (row["valid_until"] or "")[5:7]) for row in rows
    ]


@pytest.fixture
def moved(api, mind):
    api.learn(PORTO)
    api.learn(GHENT)


@pytest.mark.parametrize("offset", ["Z", "+08:00", "-08:00"])
def test_a_change_holds_from_its_moment_on_any_clock(api, mind, offset):
    said = datetime.fromisoformat(f"2026-04-10T10:00:00.250{offset}")
    api.learn(PORTO | {"timestamp": (said - timedelta(hours=1)).isoformat()})
    api.learn(GHENT | {"timestamp": said.isoformat()})
    asked = (said + timedelta(seconds=0.1)).astimezone(UTC).isoformat()
    first = api.recall("Does Ana live in Porto?", query_timestamp=asked)["results"][0]
    assert first["text"] == "Ana lives in Ghent."


@pytest.mark.parametrize("batches", [[[PORTO], [GHENT]], [[GHENT], [PORTO]], [[GHENT, PORTO]]])
def test_the_later_event_wins_in_any_order_of_arrival(api, mind, batches):
    for batch in batches:
        api.learn(*batch)
    assert periods(api) == [("Porto.", "01", "04"), ("Ghent.", "04", "")]
    for types in (None, ["observation"], ["world"]):
        assert towns(api, types=types)[0] == ("Ghent", "valid")
        assert set(towns(api, types=types)) == {("Ghent", "valid"), ("Porto", "superseded")}
        assert set(towns(api, types=types, as_of="2026-02-15")) == {("Porto", "valid")}
    assert towns(api, "Does Ana live in Porto?")[0] == ("Ghent", "valid")
    assert towns(api, "Where did Ana live in February?")[0] == ("Porto", "superseded")
    assert towns(api, "Did Ana use to live in Porto?")[0] == ("Porto", "superseded")
    assert api.memory(PORTO["content"], "passage")["state"] == "superseded"
    changes = api.get(f"memories/{api.observations()['Ana lives in Porto.']['id']}/history")
    assert [change["action"] for change in changes] == ["superseded", "created"]


@pytest.mark.parametrize("order", list(permutations([PORTO, GHENT, BACK])))
def test_moving_back_is_a_third_period_in_any_order(api, unchecked, mind, order):
    copy = mind.script
    mind.script = lambda data: (
        {"facts": [{"text": "Ana lives in Porto."}]} if "home" in str(data) else copy(data)
    )
    for item in order:
        api.learn(item)
    assert periods(api) == [("Porto.", "01", "04"), ("Ghent.", "04", "10"), ("Porto.", "10", "")]
    assert towns(api, types=["observation"])[0] == ("Porto", "valid")


def test_two_things_that_can_both_be_true_retire_nothing(api, unchecked, mind):
    api.learn("User: Ines chairs the Orbit board.", timestamp=JANUARY)
    api.learn("User: Ines runs Orbit's mailing list.", timestamp=APRIL)
    assert mind.asked("pairs")[0]["pairs"][-1]["earlier"] == "Ines chairs the Orbit board."
    assert [row["state"] for row in api.observations().values()] == ["valid", "valid"]


def test_an_echo_of_the_old_value_does_not_bring_it_back(api, moved):
    api.learn("Ana lives in Porto.", timestamp=OCTOBER)
    assert periods(api) == [("Porto.", "01", "04"), ("Ghent.", "04", "")]


def test_never_true_is_not_no_longer_true(api, mind):
    api.learn(PORTO)
    api.learn(GHENT | {"content": "User: Ana lives in fact in Ghent."})
    assert list(api.observations("state=invalidated")) == ["Ana lives in Porto."]
    assert [r["origin"] for r in api.recall("Ana", as_of="2026-02-15")["results"]] == ["passage"]
    assert ("Porto", "valid") not in towns(api)


def test_deleting_what_replaced_it_makes_the_old_value_hold_again(api, moved):
    api.call("DELETE", "documents/ghent")
    assert {row["state"] for row in api.memories("origin=all")} == {"valid"}
    assert "Ghent" not in str(api.get(f"memories/{api.observations()['Ana lives in Porto.']['id']}/history"))


@pytest.mark.parametrize("origin", ["fact", "consolidation"])
def test_a_curator_undoes_a_supersession_for_good(api, moved, origin):
    porto = api.memory("Ana lives in Porto.", origin)
    assert api.call("PATCH", f"memories/{porto['id']}", {"state": "valid"})["state"] == "valid"
    api.call("DELETE", "observations")
    api.call("POST", "documents/porto/reprocess")
    work()
    assert {row["state"] for row in api.memories("origin=all")} == {"valid"} and len(api.observations()) == 2


def test_a_curator_ends_a_fact_at_a_time(api, mind):
    api.learn(PORTO)
    api.call(
        "PATCH",
        f"memories/{api.memory('Ana lives in Porto.')['id']}",
        {"state": "superseded", "valid_until": APRIL},
    )
    work()
    assert {(row["state"], row["valid_until"][:10]) for row in api.memories("origin=all")} == {
        ("superseded", "2026-04-10")
    }


def states(api):
    rows = api.observations() | api.observations("state=invalidated")
    return {text.split()[-1].strip("."): row["state"] for text, row in rows.items()}


@pytest.mark.parametrize("oslo", ["2025-01-10", "2026-02-10"])
def test_never_true_stays_with_what_was_corrected(api, mind, oslo):
    api.learn(PORTO)
    api.learn(GHENT | {"content": "User: Ana lives in fact in Ghent."})
    api.learn("User: Ana lives in Oslo.", timestamp=oslo)
    assert states(api) == {"Oslo": "superseded", "Porto": "invalidated", "Ghent": "valid"}
    api.call("DELETE", "documents/porto")
    assert states(api) == {"Oslo": "superseded", "Ghent": "valid"}


@pytest.mark.parametrize("origin", ["fact", "consolidation"])
@pytest.mark.parametrize(
    ("ruled", "porto"), [("superseded",) * 2, ("valid", "superseded"), ("invalidated", "valid")]
)
def test_only_never_true_brings_the_earlier_value_back(api, moved, origin, ruled, porto):
    api.call("PATCH", f"memories/{api.memory('Ana lives in Ghent.', origin)['id']}", {"state": ruled})
    work()
    assert states(api)["Porto"] == porto


def test_what_another_scope_was_told_is_no_echo(api, mind):
    mind.script = lambda data: {
        "facts": [{"text": data["passages"][0]["text"].split(": ")[-1].replace(" once more", "")}]
    }
    api.learn("Ana lives in Porto once more.", timestamp=JANUARY, tags=["user:b"])
    for item in (PORTO, GHENT, {"content": "Ana lives in Porto once more.", "timestamp": OCTOBER}):
        api.learn(item | {"tags": ["user:a"]})
    assert states(api)["Ghent"] == "superseded"


def test_reflecting_as_of_a_day_reads_no_mental_model(api, mind, moved):
    api.call("POST", "mental-models", {"name": "Home", "source_query": "Where does Ana live?"})
    work()
    api.call("POST", "reflect", {"query": "Where does Ana live?", "as_of": "2026-02-15"})
    assert "Ghent" not in str(mind.asked("question")[-1])


def test_correcting_a_fact_and_then_its_passage_keeps_the_passage(api, mind):
    api.learn(PORTO)
    passage = api.memory(PORTO["content"], "passage")
    api.call("PATCH", f"memories/{api.memory('Ana lives in Porto.')['id']}", {"text": "Ana lives in Braga."})
    api.call("PATCH", f"memories/{passage['id']}", {"text": "User: Ana lives in Braga."})
    work()
    assert api.found("Where does Ana live?") == ["User: Ana lives in Braga."]
