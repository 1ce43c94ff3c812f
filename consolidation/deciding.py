"""One batch of facts in one scope: pair each with what is related, ask the LLM once, and apply the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from consolidation import observations
from consolidation.decisions import Decision, joint_text
from consolidation.observations import Change, CitedFact, observations_in
from consolidation.pairing import pairs_for
from consolidation.rivals import related_to
from consolidation.scopes import Tags
from consolidation.verdicts import decisions_on
from memory.language.content import content_of, share_of
from memory.language.terms import fingerprint, terms
from memory.models import Bank, MemoryUnit, SourceRole
from memory.operations.job import Job
from memory.providers.metering import Call, SourceDeleted
from memory.tracing import traced
from memory.units import validity

SAID_AGAIN = 0.8
FULL = "Its scope has max_observations_per_scope observations already"


def room_in(bank: Bank, scope: Tags) -> float:
    if (most := bank.config.for_scope(scope).max_observations_per_scope) < 0:
        return float("inf")
    return most - observations_in(bank, scope).filter(valid_until=None, invalidated_at=None).count()


def is_a_part(text: str, whole: str) -> bool:
    return share_of(content_of(text), content_of(whole)) >= SAID_AGAIN and not content_of(
        whole
    ) <= content_of(text)


def is_the_mistake(decision: Decision, decisions: Sequence[Decision]) -> bool:
    """Of the values that one timeline has had, a correction is of the one that was told last."""
    pair, timeline = decision.pair, decision.pair.other.unit.timeline
    rivals = (one.pair for one in decisions if one.verdict == "corrects" and one.pair.fact is pair.fact)
    if timeline and pair.in_order[1] is pair.other:
        return False  # that correction has found its mistake already
    return decision.verdict == "corrects" and not any(
        timeline and one.other.unit.timeline == timeline and one.other.told > pair.other.told
        for one in rivals
    )


@traced("consolidation.decide")
def decide(job: Job, scope: Tags, sources: Sequence[CitedFact]) -> list[MemoryUnit]:
    """Returns the facts that the scope has no room for. Raises SourceDeleted if anything read has changed."""
    facts = [fact for fact, _ in sources]
    is_full = room_in(job.bank, scope) <= 0
    pairs = pairs_for(job.bank, facts, related_to(job.bank, scope, facts), is_full)
    related = list({pair.other.unit: None for pair in pairs if pair.other.unit not in facts})
    read = {unit.pk: unit.updated_at for unit in (*facts, *related)}
    call = Call(job.bank, "consolidation", job.operation.external_id, units=list(read))
    decisions = decisions_on(call, job.bank.config.for_scope(scope), pairs, is_full)
    with job.commit() as bank:
        if dict(MemoryUnit.objects.in_bank(bank).filter(pk__in=read).values_list("pk", "updated_at")) != read:
            raise SourceDeleted("A memory changed while the LLM read it")
        request = call.requests().order_by("pk").values_list("pk", flat=True).last() if decisions else None
        return Batch(job, bank, scope, sources, related, request).apply(decisions)


@dataclass
class Batch:
    job: Job
    bank: Bank
    scope: Tags
    sources: Sequence[CitedFact]
    related: Sequence[MemoryUnit]
    request: int | None

    def apply(self, decisions: Sequence[Decision]) -> list[MemoryUnit]:
        homes = {unit.pk: MemoryUnit.objects.just(unit).get() for unit in self.related}
        for source in self.sources:
            own = [one for one in decisions if one.pair.fact.unit == source[0]]
            if home := self.place(source, own, homes):
                homes[source[0].pk] = home
        self.keep_together(decisions, homes)
        facts = [fact for fact, _ in self.sources]
        for decision in decisions:
            fact, other = (homes.get(side.unit.pk) for side in (decision.pair.fact, decision.pair.other))
            if decision.verdict != "repeats" and fact and other:
                observations.oppose(fact, other, is_the_mistake(decision, decisions), self.change(decision))
                if (
                    decision.verdict == "corrects"
                    and decision.wording
                    and decision.pair.in_order[1].unit in facts
                ):
                    self.keep_the_rest(homes[decision.pair.in_order[0].unit.pk], decision, decision.wording)
                elif is_a_part(decision.still_true, (old := homes[decision.pair.in_order[0].unit.pk]).text):
                    self.keep_the_rest(old, decision, decision.still_true)
        return [fact for fact, _ in self.sources if fact.pk not in homes]

    def keep_together(self, decisions: Sequence[Decision], homes: dict[int, MemoryUnit]) -> None:
        """Things that were said together may each end one old value, and must not then end each other."""
        ending = {
            one.pair.fact.unit
            for one in decisions
            if one.verdict != "repeats" and one.pair.fact.unit.pk in homes
        }
        for one, other in combinations(sorted(ending, key=lambda fact: fact.pk), 2):
            if (one.document_id, one.mentioned_at) == (other.document_id, other.mentioned_at):
                validity.let_coexist(homes[one.pk], homes[other.pk])

    def keep_the_rest(self, old: MemoryUnit, decision: Decision, text: str) -> None:
        """Makes an observation of what a retired one also said, from the facts that say it."""
        old.refresh_from_db()
        if not (old.valid_until or old.invalidated_at) or self.twin_of(text):
            return
        links = list(old.sources.exclude(role=SourceRole.READ).select_related("source").order_by("pk"))
        shares = [share_of(content_of(link.source.text), content_of(text)) for link in links]
        kept = [
            link for link, share in zip(links, shares, strict=True) if share >= min(SAID_AGAIN, max(shares))
        ]
        # It goes when the fact that retired the old one does, since that one then holds again.
        read = [old, decision.pair.in_order[1].unit]
        own = [(link.source, SourceRole(link.role)) for link in kept]
        if decision.verdict == "corrects":  # the old facts were wrong, so it rests on the correction
            own, read = [(decision.pair.in_order[1].unit, SourceRole.SOURCE)], [old]
        sources = [
            *own,
            *((unit, SourceRole.READ) for unit in read),
            *self.borrowed(text, [*read, *(unit for unit, _ in own)]),
        ]
        self.job.count("observations_created", 1)
        observations.create(self.bank, self.scope, text, sources, self.change(decision))
        validity.settle(old.bank_id, [old.timeline])

    def twin_of(self, text: str) -> MemoryUnit | None:
        current = observations_in(self.bank, self.scope).filter(valid_until=None, invalidated_at=None)
        return current.filter(fingerprint=fingerprint(text)).first()

    def change(self, decision: Decision | None) -> Change:
        return Change(decision.reason if decision else "It is new.", self.request)

    def borrowed(self, text: str, cited: Sequence[MemoryUnit]) -> list[CitedFact]:
        """Returns the uncited memories in the prompt that the text took words from.

        The text must go when any of those does.
        """
        foreign = set(terms(text)).difference(term for unit in cited for term in terms(unit.text))
        read = [unit for unit in (*(fact for fact, _ in self.sources), *self.related) if unit not in cited]
        return [(unit, SourceRole.READ) for unit in read if foreign.intersection(terms(unit.text))]

    def place(
        self, source: CitedFact, own: Sequence[Decision], homes: dict[int, MemoryUnit]
    ) -> MemoryUnit | None:
        """Returns the observation that a fact joins or becomes, or None if there is no room for one."""
        fact = source[0]
        decision = next(
            (one for one in own if one.verdict == "repeats" and one.pair.other.unit.pk in homes), None
        )
        if decision:
            home = MemoryUnit.objects.just(homes[decision.pair.other.unit.pk]).get()
            text = joint_text(decision, home.text)
        else:
            decision = next(iter(own), None)
            text = next(
                (one.wording for one in own if one.wording and one.pair.in_order[1].unit == fact), fact.text
            )
            if not (twin := self.twin_of(text)):
                if not decision and room_in(self.bank, self.scope) <= 0:
                    return None
                self.job.count("observations_created", 1)
                sources = [source, *self.borrowed(text, [fact])]
                return observations.create(self.bank, self.scope, text, sources, self.change(decision))
            home, text = twin, ""
        self.job.count("observations_updated", 1)
        observations.update(home, text, [source, *self.borrowed(text, [home, fact])], self.change(decision))
        return home
