import re

import pytest
from django.test import Client

from backstory.models import ApiKey, Role
from memory.models import Document, MemoryUnit, Operation
from tests.support.people import admin_pages, bank_pages, logged_in, person


def test_every_page_needs_a_login_even_when_the_api_is_open(bank, monkeypatch):
    monkeypatch.setattr("django.conf.settings.OPEN_API", True)
    stranger = Client(SERVER_NAME="localhost")
    for page in ["/", "/operations/", "/docs", "/admin/", *bank_pages(bank), *admin_pages(bank)]:
        reply = stranger.get(page)
        assert reply.status_code == 302 and "/login/" in reply.url, page


def test_a_login_without_a_role_sees_nothing(bank):
    nobody = logged_in(person(is_staff=True))
    assert {nobody.get(page).status_code for page in ["/", "/operations/", *bank_pages(bank)]} == {403}
    assert "no role yet" in nobody.get("/admin/", follow=True).text


def test_a_role_in_one_bank_shows_nothing_of_another(api, bank):
    api.but(bank="theirs").learn("User: Nothing much.")
    outsider = logged_in(person(Role.OPERATOR, ["theirs"]))
    assert {outsider.get(page).status_code for page in bank_pages(bank)} == {404}
    lists = ["/", "/operations/", f"/admin/memory/entity/duplicates/?in_bank={bank}"]
    for page in [*lists, *admin_pages(bank)]:
        text = outsider.get(page, follow=True).text
        assert not re.search("Porto|Ghent|花生|onerror", text), page
        assert "in_bank" in page or bank.external_id not in text, page
    document = Document.objects.named(bank, "porto")
    outsider.post("/admin/memory/document/do/erase/", {"ids": document.pk})
    assert api.get("documents/porto")
    assert outsider.get(f"/banks/theirs/documents/{document.pk}/").status_code == 404
    operation = Operation.objects.filter(bank=bank).first()
    assert outsider.post("/operations/", {"do": f"retry:{operation.pk}"}).status_code == 404


def test_a_viewer_looks_and_changes_nothing(api, bank):
    viewer, before = logged_in(person(Role.VIEWER)), api.memories()
    for page in [*bank_pages(bank), *admin_pages(bank)]:
        assert viewer.get(page).status_code == (
            403
            if page.endswith(("/retain/", "/forget/", "/worker/", "/tokenday/", "/llmpause/", "/llmrecord/"))
            else 200
        ), page
    unit = MemoryUnit.objects.filter(bank=bank).first()
    writes = {
        f"/banks/{bank}/retain/": {"content": "More."},
        f"/banks/{bank}/recalls/": {},
        f"/banks/{bank}/checks/": {"options": "query=Ana", "memory": unit.uuid},
        "/operations/": {"do": f"recover:{bank.pk}"},
        "/admin/memory/memoryunit/do/erase/": {"ids": unit.pk},
        f"/admin/memory/bank/{bank.pk}/change/": {"name": "Mine"},
        "/admin/memory/directive/add/": {"bank": bank.pk, "name": "A", "content": "B", "priority": 0},
        "/admin/backstory/apikey/add/": {"name": "mine"},
    }
    assert {page: viewer.post(page, data).status_code for page, data in writes.items()} == dict.fromkeys(
        writes, 403
    )
    assert api.memories() == before


def test_a_curator_of_one_bank_only_views_the_other(api, bank):
    user = person(Role.VIEWER)
    user.grants.create(role=Role.CURATOR, banks=["elsewhere"])
    unit = MemoryUnit.objects.filter(bank=bank).first()
    assert logged_in(user).post("/admin/memory/memoryunit/do/erase/", {"ids": unit.pk}).status_code == 403


@pytest.mark.parametrize("page", ["/operations/", "/admin/backstory/apikey/", "/admin/auth/user/"])
def test_a_curator_does_not_operate(database, page):
    assert logged_in(person(Role.CURATOR)).get(page).status_code == 403


def test_an_operator_of_one_bank_issues_no_wider_key(api):
    operator = logged_in(person(Role.OPERATOR, [api.bank]))
    for banks in ("", f"{api.bank}, other"):
        assert (
            "your own banks"
            in operator.post("/admin/backstory/apikey/add/", {"name": "k", "banks": banks}).text
        )
    page = operator.post("/admin/backstory/apikey/add/", {"name": "narrow", "banks": api.bank}).text
    secret = re.search(r"<code>(.+)</code>", page)[1]
    assert api.but(key=secret).retain("One.")["success"]
    assert secret not in operator.get("/admin/backstory/apikey/").text
    key = ApiKey.objects.get(name="narrow")
    operator.post("/admin/backstory/apikey/do/revoke/", {"ids": key.pk})
    assert api.but(key=secret).send("GET", "stats").status == 401
    assert operator.get("/admin/auth/user/").status_code == 403


def test_a_post_without_the_csrf_token_is_refused(api):
    api.retain("One.")
    forged = logged_in(person(is_superuser=True), enforce_csrf_checks=True)
    assert forged.post(f"/banks/{api.bank}/retain/", {"content": "Two."}).status_code == 403
    assert len(api.memories()) == 1


def test_the_schedule_which_runs_any_function_is_not_in_the_admin(owner):
    assert owner.get("/admin/django_q/schedule/").status_code == 404


@pytest.mark.parametrize("page", ["webhook/?secret__startswith=s", "memoryunit/?tag=%00"])
def test_the_admin_refuses_a_filter_on_a_secret_or_a_nul(owner, page):
    assert owner.get(f"/admin/memory/{page}").status_code == 400
