"""Token spending, for any bank and period."""

from datetime import date, timedelta

from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from backstory.auth.roles import Rights
from backstory.dashboard.base import Context, Page
from backstory.dashboard.charts import Bar, bars
from backstory.models import Role
from memory import limits
from memory.models import TokenDay
from memory.reports import spending
from memory.reports.distributions import PERIOD_NAMES, periods

USUAL_DAYS = 30


def days_allowed(rights: Rights, first: date, last: date, bank_id: str = "") -> QuerySet[TokenDay]:
    """Returns the person's banks' sums. An operator of every bank sees those of the deleted ones too."""
    banks = rights.banks(Role.OPERATOR)
    if bank_id:
        return spending.days_of(banks.filter(external_id=bank_id), first, last)
    return spending.days_of(None if rights.everywhere(Role.OPERATOR) else banks, first, last)


class PeriodForm(forms.Form):
    bank = forms.CharField(
        label=_("Bank"), required=False, max_length=limits.BANK_ID, widget=forms.SearchInput
    )
    since = forms.DateField(label=_("First day"), widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("Last day"), widget=forms.DateInput({"type": "date"}))

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["until"] < self.cleaned_data["since"]:
            self.add_error("until", _("It is before the first day."))


class Tokens(Page):
    template, section = "operations/tokens", "tokens"
    role = Role.OPERATOR

    def context(self) -> Context:
        today = timezone.now().date()
        usual = {"since": (today - timedelta(USUAL_DAYS - 1)).isoformat(), "until": today.isoformat()}
        form = PeriodForm(
            usual | {name: value for name, value in self.request.GET.items() if value}, label_suffix=""
        )
        named = form.is_valid() and form.cleaned_data["bank"]
        if named and not self.rights.banks(Role.OPERATOR).filter(external_id=named).exists():
            advice = _("There is no such bank. A deleted bank's spending is under “Deleted banks”.")
            form.add_error("bank", advice)
        if not form.is_valid():
            return {"form": form}
        given = form.cleaned_data
        rows = days_allowed(self.rights, given["since"], given["until"], given["bank"])
        step, totals = periods({day: spent.tokens for day, spent in spending.by_day(rows).items()})
        return {
            "form": form,
            "total": spending.total(rows),
            "by_time": bars(
                Bar(start.isoformat()[: PERIOD_NAMES[step]], tokens) for start, _end, tokens in totals
            ),
            "page": self.page_of(spending.by_bank(rows)),
        }
