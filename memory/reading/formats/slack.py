"""Reads Slack's export: a JSON array of messages for each day of each channel, beside `users.json`."""

import html
from collections.abc import Mapping
from typing import Any

import regex

from memory.language.message_times import read_times
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, speaker_name

DAY_FILE = regex.compile(r"(?:.*/)?(?P<channel>[^/]+)/\d{4}-\d\d-\d\d\.json")
LINK = regex.compile(r"<(?P<sigil>[@#!]?)(?P<target>[^<>|]++)(?:\|(?P<shown>[^<>]*+))?>")
EVENT = regex.compile(r"(?:channel|group)_\w+|bot_(?:add|remove)|(?:un)?pinned_item|tombstone|message_\w+")


def read(rows: list[Any], hints: Hints) -> list[Conversation]:
    if len(rows) == 1 and isinstance(rows[0], dict) and "messages" in rows[0]:  # as the Web API returns them
        rows = objects(rows[0]["messages"])
    if not rows or not all(isinstance(row, dict) and string(row, "ts") and "type" in row for row in rows):
        return []
    return [channel("", rows, {})]


def names_in(users: list[Any]) -> dict[str, str]:
    return {string(user, "id"): full_name(user | inner(user, "profile")) for user in objects(users)}


def full_name(profile: dict[str, Any]) -> str:
    return speaker_name(string(profile, "real_name", "display_name", "name"))


def channel(name: str, rows: list[Any], users: Mapping[str, str]) -> Conversation:
    """Returns a channel's messages. Its id has its first time, so an export of later days is another."""
    said = sorted(objects(rows), key=lambda row: string(row, "ts"))
    profiles = {
        string(row, "user"): full_name(inner(row, "user_profile")) for row in said if "user_profile" in row
    }
    names = {user: found for user, found in [*profiles.items(), *users.items()] if user and found}
    first = string(said[0], "ts") if said else ""
    count, said = len(said), [row for row in said if not EVENT.fullmatch(string(row, "subtype"))]
    times = read_times([row.get("ts") for row in said])
    messages = [
        Message(text_of(row, names), speaker_of(row, names), time=time)
        for row, time in zip(said, times.times, strict=True)
    ]
    document = "/".join(filter(None, ["slack", name, first]))
    title, left_out = f"#{name}" if name else "", Counts({LeftOut.NOTICE: count - len(said)})
    return Conversation(messages, document, title, warnings=times.warnings, left_out=left_out)


def speaker_of(row: dict[str, Any], names: Mapping[str, str]) -> str:
    bot = string(row, "username") or string(inner(row, "bot_profile"), "name")
    return names.get(string(row, "user")) or speaker_name(bot or string(row, "user", "bot_id")) or "Slack"


def text_of(row: dict[str, Any], names: Mapping[str, str]) -> str:
    def shown(link: regex.Match[str]) -> str:
        if link["sigil"]:
            name = names.get(link["target"]) or link["shown"] or link["target"]
            return ("#" if link["sigil"] == "#" else "@") + name.lstrip("@")
        address = link["target"].removeprefix("mailto:")
        return address if (link["shown"] or "") in address else f"{link['shown']} ({address})"

    text = string(row, "text") or "\n".join(
        string(a, "text", "fallback") for a in objects(row.get("attachments"))
    )
    files = [
        f"[file: {title}]" for file in objects(row.get("files")) if (title := string(file, "title", "name"))
    ]
    text = regex.sub(r"&(?:amp|lt|gt);", lambda found: html.unescape(found[0]), LINK.sub(shown, text))
    # Slack's code fences need no lines of their own, and Markdown's do.
    text = regex.sub(r"(?s)\n?```\n?(.*?)\n?```\n?", r"\n```\n\1\n```\n", text)
    return "\n".join([text, *files]).strip()
