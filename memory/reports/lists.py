"""A bank's contents as lists show them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.contrib.postgres.aggregates import ArrayAgg
from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.search import SearchQueryField
from django.db.models import (
    BooleanField,
    Count,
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
)
from django.db.models.functions import Cast, Coalesce, JSONObject
from django.utils import timezone

from memory.language.names import name_key
from memory.language.terms import quoted, terms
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
from memory.scope import EVERYTHING

MAX_ABOUT = 50
MAX_WORDS = 50


def in_state(state: str | None) -> Q:
    """With none, all but the invalidated."""
    ended = Q(valid_until__lte=timezone.now())
    holding = {"valid": ~ended, "superseded": ended}.get(state or "", Q())
    return holding & Q(invalidated_at__isnull=state != "invalidated")


def containing(units: QuerySet[MemoryUnit], words: str) -> QuerySet[MemoryUnit]:
    """What a person means by typing this in a search box: all of the words, or their beginnings, or an id."""
    with suppress(ValueError):
        return units.filter(uuid=UUID(words))
    if not (wanted := terms(words)[:MAX_WORDS]):
        return units.filter(text__icontains=words) if words else units
    query = Cast(Value(" & ".join(f"{quoted(term)}:*" for term in wanted)), SearchQueryField())
    return units.filter(
        Func("search_vector", query, function="", arg_joiner=" @@ ", output_field=BooleanField())
    )


def documents_containing(found: QuerySet[Document], words: str) -> QuerySet[Document]:
    if not words:
        return found
    # Read once, since a list asks twice: for its count and for its page.
    holding = containing(MemoryUnit.objects.filter(bank__in=found.values("bank")), words)
    keys = holding.aggregate(keys=ArrayAgg("document", distinct=True))["keys"] or []
    return found.filter(Q(external_id__icontains=words) | Q(pk__in=keys))


def entities_named(found: QuerySet[Entity], words: str) -> QuerySet[Entity]:
    aliased = EntityAlias.objects.filter(key__contains=name_key(words)).values("entity")
    return found.filter(Q(key__contains=name_key(words)) | Q(pk__in=aliased)) if words else found


def memories(bank: Bank) -> QuerySet[MemoryUnit]:
    mentions = UnitEntity.objects.filter(unit=OuterRef("pk")).order_by("entity__name")
    return MemoryUnit.objects.filter(bank=bank).annotate(
        document_name=F("document__external_id"),
        chunk_position=F("chunk__position"),
        entity_names=ArraySubquery(mentions.values("entity__name")),
        source_memory_ids=ArraySubquery(
            UnitSource.objects.filter(
                unit=OuterRef("pk"), role__in=(SourceRole.SOURCE, SourceRole.ECHO)
            ).values("source__uuid")
        ),
    )


def documents(bank: Bank, tags: Q = EVERYTHING) -> DocumentQuerySet:
    """Each is described by its first item that has the tags."""
    items = DocumentItem.objects.filter(tags, document=OuterRef("pk"), operation=None).order_by("position")
    given = {name: name for name in ("context", "metadata", "entities", "observation_scopes")}
    written: DocumentQuerySet = Document.objects.written().filter(bank=bank)
    return written.annotate(
        memory_unit_count=count_of(MemoryUnit.objects.filter(SHOWN, document=OuterRef("pk"))),
        first_item=Subquery(items.values(json=JSONObject(event_date="timestamp", **given))[:1]),
    )


def entities(bank: Bank, units: QuerySet[MemoryUnit] | None) -> QuerySet[Any]:
    """Most mentioned first. Given some units, only their mentions count."""
    found = Entity.objects.filter(bank=bank)
    if units is None:
        counted = found.annotate(
            seen_count=F("mention_count"), seen_first=F("first_seen"), seen_last=F("last_seen")
        )
    else:
        when = "mentions__unit__mentioned_at"
        counted = found.filter(mentions__unit__in=units).annotate(
            seen_count=Count("mentions"), seen_first=Min(when), seen_last=Max(when)
        )
    return counted.order_by("-seen_count", "pk")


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


def tag_counts(bank: Bank, pattern: str | None) -> list[dict[str, Any]]:
    tags = MemoryUnit.objects.shown(bank).annotate(
        tag=Func("tags", function="unnest", output_field=TextField())
    )
    counts = tags.values("tag").annotate(count=Count("pk")).order_by("-count", "tag")
    wanted = (pattern or "*").casefold().replace("[", "[[]").replace("?", "[?]")
    return [dict(row) for row in counts if fnmatchcase(row["tag"].casefold(), wanted)]


def observation_scopes(bank: Bank) -> QuerySet[Any, Any]:
    observations = MemoryUnit.objects.filter(bank=bank, fact_type=FactType.OBSERVATION)
    return observations.values("tags").annotate(count=Count("pk")).order_by("-count", "tags")


def observations_about(entity: Entity, units: QuerySet[MemoryUnit] | None) -> QuerySet[MemoryUnit]:
    """The best attested of those that still hold."""
    about = UnitSource.objects.filter(source__mentions__entity=entity, role=SourceRole.SOURCE).values("unit")
    found = (MemoryUnit.objects.all() if units is None else units).filter(
        pk__in=about, fact_type=FactType.OBSERVATION
    )
    return found.filter(valid_until=None, invalidated_at=None).order_by("-proof_count", "-pk")[:MAX_ABOUT]


def llm_requests(bank: Bank) -> QuerySet[LlmRequest]:
    sources = LlmRequestSource.objects.filter(request=OuterRef("pk"))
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


def edges_among(units: Sequence[MemoryUnit]) -> Iterator[Edge]:
    """Stored links, and a chain through each entity's units, since every pair would be too many."""
    ids = {unit.pk: unit.uuid for unit in units}
    links = MemoryLink.objects.filter(from_unit__in=ids).values_list(
        "from_unit", "to_unit", "link_type", "weight"
    )
    edges = [
        Edge(ids[source], ids[target], kind, weight)
        for source, target, kind, weight in links
        if target in ids
    ]
    mentioning = defaultdict(list)
    for name, unit in (
        UnitEntity.objects.filter(unit__in=ids).order_by("unit").values_list("entity__name", "unit")
    ):
        mentioning[name].append(ids[unit])
    edges += [
        Edge(*pair, "entity", 1, name) for name, chain in mentioning.items() for pair in pairwise(chain)
    ]
    yield from {(edge.source, edge.target, edge.kind): edge for edge in edges}.values()
