"""The filters of the list of memories and of their graph. The charts' bars link to them."""

from datetime import date
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from backstory.dashboard import labels
from memory.models import LinkType
from memory.reports import lists
from memory.reports.standing import day_said


def one_of(label: Any, choices: dict[str, Any], **options: Any) -> filters.ChoiceFilter:
    options.setdefault("empty_label", _("Any"))
    return filters.ChoiceFilter(label=label, choices=list(choices.items()), **options)


class DayFilter(filters.DateFilter):
    """Filters by the day that the rows show, which is on their speakers' calendars."""

    def __init__(self, label: Any, lookup: str) -> None:
        super().__init__("day_said", lookup, label=label, widget=forms.DateInput({"type": "date"}))

    def filter(self, units: QuerySet, day: date | None) -> QuerySet:
        return (
            units.alias(day_said=day_said()).filter(**{f"day_said__{self.lookup_expr}": day})
            if day
            else units
        )


class MemoryFilters(filters.FilterSet):
    q = filters.CharFilter(label=_("Words"), method="search", max_length=1000, widget=forms.SearchInput)
    type = one_of(_("Type"), labels.TYPES, field_name="fact_type")
    origin = one_of(_("Origin"), labels.ORIGINS)
    state = one_of(_("State"), labels.STATES, method="later")
    tag = filters.CharFilter(label=_("Tag"), method="tagged", strip=False)
    since = DayFilter(_("Since"), "gte")
    before = DayFilter(_("Before"), "lt")
    link_type = one_of(
        _("Has a link"), {kind: labels.LINKS[kind] for kind in LinkType.values}, method="linked"
    )
    entity = filters.UUIDFilter("mentions__entity__uuid", widget=forms.HiddenInput)
    of_document = filters.NumberFilter("document", widget=forms.HiddenInput, max_digits=18, decimal_places=0)

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        found: QuerySet = super().filter_queryset(queryset)
        return found.filter(lists.in_state(self.form.cleaned_data.get("state")))

    def later(self, units: QuerySet, name: str, value: str) -> QuerySet:
        return units

    def search(self, units: QuerySet, name: str, words: str) -> QuerySet:
        return lists.containing(units, words)

    def tagged(self, units: QuerySet, name: str, tag: str) -> QuerySet:
        return units.filter(tags__contains=[tag])

    def linked(self, units: QuerySet, name: str, kind: str) -> QuerySet:
        return units.filter(lists.has_link(kind))
