"""Drops the records that have been kept for as long as the operator asked. django-q2 runs it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from backstory.auth import rate_limits
from backstory.dashboard import once
from memory import audit
from memory.models import (
    Bank,
    DocumentEvent,
    DocumentItem,
    LlmRequest,
    ObservationHistory,
    Operation,
    StoredFile,
)
from memory.operations import stored_files
from memory.operations.isolation import for_each_bank, run_each
from memory.webhooks import delivery
from recall import recall_log

ROWS_PER_COMMIT = 1000


def run() -> None:
    run_each(
        *(module.drop_expired for module in (audit, delivery, stored_files, recall_log, rate_limits, once)),
        SessionStore.clear_expired,
        drop_admin_log,
        drop_operations,
        drop_llm_requests,
    )


def days_ago(days: int) -> datetime:
    return timezone.now() - timedelta(days)


def drop_admin_log() -> None:
    if audit.is_on():
        LogEntry.objects.filter(action_time__lt=days_ago(settings.BACKSTORY.audit_log_days)).delete()


def drop_operations() -> None:
    # One that still holds text which it never applied stays, since that text would go with it.
    holding = [Exists(rows.objects.filter(operation=OuterRef("pk"))) for rows in (DocumentItem, StoredFile)]
    ended = Operation.objects.filter(completed_at__lt=days_ago(settings.BACKSTORY.operation_days))
    drop(ended.exclude(holding[0]).exclude(holding[1]))
    drop(DocumentEvent.objects.filter(created_at__lt=days_ago(settings.BACKSTORY.operation_days)))


def drop_llm_requests() -> None:
    # A call that explains a change stays, without its texts: it ties that reason to what it may quote.
    calls = LlmRequest.objects.filter(started_at__lt=days_ago(settings.BACKSTORY.llm_log_days))
    drop(calls.exclude(Exists(ObservationHistory.objects.filter(request=OuterRef("pk")))))
    calls.filter(input__isnull=False).update(input=None, output="")


def drop(rows: QuerySet) -> None:
    def drop_in_batches(bank: Bank) -> None:
        own = rows.filter(bank=bank)
        while own.exists():
            with bank.locked():
                rows.model.objects.filter(pk__in=own.values("pk")[:ROWS_PER_COMMIT]).delete()

    for_each_bank(Bank.objects.filter(pk__in=rows.values("bank")), drop_in_batches)
