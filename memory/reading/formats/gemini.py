"""Reads a session of the Gemini CLI, and the activity of Gemini's app from Google Takeout."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import regex

from memory.language.message_times import read_times
from memory.language.times import read_time
from memory.reading.formats import pages
from memory.reading.formats.content_blocks import BlockReader
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, Role

ROLES: dict[str, Role] = {"user": "user", "gemini": "assistant"}
PRODUCT = regex.compile(r"Gemini|Bard")
PROMPTED = regex.compile(r"Prompted\s|[^:：\n]{1,30}[:：]\s?")  # Takeout's own words, in any language
NO_PROMPT = regex.compile(
    r"Used Gemini Apps|Used an Assistant feature|(?:Gave feedback|Selected preferred).*"
)
CHAT_ID = regex.compile(r"gemini\.google\.com/app/(\w+)")


def read_session(rows: list[Any], hints: Hints) -> list[Conversation]:
    if not (rows and isinstance(head := rows[0], dict) and {"sessionId", "projectHash"} <= head.keys()):
        return []
    left_out, blocks, messages = Counts(), BlockReader(), list[Message]()
    for row in replayed(objects(rows), left_out):
        if not (role := ROLES.get(string(row, "type"))):
            left_out[LeftOut.NOTICE] += 1
            continue
        role = "assistant" if head.get("kind") == "subagent" else role  # its user is the main agent
        sender = Message("", role, role, read_time(row.get("timestamp")))
        parts = row["content"] if isinstance(row.get("content"), list) else [row.get("content")]
        answered = (inner(part, "functionResponse").get("id") for part in objects(parts))
        if not any(
            key in blocks.tools for key in answered if isinstance(key, str)
        ):  # or it came with its call
            messages += blocks.read(parts, sender)
        left_out[LeftOut.REASONING] += len(objects(row.get("thoughts")))
        for call in objects(row.get("toolCalls")):
            messages += blocks.call({key: call.get(key) for key in ("id", "name", "args")}, sender)
            messages += blocks.read(objects(call.get("result")), sender)
    return [Conversation(messages, f"gemini/{string(head, 'sessionId')}", left_out=left_out)]


def replayed(rows: list[dict[str, Any]], left_out: Counts) -> list[dict[str, Any]]:
    """A message is written again when it changes. What a summary has replaced was still said, and stays."""
    said: dict[object, dict[str, Any]] = {}
    for row in rows:
        for one in [row] if "type" in row else objects((inner(row, "$set") or row).get("messages")):
            said[string(one, "id") or object()] = one
        while string(row, "$rewindTo") in said:
            said.popitem()
            left_out[LeftOut.BRANCH] += 1
    return list(said.values())


def read_activity(rows: list[Any], hints: Hints) -> list[Conversation]:
    """Returns a conversation for each chat that the records name, and otherwise for each day."""
    records = objects(rows)
    if not records or not all(
        {"title", "time"} <= one.keys() and PRODUCT.search(string(one, "header")) for one in records
    ):
        return []
    answered = [string(one, "title") for one in records if one.get("safeHtmlItem")]
    shared = PROMPTED.match(os.path.commonprefix(answered))  # noqa: RUF071  (they are no paths)
    prefix = regex.compile(rf"^(?:Prompted\s|{regex.escape(shared[0] if shared else '')})")
    times, chats = (
        read_times([one["time"] for one in records], hints.date_order),
        defaultdict[str, list[Message]](list),
    )
    said = [
        pair
        for pair in zip(times.times, records, strict=True)
        if not NO_PROMPT.fullmatch(string(pair[1], "title"))
    ]
    for time, record in sorted(said, key=lambda pair: pair[0].timestamp() if pair[0] else 0):
        named = CHAT_ID.search(str([record.get("details"), record.get("titleUrl")]))
        answers = (pages.markdown_of(string(one, "html")) for one in objects(record.get("safeHtmlItem")))
        chats[named[1] if named else f"{time:%Y-%m-%d}" if time else "undated"] += [
            Message(prefix.sub("", string(record, "title")), "user", "user", time),
            Message("\n\n".join(answers), "assistant", "assistant", time),
        ]
    first, *others = [Conversation(own, f"gemini/{key}") for key, own in chats.items()] or [Conversation([])]
    left_out = Counts({LeftOut.NOTICE: len(records) - len(said)})
    return [replace(first, warnings=times.warnings, left_out=left_out), *others]


def read_activity_page(text: str, hints: Hints) -> list[Conversation]:
    is_one = text.startswith("<") and "outer-cell" in text and "mdl-typography--title" in text
    return read_activity(list(records_on(text)), hints) if is_one else []


def records_on(page: str) -> Iterator[dict[str, Any]]:
    """A cell has the prompt, any attachments and the time, each on a line, and then the answer."""
    for cell in pages.parsed(page).find_class("outer-cell"):
        for content in cell.find_class("content-cell")[:1]:
            lines = regex.split(r"<br>", pages.html_of(content))
            at = next((n for n, line in enumerate(lines) if n and is_a_time(pages.text_of(line))), len(lines))
            yield {
                "header": " ".join(one.text_content() for one in cell.find_class("mdl-typography--title")),
                "title": "\n".join(map(pages.text_of, lines[:at])),
                "time": pages.text_of("".join(lines[at : at + 1])),
                "safeHtmlItem": [{"html": answer}]
                if pages.text_of(answer := "<br>".join(lines[at + 1 :]))
                else [],
            }


def is_a_time(line: str) -> bool:
    return bool(regex.fullmatch(r".{0,15}20\d\d.{1,15}\d:\d\d:\d\d.{0,15}", line))
