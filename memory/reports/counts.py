"""Counts of what a bank holds and of what it has spent."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import Count, Max, OuterRef, QuerySet, Sum
from django.db.models.functions import Coalesce, Trunc
from django.utils import timezone

from memory.models import (
    BACKLOG,
    AuditEntry,
    Bank,
    Chunk,
    Document,
    Embedding,
    FactType,
    LlmRequest,
    MemoryLink,
    MemoryUnit,
    Operation,
    Status,
)
from memory.models.managers import SHOWN, count_of

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Period:
    length: timedelta
    step: str

    @property
    def start(self) -> datetime:
        return timezone.now() - self.length


PERIODS = {
    "1h": Period(timedelta(hours=1), "minute"),
    "12h": Period(timedelta(hours=12), "hour"),
    "1d": Period(timedelta(days=1), "hour"),
    **{f"{days}d": Period(timedelta(days=days), "day") for days in (7, 30, 90)},
}


def tally(rows: QuerySet, field: str) -> dict[Any, int]:
    return dict(rows.order_by().values_list(field).annotate(Count("pk")))


def with_fact_counts(banks: QuerySet[Bank]) -> QuerySet[Bank]:
    return banks.annotate(fact_count=count_of(MemoryUnit.objects.filter(SHOWN, bank=OuterRef("pk"))))


def bank_statistics(bank: Bank) -> dict[str, Any]:
    units = MemoryUnit.objects.filter(bank=bank)
    nodes = tally(MemoryUnit.objects.shown(bank), "fact_type")
    operations = tally(Operation.objects.filter(bank=bank), "status")
    links: dict[str, Counter[str]] = defaultdict(Counter)
    by_types = MemoryLink.objects.filter(bank=bank).values_list("from_unit__fact_type", "link_type")
    for fact_type, link_type, count in by_types.annotate(Count("pk")):
        links[fact_type][link_type] = count
    return {
        "bank_id": bank.external_id,
        "total_nodes": sum(nodes.values()),
        "total_links": sum(counts.total() for counts in links.values()),
        "total_documents": Document.objects.written().filter(bank=bank).count(),
        "nodes_by_fact_type": nodes,
        "nodes_by_origin": tally(units, "origin"),
        "links_by_link_type": sum(links.values(), Counter[str]()),
        "links_by_fact_type": {fact_type: counts.total() for fact_type, counts in links.items()},
        "links_breakdown": links,
        "pending_operations": operations.get(Status.PENDING, 0) + operations.get(Status.PROCESSING, 0),
        "failed_operations": operations.get(Status.FAILED, 0),
        "operations_by_status": operations,
        "chunks_by_extraction": tally(Chunk.objects.filter(bank=bank), "extraction"),
        "pending_embeddings": Embedding.objects.filter(bank=bank, vector__isnull=True).count(),
        "last_memory_write_at": bank.last_write_at,
        "last_consolidated_at": units.aggregate(last=Max("consolidated_at"))["last"],
        "pending_consolidation": units.filter(BACKLOG).count(),
        "failed_consolidation": units.filter(consolidation_failed_at__isnull=False).count(),
        "total_observations": nodes.get(FactType.OBSERVATION, 0),
    }


def llm_buckets(requests: QuerySet[LlmRequest], period: Period) -> list[dict[str, Any]]:
    recent = LlmRequest.objects.filter(pk__in=requests.filter(started_at__gte=period.start).values("pk"))
    kinds = ("input", "output", "cached", "thoughts")
    rows: QuerySet[Any, Any] = recent.values("status", time=Trunc("started_at", period.step)).order_by("time")
    buckets: dict[datetime, dict[str, Any]] = {}
    for row in rows.annotate(calls=Count("pk"), **{f"sum_{kind}": Sum(f"{kind}_tokens") for kind in kinds}):
        bucket = buckets.setdefault(
            row["time"], {"time": row["time"], "statuses": {}, "total": 0, "tokens": Counter()}
        )
        bucket["statuses"][row["status"]] = row["calls"]
        bucket["total"] += row["calls"]
        bucket["tokens"].update(
            {kind: row[f"sum_{kind}"] for kind in kinds}, total=row["sum_input"] + row["sum_output"]
        )
    return list(buckets.values())


def memories_over_time(bank: Bank, period: Period, time_field: str) -> list[dict[str, Any]]:
    """Counts memories in a bucket for every step up to now.

    A memory that lacks the time counts from when it was stored.
    """
    step = timedelta(**{f"{period.step}s": 1})
    last = EPOCH + (timezone.now() - EPOCH) // step * step
    times = [last - back * step for back in reversed(range(period.length // step))]
    buckets: dict[datetime, dict[str, Any]] = {
        time: {"time": time} | dict.fromkeys(FactType.values, 0) for time in times
    }
    timed = MemoryUnit.objects.shown(bank).annotate(time=Coalesce(time_field, "created_at"))
    recent = timed.filter(time__gte=times[0], time__lt=last + step, invalidated_at=None)
    rows = recent.values_list(Trunc("time", period.step), "fact_type").annotate(Count("pk"))
    for time, fact_type, count in rows:
        buckets[time][fact_type] = count
    return list(buckets.values())


def audit_buckets(entries: QuerySet[AuditEntry], period: Period) -> list[dict[str, Any]]:
    recent = entries.filter(started_at__gte=period.start).order_by()
    actions: dict[datetime, dict[str, int]] = defaultdict(dict)
    for time, action, count in recent.values_list(Trunc("started_at", period.step), "action").annotate(
        Count("pk")
    ):
        actions[time][action] = count
    return [{"time": t, "actions": actions[t], "total": sum(actions[t].values())} for t in sorted(actions)]
