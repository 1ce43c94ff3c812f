"""Repeats a small database write every few seconds, while other work goes on."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, connection

HEARTBEAT_SECONDS = 5

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat(action: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                action()
            except Error as error:
                logger.warning("Could not %s: %s", action.__name__, type(error).__name__)
            finally:
                connection.close()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
