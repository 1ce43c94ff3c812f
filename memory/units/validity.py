"""Works out the period in which each memory held. The caller holds the bank's lock.

Observations that rule each other out share a timeline. Each holds from the time of its events until
the next one's, so the order in which they arrived makes no difference.
"""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from memory.db import sql
from memory.models import FactType, MemoryUnit, ObservationHistory


def happened_at(unit: MemoryUnit) -> datetime:
    return unit.occurred_start or unit.mentioned_at or unit.created_at


def members_of(timeline: UUID) -> list[MemoryUnit]:
    """In order. Two events of the same time go by when they were told."""
    observations = MemoryUnit.objects.filter(timeline=timeline, fact_type=FactType.OBSERVATION)
    return list(observations.order_by("valid_from", "mentioned_at", "pk"))


def settle(timelines: Iterable[UUID | None], reason: str = "", request: int | None = None) -> None:
    for timeline in filter(None, timelines):
        members = members_of(timeline)
        present = {member.uuid for member in members}
        false = {m.pk for m in members if (m.invalidated_at if m.held else m.corrected_by in present)}
        for place, member in enumerate(members, 1):
            if member.held:  # its own period is the curator's, but it still ends the one before it
                continue
            until = next((later.valid_from for later in members[place:] if later.pk not in false), None)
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
            {"timeline": timeline, "members": [member.pk for member in members]},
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
