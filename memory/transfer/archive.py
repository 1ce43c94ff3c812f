"""Opens an archive, ours or Hindsight's, and says how it is damaged if it is."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import ijson
from django.db import DataError, IntegrityError
from pydantic import ValidationError

from memory import limits
from memory.errors import Invalid
from memory.language.storable import storable
from memory.transfer.format import FORMAT, MANIFEST, VERSION

HINDSIGHT_VERSION = 1
ALWAYS_UNPACKED = 64 * 2**20  # bytes that a small archive may hold, however well they compress
LARGEST_MANIFEST = 16 * 2**20


class Damaged(Invalid):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The archive cannot be imported: {cause}. Nothing was changed", "file")


@contextmanager
def reading(member: str) -> Iterator[None]:
    """Turns any error in reading or storing an archive's member into Damaged.

    No message quotes the archive, since the operation stores the message.
    """
    try:
        yield
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        where = ".".join(str(step) for step in problem["loc"][:1])
        raise Damaged(f"{member} has a wrong row ({where or 'as a whole'}: {problem['type']})") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise Damaged(f"{member} is damaged or cut short") from None
    except (ValueError, RecursionError, OverflowError, ijson.JSONError, DataError, IntegrityError) as error:
        raise Damaged(
            f"{member} has a value that cannot be stored ({type(error.__cause__ or error).__name__})"
        ) from None


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, 2)
        try:
            self.zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise Damaged("it is not a ZIP file, or it was cut short") from None
        members = self.zip.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise Damaged("it is locked with a password")
        self.unpacked_bytes = sum(member.file_size for member in members)
        if self.unpacked_bytes > ALWAYS_UNPACKED + limits.ARCHIVE_EXPANSION * size:
            raise Damaged(f"it unpacks to over {limits.ARCHIVE_EXPANSION} times its size")
        # One that was unpacked and packed again has its files in a folder.
        found = [m.filename for m in members if m.filename.rpartition("/")[2] == MANIFEST]
        folder = min(found, key=len, default=MANIFEST).removesuffix(MANIFEST)
        self.members = {m.filename.removeprefix(folder): m for m in members if m.filename.startswith(folder)}
        with reading(MANIFEST):
            manifest = json.loads(self.read(MANIFEST, LARGEST_MANIFEST))
        self.manifest: dict[str, Any] = manifest if isinstance(manifest, dict) else {}
        self.is_hindsights = "source_bank_id" in self.manifest
        self.check_version()

    def check_version(self) -> None:
        if self.is_hindsights:
            version, known = self.manifest.get("schema_version", HINDSIGHT_VERSION), HINDSIGHT_VERSION
        elif self.manifest.get("format") == FORMAT:
            version, known = self.manifest.get("version"), VERSION
        else:
            raise Damaged("it was not exported by Backstory or by Hindsight")
        if version not in range(1, known + 1):
            raise Damaged(
                f"its format is not version {known} or earlier, which this Backstory reads. Upgrade Backstory"
            )

    @property
    def bank_id(self) -> str:
        name = self.manifest.get("source_bank_id", self.manifest.get("bank_id"))
        if not isinstance(name, str) or not 0 < len(name) <= limits.BANK_ID or name != storable(name):
            raise Damaged(f"its bank's id is not 1 to {limits.BANK_ID} characters of text")
        return name

    def verify(self) -> None:
        """Verifies the checksum of every member, including those that will not be imported."""
        for name, member in self.members.items():
            with reading(storable(name)), self.open(name) as stream:
                while not member.is_dir() and stream.read(2**20):
                    pass

    def open(self, name: str) -> IO[bytes]:
        if name not in self.members:
            raise Damaged(f"it has no {name}")
        try:
            return self.zip.open(self.members[name])
        except OSError:  # its offset is wrong
            raise zipfile.BadZipFile from None

    def size_of(self, name: str) -> int:
        return self.members[name].file_size if name in self.members else 0

    def read(self, name: str, most: int = limits.UNPACKED_BYTES) -> bytes:
        with self.open(name) as stream:
            if self.size_of(name) > most:
                raise Damaged(f"{name} is over the limit of {most >> 20} MiB")
            return stream.read()

    def elements(self, name: str) -> Iterator[Any]:
        """Yields the elements of a member's JSON array, one at a time. A missing member yields none."""
        if name in self.members:
            with self.open(name) as stream:
                yield from ijson.items(stream, "item", use_float=True)
