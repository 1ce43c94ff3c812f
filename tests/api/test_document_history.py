from backstory.models import ApiKey
from tests.support.client import work


def history(api, document="d"):
    return api.get(f"documents/{document}/history")["items"][::-1]


def test_each_write_and_each_decision_is_an_event_with_its_counts(api):
    api.retain("Ana: One.\nBen: Two.", document_id="d")
    api.retain("Ana: Three.", document_id="d", update_mode="append")
    operation = api.retain_later("Ana: Four.", document_id="d")
    work()
    [memory] = api.memories()
    for change in ({"text": "Ana: Five."}, {"state": "invalidated"}, {"state": "valid"}):
        api.call("PATCH", f"memories/{memory['id']}", change)
    api.call("PATCH", "documents/d", {"tags": ["a"]})
    api.finished(api.send("POST", "documents/d/reprocess"))
    api.call("DELETE", f"memories/{memory['id']}")
    events = history(api)
    assert [(one["kind"], one["facts_added"], one["facts_removed"]) for one in events] == [
        *[("retain", 2, 0), ("append", 1, 0), ("retain", 1, 3)],
        *[
            (kind, 0, 0)
            for kind in ("fact_edited", "fact_invalidated", "fact_restored", "retag", "reprocess")
        ],
        ("fact_deleted", 0, 1),
    ]
    assert (events[2]["operation_id"], events[3]["fact_id"], events[-1]["fact_id"]) == (
        operation,
        *[memory["id"]] * 2,
    )


def test_it_names_the_observations_that_were_made_changed_and_removed(api, unchecked, mind):
    api.learn("Ana lives in Porto.", document_id="d")
    api.learn("Ana lives in Porto. indeed", document_id="again")
    made = {"count": 1, "ids": [row["id"] for row in api.observations().values()]}
    retained, consolidated = history(api)
    assert (retained["facts_added"], consolidated["observations_created"]) == (2, made)
    assert history(api, "again")[-1]["observations_updated"] == made
    api.call("DELETE", "documents/again")
    assert (history(api)[-1]["kind"], history(api)[-1]["observations_removed"]) == (
        "observations_cleared",
        made,
    )
    work()
    api.call("PATCH", "documents/d", {"tags": ["a"]})
    assert history(api)[-1]["observations_removed"]["count"] == 1


def test_it_keeps_to_a_keys_tags_and_travels_in_an_archive(api):
    api.retain("A note.", document_id="d", tags=["user:ana"])
    assert (
        api.but(key=ApiKey.issue("ben", tags=["user:ben"])).send("GET", "documents/d/history").status == 404
    )
    api.imported(api.exported(), "target_bank_id=copy")
    assert history(api.but(bank="copy")) == history(api)
