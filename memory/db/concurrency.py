"""Shares a web process's cores and database connections fairly among banks.

A request holds one slot at a time, of the limit for the work that it is doing. Whenever it waits for
anything else, it gives up that slot and its connection, so a slow bank or a slow LLM holds nobody up.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from django.db import connection

from memory.errors import Unavailable

MAX_WAIT_SECONDS = 50  # within the minute that MCP clients and proxies usually allow
SHARING_SECONDS = 2


class AtCapacity(Unavailable):
    def __init__(self) -> None:
        super().__init__("The server is at its capacity. Nothing was stored", retry_after=2)


class ConcurrencyLimit:
    """Runs so many pieces of work at once, and gives the next slot to the bank that has the fewest.

    While `running` slots are taken, a bank that has none may still start, up to `ceiling`. So one busy
    bank never makes another wait. Just after another bank has been served, no bank takes the last of the
    `running` slots beside one of its own, so the other finds a free core when it comes back.
    A long write does not count as its bank's slot, so the bank's other work goes on beside it.
    Work beyond `per_bank` or `total`, running or waiting, is refused.
    """

    def __init__(self, running: int, ceiling: int, per_bank: int, total: int) -> None:
        self.running, self.ceiling, self.per_bank, self.total = running, ceiling, per_bank, total
        self.lock = threading.Lock()
        self.admitted: Counter[str] = Counter()
        self.active: Counter[str] = Counter()
        self.queues: dict[str, deque[threading.Event]] = {}  # the bank that was served longest ago is first
        self.last_served: dict[str, float] = {}  # when each of the last two banks began
        self.long_writes: dict[int, str] = {}  # their banks, by thread

    @property
    def is_full(self) -> bool:
        with self.lock:
            return self.admitted.total() >= self.total

    @contextmanager
    def slot(self, bank_id: str) -> Iterator[None]:
        """Holds a slot for the block, in place of any that the thread has. Raises AtCapacity."""
        with self.admission(bank_id), without_slot():
            self.acquire(bank_id)
            try:
                yield
            finally:
                self.release(bank_id)

    def slot_in_request(self, bank_id: str) -> AbstractContextManager[None]:
        """Holds a slot if this thread serves a request. Workers, commands and scripts are not limited."""
        if thread.slot is None or thread.slot.limit is self or connection.in_atomic_block:
            return nullcontext()
        return self.slot(bank_id)

    @contextmanager
    def admission(self, bank_id: str) -> Iterator[None]:
        with self.lock:
            if self.admitted[bank_id] >= self.per_bank or self.admitted.total() >= self.total:
                raise AtCapacity
            self.admitted[bank_id] += 1
        try:
            yield
        finally:
            with self.lock:
                self.admitted -= Counter([bank_id])

    def acquire(self, bank_id: str, resuming: bool = False) -> None:
        """Waits for a slot. Work that resumes goes ahead of its bank's other work, and is never refused."""
        granted = threading.Event()
        with self.lock:
            queue = self.queues.setdefault(bank_id, deque())
            queue.insert(0 if resuming else len(queue), granted)
            self.grant_slots()
        if not granted.is_set():
            release_connection()
            granted.wait(None if resuming else MAX_WAIT_SECONDS)
            with self.lock:
                if not granted.is_set():
                    self.queues[bank_id].remove(granted)
                    if not self.queues[bank_id]:
                        del self.queues[bank_id]
                    raise AtCapacity
        thread.slot = Slot(self, bank_id)

    def release(self, bank_id: str) -> None:
        thread.slot = None
        with self.lock:
            self.active -= Counter([bank_id])
            self.long_writes.pop(threading.get_ident(), None)
            self.grant_slots()

    def mark_long_write(self, bank_id: str) -> None:
        """Marks this thread's slot as a long write's, until it is released."""
        with self.lock:
            self.long_writes[threading.get_ident()] = bank_id
            self.grant_slots()

    def grant_slots(self) -> None:
        while self.queues:
            bank_id = min(self.queues, key=self.active.__getitem__)
            if self.active.total() >= self.room_for(bank_id):
                return
            others = [pair for pair in self.last_served.items() if pair[0] != bank_id]
            self.last_served = dict([*others[-1:], (bank_id, time.monotonic())])
            queue = self.queues.pop(bank_id)
            queue.popleft().set()
            self.active[bank_id] += 1
            if queue:
                self.queues[bank_id] = queue

    def room_for(self, bank_id: str) -> int:
        if self.active[bank_id] == list(self.long_writes.values()).count(bank_id):
            return self.ceiling
        recently = time.monotonic() - SHARING_SECONDS
        is_shared = any(other != bank_id and at > recently for other, at in self.last_served.items())
        return self.running - 1 if is_shared and len(self.active) == 1 else self.running


class Slot(NamedTuple):
    limit: ConcurrencyLimit
    bank_id: str


class ThreadState(threading.local):
    slot: Slot | None = None


thread = ThreadState()


@contextmanager
def waiting() -> Iterator[None]:
    """Gives up the thread's slot and its connection while the block waits for something outside."""
    release_connection()
    with without_slot():
        yield


@contextmanager
def without_slot() -> Iterator[None]:
    # A transaction may hold locks that others wait for, so it must not queue behind them to go on.
    if not (slot := thread.slot) or connection.in_atomic_block:
        yield
        return
    slot.limit.release(slot.bank_id)
    try:
        yield
    finally:
        slot.limit.acquire(slot.bank_id, resuming=True)


def release_connection() -> None:
    """Closes the thread's connection, or returns it to the pool. The next query takes another."""
    if not connection.in_atomic_block:
        connection.close()


def limit_for_cores(cores: int) -> ConcurrencyLimit:
    """Returns a limit for work that only computes. More at once would only make each piece slower."""
    running = min(max(cores, 2), 6)
    return ConcurrencyLimit(running, ceiling=2 * running, per_bank=128, total=256)
