"""The layouts of the chat exports that are JSON or CSV, and of DiscordChatExporter's text."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import regex

from memory.reading.formats.chat_json import lowered
from memory.reading.formats.json_text import objects, string
from memory.reading.formats.layouts import Layout, Row, conversation_of, rows_under, value_of
from memory.reading.messages import Conversation, Hints

HEADER_REACH, TITLE_ROWS = 2000, 10
DISCORD_NOTICES = (
    "Recipient(Add|Remove)|Call|Channel(NameChange|IconChange|PinnedMessage)|GuildMemberJoin|ThreadCreated"
)
DISCORD_TITLE = regex.compile(r"={20,}+\nGuild: .*+\nChannel: (?P<title>.*+)\n")
DISCORD_HEADER = regex.compile(
    r"(?m)(?<=\n\n)\[(?P<time>\d[^\]\n]{5,30}:[^\]\n]{2,9})\] (?P<speaker>.{1,80})$"
)
DISCORD_END = regex.compile(r"(?r)={20,}\nExported .*\n={20,}\s*\Z")
WECHAT_MEDIA = "图片|视频|动画表情|语音通话|名片"


def as_facebook_meant(text: str) -> str:
    """Facebook writes each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def message_in(content: str) -> str:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        return str(json.loads(content)["msg"])
    return content


def embeds_in(row: Row) -> Iterator[str]:
    if forwarded := value_of(row, "forwardedmessage.content"):
        yield f"[forwarded] {forwarded}"
    for embed in objects(row.get("embeds")):
        fields = (f"{string(one, 'name')} = {string(one, 'value')}" for one in objects(embed.get("fields")))
        if words := "; ".join(filter(None, [string(embed, "title"), string(embed, "description"), *fields])):
            yield f"[embed] {words}"


LAYOUTS = [
    Layout(  # DiscordChatExporter's JSON
        "discord",
        needs="author content timestamp ispinned",
        speaker="author.nickname author.name",
        time="timestamp",
        text="content",
        title="channel.name",
        notices={"type": DISCORD_NOTICES},
        attached=embeds_in,
    ),
    Layout("discord", needs="authorid author date content", speaker="author", time="date", text="content"),
    Layout(  # Discord's own package, which has only the exporter's messages
        "discord",
        needs="id timestamp contents",
        time="timestamp",
        text="contents",
        mine={"id": ".*"},
    ),
    Layout(  # Instagram's too
        "messenger",
        needs="sender_name timestamp_ms",
        speaker="sender_name",
        time="timestamp_ms",
        text="content",
        attached=lambda row: (str(value_of(row, name)) for name in ("share.share_text", "share.link")),
        title="title",
        clean=as_facebook_meant,
    ),
    Layout(  # of an end-to-end encrypted chat
        "messenger",
        needs="sendername timestamp isunsent",
        speaker="sendername",
        time="timestamp",
        title="threadname",
    ),
    Layout(  # PyWxDump
        "wechat",
        needs="type_name is_sender talker createtime",
        speaker="talker",
        time="createtime",
        text="msg content",
        notices={"type_name": "系统通知|拍一拍|消息撤回"},
        media={"type_name": WECHAT_MEDIA},
        mine={"is_sender": "1"},
        clean=message_in,
    ),
    Layout(  # WeChatMsg, in which all but type 1 is XML
        "wechat",
        needs="type issender strcontent createtime",
        speaker="remark nickname sender",
        time="strtime createtime",
        text="strcontent",
        notices={"type": "1000[02]"},
        media={"type": "3|34|42|43|47|48|50"},
        mine={"issender": "1"},
    ),
]


def read_json(rows: list[Any], hints: Hints) -> list[Conversation]:
    holder = lowered(rows[0]) if len(rows) == 1 and isinstance(rows[0], dict) else {}
    rows = holder["messages"] if isinstance(holder.get("messages"), list) else rows
    said = objects(rows)
    for layout in (one for one in LAYOUTS if said and len(said) == len(rows) and one.fits(said[0])):
        return [conversation_of(layout, map(lowered, said), hints, str(value_of(holder, layout.title)))]
    return []


def read_csv(text: str, hints: Hints) -> list[Conversation]:
    for at, line in enumerate(text[:HEADER_REACH].split("\n")[:TITLE_ROWS]):
        if line.count(delimiter := max(",;\t|", key=line.count)) < 2:
            continue
        names = [name.strip('" ').lower().replace(" ", "_") for name in line.split(delimiter)]
        for layout in (one for one in LAYOUTS if one.fits(names)):
            rows = csv.reader(islice(io.StringIO(text), at + 1, None), delimiter=delimiter)
            cells = ([cell.strip() for cell in row] for row in rows if "".join(row).strip("` "))
            return [conversation_of(layout, (dict(zip(names, row, strict=False)) for row in cells), hints)]
    return []


def read_discord_text(text: str, hints: Hints) -> list[Conversation]:
    if not (top := DISCORD_TITLE.match(text)) or not (headers := list(DISCORD_HEADER.finditer(text))):
        return []
    return [
        conversation_of(
            Layout("discord"), rows_under(headers, DISCORD_END.sub("", text)), hints, top["title"]
        )
    ]
