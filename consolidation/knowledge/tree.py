"""Reads the knowledge base's folders and pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from memory.errors import NotFound
from memory.models import Bank, KnowledgeNode, MentalModel


@dataclass(frozen=True)
class Branch:
    node: KnowledgeNode
    children: Sequence["Branch"]


def named(bank: Bank, node_id: str) -> KnowledgeNode:
    nodes = KnowledgeNode.objects.filter(bank=bank, external_id=node_id).select_related("model")
    if not (node := nodes.first()):
        raise NotFound(f"Folder or page '{node_id}' not found")
    return node


def pages_among(models: QuerySet[MentalModel]) -> list[KnowledgeNode]:
    """Returns the pages of these rows of `mental_models.in_bank`, each with its model already read."""
    return [model.page for model in models.filter(page__isnull=False)]


def read_tree(bank: Bank, pages: Sequence[KnowledgeNode], with_empty_folders: bool = True) -> list[Branch]:
    """Returns what is at the top, with these pages in their folders. Folders come first, and all by name."""
    inside: dict[str, list[KnowledgeNode]] = defaultdict(list)
    for node in [*KnowledgeNode.objects.filter(bank=bank, model=None), *pages]:
        inside[node.folder].append(node)

    def branches(folder: str) -> list[Branch]:
        in_order = sorted(inside.pop(folder, ()), key=lambda node: (node.kind, node.name.casefold()))
        found = (Branch(node, branches(node.external_id)) for node in in_order)
        return [one for one in found if with_empty_folders or one.children or one.node.model_id]

    return branches("")


def walk(branches: Sequence[Branch], depth: int = 0) -> Iterator[tuple[KnowledgeNode, int]]:
    """Yields each node with its depth, and then what is in it."""
    for branch in branches:
        yield branch.node, depth
        yield from walk(branch.children, depth + 1)
