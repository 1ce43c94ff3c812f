"""Reads a bank from a streaming replica, when one has all of the bank's writes."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from itertools import count
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, Error, connection, connections

REPLICA = "replica"  # the first one's alias; the others are `replica_2` and so on
PAUSE_SECONDS = 10  # after one fails, so that reads do not each wait for it
# After a failover, a replica may have another write under the same number. It has another time.
LAST_WRITE = "SELECT revision, revised_at FROM banks WHERE id = %s"

Result = TypeVar("Result")
logger = logging.getLogger(__name__)
alias = ContextVar("alias", default=DEFAULT_DB_ALIAS)
paused_until: dict[str, float] = {}
turns = count()


def names() -> list[str]:
    return [name for name in connections if name.startswith(REPLICA)]


def read(bank_pk: int, action: Callable[[], Result]) -> Result:
    """Runs an action on the next replica that is current, or else on the primary.

    The action only reads, so it can be run again elsewhere.
    """
    ready = [name for name in names() if time.monotonic() >= paused_until.get(name, 0)]
    if not ready or connection.in_atomic_block or not (wanted := last_write(DEFAULT_DB_ALIAS, bank_pk)):
        return action()
    first = next(turns) % len(ready)
    for name in ready[first:] + ready[:first]:
        token = alias.set(name)
        try:
            if last_write(name, bank_pk) == wanted:
                return action()
        except Error as error:
            logger.warning("A replica failed (%s), so it is passed over for a while", type(error).__name__)
            paused_until[name] = time.monotonic() + PAUSE_SECONDS
            connections[name].close()
        finally:
            alias.reset(token)
    return action()


def last_write(database: str, bank_pk: int) -> Any:
    with connections[database].cursor() as cursor:
        cursor.execute(LAST_WRITE, [bank_pk])
        return cursor.fetchone()


def in_use() -> bool:
    return alias.get() != DEFAULT_DB_ALIAS


class Router:
    def db_for_read(self, model: Any, **hints: Any) -> str:
        return alias.get()

    def db_for_write(self, model: Any, **hints: Any) -> str:
        return DEFAULT_DB_ALIAS
