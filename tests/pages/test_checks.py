import pytest
from django.core.management import CommandError, call_command

from memory.models import KeptRecall, SavedCheck
from tests.support.tables import tables_holding

CELLO = "Mira: I play the cello."
REST = "Ben: I keep bees.\nCleo: I row."


@pytest.fixture
def checked(api, owner):
    api.configure(keep_recalls_days=1)
    api.retain(f"{CELLO}\n{REST}", document_id="d")
    api.recall("Who plays the cello?")
    memory = api.memory(CELLO, "passage")["id"]
    owner.post(f"/banks/{api.bank}/checks/", {"options": "query=Who+plays+the+cello", "memory": memory})
    return memory


def passes():
    try:
        call_command("check")
    except CommandError:
        return False
    return SavedCheck.objects.get().passed


def test_a_check_follows_its_text_and_fails_while_that_is_gone(api, owner, checked):
    api.retain(f"{CELLO}\n{REST} A lot.", document_id="d")
    assert passes()
    api.retain(REST, document_id="d")
    assert not passes() and "no longer in the bank" in owner.get(f"/banks/{api.bank}/checks/").text
    api.retain(CELLO, document_id="elsewhere")
    assert passes()


def test_a_kept_recall_and_a_link_outlive_an_edit_of_another_line(api, owner, checked):
    SavedCheck.objects.all().delete()
    api.retain(f"{CELLO}\n{REST} A lot.", document_id="d")
    link = owner.get(f"/banks/{api.bank}/explorer/", {"kept": KeptRecall.objects.get().pk, "memory": checked})
    assert link.context["verdict"].outcome == "returned"


@pytest.mark.parametrize("way", ["memory", "document", "everything", "replaced, then document", "moved"])
def test_after_an_erase_a_failing_stub_holds_neither_the_query_nor_the_text(api, owner, checked, way):
    if way.startswith("replaced"):
        api.retain(REST, document_id="d")
    if way == "moved":
        api.retain({"content": REST, "document_id": "d"}, {"content": CELLO, "document_id": "e"})
    routes = {"memory": f"memories/{checked}", "everything": "memories", "moved": "documents/e"}
    api.call("DELETE", routes.get(way, "documents/d"))
    assert tables_holding("cello") == set() and not passes()
    assert "Its text was erased" in owner.get(f"/banks/{api.bank}/checks/").text
    owner.post(f"/banks/{api.bank}/checks/", {"remove": SavedCheck.objects.get().pk})
    call_command("check")


def test_an_observation_in_a_facts_own_words_passes_its_check(api, mind, owner):
    api.learn("User: I play the cello.")
    for unit in api.memories("origin=all"):
        owner.post(
            f"/banks/{api.bank}/checks/", {"options": "query=cello", "memory": unit["id"], "within": 1}
        )
    assert [check.passed for check in SavedCheck.objects.all()] == [True] * 3
