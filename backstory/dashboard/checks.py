"""Saved checks: pinning one, rerunning them, and removing one."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from backstory import admin_log, saved_checks
from backstory.auth.roles import RoleNeeded
from backstory.dashboard.base import BankPage, Context, whole_number
from backstory.dashboard.context_options import ContextForm
from backstory.dashboard.options import RecallForm
from backstory.models import Role
from memory.models import SavedCheck

MAX_WITHIN = 10_000


class Checks(BankPage):
    template, section = "checks", "checks"
    role_to_post = Role.VIEWER  # who may rerun them, but not change them

    def context(self) -> Context:
        checks = list(saved_checks.checks_of(self.bank))
        return {
            "checks": [
                (check, check.unit or check.passage, *self.options_of(check))
                for check in sorted(checks, key=lambda check: check.passed)
            ],
            "missed": sum(not check.passed for check in checks),
        }

    def options_of(self, check: SavedCheck) -> tuple[dict[str, str], str]:
        """Returns a check's options in words, and as its page's query string."""
        if not check.request:
            return {}, ""
        kind = ContextForm if check.is_of_context else RecallForm
        data = kind.data_for(check.request)
        data["check"] = str(check.pk)
        form = kind(self.bank, data)
        return form.in_use, form.address_of(form.options())

    def post(self, request: HttpRequest) -> HttpResponse:
        if "run" in request.POST:
            warnings = {
                warning for check in saved_checks.checks_of(self.bank) for warning in saved_checks.run(check)
            }
            for warning in warnings:
                messages.warning(request, warning)
        elif not self.allows(Role.CURATOR):
            raise RoleNeeded(Role.CURATOR)
        elif "remove" in request.POST:
            for check in saved_checks.checks_of(self.bank).filter(pk=whole_number(request.POST["remove"])):
                admin_log.record(request, check, "Removed.", admin_log.DELETION)
                check.delete()
                messages.success(request, _("The check is removed."))
        else:
            self.pin(request.POST)
        return self.go_to(self.url("checks"))

    def pin(self, sent: QueryDict) -> None:
        options, is_of_context = QueryDict(sent.get("options", "")), "context" in sent
        check = saved_checks.pin(
            self.bank,
            self.body_of((ContextForm if is_of_context else RecallForm)(self.bank, options)),
            sent.get("memory", ""),
            min(whole_number(sent.get("within")), MAX_WITHIN) or None,
            is_of_context=is_of_context,
            must_not="must_not" in sent,
        )
        admin_log.record(self.request, check, "Saved.", admin_log.ADDITION)
        saved_checks.run(check)
        messages.success(self.request, _("The check is saved."))

    def body_of(self, form: RecallForm) -> dict[str, Any]:
        if not form.is_valid():
            raise BadRequest(" ".join(form.problems) or _("A check needs a query."))
        if form.cleaned_data["without"] or form.cleaned_data["also"]:
            messages.warning(
                self.request, _("A check runs with the bank's own arms, as a client's recall does.")
            )
        return form.body
