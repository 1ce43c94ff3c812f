"""Finds the files under some paths, and chooses each one's document id."""

import io
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memory import limits
from memory.language.storable import storable
from memory.reading.cutting.source_code import is_source_file
from memory.reading.files import SUFFIXES, check_size, suffix_of
from memory.reading.text import Unreadable
from memory.reading.zips import without_pictures

HIDDEN = (".", "~$", "__MACOSX", "__pycache__", "node_modules")  # `~$` is a file that Office has open
BUILT = (
    "venv",
    "site-packages",
    "vendor",
    "target",
    "build",
    "dist",
)  # folders that hold no project's own code
GENERATED = re.compile(r"[.-]lock\.|\.min\.")
SLACK_DAYS = "*/????-??-??.json"


@dataclass
class Listing:
    files: dict[Path, str] = field(default_factory=dict)  # each with its document's id
    other_kinds: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def list_files(paths: Sequence[Path], document_id: str = "", code: bool = False) -> Listing:
    """Lists the files at or under these paths, each with its document id.

    By default the id is the file's absolute path, so that it does not depend on the working folder. With
    `document_id`, a single file gets that id, and otherwise it is a prefix to each file's path in its folder.
    With `code`, a folder's source and configuration files are listed too.
    """
    listing = Listing()
    for path in (Path(os.path.abspath(given)) for given in paths):  # noqa: PTH100  (links keep their names)
        is_folder = os.path.isdir(path)  # noqa: PTH112  (os.path.isdir never raises)
        for file in files_under(path, listing, code) if is_folder else [path]:
            place = file.relative_to(path if is_folder else path.parent).as_posix()
            lone = len(paths) == 1 and not is_folder
            name = file.as_posix() if not document_id else document_id if lone else f"{document_id}/{place}"
            listing.files[file] = storable(name)[-limits.DOCUMENT_ID :]
    return listing


def files_under(folder: Path, listing: Listing, code: bool) -> Iterator[Path]:
    """Yields the files to read. A folder that is Slack's export is yielded whole, like a file."""

    def refused(error: OSError) -> None:
        listing.problems.append(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refused):
        if is_slack_export(Path(parent)):
            folders.clear()
            yield Path(parent)
            continue
        hidden = (*HIDDEN, *BUILT) if code else HIDDEN
        folders[:] = sorted(name for name in folders if not name.startswith(HIDDEN) and name not in hidden)
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(HIDDEN)):
            is_wanted = suffix_of(path.name) in SUFFIXES or (code and is_source_file(path.name))
            if is_wanted and not path.is_fifo() and not (code and GENERATED.search(path.name)):
                yield path
            else:
                listing.other_kinds.append(path)


def is_slack_export(folder: Path) -> bool:
    has_lists = any(os.path.isfile(folder / name) for name in ("users.json", "channels.json"))  # noqa: PTH113
    return has_lists and any(folder.glob(SLACK_DAYS))


def read_bytes(path: Path) -> bytes:
    """Returns a file's bytes. A large export gives a ZIP of its text alone, and so does Slack's folder."""
    try:
        if path.is_dir():
            return zipped(path, [*path.glob("users.json"), *sorted(path.glob(SLACK_DAYS))])
        with path.open("rb") as file:
            if slim := without_pictures(file, path.stat().st_size):
                return slim
            check_size(path.stat().st_size)
            return file.read(limits.FILE_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise Unreadable(str(error.strerror)) from None


def zipped(folder: Path, files: Sequence[Path]) -> bytes:
    check_size(sum(file.stat().st_size for file in files))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in files:
            archive.writestr(
                zipfile.ZipInfo(storable(file.relative_to(folder).as_posix())), file.read_bytes()
            )
    return packed.getvalue()
