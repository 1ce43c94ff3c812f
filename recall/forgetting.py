"""Forgets by description, in two steps: a preview lists memories, and a second call erases exactly those."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory import limits
from memory.db.sql import among
from memory.errors import Invalid, Unavailable
from memory.forgetting import targets
from memory.forgetting.plan import plan_delete
from memory.forgetting.targets import Targets, keys_of
from memory.language.names import is_named, name_key
from memory.language.terms import fold
from memory.models import Bank, Entity, FactType, MemoryUnit, Origin, UnitSource
from memory.models.units import WAS_EDITED
from memory.reports import lists
from memory.scope import Scope, Where
from recall.pipeline import recall
from recall.ranking.fitted import FLOOR
from recall.request import MinScores, RecallRequest

RECALLED = 50  # the most that a query finds by meaning; by its words, it finds them all


@dataclass(frozen=True)
class Selection:
    units: QuerySet[MemoryUnit]  # all within the tags that would go
    matched: set[int]  # the passages that fit the description; the rest go because those do
    is_complete: bool


def select(scope: Scope, query: str = "", entity: str = "", limit: int = limits.PAGE) -> Selection:
    """Returns what would go with the first `limit` passages that fit every part of the description."""
    if not (query or entity or scope.where != Where(time_field=scope.where.time_field)):
        raise Invalid("Describe what to forget: give a query, an entity, metadata, a time or another filter.")
    if scope.where.start and scope.where.start == scope.where.end:
        raise Invalid("It is left out of the range, so it must be after `start_date`.", "end_date")
    bank = scope.bank
    # An observation that fits may also rest on passages that do not.
    within = MemoryUnit.objects.filter(scope.tags, scope.where.filter(bank), bank=bank).exclude(chunk=None)
    fitting = [about(within, scope, query)] if query else []
    fitting += [mentioning(within, bank, entity)] if entity else []
    passages = MemoryUnit.objects.filter(bank=bank, origin=Origin.PASSAGE)
    for units in fitting or [within]:
        passages = passages.filter(pk__in=among(targets.memories(units, scope.tags).passages))
    found = list(passages.order_by("pk").values_list("pk", flat=True)[: limit + 1])
    plan = plan_delete(bank, Targets(passages=set(found[:limit])))
    going = plan.units.filter(scope.tags | Q(pk__in=among(found)))
    return Selection(going, set(found[:limit]), len(found) <= limit)


def about(units: QuerySet[MemoryUnit], scope: Scope, query: str) -> QuerySet[MemoryUnit]:
    """Returns the memories that have all of the query's words, or that recall finds, with their copies."""
    asked = RecallRequest(
        scope=replace(scope, types=(FactType.WORLD, FactType.EXPERIENCE)),
        query=query,
        now=timezone.now(),
        max_tokens=10**9,
        limit=RECALLED,
        min_scores=MinScores(final=FLOOR),
    )
    recalled = recall(asked)
    if skipped := recalled.report.skipped:  # a preview that lacks some would look complete
        raise Unavailable(next(iter(skipped.values())), retry_after=5)
    found = units.filter(pk__in=[memory.pk for memory, _ in recalled.results])
    copies = units.filter(fingerprint__in=keys_of(found, "fingerprint") - {0})
    keys = keys_of(found) | keys_of(copies) | keys_of(lists.containing(units, query))
    keys |= lists.once_containing(units, query)
    return units.filter(pk__in=among(keys))


def mentioning(units: QuerySet[MemoryUnit], bank: Bank, entity: str) -> QuerySet[MemoryUnit]:
    """Returns the memories that mention an entity, which is given by its id, its name or an alias."""
    try:
        named = Q(uuid=UUID(entity))
    except ValueError:
        named = Q(key=name_key(entity)) | Q(aliases__key=name_key(entity))
    entities = Entity.objects.filter(named, bank=bank)
    # Without an LLM, not every name becomes an entity.
    spelled = lists.containing(units, entity).values_list("pk", "text")
    earlier = units.filter(WAS_EDITED).values_list("pk", "original_text")
    naming = among(key for key, text in (*spelled, *earlier) if is_named(entity, fold(text)))
    return units.filter(
        Q(mentions__entity__in=entities) | Q(mentions__key=name_key(entity)) | Q(pk__in=naming)
    )


def listed(bank: Bank, memory_ids: Collection[UUID], tags: Q) -> QuerySet[MemoryUnit]:
    """Returns those of these memories that lie within the tags, or whose listed fact does by a label."""
    units = MemoryUnit.objects.filter(bank=bank, uuid__in=memory_ids)
    labelled = UnitSource.objects.filter(unit__in=units.filter(tags).exclude(chunk=None)).values("source")
    return units.filter(tags | Q(pk__in=labelled))


def chosen(bank: Bank, memory_ids: Collection[UUID], tags: Q) -> Targets:
    """Takes these memories. One that goes with the listed passages anyway takes no further passage along."""
    units = listed(bank, memory_ids, tags)
    first = Targets(passages=keys_of(units.filter(origin=Origin.PASSAGE)))
    others = keys_of(units) - keys_of(plan_delete(bank, first).units)
    return first | targets.memories(MemoryUnit.objects.in_bank(bank).filter(pk__in=among(others)), tags)
