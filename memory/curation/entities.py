"""Merges, splits, renames and aliases entities. Triggers keep their counts right."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from memory.curation.memories import derived_from, facts_of
from memory.errors import Conflict, Invalid, NotFound
from memory.forgetting.targets import keys_of
from memory.language.lookalikes import Likeness, lookalikes
from memory.language.names import name_key
from memory.models import FACTS, Bank, Entity, EntityAlias, MemoryUnit, Origin, UnitEntity
from memory.models.managers import by_id
from memory.reports.standing import mentioned_in
from memory.units.entities import date_again
from memory.units.sources import passages_behind, sources_of

MAX_COMPARED = 5000
MAX_PAIRS = 100


def likely_duplicates(bank: Bank) -> list[tuple[Entity, Entity, Likeness]]:
    """Returns pairs among the most mentioned entities that may be one.

    Those with the same letters come first, and then the pairs that matter most.
    """
    every = mentioned_in(bank)
    rows = list(every.values_list("pk", "name")[:MAX_COMPARED])
    found = lookalikes([name for _key, name in rows])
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
        raise Conflict(
            _("“%(name)s” already means the entity “%(owner)s”. Merge the two if they are one")
            % {"name": name, "owner": owner}
        )
    return key


def move(mentions: QuerySet[UnitEntity], to: Entity) -> None:
    moved = list(mentions)
    copies = (
        UnitEntity(bank_id=m.bank_id, unit_id=m.unit_id, entity=to, name=m.name, key=m.key) for m in moved
    )
    UnitEntity.objects.bulk_create(copies, 1000, ignore_conflicts=True)
    UnitEntity.objects.in_bank_of(to).filter(pk__in=[mention.pk for mention in moved]).delete()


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
    """Moves these memories' mentions to a new entity."""
    with bank.locked():
        entity = entity_in(bank, entity_id)
        if (key := check_free(entity, name)) == entity.key:
            raise Invalid(_("The new entity needs a name of its own."), "name")
        named = MemoryUnit.objects.filter(bank=bank, uuid__in=memory_ids, mentions__entity=entity)
        if named.count() < len(set(memory_ids)):
            raise Invalid(_("Each must be a memory that mentions the entity."), "memory_ids")
        entity.aliases.filter(key=key).delete()
        new = Entity.objects.create(bank=bank, name=name, key=key, kind=entity.kind, renamed=True)
        move(entity.mentions.filter(unit__in=saying_the_same(named, entity)), new)
        # Reprocessing then leaves these passages and their facts alone.
        passages_behind(MemoryUnit.objects.filter(uuid__in=memory_ids, bank=bank)).update(
            curated_at=timezone.now()
        )
        date_again(bank.pk, [entity.pk])
        return new


def saying_the_same(named: QuerySet[MemoryUnit], entity: Entity) -> set[int]:
    """Returns these memories with their facts and translations, and the passages whose facts all move."""
    facts = {key for unit in named for key in keys_of(facts_of(unit))}
    moving = MemoryUnit.objects.in_bank_of(entity).filter(pk__in=facts)
    staying = MemoryUnit.objects.filter(origin__in=FACTS, mentions__entity=entity).exclude(pk__in=facts)
    passages = sources_of(moving).exclude(derived__unit__in=staying)
    return keys_of(named) | facts | keys_of(passages) | keys_of(derived_from(moving, Origin.TRANSLATION))


def rename(bank: Bank, entity_id: str, name: str) -> None:
    with bank.locked():
        entity = entity_in(bank, entity_id)
        key = check_free(entity, name)
        old = {"entity": entity, "name": entity.name, "from_text": not entity.renamed}
        EntityAlias.objects.update_or_create(bank=bank, key=entity.key, defaults=old)
        entity.aliases.filter(key=key).delete()
        Entity.objects.just(entity).update(name=name, key=key, renamed=True)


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
