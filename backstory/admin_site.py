"""The admin site: open to anyone with a role, and arranged by task rather than by application."""

from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from backstory.auth.roles import rights_of
from backstory.dashboard.once import once
from memory.forgetting.expiry import due_among, erase_expired
from memory.operations.isolation import for_each_bank

GROUPS = {
    "curation": (_("Curation"), ("MemoryUnit", "Observation", "Document", "Entity")),
    "banks": (_("Banks"), ("Bank", "Directive", "MentalModel")),
    "access": (_("Access"), ("ApiKey", "User", "LogEntry")),
}


class Site(admin.AdminSite):
    site_header = site_title = "Backstory"
    index_title = _("Admin")
    index_template = "admin/groups.html"
    enable_nav_sidebar = False

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Redirects to the one login page, so that its limit on tries cannot be got around."""
        return redirect(reverse("login", query={"next": request.GET.get("next") or reverse("admin:index")}))

    def has_permission(self, request: HttpRequest) -> bool:
        return rights_of(request).can_look

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        """Erases what has expired first, since the admin reads the tables directly."""

        @wraps(view)
        def without_expired(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            for_each_bank(due_among(rights_of(request).banks()), erase_expired)
            return once(request, lambda: view(request, *args, **kwargs))

        return super().admin_view(without_expired, cacheable)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        models = {model["object_name"]: model for app in context["available_apps"] for model in app["models"]}
        groups = [
            {"key": key, "name": name, "models": [models.pop(model) for model in names if model in models]}
            for key, (name, names) in GROUPS.items()
        ]
        return context | {"groups": [g for g in groups if g["models"]], "tables": list(models.values())}
