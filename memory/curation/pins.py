"""Pins a memory to the profile of its tag scope, and unpins it."""

from django.db.models import Q
from django.utils import timezone

from memory.curation.memories import facts_of
from memory.errors import Invalid
from memory.models import Bank, FactType, MemoryUnit, Origin
from memory.models.managers import by_id


def set_pinned(bank: Bank, memory_id: str, pinned: bool) -> None:
    """Pins or unpins a memory. An observation's pin is on its facts too, since it may be made again."""
    with bank.locked():
        unit = by_id(MemoryUnit.objects.filter(bank=bank), memory_id)
        if unit.fact_type == FactType.OPINION:
            raise Invalid("An opinion cannot be pinned, since it is nothing that anybody said.", "pinned")
        facts = [] if unit.origin == Origin.PASSAGE else list(facts_of(unit).values_list("pk", flat=True))
        family = Q(pk__in=[unit.pk, *facts])
        if pinned:
            MemoryUnit.objects.in_bank(bank).filter(family, pinned_at=None).update(pinned_at=timezone.now())
            return
        concluded = MemoryUnit.objects.in_bank(bank).filter(
            sources__source__in=facts, origin=Origin.CONSOLIDATION
        )
        for units in (MemoryUnit.objects.in_bank(bank).filter(family), concluded):
            units.update(pinned_at=None)
