"""Reads WebVTT and SRT. A speaker's consecutive cues become one message."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

import regex

from memory.reading.formats.speakers import LABEL, could_be_speaker
from memory.reading.messages import Conversation, Hints, Message, speaker_name
from memory.reading.notes import read_note

STAMP = r"(?:(?P<hours>\d{1,3}):)?(?P<minutes>\d\d?):(?P<seconds>\d\d?)(?:[.,]\d+)?"
TIMING = regex.compile(
    rf"(?m)^(?:(?<=\A|\n\s?\n)[^\n]{{1,200}}+\n|\d+ *\n)??[ \t]*{STAMP} *--> *\d[^\n]*+\n?"
)
OPENS_AS_SRT = regex.compile(rf"(?:\d+ *\n+)?{STAMP} *--> *\d")
COMMENT = regex.compile(r"(?s)\n\s*\n(?:NOTE|STYLE|REGION)\b.*")
VOICE = regex.compile(r"<v(?:\.[\w.-]+)? ([^<>]{1,100})>")
TAG = regex.compile(r"</?(?:[a-z]{1,4}(?:[. ][^<>]*)?|\d[\d:.]+)>|\{\\[^{}]*\}")


@dataclass(frozen=True)
class Line:
    text: str
    speaker: str
    start: timedelta


def read(text: str, hints: Hints) -> list[Conversation]:
    if not (text[:6].upper() == "WEBVTT" or OPENS_AS_SRT.match(text)):
        return []
    note = read_note("", hints)
    began = hints.time if hints.time_given else note.time
    messages = []
    for speaker, run in groupby(lines_in(text), lambda line: line.speaker):
        lines = list(run)
        # Captions that roll up repeat each line in the next cue.
        words = " ".join(words for words, _ in groupby(line.text for line in lines))
        messages.append(Message(words, speaker, time=began and began + lines[0].start))
    return [Conversation(messages, warnings=note.warnings)]


def lines_in(text: str) -> Iterator[Line]:
    timings = list(TIMING.finditer(text))
    speaker = ""
    for timing, end in zip(timings, [*(one.start() for one in timings[1:]), len(text)], strict=False):
        start = timedelta(**{part: int(timing[part] or 0) for part in ("hours", "minutes", "seconds")})
        cue = COMMENT.sub("", text[timing.end() : end])
        for line in regex.split(r"\n|(?=<v[ .])", cue):
            voice = VOICE.search(line)
            words = html.unescape(TAG.sub("", line)).strip()
            is_new_voice = words.startswith((">>", "- "))
            words = words.lstrip(">- ") if is_new_voice else words
            if voice:
                speaker = speaker_name(html.unescape(voice[1]))
            elif (
                (label := LABEL.match(words))
                and could_be_speaker(label["speaker"])
                and not words[0].islower()
            ):
                speaker, words = label["speaker"], words[label.end() :]
            elif is_new_voice:
                speaker = ""
            if words:
                yield Line(words, speaker, start)
