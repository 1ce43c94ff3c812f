"""The folder that holds this host's secret key and the embedded database."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from django.core.exceptions import ImproperlyConfigured


def open_private(data_dir: Path, name: str) -> TextIO:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return os.fdopen(os.open(data_dir / name, os.O_RDWR | os.O_CREAT, 0o600), "r+")
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write in {data_dir}: {error.strerror}. Set BACKSTORY_DATA_DIR to a folder of your own."
        ) from None


@contextmanager
def locked(data_dir: Path, name: str, mode: int = fcntl.LOCK_EX) -> Iterator[TextIO]:
    """Holds a file lock.

    The kernel drops it when its holder dies, so `kill -9` leaves nothing to clean up.
    """
    with open_private(data_dir, name) as file:
        fcntl.flock(file, mode)
        yield file


def stored_secret_key(data_dir: Path) -> str:
    with locked(data_dir, "secret_key") as file:
        if not (key := file.read().strip()):
            key = secrets.token_urlsafe(48)
            file.write(key)
        return key
