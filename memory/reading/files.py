"""Reads a file with the right reader, chosen by the file's first bytes or, failing that, by its name."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from memory import limits
from memory.language.storable import storable
from memory.reading import chats, pages, tables
from memory.reading.text import Section, Unreadable, decode

TEXT_READERS: dict[str, Callable[[str], list[Section]]] = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], pages.read_html),
    **dict.fromkeys([".csv", ".tsv"], tables.read_csv),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], chats.read_json),
}
PLAIN = {".txt", ".text", ".md", ".markdown", ".mdx", ".rst", ".org", ".log"}
BINARY = {".pdf", ".docx", ".xlsx", ".xlsm", ".zip"}
SUFFIXES = {*TEXT_READERS, *PLAIN, *BINARY, ".xls"}  # the kinds of file that are read from a folder

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
LOCKED_OFFICE = "EncryptedPackage".encode("utf-16-le")
CONVERSATIONS = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
DAMAGED = "It is damaged, cut short, or not the kind of file that its name says"


def read_file(name: str, data: bytes, encoding: str = "") -> list[Section]:
    """Returns a file's sections, none of them blank, with text that PostgreSQL can store."""
    check_size(len(data))
    try:
        sections = [s for s in sections_of(suffix_of(name), data, encoding) if s.text.strip()]
    except Unreadable:
        raise
    except Exception as error:  # every parser has errors of its own, whose messages may quote the file
        raise Unreadable(f"{DAMAGED} ({type(error).__name__})") from None
    if not sections:
        raise Unreadable("It has no text")
    if max(len(section.text) for section in sections) > limits.BODY_BYTES:
        raise Unreadable(f"Its text is over the limit of {limits.BODY_BYTES:,} characters")
    return [replace(s, text=storable(s.text), title=storable(s.title)) for s in sections]


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Unreadable(f"It is over the limit of {limits.FILE_BYTES >> 20} MiB")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def sections_of(suffix: str, data: bytes, encoding: str) -> Iterable[Section]:
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return pages.read_pdf(data)
    if data.startswith(b"PK\3\4"):
        return read_zip(data)
    if data.startswith(OLD_OFFICE):
        if LOCKED_OFFICE in data:
            raise Unreadable("It is locked with a password. Save a copy without one")
        if suffix == ".xls":
            return tables.read_xls(data)
    if data.startswith((OLD_OFFICE, b"{\\rtf")):
        raise Unreadable("It is in an older Office format. Save it as .docx or .xlsx")
    if suffix in BINARY and data:
        raise Unreadable(DAMAGED)
    plain = decode(data, encoding)
    if suffix == ".xls":  # many programs give this suffix to HTML or tab-separated exports
        suffix = ".html" if plain.text.lstrip().startswith("<") else ".csv"
    sections = TEXT_READERS[suffix](plain.text) if suffix in TEXT_READERS else [plain]
    return [replace(section, warning=plain.warning) for section in sections]


def read_zip(data: bytes) -> Iterator[Section]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members, names = archive.infolist(), archive.namelist()
        exported = [member for member in members if CONVERSATIONS.fullmatch(member.filename)]
        if any(member.flag_bits & 1 for member in members):
            raise Unreadable("It is locked with a password. Save a copy without one")
        if sum(member.file_size for member in exported or members) > limits.UNPACKED_BYTES:
            raise Unreadable(f"It unpacks to over the limit of {limits.UNPACKED_BYTES >> 20} MiB")
        if any(name.startswith("word/") for name in names):
            yield from pages.read_docx(data)
        elif "xl/workbook.xml" in names:
            yield from tables.read_xlsx(data)
        elif not exported:
            raise Unreadable(
                "It is a ZIP inside, but not a Word or Excel file, or an export from ChatGPT or Claude"
            )
        for member in exported:
            yield from chats.read_json(decode(archive.read(member)).text)
