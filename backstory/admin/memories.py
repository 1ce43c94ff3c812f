"""Memories and observations."""

from collections.abc import Sequence
from typing import Any, get_args

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from backstory.admin.actions import Action, ActionForm, Given
from backstory.admin.base import (
    BankFilter,
    ScopedAdmin,
    TagFilter,
    TypedFilter,
    choice_filter,
    column,
    commas,
)
from backstory.dashboard import labels
from backstory.dashboard.block_labels import SECTIONS
from backstory.dashboard.contents import relatives
from backstory.dashboard.filters import MemoryFilters
from backstory.dashboard.forms import IsoTimeField, ListField
from backstory.dashboard.tags import day, label
from memory import limits
from memory.curation.memories import Correction, curate, reached_by
from memory.curation.pins import set_pinned
from memory.curation.profile_lines import Section, set_in_profile
from memory.forgetting import targets
from memory.forgetting.delete import delete
from memory.language.names import LONGEST_NAME
from memory.language.times import at_offset
from memory.models import FACTS, FactType, MemoryUnit, Observation, Origin
from memory.reports import lists
from memory.retain import forget_requests
from memory.understanding.traits import LASTING
from memory.units.validity import State
from memory.units.withholding import corrections_of

TIMES = ("mentioned_at", "occurred_start", "occurred_end")


class ReasonForm(ActionForm):
    reason = forms.CharField(label=_("Reason"), required=False, max_length=limits.CONTEXT)


class SupersedeForm(ReasonForm):
    valid_until = IsoTimeField(label=_("It held until"), help_text=_("By default, now."))


class ProfileLineForm(ActionForm):
    line = forms.CharField(
        label=_("Line"),
        required=False,
        max_length=limits.CONTEXT,
        help_text=_("The memory's exact words. By default, all of them."),
    )


class ProfileSectionForm(ProfileLineForm):
    section = forms.ChoiceField(
        label=_("Section"),
        required=False,
        choices=[
            ("", _("As it was read")),
            *((name, SECTIONS[name]) for name in get_args(Section)),
        ],
    )


class CorrectionForm(ReasonForm):
    text = forms.CharField(label=_("Text"), max_length=limits.CONTEXT, widget=forms.Textarea({"rows": 4}))
    context = forms.CharField(label=_("Context"), required=False, max_length=limits.CONTEXT)
    fact_type = forms.ChoiceField(label=_("Type"), choices=list(labels.TYPES.items())[:2])
    entities = ListField(
        LONGEST_NAME, label=_("Entities"), help_text=_("Left as they are, they follow the text.")
    )
    mentioned_at = IsoTimeField(label=_("Said at"))
    occurred_start = IsoTimeField(label=_("Happened from"))
    occurred_end = IsoTimeField(label=_("Happened until"))
    field_order = ["text", "context", "fact_type", "entities", *TIMES]

    def prepare(self) -> None:
        unit = self.rows[0]
        self.initial = {
            **{name: getattr(unit, name) for name in ("text", "context", "fact_type")},
            **{name: at_offset(getattr(unit, name), unit.utc_offset) for name in TIMES},
            "entities": sorted(unit.mentions.values_list("entity__name", flat=True)),
        }

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).replace("\r\n", "\n")

    def clean(self) -> None:
        start, end = (self.cleaned_data.get(name) for name in ("occurred_start", "occurred_end"))
        if start and end and end < start:
            self.add_error("occurred_end", _("It needs a start that is not after it."))
        if not self.errors:
            edits = {
                name: new for name, old in self.initial.items() if (new := self.cleaned_data[name]) != old
            }
            edits |= {name: "" for name in edits if name.startswith("occurred") and not edits[name]}
            if Correction(**edits) == Correction():
                raise forms.ValidationError(
                    _("Nothing is changed. The time when it was said cannot be emptied.")
                )
            self.cleaned_data["correction"] = Correction(**edits)


def ruling(state: State) -> Any:
    return lambda unit, given: curate(unit.bank, str(unit.uuid), Correction(), state, **given)


def correct(unit: MemoryUnit, given: Given) -> None:
    curate(unit.bank, str(unit.uuid), given["correction"], reason=given["reason"])


def themselves(units: Sequence[MemoryUnit], given: Given) -> QuerySet[MemoryUnit]:
    return MemoryUnit.objects.in_bank_of(list(units)).filter(pk__in=[unit.pk for unit in units])


def can_be_restored(unit: MemoryUnit) -> bool:
    return unit.state != "valid" and not (unit.invalidated_at and corrections_of(unit))


def taken_by_erasing(unit: MemoryUnit) -> targets.Targets:
    return targets.memory(unit.bank, str(unit.uuid))


TASKS = [
    Action(
        name="correct",
        label=_("Correct"),
        explanation=_("Copies and echoes of the claim follow, and what was concluded from it is made again."),
        form=CorrectionForm,
        run=correct,
        touches=lambda units, given: reached_by(units[0], given["correction"]),
        needs_input=True,
        in_bulk=False,
        suits=lambda unit: unit.origin in (Origin.PASSAGE, *FACTS),
    ),
    Action(
        name="pin",
        label=_("Pin"),
        explanation=_("Every context for its tags will have it, whatever the query."),
        run=lambda unit, given: set_pinned(unit.bank, str(unit.uuid), pinned=True),
        touches=themselves,
        suits=lambda unit: not (unit.pinned_at or unit.invalidated_at) and unit.fact_type != FactType.OPINION,
    ),
    Action(
        name="unpin",
        label=_("Unpin"),
        explanation=_("It stays, and comes up when it is relevant."),
        run=lambda unit, given: set_pinned(unit.bank, str(unit.uuid), pinned=False),
        touches=themselves,
        suits=lambda unit: bool(unit.pinned_at),
    ),
    Action(
        name="add_to_profile",
        label=_("Put in the profile"),
        explanation=_("Every context for its tags will have this line. The memory stays as it is."),
        form=ProfileSectionForm,
        run=lambda unit, given: set_in_profile(
            unit.bank, str(unit.uuid), True, given["line"], given["section"] or None
        ),
        suits=lambda unit: not unit.invalidated_at and unit.fact_type != FactType.OPINION,
    ),
    Action(
        name="remove_from_profile",
        label=_("Take out of the profile"),
        explanation=_("It stays, and comes up when it is relevant."),
        form=ProfileLineForm,
        run=lambda unit, given: set_in_profile(unit.bank, str(unit.uuid), False, given["line"]),
        suits=lambda unit: bool(unit.traits & LASTING or unit.in_profile or unit.profile_choices),
    ),
    Action(
        name="invalidate",
        label=_("Invalidate"),
        explanation=_("For what was never true. Recall leaves it out until it is restored."),
        form=ReasonForm,
        run=ruling("invalidated"),
        touches=themselves,
        suits=lambda unit: unit.state != "invalidated",
    ),
    Action(
        name="supersede",
        label=_("Mark as no longer true"),
        explanation=_("It stays in the history, and questions about the past still find it."),
        form=SupersedeForm,
        run=ruling("superseded"),
        touches=themselves,
        suits=lambda unit: unit.state == "valid",
    ),
    Action(
        name="restore",
        label=_("Restore"),
        explanation=_("It holds again, whatever a curator or its timeline said before."),
        form=ReasonForm,
        run=ruling("valid"),
        touches=themselves,
        suits=can_be_restored,
    ),
    Action(
        name="erase",
        label=_("Erase"),
        explanation=_("The passages that it came from leave their documents too. This cannot be undone."),
        run=lambda unit, given: delete(unit.bank, lambda: taken_by_erasing(unit)),
        takes=taken_by_erasing,
        deletes=True,
    ),
]


class StateFilter(admin.SimpleListFilter):
    title, parameter_name = _("state"), "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [
            ("standing", _("All but the never true")),
            *labels.STATES.items(),
            ("pinned", _("Pinned")),
            ("forgotten", _("The user asked to forget it")),
            ("set_aside", _("Set aside by consolidation")),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() == "pinned":
            return queryset.filter(pinned_at__isnull=False)
        if self.value() == "forgotten":
            return queryset.filter(curator_reason=forget_requests.REASON)
        if self.value() == "set_aside":
            return queryset.filter(consolidation_failed_at__isnull=False)
        return queryset.filter(lists.in_state(self.value()) if self.value() else Q())


def like_the_page(name: str, title: Any, is_offered: bool = True) -> type[admin.SimpleListFilter]:
    """Returns one of the filters of a bank's list of memories, so that Curate opens the same rows."""

    class Filter(TypedFilter):
        parameter_name = name

        def has_output(self) -> bool:
            return is_offered or bool(self.value())

        def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
            if not self.value():
                return queryset
            page = MemoryFilters({name: self.value()}, queryset)
            if not page.is_valid():
                return queryset.none()
            found: QuerySet = page.filters[name].filter(queryset, page.form.cleaned_data[name])
            return found

    Filter.title = title
    return Filter


TEXT = column("text", _("Text"), "", lambda text: Truncator(text).chars(160))
TYPE = column("fact_type", _("Type"), show=lambda name: label(name, "TYPES"))
ORIGIN = column("origin", _("Origin"), show=lambda name: label(name, "ORIGINS"))
STATE = column("state", _("State"), "", lambda name: label(name, "STATES"))
TAGS = column("tags", _("Tags"), "", commas)
BANK = column("bank", _("Bank"))


@admin.display(description=_("Said at"), ordering="mentioned_at")
def said_on(unit: MemoryUnit) -> str:
    return day(unit.mentioned_at, unit.utc_offset)


@admin.display(description=_("Held from"), ordering="valid_from")
def held_from(unit: MemoryUnit) -> str:
    return day(unit.valid_from, unit.utc_offset)


@admin.register(MemoryUnit)
class MemoryAdmin(ScopedAdmin):
    list_display = [TEXT, TYPE, ORIGIN, STATE, said_on, TAGS, BANK]
    list_filter = [
        BankFilter,
        choice_filter("fact_type", _("type"), labels.TYPES),
        choice_filter("origin", _("origin"), labels.ORIGINS),
        StateFilter,
        TagFilter,
        like_the_page("since", _("Since")),
        like_the_page("before", _("Before")),
        like_the_page("link_type", _("Has a link"), is_offered=False),
        like_the_page("entity", _("Entity"), is_offered=False),
        like_the_page("of_document", _("Document"), is_offered=False),
    ]
    search_fields = ["text"]
    search_help_text = _("Words in any language, or an id.")
    empty_advice = _("Memories appear here when text is retained.")
    panel_template = "admin/memory_panel.html"
    tasks = TASKS

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return []

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        return lists.containing(queryset, search_term.strip()), False

    def describe(self, unit: MemoryUnit) -> str:
        return f"{label(unit.origin, 'ORIGINS')}: {Truncator(unit.text).chars(200)}"

    def view_on_site(self, unit: MemoryUnit) -> str:
        return reverse("memory", args=[unit.bank.external_id, unit.uuid])

    def panel(self, unit: MemoryUnit) -> dict[str, Any]:
        return relatives(unit)


@admin.register(Observation)
class ObservationAdmin(MemoryAdmin):
    list_display = [
        TEXT,
        column("proof_count", _("Proof")),
        STATE,
        held_from,
        TAGS,
        BANK,
    ]
    list_filter = [BankFilter, StateFilter, TagFilter]
    empty_advice = _("Observations are consolidated from facts, which needs an LLM.")

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).filter(fact_type=FactType.OBSERVATION)
