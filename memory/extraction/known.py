"""Chooses the few earlier memories that the LLM is shown with a chunk. All have the chunk's own tags."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import zip_longest

import regex
from django.db.models import F, Q, QuerySet
from django.db.models.lookups import Exact

from memory.db import sql
from memory.extraction.said import Known, Said
from memory.language.matters import means_the_user
from memory.language.names import is_named, name_key
from memory.language.terms import fold
from memory.language.times import at_offset
from memory.models import FACTS, Chunk, Entity, Extraction, MemoryUnit, Origin, UnitEntity
from memory.models.units import GIVES_NAME
from memory.understanding.sentences import LONGEST_NOTE, own_name_in
from memory.understanding.traits import Trait
from memory.units.sources import sources_of

KNOWN_TOKENS, LONGEST_KNOWN = 200, 100
NEWEST_READ = 1000  # an older memory is found only by an entity
NEAREST, LATEST, ENTITIES, PER_ENTITY = 5, 4, 6, 2
CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}+")


def with_same_tags(chunk: Chunk) -> QuerySet[MemoryUnit]:
    """Returns the memories of items with just this chunk's tags, less those that no longer hold."""
    tags = chunk.item.tags
    return MemoryUnit.objects.filter(
        Q(tags__contained_by=tags) | ~Q(label_tags=[]),
        bank=chunk.bank_id,
        tags__contains=tags,
        chunk__item__tags__contains=tags,
        chunk__item__tags__contained_by=tags,
        invalidated_at=None,
    )


def introduction_in(units: QuerySet[MemoryUnit]) -> MemoryUnit | None:
    """Returns the latest fact that gives the user's name, or else the latest passage that does."""
    facts = units.filter(matter="name", origin__in=FACTS, role__in=("user", "other"), valid_until=None)
    passages = units.filter(GIVES_NAME, origin=Origin.PASSAGE, role="user")
    return facts.order_by("pk").last() or passages.order_by("pk").last()


def known_for(chunks: Sequence[Chunk], passages: Sequence[Said]) -> list[Known]:
    """Returns the user's name, and what is nearest by entity, by meaning and in time, oldest first."""
    chunk = chunks[0]
    if not passages or not (passages[0].speaker or len(chunk.text) <= LONGEST_NOTE):
        return []  # a document explains itself
    others = with_same_tags(chunk).exclude(chunk__in=chunks)
    earlier = others.filter(stands_for_its_chunk(), said_before(chunk, passages[0]), valid_until=None)
    earlier = earlier.filter(token_count__lte=LONGEST_KNOWN).order_by("-pk")
    newest = list(earlier.values_list("pk", "mentioned_at")[:NEWEST_READ])
    routes = [by_entity(chunks, earlier), by_meaning(chunks, newest), latest(newest)] if newest else []
    introduction = introduction_in(others)
    wanted = [
        introduction.pk if introduction else None,
        *(key for row in zip_longest(*routes) for key in row),
    ]
    known = described(chunk.bank_id, [key for key in dict.fromkeys(wanted) if key])
    return [
        replace(one, own_name=name_in(introduction)) if introduction and one.pk == introduction.pk else one
        for one in known
    ]


def name_in(introduction: MemoryUnit) -> str:
    """Returns the user's name, as the model of sentences read it in the memory or in its passage."""
    sources = sources_of(MemoryUnit.objects.just(introduction)).values_list("sentences", flat=True)
    return own_name_in(introduction.sentences) or next(filter(None, map(own_name_in, sources)), "")


def stands_for_its_chunk() -> Q:
    """Matches facts, and the user's statements in a chunk whose facts have not come yet."""
    is_read = Q(chunk__extraction=Extraction.DONE)
    # A role-play or a pasted text must not pass for the user's life.
    states = Exact(F("traits").bitand(int(Trait.ONLY_ASKS | Trait.QUALIFIED)), 0)
    spoken = Q(states, origin=Origin.PASSAGE, role__in=("user", "other"), heading="", edited_at=None)
    return is_read & Q(origin__in=FACTS) | ~is_read & spoken


def said_before(chunk: Chunk, opening: Said) -> Q:
    stored_before = Q(chunk__lt=chunk.pk)
    if not opening.time:
        return stored_before
    at_no_other_time = Q(mentioned_at=opening.time) | Q(mentioned_at=None)
    return Q(mentioned_at__lt=opening.time) | at_no_other_time & stored_before


def by_entity(chunks: Sequence[Chunk], earlier: QuerySet[MemoryUnit]) -> list[int]:
    """Returns the latest on each name that the chunk has, and on whoever else has that first name."""
    chunk, text = chunks[0], "\n".join(one.text for one in chunks)
    keys = {
        *UnitEntity.objects.in_bank_of(chunk).filter(unit__chunk__in=chunks).values_list("key", flat=True)
    }
    keys.update(map(name_key, CAPITALISED.findall(text)))  # a name may open a sentence
    mentioned = Entity.objects.filter(bank=chunk.bank_id, key__in=keys).order_by("mention_count", "pk")
    found: list[int] = []
    for key in mentioned.values_list("key", flat=True)[:ENTITIES]:
        namesakes = Entity.objects.filter(Q(key=key) | Q(key__startswith=f"{key} "), bank=chunk.bank_id)
        for entity in namesakes.order_by("-mention_count", "pk")[: PER_ENTITY + 1]:
            found += earlier.filter(mentions__entity=entity).values_list("pk", flat=True)[:PER_ENTITY]
    return found


def by_meaning(chunks: Sequence[Chunk], newest: Sequence[tuple[int, object]]) -> list[int]:
    passages = MemoryUnit.objects.in_bank_of(chunks[0]).filter(chunk__in=chunks, origin=Origin.PASSAGE)
    own = passages.filter(role__in=("user", "other")).values_list("pk", flat=True)
    values = {
        "bank": chunks[0].bank_id,
        "passages": list(own),
        "units": [key for key, _ in newest],
        "limit": NEAREST,
    }
    return [row.unit_id for row in sql.run(sql.load(__file__, "nearest_known"), values)]


def latest(newest: Sequence[tuple[int, datetime | None]]) -> list[int]:
    by_time = sorted(newest, key=lambda one: -one[1].timestamp() if one[1] else 0)
    return [key for key, _ in by_time[:LATEST]]


def described(bank: int, keys: Sequence[int]) -> list[Known]:
    if not keys:
        return []
    units, chosen, room = MemoryUnit.objects.in_bank(bank).in_bulk(keys), [], KNOWN_TOKENS
    for unit in (units[key] for key in keys if key in units):
        if unit.token_count <= room:
            chosen.append(unit)
            room -= unit.token_count
    people = UnitEntity.objects.filter(unit__in=chosen, entity__kind="person").order_by("name")
    names = [(key, name) for key, name in people.values_list("unit", "name") if not means_the_user(name)]
    return [
        Known(
            unit.pk,
            unit.text,
            at_offset(unit.mentioned_at, unit.utc_offset),
            tuple(name for key, name in names if key == unit.pk and not is_named(name, fold(unit.text))),
        )
        for unit in sorted(chosen, key=lambda unit: (unit.mentioned_at or unit.created_at, unit.pk))
    ]
