"""Why a block does not have a memory."""

from typing import Literal

from memory.language.terms import fingerprint
from memory.models import MemoryUnit
from memory.reading.chunking import without_label
from memory.tag_rules import TagRule
from memory.understanding.traits import Trait
from recall.context.pipeline import Context
from recall.context.relevant import LEAST_REPLY, units_of
from recall.explaining import Outcome as RecallOutcome
from recall.explaining import out_of_scope
from recall.query import intent_of
from recall.repeats import each_once

Outcome = (
    RecallOutcome
    | Literal[
        "profile",
        "owner",
        "no_search",
        "in_prompt",
        "rewords",
        "not_needed",
        "not_own",
        "pleasantry",
        "too_low",
    ]
)


def verdict(block: Context, unit: MemoryUnit, names_an_owner: bool) -> Outcome:
    given = [line.memory for line in block.relevant]
    if any(memory.pk == unit.pk for memory in given):
        return "returned"
    if any(entry.row.pk == unit.pk for entry in block.profile):
        return "profile"
    if outcome := out_of_scope(block.scope, unit):
        is_owned = TagRule.of(block.scope.bank).owner_tags(unit.tags)
        return "owner" if outcome == "tags" and is_owned and not names_an_owner else outcome
    if fingerprint(without_label(unit.text, unit.speaker)) in block.in_prompt:
        return "in_prompt"
    texts = [*(memory.text for memory in given), *(entry.row.text for entry in block.profile)]
    if unit.fingerprint in map(fingerprint, texts):
        return "repeat"
    if unit.pk in (picked := units_of(block.picks)):
        offered = list(MemoryUnit.objects.in_bank_of(unit).filter(pk__in=picked))
        return "budget" if unit in each_once(unit.bank_id, offered) else "repeat"
    return why_not_picked(block, unit)


def why_not_picked(block: Context, unit: MemoryUnit) -> Outcome:
    if not (ranked := block.ranked):
        return "no_search"
    if unit.traits & Trait.REWORDS:
        return "rewords"
    if unit.pk not in ranked.table.ids:
        return "no_arm"
    if unit.pk not in ranked.table.ids[ranked.passing()]:
        return "superseded" if ranked.is_omitted[ranked.table.ids.searchsorted(unit.pk)] else "floor"
    intent = intent_of(block.query)
    if not intent.needs_memory and ranked.request.min_scores.final is None:
        return "not_needed"
    if unit.traits & Trait.QUALIFIED and not unit.labels:
        return "not_own"
    is_short_reply = unit.role == "assistant" and unit.token_count < LEAST_REPLY
    return "pleasantry" if is_short_reply and not intent.recollects else "too_low"
