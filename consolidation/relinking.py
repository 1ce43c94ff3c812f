"""Graph maintenance: units that lost links to a delete get new ones."""

from memory.errors import Unavailable
from memory.models import Bank, Embedding, LinkType, MemoryLink, Repair
from memory.operations.job import Job
from memory.units.vectors import embedder_for, least_cosine_to_link

UNITS_PER_COMMIT = 64


def run(job: Job) -> None:
    waiting = Repair.objects.filter(bank=job.bank, unit__isnull=False)
    while units := list(waiting.values_list("unit", flat=True)[:UNITS_PER_COMMIT]):
        job.give_way_if_due()
        nearest = semantic_links(job.bank, units)
        with job.commit() as bank:
            redone = [LinkType.TEMPORAL] if nearest is None else [LinkType.TEMPORAL, LinkType.SEMANTIC]
            MemoryLink.objects.in_bank(bank).filter(from_unit__in=units, link_type__in=redone).delete()
            MemoryLink.objects.link_in_time(bank.pk, units)
            MemoryLink.objects.add(bank, LinkType.SEMANTIC, nearest or [])
            waiting.filter(unit__in=units).delete()
            job.count("units_relinked", len(units))
            job.report("relinking", job.result["units_relinked"])


def semantic_links(bank: Bank, units: list[int]) -> list[tuple[int, int, float]] | None:
    """Returns the units' semantic links.

    It returns None while the model, which sets the threshold, cannot be asked; the old links then stay.
    """
    try:
        return Embedding.objects.nearest(bank, units, least_cosine_to_link(embedder_for(bank)))
    except Unavailable:
        return None
