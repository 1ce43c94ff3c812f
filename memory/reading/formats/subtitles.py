"""Reads WebVTT and SRT. A speaker's consecutive cues become one message."""

import html
from collections.abc import Iterable, Iterator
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
ATTEMPTED_TIMING = regex.compile(r"(?m)^[ \t]*+\d[\d:.,]{4,15}+ *+-+>")
DISPLAY_NAME = regex.compile(r"([^:：<>?!，。\n]{1,60}+)(?:: |： ?)")
SPACE_IN_CHINESE = regex.compile(r"(?<=[\p{Han}，。！？；、]) (?=\p{Han})")
LONG_PAUSE = timedelta(minutes=2)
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
    timings, messages = list(TIMING.finditer(text)), []
    for lines in turns(lines_in(text, timings)):
        # Captions that roll up repeat each line in the next cue.
        words = SPACE_IN_CHINESE.sub("", " ".join(words for words, _ in groupby(line.text for line in lines)))
        messages.append(Message(words, lines[0].speaker, time=began and began + lines[0].start))
    damaged = len(ATTEMPTED_TIMING.findall(text)) - len(timings)
    warnings = (
        [f"The times of {damaged} cue(s) are damaged, so their words may be missing"] if damaged > 0 else []
    )
    return [Conversation(messages, warnings=[*note.warnings, *warnings])]


def turns(lines: Iterable[Line]) -> list[list[Line]]:
    found: list[list[Line]] = []
    for line in lines:
        if found and found[-1][-1].speaker == line.speaker and line.start - found[-1][-1].start < LONG_PAUSE:
            found[-1].append(line)
        else:
            found.append([line])
    return found


def names_every_cue(text: str, timings: list[regex.Match[str]]) -> bool:
    """Returns whether cues open with a participant's name, as a meeting's do. Then any name will do."""
    named = sum(bool(DISPLAY_NAME.match(text, timing.end())) for timing in timings)
    return named > 1 and named >= 0.8 * len(timings)


def lines_in(text: str, timings: list[regex.Match[str]]) -> Iterator[Line]:
    speaker, is_meeting = "", names_every_cue(text, timings)
    for timing, end in zip(timings, [*(one.start() for one in timings[1:]), len(text)], strict=False):
        start = timedelta(**{part: int(timing[part] or 0) for part in ("hours", "minutes", "seconds")})
        cue = COMMENT.sub("", text[timing.end() : end])
        for number, line in enumerate(regex.split(r"\n|(?=<v[ .])", cue)):
            voice = VOICE.search(line)
            words = html.unescape(TAG.sub("", line)).strip()
            is_new_voice = words.startswith((">>", "- "))
            words = words.lstrip(">- ") if is_new_voice else words
            if voice:
                speaker = speaker_name(html.unescape(voice[1]))
            elif is_meeting and number == 0 and (name := DISPLAY_NAME.match(words)):
                speaker, words = speaker_name(name[1]), words[name.end() :]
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
