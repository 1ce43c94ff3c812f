"""Defines what every file reader returns and raises, and decodes bytes as text."""

from dataclasses import dataclass, field
from datetime import datetime

import chardet

from memory.errors import Invalid
from memory.reading.left_out import Counts

OTHER_KINDS = "not a PDF, Word or Excel file either"


class Unreadable(Invalid):
    """The error for a file that cannot be read. Its message names the cause, and never quotes the file."""


@dataclass(frozen=True)
class Section:
    """A file's text, or one of its sheets or conversations."""

    text: str
    title: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    conversation: str = ""  # the conversation's id, when the section is a document by itself
    is_whole_file: bool = False  # so the file's own document id will do, if it has one
    is_chat: bool = False  # so another export of it adds turns, and removes none
    time: datetime | None = None
    warning: str = ""
    left_out: Counts = field(default_factory=Counts)


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """Returns bytes as text, with Unix line endings."""
    uncoloured = data.replace(b"\x1b[", b"")  # chardet takes a log in colour for a binary file
    if not (encoding := encoding or chardet.detect(uncoloured, max_bytes=len(data) + 1)["encoding"]):
        raise Unreadable(f"It is not text, and {OTHER_KINDS}")
    try:
        text = data.decode(encoding, errors)
    except LookupError:
        raise Unreadable(f"There is no text encoding called {encoding}") from None
    except UnicodeError:
        raise Unreadable(f"It is not text in {encoding}, and {OTHER_KINDS}") from None
    if "\0" in text:
        raise Unreadable(f"It has NUL characters, so it is not text, and {OTHER_KINDS}")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
