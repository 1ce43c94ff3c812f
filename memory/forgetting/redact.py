"""Takes passages out of the documents that hold them. The caller holds the bank's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from memory.language.names import is_named
from memory.language.terms import fold, terms
from memory.models import (
    FACTS,
    Chunk,
    Document,
    DocumentItem,
    Erasure,
    LlmRequestSource,
    MemoryUnit,
)
from memory.reading.chunking import digest, join, passages_of_chunk, redacted, without
from memory.units.documents import recount


def erase_passages(passages: Iterable[MemoryUnit]) -> None:
    """Wherever its document has the same words again, they go too."""
    digests = defaultdict(set)
    for passage in passages:
        digests[passage.document_id].add(digest(passage.original_text or passage.text))
    for document in Document.objects.filter(pk__in=list(filter(None, digests))):
        erased = digests[document.pk]
        Erasure.objects.bulk_create(
            Erasure(bank_id=document.bank_id, document=document, digest=d) for d in erased
        )
        just_before: set[str] = set()
        for chunk in document.chunks.order_by("position").iterator(200):
            lost = cut_from(chunk, erased)
            if chunk.pk and (lost or just_before):  # one that was deleted has no key
                drop_borrowers(chunk, lost | just_before)
            just_before = lost
        redact_items(document.items.all(), erased)
        recount(document.pk)


def cut_from(chunk: Chunk, erased: Collection[str]) -> set[str]:
    """Returns the terms of what was cut."""
    passages = passages_of_chunk(chunk.text, chunk.read_spans())
    gone = [chunk.first_passage + n for n, passage in enumerate(passages) if digest(passage.text) in erased]
    if len(gone) == len(passages):
        chunk.delete()
    elif gone:
        LlmRequestSource.objects.filter(chunk=chunk).delete()
        chunk.units.filter(position__in=gone).delete()
        for unit in chunk.units.filter(position__gt=gone[0]):
            unit.position -= sum(position < unit.position for position in gone)
            unit.save(update_fields=["position"])
        piece = join(without(passages, erased))
        chunk.text, chunk.spans = piece.text, Chunk.write_spans(list(piece.spans))
        chunk.content_hash, chunk.opening = piece.fingerprint.sha256, piece.fingerprint.opening
        chunk.has_facts = chunk.units.filter(origin__in=FACTS).exists()
        chunk.save()
    return {term for passage in passages if digest(passage.text) in erased for term in terms(passage.text)}


def drop_borrowers(chunk: Chunk, lost: set[str]) -> None:
    """The LLM read this chunk and the end of the one before, so a fact can hold what it does not cite."""
    lost = lost.difference(terms(chunk.text))
    facts = chunk.units.filter(origin__in=FACTS)
    texts = facts.values_list("pk", "text", "original_text")
    facts.filter(pk__in=[pk for pk, *said in texts if lost.intersection(terms(" ".join(said)))]).delete()
    Chunk.objects.filter(pk=chunk.pk).update(has_facts=facts.exists())


def redact_items(items: Iterable[DocumentItem], erased: Collection[str]) -> None:
    """The caller's entities that only the erased words named go too."""
    for item in items if erased else ():
        if (content := redacted(item.content, erased)) != item.content:
            before, after = fold(item.content), fold(content)
            item.entities = [
                e for e in item.entities if is_named(e["text"], after) or not is_named(e["text"], before)
            ]
            item.content = content
            item.save(update_fields=["content", "entities"])
