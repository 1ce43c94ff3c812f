"""Keeps what the LLM derives in step with its sources. A caller that writes holds the bank's lock."""

from typing import Literal

from django.db.models import Q, QuerySet

from memory.models import (
    BACKLOG,
    Bank,
    Chunk,
    Extraction,
    MemoryUnit,
    MentalModel,
    MentalModelSource,
    Operation,
    OperationKind,
    UnitSource,
)
from memory.models.operations import ACTIVE
from memory.operations.queue import enqueue, enqueue_once
from memory.providers import llm


def resting_on(units: QuerySet[MemoryUnit], sparing: MemoryUnit | None = None) -> QuerySet[MemoryUnit]:
    """Returns the observations and opinions that rest directly on these units."""
    resting = UnitSource.objects.filter(source__in=units, unit__chunk=None).values("unit")
    return MemoryUnit.objects.filter(pk__in=resting).exclude(pk__in=[sparing.pk] if sparing else [])


def drop_conclusions(units: QuerySet[MemoryUnit], sparing: MemoryUnit | None = None) -> None:
    """Drops the observations, opinions and mental models' texts that rest on these units."""
    MentalModelSource.objects.filter(unit__in=units).delete()
    resting_on(units, sparing).delete()


def wants_facts(bank: Bank, strategy: str = "") -> bool:
    """Returns whether the LLM is to read an item that has this retain strategy."""
    return llm.is_configured() and bank.config.for_strategy(strategy).retain_extraction_mode != "chunks"


def wants_any_facts(bank: Bank) -> bool:
    in_general = llm.is_configured() and bank.config.retain_extraction_mode != "chunks"
    return in_general or any(wants_facts(bank, name) for name in bank.config.retain_strategies or ())


def kept_from_llm(bank: Bank) -> Q:
    """Returns a filter for the chunks whose mode of extraction is `chunks`."""
    config, known = bank.config, ["", *(bank.config.retain_strategies or ())]
    kept = Q(
        item__strategy__in=[
            one for one in known if config.for_strategy(one).retain_extraction_mode == "chunks"
        ]
    )
    return kept | ~Q(item__strategy__in=known) if config.retain_extraction_mode == "chunks" else kept


def hand_to(operation: Operation, chunks: QuerySet[Chunk]) -> int:
    """Has the operation send these chunks to the LLM, unless an active one is about to."""
    busy = Operation.objects.filter(bank=operation.bank_id, status__in=ACTIVE)
    in_hand = Q(operation__in=busy, extraction=Extraction.PENDING)
    wanted = chunks.exclude(in_hand).exclude(kept_from_llm(operation.bank))
    return wanted.update(operation=operation, extraction=Extraction.PENDING)


def extract_again(bank: Bank, chunks: QuerySet[Chunk], operation: Operation | None = None) -> None:
    """Has the LLM read these chunks again, in this operation or a new one. With no LLM, they are unread."""
    if not (documents := sorted(set(chunks.values_list("document", flat=True)))):
        return
    if wants_any_facts(bank):
        hand_to(operation or enqueue(bank, OperationKind.EXTRACT, payload={"documents": documents}), chunks)
    chunks.filter(extraction=Extraction.DONE).update(extraction=Extraction.NONE)


def consolidate_if_wanted(bank: Bank) -> None:
    wanted = llm.is_configured() and bank.config.enable_observations and bank.config.enable_auto_consolidation
    if wanted and MemoryUnit.objects.filter(BACKLOG, bank=bank).exists():
        enqueue_once(bank, OperationKind.CONSOLIDATION)


def refresh_later(model: MentalModel, trigger: Literal["", "changes", "full"] = "") -> str:
    """Queues a refresh, and returns its operation's id. One that a trigger asked for may be held back."""
    payload = {"mental_model_id": model.external_id} | ({"trigger": trigger} if trigger else {})
    key = f"{model.pk} {trigger}".strip()
    operation, _ = enqueue_once(model.bank, OperationKind.REFRESH_MENTAL_MODEL, key, payload=payload)
    return operation.external_id
