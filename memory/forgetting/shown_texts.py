"""The retained texts that an LLM can be shown, and what becomes of its facts when some of them go."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import QuerySet

from memory.models import Chunk
from memory.reading.chunking import checksum, digest
from memory.reading.passages import heading_path


@dataclass(frozen=True, kw_only=True)
class ChunkTexts:
    """The texts of one chunk that the LLM can be shown, and the tags that they are under."""

    pk: int
    item: int
    tags: frozenset[str]
    context: str
    passages: dict[int, str]  # by position
    headings: dict[int, str]

    @cached_property
    def texts(self) -> dict[int, str]:
        shown = (*self.passages.values(), *map(self.headings.get, self.passages), self.context)
        return {checksum(text): text for text in shown if text}

    @property
    def sources(self) -> dict[int, str]:
        """Returns the same texts, by the keys that a borrowed word has for them."""
        return {source_key(self.tags, text): text for text in self.texts.values()}


@dataclass(frozen=True, kw_only=True)
class Outdated:
    facts: set[int] = field(default_factory=set)  # they go, and their chunks are read again
    # A curated fact that stays loses these words from its earlier wording, names, labels and reason.
    stray_words: dict[int, set[str]] = field(default_factory=dict)
    shown: dict[int, list[int] | None] = field(default_factory=dict)  # the new record of a fact that stays
    sources: dict[int, int | None] = field(default_factory=dict)  # of borrowed words, where they change

    def add(self, other: "Outdated") -> None:
        self.facts.update(other.facts)
        for fact, words in other.stray_words.items():
            self.stray_words.setdefault(fact, set()).update(words)
        self.shown.update(other.shown)
        self.sources.update(other.sources)


def source_key(tags: Iterable[str], text: str) -> int:
    return int(digest(json.dumps([sorted(set(tags)), text]))[:15], 16)


def read_texts(bank: int, document: int) -> list[ChunkTexts]:
    return list(texts_of(Chunk.objects.in_bank(bank).filter(document=document).order_by("position")))


def texts_of(chunks: QuerySet[Chunk]) -> Iterator[ChunkTexts]:
    for chunk in chunks.select_related("item").defer("item__content"):
        spans = dict(enumerate(chunk.read_spans(), chunk.first_passage))
        paths = {
            heading: heading_path(chunk.item.title, heading)
            for heading in {one.heading for one in spans.values()}
        }
        yield ChunkTexts(
            pk=chunk.pk,
            item=chunk.item_id,
            tags=frozenset(chunk.item.tags),
            context=chunk.item.context,
            passages={position: span.text_in(chunk.text) for position, span in spans.items()},
            headings={position: paths[span.heading] for position, span in spans.items()},
        )
