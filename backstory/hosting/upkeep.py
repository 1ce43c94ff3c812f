"""What django-q2's schedule does every minute."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django_q.models import OrmQ

from consolidation.refreshing import refresh_all_due
from memory.forgetting.expiry import erase_all_expired
from memory.language.tokenisers import current_version
from memory.models import Bank, Chunk, Embedding, MemoryUnit, Operation, OperationKind, Status, Worker
from memory.models.operations import ACTIVE
from memory.models.units import UNREAD
from memory.operations.isolation import for_each_bank, run_each
from memory.operations.pausing import NOT_PAUSED
from memory.operations.queue import enqueue_once
from memory.providers.embedding import embedder_named
from memory.units.reindexing import reindex_if_outdated
from memory.units.vectors import drop_orphaned_indexes, embedder_for


def run() -> None:
    run_each(
        erase_all_expired,
        resume_indexing,
        reindex_outdated_banks,
        refresh_all_due,
        drop_dead_workers,
        drop_orphaned_indexes,
    )


def drop_dead_workers() -> None:
    Worker.objects.filter(seen_at__lt=Now() - timedelta(hours=1)).delete()
    OrmQ.objects.filter(lock__lt=Now() - timedelta(hours=1)).delete()  # calls to clusters that died


def reindex_outdated_banks() -> None:
    """Queues the banks whose terms an older tokeniser made. After a failure or a cancel, it waits."""
    recent = Q(status__in=ACTIVE) | Q(completed_at__gt=Now() - timedelta(hours=1)) & ~Q(
        status=Status.COMPLETED
    )
    in_hand = Operation.objects.filter(recent, kind=OperationKind.REINDEX).values("bank")
    outdated = Bank.objects.filter(terms_version__lt=current_version()).exclude(pk__in=in_hand)
    for_each_bank(outdated, reindex_if_outdated)


def resume_indexing() -> None:
    """Queues text that waits for passages, vectors or a reading, once its bank's embedder works again."""
    for_each_bank(banks_left_behind(), index_now)


def index_now(bank: Bank) -> None:
    embedder_for(bank).check(wait=None)
    with bank.locked():
        waiting = Operation.objects.filter(bank=bank, kind=OperationKind.INDEX, status=Status.PENDING)
        if not waiting.update(due_at=Now()):
            enqueue_once(bank, OperationKind.INDEX)


def banks_left_behind() -> QuerySet[Bank]:
    is_paused = Q(unit__chunk__is_paused=True, unit__curated_at=None)
    no_vector = Embedding.objects.filter(vector__isnull=True).exclude(is_paused).values("bank")
    no_passages = Chunk.objects.filter(has_passages=False, is_paused=False).values("bank")
    unread = MemoryUnit.objects.filter(UNREAD, NOT_PAUSED).values("bank")
    busy = Operation.objects.filter(status__in=ACTIVE, kind=OperationKind.RETAIN, error="").values("bank")
    recorded = Bank.objects.values_list("embedding_model", flat=True).distinct()
    usable = Bank.objects.filter(embedding_model__in=["", *filter(embedder_named, recorded)])
    return usable.filter(pk__in=no_vector.union(no_passages, unread)).exclude(pk__in=busy)
