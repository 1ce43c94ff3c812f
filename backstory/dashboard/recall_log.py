"""The recalls that clients made, where a bank keeps them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from backstory import admin_log
from backstory.dashboard.base import BankPage, Context
from memory.banks import configure
from memory.models import KeptRecall

FIRST_RETENTION_DAYS = 7
ORDERS = {"newest": ["-pk"], "slowest": ["-milliseconds"], "emptiest": ["results__len", "-pk"]}


class KeptRecalls(BankPage):
    template, section = "recall_log", "recalls"

    def context(self) -> Context:
        order = asked if (asked := self.request.GET.get("order", "")) in ORDERS else "newest"
        return {
            "page": self.page_of(
                KeptRecall.objects.filter(bank=self.bank, is_typed=False).order_by(*ORDERS[order])
            ),
            "order": order,
            "orders": dict(zip(ORDERS, (_("Newest"), _("Slowest"), _("Emptiest")), strict=True)),
            "first_days": FIRST_RETENTION_DAYS,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        configure(self.bank, {"keep_recalls_days": FIRST_RETENTION_DAYS})
        admin_log.record(request, self.bank, "Changed keep_recalls_days.")
        messages.success(request, _("Recalls through the API are kept from now on."))
        return self.go_to(self.url("recalls"))
