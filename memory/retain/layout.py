"""Matches a document's new text with its old chunks, so that only what changed is stored and read again."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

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
    layout, goes_on, new_pieces = Layout(), is_continued(pieces_by_item, old), []
    for item, pieces in pieces_by_item:
        keeps_times = goes_on or not item.timestamp_given
        for piece in pieces:
            if chunk := take(reusable[piece.fingerprint.sha256], piece):
                if given_by(chunk.item) != given_by(item):
                    layout.changed_items[chunk] = chunk.item
                layout.shifts.append(first_passage - chunk.first_passage)
                layout.kept.append(keep_chunk(bank, chunk, item, piece, keeps_times))
            else:
                chunk = new_chunk(bank, item, piece)
                layout.added.append(chunk)
                new_pieces += [(chunk, piece)] if keeps_times else []
            chunk.position, chunk.first_passage = position, first_passage
            position, first_passage = position + 1, first_passage + len(piece.spans)
    layout.dropped.extend(chunk for chunks in reusable.values() for chunk in chunks)
    if layout.dropped and new_pieces:
        keep_times_of_unchanged(new_pieces, layout.dropped)
    return layout


def keep_times_of_unchanged(added: Sequence[tuple[Chunk, Piece]], dropped: Sequence[Chunk]) -> None:
    """Gives its old time to each passage that is in a new chunk only because one beside it changed."""
    times: dict[str, deque[datetime]] = defaultdict(deque)
    for old in (
        Chunk.objects.in_bank_of(dropped).filter(pk__in=[chunk.pk for chunk in dropped]).order_by("position")
    ):
        for span in old.read_spans():
            times[span.text_in(old.text)] += [span.time] if span.time else []
    for chunk, piece in added:
        spans = []
        for span in piece.spans:
            had = times[span.text_in(piece.text)]
            earlier = had.popleft() if had else None
            spans.append(timed(span._replace(time=span.time or earlier), chunk.item))
        chunk.spans = Chunk.write_spans(spans)


def is_continued(pieces_by_item: Sequence[tuple[DocumentItem, list[Piece]]], old: list[Chunk]) -> bool:
    """Returns whether this is the old conversation, with later or edited turns or sent once more.

    The item's timestamp is then that of the newest turns, and the others were said when they were.
    """
    if len(pieces_by_item) != 1 or not old:
        return False
    [(item, pieces)], last = pieces_by_item, old[0].item
    if not (item.timestamp and last.timestamp and pieces and pieces[-1].spans[-1].speaker):
        return False
    if item.timestamp < last.timestamp or pieces[0].fingerprint.opening != old[-1].opening:
        return False
    if [piece.fingerprint.sha256 for piece in pieces] != [one.content_hash for one in reversed(old)]:
        return True
    # The same text with a later timestamp corrects its date, unless its turns came at several times.
    has_grown = len({span.time for chunk in old for span in chunk.read_spans()}) > 1
    return has_grown or (item.timestamp, item.utc_offset) == (last.timestamp, last.utc_offset)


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
    if wants_facts(bank, item.strategy):
        chunk.extraction, chunk.operation_id = Extraction.PENDING, item.operation_id
    return chunk


def keep_chunk(bank: Bank, chunk: Chunk, item: DocumentItem, piece: Piece, keeps_times: bool) -> Chunk:
    """Puts an unchanged chunk under its new item.

    It goes to the LLM again only for a new day, new entities or another strategy.
    """
    before = chunk.read_spans()
    after = [
        new._replace(time=old.time) if old.time and keeps_times and not new.time else timed(new, item)
        for old, new in zip(before, piece.spans, strict=True)
    ]
    spans = Chunk.write_spans(after)
    renamed = item.entities != chunk.item.entities
    is_read_otherwise = renamed or item.strategy != chunk.item.strategy
    if spans != chunk.spans or renamed or item.title != chunk.item.title:
        chunk.has_passages = False
    chunk.item, chunk.spans = item, spans
    outdated = chunk.extraction != Extraction.DONE or days(before) != days(after) or is_read_otherwise
    if outdated and wants_facts(bank, item.strategy) and not is_in_hand(chunk):
        chunk.extraction, chunk.operation_id = Extraction.PENDING, item.operation_id
    return chunk


def is_in_hand(chunk: Chunk) -> bool:
    owner = Operation.objects.in_bank_of(chunk).filter(pk=chunk.operation_id or 0, status__in=ACTIVE)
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
