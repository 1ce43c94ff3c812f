"""Finds what fits a description. The admin's action then shows all that would go with it, and erases it."""

import json
import zlib
from base64 import urlsafe_b64encode
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q
from django.db.models.lookups import GreaterThanOrEqual, LessThan
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.forms import ListField
from backstory.models import Role
from memory.errors import NotFound
from memory.language.names import LONGEST_NAME
from memory.language.times import YEARS
from memory.models import Bank
from memory.reports.standing import day_said
from memory.scope import Scope, Where, tags_filter
from recall.forgetting.selecting import select

MAX_PASSAGES = 180  # with the turns that follow them, they fit in one action
DAY = timedelta(days=1)


def a_day(label: Any) -> forms.DateField:
    bounds = [MinValueValidator(date(YEARS[1], 1, 1)), MaxValueValidator(date(YEARS[-2], 1, 1))]
    return forms.DateField(
        label=label, required=False, widget=forms.DateInput({"type": "date"}), validators=bounds
    )


class DescriptionForm(forms.Form):
    query = forms.CharField(label=_("Words or a subject"), required=False, max_length=1000)
    entity = forms.CharField(label=_("Entity"), required=False, max_length=LONGEST_NAME)
    since, before = a_day(_("Since")), a_day(_("Before"))
    tags = ListField(label=_("Tags"), help_text=_("It reads only memories that have all of these."))

    def clean(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        if not given and not self.errors:
            raise forms.ValidationError(_("Give some words, an entity, a time or a tag."))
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
        if "asked" not in self.request.GET:
            return {"form": DescriptionForm(label_suffix="")}
        if not (form := DescriptionForm(unsealed(self.request.GET["asked"]), label_suffix="")).is_valid():
            return {"form": form}
        given = form.cleaned_data
        found = select(
            form.scope(self.bank), given["query"], given["entity"], MAX_PASSAGES, bool(given["tags"])
        )
        units = (
            found.units.filter(pk__in=found.reasons)
            .select_related("document")
            .order_by("document", "position")
        )
        return {"form": form, "found": found, "rows": [(unit, found.reasons[unit.pk]) for unit in units]}

    def post(self, request: HttpRequest) -> HttpResponse:
        """What is to be forgotten belongs in no table or browser's history, so the address is encrypted."""
        if not (form := DescriptionForm(request.POST, label_suffix="")).is_valid():
            return self.show({"form": form})
        described = json.dumps({name: request.POST.get(name, "") for name in form.fields})
        return self.go_to(
            self.url("forget", asked=cipher().encrypt(zlib.compress(described.encode())).decode())
        )


def cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("forget", "", algorithm="sha256").digest()))


def unsealed(token: str) -> Any:
    try:
        return json.loads(zlib.decompress(cipher().decrypt(token.encode(), int(DAY.total_seconds()))))
    except InvalidToken:
        raise NotFound(_("That description is over a day old. Give it again.")) from None
