"""Applies staged items to their documents, keeping every chunk whose text did not change.

Whoever applies an item first applies those staged before it. So writes to a document take effect in
the order they arrived, whichever process runs them, and none waits for another.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, date

from django.db.models import Max, QuerySet

from memory.db.bulk_insert import bulk_insert
from memory.forgetting.redact import redact_items
from memory.forgetting.repair import repair_after_delete
from memory.models import (
    Bank,
    Chunk,
    Document,
    DocumentItem,
    Extraction,
    MemoryUnit,
    Operation,
    Origin,
    Status,
)
from memory.models.operations import ACTIVE
from memory.operations.job import Job
from memory.reading.chunking import Chunker, PassageSpan, Piece
from memory.retain.extraction import wants_facts
from memory.units.derived import drop_conclusions
from memory.units.documents import apply_items, follow_chunks

DOCUMENTS_PER_COMMIT = 20
ROWS_PER_STATEMENT = 500


@dataclass(frozen=True)
class Revision:
    """Worked out before the commit, and good only while the document stays at this version."""

    document: Document
    staged: list[int]
    replaces: bool
    pieces: list[tuple[DocumentItem, list[Piece]]]
    erased: set[str]


def apply_staged(job: Job) -> None:
    mine = DocumentItem.objects.filter(operation=job.operation)
    while last := dict(mine.values_list("document").annotate(Max("pk")).order_by()[:DOCUMENTS_PER_COMMIT]):
        job.give_way_if_due()
        revisions = [plan(job.bank, doc, last[doc.pk]) for doc in Document.objects.filter(pk__in=last)]
        with job.commit() as bank:
            for revision in filter(is_current, revisions):
                apply(bank, revision)


def staged_in(document: Document) -> QuerySet[DocumentItem]:
    return document.items.filter(operation__isnull=False).exclude(operation__status=Status.CANCELLED)


def plan(bank: Bank, document: Document, last_item: int) -> Revision:
    staged = dict(staged_in(document).filter(pk__lte=last_item).order_by("pk").values_list("pk", "replaces"))
    replacing = max((pk for pk, replaces in staged.items() if replaces), default=0)
    known = document.chunks.defer("text") if replacing and document.version else []
    erased = set(document.erasures.values_list("digest", flat=True))
    chunker = Chunker(bank.config.retain_chunk_size, (chunk.fingerprint for chunk in known), erased)
    items = DocumentItem.objects.filter(pk__in=staged, pk__gte=replacing).order_by("pk")
    pieces = [(item, list(chunker.chunk(item.content))) for item in items]
    return Revision(document, list(staged), bool(replacing), pieces, erased)


def is_current(revision: Revision) -> bool:
    same = staged_in(revision.document).filter(
        pk__in=revision.staged, document__version=revision.document.version
    )
    return 0 < len(revision.staged) == same.count()


def apply(bank: Bank, revision: Revision) -> None:
    document = revision.document
    reusable: dict[str, list[Chunk]] = defaultdict(list)
    position = first_passage = 0
    if revision.replaces and document.version:
        old = document.chunks.select_related("item").defer("text", "item__content").order_by("-position")
        for earlier in old:
            reusable[earlier.content_hash].append(earlier)
    elif document.version and (end := document.chunks.defer("text").order_by("position").last()):
        position, first_passage = end.position + 1, end.first_passage + len(end.spans)

    added, kept, shifts = [], [], []
    for item, pieces in revision.pieces:
        for piece in pieces:
            if chunk := take(reusable[piece.fingerprint.sha256], piece):
                shifts.append(first_passage - chunk.first_passage)
                kept.append(carry_over(bank, chunk, item, piece))
            else:
                added.append(chunk := new_chunk(bank, item, piece))
            chunk.position, chunk.first_passage = position, first_passage
            position, first_passage = position + 1, first_passage + len(piece.spans)

    bulk_insert(added)
    redact_items([item for item, _ in revision.pieces], revision.erased)
    if dropped := [chunk for chunks in reusable.values() for chunk in chunks]:
        rescue_curated(dropped, added)
    if kept:
        drop_if_retagged(kept)
        changing = ["item", "position", "first_passage", "spans", "has_passages", "extraction", "operation"]
        Chunk.objects.bulk_update(kept, changing, ROWS_PER_STATEMENT)
        follow_chunks([chunk.pk for chunk in kept], shifts)
    apply_items(document.pk, revision.staged, [item.pk for item, _ in revision.pieces], revision.replaces)
    if revision.replaces and document.version:
        repair_after_delete(bank)


def drop_if_retagged(kept: list[Chunk]) -> None:
    """Before the chunks are saved with their new items."""
    stored = Chunk.objects.filter(pk__in=[chunk.pk for chunk in kept])
    before = {
        pk: (set(tags), scopes)
        for pk, tags, scopes in stored.values_list("pk", "item__tags", "item__observation_scopes")
    }
    if retagged := [c.pk for c in kept if before[c.pk] != (set(c.item.tags), c.item.observation_scopes)]:
        drop_conclusions(MemoryUnit.objects.filter(chunk__in=retagged))


def rescue_curated(dropped: list[Chunk], added: list[Chunk]) -> None:
    """A passage that a curator decided on, and its facts, move to the new chunk that still has its text."""
    curated = MemoryUnit.objects.filter(chunk__in=dropped, origin=Origin.PASSAGE, curated_at__isnull=False)
    waiting = {passage.original_text or passage.text: passage for passage in curated}
    for chunk in added if waiting else ():
        for index, span in enumerate(chunk.read_spans()):
            if passage := waiting.pop(span.text_in(chunk.text), None):
                family = MemoryUnit.objects.filter(chunk=passage.chunk_id, position=passage.position)
                drop_conclusions(family)
                chunk.has_facts |= family.update(chunk=chunk, position=chunk.first_passage + index) > 1
                chunk.save(update_fields=["has_facts"])
                follow_chunks([chunk.pk])


def take(candidates: list[Chunk], piece: Piece) -> Chunk | None:
    """The first old chunk with this text, unless the text now falls into other passages."""
    if not candidates:
        return None
    old, new = (
        [replace(span, time=None) for span in spans] for spans in (candidates[-1].read_spans(), piece.spans)
    )
    return candidates.pop() if old == new else None


def new_chunk(bank: Bank, item: DocumentItem, piece: Piece) -> Chunk:
    chunk = Chunk(
        bank=bank,
        document_id=item.document_id,
        item_id=item.pk,
        text=piece.text,
        content_hash=piece.fingerprint.sha256,
        opening=piece.fingerprint.opening,
        spans=Chunk.write_spans([timed(span, item) for span in piece.spans]),
    )
    if wants_facts(bank):
        chunk.extraction, chunk.operation_id = Extraction.PENDING, item.operation_id
    return chunk


def carry_over(bank: Bank, chunk: Chunk, item: DocumentItem, piece: Piece) -> Chunk:
    """An unchanged chunk under its new item. It goes to the LLM again only for a new day or new entities."""
    before = chunk.read_spans()
    after = [
        old if old.time and not (new.time or item.timestamp_given) else timed(new, item)
        for old, new in zip(before, piece.spans, strict=True)
    ]
    spans = Chunk.write_spans(after)
    renamed = item.entities != chunk.item.entities
    if spans != chunk.spans or renamed:
        chunk.has_passages = False
    chunk.item, chunk.spans = item, spans
    outdated = chunk.extraction != Extraction.DONE or days(before) != days(after) or renamed
    if outdated and wants_facts(bank) and not is_in_hand(chunk):
        chunk.extraction, chunk.operation_id = Extraction.PENDING, item.operation_id
    return chunk


def is_in_hand(chunk: Chunk) -> bool:
    owner = Operation.objects.filter(pk=chunk.operation_id or 0, status__in=ACTIVE)
    return chunk.extraction == Extraction.PENDING and owner.exists()


def timed(span: PassageSpan, item: DocumentItem) -> PassageSpan:
    """A message's own time wins over its item's, and takes the item's offset if it has none."""
    time = span.time or item.local_time
    if time and not time.tzinfo:
        time = time.replace(tzinfo=item.local_time.tzinfo if item.local_time else UTC)
    return replace(span, time=time)


def days(spans: list[PassageSpan]) -> list[date | None]:
    return [span.time.date() if span.time else None for span in spans]
