"""Reads a text that is no other format: a source file, a `Speaker: text` transcript, or a note."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime

import regex

from memory.language.message_times import read_times
from memory.reading.cutting.source_code import is_source_file, looks_like_code
from memory.reading.formats.speakers import HEADING, Label, is_chat_role, is_name, is_role, speaker_labels
from memory.reading.hidden import set_apart
from memory.reading.messages import Conversation, Hints, Kind, Message, Role, role_of
from memory.reading.notes import read_note

ARTICLE_PARAGRAPHS = 4  # a lone name above so many paragraphs heads an article, not a speech
PROMPT = regex.compile(r"(?i)you(?: are|'re)|act as|你是|您是")
LIKE_SPEECH = regex.compile(r"[.!?…。！？～]\W{0,3}$|(?i:\b(?:i|me|my|we|you)\b)|[我你]")


def read_source(text: str, hints: Hints) -> list[Conversation]:
    return (
        [Conversation([Message(text, kind=Kind.CODE)], is_plain=True)]
        if is_source_file(hints.file_name)
        else []
    )


def read(text: str, hints: Hints) -> list[Conversation]:
    *hidden, said = set_apart(Message(text))
    note = read_note(said.text, hints)
    labels = speaker_labels(note.body)
    labels = labels[1:] if labels and is_a_title(labels, note.body, hints) else labels
    if looks_like_code(note.body) and len({one["speaker"] for one in labels if is_chat_role(one)}) < 2:
        labels = [
            one for one in labels[:1] if not one.start() and (is_name(one) or one["rest"].count(" ") > 1)
        ]
        if not labels:
            return [Conversation([*hidden, Message(said.text, kind=Kind.CODE)], is_plain=True)]
    times = read_times([label["time"] for label in labels], hints.date_order)
    turns = [
        at(turn, times.times[index] if turn.speaker and times.times[index] else note.time)
        for index, turn in turns_in(note.body, labels)
    ]
    turns[:1] = [replace(turn, front_matter=note.front_matter) for turn in turns[:1]]
    warnings = [*note.warnings, *(warning for warning in times.warnings if "date_order" in warning)]
    return [Conversation([*hidden, *turns], title=note.title, warnings=warnings, is_plain=True)]


def is_a_title(labels: list[Label], text: str, hints: Hints) -> bool:
    """Returns whether the first label is only the start of a title, such as "Dune: A Reader's Guide"."""
    first, rest = labels[0], labels[0]["rest"].strip()
    recurs = any(one["speaker"] == first["speaker"] for one in labels[1:])
    if first.start() or first["time"] or recurs or is_role(first) or not rest or LIKE_SPEECH.search(rest):
        return False
    if len(labels) > 1 and "\n\n" not in text[: labels[1].start()]:
        return False
    long_words = [word for word in rest.split() if len(word) > 3]
    is_capitalised = len(long_words) > 1 and all(word[0].isupper() for word in long_words)
    return "\n" in text and (is_capitalised or (len(labels) == 1 and bool(hints.file_name)))


def at(turn: Message, time: datetime | None) -> Message:
    return replace(turn, time=time) if time else turn


def turns_in(text: str, labels: list[Label]) -> Iterator[tuple[int, Message]]:
    """Yields each turn with the index of its label. Text between turns has no speaker."""
    edges = [*(label.start() for label in labels), len(text)]
    preamble = text[: edges[0]]
    sides = {role_of(label["speaker"]) for label in labels} & {"user", "assistant"}
    in_a_document = bool(HEADING.search(preamble)) and not sides
    if preamble.strip():
        yield 0, Message(preamble.strip("\n").rstrip())
    for index, (label, end) in enumerate(zip(labels, edges[1:], strict=True)):
        body, rest = text[label.end() : end].rstrip(), ""
        if in_a_document or (len(labels) == 1 and heads_an_article(label, body)):
            body, _, rest = body.partition("\n\n")
        role = role_in_transcript(label, sides)
        kind = Kind.TOOL_OUTPUT if role == "tool" else Kind.TEXT
        written = label[0].lstrip() + ("" if label["rest"] or label[0].endswith(" ") else "\n")
        if body:
            yield index, Message(body.lstrip("\n"), label["speaker"], role, kind=kind, label=written)
        if rest:
            yield index, Message(rest.lstrip("\n"))


def heads_an_article(label: Label, body: str) -> bool:
    return not is_role(label) and (not is_name(label) or body.count("\n\n") >= ARTICLE_PARAGRAPHS)


def role_in_transcript(label: Label, sides: Collection[str]) -> Role:
    """Returns a speaker's role. `System:` and `Tool:` may be only the labels of a note or of an answer."""
    role = role_of(label["speaker"])
    if role == "system":
        is_prompt = sides and (PROMPT.match(label["rest"]) or ("assistant" in sides and not label.start()))
        return role if is_prompt else "other"
    return "other" if role == "tool" and "assistant" not in sides else role
