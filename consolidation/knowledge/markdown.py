"""Writes pages as Markdown files."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

import yaml

from consolidation.knowledge.tree import Branch, walk
from memory.models import KnowledgeNode, MentalModel

TYPE_TAG, USUAL_TYPE = "type:", "knowledge-page"
NOT_WRITTEN = "This page has not been written yet."


def text_of(model: MentalModel) -> str:
    return model.current.content if model.current else ""


def time_of(node: KnowledgeNode) -> datetime:
    return (node.model.last_refreshed_at or node.model.created_at) if node.model else node.updated_at


def front_matter(page: KnowledgeNode) -> dict[str, Any]:
    assert page.model
    types = (tag.removeprefix(TYPE_TAG) for tag in page.model.tags if tag.startswith(TYPE_TAG))
    return {
        "id": page.external_id,
        "name": page.name,
        "type": next(filter(None, types), USUAL_TYPE),
        "description": page.model.source_query,
        "tags": page.model.tags,
        "timestamp": time_of(page).isoformat(),
    }


def document(page: KnowledgeNode, text: str) -> str:
    return f"---\n{yaml.safe_dump(front_matter(page), allow_unicode=True, sort_keys=False)}---\n\n{text}\n"


def files_of(tree: Sequence[Branch]) -> Iterator[tuple[str, str]]:
    """Yields the path and the text of an index, and of each page."""
    nodes = list(walk(tree))
    lines = (
        f"{'  ' * depth}- [{plain(node.name)}]({quote(path_of(node))})"
        if node.model
        else f"{'  ' * depth}- **{plain(node.name)}**"
        for node, depth in nodes
    )
    yield "index.md", "\n".join(["# Knowledge base", "", *lines, ""])
    yield from ((path_of(node), document(node, text_of(node.model))) for node, _ in nodes if node.model)


def path_of(page: KnowledgeNode) -> str:
    return f"{quote(page.external_id, safe='')}.md"  # an imported id may hold a slash


def plain(name: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&]", r"\\\g<0>", " ".join(name.split()))
