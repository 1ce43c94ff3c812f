from datetime import timedelta

import pytest

from backstory.hosting import upkeep
from memory.models import MentalModel
from tests.support.client import work
from tests.support.tables import move_back


def create(api, **trigger):
    api.learn("Ana lives in Porto.")
    api.call(
        "POST", "mental-models", {"id": "m", "name": "Ana", "source_query": "Who is Ana?", "trigger": trigger}
    )
    work()


def refreshes_after(api, mind, days):
    """Lets that long pass, and returns what the LLM was then asked for refreshes."""
    mind.requests.clear()
    move_back(MentalModel, "scheduled_at", timedelta(days))
    upkeep.run()
    work()
    return mind.asked("question")


def test_a_schedule_refreshes_a_stale_model_when_its_time_comes(api, mind):
    create(api, refresh_cron="0 0 29 2 *")
    assert refreshes_after(api, mind, days=1500) == []
    api.learn("Ana plays the cello.")
    assert refreshes_after(api, mind, days=0) == []
    assert len(refreshes_after(api, mind, days=1500)) == 1
    assert "cello" in api.get("mental-models/m")["content"]


def test_a_delta_reads_only_what_changed_and_a_full_schedule_starts_afresh(api, mind):
    create(api, mode="delta", full_refresh_cron="0 0 29 2 *")
    mind.requests.clear()
    api.finished(api.send("POST", "mental-models/m/refresh"))
    assert mind.requests == []
    api.learn("Ana plays the cello.")
    api.finished(api.send("POST", "mental-models/m/refresh"))
    [asked] = mind.asked("question")
    assert "Porto" in asked["previous_answer"] and {m["text"] for m in asked["memories"]} == {
        "Ana plays the cello."
    }
    [afresh] = refreshes_after(api, mind, days=1500)
    assert "previous_answer" not in afresh and len(afresh["memories"]) == 2


def test_a_delta_goes_when_a_memory_behind_an_earlier_text_is_erased(api, mind):
    create(api, mode="delta")
    api.learn("Ana plays the cello.")
    api.finished(api.send("POST", "mental-models/m/refresh"))
    api.call("DELETE", f"memories/{api.memory('Ana lives in Porto.')['id']}")
    assert api.get("mental-models/m/history") == []


def test_an_interval_holds_back_a_trigger_but_not_a_caller(api, mind):
    create(api, refresh_after_consolidation=True, min_refresh_interval_seconds=3600)
    api.learn("Ana plays the cello.")
    api.learn("Ana has a cat.")
    assert "cello" not in api.get("mental-models/m")["content"]
    assert api.get("operations?status=pending")["total"] == 1
    api.finished(api.send("POST", "mental-models/m/refresh"))
    assert "cello" in api.get("mental-models/m")["content"]


def test_a_model_follows_a_schedule_or_consolidation_and_null_stops_a_schedule(api, mind):
    def trigger_after(**changes):
        return api.call("PATCH", "mental-models/m", {"trigger": changes})["trigger"]

    create(api, refresh_after_consolidation=True)
    assert trigger_after(refresh_cron="0 3 * * *") == {
        "refresh_cron": "0 3 * * *",
        "refresh_after_consolidation": False,
    }
    assert trigger_after(refresh_cron=None) == {"refresh_after_consolidation": False}


@pytest.mark.parametrize("cron", ["daily", "61 * * * *", "* * * * * *", "0 0 31 2 *"])
def test_a_bad_schedule_is_refused(api, mind, cron):
    reply = api.send(
        "POST", "mental-models", {"name": "a", "source_query": "b", "trigger": {"refresh_cron": cron}}
    )
    assert reply.json["detail"][0]["loc"] == ["body", "trigger", "refresh_cron"]


def test_a_dry_run_shows_what_a_refresh_would_write_and_writes_nothing(api, mind):
    create(api, mode="delta")
    before, unchanged = api.get("mental-models/m"), api.call("POST", "mental-models/m/dry-run-refresh")
    assert (unchanged["outcome"], unchanged["would_persist"]) == ("content_preserved_no_new_facts", False)
    api.learn("Ana plays the cello.")
    preview = api.call("POST", "mental-models/m/dry-run-refresh")
    assert (preview["effective_mode"], preview["outcome"]) == ("delta", "content_written")
    assert "+Ana plays the cello." in preview["diff"] and preview["usage"]["total_tokens"] == 120
    assert api.get("mental-models/m") == before | {"is_stale": True}
    api.finished(api.send("POST", "mental-models/m/refresh"))
    assert api.get("mental-models/m")["content"] == preview["preview_content"]
