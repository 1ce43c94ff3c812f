"""Reads a Claude Code session: JSON Lines, in which the rows of type `user` and `assistant` hold messages."""

from dataclasses import replace
from typing import Any

import regex

from memory.language.times import read_time
from memory.reading.formats.content_blocks import BlockReader, text_in
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.messages import Conversation, Hints, Kind, Message, Role

BOOKKEEPING_ROWS = ("summary", "file-history-snapshot", "queue-operation", "progress", "custom-title")
WRITTEN_BY_THE_PROGRAM = ("isMeta", "isCompactSummary", "isApiErrorMessage")
INTERRUPTION = regex.compile(r"\[Request interrupted by user[^\]]*\]|No response requested\.")
COMMAND_ARGUMENTS = regex.compile(r"</?(?:command-args|bash-input)>")
SHELL_OUTPUT = regex.compile(r"</?bash-std(?:out|err)>")
REFUSAL = regex.compile(
    r"(?s)The user doesn't want to (?:proceed|take).{0,400}?the user said:\s*+(?P<words>.+?)"
    r"(?:\n\nNote: The user's next message.*)?"
)


def read(rows: list[Any], hints: Hints) -> list[Conversation]:
    said = [
        row
        for row in map(with_queued_prompt, objects(rows))
        if row.get("type") in ("user", "assistant") and inner(row, "message")
    ]
    if not any("sessionId" in row or "parentUuid" in row for row in said):
        is_empty = rows and all(isinstance(row, dict) and is_bookkeeping(row) for row in rows)
        return [Conversation([])] if is_empty else []
    blocks, messages, seen = BlockReader(), list[Message](), set()
    for row in said:
        if not (key := string(row, "uuid")) or key not in seen:
            seen.add(key)
            messages += map(
                attributed, blocks.read(with_feedback(row["message"].get("content")), sender_of(row))
            )
    # A resumed session begins with rows of the earlier one, and a subagent's file has its parent's id.
    agent = string(said[0], "agentId", "uuid") if said[0].get("isSidechain") else ""
    name = "/".join(filter(None, ["claude-code", string(said[-1], "sessionId", "uuid"), agent]))
    return [Conversation(messages, name)]


def with_queued_prompt(row: dict[str, Any]) -> dict[str, Any]:
    """What the user types while the agent works is filed as an attachment, as a task's notice is."""
    attached = inner(row, "attachment")
    if attached.get("type") != "queued_command":
        return row
    is_typed = attached.get("commandMode") in (None, "prompt") and not attached.get("isMeta")
    return row | {"type": "user", "message": {"content": attached.get("prompt")}, "isMeta": not is_typed}


def with_feedback(content: Any) -> Any:
    """What the user says on refusing a tool is filed in that tool's result."""
    if not isinstance(content, list):
        return content
    blocks = []
    for block in content:
        is_error = isinstance(block, dict) and block.get("is_error")
        refusal = is_error and REFUSAL.fullmatch(text_in(block.get("content")))
        blocks += [block | {"content": "The user refused."}, refusal["words"]] if refusal else [block]
    return blocks


def is_bookkeeping(row: dict[str, Any]) -> bool:
    return row.get("type") in BOOKKEEPING_ROWS and bool(row.keys() & {"leafUuid", "messageId", "sessionId"})


def sender_of(row: dict[str, Any]) -> Message:
    kind = Kind.INJECTED if any(map(row.get, WRITTEN_BY_THE_PROGRAM)) else Kind.TEXT
    # A subagent's user is the main agent.
    role: Role = "assistant" if row.get("isSidechain") else row["type"]
    return Message("", role, role, read_time(row.get("timestamp")), kind)


def attributed(message: Message) -> Message:
    """Corrects what Claude Code files as the user's words, although the user did not say it."""
    if message.kind != Kind.TEXT:
        return message
    if INTERRUPTION.fullmatch(message.text.strip()):
        return replace(message, kind=Kind.INJECTED)
    if SHELL_OUTPUT.match(message.text):
        return Message(
            SHELL_OUTPUT.sub("", message.text), "tool (Bash)", "tool", message.time, Kind.TOOL_OUTPUT
        )
    return replace(message, text=COMMAND_ARGUMENTS.sub("", message.text))
