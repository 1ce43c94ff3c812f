"""The graphs of memories and of entities. Each URL gives the page, or with `format=json` its data."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse

from backstory.dashboard import labels
from backstory.dashboard.base import BankPage, Context, whole_number
from backstory.dashboard.filters import MemoryFilters
from memory.models import MemoryUnit
from memory.models.managers import by_id
from memory.reports import graphs, lists
from memory.reports.standing import entities_in, mentioned_in

FIRST_NODES = 60
LONGEST_TEXT = 400

Node = dict[str, Any]


class GraphPage(BankPage):
    template, section = "graph", "memory-graph"

    def get(self, request: HttpRequest) -> HttpResponse:
        if request.GET.get("format") != "json":
            return super().get(request)
        nodes, edges = self.elements(request.GET.get("around"))
        drawn = {" ".join([*sorted(map(str, (e.source, e.target))), e.kind]): e for e in edges}
        return JsonResponse({"nodes": nodes, "edges": [{"id": name} | vars(e) for name, e in drawn.items()]})

    def elements(self, around: str | None) -> tuple[list[Node], Iterable[lists.Edge]]:
        raise NotImplementedError


class MemoryGraph(GraphPage):
    def filters(self) -> MemoryFilters:
        return MemoryFilters(self.request.GET, MemoryUnit.objects.filter(bank=self.bank))

    def context(self) -> Context:
        return {
            "filters": self.filters().form,
            "node_kinds": labels.TYPES,
            "edge_kinds": {kind: name for kind, name in labels.LINKS.items() if kind != "words"},
            "first_nodes": FIRST_NODES,
        }

    def elements(self, around: str | None) -> tuple[list[Node], Iterable[lists.Edge]]:
        if around:
            units = graphs.around_memory(by_id(MemoryUnit.objects.filter(bank=self.bank), around))
        else:
            units = list(self.filters().qs.order_by("-pk")[:FIRST_NODES])
        nodes = [
            {
                "id": unit.uuid,
                "text": unit.text[:LONGEST_TEXT],
                "kind": unit.fact_type,
                "weight": unit.proof_count,
                "url": self.url("memory", unit.uuid),
            }
            for unit in units
        ]
        return nodes, graphs.memory_edges(units)


class EntityGraph(GraphPage):
    def context(self) -> Context:
        return {"of_entities": True, "first_nodes": FIRST_NODES}

    def elements(self, around: str | None) -> tuple[list[Node], Iterable[lists.Edge]]:
        every, least = mentioned_in(self.bank), whole_number(self.request.GET.get("least")) or 1
        named = lists.entities_named(every, self.request.GET.get("q", "").strip())
        entities: list[Any] = (
            [by_id(entities_in([self.bank]), around)] if around else list(named[:FIRST_NODES])
        )
        if len(entities) == 1:
            entities += graphs.partners_of(entities[0], least)
        nodes = [
            {
                "id": entity.uuid,
                "text": entity.name,
                "kind": "entity",
                "weight": entity.memories,
                "url": self.url("entity", entity.uuid),
            }
            for entity in entities
        ]
        return nodes, graphs.entity_edges(self.bank, entities, least)
