"""Writes files that hold secrets."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def private_draft(path: Path) -> Iterator[Path]:
    """Yields a file that only its owner can read. It takes the place of `path` once it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backstory-") as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        yield draft
        draft.replace(path)
