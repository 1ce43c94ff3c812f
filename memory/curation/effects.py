"""Says what a curator's change would do to each memory, by making the change and rolling it back."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import date, datetime

from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import OuterRef, QuerySet

from memory.db.sql import among
from memory.forgetting.lost_words import words
from memory.forgetting.targets import keys_of
from memory.language.times import at_offset
from memory.models import Bank, BorrowedWord, MemoryUnit, MentalModelVersion, Origin, UnitEntity
from memory.units.sources import passages_behind, with_all_derived

MOST_REWORDED = 100  # a memory and its copies


@dataclass(frozen=True)
class Version:
    """What a curator can see of a memory."""

    text: str
    state: str
    valid_until: date | None
    entities: list[str]
    tags: list[str]
    pinned: bool
    context: str
    fact_type: str
    mentioned_at: datetime | None
    occurred_start: datetime | None
    occurred_end: datetime | None


@dataclass(frozen=True)
class Change:
    unit: MemoryUnit  # as it is now
    before: Version
    after: Version | None  # None if it goes

    @property
    def changed(self) -> list[str]:
        names = (field.name for field in fields(Version) if self.after)
        return [name for name in names if getattr(self.before, name) != getattr(self.after, name)]


@dataclass(frozen=True)
class Effects:
    changes: list[Change]
    mental_model_versions: int  # that go


def rehearse(bank: Bank, units: QuerySet[MemoryUnit], change: Callable[[], object]) -> Effects:
    """Returns the effects of a change to these memories, and leaves the bank as it was."""
    with bank.locked(), transaction.atomic():
        effects = watch(bank, units, change)
        transaction.set_rollback(True)
    return effects


def watch(bank: Bank, units: QuerySet[MemoryUnit], change: Callable[[], object]) -> Effects:
    """Makes a change to these memories, and returns its effects. The caller holds the bank's lock."""
    reached = MemoryUnit.objects.in_bank(bank).filter(pk__in=among(within_reach(bank, units)))
    answers = MentalModelVersion.objects.filter(bank=bank)
    before, had = versions_of(reached), answers.count()
    change()
    after = versions_of(reached)
    changes = [Change(unit, old, after.get(unit)) for unit, old in before.items() if old != after.get(unit)]
    return Effects(changes, had - answers.count())


def within_reach(bank: Bank, units: QuerySet[MemoryUnit]) -> set[int]:
    """Returns the keys of all the memories that a change to these ones could change."""
    every = MemoryUnit.objects.filter(bank=bank)
    found = keys_of(units) | keys_of(passages_behind(units))
    if units.count() <= MOST_REWORDED:  # rewording reaches the facts that took words from them
        own = words(" ".join(f"{one.text} {one.original_text}" for one in every.filter(pk__in=among(found))))
        found |= keys_of(BorrowedWord.objects.filter(bank=bank, word__in=own), "unit")
        found |= keys_of(every.filter(document__in=units.values("document")).exclude(origin=Origin.PASSAGE))
    found = with_all_derived(bank.pk, found)
    on_timelines = every.filter(pk__in=among(found), timeline__isnull=False)
    found |= keys_of(every.filter(timeline__in=set(on_timelines.values_list("timeline", flat=True))))
    return found | keys_of(passages_behind(every.filter(pk__in=among(found), timeline__isnull=False)))


def versions_of(units: QuerySet[MemoryUnit]) -> dict[MemoryUnit, Version]:
    mentions = UnitEntity.objects.filter(unit=OuterRef("pk")).order_by("entity__name")
    named = units.annotate(names=ArraySubquery(mentions.values("entity__name"))).order_by("pk")
    return {
        unit: Version(
            unit.text,
            unit.state,
            end.date() if (end := at_offset(unit.valid_until, unit.utc_offset)) else None,
            unit.names,
            unit.tags,
            unit.pinned_at is not None,
            unit.context,
            unit.fact_type,
            unit.mentioned_at,
            unit.occurred_start,
            unit.occurred_end,
        )
        for unit in named
    }
