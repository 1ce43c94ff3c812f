"""Finds what fits a description. The admin's action then shows all that would go with it, and erases it."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q
from django.db.models.lookups import GreaterThanOrEqual, LessThan
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.forms import ListField
from backstory.models import Role
from memory import limits
from memory.language.names import LONGEST_NAME
from memory.language.times import YEARS
from memory.models import Bank
from memory.reports.standing import day_said
from memory.scope import Scope, Where, tags_filter
from recall import forgetting

MAX_PASSAGES = 200
DAY = timedelta(days=1)


def a_day(label: Any) -> forms.DateField:
    bounds = [MinValueValidator(date(YEARS[1], 1, 1)), MaxValueValidator(date(YEARS[-2], 1, 1))]
    return forms.DateField(
        label=label, required=False, widget=forms.DateInput({"type": "date"}), validators=bounds
    )


class DescriptionForm(forms.Form):
    query = forms.CharField(label=_("Words or a subject"), required=False, max_length=limits.QUERY)
    entity = forms.CharField(label=_("Entity"), required=False, max_length=LONGEST_NAME)
    since, before = a_day(_("Since")), a_day(_("Before"))
    tags = ListField(label=_("Tags"), help_text=_("It reads only memories that have all of these."))

    def clean(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if value and name != "tags"}
        if not given and not self.errors:
            raise forms.ValidationError(_("Give some words, an entity or a time."))
        if given.get("before", date.max) <= given.get("since", date.min):
            self.add_error("before", _("It needs a start that is not after it."))

    def scope(self, bank: Bank) -> Scope:
        """Returns the memories to look among. Days are on their speakers' calendars, as in the rows."""
        since, before = self.cleaned_data["since"], self.cleaned_data["before"]
        within = tags_filter(self.cleaned_data["tags"], "all_strict")
        within &= Q(GreaterThanOrEqual(day_said(), since)) if since else Q()
        within &= Q(LessThan(day_said(), before)) if before else Q()
        start, end = (
            day and datetime.combine(day + margin, time.min, UTC)
            for day, margin in ((since, -DAY), (before, DAY))
        )
        return Scope(bank, within, where=Where(start=start, end=end))


class Forget(BankPage):
    template, section = "forget", "forget"
    role = Role.CURATOR

    def context(self) -> Context:
        return {"form": DescriptionForm(label_suffix="")}

    def post(self, request: HttpRequest) -> HttpResponse:
        """Only reads. It is a POST since what is to be forgotten does not belong in an address."""
        if not (form := DescriptionForm(request.POST, label_suffix="")).is_valid():
            return self.show({"form": form})
        given = form.cleaned_data
        found = forgetting.select(form.scope(self.bank), given["query"], given["entity"], MAX_PASSAGES)
        return self.show(
            {"form": form, "found": found, "units": found.units.filter(pk__in=found.matched).order_by("pk")}
        )
