"""What is wrong now, and what to do about it, for the top of the operator's dashboard."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from backstory.observability import health
from backstory.observability.health import Finding
from memory.models import Bank, LlmRequest, Operation, Status
from memory.providers import llm
from memory.reports.workload import Backlog, Queue

FAILURES_IN_A_ROW = 3
LLM_NEWS_FOR = timedelta(hours=1)
OVERDUE_AFTER = timedelta(minutes=5)
WAITING_LONG = timedelta(minutes=2)


def parts(banks: QuerySet[Bank]) -> list[Finding]:
    checks = health.check_database, health.check_embeddings, health.check_reranker, health.check_workers
    return [*(check() for check in checks), llm_lately(banks)]


def llm_lately(banks: QuerySet[Bank]) -> Finding:
    """Judges the LLM by recent calls, since a page that polls must not spend tokens."""
    if not llm.is_configured():
        return Finding("llm", _("None is set, so text is kept as passages."))
    ended = LlmRequest.objects.filter(bank__in=banks, ended_at__isnull=False).order_by("-pk")
    calls = list(ended.values_list("error", "ended_at")[:FAILURES_IN_A_ROW])
    if calls and all(error and timezone.now() - (at or timezone.now()) < LLM_NEWS_FOR for error, at in calls):
        remedy = _("Check the LLM's server and BACKSTORY_LLM_*. Text is still stored and found meanwhile.")
        return Finding("llm", calls[0][0], remedy)
    return Finding("llm", settings.BACKSTORY.llm_model)


def of_the_work(banks: QuerySet[Bank], queue: Queue, backlogs: Sequence[Backlog]) -> Iterator[Finding]:
    now = timezone.now()
    if queue.overdue_since and now - queue.overdue_since > OVERDUE_AFTER:
        yield Finding(
            "queue",
            _("An operation has waited %(time)s for a worker.") % {"time": timesince(queue.overdue_since)},
            _("Raise BACKSTORY_WORKERS, or run `backstory worker` on another host."),
            serious=False,
        )
    if queue.failed:
        yield Finding(
            "operations",
            _("Failed: %(count)d.") % {"count": queue.failed},
            _("Each shows its cause below. Fix that, then retry it."),
        )
    held_up = Operation.objects.filter(bank__in=banks, status=Status.PENDING, due_at__gt=now + WAITING_LONG)
    if operation := held_up.exclude(error="").select_related("bank").order_by("pk").first():
        yield Finding(
            "operations",
            f"{operation.bank}: {operation.error}",
            _("It is tried again by itself. Fix the cause, or cancel it below."),
            serious=False,
        )
    if set_aside := sum(backlog.set_aside for backlog in backlogs):
        yield Finding(
            "consolidation",
            _("Facts set aside after failing: %(count)d.") % {"count": set_aside},
            _("Each fact's page has its cause. Fix that, then choose Recover below."),
            serious=False,
        )
    yield from filter(None, [health.check_bank_models(banks), health.check_disk()])
