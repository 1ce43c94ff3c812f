"""Imports an archive in one transaction, so that a damaged one changes nothing."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from memory.forgetting.repair import repair_after_delete
from memory.models import Bank, Chunk, Embedding, OperationKind, Repair
from memory.operations.queue import enqueue_once
from memory.transfer.archive import Archive
from memory.transfer.destination import Arrival, Destination
from memory.transfer.exporting import Progress
from memory.transfer.hindsight import HindsightLoader
from memory.transfer.rows import Loader
from memory.units.vectors import needs_vector_index

ALWAYS_COUNTED = ("documents_imported", "documents_skipped", "facts_imported", "observations_imported")


def import_archive(archive: Archive, to: Destination, progress: Progress = int) -> dict[str, Any]:
    """Says what was imported. Other writes to the bank wait until it ends."""
    archive.verify()
    with transaction.atomic():
        arrival = Arrival(Bank.objects.ensure(to.bank_id).lock(), to)
        to.check()
        before = arrival.bank.unit_count
        (HindsightLoader if archive.is_hindsights else Loader)(archive, arrival, progress).load()

        Bank.objects.filter(pk=arrival.bank.pk).update(
            last_write_at=timezone.now(), updated_at=timezone.now()
        )
        bank = arrival.bank.lock()
        waiting = Embedding.objects.filter(bank=bank, vector__isnull=True).count()
        if waiting or Chunk.objects.filter(bank=bank, has_passages=False).exists():
            enqueue_once(bank, OperationKind.INDEX)
        if needs_vector_index(bank):
            enqueue_once(bank, OperationKind.VECTOR_INDEX)
        if Repair.objects.filter(bank=bank).exists():
            repair_after_delete(bank)
    return {
        "target_bank_id": to.bank_id,
        **dict.fromkeys(ALWAYS_COUNTED, 0),
        **arrival.counts,
        "memories_added": bank.unit_count - before,
        "pending_embeddings": waiting,
        "warnings": arrival.warnings,
    }
