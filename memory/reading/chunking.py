"""Groups passages into chunks: the pieces that an LLM reads, and that an edit keeps or redoes."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

import regex

from memory.reading.cutting.grouping import groups
from memory.reading.messages import Role
from memory.reading.passages import Markup, Passage


class PassageSpan(NamedTuple):
    """The position of a passage in its chunk's text, with what else is known of the passage."""

    start: int
    end: int
    label: str  # goes before the span, when the turn began in an earlier passage
    speaker: str
    time: datetime | None
    role: Role = "other"
    heading: str = ""
    date_order: str = ""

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

    def chunk(self, passages: Sequence[Passage]) -> Iterator[Piece]:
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
        sizes = [len(lead_of(passages, at)) + len(passage.text) for at, passage in enumerate(passages)]
        return (join(passages[group]) for group in groups(bodies, sizes, self.size))


def lead_of(passages: Sequence[Passage], at: int) -> str:
    """Returns what a chunk's text has before a passage: its gap, or its heading path where that changes."""
    passage = passages[at]
    if passage.heading and (not at or passage.heading != passages[at - 1].heading):
        return f"\n\n# {passage.heading}\n\n"
    return passage.gap


def join(passages: Sequence[Passage]) -> Piece:
    text, spans = "", list[PassageSpan]()
    for at, passage in enumerate(passages):
        inside_turn = passage.continues and bool(spans)
        text += lead_of(passages, at) if spans else lead_of(passages, at).lstrip()
        start = len(text)
        text += passage.body if inside_turn else passage.text
        label = passage.label if inside_turn else ""
        facts = (passage.speaker, passage.time, passage.role, passage.heading, passage.date_order)
        spans.append(PassageSpan(start, len(text), label, *facts))
    return Piece(text, tuple(spans), Fingerprint(checksum(passages[0].text), len(spans), digest(text)))


def passages_of_chunk(text: str, spans: Sequence[PassageSpan]) -> list[Passage]:
    """Rebuilds a chunk's passages from its text and spans. It is the inverse of `join`."""
    passages, end = [], 0
    for span in spans:
        lead, body = text[end : span.start], text[span.start : span.end]
        label = span.label or label_in(body, span.speaker)
        passages.append(
            Passage(
                body=body if span.label else body[len(label) :],
                label=label,
                speaker=span.speaker,
                time=span.time,
                gap="\n\n" if lead.strip() else lead or "\n",
                continues=bool(span.label) or bool(end and not span.speaker and "\n" not in lead),
                role=span.role,
                heading=span.heading,
                markup=(Markup(lead.lstrip(), span.heading),) if lead.strip() else (),
                date_order=span.date_order,
            )
        )
        end = span.end
    return passages


@lru_cache(1024)
def label_pattern(speaker: str) -> regex.Pattern[str]:
    return regex.compile(rf".{{0,50}}?{regex.escape(speaker)}[* ]*[:：](?:\*\*)?[ \t]*\n?")


def label_in(text: str, speaker: str) -> str:
    found = speaker and label_pattern(speaker).match(text)
    return found[0] if found else ""


def without_label(text: str, speaker: str) -> str:
    return text.removeprefix(label_in(text, speaker))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())
