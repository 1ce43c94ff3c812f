"""Runs one operation of each queue at a time, so that storing text never waits for anything slow.

The storage queue runs in the worker's own thread. Each other queue runs in a thread beside it, where it
shares the worker's embedding model.
"""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import Error, connection

from memory.db import sql
from memory.db.locks import waiting_at_most
from memory.models import Operation
from memory.models.operations import Queue
from memory.operations import runner
from memory.operations.job import LEASE

TURN_SECONDS = 3
POLL_SECONDS = 0.2
SKIP_SECONDS = 5  # that a bank is passed over after its lock could not be had
STORAGE_PATIENCE = 1  # second for a bank's lock, since other banks' text is waiting
THREAD_PATIENCE = 10  # longer, since giving up may waste an LLM's reply
SCHEDULED = "scheduled"  # the thread of a task that is no operation

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, may_go_on: Callable[[], bool]) -> None:
        self.may_go_on = may_go_on
        self.busy: set[str] = set()  # the queues whose threads are running
        self.thread_ended = threading.Event()
        self.skipped_until: dict[int, float] = {}  # by bank

    def run(self, seconds: float, alongside: Callable[[], None] | None = None) -> None:
        """Returns when nothing is due or running. After `seconds`, it winds down as soon as it can."""
        stop_at = time.monotonic() + seconds
        if alongside:
            self.start(SCHEDULED, alongside)
        while True:
            self.thread_ended.clear()
            busy = set(self.busy)
            operation = self.claim(open_queues(busy, is_late=time.monotonic() > stop_at), bool(busy))
            if operation and operation.queue == Queue.STORAGE:
                with waiting_at_most(STORAGE_PATIENCE):
                    self.take_turn(operation)
            elif operation:
                self.start(operation.queue, partial(self.take_turn, operation))
            elif busy:
                self.thread_ended.wait(POLL_SECONDS)
            else:
                return

    def claim(self, queues: set[str], has_threads: bool) -> Operation | None:
        skipped = [bank for bank, until in self.skipped_until.copy().items() if until > time.monotonic()]
        try:
            return Operation.objects.claim(LEASE, queues, skipped) if queues and self.may_go_on() else None
        except Error:
            if not has_threads:
                raise
            connection.close()  # the threads are still waited for, and the database may come back meanwhile
            return None

    def take_turn(self, operation: Operation) -> None:
        sql.plan_afresh()  # a bulk load grows tables faster than autovacuum tells the planner
        if not runner.run(operation, TURN_SECONDS):
            self.skipped_until[operation.bank_id] = time.monotonic() + SKIP_SECONDS

    def start(self, name: str, work: Callable[[], None]) -> None:
        def run_and_report() -> None:
            try:
                with waiting_at_most(THREAD_PATIENCE):
                    work()
            except Exception:
                logger.exception("The worker's %s thread failed", name)
            finally:
                connection.close()
                self.busy.discard(name)
                self.thread_ended.set()

        self.busy.add(name)
        threading.Thread(target=run_and_report, daemon=True).start()


def open_queues(busy: set[str], is_late: bool) -> set[str]:
    """Returns the queues to take an operation from.

    A dispatcher that is late starts no new thread, so that it can end. It still stores text while it
    waits for its threads, and goes on as usual beside one that may take hours.
    """
    if not is_late or busy & {Queue.BULK, SCHEDULED}:
        return set(Queue.values) - busy
    return {Queue.STORAGE} if busy else set()
