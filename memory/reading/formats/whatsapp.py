"""Reads a WhatsApp chat as an iPhone or an Android phone exports it."""

import zlib

import regex

from memory.language.message_times import read_times
from memory.reading.messages import Conversation, Hints, Message, speaker_name

DAY = r"\d{1,4} ?[./年-] ?\d\d? ?[./月-] ?\d{1,4}[.日]?"
HALF_OF_DAY = r"(?:[aApP]\.?\s?[mM]\.?|[\p{Han}\p{Hangul}]{2})"
CLOCK = rf"(?:{HALF_OF_DAY}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?{HALF_OF_DAY})?"
HEADER = regex.compile(
    rf"(?m)^\u200e?(?:\[(?P<time>{DAY},?\s{CLOCK})\]|(?P<time>{DAY},?\s{CLOCK})\s[-–])\s"
    r"(?:(?P<speaker>[^:\n]{1,60}): ?)?"
)
DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"))
# An iPhone puts a direction mark before what nobody typed, and Android puts it in angle brackets.
NOT_TYPED = regex.compile(
    r"\u200e.*|<[^<>\n]{1,60}>|null|This message was deleted\.?|You deleted this message\.?"
    r"|(?:image|video|audio|sticker|GIF|document) omitted"
)
MARKER = regex.compile(
    r"\s\u200e?<This message was edited>$|\s\u200e?<attached: [^<>\n]{1,200}>|^\S{1,200} \(file attached\)\s*"
)
LOG_LEVEL = regex.compile(r"\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL|FATAL|TRACE)\b")
NOTICE = regex.compile(r'["“”]|\b(?:changed|created|added|removed|left|joined)\b')
TITLE_REACH = 200  # characters that may stand above the first message


def read(text: str, hints: Hints) -> list[Conversation]:
    if not HEADER.search(text[: TITLE_REACH + 100]):
        return []
    headers = list(HEADER.finditer(text))
    spoken = [header for header in headers if header["speaker"] and not LOG_LEVEL.search(header["speaker"])]
    # A transcript with ISO times in brackets is read as it is written.
    is_iso = all(regex.match(r"\[\d{4}-", header[0]) for header in headers) and "\u200e" not in text
    if not spoken or 3 * len(spoken) < len(headers) or is_iso:
        return []
    times = read_times([header["time"] for header in headers], hints.date_order)
    ends = [*(header.start() for header in headers[1:]), len(text)]
    messages = [Message(text[: headers[0].start()].strip())]
    for header, end, time in zip(headers, ends, times.times, strict=True):
        body = MARKER.sub("", text[header.end() : end].rstrip())
        if header["speaker"] and not NOT_TYPED.fullmatch(body) and not NOTICE.search(header["speaker"]):
            speaker = speaker_name(header["speaker"].translate(DIRECTION_MARKS).lstrip("~ \u202f"))
            messages.append(Message(body.translate(DIRECTION_MARKS), speaker, time=time))
    opening = messages[1] if len(messages) > 1 else messages[0]
    first = zlib.crc32(" ".join(f"{headers[0]['time']} {opening.speaker} {opening.text}".split()).encode())
    return [Conversation(messages, f"whatsapp/{first:08x}", warnings=times.warnings)]
