"""Makes, changes, moves and deletes the knowledge base's folders and pages."""

from typing import Any
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone

from consolidation import mental_models
from consolidation.knowledge.tree import named
from memory import limits
from memory.errors import Conflict, Invalid
from memory.models import Bank, KnowledgeNode, MentalModel
from memory.operations.stored_files import drop_exports

PAGE_TOKENS = 4096
PAGE_TRIGGER = {"mode": "delta", "fact_types": ["observation"], "refresh_after_consolidation": True}


def create_folder(bank_id: str, name: str, folder: str = "") -> KnowledgeNode:
    with Bank.objects.locked(bank_id) as bank:
        return add(KnowledgeNode(bank=bank, external_id=f"kf-{uuid4().hex}", folder=folder, folder_name=name))


def create_page(bank_id: str, folder: str = "", **fields: Any) -> tuple[KnowledgeNode, str]:
    """Returns the page, and the id of the operation that writes its text."""
    fields = {"max_tokens": PAGE_TOKENS} | fields | {"trigger": PAGE_TRIGGER | fields.get("trigger", {})}
    with Bank.objects.locked(bank_id) as bank:
        model, operation_id = mental_models.create(bank_id, **fields)
        page = KnowledgeNode(bank=bank, external_id=f"kp-{uuid4().hex}", folder=folder, model=model)
        return add(page), operation_id


def add(node: KnowledgeNode) -> KnowledgeNode:
    if KnowledgeNode.objects.filter(bank=node.bank).count() >= limits.KNOWLEDGE_NODES:
        raise Conflict(f"A knowledge base has at most {limits.KNOWLEDGE_NODES} folders and pages")
    check_place(node)
    node.save()
    return node


def change(bank: Bank, node_id: str, folder: str | None = None, **fields: Any) -> KnowledgeNode:
    """Moves a node if a folder is given, and changes the given fields. A folder has only a name."""
    with bank.locked() as bank:
        node = named(bank, node_id)
        before = node.folder, node.name
        if node.model:
            node.model = mental_models.change(bank, node.model.external_id, **fields)
        elif others := fields.keys() - {"name"}:
            raise Invalid("Only a page has this.", min(others))
        else:
            node.folder_name = fields.get("name", node.folder_name)
        node.folder, node.updated_at = node.folder if folder is None else folder, timezone.now()
        if (node.folder, node.name) != before:
            check_place(node)
        node.save()
        return node


def check_place(node: KnowledgeNode) -> None:
    """Refuses a place that is in no folder, inside the node itself, too deep, or that a namesake has."""
    others = KnowledgeNode.objects.filter(bank=node.bank).exclude(pk=node.pk or 0)
    folders = dict(others.filter(model=None).values_list("external_id", "folder"))
    above, depth = node.folder, len(levels_of(node))
    while above:
        if above == node.external_id:
            raise Invalid("A folder cannot be moved into itself.", "parent_id")
        if above not in folders:
            raise Invalid(f"There is no folder '{above}'.", "parent_id")
        above, depth = folders.pop(above), depth + 1
    if depth > limits.FOLDER_DEPTH:
        raise Invalid(f"Folders and pages nest at most {limits.FOLDER_DEPTH} deep.", "parent_id")
    if node.model and others.filter(model__name__iexact=node.name, folder=node.folder).exists():
        raise Conflict(f"That folder has a page '{node.name}' already")


def levels_of(node: KnowledgeNode) -> list[list[str]]:
    """Returns the node's id, then the ids of what is in it, then of what is in those, and so on."""
    levels, nodes = [[node.external_id]], KnowledgeNode.objects.filter(bank=node.bank)
    while len(levels) <= limits.FOLDER_DEPTH and (
        inside := list(nodes.filter(folder__in=levels[-1]).values_list("external_id", flat=True))
    ):
        levels.append(inside)
    return levels


def with_contents(node: KnowledgeNode) -> QuerySet[KnowledgeNode]:
    ids = [name for level in levels_of(node) for name in level]
    return KnowledgeNode.objects.filter(bank=node.bank, external_id__in=ids)


def delete(bank: Bank, node_id: str) -> None:
    """Deletes a page with its mental model, or a folder with all that is in it. No memory is touched."""
    with bank.locked() as bank:
        going = with_contents(named(bank, node_id))
        MentalModel.objects.filter(pk__in=going.values("model")).delete()
        going.delete()
        drop_exports(bank)
