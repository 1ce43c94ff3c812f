"""Reads any retained text: its format gives messages, and the messages are cut into passages."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from memory.language.storable import storable
from memory.reading.cutting.message import split_message
from memory.reading.date_orders import with_date_orders
from memory.reading.formats import (
    assistant_exports,
    chat_exports,
    chat_json,
    claude_code,
    codex,
    gemini,
    mail,
    plain,
    qq,
    role_markers,
    slack,
    subtitles,
    telegram,
    whatsapp,
    zoom,
)
from memory.reading.formats.json_text import parse_json
from memory.reading.hidden import OWN_REPLY, set_apart, without_base64, without_own_blocks
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Kind, Message, Role, json_lines
from memory.reading.passages import Passage
from memory.reading.text import Unreadable

# Each reader returns no conversation unless the text is in its format, and the first that does is taken.
JSON_READERS: dict[str, Callable[[list[Any], Hints], list[Conversation]]] = {
    "ChatGPT or Claude": assistant_exports.read,
    "Claude Code": claude_code.read,
    "Codex": codex.read,
    "Gemini CLI": gemini.read_session,
    "Gemini in Google Takeout": gemini.read_activity,
    "Slack": slack.read,
    "Telegram": telegram.read,
    "Discord, Messenger, Instagram or WeChat": chat_exports.read_json,
    "messages or records": chat_json.read,
}
PAGE_AND_TABLE_READERS: dict[str, Callable[[str, Hints], list[Conversation]]] = {
    "Telegram": telegram.read_page,
    "Gemini in Google Takeout": gemini.read_activity_page,
    "Discord or WeChat": chat_exports.read_csv,
}
TEXT_READERS = PAGE_AND_TABLE_READERS | {
    "source code": plain.read_source,
    "subtitles": subtitles.read,
    "mail": mail.read,
    "Discord": chat_exports.read_discord_text,
    "WhatsApp": whatsapp.read,
    "Zoom": zoom.read,
    "QQ": qq.read,
    "role markers": role_markers.read,
    "transcript or note": plain.read,
}
DEFAULT_ROLES: tuple[Role, ...] = ("user", "assistant", "tool", "other")
NO_HINTS = Hints()
LONGEST_TITLE = 150


@dataclass(frozen=True)
class Reading:
    passages: list[Passage]
    is_plain: bool  # whether the text is simply its passages and their markup, one after another
    has_hidden_text: bool  # words that are in no passage
    injected: list[str]  # the hidden text that may quote memories
    warnings: list[str]
    left_out: Counts


def normalised(content: str) -> str:
    return content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").strip()


def conversations_in(text: str, hints: Hints) -> list[Conversation]:
    if text.startswith(("[", "{", '"')):
        with suppress(Unreadable, RecursionError):
            return json_conversations(text, hints)
    return next(found for read in TEXT_READERS.values() if (found := read(text, hints)))


def json_conversations(text: str, hints: Hints) -> list[Conversation]:
    """Raises Unreadable if the JSON is damaged, unless it is a session, which may still be growing."""
    parsed = parse_json(text)
    if text.startswith('"') and all(isinstance(row, str) for row in parsed.rows):
        raise Unreadable("It is a quotation, and not JSON")
    found = next(found for read in JSON_READERS.values() if (found := read(parsed.rows, hints)))
    if parsed.damage and not found[0].name:
        raise Unreadable(parsed.damage)
    if parsed.damage:
        found[0].warnings.append(f"{parsed.damage}. Such lines were passed over")
    return found


def holds_messages(value: list[Any] | dict[str, Any]) -> bool:
    """Returns whether some parsed JSON is a conversation, in any of the formats."""
    rows = value if isinstance(value, list) else [value]
    found = next(found for read in JSON_READERS.values() if (found := read(rows, NO_HINTS)))
    return any(one.speaker or one.kind == Kind.REASONING for each in found for one in each.messages)


def read_content(content: str, hints: Hints = NO_HINTS, roles: Collection[str] = DEFAULT_ROLES) -> Reading:
    """Returns the passages of the messages that have one of these roles."""
    conversations = conversations_in(normalised(content), hints)
    messages = [message for conversation in conversations for message in messages_of(conversation)]
    hidden = [message for message in messages if not is_remembered(message, roles)]
    said = (message for message in messages if is_remembered(message, roles))
    passages = [passage for message in said for passage in split_message(message, hints.file_name)]
    passages, ambiguous = with_date_orders(passages, hints.date_order)
    warnings = [warning for conversation in conversations for warning in conversation.warnings]
    return Reading(
        passages=passages,
        is_plain=conversations[0].is_plain,
        has_hidden_text=bool(hidden)
        or any(message.kind in (Kind.TOOL_CALL, Kind.TOOL_OUTPUT) for message in messages)
        or any(conversation.name for conversation in conversations),
        injected=[one.text for one in hidden if one.kind == Kind.INJECTED or one.role == "system"],
        warnings=list(dict.fromkeys([*warnings, *ambiguous])),
        # A caller who sends an API's messages has said what each is, and needs no count on every turn.
        left_out=left_out_of(conversations, hidden)
        if conversations[0].name or conversations[0].is_plain or conversations[0].left_out
        else Counts(),
    )


def left_out_of(conversations: Iterable[Conversation], hidden: Iterable[Message]) -> Counts:
    reasons = {Kind.REASONING: LeftOut.REASONING, Kind.INJECTED: LeftOut.INJECTED}
    counts = Counts(
        reasons.get(one.kind, LeftOut.SYSTEM) for one in hidden if one.kind in reasons or one.role == "system"
    )
    for conversation in conversations:
        counts += conversation.left_out
        counts[LeftOut.NO_TEXT] += sum(
            one.kind == Kind.TEXT and bool(one.speaker) and not one.text.strip()
            for one in conversation.messages
        )
    return counts


def messages_of(conversation: Conversation) -> Iterator[Message]:
    title = " ".join(conversation.title.split())[:LONGEST_TITLE]
    for message in with_the_user(conversation.messages):
        text = storable(message.text).replace("\r\n", "\n").replace("\r", "\n")
        if message.role == "assistant":
            text = assistant_exports.without_citations(text)
        heading = tuple(map(storable, filter(None, [title, *message.heading])))
        text = text if conversation.is_plain else text.strip("\n").rstrip()
        is_same = (text, heading) == (message.text, message.heading)
        whole = message if is_same else replace(message, text=text, heading=heading)
        parts = [whole] if conversation.is_plain else set_apart(whole)
        yield from (part for part in parts if part.text.strip())


def with_the_user(messages: list[Message]) -> list[Message]:
    """Gives the role `user` to a named person who is alone with an assistant."""
    roles = {message.role for message in messages}
    people = {message.speaker for message in messages if message.speaker and message.role == "other"}
    if "assistant" not in roles or "user" in roles or len(people) != 1:
        return messages
    return [replace(one, role="user") if one.speaker in people else one for one in messages]


def is_remembered(message: Message, roles: Collection[str]) -> bool:
    if message.kind in (Kind.REASONING, Kind.INJECTED):
        return False
    return message.role in roles and (message.kind != Kind.TOOL_CALL or "tool" in roles)


def as_stored(content: str, hints: Hints = NO_HINTS) -> str:
    """Returns what a document keeps of a text: all but its base64 and Backstory's own context blocks.

    Mail may have its very words in base64.
    """
    content = "" if OWN_REPLY.match(content) else without_own_blocks(content)
    stripped = without_base64(content)
    if stripped != content and (threads := mail.read(normalised(content), hints)):
        return json_lines(message for thread in threads for message in thread.messages)
    return stripped
