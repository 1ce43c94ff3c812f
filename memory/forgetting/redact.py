"""Cuts passages out of the documents that hold them. The caller holds the bank's lock."""

from bisect import bisect_left
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from memory.db.sql import among
from memory.language.names import is_named, name_key
from memory.language.terms import fold
from memory.models import Chunk, DocumentItem, Erasure, LlmRequestSource, MemoryUnit, UnitEntity
from memory.reading import first_release
from memory.reading.chunking import digest, join
from memory.reading.content import read_content
from memory.reading.passages import Passage
from memory.reading.rewriting import without, written
from memory.units.documents import recount
from memory.units.reindexing import drop_mentions


def erase_passages(document: int, digests: Collection[str]) -> None:
    """Cuts out every passage that has one of these digests. A write that is still queued stays whole.

    The document's hidden text goes too, since reasoning or a tool's output may repeat the words in any form.
    """
    for item in DocumentItem.objects.filter(document=document, operation=None).iterator(20):
        stored = stored_passages(item)
        if item.hidden_pairs is not None or indexes_of(digests, stored):
            passages, is_plain = as_written(item, stored)
            redact_item(item, without(passages, indexes_of(digests, passages)), is_plain)
    for chunk in Chunk.objects.filter(document=document).order_by("position").iterator(200):
        cut_from(chunk, digests)


def drop_hidden_text(items: Iterable[int]) -> None:
    """Writes these items again from their passages alone."""
    for item in DocumentItem.objects.filter(pk__in=among(items)).iterator(20):
        redact_item(item, *as_written(item, stored_passages(item)))
        recount(item.document_id)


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


def indexes_of(digests: Collection[str], passages: list[Passage]) -> set[int]:
    return {index for index, passage in enumerate(passages) if digest(passage.text) in digests}


def cut_from(chunk: Chunk, digests: Collection[str]) -> None:
    """Takes the passages out of a chunk, closes the gaps, and leaves an erasure in the place of each."""
    passages = chunk.read_passages()
    if not (indexes := indexes_of(digests, passages)):
        return
    gone, end = sorted(chunk.first_passage + index for index in indexes), chunk.first_passage + len(passages)
    erasures = Erasure.objects.filter(document=chunk.document_id)
    close_gaps(erasures.filter(position__range=(gone[0], end)), gone)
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
    close_gaps(chunk.units.filter(position__gt=gone[0]), gone)
    piece = join(without(passages, indexes))
    chunk.text, chunk.spans = piece.text, Chunk.write_spans(list(piece.spans))
    chunk.content_hash, chunk.opening = piece.fingerprint.sha256, piece.fingerprint.opening
    chunk.save(update_fields=["text", "spans", "content_hash", "opening"])


def close_gaps(rows: QuerySet, gone: list[int]) -> None:
    for row in rows:
        row.position -= bisect_left(gone, row.position)
        row.save(update_fields=["position"])


def redact_item(item: DocumentItem, kept: list[Passage], is_plain: bool) -> None:
    """Stores an item with only these passages, and without the caller's entities that only the rest named."""
    before, item.content, item.hidden_pairs = fold(item.content), written(kept, is_plain), None
    after = fold(item.content)
    unnamed = [e for e in item.entities if is_named(e["text"], before) and not is_named(e["text"], after)]
    item.entities = [entity for entity in item.entities if entity not in unnamed]
    item.save(update_fields=["content", "entities", "hidden_pairs"])
    drop_given_names(MemoryUnit.objects.filter(chunk__item=item), [entity["text"] for entity in unnamed])


def drop_given_names(units: QuerySet[MemoryUnit], names: Iterable[str]) -> None:
    """Takes entities that a caller gave off those of these memories whose own text does not name them."""
    mentions = UnitEntity.objects.filter(unit__in=units, key__in=list(map(name_key, names)))
    rows = mentions.values_list("pk", "name", "unit__text")
    drop_mentions(
        UnitEntity.objects.filter(pk__in=[pk for pk, name, text in rows if not is_named(name, fold(text))])
    )
