"""Reads Telegram Desktop's export: `result.json`, of one chat or of a whole account, or `messages.html`."""

from datetime import UTC, datetime, timezone
from typing import Any

from memory.language.times import WIDEST_OFFSET, read_time
from memory.reading.formats import pages
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.formats.layouts import Layout, conversation_of
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, speaker_name

PAGE = Layout("telegram", notices={"class": ".*service.*"})


def read(rows: list[Any], hints: Hints) -> list[Conversation]:
    export = rows[0] if len(rows) == 1 and isinstance(rows[0], dict) else {}
    chats = [chat for key in ("chats", "left_chats") for chat in objects(inner(export, key).get("list"))]
    return [conversation(chat) for chat in chats or [export] if is_chat(chat)]


def is_chat(chat: dict[str, Any]) -> bool:
    marks = {"from_id", "actor_id", "text_entities", "date_unixtime"}
    return any(row.keys() & marks for row in objects(chat.get("messages")))


def conversation(chat: dict[str, Any]) -> Conversation:
    """Returns a chat. Its id has its first message's, so an export of later days is another document."""
    rows = objects(chat["messages"])
    messages = [
        Message(text_of(row), speaker_name(string(row, "from", "from_id")), time=time_of(row))
        for row in rows
        if row.get("type") != "service"
    ]
    left_out = Counts({LeftOut.NOTICE: len(rows) - len(messages)})
    name = f"telegram/{chat.get('id')}/{rows[0].get('id')}"
    return Conversation(messages, name, string(chat, "name"), left_out=left_out)


def read_page(text: str, hints: Hints) -> list[Conversation]:
    if not (text.startswith("<") and 'class="history"' in text and 'class="message default' in text):
        return []
    page, rows, speaker = pages.parsed(text), [], ""
    for line_break in page.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    for link in page.xpath('//div[@class="text"]/a[starts-with(@href, "http")]'):
        link.tail = f" ({link.get('href')})" * (link.get("href") != link.text) + (link.tail or "")

    def words(element: Any, path: str) -> str:
        return "\n".join(one.text_content().strip() for one in element.xpath(path))

    for message in page.find_class("message"):
        # A message that follows one from the same person has no name.
        speaker = (
            message.xpath('normalize-space(div[@class="body"]/div[@class="from_name"]/text())') or speaker
        )
        origin = message.xpath(
            'normalize-space(.//div[@class="forwarded body"]/div[@class="from_name"]/text())'
        )
        said = words(message, './/div[@class="text" or starts-with(@class, "question") or @class="answer"]')
        time = message.xpath('string(div[@class="body"]/div[contains(@class, "date")]/@title)')
        rows.append(
            {
                "class": message.get("class"),
                "speaker": speaker,
                "time": time.replace(" UTC", ""),
                "text": f"[forwarded from {origin}] {said}" if origin and said else said,
            }
        )
    title = words(page, '//div[contains(@class, "page_header")]//div[@class="text bold"]')
    return [conversation_of(PAGE, rows, hints, title)]


def text_of(row: dict[str, Any]) -> str:
    parts = row["text"] if isinstance(row.get("text"), list) else [row.get("text")]
    text = "".join(map(part_text, parts)).strip()
    if poll := inner(row, "poll"):
        answers = "; ".join(string(answer, "text") for answer in objects(poll.get("answers")))
        text = f"{string(poll, 'question')} ({answers})"
    origin = speaker_name(row.get("forwarded_from"))
    return f"[forwarded from {origin}] {text}" if origin and text else text


def part_text(part: Any) -> str:
    if not isinstance(part, dict):
        return part if isinstance(part, str) else ""
    text = str(part.get("text") or "")
    if part.get("type") == "pre":
        return f"\n```{string(part, 'language')}\n{text.strip()}\n```\n"
    return f"{text} ({part['href']})" if string(part, "href") else text


def time_of(row: dict[str, Any]) -> datetime | None:
    """Returns the time on the exporter's clock, whose offset is the difference between the two fields."""
    local, seconds = read_time(row.get("date")), str(row.get("date_unixtime"))
    instant = read_time(int(seconds)) if seconds.isdecimal() and len(seconds) < 14 else None
    if not (local and instant) or local.tzinfo:
        return local or instant
    offset = local.replace(tzinfo=UTC) - instant
    is_a_zone = abs(offset) <= WIDEST_OFFSET and not offset.total_seconds() % 900
    return local.replace(tzinfo=timezone(offset)) if is_a_zone else local
