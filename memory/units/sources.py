"""Follows the chain from derived memories back to the passages that they came from."""

from django.db.models import QuerySet

from memory.models import MemoryUnit, Origin, SourceRole, UnitSource


def passages_behind(units: QuerySet[MemoryUnit]) -> QuerySet[MemoryUnit]:
    """Those that the units are, or were derived from by any number of steps."""
    links = UnitSource.objects.exclude(role=SourceRole.READ)
    found = step = set(units.values_list("pk", flat=True))
    while step := set(links.filter(unit__in=step).values_list("source", flat=True)) - found:
        found |= step
    return MemoryUnit.objects.filter(pk__in=found, origin=Origin.PASSAGE)
