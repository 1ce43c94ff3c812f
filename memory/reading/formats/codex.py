"""Reads a Codex session: JSON Lines of Responses API items, and of events that repeat the messages."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from memory.language.times import read_time
from memory.reading.formats.content_blocks import BlockReader, is_tool_or_reasoning, text_in
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.messages import Conversation, Hints, Kind, Message, Role

ROW_TYPES = ("session_meta", "response_item", "event_msg")
EVENTS: dict[str, Role] = {"user_message": "user", "agent_message": "assistant"}
INSTRUCTIONS = (
    *("# AGENTS.md instructions", "<skill>", "<user_shell_command>", "<subagent_notification>"),
    *("<recommended_plugins>", "<codex_internal_context", "<hook_prompt"),
)
EDITOR_STATE, REQUEST = "# Context from my IDE setup:", "## My request for Codex:"


def read(rows: list[Any], hints: Hints) -> list[Conversation]:
    known = [row for row in objects(rows) if row.get("type") in ROW_TYPES and inner(row, "payload")]
    if not known:
        return []
    blocks, messages = BlockReader(), list[Message]()
    unpaired: dict[str, tuple[str, str]] = {}  # each role's last words, with the type of their row
    for row in known:
        for message in map(without_editor_state, messages_in(row, blocks)):
            if message.kind == Kind.TEXT:
                words = message.text.strip()
                earlier_type, earlier = unpaired.pop(message.role, ("", ""))
                if earlier and earlier_type != row["type"] and (words in earlier or earlier in words):
                    continue
                unpaired[message.role] = (row["type"], words)
            messages.append(message)
    meta: dict[str, Any] = next((row["payload"] for row in known if row["type"] == "session_meta"), {})
    if "subagent" in inner(meta, "source"):  # its user is another agent
        messages = [
            replace(one, speaker="assistant", role="assistant") if one.role == "user" else one
            for one in messages
        ]
    session = string(meta, "id", "session_id")
    return [Conversation(messages, f"codex/{session}" if session else "")]


def messages_in(row: dict[str, Any], blocks: BlockReader) -> Iterator[Message]:
    payload, time = row["payload"], read_time(row.get("timestamp"))
    if row["type"] == "event_msg":
        if role := EVENTS.get(string(payload, "type")):
            yield Message(string(payload, "message"), role, role, time)
    elif is_tool_or_reasoning(payload):
        yield from blocks.read(payload, Message("", time=time))
    elif payload.get("type", "message") == "message":
        role = payload["role"] if payload.get("role") in EVENTS.values() else "system"
        content, sender = payload.get("content"), Message("", role, role, time)
        parts = content if isinstance(content, list) else [content]
        for is_injected, run in groupby(parts, lambda part: text_in(part).lstrip().startswith(INSTRUCTIONS)):
            yield from blocks.read(list(run), replace(sender, kind=Kind.INJECTED) if is_injected else sender)


def without_editor_state(message: Message) -> Message:
    """Takes off the list of open files that the editor's extension puts before the user's request."""
    if message.text.lstrip().startswith(EDITOR_STATE) and REQUEST in message.text:
        return replace(message, text=message.text.partition(REQUEST)[2].strip())
    return message
