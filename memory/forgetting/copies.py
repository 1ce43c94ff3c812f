"""Finds the items whose injected blocks quote a memory, as a plugin's do after every recall."""

from django.db.models import QuerySet

from memory.db import sql
from memory.models import Bank, DocumentItem, MemoryUnit
from memory.reading.chunking import without_label
from memory.reading.hidden import word_pairs

PAIRS = 12  # from the start of a memory, since a plugin may cut a long one short


def items_quoting(bank: Bank, units: QuerySet[MemoryUnit]) -> set[int]:
    if not DocumentItem.objects.filter(bank=bank, hidden_pairs__len__gt=0).exists():
        return set()
    wanted = set()
    for speaker, *wordings in units.values_list("speaker", "text", "original_text").iterator(2000):
        for text in filter(None, wordings):
            pairs = word_pairs(without_label(text, speaker)) or word_pairs(text)
            wanted.add(",".join(map(str, pairs[:PAIRS])))
    values = {"bank": bank.pk, "wanted": sorted(wanted - {""})}
    return {row.id for row in sql.run(sql.load(__file__, "items_quoting"), values)}
