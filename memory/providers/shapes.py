"""Writes the JSON Schemas to which a server can hold a reply, and reads a list whose items may not fit."""

from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

from pydantic import ValidationError, ValidatorFunctionWrapHandler, WrapValidator

Shape = dict[str, Any]
Item = TypeVar("Item")

STRING: Shape = {"type": "string"}
BOOLEAN: Shape = {"type": "boolean"}


def object_of(required: dict[str, Shape], optional: dict[str, Shape] | None = None) -> Shape:
    properties = required | (optional or {})
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def array_of(item: Shape, length: int | None = None) -> Shape:
    return {"type": "array", "items": item} | (
        {} if length is None else {"minItems": length, "maxItems": length}
    )


def one_of(words: Iterable[str]) -> Shape:
    return {"type": "string", "enum": list(words)}


def number_up_to(most: int) -> Shape:
    return {"type": "integer", "minimum": 1, "maximum": most}


def or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


Lenient = Annotated[Item | None, WrapValidator(or_none)]
