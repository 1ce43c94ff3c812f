"""Reads a WhatsApp chat as an iPhone or an Android phone exports it."""

import zlib

import regex

from memory.language.message_times import read_times
from memory.reading.formats.layouts import Row, rows_under
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints, Message, speaker_name

UNSEEN = "[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
DAY = rf"{UNSEEN}?\d{{1,4}}{UNSEEN}? ?[./年-] ?\d\d?{UNSEEN}? ?[./月-] ?\d{{1,4}}(?:[.日]|\s?г\.)?"
HALF_OF_DAY = r"(?:[aApP]\.?\s?[mM]\.?|[\p{Han}\p{Hangul}]{2}|[صم])"
CLOCK = rf"(?:{HALF_OF_DAY}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?{HALF_OF_DAY})?"
TIME = rf"(?P<time>{DAY}[,،]?\s(?:(?:à|às|um|kl\.|klo)\s)?{CLOCK}|{CLOCK},\s{DAY})"
HEADER = regex.compile(
    rf"(?m)^(?P<mark>{UNSEEN}*+)(?:(?P<iphone>\[){TIME}\]|{TIME}\s[-–])\s"
    r"(?:(?P<speaker>[^:：\n]{1,120})(?::(?!//)|：) ?)?"
)
MARKS = regex.compile(UNSEEN)
# An iPhone puts one before what nobody typed, but pasted text may begin with one too.
MARK, EITHER_MARK = "\u200e", ("\u200e", "\u200f")
NO_TEXT = regex.compile(
    r"(?i)<[^<>\n]{0,40}(?:m[eéií]di|omit|omis|omess|медиа|файл|媒[体體]|影音|略"
    r"|미디어|メディア|وسائط|मीडिया)[^<>\n]{0,40}>"
    r"|(?:This message was deleted|You deleted this message)\.?"
    r"|(?:此|这条)消息已被?删除。?|[你您]已?删除了?(?:此|这条)消息。?"
    r"|(?:image|video|audio|sticker|GIF|document) omitted"
)
MARKER = regex.compile(
    rf"\s?{MARK}?<This message was edited>$|\s?{MARK}?<attached: [^<>\n]{{1,200}}>"
    rf"|^\S{{1,200}} \(file attached\)\s*"
    rf"|\s{MARK}(?:image|video|GIF|document) omitted$"
)
ENCRYPTED = regex.compile(
    r"(?i)end-to-end|Ende-zu-Ende|extremo a extremo|bout en bout|ponta a ponta|"
    r"сквозн|端[到對对]端|종단간|エンドツーエンド"
)
IPHONES_NOTICE = regex.compile(
    r"(?:Missed )?(?:[Vv]oice|[Vv]ideo|[Gg]roup) call\b.{0,40}|.{1,60} is a contact\."
    r"|Your security code with .*|.*安全(?:代码|码|碼)已(?:更改|變更).*|.{1,60} created (?:this )?group.*"
)
# Android's notices have no speaker, but one that quotes a name may have a colon in that.
CUT_NOTICE = regex.compile(r'.* (?:changed the (?:subject|group name) |created group )[^"“]*["“].*')
LOG_LEVEL = regex.compile(r"\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR|CRITICAL|FATAL|TRACE)\b")
TITLE_REACH = 200  # characters that may stand above the first message


def read(text: str, hints: Hints) -> list[Conversation]:
    if not HEADER.search(text[: TITLE_REACH + 100]):
        return []
    headers = list(HEADER.finditer(text))
    spoken = [header for header in headers if header["speaker"] and not LOG_LEVEL.search(header["speaker"])]
    # A transcript with ISO times in brackets is read as it is written.
    is_iso = all(regex.match(r"\[\d{4}-", header[0]) for header in headers) and MARK not in text
    if not spoken or 3 * len(spoken) < len(headers) or is_iso or is_a_diary(text, len(headers), spoken):
        return []
    rows, left_out = list(rows_under(headers, text)), Counts()
    times, group = read_times([MARKS.sub("", row["time"]) for row in rows], hints.date_order), group_in(rows)
    messages = [Message(text[: headers[0].start()].strip())]
    for row, time in zip(rows, times.times, strict=True):
        body = MARKS.sub("", MARKER.sub("", row["text"].rstrip()))
        if is_notice(row, is_first=len(messages) == 1) or row["speaker"] == group:
            left_out[LeftOut.NOTICE] += 1
        elif not body or NO_TEXT.fullmatch(body) or is_omitted_media(row):
            left_out[LeftOut.NO_TEXT] += 1
        else:
            name = speaker_name(MARKS.sub("", row["speaker"]).lstrip("~ \u202f")) or "unknown"
            messages.append(Message(body, name, time=time))
    opening = messages[1] if len(messages) > 1 else messages[0]
    first = zlib.crc32(" ".join(f"{headers[0]['time']} {opening.speaker} {opening.text}".split()).encode())
    return [Conversation(messages, f"whatsapp/{first:08x}", warnings=times.warnings, left_out=left_out)]


def is_a_diary(text: str, lines: int, spoken: list[regex.Match[str]]) -> bool:
    """Its lines with no colon would be left out as notices, and it has nothing that only the app writes."""
    has_one_speaker = len({header["speaker"] for header in spoken}) == 1
    is_doubtful = len(spoken) < lines and (has_one_speaker or 3 * len(spoken) <= 2 * lines)
    return is_doubtful and not (MARK in text or ENCRYPTED.search(text[:1000]) or NO_TEXT.search(text))


def is_marked(row: Row) -> bool:
    return bool(row["iphone"]) and row["text"].startswith(EITHER_MARK) and "\n" not in row["text"].strip()


def is_notice(row: Row, is_first: bool) -> bool:
    if not row["speaker"] or CUT_NOTICE.fullmatch(row["speaker"]):
        return True
    words = MARKS.sub("", row["text"]).strip()
    return is_marked(row) and bool((is_first and ENCRYPTED.search(words)) or IPHONES_NOTICE.fullmatch(words))


def is_omitted_media(row: Row) -> bool:
    """An iPhone marks both the line and the few words that stand for a picture, in any language."""
    return (
        row["mark"] in EITHER_MARK
        and is_marked(row)
        and bool(regex.fullmatch(r"<.*>|(?:[\p{L}\p{M}]++ ?){1,5}", row["text"][1:].strip()))
    )


def group_in(rows: list[Row]) -> str:
    """Returns the name of an iPhone's group, under which it files the notices."""
    name = rows[0]["speaker"]
    is_group = is_notice(rows[0], is_first=True) and len({row["speaker"] for row in rows}) > 2
    return str(name) if is_group and all(is_marked(row) for row in rows if row["speaker"] == name) else ""
