"""Writing observations. The caller holds the bank's lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import or_

from django.db.models import QuerySet

from consolidation.scopes import Tags
from memory.language.times import at_offset
from memory.models import Bank, FactType, MemoryUnit, Origin, SourceRole, UnitSource
from memory.scope import tags_filter
from memory.understanding.traits import Trait
from memory.units import validity
from memory.units.saving import Draft, save_unit

CitedFact = tuple[MemoryUnit, SourceRole]


def observations_in(bank: Bank, scope: Tags) -> QuerySet[MemoryUnit]:
    return MemoryUnit.objects.filter(tags_filter(scope, "exact"), bank=bank, fact_type=FactType.OBSERVATION)


@dataclass(frozen=True)
class Change:
    """Why, for the history."""

    reason: str
    request: int | None = None


def create(bank: Bank, scope: Tags, text: str, sources: Sequence[CitedFact], change: Change) -> MemoryUnit:
    facts = [fact for fact, role in sources if role != SourceRole.READ]
    speakers, roles = {fact.speaker for fact in facts}, {fact.role for fact in facts}
    observation = MemoryUnit(
        bank=bank,
        tags=list(scope),
        novelty=max(fact.novelty for fact in facts),
        speaker=speakers.pop() if len(speakers) == 1 else "",
        role=roles.pop() if len(roles) == 1 else "other",
        utc_offset=facts[0].utc_offset,
    )
    validity.inherit_decision(observation, facts)
    save_unit(observation, draft_of(observation, text, facts))
    add_sources(observation, text, sources)
    validity.record(observation, "created", reason=change.reason, request=change.request)
    return observation


def update(observation: MemoryUnit, text: str, sources: Sequence[CitedFact], change: Change) -> None:
    previous = observation.text
    add_sources(observation, text or previous, sources)
    action = "reinforced" if observation.text == previous else "updated"
    validity.record(observation, action, previous, change.reason, change.request)
    if observation.timeline:
        settle(observation, change)


def draft_of(observation: MemoryUnit, text: str, facts: Sequence[MemoryUnit]) -> Draft:
    """Returns the observation's draft, with the widest bounds of the facts' times."""
    told = [fact.mentioned_at for fact in facts if fact.mentioned_at]
    edges = [edge for fact in facts for edge in (fact.occurred_start, fact.occurred_end) if edge]
    return Draft(
        text=text,
        origin=Origin.CONSOLIDATION,
        fact_type=FactType.OBSERVATION,
        speaker=observation.speaker,
        role=observation.role,
        mentioned_at=at_offset(max(told, default=None), observation.utc_offset),
        occurred=(min(edges), max(edges)) if edges else None,
        labels=reduce(or_, (fact.labels for fact in facts), 0),
        only_rewords=bool(facts) and all(fact.traits & Trait.REWORDS for fact in facts),
    )


def add_sources(observation: MemoryUnit, text: str, sources: Sequence[CitedFact]) -> None:
    rows = (
        UnitSource(bank_id=observation.bank_id, unit=observation, source=fact, role=role)
        for fact, role in sources
    )
    UnitSource.objects.bulk_create(rows, ignore_conflicts=True)
    for fact, role in sources:
        if role != SourceRole.READ:
            observation.sources.filter(source=fact, role=SourceRole.READ).update(role=role)
    every = MemoryUnit.objects.filter(
        derived__unit=observation, derived__role__in=(SourceRole.SOURCE, SourceRole.ECHO)
    )
    own = MemoryUnit.objects.filter(derived__unit=observation, derived__role=SourceRole.SOURCE)
    facts = list(
        (own if own.exists() else every).only(
            "mentioned_at",
            "occurred_start",
            "occurred_end",
            "created_at",
            "document",
            "matter",
            "in_profile",
            "labels",
            "traits",
        )
    )
    # Facts from one document on one day are one witness.
    observation.proof_count = (
        len({(fact.document_id, fact.mentioned_at and fact.mentioned_at.date()) for fact in facts})
        if own.exists()
        else 1
    )
    observation.in_profile = any(fact.in_profile for fact in facts)
    observation.matter = observation.matter or next((fact.matter for fact in facts if fact.matter), "")
    validity.begin_with(observation, facts)
    save_unit(observation, draft_of(observation, text, facts))


def oppose(new: MemoryUnit, old: MemoryUnit, never_true: bool, change: Change) -> None:
    """Puts two observations that contradict each other on one timeline."""
    new.refresh_from_db()
    old.refresh_from_db()
    if new == old:
        return
    validity.join_timelines(new, old, never_true)
    settle(new, change)


def settle(observation: MemoryUnit, change: Change) -> None:
    """Gives a period of its own to an observation that was seen again after it had been replaced."""
    assert observation.timeline
    members = validity.members_of(observation.bank_id, observation.timeline)
    for member, following in pairwise(members):
        links = member.sources.filter(role=SourceRole.SOURCE).select_related("source")
        again = [
            link
            for link in links
            if following.valid_from and validity.holds_from(link.source) > following.valid_from
        ]
        if again and not member.held and validity.rule_each_other_out(member, following):
            facts = [link.source for link in again]
            returned = validity.recurrence_of(member)
            save_unit(returned, draft_of(returned, member.text, facts))
            UnitSource.objects.in_bank_of(member).filter(pk__in=[link.pk for link in again]).update(
                unit=returned
            )
            # Their shared wording may owe something to any of these facts.
            add_sources(
                returned,
                member.text,
                [(link.source, SourceRole.READ) for link in member.sources.select_related("source")],
            )
            add_sources(member, member.text, [(fact, SourceRole.READ) for fact in facts])
            validity.record(returned, "created", reason="It was seen again after it had been replaced.")
            settle(observation, change)
            return
    validity.settle(observation.bank_id, [observation.timeline], change.reason, change.request)
