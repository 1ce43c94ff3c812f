"""Finds the files under some paths, and chooses each one's document id."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memory import limits
from memory.language.storable import storable
from memory.reading.files import SUFFIXES, check_size, suffix_of
from memory.reading.text import Unreadable

HIDDEN = (".", "~$", "__MACOSX", "__pycache__", "node_modules")  # `~$` is a file that Office has open


@dataclass
class Listing:
    files: dict[Path, str] = field(default_factory=dict)  # each with its document's id
    other_kinds: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def list_files(paths: Sequence[Path], document_id: str = "") -> Listing:
    """Lists the files at or under these paths, each with its document id.

    By default the id is the file's absolute path, so that it does not depend on the working folder. With
    `document_id`, a single file gets that id, and otherwise it is a prefix to each file's path in its folder.
    """
    listing = Listing()
    for path in (Path(os.path.abspath(given)) for given in paths):  # noqa: PTH100  (links keep their names)
        is_folder = os.path.isdir(path)  # noqa: PTH112  (os.path.isdir never raises)
        for file in files_under(path, listing) if is_folder else [path]:
            place = file.relative_to(path if is_folder else path.parent).as_posix()
            lone = len(paths) == 1 and not is_folder
            name = file.as_posix() if not document_id else document_id if lone else f"{document_id}/{place}"
            listing.files[file] = storable(name)[-limits.DOCUMENT_ID :]
    return listing


def files_under(folder: Path, listing: Listing) -> Iterator[Path]:
    def refused(error: OSError) -> None:
        listing.problems.append(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refused):
        folders[:] = sorted(name for name in folders if not name.startswith(HIDDEN))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(HIDDEN)):
            if suffix_of(path.name) in SUFFIXES and not path.is_fifo():
                yield path
            else:
                listing.other_kinds.append(path)


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise Unreadable(str(error.strerror)) from None
