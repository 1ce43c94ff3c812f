"""Cuts passages out of the documents that hold them. The caller holds the bank's lock."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from memory.db import prepared
from memory.db.bulk_insert import bulk_update
from memory.db.sql import among
from memory.language.names import is_named, name_key
from memory.language.terms import fold
from memory.models import Chunk, DocumentItem, Erasure, LlmRequestSource, MemoryUnit, UnitEntity
from memory.reading import first_release
from memory.reading.chunking import digest, join
from memory.reading.content import read_content
from memory.reading.passages import Passage
from memory.reading.rewriting import without, without_turns, written
from memory.units.documents import recount
from memory.units.reindexing import drop_mentions

REWRITE_ITEM = """
UPDATE document_items SET content = %(content)s, entities = %(entities)s, hidden_pairs = NULL
WHERE same_bank(bank_id, %(bank)s) AND id = %(item)s
"""
MAX_SEARCHED = 20  # texts; for more, every chunk is read


def erase_passages(bank: int, document: int, texts: Collection[str]) -> None:
    """Cuts out every passage that has one of these texts. A write that is still queued stays whole.

    The document's hidden text goes too, since reasoning or a tool's output may repeat the words in any form.
    """
    chunks, nearby = list(chunks_with(bank, document, texts)), defaultdict[int, list[Passage]](list)
    for chunk in chunks:
        if indexes_of(texts, passages := chunk.read_passages()):
            nearby[chunk.item_id] += passages
    items = DocumentItem.objects.in_bank(bank).filter(document=document, operation=None)
    for item in items.filter(Q(pk__in=among(nearby)) | Q(hidden_pairs__isnull=False)).iterator(20):
        rest = without_turns(item.content, nearby[item.pk], texts) if item.hidden_pairs is None else None
        if rest is None:
            passages, is_plain = as_written(item, stored_passages(item))
            rest = written(without(passages, indexes_of(texts, passages)), is_plain)
        redact_item(item, rest)
    for chunk in chunks:
        cut_from(chunk, texts)


def chunks_with(bank: int, document: int, texts: Collection[str]) -> QuerySet[Chunk]:
    """Returns, in order, the chunks that may have a passage with one of these texts."""
    chunks = Chunk.objects.in_bank(bank).filter(document=document).order_by("position")
    if len(texts) > MAX_SEARCHED:
        return chunks
    # A chunk's text lacks the label of a passage that continues a turn, and every label ends in a colon.
    endings = (text[max(text.rfind(":"), text.rfind("：")) + 1 :].lstrip("*").lstrip() for text in texts)
    return chunks.filter(Q(*(Q(text__contains=ending) for ending in endings), Q(pk=None), _connector=Q.OR))


def drop_hidden_text(bank: int, items: Iterable[int]) -> None:
    """Writes these items again from their passages alone."""
    for item in DocumentItem.objects.in_bank(bank).filter(pk__in=among(items)).iterator(20):
        redact_item(item, written(*as_written(item, stored_passages(item))))
        recount(bank, item.document_id)


def stored_passages(item: DocumentItem) -> list[Passage]:
    return [passage for chunk in item.chunks.order_by("position") for passage in chunk.read_passages()]


def as_written(item: DocumentItem, stored: list[Passage]) -> tuple[list[Passage], bool]:
    """Returns an item's stored passages, and whether it is plain text.

    If its text still cuts into just those passages, they come from there, with the markup between them.
    """
    reading, texts = read_content(item.content, item.hints), [passage.text for passage in stored]
    if [passage.text for passage in reading.passages] == texts:
        return reading.passages, reading.is_plain
    earlier = first_release.passages_in(item.content)
    return earlier if [passage.text for passage in earlier] == texts else stored, reading.is_plain


def indexes_of(texts: Collection[str], passages: list[Passage]) -> set[int]:
    return {index for index, passage in enumerate(passages) if passage.text in texts}


def cut_from(chunk: Chunk, texts: Collection[str]) -> None:
    """Takes the passages out of a chunk, closes the gaps, and leaves an erasure in the place of each."""
    passages = chunk.read_passages()
    if not (indexes := indexes_of(texts, passages)):
        return
    gone, end = sorted(chunk.first_passage + index for index in indexes), chunk.first_passage + len(passages)
    erasures = Erasure.objects.in_bank_of(chunk).filter(document=chunk.document_id)
    close_gaps(chunk.bank_id, erasures.filter(position__range=(gone[0], end)), gone)
    erasures.bulk_create(
        Erasure(
            bank_id=chunk.bank_id,
            document_id=chunk.document_id,
            digest=digest(passages[position - chunk.first_passage].text),
            position=position - gone_before,
        )
        for gone_before, position in enumerate(gone)
    )
    if len(gone) == len(passages):
        chunk.delete()
        return
    LlmRequestSource.objects.filter(chunk=chunk).delete()
    chunk.units.filter(position__in=gone).delete()
    close_gaps(chunk.bank_id, chunk.units.filter(position__gt=gone[0]), gone)
    rewrite_chunk(chunk, without(passages, indexes))


def rewrite_chunk(chunk: Chunk, passages: list[Passage]) -> None:
    piece = join(passages)
    chunk.text, chunk.spans = piece.text, Chunk.write_spans(list(piece.spans))
    chunk.content_hash, chunk.opening = piece.fingerprint.sha256, piece.fingerprint.opening
    chunk.save(update_fields=["text", "spans", "content_hash", "opening"])


def close_gaps(bank: int, rows: QuerySet, gone: list[int]) -> None:
    places = rows.values_list("pk", "position")
    moved = [rows.model(pk=key, position=place - bisect_left(gone, place)) for key, place in places]
    bulk_update(bank, moved, ["position"])


def redact_item(item: DocumentItem, content: str) -> None:
    """Stores an item with this content, and without the caller's entities that only the rest named."""
    before, after = (fold(text) if item.entities else "" for text in (item.content, content))
    unnamed = [e for e in item.entities if is_named(e["text"], before) and not is_named(e["text"], after)]
    item.content, item.hidden_pairs = content, None
    item.entities = [entity for entity in item.entities if entity not in unnamed]
    values = {
        "bank": item.bank_id,
        "item": item.pk,
        "content": content,
        "entities": json.dumps(item.entities),
    }
    prepared.run(REWRITE_ITEM, values, keep_plan=False)  # bound, since a long text is slow to quote and parse
    if not content:  # what described the text may say as much as the text did
        DocumentItem.objects.just(item).update(context="", title="", metadata={}, entities=[])
    attached = item.attachments.defer("data")
    if gone := [one.pk for one in attached if one.placeholder not in content]:
        attached.filter(pk__in=gone).delete()
    if unnamed:
        drop_given_names(MemoryUnit.objects.filter(chunk__item=item), [entity["text"] for entity in unnamed])


def drop_given_names(units: QuerySet[MemoryUnit], names: Iterable[str]) -> None:
    """Takes entities that a caller gave off those of these memories whose own text does not name them."""
    mentions = UnitEntity.objects.filter(unit__in=units, key__in=list(map(name_key, names)))
    rows = mentions.values_list("pk", "name", "unit__text")
    drop_mentions(
        UnitEntity.objects.in_bank_of(units).filter(
            pk__in=[pk for pk, name, text in rows if not is_named(name, fold(text))]
        )
    )
