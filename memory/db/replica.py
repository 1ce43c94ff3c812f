"""Reads a bank from a streaming replica, when that has all of the bank's writes."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections

REPLICA = "replica"
PAUSE_SECONDS = 10  # after it fails, so that reads do not each wait for it

Result = TypeVar("Result")
logger = logging.getLogger(__name__)
alias = ContextVar("alias", default=DEFAULT_DB_ALIAS)
paused_until = 0.0


def read(bank_pk: int, action: Callable[[], Result]) -> Result:
    """Runs an action on the replica if it can.

    The action only reads, so it can be run again on the primary.
    """
    global paused_until
    if REPLICA not in connections or connection.in_atomic_block or time.monotonic() < paused_until:
        return action()
    wanted, token = revision(DEFAULT_DB_ALIAS, bank_pk), alias.set(REPLICA)
    try:
        if revision(REPLICA, bank_pk) >= wanted >= 0:
            return action()
    except Error as error:
        logger.warning("The replica failed (%s), so the primary is read", type(error).__name__)
        paused_until = time.monotonic() + PAUSE_SECONDS
        connections[REPLICA].close()
    finally:
        alias.reset(token)
    return action()


def revision(database: str, bank_pk: int) -> int:
    with connections[database].cursor() as cursor:
        cursor.execute("SELECT coalesce(max(revision), -1) FROM banks WHERE id = %s", [bank_pk])
        return int(cursor.fetchone()[0])


def in_use() -> bool:
    return alias.get() == REPLICA


class Router:
    def db_for_read(self, model: Any, **hints: Any) -> str:
        return alias.get()

    def db_for_write(self, model: Any, **hints: Any) -> str:
        return DEFAULT_DB_ALIAS
