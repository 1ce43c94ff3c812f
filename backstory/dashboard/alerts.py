"""What is wrong now, and what to do about it, for the top of the operator's dashboard."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import takewhile

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from backstory.observability import health
from backstory.observability.health import Finding
from memory.db.sql import among
from memory.models import Bank, LlmRequest, Operation, Status, TokenDay
from memory.providers import llm
from memory.reports.workload import Backlog, Queue

FAILURES_IN_A_ROW = 3
LLM_NEWS_FOR = timedelta(hours=1)
CALLS_READ = 50
CAPPED_SHOWN = 3
HANGING_AFTER = timedelta(minutes=1)
OVERDUE_AFTER = timedelta(minutes=5)
WAITING_LONG = timedelta(minutes=2)


def parts(banks: QuerySet[Bank]) -> list[Finding]:
    checks = (
        health.check_database,
        health.check_embeddings,
        health.check_sentence_model,
        health.check_reranker,
        health.check_workers,
    )
    return [*(check() for check in checks), llm_lately(banks)]


def llm_lately(banks: QuerySet[Bank]) -> Finding:
    """Judges the LLM by its latest calls, since a page that polls must not spend tokens."""
    if not llm.is_configured():
        return Finding("llm", _("None is set, so text is kept as passages."), state="off")
    now, model = timezone.now(), settings.BACKSTORY.llm_model
    calls = LlmRequest.objects.filter(bank__in=banks, model=model).only("error", "started_at", "ended_at")
    latest = list(calls.order_by("-pk")[:CALLS_READ])
    ended = [call for call in latest if call.ended_at][:FAILURES_IN_A_ROW]
    remedy = _("Check the LLM's server and BACKSTORY_LLM_*. Text is still stored and found meanwhile.")
    if ended and ended[0].error:
        return Finding("llm", ended[0].error, remedy, serious=all(call.error for call in ended))
    unanswered = list(takewhile(lambda call: not call.ended_at, latest))
    if unanswered and now - unanswered[-1].started_at > HANGING_AFTER:
        waited = {"time": timesince(unanswered[-1].started_at)}
        return Finding("llm", _("A call has had no answer for %(time)s.") % waited, remedy, serious=False)
    if finding := health.check_llm_record():
        return finding
    if not ended:
        return Finding("llm", _("%(model)s has not answered a call yet.") % {"model": model}, state="unknown")
    if now - ended[0].started_at > LLM_NEWS_FOR:
        since = {"time": timesince(ended[0].started_at)}
        return Finding("llm", _("It last answered %(time)s ago.") % since, state="unknown")
    return Finding("llm", model)


def at_their_cap(banks: QuerySet[Bank]) -> list[Bank]:
    capped = banks.filter(overrides__has_key="llm_daily_token_cap").in_bulk()
    today = TokenDay.objects.filter(bank_key__in=among(capped), day=timezone.now().date())
    spent = Counter(dict(today.values_list("bank_key", F("input_tokens") + F("output_tokens"))))
    caps = {one: one.config.llm_daily_token_cap for one in capped.values()}
    return [one for one, cap in caps.items() if cap is not None and spent[one.pk] >= cap]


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
            "failures",
            _("Failed: %(count)d.") % {"count": queue.failed},
            _("Each shows its cause below. Fix that and retry it, or dismiss it."),
        )
    held_up = Operation.objects.filter(bank__in=banks, status=Status.PENDING, due_at__gt=now + WAITING_LONG)
    if operation := held_up.exclude(error="").select_related("bank").order_by("pk").first():
        yield Finding(
            "operations",
            f"{operation.bank}: {operation.error}",
            _("It is tried again by itself. Fix the cause, or cancel it below."),
            serious=False,
        )
    for bank in at_their_cap(banks)[:CAPPED_SHOWN]:
        detail = _("“%(bank)s” has spent its tokens for today.") % {"bank": bank}
        yield Finding(
            "banks", detail, _("Raise its daily token cap, or wait until midnight UTC."), serious=False
        )
    if set_aside := sum(backlog.set_aside for backlog in backlogs):
        yield Finding(
            "consolidation",
            _("Facts set aside after failing: %(count)d.") % {"count": set_aside},
            _("Each fact's page has its cause. Fix that, then choose Recover below."),
            serious=False,
        )
    yield from filter(None, [health.check_bank_models(banks), health.check_disk()])
