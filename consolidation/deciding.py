"""One batch of facts in one scope: recall what is related, ask the LLM once, and apply what it decides."""

from collections.abc import Sequence
from dataclasses import dataclass

from consolidation import observations
from consolidation.observations import Change, CitedFact, observations_in
from consolidation.prompt import Decision, Decisions, consolidation_prompt
from consolidation.rivals import related_to
from consolidation.scopes import Tags
from memory.language.terms import fingerprint, terms
from memory.models import Bank, MemoryUnit, SourceRole
from memory.operations.job import Job
from memory.providers import llm
from memory.providers.metering import Call, SourceDeleted
from memory.providers.replies import BadReply
from memory.tracing import traced
from memory.units import validity

LONGEST_TEXT = 2000
SAID_AGAIN = 0.8
FULL = "Its scope has max_observations_per_scope observations already"


def share_in(text: str, fact: str) -> float:
    """Returns how much of a fact's wording a text has."""
    own = set(terms(fact))
    return len(own.intersection(terms(text))) / max(len(own), 1)


def room_in(bank: Bank, scope: Tags) -> float:
    if (most := bank.config.for_scope(scope).max_observations_per_scope) < 0:
        return float("inf")
    return most - observations_in(bank, scope).filter(valid_until=None, invalidated_at=None).count()


def check(decisions: Sequence[Decision], facts: int, related: int) -> None:
    for decision in decisions:
        cited = [*decision.facts, *decision.conflicts]
        if not decision.facts or not all(1 <= number <= facts for number in cited):
            raise BadReply("The LLM cited a fact that it was not given")
        if decision.action != "create" and not 1 <= (decision.observation or 0) <= related:
            raise BadReply("The LLM cited an observation that it was not given")


@traced("consolidation.decide")
def decide(job: Job, scope: Tags, sources: Sequence[CitedFact]) -> list[MemoryUnit]:
    """Returns the facts that the scope has no room for. Raises SourceDeleted if anything read has changed."""
    facts = [fact for fact, _ in sources]
    related = related_to(job.bank, scope, facts)
    read = {unit.pk: unit.updated_at for unit in (*facts, *related)}
    call = Call(job.bank, "consolidation", job.operation.external_id, units=list(read))
    decisions: list[Decision] = []
    if len(read) > 1:
        config, is_full = job.bank.config.for_scope(scope), room_in(job.bank, scope) <= 0
        prompt = consolidation_prompt(config, facts, related, is_full)
        decisions = llm.ask(
            call, prompt, Decisions, lambda reply: check(reply.decisions, len(facts), len(related))
        ).decisions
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
        numbers = range(1, len(self.sources) + 1)
        alone = set(numbers).difference(number for decision in decisions for number in decision.facts)
        decisions = [
            *decisions,
            *(Decision(action="create", facts=[n], reason="It is new.") for n in sorted(alone)),
        ]
        placed = [(decision, self.place(decision)) for decision in decisions]
        homes = {number: home for decision, home in placed if home for number in decision.facts}
        for decision, home in placed:
            rivals = [homes[number] for number in decision.conflicts if number in homes]
            if decision.action == "retire":
                rivals.append(self.related[(decision.observation or 0) - 1])
            for rival in rivals:
                if home:
                    observations.oppose(home, rival, decision.never_true, self.change(decision))
            if home and decision.action == "retire" and decision.still_true.strip():
                self.keep_the_rest(rivals[-1], decision)
        return [self.sources[number - 1][0] for number in numbers if number not in homes]

    def keep_the_rest(self, old: MemoryUnit, decision: Decision) -> None:
        """Makes an observation of what a retired one also said, from the facts that say it."""
        text = decision.still_true.strip()[:LONGEST_TEXT]
        old.refresh_from_db()
        current = observations_in(self.bank, self.scope).filter(valid_until=None, invalidated_at=None)
        if not (old.valid_until or old.invalidated_at) or current.filter(fingerprint=fingerprint(text)):
            return
        links = list(old.sources.exclude(role=SourceRole.READ).select_related("source").order_by("pk"))
        shares = [share_in(text, link.source.text) for link in links]
        kept = [
            link for link, share in zip(links, shares, strict=True) if share >= min(SAID_AGAIN, max(shares))
        ]
        # It goes when the fact that retired the old one does, since that one then holds again.
        read = [old, *(self.sources[number - 1][0] for number in decision.facts)]
        sources = [
            *((link.source, SourceRole(link.role)) for link in kept),
            *((unit, SourceRole.READ) for unit in read),
            *self.borrowed(text, read),
        ]
        self.job.count("observations_created", 1)
        observations.create(self.bank, self.scope, text, sources, self.change(decision))
        validity.settle(old.bank_id, [old.timeline])

    def change(self, decision: Decision) -> Change:
        return Change(decision.reason[:LONGEST_TEXT], self.request)

    def borrowed(self, text: str, cited: Sequence[MemoryUnit]) -> list[CitedFact]:
        """Returns the uncited memories in the prompt that the text took words from.

        The text must go when any of those does.
        """
        foreign = set(terms(text)).difference(term for unit in cited for term in terms(unit.text))
        read = [unit for unit in (*(fact for fact, _ in self.sources), *self.related) if unit not in cited]
        return [(unit, SourceRole.READ) for unit in read if foreign.intersection(terms(unit.text))]

    def place(self, decision: Decision) -> MemoryUnit | None:
        sources = [self.sources[number - 1] for number in dict.fromkeys(decision.facts)]
        text = decision.text.strip()[:LONGEST_TEXT]
        if decision.action == "update":
            home = MemoryUnit.objects.in_bank(self.bank).get(
                pk=self.related[(decision.observation or 0) - 1].pk
            )
            sources += self.borrowed(text, [home, *(fact for fact, _ in sources)])
        else:
            text = text or " ".join(fact.text for fact, _ in sources)[:LONGEST_TEXT]
            current = observations_in(self.bank, self.scope).filter(valid_until=None, invalidated_at=None)
            if not (twin := current.filter(fingerprint=fingerprint(text)).first()):
                if decision.action == "create" and room_in(self.bank, self.scope) <= 0:
                    return None
                self.job.count("observations_created", 1)
                sources += self.borrowed(text, [fact for fact, _ in sources])
                return observations.create(self.bank, self.scope, text, sources, self.change(decision))
            home, text = twin, ""
        self.job.count("observations_updated", 1)
        observations.update(home, text, sources, self.change(decision))
        return home
