"""Reads the `conversations.json` that ChatGPT and Claude export: the words of the branch last shown."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

import regex

from memory.language.times import read_time
from memory.reading.formats.json_text import inner, objects, string
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, role_of, speaker_name

SPEAKERS = {"user": "User", "human": "User", "assistant": "Assistant", "attachment": ""}
# ChatGPT marks a citation with private characters or with brackets, and an entity with its name inside.
CITATION = regex.compile(
    r'\ue200entity\ue202\["[^"]*+", ?"(?P<name>[^"]*+)"[^\ue200\ue201]*+\ue201'
    r"|(?: (?!\ue200entity))?\ue200[^\ue200\ue201]*+\ue201"
    r"|[\ue203\ue204\ue206]| ?【[\d:]++†[^】\n]{0,200}+】| ?:?contentReference\[oaicite:\d+\]\{index=\d+\}"
    r"| ?\b(?:file)?cite(?:turn\d++[a-z]++\d++)++"
)

NOT_SAID = {
    **dict.fromkeys(["thoughts", "reasoning_recap", "thinking"], LeftOut.REASONING),
    **dict.fromkeys(["tool", "tool_use", "tool_result"], LeftOut.TOOL),
    "system": LeftOut.SYSTEM,
}

Said = tuple[str, str, Any] | LeftOut  # a role, a text and a time, or why there is none


def read(rows: list[Any], hints: Hints) -> list[Conversation]:
    return [found for row in objects(rows) if (found := conversation_in(row))]


def conversation_in(chat: dict[str, Any]) -> Conversation | None:
    if inner(chat, "mapping") and "title" in chat:
        name = chat.get("conversation_id") or chat.get("id") or chat.get("create_time")
        return conversation(
            f"chatgpt/{name}", string(chat, "title"), chat.get("create_time"), from_chatgpt(chat)
        )
    if isinstance(chat.get("chat_messages"), list) and "uuid" in chat:
        return conversation(
            f"claude/{chat['uuid']}", string(chat, "name"), chat.get("created_at"), from_claude(chat)
        )
    return None


def without_citations(text: str) -> str:
    return CITATION.sub(lambda found: found["name"] or "", text)


def from_chatgpt(chat: dict[str, Any]) -> Iterator[Said]:
    nodes, branch = dict(chat["mapping"]), []
    at = string(chat, "current_node") or next(reversed(nodes))
    while isinstance(node := nodes.pop(at, None), dict):
        branch.append(inner(node, "message"))
        at = string(node, "parent")
    yield from (LeftOut.BRANCH for node in objects(list(nodes.values())) if node.get("message"))
    for message in filter(None, reversed(branch)):
        content, role = inner(message, "content"), string(inner(message, "author"), "role")
        parts = content["parts"] if isinstance(content.get("parts"), list) else [content.get("text")]
        texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
        text = "\n".join(text for text in texts if text and isinstance(text, str))
        if role == "system" or inner(message, "metadata").get("is_visually_hidden_from_conversation"):
            yield from [LeftOut.SYSTEM] if text else []
        elif message.get("recipient") not in (None, "all"):
            yield LeftOut.TOOL
        else:
            yield NOT_SAID.get(string(content, "content_type")) or (role, text, message.get("create_time"))


def from_claude(chat: dict[str, Any]) -> Iterator[Said]:
    branch = last_branch(chat)
    yield from [LeftOut.BRANCH] * (len(objects(chat["chat_messages"])) - len(branch))
    for message in branch:
        blocks = objects(message.get("content"))
        yield from filter(None, (NOT_SAID.get(string(block, "type")) for block in blocks))
        said = [string(block, "text") for block in blocks if block.get("type") == "text"]
        text = "\n\n".join(filter(None, said)) if blocks else string(message, "text")
        yield string(message, "sender"), text, message.get("created_at")
        for attached in objects(message.get("attachments")):
            if content := string(attached, "extracted_content"):  # with a heading, it is a document
                title = speaker_name(attached.get("file_name")) or "Attachment"
                yield "attachment", f"# {title}\n\n{content}", message.get("created_at")


def last_branch(chat: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the messages that lead to the newest one. An older export has no parents, and one branch."""
    messages = objects(chat["chat_messages"])
    by_id = {string(message, "uuid"): message for message in messages}
    if not any(string(message, "parent_message_uuid") for message in messages):
        return messages
    parents = {string(message, "parent_message_uuid") for message in messages}
    leaves = [key for key in reversed(by_id) if key not in parents]
    newest = max(leaves, key=lambda key: string(by_id[key], "created_at"), default="")
    at, branch = string(chat, "current_leaf_message_uuid"), []
    at = at if at in by_id else newest
    while message := by_id.pop(at, None):
        branch.append(message)
        at = string(message, "parent_message_uuid")
    return branch[::-1]


def conversation(name: str, title: str, began: Any, said: Iterable[Said]) -> Conversation:
    messages, last, left_out = [], moment(began), Counts()
    for one in said:
        if isinstance(one, LeftOut):
            left_out[one] += 1
        elif (role := one[0]) in NOT_SAID or not one[1].strip():
            left_out[NOT_SAID.get(role, LeftOut.NO_TEXT)] += 1
        else:
            last = moment(one[2]) or last
            messages.append(Message(one[1], SPEAKERS.get(role, speaker_name(role)), role_of(role), last))
    return Conversation(messages, name, title, moment(began), left_out=left_out)


def moment(value: Any) -> datetime | None:
    time = read_time(value)
    return time.replace(tzinfo=time.tzinfo or UTC) if time else None
