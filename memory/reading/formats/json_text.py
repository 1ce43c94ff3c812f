"""Parses JSON and JSON Lines, and says where they are damaged."""

import json
from dataclasses import dataclass
from typing import Any

from memory.reading.text import Unreadable


@dataclass(frozen=True)
class Parsed:
    rows: list[Any]  # an array's elements, a single value, or one from each line
    damage: str = ""  # where the first line that is not JSON is


def parse_json(text: str) -> Parsed:
    """Raises Unreadable unless the text is JSON, or mostly lines of JSON."""
    try:
        value = json.loads(text)
    except RecursionError:
        raise Unreadable("Its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        if not text.strip():
            return Parsed([])
        if error.msg != "Extra data":
            raise Unreadable(not_json(error, error.lineno)) from None
        return parse_lines(text)
    except ValueError:
        raise Unreadable("Its JSON has a number with too many digits") from None
    return Parsed(value if isinstance(value, list) else [value])


def parse_lines(text: str) -> Parsed:
    rows, problems = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            rows += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            problems.append(not_json(error, number))
        except (ValueError, RecursionError):
            problems.append(f"Its JSON at line {number} is nested too deeply, or has too long a number")
        if len(problems) > len(rows) + 1:
            break
    if problems and len(problems) >= len(rows):
        raise Unreadable(problems[0])
    return Parsed(rows, problems[0] if problems else "")


def not_json(error: json.JSONDecodeError, line: int) -> str:
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"It is not valid JSON at line {line}, column {error.colno}: {cause}"


def objects(value: Any) -> list[dict[str, Any]]:
    """Returns the objects in a list. Anything else that a damaged export has there is passed over."""
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def inner(value: dict[str, Any], key: str) -> dict[str, Any]:
    found = value.get(key)
    return found if isinstance(found, dict) else {}


def string(value: dict[str, Any], *keys: str) -> str:
    """Returns the first of these fields that holds text."""
    return next((found for key in keys if isinstance(found := value.get(key), str) and found.strip()), "")
