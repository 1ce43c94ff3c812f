"""Counts and dates that leave out invalidated memories, as the lists do.

The counts that triggers keep include them. They are few, so they are counted here and subtracted.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import combinations
from typing import Any, NamedTuple

from django.db.models import (
    Case,
    DateField,
    DateTimeField,
    ExpressionWrapper,
    F,
    Max,
    Min,
    OuterRef,
    QuerySet,
    When,
)
from django.db.models.functions import Cast

from memory.models import Bank, Entity, MemoryUnit, UnitEntity
from memory.models.managers import count_of

WITHDRAWN = MemoryUnit.objects.filter(invalidated_at__isnull=False)


def day_said(prefix: str = "") -> Cast:
    """Returns the day on which a memory was said, on its speaker's calendar."""
    local = F(f"{prefix}mentioned_at") + F(f"{prefix}utc_offset") * timedelta(seconds=1)
    return Cast(ExpressionWrapper(local, DateTimeField()), DateField())


def with_memories(banks: QuerySet[Bank]) -> QuerySet[Any]:
    return banks.annotate(memories=F("unit_count") - count_of(WITHDRAWN.filter(bank=OuterRef("pk"))))


def withdrawn_mentions(banks: Any) -> QuerySet[UnitEntity]:
    return UnitEntity.objects.filter(unit__in=WITHDRAWN.filter(bank__in=banks))


def entities_in(banks: Sequence[Bank | int] | QuerySet[Bank]) -> QuerySet[Any]:
    """Returns the banks' entities, each with `memories`, the number of those that mention it."""
    by_count = defaultdict(list)
    for entity, count in Counter(withdrawn_mentions(banks).values_list("entity", flat=True)).items():
        by_count[count].append(entity)
    less = Case(*(When(pk__in=keys, then=count) for count, keys in by_count.items()), default=0)
    return Entity.objects.filter(bank__in=banks).annotate(memories=F("mention_count") - less)


def mentioned_in(bank: Bank | int) -> QuerySet[Any]:
    """Returns the entities that some memory of the bank mentions, the most mentioned first."""
    return entities_in([bank]).filter(memories__gt=0).order_by("-memories", "pk")


def withdrawn_pairs(bank: int) -> Counter[tuple[int, int]]:
    by_unit = defaultdict(list)
    for unit, entity in withdrawn_mentions([bank]).order_by("entity").values_list("unit", "entity"):
        by_unit[unit].append(entity)
    return Counter(pair for entities in by_unit.values() for pair in combinations(entities, 2))


class Seen(NamedTuple):
    first: date | None = None
    last: date | None = None


def days_seen(entities: Sequence[Entity]) -> dict[int, Seen]:
    """Returns the first and the last day on which each entity was mentioned, by its key."""
    banks = {entity.bank_id for entity in entities}  # or the join reads every bank's memories
    mentions = UnitEntity.objects.filter(entity__in=entities, unit__bank__in=banks, unit__invalidated_at=None)
    rows = mentions.values_list("entity").annotate(
        first=Min(day_said("unit__")), last=Max(day_said("unit__"))
    )
    return defaultdict(Seen, {entity: Seen(first, last) for entity, first, last in rows})
