"""Reading memories: lists, one memory, tags and the graph."""

from functools import partial
from typing import Any, get_args
from uuid import UUID

import django_filters as filters
from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.api.deleting import DeletingView, DryRun, Forgotten
from backstory.api.effects import Rehearsal, Rehearsed, change_or_rehearse
from backstory.api.filters import MetadataFilter, PeriodFilters, Repeatable, ScopedView, TagFilters, one_of
from backstory.calls.fields import OPTIONAL, ChunkId, Input, LocalTime, Prose, StringMap, Strings, Text, Time
from backstory.http.base import Paging, TagQuery, View, page_of
from memory import limits
from memory.curation.memories import Correction, curate, reached_by
from memory.curation.pins import set_pinned
from memory.curation.profile_lines import Section, set_in_profile
from memory.forgetting import targets
from memory.language.names import LONGEST_NAME
from memory.language.times import at_offset
from memory.models import BACKLOG, FactType, MemoryUnit, Origin
from memory.models.chunk_ids import read_chunk_id
from memory.models.managers import SHOWN, by_id
from memory.reading.messages import Role
from memory.reading.passages import context_with_heading
from memory.reports import lists
from memory.retain.understanding import read_now
from memory.scope import TIME_FIELDS, metadata_filter

STATES = ["valid", "superseded", "invalidated"]
CONSOLIDATION_STATES = {
    "pending": BACKLOG,
    "done": Q(consolidated_at__isnull=False),
    "failed": Q(consolidation_failed_at__isnull=False),
}


class TimeOrEmpty(Time):
    def to_internal_value(self, data: Any) -> Any:
        return data if data == "" else super().to_internal_value(data)


class MemoryChange(Input):
    text = Prose(max_length=limits.CONTEXT, **OPTIONAL)
    context = Text(max_length=limits.CONTEXT, allow_blank=True, **OPTIONAL)  # type: ignore[assignment]
    fact_type = serializers.ChoiceField([FactType.WORLD.value, FactType.EXPERIENCE.value], **OPTIONAL)
    mentioned_at = Time(**OPTIONAL)
    occurred_start = TimeOrEmpty(help_text="An empty string clears the date.", **OPTIONAL)
    occurred_end = TimeOrEmpty(**OPTIONAL)
    entities = serializers.ListField(
        child=Prose(max_length=LONGEST_NAME), max_length=limits.ENTITIES, **OPTIONAL
    )
    state = serializers.ChoiceField(STATES, help_text="True; no longer true; never true.", **OPTIONAL)
    valid_until = Time(help_text="With `superseded`; by default, now.", **OPTIONAL)
    reason = Text(max_length=limits.CONTEXT, allow_blank=True, **OPTIONAL)
    pinned = serializers.BooleanField(help_text="Whether every context of its scope has it.", **OPTIONAL)
    in_profile = serializers.BooleanField(
        help_text="Puts a line in the profile, or takes it out.", **OPTIONAL
    )
    profile_line = Prose(
        max_length=limits.CONTEXT, help_text="Its words; by default, all of the text.", **OPTIONAL
    )
    profile_section = serializers.ChoiceField(get_args(Section), help_text="Where it goes.", **OPTIONAL)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if "in_profile" not in given and given.keys() & {"profile_line", "profile_section"}:
            raise serializers.ValidationError({"in_profile": "Say whether the line goes in or out."})
        return given


class MemoryFields(serializers.Serializer):
    id = serializers.UUIDField(source="uuid")
    text = serializers.CharField()
    origin = serializers.CharField()
    speaker = serializers.CharField()
    role = serializers.CharField()
    heading = serializers.CharField()
    context = serializers.SerializerMethodField()  # type: ignore[assignment]
    date = serializers.SerializerMethodField()
    mentioned_at = LocalTime()
    occurred_start = LocalTime()
    occurred_end = LocalTime()
    document_id = serializers.CharField(source="document_name", allow_null=True)
    chunk_id = ChunkId()
    tags = Strings()
    metadata = StringMap()
    proof_count = serializers.IntegerField()
    source_memory_ids = serializers.ListField(child=serializers.UUIDField())
    state = serializers.ChoiceField(STATES)
    pinned = serializers.SerializerMethodField()
    expires_at = Time(allow_null=True, help_text="Its item's. An observation goes with any of its sources.")
    valid_from = LocalTime()
    valid_until = LocalTime()
    invalidated_at = Time(allow_null=True)
    invalidation_reason = serializers.SerializerMethodField()
    edited_at = Time(allow_null=True)
    confidence = serializers.FloatField(allow_null=True, help_text="An opinion's.")
    consolidation_failed_at = Time(allow_null=True)
    consolidation_error = serializers.CharField()
    consolidated_at = Time(allow_null=True)
    created_at = Time()
    updated_at = Time()

    def get_context(self, unit: MemoryUnit) -> str:
        return context_with_heading(unit.context, unit.heading)

    def get_pinned(self, unit: MemoryUnit) -> bool:
        return unit.pinned_at is not None

    def get_invalidation_reason(self, unit: MemoryUnit) -> str | None:
        return unit.curator_reason or None if unit.invalidated_at else None

    def get_date(self, unit: MemoryUnit) -> str:
        time = at_offset(unit.occurred_start or unit.mentioned_at, unit.utc_offset)
        return time.isoformat() if time else ""


class MemoryDetail(MemoryFields):
    type = serializers.CharField(source="fact_type")
    entities = Strings(source="entity_names")


class MemoryChanged(Rehearsed, MemoryDetail):
    pass


class MemoryRow(MemoryFields):
    fact_type = serializers.CharField()
    entities = serializers.SerializerMethodField()

    def get_entities(self, unit: Any) -> str:
        return ", ".join(unit.entity_names)


class TagCount(serializers.Serializer):
    tag = serializers.CharField()
    count = serializers.IntegerField()


class TagParameters(Paging):
    q = serializers.CharField(
        required=False, allow_blank=True, max_length=limits.TAG, help_text="`*` is any text."
    )
    source = serializers.ChoiceField(["memories"], required=False)  # type: ignore[assignment]


class GraphParameters(serializers.Serializer):
    limit = serializers.IntegerField(min_value=0, max_value=limits.PAGE, default=1000)


class MemoryGraph(serializers.Serializer):
    nodes = serializers.ListField(child=serializers.DictField())
    edges = serializers.ListField(child=serializers.DictField())
    table_rows = MemoryRow(many=True)
    total_units = serializers.IntegerField()
    limit = serializers.IntegerField()


class MemoryFilters(TagFilters, PeriodFilters):
    default_time_field = "mentioned_at"

    type = one_of(*FactType.values, field_name="fact_type", label="The memory's type.")
    origin = one_of(
        *Origin.values, "all", method="together", label="By default, facts stand for their passages."
    )
    q = filters.CharFilter(method="search", label="Part of the text or the context.")
    document_id = Repeatable(
        "document__external_id", may_be_empty=True, label="Only this document's. Repeat it for several."
    )
    speaker = Repeatable(label="Only what this speaker said. Repeat it for several.")
    role = filters.MultipleChoiceFilter(
        choices=[(role, role) for role in get_args(Role)], distinct=False, label="Only what this role said."
    )
    metadata = MetadataFilter(method="with_metadata", label="Only those with all of these values, as JSON.")
    chunk_id = filters.CharFilter(method="in_chunk", strip=False, label="Only this chunk's.")
    entity_id = filters.UUIDFilter("mentions__entity__uuid", label="Only those that mention this entity.")
    state = one_of(*STATES, method="together", label="By default, all but the invalidated.")
    pinned = filters.BooleanFilter(
        "pinned_at", "isnull", exclude=True, label="Only the pinned, or the others."
    )
    consolidation_state = one_of(*CONSOLIDATION_STATES, method="together", label="Where a fact stands.")
    time_field = one_of(*TIME_FIELDS, method="together", label="The time to sort and filter by.")

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        given = self.form.cleaned_data
        queryset = queryset.filter(
            lists.in_state(given["state"]), CONSOLIDATION_STATES.get(given["consolidation_state"], Q())
        )
        if given["origin"] and given["origin"] != "all":
            queryset = queryset.filter(origin=given["origin"])
        # A search must find what only a passage says.
        wants_passages = given["origin"] or given["q"] or given["pinned"]
        return super().filter_queryset(queryset if wants_passages else queryset.filter(SHOWN))

    def search(self, queryset: QuerySet, name: str, text: str) -> QuerySet:
        return queryset.filter(
            Q(text__icontains=text) | Q(context__icontains=text) | Q(heading__icontains=text)
        )

    def with_metadata(self, queryset: QuerySet, name: str, wanted: dict[str, str]) -> QuerySet:
        return queryset.filter(metadata_filter(wanted))

    def in_chunk(self, queryset: QuerySet, name: str, chunk_id: str) -> QuerySet:
        bank, document, position = read_chunk_id(chunk_id)
        return queryset.filter(
            bank__external_id=bank, document__external_id=document, chunk__position=position
        )


class GraphFilters(MemoryFilters):
    default_match = "all_strict"


class MemoryListView(ScopedView):
    """A view of the memories that match its filters, with sources and entity names from within its tags."""

    def matching(self) -> QuerySet[MemoryUnit]:
        return self.filtered(lists.memories(self.bank, self.units_in_scope()))

    def show(self, shape: type[serializers.Serializer], value: Any, **options: Any) -> Any:
        units, in_scope = list(value), self.units_in_scope()
        if in_scope is not None:
            lists.name_entities_in_scope(units, in_scope)
        return super().show(shape, units, **options)


class MemoriesView(MemoryListView):
    filterset_class = MemoryFilters

    @extend_schema(operation_id="list_memories", parameters=[Paging], responses=page_of(MemoryRow))
    def get(self, request: Request, bank_id: str) -> Response:
        """The memories that match the filters."""
        return Response(self.page(self.matching(), MemoryRow))


class MemoryView(DeletingView):
    dry_runs = ("PATCH", "DELETE")
    keeps_to_tags = ("GET", "PATCH", "DELETE")

    @extend_schema(operation_id="get_memory", parameters=[TagQuery], responses=MemoryDetail)
    def get(self, request: Request, bank_id: str, memory_id: str) -> Response:
        in_scope = lists.units_tagged(self.bank, self.within_tags)
        unit = by_id(lists.memories(self.bank, in_scope).filter(self.within_tags), memory_id)
        if in_scope is not None:
            lists.name_entities_in_scope([unit], in_scope)
        return Response(self.show(MemoryDetail, unit))

    @extend_schema(
        operation_id="update_memory",
        parameters=[Rehearsal, TagQuery],
        request=MemoryChange,
        responses=MemoryChanged,
    )
    def patch(self, request: Request, bank_id: str, memory_id: str) -> Response:
        """Corrects, withdraws, restores or pins it, or edits the profile. Nothing automatic undoes that."""
        given = self.body(MemoryChange)
        decision = {name: given.pop(name) for name in ("state", "valid_until", "reason") if name in given}
        pinned, in_profile = given.pop("pinned", None), given.pop("in_profile", None)
        line, section = given.pop("profile_line", ""), given.pop("profile_section", None)

        def change() -> None:
            curate(self.bank, memory_id, Correction(**given), **decision, copies_within=self.within_tags)
            if pinned is not None:
                set_pinned(self.bank, memory_id, pinned)
            if in_profile is not None:
                set_in_profile(self.bank, memory_id, in_profile, line, section)

        with self.bank.locked():
            units = MemoryUnit.objects.filter(self.within_tags, bank=self.bank)
            unit = by_id(units, memory_id)
            reached = reached_by(unit, Correction(**given), self.within_tags)
            documents = list(reached.exclude(document=None).values_list("document", flat=True))
            preview = change_or_rehearse(self, reached, change)
        if given and documents and not preview:
            read_now(self.bank, documents)
        return Response(self.get(request, bank_id, memory_id).data | preview)

    @extend_schema(operation_id="delete_memory", parameters=[DryRun, TagQuery], responses={200: Forgotten})
    def delete(self, request: Request, bank_id: str, memory_id: str) -> Response:
        """Erases it, the passages that it came from, and all that was derived from them."""
        find = partial(targets.memory, self.bank, memory_id, self.within_tags)
        return Response(self.forget(f"the memory {memory_id}", find))


class TagsView(View):
    keeps_to_tags = ("GET",)

    @extend_schema(
        operation_id="list_tags", parameters=[TagParameters, TagQuery], responses=page_of(TagCount)
    )
    def get(self, request: Request, bank_id: str) -> Response:
        counts = lists.tag_counts(self.bank, self.parameters(TagParameters).get("q"), self.within_tags)
        return Response(self.page(counts, TagCount))


class GraphView(MemoryListView):
    filterset_class = GraphFilters

    @extend_schema(operation_id="get_graph", parameters=[GraphParameters], responses=MemoryGraph)
    def get(self, request: Request, bank_id: str) -> Response:
        """The newest memories and the links among them, as Cytoscape.js elements."""
        limit, matching = self.parameters(GraphParameters)["limit"], self.matching()
        units = list(matching[:limit])
        rows = self.show(MemoryRow, units, many=True)
        shared = ("id", "text", "date", "context", "entities")
        nodes = [{"data": {"label": row["text"][:30]} | {name: row[name] for name in shared}} for row in rows]
        edges = [{"data": edge_data(edge)} for edge in lists.edges_among(units, self.units_in_scope())]
        total = matching.count()
        return Response(
            {"nodes": nodes, "edges": edges, "table_rows": rows, "total_units": total, "limit": limit}
        )


def edge_data(edge: lists.Edge) -> dict[str, str | float | UUID]:
    return {
        "id": f"{edge.source}-{edge.target}-{edge.kind}",
        "source": edge.source,
        "target": edge.target,
        "linkType": edge.kind,
        "weight": edge.weight,
        "entityName": edge.entity,
    }
