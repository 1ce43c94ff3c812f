"""Keeps the text that a cancelled operation had not indexed yet from every other operation."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from memory.db.sql import among
from memory.models import Chunk, Embedding, MemoryUnit, Operation, OperationKind
from memory.models.operations import ACTIVE
from memory.models.units import UNREAD

INDEXING = (OperationKind.RETAIN, OperationKind.RETAIN_FILE, OperationKind.EXTRACT, OperationKind.INDEX)
# For memories. One that a curator has changed since is indexed all the same.
NOT_PAUSED = ~Q(
    Exists(Chunk.objects.filter(pk=OuterRef("chunk"), bank=OuterRef("bank"), is_paused=True)), curated_at=None
)


def chunks_of(operation: Operation) -> QuerySet[Chunk]:
    chunks = Chunk.objects.filter(bank=operation.bank_id)
    if operation.kind == OperationKind.INDEX:
        return chunks
    return chunks.filter(document__in=among(operation.payload.get("documents") or ()))


def pause(operation: Operation) -> None:
    """Passes over the documents that another operation has in hand. The caller holds the bank's lock."""
    others = Operation.objects.filter(bank=operation.bank_id, status__in=ACTIVE, kind__in=INDEXING)
    in_hand = {
        key for payload in others.values_list("payload", flat=True) for key in payload.get("documents") or ()
    }
    unembedded = Embedding.objects.filter(bank=operation.bank_id, vector__isnull=True).values_list(
        "unit__chunk", flat=True
    )
    unread = MemoryUnit.objects.filter(UNREAD, bank=operation.bank_id).values_list("chunk", flat=True)
    unfinished = Q(has_passages=False) | Q(pk__in=among(filter(None, {*unembedded, *unread})))
    chunks_of(operation).filter(unfinished).exclude(document__in=among(in_hand)).update(is_paused=True)


def paused_chunks_of(operation: Operation) -> QuerySet[Chunk]:
    return chunks_of(operation).filter(is_paused=True)


def resume(operation: Operation) -> None:
    paused_chunks_of(operation).update(is_paused=False)
