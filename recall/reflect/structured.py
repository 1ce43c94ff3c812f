"""The caller's `response_schema`."""

from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from memory.errors import Invalid


def check_schema(schema: dict[str, Any]) -> None:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise Invalid(f"It is not a JSON Schema: {error.message}", "response_schema") from None


def misfit(value: Any, schema: dict[str, Any]) -> str:
    """Returns why the value does not fit the schema, or an empty string if it does."""
    try:
        # With an empty registry, a $ref is never fetched.
        error = best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value))
    except (Unresolvable, RecursionError):
        return "The schema has a $ref that leads outside it, or only to itself"
    return f"At {error.json_path}: {error.message[:300]}" if error else ""
