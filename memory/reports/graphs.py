"""Bounded pieces of a bank's two graphs, so that a large bank draws as quickly as a small one."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet

from memory.models import (
    Bank,
    Entity,
    EntityCooccurrence,
    LinkType,
    MemoryLink,
    MemoryUnit,
    UnitEntity,
    UnitSource,
)
from memory.reports.lists import Edge, edges_among
from memory.reports.standing import mentioned_in, withdrawn_pairs

PER_KIND = 6  # neighbours of a memory by each kind of link, and by each of its entities
MAX_ENTITIES = 4
MAX_PARTNERS = 25
EDGES_PER_ENTITY = 3


def around_memory(unit: MemoryUnit) -> list[MemoryUnit]:
    rarest = unit.mentions.order_by("entity__mention_count").values_list("entity", flat=True)[:MAX_ENTITIES]
    groups = [
        *(unit.links_out.filter(link_type=kind).values_list("to_unit") for kind in LinkType),
        *(
            MemoryLink.objects.filter(to_unit=unit, link_type=kind).values_list("from_unit")
            for kind in LinkType
        ),
        *(
            UnitEntity.objects.in_bank_of(unit).filter(entity=entity).order_by("-unit").values_list("unit")
            for entity in rarest
        ),
        unit.sources.values_list("source"),
        unit.derived.values_list("unit"),
    ]
    first, *others = (group[:PER_KIND] for group in groups)
    near = [pk for (pk,) in first.union(*others)]
    return [
        unit,
        *MemoryUnit.objects.in_bank_of(unit).filter(pk__in=near, invalidated_at=None).exclude(pk=unit.pk),
    ]


def memory_edges(units: Sequence[MemoryUnit]) -> list[Edge]:
    derived = UnitSource.objects.filter(unit__in=units, source__in=units)
    sources = derived.values_list("unit__uuid", "source__uuid")
    return [*edges_among(units), *(Edge(unit, source, "source", 1) for unit, source in sources)]


def standing_pairs(bank: int, pairs: QuerySet[EntityCooccurrence], least: int) -> list[tuple[int, int, int]]:
    """Returns the pairs that are together in at least so many memories, the commonest first."""
    withdrawn, rows = withdrawn_pairs(bank), pairs.values_list("first", "second", "count")
    counted = ((first, second, count - withdrawn[first, second]) for first, second, count in rows)
    return sorted((pair for pair in counted if pair[2] >= least), key=lambda pair: -pair[2])


def partners_of(entity: Entity, least: int) -> list[Any]:
    """Returns the entities that are most often mentioned with this one, in that order."""
    pairs = (
        EntityCooccurrence.objects.in_bank_of(entity)
        .filter(Q(first=entity) | Q(second=entity))
        .order_by("-count", "pk")
    )
    strongest = standing_pairs(entity.bank_id, pairs[: 2 * MAX_PARTNERS], least)[:MAX_PARTNERS]
    keys = [first + second - entity.pk for first, second, _count in strongest]
    return sorted(mentioned_in(entity.bank_id).filter(pk__in=keys), key=lambda one: keys.index(one.pk))


def entity_edges(bank: Bank, entities: Sequence[Entity], least: int) -> list[Edge]:
    """Returns the strongest edges among the entities, and all those of the first entity."""
    ids = {entity.pk: entity.uuid for entity in entities}
    pairs = EntityCooccurrence.objects.in_bank(bank).filter(first__in=ids, second__in=ids)
    return [
        Edge(ids[first], ids[second], "entity", count)
        for place, (first, second, count) in enumerate(standing_pairs(bank.pk, pairs, least))
        if place < EDGES_PER_ENTITY * len(ids) or entities[0].pk in (first, second)
    ]
