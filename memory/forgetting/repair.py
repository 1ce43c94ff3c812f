"""Repairs what a delete leaves behind. The caller holds the bank's lock."""

from django.db.models import F
from django.db.models.lookups import IsNull

from memory.models import Bank, MentalModel, OperationKind, Repair
from memory.operations.queue import join_or_enqueue
from memory.providers import llm
from memory.units import derived, validity


def repair_after_delete(bank: Bank) -> None:
    """Repairs timelines now and queues the other repairs, after anything was deleted or withdrawn."""
    repairs = Repair.objects.filter(bank=bank)
    waiting = set(repairs.values_list("timeline", IsNull(F("unit"), False)).distinct())
    if broken := {timeline for timeline, of_a_unit in waiting if not of_a_unit}:
        validity.settle(bank.pk, broken)
        repairs.filter(unit=None).delete()
    if any(of_a_unit for _, of_a_unit in waiting) or (broken and repairs.exists()):
        join_or_enqueue(bank, OperationKind.GRAPH_MAINTENANCE)
    derived.consolidate_if_wanted(bank)
    if llm.can_reflect():
        written = MentalModel.objects.filter(bank=bank, last_refreshed_at__isnull=False)
        for model in written.exclude(versions__is_current=True):
            derived.refresh_later(model)
