"""Saved checks: recalls and context calls, as a client would send them, that must give a memory or not."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from backstory.calls.checking import validated
from backstory.calls.context import ContextInput, context_request
from backstory.calls.problems import InvalidInput
from backstory.calls.recall import RecallInput, recall_request
from memory.banks import without_secrets
from memory.errors import BackstoryError, Conflict
from memory.language.terms import fingerprint
from memory.models import Bank, MemoryUnit, Origin, SavedCheck
from memory.models.managers import by_id
from memory.reading.chunking import without_label
from memory.units.sources import passages_behind
from recall.context.pipeline import build_context
from recall.pipeline import recall

MAX_CHECKS = 500  # in a bank


def checks_of(bank: Bank) -> QuerySet[SavedCheck]:
    return SavedCheck.objects.filter(bank=bank).select_related("unit", "passage").order_by("pk")


def pin(
    bank: Bank,
    body: dict[str, Any],
    memory_id: str,
    within: int | None,
    *,
    is_of_context: bool = False,
    must_not: bool = False,
) -> SavedCheck:
    with bank.locked() as bank:
        unit = by_id(MemoryUnit.objects.filter(bank=bank), memory_id)
        if checks_of(bank).count() >= MAX_CHECKS:
            raise Conflict(_("A bank has at most %(most)d checks. Remove one first.") % {"most": MAX_CHECKS})
        passage = passages_behind(MemoryUnit.objects.just(unit)).order_by("pk").first() or unit
        rest = place_of(passage) | {"within": within, "must_not": must_not}
        body = {"query": ""} | body
        body |= {name: without_secrets(bank, body[name]) for name in ("query", "messages") if name in body}
        return SavedCheck.objects.update_or_create(
            bank=bank, request=body, unit=unit, is_of_context=is_of_context, defaults=rest
        )[0]


def place_of(passage: MemoryUnit) -> dict[str, Any]:
    return {"passage": passage, "fingerprint": passage.fingerprint, "document_id": passage.document_id}


def follow_text(check: SavedCheck) -> None:
    """Gives a check that has lost its passage the one that has the same words now, if there is one."""
    if check.passage_id or not check.fingerprint:
        return
    with check.bank.locked():
        same = MemoryUnit.objects.filter(
            bank=check.bank, origin=Origin.PASSAGE, fingerprint=check.fingerprint
        )
        if document := check.document:  # the same words under other tags are somebody else's
            same = same.filter(Q(document=document) | Q(document__tags=document.tags))
        if passage := same.order_by("-pk").first():
            SavedCheck.objects.just(check).exclude(request={}).update(**place_of(passage))
            check.refresh_from_db()


def run(check: SavedCheck) -> list[str]:
    """Notes the memory's rank on the check. Returns the call's warnings."""
    follow_text(check)
    check.rank, check.problem, check.ran_at, warnings = None, "", timezone.now(), list[str]()
    try:
        if check.passage_id:
            (given, warnings), wanted = given_for(check), acceptable(check)
            check.rank = next((rank for rank, unit in enumerate(given, 1) if unit in wanted), None)
    except (BackstoryError, InvalidInput) as error:  # as when the bank has come to require tags
        check.problem = " ".join(error.lines()) if isinstance(error, InvalidInput) else str(error)
    SavedCheck.objects.just(check).update(rank=check.rank, problem=check.problem, ran_at=check.ran_at)
    return warnings


def given_for(check: SavedCheck) -> tuple[list[int], list[str]]:
    """Returns the keys of the memories that the check's call gives, in order, and its warnings."""
    key_tags = check.request.get("key_tags", ())
    if check.is_of_context:
        block = build_context(context_request(check.bank, validated(ContextInput, check.request), key_tags))
        return [one.row.pk for one in block.profile] + [
            one.memory.pk for one in block.relevant
        ], block.warnings
    recalled = recall(recall_request(check.bank, validated(RecallInput, check.request), key_tags))
    return [memory.pk for memory, _ in recalled.results], recalled.report.warnings


def acceptable(check: SavedCheck) -> set[int]:
    """Returns the keys of the memories that pass a check.

    Recall gives only one of the passages, facts and observations that are in the same words, so any will do.
    """
    passage = check.passage or MemoryUnit()
    copies = MemoryUnit.objects.filter(bank=check.bank, fingerprint=passage.fingerprint, tags=passage.tags)
    found = {passage.pk, *copies.filter(origin=Origin.PASSAGE).values_list("pk", flat=True)}
    for _step in ("facts", "observations"):
        found |= set(
            MemoryUnit.objects.in_bank_of(check)
            .filter(sources__source__in=found)
            .values_list("pk", flat=True)
        )
    if not (unit := check.unit):
        return found
    words = fingerprint(without_label(unit.text, unit.speaker))
    kin = MemoryUnit.objects.in_bank_of(check).filter(pk__in=found).values_list("pk", "text", "speaker")
    return {
        unit.pk,
        *(key for key, text, speaker in kin if fingerprint(without_label(text, speaker)) == words),
    }


def asked_by(saved: SavedCheck) -> str:
    query = saved.request.get("query", "[erased]") or (
        "[messages]" if "messages" in saved.request else "[the profile]"
    )
    return f"{query} → {saved.unit.text[:60]}" if saved.is_of_context and saved.unit else str(query)


def how_it_went(saved: SavedCheck) -> str:
    if saved.problem:
        return f"refused: {saved.problem}"
    if not saved.passage_id:
        return "its text is gone; remove it under Saved checks"
    found = (
        "not returned" if not saved.rank else "in the block" if saved.is_of_context else f"rank {saved.rank}"
    )
    if saved.must_not:
        return f"{found}, and must not be" + f" in the first {saved.within}" * bool(saved.within)
    return found + f", wanted in the first {saved.within}" * bool(saved.within and not saved.passed)
