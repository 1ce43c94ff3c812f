"""Defines messages and conversations, which every format is read into."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from memory.language.storable import storable
from memory.reading.left_out import Counts

Role = Literal["user", "assistant", "tool", "system", "other"]
DateOrder = Literal["", "DMY", "MDY"]

LONGEST_SPEAKER = 60
ROLE_NAMES: dict[str, Role] = {
    **dict.fromkeys(["user", "human", "q", "用户", "我", "问"], "user"),
    **dict.fromkeys(["assistant", "ai", "agent", "bot", "model", "助手", "答"], "assistant"),
    **dict.fromkeys(["tool", "function", "工具"], "tool"),
    **dict.fromkeys(["system", "系统"], "system"),
}


class Kind(StrEnum):
    TEXT = "text"  # speech or a note, in plain text or Markdown
    CODE = "code"  # a source or configuration file
    RECORD = "record"  # a piece of JSON, which is not cut further
    TOOL_CALL = "tool call"
    TOOL_OUTPUT = "tool output"
    REASONING = "reasoning"  # never a memory
    INJECTED = "injected"  # put there by a program, and never a memory


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    speaker: str = ""
    role: Role = "other"
    time: datetime | None = None
    kind: Kind = Kind.TEXT
    label: str = ""  # as written before the text, if that is not just the speaker and a colon
    heading: tuple[str, ...] = ()
    front_matter: str = ""


@dataclass(frozen=True)
class Conversation:
    messages: list[Message]
    name: str = ""  # the id of its document, which stays the same as the conversation grows
    title: str = ""
    began: datetime | None = None
    warnings: list[str] = field(default_factory=list)
    left_out: Counts = field(default_factory=Counts)
    is_plain: bool = False  # whether its text is simply its messages, one after another


@dataclass(frozen=True)
class Hints:
    """What is known of a text, apart from its words."""

    file_name: str = ""
    time: datetime | None = None  # the caller's
    time_given: bool = False  # also true if the caller said that it is timeless
    date_order: DateOrder = ""


def role_of(speaker: str) -> Role:
    return ROLE_NAMES.get(speaker.casefold(), "other")


def speaker_name(name: object) -> str:
    """Returns a name on one line and of a bounded length, or an empty string for anything but text."""
    return " ".join(storable(name).split())[:LONGEST_SPEAKER] if isinstance(name, str) else ""


def json_lines(messages: Iterable[Message]) -> str:
    """Writes messages as JSON Lines that are read back with the same speakers, roles, times and kinds."""
    return "\n".join(json.dumps(as_json(message), ensure_ascii=False) for message in messages)


def as_json(message: Message) -> Any:
    if not message.speaker and not message.time:
        return message.text
    time = message.time and message.time.isoformat()
    fields = {"speaker": message.speaker, "text": message.text, "timestamp": time}
    if message.role != role_of(message.speaker):
        fields["role"] = message.role
    if message.kind != Kind.TEXT:
        fields["kind"] = message.kind
    return fields
