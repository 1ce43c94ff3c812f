"""Repairs what a delete leaves behind. The caller holds the bank's lock."""

from memory.models import Bank, MentalModel, OperationKind, Repair
from memory.operations.queue import enqueue_once
from memory.providers import llm
from memory.units import derived, validity


def repair_after_delete(bank: Bank) -> None:
    """Repairs timelines now and queues the other repairs, after anything was deleted or withdrawn."""
    broken = Repair.objects.filter(bank=bank, unit=None)
    validity.settle(bank.pk, set(broken.values_list("timeline", flat=True)))
    broken.delete()
    if Repair.objects.filter(bank=bank).exists():
        enqueue_once(bank, OperationKind.GRAPH_MAINTENANCE)
    derived.consolidate_if_wanted(bank)
    if llm.can_reflect():
        written = MentalModel.objects.filter(bank=bank, last_refreshed_at__isnull=False)
        for model in written.exclude(versions__is_current=True):
            derived.refresh_later(model)
