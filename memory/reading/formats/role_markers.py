"""Reads the `[role: user] … [user:end]` transcripts that Hindsight's plugins send."""

from dataclasses import replace

import regex

from memory.reading.messages import Conversation, Hints, Kind, Message, role_of, speaker_name

OPENING = regex.compile(r"(?mi)(?<=^|:end\])[ \t]*\[role: ?(?P<role>[\w -]{1,40})\][ \t]*\n?")
ROLE_ALIASES = {"developer": "system", "toolresult": "tool", "tool_result": "tool"}


def read(text: str, hints: Hints) -> list[Conversation]:
    first = OPENING.search(text)
    if not first or (first.start() and (":end]" not in text or "```" in text[: first.start()])):
        return []
    messages, at, unclosed = [], 0, set[str]()
    while opening := OPENING.search(text, at):
        messages.append(Message(text[at : opening.start()].strip()))
        name = opening["role"].strip()
        # An end marker counts only before the next opening, so a message may quote one.
        closing = regex.compile(rf"(?i)\[{regex.escape(name)}: ?end\](?=\s*+(?:\[role:|\Z))")
        if name not in unclosed and (end := closing.search(text, opening.end())):
            body, at = text[opening.end() : end.start()], end.end()
        else:
            unclosed.add(name)
            following = OPENING.search(text, opening.end())
            at = following.start() if following else len(text)
            body, _, after = text[opening.end() : at].partition(f"[{name}:end]")
            at -= len(after)
        role = role_of(ROLE_ALIASES.get(name.lower(), name))
        message = Message(body.strip("\n").strip(" "), speaker_name(name), role)
        messages.append(replace(message, kind=Kind.TOOL_OUTPUT) if role == "tool" else message)
    return [Conversation([*messages, Message(text[at:].strip())])]
