"""Reads JSON and JSON Lines files.

Retain reads lists of messages itself, so ChatGPT and Claude exports are turned into those.
"""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from memory.language.storable import storable
from memory.reading.text import Section, Unreadable
from memory.reading.turns import read_time

SPEAKERS = {"user": "User", "human": "User", "assistant": "Assistant"}

Message = tuple[str, str, Any]  # role, text and time


def read_json(text: str) -> list[Section]:
    values = parse(text)
    if values and all(isinstance(value, dict) for value in values):
        if all(isinstance(value.get("mapping"), dict) and "title" in value for value in values):
            return [from_chatgpt(value) for value in values]
        if all(isinstance(value.get("chat_messages"), list) and "uuid" in value for value in values):
            return [from_claude(value) for value in values]
    return [Section(text.strip() if values else "")]


def parse(text: str) -> list[Any]:
    """Returns the values in a JSON text: an array's elements, a single value, or one from each line."""
    try:
        value = json.loads(text)
    except RecursionError:
        raise Unreadable("Its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        if not text.strip():
            return []
        if error.msg != "Extra data":
            raise not_json(error, error.lineno) from None
        return [parse_line(line, n) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    return value if isinstance(value, list) else [value]


def parse_line(line: str, number: int) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise not_json(error, number) from None


def not_json(error: json.JSONDecodeError, line: int) -> Unreadable:
    return Unreadable(f"It is not valid JSON at line {line}, column {error.colno}: {error.msg}")


def from_chatgpt(chat: dict[str, Any]) -> Section:
    name = chat.get("conversation_id") or chat.get("id") or chat["create_time"]
    return conversation(f"chatgpt/{name}", chat["title"], chat.get("create_time"), chatgpt_messages(chat))


def chatgpt_messages(chat: dict[str, Any]) -> Iterator[Message]:
    """Yields the messages of the branch last shown, without tool calls, reasoning or hidden instructions."""
    nodes, branch = dict(chat["mapping"]), []
    at = chat.get("current_node") or next(reversed(nodes), None)
    while node := nodes.pop(at, None):
        branch.append(node.get("message"))
        at = node.get("parent")
    for message in filter(None, reversed(branch)):
        hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
        if not hidden and message.get("recipient") in (None, "all"):
            content = message.get("content") or {}
            parts = content.get("parts") or [content.get("text")]
            texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
            yield message["author"]["role"], "\n".join(filter(None, texts)), message.get("create_time")


def from_claude(chat: dict[str, Any]) -> Section:
    messages = map(claude_message, chat["chat_messages"])
    return conversation(f"claude/{chat['uuid']}", chat.get("name"), chat.get("created_at"), messages)


def claude_message(message: dict[str, Any]) -> Message:
    """Returns a Claude message with any pasted or attached text, and without tool calls or reasoning."""
    blocks = message.get("content")
    said = [b.get("text") for b in blocks if b.get("type") == "text"] if blocks else [message.get("text")]
    attached = [attachment.get("extracted_content") for attachment in message.get("attachments") or ()]
    return message["sender"], "\n\n".join(filter(None, [*said, *attached])), message.get("created_at")


def conversation(name: str, title: str | None, began: Any, messages: Iterable[Message]) -> Section:
    lines, last = [], moment(began)
    for role, text, time in messages:
        if role in SPEAKERS and text.strip():
            last = moment(time) or last
            line = {"speaker": SPEAKERS[role], "text": text, "timestamp": last and last.isoformat()}
            lines.append(json.dumps(line, ensure_ascii=False))
    return Section("\n".join(lines), title or "", conversation=storable(name), time=moment(began))


def moment(value: Any) -> datetime | None:
    time = read_time(value)
    return time.replace(tzinfo=time.tzinfo or UTC) if time else None
