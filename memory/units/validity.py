"""Decides the period in which each memory held. Nothing else writes a memory's validity.

Observations that rule each other out share a timeline. Each holds from `holds_from` until the
next one does, so the order in which they arrived makes no difference. A memory that is `held` has the
period that a curator gave it instead. The caller holds the bank's lock.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils import timezone

from memory.db import sql
from memory.language.sentences import sentences
from memory.models import FactType, MemoryUnit, ObservationHistory
from memory.models.units import VAGUE_LENGTHS

State = Literal["valid", "superseded", "invalidated"]


def holds_from(unit: MemoryUnit) -> datetime:
    """Returns the time from which a memory is known to hold.

    A plan holds from when it was told, and not from the day that it is for. What happened at some time in a
    month or a year is known to hold only from the end of that.
    """
    told = unit.mentioned_at or unit.created_at
    if not (unit.occurred_start and unit.occurred_end):
        return told
    length = unit.occurred_end - unit.occurred_start
    is_vague = any(shortest <= length <= longest for shortest, longest in VAGUE_LENGTHS)
    return min(told, unit.occurred_end if is_vague else unit.occurred_start)


def begin_with(observation: MemoryUnit, facts: Iterable[MemoryUnit]) -> None:
    """Has an observation hold from the earliest of its facts. The caller saves it."""
    observation.valid_from = min(map(holds_from, facts))


def inherit_decision(observation: MemoryUnit, facts: Sequence[MemoryUnit]) -> None:
    """Gives a new observation the period that a curator gave all of its facts. The caller saves it."""
    if all(fact.held for fact in facts):
        observation.held, observation.valid_until = True, facts[0].valid_until


def recurrence_of(observation: MemoryUnit) -> MemoryUnit:
    """Returns a new observation on the same timeline, for something that has become true again."""
    copied = ("bank_id", "tags", "timeline", "speaker", "role", "utc_offset")
    return MemoryUnit(**{name: getattr(observation, name) for name in copied})


def join_timelines(new: MemoryUnit, old: MemoryUnit, never_true: bool) -> None:
    """Puts two observations, and all that share a timeline with either, on one. The caller settles it."""
    note_who_coexists(new, old)
    timeline = old.timeline or new.timeline or uuid4()
    MemoryUnit.objects.in_bank_of(new).filter(timeline=new.timeline or timeline).update(timeline=timeline)
    MemoryUnit.objects.in_bank_of(new).filter(pk__in=[new.pk, old.pk]).update(timeline=timeline)
    new.timeline = timeline
    if never_true:  # a correction is told later, whatever date it gives
        earlier, later = sorted([old, new], key=lambda unit: (unit.mentioned_at or unit.created_at, unit.pk))
        MemoryUnit.objects.just(earlier).update(corrected_by=later.uuid)


def note_who_coexists(new: MemoryUnit, old: MemoryUnit) -> None:
    """Keeps apart two things that the new one ends. A new job ends the old one and an interview for it."""
    for one, other in ((new, old), (old, new)):
        if other.uuid in one.coexists_with:
            one.coexists_with.remove(other.uuid)
            one.save(update_fields=["coexists_with"])
    if new.timeline and new.timeline != old.timeline:
        others = [member.uuid for member in members_of(new.bank_id, new.timeline) if member != new]
        for member in members_of(old.bank_id, old.timeline) if old.timeline else [old]:
            member.coexists_with += others
            member.save(update_fields=["coexists_with"])


def let_coexist(one: MemoryUnit, other: MemoryUnit) -> None:
    """Has two observations both hold, should they come to be on one timeline."""
    one.refresh_from_db(fields=["coexists_with"])
    if one != other and other.uuid not in one.coexists_with:
        one.coexists_with.append(other.uuid)
        one.save(update_fields=["coexists_with"])


def rule_each_other_out(one: MemoryUnit, other: MemoryUnit) -> bool:
    return one.uuid not in other.coexists_with and other.uuid not in one.coexists_with


def hold(units: QuerySet[MemoryUnit], state: State, since: datetime | None, reason: str) -> None:
    """Gives memories the state that a curator chose. The caller settles the timelines that they were on."""
    now = timezone.now()
    units.update(
        held=True,
        invalidated_at=(since or now) if state == "invalidated" else None,
        valid_until=(since or now) if state == "superseded" else None,
        curated_at=now,
        updated_at=now,
        curator_reason=reason,
    )
    units.exclude(fact_type=FactType.OBSERVATION).update(timeline=None)


def follow_ends(passage: MemoryUnit, facts: Sequence[MemoryUnit], withheld: bool) -> None:
    """Withholds a passage or lets it stand. It ends when all that it says has, or when a curator said so."""
    now, ends = timezone.now(), [fact.valid_until for fact in facts]
    was_ended_whole = passage.held and passage.valid_until is not None
    has_ended = (
        not withheld and None not in ends and (was_ended_whole or len(ends) >= len(sentences(passage.text)))
    )
    passage.curated_at, passage.held = now, withheld or (was_ended_whole and has_ended)
    passage.invalidated_at = passage.invalidated_at or now if withheld else None
    passage.valid_until = max(filter(None, ends), default=passage.valid_until) if has_ended else None
    passage.save(update_fields=["curated_at", "held", "invalidated_at", "valid_until"])


def members_of(bank: int, timeline: UUID) -> list[MemoryUnit]:
    """Returns a timeline's observations in order. Two events of the same time go by when they were told."""
    observations = MemoryUnit.objects.in_bank(bank).filter(timeline=timeline, fact_type=FactType.OBSERVATION)
    return list(observations.order_by("valid_from", "mentioned_at", "pk"))


def settle(bank: int, timelines: Iterable[UUID | None], reason: str = "", request: int | None = None) -> None:
    """Works out the period of each observation on these timelines, and passes it on to its sources."""
    for timeline in filter(None, timelines):
        members = members_of(bank, timeline)
        present = {member.uuid for member in members}
        false = {m.pk for m in members if (m.invalidated_at if m.held else m.corrected_by in present)}
        for place, member in enumerate(members, 1):
            if member.held:  # its own period is the curator's, but it still ends the one before it
                continue
            rivals = (later for later in members[place:] if rule_each_other_out(member, later))
            until = next((later.valid_from for later in rivals if later.pk not in false), None)
            wrong = member.pk in false
            if (until, wrong) != (member.valid_until, bool(member.invalidated_at)):
                member.valid_until, member.invalidated_at = until, timezone.now() if wrong else None
                member.updated_at = timezone.now()
                member.save(update_fields=["valid_until", "invalidated_at", "updated_at"])
                record(
                    member,
                    "invalidated" if wrong else "superseded" if until else "restored",
                    reason=reason,
                    request=request,
                )
        sql.run(
            sql.load(__file__, "propagate_validity"),
            {"bank": bank, "timeline": timeline, "members": [member.pk for member in members]},
        )


def record(
    unit: MemoryUnit, action: str, previous_text: str = "", reason: str = "", request: int | None = None
) -> None:
    ObservationHistory.objects.create(
        bank_id=unit.bank_id,
        observation=unit,
        action=action,
        previous_text=previous_text,
        text=unit.text,
        reason=reason,
        request_id=request,
    )
