"""Reads JSON messages: an array of them, an API's request or reply, or JSON Lines.

A message's other fields are kept as text, except for bookkeeping such as ids. Anything that is no message is
kept as records.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import regex

from memory.language.message_times import read_times
from memory.reading.formats import records
from memory.reading.formats.content_blocks import BlockReader, is_tool_or_reasoning, text_in
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.messages import Conversation, Hints, Kind, Message, Role, role_of, speaker_name

SPEAKER_KEYS = ("speaker", "name", "author", "sender", "from", "role", "username", "user")
TEXT_KEYS = ("content", "text", "message", "value", "parts", "refusal")
LOG_KEYS = {"level", "levelname", "severity"}
CALL_KEYS = ("tool_calls", "function_call")
REASONING_KEYS = ("reasoning", "reasoning_content", "reasoning_details", "thinking")
TIME_KEYS = (
    "timestamp",
    "time",
    "created_at",
    "createdat",
    "create_time",
    "sent_at",
    "datetime",
    "date",
    "ts",
)
LIST_KEYS = ("messages", "input", "output", "contents", "choices", "conversation", "conversations", "history")
PROMPT_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
BOOKKEEPING = regex.compile(
    r"role|type|object|index|model|usage|status|phase|annotations|logprobs|(?:finish|stop)_\w+|uuid|id|.*_id"
    r"|cache_control|additional_kwargs|\w+_metadata|example|tools|tool_choice|temperature|max_\w*tokens|stream"
    r"|created|system_fingerprint|service_tier"
)
API_ROLES: dict[str, Role] = {"developer": "system", "gpt": "assistant", "toolresult": "tool"}


def read(rows: list[Any], hints: Hints) -> list[Conversation]:
    reader = ChatReader()
    found = list(reader.rows(rows))
    times = read_times([time for _, time in found], hints.date_order)
    messages = [
        replace(one, time=time) for (own, _), time in zip(found, times.times, strict=True) for one in own
    ]
    roles = {one.role for one in messages if one.speaker}
    if "other" in roles and not roles & {"user", "assistant"}:  # among people, nobody is a system prompt
        messages = [replace(one, role="other") if one.role == "system" else one for one in messages]
    warnings = [*times.warnings, *([records.WARNING] if reader.has_records else [])]
    return [Conversation(messages, warnings=warnings)]


def is_message(row: Any) -> bool:
    return isinstance(row, dict) and (bool(sender_of(lowered(row))) or is_tool_or_reasoning(row))


def lowered(row: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in row.items()}


def sender_of(fields: dict[str, Any]) -> Message | None:
    """Returns a message with no text yet, if the fields are a message's."""
    is_log_line = bool(fields.keys() & LOG_KEYS) and not fields.keys() & {"role", "speaker"}
    if is_log_line or not fields.keys() & {*TEXT_KEYS, *CALL_KEYS}:
        return None
    author = inner(fields, "author") or inner(fields, "sender") or inner(fields, "from")
    role = (string(fields, "role") or string(author, "role")).strip()
    if not role and fields.get("type") in ("human", "user", "ai", "assistant", "system", "tool"):
        role = fields["type"]
    name = speaker_name(string(fields, *SPEAKER_KEYS) or string(author, "name", "username") or role)
    if not name and fields.keys() != {"speaker", "text", "timestamp"}:
        return None
    if (given := (role or name).lower()) == "developer" and name.lower() != given:
        return Message("", name)  # it is their job
    return Message(
        "", name, API_ROLES.get(given, role_of(given)) if role or given == "gpt" else role_of(name)
    )


class ChatReader:
    def __init__(self) -> None:
        self.blocks = BlockReader()
        self.has_records = False

    def rows(self, value: Any) -> Iterator[tuple[list[Message], Any]]:
        """Yields what each row holds, with its time as it was written."""
        if isinstance(value, list) and all(isinstance(row, dict | list | str) for row in value):
            for row in value:
                yield from self.rows(row)
        elif isinstance(value, dict) and (key := messages_key(value)):
            prompts = [text_in(value[name]) for name in PROMPT_KEYS if value.get(name)]
            yield [Message(prompt, "system", "system") for prompt in prompts], None
            yield [Message("\n".join(other_fields(value, {key, *PROMPT_KEYS})))], None
            yield from self.rows(value[key])
        elif isinstance(value, dict) and (row := unwrapped(value)):
            fields = lowered(row)
            yield list(self.message(row, fields)), time_of(fields)
        else:
            self.has_records |= not isinstance(value, str)
            yield list(records.records_in(value)), None

    def message(self, row: dict[str, Any], fields: dict[str, Any]) -> Iterator[Message]:
        if is_tool_or_reasoning(row) or not (sender := sender_of(fields)):
            yield from self.blocks.read(row, Message(""))
            return
        if "speaker" in fields and fields.get("kind") in list(Kind):  # as `json_lines` writes it
            yield replace(sender, text=string(fields, "text"), kind=Kind(fields["kind"]))
            return
        parts = [fields[key] for key in TEXT_KEYS if fields.get(key) is not None]
        content = [block for part in parts for block in (part if isinstance(part, list) else [part])]
        if (
            sender.role == "tool"
            and "speaker" not in fields
            and not any(map(is_tool_or_reasoning, objects(content)))
        ):
            yield self.blocks.output(row, parts[0] if parts else None, sender)
            return
        for key in filter(fields.get, REASONING_KEYS):
            yield replace(sender, text=text_in(fields[key]), kind=Kind.REASONING)
        if content and isinstance(content[0], str):
            content[0] = without_label(content[0], sender.speaker)
        named = next((key for key in SPEAKER_KEYS if fields.get(key)), "")
        used = {named, *TEXT_KEYS, *CALL_KEYS, *REASONING_KEYS, *TIME_KEYS}
        job = string(fields, "role") if sender.role == "other" and named != "role" else ""
        content += [f"role: {job}"] if job and job.lower() not in ("other", "system") else []
        speech = replace(sender, kind=Kind.TOOL_OUTPUT) if sender.role == "tool" else sender
        yield from self.blocks.read([*content, *other_fields(fields, used)], speech)
        for call in [*objects(fields.get("tool_calls")), *objects([fields.get("function_call")])]:
            yield from self.blocks.call(call, sender)


def messages_key(value: dict[str, Any]) -> str:
    """Returns the key under which an object holds a list of messages, if it does."""
    return next((key for key in LIST_KEYS if any(map(unwrapped, objects(value.get(key))))), "")


def unwrapped(row: dict[str, Any]) -> dict[str, Any]:
    """Returns the message that a row is or wraps, with the wrapper's time, or else an empty object."""
    for key in ("message", "data", "content"):
        if is_message(inner(row, key)) and not string(row, "role", "speaker"):
            return {"timestamp": time_of(lowered(row)), "type": row.get("type")} | inner(row, key)
    return row if is_message(row) else {}


def time_of(fields: dict[str, Any]) -> Any:
    if (day := string(fields, "date")) and regex.match(r"\d\d?:\d\d", clock := string(fields, "time")):
        return f"{day} {clock}"
    return next((fields[key] for key in TIME_KEYS if isinstance(fields.get(key), str | int | float)), None)


def without_label(text: str, speaker: str) -> str:
    text = text.strip("\n")
    has_label = speaker and text[: len(speaker) + 1].casefold() == f"{speaker.casefold()}:"
    return text[len(speaker) + 1 :].lstrip() if has_label else text


def other_fields(fields: dict[str, Any], used: set[str]) -> list[str]:
    wanted = (key for key in fields if key not in used and not BOOKKEEPING.fullmatch(key.lower()))
    return [f"{key}: {text}" for key in wanted if fields[key] != {} and (text := text_in(fields[key]))]
