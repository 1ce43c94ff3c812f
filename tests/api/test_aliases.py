from io import StringIO

from django.core.management import call_command

from backstory.models import ApiKey
from memory.models import Bank


def test_an_alias_reaches_its_bank_through_every_door_until_it_is_removed(api):
    api.retain("The heron came back.")
    assert api.create("aliases", alias="新 name/1")["aliases"] == [{"alias": "新 name/1", "primary": False}]
    other = api.but(bank="新 name/1")
    assert other.retain("The otter left.")["bank_id"] == api.bank
    assert len(other.memories()) == len(api.memories()) == 2 and Bank.objects.count() == 1
    across = api.call("POST", "/v1/default/recall", {"query": "otter", "bank_ids": [other.bank]})
    assert across["results"][0]["bank_id"] == api.bank
    call_command("recall", "otter", "--bank", other.bank, stdout=(out := StringIO()))
    assert "The otter left." in out.getvalue()
    assert api.get("audit-logs?action=retain")["total"] == 2

    assert other.call("DELETE", "aliases/%E6%96%B0%20name%2F1") == {"bank_id": api.bank, "aliases": []}
    assert other.send("GET", "stats").status == 404


def test_one_alias_is_the_primary_and_lists_show_it(api):
    api.configure()
    api.create("aliases", alias="first", primary=True)
    api.create("aliases", alias="second")
    changed = api.call("PATCH", "aliases/second", {"primary": True})["aliases"]
    assert changed == [{"alias": "second", "primary": True}, {"alias": "first", "primary": False}]
    assert [row["display_alias"] for row in api.get("/v1/default/banks?q=firs")["banks"]] == ["second"]
    assert api.send("PATCH", "aliases/third", {"primary": True}).status == 404


def test_a_name_is_one_banks_only(api):
    for name in (api.bank, "other"):
        api.but(bank=name).retain("A note.")
    api.create("aliases", alias="taken")
    refused = [api.but(bank="other").send("POST", "aliases", {"alias": name}) for name in ("taken", api.bank)]
    assert [reply.status for reply in refused] == [409, 409]
    cloned = api.finished(api.but(bank=api.bank).send("POST", "clone?target_bank_id=taken"))
    assert "is an alias" in cloned["error_message"] and len(api.memories()) == 1


def test_a_key_goes_by_the_banks_own_id_and_cannot_take_anothers_name(api):
    api.retain("Zebulon's secret.")
    api.create("aliases", alias="short")
    own = api.but(key=ApiKey.issue("own", banks=[api.bank]))
    assert own.but(bank="short").found("secret") == ["Zebulon's secret."]
    assert own.send("POST", "aliases", {"alias": "next-users-bank"}).status == 403
    refused = api.but(key=ApiKey.issue("by alias", banks=["short"]), bank="short").send("GET", "stats")
    assert refused.status == 403 and api.bank not in refused.text


def test_an_archive_brings_back_the_aliases_that_are_free(api):
    api.retain("A note.")
    api.create("aliases", alias="short", primary=True)
    archive, helper = api.exported(), api.but(bank="helper")
    assert "1 alias(es)" in str(
        helper.imported(archive, "target_bank_id=copy")["result_metadata"]["warnings"]
    )
    api.call("DELETE", "")
    limited = helper.but(key=ApiKey.issue("limited", banks=["helper", "theirs"]))
    limited.imported(archive, "target_bank_id=theirs")
    helper.imported(archive)
    assert api.but(bank="short").get("aliases") == {
        "bank_id": api.bank,
        "aliases": [{"alias": "short", "primary": True}],
    }
