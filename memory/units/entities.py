"""Decides which entity each name means. In doubt it keeps two: a merge is easy later, a split is not."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Max, Min, OuterRef, Subquery

from memory.db import sql
from memory.db.bulk_insert import bulk_insert
from memory.language.names import is_respelling, is_short_form, name_key
from memory.models import Bank, Entity, MemoryUnit, UnitEntity
from memory.models.managers import Alike

VAGUE_KINDS = {"", "concept", "other"}


@dataclass(frozen=True)
class Name:
    text: str
    kind: str = ""
    resolve: bool = False  # whether it may mean an entity that is spelled otherwise
    entity: int | None = None  # the one that it means, where that is settled, as after a split


def names_of(unit: MemoryUnit) -> list[Name]:
    mentions = unit.mentions.order_by("pk").values_list("name", "entity")
    return [Name(name, entity=entity) for name, entity in mentions]


def set_mentions(bank: Bank, names: Mapping[int, Sequence[Name]], replacing: bool = False) -> None:
    """Gives each unit its entities, making those that are new. The caller holds the bank's lock."""
    keyed = {unit: {name_key(name.text): name for name in reversed(found)} for unit, found in names.items()}
    every = {key: name for found in reversed(keyed.values()) for key, name in found.items()}
    known = (
        sql.run(sql.load(__file__, "known_names"), {"bank": bank.pk, "keys": list(every)}) if every else []
    )
    ids: dict[str, int] = dict(known)
    unsure = [key for key, name in every.items() if name.resolve and key not in ids]
    proposed: dict[str, list[Alike]] = defaultdict(list)
    for alike in Entity.objects.alike(bank, unsure, list(ids.values())) if unsure else ():
        proposed[alike.wanted].append(alike)

    meant = {}
    for unit, found in keyed.items():
        company = {ids[key] for key in found if key in ids}
        for key, name in found.items():
            meant[unit, key] = name.entity or ids.get(key) or decide(name, proposed[key], company)
    ids |= create(bank, {key: every[key] for (_, key), entity in meant.items() if entity is None})

    wanted = {(unit, entity or ids[key]): key for (unit, key), entity in meant.items()}
    mentions = (
        UnitEntity.objects.in_bank(bank).filter(unit__in=names).values_list("unit", "entity", "pk")
        if replacing
        else ()
    )
    had = {(unit, entity): pk for unit, entity, pk in mentions}
    rows = (
        UnitEntity(bank=bank, unit_id=u, entity_id=e, name=keyed[u][key].text, key=key)
        for (u, e), key in wanted.items()
    )
    bulk_insert([row for row in rows if (row.unit_id, row.entity_id) not in had], with_keys=False)
    if stale := [pk for pair, pk in had.items() if pair not in wanted]:
        UnitEntity.objects.in_bank(bank).filter(pk__in=stale).delete()


def create(bank: Bank, names: dict[str, Name]) -> dict[str, int]:
    rows = [Entity(bank=bank, key=key, name=name.text, kind=name.kind.lower()) for key, name in names.items()]
    return {entity.key: entity.pk for entity in Entity.objects.bulk_create(rows)}


def decide(name: Name, proposed: Sequence[Alike], company: set[int]) -> int | None:
    """Returns the key of the proposed entity that a name means, if any.

    Another spelling of the same letters is enough. Part of a person's name must fit just one person, and be
    said beside an entity that this person has been mentioned with.
    """
    kind = name.kind.lower()
    possible = [alike for alike in proposed if kind == alike.kind or VAGUE_KINDS & {kind, alike.kind}]
    if respellings := [alike for alike in possible if is_respelling(name.text, alike.name)]:
        return respellings[0].id if len(respellings) == 1 else None
    fuller = [alike for alike in possible if is_short_form(name.text, alike.name)]
    if len(fuller) == 1 and fuller[0].kind == "person" and company.intersection(fuller[0].company):
        return fuller[0].id
    return None


def date_again(bank: int, entities: Collection[int]) -> None:
    """Works out when these entities were first and last seen. A trigger only ever widens that."""
    if not entities:
        return
    mentions = UnitEntity.objects.filter(entity=OuterRef("pk")).values("entity")
    first, last = (
        Subquery(mentions.annotate(at=edge("unit__mentioned_at")).values("at")) for edge in (Min, Max)
    )
    Entity.objects.in_bank(bank).filter(pk__in=sql.among(entities)).update(first_seen=first, last_seen=last)
