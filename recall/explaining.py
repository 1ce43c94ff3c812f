"""Why a recall did or did not return a memory, and how each candidate's rank moved on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from memory.models import Bank, Entity, MemoryUnit
from memory.scope import EVERYTHING, Scope
from memory.units.withholding import corrections_of
from recall.pipeline import Recalled, offers, recall
from recall.ranking.arms import Hit, Route
from recall.ranking.fusion import ARMS
from recall.ranking.scoring import Scored
from recall.ranking.selection import without_repeats

ARM_SETTINGS = {
    "semantic": "enable_semantic_search",
    "keyword": "enable_text_search",
    "graph": "enable_graph_retrieval",
    "temporal": "enable_temporal_retrieval",
}

Outcome = Literal[
    "returned",
    "invalidated",
    "corrected",
    "tags",
    "filters",
    "types",
    "as_of",
    "arm_off",
    "no_arm",
    "not_fused",
    "floor",
    "superseded",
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
    in_line: int | None = None  # once repeats are dropped, and others moved to the back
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
        for arm, hits in self.recalled.table.hits.items():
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
    def line(self) -> dict[int, int]:
        """Returns the place that each candidate would have among the results, given room for all."""
        recalled = self.recalled
        met = without_repeats(offers(recalled, recalled.offered, recalled.memories))
        return {unit: place for place, unit in enumerate((one.id for one, repeat in met if not repeat), 1)}

    @cached_property
    def cut(self) -> int | None:
        """Returns the rank after the last result's, if there was no room for some candidate."""
        if "over budget" not in self.recalled.fates.values():
            return None
        return max((self.courses[unit].boosts for unit in self.places), default=0) + 1

    @property
    def arms_off(self) -> list[str]:
        config = self.recalled.request.scope.bank.config
        return [arm for arm, setting in ARM_SETTINGS.items() if not getattr(config, setting)]

    @property
    def cut_by_limit(self) -> bool:
        return len(self.places) == self.recalled.request.limit

    def verdict(self, unit: MemoryUnit) -> Verdict:
        request = self.recalled.request
        if not (scored := self.scores.get(unit.pk)):
            if outcome := out_of_scope(request.scope, unit):
                return Verdict(outcome)
            is_for_an_arm = self.arms_off and unit.pk in self.found_with_every_arm
            return Verdict("not_fused" if unit.pk in self.hits else "arm_off" if is_for_an_arm else "no_arm")
        known = Verdict(
            "returned", self.places.get(unit.pk), self.courses[unit.pk].boosts, self.line.get(unit.pk)
        )
        if known.place:
            return known
        if self.recalled.is_omitted[scored.row]:
            return replace(known, outcome="superseded")
        if floor := self.failed_floor(scored):
            return replace(known, outcome="floor", floor=floor)
        if not known.in_line:
            return replace(known, outcome="repeat")
        if self.is_moved_back(scored.row):
            return replace(known, outcome="long_reply")
        if (known.rank or 0) < (self.cut or 0):  # a result has a worse score, so this one was moved back
            has_facts = any(unit.pk in dict(memory.sources) for memory, _ in self.recalled.results)
            return replace(known, outcome="deferred" if has_facts else "long_reply")
        return replace(known, outcome="limit" if self.cut_by_limit else "budget")

    def is_moved_back(self, row: int) -> bool:
        """Returns whether it is in the part of a reply that comes after every other candidate."""
        passing, offered = self.recalled.passing().tolist(), self.recalled.offered.tolist()
        places = {one: place for place, one in enumerate(passing)}
        return row in offered and any(places[one] > places[row] for one in offered[: offered.index(row)])

    @cached_property
    def found_with_every_arm(self) -> set[int]:
        request = self.recalled.request
        bank = with_arms(request.scope.bank, dict.fromkeys(ARM_SETTINGS, True))
        return set(recall(replace(request, scope=replace(request.scope, bank=bank))).table.ids.tolist())

    def tokens_up_to(self, unit: int) -> int:
        """Returns the budget that would reach this candidate."""
        ahead = (other for other, place in self.line.items() if place <= self.line[unit])
        return sum(self.scores[other].tokens for other in ahead)

    def failed_floor(self, scored: Scored) -> str:
        floors = self.recalled.floors.items()
        return next((name for name, floor in floors if (getattr(scored, name) or 0) < floor), "")


def with_arms(bank: Bank, arms: Mapping[str, bool]) -> Bank:
    """Returns a copy that is never saved, so that an arm can be changed for one recall alone."""
    copy = Bank(**{field.attname: getattr(bank, field.attname) for field in Bank._meta.concrete_fields})
    copy.overrides = copy.overrides | {ARM_SETTINGS[arm]: is_on for arm, is_on in arms.items()}
    return copy


def with_entities_named(scope: Scope, routes: Sequence[Route]) -> list[Route]:
    """Under a tag filter, only a curator's name is given, since any other may be from outside the scope."""
    entities = Entity.objects.in_bank(scope.bank).filter(pk__in=[one.entity for one in routes if one.entity])
    names = dict(
        (entities if scope.tags == EVERYTHING else entities.filter(renamed=True)).values_list("pk", "name")
    )
    return [one._replace(shared=names.get(one.entity or 0, one.shared)) for one in routes]


def out_of_scope(scope: Scope, unit: MemoryUnit) -> Outcome | None:
    if unit.invalidated_at:
        return "corrected" if corrections_of(unit) else "invalidated"
    this = MemoryUnit.objects.just(unit)
    if not this.filter(scope.tags).exists():
        return "tags"
    if not this.filter(scope.where.filter(scope.bank)).exists():
        return "filters"
    if not this.filter(scope.of_types()).exists():
        return "types"
    return None if this.filter(scope.in_force()).exists() else "as_of"
