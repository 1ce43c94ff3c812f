"""Directives and mental models."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from backstory.admin.actions import Action
from backstory.admin.base import BankFilter, ScopedAdmin, column
from backstory.admin.memories import BANK, TAGS
from backstory.auth.roles import rights_of
from backstory.dashboard.forms import ListField
from backstory.dashboard.outcomes import unfinished_refresh_of
from backstory.dashboard.stale_forms import EditForm
from backstory.dashboard.tags import minute
from backstory.models import Role
from consolidation import mental_models
from memory import limits
from memory.models import Directive, MentalModel
from memory.providers import llm

VERSIONS_SHOWN = 10
NAME = column("name", _("Name"))


class InBankForm(EditForm, forms.ModelForm):
    name = forms.CharField(label=_("Name"), max_length=limits.NAME)
    tags = ListField(label=_("Tags"), help_text=_("Separated by commas."))


class InBankAdmin(ScopedAdmin):
    role_to_edit = Role.CURATOR
    list_filter = [BankFilter]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return forms.ModelChoiceField(
            rights_of(request).banks(Role.CURATOR).order_by("external_id"), label=_("Bank")
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["bank"] if obj else []

    def describe(self, row: Any) -> str:
        return str(row.name)


class DirectiveForm(InBankForm):
    content = forms.CharField(
        label=_("Rule"), max_length=limits.INSTRUCTIONS, widget=forms.Textarea({"rows": 4})
    )
    priority = forms.IntegerField(
        label=_("Priority"), initial=0, min_value=-(10**9), max_value=10**9, help_text=_("Higher wins.")
    )
    is_active = forms.BooleanField(label=_("Active"), initial=True, required=False)


@admin.register(Directive)
class DirectiveAdmin(InBankAdmin):
    form = DirectiveForm
    fields = ["bank", "name", "content", "priority", "is_active", "tags"]
    list_display = [
        NAME,
        column("priority", _("Priority")),
        admin.display(boolean=True)(column("is_active", _("Active"))),
        TAGS,
        BANK,
    ]
    search_fields = ["name", "content"]
    empty_advice = _("A directive is a rule that reflect follows. Add one.")
    tasks = [
        Action(
            name="delete",
            label=_("Delete"),
            explanation=_("Reflect stops following it."),
            run=lambda directive, given: Directive.objects.just(directive).delete(),
            deletes=True,
        )
    ]


class MentalModelForm(InBankForm):
    source_query = forms.CharField(
        label=_("Question"), max_length=limits.QUERY, widget=forms.Textarea({"rows": 3})
    )
    max_tokens = forms.IntegerField(label=_("Token budget"), initial=2048, min_value=1, max_value=10**9)
    follows = forms.BooleanField(label=_("Refresh after consolidation"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["follows"] = self.instance.trigger.get("refresh_after_consolidation", False)

    def clean(self) -> None:
        if not self.instance.pk and not llm.can_reflect():
            raise forms.ValidationError(str(llm.NotConfigured()))


@admin.register(MentalModel)
class MentalModelAdmin(InBankAdmin):
    form = MentalModelForm
    fields = ["bank", "name", "source_query", "tags", "max_tokens", "follows"]
    list_display = [NAME, TAGS, column("last_refreshed_at", _("Refreshed"), show=minute), BANK]
    search_fields = ["name", "source_query"]
    empty_advice = _("A mental model is a standing question whose answer is kept up to date. Add one.")
    panel_template = "admin/mental_model_panel.html"
    tasks = [
        Action(
            name="refresh",
            label=_("Refresh"),
            explanation=_("A worker has the LLM write its answer again."),
            run=lambda model, given: mental_models.refresh(model.bank, model.external_id),
        ),
        Action(
            name="clear",
            label=_("Clear"),
            explanation=_("It has no answer until the next refresh. Its history stays."),
            run=lambda model, given: mental_models.clear(model.bank, model.external_id),
        ),
        Action(
            name="delete",
            label=_("Delete"),
            explanation=_("Its question and every answer that it has had go."),
            run=lambda model, given: mental_models.delete(model.bank, model.external_id),
            deletes=True,
        ),
    ]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        editable = not obj or self.has_change_permission(request, obj)
        return [name for name in self.fields if editable or name != "follows"]

    def save_model(self, request: HttpRequest, model: MentalModel, form: Any, change: bool) -> None:
        given = {name: form.cleaned_data[name] for name in ("name", "source_query", "tags", "max_tokens")}
        given["trigger"] = {"refresh_after_consolidation": form.cleaned_data["follows"]}
        if change:
            mental_models.change(model.bank, model.external_id, **given)
        else:
            model.pk = mental_models.create(model.bank.external_id, external_id=model.external_id, **given)[
                0
            ].pk

    def panel(self, model: MentalModel) -> dict[str, Any]:
        versions = list(model.versions.order_by("-pk")[: VERSIONS_SHOWN + 1])
        before = [version.content for version in versions[1:]] + [""]
        return {
            "versions": list(zip(versions, before, strict=False))[:VERSIONS_SHOWN],
            "work": unfinished_refresh_of(model),
        }
