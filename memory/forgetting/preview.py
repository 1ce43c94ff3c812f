"""Says what a delete would take."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib.postgres.aggregates import ArrayAgg
from django.db import transaction
from django.db.models import QuerySet

from memory.models import Bank, Document, MemoryUnit, MentalModelVersion
from memory.reports.counts import tally

EXAMPLES = 100


@dataclass(frozen=True)
class Preview:
    memories_by_origin: dict[str, int]
    documents: int
    mental_model_versions: int
    examples: list[MemoryUnit]


def preview(bank: Bank, delete: Callable[[], int]) -> tuple[int, Preview]:
    """What a delete would take, found by doing it and rolling it back."""
    units = MemoryUnit.objects.filter(bank=bank)
    counted = Document.objects.filter(bank=bank), MentalModelVersion.objects.filter(bank=bank)
    with transaction.atomic():
        bank.lock()
        before, totals = keys_of(units), [rows.count() for rows in counted]
        count = delete()
        gone = sorted(before - keys_of(units))
        documents, versions = (total - rows.count() for total, rows in zip(totals, counted, strict=True))
        transaction.set_rollback(True)
    examples = list(units.filter(pk__in=gone[:EXAMPLES]).order_by("pk"))
    return count, Preview(tally(units.filter(pk__in=gone), "origin"), documents, versions, examples)


def keys_of(units: QuerySet[MemoryUnit]) -> set[int]:
    """As one array, which is many times quicker to read than a large bank's rows."""
    return set(units.aggregate(keys=ArrayAgg("pk"))["keys"] or ())


def preview_of_everything(bank: Bank) -> Preview:
    """What emptying a bank would take. Doing that and rolling it back could take minutes."""
    units = MemoryUnit.objects.filter(bank=bank)
    documents, versions = (
        model.objects.filter(bank=bank).count() for model in (Document, MentalModelVersion)
    )
    return Preview(tally(units, "origin"), documents, versions, list(units.order_by("pk")[:EXAMPLES]))
