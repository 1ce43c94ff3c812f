"""Entities. With tags, only those that memories in that scope mention, named and counted within it."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from backstory.api.effects import Rehearsal, Rehearsed, change_or_rehearse
from backstory.api.filters import ScopedView
from backstory.api.memories import GraphParameters
from backstory.calls.fields import Input, LocalTime, Prose, Text, Time
from backstory.http.base import Paging, page_of
from memory import limits
from memory.curation import entities as repair
from memory.language.names import LONGEST_NAME
from memory.models import Entity, MemoryUnit
from memory.models.managers import by_id
from memory.reports import lists


class EntityRow(serializers.Serializer):
    id = serializers.UUIDField(source="uuid")
    canonical_name = serializers.CharField(source="seen_name")
    mention_count = serializers.IntegerField(source="seen_count")
    first_seen = Time(source="seen_first", allow_null=True)
    last_seen = Time(source="seen_last", allow_null=True)
    metadata = serializers.SerializerMethodField()

    def get_metadata(self, entity: Entity) -> dict[str, str]:
        return {"type": entity.kind} if entity.kind else {}


class EntityObservation(serializers.Serializer):
    id = serializers.UUIDField(source="uuid")
    text = serializers.CharField()
    mentioned_at = LocalTime()


class EntityDetail(EntityRow):
    aliases = serializers.ListField(child=serializers.CharField(), source="seen_aliases")
    observations = EntityObservation(many=True)


class NameInput(Input):
    name = Prose(max_length=LONGEST_NAME)


class MergeInput(Input):
    entity_ids = serializers.ListField(child=Text(), min_length=1, max_length=limits.ENTITIES)


class SplitInput(NameInput):
    memory_ids = serializers.ListField(child=serializers.UUIDField(), min_length=1, max_length=limits.PAGE)


class EntityGraphParameters(GraphParameters):
    min_count = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=1)


class EntityChanged(Rehearsed, EntityDetail):
    pass


class EntityGraph(serializers.Serializer):
    nodes = serializers.ListField(child=serializers.DictField())
    edges = serializers.ListField(child=serializers.DictField())
    total_entities = serializers.IntegerField()
    total_edges = serializers.IntegerField()
    limit = serializers.IntegerField()


class EntitiesView(ScopedView):
    @extend_schema(operation_id="list_entities", parameters=[Paging], responses=page_of(EntityRow))
    def get(self, request: Request, bank_id: str) -> Response:
        """The entities that the memories within the tags mention."""
        return Response(self.page(lists.entities(self.bank, self.units_in_scope()), EntityRow))


class OneEntityView(ScopedView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method != "GET":
            self.units_in_scope()  # so that a filter which is missing is refused before the change

    def detail(self, entity_id: str) -> Response:
        units = self.units_in_scope()
        entity = by_id(lists.entities(self.bank, units), entity_id)
        entity.seen_aliases = lists.aliases_of(entity, units)
        entity.observations = lists.observations_about(entity, units)
        return Response(EntityDetail(entity).data)


class EntityView(OneEntityView):
    @extend_schema(operation_id="get_entity", responses=EntityDetail)
    def get(self, request: Request, bank_id: str, entity_id: str) -> Response:
        """An entity, as the memories within the tags name it."""
        return self.detail(entity_id)

    @extend_schema(operation_id="rename_entity", request=NameInput, responses=EntityDetail)
    def patch(self, request: Request, bank_id: str, entity_id: str) -> Response:
        """The old name becomes an alias."""
        repair.rename(self.bank, entity_id, self.body(NameInput)["name"])
        return self.detail(entity_id)


class MergeView(OneEntityView):
    dry_runs = ("POST",)

    @extend_schema(
        operation_id="merge_entities", parameters=[Rehearsal], request=MergeInput, responses=EntityChanged
    )
    def post(self, request: Request, bank_id: str, entity_id: str) -> Response:
        """The others' mentions become this one's, and their names its aliases."""
        others = self.body(MergeInput)["entity_ids"]
        merged = [repair.entity_in(self.bank, other) for other in others]
        units = MemoryUnit.objects.filter(mentions__entity__in=merged)
        preview = change_or_rehearse(self, units, lambda: repair.merge(self.bank, entity_id, others))
        return Response(self.detail(entity_id).data | preview)


class SplitView(OneEntityView):
    dry_runs = ("POST",)

    @extend_schema(
        operation_id="split_entity", parameters=[Rehearsal], request=SplitInput, responses=EntityChanged
    )
    def post(self, request: Request, bank_id: str, entity_id: str) -> Response:
        """Gives some memories a new entity, and returns it. A dry run returns the present one."""
        given, made = self.body(SplitInput), []
        units = MemoryUnit.objects.filter(bank=self.bank, uuid__in=given["memory_ids"])
        preview = change_or_rehearse(
            self, units, lambda: made.append(repair.split(self.bank, entity_id, **given))
        )
        return Response(self.detail(entity_id if preview else str(made[0].uuid)).data | preview)


class AliasesView(OneEntityView):
    @extend_schema(operation_id="add_entity_alias", request=NameInput, responses=EntityDetail)
    def post(self, request: Request, bank_id: str, entity_id: str) -> Response:
        """From now on, this name means the entity."""
        repair.add_alias(self.bank, entity_id, self.body(NameInput)["name"])
        return self.detail(entity_id)


class AliasView(OneEntityView):
    @extend_schema(operation_id="remove_entity_alias", responses={200: EntityDetail})
    def delete(self, request: Request, bank_id: str, entity_id: str, alias: str) -> Response:
        """From now on, this name does not mean the entity."""
        repair.remove_alias(self.bank, entity_id, alias)
        return self.detail(entity_id)


class EntityGraphView(ScopedView):
    @extend_schema(operation_id="get_entity_graph", parameters=[EntityGraphParameters], responses=EntityGraph)
    def get(self, request: Request, bank_id: str) -> Response:
        """The pairs that are mentioned together most often, as Cytoscape.js elements."""
        asked, units = self.parameters(EntityGraphParameters), self.units_in_scope()
        pairs = lists.cooccurrences(self.bank, units, asked["min_count"], asked["limit"])
        named = lists.entities(self.bank, units).filter(pk__in={end for pair in pairs for end in pair[:2]})
        nodes = {e.pk: {"id": e.uuid, "label": e.seen_name, "mentionCount": e.seen_count} for e in named}
        edges = [
            {
                "id": f"{a['id']}-{b['id']}",
                "source": a["id"],
                "target": b["id"],
                "weight": count,
                "lastCooccurred": last,
            }
            for first, second, count, last in pairs
            if (a := nodes.get(first)) and (b := nodes.get(second))
        ]
        return Response(
            {
                "nodes": [{"data": node} for node in nodes.values()],
                "edges": [{"data": edge | {"linkType": "cooccurrence"}} for edge in edges],
                "total_entities": len(nodes),
                "total_edges": len(edges),
                "limit": asked["limit"],
            }
        )
