"""Why a recall did or did not return a memory, and how each candidate's rank moved on the way."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from memory.models import MemoryUnit
from memory.scope import Scope
from recall.pipeline import Recalled
from recall.ranking.candidates import Hit
from recall.ranking.fusion import ARMS
from recall.ranking.scoring import Scored

Outcome = Literal[
    "returned",
    "invalidated",
    "tags",
    "filters",
    "types",
    "as_of",
    "no_arm",
    "not_fused",
    "floor",
    "repeat",
    "deferred",
    "long_reply",
    "limit",
    "budget",
]


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    place: int | None = None  # among the results
    rank: int | None = None  # among all the candidates
    floor: str = ""  # the one of `min_scores` that it failed


class Course(NamedTuple):
    """A candidate's rank after each stage."""

    unit: int
    arm: int | None  # its best; None when only a neighbour brought it
    fusion: int
    reranker: int
    boosts: int


class Explanation:
    def __init__(self, recalled: Recalled) -> None:
        self.recalled = recalled
        self.places = {memory.pk: place for place, (memory, _) in enumerate(recalled.results, 1)}
        self.scores = {scored.id: scored for scored in recalled.ranked}

    @cached_property
    def hits(self) -> dict[int, dict[str, tuple[int, Hit]]]:
        """Returns, for each candidate, the arms that found it, with its rank in each."""
        found: dict[int, dict[str, tuple[int, Hit]]] = {}
        for arm, hits in self.recalled.evidence.hits.items():
            for rank, hit in enumerate(hits, 1):
                found.setdefault(hit.id, {})[arm] = rank, hit
        return found

    @cached_property
    def courses(self) -> dict[int, Course]:
        """Returns each candidate's ranks through the stages, in the final order."""
        by_points = sorted(self.recalled.ranked, key=lambda scored: (-scored.points, scored.fused_rank))
        reranked = {scored.id: rank for rank, scored in enumerate(by_points, 1)}
        return {
            s.id: Course(s.id, self.best_arm_rank(s.id), s.fused_rank, reranked[s.id], rank)
            for rank, s in enumerate(self.recalled.ranked, 1)
        }

    def best_arm_rank(self, unit: int) -> int | None:
        return min((rank for arm, (rank, _) in self.hits.get(unit, {}).items() if arm in ARMS), default=None)

    @cached_property
    def cut(self) -> int | None:
        """Returns the rank of the first candidate that there was no room for."""
        over = (
            self.courses[unit].boosts for unit, fate in self.recalled.fates.items() if fate == "over budget"
        )
        return next(over, None)

    @property
    def cut_by_limit(self) -> bool:
        return len(self.places) == self.recalled.request.limit

    def verdict(self, unit: MemoryUnit) -> Verdict:
        if not (scored := self.scores.get(unit.pk)):
            unranked: Outcome = "not_fused" if unit.pk in self.hits else "no_arm"
            return Verdict(out_of_scope(self.recalled.request.scope, unit) or unranked)
        known = Verdict("returned", self.places.get(unit.pk), self.courses[unit.pk].boosts)
        if known.place:
            return known
        if floor := self.failed_floor(scored):
            return replace(known, outcome="floor", floor=floor)
        if self.recalled.fates.get(unit.pk) == "repeat":
            return replace(known, outcome="repeat")
        if self.cut and (known.rank or 0) < self.cut:
            has_facts = any(unit.pk in dict(memory.sources) for memory, _ in self.recalled.results)
            return replace(known, outcome="deferred" if has_facts else "long_reply")
        return replace(known, outcome="limit" if self.cut_by_limit else "budget")

    def failed_floor(self, scored: Scored) -> str:
        floors = self.recalled.floors.items()
        return next((name for name, floor in floors if (getattr(scored, name) or 0) < floor), "")


def out_of_scope(scope: Scope, unit: MemoryUnit) -> Outcome | None:
    if unit.invalidated_at:
        return "invalidated"
    this = MemoryUnit.objects.filter(pk=unit.pk)
    if not this.filter(scope.tags).exists():
        return "tags"
    if not this.filter(scope.where.filter(scope.bank)).exists():
        return "filters"
    if not this.filter(scope.of_types()).exists():
        return "types"
    return None if this.filter(scope.in_force()).exists() else "as_of"
