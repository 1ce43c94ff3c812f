"""Writes a large reply quickly."""

from typing import Any

from pydantic_core import to_json
from rest_framework.renderers import JSONRenderer


class PlainJsonRenderer(JSONRenderer):
    """Is several times as fast as its base. It does not know Django's lazy strings, so errors go to that."""

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        if renderer_context["response"].exception:
            return bytes(super().render(data, accepted_media_type, renderer_context))
        return to_json(data, inf_nan_mode="null")
