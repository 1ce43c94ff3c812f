"""Reads the chat that Zoom saves of a meeting. It has times of day, or times since the start, and no date."""

from dataclasses import replace
from datetime import timedelta

import regex

from memory.reading.formats.layouts import Layout, Row, conversation_of, rows_under
from memory.reading.formats.whatsapp import LOG_LEVEL, UNSEEN
from memory.reading.messages import Conversation, Hints, Message
from memory.reading.notes import read_note

FROM, TO = "(?:From|De|Von|Da|Van|从|来自|發自|发件人)", "(?:[tT]o|a|à|an|para|aan|到|对|對|发给|至)"
HEADER = regex.compile(
    rf"(?m)^{UNSEEN}*+(?:(?P<day>\d{{4}}-\d\d-\d\d) )?(?P<clock>\d\d:\d\d:\d\d)"
    rf"(?:\s++{FROM} ++(?:(?P<speaker>[^\n:：]{{1,100}}) {TO} [^\n:：]{{1,100}}+"
    rf"|(?P<speaker>[^\n]{{1,100}}?))"
    r"[:：](?=\s|$)"
    r"|(?:\t| {2,}+)(?P<speaker>[^\n\t]{1,100}?) ?[:：](?=\s|$)| (?P<speaker>[^\n\t:]{1,100}):(?=\t))"
)
ZOOM = Layout(
    "zoom",
    notices={
        "text": r'(?s)\s*+(?:Reacted to ".*" with [^\s\p{L}]{1,12}\s*+'
        r'|Removed an? \S{1,12} reaction from ".*"\s*+)'
    },
    clean=lambda text: text.replace("\n\t", "\n"),
)
REACH = 300


def read(text: str, hints: Hints) -> list[Conversation]:
    if not HEADER.search(text[:REACH]):
        return []
    headers = list(HEADER.finditer(text))
    if any(LOG_LEVEL.fullmatch(one["speaker"].strip("[] ")) for one in headers[:20]):
        return []
    began = hints.time if hints.time_given else read_note("", hints).time
    is_elapsed = headers[0]["clock"] < "03"

    days, last = 0, ""

    def dated(row: Row) -> Row:
        nonlocal days, last
        days, last = days + (last >= "18" and row["clock"] < "06"), row["clock"]  # past midnight
        if row["day"] or not began:
            return {**row, "time": row["day"] and f"{row['day']} {row['clock']}"}
        hours, minutes, seconds = map(int, row["clock"].split(":"))
        start = began if is_elapsed else began.replace(hour=0, minute=0, second=0, microsecond=0)
        return {**row, "time": (start + timedelta(days, seconds, 0, 0, minutes, hours)).isoformat()}

    # The first time goes into the id, since many meetings open alike.
    found = conversation_of(ZOOM, map(dated, rows_under(headers, text)), hints, headers[0]["clock"])
    return [replace(found, title="", messages=[Message(text[: headers[0].start()].strip()), *found.messages])]
