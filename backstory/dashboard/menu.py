"""The sidebar, which the pages and the admin share."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.template import Context
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from backstory.models import Role

IN_A_BANK = {
    "bank": (_("Overview"), "chart-column"),
    "memories": (_("Memories"), "text"),
    "documents": (_("Documents"), "file-text"),
    "entities": (_("Entities"), "users"),
    "memory-graph": (_("Graph"), "waypoints"),
    "knowledge": (_("Knowledge base"), "lightbulb"),
    "context": (_("Agent's context"), "braces"),
    "profile": (_("Profile"), "user"),
    "explorer": (_("Explorer"), "scan-search"),
    "recalls": (_("Kept recalls"), "history"),
    "checks": (_("Saved checks"), "list-checks"),
    "retain": (_("Retain"), "plus"),
    "forget": (_("Forget"), "x"),
    "reflect": (_("Reflect"), "sparkles"),
}
MODEL_ICONS = {
    "MemoryUnit": "text",
    "Observation": "lightbulb",
    "Document": "file-text",
    "Entity": "users",
    "Bank": "settings",
    "Directive": "signpost",
    "MentalModel": "sparkles",
    "ApiKey": "key-round",
    "User": "user",
    "LogEntry": "history",
}


class Link(NamedTuple):
    title: Any
    icon: str
    url: str
    is_current: bool = False


class Section(NamedTuple):
    title: Any
    links: list[Link]


def sections(context: Context) -> Iterator[Section]:
    rights, path = context["rights"], context["request"].path
    current = getattr(context.get("view"), "section", "")
    links = [Link(_("Banks"), "database", reverse("home"), current == "home")]
    if rights.can_operate:
        links.append(Link(_("Operations"), "activity", reverse("operations"), current == "operations"))
        links.append(Link(_("Token spending"), "chart-column", reverse("tokens"), current == "tokens"))
    admin = reverse("admin:index")
    links.append(Link(_("Admin"), "pencil", admin, path == admin))
    yield Section("", [*links, Link("API", "braces", reverse("api-page"))])

    for group in context.get("groups") or ():
        places = [(m["name"], MODEL_ICONS[m["object_name"]], m["admin_url"]) for m in group["models"]]
        yield Section(group["name"], [Link(*place, path.startswith(place[2])) for place in places])
    if current and (bank := context.get("bank")):
        links = [
            Link(title, icon, reverse(name, args=[bank.external_id]), name == current)
            for name, (title, icon) in IN_A_BANK.items()
            if name not in ("retain", "forget") or rights.allow(Role.CURATOR, bank.external_id)
        ]
        settings = reverse("admin:memory_bank_change", args=[bank.pk])
        yield Section(bank.external_id, [*links, Link(_("Settings"), "settings", settings)])
