"""Entities, and the list of those that may be one."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from backstory.admin.actions import Action, ActionForm, Given
from backstory.admin.base import MAX_BANKS_OFFERED, BankFilter, ScopedAdmin, column, commas
from backstory.admin.memories import BANK
from backstory.auth.roles import rights_of
from backstory.dashboard.forms import ListField
from backstory.dashboard.tags import label, number
from backstory.models import Role
from memory.curation import entities as repair
from memory.language.names import LONGEST_NAME
from memory.models import Entity, MemoryUnit
from memory.reports import lists, standing

MAX_TO_SPLIT = 200
MEMORIES_SHOWN = 10
LIKENESSES = {
    "spelling": _("The same letters"),
    "part": _("One is part of the other"),
    "typo": _("A letter apart"),
}


class NameForm(ActionForm):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)

    def prepare(self) -> None:
        self.initial = {"name": self.rows[0].name}


class AliasForm(ActionForm):
    aliases = ListField(LONGEST_NAME, label=_("Aliases"), help_text=_("Separated by commas."))

    def prepare(self) -> None:
        self.initial = {"aliases": alias_names(self.rows[0])}


class MergeForm(ActionForm):
    def prepare(self) -> None:
        ordered = sorted(self.rows, key=lambda entity: -entity.memories)
        choices = [(str(entity.uuid), f"{entity.name} ({entity.memories})") for entity in ordered]
        self.fields["keep"] = forms.ChoiceField(
            label=_("The name to keep"), choices=choices, widget=forms.RadioSelect
        )
        self.initial = {"keep": choices[0][0]}

    def clean(self) -> None:
        if len(self.rows) < 2 or len({entity.bank_id for entity in self.rows}) > 1:
            raise forms.ValidationError(_("Choose two or more entities of one bank."))


class SplitForm(ActionForm):
    name = forms.CharField(label=_("The new entity's name"), max_length=LONGEST_NAME)

    def prepare(self) -> None:
        units = mentioning(self.rows[0])[:MAX_TO_SPLIT]
        self.fields["memory_ids"] = forms.MultipleChoiceField(
            label=_("The memories that are about it"),
            choices=[
                (str(unit.uuid), f"{label(unit.origin, 'ORIGINS')}: {Truncator(unit.text).chars(200)}")
                for unit in units
            ],
            widget=forms.CheckboxSelectMultiple,
            help_text=_("The newest %(most)d are offered.") % {"most": MAX_TO_SPLIT},
        )


def mentioning(entity: Entity) -> QuerySet[MemoryUnit]:
    return MemoryUnit.objects.filter(mentions__entity=entity, invalidated_at=None).order_by("-mentions__unit")


def alias_names(entity: Entity) -> list[str]:
    return list(entity.aliases.order_by("name").values_list("name", flat=True))


def set_aliases(entity: Entity, given: Given) -> None:
    had = alias_names(entity)
    for name in set(had).difference(given["aliases"]):
        repair.remove_alias(entity.bank, str(entity.uuid), name)
    for name in set(given["aliases"]).difference(had):
        repair.add_alias(entity.bank, str(entity.uuid), name)


@admin.display(description=_("Aliases"))
def aliases(entity: Entity) -> str:
    return commas(alias_names(entity))


NAME, KIND = (
    column("name", _("Name")),
    column("kind", _("Kind"), show=lambda kind: label(kind, "ENTITY_KINDS")),
)
MENTIONS = column("memories", _("Mentions"), show=number)
DETAILS: Any = [NAME, aliases, KIND, MENTIONS, BANK]


@admin.register(Entity)
class EntityAdmin(ScopedAdmin):
    list_display = [NAME, KIND, MENTIONS, BANK]
    readonly_fields = DETAILS
    fields = DETAILS
    ordering = ["-mention_count", "pk"]
    list_filter = [BankFilter]
    search_fields = ["name"]
    search_help_text = _("Part of a name or an alias.")
    empty_advice = _("Speakers and names in retained text become entities.")
    change_list_template = "admin/entities.html"
    panel_template = "admin/entity_panel.html"
    tasks = [
        Action(
            name="merge",
            label=_("Merge"),
            explanation=_(
                "The others' mentions move to the one that is kept, and their names become its aliases."
            ),
            form=MergeForm,
            run=lambda entity, given: repair.merge(entity.bank, given["keep"], [str(entity.uuid)]),
            touches=lambda entities, given: MemoryUnit.objects.filter(
                mentions__entity__in=[entity for entity in entities if str(entity.uuid) != given["keep"]]
            ),
            needs_input=True,
            alone=False,
        ),
        Action(
            name="split",
            label=_("Split"),
            explanation=_("The memories that you choose get a new entity instead of this one."),
            form=SplitForm,
            run=lambda entity, given: repair.split(entity.bank, str(entity.uuid), **given),
            touches=lambda entities, given: MemoryUnit.objects.filter(
                bank=entities[0].bank_id, uuid__in=given["memory_ids"]
            ),
            needs_input=True,
            in_bulk=False,
        ),
        Action(
            name="rename",
            label=_("Rename"),
            explanation=_("The old name becomes an alias."),
            form=NameForm,
            run=lambda entity, given: repair.rename(entity.bank, str(entity.uuid), **given),
            in_bulk=False,
        ),
        Action(
            name="aliases",
            label=_("Edit aliases"),
            explanation=_("From now on, each of these names means this entity."),
            form=AliasForm,
            run=set_aliases,
            in_bulk=False,
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return (
            standing.entities_in(rights_of(request).banks()).prefetch_related("bank").order_by(*self.ordering)
        )

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        return lists.entities_named(queryset, search_term.strip()), False

    def view_on_site(self, entity: Entity) -> str:
        return reverse("entity", args=[entity.bank.external_id, entity.uuid])

    def panel(self, entity: Entity) -> dict[str, Any]:
        return {"units": mentioning(entity)[:MEMORIES_SHOWN]}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.duplicates)
        return [path("duplicates/", view, name="memory_entity_duplicates"), *super().get_urls()]

    def duplicates(self, request: HttpRequest) -> HttpResponse:
        banks = rights_of(request).banks().order_by("-updated_at")
        named = request.GET.get("in_bank")
        bank = (banks.filter(external_id=named) if named else banks).first()
        pairs = repair.likely_duplicates(bank) if bank else []
        context = self.admin_site.each_context(request) | {
            "title": _("Likely duplicates"),
            "opts": self.opts,
            "banks": banks[:MAX_BANKS_OFFERED],
            "in_bank": named or bank or "",
            "pairs": [(one, other, LIKENESSES[why]) for one, other, why in pairs],
            "can_curate": bank and rights_of(request).allow(Role.CURATOR, bank.external_id),
        }
        return TemplateResponse(request, "admin/duplicates.html", context)
