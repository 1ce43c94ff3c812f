"""Reads the exports that differ only in which field is the speaker, the time and the text.

A layout names those fields. Its rows may be JSON objects, the lines of a table, or a pattern's groups.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import regex

from memory.language.message_times import read_times
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, Role, speaker_name

Row = Mapping[str, Any]  # with its names in lower case


@dataclass(frozen=True)
class Layout:
    """Each field is given as several names with spaces between, of which the first with a value counts.

    A dot goes into an object.
    """

    name: str  # with which its documents' ids begin
    needs: str = ""  # the fields by which it is recognised
    speaker: str = "speaker"
    time: str = "time"
    text: str = "text"
    title: str = ""  # of the object that holds the rows as `messages`
    notices: Mapping[str, str] = field(default_factory=dict)  # fields, each with a pattern of its values
    media: Mapping[str, str] = field(default_factory=dict)  # likewise, where the text is not what was said
    mine: Mapping[str, str] = field(default_factory=dict)  # likewise, for the exporter's own messages
    unnamed: str = "unknown"  # the speaker of a row that names none
    clean: Callable[[str], str] = str
    attached: Callable[[Row], Iterable[str]] = lambda row: ()  # further lines of a message

    def fits(self, names: Iterable[str]) -> bool:
        return set(self.needs.split()) <= {name.strip().lower() for name in names}


def value_of(row: Row, names: str) -> Any:
    for path in names.split():
        found: Any = row
        for name in path.split("."):
            found = found.get(name) if isinstance(found, Mapping) else None
        if isinstance(found, int | float) or (isinstance(found, str) and found.strip()):
            return found
    return ""


def matches(row: Row, patterns: Mapping[str, str]) -> bool:
    return any(regex.fullmatch(one, str(value_of(row, names))) for names, one in patterns.items())


def text_of(layout: Layout, row: Row) -> str:
    own = str(value_of(row, layout.text))
    return layout.clean("\n".join([own, *(line for line in layout.attached(row) if line not in own)])).strip()


def conversation_of(layout: Layout, rows: Iterable[Row], hints: Hints, title: str = "") -> Conversation:
    """Its id is from its first message, so that it stays the same as the conversation grows."""
    said, left_out = [], Counts()
    for row in rows:
        if matches(row, layout.notices):
            left_out[LeftOut.NOTICE] += 1
        elif matches(row, layout.media) or not (text := text_of(layout, row)):
            left_out[LeftOut.NO_TEXT] += 1
        else:
            said.append((row, text))
    times = read_times([value_of(row, layout.time) for row, _ in said], hints.date_order)
    messages = []
    for (row, text), time in zip(said, times.times, strict=True):
        role: Role = "user" if matches(row, layout.mine) else "other"
        name = speaker_name(layout.clean(str(value_of(row, layout.speaker))))
        messages.append(Message(text, name or ("user" if role == "user" else layout.unnamed), role, time))
    if is_newest_first(messages):
        messages.reverse()
    opening = "".join(f"{title} {one.time} {one.speaker} {one.text}" for one in messages[:1])
    name = f"{layout.name}/{zlib.crc32(opening.encode(errors='replace')):08x}"
    return Conversation(messages, name, layout.clean(title), warnings=times.warnings, left_out=left_out)


def is_newest_first(messages: Sequence[Message]) -> bool:
    times = [one.time.replace(tzinfo=None) for one in messages if one.time]
    return bool(times) and times[0] > times[-1] and times == sorted(times, reverse=True)


def rows_under(headers: Sequence[regex.Match[str]], text: str) -> Iterator[Row]:
    """Yields each header's groups, with all up to the next header as `text`."""
    for header, end in zip(headers, [*(one.start() for one in headers[1:]), len(text)], strict=False):
        yield header.groupdict() | {"text": text[header.end() : end]}
