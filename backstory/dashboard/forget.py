"""Finds what fits a description. The admin's action then shows all that would go with it, and erases it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from backstory.api.forgetting import DescriptionInput
from backstory.api.recall import where_from
from backstory.dashboard.base import BankPage, Context
from backstory.dashboard.forms import IsoTimeField, ListField, as_the_api_would
from backstory.models import Role
from memory import limits
from memory.language.names import LONGEST_NAME
from memory.scope import Scope, tags_filter
from recall import forgetting

TIMES = ("start_date", "end_date")


class DescriptionForm(forms.Form):
    query = forms.CharField(label=_("Words or a subject"), required=False, max_length=limits.QUERY)
    entity = forms.CharField(label=_("Entity"), required=False, max_length=LONGEST_NAME)
    start_date = IsoTimeField(label=_("Only from"))
    end_date = IsoTimeField(label=_("Only before"))
    tags = ListField(label=_("Tags"), help_text=_("It reads only memories that have all of these."))

    def clean(self) -> dict[str, Any] | None:
        if self.errors:
            return None
        given = {name: value for name, value in self.cleaned_data.items() if value}
        if not given.keys() - {"tags"}:
            raise forms.ValidationError(_("Give some words, an entity or a time."))
        if all(map(given.get, TIMES)) and given["end_date"] <= given["start_date"]:
            raise forms.ValidationError({"end_date": _("It needs a start that is not after it.")})
        times = {name: given[name].isoformat() for name in TIMES if name in given}
        return as_the_api_would(DescriptionInput, given | times)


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
        scope = Scope(self.bank, tags_filter(given.get("tags"), "all_strict"), where=where_from(given))
        found = forgetting.select(scope, given.get("query", ""), given.get("entity", ""), given["limit"])
        return self.show(
            {"form": form, "found": found, "units": found.units.filter(pk__in=found.matched).order_by("pk")}
        )
