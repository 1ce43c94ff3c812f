"""Checks, verdicts, alerts and logs say what is so."""

import pytest
from django.contrib.admin.models import LogEntry

from backstory import saved_checks
from backstory.models import ApiKey
from memory.models import Bank, Operation
from tests.support.client import work
from tests.support.people import fields_of


def pinned(api, text, must_not=False, **body):
    bank = Bank.objects.named(api.bank)
    return saved_checks.pin(bank, {"query": text} | body, api.memories()[0]["id"], None, must_not=must_not)


def passes(check):
    check = type(check).objects.get(pk=check.pk)
    saved_checks.run(check)
    return check.passed


def test_a_check_takes_a_copy_of_its_own_users_words_and_not_anothers(api):
    ben = {"tags": ["user:ben"], "document_id": "b"}
    api.retain("I keep bees.", **ben)
    check = pinned(api, "bees")
    api.retain("I keep bees.", tags=["user:ben"])
    assert passes(check)
    api.call("DELETE", f"documents/{api.memories()[1]['document_id']}")
    api.retain("I keep bees.", tags=["user:cy"])
    api.retain("I keep hens.", **ben)
    assert not passes(check)


@pytest.mark.parametrize("must_not", [False, True])
def test_a_check_that_is_refused_fails_and_the_rest_still_run(api, owner, must_not):
    api.retain("I keep bees.", tags=["user:ben"])
    pinned(api, "bees", must_not), pinned(api, "bees", tags=["user:ben"])
    api.configure(require_tags=True)
    page = owner.post(f"/banks/{api.bank}/checks/", {"run": ""}, follow=True)
    assert "Missed: 1 of 2" in page.text and "requires a tag" in page.text


def test_the_explorer_blames_only_the_cause(api, owner):
    def explorer(**options):
        return owner.get(f"/banks/{api.bank}/explorer/", {"query": "bees"} | options)

    api.retain("I keep bees.", tags=["user:ben"])
    assert "look at the filters" in explorer(tags="user:ben", speaker="Nobody").text
    advice = explorer(tags="user:Bem", memory=api.memories()[0]["id"]).context["advice"]
    assert advice.steps == ["Set “Tags” to user:ben."]
    errors = explorer(window_start="2026-02-01T00:00Z").context["form"].errors
    assert list(errors) == ["window_end"]


def test_a_budget_too_small_for_the_profile_is_named(api, owner):
    api.chat("2026-01-01", "I love jazz.")
    page = owner.get(f"/banks/{api.bank}/context/", {"max_tokens": 60}).text
    assert "did not fit: 1" in page and "has no profile" not in page


def test_one_banks_cap_is_no_failure_of_the_llm(api, owner, llm):
    api.but(bank="other").learn("Otters play.")
    api.configure(llm_daily_token_cap=0)
    page = owner.get("/operations/")
    assert page.context["parts"][-1].ok and "has spent its tokens" in page.text
    assert "The LLM answered." in owner.post("/operations/", {"do": "test-llm"}, follow=True).text
    assert "There is no such bank" in owner.get("/operations/tokens/", {"bank": "othr"}).text


def test_failures_are_retried_or_dismissed_together_and_each_is_logged(api, owner):
    for action in ("dismiss-all", "retry-all"):
        api.retain_later("Otters play.")
        Operation.objects.filter(status="pending").update(status="failed")
        owner.post("/operations/", {"do": action})
    work()
    assert list(LogEntry.objects.order_by("pk").values_list("change_message", flat=True)) == [
        "Dismissed.",
        "Retried.",
    ]
    assert len(api.memories()) == 1


def test_a_banks_log_has_its_keys_with_old_and_new_values(api, owner):
    api.retain("Otters play.")
    ApiKey.issue("app", banks=[api.bank], tags=["user:ana"])
    address = f"/admin/backstory/apikey/{ApiKey.objects.latest('pk').pk}/change/"
    owner.post(address, fields_of(owner.get(address)) | {"tags": "user:ben", "banks": "other"})
    log = owner.get("/admin/admin/logentry/", {"in_bank": api.bank}).text
    assert "Tags (user:ana → user:ben)" in log


def test_a_search_for_nonsense_finds_no_page_and_a_withdrawn_mention_is_not_counted(api, bank):
    assert api.get("knowledge-base/search?q=zzqxv")["results"] == []
    before = api.entities()["Porto"]
    api.call("PATCH", f"memories/{api.memory('Ana lives in Porto.')['id']}", {"state": "invalidated"})
    assert api.entities().get("Porto", 0) < before
