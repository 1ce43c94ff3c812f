"""Reads the conversations in an export that comes as a ZIP, and leaves its pictures unread."""

import gzip
import io
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import ijson
import regex

from memory import limits
from memory.language.storable import storable
from memory.reading.content import conversations_in, json_conversations
from memory.reading.formats import assistant_exports, mail, slack
from memory.reading.formats.json_text import parse_json
from memory.reading.left_out import Counts, LeftOut
from memory.reading.messages import Conversation, Hints
from memory.reading.text import Unreadable, decode

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CONVERSATIONS = regex.compile(r"(?i)(?:.*/)?conversations(?:[-_]\d+)?\.json")
TEXT_MEMBER = regex.compile(r"(?i)(?!__MACOSX/).*\.(?:jsonl?|txt|eml|mbox|html|csv|md)")
LOCKED = "It is locked with a password. Save a copy without one"
GZIP, ZSTANDARD = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"
MAX_DEPTH = 3  # of ZIPs in ZIPs
SLIMMED_OVER = 16 * 2**20  # bytes


@dataclass(frozen=True)
class Member:
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo
    name: str  # with the names of the ZIPs that hold it

    def open(self) -> IO[bytes]:
        if self.info.flag_bits & 1:
            raise Unreadable(LOCKED)
        return self.archive.open(self.info)

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()


def unpacked(data: bytes) -> bytes:
    """Returns the contents of a gzip or Zstandard file, and any other file as it is."""
    if not data.startswith((GZIP, ZSTANDARD)):
        return data
    with (gzip.open if data.startswith(GZIP) else zstd.open)(io.BytesIO(data)) as file:
        if len(data := file.read(limits.FILE_BYTES + 1)) > limits.FILE_BYTES:
            raise Unreadable(f"It unpacks to over the limit of {limits.FILE_BYTES >> 20} MiB")
    return data


def is_office_file(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith(("word/", "xl/", "ppt/")) for name in archive.namelist())


@contextmanager
def text_members(archive: zipfile.ZipFile) -> Iterator[list[Member]]:
    """Yields the members that may hold conversations, those of nested ZIPs too."""
    with ExitStack() as stack:
        members, waiting, unpacked = [], [(archive, "", 1)], 0
        for outer, prefix, depth in waiting:
            for member in (Member(outer, info, prefix + info.filename) for info in outer.infolist()):
                if TEXT_MEMBER.fullmatch(member.info.filename):
                    members.append(member)
                elif member.name.lower().endswith(".zip") and depth < MAX_DEPTH:
                    unpacked += member.info.file_size
                    if unpacked > min(limits.ARCHIVE_BYTES, limits.ARCHIVE_EXPANSION * packed_size(archive)):
                        raise Unreadable("The ZIPs inside it unpack to over the limit")
                    copy = stack.enter_context(tempfile.TemporaryFile())
                    shutil.copyfileobj(stack.enter_context(member.open()), copy)
                    if zipfile.is_zipfile(copy):
                        waiting.append(
                            (stack.enter_context(zipfile.ZipFile(copy)), f"{member.name}/", depth + 1)
                        )
        members = [member for member in members if CONVERSATIONS.fullmatch(member.name)] or members
        if sum(member.info.file_size for member in members) > limits.UNPACKED_BYTES:
            raise Unreadable(f"Its text unpacks to over the limit of {limits.UNPACKED_BYTES >> 20} MiB")
        yield members


def packed_size(archive: zipfile.ZipFile) -> int:
    return sum(info.compress_size for info in archive.infolist())


def without_pictures(file: IO[bytes], size: int) -> bytes | None:
    """Returns a ZIP of a large export's text alone, or None if the file is small or no export."""
    if size <= min(SLIMMED_OVER, limits.FILE_BYTES) or size > limits.ARCHIVE_BYTES:
        return None
    slim = io.BytesIO()
    try:
        with zipfile.ZipFile(file) as archive:
            if is_office_file(archive):
                return None
            with text_members(archive) as members, zipfile.ZipFile(slim, "w") as out:
                for member in members:
                    out.writestr(zipfile.ZipInfo(member.name), member.read(), zipfile.ZIP_DEFLATED, 1)
    except (zipfile.BadZipFile, EOFError, NotImplementedError, zlib.error):
        return None
    finally:
        file.seek(0)
    return slim.getvalue()


def read_export(
    members: Sequence[Member], hints: Hints, problems: list[str], left_out: Counts
) -> Iterator[Conversation]:
    """Yields the conversations. A member that is damaged adds its cause to `problems`, and the rest go on."""
    users: dict[str, str] = {}
    channels: dict[str, list[Any]] = defaultdict(list)
    is_slack = any(slack.DAY_FILE.fullmatch(member.name) for member in members)
    for member in members:
        try:
            if is_slack and (day := slack.DAY_FILE.fullmatch(member.name)):
                channels[day["channel"]] += parse_json(decode(member.read())).rows
            elif is_slack and member.name.rpartition("/")[2] == "users.json":
                users |= slack.names_in(parse_json(decode(member.read())).rows)
            else:
                count = 0
                for found in (one for one in conversations_of(member, hints) if one.name):
                    count += 1
                    yield found
                left_out[LeftOut.FILE] += not count
        except Unreadable as error:
            problems.append(f"{storable(member.name)[-100:]}: {error}")
    yield from (slack.channel(name, rows, users) for name, rows in channels.items())


def conversations_of(member: Member, hints: Hints) -> Iterator[Conversation]:
    name, streamed = member.name.lower(), 0
    if CONVERSATIONS.fullmatch(name):
        # One conversation is parsed at a time, since the whole may be hundreds of megabytes.
        with member.open() as stream, suppress(ijson.JSONError, UnicodeError):
            for chat in ijson.items(stream, "item", use_float=True):
                yield from assistant_exports.read([chat], hints)
                streamed += 1
            return
    if name.endswith((".eml", ".mbox")):
        yield from mail.read_bytes(member.read())
    else:
        read = json_conversations if name.endswith((".json", ".jsonl")) else conversations_in
        yield from read(decode(member.read()).strip(), hints)[streamed:]
