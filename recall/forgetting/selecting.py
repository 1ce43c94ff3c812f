"""Finds the passages that fit a description, and turns a list of them into a delete."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory import limits
from memory.db.sql import among
from memory.errors import Invalid, Unavailable
from memory.forgetting import targets
from memory.forgetting.plan import plan_delete
from memory.forgetting.targets import Targets, keys_of
from memory.models import Bank, FactType, MemoryUnit, Origin, UnitSource
from memory.reports import lists
from memory.scope import Scope, Where
from recall.forgetting.following import by_first_name, going_on
from recall.forgetting.naming import Reason, naming, spellings_of
from recall.pipeline import recall
from recall.ranking.fitted import FLOOR
from recall.request import MinScores, RecallRequest

RECALLED = 50  # the most that a query finds by meaning; by its words, it finds them all
WITH_FOLLOWERS = 2.5  # times the limit


@dataclass(frozen=True)
class Selection:
    units: QuerySet[MemoryUnit]  # all within the tags that would go
    reasons: dict[int, Reason]  # the passages that are offered; the rest go because those do
    is_complete: bool


def select(
    scope: Scope, query: str = "", entity: str = "", limit: int = limits.PAGE, names_tags: bool = False
) -> Selection:
    """Returns what would go with the first `limit` passages that fit every part of the description."""
    if not (query or entity or names_tags or scope.where != Where(time_field=scope.where.time_field)):
        raise Invalid("Describe what to forget: give a query, an entity, tags, a time or another filter.")
    if scope.where.start and scope.where.start == scope.where.end:
        raise Invalid("It is left out of the range, so it must be after `start_date`.", "end_date")
    bank = scope.bank
    # An observation that fits may also rest on passages that do not.
    within = MemoryUnit.objects.filter(scope.tags, scope.where.filter(bank), bank=bank).exclude(chunk=None)
    spelt = {text: spellings_of(bank, text) for text in (query, entity) if text}
    named = {text: naming(within, bank, text, names) for text, names in spelt.items()}
    fitting = [named[query].keys() | keys_of(about(within, scope, query))] if query else []
    fitting += [set(named[entity])] if entity else []
    passages = MemoryUnit.objects.filter(bank=bank, origin=Origin.PASSAGE)
    for units in [within.filter(pk__in=among(keys)) for keys in fitting] or [within]:
        passages = passages.filter(pk__in=among(targets.memories(units, scope.tags).passages))
    found = list(passages.order_by("pk").values_list("pk", flat=True)[: limit + 1])
    names = (
        spelt[entity] if entity else spelt.get(query, [])[1:]
    )  # a query is a name only if an entity has it
    followers = going_on(within, found[:limit], names) if spelt else {}
    reasons, count = dict[int, Reason](), 0
    for count, key in enumerate(found[:limit], 1):  # noqa: B007
        reasons[key] = named.get(entity or query, {}).get(key, "match")
        reasons |= followers.get(key, {})
        if len(reasons) >= WITH_FOLLOWERS * limit:
            break
    if not (query and entity):
        others = (key for key in by_first_name(within, bank, found[:count], names) if key not in found)
        by_name: dict[int, Reason] = dict.fromkeys(islice(others, limit), "follows")
        reasons = by_name | reasons
    plan = plan_delete(bank, Targets(passages=set(reasons)))
    return Selection(plan.units.filter(scope.tags | Q(pk__in=among(reasons))), reasons, count == len(found))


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
