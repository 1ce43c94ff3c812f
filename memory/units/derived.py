"""Keeping conclusions in step with their sources. The caller holds the bank's lock."""

from django.db.models import QuerySet

from memory.models import (
    BACKLOG,
    Bank,
    MemoryUnit,
    MentalModel,
    MentalModelSource,
    OperationKind,
    UnitSource,
)
from memory.operations.queue import enqueue_once
from memory.providers import llm


def drop_conclusions(units: QuerySet[MemoryUnit]) -> int:
    """Drops the observations, opinions and mental models' texts that rest on these units."""
    resting = UnitSource.objects.filter(source__in=units, unit__chunk=None).values("unit")
    MentalModelSource.objects.filter(unit__in=units).delete()
    return MemoryUnit.objects.filter(pk__in=resting).delete()[0]


def consolidate_if_wanted(bank: Bank) -> None:
    wanted = llm.is_configured() and bank.config.enable_observations and bank.config.enable_auto_consolidation
    if wanted and MemoryUnit.objects.filter(BACKLOG, bank=bank).exists():
        enqueue_once(bank, OperationKind.CONSOLIDATION)


def refresh_later(model: MentalModel) -> str:
    payload = {"mental_model_id": model.external_id}
    return enqueue_once(model.bank, OperationKind.REFRESH_MENTAL_MODEL, str(model.pk), payload=payload)[
        0
    ].external_id
