"""Reads turns from JSON: an array of messages, an object with `messages`, or JSON Lines.

Other fields are kept as text, except for bookkeeping such as ids.
"""

import json
from collections.abc import Iterator
from typing import Any

import regex

from memory.language.storable import storable
from memory.language.times import read_time
from memory.reading.first_release.turns import Turn

LONGEST_SPEAKER = 60
SPEAKER_KEYS = ("speaker", "name", "author", "sender", "from", "role")
TEXT_KEYS = ("content", "text", "message", "value", "tool_calls")
TIME_KEYS = ("timestamp", "time", "created_at", "date")
BOOKKEEPING = regex.compile(r"role|type|object|index|model|usage|finish_reason|uuid|id|.*_id")
WHITE_ESCAPE = regex.compile(r"\\\\(*SKIP)(*FAIL)|\\[nrt]")


def json_turns(text: str) -> list[Turn]:
    """Returns the turns in a JSON text.

    The list is empty if the text is not JSON, or is JSON that holds no message and reads well as it is.
    """
    if not text.startswith(("[", "{")):
        return []
    try:
        try:
            value = json.loads(text)
        except json.JSONDecodeError:
            value = [json.loads(line) for line in text.split("\n") if line.strip()]
        turns = [turn for turn in turns_in(value) if turn.body]
    except (ValueError, RecursionError):
        return []
    return turns if "\\" in text or any(turn.speaker for turn in turns) else []


def turns_in(value: Any) -> Iterator[Turn]:
    if isinstance(value, list):
        for element in value:
            yield from turns_in(element)
    elif isinstance(value, dict) and isinstance(value.get("messages"), list):
        yield Turn("\n".join(other_fields(value, {"messages"})))
        yield from turns_in(value["messages"])
    elif isinstance(value, dict) and (turn := message_turn({key.lower(): v for key, v in value.items()})):
        yield turn
    else:
        yield Turn(text_in(value) if isinstance(value, str) else readable(value))


def message_turn(message: dict[str, Any]) -> Turn | None:
    named = next(
        (key for key in SPEAKER_KEYS if isinstance(message.get(key), str) and message[key].strip()), None
    )
    if not named or not message.keys() & TEXT_KEYS:
        return None
    speaker = " ".join(storable(message[named]).split())[:LONGEST_SPEAKER]
    times = {key: time for key in TIME_KEYS if (time := read_time(message.get(key)))}
    body = text_in([message.get(key) for key in TEXT_KEYS]).strip()
    if body.casefold().startswith(f"{speaker.casefold()}:"):
        body = body[len(speaker) + 1 :].lstrip()
    body = "\n".join([body, *other_fields(message, {named, *TEXT_KEYS, *times})]).strip()
    return Turn(body, f"{speaker}: ", speaker, next(iter(times.values()), None))


def other_fields(fields: dict[str, Any], used: set[str]) -> list[str]:
    wanted = (key for key in fields if key not in used and not BOOKKEEPING.fullmatch(key.lower()))
    return [
        f"{storable(key)}: {text}" for key in wanted if fields[key] != {} and (text := text_in(fields[key]))
    ]


def text_in(content: Any) -> str:
    """Returns the text of a message's content. Other blocks, such as tool calls, are kept as their JSON."""
    if content is None or isinstance(content, str):
        return storable(content or "")
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_in, content)))
    if isinstance(content, dict) and isinstance(content.get("text"), str):
        return "\n".join([storable(content["text"]), *other_fields(content, {"text"})])
    return readable(content)


def readable(value: Any) -> str:
    """Returns the value as JSON, without the escapes that would hide its words from a search."""
    return storable(WHITE_ESCAPE.sub(" ", json.dumps(value, ensure_ascii=False)))
