"""Judges the LLM by how many of its latest facts and decisions failed Backstory's checks."""

from typing import NamedTuple

from django.conf import settings

from memory.models import LlmRequest

CALLS_READ, DECIDING_CALLS = 100, 10
OFTEN, FEW = 0.15, 3  # a share of its facts, and how many must have been dropped for that to count


class Checked(NamedTuple):
    kept: int
    dropped: int

    @property
    def share_dropped(self) -> float:
        return self.dropped / max(self.kept + self.dropped, 1)


class Record(NamedTuple):
    facts: Checked
    deciding_calls: Checked  # one counts as dropped if any of its answers was

    @property
    def is_poor(self) -> bool:
        drops_facts = self.facts.dropped >= FEW and self.facts.share_dropped >= OFTEN
        return drops_facts or (self.deciding_calls.dropped >= 2 and self.deciding_calls.share_dropped >= 0.5)


def record_of_the_model() -> Record:
    calls = LlmRequest.objects.filter(model=settings.BACKSTORY.llm_model, kept__isnull=False).order_by("-pk")
    rows = list(calls.values_list("purpose", "kept", "dropped")[:CALLS_READ])
    facts = [(kept or 0, dropped or 0) for purpose, kept, dropped in rows if purpose != "consolidation"]
    failed = [bool(dropped) for purpose, _, dropped in rows if purpose == "consolidation"][:DECIDING_CALLS]
    return Record(
        Checked(sum(kept for kept, _ in facts), sum(dropped for _, dropped in facts)),
        Checked(len(failed) - sum(failed), sum(failed)),
    )


def is_unreliable() -> bool:
    return record_of_the_model().is_poor
