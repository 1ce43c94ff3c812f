"""Matches a document's new text with its old chunks, so that only what changed is stored and read again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date

from memory.models import (
    Bank,
    Chunk,
    DocumentItem,
    Extraction,
    Operation,
)
from memory.models.operations import ACTIVE
from memory.reading.chunking import PassageSpan, Piece
from memory.units.derived import wants_facts


@dataclass(frozen=True)
class Layout:
    added: list[Chunk] = field(default_factory=list)
    dropped: list[Chunk] = field(default_factory=list)
    kept: list[Chunk] = field(default_factory=list)
    shifts: list[int] = field(default_factory=list)  # how far each kept chunk's passages move
    changed_items: dict[Chunk, DocumentItem] = field(default_factory=dict)  # the old item, where it differs


def lay_out(
    bank: Bank,
    pieces_by_item: Sequence[tuple[DocumentItem, list[Piece]]],
    old: list[Chunk],
    position: int,
    first_passage: int,
) -> Layout:
    """Gives each piece a chunk: an old one that has its text, or else a new one. Nothing is saved."""
    reusable: dict[str, list[Chunk]] = defaultdict(list)
    for earlier in old:
        reusable[earlier.content_hash].append(earlier)
    layout, goes_on = Layout(), is_continued(pieces_by_item, old)
    for item, pieces in pieces_by_item:
        for piece in pieces:
            if chunk := take(reusable[piece.fingerprint.sha256], piece):
                if given_by(chunk.item) != given_by(item):
                    layout.changed_items[chunk] = chunk.item
                layout.shifts.append(first_passage - chunk.first_passage)
                layout.kept.append(keep_chunk(bank, chunk, item, piece, goes_on or not item.timestamp_given))
            else:
                chunk = new_chunk(bank, item, piece)
                layout.added.append(chunk)
            chunk.position, chunk.first_passage = position, first_passage
            position, first_passage = position + 1, first_passage + len(piece.spans)
    layout.dropped.extend(chunk for chunks in reusable.values() for chunk in chunks)
    return layout


def is_continued(pieces_by_item: Sequence[tuple[DocumentItem, list[Piece]]], old: list[Chunk]) -> bool:
    """Returns whether this is the old conversation with later turns, or its last retain sent once more.

    The item's timestamp is then that of the newest turns, and the others were said when they were.
    """
    if len(pieces_by_item) != 1 or not old:
        return False
    [(item, pieces)], last = pieces_by_item, old[0].item
    if not (item.timestamp and last.timestamp and pieces and pieces[-1].spans[-1].speaker):
        return False
    hashes, had = [piece.fingerprint.sha256 for piece in pieces], [one.content_hash for one in reversed(old)]
    if hashes == had:
        return (item.timestamp, item.utc_offset) == (last.timestamp, last.utc_offset)
    return hashes[: len(had)] == had and item.timestamp >= last.timestamp


def scopes_of(item: DocumentItem) -> tuple[object, ...]:
    return set(item.tags), item.observation_scopes


def given_by(item: DocumentItem) -> tuple[object, ...]:
    """Returns what an item gives, beside its text, to whatever is derived from it."""
    return scopes_of(item), item.context, item.entities, item.title


def take(candidates: list[Chunk], piece: Piece) -> Chunk | None:
    """Removes and returns the first old chunk with this text, unless it now falls into other passages."""
    if not candidates:
        return None
    old, new = (
        [(span.start, span.end, span.label, span.speaker, span.heading) for span in spans]
        for spans in (candidates[-1].read_spans(), piece.spans)
    )
    return candidates.pop() if old == new else None


def new_chunk(bank: Bank, item: DocumentItem, piece: Piece) -> Chunk:
    chunk = Chunk(
        bank_id=bank.pk,
        document_id=item.document_id,
        item=item,
        text=piece.text,
        content_hash=piece.fingerprint.sha256,
        opening=piece.fingerprint.opening,
        spans=Chunk.write_spans([timed(span, item) for span in piece.spans]),
    )
    if wants_facts(bank):
        chunk.extraction, chunk.operation_id = Extraction.PENDING, item.operation_id
    return chunk


def keep_chunk(bank: Bank, chunk: Chunk, item: DocumentItem, piece: Piece, keeps_times: bool) -> Chunk:
    """Puts an unchanged chunk under its new item.

    It goes to the LLM again only for a new day or new entities.
    """
    before = chunk.read_spans()
    after = [
        new._replace(time=old.time) if old.time and keeps_times and not new.time else timed(new, item)
        for old, new in zip(before, piece.spans, strict=True)
    ]
    spans = Chunk.write_spans(after)
    renamed = item.entities != chunk.item.entities
    if spans != chunk.spans or renamed or item.title != chunk.item.title:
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
    """Gives a span its time.

    A message's own time wins over its item's, and takes the item's offset if it has none.
    """
    time = span.time or item.local_time
    if time and not time.tzinfo:
        time = time.replace(tzinfo=item.local_time.tzinfo if item.local_time else UTC)
    return span._replace(time=time)


def days(spans: list[PassageSpan]) -> list[date | None]:
    return [span.time.date() if span.time else None for span in spans]
