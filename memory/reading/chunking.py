"""Groups passages into chunks: the pieces that an LLM reads, and that an edit keeps or redoes."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memory.reading.messages import json_turns
from memory.reading.passages import Passage, groups, split_turn
from memory.reading.turns import Turn, transcript_turns


@dataclass(frozen=True, slots=True)
class PassageSpan:
    """The position of a passage in its chunk's text, with its speaker and time."""

    start: int
    end: int
    label: str  # goes before the span, when the turn began in an earlier passage
    speaker: str
    time: datetime | None

    def text_in(self, chunk_text: str) -> str:
        return self.label + chunk_text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """The checksums and passage count by which a chunk is found again in an edited text."""

    opening: int  # a checksum of its first passage
    passages: int
    sha256: str


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    spans: tuple[PassageSpan, ...]
    fingerprint: Fingerprint


class Chunker:
    """Cuts at ends chosen by content, but keeps whole any known chunk that the text still holds."""

    def __init__(self, size: int, known: Iterable[Fingerprint] = ()) -> None:
        self.size = size
        self.known = set(known)
        self.lengths: dict[int, set[int]] = defaultdict(set)
        for fingerprint in self.known:
            self.lengths[fingerprint.opening].add(fingerprint.passages)

    def chunk(self, content: str, left_out: Collection[int] = ()) -> Iterator[Piece]:
        passages = without(passages_in(content), left_out)
        unplaced = at = 0
        while at < len(passages):
            if kept := self.known_at(passages, at):
                yield from self.cut(passages[unplaced:at])
                yield kept
                unplaced = at = at + len(kept.spans)
            else:
                at += 1
        yield from self.cut(passages[unplaced:])

    def known_at(self, passages: Sequence[Passage], at: int) -> Piece | None:
        for length in sorted(self.lengths.get(checksum(passages[at].text), ()), reverse=True):
            if (piece := join(passages[at : at + length])).fingerprint in self.known:
                return piece
        return None

    def cut(self, passages: Sequence[Passage]) -> Iterator[Piece]:
        bodies = [passage.body for passage in passages]
        sizes = [len(passage.gap) + len(passage.text) for passage in passages]
        return (join(passages[group]) for group in groups(bodies, sizes, self.size))


def read_turns(content: str) -> list[Turn]:
    text = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").strip()
    return json_turns(text) or list(transcript_turns(text))


def passages_in(content: str) -> list[Passage]:
    return [passage for turn in read_turns(content) for passage in split_turn(turn)]


def passages_of_chunk(text: str, spans: Sequence[PassageSpan]) -> list[Passage]:
    """Rebuilds a chunk's passages from its text and spans. It is the inverse of `join`."""
    return [
        Passage(
            text[span.start : span.end],
            span.label,
            span.speaker,
            span.time,
            text[end : span.start] if end else "\n",
            bool(span.label),
        )
        for span, end in zip(spans, [0, *(span.end for span in spans)], strict=False)
    ]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def without(passages: list[Passage], left_out: Collection[int]) -> list[Passage]:
    """Returns the passages except those at the `left_out` indexes.

    A passage that follows a removed one names its speaker again.
    """
    return [
        replace(passage, continues=False, gap="\n") if index - 1 in left_out else passage
        for index, passage in enumerate(passages)
        if index not in left_out
    ]


def redacted(passages: list[Passage], left_out: Collection[int]) -> str:
    """Returns a plain transcript of the passages, except those at the `left_out` indexes."""
    kept = without(passages, left_out)
    return "".join(p.gap + (p.body if p.continues and n else p.text) for n, p in enumerate(kept)).strip()


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def join(passages: Sequence[Passage]) -> Piece:
    text, spans = "", list[PassageSpan]()
    for passage in passages:
        inside_turn = passage.continues and bool(spans)
        text += passage.gap if spans else ""
        start = len(text)
        text += passage.body if inside_turn else passage.text
        spans.append(
            PassageSpan(start, len(text), passage.label if inside_turn else "", passage.speaker, passage.time)
        )
    return Piece(text, tuple(spans), Fingerprint(checksum(passages[0].text), len(spans), digest(text)))
