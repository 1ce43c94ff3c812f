"""The operator's dashboard."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.core.exceptions import BadRequest
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from backstory import admin_log
from backstory.dashboard import alerts, labels
from backstory.dashboard.base import Context, Page, whole_number
from backstory.dashboard.charts import Bar, bars, percent
from backstory.models import Role
from consolidation.pipeline import recover
from memory.errors import NotFound
from memory.models import Bank, Operation, Status
from memory.models.operations import ACTIVE
from memory.operations import queue
from memory.reports import workload
from recall.recall_log import TOTAL, latencies

OPERATIONS_PER_PAGE = 10
MAX_BANKS = 10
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
            "queue": waiting,
            "oldest_seconds": waiting.oldest and int((timezone.now() - waiting.oldest).total_seconds()),
            "backlogs": backlogs[:MAX_BANKS],
            "facts_waiting": sum(backlog.waiting for backlog in backlogs),
            **self.operations(),
            **self.latency(),
            **spending(workload.llm_spending(banks, DAYS)),
        }

    def operations(self) -> Context:
        """Lists the operations. With no status chosen, those that need watching come first."""
        found = Operation.objects.filter(bank__in=self.banks).select_related("bank")
        if (status := self.request.GET.get("status")) in Status.values:
            found = found.filter(status=status)
        urgent = [Status.PROCESSING, Status.FAILED, Status.PENDING]
        urgency = Case(*(When(status=one, then=n) for n, one in enumerate(urgent)), default=len(urgent))
        page = self.page_of(found.order_by(urgency, "-pk"), OPERATIONS_PER_PAGE)
        return {"page": page, "status": status, "statuses": labels.STATUSES, "active": ACTIVE}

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

    def post(self, request: HttpRequest) -> HttpResponse:
        action, _colon, key = request.POST.get("do", "").partition(":")
        if action == "recover" and (bank := self.banks.filter(pk=whole_number(key)).first()):
            recover(bank)
            admin_log.record(request, bank, "Recovered the facts that were set aside.")
        elif action in ("retry", "cancel"):
            if not (operation := Operation.objects.filter(bank__in=self.banks, pk=whole_number(key)).first()):
                raise NotFound(_("That operation no longer exists."))
            (queue.retry if action == "retry" else queue.cancel)(operation.bank, operation.external_id)
            admin_log.record(request, operation, "Retried." if action == "retry" else "Cancelled.")
        else:
            raise BadRequest(_("That cannot be done here."))
        return self.get(request) if self.htmx else self.go_to(request.get_full_path())


def spending(rows: Sequence[workload.Spending]) -> Context:
    days = [timezone.now().date() - timedelta(ago) for ago in reversed(range(DAYS))]
    by_bank: dict[str, dict[object, workload.Spending]] = defaultdict(dict)
    for row in rows:
        by_bank[row.bank_id][row.day] = row
    dearest = sorted(
        by_bank, key=lambda bank: -sum(row.tokens + row.errors for row in by_bank[bank].values())
    )
    daily = (Bar(day.isoformat(), sum(row.tokens for row in rows if row.day == day)) for day in days)
    return {
        "days": days,
        "tokens_by_day": bars(daily),
        "tokens_today": sum(row.tokens for row in rows if row.day == days[-1]),
        "spending": [(bank, [by_bank[bank].get(day) for day in days]) for bank in dearest[:MAX_BANKS]],
    }
