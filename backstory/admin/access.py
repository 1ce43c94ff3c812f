"""API keys, and people with their roles."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm, UserCreationForm
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from backstory.admin.actions import Action
from backstory.admin.base import ScopedAdmin, column, commas
from backstory.auth.keys import revoke
from backstory.auth.roles import Rights, rights_of
from backstory.dashboard.forms import ListField
from backstory.dashboard.once import OUTCOME
from backstory.dashboard.stale_forms import EditForm
from backstory.dashboard.tags import minute
from backstory.models import ApiKey, Grant, Role
from memory import limits
from memory.models import Bank

admin.site.unregister([Group, User])


class KeyForm(EditForm, forms.ModelForm):
    rights: Rights
    banks = ListField(
        limits.BANK_ID,
        label=_("Banks"),
        help_text=_("Bank ids, separated by commas. They need not exist yet. Leave empty for every bank."),
    )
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


@admin.display(description=_("Status"))
def standing_of(key: ApiKey) -> Any:
    return _("Revoked") if key.revoked_at else _("Read-only") if key.read_only else _("Reads and writes")


@admin.register(ApiKey)
class ApiKeyAdmin(ScopedAdmin):
    """An operator of some banks has only the keys that reach no further."""

    role_to_view = role_to_edit = Role.OPERATOR
    form = KeyForm
    fields = ["name", "read_only", "banks", "tags", "requests_per_minute"]
    list_display = [
        column("name", _("Name")),
        standing_of,
        column("prefix", _("Prefix")),
        column("banks", _("Banks"), "", lambda banks: commas(banks) or _("Every bank")),
        column("tags", _("Tags"), "", commas),
        column("created_at", _("Created"), show=minute),
        column("revoked_at", _("Revoked"), show=minute),
    ]
    empty_advice = _("Add a key for each program that calls the API.")
    panel_template = "admin/key_panel.html"
    tasks = [
        Action(
            name="revoke",
            label=_("Revoke"),
            explanation=_("Every request with it is refused from now on. This cannot be undone."),
            run=lambda key, given: revoke(ApiKey.objects.filter(pk=key.pk)),
            suits=lambda key: not key.revoked_at,
            role=Role.OPERATOR,
            deletes=True,
        )
    ]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.revoked_at) and super().has_change_permission(request, obj)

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
        key.save(update_fields=form.changed_data if change else None)

    def response_add(
        self, request: HttpRequest, key: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        """Shows the new key on a page of its own, since a message would leave the secret in a cookie."""
        context = self.admin_site.each_context(request) | {"title": key.name, "secret": key.secret}
        its_page = {OUTCOME: reverse("admin:backstory_apikey_change", args=[key.pk])}
        return TemplateResponse(request, "admin/new_key.html", context, headers=its_page)


class SuperusersOnly:
    """Whoever can give roles has every role, so Django's finer permissions would only mislead."""

    def has_module_permission(self, request: Any, obj: Any = None) -> bool:
        return bool(request.user.is_superuser)

    has_view_permission = has_add_permission = has_change_permission = has_module_permission
    has_delete_permission = has_module_permission


class GrantForm(forms.ModelForm):
    banks = ListField(
        limits.BANK_ID,
        label=_("Banks"),
        help_text=_("Bank ids, separated by commas. Leave empty for every bank."),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():  # a row of the table has no labels
            field.widget.attrs["aria-label"] = field.label

    def clean_banks(self) -> list[str]:
        banks: list[str] = self.cleaned_data["banks"]
        known = Bank.objects.filter(external_id__in=banks).values_list("external_id", flat=True)
        if unknown := set(banks).difference(known, self.instance.banks):
            raise forms.ValidationError(
                _("There is no bank “%(banks)s”.") % {"banks": commas(sorted(unknown))}
            )
        return banks


class PersonForm(EditForm, UserChangeForm):
    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("is_active") and self.cleaned_data.get("is_superuser"):
            return
        # The admin runs this and the save in one transaction, so two superusers cannot both step down.
        superusers = User.objects.filter(is_active=True, is_superuser=True).order_by("pk").select_for_update()
        if list(superusers) == [self.instance]:
            raise forms.ValidationError(_("This is the only active superuser. Make another one first."))


class GrantInline(SuperusersOnly, admin.TabularInline):
    model = Grant
    form = GrantForm
    extra = 1


@admin.register(User)
class PersonAdmin(SuperusersOnly, auth_admin.UserAdmin):
    form = PersonForm
    inlines = [GrantInline]
    fieldsets = [(None, {"fields": ["username", "password", "email", "is_active", "is_superuser"]})]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    add_form = UserCreationForm
    list_display = ["username", "roles", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active"]
    change_list_template = "admin/records.html"
    change_form_template = "admin/record.html"

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return False  # their changes would leave the log with them; they can be made inactive

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("grants")

    @admin.display(description=_("Roles"))
    def roles(self, person: Any) -> str:
        return "; ".join(map(str, person.grants.all()))
