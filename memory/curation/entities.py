"""Merges, splits, renames and aliases entities. Triggers keep their counts right."""

from collections.abc import Sequence

from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from memory.errors import Conflict, Invalid, NotFound
from memory.language.lookalikes import Likeness, lookalikes
from memory.language.names import name_key
from memory.models import Bank, Entity, EntityAlias, MemoryUnit, UnitEntity
from memory.models.managers import by_id
from memory.units.sources import passages_behind

MAX_COMPARED = 5000
MAX_PAIRS = 100


def likely_duplicates(bank: Bank) -> list[tuple[Entity, Entity, Likeness]]:
    """Returns pairs among the most mentioned entities that may be one.

    Those with the same letters come first, and then the pairs that matter most.
    """
    every = Entity.objects.filter(bank=bank)
    rows = list(every.order_by("-mention_count", "pk").values_list("pk", "name")[:MAX_COMPARED])
    found = lookalikes([name for _, name in rows])
    pairs = sorted(found, key=lambda pair: (found[pair] != "spelling", found[pair] == "typo", pair))[
        :MAX_PAIRS
    ]
    entities = every.in_bulk([rows[place][0] for pair in pairs for place in pair])
    both = ((entities.get(rows[a][0]), entities.get(rows[b][0]), found[a, b]) for a, b in pairs)
    return [(one, other, why) for one, other, why in both if one and other]


def entity_in(bank: Bank, entity_id: str) -> Entity:
    entity: Entity = by_id(Entity.objects.filter(bank=bank), entity_id)
    return entity


def check_free(entity: Entity, name: str) -> str:
    key = name_key(name)
    owner = Entity.objects.filter(bank=entity.bank_id, key=key).first()
    owner = owner or Entity.objects.filter(bank=entity.bank_id, aliases__key=key).first()
    if owner and owner != entity:
        raise Conflict(f"'{name}' already means the entity {owner.uuid}. Merge the two if they are one")
    return key


def move(mentions: QuerySet[UnitEntity], to: Entity) -> None:
    moved = list(mentions)
    copies = (
        UnitEntity(bank_id=m.bank_id, unit_id=m.unit_id, entity=to, name=m.name, key=m.key) for m in moved
    )
    UnitEntity.objects.bulk_create(copies, 1000, ignore_conflicts=True)
    UnitEntity.objects.filter(pk__in=[mention.pk for mention in moved]).delete()


def merge(bank: Bank, entity_id: str, other_ids: Sequence[str]) -> None:
    """Merges other entities into this one.

    Their names become its aliases, so the same text cannot make them again.
    """
    with bank.locked():
        entity = entity_in(bank, entity_id)
        for other in {entity_in(bank, other_id) for other_id in other_ids} - {entity}:
            other.aliases.update(entity=entity)
            move(other.mentions.all(), entity)
            alias = {"entity": entity, "name": other.name, "from_text": not other.renamed}
            EntityAlias.objects.update_or_create(bank=bank, key=other.key, defaults=alias)


def split(bank: Bank, entity_id: str, name: str, memory_ids: Sequence[str]) -> Entity:
    """Moves these memories' mentions to a new entity, with those of their passages and facts."""
    with bank.locked():
        entity = entity_in(bank, entity_id)
        if (key := check_free(entity, name)) == entity.key:
            raise Invalid("The new entity needs a name of its own.", "name")
        named = MemoryUnit.objects.filter(bank=bank, uuid__in=memory_ids, mentions__entity=entity)
        if named.count() < len(set(memory_ids)):
            raise Invalid("Each must be a memory that mentions the entity.", "memory_ids")
        passages = passages_behind(named)
        units = named.values("pk").union(
            passages.values("pk"), MemoryUnit.objects.filter(sources__source__in=passages).values("pk")
        )
        entity.aliases.filter(key=key).delete()
        new = Entity.objects.create(bank=bank, name=name, key=key, kind=entity.kind, renamed=True)
        move(entity.mentions.filter(unit__in=units), new)
        passages.update(curated_at=timezone.now())  # so that reprocessing leaves them and their facts alone
        seen = entity.mentions.aggregate(
            first_seen=Min("unit__mentioned_at"), last_seen=Max("unit__mentioned_at")
        )
        Entity.objects.filter(pk=entity.pk).update(**seen)
        return new


def rename(bank: Bank, entity_id: str, name: str) -> None:
    with bank.locked():
        entity = entity_in(bank, entity_id)
        key = check_free(entity, name)
        old = {"entity": entity, "name": entity.name, "from_text": not entity.renamed}
        EntityAlias.objects.update_or_create(bank=bank, key=entity.key, defaults=old)
        entity.aliases.filter(key=key).delete()
        Entity.objects.filter(pk=entity.pk).update(name=name, key=key, renamed=True)


def add_alias(bank: Bank, entity_id: str, name: str) -> None:
    with bank.locked():
        entity = entity_in(bank, entity_id)
        if (key := check_free(entity, name)) != entity.key:
            alias = {"entity": entity, "name": name, "from_text": False}
            EntityAlias.objects.update_or_create(bank=bank, key=key, defaults=alias)


def remove_alias(bank: Bank, entity_id: str, name: str) -> None:
    with bank.locked():
        if not entity_in(bank, entity_id).aliases.filter(key=name_key(name)).delete()[0]:
            raise NotFound(f"Alias '{name}' not found")
