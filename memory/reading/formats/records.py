"""Cuts JSON that is no known format into pieces that are each valid: a record, or some of its fields."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import regex

from memory.reading.cutting.grouping import groups
from memory.reading.messages import Kind, Message

WARNING = (
    "Some JSON is in no format that Backstory knows, so it was kept as records, with no speakers or times"
)
LONGEST_RECORD = 1000  # characters
LONGEST_KEY = 60
WHITE_ESCAPE = regex.compile(r"\\\\(*SKIP)(*FAIL)|\\[nrt]")


def readable(value: Any) -> str:
    """Returns the value as JSON, without the escapes that would hide its words from a search."""
    return WHITE_ESCAPE.sub(" ", json.dumps(value, ensure_ascii=False))


def records_in(value: Any, path: tuple[str, ...] = ()) -> Iterator[Message]:
    """Yields the pieces of a value. The keys above a piece are its heading."""
    if isinstance(value, str):
        yield Message(value, heading=path)
    elif isinstance(value, dict | list) and not is_whole(value):
        yield from members_of(value, path)
    elif value not in (None, [], {}):
        yield Message(readable(value), kind=Kind.RECORD, heading=path)


def is_whole(value: Any) -> bool:
    """Returns whether a value is one small record, and not a collection of records."""
    members = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    tables = [member for member in (value, *members) if isinstance(member, list)]
    if any(sum(isinstance(row, dict) and len(row) > 1 for row in table) > 2 for table in tables):
        return False
    return len(readable(value)) <= LONGEST_RECORD


def members_of(value: dict[str, Any] | list[Any], path: tuple[str, ...]) -> Iterator[Message]:
    members = list(value.items()) if isinstance(value, dict) else [("", member) for member in value]
    name = next((v for k, v in members if k.lower() in ("name", "title") and isinstance(v, str)), "")

    def stands_alone(member: tuple[str, Any]) -> bool:
        return not is_whole(member[1]) or (isinstance(member[1], dict) and len(member[1]) > 1)

    for alone, run in groupby(members, stands_alone):
        if alone:
            for key, member in run:
                yield from records_in(
                    member, (*path, *(" ".join(t.split())[:LONGEST_KEY] for t in (name, key) if t))
                )
            continue
        fields = list(run)
        texts = list(map(readable, fields))
        for group in groups(texts, list(map(len, texts)), LONGEST_RECORD // 2):
            part = dict(fields[group]) if isinstance(value, dict) else [member for _, member in fields[group]]
            yield Message(readable(part), kind=Kind.RECORD, heading=path)
