"""Every body but an upload is JSON, and everything in it can be stored."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import IO, Any

from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.utils.json import strict_constant

from backstory.api.problems import InvalidInput
from memory import limits
from memory.language.storable import UNSTORABLE

JSON_VALUE = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{]|[^\s,:"\[\]{}]++', re.DOTALL)


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            body = stream.read()
            check_value_count(body)
            data = json.loads(body, parse_constant=strict_constant)
        except RecursionError:
            raise InvalidInput(f"JSON nests at most {limits.JSON_DEPTH} deep.", "body") from None
        except ValueError as error:
            raise InvalidInput(f"The body is not valid JSON: {error}", "body") from None
        check_storable(data, "body")
        return data


class FormParser(MultiPartParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except (TooManyFilesSent, TooManyFieldsSent):
            raise InvalidInput(f"One upload holds at most {limits.FILES} files.", "body") from None
        except ParseError:
            raise InvalidInput("Send the files as multipart/form-data, as `curl -F` does.", "body") from None


def check_value_count(body: bytes) -> None:
    """Refuses a body with too many values before parsing, since each takes 20 times its size in memory."""
    if len(body) > limits.JSON_VALUES and any(islice(JSON_VALUE.finditer(body), limits.JSON_VALUES, None)):
        raise InvalidInput(f"JSON has at most {limits.JSON_VALUES} keys and values.", "body")


def check_storable(value: Any, *location: str | int) -> None:
    if len(location) > limits.JSON_DEPTH:
        raise InvalidInput(f"JSON nests at most {limits.JSON_DEPTH} deep.", *location[:2])
    if isinstance(value, str) and (found := UNSTORABLE.search(value)):
        kind = "a NUL character" if found[0] == "\0" else "a lone surrogate, or bytes that are not UTF-8,"
        raise InvalidInput(f"It has {kind} at position {found.start()}, which cannot be stored.", *location)
    if isinstance(value, dict):
        for key, inner in value.items():
            check_storable(key, *location, key)
            check_storable(inner, *location, key)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            check_storable(inner, *location, index)


class AlwaysJson(BaseContentNegotiation):
    """Whatever the headers say, so that `curl -d` works as it is."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        return next(iter(parsers))

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def validated(shape: type[Serializer], given: dict[str, Any]) -> dict[str, Any]:
    """Applies the API's own checks to a form's or a command's input, so that every door takes the same."""
    check_storable(given)
    serializer = shape(data=given)
    if not serializer.is_valid():
        raise InvalidInput(serializer.errors)
    return dict(serializer.validated_data)
