"""Chooses what the LLM is shown in one call: a chunk, or several short turns of a conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memory.extraction.facts import EARLIER_TOKENS
from memory.extraction.known import known_for
from memory.extraction.said import Background, Known, Said, said_in
from memory.language.tokens import last_tokens
from memory.models import Chunk, MemoryUnit, Origin
from memory.reading.chunking import checksum
from memory.reading.passages import heading_path
from memory.understanding.sentences import Sentence, sentences_from

MOST_CHUNKS = 60  # in one call
TOGETHER = 2  # chunks' worth of a conversation
SENT_OF_A_REPLY = 150  # characters, roughly


@dataclass(frozen=True, kw_only=True)
class Showing:
    """What the LLM is shown in one call. Two are equal if they would give the same prompt."""

    chunks: Sequence[Chunk]  # whose facts are asked for
    tags: frozenset[str]
    passages: list[Said]
    context: str
    earlier: str  # the end of the chunk before, which helps with pronouns
    quoted: list[int] = field(compare=False)  # the chunks whose text is shown
    checksums: tuple[int, ...]  # of each text that is shown, whole or in part; every fact keeps them
    texts: list[str] = field(compare=False)
    known: Sequence[Known] = field(default=(), compare=False)  # only what a fact takes from them must stay

    @property
    def background(self) -> Background:
        return Background(self.context, self.earlier, self.known)

    def with_known(self) -> "Showing":
        return replace(self, known=known_for(self.chunks, self.passages))


def size_of(chunk: Chunk) -> int:
    """Returns about how many of a chunk's characters are sent."""
    spans = chunk.read_spans()
    replied = sum(span.end - span.start for span in spans if span.role == "assistant")
    return len(chunk.text) - max(
        replied - SENT_OF_A_REPLY * (1 + sum(span.role == "user" for span in spans)), 0
    )


def read_together(chunks: Sequence[Chunk], size: int) -> Iterator[Chunk]:
    """Yields the first chunk, and those that go on with its conversation, while they fit in one call."""
    first, room = chunks[0], TOGETHER * size - size_of(chunks[0])
    yield first
    for place, chunk in enumerate(chunks[1:MOST_CHUNKS], first.position + 1):
        is_next = chunk.position == place and circumstances(chunk) == circumstances(first)
        is_talk = all(span.speaker for one in (first, chunk) for span in one.read_spans())
        if (
            not (is_next and is_talk)
            or chunk.extraction_error
            or first.extraction_error
            or (room := room - size_of(chunk)) < 0
        ):
            return
        yield chunk


def circumstances(chunk: Chunk) -> tuple[object, ...]:
    item = chunk.item
    return chunk.document_id, frozenset(item.tags), item.context, item.strategy


def showing_for(chunks: Sequence[Chunk]) -> Showing:
    """Leaves out curated passages, whose facts stand as they are, and any text under other tags."""
    first, tags = chunks[0], chunks[0].item.tags
    read = readings_of(chunks)
    passages = [
        replace(said, sentences=read.get(key, ()) or ())
        for chunk in chunks
        for said in said_in(chunk.text, chunk.read_spans(), chunk.item.title, chunk.pk)
        if read.get(key := (chunk.pk, chunk.first_passage + said.index), ()) is not None
    ]
    texts, earlier, quoted = (
        [first.item.context, *(said.text for said in passages)],
        "",
        [one.pk for one in chunks],
    )
    texts += [said.heading for said in passages]
    same_tags = Chunk.objects.in_bank_of(first).filter(
        item__tags__contains=tags, item__tags__contained_by=tags
    )
    before = same_tags.filter(document=first.document_id, position=first.position - 1).first()
    if before and None not in readings_of([before]).values():
        earlier = last_tokens(before.text, EARLIER_TOKENS)
        start = len(before.text) - len(earlier)
        for span in (span for span in before.read_spans() if span.end > start):
            texts += [span.text_in(before.text), heading_path(first.item.title, span.heading)]
        quoted.append(before.pk)
    return Showing(
        chunks=list(chunks),
        tags=frozenset(tags),
        passages=passages,
        context=first.item.context,
        earlier=earlier,
        quoted=quoted,
        checksums=tuple(sorted({checksum(text) for text in texts if text})),
        texts=texts,
    )


def readings_of(chunks: Sequence[Chunk]) -> dict[tuple[int | None, int], list[Sentence] | None]:
    """Returns each passage's sentences by its chunk and position, or None if a curator has decided on it."""
    passages = MemoryUnit.objects.in_bank_of(chunks[0]).filter(chunk__in=chunks, origin=Origin.PASSAGE)
    return {
        (chunk, position): None if curated_at else sentences_from(stored)
        for chunk, position, curated_at, stored in passages.values_list(
            "chunk", "position", "curated_at", "sentences"
        )
    }
