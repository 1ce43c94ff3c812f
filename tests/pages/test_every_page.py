import pytest
from django.apps import apps
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from memory.models import Bank
from tests.support.client import work
from tests.support.people import MARKUP, admin_pages, bank_pages, other_pages
from tests.support.tables import statements_in

MAX_QUERIES = 25
ODD = ["x", "-1", "9" * 30, "0001-01-01", "9999-12-31", "'\"\\%_:*&|!", "\0", " ", "a" * 5000]
PARAMETERS = (
    "page q query memory kept pick order as_of since before entity tag type around least status limit"
    " asked check of_document until bank behind"
)


def test_every_table_is_in_the_admin():
    assert [m for m in apps.get_app_config("memory").get_models() if not admin.site.is_registered(m)] == []


def test_users_text_is_never_markup_and_no_script_is_inline(bank, owner):
    for page in [*other_pages(), *bank_pages(bank), *admin_pages(bank)]:
        reply = owner.get(page)
        assert reply.status_code == 200 and MARKUP not in reply.text, page
        assert "default-src 'self'" in reply["Content-Security-Policy"]
        assert "unsafe" not in reply["Content-Security-Policy"]


def test_no_page_asks_more_of_the_database_as_a_bank_grows(api, bank, owner):
    def counts():
        found = {}
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert owner.get(page).status_code == 200
            found[page] = statements_in(queries)
        return found

    graphs = [f"/banks/{bank}/graph/{kind}?format=json" for kind in ("", "entities/")]
    pages = ["/", "/operations/", *bank_pages(bank), *graphs, *admin_pages(bank)]
    counts()
    before = counts()
    names = [f"{first} Okafor" for first in ("Chidi", "Dara", "Emeka", "Femi", "Gozie", "Halima")]
    api.learn(*(f"Ana: I met {name} in Ghent." for name in names))
    for name in names:
        api.but(bank=name).retain_later(f"{name} is here.")
        api.recall(name)
    work()
    counts()  # fills the caches again
    grown = {page: (before[page], count) for page, count in counts().items() if count > before[page] + 2}
    assert grown == {}
    assert {page: count for page, count in before.items() if count > MAX_QUERIES} == {}


def test_odd_parameters_never_give_a_server_error(bank, owner):
    for page in ["/", "/operations/", "/operations/tokens/", *bank_pages(bank)[:22]]:
        for value in ODD:
            every = dict.fromkeys(PARAMETERS.split(), value)
            for query in (every, every | {"format": "json"}):
                assert owner.get(page.split("?")[0], query).status_code < 500, (page, value)


@pytest.mark.parametrize("name", ["a/b", "..", "50% off?", "~2F", "记忆 #1"])
def test_any_bank_id_has_pages(api, owner, name):
    api.but(bank=name).retain("Ana: Hello.")
    link = reverse("memories", args=[name])
    assert link in owner.get(reverse("bank", args=[name])).text
    assert owner.get(link).context["bank"] == Bank.objects.named(name)


def test_an_empty_page_says_what_to_do(api, owner):
    assert "backstory demo" in owner.get("/").text
    bank = Bank.objects.ensure(api.bank)
    for name in ("bank", "memories", "documents", "entities", "explorer", "memory-graph"):
        assert "Retain text</a>" in owner.get(reverse(name, args=[bank])).text, name


def test_an_unknown_page_is_a_page_and_an_unknown_route_is_json(api, owner):
    assert "no such page" in owner.get("/nowhere/", headers={"Accept": "text/html"}).text
    assert "No such route" in api.send("GET", "/v1/nowhere", headers={"Accept": "text/html"}).json["detail"]
