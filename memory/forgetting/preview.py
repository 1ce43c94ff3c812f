"""Says what a delete would take, with no lock and no write."""

from dataclasses import dataclass

from django.db.models import Q

from memory.forgetting.delete import Deleted
from memory.forgetting.plan import plan_delete
from memory.forgetting.targets import Targets
from memory.models import Bank, MemoryUnit
from memory.reports.counts import tally
from memory.scope import EVERYTHING

EXAMPLES = 100


@dataclass(frozen=True, kw_only=True)
class Preview(Deleted):
    memories_by_origin: dict[str, int]
    documents: int
    mental_model_versions: int
    examples: list[MemoryUnit]

    @property
    def unlisted(self) -> int:
        return sum(self.memories_by_origin.values()) - len(self.examples)


def preview(bank: Bank, targets: Targets, tags: Q = EVERYTHING, examples: int = EXAMPLES) -> Preview:
    """Counts all that would go, and takes its examples from within the tags."""
    plan = plan_delete(bank, targets)
    return Preview(
        memories=plan.count(),
        memories_in_documents=plan.count_in_documents(),
        memories_by_origin=tally(plan.units, "origin"),
        documents=plan.documents.count(),
        mental_model_versions=plan.versions().count(),
        examples=list(plan.units.filter(tags).select_related("document").order_by("pk")[:examples]),
    )
