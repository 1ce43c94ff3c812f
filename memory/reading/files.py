"""Reads a file with the right reader, chosen by the file's first bytes or, failing that, by its name."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

import regex

from memory import limits
from memory.language.storable import storable
from memory.reading import notion, zips
from memory.reading.content import (
    PAGE_AND_TABLE_READERS,
    as_stored,
    conversations_in,
    json_conversations,
    left_out_of,
    messages_of,
)
from memory.reading.cutting.source_code import is_source_file
from memory.reading.formats import mail, pages, pdfs, spreadsheets
from memory.reading.left_out import Counts, warnings_of
from memory.reading.messages import Conversation, DateOrder, Hints, json_lines
from memory.reading.text import Section, Unreadable, decode

# These turn a file into text. `memory.reading.content` lists the formats that a text may then be in.
CONVERTERS: dict[str, Callable[[str], list[Section]]] = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], pages.read_html),
    **dict.fromkeys([".csv", ".tsv"], spreadsheets.read_csv),
}
JSON = {".json", ".jsonl", ".ndjson"}
MAIL = {".eml", ".mbox"}
SUBTITLES = {".vtt", ".srt"}
PLAIN = {".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".org", ".log"}
BINARY = {".pdf", ".docx", ".xlsx", ".xlsm", ".zip"}
PACKED = {".gz", ".zst"}
SUFFIXES = {*CONVERTERS, *JSON, *MAIL, *SUBTITLES, *PLAIN, *BINARY, ".xls"}  # those read from a folder

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
LOCKED_OFFICE = "EncryptedPackage".encode("utf-16-le")
ALWAYS_SPLIT = ("chatgpt/", "claude/")  # an export of one such conversation is read as one of many is
DAMAGED = "It is damaged, cut short, or not the kind of file that its name says"
HAS_TITLE = regex.compile(r"\s*+(?:# |---\n(?:[^\n]*+\n){0,30}?title:|[^\n]++\n===)")


def read_file(
    name: str, data: bytes, encoding: str = "", date_order: DateOrder = "", whole: bool = False
) -> list[Section]:
    """Returns a file's sections, none of them blank, with text that PostgreSQL can store.

    The first one counts all that was left out.
    With `whole`, a text file is one section even if it holds several conversations.
    """
    check_size(len(data))
    try:
        found = sections_of(data, encoding, Hints(name, date_order=date_order), whole)
        every = list(map(within_limit, found))
    except Unreadable:
        raise
    except Exception as error:  # every parser has errors of its own, whose messages may quote the file
        raise Unreadable(f"{DAMAGED} ({type(error).__name__})") from None
    left_out = sum((section.left_out for section in every), Counts())
    if not (sections := [replace(one, left_out=Counts()) for one in every if one.text.strip()]):
        raise Unreadable(
            ". ".join(
                ["It has no text", *warnings_of(left_out), *(one.warning for one in every[:1] if one.warning)]
            )
        )
    sections[0] = replace(sections[0], left_out=left_out)
    return [replace(s, text=storable(s.text), title=storable(s.title)) for s in sections]


def within_limit(section: Section) -> Section:
    text = as_stored(section.text) if len(section.text) > limits.BODY_BYTES else section.text
    if len(text) > limits.BODY_BYTES:
        raise Unreadable(f"Its text is over the limit of {limits.BODY_BYTES:,} characters")
    return replace(section, text=text)


def title_from_name(name: str, section: Section) -> str:
    """Returns the file's name as the title of a note or a source file that has no other."""
    path = PurePosixPath(name)
    if is_source_file(name):
        return path.name
    is_note = path.suffix.lower() in {*PLAIN, ".pdf", ".docx"} and not section.conversation
    has_words = regex.search(r"\p{L}{3}|\p{Han}", path.stem) and not path.stem.startswith("_")
    return path.stem if is_note and has_words and not HAS_TITLE.match(section.text) else ""


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Unreadable(f"It is over the limit of {limits.FILE_BYTES >> 20} MiB")


def suffix_of(name: str) -> str:
    """Returns `.jsonl` for `a.jsonl.zst` too."""
    path = PurePosixPath(name.lower())
    return PurePosixPath(path.stem).suffix if path.suffix in PACKED else path.suffix


def sections_of(data: bytes, encoding: str, hints: Hints, whole: bool) -> Iterable[Section]:
    data, suffix = zips.unpacked(data), suffix_of(hints.file_name)
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return pdfs.read(data)
    if data.startswith(b"PK\3\4"):
        return read_zip(data, hints)
    if data.startswith(OLD_OFFICE):
        if LOCKED_OFFICE in data:
            raise Unreadable(zips.LOCKED)
        if suffix == ".xls":
            return spreadsheets.read_xls(data)
    if data.startswith((OLD_OFFICE, b"{\\rtf")):
        raise Unreadable("It is in an older Office format. Save it as .docx or .xlsx")
    if suffix in BINARY and data:
        raise Unreadable(DAMAGED)
    if suffix in MAIL and not whole and b"\0" not in data[:100]:  # each part of a mail names its own encoding
        threads = mail.read_bytes(data, encoding)
        return [replace(section_of(thread), is_whole_file=suffix == ".eml") for thread in threads]
    text = decode(data, encoding)
    if suffix == ".xls":  # many programs give this suffix to HTML or tab-separated exports
        suffix = ".html" if text.lstrip().startswith("<") else ".csv"
    if suffix not in CONVERTERS:
        return read_text(text, hints, whole)
    chats = [chat for read in PAGE_AND_TABLE_READERS.values() for chat in read(text.strip(), hints)]
    if not chats:
        return CONVERTERS[suffix](text)
    return [replace(section_of(chat), is_whole_file=len(chats) == 1) for chat in chats]


def read_text(text: str, hints: Hints, whole: bool) -> list[Section]:
    """Returns a text as it is, unless it holds several conversations."""
    suffix = suffix_of(hints.file_name)
    found = (json_conversations if suffix in JSON else conversations_in)(text.strip(), hints)
    if suffix in SUBTITLES and found[0].is_plain and text.strip():
        raise Unreadable("It has no cues with times, so it is not WebVTT or SRT")
    if found[0].name.startswith(ALWAYS_SPLIT) or (len(found) > 1 and not whole):
        return list(map(section_of, found))
    if not any(one.messages for one in found) and found[0].name == "" and not found[0].is_plain:
        return [
            Section(text.strip() if suffix == ".jsonl" else "")
        ]  # a session in which nothing was said yet
    name, text = storable(found[0].name), text.strip() if suffix in JSON else text
    is_chat = bool(name) or (suffix in JSON and any(message.speaker for message in found[0].messages))
    return [Section(text, conversation=name, is_whole_file=True, is_chat=is_chat, left_out=counted(*found))]


def section_of(conversation: Conversation) -> Section:
    return Section(
        json_lines(message for message in conversation.messages if message.text.strip()),
        conversation.title,
        conversation=storable(conversation.name),
        is_chat=True,
        time=conversation.began,
        warning="; ".join(conversation.warnings),
        left_out=counted(conversation),
    )


def counted(*conversations: Conversation) -> Counts:
    return left_out_of(conversations, (message for one in conversations for message in messages_of(one)))


def read_zip(data: bytes, hints: Hints) -> Iterator[Section]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise Unreadable(zips.LOCKED)
        if zips.is_office_file(archive):
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                raise Unreadable(f"It unpacks to over the limit of {limits.UNPACKED_BYTES >> 20} MiB")
            if any(name.startswith("word/") for name in archive.namelist()):
                return (yield from pages.read_docx(data))
            if "xl/workbook.xml" in archive.namelist():
                return (yield from spreadsheets.read_xlsx(data))
        problems, left_out = list[str](), Counts()
        with zips.text_members(archive) as members:
            sections = list(notion.pages_among(members)) or list(
                map(section_of, zips.read_export(members, hints, problems, left_out))
            )
    if not (first := next((one for one in sections if one.text), None)):
        raise Unreadable(
            "; ".join(problems[:3])
            or "It is a ZIP inside, but not a Word or Excel file, or an export of chats, mail or Notion"
        )
    warning = "; ".join(filter(None, [first.warning, *problems[:10]]))
    yield replace(first, warning=warning, left_out=first.left_out + left_out)
    yield from (one for one in sections if one is not first)
