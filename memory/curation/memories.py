"""Corrects, withdraws and restores a memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from memory.banks import without_secrets
from memory.curation.copies import copies_of
from memory.errors import Conflict, Invalid
from memory.forgetting.outdated import remake_after_rewording
from memory.forgetting.repair import repair_after_delete
from memory.forgetting.targets import keys_of
from memory.language.names import evident_names, is_named
from memory.language.terms import fold
from memory.language.times import at_offset, zone_at
from memory.models import FACTS, Bank, FactType, MemoryUnit, OperationKind, Origin, Repair
from memory.models.managers import by_id
from memory.operations.queue import enqueue_once
from memory.reading.passages import context_with_heading
from memory.scope import EVERYTHING
from memory.units import events
from memory.units.derived import drop_conclusions
from memory.units.entities import Name, date_again, names_of, set_mentions
from memory.units.saving import Draft, relink_in_time, save_unit
from memory.units.sources import pass_on_pins, sources_of
from memory.units.validity import State, follow_ends, hold, holds_from, record, settle
from memory.units.withholding import corrections_of, facts_from, follow_facts, outdated_by_edit, wrong_claim


@dataclass(frozen=True, kw_only=True)
class Correction:
    text: str | None = None
    context: str | None = None
    fact_type: FactType | None = None
    mentioned_at: datetime | None = None
    occurred_start: datetime | Literal[""] | None = None  # an empty one clears the date
    occurred_end: datetime | Literal[""] | None = None
    entities: Sequence[str] | None = None


def curate(
    bank: Bank,
    memory_id: str,
    correction: Correction,
    state: State | None = None,
    valid_until: datetime | None = None,
    reason: str = "",
    copies_within: Q | None = EVERYTHING,
) -> None:
    """A new text also reaches the copies of the old claim that lie in `copies_within`."""
    with bank.locked() as bank:
        unit: MemoryUnit = by_id(MemoryUnit.objects.filter(bank=bank), memory_id)
        if correction.text and copies_within is not None:
            for copy, text in copies_of(bank, unit, correction.text, copies_within).items():
                new_state: State | None = None if text else "invalidated"
                curate(bank, str(copy.uuid), Correction(text=text or None), new_state, None, reason, None)
            unit.refresh_from_db()
        if correction != Correction():
            with events.noting(bank, unit.document_id, events.Kind.FACT_EDITED, unit.uuid):
                correct(bank, unit, correction, reason)
        if state:
            kind = events.Kind.FACT_RESTORED if state == "valid" else events.Kind.FACT_INVALIDATED
            with events.noting(bank, unit.document_id, kind, unit.uuid):
                decide(bank, unit, state, valid_until if state == "superseded" else None, reason)
            if unit.chunk_id is None:
                record(unit, "restored" if state == "valid" else state, reason=reason)
        repair_after_delete(bank)


def reached_by(unit: MemoryUnit, correction: Correction, within: Q = EVERYTHING) -> QuerySet[MemoryUnit]:
    copies = copies_of(unit.bank, unit, correction.text, within) if correction.text else {}
    return MemoryUnit.objects.in_bank_of(unit).filter(pk__in=[one.pk for one in (unit, *copies)])


def derived_from(units: QuerySet[MemoryUnit], *origins: str) -> QuerySet[MemoryUnit]:
    found = MemoryUnit.objects.filter(sources__source__in=units, origin__in=origins)
    return MemoryUnit.objects.in_bank_of(units).filter(pk__in=list(found.values_list("pk", flat=True)))


def correct(bank: Bank, unit: MemoryUnit, given: Correction, reason: str) -> None:
    if unit.origin not in (Origin.PASSAGE, *FACTS):
        raise Invalid(
            f"This {unit.fact_type} is derived from others. Correct its sources, or change its state."
        )
    start, end = given.occurred_start or unit.occurred_start, given.occurred_end or unit.occurred_end
    if given.occurred_start == "":
        start, end = None, given.occurred_end or None
    elif given.occurred_end == "" or (start and not given.occurred_end and (not end or end < start)):
        end = start
    if end and (not start or end < start):
        raise Invalid(_("It needs a start that is not after it."), "occurred_end")
    this, text = MemoryUnit.objects.just(unit), without_secrets(bank, given.text or "") or unit.text
    reworded = text != unit.text
    drop_conclusions(this)
    # A passage that was withheld for what its facts say is in the curator's own words from now on.
    is_released = reworded and unit.origin == Origin.PASSAGE and any(map(wrong_claim, facts_from(unit)))
    if reworded:
        outdated = MemoryUnit.objects.in_bank(bank).filter(pk__in=outdated_by_edit(unit, text))
        pass_on_pins(outdated)
        (outdated | derived_from(this, Origin.TRANSLATION)).delete()
    unit.refresh_from_db()
    names = names_after(unit, text, given.entities)
    unit.original_text = unit.original_text or unit.text
    unit.edited_at = unit.curated_at = timezone.now()
    unit.curator_reason = reason
    if given.context not in (None, context_with_heading(unit.context, unit.heading)):
        unit.context = str(given.context)
    draft = Draft(
        text=text,
        origin=Origin.PASSAGE if unit.origin == Origin.PASSAGE else Origin.CURATED,
        fact_type=given.fact_type or FactType(unit.fact_type),
        speaker=unit.speaker,
        role=unit.role,
        heading=unit.heading,
        mentioned_at=given.mentioned_at or at_offset(unit.mentioned_at, unit.utc_offset),
        occurred=(start, end) if start and end else None,
        names=names,
        labels=0 if unit.origin == Origin.PASSAGE else unit.labels,
    )
    save_unit(unit, draft)
    set_mentions(bank, {unit.pk: names}, replacing=True)
    if given.mentioned_at:
        relink_in_time(bank.pk, [unit.pk])
        date_again(bank.pk, keys_of(unit.mentions.all(), "entity"))
    Repair.objects.get_or_create(bank=bank, unit=unit)
    if is_released:
        follow_ends(unit, [fact for fact in facts_from(unit) if not fact.invalidated_at], withheld=False)
    follow_facts(bank, sources_of(this))
    if reworded:
        remake_after_rewording(bank, unit)
    enqueue_once(bank, OperationKind.INDEX)


def names_after(unit: MemoryUnit, text: str, given: Sequence[str] | None) -> tuple[Name, ...]:
    """Returns a corrected memory's entities.

    Unless they are given, they are those that the new text names, and those that the old text never did.
    """
    if given is not None:
        return tuple(map(Name, given))
    before, after = fold(unit.text), fold(text)
    kept = [name for name in names_of(unit) if is_named(name.text, after) or not is_named(name.text, before)]
    return (*kept, *map(Name, evident_names(text) if text != unit.text else []))


def facts_of(unit: MemoryUnit) -> QuerySet[MemoryUnit]:
    """Returns the facts that a decision on this memory is kept on. An opinion has none."""
    this = MemoryUnit.objects.just(unit)
    if unit.fact_type == FactType.OPINION:
        return this.none()
    if unit.origin == Origin.PASSAGE:
        return derived_from(this, *FACTS)
    return this if unit.origin in FACTS else sources_of(this)


def family_of(unit: MemoryUnit, state: State) -> QuerySet[MemoryUnit]:
    """Returns the memories that take this one's new state. An earlier decision on a relative stands."""
    facts = facts_of(unit)
    relatives = facts | derived_from(facts, Origin.TRANSLATION)
    if not unit.invalidated_at:
        relatives = relatives.filter(invalidated_at=None)
    if state == "superseded" and not unit.valid_until:
        relatives = relatives.filter(valid_until=None)
    return MemoryUnit.objects.in_bank_of(unit).filter(pk__in={unit.pk, *keys_of(relatives)})


def check_decision(unit: MemoryUnit, state: State, since: datetime | None) -> None:
    start = unit.valid_from or holds_from(unit)
    if state == "superseded" and since and since < start:
        advice = _("It held only from %(time)s. Give a later time, correct its date, or invalidate it.")
        local = start.astimezone(zone_at(unit.utc_offset))
        raise Invalid(advice % {"time": local.isoformat(timespec="minutes")}, "valid_until")
    if state != "invalidated" and unit.invalidated_at and corrections_of(unit):
        raise Conflict(_("This passage says what a curator has corrected. Change the corrected fact instead"))


def decide(bank: Bank, unit: MemoryUnit, state: State, since: datetime | None, reason: str) -> None:
    """Keeps the decision on the facts and passages, from which everything else can be derived again.

    An observation that was decided on stays, so that the decision can be undone.
    """
    check_decision(unit, state, since)
    family, passages = family_of(unit, state), sources_of(facts_of(unit)).exclude(pk=unit.pk)
    timelines = set(family.values_list("timeline", flat=True))
    drop_conclusions(family, sparing=unit)
    hold(family, state, since, reason)
    follow_facts(bank, passages)
    if unit.origin == Origin.PASSAGE and state != "invalidated":
        facts = facts_from(unit)
        if facts and (unit.original_text or any(map(wrong_claim, facts))):
            follow_facts(bank, family.filter(pk=unit.pk))
    settle(bank.pk, timelines)
