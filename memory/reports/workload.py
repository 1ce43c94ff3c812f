"""What waits to be done in some banks."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Now

from memory.models import BACKLOG, Bank, Embedding, MemoryUnit, Operation, Status
from memory.models.operations import ACTIVE
from memory.reports.counts import tally


@dataclass(frozen=True)
class Queue:
    pending: int
    running: int
    failed: int  # and not dismissed
    oldest: datetime | None  # when the oldest one that has not ended was asked for
    overdue_since: datetime | None  # the longest that one has been ready, with no worker taking it


def queue_of(banks: QuerySet[Bank]) -> Queue:
    open_or_failed = Operation.objects.filter(bank__in=banks, status__in=(*ACTIVE, Status.FAILED))
    return Queue(
        **open_or_failed.aggregate(
            pending=Count("pk", filter=Q(status=Status.PENDING)),
            running=Count("pk", filter=Q(status=Status.PROCESSING)),
            failed=Count("pk", filter=Q(status=Status.FAILED, is_dismissed=False)),
            oldest=Min("created_at", filter=Q(status__in=ACTIVE)),
            overdue_since=Min("due_at", filter=Q(status__in=ACTIVE, due_at__lte=Now())),
        )
    )


class Backlog(NamedTuple):
    bank: Bank
    waiting: int  # facts
    set_aside: int
    without_vectors: int


def backlogs(banks: QuerySet[Bank]) -> list[Backlog]:
    """Returns the banks' backlogs, the largest first, and none that is empty."""
    units = MemoryUnit.objects.filter(bank__in=banks)
    counts: list[dict[Any, int]] = [
        tally(units.filter(BACKLOG), "bank"),
        tally(units.filter(consolidation_failed_at__isnull=False), "bank"),
        tally(Embedding.objects.filter(bank__in=banks, vector__isnull=True), "bank"),
    ]
    behind = Bank.objects.filter(pk__in={bank for count in counts for bank in count})
    found = [Backlog(bank, *(count.get(bank.pk, 0) for count in counts)) for bank in behind]
    return sorted(found, key=lambda backlog: (-backlog.set_aside, -backlog.waiting, backlog.bank.pk))
