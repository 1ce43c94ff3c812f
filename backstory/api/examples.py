"""Request bodies for the OpenAPI file. One made up from a schema has fields that exclude each other."""

from typing import Any

from drf_spectacular.utils import OpenApiExample


def example(body: dict[str, Any]) -> list[OpenApiExample]:
    return [OpenApiExample("Example", body, request_only=True)]


QUESTION = example({"query": "Where did Mira go camping?"})
ITEMS = example(
    {"items": [{"content": "Mira: I went camping by the lake last weekend.", "document_id": "chat-1"}]}
)
