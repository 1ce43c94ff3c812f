"""People with roles, and a bank with something of everything for them to look at."""

from uuid import uuid4

from bs4 import BeautifulSoup
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from backstory.models import Grant
from memory.language.names import evident_names
from memory.language.sentences import sentences
from memory.models import Bank, Document, Entity, KnowledgeNode, MemoryUnit, Operation
from tests.support.client import work

MARKUP = '<img src=x onerror="alert(1)">'
QUERY = "Where does Ana live?"


def person(role=None, banks=(), **fields):
    user = User.objects.create(username=f"person-{uuid4().hex[:8]}", **fields)
    if role:
        Grant.objects.create(user=user, role=role, banks=list(banks))
    return user


def logged_in(user, **options):
    client = Client(SERVER_NAME="localhost", **options)
    client.force_login(user)
    return client


def by_sentence(data):
    """An LLM's script: one fact for each sentence, in the same words."""
    said = ((p["n"], sentences(p["text"].removeprefix("User: "))) for p in data.get("passages", ()))
    facts = ({"text": one, "passages": [n], "entities": evident_names(one)} for n, own in said for one in own)
    return {"facts": list(facts)}


def fields_of(page):
    """Returns what a browser would send for the page's first form that posts, left as it is."""
    form = BeautifulSoup(page.text, "html.parser").select_one(":is(main, #content) form[method=post]")
    fields = {}
    for field in form.select(":is(input, textarea, select)[name]:not([disabled], [type=submit])"):
        if field.name == "select":
            fields[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.name == "textarea":
            fields[field["name"]] = field.text.removeprefix("\n")
        elif field["type"] not in ("checkbox", "radio") or field.has_attr("checked"):
            fields[field["name"]] = field.get("value", "on" if field["type"] == "checkbox" else "")
    return fields


def fill(api):
    """Needs the `mind` fixture."""
    told = {"tags": ["home", MARKUP], "context": MARKUP, "metadata": {MARKUP: MARKUP}}
    told["entities"] = [{"text": "Ana"}]
    api.learn("User: Ana lives in Porto.", document_id="porto", timestamp="2025-01-10T10:00:00Z", **told)
    api.learn("User: Ana lives in Ghent.", document_id="ghent", timestamp="2025-04-10T10:00:00Z", **told)
    api.learn(f"Ben: Ana showed me {MARKUP} today.", document_id=MARKUP, entities=[{"text": MARKUP}])
    api.learn("李雷: 我对花生过敏，不能吃宫保鸡丁。", document_id="zh")
    api.configure(keep_recalls_days=7)
    api.recall(f"Ana {MARKUP}")
    api.call("POST", "directives", {"name": MARKUP, "content": MARKUP})
    api.call("POST", "mental-models", {"name": MARKUP, "source_query": QUERY})
    folder = api.create("knowledge-base/folders", name=MARKUP)["id"]
    api.create("knowledge-base/pages", name=MARKUP, source_query=f"Ana {MARKUP}", parent_id=folder)
    work()
    return Bank.objects.named(api.bank)


def bank_pages(bank):
    at = [bank.external_id]
    units = MemoryUnit.objects.filter(bank=bank).order_by("pk")
    plain = ("bank", "memories", "documents", "entities", "memory-graph", "entity-graph", "explorer")
    return [
        *(reverse(name, args=at) for name in (*plain, "compare", "recalls", "checks", "retain", "reflect")),
        *(reverse(name, args=at) for name in ("context", "forget", "profile")),
        *(
            reverse("context", args=at, query={"query": QUERY, "memory": u.uuid, "max_tokens": 40})
            for u in units[:1]
        ),
        reverse("context", args=at, query={"query": QUERY}),
        reverse("operation", args=[*at, Operation.objects.filter(bank=bank).earliest("pk").pk]),
        reverse("knowledge", args=at, query={"q": "Ana"}),
        *(reverse("knowledge-node", args=[*at, node.pk]) for node in KnowledgeNode.objects.filter(bank=bank)),
        *(reverse(name, args=at, query={"query": QUERY}) for name in ("explorer", "compare")),
        *(reverse("explorer", args=at, query={"query": QUERY, "memory": u.uuid}) for u in units[:1]),
        *(reverse("memory", args=[*at, u.uuid]) for u in units.order_by("origin").distinct("origin")),
        *(
            reverse("document", args=[*at, d.pk])
            for d in Document.objects.filter(bank=bank).order_by("pk")[:3]
        ),
        *(reverse("entity", args=[*at, e.uuid]) for e in Entity.objects.filter(bank=bank).order_by("pk")[:3]),
    ]


def other_pages():
    access = (
        "backstory/apikey/",
        "backstory/apikey/add/",
        "auth/user/",
        "auth/user/add/",
        "admin/logentry/",
        "password_change/",
    )
    someone = f"auth/user/{User.objects.latest('pk').pk}/change/"
    return [
        "/",
        "/login/",
        "/operations/",
        "/operations/tokens/",
        *(f"/admin/{one}" for one in ("", someone, *access)),
    ]


def admin_pages(bank):
    """The list of every table of memory, and its newest row in this bank."""
    for model in filter(admin.site.is_registered, apps.get_app_config("memory").get_models()):
        yield (listed := f"/admin/memory/{model._meta.model_name}/")
        own = {"pk": bank.pk} if model is Bank else {"bank": bank}
        if model is Bank or (hasattr(model, "bank") and model is not Operation):
            kind = {"fact_type": "observation"} if model._meta.proxy else {}
            yield from (
                f"{listed}{row.pk}/change/" for row in model.objects.filter(**own | kind).order_by("-pk")[:1]
            )
