"""Holds back a live conversation's turns, so that the LLM reads many in one call.

They are searchable meanwhile. The caller holds the bank's lock.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone

from memory.extraction.showing import MOST_CHUNKS, TOGETHER, size_of
from memory.models import Bank, Chunk, Extraction, Operation, OperationKind, Status
from memory.models.operations import ACTIVE
from memory.operations.queue import wake_a_worker

PAUSE, LONGEST_WAIT = timedelta(minutes=5), timedelta(minutes=30)
ENOUGH = 0.8  # of what fits in one call
KEY = "gathering"


def gather(bank: Bank, retain: Operation, document: int) -> None:
    """Hands a retain's chunks to the operation that waits for their conversation to pause."""
    key, now = f"{KEY} {document}", timezone.now()
    active = Operation.objects.filter(
        bank=bank, kind=OperationKind.EXTRACT, dedupe_key=key, status__in=ACTIVE
    )
    if not (waiting := active.select_for_update(no_key=True).first()):
        own = {"owner": retain.owner, "tags": retain.tags, "payload": {"documents": [document]}}
        waiting = Operation.objects.create(bank=bank, kind=OperationKind.EXTRACT, dedupe_key=key, **own)
    chunks = Chunk.objects.in_bank(bank).filter(document=document, extraction=Extraction.PENDING)
    chunks.filter(operation=retain).update(operation=waiting)
    if waiting.status == Status.PROCESSING or waiting.claimed_at:  # it has begun, and goes on at its own pace
        active.update(asked_again=True)
        return
    gathered = list(chunks.filter(operation=waiting)[:MOST_CHUNKS])
    if (
        len(gathered) < MOST_CHUNKS
        and sum(map(size_of, gathered)) < ENOUGH * TOGETHER * bank.config.retain_chunk_size
    ):
        active.update(due_at=min(now + PAUSE, waiting.created_at + LONGEST_WAIT))
    else:  # later turns are gathered anew
        active.update(due_at=Now(), dedupe_key="")
        wake_a_worker()


def stop_gathering(
    bank: Bank, documents: Collection[int] | None = None, heir: Operation | None = None
) -> None:
    """Ends the waits of these documents, or of all. Their chunks go to the heir, if there is one."""
    waiting = Operation.objects.filter(
        bank=bank,
        kind=OperationKind.EXTRACT,
        dedupe_key__startswith=KEY,
        status=Status.PENDING,
        claimed_at=None,
    )
    if documents is not None:
        waiting = waiting.filter(dedupe_key__in=[f"{KEY} {document}" for document in documents])
    if keys := list(waiting.select_for_update().values_list("pk", flat=True)):
        Chunk.objects.in_bank(bank).filter(operation__in=keys).update(operation=heir)
        Operation.objects.in_bank(bank).filter(pk__in=keys).delete()
