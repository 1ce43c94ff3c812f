"""Reads a message's content: OpenAI's, Anthropic's and Gemini's blocks, and the Responses API's items."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

import regex

from memory.reading.formats.json_text import inner, objects, string
from memory.reading.formats.records import readable, records_in
from memory.reading.messages import Kind, Message, speaker_name

REASONING = regex.compile(r"(?:redacted[_-])?(?:thinking|reasoning)(?:_text)?|compaction")
OUTPUT = regex.compile(r"\w*(?:tool[_-]?[rR]esult|_call_output|_execution_result)")
CALL = regex.compile(r"\w*(?:tool[_-]?[uU]se|[_-]call|toolCall)|function")
MEDIA = regex.compile(r"(?:input_|output_)?(?:image|audio|video|file|document)(?:_url)?|item_reference")
ARGUMENT_KEYS = ("arguments", "input", "args", "action", "queries", "code")
RESULT_KEYS = ("output", "outputs", "results")  # of a call that the provider ran itself
BODY_KEYS = {"call_id", "tool_use_id", "summary", *ARGUMENT_KEYS, *RESULT_KEYS}
LONGEST_CALL = 240  # characters
LONGEST_ARGUMENT = 120
# A memory tool returns what is already remembered, and storing that again would outlive an erase.
MEMORY_TOOL = regex.compile(
    r"(?i)(?:.*(?:backstory|hindsight).*[_.]|^)(?:recall|reflect|(?:sync_)?retain)"
    r"|.*backstory.*[_.]get_context|(?:.*[_.])?(?:preview_forget|forget_memories|(?:un)?pin_memory)"
)


def is_tool_or_reasoning(block: dict[str, Any]) -> bool:
    kind = string(block, "type")
    has_body = block.keys() & BODY_KEYS
    return bool(has_body) and any(pattern.fullmatch(kind) for pattern in (REASONING, OUTPUT, CALL))


class BlockReader:
    """Reads the content of one conversation's messages. It remembers which tool each call went to."""

    def __init__(self) -> None:
        self.tools: dict[str, str] = {}

    def read(self, content: Any, sender: Message) -> Iterator[Message]:
        """Yields a message for each tool call, output or thought, and one for each run of text."""
        blocks = with_citations_joined(content) if isinstance(content, list) else [content]
        found = (message for block in blocks for message in self.block(block, sender))
        for is_text, run in groupby(found, lambda one: (one.kind, one.role) == (sender.kind, sender.role)):
            messages = list(run)
            if is_text:
                messages = [replace(sender, text="\n".join(one.text for one in messages))]
            yield from messages

    def block(self, block: Any, sender: Message) -> Iterator[Message]:
        if not isinstance(block, dict):
            yield from [replace(sender, text=text)] if (text := text_in(block)) else []
            return
        kind = string(block, "type")
        if REASONING.fullmatch(kind) or block.get("thought") is True:
            yield replace(sender, text=readable(block), kind=Kind.REASONING)
        elif answer := inner(block, "functionResponse") or (block if OUTPUT.fullmatch(kind) else {}):
            keys = ("content", "output", "result", "response")
            yield self.output(answer, next((answer[key] for key in keys if key in answer), None), sender)
        elif call := inner(block, "functionCall") or (block if CALL.fullmatch(kind) else {}):
            yield from self.call(call, sender)
        elif kind == "document":  # it was attached, and is not its sender's words
            title = speaker_name(block.get("title"))
            yield Message(text_in(block), time=sender.time, kind=sender.kind, heading=(title,))
        elif text := text_in(block):
            yield replace(sender, text=text)

    def call(self, block: dict[str, Any], sender: Message) -> Iterator[Message]:
        call = inner(block, "function") or inner(block, "custom") or block
        name = speaker_name(string(call, "name", "toolName", "type").removesuffix("_call")) or "a tool"
        self.tools[string(block, "call_id", "id", "toolCallId")] = name
        given = next((call[key] for key in ARGUMENT_KEYS if key in call), "")
        caller = sender if sender.speaker else replace(sender, speaker="assistant", role="assistant")
        kind = Kind.INJECTED if MEMORY_TOOL.fullmatch(name) else Kind.TOOL_CALL
        yield replace(caller, text=f"Called {name}({arguments_line(parsed(given))})", kind=kind)
        for key in filter(block.get, RESULT_KEYS):
            yield self.output({"name": name}, block[key], sender)

    def output(self, block: dict[str, Any], content: Any, sender: Message) -> Message:
        called = self.tools.get(string(block, "tool_use_id", "call_id", "tool_call_id", "toolCallId"))
        name = speaker_name(string(block, "name", "toolName")) or called or ""
        value = parsed(content)
        if (
            isinstance(value, dict)
            and isinstance(value.get("output"), str)
            and value.keys() <= {"output", "metadata"}
        ):
            value = value["output"]
        is_blocks = (
            isinstance(value, list) and len(objects(value)) == len(value) and all(map(is_block, value))
        )
        text = text_in(value) if is_blocks else "\n".join(record.text for record in records_in(value))
        kind = Kind.INJECTED if MEMORY_TOOL.fullmatch(name) else Kind.TOOL_OUTPUT
        return Message(text, f"tool ({name})" if name else "tool", "tool", sender.time, kind)


def with_citations_joined(blocks: list[Any]) -> list[Any]:
    """Joins the text blocks that a citation has cut out of a sentence."""
    joined: list[Any] = []
    for is_text, run in groupby(
        blocks, lambda block: isinstance(block, dict) and block.get("type") == "text"
    ):
        own = list(run)
        is_cited = is_text and any(block.get("citations") for block in own)
        joined += ["".join(map(text_in, own))] if is_cited else own
    return joined


def is_block(value: dict[str, Any]) -> bool:
    kind = string(value, "type")
    return kind in ("text", "input_text", "output_text", "web_search_result") or bool(MEDIA.fullmatch(kind))


def parsed(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def arguments_line(arguments: Any) -> str:
    def short(value: Any, most: int) -> str:
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            value = " ".join(value)
        text = " ".join((value if isinstance(value, str) else readable(value))[: 4 * most].split())
        return text.replace("```", "") if len(text) <= most else text[:most].replace("```", "").rstrip() + "…"

    if not isinstance(arguments, dict):
        return short(arguments, LONGEST_CALL)
    # Short arguments, such as a path, say most about a call.
    shown = sorted(
        (f"{key}={short(value, LONGEST_ARGUMENT)}" for key, value in arguments.items()), key=is_cut
    )
    return short(", ".join(shown), LONGEST_CALL)


def is_cut(argument: str) -> bool:
    return argument.endswith("…")


def text_in(content: Any) -> str:
    """Returns the words of some content. A picture or a file has none, and an unknown block is its JSON."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_in, content)))
    if not isinstance(content, dict):
        return readable(content)
    if MEDIA.fullmatch(string(content, "type")) or content.keys() & {"inlineData", "inline_data", "fileData"}:
        source = inner(content, "source")
        return string(source, "data") if source.get("type") == "text" else string(content, "transcript")
    if content.get("type") == "web_search_result":
        return f"{string(content, 'title')} {string(content, 'url')}"
    if isinstance(text := content.get("text", content.get("refusal")), str) or is_block(content):
        return text if isinstance(text, str) else ""
    return text_in(content["parts"]) if "parts" in content else readable(content)
