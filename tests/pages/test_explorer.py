from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from backstory.dashboard.options import RecallForm
from memory.models import Bank, KeptRecall, SavedCheck
from recall import recall_log
from tests.support.client import work
from tests.support.tables import tables_holding

CELLO, BEAGLE, TAXES = "Mira plays the cello.", "Mira has a beagle called Pixel.", "Taxes are due soon."


@pytest.fixture
def notes(api):
    api.retain(CELLO, tags=["music"], document_id="cello")
    api.retain(BEAGLE, TAXES, tags=["home"])
    return {row["text"]: row["id"] for row in api.memories()}


@pytest.fixture
def explore(api, owner):
    return lambda **options: owner.get(
        f"/banks/{api.bank}/explorer/", {"query": "Who plays cello?"} | options
    )


def test_it_shows_what_the_api_returns(api, notes, explore):
    shown = [row.memory.text for row in explore(max_tokens=20).context["rows"]]
    assert shown == api.found("Who plays cello?", max_tokens=20) and shown[0] == CELLO
    assert [result["text"] for result in explore(max_tokens=20, format="json").json()["results"]] == shown


def test_a_long_list_of_results_is_shown_whole_on_request(notes, explore, monkeypatch):
    monkeypatch.setattr("backstory.dashboard.explorer.FIRST_RESULTS", 1)
    assert "And 2 more." in explore().text and len(explore(all=1).context["rows"]) == 3


def test_it_says_when_a_memory_was_invalidated(api, notes, explore):
    api.call("PATCH", f"memories/{notes[CELLO]}", {"state": "invalidated"})
    assert "marked as never true" in explore(memory=notes[CELLO]).text


def test_the_worked_score_adds_up(notes, explore):
    page = explore(memory=notes[CELLO], rerank="on")
    score = page.context["score"]
    assert sum(part.value for part in score["parts"]) == pytest.approx(score["scored"].points, abs=0.05)
    assert "<mark>cello</mark>" in page.text


def test_leaving_out_an_arm_does_not_change_the_bank(api, notes, explore):
    explore(without="keyword")
    assert Bank.objects.named(api.bank).config.enable_text_search


def test_a_bad_option_is_named(notes, explore):
    page = explore(tag_groups='[{"nonsense": 1}]', as_of="soon")
    assert page.status_code == 200 and "rows" not in page.context and "as_of" in page.context["form"].errors


def test_every_option_of_a_kept_recall_is_replayed(api, notes):
    body = {
        "query": "cello",
        "budget": "low",
        "max_tokens": 0,
        "limit": 3,
        "types": ["world"],
        "tags": ["a,b", 'c"', "北京，上海"],
        "tags_match": "all",
        "fusion": "rrf",
        "rerank": False,
        "as_of": "2025-01-01T00:00:00+08:00",
        "min_scores": {"final": 0.25},
        "include": {"chunks": {}},
        "prefer_observations": True,
    }
    form = RecallForm(Bank.objects.named(api.bank), RecallForm.data_for(body))
    assert form.is_valid() and form.body == body


def test_recalls_are_kept_only_when_asked_and_only_so_long(api, notes, owner):
    api.recall("cello")
    assert not KeptRecall.objects.exists()
    owner.post(f"/banks/{api.bank}/recalls/")
    api.recall("cello")
    api.recall("violin", tags=["nobody"], tags_match="all_strict")
    api.recall("beagle")
    emptiest = owner.get(f"/banks/{api.bank}/recalls/?order=emptiest").context["page"][0]
    assert emptiest.request["query"] == "violin"
    KeptRecall.objects.filter(pk=emptiest.pk).update(created_at=timezone.now() - timedelta(days=8))
    recall_log.drop_expired()
    assert KeptRecall.objects.count() == 2


def test_a_kept_recall_and_a_check_go_with_the_text(api, notes, owner):
    api.configure(keep_recalls_days=7)
    api.recall(CELLO)
    api.recall("When are taxes due?")
    owner.post(f"/banks/{api.bank}/checks/", {"options": "query=plays+the+cello", "memory": notes[CELLO]})
    assert {"kept_recalls", "saved_checks"} <= tables_holding("the cello")
    api.call("DELETE", "documents/cello")
    assert tables_holding("the cello") == set() and KeptRecall.objects.count() == 1


def test_the_check_command_fails_on_a_miss(api, notes, owner, capsys):
    owner.post(f"/banks/{api.bank}/checks/", {"options": "query=cello", "memory": notes[CELLO], "within": 1})
    call_command("check", "--bank", api.bank)
    assert "All 1 check(s) passed" in capsys.readouterr().out
    api.call("PATCH", f"memories/{notes[CELLO]}", {"state": "invalidated"})
    with pytest.raises(CommandError, match="1 of 1"):
        call_command("check", "--bank", api.bank)
    assert "MISS" in capsys.readouterr().out


def test_a_check_on_a_fact_outlives_reprocessing(api, mind, owner):
    api.learn(f"User: {CELLO}", document_id="cello")
    owner.post(f"/banks/{api.bank}/checks/", {"options": "query=cello", "memory": api.memory(CELLO)["id"]})
    api.call("POST", "documents/cello/reprocess")
    work()
    owner.post(f"/banks/{api.bank}/checks/", {"run": ""})
    assert SavedCheck.objects.get().passed
