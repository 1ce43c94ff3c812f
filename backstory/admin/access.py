"""API keys, people and their roles, and the log of what people changed."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from backstory import admin_log
from backstory.admin.base import ScopedAdmin, column, commas
from backstory.auth.keys import revoke
from backstory.auth.roles import Rights, rights_of
from backstory.dashboard.forms import ListField
from backstory.dashboard.tags import minute
from backstory.models import ApiKey, Grant, Role
from memory import limits

admin.site.unregister([Group, User])


def bank_ids() -> ListField:
    advice = _("Bank ids, separated by commas. They need not exist yet. Leave empty for every bank.")
    return ListField(limits.BANK_ID, label=_("Banks"), help_text=advice)


class KeyForm(forms.ModelForm):
    rights: Rights
    banks = bank_ids()
    tags = ListField(
        label=_("Tags"),
        help_text=_("Separated by commas. The key then reads and writes only memories that have them all."),
    )

    class Meta:
        labels = {
            "name": _("Name"),
            "read_only": _("Read-only"),
            "requests_per_minute": _("Requests a minute"),
        }

    def clean_banks(self) -> list[str]:
        banks: list[str] = self.cleaned_data["banks"]
        own = self.rights.bank_ids(Role.OPERATOR)
        if not self.rights.everywhere(Role.OPERATOR) and not (banks and own.issuperset(banks)):
            raise forms.ValidationError(
                _("Name one or more of your own banks: %(banks)s") % {"banks": commas(sorted(own))}
            )
        return banks


@admin.register(ApiKey)
class ApiKeyAdmin(ScopedAdmin):
    """An operator of some banks has only the keys that reach no further."""

    role_to_view = role_to_edit = Role.OPERATOR
    form = KeyForm
    fields = ["name", "read_only", "banks", "tags", "requests_per_minute"]
    list_display = [
        column("name", _("Name")),
        column("prefix", _("Prefix")),
        admin.display(boolean=True)(column("read_only", _("Read-only"))),
        column("banks", _("Banks"), "", lambda banks: commas(banks) or _("Every bank")),
        column("tags", _("Tags"), "", commas),
        column("created_at", _("Created"), show=minute),
        column("revoked_at", _("Revoked"), show=minute),
    ]
    empty_advice = _("Add a key for each program that calls the API.")

    def allows(self, request: HttpRequest, role: Role | None, row: Any = None) -> bool:
        return super().allows(request, role)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        rights, keys = rights_of(request), ApiKey.objects.order_by("-pk")
        if rights.everywhere(Role.OPERATOR):
            return keys
        return keys.filter(banks__contained_by=list(rights.bank_ids(Role.OPERATOR))).exclude(banks=[])

    def get_form(self, request: HttpRequest, *args: Any, **options: Any) -> Any:
        return type("KeyForm", (super().get_form(request, *args, **options),), {"rights": rights_of(request)})

    def save_model(self, request: HttpRequest, key: Any, form: Any, change: bool) -> None:
        if not change:
            key.secret = key.new_secret()
        key.save()

    def response_add(
        self, request: HttpRequest, key: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        """Shows the new key on a page of its own, since a message would leave the secret in a cookie."""
        context = self.admin_site.each_context(request) | {"title": key.name, "secret": key.secret}
        return TemplateResponse(request, "admin/new_key.html", context)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {"revoke": (type(self).revoke_keys, "revoke", _("Revoke"))}

    def revoke_keys(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys.filter(revoked_at=None):
            admin_log.record(request, key, "Revoked.")
        self.message_user(request, _("Revoked: %(count)d.") % {"count": revoke(keys)}, messages.SUCCESS)


class SuperusersOnly:
    """Whoever can give roles has every role, so Django's finer permissions would only mislead."""

    def has_module_permission(self, request: Any, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    has_view_permission = has_add_permission = has_change_permission = has_module_permission
    has_delete_permission = has_module_permission


class GrantForm(forms.ModelForm):
    banks = bank_ids()


class GrantInline(SuperusersOnly, admin.TabularInline):
    model = Grant
    form = GrantForm
    extra = 1


@admin.register(User)
class PersonAdmin(SuperusersOnly, auth_admin.UserAdmin):
    inlines = [GrantInline]
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    list_display = ["username", "roles", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active"]
    change_list_template = "admin/records.html"

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return False  # their changes would leave the log with them; they can be made inactive

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("grants")

    @admin.display(description=_("Roles"))
    def roles(self, person: Any) -> str:
        return "; ".join(map(str, person.grants.all()))


@admin.register(LogEntry)
class ChangeAdmin(ScopedAdmin):
    """Across banks, so only for operators of all of them. Each record has its own history for the rest."""

    list_display = [
        column("action_time", _("Time"), show=minute),
        column("user", _("Who")),
        column("content_type", _("Kind"), show=lambda kind: kind and kind.name),
        column("object_repr", _("Id")),
        admin.display(description=_("What"))(lambda entry: entry.get_change_message()),
    ]
    list_display_links = None
    list_select_related = ["user", "content_type"]
    search_fields = ["object_repr", "user__username"]
    empty_advice = _("Changes that people make in these pages are listed here.")

    def allows(self, request: HttpRequest, role: Role | None, row: Any = None) -> bool:
        return role is not None and rights_of(request).everywhere(Role.OPERATOR)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return LogEntry.objects.order_by("-pk")
