"""Follows the chain between derived memories and the passages that they came from, in either direction."""

from collections.abc import Collection

from django.db.models import QuerySet

from memory.db import sql
from memory.models import MemoryUnit, Origin, SourceRole, UnitSource


def passages_behind(units: QuerySet[MemoryUnit]) -> QuerySet[MemoryUnit]:
    """Returns the passages that these memories are, or were derived from by any number of steps."""
    links = UnitSource.objects.in_bank_of(units).exclude(role=SourceRole.READ)
    found = step = set(units.values_list("pk", flat=True))
    while step := set(links.filter(unit__in=step).values_list("source", flat=True)) - found:
        found |= step
    return MemoryUnit.objects.in_bank_of(units).filter(pk__in=found, origin=Origin.PASSAGE)


def sources_of(units: QuerySet[MemoryUnit]) -> QuerySet[MemoryUnit]:
    """Returns the memories that these ones cite directly."""
    cited = UnitSource.objects.filter(unit__in=units, role__in=(SourceRole.SOURCE, SourceRole.ECHO))
    return MemoryUnit.objects.in_bank_of(units).filter(pk__in=list(cited.values_list("source", flat=True)))


def with_all_derived(bank: int, units: Collection[int]) -> set[int]:
    """Returns these keys, and those of the memories that a trigger would delete along with them."""
    return {
        row.id for row in sql.run(sql.load(__file__, "all_derived"), {"bank": bank, "units": list(units)})
    }


def pass_on_pins(facts: QuerySet[MemoryUnit]) -> None:
    """Moves the pins of facts that are being made again to new ones in the same words, or to passages."""
    for fact in facts.filter(pinned_at__isnull=False):
        same = MemoryUnit.objects.in_bank_of(fact).filter(
            chunk=fact.chunk_id, text=fact.text, origin=fact.origin, pk__gt=fact.pk
        )
        heirs = same or sources_of(facts.filter(pk=fact.pk))
        heirs.filter(pinned_at=None).update(pinned_at=fact.pinned_at)
