"""Waits for a bank's lock without keeping other banks waiting.

A web request or a worker waits only briefly, and holds no connection between its tries. A command or
a script shares nothing, so it waits for as long as it takes.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from django.db import OperationalError, connection, transaction
from psycopg.errors import LockNotAvailable

from memory.db import sql
from memory.db.concurrency import thread, waiting
from memory.errors import Unavailable

TRY_MILLISECONDS = 100
PAUSE_SECONDS = 0.02, 0.4  # between tries: the first pause, and the longest
LONG_WRITE_KEY = "hashtextextended('long write ' || %(bank)s, 0)"
# The shared lock is dropped in the statement that takes it, so it is safe behind a connection pooler.
HAS_LONG_WRITE = f"""
SELECT CASE WHEN pg_try_advisory_lock_shared({LONG_WRITE_KEY})
            THEN NOT pg_advisory_unlock_shared({LONG_WRITE_KEY}) ELSE true END AS found
"""

Locked = TypeVar("Locked")
patience: ContextVar[float | None] = ContextVar("patience", default=None)  # seconds; None has no end
lines: WeakValueDictionary[str, "Line"] = WeakValueDictionary()
lines_lock = threading.Lock()


class BankBusy(Unavailable):
    def __init__(self, bank_id: str) -> None:
        message = f"Bank '{bank_id}' is busy with a long write, such as an import or a large delete"
        super().__init__(message, retry_after=5)


class Line:
    """The threads of this process that want one bank's lock."""

    def __init__(self) -> None:
        self.gate = threading.Semaphore()
        self.moved_at = 0.0  # when one of them last got the lock

    def time_left(self, joined_at: float, seconds: float) -> float:
        """Returns how much longer to wait. A line that moves is no busy bank, however long it is."""
        return max(joined_at, self.moved_at) + seconds - time.monotonic()


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Makes any wait within the block end in BankBusy, once the bank's lock has stood still for this long."""
    token = patience.set(seconds)
    try:
        yield
    finally:
        patience.reset(token)


def declare_long_write(bank_id: str) -> None:
    """Has other writers refused at once until this transaction ends. The caller holds the bank's lock."""
    sql.run(f"SELECT pg_advisory_xact_lock({LONG_WRITE_KEY})", {"bank": bank_id})
    if slot := thread.slot:
        slot.limit.mark_long_write(slot.bank_id)


def refuse_during_long_write(bank_id: str) -> None:
    """Raises BankBusy before costly work that could not be committed."""
    if patience.get() is not None and sql.run(HAS_LONG_WRITE, {"bank": bank_id})[0].found:
        raise BankBusy(bank_id)


@contextmanager
def locked_transaction(bank_id: str, take_lock: Callable[[], Locked]) -> Iterator[Locked]:
    """Runs the block in a transaction that begins with `take_lock`, and yields what that returned."""
    if (seconds := patience.get()) is None:
        with transaction.atomic():
            yield take_lock()
        return
    with lines_lock:
        line = lines.setdefault(bank_id, Line())
    time_left, pause = partial(line.time_left, time.monotonic(), seconds), PAUSE_SECONDS[0]
    with ExitStack() as until_the_end:
        with first_in_line(bank_id, line.gate, time_left):
            while True:
                try:
                    locked = until_the_end.enter_context(one_try(bank_id, take_lock))
                    break
                except OperationalError as error:
                    if not isinstance(error.__cause__, LockNotAvailable):
                        raise
                if time_left() < 0:
                    raise BankBusy(bank_id)
                with waiting():
                    time.sleep(pause)
                pause = min(2 * pause, PAUSE_SECONDS[1])
            line.moved_at = time.monotonic()
        yield locked


@contextmanager
def one_try(bank_id: str, take_lock: Callable[[], Locked]) -> Iterator[Locked]:
    with transaction.atomic():
        if sql.run(HAS_LONG_WRITE, {"bank": bank_id}, {"lock_timeout": TRY_MILLISECONDS})[0].found:
            raise BankBusy(bank_id)
        locked = take_lock()
        sql.run("SET LOCAL lock_timeout TO DEFAULT", {})
        yield locked


@contextmanager
def first_in_line(bank_id: str, gate: threading.Semaphore, time_left: Callable[[], float]) -> Iterator[None]:
    """Lets one thread of this process at a time ask the database for a bank's lock."""
    if connection.in_atomic_block:  # it may hold the very lock that the first in line is waiting for
        yield
        return
    if not gate.acquire(blocking=False):
        with waiting():
            while not gate.acquire(timeout=max(0, time_left())):
                if time_left() <= 0:
                    raise BankBusy(bank_id)
    try:
        yield
    finally:
        gate.release()
