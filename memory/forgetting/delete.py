"""Deleting. Cascades and triggers take whatever was derived from a text, in the same transaction.

Each function returns how many memories it was asked for and found, counted as a list shows them.
"""

from django.db import transaction
from django.db.models import Q

from memory.db.locks import locked_transaction
from memory.forgetting.redact import erase_passages
from memory.forgetting.repair import repair_after_delete
from memory.models import (
    FACTS,
    Bank,
    Chunk,
    Document,
    DocumentItem,
    FactType,
    MemoryUnit,
    Origin,
)
from memory.models.managers import SHOWN, by_id
from memory.operations.stored_files import drop_exports, drop_uploads
from memory.units.derived import drop_conclusions
from memory.units.documents import recount
from memory.units.sources import passages_behind


def delete_bank(bank_id: str) -> int:
    with locked_transaction(
        bank_id, Bank.objects.select_for_update().filter(external_id=bank_id).first
    ) as bank:
        if not bank:
            return 0
        count = MemoryUnit.objects.shown(bank).count()
        bank.delete()
        return count


@transaction.atomic
def delete_document(bank: Bank, document_id: str) -> int:
    """Writes to it that still wait in the queue go too."""
    document = Document.objects.named(bank := bank.lock(), document_id)
    count = MemoryUnit.objects.filter(SHOWN, document=document).count()
    document.delete()
    drop_exports(bank)
    repair_after_delete(bank)
    return count


@transaction.atomic
def erase_memory(bank: Bank, memory_id: str) -> int:
    """With the passages that it came from, or it would be derived again. An opinion goes alone."""
    unit = by_id(MemoryUnit.objects.filter(bank=(bank := bank.lock())), memory_id)
    units = MemoryUnit.objects.filter(pk=unit.pk)
    if unit.fact_type != FactType.OPINION:
        erase_passages(passages_behind(units))
    units.delete()
    drop_exports(bank)
    repair_after_delete(bank)
    return 1


@transaction.atomic
def clear_memories(bank: Bank, fact_type: str | None = None, tags: Q | None = None) -> int:
    """With no type and no tags, the bank is emptied and keeps its settings."""
    bank, tags = bank.lock(), tags or Q()
    matching = Q(tags, bank=bank) & (Q(fact_type=fact_type) if fact_type else Q())
    count = MemoryUnit.objects.filter(SHOWN, matching).count()
    items = DocumentItem.objects.filter(tags, bank=bank)
    if fact_type == FactType.WORLD:  # passages are of this type, so only experiences keep an item alive
        items = items.exclude(chunks__units__fact_type=FactType.EXPERIENCE)
    if fact_type in (None, FactType.WORLD):
        documents = set(items.values_list("document", flat=True))
        items.delete()
        drop_uploads(bank, tags)
        Document.objects.filter(pk__in=documents, items=None).delete()
        for document in Document.objects.written().filter(pk__in=documents):
            recount(document.pk)
    rest = MemoryUnit.objects.filter(matching)
    if fact_type is None:  # facts that a label gave the tag
        erase_passages(passages_behind(rest.filter(origin__in=FACTS)))
    rest.exclude(origin=Origin.PASSAGE).delete()
    if fact_type == FactType.WORLD:
        erase_passages(rest.exclude(derived__unit__fact_type=FactType.EXPERIENCE))
    Chunk.objects.filter(bank=bank, has_facts=True).exclude(units__origin__in=FACTS).update(has_facts=False)
    drop_exports(bank)
    repair_after_delete(bank)
    return count


@transaction.atomic
def clear_observations_of(bank: Bank, memory_id: str) -> int:
    unit = by_id(MemoryUnit.objects.filter(bank=(bank := bank.lock())), memory_id)
    count = drop_conclusions(MemoryUnit.objects.filter(pk=unit.pk))
    drop_exports(bank)
    repair_after_delete(bank)
    return count
