"""Saved checks: recalls, as a client would send them, that must each find one memory."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from backstory.api.recall import RecallInput, recall_request
from memory.errors import Conflict
from memory.models import Bank, MemoryUnit, SavedCheck
from memory.models.managers import by_id
from memory.units.sources import passages_behind
from recall.pipeline import recall

MAX_CHECKS = 500  # in a bank


def checks_of(bank: Bank) -> QuerySet[SavedCheck]:
    return SavedCheck.objects.filter(bank=bank).select_related("unit", "passage").order_by("pk")


def pin(bank: Bank, body: dict[str, Any], memory_id: str, within: int | None) -> SavedCheck:
    with bank.locked() as bank:
        unit = by_id(MemoryUnit.objects.filter(bank=bank), memory_id)
        if checks_of(bank).count() >= MAX_CHECKS:
            raise Conflict(_("A bank has at most %(most)d checks. Remove one first.") % {"most": MAX_CHECKS})
        passage = passages_behind(MemoryUnit.objects.filter(pk=unit.pk)).order_by("pk").first() or unit
        return SavedCheck.objects.update_or_create(
            bank=bank, request=body, unit=unit, defaults={"passage": passage, "within": within}
        )[0]


def run(check: SavedCheck) -> list[str]:
    """Notes the memory's rank on the check. Returns the recall's warnings."""
    given = RecallInput(data=check.request)
    given.is_valid(raise_exception=True)
    recalled, wanted = recall(recall_request(check.bank, given.validated_data)), acceptable(check)
    ranks = (rank for rank, (memory, _) in enumerate(recalled.results, 1) if memory.pk in wanted)
    check.rank, check.ran_at = next(ranks, None), timezone.now()
    SavedCheck.objects.filter(pk=check.pk).update(rank=check.rank, ran_at=check.ran_at)
    return recalled.report.warnings


def acceptable(check: SavedCheck) -> set[int]:
    if check.unit_id:
        return {check.unit_id}
    found = {check.passage_id}
    for _step in ("facts", "observations"):
        found |= set(MemoryUnit.objects.filter(sources__source__in=found).values_list("pk", flat=True))
    return found
