"""Finds what a document keeps but nobody said, and takes out base64, which it does not keep."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import regex

from memory.reading.messages import Kind, Message, speaker_name

CONTEXT_TAG = "backstory_context"
CONTEXT_OPENING = "These are records from long-term memory"
# The whole of a block that the context call wrote, as it is or inside a string of JSON.
OWN_BLOCK = regex.compile(
    rf"<{CONTEXT_TAG}>(?:\s|\\[rn])*+{CONTEXT_OPENING}(?:[^<]++|<(?!(?:\\?/)?{CONTEXT_TAG}>))*+<\\?/{CONTEXT_TAG}>"
    r"(?:\r?\n)*+"
)
# As much of one as a caller that cut it short has left.
START_OF_OWN_BLOCK = regex.compile(
    rf"<{CONTEXT_TAG}>\r?\n{CONTEXT_OPENING}.*+(?:\n(?:- |## |  > |</?(?:prof|rel)).*+)*+\n?"
)
OWN_REPLY = regex.compile(r'\s*+\{\s*+"text": ?".*?"[\s,{}]++"(?:tokens": ?\d++,\s*+"query|memory_ids)":')
# Blocks that memory plugins and coding agents add to a message.
INJECTED_TAGS = (
    rf"{CONTEXT_TAG}|hindsight_\w+|relevant[_-]memories|system[_-]reminder|environment_context|user_instructions"
    r"|local-command-\w+|command-(?:name|message)|ide_\w+|task-notification|user-prompt-submit-hook|turn_aborted"
    r"|recommended_plugins|codex_internal_context|hook_prompt|session_context"
)
# Code comes first, so that a tag which is only quoted is passed over.
OPENING = regex.compile(
    rf"(?m)^```[^\n]*+\n(?:(?!```)[^\n]*+\n){{0,500}}+```|`[^`\n]{{1,200}}+`"
    rf"|<(?P<tag>{INJECTED_TAGS}|(?P<reasoning>think(?:ing)?))(?: [^<>]{{0,500}}+)?>"
)
BASE64 = regex.compile(
    r"data:[\w.+\\/-]{0,100}+(?:;[\w=.-]{1,50}+){0,3}?;base64,(?:[A-Za-z0-9+/=]|\\/|(?:\n|\\n)(?=[A-Za-z0-9+/]{20}))*+"
    r'|"(?:data|base64|b64_json|signature|encrypted_content)": ?"\K(?P<bare>(?:[\w+/=-]|\\/){64,}+)(?=")'
    r"|(?<![A-Za-z0-9+/]|\\)(?P<bare>[A-Za-z0-9+/]{1000,}+=*|(?:[A-Za-z0-9+/]{60,76}+(?:\r?\n|(?:\\r)?\\n)){12,}+"
    r"(?:[A-Za-z0-9+/]{4}){0,19}+(?:[A-Za-z0-9+/]{2,3}=+)?(?![\w ]))"
    r"|\\n\K(?P<bare>[A-Za-z0-9+/]{1000,}+=*)"
)
# A line that says that metadata follows, and then fenced JSON.
ENVELOPE = regex.compile(r"(?s)\s*+[^\n]{0,80}\bmetadata\):\n```json\n(?P<json>\{.{0,5000}?\})\n```\s*+")
WORD = regex.compile(r"\p{Han}|[\p{L}\p{N}]++")


def without_base64(text: str) -> str:
    def replacement(found: regex.Match[str]) -> str:
        start = found[0][:1000]  # a gene or a hash in hexadecimal has only one case
        return found[0] if found["bare"] and start in (start.lower(), start.upper()) else ""

    return BASE64.sub(replacement, text)


def without_own_blocks(text: str) -> str:
    return START_OF_OWN_BLOCK.sub("", OWN_BLOCK.sub("", text)) if CONTEXT_TAG in text else text


def set_apart(message: Message) -> Iterator[Message]:
    """Yields each injected or reasoning block in a message as a message, and then what is left."""
    sender = ""
    if OWN_REPLY.match(message.text):
        yield replace(message, kind=Kind.INJECTED)
        return
    while message.role == "user" and (envelope := ENVELOPE.match(message.text)):
        yield replace(message, text=envelope[0], kind=Kind.INJECTED)
        message = replace(message, text=message.text[envelope.end() :])
        sender = sender or sender_in_group(envelope["json"])
    if sender:
        message = replace(message, speaker=sender, role="other", label="")
    if cut_short := START_OF_OWN_BLOCK.findall(OWN_BLOCK.sub("", message.text)):
        yield replace(message, text="".join(cut_short), kind=Kind.INJECTED)
        message = replace(message, text=without_own_blocks(message.text).strip())
    text, said, at, unclosed = message.text, [], 0, set()
    kept_from, is_a_person = 0, message.role == "user" or (message.role == "other" and bool(message.speaker))
    while "<" in text and (opening := OPENING.search(text, at)):
        at, closing = opening.end(), f"</{opening['tag']}>"
        if not opening["tag"] or closing in unclosed or (opening["reasoning"] and is_a_person):
            continue
        if (end := text.find(closing, at)) < 0:
            unclosed.add(closing)
            continue
        yield replace(
            message, text=text[at:end], kind=Kind.REASONING if opening["reasoning"] else Kind.INJECTED
        )
        said.append(text[kept_from : opening.start()])
        kept_from = at = end + len(closing)
    yield replace(message, text="".join([*said, text[kept_from:]]).strip()) if said else message


def sender_in_group(metadata: str) -> str:
    """Returns who sent a group's message, which a gateway has put in the user's turn."""
    try:
        fields = json.loads(metadata)
    except (ValueError, RecursionError):
        return ""
    is_group = fields.get("is_group_chat") or fields.get("chat_type") in ("group", "channel")
    return speaker_name(fields.get("sender") or fields.get("sender_name")) if is_group else ""


def word_pairs(text: str) -> list[int]:
    """Returns a checksum of each two neighbouring words, by which a copy of the text is found."""
    return [zlib.crc32(f"{a} {b}".encode()) >> 1 for a, b in pairwise(WORD.findall(text.casefold()))]
