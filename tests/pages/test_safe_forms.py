"""A form that is sent twice, late or from an old tab does no harm."""

from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.models import User
from django.db import connection

from backstory.models import ApiKey, Role
from memory.models import Bank, Directive, Document, MemoryUnit
from tests.support.people import fields_of, logged_in, person


def test_a_form_that_is_sent_twice_at_once_acts_once(api, owner):
    api.configure()
    page = f"/banks/{api.bank}/retain/"
    sent = fields_of(owner.get(page)) | {"content": "One."}

    def send(_):
        try:
            return logged_in(User.objects.get(pk=owner.session["_auth_user_id"])).post(page, sent).url
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(send, range(2)))) == Document.objects.count() == 1
    owner.post(page, fields_of(owner.get(page)) | {"content": "One."})
    assert Document.objects.count() == 2


def test_a_stale_form_keeps_a_colleagues_edit_and_warns_before_replacing_it(api, owner):
    api.call("POST", "directives", {"name": "Brief", "content": "Be brief."})
    rule = Directive.objects.get()
    page = f"/admin/memory/directive/{rule.pk}/change/"
    opened = [fields_of(owner.get(page)) for _ in range(3)]
    owner.post(page, opened[0] | {"content": "Be terse.", "is_active": ""})
    owner.post(page, opened[1] | {"priority": 5})
    warned = owner.post(page, opened[2] | {"content": "Be long."})
    rule.refresh_from_db()
    assert (rule.content, rule.priority, rule.is_active) == ("Be terse.", 5, False)
    assert "Somebody changed this to “Be terse.”" in warned.text
    owner.post(page, fields_of(warned))
    assert Directive.objects.values_list("content", "priority").get() == ("Be long.", 5)


def test_a_banks_form_changes_only_what_was_typed_and_its_name_can_be_cleared(api, owner):
    api.call("PUT", "", {"name": "Notes"})
    page = f"/admin/memory/bank/{Bank.objects.get().pk}/change/"
    opened = fields_of(owner.get(page))
    api.configure(retain_mission="Dates.", enable_observations=False, retain_roles=["user"])
    overrides = Bank.objects.get().overrides
    assert owner.post(page, opened | {"name": ""}).status_code == 302
    assert Bank.objects.values_list("name", "overrides").get() == (api.bank, overrides)


def test_an_erase_that_would_take_more_than_was_shown_asks_again(api, owner):
    api.retain("One.", document_id="d")
    asking = owner.get(f"/admin/memory/document/do/erase/?ids={Document.objects.get().pk}")
    api.retain("Two.", document_id="d", update_mode="append")
    again = owner.post(asking.context["address"], fields_of(asking))
    assert "differs from the last preview" in again.text and MemoryUnit.objects.count() == 2
    assert owner.post(again.context["address"], fields_of(again)).url.endswith(f"?in_bank={api.bank}")
    assert not MemoryUnit.objects.exists()


def test_the_last_superuser_stays_and_a_role_names_only_banks_that_exist(api):
    User.objects.update(is_superuser=False)
    owner = logged_in(user := person(is_superuser=True))
    page = f"/admin/auth/user/{user.pk}/change/"
    for unticked in ("is_superuser", "is_active"):
        assert "only active superuser" in owner.post(page, fields_of(owner.get(page)) | {unticked: ""}).text
    role = {"grants-0-role": Role.VIEWER.value, "grants-0-banks": "nowhere"}
    assert "no bank “nowhere”" in owner.post(page, fields_of(owner.get(page)) | role).text
    person(is_superuser=True)
    assert owner.post(page, fields_of(owner.get(page)) | {"is_superuser": ""}).status_code == 302


def test_a_revoked_key_says_so_takes_no_edit_and_is_found_in_the_log(api, owner):
    ApiKey.issue("support bot")
    page = f"/admin/backstory/apikey/{(key := ApiKey.objects.latest('pk')).pk}/change/"
    assert "/do/revoke/" in owner.get(page).text
    owner.post("/admin/backstory/apikey/do/revoke/", {"ids": key.pk})
    assert "was revoked" in owner.get(page).text and owner.post(page, {"name": "x"}).status_code == 403
    for query in ({"q": "revoked"}, {"q": key.prefix}, {"q": "API key"}, {"kind": "apikey"}):
        assert owner.get("/admin/admin/logentry/", query).context["cl"].result_count == 1, query


def test_a_form_from_an_old_tab_leads_to_a_page_of_ours(api):
    api.configure()
    stale = logged_in(person(is_superuser=True), enforce_csrf_checks=True)
    assert stale.post("/login/", {"next": "/operations/"}).url == "/login/?next=%2Foperations%2F"
    assert stale.post("/language/", {"next": "https://example.org/"}).url == "/"
    refused = stale.post(f"/banks/{api.bank}/retain/", headers={"Accept": "text/html"})
    assert "out of date" in refused.text and "Log out" in refused.text and "CSRF" not in refused.text


def test_forget_goes_by_the_speakers_day_and_a_past_expiry_is_refused(api, owner):
    api.retain("Mira: I moved to Tokyo.", timestamp="2026-07-01T07:00+08:00")

    def found(**days):
        return len(owner.post(f"/banks/{api.bank}/forget/", days, follow=True).context["rows"])

    assert found(since="2026-07-01", before="2026-07-02") == found(since="2026-07-01", query="Tokyo") == 1
    assert found(before="2026-07-01") == 0
    assert (
        "has passed"
        in owner.post(f"/banks/{api.bank}/retain/", {"content": "One.", "expires_at": "2020-01-01"}).text
    )


def test_an_erase_shows_what_will_hold_again(bank, owner):
    asking = owner.get(f"/admin/memory/document/do/erase/?ids={Document.objects.named(bank, 'ghent').pk}")
    [(_, effects)] = asking.context["shown"].effects
    assert {(one.before.state, one.after.state) for one in effects.changes} == {("superseded", "valid")}
    assert owner.post(asking.context["address"], fields_of(asking)).status_code == 302
