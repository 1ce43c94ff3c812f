"""Represents an operation in the hands of one process, for as long as its lease holds."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from memory.models import Bank, Operation
from memory.models.operations import Queue

LEASE = timedelta(seconds=20)


class LeaseLost(Exception):
    """The operation was cancelled, deleted or given to another worker. Nothing more may be written."""


class Reschedule(Exception):
    """The job has more to do, and gives way. This is not a failure."""

    is_failure = False  # in a trace

    def __init__(self, seconds: float = 0, reason: str = "") -> None:
        super().__init__(reason)
        self.seconds = seconds


class Failed(Exception):
    """The job has failed, and trying again by itself would not help."""


class Job:
    def __init__(self, operation: Operation, seconds: float | None) -> None:
        self.operation = operation
        self.bank = operation.bank
        self.result: dict[str, Any] = operation.result
        self.give_way_at = None if seconds is None else time.monotonic() + seconds
        self.progressed = self.is_lost = False

    @property
    def row(self) -> QuerySet[Operation]:
        """Returns a query for the operation's row, which finds nothing once the lease is lost."""
        return Operation.objects.just(self.operation).filter(lease=self.operation.lease)

    @contextmanager
    def commit(self) -> Iterator[Bank]:
        """Runs the block as a short transaction under the bank's lock, which fails if the lease was lost."""
        before = dict(self.result)
        try:
            with self.bank.locked() as self.bank:
                yield self.bank
                fields = {"result": self.result, "progress": self.operation.progress}
                if not self.row.update(due_at=Now() + LEASE, updated_at=Now(), **fields):
                    raise LeaseLost
        except BaseException:
            self.result = before
            raise
        self.progressed = True

    def count(self, name: str, more: int) -> None:
        self.result[name] = self.result.get(name, 0) + more

    def report(self, stage: str, processed: int, total: int | None = None) -> None:
        """Sets the operation's progress. The commit that this is called in saves it."""
        at = timezone.now().isoformat()
        self.operation.progress = {"stage": stage, "at": at, "processed": processed, "total": total}

    @property
    def has_had_its_turn(self) -> bool:
        return self.progressed and self.give_way_at is not None and time.monotonic() > self.give_way_at

    def give_way_if_due(self) -> None:
        """Raises Reschedule at the end of the job's turn, so that other banks' operations run in between."""
        if self.has_had_its_turn:
            raise Reschedule

    def move_to(self, queue: Queue) -> None:
        """Leaves the rest of the work to another queue. A caller that runs its own operation just goes on."""
        if self.give_way_at is not None and self.operation.queue != queue:
            self.operation.queue = queue
            raise Reschedule

    def stop_if_cancelled(self, _done: int = 0) -> None:
        """For work that makes no commit until its end. It needs no query, so it may run within a COPY."""
        if self.is_lost:
            raise LeaseLost

    def renew(self) -> None:
        self.is_lost = not self.row.update(due_at=Now() + LEASE)
