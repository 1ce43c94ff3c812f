"""Writes units with their search terms, entities and temporal links. The caller holds the bank's lock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Q
from django.utils import timezone

from memory.db import sql
from memory.db.bulk_insert import bulk_insert, bulk_update
from memory.language.dates import read_mentions
from memory.language.sentences import questions
from memory.language.terms import characters, fingerprint, readable_month, speaker_term, tsvector
from memory.language.times import YEARS, offset_of
from memory.language.tokenisers import index_terms
from memory.language.tokens import count_tokens
from memory.models import (
    Bank,
    Chunk,
    Embedding,
    FactType,
    LinkType,
    MemoryLink,
    MemoryUnit,
    NextEmbedding,
    Origin,
)
from memory.reading.chunking import without_label
from memory.reading.messages import role_of
from memory.understanding.traits import Trait, traits_by_syntax, traits_of_fact
from memory.units.entities import Name, set_mentions

KNOWN_TERMS = "SELECT term FROM terms WHERE bank_id = %(bank)s AND term = ANY(%(terms)s::text[])"
FROM_A_DRAFT = (
    *("text", "speaker", "role", "heading", "fingerprint", "token_count", "asking", "traits"),
    *("mentioned_at", "occurred_start", "occurred_end", "utc_offset"),
    *("search_vector", "term_count", "updated_at", "reading_version", "sentences", "matters", "changes"),
    "labels",
)


@dataclass(frozen=True, kw_only=True)
class Draft:
    text: str
    index: int = 0  # of the passage, in its chunk, that it is or that it came from
    origin: Origin = Origin.PASSAGE
    fact_type: FactType = FactType.WORLD
    speaker: str = ""
    role: str = ""  # by default, the one that the speaker's name implies
    heading: str = ""
    mentioned_at: datetime | None = None
    occurred: tuple[datetime, datetime] | None = None
    names: tuple[Name, ...] = ()
    label_tags: tuple[str, ...] = ()
    novelty: int | None = None  # a fact has its source's
    shown_to_llm: tuple[int, ...] | None = None
    matter: str = ""
    in_profile: bool = False
    labels: int = 0  # a fact has those of its sentence
    only_rewords: bool = False
    is_of_a_document: bool = False  # a long text with no speaker

    @cached_property
    def terms(self) -> list[str]:
        return index_terms(self.text)

    @property
    def traits(self) -> int:
        own = traits_by_syntax(without_label(self.text, self.speaker))
        return int(own | traits_of_fact(self.matter, self.in_profile) | Trait.REWORDS * self.only_rewords)


def first_date(text: str, said_at: datetime | None) -> tuple[datetime, datetime] | None:
    """Returns the first period in which the text says that something happened."""
    windows = read_mentions(text, said_at) if said_at else []
    return next(((w.start, w.end) for w in windows if w.start.year in YEARS and w.end.year in YEARS), None)


def add_units(bank: Bank, drafts: Sequence[tuple[Chunk, Draft]]) -> list[MemoryUnit]:
    units = [place_in_chunk(MemoryUnit(bank=bank), chunk, draft) for chunk, draft in drafts]
    return insert_units(bank, units, [draft for _, draft in drafts])


def insert_units(bank: Bank, units: list[MemoryUnit], drafts: Sequence[Draft]) -> list[MemoryUnit]:
    """Inserts memories, each of which `apply_draft` has filled in, with their entities and links."""
    if not units:
        return []
    for unit, novelty in zip(units, novelties(bank, drafts), strict=True):
        unit.novelty = novelty
    bulk_insert(units)
    bulk_insert([Embedding(bank_id=bank.pk, unit_id=unit.pk) for unit in units])
    set_mentions(bank, {unit.pk: draft.names for unit, draft in zip(units, drafts, strict=True)})
    MemoryLink.objects.link_in_time(bank.pk, [unit.pk for unit in units])
    return units


def rewrite_units(bank: Bank, changes: Sequence[tuple[MemoryUnit, Chunk, Draft]]) -> None:
    """Gives stored memories what their drafts now say. A new text or heading waits for a new vector."""
    drop_vectors(
        bank.pk,
        [unit.pk for unit, _, draft in changes if (unit.text, unit.heading) != (draft.text, draft.heading)],
    )
    units = [place_in_chunk(unit, chunk, draft) for unit, chunk, draft in changes]
    for unit in units:
        unit.matters = None  # they are made again with its reading
    bulk_update(bank.pk, units, FROM_A_DRAFT)
    set_mentions(bank, {unit.pk: draft.names for unit, _, draft in changes}, replacing=True)
    relink_in_time(bank.pk, [unit.pk for unit in units])


def relink_in_time(bank: int, units: Sequence[int]) -> None:
    """Makes these memories' temporal links again, after their times have changed."""
    temporal = MemoryLink.objects.in_bank(bank).filter(link_type=LinkType.TEMPORAL)
    temporal.filter(from_unit__in=units).delete()
    temporal.filter(to_unit__in=units).delete()
    MemoryLink.objects.link_in_time(bank, units)


def save_unit(unit: MemoryUnit, draft: Draft) -> None:
    """Saves a unit with a new text or new times. A new text waits for a new vector."""
    is_new, changed = unit.pk is None, unit.text != draft.text
    apply_draft(unit, draft).save()
    if is_new:
        Embedding.objects.create(bank_id=unit.bank_id, unit=unit)
    elif changed:
        drop_vectors(unit.bank_id, [unit.pk])


def drop_vectors(bank: int, units: Sequence[int]) -> None:
    """Leaves these memories to wait for new vectors, and for the semantic links that come with them."""
    if units:
        Embedding.objects.in_bank(bank).filter(unit__in=units).update(vector=None)
        NextEmbedding.objects.in_bank(bank).filter(unit__in=units).delete()
        semantic = MemoryLink.objects.in_bank(bank).filter(link_type=LinkType.SEMANTIC)
        semantic.filter(Q(from_unit__in=units) | Q(to_unit__in=units)).delete()


def place_in_chunk(unit: MemoryUnit, chunk: Chunk, draft: Draft) -> MemoryUnit:
    unit.document_id, unit.chunk_id = chunk.document_id, chunk.pk
    unit.position = chunk.first_passage + draft.index
    unit.context, unit.metadata = chunk.item.context, chunk.item.metadata
    unit.label_tags, unit.matter, unit.in_profile = list(draft.label_tags), draft.matter, draft.in_profile
    unit.shown_to_llm = None if draft.shown_to_llm is None else list(draft.shown_to_llm)
    unit.tags = list(dict.fromkeys([*chunk.item.tags, *draft.label_tags]))
    return apply_draft(unit, draft)


def apply_draft(unit: MemoryUnit, draft: Draft) -> MemoryUnit:
    """Sets the unit's text and times, and all that is worked out from them."""
    is_reworded = unit.text != draft.text
    unit.text, unit.speaker, unit.fingerprint = draft.text, draft.speaker, fingerprint(draft.text)
    unit.role, unit.heading = draft.role or role_of(draft.speaker), draft.heading
    unit.origin, unit.fact_type = draft.origin, draft.fact_type
    unit.mentioned_at, unit.utc_offset = draft.mentioned_at, offset_of(draft.mentioned_at)
    unit.occurred_start, unit.occurred_end = draft.occurred or (None, None)
    unit.search_vector, unit.term_count = tsvector(search_terms(draft)), len(draft.terms)
    unit.token_count = count_tokens(draft.text)
    is_said = unit.role in ("user", "other") and bool(
        draft.speaker or not (draft.heading or draft.is_of_a_document)
    )
    unit.reading_version = 0 if is_said and draft.origin == Origin.PASSAGE else None
    if is_reworded or unit.reading_version is None or unit.sentences is None:
        unit.sentences = unit.matters = unit.changes = None
        unit.labels = draft.labels
        unit.traits = int(draft.traits | traits_of_fact(unit.matter, unit.in_profile is True))
    unit.asking = sum(map(len, questions(draft.text))) / len(draft.text)
    unit.updated_at = timezone.now()
    return unit


def search_terms(draft: Draft) -> list[str]:
    """Returns the text's terms, and those of its heading, entities and months that it does not spell out."""
    times = filter(None, [draft.mentioned_at, draft.occurred and draft.occurred[0]])
    signals = index_terms(" ".join([*(name.text for name in draft.names), *map(readable_month, times)]))
    heading = index_terms(draft.heading) if draft.heading else []
    extra = {
        *signals,
        *heading,
        *characters([*draft.terms, *heading]),
        *([speaker_term(draft.speaker)] if draft.speaker else []),
    }
    return draft.terms + sorted(extra.difference(draft.terms))


def novelties(bank: Bank, drafts: Sequence[Draft]) -> Iterator[int]:
    every = {term for draft in drafts if draft.novelty is None for term in draft.terms}
    known = sql.run(KNOWN_TERMS, {"bank": bank.pk, "terms": list(every)}) if every else []
    unseen = every.difference(row.term for row in known)
    for draft in drafts:
        yield len(unseen.intersection(draft.terms)) if draft.novelty is None else draft.novelty
        unseen.difference_update(draft.terms)
