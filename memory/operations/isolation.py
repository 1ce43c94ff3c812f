"""Keeps one failure in scheduled work from skipping the rest of it."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from django.db import connection

from memory.db.locks import waiting_at_most
from memory.errors import NotFound, Unavailable
from memory.models import Bank

LOCK_PATIENCE = 0.5  # seconds; a bank that is busy has its turn next time

logger = logging.getLogger(__name__)


def run_each(*steps: Callable[[], object]) -> None:
    for step in steps:
        with isolated(step):
            step()


def for_each_bank(banks: Iterable[Bank], step: Callable[[Bank], object]) -> None:
    for bank in banks:
        with isolated(step), waiting_at_most(LOCK_PATIENCE):
            step(bank)


@contextmanager
def isolated(step: Callable[..., object]) -> Iterator[None]:
    try:
        yield
    except (NotFound, Unavailable):  # the bank is gone or busy, or a model is down
        pass
    except Exception:
        logger.exception("The scheduled step %s.%s failed", step.__module__, step.__name__)
        connection.close_if_unusable_or_obsolete()
