"""Pins a memory to the profile of its tag scope, and unpins it."""

from django.db.models import Q
from django.utils import timezone

from memory.curation.memories import facts_of
from memory.errors import Invalid
from memory.models import FACTS, Bank, FactType, MemoryUnit, Origin
from memory.models.managers import by_id
from memory.units.sources import sources_of


def set_pinned(bank: Bank, memory_id: str, pinned: bool) -> None:
    """An observation's pin is kept on its facts too, since the observation may be dropped and made again.

    A pinned fact counts as curated, so the LLM does not replace it.
    """
    with bank.locked():
        unit = by_id(MemoryUnit.objects.filter(bank=bank), memory_id)
        if unit.fact_type == FactType.OPINION:
            raise Invalid("An opinion cannot be pinned, since it is nothing that anybody said.", "pinned")
        facts = MemoryUnit.objects.none() if unit.origin == Origin.PASSAGE else facts_of(unit)
        family = MemoryUnit.objects.filter(Q(pk=unit.pk) | Q(pk__in=facts))
        if not pinned:
            concluded = MemoryUnit.objects.filter(sources__source__in=facts, origin=Origin.CONSOLIDATION)
            MemoryUnit.objects.filter(Q(pk__in=family) | Q(pk__in=concluded)).update(pinned_at=None)
            return
        now = timezone.now()
        family.filter(pinned_at=None).update(pinned_at=now)
        for kept in (facts.filter(origin__in=FACTS), sources_of(facts)):
            kept.filter(curated_at=None).update(curated_at=now)
