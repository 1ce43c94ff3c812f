"""The operator's dashboard."""

from contextlib import suppress
from datetime import timedelta

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import reswap, retarget

from backstory import admin_log
from backstory.dashboard import alerts, labels
from backstory.dashboard.base import Context, Page, whole_number
from backstory.dashboard.charts import Bar, bars, percent
from backstory.dashboard.operation import act_on
from backstory.dashboard.outcomes import outcomes
from backstory.dashboard.tokens import days_allowed
from backstory.models import Role
from consolidation.pipeline import recover
from memory.errors import Conflict, NotFound
from memory.models import Bank, Operation, Status
from memory.providers import llm
from memory.reports import spending, workload
from memory.reports.spending import Spent
from recall.recall_log import TOTAL, latencies

OPERATIONS_PER_PAGE = 10
MAX_BANKS = 10
MOST_AT_ONCE = 1000  # failures
DAYS = 7


class Dashboard(Page):
    template, section = "operations/page", "operations"
    fragments = {"live": "operations/live"}
    role = role_to_post = Role.OPERATOR

    @property
    def banks(self) -> QuerySet[Bank]:
        return self.rights.banks(Role.OPERATOR)

    def context(self) -> Context:
        banks = self.banks
        parts, waiting, backlogs = alerts.parts(banks), workload.queue_of(banks), workload.backlogs(banks)
        findings = [*parts, *alerts.of_the_work(banks, waiting, backlogs)]
        return {
            "alerts": sorted((f for f in findings if not f.ok), key=lambda finding: not finding.serious),
            "parts": parts,
            "is_all_known": all(part.state != "unknown" for part in parts),
            "queue": waiting,
            "oldest_seconds": waiting.oldest and int((timezone.now() - waiting.oldest).total_seconds()),
            "backlogs": Paginator(backlogs, MAX_BANKS).get_page(self.request.GET.get("behind")),
            "facts_waiting": sum(backlog.waiting for backlog in backlogs),
            **self.operations(),
            **self.latency(),
            **self.spending(),
        }

    def operations(self) -> Context:
        """Lists the operations. With no status chosen, those that need watching come first."""
        found = Operation.objects.filter(bank__in=self.banks).select_related("bank")
        if (status := self.request.GET.get("status")) in Status.values:
            found = found.filter(status=status)
        urgent = [Status.PROCESSING, Status.FAILED, Status.PENDING]
        ranks = (When(status=one, is_dismissed=False, then=n) for n, one in enumerate(urgent))
        urgency = Case(*ranks, default=len(urgent))
        page = self.page_of(found.order_by(urgency, "-pk"), OPERATIONS_PER_PAGE)
        return {"page": page, "status": status, "statuses": labels.STATUSES, "outcomes": outcomes(page)}

    def latency(self) -> Context:
        found = latencies(self.banks)
        longest = max((latency.p95 for latency in found.values()), default=0)
        return {
            "whole": found.get(TOTAL),
            "latencies": [
                (latency, percent(latency.p50, longest), percent(latency.p95, longest))
                for stage in labels.STAGES
                if (latency := found.get(stage))
            ],
        }

    def spending(self) -> Context:
        today = timezone.now().date()
        days = [today - timedelta(ago) for ago in reversed(range(DAYS))]
        week = days_allowed(self.rights, days[0], today)
        daily, banks = spending.by_day(week), spending.by_bank(week)
        of_today = dict(spending.by_bank(week.filter(day=today)))
        return {
            "tokens_by_day": bars(Bar(day.isoformat(), daily.get(day, Spent()).tokens) for day in days),
            "spent_today": daily.get(today, Spent()),
            "spent": spending.total(week),
            "spending": [(bank, of_today.get(bank, Spent()), spent) for bank, spent in banks[:MAX_BANKS]],
            "more_banks": len(banks[MAX_BANKS:]),
            "first_day": days[0],
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        action, _colon, key = request.POST.get("do", "").partition(":")
        operations = Operation.objects.filter(bank__in=self.banks)
        if action not in ("retry", "try-now", "cancel", "dismiss"):
            done = self.act_on_banks(action, whole_number(key))
        elif not (operation := operations.filter(pk=whole_number(key)).select_related("bank").first()):
            raise NotFound(_("That operation no longer exists."))
        else:
            done = act_on(request, operation, action)
            if self.htmx:  # only its own row changes, so that no other row's button comes under the pointer
                operation.refresh_from_db()
                row = {"outcome": outcomes([operation])[0], "done": done}
                response = render(request, "dashboard/operations/row.html", row)
                return reswap(retarget(response, f"#operation-{operation.pk}"), "outerHTML")
        messages.success(request, done)
        return self.go_to(request.get_full_path())

    def act_on_banks(self, action: str, key: int) -> str:
        if action == "recover" and (bank := self.banks.filter(pk=key).first()):
            recover(bank)
            admin_log.record(self.request, bank, "Recovered the facts that were set aside.")
            return _("The facts that “%(bank)s” had set aside are queued again.") % {"bank": bank}
        if action in ("dismiss-all", "retry-all"):
            failures = Operation.objects.filter(bank__in=self.banks, status=Status.FAILED, is_dismissed=False)
            done, left = 0, failures.count()
            for operation in failures.select_related("bank").order_by("pk")[:MOST_AT_ONCE]:
                with suppress(Conflict, NotFound):  # such as an upload whose file has gone
                    act_on(self.request, operation, action.removesuffix("-all"))
                    done += 1
            said = (
                _("Failures dismissed: %(count)d.")
                if action == "dismiss-all"
                else _("Queued again: %(count)d.")
            )
            rest = _("Still failed: %(count)d.") % {"count": left - done} if left > done else ""
            return f"{said % {'count': done}} {rest}".strip()
        if action == "test-llm":
            capped = [one.pk for one in alerts.at_their_cap(self.banks)]
            if not (bank := self.banks.exclude(pk__in=capped).order_by("-updated_at").first()):
                raise Conflict(_("The test needs a bank that has tokens left for today."))
            if error := llm.probe(bank).error:
                raise Conflict(error)
            return _("The LLM answered.")
        raise BadRequest(_("That cannot be done here."))
