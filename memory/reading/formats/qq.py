"""Reads QQ's text export, of one chat or of all. WeChat's exporters write the same lines."""

from dataclasses import replace

import regex

from memory.reading.formats.layouts import Layout, conversation_of, rows_under
from memory.reading.formats.whatsapp import CLOCK, LOG_LEVEL, UNSEEN
from memory.reading.messages import Conversation, Hints, Message

HEADER = regex.compile(
    rf"(?m)^{UNSEEN}*+(?P<time>\d{{4}}[-/]\d\d?[-/]\d\d? {CLOCK}) (?:【[^】\n]{{1,20}}】)?"
    r"(?P<speaker>[^\n]{0,80}?)(?:\((?P<id>\d{4,12})\)|<(?P<id>[^<>@\s]++@[^<>\s]++)>)?[ \t]*+$"
)
CHAT = regex.compile(r"(?m)^(?:=++\n消息分组[:：].*+\n)?=++\n消息对象[:：](?P<title>.*+)\n=++$")
OPENING = "消息记录（此消息记录为文本格式，不支持重新导入）"
QQ = Layout(
    "qq",
    speaker="speaker id",
    notices={"id": "10000|1000000", "speaker": "系统消息"},
    media={"text": r"\s*+(?:\[(?:图片|表情|语音|视频|动画表情)\]\s*+)++"},
)
REACH = 400  # characters that may stand above the first message


def read(text: str, hints: Hints) -> list[Conversation]:
    if not (text.startswith(OPENING) or HEADER.search(text[:REACH])):
        return []
    before, *chats = CHAT.split(text.removeprefix(OPENING))
    parts = [*([("", before)] if before.strip() else []), *zip(chats[::2], chats[1::2], strict=True)]
    if not (chats or is_a_chat(before)):
        return []
    return [chat_in(part, title.strip(), hints) for title, part in parts]


def is_a_chat(text: str) -> bool:
    """A log or a diary also has lines that begin with a time. A chat has numbers, or names that recur."""
    headers = headers_in(text)
    names = [one["speaker"] for one in headers]
    if not headers or any(LOG_LEVEL.search(name) for name in names[:20]):
        return False
    if all(one["id"] for one in headers):
        return True
    has_bodies = sum(bool(row["text"].strip()) for row in rows_under(headers, text)) >= 0.8 * len(headers)
    is_short = all(len(name) <= 30 for name in names)
    is_daily = len({one["time"].split()[0] for one in headers}) > 0.8 * len(headers)
    return has_bodies and is_short and not is_daily and 1 < len(set(names)) <= 0.7 * len(names)


def headers_in(text: str) -> list[regex.Match[str]]:
    """Where senders have numbers, or empty lines above them, a line with neither is part of a message."""
    headers = list(HEADER.finditer(text))
    sure = [one for one in headers if one["id"] or one is headers[0] or text.endswith("\n\n", 0, one.start())]
    return sure if 2 * len(sure) > len(headers) else headers


def chat_in(text: str, title: str, hints: Hints) -> Conversation:
    headers = headers_in(text)
    found = conversation_of(QQ, rows_under(headers, text), hints, title)
    above = text[: headers[0].start() if headers else None].strip()
    return replace(found, messages=[Message(above), *found.messages])
