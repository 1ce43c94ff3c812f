"""A bank's contents as lists show them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.postgres.aggregates import ArrayAgg, BoolOr
from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.search import SearchQueryField
from django.db.models import (
    BooleanField,
    Case,
    Count,
    Exists,
    F,
    Func,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, Coalesce, JSONObject
from django.utils import timezone

from memory.language.names import name_key
from memory.language.terms import quoted, terms
from memory.language.tokenisers import readings
from memory.models import (
    Bank,
    Document,
    DocumentItem,
    Entity,
    EntityAlias,
    EntityCooccurrence,
    FactType,
    LlmRequest,
    LlmRequestSource,
    MemoryLink,
    MemoryUnit,
    SourceRole,
    UnitEntity,
    UnitSource,
)
from memory.models.documents import DocumentQuerySet
from memory.models.managers import SHOWN, count_of
from memory.models.units import WAS_EDITED
from memory.reports import standing
from memory.scope import EVERYTHING

MAX_ABOUT = 50
MAX_WORDS = 50


def in_state(state: str | None) -> Q:
    """Returns the filter for a state. With no state, it matches all but the invalidated."""
    ended = Q(valid_until__lte=timezone.now())
    holding = {"valid": ~ended, "superseded": ended}.get(state or "", Q())
    return holding & Q(invalidated_at__isnull=state != "invalidated")


def has_link(kind: str) -> Exists:
    return Exists(MemoryLink.objects.filter(from_unit=OuterRef("pk"), link_type=kind))


def with_id(units: QuerySet[MemoryUnit], memory_id: str) -> QuerySet[MemoryUnit]:
    with suppress(ValueError):
        return units.filter(uuid=UUID(memory_id))
    return units.none()


def containing(units: QuerySet[MemoryUnit], words: str) -> QuerySet[MemoryUnit]:
    """Returns the units that a search box should find: by id, or by all of the words or their beginnings."""
    with suppress(ValueError):
        return units.filter(uuid=UUID(words))
    # The units may be of any bank, and a bank may be half way through re-indexing.
    wanted = [
        " & ".join(f"{quoted(term)}:*" for term in found[:MAX_WORDS]) for found in readings(words) if found
    ]
    if not wanted:
        return units.filter(text__icontains=words) if words else units
    query = Cast(Value(" | ".join(wanted)), SearchQueryField())
    return units.filter(
        Func("search_vector", query, function="", arg_joiner=" @@ ", output_field=BooleanField())
    )


def once_containing(units: QuerySet[MemoryUnit], words: str) -> set[int]:
    """Returns the memories that had all of the words before a curator's change. Their documents still do."""
    wanted, earlier = set(terms(words)), units.filter(WAS_EDITED).values_list("pk", "original_text")
    return {key for key, text in earlier if wanted <= set(terms(text))} if wanted else set()


def documents_containing(found: QuerySet[Document], words: str) -> QuerySet[Document]:
    if not words:
        return found
    # Read once, since a list asks twice: for its count and for its page.
    units = MemoryUnit.objects.filter(bank__in=found.values("bank"))
    keys = containing(units, words).aggregate(keys=ArrayAgg("document", distinct=True))["keys"] or []
    keys.extend(units.filter(pk__in=once_containing(units, words)).values_list("document", flat=True))
    return found.filter(Q(external_id__icontains=words) | Q(pk__in=keys))


def entities_named(found: QuerySet[Entity], words: str) -> QuerySet[Entity]:
    aliased = EntityAlias.objects.filter(key__contains=name_key(words)).values("entity")
    return found.filter(Q(key__contains=name_key(words)) | Q(pk__in=aliased)) if words else found


def units_tagged(bank: Bank, tags: Q) -> QuerySet[MemoryUnit] | None:
    """Returns the units that a tag filter matches, or None when there is no filter."""
    return None if tags == EVERYTHING else MemoryUnit.objects.filter(tags, bank=bank)


def memories(bank: Bank, in_scope: QuerySet[MemoryUnit] | None = None) -> QuerySet[MemoryUnit]:
    """Returns the bank's units. Given a scope, an observation lists only its sources within it."""
    mentions = UnitEntity.objects.filter(unit=OuterRef("pk")).order_by("entity__name")
    sources = UnitSource.objects.filter(unit=OuterRef("pk"), role__in=(SourceRole.SOURCE, SourceRole.ECHO))
    if in_scope is not None:
        # A fact's sources are its own item's passages, which lack the tags that its labels gave it.
        is_visible = Subquery(in_scope.filter(pk=OuterRef("source")).values(found=Value(True)))
        sources = sources.alias(is_visible=is_visible).filter(
            Q(unit__chunk__isnull=False) | Q(is_visible=True)
        )
    return MemoryUnit.objects.filter(bank=bank).annotate(
        document_name=F("document__external_id"),
        chunk_position=F("chunk__position"),
        expires_at=Subquery(DocumentItem.objects.filter(pk=OuterRef("chunk__item")).values("expires_at")),
        entity_names=ArraySubquery(mentions.values("entity__name")),
        source_memory_ids=ArraySubquery(sources.values("source__uuid")),
    )


def name_entities_in_scope(units: Sequence[Any], in_scope: QuerySet[MemoryUnit]) -> None:
    """Replaces the `entity_names` of these rows of `memories` with the names that the scope uses."""
    names = defaultdict(list)
    for mention in mentions_in(units, in_scope):
        names[mention.unit].append(mention.name)
    for unit in units:
        unit.entity_names = sorted(names[unit.pk])


class Mention(NamedTuple):
    unit: int
    entity: int
    name: str


def mentions_in(units: Sequence[MemoryUnit], in_scope: QuerySet[MemoryUnit] | None) -> list[Mention]:
    """Returns these units' mentions in the units' order, each with its entity's name in the scope."""
    mentions = (
        UnitEntity.objects.in_bank_of(units).filter(unit__in=[unit.pk for unit in units]).order_by("unit")
    )
    found = [Mention(*row) for row in mentions.values_list("unit", "entity", "entity__name")]
    if in_scope is None:
        return found
    mentioned = Entity.objects.in_bank_of(units).filter(pk__in={mention.entity for mention in found})
    names = dict(as_seen_in(mentioned, in_scope).values_list("pk", "seen_name"))
    return [mention._replace(name=names[mention.entity]) for mention in found if mention.entity in names]


def documents(bank: Bank, tags: Q = EVERYTHING) -> DocumentQuerySet:
    """Returns the bank's documents, each described by its first item that has the tags."""
    items = DocumentItem.objects.filter(tags, document=OuterRef("pk"), operation=None).order_by("position")
    given = {name: name for name in ("context", "metadata", "entities", "observation_scopes", "expires_at")}
    written: DocumentQuerySet = Document.objects.written().filter(bank=bank)
    return written.annotate(
        memory_unit_count=count_of(MemoryUnit.objects.filter(SHOWN, document=OuterRef("pk"))),
        first_item=Subquery(items.values(json=JSONObject(event_date="timestamp", **given))[:1]),
    )


def entities(bank: Bank, units: QuerySet[MemoryUnit] | None) -> QuerySet[Any]:
    """Returns the entities, most mentioned first. Given some units, only their mentions count."""
    found = Entity.objects.filter(bank=bank)
    if units is None:
        counted = standing.entities_in([bank]).annotate(
            seen_name=F("name"),
            seen_count=F("memories"),
            seen_first=F("first_seen"),
            seen_last=F("last_seen"),
        )
    else:
        counted = as_seen_in(found, units)
    ordered: QuerySet[Any] = counted.order_by("-seen_count", "pk")
    return ordered


def as_seen_in(found: QuerySet[Entity], units: QuerySet[MemoryUnit]) -> QuerySet[Any]:
    """Returns the entities that these units mention, named, counted and dated by those mentions alone.

    An entity keeps its own name if one of the units uses it or a curator gave it.
    """
    when = "mentions__unit__mentioned_at"
    keeps_name = BoolOr(Q(renamed=True) | Q(mentions__name=F("name")))
    return found.filter(mentions__unit__in=units).annotate(
        seen_name=Case(When(keeps_name, then="name"), default=Min("mentions__name")),
        seen_count=Count("mentions", filter=Q(mentions__unit__invalidated_at=None)),
        seen_first=Min(when),
        seen_last=Max(when),
    )


def aliases_of(entity: Any, units: QuerySet[MemoryUnit] | None) -> list[str]:
    """Returns an entity's aliases. Given some units, only those that they use or a curator gave."""
    if units is None:
        return [alias.name for alias in entity.aliases.all()]
    spelled = entity.mentions.filter(unit__in=units).values_list("key").annotate(Min("name"))
    used = dict(spelled)
    names = (used.get(alias.key) if alias.from_text else alias.name for alias in entity.aliases.all())
    return [name for name in names if name and name != entity.seen_name]


def cooccurrences(
    bank: Bank, units: QuerySet[MemoryUnit] | None, least: int, limit: int
) -> list[tuple[int, int, int, datetime | None]]:
    pairs: QuerySet[Any, Any]
    if units is None:
        pairs = EntityCooccurrence.objects.filter(bank=bank).values_list(
            "first", "second", "count", "last_seen"
        )
    else:
        together = UnitEntity.objects.filter(unit__in=units).annotate(other=F("unit__mentions__entity"))
        pairs = together.filter(other__gt=F("entity")).values_list("entity", "other")
        pairs = pairs.annotate(count=Count("unit"), last_seen=Max("unit__mentioned_at"))
    return list(pairs.filter(count__gte=least).order_by("-count")[:limit])


def tag_counts(bank: Bank, pattern: str | None, within: Q = EVERYTHING) -> list[dict[str, Any]]:
    tags = (
        MemoryUnit.objects.shown(bank)
        .filter(within)
        .annotate(tag=Func("tags", function="unnest", output_field=TextField()))
    )
    counts = tags.values("tag").annotate(count=Count("pk")).order_by("-count", "tag")
    wanted = (pattern or "*").casefold().replace("[", "[[]").replace("?", "[?]")
    return [dict(row) for row in counts if fnmatchcase(row["tag"].casefold(), wanted)]


def observation_scopes(bank: Bank, within: Q = EVERYTHING) -> QuerySet[Any, Any]:
    observations = MemoryUnit.objects.filter(within, bank=bank, fact_type=FactType.OBSERVATION)
    return observations.values("tags").annotate(count=Count("pk")).order_by("-count", "tags")


def observations_about(entity: Entity, units: QuerySet[MemoryUnit] | None) -> QuerySet[MemoryUnit]:
    """Returns the best attested observations about an entity that still hold."""
    about = UnitSource.objects.filter(source__mentions__entity=entity, role=SourceRole.SOURCE)
    if units is not None:
        about = about.filter(source__in=units)
    found = (MemoryUnit.objects.all() if units is None else units).filter(
        pk__in=about.values("unit"), fact_type=FactType.OBSERVATION
    )
    return found.filter(valid_until=None, invalidated_at=None).order_by("-proof_count", "-pk")[:MAX_ABOUT]


def llm_requests(bank: Bank) -> QuerySet[LlmRequest]:
    """Returns the bank's calls, each with the documents that it was about."""
    is_background = Q(request__purpose="retain", chunk=None)  # an earlier memory that extraction was shown
    sources = LlmRequestSource.objects.filter(request=OuterRef("pk")).exclude(is_background)
    named = sources.annotate(name=Coalesce("chunk__document__external_id", "unit__document__external_id"))
    return LlmRequest.objects.filter(bank=bank).annotate(
        total_tokens=F("input_tokens") + F("output_tokens"),
        document_names=ArraySubquery(named.filter(name__isnull=False).values("name").distinct()),
    )


@dataclass(frozen=True)
class Edge:
    source: UUID
    target: UUID
    kind: str
    weight: float
    entity: str = ""


def edges_among(units: Sequence[MemoryUnit], in_scope: QuerySet[MemoryUnit] | None = None) -> Iterator[Edge]:
    """Yields stored links, and a chain through each entity's units, since every pair would be too many."""
    ids = {unit.pk: unit.uuid for unit in units}
    links = (
        MemoryLink.objects.in_bank_of(units)
        .filter(from_unit__in=ids)
        .values_list("from_unit", "to_unit", "link_type", "weight")
    )
    edges = [
        Edge(ids[source], ids[target], kind, weight)
        for source, target, kind, weight in links
        if target in ids
    ]
    mentioning = defaultdict(list)
    for mention in mentions_in(units, in_scope):
        mentioning[mention.entity, mention.name].append(ids[mention.unit])
    edges += [
        Edge(*pair, "entity", 1, name) for (_, name), chain in mentioning.items() for pair in pairwise(chain)
    ]
    yield from {(edge.source, edge.target, edge.kind): edge for edge in edges}.values()
